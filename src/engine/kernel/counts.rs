//! What a kernel counts. Vectors gather hits and endings in buffers, and work out each one's place, which leaves one
//! addition for each to plain code.

use super::{
    planes::Planes,
    steps::{HIT, MOST_WOUNDS, Steps},
    vector::{LANES, Vector, WIDEST},
};
use crate::engine::tally::Tally;

/// Counts are kept in these by turns, so that an addition seldom waits for the one before.
const COPIES: usize = 4;
/// The buffers are emptied once in this many sweeps, since long loops are quicker than short ones.
pub(super) const SWEEPS: usize = 8;

/// Some of the lanes from each of a few sweeps. `ROOM` is a power of two, and one more vector.
#[repr(C, align(64))]
pub(super) struct Buffer<const ROOM: usize>([u16; ROOM]);

impl<const ROOM: usize> Buffer<ROOM> {
    /// The room after the first `count`.
    #[inline(always)]
    pub fn after(&mut self, count: usize) -> &mut [u16] {
        // The remainder changes nothing, but spares a bounds check.
        &mut self.0[count % (ROOM - WIDEST)..]
    }
}

/// For one batch, whose fights are few enough to count in 32 bits.
#[repr(C)]
pub(super) struct Counts {
    /// The side attacked and the code, of each hit. Together they have no more bits than a fighter's wounds.
    /// The planes may leave some for the next sweeps.
    pub blows: Buffer<{ 2 * SWEEPS * LANES + WIDEST }>,
    /// Both sides' wounds and the rounds, of the fights that ended.
    pub ended: [Buffer<{ SWEEPS * LANES + WIDEST }>; 3],
    /// For each side as the target.
    pub attacks: [u64; 2],
    /// By the side attacked and the code. The spare room keeps one code's copies from lying a whole page apart,
    /// which processors mistake for the same place.
    hits: [[u64; MOST_WOUNDS + 8]; COPIES],
    planes: Option<Planes>,
    /// By the winner's wounds since the start, and the side beaten. Draws fall in the last, which no winner has.
    winners: [[u32; 2]; MOST_WOUNDS],
    /// By the rounds completed, the side beaten, whether it died, and the copy. A draw has completed every round.
    endings: Vec<u32>,
    /// Of each ending. A place in `endings` must fit in 16 bits, so a long round limit leaves room for only one.
    copies: usize,
}

impl Counts {
    pub fn new(steps: &Steps) -> Self {
        let endings = 4 * (steps.round_limit as usize + 1);
        let copies = if endings * COPIES <= 1 << u16::BITS { COPIES } else { 1 };
        Self {
            blows: Buffer([0; _]),
            ended: [const { Buffer([0; _]) }; 3],
            attacks: [0; 2],
            hits: [[0; _]; _],
            planes: steps.likely.map(Planes::new),
            winners: [[0; 2]; _],
            endings: vec![0; endings * copies],
            copies,
        }
    }

    /// Uses up the first `count` blows, or if `more` are to come perhaps only some. Returns how many are left.
    ///
    /// # Safety
    /// Each of them is under `MOST_WOUNDS`.
    #[inline(always)]
    pub unsafe fn add_hits<V: Vector>(&mut self, mut count: usize, more: bool) -> usize {
        if let Some(planes) = self.planes.as_mut().filter(|_| V::COUNTS_BITS) {
            count = planes.count::<V>(&self.blows.0[..count], &mut self.hits[0]);
            if more {
                return count;
            }
            planes.settle(&mut self.hits[0]);
        }
        // A fixed run is quicker than a ragged one. Anything may lie past the blows, and code 0 is never read.
        self.blows.0[count..][..16].fill(0);
        for run in &self.blows.0.as_chunks::<16>().0[..count.div_ceil(16)] {
            for (nth, &hit) in run.iter().enumerate() {
                // SAFETY: it is one of the caller's blows, or one of the zeros after them.
                unsafe { *self.hits[nth % COPIES].get_unchecked_mut(usize::from(hit)) += 1 };
            }
        }
        0
    }

    /// Uses up the first `count` fights that ended.
    #[inline(always)]
    pub fn add_ended<V: Vector>(&mut self, steps: &Steps, count: usize) {
        let (zero, one) = (V::splat(0), V::splat(1));
        let [Buffer(endings), Buffer(winners), Buffer(rounds)] = &mut self.ended;
        let copies = V::gather(|lane| (lane & (self.copies - 1)) as u16);
        for lane in (0..count).step_by(V::LANES) {
            let (first, second) = (V::load(&endings[lane..]), V::load(&winners[lane..]));
            let rounds = V::load(&rounds[lane..]);
            let second_beaten = second.exceeds(V::splat(steps.spans[1] - 1));
            let side = V::select(second_beaten, one, zero);
            let dead = V::either(
                first.exceeds(V::splat(steps.survivable[0])),
                second.exceeds(V::splat(steps.survivable[1])),
            );
            let ending = rounds.add(rounds).or(side);
            let ending = ending.add(ending).or(V::select(dead, one, zero));
            ending.times(V::splat(self.copies as u32)).or(copies).store(&mut endings[lane..]);
            let drawn = rounds.equals(V::splat(steps.round_limit));
            let wounds =
                V::select(drawn, V::splat(MOST_WOUNDS as u32 - 1), V::select(second_beaten, first, second));
            wounds.add(wounds).or(side).store(&mut winners[lane..]);
        }
        let by_ending = &mut self.endings[..];
        for (&ending, &winner) in endings[..count].iter().zip(&*winners) {
            by_ending[usize::from(ending)] += 1;
            self.winners.as_flattened_mut()[usize::from(winner) % (2 * MOST_WOUNDS)] += 1;
        }
    }

    pub fn tally(&self, steps: &Steps) -> Tally<u64> {
        let total = |copies: &[u32]| copies.iter().map(|&count| u64::from(count)).sum::<u64>();
        let endings = Vec::from_iter(self.endings.chunks(self.copies).map(total));
        let by_round = endings.as_chunks::<2>().0.as_chunks::<2>().0;
        let (won, drawn) = by_round.split_at(steps.round_limit as usize);
        let draws = drawn[0][0][0];
        let mut tally = Tally { fights: draws, draws, ..Tally::default() };
        for (side, mine) in tally.sides.iter_mut().enumerate() {
            let foe = 1 - side;
            let hits =
                |code: u32| self.hits.iter().map(move |hits| hits[foe << steps.code_bits | code as usize]);
            mine.hits_by_wounds =
                (0..).zip((HIT..1 << steps.code_bits).map(|code| hits(code).sum())).collect();
            mine.attacks = self.attacks[foe];
            mine.wins_by_round = (1..).zip(won.iter().map(|round| round[foe][0] + round[foe][1])).collect();
            let winners = self.winners[..steps.spans[side] as usize].iter().map(|wins| u64::from(wins[foe]));
            mine.wins_by_wounds = (u64::from(steps.starting_wounds[side].0)..).zip(winners).collect();
            mine.deaths = won.iter().map(|round| round[side][1]).sum();
            mine.all_dead = mine.deaths;
            tally.fights += mine.wins_by_round.total();
        }
        tally
    }
}
