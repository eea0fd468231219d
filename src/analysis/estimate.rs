//! A figure, and how far it can be trusted.

use crate::engine::{batches::GROUPS, histogram::Histogram};

/// The normal distribution's 97.5th percentile, which bounds a 95% interval.
pub(crate) const Z_95: f64 = 1.959_963_984_540_054;

/// The same percentile of Student's t, for a spread that was measured between the groups of trials.
const T_95: f64 = 2.039_513_446_396_408;
const _: () = assert!(GROUPS == 32, "T_95 is for 31 degrees of freedom");

/// Fewer values than this say too little about how far others may stray.
const FEW: f64 = 30.0;

/// A value with its 95% interval, which has no width when the value is exact.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The best single figure.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

impl Estimate {
    pub(crate) fn exact(value: f64) -> Self {
        Self { value, low: value, high: value }
    }

    /// Wilson's score interval, which keeps its width at no successes and at no failures.
    pub(crate) fn rate(successes: f64, trials: f64) -> Self {
        let value = successes / trials;
        let pull = Z_95 * Z_95 / trials;
        let centre = (value + pull / 2.0) / (1.0 + pull);
        let half = Z_95 * ((value * (1.0 - value) + pull / 4.0) / trials).sqrt() / (1.0 + pull);
        Self { value, low: (centre - half).clamp(0.0, value), high: (centre + half).clamp(value, 1.0) }
    }

    /// The mean of sampled values, which count for `worth` independent ones and can lie anywhere in `bounds`.
    ///
    /// As in Agresti and Coull's interval, about two imagined values join the sample at each of its ends, which
    /// allows for rare ones. A sample that is small or all alike shows no ends, so the bounds stand in.
    pub(crate) fn mean(moments: &MeanAndSpread, worth: f64, bounds: [f64; 2]) -> Self {
        let MeanAndSpread { mean, variance, ends, .. } = *moments;
        let ends = if worth < FEW || ends[0] == ends[1] { bounds } else { ends };
        let imagined = Z_95 * Z_95 / 2.0;
        let count = worth + 2.0 * imagined;
        let centre = (worth * mean + imagined * (ends[0] + ends[1])) / count;
        let square = |value: f64| (value - centre) * (value - centre);
        let squares = worth * (variance + square(mean)) + imagined * (square(ends[0]) + square(ends[1]));
        let half = Z_95 * squares.sqrt() / count;
        let (low, high) = ((centre - half).max(bounds[0]), (centre + half).min(bounds[1]));
        Self { value: mean, low: low.min(mean), high: high.max(mean) }
    }

    /// A rate among trials that count for only `worth` independent ones.
    pub(crate) fn rate_worth(value: f64, worth: f64) -> Self {
        let Self { low, high, .. } = Self::rate(value * worth, worth);
        Self { value, low: low.min(value), high: high.max(value) }
    }
}

/// A histogram in brief.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MeanAndSpread {
    pub count: f64,
    pub mean: f64,
    pub variance: f64,
    /// The least and the greatest value.
    pub ends: [f64; 2],
}

impl MeanAndSpread {
    /// None for an empty histogram.
    pub fn of(histogram: &Histogram<f64>) -> Option<Self> {
        let values = || histogram.iter().map(|(value, count)| (value as f64, count));
        let ends = [values().next()?.0, values().last()?.0];
        let count = histogram.total();
        let mean = (values().map(|(value, n)| value * n).sum::<f64>() / count).clamp(ends[0], ends[1]);
        let variance = values().map(|(value, n)| (value - mean) * (value - mean) * n).sum::<f64>() / count;
        Some(Self { count, mean, variance, ends })
    }
}

/// How many independent values a sample is worth, when those of one fight tend to be alike (after Korn and
/// Graubard). Each group of trials gives the sum and the number of its values; `variance` is that of one value.
pub(crate) fn effective_count(groups: [(f64, f64); GROUPS], variance: f64) -> f64 {
    let (sum, count) = groups.iter().fold((0.0, 0.0), |all, group| (all.0 + group.0, all.1 + group.1));
    let filled = groups.iter().filter(|group| group.1 > 0.0).count();
    if filled < GROUPS / 2 {
        // Too few groups to show a spread, so each is taken to be one value over and over.
        return filled as f64;
    }
    let strays = groups.map(|group| group.0 - group.1 * sum / count);
    let between = strays.iter().map(|stray| stray * stray).sum::<f64>() * GROUPS as f64 / (GROUPS - 1) as f64;
    let widened = between * (T_95 / Z_95) * (T_95 / Z_95);
    if variance > 0.0 && widened > count * variance { count * count * variance / widened } else { count }
}

/// The mean of something that is not negative, of which each group of trials gives only the sum and the number.
/// `usual` is a large value for one trial, and stands in for a spread that too few groups cannot show.
pub(crate) fn mean_of_groups(groups: [(f64, f64); GROUPS], usual: f64) -> Estimate {
    let (sum, count) = groups.iter().fold((0.0, 0.0), |all, group| (all.0 + group.0, all.1 + group.1));
    let value = sum / count;
    let strays = groups.iter().map(|group| (group.0 - group.1 * value).powi(2)).sum::<f64>();
    let half = match count < GROUPS as f64 || strays == 0.0 {
        true => Z_95 * Z_95 * usual.max(value) / count,
        false => T_95 * (strays * GROUPS as f64 / (GROUPS - 1) as f64).sqrt() / count,
    };
    Estimate { value, low: (value - half).max(0.0), high: value + half }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilson_matches_a_published_example() {
        // Newcombe (1998) gives 0.2553 to 0.3662 for 81 of 263, and 0 to 0.1611 for 0 of 20.
        for (successes, trials, low, high) in [(81.0, 263.0, 0.2553, 0.3662), (0.0, 20.0, 0.0, 0.1611)] {
            let rate = Estimate::rate(successes, trials);
            assert!((rate.low - low).abs() < 5e-5 && (rate.high - high).abs() < 5e-5, "{rate:?}");
        }
    }

    fn mean_of(counts: &[(u64, f64)]) -> Estimate {
        let moments = MeanAndSpread::of(&counts.iter().copied().collect()).unwrap();
        Estimate::mean(&moments, moments.count, [1.0, 100.0])
    }

    #[test]
    fn a_large_sample_gets_the_usual_interval() {
        // The standard deviation is 1, so the standard error of a million values is 0.001.
        let mean = mean_of(&[(4, 5e5), (6, 5e5)]);
        assert!((mean.low - 4.998_04).abs() < 1e-6 && (mean.high - 5.001_96).abs() < 1e-6, "{mean:?}");
    }

    #[test]
    fn a_sample_without_spread_still_has_width() {
        let (one, many) = (mean_of(&[(5, 1.0)]), mean_of(&[(100, 1000.0)]));
        assert!(one.low < 2.0 && one.high > 50.0, "{one:?}");
        assert!(many.low < 99.7 && many.high == 100.0, "{many:?}");
    }

    #[test]
    fn values_that_repeat_within_a_group_count_about_once() {
        let groups = std::array::from_fn(|group| (100.0 * (group % 2) as f64, 100.0));
        assert!((28.0..32.0).contains(&effective_count(groups, 0.25)));
    }
}
