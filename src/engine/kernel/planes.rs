//! Counts many blows at once, on processors that can count the bits of a vector.
//!
//! Sixteen vectors of blows are turned into eight *planes*, each of which holds one bit of every blow. Matching the
//! planes against a value leaves a bit for each blow that has it. Only likely values are matched, a *range* of eight
//! at a time, and the few blows that are left over are counted singly.

use super::vector::{Vector, WIDEST};

/// Blows must be under this.
pub(super) const VALUES: usize = 256;
pub(super) const RANGE: usize = 8;
/// A range that holds more than this share of the blows is quicker to match than to count singly.
pub(super) const LIKELY: f64 = 0.0025;

/// Sets of planes that are matched together.
const SETS: usize = 2;
/// A lane's count grows by at most 16 for each set, and must fit in 16 bits.
const MOST_TURNS: u32 = u16::MAX as u32 / (16 * SETS as u32);

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Counters([u16; WIDEST]);

pub(super) struct Planes {
    /// A bit for each range that is matched.
    likely: u32,
    /// For each value, its count in each lane. Empty until there is something to count.
    counters: Vec<Counters>,
    turns: u32,
}

impl Planes {
    pub fn new(likely: u32) -> Self {
        Self { likely, counters: Vec::new(), turns: 0 }
    }

    /// Counts blows from the end while there are enough, and returns how many are left. Some reach `counts` only
    /// when it is settled.
    #[inline(always)]
    pub fn count<V: Vector>(&mut self, mut blows: &[u16], counts: &mut [u64]) -> usize {
        while let Some(turn) = blows.split_off(blows.len().wrapping_sub(SETS * 16 * V::LANES)..) {
            if self.turns == MOST_TURNS {
                self.settle(counts);
            }
            self.counters.resize(VALUES, Counters([0; _]));
            self.turn::<V>(turn, counts);
            self.turns += 1;
        }
        blows.len()
    }

    pub fn settle(&mut self, counts: &mut [u64]) {
        for (count, Counters(lanes)) in counts.iter_mut().zip(self.counters.drain(..)) {
            *count += u64::from(lanes.into_iter().map(u32::from).sum::<u32>());
        }
        self.turns = 0;
    }

    #[inline(always)]
    fn turn<V: Vector>(&mut self, blows: &[u16], counts: &mut [u64]) {
        let (zero, counters) = (V::splat(0), &mut self.counters[..VALUES]);
        let (first, second) = blows.split_at(16 * V::LANES);
        let having: [_; SETS] = [having::<V>(first), having::<V>(second)];
        let (mut matched, mut likely) = ([zero; SETS], self.likely);
        while likely != 0 {
            let range = likely.trailing_zeros() as usize;
            likely &= likely - 1;
            let mut within = [zero; SETS];
            for set in 0..SETS {
                within[set] = having[set][1][range % 8].and(having[set][2][range / 8]);
                matched[set] = matched[set].or(within[set]);
            }
            for (low, Counters(lanes)) in counters[range * RANGE..][..RANGE].iter_mut().enumerate() {
                let mut count = V::load(lanes);
                for set in 0..SETS {
                    count = count.add(within[set].and(having[set][0][low]).count_bits());
                }
                count.store(lanes);
            }
        }
        let (mut left_over, mut lanes) = ([0; SETS * WIDEST], 0_u64);
        for (set, matched) in matched.into_iter().enumerate() {
            let bits = matched.xor(V::splat(u16::MAX.into()));
            bits.store(&mut left_over[set * V::LANES..]);
            lanes |= u64::from(V::bits(bits.count_bits().exceeds(zero))) << (set * V::LANES);
        }
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            let vector = lane / V::LANES * 16 + left_over[lane].trailing_zeros() as usize;
            counts[usize::from(blows[vector * V::LANES + lane % V::LANES])] += 1;
            left_over[lane] &= left_over[lane] - 1;
            lanes &= lanes - u64::from(left_over[lane] == 0);
        }
    }
}

/// Which blows have each value of their low three bits, of the next three, and of the last two.
#[inline(always)]
fn having<V: Vector>(blows: &[u16]) -> [[V; 8]; 3] {
    let [a, b, c, d, e, f, g, h] = planes(&blows[..16 * V::LANES]);
    [matches([a, b, c]), matches([d, e, f]), matches([g, h, V::splat(0)])]
}

/// In each lane, bit `n` of a plane comes from the `n`th vector of blows.
#[inline(always)]
fn planes<V: Vector>(blows: &[u16]) -> [V; 8] {
    let mut planes = [V::splat(0); 8];
    for (nth, plane) in planes.iter_mut().enumerate() {
        *plane = V::load(&blows[nth * V::LANES..]).or(V::load(&blows[(nth + 8) * V::LANES..]).shift_up(8));
    }
    // Each square of eight bits by eight vectors is turned over its diagonal, by swapping ever smaller corners.
    swap_corners::<V, 4>(&mut planes, 0x0f0f);
    swap_corners::<V, 2>(&mut planes, 0x3333);
    swap_corners::<V, 1>(&mut planes, 0x5555);
    planes
}

#[inline(always)]
fn swap_corners<V: Vector, const SIZE: usize>(planes: &mut [V; 8], low: u32) {
    let (low, high) = (V::splat(low), V::splat(!low));
    for pair in 0..4 {
        let nth = pair + pair / SIZE * SIZE;
        let (one, other) = (planes[nth], planes[nth + SIZE]);
        planes[nth] = one.and(low).or(other.shift_up(SIZE as u32).and(high));
        planes[nth + SIZE] = one.shift_down(SIZE as u32).and(low).or(other.and(high));
    }
}

/// For each value of three planes, lowest first, the blows that have it.
#[inline(always)]
fn matches<V: Vector>(planes: [V; 3]) -> [V; 8] {
    let mut matches = [V::splat(u16::MAX.into()); 8];
    for (value, matches) in matches.iter_mut().enumerate() {
        for (bit, plane) in planes.into_iter().enumerate() {
            *matches =
                matches.and(plane.xor(V::splat(if value >> bit & 1 == 1 { 0 } else { u16::MAX.into() })));
        }
    }
    matches
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::engine::random::stream;

    #[test]
    fn every_blow_is_counted_once_whichever_ranges_are_likely() {
        let mut random = stream(1, 0);
        let mixed = Vec::from_iter((0..5000).map(|_| random.random_range(0..VALUES as u16)));
        // So many alike would overflow a lane that was never settled.
        for (likely, blows) in
            [(0, &mixed), (u32::MAX, &mixed), (0x8421_0f03, &mixed), (2, &vec![9; 2_200_000])]
        {
            let (mut planes, mut found, mut due) = (Planes::new(likely), [0; VALUES], [0; VALUES]);
            let left = planes.count::<[u16; 32]>(blows, &mut found);
            planes.settle(&mut found);
            blows[left..].iter().for_each(|&blow| due[usize::from(blow)] += 1);
            assert!(left < 1024 && found == due, "{likely:x}");
        }
    }
}
