//! Seeded random numbers.

use rand::{Rng, RngExt, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

pub(crate) type Random = Xoshiro256PlusPlus;

/// The random numbers of one batch. Neighbouring seeds share no batches.
pub(crate) fn stream(seed: u64, batch: u64) -> Random {
    let mix = |word| SplitMix64::seed_from_u64(word).next_u64();
    Random::seed_from_u64(mix(mix(seed) ^ batch))
}

/// Draws a place among chances that sum to 1.
#[inline]
pub(crate) fn pick(chances: impl ExactSizeIterator<Item = f64>, random: &mut Random) -> usize {
    let last = chances.len() - 1;
    if last == 0 {
        return 0;
    }
    let mut left: f64 = random.random();
    let passed = chances.take(last).map(|chance| {
        left -= chance;
        usize::from(left >= 0.0)
    });
    passed.sum()
}
