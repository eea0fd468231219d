//! A guess at the worth of a kit that has not been played. It only chooses what is played next.
//!
//! A kit's log odds are taken to be a sum of terms. If a spear adds 1.2 and a buckler 1.1, the two are guessed at 2.3, until
//! a kit with both has been played and gives that pair a term of its own.

use rustc_hash::FxHashMap;

use super::{ItemAt, RankedKit, outfitter::Outfitter};

/// Something that a kit has, which adds to the logit of its score.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Term {
    Item(ItemAt),
    /// An upgrade in a slot, on whichever item.
    Finish(usize, usize),
    /// What an upgrade does for one item beyond that.
    Make(ItemAt, usize),
    /// What two items do together beyond their sum.
    Pair(ItemAt, ItemAt),
}

impl Term {
    /// The more special terms are held nearer to zero.
    fn ridge(self) -> f64 {
        if matches!(self, Self::Item(_) | Self::Finish(..)) { 0.02 } else { 0.5 }
    }
}

fn terms(outfitter: &Outfitter, kit: &[usize]) -> Vec<Term> {
    let mut terms = Vec::new();
    for (slot, choice) in outfitter.choices(kit).enumerate() {
        let place = (slot, choice.item);
        terms.push(Term::Item(place));
        if choice.finish != 0 {
            terms.extend([Term::Finish(slot, choice.finish), Term::Make(place, choice.finish)]);
        }
        let earlier = outfitter.choices(&kit[..slot]).enumerate();
        terms.extend(earlier.map(|(slot, other)| Term::Pair((slot, other.item), place)));
    }
    terms
}

pub(super) struct Model(FxHashMap<Term, f64>);

impl Model {
    /// Ridge regression, one term at a time.
    pub fn fit(outfitter: &Outfitter, played: &[RankedKit]) -> Self {
        const SWEEPS: usize = 80;
        let mut having = indexmap::IndexMap::<Term, (f64, Vec<usize>)>::new();
        for (at, row) in played.iter().enumerate() {
            terms(outfitter, &row.kit)
                .into_iter()
                .for_each(|term| having.entry(term).or_default().1.push(at));
        }
        let mut errors = Vec::from_iter(played.iter().map(|row| row.worth));
        for _ in 0..SWEEPS {
            for (term, (weight, rows)) in &mut having {
                let sum: f64 = rows.iter().map(|&row| errors[row] + *weight).sum();
                let step = sum / (rows.len() as f64 + term.ridge()) - *weight;
                rows.iter().for_each(|&row| errors[row] -= step);
                *weight += step;
            }
        }
        Self(having.into_iter().map(|(term, (weight, _))| (term, weight)).collect())
    }

    pub fn guess(&self, outfitter: &Outfitter, kit: &[usize]) -> f64 {
        terms(outfitter, kit).iter().filter_map(|term| self.0.get(term)).sum()
    }
}
