//! Plays many match-ups side by side, and keeps only how each came out.
//!
//! Every match-up is sampled from the same seed. So its result is the one that `duel` gives, whatever else is
//! played beside it, and two that differ in nothing that matters come out the same to the last digit.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::{
    duel::{Duel, duel},
    estimate::{Estimate, Z_95},
    measure::{Own, measured},
    settings::{Engine, Progress, Settings},
};
pub(crate) use crate::scenario::metric::{Measure, Metric};
use crate::{error::Result, systems::Matchup};

/// How a fight turns out, in brief.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Outcome {
    /// The engine that ran, which is never [`Engine::Auto`].
    pub engine: Engine,
    /// The first side's wins plus half the draws.
    pub score: Estimate,
    pub win_rates: [Estimate; 2],
    pub death_rates: [Estimate; 2],
    pub fall_rates: [Estimate; 2],
    pub draw_rate: Estimate,
    pub rounds: Estimate,
    /// The figure of one fighter, if one was asked for.
    pub own: Option<(Metric, Estimate)>,
}

impl Outcome {
    pub fn of(matchup: &Matchup, settings: &Settings) -> Result<Self> {
        duel(matchup, settings, &()).map(|duel| Self::from(&duel))
    }

    pub fn measuring(matchup: &Matchup, measure: &Measure, settings: &Settings) -> Result<Self> {
        measured(matchup, measure, settings).map(|(duel, own)| Self::from(&duel).with(measure, own))
    }

    pub fn with(self, measure: &Measure, own: Option<Own>) -> Self {
        Self { own: own.map(|own| (measure.metric, own.estimate)), ..self }
    }

    /// For the fighter of whom it was asked, or else for the first side.
    pub fn get(&self, metric: Metric) -> Estimate {
        if let Some((_, figure)) = self.own.filter(|own| own.0 == metric) {
            return figure;
        }
        match metric {
            Metric::WinRate => self.win_rates[0],
            Metric::DeathRate => self.death_rates[0],
            Metric::DrawRate => self.draw_rate,
            Metric::Rounds => self.rounds,
            Metric::FallRate => self.fall_rates[0],
            _ => unreachable!("a measure of this metric names a fighter"),
        }
    }

    /// The same fight, as the second side sees it.
    pub fn reversed(&self) -> Self {
        let ([won, lost], [died, killed]) = (self.win_rates, self.death_rates);
        Self {
            score: self.score.complement(),
            win_rates: [lost, won],
            death_rates: [killed, died],
            fall_rates: [self.fall_rates[1], self.fall_rates[0]],
            ..*self
        }
    }
}

impl From<&Duel> for Outcome {
    fn from(duel: &Duel) -> Self {
        let score = duel.tally.score().min(1.0);
        Self {
            engine: duel.engine,
            // A draw strays less than a win or a loss, so the interval of a rate is wide enough.
            score: duel.trials.map_or(Estimate::exact(score), |n| Estimate::rate_worth(score, n as f64)),
            win_rates: duel.sides.each_ref().map(|side| side.win_rate),
            death_rates: duel.sides.each_ref().map(|side| side.death_rate),
            fall_rates: duel.sides.each_ref().map(|side| side.fall_rate),
            own: None,
            draw_rate: duel.draw_rate,
            rounds: duel.rounds,
        }
    }
}

/// The outcomes of match-ups `0..count`, each built only when its turn comes.
pub(crate) fn outcomes(
    count: usize,
    matchup: impl Fn(usize) -> Result<Matchup> + Sync,
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Vec<Outcome>> {
    in_parallel(count, progress, |nth| {
        let matchup = matchup(nth)?;
        Outcome::of(&matchup, settings).map_err(|error| error.within(&matchup.name))
    })
}

/// Does jobs `0..count`, each a unit of progress. The error is that of the first to fail, on any number of threads.
pub(crate) fn in_parallel<T: Send>(
    count: usize,
    progress: &dyn Progress,
    job: impl Fn(usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    progress.start(count as u64);
    let first_failure = AtomicUsize::new(count);
    let jobs = (0..count).into_par_iter().with_max_len(1).filter(|&nth| nth < first_failure.load(Relaxed));
    let results = jobs.map(|nth| {
        let result = job(nth).inspect_err(|_| _ = first_failure.fetch_min(nth, Relaxed));
        progress.advance(1);
        result
    });
    results.collect::<Vec<_>>().into_iter().collect()
}

/// The engine that ran for all of these: a sampling one, if any was sampled.
pub(crate) fn engine_of<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> Engine {
    Engine::of_all(outcomes.into_iter().map(|outcome| outcome.engine))
}

/// Exact figures closer than this differ only by how their sums were rounded.
pub(crate) const ROUNDING: f64 = 1e-9;

impl Estimate {
    /// One less this: the other side's score.
    pub(crate) fn complement(self) -> Self {
        Self { value: 1.0 - self.value, low: 1.0 - self.high, high: 1.0 - self.low }
    }

    /// With its range stretched to take in a figure.
    pub(crate) fn reaching(self, figure: f64) -> Self {
        Self { low: self.low.min(figure), high: self.high.max(figure), ..self }
    }

    /// This less `other`. The two may stray in opposite ways at once, as the scores of two who fought each other
    /// do, and samples that share a seed can. So their reaches are added, which holds however they are related.
    pub(crate) fn minus(self, other: Self) -> Self {
        let value = Some(self.value - other.value).filter(|value| value.abs() > ROUNDING).unwrap_or(0.0);
        Self {
            value,
            low: value - (self.value - self.low) - (other.high - other.value),
            high: value + (self.high - self.value) + (other.value - other.low),
        }
    }

    /// Whether a difference is one that neither chance nor rounding explains.
    pub(crate) fn excludes_zero(self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }

    /// Widened so that `count` such intervals all hold at once, 95 times in 100 or more. Without this, one in
    /// twenty comparisons of equals would find a difference.
    pub(crate) fn among(self, count: usize) -> Self {
        // A normal value strays more than z each way with a chance under exp(-z² / 2).
        let wider = (2.0 * libm::log(count as f64 / 0.05)).sqrt() / Z_95;
        let Self { value, low, high } = self;
        Self { value, low: value - (value - low) * wider, high: value + (high - value) * wider }
    }

    /// The mean of one figure or more. Samples that share a seed can stray together, so the interval is the mean
    /// of theirs, and no narrower.
    pub(crate) fn average(figures: impl IntoIterator<Item = Self>) -> Self {
        let (mut sum, mut count) = (Self::exact(0.0), 0.0);
        for Self { value, low, high } in figures {
            sum = Self { value: sum.value + value, low: sum.low + low, high: sum.high + high };
            count += 1.0;
        }
        Self { value: sum.value / count, low: sum.low / count, high: sum.high / count }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Error;

    #[test]
    fn the_interval_of_a_difference_holds_for_figures_that_stray_in_opposite_ways() {
        // Every way in which 400 even fights can fall, with its binomial chance. The true difference is zero.
        let (mut chance, mut missed) = (0.5_f64.powi(400), 0.0);
        for wins in (0..=400).map(f64::from) {
            let lead = Estimate::rate(wins, 400.0).minus(Estimate::rate(400.0 - wins, 400.0));
            missed += if lead.excludes_zero() { chance } else { 0.0 };
            chance *= (400.0 - wins) / (wins + 1.0);
        }
        assert!((0.04..0.06).contains(&missed), "{missed}");
        assert!(!Estimate::exact(0.1 + 0.2).minus(Estimate::exact(0.3)).excludes_zero());
    }

    #[test]
    fn jobs_keep_their_order_and_the_first_failure_is_told() {
        assert_eq!(in_parallel(500, &(), Ok).unwrap(), Vec::from_iter(0..500));
        let job = |nth| if nth < 240 { Ok(nth) } else { Err(Error::new(format!("job {nth}"))) };
        assert_eq!(in_parallel(500, &(), job).unwrap_err().to_string(), "error: job 240");
    }
}
