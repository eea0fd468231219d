//! Damage on its way from the dice to the target's wounds; healing; and falling and standing up.

use super::{
    Interpreter, Occurrence, Request, Resolution,
    state::{Blow, Frame, Presence, Task},
};
use crate::{
    engine::{
        program::{DamageType, Departure, Moment},
        quantities::{Who, Wounds},
    },
    error::Result,
};

/// No blow does more, which keeps every sum of them far from overflowing.
pub(super) const MOST_DAMAGE: i64 = 1_000_000_000;

impl Interpreter<'_> {
    #[inline]
    pub(super) fn read_damage(&mut self) {
        let [total, _] = self.state.take_answer();
        let blow = self.state.blow_mut();
        blow.damage = total;
        let Blow { by, on, .. } = *blow;
        self.note_damage_roll();
        self.state.tasks.push(Task::RollReduction);
        self.push_fire(Moment::DamageRoll, by, on);
    }

    #[inline]
    pub(super) fn roll_reduction(&mut self) -> Option<Request> {
        self.state.tasks.push(Task::Reduce);
        self.hit_damage()?.reduction_dice.map(Request::Total)
    }

    /// Damage that a rule deals. Armor does not reduce it.
    pub(super) fn deal_damage(&mut self, frame: &Frame, on: Who, amount: i64, kind: DamageType) {
        if matches!(self.state[on].presence, Presence::Standing | Presence::Down) {
            self.open_blow(frame.owner, on);
            self.note_rule_blow(frame);
            let blow = self.state.blow_mut();
            (blow.damage, blow.kind) = (amount, kind);
            self.state.tasks.push(Task::Reduce);
        }
    }

    /// Takes off the armor, and then halves, doubles or drops the damage of each type.
    #[inline]
    pub(super) fn reduce(&mut self) -> Result<()> {
        let ([rolled, _], Blow { by, on, damage, kind, mut by_type, .. }) =
            (self.state.take_answer(), *self.state.blow());
        let (reduction, least) =
            self.hit_damage().map_or((0, 0), |hit| (hit.reduction + rolled, hit.least.0));
        let past_armor = damage.saturating_sub(reduction).clamp(least.into(), MOST_DAMAGE);
        let (mut before, mut total) = (past_armor, past_armor);
        if !self.program.is_empty() {
            by_type[usize::from(kind)] += past_armor as i32;
            before = by_type.iter().map(|&part| i64::from(part.max(0))).sum();
            let traits = self.traits(on, self.other_party(on, by))?;
            for (kind, part) in by_type.iter_mut().enumerate().take(self.program.damage_types.len() + 1) {
                let has = |types: u16| i32::from(types >> kind & 1);
                let kept = (*part).clamp(0, MOST_DAMAGE as i32) * (1 - has(traits.immune));
                *part = kept >> has(traits.resists) << has(traits.vulnerable);
            }
            total = by_type.iter().map(|&part| i64::from(part)).sum::<i64>().min(MOST_DAMAGE);
        }
        self.note_reduction(rolled, before, total);
        let blow = self.state.blow_mut();
        (blow.damage, blow.by_type) = (total, by_type);
        self.state.tasks.push(Task::Wound);
        self.push_fire(Moment::AboutToTakeDamage, on, self.other_party(on, by));
        Ok(())
    }

    /// Damage that a fighter does to themself has no other party, so their target stands in.
    #[inline]
    fn other_party(&self, on: Who, by: Who) -> Who {
        if on == by { self.state[on].target } else { by }
    }

    #[inline]
    pub(super) fn wound(&mut self) -> Request {
        let Blow { by, on, damage, attack, .. } = *self.state.blow();
        self.state.tasks.push(Task::Wounded);
        Request::Wound { who: on, amount: damage, by, is_hit: attack.is_some() }
    }

    /// The wounds past which nothing more can be told about a fighter.
    pub fn worst_wounds(&self, who: Who) -> Wounds {
        let combatant = self.combatant(who);
        let deadly = combatant.dead_at.unwrap_or(Wounds(2 * combatant.beaten_at.0));
        self.kind(who).most_wounds.map_or(deadly, |most| most.min(deadly))
    }

    /// Answers [`Request::Wound`]. Healing stops at the wounds that the fighter cannot be rid of.
    /// Gives the damage, or under 0 the wounds that were in fact healed.
    #[inline]
    pub fn change_wounds(&mut self, who: Who, amount: i64) -> i64 {
        let (combatant, before) = (self.combatant(who), self.state[who].wounds);
        let after = match amount {
            0.. => before
                .0
                .saturating_add(amount as u32)
                .min(self.kind(who).most_wounds.map_or(u32::MAX, |most| most.0)),
            _ => (i64::from(before.min(self.worst_wounds(who)).0) + amount)
                .max(combatant.least_wounds().0.into()) as u32,
        };
        self.set_wounds(who, Wounds(after));
        self.note_wounds_before(before);
        if amount < 0 { i64::from(after) - i64::from(before.min(self.worst_wounds(who)).0) } else { amount }
    }

    /// A game is never asked about a fighter who is worse than just beaten.
    #[inline]
    pub fn set_wounds(&mut self, who: Who, wounds: Wounds) {
        let combatant = self.combatant(who);
        self.state[who].wounds = wounds;
        self.state[who].asked_wounds = match self.memo.resolution {
            _ if wounds >= combatant.beaten_at => combatant.beaten_at,
            Resolution::Bands => combatant.bands[combatant.band_of(wounds) as usize],
            Resolution::Full | Resolution::Narrated => wounds,
        };
        self.weakest[combatant.side] = None;
    }

    #[inline]
    pub(super) fn note_wounded(&mut self) {
        let Blow { by, on, damage, .. } = *self.state.blow();
        let stood = self.state.stands(on);
        self.fall_if_beaten(on);
        self.tell_damage();
        if self.program.is_empty() {
            return;
        }
        self.note_change(on);
        if stood && !self.state.stands(on) {
            self.push_fall(on, by);
        }
        if damage > 0 {
            if by != on {
                self.push_fire(Moment::DealsDamage, by, on);
            }
            self.push_fire(Moment::Damaged, on, self.other_party(on, by));
        }
    }

    #[inline]
    pub(super) fn fall_if_beaten(&mut self, who: Who) {
        let (combatant, wounds) = (self.combatant(who), self.state[who].wounds);
        if wounds >= combatant.beaten_at
            && matches!(self.state[who].presence, Presence::Standing | Presence::Down)
        {
            self.set_presence(who, if combatant.is_dead(wounds) { Presence::Dead } else { Presence::Down });
        }
    }

    fn push_fall(&mut self, who: Who, by: Who) {
        self.state.tasks.push(Task::Collapse(who));
        let side = self.combatant(who).side;
        for place in (0..self.state.standing[side].len()).rev() {
            self.push_fire(Moment::AllyFalls, self.state.standing[side][place], self.other_party(who, by));
        }
        if by != who {
            self.push_fire(Moment::Fells, by, who);
        }
        self.push_fire(Moment::Falls, who, self.other_party(who, by));
    }

    pub(super) fn heal(&mut self, who: Who, by: Who, amount: i64) -> Option<Request> {
        matches!(self.state[who].presence, Presence::Standing | Presence::Down).then(|| {
            self.state.tasks.push(Task::Healed(who));
            Request::Wound { who, amount: -amount.max(0), by, is_hit: false }
        })
    }

    pub(super) fn note_healed(&mut self, who: Who) {
        if self.state[who].wounds < self.combatant(who).beaten_at {
            self.set_presence(who, Presence::Standing);
        }
        self.tell_healing(who);
        self.note_change(who);
    }

    /// Puts a fighter out of the fight by a rule of `by`'s. Gives whether that changes anything.
    pub(super) fn depart(&mut self, who: Who, by: Who, departure: Departure) -> bool {
        let presence = match (departure, self.state[who].presence) {
            (Departure::Fled, Presence::Standing) => Presence::Fled,
            (Departure::Beaten, Presence::Standing | Presence::Down) => Presence::Beaten,
            (Departure::Killed, Presence::Standing | Presence::Down | Presence::Beaten) => Presence::Dead,
            _ => return false,
        };
        let stood = self.state.stands(who);
        self.open_blow(by, who);
        self.set_presence(who, presence);
        match presence {
            Presence::Fled => self.state.tasks.push(Task::Collapse(who)),
            _ if stood => self.push_fall(who, by),
            _ => {}
        }
        true
    }

    fn set_presence(&mut self, who: Who, presence: Presence) {
        match presence {
            Presence::Standing => {}
            Presence::Fled => self.counts.push(Occurrence::Fled(who)),
            _ if self.state[who].has_fallen || !self.state.stands(who) => {}
            _ => {
                self.state[who].has_fallen = true;
                self.counts.push(Occurrence::Fell(who));
            }
        }
        self.place(who, presence);
    }

    /// As [`Self::set_presence`], but nothing is counted.
    pub(super) fn place(&mut self, who: Who, presence: Presence) {
        let side = self.combatant(who).side;
        let standing = &mut self.state.standing[side];
        match (standing.binary_search(&who), presence) {
            (Err(place), Presence::Standing) => standing.insert(place, who),
            (Ok(_), Presence::Standing) | (Err(_), _) => {}
            (Ok(place), _) => _ = standing.remove(place),
        }
        self.state[who].presence = presence;
        self.weakest[side] = None;
        self.forget_readings();
    }
}
