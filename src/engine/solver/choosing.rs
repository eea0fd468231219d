//! The best choice at a fork, for all of a node's states: a run of them at a time, which stays in registers.

use std::mem::replace;

use super::{
    blocks::{LINE, Place},
    layer::Term,
    matrix::{Matrix, TIE},
    policy::{MIXED, NodePolicy, Share},
};
use crate::engine::{convolution::run_at, registers::Registers};

/// The value is the first side's gain and the second's loss.
const SIGNS: [f64; 2] = [1.0, -1.0];

/// What can be chosen at a fork.
pub(super) struct Offers<'a> {
    /// In order, for every pair of each side's `count` offers.
    pub terms: &'a [Term],
    pub counts: [usize; 2],
    /// The fork's own values.
    pub place: Place,
    pub states: usize,
}

impl Offers<'_> {
    /// The side that has a choice, if only one has.
    pub fn chooser(&self) -> Option<usize> {
        (0..2).find(|&side| self.counts[side] > 1 && self.counts[1 - side] == 1)
    }

    /// Once `side` has chosen, adds how far each offer falls short of the best in the state where it comes closest.
    #[inline(always)]
    pub fn measure(&self, side: usize, blocks: &[f64], shortfalls: &mut Vec<f64>) {
        for terms in self.terms.split_inclusive(|term| term.offers.is_some()) {
            let (mut least, mut first) = (f64::MAX, 0);
            while first < self.states {
                first += match self.states - first {
                    48.. => self.lower::<48>(side, terms, blocks, first, &mut least),
                    LINE.. => self.lower::<LINE>(side, terms, blocks, first, &mut least),
                    _ => self.lower::<1>(side, terms, blocks, first, &mut least),
                };
            }
            shortfalls.push(least);
        }
    }

    /// Lowers `least` to an offer's shortfall in `N` states from `first` on. Returns `N`.
    #[inline(always)]
    fn lower<const N: usize>(
        &self,
        side: usize,
        terms: &[Term],
        blocks: &[f64],
        first: usize,
        least: &mut f64,
    ) -> usize {
        let mut gaps = *run_at::<N>(blocks, self.place.start() + first);
        for term in terms {
            term.add_to(&mut gaps, -1.0, blocks, first);
        }
        // Whole numbers, unlike floats, may be compared in any order, and floats over zero rank as their bits do.
        let mut bits = least.to_bits() as i64;
        for gap in gaps {
            bits = bits.min((SIGNS[side] * gap).to_bits() as i64);
        }
        *least = f64::from_bits(bits.max(0) as u64);
        N
    }
}

impl Term {
    #[inline(always)]
    fn add_to<const N: usize>(&self, sums: &mut [f64; N], sign: f64, blocks: &[f64], first: usize) {
        let (values, chance) = (run_at::<N>(blocks, self.values.start() + first), sign * self.chance);
        for state in 0..N {
            sums[state] += values[state] * chance;
        }
    }
}

/// One side's best offer so far in each state of a run, and what it gains.
struct Leader<const N: usize> {
    gains: [f64; N],
    /// As floats, to go in the same vectors as the gains.
    offers: [f64; N],
}

impl<const N: usize> Leader<N> {
    const NONE: Self = Self { gains: [f64::MIN; N], offers: [0.0; N] };

    #[inline(always)]
    fn challenge<const PLANS: bool>(&mut self, offer: u8, gains: [f64; N]) {
        for (state, gain) in gains.into_iter().enumerate() {
            let best = self.gains[state];
            if PLANS {
                // Offers ascend, so this takes the new one if it is better. An `if` would become a branch.
                let offer = if gain > best + TIE { offer.into() } else { 0.0 };
                self.offers[state] = if offer > self.offers[state] { offer } else { self.offers[state] };
            }
            self.gains[state] = if gain > best { gain } else { best };
        }
    }

    #[inline(always)]
    fn write(&self, plan: &mut NodePolicy, first: usize) {
        for (planned, offer) in plan.offers[first..first + N].iter_mut().zip(self.offers) {
            // Past 2⁵² a float's last bits count whole numbers, and reading them is far quicker than a cast.
            *planned = (offer + (1_u64 << 52) as f64).to_bits() as u8;
        }
    }
}

/// Keeps its room from one fork to the next.
#[derive(Default)]
pub(super) struct Chooser {
    /// Whether `plans` is wanted, or the values alone.
    plans_wanted: bool,
    /// What each side chose at the last fork.
    pub plans: [NodePolicy; 2],
    /// Where both choose: each pair of offers, and for a run of states the values after it.
    pairs: Vec<[u8; 2]>,
    cells: Vec<f64>,
    matrix: Matrix,
}

impl Chooser {
    pub fn new(plans_wanted: bool) -> Self {
        Self { plans_wanted, ..Self::default() }
    }

    /// Sets the fork's values. A run may reach into a block's padding, whose values mean nothing.
    #[inline(always)]
    pub fn choose(&mut self, offers: &Offers, blocks: &mut [f64], registers: Registers) {
        let padded = offers.states.next_multiple_of(LINE);
        if self.plans_wanted {
            let only = offers.terms.last().and_then(|term| term.offers).unwrap_or_default();
            for (plan, offer) in self.plans.iter_mut().zip(only) {
                plan.offers.clear();
                plan.offers.resize(padded, offer);
                plan.shares.clear();
            }
        }
        let mut first = 0;
        if offers.counts.contains(&1) {
            while first < padded {
                first += match padded - first {
                    48.. if registers == Registers::Many => self.alone::<48>(offers, blocks, first),
                    16.. => self.alone::<16>(offers, blocks, first),
                    _ => self.alone::<LINE>(offers, blocks, first),
                };
            }
        } else {
            self.pairs.clear();
            self.pairs.extend(offers.terms.iter().filter_map(|term| term.offers));
            while first < padded {
                first += match padded - first {
                    16.. => self.at_once::<16>(offers, blocks, first),
                    _ => self.at_once::<LINE>(offers, blocks, first),
                };
            }
        }
        self.plans.iter_mut().for_each(|plan| plan.offers.truncate(offers.states));
    }

    /// Values `N` states from `first` on, when at most one side has a choice. Returns `N`.
    #[inline(always)]
    fn alone<const N: usize>(&mut self, offers: &Offers, blocks: &mut [f64], first: usize) -> usize {
        let side = offers.chooser().unwrap_or(0);
        let mut gains: [f64; N] = match self.plans_wanted {
            true => self.best::<N, true>(side, offers.terms, blocks, first),
            false => self.best::<N, false>(side, offers.terms, blocks, first),
        };
        for gain in &mut gains {
            *gain *= SIGNS[side];
        }
        blocks[offers.place.start() + first..][..N].copy_from_slice(&gains);
        N
    }

    #[inline(always)]
    fn best<const N: usize, const PLANS: bool>(
        &mut self,
        side: usize,
        terms: &[Term],
        blocks: &[f64],
        first: usize,
    ) -> [f64; N] {
        let (mut leader, mut gains) = (Leader::NONE, [0.0; N]);
        for term in terms {
            term.add_to(&mut gains, SIGNS[side], blocks, first);
            if let Some(offers) = term.offers {
                leader.challenge::<PLANS>(if side == 0 { offers[0] } else { offers[1] }, gains);
                gains = [0.0; N];
            }
        }
        if PLANS {
            leader.write(&mut self.plans[side], first);
        }
        leader.gains
    }

    /// The same when both have.
    #[inline(always)]
    fn at_once<const N: usize>(&mut self, offers: &Offers, blocks: &mut [f64], first: usize) -> usize {
        let counts = offers.counts;
        self.cells.resize(self.pairs.len() * N, 0.0);
        let (cells, mut pair, mut values) = (self.cells.as_chunks_mut::<N>().0, 0, [0.0; N]);
        for term in offers.terms {
            term.add_to(&mut values, 1.0, blocks, first);
            if term.offers.is_some() {
                cells[pair] = replace(&mut values, [0.0; N]);
                pair += 1;
            }
        }
        let strides = [counts[1], 1];
        let mut sure = [[0.0; N]; 2];
        for side in 0..2 {
            let mut leader = Leader::NONE;
            for mine in (0..counts[side]).map(|mine| mine * strides[side]) {
                let mut worst = [f64::MAX; N];
                for theirs in 0..counts[1 - side] {
                    for (worst, value) in worst.iter_mut().zip(cells[mine + theirs * strides[1 - side]]) {
                        *worst = if SIGNS[side] * value < *worst { SIGNS[side] * value } else { *worst };
                    }
                }
                leader.challenge::<true>(self.pairs[mine][side], worst);
            }
            if self.plans_wanted {
                leader.write(&mut self.plans[side], first);
            }
            sure[side] = leader.gains;
        }
        let mut any_mixed = false;
        for state in 0..N {
            values[state] = (sure[0][state] - sure[1][state]) / 2.0;
            sure[0][state] += sure[1][state];
            any_mixed |= sure[0][state] < -TIE;
        }
        blocks[offers.place.start() + first..][..N].copy_from_slice(&values);
        if any_mixed {
            for state in (0..N.min(offers.states - first)).filter(|&state| sure[0][state] < -TIE) {
                self.matrix.payoffs.clear();
                self.matrix.payoffs.extend(self.cells.as_chunks::<N>().0.iter().map(|cell| cell[state]));
                blocks[offers.place.start() + first + state] = self.mix(counts, first + state);
            }
        }
        N
    }

    /// The value of the game in `matrix`, which has no answer without chance.
    fn mix(&mut self, counts: [usize; 2], state: usize) -> f64 {
        let value = self.matrix.solve(counts);
        for side in (0..2).filter(|_| self.plans_wanted) {
            let taken = self.matrix.mixes[side].iter().filter(|&&(_, chance)| chance > 0.0);
            self.plans[side].offers[state] = MIXED;
            self.plans[side].shares.extend(taken.map(|&(mine, chance)| Share {
                state: state as u32,
                offer: self.pairs[mine * [counts[1], 1][side]][side],
                chance,
            }));
        }
        value
    }
}
