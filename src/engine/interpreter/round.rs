//! The order of a round, and the choice of targets.

use rand::RngExt;

use super::{
    Interpreter, Request,
    memo::{InitiativeId, Offered, Offers, Question},
    state::{Presence, Task},
};
use crate::{
    engine::{
        graph::Phase,
        program::{Moment, Renewal},
        quantities::Who,
        random::Random,
        rules::Combatant,
        targeting::Targeting,
    },
    error::Result,
};

impl Interpreter<'_> {
    pub(super) fn open_fight(&mut self, random: &mut Random) -> Option<Request> {
        if self.kinds.iter().any(|kind| kind.moments.has(Moment::FightStart)) {
            self.pick_targets(random);
        }
        self.fire_by_lot(Moment::FightStart)
    }

    pub(super) fn open_round(&mut self, random: &mut Random) -> Option<Request> {
        self.pick_targets(random);
        self.state.tasks.push(Task::Stances);
        if self.program.is_empty() {
            return None;
        }
        (0..self.roster.len() as Who).for_each(|who| self.renew(who, Renewal::Round));
        self.reset_limits();
        self.fire_by_lot(Moment::RoundStart)
    }

    /// No initiative has been rolled yet, and the order of the file must give nobody an edge.
    fn fire_by_lot(&mut self, moment: Moment) -> Option<Request> {
        for who in 0..self.roster.len() as Who {
            if self.is_in_play(who) && self.listens(who, moment) {
                self.state.drawn.push(who);
            }
        }
        (!self.state.drawn.is_empty()).then(|| {
            self.state.tasks.push(Task::FireDrawn(moment));
            Request::Order { by_initiative: false }
        })
    }

    /// Their triggers come at the same moment, so the fight goes on until the last has been settled.
    pub(super) fn fire_drawn(&mut self, moment: Moment) {
        self.state.hold_open();
        while let Some(who) = self.state.drawn.pop() {
            self.push_time(who, moment);
        }
    }

    /// A moment that comes with time: the fighter's triggers, and the clocks of their conditions. A condition that
    /// lasts until something starts is over as it starts, and one that lasts until something ends is still on as it ends.
    pub(super) fn push_time(&mut self, who: Who, moment: Moment) {
        let counts = self.has_clocks(moment);
        let is_start = matches!(moment, Moment::RoundStart | Moment::TurnStart);
        self.state.tasks.extend((counts && !is_start).then_some(Task::CountDown(who, moment)));
        self.push_fire(moment, who, self.state[who].target);
        self.state.tasks.extend((counts && is_start).then_some(Task::CountDown(who, moment)));
    }

    fn has_clocks(&self, moment: Moment) -> bool {
        self.clocks.has(moment)
    }

    fn listens(&self, who: Who, moment: Moment) -> bool {
        self.kind(who).moments.has(moment) || self.has_clocks(moment)
    }

    /// Whether the fighter stands, or is down and has rules that go on.
    #[inline]
    pub(super) fn is_in_play(&self, who: Who) -> bool {
        self.state.stands(who)
            || self.state[who].presence == Presence::Down && self.kind(who).plays_while_down
    }

    /// Everyone chooses at once, from the state as the round opens.
    pub(super) fn take_stances(&mut self, random: &mut Random) -> Result<Option<Request>> {
        for side in 0..2 {
            for place in 0..self.state.standing[side].len() {
                let who = self.state.standing[side][place];
                self.keep_target_standing(who, random);
                let question = self.question(who, self.state[who].target);
                let offers = self.memo.stances(&question)?;
                let offer = self.choose(offers, &question, Phase::Stances, random);
                self.tell_offer(who, offer);
                let Offered::Plain(then) = self.memo.offers[offer].deed else {
                    unreachable!("it is a stance")
                };
                self.stances.push((who, then));
            }
        }
        while let Some((who, then)) = self.stances.pop() {
            self.state[who].status = then;
        }
        self.state.tasks.push(Task::Turns);
        if !self.state.order.is_empty() {
            return Ok(None);
        }
        for who in 0..self.roster.len() as Who {
            if self.is_in_play(who)
                || self.program.initiative_once && self.state[who].presence != Presence::Absent
            {
                self.state.drawn.push(who);
            }
        }
        Ok(Some(Request::Order { by_initiative: true }))
    }

    /// A place in the memo's offers.
    #[inline]
    pub(super) fn choose(
        &self,
        offers: Offers,
        question: &Question,
        phase: Phase,
        random: &mut Random,
    ) -> usize {
        match self.perfect.filter(|_| offers.all.len() > 1) {
            Some(perfect) => offers.all.start + perfect.choose(&self.memo.scene(question), phase, random),
            None => offers.written,
        }
    }

    #[inline]
    pub fn initiative(&mut self, who: Who) -> Result<InitiativeId> {
        let question = self.question(who, self.state[who].target);
        self.memo.initiative(&question)
    }

    pub(super) fn begin_turns(&mut self) {
        if self.state.order.is_empty() {
            std::mem::swap(&mut self.state.order, &mut self.state.drawn);
        }
        self.state.tasks.push(Task::Turn(0));
    }

    pub(super) fn end_round(&mut self) {
        self.state.turn = None;
        self.state.tasks.push(Task::CloseRound);
        if self.program.is_empty() {
            return;
        }
        // One who stood up after initiative was rolled has no place in the order, and comes last.
        let unplaced = (0..self.roster.len() as Who).filter(|who| !self.state.order.contains(who));
        let everyone = self.state.order.iter().copied().chain(unplaced);
        let is_listening = |&who: &Who| self.is_in_play(who) && self.listens(who, Moment::RoundEnd);
        if self.kinds.iter().any(|kind| kind.moments.has(Moment::RoundEnd))
            || self.has_clocks(Moment::RoundEnd)
        {
            self.state.drawn = everyone.filter(is_listening).collect();
            self.reset_limits();
            self.fire_drawn(Moment::RoundEnd);
        }
    }

    pub(super) fn close_round(&mut self) -> Result<()> {
        for who in 0..self.roster.len() as Who {
            if self.state.stands(who)
                || self.state[who].presence == Presence::Down && !self.program.is_empty()
            {
                self.state[who].status = self.memo.after_round(who, self.state[who].status)?;
            }
        }
        if !self.program.initiative_once {
            self.state.order.clear();
        }
        Ok(())
    }

    fn pick_targets(&mut self, random: &mut Random) {
        for who in 0..self.roster.len() as Who {
            if self.is_in_play(who) {
                self.pick_target(who, random);
            }
        }
    }

    /// Replaces a target who has fallen. One who fights the first foe standing turns back to a foe who stands up again.
    #[inline]
    pub(super) fn keep_target_standing(&mut self, who: Who, random: &mut Random) {
        let target = self.state[who].target;
        if target == who || !self.state.stands(target) || self.combatant(who).targeting == Targeting::Focus {
            self.pick_target(who, random);
        }
    }

    #[inline]
    fn pick_target(&mut self, who: Who, random: &mut Random) {
        let &Combatant { side, targeting, .. } = self.combatant(who);
        let sides = [side, 1 - side].map(|side| &self.state.standing[side][..]);
        if !sides[1].is_empty() {
            let mut weakest = self.weakest[1 - side];
            let draw = |count| random.random_range(0..count);
            self.state[who].target = targeting.pick(who, sides, &mut weakest, |foe| self.health(foe), draw);
            self.weakest[1 - side] = weakest;
        }
    }
}
