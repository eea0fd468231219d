//! From scores to strength.

use super::gauntlet::Record;
use crate::analysis::estimate::Estimate;

/// Scores are kept this far from 0 and 1, where the logit has no end.
const CLAMP: f64 = 0.001;
/// A score that is lower by no more than this is no worse.
const AS_GOOD: f64 = 0.005;
/// A smaller change in a mean score is no difference.
pub(super) const NO_DIFFERENCE: f64 = 0.0005;

/// A ware beside another, over the duels in which both can be used. Intervals are those of sampling.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Comparison {
    pub score: Estimate,
    /// The other's score.
    pub other: Estimate,
    /// The first score less the second.
    pub gain: Estimate,
    /// The same, in logits.
    pub strength: Estimate,
}

impl Comparison {
    pub fn of(record: &Record, other: &Record, duels: &[usize]) -> Option<Self> {
        let pairs =
            duels.iter().filter_map(|&at| Some((record[at].as_ref()?.score, other[at].as_ref()?.score)));
        let (own, others): (Vec<_>, Vec<_>) = pairs.unzip();
        own.first()?;
        let (score, other) = (Estimate::average(own), Estimate::average(others));
        let [own, others] = [score, other].map(|Estimate { value, low, high }| Estimate {
            value: logit(value),
            low: logit(low),
            high: logit(high),
        });
        Some(Self { score, other, gain: score.minus(other), strength: own.minus(others) })
    }

    pub fn is_no_difference(&self) -> bool {
        self.gain.low <= NO_DIFFERENCE && self.gain.high >= -NO_DIFFERENCE
    }
}

pub(crate) fn logit(score: f64) -> f64 {
    let score = score.clamp(CLAMP, 1.0 - CLAMP);
    libm::log(score / (1.0 - score))
}

/// What this much strength adds to a score.
pub(crate) fn gain(score: f64, strength: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-logit(score) - strength)) - score
}

pub(super) fn range(value: f64, others: impl Iterator<Item = f64>) -> Estimate {
    others.fold(Estimate::exact(value), Estimate::reaching)
}

/// How sure it is that one ware is no worse than another wherever that can be used.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum NoWorse {
    Possibly,
    AsFound,
    ForCertain,
}

impl NoWorse {
    /// None if `rival` is surely worse in some duel.
    pub fn of(rival: &Record, record: &Record) -> Option<Self> {
        rival.iter().zip(record).try_fold(Self::ForCertain, |so_far, (rival, own)| {
            let Some(own) = own else { return Some(so_far) };
            let Estimate { value, low, high } = rival.as_ref()?.score.minus(own.score);
            let ends = [(low, Self::ForCertain), (value, Self::AsFound), (high, Self::Possibly)];
            ends.into_iter().find(|(end, _)| *end >= -AS_GOOD).map(|(_, how)| so_far.min(how))
        })
    }
}
