//! Samples in growing batches, until each figure is known well enough for its verdict.

use std::collections::BTreeSet;

use super::{
    Verdict,
    bouts::{Figure, Played},
    confidence::{Look, Scatter, reach},
};
use crate::{
    analysis::{
        estimate::Estimate,
        scores::{ROUNDING, in_parallel},
        settings::{Progress, Settings},
    },
    error::Result,
    scenario::checks::Limits,
};

/// The chance that any range in a run misses its true value, and so the most that any verdict in it is false.
pub(crate) const RISK: f64 = 0.001;

/// What must be known of a figure.
#[derive(Clone, Copy, Debug)]
pub(super) struct Aim {
    pub limits: Limits,
    /// The accepted value, where the figure has to stay near one.
    pub anchor: Option<f64>,
    /// Whether the figure is to be accepted, for which it must be known to half its tolerance. Otherwise a later
    /// check could fail by this one's luck.
    pub is_for_baseline: bool,
}

/// What a figure's range shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Judgment {
    /// Each is None while the range lies on both sides of the line.
    pub is_in_bound: Option<bool>,
    pub is_near_baseline: Option<bool>,
    pub is_precise: bool,
}

impl Judgment {
    pub fn verdict(self) -> Verdict {
        match (self.is_in_bound, self.is_near_baseline) {
            (Some(false), _) => Verdict::Failed,
            (_, Some(false)) => Verdict::Drifted,
            _ if self.is_settled() => Verdict::Passed,
            _ => Verdict::Undecided,
        }
    }

    fn is_settled(self) -> bool {
        self.is_in_bound.is_some_and(|is_in| !is_in || self.is_near_baseline.is_some() && self.is_precise)
    }
}

impl Aim {
    /// A figure that is past a line by no more than `rounding` is on it.
    pub fn judge(&self, figure: Estimate, rounding: f64) -> Judgment {
        let Limits { at_least, at_most, tolerance, .. } = self.limits;
        let is_within = |least: f64, most: f64| {
            let (least, most) = (least - rounding, most + rounding);
            let is_inside = least <= figure.low && figure.high <= most;
            (is_inside || figure.high < least || most < figure.low).then_some(is_inside)
        };
        let is_near = |anchor: f64| is_within(anchor - tolerance, anchor + tolerance);
        let doubt = (figure.high - figure.value).max(figure.value - figure.low);
        Judgment {
            is_in_bound: is_within(at_least.unwrap_or(f64::NEG_INFINITY), at_most.unwrap_or(f64::INFINITY)),
            is_near_baseline: self.anchor.map_or(Some(true), is_near),
            is_precise: !self.is_for_baseline || doubt <= tolerance / 2.0,
        }
    }
}

/// All that was learnt of a figure.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reading {
    /// Its range holds the true value, but for the [`RISK`] of the whole run.
    pub figure: Estimate,
    pub judgment: Judgment,
    /// None when it is exact.
    pub trials: Option<u64>,
    /// Of a figure that is not settled, the trials that would settle it if its value is the true one, if any would.
    pub trials_needed: Option<u64>,
}

/// A reading for each figure, and what was played of each of the `bouts`. `play` is given a bout, the number of
/// its batch, and the settings for that batch.
pub(super) fn settle(
    figures: &[(&Figure, Aim)],
    bouts: usize,
    settings: &Settings,
    progress: &dyn Progress,
    play: impl Fn(usize, u64, &Settings) -> Result<Played> + Sync,
) -> Result<(Vec<Reading>, Vec<Played>)> {
    let (mut played, mut readings) = (vec![Played::default(); bouts], vec![None; figures.len()]);
    let (mut open, mut trials_done) = (Vec::from_iter(0..figures.len()), 0);
    for look in Look::schedule(settings.trials) {
        let wanted = open.iter().flat_map(|&nth| &figures[nth].0.terms).map(|term| term.bout);
        let due = Vec::from_iter(BTreeSet::from_iter(wanted.filter(|&bout| played[bout].exact.is_none())));
        let batch = Settings { trials: look.trials - trials_done, ..*settings };
        let batches = in_parallel(due.len(), progress, |nth| play(due[nth], look.nth, &batch))?;
        due.iter().zip(batches).for_each(|(&bout, batch)| played[bout] = batch.and(played[bout]));
        trials_done = look.trials;

        // Which fights are exact is known from the first look on, and owes nothing to luck.
        let is_sampled = |figure: &Figure| figure.terms.iter().any(|term| played[term.bout].exact.is_none());
        let risk = RISK / figures.iter().filter(|(figure, _)| is_sampled(figure)).count().max(1) as f64;
        open.retain(|&nth| {
            let reading = read(figures[nth].0, &figures[nth].1, &played, look, risk);
            readings[nth] = Some(reading);
            !reading.judgment.is_settled()
        });
        if open.is_empty() {
            break;
        }
    }
    Ok((readings.into_iter().flatten().collect(), played))
}

fn read(figure: &Figure, aim: &Aim, played: &[Played], look: Look, risk: f64) -> Reading {
    // Room for the value to move as it is sampled further.
    const SPARE: f64 = 1.25;
    let (mut possible, mut means) = (Estimate::exact(0.0), Vec::<Scatter>::new());
    for &term in &figure.terms {
        let (share, scatter) = played[term.bout].share(figure.metric, term);
        let Estimate { value, low, high } = possible;
        possible = Estimate { value: value + share.value, low: low + share.low, high: high + share.high };
        means.extend(scatter);
    }
    let range = |look: Look, spare: f64| {
        let (Estimate { value, low, high }, reach) = (possible, spare * reach(&means, look, risk));
        Estimate { value, low: low.max(value - reach), high: high.min(value + reach) }
    };
    let judgment = aim.judge(range(look, 1.0), ROUNDING);
    let mut later = Look::schedule(Settings::MOST_TRIALS).filter(|later| later.trials > look.trials);
    let settles = |later: &Look| aim.judge(range(*later, SPARE), 0.0).is_settled();
    Reading {
        figure: range(look, 1.0),
        judgment,
        trials: (!means.is_empty()).then_some(look.trials),
        trials_needed: if judgment.is_settled() { None } else { later.find(settles).map(|look| look.trials) },
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::{
        analysis::{check::bouts::Term, scores::Metric},
        engine::random::stream,
        scenario::checks::Scale,
    };

    fn at_least(bound: f64) -> Aim {
        let limits = Limits { scale: Scale::CHANCE, at_least: Some(bound), at_most: None, tolerance: 0.01 };
        Aim { limits, anchor: None, is_for_baseline: false }
    }

    /// Settles figures of fights that are fair coins, tossed 32 to a word. Each weight has a coin of its own.
    fn toss(aims: &[Aim], weights: &[f64], seed: u64, trials: u64) -> Vec<Reading> {
        let terms = weights.iter().enumerate().map(|(bout, &weight)| Term { bout, side: 0, weight });
        let figure = Figure { metric: Metric::WinRate, terms: terms.collect() };
        let play = |bout: usize, batch: u64, settings: &Settings| {
            let mut random = stream(seed, 100 * batch + bout as u64);
            let heads: u32 = (0..settings.trials / 32).map(|_| random.next_u32().count_ones()).sum();
            Ok(Played { trials: settings.trials as f64, wins: [heads.into(), 0.0], ..Played::default() })
        };
        let figures = Vec::from_iter(aims.iter().map(|&aim| (&figure, aim)));
        settle(&figures, weights.len(), &Settings { trials, ..Settings::default() }, &(), play).unwrap().0
    }

    #[test]
    fn half_a_point_from_a_bound_is_decided_and_decided_rightly() {
        for (weights, truth) in [(&[1.0][..], 0.5), (&[1.0, -1.0], 0.0)] {
            let aims = [at_least(truth - 0.005), at_least(truth + 0.005)];
            let verdicts =
                |seed| toss(&aims, weights, seed, 4_000_000).into_iter().map(|r| r.judgment.verdict());
            let wrong = (0..1000).filter(|&seed| !verdicts(seed).eq([Verdict::Passed, Verdict::Failed]));
            assert!(wrong.count() <= 3, "{weights:?}");
        }
    }

    /// Repeated looks do most harm on the line itself, where 95% intervals would often give a verdict.
    #[test]
    fn a_figure_on_its_bound_stays_undecided() {
        let is_decided = |&seed: &u64| toss(&[at_least(0.5)], &[1.0], seed, 640_000)[0].judgment.is_settled();
        assert!((0..1000).filter(is_decided).count() <= 1);
    }

    #[test]
    fn the_trials_that_are_asked_for_settle_the_check() {
        let aim = [at_least(0.494)];
        let needed = |seed| toss(&aim, &[1.0], seed, 80_000)[0].trials_needed.map(|trials| (seed, trials));
        let asked = Vec::from_iter((0..100).filter_map(needed));
        let settled = asked.iter().filter(|&&(seed, n)| toss(&aim, &[1.0], seed, n)[0].judgment.is_settled());
        assert!(asked.len() > 80 && settled.count() * 10 > asked.len() * 8);
    }

    #[test]
    fn drift_past_the_tolerance_fails_in_either_direction() {
        let aim = Aim { anchor: Some(0.5), ..at_least(0.1) };
        let is_near = |value| aim.judge(Estimate::exact(value), 0.0).is_near_baseline;
        assert_eq!([0.489, 0.491, 0.509, 0.511].map(is_near), [false, true, true, false].map(Some));
    }

    #[test]
    fn a_figure_is_accepted_only_when_known_to_half_its_tolerance() {
        let aim = [Aim { is_for_baseline: true, ..at_least(0.1) }];
        let [few, enough] = [20_000, 1_000_000].map(|trials| toss(&aim, &[1.0], 1, trials)[0]);
        assert_eq!([few, enough].map(|each| each.judgment.verdict()), [Verdict::Undecided, Verdict::Passed]);
        assert!(enough.figure.high - enough.figure.value <= 0.005);
    }
}
