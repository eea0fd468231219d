//! The chances of a roll.

mod question;

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub(crate) use self::question::{Asked, Question};
use super::{
    estimate::{Estimate, Moments},
    settings::{Engine, Progress, Settings},
};
use crate::{
    dice::{Distribution, Roll},
    engine::batches::stream,
    error::Result,
    systems,
};

/// Rolls are sampled in batches of this size whatever the threads, so the result depends on the seed alone.
const BATCH: u64 = 1 << 14;

pub(crate) struct Odds {
    /// The engine that ran, which is never [`Engine::Auto`].
    pub engine: Engine,
    /// None when the answer is exact.
    pub seed: Option<u64>,
    pub trials: Option<u64>,
    pub rolls: Vec<RollOdds>,
    /// Never empty.
    pub tns: Vec<i64>,
    /// The game's names for TNs, where they apply to these rolls.
    pub tn_names: Vec<(i64, String)>,
    /// What a raise adds to a TN, where these rolls can be raised.
    pub raise: Option<i64>,
}

pub(crate) struct RollOdds {
    /// As it was typed.
    pub name: String,
    /// What was rolled, in notation.
    pub dice: String,
    /// Where a roll from a sheet gets its numbers; empty for plain notation.
    pub reasons: String,
    /// The TN that the rules set, if they set one and no other was asked for.
    pub own_tn: Option<i64>,
    pub mean: Estimate,
    pub sd: f64,
    exact: Distribution,
    /// Each total that came up, ascending, with how many rolls reached it.
    sample: Option<Vec<(i64, u64)>>,
}

pub(crate) fn odds(question: Question, settings: &Settings, progress: &dyn Progress) -> Result<Odds> {
    settings.validate()?;
    let Question { rolls, tns, tn_names, raise } = question;
    let sampled = matches!(settings.engine, Engine::Dice | Engine::Simulate);
    let each = if sampled { settings.trials } else { 1 };
    progress.start(each * rolls.len() as u64);
    let answer = |(name, asked): (String, systems::Question)| {
        let exact = RollOdds::exact(name, &asked, asked.tn.filter(|_| tns.is_none()));
        if sampled {
            return exact.sampled(&sample(&asked.roll, settings, progress));
        }
        progress.advance(1);
        exact
    };
    // Starting the threads would take longer than one ordinary roll does.
    let rolls: Vec<_> = match rolls.len() {
        1 => rolls.into_iter().map(answer).collect(),
        _ => rolls.into_par_iter().map(answer).collect(),
    };
    Ok(Odds {
        engine: if sampled { settings.engine } else { Engine::Exact },
        seed: sampled.then_some(settings.seed),
        trials: sampled.then_some(settings.trials),
        tns: tns.unwrap_or_else(|| usual_tns(&rolls, &tn_names, raise)),
        rolls,
        tn_names,
        raise,
    })
}

/// How often each total came up, ascending. Every roll has the same streams, so adding one moves no other.
fn sample(roll: &Roll, settings: &Settings, progress: &dyn Progress) -> Vec<(i64, u64)> {
    type Counts = FxHashMap<i64, u64>;
    let play = |mut counts: Counts, batch: u64| {
        let (mut random, rolls) = (stream(settings.seed, batch), BATCH.min(settings.trials - batch * BATCH));
        (0..rolls).for_each(|_| *counts.entry(roll.roll(&mut random)).or_default() += 1);
        progress.advance(rolls);
        counts
    };
    let merge = |mut counts: Counts, more: Counts| {
        more.into_iter().for_each(|(total, count)| *counts.entry(total).or_default() += count);
        counts
    };
    let batches = (0..settings.trials.div_ceil(BATCH)).into_par_iter();
    let mut counts = Vec::from_iter(batches.fold(Counts::default, play).reduce(Counts::default, merge));
    counts.sort_unstable();
    counts
}

/// Those that the rules set, and round and named ones where the other rolls are neither sure nor hopeless.
fn usual_tns(rolls: &[RollOdds], names: &[(i64, String)], raise: Option<i64>) -> Vec<i64> {
    let mut tns: BTreeSet<_> = rolls.iter().filter_map(|roll| roll.own_tn).collect();
    let open: Vec<_> = rolls.iter().filter(|roll| roll.own_tn.is_none()).collect();
    if !open.is_empty() {
        let (low, high) = span(open.iter().copied(), 0.01);
        tns.extend(round_tns(low, high, if open.len() == 1 { 20 } else { 12 }, raise.unwrap_or(1)));
        tns.extend(names.iter().map(|&(tn, _)| tn).filter(|tn| (low..=high).contains(tn)));
    }
    tns.into_iter().collect()
}

/// At most `most` TNs from about `low` to about `high`, in round steps of at least `least_step`.
fn round_tns(low: i64, high: i64, most: i64, least_step: i64) -> impl Iterator<Item = i64> {
    let ends = |step: i64| ((low + step - 1).div_euclid(step), (high + step / 2).div_euclid(step));
    let mut steps = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i64.pow(power)));
    let step = steps.find(|&step| step >= least_step && ends(step).1 - ends(step).0 < most);
    let step = step.expect("some step spans any totals");
    let (first, last) = ends(step);
    (first..=last.max(first)).map(move |multiple| multiple * step)
}

/// The least and the greatest total of any of the rolls, leaving out `tail` of the chance at each end.
pub(crate) fn span<'a>(rolls: impl IntoIterator<Item = &'a RollOdds>, tail: f64) -> (i64, i64) {
    let ends = |RollOdds { exact, .. }: &RollOdds| {
        let reached =
            |chance: f64| exact.iter().take_while(|&(total, _)| exact.at_least(total) >= chance).last();
        [1.0 - tail, tail].map(|chance| reached(chance).map_or(exact.min(), |(total, _)| total))
    };
    rolls
        .into_iter()
        .map(ends)
        .fold((i64::MAX, i64::MIN), |all, [low, high]| (all.0.min(low), all.1.max(high)))
}

impl RollOdds {
    fn exact(
        name: String,
        systems::Question { roll, reasons, .. }: &systems::Question,
        own_tn: Option<i64>,
    ) -> Self {
        let exact = roll.distribution();
        let (mean, sd) = (Estimate::exact(exact.mean()), exact.sd());
        Self { name, dice: roll.to_string(), reasons: reasons.clone(), own_tn, mean, sd, exact, sample: None }
    }

    fn sampled(self, counts: &[(i64, u64)]) -> Self {
        let mut reached = counts.to_vec();
        for place in (1..reached.len()).rev() {
            reached[place - 1].1 += reached[place].1;
        }
        let count = reached[0].1 as f64;
        let sum: i128 = counts.iter().map(|&(total, times)| i128::from(total) * i128::from(times)).sum();
        let mean = sum as f64 / count;
        let squares = counts.iter().map(|&(total, times)| (total as f64 - mean).powi(2) * times as f64);
        let ends = [counts[0].0, counts[counts.len() - 1].0];
        let bounds = [self.exact.min().min(ends[0]), self.exact.max().max(ends[1])].map(|end| end as f64);
        let moments =
            Moments { count, mean, variance: squares.sum::<f64>() / count, ends: ends.map(|end| end as f64) };
        Self {
            mean: Estimate::mean(&moments, count, bounds),
            sd: moments.variance.sqrt(),
            sample: Some(reached),
            ..self
        }
    }

    /// The chance of `tn` or more. An exact chance that rounds to 0 or 1, and is neither, keeps a sliver of width.
    pub fn chance(&self, tn: i64) -> Estimate {
        const SLIVER: f64 = 1e-15;
        if let Some(reached) = &self.sample {
            let times =
                reached.get(reached.partition_point(|&(total, _)| total < tn)).map_or(0, |&(_, times)| times);
            return Estimate::rate(times as f64, reached[0].1 as f64);
        }
        let chance = Estimate::exact(self.exact.at_least(tn));
        match chance.value {
            0.0 if self.exact.is_in_doubt(tn) => Estimate { high: SLIVER, ..chance },
            1.0 if self.exact.is_in_doubt(tn) => Estimate { low: 1.0 - SLIVER, ..chance },
            _ => chance,
        }
    }

    /// The chance that is lost by the `nth` raise, counted from 1.
    pub fn raise_cost(&self, tn: i64, raise: i64, nth: i64) -> f64 {
        self.chance(tn + (nth - 1) * raise).value - self.chance(tn + nth * raise).value
    }
}

impl Odds {
    pub fn tn_name(&self, tn: i64) -> Option<&str> {
        self.tn_names.iter().find(|(named, _)| *named == tn).map(|(_, name)| name.as_str())
    }

    /// The one TN to speak of: of those asked for, the nearest to the middle of the game's scale or of their own.
    pub fn main_tn(&self) -> i64 {
        let scale = self.tn_names.get(self.tn_names.len().saturating_sub(1) / 2).map(|&(tn, _)| tn);
        let middle = self.tns[(self.tns.len() - 1) / 2];
        // On the scale, a great pool would only be said to be sure of an easy task.
        let tells = |tn: &i64| self.rolls.iter().any(|roll| (0.05..0.95).contains(&roll.exact.at_least(*tn)));
        let telling = self.tns.iter().copied().filter(tells);
        telling.min_by_key(|tn| tn.abs_diff(scale.unwrap_or(middle))).unwrap_or(middle)
    }
}
