//! A fighter's turn: the actions that their tactics name, and the game's usual turn.

use super::{
    Interpreter, Request,
    memo::{Offered, StatusId},
    state::{Frame, Task, Turn},
};
use crate::{
    engine::{
        graph::Phase,
        program::{Moment, Renewal, RuleId, Verb},
        quantities::Who,
        random::Random,
        rules::{MOST_ACTIONS, endless_turn},
    },
    error::Result,
};

impl Interpreter<'_> {
    /// Begins the first turn from this place of the order on, or else ends the round.
    pub(super) fn begin_turn(&mut self, from: u16, random: &mut Random) {
        let order = &self.state.order;
        let Some(place) = (usize::from(from)..order.len()).find(|&place| self.is_in_play(order[place]))
        else {
            return self.state.tasks.push(Task::EndRound);
        };
        let who = order[place];
        self.state.turn = Some(Turn {
            who,
            leads: place == 0,
            actions_left: 0,
            free_actions_taken: 0,
            usual_turn_taken: false,
            is_over: false,
        });
        self.reset_limits();
        self.state.tasks.push(Task::Turn(place as u16 + 1));
        if self.program.is_empty() {
            return self.state.tasks.push(Task::UsualAction);
        }
        self.renew(who, Renewal::Turn);
        self.keep_target_standing(who, random);
        self.push_time(who, Moment::TurnEnd);
        self.state.tasks.push(Task::BeginActions);
        self.push_time(who, Moment::TurnStart);
    }

    pub(super) fn begin_actions(&mut self, random: &mut Random) -> Result<()> {
        let who = self.state.turn_mut().who;
        if !self.state.stands(who) {
            return Ok(());
        }
        self.keep_target_standing(who, random);
        let frame = Frame { owner: who, other: self.state[who].target, ..Frame::default() };
        let budget = self.kind(who).budget.as_ref().map_or(Ok(1), |budget| self.value(budget, &frame))?;
        let loses_turn = std::mem::take(&mut self.state[who].loses_turn);
        if loses_turn {
            self.tell_plainly(who, || "loses the turn".into());
        }
        let turn = self.state.turn_mut();
        turn.actions_left += budget as i32;
        turn.is_over |= loses_turn;
        self.state.tasks.push(Task::ChooseAction);
        Ok(())
    }

    /// Follows the first line of tactics that holds and can be paid for. The usual turn stands after them all.
    pub(super) fn choose_action(&mut self, random: &mut Random) -> Result<()> {
        let turn = *self.state.turn_mut();
        let who = turn.who;
        if !self.state.stands(who) {
            return Ok(());
        }
        let is_able = !turn.is_over && !self.is_helpless(who);
        let tactics = &self.kind(who).tactics;
        let has_choice =
            is_able && !tactics.is_empty() && self.rules.may_act(self.memo.status(self.state[who].status));
        let may_be_usual = !turn.usual_turn_taken && turn.actions_left >= 1;
        self.keep_target_standing(who, random);
        for (line, tactic) in tactics.iter().enumerate().filter(|_| has_choice) {
            let frame = Frame { owner: who, other: self.state[who].target, ..Frame::default() };
            if turn.free_actions_taken >> line & 1 != 0 || !self.holds(tactic.when.as_ref(), &frame)? {
                continue;
            }
            match tactic.action {
                Some(action) if self.try_action(action, line, frame)? => return Ok(()),
                None if may_be_usual => break,
                _ => {}
            }
        }
        if turn.usual_turn_taken {
            return Ok(());
        }
        self.state.turn_mut().usual_turn_taken = true;
        if is_able && may_be_usual {
            self.state.turn_mut().actions_left -= 1;
            self.state.tasks.extend(has_choice.then_some(Task::ChooseAction));
        } else {
            self.forgo_usual_action(who);
        }
        self.state.tasks.push(Task::UsualAction);
        Ok(())
    }

    /// The game may still have rolls to make in the turn, which take no action.
    pub(super) fn forgo_usual_action(&mut self, who: Who) {
        let acted = self.rules.having_acted(self.memo.status(self.state[who].status));
        self.state[who].status = self.memo.number(who, acted);
    }

    /// Begins an action, if it can be taken.
    fn try_action(&mut self, action: RuleId, line: usize, frame: Frame) -> Result<bool> {
        let (rule, mut frame) = (&self.program.rules[action as usize], Frame { rule: action, ..frame });
        let cost =
            rule.script.cost.map_or(Ok(1), |cost| self.value(&rule.formulas[usize::from(cost)], &frame))?;
        if cost > self.state.turn_mut().actions_left.into() || !self.can_pay(frame.owner, rule) {
            return Ok(false);
        }
        let Some(&other) = self.aim(&rule.script.aim, &frame, 1)?.first() else { return Ok(false) };
        frame.other = other;
        if !self.holds(rule.when.as_ref(), &frame)? {
            return Ok(false);
        }
        // An action that opens with an attack waits for the usual turn to bring its owner within reach.
        let steps = rule.script.blocks.iter().flatten();
        if let Some(Verb::Attack { weapon, .. }) =
            steps.map(|step| &step.verb).find(|verb| !matches!(verb, Verb::Repeat(_)))
            && self.rule_attack(frame.owner, other, *weapon)?.is_none()
        {
            return Ok(false);
        }
        self.count_action(frame.owner)?;
        let turn = self.state.turn_mut();
        turn.actions_left -= cost.max(0) as i32;
        turn.free_actions_taken |= u64::from(cost <= 0) << line;
        self.state.tasks.push(Task::ChooseAction);
        self.begin_rule(frame)?;
        Ok(true)
    }

    pub(super) fn count_action(&mut self, who: Who) -> Result<()> {
        self.actions_taken += 1;
        if self.actions_taken > MOST_ACTIONS { Err(endless_turn(self.combatant(who))) } else { Ok(()) }
    }

    /// What the game has the fighter do next, as a place in the memo's offers.
    #[inline]
    pub(super) fn usual_offer(&mut self, who: Who, random: &mut Random) -> Result<Option<usize>> {
        let question = self.question(who, self.state[who].target);
        let offers = self.memo.actions(&question)?;
        let phase = Phase::Turn { side: self.combatant(who).side as u8, leads: self.state.turn_mut().leads };
        Ok((!offers.all.is_empty()).then(|| self.choose(offers, &question, phase, random)))
    }

    #[inline]
    pub(super) fn take_usual_action(&mut self, random: &mut Random) -> Result<Option<Request>> {
        let who = self.state.turn_mut().who;
        if !self.state.stands(who) {
            return Ok(None);
        }
        if self.is_helpless(who) {
            self.forgo_usual_action(who);
        }
        self.keep_target_standing(who, random);
        let Some(offer) = self.usual_offer(who, random)? else { return Ok(None) };
        self.count_action(who)?;
        self.state.tasks.push(Task::UsualAction);
        Ok(match self.memo.offers[offer].deed {
            Offered::Plain(then) => {
                self.tell_offer(who, offer);
                self.state[who].status = then;
                None
            }
            Offered::Test { roll, tn, passed, failed } => {
                self.note_offer(offer);
                self.state.tasks.push(Task::Tested { who, tn, passed, failed });
                Some(Request::Reaches(roll, tn))
            }
            Offered::Attack(attack) => self.declare_attack(who, self.state[who].target, attack, true),
        })
    }

    pub(super) fn finish_test(&mut self, who: Who, tn: i64, passed: StatusId, failed: StatusId) {
        let has_passed = self.state.take_answer()[0] >= tn;
        self.tell_test(who, tn, has_passed);
        self.state[who].status = if has_passed { passed } else { failed };
    }
}
