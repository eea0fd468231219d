//! How states begin, are resisted, run out and are ended early.

use super::{
    effect::Key,
    memory::{Clock, Flag, Memory},
    state::Test,
    view::View,
};
use crate::{
    engine::{
        quantities::Tn,
        rules::{Action, Deed},
    },
    error::Result,
};

impl View<'_> {
    /// The states named under `key` by the effects that hold now.
    pub fn states_under(&self, key: Key) -> Result<Vec<usize>> {
        Ok(self.held(key)?.iter().filter_map(|held| held.effect.state(key)).collect())
    }

    /// Begins a state, or begins it afresh. One that can be resisted waits for its bearer's roll.
    pub fn begin(&self, memory: Memory, state: usize) -> Result<Memory> {
        let Some(slot) = self.slot_of(state) else { return Ok(memory) };
        match &self.book.states[state].resist {
            Some(_) if memory.clock(slot).is_on() => Ok(memory),
            Some(_) => Ok(memory.with_clock(slot, Clock::Threatened)),
            None => self.wind(memory, slot),
        }
    }

    fn wind(&self, memory: Memory, slot: usize) -> Result<Memory> {
        let Some(lasts) = &self.book.states[self.states[slot].0].lasts else {
            return Ok(memory.with_clock(slot, Clock::Lasting));
        };
        // A state lasts for its bearer's turns, so a round in which that turn has gone does not count.
        let clock = match self.value(lasts)? {
            ..=0 => Clock::Off,
            turns => {
                u16::try_from(turns + i64::from(memory.is(Flag::Acted))).map_or(Clock::Lasting, Clock::Rounds)
            }
        };
        Ok(memory.with_clock(slot, clock))
    }

    fn finish(&self, memory: Memory, slot: usize, rounds_unused: i64) -> Result<Memory> {
        let memory = memory.with_clock(slot, Clock::Off);
        let next = self.book.states[self.states[slot].0].then;
        next.map_or(Ok(memory), |next| Self { rounds_unused, ..*self }.begin(memory, next))
    }

    /// Ends a state at once, if it is on. What follows it begins.
    pub fn end(&self, memory: Memory, state: usize) -> Result<Memory> {
        match self.slot_of(state).map(|slot| (slot, memory.clock(slot))) {
            None | Some((_, Clock::Off)) => Ok(memory),
            Some((slot, Clock::Threatened)) => Ok(memory.with_clock(slot, Clock::Off)),
            Some((slot, Clock::Rounds(rounds))) => self.finish(memory, slot, i64::from(rounds) - 1),
            Some((slot, Clock::Lasting)) => self.finish(memory, slot, 0),
        }
    }

    pub fn after_round(&self) -> Result<Memory> {
        let before = self.me.memory;
        let mut memory = before.between_rounds();
        for slot in 0..self.states.len() {
            if let Clock::Rounds(rounds) = before.clock(slot) {
                memory = memory.with_clock(slot, Clock::Rounds(rounds - 1));
            }
        }
        for slot in (0..self.states.len()).filter(|&slot| before.clock(slot) == Clock::Rounds(1)) {
            let next = self.book.states[self.states[slot].0].then;
            memory = next.map_or(Ok(memory), |next| self.begin(memory, next))?;
        }
        Ok(memory)
    }

    /// The roll against a state that is about to begin, if one is.
    pub fn resistance(&self) -> Result<Option<Action>> {
        let memory = self.me.memory;
        let threatened = (0..self.states.len()).find(|&slot| memory.clock(slot) == Clock::Threatened);
        let Some(slot) = threatened else { return Ok(None) };
        let state = &self.book.states[self.states[slot].0];
        let Some(test) = &state.resist else { return Ok(None) };
        let deed = self.test(test, memory.with_clock(slot, Clock::Off), self.wind(memory, slot)?)?;
        Ok(Some(self.action(deed, || format!("resists becoming {}", state.name))))
    }

    /// The try at ending a state early, if the plan asks for one that does or does not take the action.
    pub fn early_end(&self, takes_action: bool) -> Result<Option<Action>> {
        let Some(slot) = self.me.plan().end.and_then(|state| self.slot_of(state)) else { return Ok(None) };
        let (state, memory) = (&self.book.states[self.states[slot].0], self.me.memory);
        let test = state
            .end
            .as_ref()
            .filter(|test| test.takes_action == takes_action && !memory.is(Flag::TriedToEnd));
        let (test, rounds_unused) = match (test, memory.clock(slot)) {
            (Some(test), Clock::Rounds(rounds @ 2..)) => (test, i64::from(rounds) - 1),
            (Some(test), Clock::Lasting) => (test, 0),
            _ => return Ok(None),
        };
        let tried = memory.set(Flag::TriedToEnd, true).set(Flag::Acted, true);
        let deed = self.test(test, self.finish(tried, slot, rounds_unused)?, tried)?;
        let verb = if matches!(deed, Deed::Plain { .. }) { "ends" } else { "tries to end" };
        Ok(Some(self.action(deed, || format!("{verb} {}", state.name))))
    }

    fn test(&self, test: &Test, passed: Memory, failed: Memory) -> Result<Deed> {
        if test.no_roll_when.as_ref().map_or(Ok(0), |when| self.value(when))? != 0 {
            return Ok(Deed::Plain { then: passed.0 });
        }
        let mut best: Option<(f64, Deed)> = None;
        for &with_trait in &test.traits {
            let made = self.using(test.skill, with_trait).skill_roll()?;
            let tn = self.value(&test.tn)? + made.tn.flat;
            let chance = made.roll.distribution().at_least(tn);
            if best.as_ref().is_none_or(|(most, _)| chance > *most) {
                best = Some((
                    chance,
                    Deed::Test { roll: made.roll, tn: Tn(tn), passed: passed.0, failed: failed.0 },
                ));
            }
        }
        Ok(best.map_or(Deed::Plain { then: failed.0 }, |(_, deed)| deed))
    }
}
