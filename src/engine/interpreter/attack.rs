//! An attack, from its declaring to the point at which it stands as a hit or a miss.

use super::{
    Interpreter, Occurrence, Request,
    memo::{AttackId, KnownDamage, Offered, StatusId},
    state::{Blow, Task},
};
use crate::{
    engine::{
        program::{Moment, Moments},
        quantities::Who,
        random::Random,
        rules::{Fall, Status},
    },
    error::Result,
};

impl Interpreter<'_> {
    /// The attack that a rule would make with this weapon, if the game allows one.
    pub(super) fn rule_attack(&mut self, by: Who, on: Who, weapon: u16) -> Result<Option<AttackId>> {
        let before = self.wield(by, weapon);
        let question = self.question(by, on);
        self.put_weapon(by, before);
        self.memo.attack(&question)
    }

    /// Gives the weapon that was in use before. 0 changes nothing.
    #[inline]
    pub(super) fn wield(&mut self, who: Who, weapon: u16) -> u16 {
        let before = self.state[who].weapon;
        if weapon != 0 && !self.program.is_empty() {
            self.put_weapon(who, weapon);
        }
        before
    }

    #[inline]
    fn put_weapon(&mut self, who: Who, weapon: u16) {
        if std::mem::replace(&mut self.state[who].weapon, weapon) != weapon {
            self.readings[usize::from(who)] = None;
        }
    }

    #[inline]
    pub(super) fn open_blow(&mut self, by: Who, on: Who) {
        self.state.blows.push(Blow { by, on, weapon_before: self.state[by].weapon, ..Blow::default() });
        self.state.unsettled += 1;
        self.state.tasks.push(Task::CloseBlow);
    }

    #[inline]
    pub(super) fn close_blow(&mut self) {
        let blow = self.state.blows.pop().expect("each blow is closed once");
        self.put_weapon(blow.by, blow.weapon_before);
        self.state.unsettled -= 1;
        if let Some(narration) = &mut self.narration {
            narration.keep_blows(self.state.blows.len());
        }
    }

    #[inline]
    pub(super) fn declare_attack(
        &mut self,
        by: Who,
        on: Who,
        attack: AttackId,
        is_usual: bool,
    ) -> Option<Request> {
        self.open_blow(by, on);
        self.wield(by, self.memo.attacks[attack as usize].weapon);
        if !self.kind(by).moments.has(Moment::AboutToAttack)
            && !self.kind(on).moments.has(Moment::AboutToBeAttacked)
        {
            return Some(self.roll_attack(attack));
        }
        self.state.tasks.push(Task::RollAttack { is_usual });
        self.push_fire(Moment::AboutToBeAttacked, on, by);
        self.push_fire(Moment::AboutToAttack, by, on);
        None
    }

    /// The triggers may have changed what the attack is, or whether there is one, so the game is asked again.
    pub(super) fn roll_declared_attack(
        &mut self,
        is_usual: bool,
        random: &mut Random,
    ) -> Result<Option<Request>> {
        let Blow { by, on, is_cancelled, .. } = *self.state.blow();
        if !self.state.stands(by) || !self.state.stands(on) || self.is_helpless(by) {
            return Ok(None);
        }
        let attack = match is_usual {
            true => match self.usual_offer(by, random)?.map(|offer| self.memo.offers[offer].deed) {
                Some(Offered::Attack(attack)) if self.state[by].target == on => Some(attack),
                _ => None,
            },
            false => self.rule_attack(by, on, 0)?,
        };
        let Some(attack) = attack else { return Ok(None) };
        if is_cancelled {
            self.state[by].status = self.memo.attacks[attack as usize].then;
            return Ok(None);
        }
        Ok(Some(self.roll_attack(attack)))
    }

    #[inline]
    fn roll_attack(&mut self, attack: AttackId) -> Request {
        let blow = self.state.blow_mut();
        blow.attack = Some(attack);
        let by = blow.by;
        self.state[by].status = self.memo.attacks[attack as usize].then;
        self.counts.push(Occurrence::Attack { by });
        self.state.tasks.extend([Task::SettleAttack, Task::AttackRolled { may_reroll: true }]);
        Request::Attack(attack)
    }

    /// For a rule that has the attack rolled again.
    pub(super) fn reroll_attack(&mut self) -> Option<Request> {
        self.state.tasks.push(Task::AttackRolled { may_reroll: false });
        self.state.blow().attack.map(Request::Attack)
    }

    /// `may_reroll` holds for an attack's first roll. The game's own second roll comes before any trigger.
    #[inline]
    pub(super) fn read_attack(&mut self, may_reroll: bool) -> Result<Option<Request>> {
        let [natural, margin] = self.state.take_answer();
        let blow = self.state.blow_mut();
        (blow.natural, blow.margin, blow.forced) = (natural, margin + blow.bonus, None);
        self.grade()?;
        let Blow { by, on, attack, .. } = *self.state.blow();
        let rerolls = attack.filter(|_| may_reroll).map(|attack| self.memo.attacks[attack as usize].rerolls);
        let reroll = rerolls.and_then(|rerolls| rerolls[usize::from(self.hit_damage().is_some())]);
        self.tell_attack(reroll.is_some());
        if may_reroll && self.kind(by).moments.and(self.kind(on).moments).meets(Moments::IN_DOUBT) {
            self.push_fire(Moment::AboutToBeHit, on, by);
            self.push_fire(Moment::AboutToHit, by, on);
            self.push_fire(Moment::AboutToBeMissed, on, by);
            self.push_fire(Moment::AboutToMiss, by, on);
        }
        let Some(then) = reroll else { return Ok(None) };
        self.state[by].status = then;
        Ok(self.reroll_attack())
    }

    /// Asks what the attack comes to as it now stands.
    #[inline]
    pub(super) fn grade(&mut self) -> Result<()> {
        let Blow { attack: Some(attack), natural, margin, forced, .. } = *self.state.blow() else {
            return Ok(());
        };
        self.state.blow_mut().grade = Some(self.memo.grade(attack, Fall { natural, margin, hits: forced })?);
        Ok(())
    }

    /// None unless the latest blow is an attack that hits.
    #[inline]
    pub(super) fn hit_damage(&self) -> Option<KnownDamage> {
        self.memo.grades[self.state.blow().grade? as usize].damage
    }

    #[inline]
    pub(super) fn settle_attack(&mut self) -> Result<Option<Request>> {
        let Blow { by, on, attack, .. } = *self.state.blow();
        let Some(damage) = self.hit_damage() else {
            self.push_fire(Moment::IsMissed, on, by);
            self.push_fire(Moment::Miss, by, on);
            return Ok(None);
        };
        let attack = &self.memo.attacks[attack.expect("only an attack has a grade") as usize];
        if let Some(then) = attack.foe_if_hit {
            self.state[on].status = self.carry_over(on, attack.question.key.statuses[1], then);
        }
        self.state.blow_mut().kind = self.traits(by, on)?.damage_type.unwrap_or(0);
        self.push_fire(Moment::IsHit, on, by);
        self.push_fire(Moment::Hit, by, on);
        self.state.tasks.push(Task::DamageRolled);
        Ok(Some(Request::Total(damage.roll)))
    }

    /// The fighter's status with the change from `before` to `after` made in it. A trigger may have changed other
    /// parts of it since the game was asked.
    fn carry_over(&mut self, who: Who, before: StatusId, after: StatusId) -> StatusId {
        let now = self.state[who].status;
        if now == before {
            return after;
        }
        let [before, after, now] = [before, after, now].map(|id| self.memo.status(id).0);
        let changed = std::array::from_fn(|at| if before[at] == after[at] { now[at] } else { after[at] });
        self.memo.number(who, Status(changed))
    }
}
