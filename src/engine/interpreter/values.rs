//! What each name in a formula is worth at one moment, and the questions that are put to the game.

use super::{
    Interpreter, Resolution, RollId,
    memo::{Key, Question},
    state::Frame,
};
use crate::{
    dice::Roll,
    engine::{
        program::{Fact, Formula, Name, Reading, Slot, Word},
        quantities::Who,
    },
    error::Result,
};

impl<'a> Interpreter<'a> {
    #[inline]
    pub(super) fn question(&mut self, me: Who, other: Who) -> Question {
        let (who, by_band) = ([me, other], self.memo.resolution == Resolution::Bands);
        let wounds = [self.state[me].asked_wounds, self.state[other].asked_wounds];
        let round = if by_band { self.state.round.min(self.last_distinct_round) } else { self.state.round };
        let statuses = [self.state[me].status, self.state[other].status];
        let readings = [self.readings_of(me), self.readings_of(other)];
        Question { who, key: Key { round, statuses, wounds, readings } }
    }

    #[inline]
    fn readings_of(&mut self, who: Who) -> u32 {
        if self.program.read_by_game.is_empty() {
            return 0;
        }
        if let Some(known) = self.readings[usize::from(who)] {
            return known;
        }
        let mut values = std::mem::take(&mut self.scratch.readings);
        values.clear();
        let all = self.program.read_by_game.iter().map(|&reading| (reading, self.read(who, reading)));
        values.extend(all.filter(|&(_, value)| value != 0));
        let number = self.memo.number_readings(&values);
        (self.scratch.readings, self.readings[usize::from(who)]) = (values, Some(number));
        number
    }

    /// Who stands is part of everyone's readings.
    #[inline]
    pub(super) fn forget_readings(&mut self) {
        if !self.program.read_by_game.is_empty() {
            self.readings.fill(None);
        }
    }

    /// Those that a change to this slot may alter.
    #[inline]
    pub(super) fn forget_readings_of(&mut self, who: Who, changed: Slot) {
        for reading in &self.program.read_by_game {
            match *reading {
                Reading::Value(slot) if slot == changed => self.readings[usize::from(who)] = None,
                Reading::AlliesWith(slot) | Reading::FoesWith(slot) if slot == changed => {
                    self.readings.fill(None)
                }
                _ => {}
            }
        }
    }

    #[inline]
    fn read(&self, who: Who, reading: Reading) -> i32 {
        let side = self.combatant(who).side;
        let allies = || self.state.standing[side].iter().filter(|&&ally| ally != who);
        let foes = || self.state.standing[1 - side].iter();
        match reading {
            Reading::Value(slot) => self.slot(who, slot),
            Reading::Weapon => self.state[who].weapon.into(),
            Reading::FightsLeft | Reading::Resting(_) => self.program.occasion.read(reading).unwrap_or(0),
            Reading::Allies => self.state.standing[side].len() as i32 - i32::from(self.state.stands(who)),
            Reading::Foes => foes().len() as i32,
            Reading::AlliesWith(slot) => allies().filter(|&&ally| self.slot(ally, slot) != 0).count() as i32,
            Reading::FoesWith(slot) => foes().filter(|&&foe| self.slot(foe, slot) != 0).count() as i32,
        }
    }

    pub(super) fn health(&self, who: Who) -> u32 {
        self.combatant(who).beaten_at.0.saturating_sub(self.state[who].wounds.0)
    }

    fn lookup(&mut self, name: &Name<u32>, frame: &Frame) -> Result<i64> {
        let [who, other] =
            if name.of_other { [frame.other, frame.owner] } else { [frame.owner, frame.other] };
        Ok(match name.word {
            Word::Reading(reading) => self.read(who, reading).into(),
            Word::Fact(fact) => self.fact(fact, who),
            Word::DamageOf(kind) => {
                i64::from(self.state.blow().by_type[usize::from(kind)]).min(self.state.blow().damage)
            }
            Word::Degree(degree) => self
                .state
                .blow()
                .grade
                .is_some_and(|id| self.memo.grades[id as usize].degree == Some(degree))
                .into(),
            Word::During(id) => self.rules_in_progress().any(|rule| rule.script.id == Some(id)).into(),
            Word::Named(roll) => self.state.named[usize::from(frame.named + roll)],
            Word::Game(word) => {
                let question = self.question(who, other);
                self.memo.word(&question, word)?
            }
        })
    }

    fn fact(&self, fact: Fact, who: Who) -> i64 {
        let turn = self.state.turn.filter(|turn| turn.who == who);
        match fact {
            Fact::Round => self.state.round.into(),
            Fact::Wounds => self.state[who].wounds.min(self.worst_wounds(who)).0.into(),
            Fact::Health => self.health(who).into(),
            Fact::Down => (!self.state.stands(who)).into(),
            Fact::OwnTurn => turn.is_some().into(),
            Fact::ActionsLeft => turn.map_or(0, |turn| turn.actions_left.into()),
            Fact::Natural => self.state.blow().natural,
            Fact::Margin => self.state.blow().margin,
            Fact::Damage => self.state.blow().damage,
            Fact::ByAttack => self.state.blow().attack.is_some().into(),
        }
    }

    /// Of a formula without dice.
    #[inline]
    pub(super) fn value(&mut self, formula: &Formula, frame: &Frame) -> Result<i64> {
        formula.try_value(|name| self.lookup(name, frame))
    }

    #[inline]
    pub(super) fn holds(&mut self, when: Option<&Formula>, frame: &Frame) -> Result<bool> {
        when.map_or(Ok(true), |when| Ok(self.value(when, frame)? != 0))
    }

    /// The roll that a formula makes now, with its dice rolled so many times. None if it has no dice.
    pub(super) fn roll_of(
        &mut self,
        formula: &'a Formula,
        frame: &Frame,
        dice_times: i64,
    ) -> Result<Option<RollId>> {
        let address = std::ptr::from_ref(formula).addr();
        let names = self.memo.names_in_rolls.entry(address);
        let Some(names) = names.or_insert_with(|| formula.has_dice().then(|| formula.names().into())).clone()
        else {
            return Ok(None);
        };
        let mut key = std::mem::take(&mut self.scratch.key);
        key.clear();
        key.extend([address as i64, dice_times]);
        for name in names.iter() {
            key.push(self.lookup(name, frame)?);
        }
        let id = match self.memo.formula_rolls.get(&key[..]) {
            Some(&id) => id,
            None => {
                let value = |name: &Name<u32>| {
                    let nth = names.iter().position(|&each| each == name);
                    key[2 + nth.expect("every name of the formula is listed")]
                };
                let (dice, flat) = formula.roll(value)?.dice_and_flat();
                let roll = (0..dice_times).fold(Roll::default().plus(flat), |sum, _| sum.plus_roll(&dice));
                roll.check_sum()
                    .map_err(|error| formula.fault(&format!("rolls too much: {}", error.cause)))?;
                let id = self.memo.number_roll(roll);
                self.memo.formula_rolls.insert(key[..].into(), id);
                id
            }
        };
        self.scratch.key = key;
        Ok(Some(id))
    }
}
