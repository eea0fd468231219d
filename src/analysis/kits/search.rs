//! Which kits to play. There can be hundreds of thousands, so a model picks the promising ones, learns from how they
//! do, and picks again, until nothing that it has not played looks likely to change an answer.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use super::{
    ItemAt, RankedKit, Ranking, affords,
    model::Model,
    outfitter::{Kit, Outfitter},
};
use crate::{
    analysis::{
        estimate::Estimate,
        price::logit,
        settings::{Engine, Progress},
    },
    error::Result,
};

/// Up to this many kits are all played.
const FEW: usize = 300;
/// A kit that has not been played is taken to be this much better than the guess: three points of an even fight.
const HOPE: f64 = 0.12;
const MOST_ROUNDS: usize = 12;

pub(super) struct Played {
    /// None for a kit that cannot be used.
    pub scores: IndexMap<Kit, Option<Estimate>>,
    pub is_exhaustive: bool,
    pub engine: Engine,
}

struct Search<'a> {
    outfitter: &'a Outfitter<'a>,
    purses: &'a [f64],
    found: Played,
    /// Items that cannot be used together, the earlier slot's first.
    clashes: FxHashSet<[ItemAt; 2]>,
}

pub(super) fn search(outfitter: &Outfitter, purses: &[f64], progress: &dyn Progress) -> Result<Played> {
    let count = outfitter.slots.iter().map(|slot| slot.choices.len()).fold(1, usize::saturating_mul);
    let found = Played { scores: IndexMap::new(), is_exhaustive: count <= FEW, engine: Engine::Exact };
    let mut search = Search { outfitter, purses, found, clashes: FxHashSet::default() };
    search.play(search.samples(), progress)?;
    if search.found.is_exhaustive {
        let all = (0..outfitter.slots.len()).fold(vec![Vec::new()], |kits, _| search.extended(&kits));
        search.play(all.into_iter().collect(), progress)?;
        return Ok(search.found);
    }
    for _ in 0..MOST_ROUNDS {
        let promising = search.promising();
        if promising.is_empty() {
            break;
        }
        search.play(promising, progress)?;
    }
    Ok(search.found)
}

impl Search<'_> {
    fn play(&mut self, mut kits: IndexSet<Kit>, progress: &dyn Progress) -> Result<()> {
        kits.retain(|kit| !self.found.scores.contains_key(kit));
        let kits = Vec::from_iter(kits);
        let (scores, sampler) = self.outfitter.play(&kits, progress)?;
        self.found.scores.extend(kits.into_iter().zip(scores));
        self.found.engine = sampler.unwrap_or(self.found.engine);
        Ok(())
    }

    /// The plainest kit with each item in turn, and with each make of the first item and of the dearest.
    fn samples(&self) -> IndexSet<Kit> {
        let mut kits = IndexSet::from([self.outfitter.plainest()]);
        for (at, slot) in self.outfitter.slots.iter().enumerate() {
            let priced = || {
                slot.items.iter().enumerate().filter_map(|(item, plain)| Some((item, plain.as_ref()?.price)))
            };
            let by_price = |one: &(usize, f64), other: &(usize, f64)| one.1.total_cmp(&other.1);
            let first = priced().next();
            let ends = [first, priced().max_by(by_price)].map(|end| end.map(|(item, _)| item));
            for (nth, choice) in slot.choices.iter().enumerate() {
                if choice.finish == 0 || ends.contains(&Some(choice.item)) {
                    let mut kit = self.outfitter.plainest();
                    kit[at] = nth;
                    kits.insert(kit);
                }
            }
        }
        kits
    }

    /// Each of these unfinished kits with each choice for its next slot that the largest purse can add.
    fn extended(&self, kits: &[Kit]) -> Vec<Kit> {
        let (mut longer, most) = (Vec::new(), self.purses.last().copied().unwrap_or(0.0));
        for kit in kits {
            let (slot, spent) =
                (kit.len(), self.outfitter.choices(kit).map(|choice| choice.price).sum::<f64>());
            for (nth, choice) in self.outfitter.slots[slot].choices.iter().enumerate() {
                let mut earlier = self.outfitter.choices(kit).enumerate();
                let clashes = earlier
                    .any(|(at, other)| self.clashes.contains(&[(at, other.item), (slot, choice.item)]));
                if !clashes && affords(most, spent + choice.price) {
                    longer.push([&kit[..], &[nth]].concat());
                }
            }
        }
        longer
    }

    /// The kits that have not been played, and that would change some answer if they did as well as is hoped.
    fn promising(&mut self) -> IndexSet<Kit> {
        /// Each try learns of more clashes, and playing nothing, costs little.
        const MOST_TRIES: usize = 20;
        let scores = self.found.scores.iter();
        let played =
            scores.filter_map(|(kit, score)| Some(self.outfitter.row(kit, logit(score.as_ref()?.value))));
        let played = Vec::from_iter(played);
        let model = Model::fit(self.outfitter, &played);
        let mut kits = IndexSet::new();
        for _ in 0..MOST_TRIES {
            let ranking = Ranking::new(self.purses, [self.hopes(&model), played.clone()].concat());
            kits = self.answers(&ranking);
            kits.retain(|kit| !self.found.scores.contains_key(kit));
            let illegal = Vec::from_iter(kits.iter().filter(|kit| !self.outfitter.is_legal(kit)).cloned());
            if illegal.is_empty() {
                break;
            }
            illegal.into_iter().for_each(|kit| self.rule_out(kit));
        }
        kits
    }

    /// Built a slot at a time. An unfinished kit is kept if nothing cheaper with one of its items looks as good.
    fn hopes(&self, model: &Model) -> Vec<RankedKit> {
        let mut rows = vec![self.outfitter.row(&Vec::new(), 0.0)];
        for slot in 0..self.outfitter.slots.len() {
            let mut kits = self.extended(&Vec::from_iter(rows.into_iter().map(|row| row.kit)));
            kits.retain(|kit| !self.found.scores.contains_key(kit));
            let hoped =
                kits.iter().map(|kit| self.outfitter.row(kit, model.guess(self.outfitter, kit) + HOPE));
            rows = Ranking::new(self.purses, hoped.collect()).rows;
            if slot + 1 == self.outfitter.slots.len() {
                break;
            }
            let mut cheapest =
                Vec::from_iter(self.outfitter.slots.iter().map(|slot| vec![f64::INFINITY; slot.items.len()]));
            rows.retain(|row| {
                let mut is_kept = false;
                for (slot, &(item, _)) in row.pieces.iter().enumerate() {
                    is_kept |= row.cost() < cheapest[slot][item];
                    cheapest[slot][item] = cheapest[slot][item].min(row.cost());
                }
                is_kept
            });
        }
        rows
    }

    /// The best kit of each purse, the nearest kit of each item, and the best kits without what may be a must-buy.
    fn answers(&self, ranking: &Ranking) -> IndexSet<Kit> {
        let best = ranking.best(|_| true);
        let mut rows = Vec::from_iter(best.iter().flatten().copied());
        for (place, _) in self.outfitter.items() {
            rows.extend(ranking.nearest(&best, place).map(|(_, row, _)| row));
            if Ranking::is_most(&best, |_, row| row.has(place)) {
                rows.extend(ranking.best(|row| !row.has(place)).into_iter().flatten());
            }
        }
        rows.into_iter().map(|row| row.kit.clone()).collect()
    }

    /// Notes an illegal kit, and each two of its items that are illegal by themselves.
    fn rule_out(&mut self, kit: Kit) {
        let places = Vec::from_iter(self.outfitter.choices(&kit).map(|choice| choice.item).enumerate());
        for (nth, &later) in places.iter().enumerate() {
            for &earlier in &places[..nth] {
                let mut pair = self.outfitter.plainest_with(later);
                pair[earlier.0] = self.outfitter.plainest_with(earlier)[earlier.0];
                // The plainest kit's own weapon may be what one of them clashes with.
                let is_their_doing = earlier.0 == 0 || pair[0] == kit[0];
                if is_their_doing && !self.outfitter.is_legal(&pair) {
                    self.clashes.insert([earlier, later]);
                }
            }
        }
        self.found.scores.insert(kit, None);
    }
}
