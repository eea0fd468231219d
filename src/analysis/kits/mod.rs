//! One purse across kinds: the best kit that each purse can buy, and how near each item comes to being in one.
//!
//! This needs no going rate. A kind takes part by saying `in_kit`, and nothing here knows one kind from another.

mod model;
mod outfitter;
mod search;

use self::outfitter::{Kit, Outfitter};
use super::{
    estimate::Estimate,
    price::{Money, Scorer, gain, logit},
    settings::{Engine, Progress, Settings},
};
use crate::error::{Error, Result};

/// An item whose best kit is further behind than this at every purse is a trap. It is ten points of an even fight.
const FAR_BEHIND: f64 = 0.405;
/// A purse needs an item if the best kit without it is further behind than this, which is five points.
const CLEARLY_BEHIND: f64 = 0.2;
const MOST_PURSES: usize = 60;

pub(crate) struct Kits {
    pub money: Money,
    /// The names of the kinds that a kit is made of.
    pub kinds: Vec<String>,
    /// Lowest first. A purse that buys no kit is left out.
    pub purses: Vec<(f64, Bought)>,
    pub items: Vec<KitItem>,
    pub duels: usize,
    /// How many kits were played, and whether that is all that any purse can buy.
    pub played: usize,
    pub is_exhaustive: bool,
    pub engine: Engine,
    pub settings: Settings,
    ranking: Ranking,
}

#[derive(Clone)]
pub(crate) struct Bought {
    /// For each kind: the id of the plain item and the name of its make, or none.
    pub pieces: Vec<Option<(String, String)>>,
    pub cost: f64,
    pub score: Estimate,
}

/// How one item stands among the kits.
pub(crate) struct KitItem {
    pub kind: String,
    pub id: String,
    pub name: String,
    pub price: f64,
    /// What it adds to the score of the plainest kit.
    pub adds: Option<f64>,
    /// None if no purse buys a kit with it.
    pub nearest: Option<Nearest>,
    /// In how many purses' best kits it is.
    pub chosen: usize,
    pub role: KitRole,
    place: ItemAt,
}

/// The best kit with an item, at the purse where that is least behind the best of all.
pub(crate) struct Nearest {
    pub purse: f64,
    pub kit: Bought,
    /// In points of an even fight, since near certainty a point is worth far more.
    pub behind: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum KitRole {
    MustBuy,
    /// It is in the best kit of some purse.
    BestBuy,
    Playable,
    Trap,
    /// These duels are not what it is for, or no purse buys a kit with it.
    Unrated,
}

impl KitRole {
    pub fn name(self) -> &'static str {
        ["must-buy", "best buy", "playable", "trap", "unrated"][self as usize]
    }
}

/// An item, as a place among the slots and a place among that slot's items.
type ItemAt = (usize, usize);

/// Kits with a worth each, from which the best can be picked.
struct Ranking {
    purses: Vec<f64>,
    /// Strongest first, and then cheapest.
    rows: Vec<RankedKit>,
}

#[derive(Clone)]
struct RankedKit {
    kit: Kit,
    /// For each slot, the plain item and what its make costs.
    pieces: Vec<(usize, f64)>,
    /// The logit of its score.
    worth: f64,
}

impl RankedKit {
    fn cost(&self) -> f64 {
        self.pieces.iter().map(|(_, price)| price).sum()
    }

    fn has(&self, (slot, item): ItemAt) -> bool {
        self.pieces[slot].0 == item
    }
}

impl Ranking {
    fn new(purses: &[f64], mut rows: Vec<RankedKit>) -> Self {
        // Rounded, so that of kits which play alike the cheapest comes first.
        let level = |row: &RankedKit| (row.worth * 1e7).round();
        rows.sort_by(|one, other| {
            level(other).total_cmp(&level(one)).then(one.cost().total_cmp(&other.cost()))
        });
        Self { purses: purses.to_vec(), rows }
    }

    /// For each purse, the best kit that it can buy among those that are `wanted`.
    fn best(&self, wanted: impl Fn(&RankedKit) -> bool) -> Vec<Option<&RankedKit>> {
        let (mut best, mut open) = (vec![None; self.purses.len()], self.purses.len());
        for row in self.rows.iter().filter(|row| wanted(row)) {
            let least = self.purses.partition_point(|&purse| !affords(purse, row.cost())).min(open);
            best[least..open].fill(Some(row));
            open = least;
        }
        best
    }

    /// The purse at which the best kit with an item is least behind the `best`, that kit, and by how much.
    fn nearest(&self, best: &[Option<&RankedKit>], place: ItemAt) -> Option<(usize, &RankedKit, f64)> {
        let with = self.best(|row| row.has(place)).into_iter().zip(best).enumerate();
        let gaps =
            with.filter_map(|(purse, (with, best))| Some((purse, with?, (*best)?.worth - with?.worth)));
        gaps.min_by(|one, other| one.2.total_cmp(&other.2))
    }

    /// Whether these are two thirds of the purses, up to the first that buys the best kit of all.
    fn is_most(best: &[Option<&RankedKit>], holds: impl Fn(usize, &RankedKit) -> bool) -> bool {
        let top = best.last().copied().flatten().map(|row| &row.kit);
        let end = best.iter().position(|row| row.map(|row| &row.kit) == top).map_or(0, |at| at + 1);
        let counted = || best[..end].iter().enumerate().filter_map(|(purse, row)| Some((purse, (*row)?)));
        end > 0
            && 3 * counted().filter(|&(purse, row)| holds(purse, row)).count() >= 2 * counted().count().max(3)
    }

    fn role(&self, place: ItemAt) -> KitRole {
        let best = self.best(|_| true);
        let without = self.best(|row| !row.has(place));
        let is_needed = |purse: usize, best: &RankedKit| {
            without[purse].is_some_and(|other| best.worth - other.worth > CLEARLY_BEHIND)
        };
        match self.nearest(&best, place) {
            None => KitRole::Unrated,
            Some(_) if Self::is_most(&best, is_needed) => KitRole::MustBuy,
            Some(_) if best.iter().flatten().any(|row| row.has(place)) => KitRole::BestBuy,
            Some((.., ..=FAR_BEHIND)) => KitRole::Playable,
            Some(_) => KitRole::Trap,
        }
    }
}

fn affords(purse: f64, cost: f64) -> bool {
    cost <= purse * (1.0 + 1e-12)
}

/// With no `purses`, they run from the cheapest kit to the dearest plain one.
pub(crate) fn kits(
    scorer: &Scorer,
    purses: &[f64],
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Kits> {
    if purses.len() > MOST_PURSES {
        return Err(Error::new(format!("{} purses are given, and the limit is {MOST_PURSES}", purses.len())));
    }
    let outfitter = Outfitter::new(scorer, settings)?;
    let mut purses = if purses.is_empty() { round_purses(outfitter.span()) } else { purses.to_vec() };
    purses.sort_by(f64::total_cmp);
    purses.dedup();
    let found = search::search(&outfitter, &purses, progress)?;
    let played =
        found.scores.iter().filter_map(|(kit, score)| Some(outfitter.row(kit, logit(score.as_ref()?.value))));
    let ranking = Ranking::new(&purses, played.collect());
    let score = |kit: &Kit| found.scores.get(kit).copied().flatten();
    let bought = |row: &RankedKit| Bought {
        pieces: outfitter.pieces(&row.kit),
        cost: row.cost(),
        score: score(&row.kit).expect("the table holds what was played"),
    };

    let best = ranking.best(|_| true);
    if best.iter().all(Option::is_none) {
        return Err(Error::new("no purse can buy a kit that the gauntlet's wielders may use")
            .advise("give a larger --purse, or other `wielders` under [gauntlet]"));
    }
    let standing = |(place, item): (ItemAt, &outfitter::PlainItem)| KitItem {
        kind: outfitter.slots[place.0].id.clone(),
        id: item.id.clone(),
        name: item.name.clone(),
        price: item.price,
        adds: score(&outfitter.plainest_with(place))
            .zip(score(&outfitter.plainest()))
            .map(|(with, without)| with.value - without.value),
        nearest: ranking.nearest(&best, place).map(|(purse, row, behind)| Nearest {
            purse: purses[purse],
            kit: bought(row),
            behind: gain(0.5, behind.max(0.0)),
        }),
        chosen: best.iter().flatten().filter(|row| row.has(place)).count(),
        role: match ranking.role(place) {
            KitRole::Trap if item.is_meant_for_more => KitRole::Unrated,
            role => role,
        },
        place,
    };
    Ok(Kits {
        money: outfitter.money.clone(),
        kinds: outfitter.slots.iter().map(|slot| slot.name.clone()).collect(),
        purses: purses.iter().zip(&best).filter_map(|(&purse, row)| Some((purse, bought((*row)?)))).collect(),
        items: outfitter.items().map(standing).collect(),
        duels: outfitter.gauntlet.duels.len(),
        played: ranking.rows.len(),
        is_exhaustive: found.is_exhaustive,
        engine: found.engine,
        settings: outfitter.settings,
        ranking,
    })
}

impl Kits {
    /// An item's role among the kits that were played, were this its price. A make's price follows its item's.
    pub fn role_at(&self, item: &KitItem, price: f64) -> KitRole {
        let mut rows = self.ranking.rows.clone();
        for row in rows.iter_mut().filter(|row| row.has(item.place)) {
            let own = &mut row.pieces[item.place.0].1;
            *own = if item.price > 0.0 { *own * price / item.price } else { price };
        }
        Ranking::new(&self.ranking.purses, rows).role(item.place)
    }
}

/// Six to each power of ten, from the first that holds `least` to the first that holds `most`.
fn round_purses([least, most]: [f64; 2]) -> Vec<f64> {
    let steps = (-3..14).flat_map(|power| [10, 15, 20, 30, 50, 70].map(|digits| format!("{digits}e{power}")));
    let steps = Vec::from_iter(steps.map(|step| step.parse::<f64>().expect("it is a number")));
    let [first, last] =
        [least, most].map(|cost| steps.partition_point(|&step| !affords(step, cost)).min(steps.len() - 1));
    steps[first..=last].to_vec()
}
