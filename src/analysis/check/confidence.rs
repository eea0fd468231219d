//! Ranges that hold the true value however often they are looked at.
//!
//! Samples are looked at on a schedule that is fixed beforehand, and the nth look may spend 1 / (n (n + 1)) of a
//! figure's risk, so that all the looks together spend no more than the whole. A look uses Bernstein's inequality,
//! with each deviation bounded as in Maurer and Pontil (2009, theorem 10). Neither is an approximation, so they
//! hold for few trials and for rare events too.

/// The trials of the first look. Each later look doubles them.
const FIRST_TRIALS: u64 = 20_000;

/// One look at the samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Look {
    /// Counted from 1.
    pub nth: u64,
    /// All that have been played by then.
    pub trials: u64,
}

impl Look {
    /// Every look, the last of which is at the `limit`.
    pub fn schedule(limit: u64) -> impl Iterator<Item = Self> {
        let next = move |last: &Self| {
            (last.trials < limit).then(|| Self { nth: last.nth + 1, trials: limit.min(2 * last.trials) })
        };
        std::iter::successors(Some(Self { nth: 1, trials: limit.min(FIRST_TRIALS) }), next)
    }
}

/// How the values of one sampled mean vary, each already multiplied by the mean's weight in its figure.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scatter {
    /// The sample's standard deviation, over one less than its size.
    pub deviation: f64,
    /// The greatest possible value less the least.
    pub span: f64,
}

/// How far a sum of independent sampled means can be from its true value. The chance that it is further, at this
/// look or any other, is at most `risk`.
pub(super) fn reach(means: &[Scatter], look: Look, risk: f64) -> f64 {
    let (nth, trials) = (look.nth as f64, look.trials as f64);
    // The look's share is split evenly between the two tails and the bound on each deviation.
    let surprise = libm::log((2 + means.len()) as f64 * nth * (nth + 1.0) / risk);
    let slack = (2.0 * surprise / (trials - 1.0).max(1.0)).sqrt();
    let most_deviation = |mean: &Scatter| (mean.deviation + slack * mean.span).min(mean.span / 2.0);
    let variance: f64 = means.iter().map(|mean| most_deviation(mean).powi(2)).sum();
    let widest = means.iter().map(|mean| mean.span).fold(0.0, f64::max);
    (2.0 * variance * surprise / trials).sqrt() + widest * surprise / (3.0 * trials)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn looks_double_and_end_at_the_limit() {
        let trials = |limit| Vec::from_iter(Look::schedule(limit).map(|look| look.trials));
        assert_eq!(trials(100_000), [20_000, 40_000, 80_000, 100_000]);
        assert_eq!([trials(1), trials(20_000)], [[1], [20_000]]);
    }

    /// Sums the binomial distribution over every count whose range would miss the true rate.
    #[test]
    fn a_look_misses_less_often_than_its_share_of_the_risk() {
        for (trials, rate) in
            [(1, 0.5), (30, 0.1), (2_000, 0.5), (2_000, 0.003), (20_000, 0.0001), (20_000, 0.9)]
        {
            let (n, rate): (f64, f64) = (trials as f64, rate);
            let (mut log_chance, mut missed) = (n * libm::log(1.0 - rate), 0.0);
            for count in (0..=trials).map(|count| count as f64) {
                let deviation = (count * (1.0 - count / n) / (n - 1.0).max(1.0)).sqrt();
                let reach = reach(&[Scatter { deviation, span: 1.0 }], Look { nth: 1, trials }, 0.001);
                missed += if (count / n - rate).abs() > reach { libm::exp(log_chance) } else { 0.0 };
                log_chance += libm::log((n - count) / (count + 1.0) * rate / (1.0 - rate));
            }
            assert!(missed < 0.0005, "{missed} of {trials} at {rate}");
        }
    }
}
