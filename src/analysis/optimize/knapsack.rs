//! The best ways to spend a budget, supposing that worths and costs add up: a knapsack with two limits.
//!
//! Slots are added one at a time, and a partial build is dropped once others are both better and no dearer. With 8 points,
//! Agility (8 points, worth 1.5) loses to Sword and Large together (3 points, worth 1.6), so nothing is built on it.

use rayon::prelude::*;

use super::{
    Problem,
    picks::{Excess, Picks},
};
use crate::systems::workshop::Role;

/// For each slot and choice, the log odds that it adds to a build's score, where that is known.
pub(super) type Worths = Vec<Vec<Option<f64>>>;

/// Worths are only guesses, so a bundle is kept until this many others are both better and no dearer.
const DEPTH: usize = 3;
/// How many of the best plans are tried, and for how many styles the best plan is tried too.
const PLANS: usize = 12;
const STYLES: usize = 8;
/// Costs do not quite add up, so this many plans of a style are held against the rules.
const CHECKED: usize = 60;

/// Choices for some of the slots.
#[derive(Clone, Default)]
struct Bundle {
    worth: f64,
    cost: Excess,
    /// Each is a slot and its choice.
    picks: Vec<(usize, usize)>,
}

/// One choice of a slot, with the choices of each slot that it prices: a weapon, and its upgrades.
struct Package {
    base: Bundle,
    add_ons: Vec<Vec<Bundle>>,
}

/// The legal builds that promise most, as seen from the build `here`.
pub(super) fn propose(problem: &Problem, here: &Picks, worths: &Worths) -> Vec<Picks> {
    let Some(excess) = problem.excess(here) else { return Vec::new() };
    let slots = problem.workshop.slots();
    let (mut room, mut styles, mut others) = (Excess::default() - excess, Vec::new(), Vec::new());
    for slot in (0..slots.len()).filter(|&at| slots[at].priced_by.is_none() && slots[at].role != Role::Class)
    {
        let choices = (0..slots[slot].choices.len()).into_par_iter();
        let mut packages: Vec<_> =
            choices.filter_map(|choice| package(problem, here, worths, (slot, choice))).collect();
        // With every cost counted from the cheapest, a bundle can be dropped as soon as it is too dear.
        let least = least(packages.iter().map(|package| package.base.cost));
        packages.retain(|package| package.base.cost.faults == least.faults);
        packages.iter_mut().for_each(|package| package.base.cost = package.base.cost - least);
        room = room - (least - excess);
        if slots[slot].role == Role::Style { styles = packages } else { others.push(packages) }
    }
    if room.points < 0 {
        return Vec::new();
    }

    let grow = |Package { base, add_ons }: &Package| {
        add_ons.iter().fold(vec![base.clone()], |all, add_on| cross(&all, add_on, room))
    };
    let rest = others.iter().fold(vec![Bundle::default()], |rest, packages| {
        let bundles: Vec<_> = packages.par_iter().flat_map_iter(grow).collect();
        cross(&rest, &cross(&[Bundle::default()], &bundles, room), room)
    });
    let styles = if styles.is_empty() {
        vec![Package { base: Bundle::default(), add_ons: Vec::new() }]
    } else {
        styles
    };
    let plans = styles.par_iter().map(|style| {
        let plans = cross(&grow(style), &rest, room).into_iter().take(CHECKED).map(|bundle| {
            let mut picks = here.clone();
            bundle.picks.iter().for_each(|&(slot, choice)| picks[slot] = choice);
            (bundle.worth, picks)
        });
        Vec::from_iter(plans.filter(|(_, picks)| problem.is_legal(picks)).take(PLANS))
    });
    let plans: Vec<_> = plans.collect();
    let best = |mut plans: Vec<&(f64, Picks)>, count: usize| {
        plans.sort_by(|one, other| other.0.total_cmp(&one.0));
        Vec::from_iter(plans.into_iter().take(count).map(|(_, picks)| picks.clone()))
    };
    [
        best(plans.iter().flatten().collect(), PLANS),
        best(plans.iter().flat_map(|of| of.first()).collect(), STYLES),
    ]
    .concat()
}

/// The base's cost is the build's whole excess with this choice and the cheapest of each add-on.
fn package(problem: &Problem, here: &Picks, worths: &Worths, pick: (usize, usize)) -> Option<Package> {
    let bundle = |from: &Picks, (slot, choice): (usize, usize)| {
        let mut picks = from.clone();
        picks[slot] = choice;
        Some((
            Bundle {
                worth: worths[slot][choice]?,
                cost: problem.excess(&picks)?,
                picks: vec![(slot, choice)],
            },
            picks,
        ))
    };
    let (mut base, there) = bundle(here, pick)?;
    let (as_it_is, mut add_ons) = (base.cost, Vec::new());
    for (at, slot) in
        problem.workshop.slots().iter().enumerate().filter(|(_, slot)| slot.priced_by == Some(pick.0))
    {
        let mut add_on = Vec::from_iter(
            (0..slot.choices.len()).filter_map(|choice| Some(bundle(&there, (at, choice))?.0)),
        );
        let least = least(add_on.iter().map(|bundle| bundle.cost));
        add_on.retain(|bundle| bundle.cost.faults == least.faults);
        add_on.iter_mut().for_each(|bundle| bundle.cost = bundle.cost - least);
        base.cost = base.cost + (least - as_it_is);
        add_ons.push(add_on);
    }
    Some(Package { base, add_ons })
}

/// The fewest faults, and the least of each cost among those that have no more.
fn least(costs: impl Iterator<Item = Excess> + Clone) -> Excess {
    let faults = costs.clone().map(|cost| cost.faults).min().unwrap_or(0);
    let lower =
        |a: Excess, b: Excess| Excess { points: a.points.min(b.points), money: a.money.min(b.money), faults };
    costs.filter(|cost| cost.faults == faults).reduce(lower).unwrap_or_default()
}

/// The pairs of one bundle from each list that fit in `room` and are worth keeping, the best first.
fn cross(these: &[Bundle], those: &[Bundle], room: Excess) -> Vec<Bundle> {
    // Sums of prices are not exact.
    let fits = |cost: &Excess| cost.points <= room.points && cost.money <= room.money + 1e-6;
    let pairs = these.iter().flat_map(|one| those.iter().map(move |other| (one, other)));
    let pairs = pairs.map(|(one, other)| (one.worth + other.worth, one.cost + other.cost, one, other));
    let mut pairs = Vec::from_iter(pairs.filter(|pair| fits(&pair.1)));
    pairs.sort_by(|a, b| {
        b.0.total_cmp(&a.0).then(a.1.points.cmp(&b.1.points)).then(a.1.money.total_cmp(&b.1.money))
    });

    // For each number of points, the least prices of the kept bundles that take no more.
    let most = pairs.iter().map(|pair| pair.1.points).max().unwrap_or(0);
    let mut prices = vec![[f64::MAX; DEPTH]; most as usize + 1];
    let mut kept: Vec<Bundle> = Vec::new();
    for (worth, cost, one, other) in pairs {
        let is_repeat = kept.last().is_some_and(|last| last.worth == worth && last.cost.money <= cost.money);
        if is_repeat || prices[cost.points as usize][DEPTH - 1] <= cost.money {
            continue;
        }
        for least in &mut prices[cost.points as usize..] {
            least[DEPTH - 1] = least[DEPTH - 1].min(cost.money);
            least.sort_by(f64::total_cmp);
        }
        kept.push(Bundle { worth, cost, picks: [&one.picks[..], &other.picks].concat() });
    }
    kept
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::engine::random::stream;

    #[test]
    fn the_best_bundles_are_those_of_a_full_listing() {
        for seed in 0..20 {
            let mut random = stream(seed, 0);
            let mut bundle = || {
                let cost = Excess {
                    points: random.random_range(0..8),
                    money: random.random_range(0.0..9.0),
                    faults: 0,
                };
                Bundle { worth: random.random(), cost, picks: Vec::new() }
            };
            let slots = [(); 5].map(|()| [(); 4].map(|()| bundle()));
            let room = Excess { points: 17, money: 22.0, faults: 0 };
            let kept = slots.iter().fold(vec![Bundle::default()], |all, slot| cross(&all, slot, room));
            let whole = |nth: usize| {
                let taken = (0..5).map(|at| &slots[at][nth >> (2 * at) & 3]);
                taken.fold((0.0, Excess::default()), |(worth, cost), each| {
                    (worth + each.worth, cost + each.cost)
                })
            };
            let fitting = (0..1024).map(whole).filter(|(_, cost)| cost.points <= 17 && cost.money <= 22.0);
            let mut worths = Vec::from_iter(fitting.map(|(worth, _)| worth));
            worths.sort_by(|one, other| other.total_cmp(one));
            worths.truncate(DEPTH);
            assert_eq!(Vec::from_iter(kept.iter().take(DEPTH).map(|bundle| bundle.worth)), worths);
        }
    }
}
