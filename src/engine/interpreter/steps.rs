//! Carries out the steps of a trigger or an action.

use std::cmp::Reverse;

use super::{
    Interpreter, Request,
    damage::MOST_DAMAGE,
    state::{Frame, Presence, Task},
};
use crate::{
    engine::{
        program::{Aim, BlockId, Cell, Change, Formula, FormulaId, Group, MOST_REPEATS, Step, Verb, Whom},
        quantities::Who,
        random::Random,
    },
    error::Result,
};

/// In one turn. Repeats within repeats can come to this with no rule setting another off.
const MOST_STEPS: usize = 1_000_000;

impl Frame {
    pub fn party(&self, whom: Whom) -> Who {
        if whom == Whom::Owner { self.owner } else { self.other }
    }
}

impl<'a> Interpreter<'a> {
    pub(super) fn step(&self, frame: &Frame) -> &'a Step {
        &self.block(frame, frame.block)[usize::from(frame.step)]
    }

    fn block(&self, frame: &Frame, block: BlockId) -> &'a [Step] {
        &self.program.rules[frame.rule as usize].script.blocks[usize::from(block)]
    }

    fn formula(&self, frame: &Frame, id: FormulaId) -> &'a Formula {
        &self.program.rules[frame.rule as usize].formulas[usize::from(id)]
    }

    fn value_at(&mut self, frame: &Frame, id: FormulaId) -> Result<i64> {
        self.value(self.formula(frame, id), frame)
    }

    pub(super) fn push_block(&mut self, frame: Frame, block: BlockId) {
        if !self.block(&frame, block).is_empty() {
            self.state.tasks.push(Task::Step(Frame { block, step: 0, ..frame }));
        }
    }

    /// Works out the step's amount, or asks for it to be rolled.
    pub(super) fn begin_step(&mut self, frame: Frame, random: &mut Random) -> Result<Option<Request>> {
        let (rule, step) = (&self.program.rules[frame.rule as usize], self.step(&frame));
        if !self.may_go_on(frame.owner, rule) {
            return Ok(None);
        }
        self.forget_dice();
        self.steps_taken += 1;
        if self.steps_taken > MOST_STEPS {
            return Err(self.endless_chain(rule));
        }
        if usize::from(frame.step) + 1 < self.block(&frame, frame.block).len() {
            self.state.tasks.push(Task::Step(Frame { step: frame.step + 1, ..frame }));
        }
        if let Verb::Test { by, fails, failed, .. } = step.verb {
            // The fallen are past being tested, unless it is by a rule of their own.
            if by == Whom::Other && !self.state.stands(frame.other) {
                return Ok(None);
            }
            if self.holds(fails.map(|fails| self.formula(&frame, fails)), &frame)? && fails.is_some() {
                self.tell_step(&frame, None);
                self.push_block(frame, failed);
                return Ok(None);
            }
        }
        let Some(amount) = step.amount.map(|amount| self.formula(&frame, amount)) else {
            return self.carry_out(frame, None, random);
        };
        let Some(roll) = self.roll_of(amount, &frame, self.dice_times(&step.verb))? else {
            let amount = self.value(amount, &frame)?;
            return self.carry_out(frame, Some(amount), random);
        };
        self.state.tasks.push(Task::Rolled(frame));
        Ok(Some(match step.verb {
            Verb::Test { against, .. } => Request::Reaches(roll, self.value_at(&frame, against)?),
            _ => Request::Total(roll),
        }))
    }

    /// Dice that a rule adds to an attack's damage roll are rolled as often as the attack's own.
    fn dice_times(&self, verb: &Verb) -> i64 {
        match verb {
            Verb::Change(Change::Add, Cell::Damage | Cell::DamageAfterArmor(_))
                if self.is_rolling_damage() =>
            {
                self.hit_damage().map_or(1, |hit| hit.dice_times)
            }
            _ => 1,
        }
    }

    fn is_rolling_damage(&self) -> bool {
        let of_blow = self.state.tasks.iter().rev().take_while(|&&task| task != Task::CloseBlow);
        of_blow.into_iter().any(|&task| task == Task::RollReduction)
    }

    pub(super) fn finish_step(&mut self, frame: Frame, random: &mut Random) -> Result<Option<Request>> {
        let [amount, _] = self.state.take_answer();
        self.carry_out(frame, Some(amount), random)
    }

    fn carry_out(
        &mut self,
        frame: Frame,
        given: Option<i64>,
        random: &mut Random,
    ) -> Result<Option<Request>> {
        let (amount, owner) = (given.unwrap_or(1), frame.owner);
        let mut is_done = true;
        match self.step(&frame).verb {
            Verb::Name { roll, .. } => self.state.named[usize::from(frame.named + roll)] = amount,
            Verb::Branch { then, otherwise } => {
                self.push_block(frame, if amount != 0 { then } else { otherwise })
            }
            Verb::Test { against, passed, failed, .. } => {
                let tn = self.value_at(&frame, against)?;
                self.tell_rule_test(&frame, amount, tn);
                self.push_block(frame, if amount >= tn { passed } else { failed });
                return Ok(None);
            }
            Verb::Table(ref rows) => {
                let row = rows.iter().find(|(totals, _)| totals.contains(&amount));
                row.into_iter().for_each(|&(_, block)| self.push_block(frame, block));
            }
            Verb::Repeat(_) if amount > MOST_REPEATS => {
                let times = self.formula(&frame, self.step(&frame).amount.unwrap_or_default());
                return Err(times.fault(&format!("comes to {amount}, and the most is {MOST_REPEATS}")));
            }
            Verb::Repeat(block) => (0..amount).for_each(|_| self.push_block(frame, block)),
            Verb::Each(ref aim, block) => {
                self.keep_target_standing(owner, random);
                let chosen = self.aim(aim, &frame, given.map_or(usize::MAX, |most| most.max(0) as usize))?;
                self.state.hold_open();
                chosen.into_iter().rev().for_each(|other| self.push_block(Frame { other, ..frame }, block));
            }
            Verb::Change(change, cell) => is_done = self.change(&frame, change, cell, amount)?,
            Verb::Damage { to, kind } => {
                self.deal_damage(&frame, frame.party(to), amount, kind);
                return Ok(None);
            }
            Verb::Heal(whom) => {
                self.note_rule_healing(&frame);
                return Ok(self.heal(frame.party(whom), owner, amount));
            }
            Verb::Apply { condition, to, lasts } => {
                let lasts = lasts.map(|lasts| self.value_at(&frame, lasts)).transpose()?;
                let by = if to == Whom::Owner { frame.other } else { owner };
                is_done = self.apply(frame.party(to), by, condition, amount, lasts)?;
            }
            Verb::Remove { condition, from } => {
                is_done = self.slot(frame.party(from), condition) > 0;
                self.put(frame.party(from), condition, 0);
            }
            Verb::Switch { condition, on, whom, .. } => {
                let (who, other) =
                    if whom == Whom::Owner { (owner, frame.other) } else { (frame.other, owner) };
                let question = self.question(who, other);
                let status = self.rules.switched(&self.memo.scene(&question), condition, on)?;
                let status = self.memo.number(who, status);
                is_done = self.state.stands(who)
                    && std::mem::replace(&mut self.state[who].status, status) != status;
            }
            Verb::Attack { weapon, anew } => return self.attack_again(&frame, weapon, anew, random),
            Verb::Outcome(hits) => {
                self.state.blow_mut().forced = Some(hits);
                self.grade()?;
            }
            Verb::Reroll => {
                self.tell_step(&frame, given);
                return Ok(self.reroll_attack());
            }
            Verb::Cancel => self.state.blow_mut().is_cancelled = true,
            Verb::EndTurn => is_done = self.end_turn(),
            Verb::LoseTurn(whom) => {
                is_done = self.state.stands(frame.party(whom));
                self.state[frame.party(whom)].loses_turn = is_done;
            }
            Verb::Leave(whom, departure) => is_done = self.depart(frame.party(whom), owner, departure),
        }
        if is_done {
            self.tell_step(&frame, Some(amount));
        }
        Ok(None)
    }

    /// Ends the actions of whoever has the turn. An attack of theirs that is not yet rolled is never made.
    fn end_turn(&mut self) -> bool {
        let Some(turn) = &mut self.state.turn else { return false };
        turn.is_over = true;
        let who = turn.who;
        self.forgo_usual_action(who);
        true
    }

    fn attack_again(
        &mut self,
        frame: &Frame,
        weapon: u16,
        anew: bool,
        random: &mut Random,
    ) -> Result<Option<Request>> {
        let by = frame.owner;
        if anew {
            self.keep_target_standing(by, random);
        }
        let on = if anew { self.state[by].target } else { frame.other };
        let is_stopped = self.state.turn.is_some_and(|turn| turn.who == by && turn.is_over);
        if by == on || is_stopped || !self.state.stands(by) || !self.state.stands(on) || self.is_helpless(by)
        {
            return Ok(None);
        }
        let Some(attack) = self.rule_attack(by, on, weapon)? else { return Ok(None) };
        let before = self.wield(by, weapon);
        let request = self.declare_attack(by, on, attack, false);
        self.state.blow_mut().weapon_before = before;
        self.note_rule_blow(frame);
        Ok(request)
    }

    /// Gives false for a counter that stays as it was.
    fn change(&mut self, frame: &Frame, change: Change, cell: Cell, amount: i64) -> Result<bool> {
        let changed = |value: i64| match change {
            Change::Add => value + amount,
            Change::Subtract => value - amount,
            Change::Set => amount,
        };
        match cell {
            Cell::Slot(whom, slot) => {
                let (who, before) = (frame.party(whom), self.slot(frame.party(whom), slot));
                self.put_by_rule(who, slot, changed(before.into()));
                return Ok(self.slot(who, slot) != before);
            }
            Cell::Margin => {
                let blow = self.state.blow_mut();
                let more = changed(blow.margin) - blow.margin;
                (blow.margin, blow.bonus) = (blow.margin + more, blow.bonus + more);
                self.grade()?;
            }
            Cell::Damage => {
                // Until armor is taken off, a roll under 0 may yet be made up by what is added to it.
                let least = if self.is_rolling_damage() { -MOST_DAMAGE } else { 0 };
                let blow = self.state.blow_mut();
                blow.damage = changed(blow.damage).clamp(least, MOST_DAMAGE);
            }
            Cell::DamageAfterArmor(kind) => {
                let blow = self.state.blow_mut();
                let part = &mut blow.by_type[usize::from(kind.unwrap_or(blow.kind))];
                *part = changed((*part).into()).clamp(-MOST_DAMAGE, MOST_DAMAGE) as i32;
            }
            Cell::ActionsLeft => {
                if let Some(turn) = self.state.turn.as_mut().filter(|turn| turn.who == frame.owner) {
                    turn.actions_left = changed(turn.actions_left.into()).clamp(-1000, 1000) as i32;
                }
            }
        }
        Ok(true)
    }

    /// The first `most` of those who fit. Of foes, the owner's target comes first.
    pub(super) fn aim(&mut self, aim: &Aim, frame: &Frame, most: usize) -> Result<Vec<Who>> {
        let (owner, state, roster) = (frame.owner, &self.state, self.roster);
        let (side, target) = (self.combatant(owner).side, state[owner].target);
        let fallen = |side: usize| {
            let everyone = 0..roster.len() as Who;
            everyone.filter(move |&who| {
                state[who].presence == Presence::Down && roster[usize::from(who)].side == side
            })
        };
        let mut fit = match aim.group {
            Group::Foe => state.standing[1 - side].clone(),
            Group::Party => state.standing[side].clone(),
            Group::Ally => state.standing[side].iter().copied().filter(|&who| who != owner).collect(),
            Group::FallenAlly => fallen(side).filter(|&who| who != owner).collect(),
            Group::FallenFoe => fallen(1 - side).collect(),
            Group::Oneself => vec![owner],
        };
        fit.sort_by_key(|&who| who != target || aim.group != Group::Foe);
        if aim.only.is_some() || aim.prefer.is_some() {
            let mut rated = Vec::new();
            for other in fit {
                let frame = Frame { other, ..*frame };
                if self.holds(aim.only.map(|only| self.formula(&frame, only)), &frame)? {
                    rated.push((aim.prefer.map_or(Ok(0), |prefer| self.value_at(&frame, prefer))?, other));
                }
            }
            rated.sort_by_key(|&(rating, _)| Reverse(rating));
            fit = rated.into_iter().map(|(_, who)| who).collect();
        }
        fit.truncate(most);
        Ok(fit)
    }
}
