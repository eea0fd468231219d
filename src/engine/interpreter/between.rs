//! The time between the fights of a day: what the party brings to a step, what follows a win, and a rest.

use super::{
    Interpreter, Request,
    memo::Offered,
    state::{Presence, Task},
};
use crate::{
    engine::{
        party,
        program::{Moment, Renewal, Slot},
        quantities::{Who, Wounds},
        random::Random,
        rules::Status,
        tally::{Ending, Tally},
    },
    error::Result,
};

/// All that the party takes from one step of a day to the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct Party {
    pub members: Vec<Member>,
    /// The counters and conditions that outlast a fight, as the day numbers them.
    pub values: Vec<i32>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    pub wounds: Wounds,
    /// Standing, down or dead.
    pub presence: Presence,
    pub status: Status,
}

/// Where one step keeps one of [`Party::values`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Carried {
    pub who: Who,
    pub slot: Slot,
    pub value: usize,
}

impl Interpreter<'_> {
    /// As [`Self::begin`], with the party as an earlier step left it. It is the first side.
    pub fn begin_with(&mut self, party: &Party, carried: &[Carried]) {
        self.begin();
        let is_rest = self.program.occasion.renews().is_some();
        for (who, member) in (0..).zip(&party.members) {
            let status = self.rules.renewed(who.into(), member.status, Renewal::Fight);
            self.state[who].status = self.memo.number(who, status);
            self.set_wounds(who, member.wounds);
            if member.presence != Presence::Standing {
                self.place(who, if is_rest { member.presence } else { Presence::Absent });
            }
        }
        for &Carried { who, slot, value } in carried {
            *self.slot_mut(who, slot) = party.values[value];
        }
    }

    /// Has the party loop play the fight that has been begun, and puts everyone as it leaves them.
    pub(super) fn hand_over(
        &mut self,
        player: &mut party::Player,
        random: &mut Random,
        tally: &mut Tally<u64>,
    ) -> Result<Ending> {
        player.begin()?;
        for (who, fighter) in self.state.fighters.iter().enumerate() {
            let stands = fighter.presence == Presence::Standing;
            player.enter(who, fighter.wounds, self.memo.status(fighter.status), stands)?;
        }
        let ending = player.fight(random, tally)?;
        for who in 0..self.roster.len() as Who {
            let (wounds, status) = player.fighter(who.into());
            self.state[who].status = self.memo.number(who, status);
            self.set_wounds(who, wounds);
            self.fall_if_beaten(who);
        }
        self.counts.clear();
        Ok(ending)
    }

    /// Whoever fled, or was beaten by a rule and not by wounds, is back for the next step.
    pub fn carry(&self, party: &mut Party, carried: &[Carried]) {
        for (who, member) in (0..).zip(&mut party.members) {
            let fighter = self.state[who];
            let presence = match fighter.presence {
                Presence::Absent => member.presence,
                Presence::Dead => Presence::Dead,
                _ if fighter.wounds >= self.combatant(who).beaten_at => Presence::Down,
                _ => Presence::Standing,
            };
            *member = Member { wounds: fighter.wounds, presence, status: self.memo.status(fighter.status) };
        }
        for &Carried { who, slot, value } in carried {
            party.values[value] = self.slot(who, slot);
        }
    }

    /// Follows a fight that the party has won, and ends in [`Request::RoundOver`]. `party` is as it came to the fight.
    pub fn begin_aftermath(&mut self, party: &Party) {
        self.leave_the_rounds();
        for (who, member) in (0..).zip(&party.members) {
            match self.state[who].presence {
                Presence::Absent => self.place(who, member.presence),
                Presence::Beaten if self.state[who].wounds >= self.combatant(who).beaten_at => {
                    self.place(who, Presence::Down)
                }
                _ => {}
            }
            for condition in self.program.conditions.iter().filter(|each| !each.outlasts_a_fall) {
                (*self.slot_mut(who, condition.slot), *self.slot_mut(who, condition.slot + 1)) = (0, 0);
            }
        }
        self.forget_readings();
        self.for_each_member(party, |it, who| it.push_fire(Moment::Regrouped, who, it.state[who].target));
        self.for_each_member(party, |it, who| it.push_fire(Moment::FightWon, who, who));
    }

    /// Follows [`Self::begin_with`], and ends in [`Request::RoundOver`].
    pub fn begin_rest(&mut self, party: &Party) {
        self.leave_the_rounds();
        self.for_each_member(party, |it, who| it.push_fire(Moment::RestEnd, who, who));
        self.for_each_member(party, |it, who| it.state.tasks.extend([Task::Rest(who), Task::Renew(who)]));
        self.for_each_member(party, |it, who| it.push_fire(Moment::Rest, who, who));
    }

    /// From here on it does not matter that a side has nobody standing.
    fn leave_the_rounds(&mut self) {
        self.state.tasks.clear();
        self.state.named.clear();
        (self.state.turn, self.state.unsettled) = (None, 1);
        self.reset_limits();
    }

    /// Those who are there and alive, last first, so that what is pushed for them is done in the party's order.
    fn for_each_member(&mut self, party: &Party, push: impl Fn(&mut Self, Who)) {
        for who in (0..party.members.len() as Who).rev() {
            if matches!(self.state[who].presence, Presence::Standing | Presence::Down) {
                push(self, who);
            }
        }
    }

    pub(super) fn renew_by_rest(&mut self, who: Who) {
        let renews = self.program.occasion.renews().unwrap_or_default();
        for renewal in [Renewal::Rest, Renewal::Day].into_iter().filter(|&each| each <= renews) {
            self.renew(who, renewal);
        }
        let status = self.rules.renewed(who.into(), self.memo.status(self.state[who].status), renews);
        self.state[who].status = self.memo.number(who, status);
    }

    /// The game's own roll in a rest, if it has one for this fighter.
    pub(super) fn roll_in_rest(&mut self, who: Who) -> Result<Option<Request>> {
        let question = self.question(who, who);
        let Some(offer) = self.memo.resting(&question)?.filter(|_| self.state.stands(who)) else {
            return Ok(None);
        };
        let Offered::Test { roll, tn, passed, failed } = self.memo.offers[offer].deed else {
            return Ok(None);
        };
        self.note_offer(offer);
        self.state.tasks.push(Task::Tested { who, tn, passed, failed });
        Ok(Some(Request::Reaches(roll, tn)))
    }
}
