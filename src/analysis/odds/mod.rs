//! The chances of a roll.

mod outcomes;
mod question;
mod ranges;
mod sample;

use std::{collections::BTreeSet, ops::RangeInclusive};

use rayon::prelude::*;

use self::question::{Dice, Posed};
pub(crate) use self::{
    outcomes::Outcome,
    question::{Asked, Question, Reading},
};
use super::{
    estimate::{Estimate, MeanAndSpread},
    settings::{Engine, Progress, Settings},
};
use crate::{
    dice::Distribution,
    error::{Error, Result},
    scenario::questions::View,
};

pub(crate) struct Odds {
    /// The engine that ran, which is never [`Engine::Auto`].
    pub engine: Engine,
    /// None when the answer is exact.
    pub seed: Option<u64>,
    pub trials: Option<u64>,
    pub rolls: Vec<RollOdds>,
    /// Never empty.
    pub tns: Vec<i64>,
    pub tns_were_asked: bool,
    /// The game's names for TNs, where they apply to these rolls.
    pub tn_names: Vec<(i64, String)>,
    /// What a raise adds to a TN, where these rolls can be raised.
    pub raise: Option<i64>,
    pub view: View,
    /// If there are any, every total of every roll is in one.
    pub outcomes: Vec<Outcome>,
}

pub(crate) struct RollOdds {
    /// As it was typed.
    pub name: String,
    /// What was rolled, in notation.
    pub dice: String,
    pub reading: Reading,
    /// The TN that the rules set, if they set one and no other was asked for.
    pub own_tn: Option<i64>,
    pub mean: Estimate,
    /// As it was worked out or sampled.
    pub totals: Distribution,
    /// The exact one wherever it can be had, so that the TNs that are chosen do not turn on the seed.
    guide: Distribution,
    trials: Option<f64>,
}

pub(crate) fn odds(question: Question, settings: &Settings, progress: &dyn Progress) -> Result<Odds> {
    settings.validate()?;
    let Question { rolls, tns, tn_names, raise, view, outcomes } = question;
    let sampled = matches!(settings.engine, Engine::Dice | Engine::Simulate);
    let each = if sampled { settings.trials } else { 1 };
    progress.start(each * rolls.len() as u64);
    let answer = |posed: Posed| {
        let own_tn = posed.tn.filter(|_| tns.is_none() && view == View::AtLeast);
        let roll = RollOdds::new(posed, own_tn, Some(settings).filter(|_| sampled), progress)?;
        roll.check_covered(&outcomes).map(|()| roll)
    };
    // Starting the threads would take longer than one ordinary roll does.
    let rolls: Vec<_> = match rolls.len() {
        1 => rolls.into_iter().map(answer).collect(),
        _ => rolls.into_par_iter().map(answer).collect(),
    };
    let rolls = rolls.into_iter().collect::<Result<Vec<_>>>()?;
    Ok(Odds {
        engine: if sampled { settings.engine } else { Engine::Exact },
        seed: sampled.then_some(settings.seed),
        trials: sampled.then_some(settings.trials),
        tns_were_asked: tns.is_some(),
        tns: tns.or_else(|| each_total(&rolls, view)).unwrap_or_else(|| usual_tns(&rolls, &tn_names, raise)),
        rolls,
        tn_names,
        raise,
        view,
        outcomes,
    })
}

/// Every total, or every likely one, where each has a chance of its own to show and they are not too many.
fn each_total(rolls: &[RollOdds], view: View) -> Option<Vec<i64>> {
    const MOST: usize = 100;
    let within = |(low, high): (i64, i64)| {
        let own = |roll: &RollOdds| {
            Vec::from_iter(roll.guide.iter().filter(|(total, _)| (low..=high).contains(total)).take(MOST + 1))
        };
        let totals = BTreeSet::from_iter(rolls.iter().flat_map(own).map(|(total, _)| total));
        Some(Vec::from_iter(totals)).filter(|totals| (1..=MOST).contains(&totals.len()))
    };
    let is_bounded = rolls.iter().all(|roll| roll.guide.bounds().iter().all(|end| end.is_finite()));
    (view == View::Exactly).then_some(())?;
    within((i64::MIN, i64::MAX)).filter(|_| is_bounded).or_else(|| within(span(rolls, 0.001)))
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
    let ends = |RollOdds { guide, .. }: &RollOdds| {
        let reached =
            |chance: f64| guide.iter().take_while(|&(total, _)| guide.at_least(total) >= chance).last();
        [1.0 - tail, tail].map(|chance| reached(chance).map_or(guide.min(), |(total, _)| total))
    };
    rolls
        .into_iter()
        .map(ends)
        .fold((i64::MAX, i64::MIN), |all, [low, high]| (all.0.min(low), all.1.max(high)))
}

impl RollOdds {
    fn new(
        posed: Posed,
        own_tn: Option<i64>,
        sampling: Option<&Settings>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let counts = sampling.map(|settings| sample::sample(&posed, settings, progress)).transpose()?;
        let sample = counts.as_deref().map(Distribution::of_sample);
        let (dice, guide, bounds) = match (&posed.dice, &sample) {
            (Dice::Checked(roll), _) => (roll.to_string(), roll.distribution(), None),
            (Dice::Sampled(written), Some(sample)) => {
                (written.to_string(), sample.clone(), Some(written.bounds()))
            }
            (Dice::Sampled(_), None) => unreachable!("such a roll is taken only to be sampled"),
        };
        let (totals, trials) =
            (sample.unwrap_or_else(|| guide.clone()), sampling.map(|settings| settings.trials as f64));
        let mean = match trials {
            Some(count) => {
                let ends = [totals.min(), totals.max()].map(|end| end as f64);
                // Where nothing bounds a roll, a value ten times as far out as any that was seen stands in.
                let far = 10.0 * ends[0].abs().max(ends[1].abs()).max(1.0);
                let [least, most] = bounds.map_or([guide.min() as f64, guide.max() as f64], |bounds| {
                    bounds.map(|end| end.clamp(-far, far))
                });
                let moments =
                    MeanAndSpread { count, mean: totals.mean(), variance: totals.sd().powi(2), ends };
                Estimate::mean(&moments, count, [least.min(ends[0]), most.max(ends[1])])
            }
            None => {
                progress.advance(1);
                Estimate::exact(totals.mean())
            }
        };
        Ok(Self { name: posed.name.value, dice, reading: posed.reading, own_tn, mean, totals, guide, trials })
    }

    /// A total without an outcome would leave the table short of 100%.
    fn check_covered(&self, outcomes: &[Outcome]) -> Result<()> {
        let Some(first) = outcomes.first() else { return Ok(()) };
        let is_left_out =
            |(total, _): &(i64, f64)| !outcomes.iter().any(|outcome| outcome.totals.contains(total));
        self.guide.iter().find(is_left_out).map_or(Ok(()), |(total, _)| {
            let advice =
                "give every total an outcome, leaving the ends open: miss=..6,partial=7..9,full=10..";
            Err(Error::new(format!("{} can come to {total}, which is in no outcome", self.name))
                .advise(advice)
                .at(&first.place))
        })
    }

    /// An exact chance that rounds to 0 or 1, and is neither, keeps a sliver of width.
    pub fn chance_of(&self, totals: RangeInclusive<i64>) -> Estimate {
        const SLIVER: f64 = 1e-15;
        let chance = Estimate::exact(self.totals.within(totals.clone()));
        if let Some(trials) = self.trials {
            return Estimate::rate((chance.value * trials).round(), trials);
        }
        let (least, most) = (*totals.start(), *totals.end());
        let may_miss = || {
            least > i64::MIN && self.totals.may_be(i64::MIN..=least - 1)
                || most < i64::MAX && self.totals.may_be(most + 1..=i64::MAX)
        };
        match chance.value {
            0.0 if self.totals.may_be(totals) => Estimate { high: SLIVER, ..chance },
            1.0.. if may_miss() => Estimate { low: 1.0 - SLIVER, ..Estimate::exact(1.0) },
            _ => chance,
        }
    }

    pub fn chance_in(&self, view: View, tn: i64) -> Estimate {
        self.chance_of(view.totals(tn))
    }

    /// The chance of `tn` or more.
    pub fn chance(&self, tn: i64) -> Estimate {
        self.chance_in(View::AtLeast, tn)
    }

    /// The chance that is lost by the `nth` raise, counted from 1.
    pub fn raise_cost(&self, tn: i64, raise: i64, nth: i64) -> f64 {
        self.totals.at_least(tn + (nth - 1) * raise) - self.totals.at_least(tn + nth * raise)
    }
}

impl Odds {
    pub fn tn_name(&self, tn: i64) -> Option<&str> {
        self.tn_names.iter().find(|(named, _)| *named == tn).map(|(_, name)| name.as_str())
    }

    /// The one TN to speak of: of those asked for, the nearest to the middle of the game's scale or of their own.
    /// Of single totals, it is the likeliest.
    pub fn main_tn(&self) -> i64 {
        let scale = self.tn_names.get(self.tn_names.len().saturating_sub(1) / 2).map(|&(tn, _)| tn);
        let middle = self.tns[(self.tns.len() - 1) / 2];
        let chances = |tn: i64| self.rolls.iter().map(move |roll| roll.guide.within(self.view.totals(tn)));
        if self.view == View::Exactly {
            let likelihood = |tn: &i64| chances(*tn).sum::<f64>();
            return self
                .tns
                .iter()
                .copied()
                .max_by(|a, b| likelihood(a).total_cmp(&likelihood(b)))
                .unwrap_or(middle);
        }
        // On the scale, a great pool would only be said to be sure of an easy task.
        let tells = |tn: &i64| chances(*tn).any(|chance| (0.05..0.95).contains(&chance));
        let telling = self.tns.iter().copied().filter(tells);
        telling.min_by_key(|tn| tn.abs_diff(scale.unwrap_or(middle))).unwrap_or(middle)
    }
}
