//! Remembers one number for each round and each pair of a fighter's state and their target's.
//!
//! States are numbered as they are met, so the common ones are small. Those are looked up in a square array, with no
//! hashing, and the rest in a hash table.

use rustc_hash::FxHashMap;

/// A fighter's status as it is numbered, and in the lowest bits their band of wounds.
pub(super) type State = u32;

/// An array of this many cells takes a megabyte.
const MOST_CELLS: usize = 1 << 18;
const UNKNOWN: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Pair {
    /// Counted from 0, and no later than the last distinct round.
    pub round: u32,
    pub me: State,
    pub foe: State,
}

#[derive(Default)]
pub(super) struct ByPair {
    /// A square for each of the first rounds, with `1 << bits` cells along each edge.
    cells: Vec<u32>,
    bits: u32,
    all: FxHashMap<Pair, u32>,
}

impl ByPair {
    #[inline(always)]
    fn place(&self, Pair { round, me, foe }: Pair) -> Option<usize> {
        let place = ((round as usize) << self.bits | me as usize) << self.bits | foe as usize;
        ((me | foe) >> self.bits == 0).then_some(place)
    }

    /// None may only mean that it is not in the array.
    #[inline(always)]
    pub fn quickly(&self, pair: Pair) -> Option<u32> {
        self.cells.get(self.place(pair)?).copied().filter(|&value| value != UNKNOWN)
    }

    pub fn get(&mut self, pair: Pair) -> Option<u32> {
        let value = *self.all.get(&pair)?;
        self.put_in_array(pair, value);
        Some(value)
    }

    pub fn insert(&mut self, pair: Pair, value: u32) {
        self.all.insert(pair, value);
        self.put_in_array(pair, value);
    }

    fn put_in_array(&mut self, pair: Pair, value: u32) {
        let bits = u32::BITS - (pair.me | pair.foe).leading_zeros();
        if bits > self.bits && 2 * bits <= MOST_CELLS.ilog2() {
            // `get` fills the larger array again.
            self.bits = bits;
            self.cells.clear();
        }
        if let Some(place) = self.place(pair).filter(|&place| place < 4 * MOST_CELLS) {
            self.cells.resize(self.cells.len().max(place + 1), UNKNOWN);
            self.cells[place] = value;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::engine::random::stream;

    #[test]
    fn no_pair_is_taken_for_another_as_the_array_grows() {
        let (mut table, mut plain, mut random) = (ByPair::default(), FxHashMap::default(), stream(1, 0));
        let mut found_quickly = 0;
        for value in 0..20_000 {
            let mut state = || random.random_range(0..4) << random.random_range(0..=value / 1000);
            let pair = Pair { me: state(), foe: state(), round: random.random_range(0..6) };
            found_quickly += usize::from(table.quickly(pair).is_some());
            assert_eq!(table.quickly(pair).or_else(|| table.get(pair)), plain.get(&pair).copied());
            plain.entry(pair).or_insert_with(|| {
                table.insert(pair, value);
                value
            });
        }
        assert!(found_quickly > 5000, "{found_quickly}");
    }
}
