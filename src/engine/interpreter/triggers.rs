//! Which triggers fire at a moment, what they cost, and the guard against those that never stop.

use super::{
    Interpreter, Occurrence,
    state::{Firing, Frame, Presence, Task},
};
use crate::{
    engine::{
        program::{Moment, Moments, Rule, Traits},
        quantities::Who,
    },
    error::{Error, Result},
};

/// Rules that set each other off this deep, or this often in one turn, are taken never to stop. A chain that goes on
/// nine times in ten is this long in one turn of 10^45.
const DEEPEST: usize = 1000;
const MOST_IN_A_TURN: usize = 100_000;

impl Interpreter<'_> {
    #[inline]
    pub(super) fn push_fire(&mut self, moment: Moment, owner: Who, other: Who) {
        if self.kind(owner).moments.has(moment) {
            self.state.tasks.push(Task::Fire(Firing { moment, owner, other, condition: None, next: 0 }));
        }
    }

    /// Begins the next trigger that fires. The rest are tried when it has been settled.
    pub(super) fn fire(&mut self, firing: Firing) -> Result<()> {
        let Firing { moment, owner, condition, .. } = firing;
        let triggers = &self.kind(owner).triggers[moment as usize];
        for (next, &id) in (1..).zip(triggers).skip(firing.next.into()) {
            let rule = &self.program.rules[id as usize];
            let is_in_force = match (condition, rule.condition) {
                (Some(_), _) => condition == rule.condition,
                (None, giver) => giver.is_none_or(|slot| self.slot(owner, slot) > 0),
            };
            if !is_in_force || !self.may_go_on(owner, rule) || !self.can_pay(owner, rule) {
                continue;
            }
            let frame = Frame { rule: id, owner, other: self.other_at(firing), ..Frame::default() };
            let is_reaction = !rule.script.spends.is_empty();
            if !self.still_holds(moment, owner) {
                return Ok(());
            }
            if !(is_reaction && self.is_helpless(owner)) && self.holds(rule.when.as_ref(), &frame)? {
                let next = if moment == Moment::Regrouped { 0 } else { next };
                if usize::from(next) < triggers.len() {
                    self.state.tasks.push(Task::Fire(Firing { next, ..firing }));
                }
                return self.begin_rule(frame);
            }
        }
        Ok(())
    }

    /// At a moment that comes with time, the other party is whoever the owner's target is by now.
    fn other_at(&self, Firing { moment, owner, other, .. }: Firing) -> Who {
        if !Moments::OF_TIME.has(moment) {
            return other;
        }
        let target = self.state[owner].target;
        let first_foe = self.state.standing[1 - self.combatant(owner).side].first();
        if self.state.stands(target) { target } else { first_foe.copied().unwrap_or(target) }
    }

    /// An earlier trigger may have turned a hit into a miss, or stopped all the damage.
    fn still_holds(&self, moment: Moment, owner: Who) -> bool {
        match moment {
            Moment::AboutToAttack | Moment::AboutToBeAttacked => !self.state.blow().is_cancelled,
            Moment::AboutToMiss | Moment::AboutToBeMissed => self.hit_damage().is_none(),
            Moment::AboutToHit | Moment::AboutToBeHit => self.hit_damage().is_some(),
            Moment::AboutToTakeDamage => self.state.blow().damage > 0,
            Moment::Falls => !self.state.stands(owner),
            Moment::Fells | Moment::AllyFalls => !self.state.stands(self.state.blow().on),
            _ => true,
        }
    }

    /// A rule stops when its owner falls, unless it says otherwise.
    #[inline]
    pub(super) fn may_go_on(&self, owner: Who, rule: &Rule) -> bool {
        match self.state[owner].presence {
            Presence::Standing => true,
            Presence::Fled => rule.script.moments.has(Moment::ConditionEnds),
            _ => rule.script.even_if_down,
        }
    }

    #[inline]
    pub(super) fn can_pay(&self, owner: Who, rule: &Rule) -> bool {
        let least = |slot: u16| self.kind(owner).counters[usize::from(slot)].least;
        rule.spends.iter().all(|&(slot, amount)| self.slot(owner, slot) - amount >= least(slot))
    }

    /// Pays for a trigger or an action, and pushes its steps.
    pub(super) fn begin_rule(&mut self, frame: Frame) -> Result<()> {
        let (rule, named) = (&self.program.rules[frame.rule as usize], self.state.named.len());
        self.rules_begun += 1;
        if self.rules_begun > DEEPEST && (self.rules_begun > MOST_IN_A_TURN || self.is_too_deep()) {
            return Err(self.endless_chain(rule));
        }
        self.counts.push(Occurrence::Fired { label: rule.label, by: frame.owner });
        self.state.tasks.push(Task::EndRule { rule: frame.rule, named: named as u16 });
        self.state.named.resize(named + usize::from(rule.script.named_rolls), 0);
        self.push_block(Frame { named: named as u16, ..frame }, 0);
        self.tell_rule(&frame);
        for &(slot, amount) in &rule.spends {
            self.put_by_rule(frame.owner, slot, i64::from(self.slot(frame.owner, slot) - amount));
        }
        Ok(())
    }

    fn is_too_deep(&self) -> bool {
        self.state.named.len() > usize::from(u16::MAX / 2)
            || self.state.tasks.len() > DEEPEST && self.rules_in_progress().nth(DEEPEST).is_some()
    }

    /// The earliest first.
    pub(super) fn rules_in_progress(&self) -> impl DoubleEndedIterator<Item = &Rule> {
        self.state.tasks.iter().filter_map(|task| match task {
            Task::EndRule { rule, .. } => Some(&self.program.rules[*rule as usize]),
            _ => None,
        })
    }

    #[cold]
    pub(super) fn endless_chain(&self, last: &Rule) -> Error {
        let since = self.rules_in_progress().rev().take_while(|rule| rule.label != last.label).take(8);
        let mut chain = Vec::from_iter([last].into_iter().chain(since).chain([last]));
        chain.reverse();
        let names = chain.iter().map(|rule| format!("`{}`", self.program.labels[rule.label as usize]));
        Error::new(format!(
            "these rules set each other off without end: {}",
            Vec::from_iter(names).join(", then ")
        ))
        .advise("give one of them `uses`, or a `when` such as \"by_attack\" or \"not during.NAME\"")
        .at(&last.script.place)
    }

    /// All that holds of a fighter now, facing `other`.
    #[inline]
    pub(super) fn traits(&mut self, who: Who, other: Who) -> Result<Traits> {
        let mut all = Traits::default();
        for &id in &self.kind(who).traits {
            let (rule, frame) =
                (&self.program.rules[id as usize], Frame { owner: who, other, ..Frame::default() });
            if let Some(traits) = &rule.script.traits
                && rule.condition.is_none_or(|slot| self.slot(who, slot) > 0)
                && self.holds(rule.when.as_ref(), &frame)?
            {
                all.resists |= traits.resists;
                all.vulnerable |= traits.vulnerable;
                all.immune |= traits.immune;
                all.immune_to_conditions.extend(&traits.immune_to_conditions);
                all.damage_type = traits.damage_type.or(all.damage_type);
            }
        }
        Ok(all)
    }
}
