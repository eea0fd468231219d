//! Samples a chain's [`Steps`], with many fights in flight.
//!
//! One step is a run of look-ups, each of which waits for the last. Fights do not wait for each other. So a sweep makes
//! one look-up for every fight before it makes the next for any, and the processor has many under way at once.

use std::hint::select_unpredictable;

use rand::Rng;

use super::{
    Chain, Event,
    steps::{ENDS, Effect, Figure, NEW_ROUND, Next, Step, Steps},
};
use crate::{
    engine::{
        alias,
        batches::{self, Sample, Sampler, Trials},
        graph::by_side,
        histogram::Histogram,
        random::Random,
        record::FighterTally,
        recorder::Occurrence,
        registers::with_widest_vectors,
        tally::Tally,
    },
    error::Result,
};

const LANES: usize = 128;

impl Chain {
    /// None if its tables would be too large, or a fight's figures could pass 32 bits.
    pub fn sample(&self, trials: Trials) -> Option<Result<Sample>> {
        let steps = Steps::new(self)?;
        let largest = steps.columns.iter().flat_map(|column| &column.by_effect).max().copied().unwrap_or(0);
        if largest.saturating_mul(self.most_steps()) > u32::MAX.into() {
            return None;
        }
        match steps.columns.len() {
            0..=8 => Some(self.sample_with::<8>(&steps, trials)),
            9..=16 => Some(self.sample_with::<16>(&steps, trials)),
            17..=64 => Some(self.sample_with::<64>(&steps, trials)),
            _ => None,
        }
    }

    /// No fight takes more.
    fn most_steps(&self) -> u64 {
        let mut longest: Vec<u64> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let after = match &node.event {
                Event::Fork(branches) => branches.iter().map(|branch| longest[branch.to as usize]).max(),
                Event::Wound(wound) => wound.next.iter().flatten().map(|&id| longest[id as usize]).max(),
                Event::NextRound(_) | Event::End { .. } => None,
            };
            longest.push(1 + after.unwrap_or(0));
        }
        longest.into_iter().max().unwrap_or(1) * u64::from(self.round_limit)
    }

    fn sample_with<const COLUMNS: usize>(&self, steps: &Steps, trials: Trials) -> Result<Sample> {
        let rows = Vec::from_iter(steps.effects.iter().enumerate().map(|(nth, effect)| {
            let side = effect.cause.side;
            Row::<COLUMNS> {
                figures: std::array::from_fn(|at| {
                    steps.columns.get(at).map_or(0, |each| each.by_effect[nth] as u32)
                }),
                wounds: by_side(side, [effect.wounds as i32, 0]),
                is_on_second: side == 1,
            }
        }));
        batches::sample(trials, || Player { chain: self, steps, rows: &rows })
    }
}

/// What an effect adds to a lane.
struct Row<const COLUMNS: usize> {
    figures: [u32; COLUMNS],
    wounds: [i32; 2],
    is_on_second: bool,
}

/// A fight in flight.
#[derive(Clone, Copy)]
struct Lane<const COLUMNS: usize> {
    figures: [u32; COLUMNS],
    wounds: [i32; 2],
    next: Next,
    rounds_over: u32,
}

struct Player<'a, const COLUMNS: usize> {
    chain: &'a Chain,
    steps: &'a Steps,
    rows: &'a [Row<COLUMNS>],
}

/// Of one batch.
struct Counts {
    by_effect: Vec<u64>,
    /// For each column, the fights by what it came to.
    columns: Vec<Histogram<u64>>,
    /// For each ending, the fights by their last round, and by the winner's wounds.
    endings: Vec<[Histogram<u64>; 2]>,
    at_round_limit: u64,
}

impl<const COLUMNS: usize> Player<'_, COLUMNS> {
    /// Takes one step in each lane, and lists the lanes whose fights have ended. Gives how many those are.
    #[inline(always)]
    fn sweep(
        &self,
        lanes: &mut [Lane<COLUMNS>],
        words: &[u32],
        seen: &mut [u64],
        ended: &mut [u8; 256],
    ) -> u8 {
        let (mut effects, mut places) = ([0; LANES], [0; LANES]);
        let (effects, places) = (&mut effects[..lanes.len()], &mut places[..lanes.len()]);
        self.draw(lanes, words, effects, places);
        let branches = &self.steps.branches[..];
        for (&effect, place) in effects.iter().zip(&mut *places) {
            seen[effect as usize] += 1;
            *place = branches[*place as usize];
        }
        self.apply(lanes, effects, places);
        let next = &self.steps.next[..];
        places.iter_mut().for_each(|place| *place = next[*place as usize]);
        let (round_limit, mut count) = (self.chain.round_limit, 0_u8);
        for (nth, (lane, &next)) in lanes.iter_mut().zip(&*places).enumerate() {
            lane.next = next;
            lane.rounds_over += next & NEW_ROUND;
            ended[usize::from(count)] = nth as u8;
            count += u8::from((next & ENDS != 0) | (lane.rounds_over == round_limit));
        }
        count
    }

    /// Finds each lane's effect, and the place of its branch.
    #[inline(always)]
    fn draw(&self, lanes: &[Lane<COLUMNS>], words: &[u32], effects: &mut [u32], places: &mut [u32]) {
        let (steps, entries) = (&self.steps.steps[..], &self.steps.entries[..]);
        for (((lane, &word), effect), place) in lanes.iter().zip(words).zip(&mut *effects).zip(&mut *places) {
            let Step { first_outcome, low_bits, first_branch } = steps[(lane.next >> 2) as usize];
            let entry = entries[(first_outcome + (word & low_bits)) as usize];
            (*effect, *place) = (first_outcome + alias::choose(entry, word, low_bits), first_branch);
        }
        let outcomes = &self.steps.outcomes[..];
        for (effect, place) in effects.iter_mut().zip(places) {
            let outcome = outcomes[*effect as usize];
            (*effect, *place) = (outcome.effect, *place + outcome.branch);
        }
    }

    /// Adds each lane's effect to it, and the wounded side's band to its place.
    #[inline(always)]
    fn apply(&self, lanes: &mut [Lane<COLUMNS>], effects: &[u32], places: &mut [u32]) {
        let least = self.chain.bands.each_ref().map(|starts| starts[0].cast_signed());
        let worst = self.chain.bands.each_ref().map(|starts| starts[starts.len() - 1].cast_signed() - 1);
        let (rows, bands) = (self.rows, &self.steps.bands[..]);
        for ((lane, &effect), place) in lanes.iter_mut().zip(effects).zip(places) {
            let row = &rows[effect as usize];
            let figures = lane.figures;
            lane.figures = std::array::from_fn(|at| figures[at] + row.figures[at]);
            let mut first = (lane.wounds[0] + row.wounds[0]).min(worst[0]);
            let mut second = (lane.wounds[1] + row.wounds[1]).min(worst[1]);
            if first < least[0] || second < least[1] {
                self.take_back_healing(lane, row, (least[0] - first).max(least[1] - second).cast_unsigned());
                (first, second) = (first.max(least[0]), second.max(least[1]));
            }
            lane.wounds = [first, second];
            let wounds = select_unpredictable(row.is_on_second, worst[0] + 1 + second, first);
            *place = place.wrapping_add(bands[wounds.cast_unsigned() as usize]);
        }
    }

    #[cold]
    fn take_back_healing(&self, lane: &mut Lane<COLUMNS>, row: &Row<COLUMNS>, unused: u32) {
        for (at, column) in self.steps.columns.iter().enumerate() {
            if column.is_healing && row.figures[at] > 0 {
                lane.figures[at] -= unused;
            }
        }
    }

    #[inline]
    fn count(&self, lane: &Lane<COLUMNS>, winners: &[usize], counts: &mut Counts) {
        for (fights, &figure) in counts.columns.iter_mut().zip(&lane.figures) {
            fights.add(figure.into(), 1);
        }
        if lane.next & ENDS == 0 {
            return counts.at_round_limit += 1;
        }
        let ending = (lane.next >> 2) as usize;
        let [by_round, by_wounds] = &mut counts.endings[ending];
        by_round.add((lane.rounds_over + 1).into(), 1);
        by_wounds.add(lane.wounds[winners[ending] & 1] as u64, 1);
    }

    fn tally(&self, fights: u64, counts: &Counts) -> Tally<u64> {
        let fighters = vec![FighterTally::default(); 2];
        let mut tally = Tally { fights, draws: counts.at_round_limit, fighters, ..Tally::default() };
        let seen = self.steps.effects.iter().zip(&counts.by_effect).filter(|(_, times)| **times > 0);
        for (&Effect { counts, cause, wounds }, &times) in seen {
            if cause.is_hit {
                tally.sides[cause.by].hits_by_wounds.add(wounds as u64, times);
            }
            // A fighter's first fall and their flight come once in a fight at most.
            for count in &self.chain.counts[counts as usize] {
                match *count {
                    Occurrence::Attack { by } => tally.sides[usize::from(by)].attacks += times,
                    Occurrence::Fell(who) => tally.fighters[usize::from(who)].falls += times,
                    Occurrence::Fled(who) => tally.fighters[usize::from(who)].flights += times,
                    Occurrence::Fired { .. } | Occurrence::Spent { .. } => {}
                }
            }
        }
        for (column, fights) in self.steps.columns.iter().zip(&counts.columns) {
            let fights = Histogram::from_iter(fights.iter().filter(|&(figure, _)| figure > 0));
            for &(side, figure) in &column.figures {
                match figure {
                    Figure::Amount(amount) => tally.fighters[side].amount(amount).merge(&fights),
                    Figure::Firings(label) => tally.sides[side].firings(label).merge(&fights),
                }
            }
        }
        for (&(winner, dead), [by_round, by_wounds]) in self.steps.endings.iter().zip(&counts.endings) {
            (0..2).for_each(|side| tally.fighters[side].deaths += u64::from(dead[side]) * by_round.total());
            let Some(winner) = winner else {
                tally.draws += by_round.total();
                tally.early_draws.merge(by_round);
                continue;
            };
            tally.sides[winner].wins_by_round.merge(by_round);
            tally.sides[winner].wins_by_wounds.merge(by_wounds);
            tally.fighters[winner].wins_by_wounds.merge(by_wounds);
        }
        for (side, fighter) in tally.sides.iter_mut().zip(&tally.fighters) {
            (side.falls, side.deaths, side.all_dead) = (fighter.falls, fighter.deaths, fighter.deaths);
        }
        tally
    }
}

impl<const COLUMNS: usize> Sampler for Player<'_, COLUMNS> {
    const BATCH: u64 = 1 << 17;

    fn play(&mut self, fights: u64, random: &mut Random) -> Result<Tally<u64>> {
        let wounds = self.chain.fighters.each_ref().map(|fighter| fighter.starting_wounds.0.cast_signed());
        let fresh = Lane { figures: [0; COLUMNS], wounds, next: 0, rounds_over: 0 };
        let winners = Vec::from_iter(self.steps.endings.iter().map(|(winner, _)| winner.unwrap_or(0)));
        let mut counts = Counts {
            by_effect: vec![0; self.rows.len()],
            columns: vec![Histogram::default(); self.steps.columns.len()],
            endings: vec![Default::default(); winners.len()],
            at_round_limit: 0,
        };
        let mut lanes = vec![fresh; fights.min(LANES as u64) as usize];
        let (mut unbegun, mut words, mut ended) =
            (fights - lanes.len() as u64, [[0; 2]; LANES / 2], [0; 256]);
        while !lanes.is_empty() {
            for pair in &mut words[..lanes.len().div_ceil(2)] {
                let word = random.next_u64();
                *pair = [word as u32, (word >> 32) as u32];
            }
            let count = with_widest_vectors(
                #[inline(always)]
                |_| self.sweep(&mut lanes, words.as_flattened(), &mut counts.by_effect, &mut ended),
            );
            // From the last, so that removing a lane moves none that is still to be counted.
            for place in ended[..count.into()].iter().rev().map(|&place| usize::from(place)) {
                self.count(&lanes[place], &winners, &mut counts);
                match unbegun {
                    0 => _ = lanes.swap_remove(place),
                    _ => (lanes[place], unbegun) = (fresh, unbegun - 1),
                }
            }
        }
        Ok(self.tally(fights, &counts))
    }
}
