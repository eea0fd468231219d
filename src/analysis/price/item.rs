//! All that is said of one item's price.

use super::{Comparison, Ground, LeftOut, Rates, Verdict, strength::NoWorse};
use crate::{analysis::estimate::Estimate, systems::wares::Scale};

/// A fair price whose range spans more than this factor, which is twice the span of what is fair, says little.
const WIDE: f64 = 8.0;

pub(crate) struct Item {
    pub id: String,
    pub name: String,
    pub price: Option<f64>,
    pub rare: bool,
    pub needs: Vec<String>,
    /// The situation that it is meant for, if that is only one.
    pub purpose: Option<String>,
    /// Against the reference. None if no wielder may use it.
    pub comparison: Option<Comparison>,
    /// The same, in each of [`super::Prices::parts`].
    pub parts: Vec<Option<Comparison>>,
    /// With its range over the slices, as is the fair price.
    pub strength: Option<Estimate>,
    pub fair_price: Option<Estimate>,
    /// How far the price is over the fair one, or under it, where 1 is as far as a fair price may be.
    pub miss: Option<f64>,
    pub verdict: Verdict,
    pub ground: Ground,
    pub depends_on_the_foe: bool,
    /// The ids of all that is cheaper and no worse in any duel, cheapest first.
    pub dominated_by: Vec<String>,
    /// The first of those that shares a skill with it.
    pub same_skill: Option<String>,
    /// For a bad buy, or the item that is explained: the cheapest finer make that is as strong, if it costs less.
    pub by_quality: Option<Substitute>,
    /// The other rulings under which its verdict is another.
    pub flips: Vec<Flip>,
    /// False if more trials could change the verdict, or whether it is dominated.
    pub is_settled: bool,
    /// The verdict in a few plain words, and then in sentences.
    pub words: String,
    pub reason: String,
}

pub(crate) struct Substitute {
    pub name: String,
    pub price: f64,
}

pub(crate) struct Flip {
    /// A key of `[rules]`, and its other value as TOML.
    pub rule: String,
    pub value: String,
    /// The verdict under it, and what the item is then worth where it is meant to work.
    pub verdict: Verdict,
    pub fair_price: Option<f64>,
}

impl Item {
    pub fn left_out(&self) -> Option<LeftOut> {
        if let Ground::LeftOut(why) = self.ground { Some(why) } else { None }
    }
}

impl Rates<'_> {
    /// All but its words, its flips and its substitute by quality.
    pub(super) fn item(&self, at: usize) -> Item {
        let (measured, question) = (self.measured, self.measured.question);
        let (ware, record) = (&question.wares[at], &measured.records[at]);
        let (ground, ranges) = (self.ground(at), measured.ranges(record));
        let no_worse = self.rivals(at).filter(|(_, how)| *how >= NoWorse::AsFound);
        let dominating = Vec::from_iter(no_worse.map(|(rival, _)| &question.wares[rival]));
        let is_priced = measured.competes(at) && ground != Ground::Untried;
        let fair_price = ranges.filter(|_| is_priced).and_then(|[_, strength]| self.fair_range(strength));
        let is_wide = |fair: Estimate| match question.kind.scale {
            Scale::Logarithmic => fair.high > WIDE * fair.low,
            Scale::Linear => {
                fair.high.abs().max(fair.low.abs()) > WIDE * fair.high.abs().min(fair.low.abs()).max(1.0)
            }
        };
        let part = |duels: &Vec<usize>| Comparison::of(record, &measured.reference, duels);
        Item {
            id: ware.id.clone(),
            name: ware.name.clone(),
            price: self.prices[at],
            rare: ware.rare,
            needs: ware.needs.clone(),
            purpose: question.purposes.get(&at).map(|purpose| purpose.name.clone()),
            comparison: measured.wholes[at],
            parts: question.gauntlet.parts.values().map(part).collect(),
            strength: ranges.map(|[found, _]| found),
            fair_price,
            miss: self.miss(at),
            verdict: ground.verdict(),
            ground,
            depends_on_the_foe: fair_price.is_some_and(is_wide),
            dominated_by: dominating.iter().map(|rival| rival.id.clone()).collect(),
            same_skill: dominating
                .iter()
                .find(|rival| rival.skills.iter().any(|skill| ware.skills.contains(skill)))
                .map(|rival| rival.id.clone()),
            by_quality: None,
            flips: Vec::new(),
            is_settled: self.is_settled(at),
            words: String::new(),
            reason: String::new(),
        }
    }
}
