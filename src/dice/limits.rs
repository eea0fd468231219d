//! How large a roll may be. The limits lie far above any game's needs, and are checked before any work is done.

use super::{
    ErrorKind, Result, RollError,
    exact::Chances,
    roll::Part,
    term::{Keep, Term},
};

pub(super) const MOST_CHARACTERS: usize = 2_000;
/// These three keep a tree small enough to walk by recursion, with a scenario's own functions written out.
pub(super) const MOST_BRACKETS: usize = 50;
pub(super) const MOST_NODES: usize = 10_000;
pub(super) const DEEPEST_TREE: usize = 1_000;
const MOST_TERMS: usize = 50;
pub(super) const LARGEST_TOTAL: u64 = 1_000_000_000_000;
pub(super) const MOST_DICE: i64 = 1_000;
pub(super) const MOST_THROWS: f64 = 1e6;
const MOST_SIDES: i64 = 10_000;
/// In multiplications: about a second.
pub(super) const MOST_WORK: f64 = 2e9;
pub(super) const MOST_TOTALS: usize = 1_000_000;

/// Explosions are followed until what is left weighs less than this.
pub(super) const LEFT_OVER: f64 = 1e-15;

pub(super) fn check_size(dice: i64, sides: i64) -> Result<()> {
    // The grammar reads any longer number as the largest.
    let named = |number: i64| if number == i64::MAX { "so many".into() } else { number.to_string() };
    if dice > MOST_DICE {
        let advice = format!("roll at most {MOST_DICE} dice at once");
        return Err(RollError::new(format!("{} dice are too many", named(dice)), advice));
    }
    if !(1..=MOST_SIDES).contains(&sides) {
        let too = if sides < 1 { "small" } else { "large" };
        let cause = format!("a die of {} sides is too {too}", named(sides));
        return Err(RollError::new(cause, format!("give a die from 1 to {MOST_SIDES} sides")));
    }
    Ok(())
}

pub(super) fn too_much_work() -> RollError {
    let error = RollError::new(
        "this roll has too many outcomes to work out",
        "roll or keep fewer dice, give them fewer sides, or let fewer faces explode",
    );
    RollError { kind: ErrorKind::TooMuchWork, ..error }
}

pub(super) fn check_parts(parts: usize) -> Result<()> {
    if parts > MOST_TERMS {
        let advice = format!("add up at most {MOST_TERMS} handfuls of dice");
        return Err(RollError::new("this roll has too many parts", advice));
    }
    Ok(())
}

pub(super) fn check_work(parts: &[Part]) -> Result<()> {
    check_parts(parts.len())?;
    let (mut sum, mut span) = (Cost { work: 0.0, totals: 0.0 }, 0.0);
    for part in parts {
        let (cost, width) = match part {
            Part::Plain(term) => {
                let cost = Cost::of(term);
                (cost, cost.totals)
            }
            Part::Tree { tree, .. } => Cost::of_known(&tree.chances),
        };
        span += width;
        // Totals that lie far apart are slower to add, and their sums seldom meet.
        let is_spread = span > sum.totals + cost.totals;
        sum.work += cost.work + sum.totals * cost.totals * if is_spread { 10.0 } else { 1.0 };
        sum.totals = if is_spread { span.min(sum.totals.max(1.0) * cost.totals) } else { span };
    }
    sum.checked().map(drop)
}

/// A generous estimate of what an exact distribution takes.
#[derive(Clone, Copy)]
pub(super) struct Cost {
    work: f64,
    totals: f64,
}

impl Cost {
    /// The work, if it is within the limits.
    pub fn checked(self) -> Result<f64> {
        if self.work <= MOST_WORK && self.totals <= MOST_TOTALS as f64 {
            Ok(self.work)
        } else {
            Err(too_much_work())
        }
    }

    /// With the width from its least total to its greatest.
    fn of_known(chances: &Chances) -> (Self, f64) {
        let width = chances.ends().map_or(0, |[least, most]| most.abs_diff(least)) as f64 + 1.0;
        (Self { work: 0.0, totals: chances.len() as f64 }, width)
    }

    pub fn of(term: &Term) -> Self {
        let (dice, sides) = (f64::from(term.dice), f64::from(term.die.sides));
        let exploding =
            term.die.explosion.map_or(0, |explosion| explosion.on.among(term.die.sides).len()) as f64;
        let chance = exploding / sides;
        let depth = if chance > 0.0 { libm::log(LEFT_OVER) / libm::log(chance) + 2.0 } else { 1.0 };
        let totals =
            |kept: f64| (kept * sides * depth).min(sides * (2.0 * depth + 2.0 * kept / (1.0 - chance)));
        let width =
            |kept: f64| if term.die.counts.is_some() { totals(kept) / sides + 1.0 } else { totals(kept) };
        let one_die = depth * sides * (1.0 + depth * (exploding - 1.0).max(0.0));
        let keeping = |values: f64, dice: f64| {
            let places = term.keep.places(dice as usize);
            let (kept, reach) = (places.len() as f64, (places.end as f64).min(dice - places.start as f64));
            values * reach * (dice + reach * (20.0 + width(kept) / 6.0))
        };
        let places = term.keep.places(term.dice as usize);
        if term.keep == Keep::ALL || !term.die.adds_dice() && places.len() == term.dice as usize {
            return Self { work: one_die + dice * width(1.0) * width(dice) / 2.0, totals: width(dice) };
        }
        if !term.die.adds_dice() {
            return Self { work: one_die + keeping(sides * depth, dice), totals: width(places.len() as f64) };
        }
        // Each way to share the dice among the bands of faces is worked out apart.
        let added = depth + 3.0 * dice * chance / (1.0 - chance);
        let bands = super::exact::term::bands(&term.die);
        let shares =
            bands.iter().map(|band| if term.die.explodes_on(band.start) { added } else { dice + 1.0 });
        let ways = shares.product::<f64>() / (dice + 1.0);
        let kept = term.keep.places((dice + added) as usize).len() as f64;
        let rolled = if exploding > 1.0 { dice + added } else { dice };
        let each = 500.0 * dice + keeping(sides, rolled) + kept * exploding * kept.min(dice) * sides;
        Self { work: ways * each, totals: kept * sides }
    }
}
