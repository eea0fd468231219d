//! The order of turns in a round: the highest initiative first, and ties broken at random.
//!
//! Each fighter is one number, with the total in its highest bits and a random tie-break under it, so sorting the numbers is the
//! whole job. For example, totals of 12, 15 and 12 with tie-breaks of 7, 1 and 9 sort as (15, 1), (12, 9), (12, 7).

use std::hint::select_unpredictable;

use rand::Rng;

use super::random::Random;

/// The lowest bits of an entry, which are a place in the roster. Whether the fighter moves up is the next.
const WHO: u64 = (1 << 10) - 1;
const MOVES_UP: u64 = WHO + 1;

/// Compare and exchange these pairs in turn, and any eight numbers are sorted.
#[rustfmt::skip]
const NETWORK: [(usize, usize); 19] = [
    (0, 2), (1, 3), (4, 6), (5, 7), (0, 4), (1, 5), (2, 6), (3, 7), (0, 1), (2, 3),
    (4, 5), (6, 7), (2, 4), (3, 5), (1, 4), (3, 6), (1, 2), (3, 4), (5, 6),
];

pub(crate) struct TurnOrder {
    entries: Vec<u64>,
    count: usize,
    /// Scrambles the places, so that even two equal tie-breaks give the earlier fighter no edge.
    scramble: u64,
    anyone_moves_up: bool,
}

impl TurnOrder {
    pub fn new(fighters: usize) -> Self {
        assert!(fighters as u64 <= WHO + 1, "a side's size is limited as it is read");
        Self { entries: vec![0; fighters.max(8)], count: 0, scramble: 0, anyone_moves_up: false }
    }

    #[inline]
    pub fn begin(&mut self, random: &mut Random) {
        self.entries[..8].fill(0);
        (self.count, self.scramble, self.anyone_moves_up) = (0, random.next_u64() & WHO, false);
    }

    /// `tie_break` is random. `moves_up` is as in [`Initiative`](super::rules::Initiative).
    #[inline]
    pub fn add(&mut self, who: usize, total: i32, tie_break: u32, moves_up: bool) {
        let rank =
            u64::from(total.cast_unsigned() ^ 1 << 31) << 32 | u64::from(tie_break) & !(MOVES_UP | WHO);
        self.entries[self.count] = rank | (u64::from(moves_up) * MOVES_UP) | who as u64 ^ self.scramble;
        self.count += 1;
        self.anyone_moves_up |= moves_up;
    }

    #[inline]
    pub fn settle(&mut self) {
        match self.entries.first_chunk_mut::<8>() {
            // The same steps whatever the numbers, so the processor has no branch to guess wrong.
            Some(few) if self.count <= 8 => {
                for (early, late) in NETWORK {
                    let (one, other) = (few[early], few[late]);
                    few[early] = select_unpredictable(one > other, one, other);
                    few[late] = select_unpredictable(one > other, other, one);
                }
            }
            _ => self.entries[..self.count].sort_unstable_by(|one, other| other.cmp(one)),
        }
        if self.anyone_moves_up {
            for at in 1..self.count {
                if self.entries[at] & !self.entries[at - 1] & MOVES_UP != 0 {
                    self.entries.swap(at - 1, at);
                }
            }
        }
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.entries[..self.count].iter().map(|entry| ((entry ^ self.scramble) & WHO) as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::random::stream;

    fn order_of(totals: &[i32], moving_up: &[usize], random: &mut Random) -> Vec<usize> {
        let mut order = TurnOrder::new(totals.len());
        order.begin(random);
        for (who, &total) in totals.iter().enumerate() {
            order.add(who, total, 0, moving_up.contains(&who));
        }
        order.settle();
        order.iter().collect()
    }

    /// A network that sorts every list of two values sorts every list.
    #[test]
    fn any_totals_are_sorted() {
        for count in 1..=10 {
            for pattern in 0..1 << count {
                let totals = Vec::from_iter((0..count).map(|who| [-3, 2][pattern >> who & 1]));
                let mut order = order_of(&totals, &[], &mut stream(pattern as u64, 0));
                assert!(order.is_sorted_by_key(|&who| -totals[who]), "{totals:?}");
                order.sort_unstable();
                assert_eq!(order, Vec::from_iter(0..count));
            }
        }
    }

    #[test]
    fn a_fighter_moves_up_one_place_but_not_past_another_who_does() {
        assert_eq!(order_of(&[9, 8, 7, 6], &[2], &mut stream(1, 0)), [0, 2, 1, 3]);
        assert_eq!(order_of(&[9, 8, 7, 6], &[0, 1], &mut stream(1, 0)), [0, 1, 2, 3]);
    }

    #[test]
    fn equal_tie_breaks_favor_nobody() {
        let mut random = stream(1, 0);
        let leads = (0..4000).filter(|_| order_of(&[5, 5], &[], &mut random)[0] == 0).count();
        assert!((1850..2150).contains(&leads), "{leads}");
    }
}
