//! Changes to a fighter's row: counters within their bounds, and conditions with their clocks.

use super::{
    Interpreter, Occurrence,
    state::{Firing, Task},
};
use crate::{
    engine::{
        program::{Moment, Renewal, Slot, Stacking},
        quantities::Who,
    },
    error::Result,
};

impl Interpreter<'_> {
    #[inline]
    pub(super) fn slot(&self, who: Who, slot: Slot) -> i32 {
        self.state.values[usize::from(who) * self.width + usize::from(slot)]
    }

    #[inline]
    pub(super) fn slot_mut(&mut self, who: Who, slot: Slot) -> &mut i32 {
        &mut self.state.values[usize::from(who) * self.width + usize::from(slot)]
    }

    /// Sets a counter or a condition as near to `value` as its bounds allow, and pushes what that sets off.
    pub(super) fn put(&mut self, who: Who, slot: Slot, value: i64) {
        let counter = &self.kind(who).counters[usize::from(slot)];
        let value = value.clamp(counter.least.into(), counter.most.into()) as i32;
        let before = std::mem::replace(self.slot_mut(who, slot), value);
        if before == value {
            return;
        }
        self.forget_readings_of(who, slot);
        self.note_change(who);
        if self.program.condition_in(slot).is_some() && (before == 0 || value == 0) {
            let moment = if value == 0 { Moment::ConditionEnds } else { Moment::ConditionStarts };
            if value == 0 {
                *self.slot_mut(who, slot + 1) = 0;
            }
            if self.kind(who).moments.has(moment) {
                let other = self.state[who].target;
                self.state.tasks.push(Task::Fire(Firing {
                    moment,
                    owner: who,
                    other,
                    condition: Some(slot),
                    next: 0,
                }));
            }
        }
    }

    /// The same, and whatever a supply goes down by counts as spent.
    #[inline]
    pub(super) fn put_by_rule(&mut self, by: Who, slot: Slot, value: i64) {
        let before = self.slot(by, slot);
        self.put(by, slot, value);
        let amount = before - self.slot(by, slot);
        if amount > 0 && self.kind(by).counters[usize::from(slot)].is_supply() {
            self.counts.push(Occurrence::Spent { by, slot, amount: amount as u32 });
        }
    }

    /// Lets the rule of defeat look again.
    #[inline]
    pub(super) fn note_change(&mut self, who: Who) {
        self.push_fire(Moment::Changed, who, self.state[who].target);
    }

    pub(super) fn renew(&mut self, who: Who, renewal: Renewal) {
        for (slot, counter) in (0..).zip(&self.kind(who).counters) {
            if counter.renews == renewal {
                self.put(who, slot, counter.start.into());
            }
        }
    }

    /// `lasts` is none for no limit. Gives whether the fighter can take the condition.
    pub(super) fn apply(
        &mut self,
        who: Who,
        by: Who,
        slot: Slot,
        value: i64,
        lasts: Option<i64>,
    ) -> Result<bool> {
        if !self.state.stands(who) || value <= 0 || lasts.is_some_and(|lasts| lasts <= 0) {
            return Ok(false);
        }
        if self.traits(who, by)?.immune_to_conditions.contains(&slot) {
            return Ok(false);
        }
        let (before, time_left) = (i64::from(self.slot(who, slot)), self.slot(who, slot + 1));
        let stacks = self.program.condition_in(slot).map_or_else(Stacking::default, |each| each.stacks);
        let lasts = lasts.unwrap_or(0) as i32;
        let is_afresh = before == 0 || stacks == Stacking::Replace;
        *self.slot_mut(who, slot + 1) = match () {
            () if is_afresh => lasts,
            () if lasts == 0 || time_left == 0 => 0,
            () => lasts.max(time_left),
        };
        let value = match stacks {
            Stacking::Highest => before.max(value),
            Stacking::Add => before + value,
            Stacking::Replace => value,
        };
        self.put(who, slot, value);
        Ok(true)
    }

    /// Takes one from the time that is left to each condition that counts such moments.
    pub(super) fn count_down(&mut self, who: Who, moment: Moment) {
        for condition in self.program.conditions.iter().filter(|condition| condition.until == moment) {
            match self.slot(who, condition.slot + 1) {
                0 => {}
                1 => self.end_condition(who, condition.slot),
                _ => *self.slot_mut(who, condition.slot + 1) -= 1,
            }
        }
    }

    /// Unless a trigger has stood the fighter up again.
    pub(super) fn lose_conditions(&mut self, who: Who) {
        if self.state.stands(who) {
            return;
        }
        self.state[who].loses_turn = false;
        for condition in self.program.conditions.iter().filter(|condition| !condition.outlasts_a_fall) {
            self.put(who, condition.slot, 0);
        }
    }

    fn end_condition(&mut self, who: Who, slot: Slot) {
        let name = &self.kind(who).counters[usize::from(slot)].name;
        self.tell_plainly(who, || format!("is no longer {name}"));
        self.put(who, slot, 0);
    }

    #[inline]
    pub(super) fn is_helpless(&self, who: Who) -> bool {
        self.program
            .conditions
            .iter()
            .any(|condition| condition.helpless && self.slot(who, condition.slot) > 0)
    }
}
