//! The kernel itself, written once for any width of vector.
//!
//! There are always [`LANES`] fights in flight, and all take one step in a sweep. A lane whose fight ends begins
//! another, while any are left to begin. Every fight that is begun is finished, so long ones are not lost, and the
//! counts do not depend on the width.
//!
//! A sweep is several short loops, not one long one, so that the processor has many look-ups under way at once.

use rand::{Rng, SeedableRng};

use super::{
    counts::{Counts, SWEEPS},
    generators::Generators,
    steps::{HIT, IDLE, MISS, MOST_WOUNDS, NEW_ROUND, Steps},
    vector::{LANES, Vector},
};
use crate::engine::random::Random;

/// [`Lanes::play`], compiled for one kind of vector.
pub(super) type Play = fn(&mut Lanes, &Steps, u64);

type Numbers = [u16; LANES];

#[repr(C, align(64))]
pub(super) struct Lanes {
    generators: Generators,
    /// The high bits settle this sweep's outcome, and the low bits pick the next sweep's slot.
    random_bits: Numbers,
    /// The place in the alias tables at which each lane looks: its low half, and in long tables its high half.
    slots: [Numbers; 2],
    outcomes: Numbers,
    /// Each lane's step. While it is being taken, its row.
    steps: Numbers,
    /// Each side's, since the start.
    wounds: [Numbers; 2],
    /// Those completed.
    rounds: Numbers,
    /// The target's wounds, as a place along a list.
    columns: Numbers,
    pub counts: Counts,
    /// For the rare outcomes, which are drawn in the order of their lanes.
    random: Random,
}

impl Lanes {
    pub fn new(steps: &Steps, random: &mut Random) -> Self {
        Self {
            generators: Generators::new(random),
            random_bits: [0; _],
            slots: [[0; _]; 2],
            outcomes: [0; _],
            steps: [steps.start; LANES],
            wounds: [[0; _]; 2],
            rounds: [0; _],
            columns: [0; _],
            counts: Counts::new(steps),
            random: Random::from_rng(random),
        }
    }

    #[inline(always)]
    pub fn play<V: Vector>(&mut self, steps: &Steps, fights: u64) {
        let table = usize::from(steps.start) >> steps.table_shift << steps.outcome_bits;
        for lane in 0..LANES {
            let slot = table + self.random.next_u32() as usize % (1 << steps.outcome_bits);
            [self.slots[0][lane], self.slots[1][lane]] = [slot as u16, (slot >> 16) as u16];
        }
        match steps.is_long() {
            true => self.sweep::<V, true>(steps, fights),
            false => self.sweep::<V, false>(steps, fights),
        }
    }

    #[inline(always)]
    fn sweep<V: Vector, const LONG: bool>(&mut self, steps: &Steps, fights: u64) {
        let mut unbegun = self.begin(steps, fights, LANES);
        let (mut unfinished, mut hits) = (fights, 0);
        while unfinished > 0 {
            let (mut ended, mut attacks) = (0, [V::splat(0); 2]);
            for _ in 0..SWEEPS {
                self.generators.fill(&mut self.random_bits);
                self.draw::<V, LONG>(steps);
                hits = self.strike(steps, hits, &mut attacks);
                V::follow(&steps.routes, &mut self.steps, &self.columns);
                let (before, start) = (ended, if unbegun > 0 { steps.start } else { IDLE });
                ended = self.move_on::<V, LONG>(steps, start, ended);
                if unbegun > 0 {
                    unbegun = self.begin(steps, unbegun, ended - before);
                }
            }
            let [all, on_second] = [attacks[0].total(), attacks[1].total()];
            self.counts.attacks[0] += all - on_second;
            self.counts.attacks[1] += on_second;
            self.counts.add_ended::<V>(steps, ended);
            unfinished -= ended as u64;
            // SAFETY: `strike` masked each blow to lie under `MOST_WOUNDS`.
            hits = unsafe { self.counts.add_hits::<V>(hits, unfinished > 0) };
        }
    }

    /// Lets `fresh` lanes begin a fight, or idles those that there is none for. Returns how many are left to begin.
    #[inline(always)]
    fn begin(&mut self, steps: &Steps, unbegun: u64, fresh: usize) -> u64 {
        if unbegun < fresh as u64 {
            self.idle_after(steps, unbegun as usize);
        }
        unbegun.saturating_sub(fresh as u64)
    }

    #[cold]
    fn idle_after(&mut self, steps: &Steps, mut unbegun: usize) {
        for lane in 0..LANES {
            let untouched = self.wounds[0][lane] | self.wounds[1][lane] | self.rounds[lane] == 0;
            if untouched && self.steps[lane] == steps.start {
                if unbegun == 0 {
                    (self.steps[lane], self.slots[0][lane], self.slots[1][lane]) = (IDLE, 0, 0);
                }
                unbegun = unbegun.saturating_sub(1);
            }
        }
    }

    /// Draws each lane's outcome, as `Alias::draw` does.
    #[inline(always)]
    fn draw<V: Vector, const LONG: bool>(&mut self, steps: &Steps) {
        let (outcome_mask, again) = (V::splat((1 << steps.outcome_bits) - 1), V::splat(steps.again()));
        let (tables, mut rare) = (&steps.tables[..], V::splat(0).equals(again));
        for lane in (0..LANES).step_by(V::LANES) {
            let (low, high) = (&self.slots[0][lane..][..V::LANES], &self.slots[1][lane..][..V::LANES]);
            let entry = V::gather(|nth| {
                let slot = usize::from(low[nth]) | if LONG { usize::from(high[nth]) << 16 } else { 0 };
                // SAFETY: a slot is 0, or in the first step's table, or was masked by `move_on` to lie in the tables.
                unsafe { *tables.get_unchecked(slot) }
            });
            let keeps_own = entry.exceeds(V::load(&self.random_bits[lane..]).or(outcome_mask));
            let outcome = V::select(keeps_own, V::load(low), entry).and(outcome_mask);
            outcome.store(&mut self.outcomes[lane..]);
            rare = V::either(rare, outcome.equals(again));
        }
        if V::bits(rare) != 0 {
            self.draw_rare::<V>(steps);
        }
    }

    #[inline(always)]
    fn draw_rare<V: Vector>(&mut self, steps: &Steps) {
        for first in (0..LANES).step_by(128) {
            let mut rare = 0;
            for lane in (0..128).step_by(V::LANES) {
                let again = V::load(&self.outcomes[first + lane..]).equals(V::splat(steps.again()));
                rare |= u128::from(V::bits(again)) << lane;
            }
            while rare != 0 {
                let lane = first + rare.trailing_zeros() as usize;
                self.outcomes[lane] = steps.draw_rare(self.steps[lane], &mut self.random);
                rare &= rare - 1;
            }
        }
    }

    /// Deals each lane's wounds, and finds its row and column. Returns how many hits are now in the buffer.
    /// `attacks` counts all of them, and those on the second side.
    #[inline(always)]
    fn strike<V: Vector>(&mut self, steps: &Steps, mut hits: usize, attacks: &mut [V; 2]) -> usize {
        let code_mask = V::splat((1 << steps.code_bits) - 1);
        let blow_mask = V::splat(((2 << steps.code_bits) - 1) % MOST_WOUNDS as u32);
        let one = V::splat(1);
        let scales = [V::splat(steps.scales[0]), V::splat(steps.scales[1])];
        for lane in (0..LANES).step_by(V::LANES) {
            let outcome = V::load(&self.outcomes[lane..]);
            let (blow, code) = (outcome.and(blow_mask), outcome.and(code_mask));
            let on_second = blow.exceeds(code_mask);
            hits += blow.store_chosen(code.exceeds(V::splat(MISS)), self.counts.blows.after(hits));
            attacks[0] = attacks[0].add(code.least(one));
            attacks[1] = attacks[1].add(V::select(on_second, one, V::splat(0)));

            let (first, second) = (V::load(&self.wounds[0][lane..]), V::load(&self.wounds[1][lane..]));
            let wounds = V::select(on_second, second, first).add(code.subtract(V::splat(HIT)));
            V::select(on_second, first, wounds).store(&mut self.wounds[0][lane..]);
            V::select(on_second, wounds, second).store(&mut self.wounds[1][lane..]);

            wounds
                .add(one)
                .scale(V::select(on_second, scales[1], scales[0]))
                .store(&mut self.columns[lane..]);
            let row = outcome.shift_down(steps.code_bits);
            V::load(&self.steps[lane..]).or(row).store(&mut self.steps[lane..]);
        }
        hits
    }

    /// Takes each lane to its next step, or to `start` if its fight ended. Returns how many ended fights are now in the buffers.
    #[inline(always)]
    fn move_on<V: Vector, const LONG: bool>(&mut self, steps: &Steps, start: u16, mut count: usize) -> usize {
        let (zero, start, last_round) =
            (V::splat(0), V::splat(start.into()), V::splat(steps.round_limit - 1));
        let most = [V::splat(steps.spans[0] - 1), V::splat(steps.spans[1] - 1)];
        let table_mask =
            V::splat(((steps.tables.len() as u32 >> steps.outcome_bits) - 1) << steps.table_shift);
        let table_scale = V::splat(1 << (steps.outcome_bits - steps.table_shift));
        let outcome_mask = V::splat((1 << steps.outcome_bits) - 1);
        for lane in (0..LANES).step_by(V::LANES) {
            let (first, second) = (V::load(&self.wounds[0][lane..]), V::load(&self.wounds[1][lane..]));
            let beaten = V::either(first.exceeds(most[0]), second.exceeds(most[1]));
            // A beaten fighter's column lies past the end of the list, so what was found there means nothing.
            let step = V::select(beaten, zero, V::load(&self.steps[lane..]));
            let new_round = step.and(V::splat(NEW_ROUND.into()));
            let rounds = V::load(&self.rounds[lane..]).add(new_round);
            let ended = V::either(beaten, rounds.exceeds(last_round));
            first.store_few(ended, self.counts.ended[0].after(count));
            second.store_few(ended, self.counts.ended[1].after(count));
            count += rounds.store_few(ended, self.counts.ended[2].after(count));
            let step = V::select(ended, start, step.xor(new_round));
            step.store(&mut self.steps[lane..]);
            V::select(ended, zero, first).store(&mut self.wounds[0][lane..]);
            V::select(ended, zero, second).store(&mut self.wounds[1][lane..]);
            V::select(ended, zero, rounds).store(&mut self.rounds[lane..]);

            let (table, within) =
                (step.and(table_mask), V::load(&self.random_bits[lane..]).and(outcome_mask));
            table.times(table_scale).or(within).store(&mut self.slots[0][lane..]);
            if LONG {
                table.scale(table_scale).store(&mut self.slots[1][lane..]);
            }
        }
        count
    }
}
