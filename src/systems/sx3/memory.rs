//! What Sx3 remembers of a fighter besides wounds, packed into the 24 numbers of the engines' [`Status`].
//!
//! The engines compare statuses to find situations that are alike, so whatever no longer matters is put back to zero.
//!
//! | Place | Holds |
//! |---|---|
//! | 0 | A bit for each [`Flag`] |
//! | 1 to 8 | Each [`Count`] |
//! | From 9 up | A [`Clock`] for each state that the fighter can be in, such as a rage |
//! | From 23 down | The uses spent of each limited effect |
//!
//! For example, a berserker who has spent a Fate Point, with two rounds left of the day's first rage, has 1 in place 4,
//! 2 in place 9 and 1 in place 23.

use super::tactics::Posture;
use crate::engine::rules::Status;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Memory(pub Status);

#[derive(Clone, Copy)]
pub(super) enum Count {
    Posture = 1,
    /// Which of the fighter's orders hold this round.
    Orders,
    AttacksMade,
    FateSpent,
    RoundsAimed,
    /// Actions until the weapon is loaded.
    Loading,
    ShotsMade,
    FeetCovered,
}

#[derive(Clone, Copy)]
pub(super) enum Flag {
    Sheathed,
    OnSidearm,
    ArmorSmashed,
    // The rest last to the end of a round.
    Surprised,
    Aiming,
    /// On the attack being made.
    SpentFate,
    Acted,
    TriedToEnd,
}

/// How long a state has left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Clock {
    Off,
    /// Counting the present one.
    Rounds(u16),
    Lasting,
    /// It begins unless its bearer resists it.
    Threatened,
}

/// States take the free slots from the first, and uses take them from the last.
const FIRST_FREE: usize = Count::FeetCovered as usize + 1;
const SLOTS: usize = size_of::<Status>() / size_of::<u16>();
pub(super) const FREE_SLOTS: usize = SLOTS - FIRST_FREE;
const LASTING: u16 = u16::MAX;
const THREATENED: u16 = u16::MAX - 1;

impl Memory {
    pub fn count(&self, count: Count) -> i64 {
        self.0.0[count as usize].into()
    }

    pub fn with(mut self, count: Count, value: i64) -> Self {
        self.0.0[count as usize] = value.clamp(0, u16::MAX.into()) as u16;
        self
    }

    pub fn plus(self, count: Count, more: i64) -> Self {
        self.with(count, self.count(count) + more)
    }

    pub fn is(&self, flag: Flag) -> bool {
        self.0.0[0] & (1 << flag as u16) != 0
    }

    pub fn set(mut self, flag: Flag, on: bool) -> Self {
        self.0.0[0] = self.0.0[0] & !(1 << flag as u16) | u16::from(on) << flag as u16;
        self
    }

    pub fn posture(&self) -> Posture {
        Posture::ALL[self.count(Count::Posture) as usize]
    }

    pub fn clock(&self, slot: usize) -> Clock {
        match self.0.0[FIRST_FREE + slot] {
            0 => Clock::Off,
            LASTING => Clock::Lasting,
            THREATENED => Clock::Threatened,
            rounds => Clock::Rounds(rounds),
        }
    }

    pub fn with_clock(mut self, slot: usize, clock: Clock) -> Self {
        self.0.0[FIRST_FREE + slot] = match clock {
            Clock::Off => 0,
            Clock::Rounds(rounds) if rounds < THREATENED => rounds,
            Clock::Rounds(_) | Clock::Lasting => LASTING,
            Clock::Threatened => THREATENED,
        };
        self
    }

    pub fn uses_spent(&self, slot: usize) -> i64 {
        self.0.0[SLOTS - 1 - slot].into()
    }

    pub fn with_uses_spent(mut self, slot: usize, uses: i64) -> Self {
        self.0.0[SLOTS - 1 - slot] = uses as u16;
        self
    }

    /// Spends one use of an effect, if it has a `slot` to count them in.
    pub fn spending(mut self, slot: Option<usize>) -> Self {
        if let Some(slot) = slot {
            self.0.0[SLOTS - 1 - slot] = self.0.0[SLOTS - 1 - slot].saturating_add(1);
        }
        self
    }

    /// Forgets what held for one round only, so that rounds which open alike are one situation.
    pub fn between_rounds(mut self) -> Self {
        self.0.0[0] &= (1 << Flag::Surprised as u16) - 1;
        self.with(Count::Posture, 0).with(Count::Orders, 0).with(Count::AttacksMade, 0)
    }
}

impl Clock {
    pub fn is_on(self) -> bool {
        matches!(self, Self::Rounds(_) | Self::Lasting)
    }
}
