//! How often each value came up: in whole numbers when sampled, in chances when exact.

use std::{collections::BTreeMap, ops::AddAssign};

/// A number of fights or blows (`u64`), or their expected number in one fight (`f64`).
pub(crate) trait Count: Copy + Default + PartialEq + AddAssign {}

impl Count for u64 {}
impl Count for f64 {}

#[derive(Clone, Debug, Default)]
pub(crate) struct Histogram<N> {
    small: Vec<N>,
    large: BTreeMap<u64, N>,
}

impl<N: Count> PartialEq for Histogram<N> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<N: Count> Histogram<N> {
    /// Values from here up are kept sparsely, so that one huge blow costs no more memory than a light one.
    const LARGE: u64 = 4096;

    #[inline]
    pub fn add(&mut self, value: u64, count: N) {
        match usize::try_from(value).ok().and_then(|value| self.small.get_mut(value)) {
            Some(so_far) => *so_far += count,
            None => self.add_new(value, count),
        }
    }

    #[cold]
    fn add_new(&mut self, value: u64, count: N) {
        if value < Self::LARGE {
            self.small.resize(value as usize + 1, N::default());
            self.small[value as usize] = count;
        } else if count != N::default() {
            *self.large.entry(value).or_default() += count;
        }
    }

    /// The values that came up, ascending, each with its count.
    pub fn iter(&self) -> impl Iterator<Item = (u64, N)> + '_ {
        let small = (0..).zip(self.small.iter().copied()).filter(|&(_, count)| count != N::default());
        small.chain(self.large.iter().map(|(&value, &count)| (value, count)))
    }

    pub fn total(&self) -> N {
        let mut total = N::default();
        self.iter().for_each(|(_, count)| total += count);
        total
    }

    pub fn merge(&mut self, other: &Self) {
        other.iter().for_each(|(value, count)| self.add(value, count));
    }
}

impl Histogram<u64> {
    pub fn to_floats(&self) -> Histogram<f64> {
        self.iter().map(|(value, count)| (value, count as f64)).collect()
    }
}

impl Histogram<f64> {
    /// The least value that this share of the counts do not exceed.
    pub fn quantile(&self, share: f64) -> u64 {
        let mut left = share * self.total();
        let mut values = self.iter().skip_while(|&(_, count)| {
            left -= count;
            left > 0.0
        });
        values.next().map_or(0, |(value, _)| value)
    }
}

impl<N: Count> FromIterator<(u64, N)> for Histogram<N> {
    fn from_iter<I: IntoIterator<Item = (u64, N)>>(counts: I) -> Self {
        let mut histogram = Self::default();
        counts.into_iter().for_each(|(value, count)| histogram.add(value, count));
        histogram
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_histogram_lists_small_and_huge_values_in_order() {
        let mut counts = Histogram::from_iter([(4_000_000_000, 1_u64), (3, 2), (5, 0), (4096, 4)]);
        counts.merge(&counts.clone());
        assert_eq!(Vec::from_iter(counts.iter()), [(3, 4), (4096, 8), (4_000_000_000, 2)]);
        assert_eq!(counts.total(), 14);
    }
}
