//! Puts what the interpreter does into the events of a story. Without a narration, each of these does nothing.

use super::{
    Interpreter,
    notes::{Narration, Told},
    state::{Blow, Frame, Presence},
};
use crate::engine::{
    program::{Cell, Change, Departure, Verb},
    quantities::{Tn, Who, Wounds},
    story::{Event, Happening, Health, Thrown},
};

impl Interpreter<'_> {
    pub(super) fn tell(&mut self, who: Who, rule: &str, what: Happening) {
        let (round, who) = (self.state.round, self.combatant(who).name.clone());
        if let Some(narration) = &mut self.narration {
            narration.events.push(Event { round, who, rule: rule.into(), what });
        }
    }

    #[inline]
    pub(super) fn tell_plainly(&mut self, who: Who, words: impl FnOnce() -> String) {
        if self.narration.is_some() {
            self.tell(who, "", Happening::Plain { words: words() });
        }
    }

    #[inline]
    pub(super) fn tell_offer(&mut self, who: Who, offer: usize) {
        if self.narration.is_some() && !self.memo.offers[offer].words.is_empty() {
            self.tell(who, "", Happening::Plain { words: self.memo.offers[offer].words.clone() });
        }
    }

    /// The roll of a step that came to nothing is not told.
    #[inline]
    pub(super) fn forget_dice(&mut self) {
        if let Some(narration) = &mut self.narration {
            narration.dice = None;
        }
    }

    pub(super) fn note_offer(&mut self, offer: usize) {
        if let Some(narration) = &mut self.narration {
            narration.words.clone_from(&self.memo.offers[offer].words);
        }
    }

    pub(super) fn tell_test(&mut self, who: Who, tn: i64, passed: bool) {
        let Some(Narration { dice, words, .. }) = &mut self.narration else { return };
        if let Some(dice) = dice.take().filter(|_| !words.is_empty()) {
            let words = std::mem::take(words);
            self.tell(who, "", Happening::Test { words, dice, tn: Tn(tn), passed });
        }
    }

    #[inline]
    pub(super) fn tell_attack(&mut self, rerolled: bool) {
        let Some(narration) = &mut self.narration else { return };
        let (Blow { by, on, attack: Some(attack), grade: Some(grade), bonus, .. }, Some(dice), Some(against)) =
            (*self.state.blow(), narration.dice.take(), narration.against.take())
        else {
            return;
        };
        let rule = narration.told(self.state.blows.len()).rule.clone();
        let (attack, grade) = (&self.memo.attacks[attack as usize], &self.memo.grades[grade as usize]);
        let (target, hit) = (self.roster[usize::from(on)].name.clone(), grade.damage.is_some());
        let words = if bonus == 0 { attack.words.clone() } else { format!("{} at {bonus:+}", attack.words) };
        let what = match attack.outcomes {
            Some(_) => {
                let (tn, tn_reasons) = (Tn(against.shown.total), against.reasons);
                Happening::Attack { words, target, dice, tn, tn_reasons, hit, rerolled }
            }
            None => Happening::Graded { words, target, dice, against, hit, degree: grade.name.clone() },
        };
        self.tell(by, &rule, what);
    }

    #[inline]
    pub(super) fn note_damage_roll(&mut self) {
        if let Some(narration) = &mut self.narration {
            narration.told(self.state.blows.len()).dice = narration.dice.take();
        }
    }

    /// Says what the target's resistances made of the damage.
    #[inline]
    pub(super) fn note_reduction(&mut self, rolled: i64, before: i64, after: i64) {
        if self.narration.is_none() {
            return;
        }
        let (hit, on) = (self.hit_damage(), self.state.blow().on);
        let Some(narration) = &mut self.narration else { return };
        narration.dice = None;
        let told = narration.told(self.state.blows.len());
        told.reduction = hit.map_or(0, |hit| hit.reduction + rolled);
        let least = hit.map_or(0, |hit| hit.least.0.into());
        told.plain = told.dice.as_ref().map(|dice| (dice.shown.total - told.reduction).max(least));
        if before != after {
            let how =
                if after < before { "shrugs off some of the damage" } else { "is vulnerable to the damage" };
            self.tell_plainly(on, || format!("{how}: {before} becomes {after}"));
        }
    }

    #[inline]
    pub(super) fn note_wounds_before(&mut self, wounds: Wounds) {
        if let Some(narration) = &mut self.narration {
            narration.wounds_before = wounds;
        }
    }

    #[inline]
    pub(super) fn tell_damage(&mut self) {
        let Some(narration) = &mut self.narration else { return };
        let Blow { by, on, damage, grade, kind, .. } = *self.state.blow();
        let Told { rule, dice, reduction, plain } = std::mem::take(narration.told(self.state.blows.len()));
        let (dealt, target) = (Wounds(damage as u32), self.health_of(on));
        match (grade, dice) {
            (Some(grade), Some(dice)) => {
                let [reasons, reduction_reasons] = self.memo.grades[grade as usize].reasons.clone();
                let (dice, by_rules) = (Thrown { reasons, ..dice }, plain != Some(damage));
                self.tell(
                    by,
                    &rule,
                    Happening::Damage { dice, reduction, reduction_reasons, by_rules, dealt, target },
                );
            }
            (_, dice) => {
                let kind = kind.checked_sub(1).map(|at| self.program.damage_types[usize::from(at)].clone());
                self.tell(on, &rule, Happening::Hurt { dice, kind, dealt, target });
            }
        }
    }

    pub(super) fn tell_healing(&mut self, who: Who) {
        let Some(narration) = &mut self.narration else { return };
        let (rule, dice) = std::mem::take(&mut narration.healing);
        let healed = Wounds(narration.wounds_before.0.saturating_sub(self.state[who].wounds.0));
        if healed.0 > 0 || dice.is_some() {
            self.tell(who, &rule, Happening::Healed { dice, healed, target: self.health_of(who) });
        }
    }

    pub(super) fn health_of(&self, who: Who) -> Health {
        let (name, wounds) = (self.combatant(who).name.clone(), self.state[who].wounds);
        let condition = match self.state[who].presence {
            Presence::Fled => "fled".into(),
            Presence::Beaten => "beaten".into(),
            Presence::Absent => "out since an earlier fight".into(),
            Presence::Dead if !self.combatant(who).is_dead(wounds) => "dead".into(),
            _ => self.rules.condition(who.into(), wounds),
        };
        Health { name, wounds, condition }
    }

    fn label(&self, frame: &Frame) -> String {
        self.program.labels[self.program.rules[frame.rule as usize].label as usize].clone()
    }

    /// Says what a rule costs, if it costs anything.
    #[inline]
    pub(super) fn tell_rule(&mut self, frame: &Frame) {
        if self.narration.is_none() {
            return;
        }
        let (rule, kind) = (&self.program.rules[frame.rule as usize], self.kind(frame.owner));
        for (nth, &(slot, amount)) in rule.spends.iter().enumerate() {
            let (name, left) =
                (&kind.counters[usize::from(slot)].name, self.slot(frame.owner, slot) - amount);
            let words = match nth < rule.script.spends.len() {
                true => format!("spends {amount} of {name}, and has {left} left"),
                false => format!("uses this, and has {left} left"),
            };
            self.tell(frame.owner, &self.label(frame), Happening::Plain { words });
        }
    }

    /// The blow that a rule has just opened is told under its name.
    pub(super) fn note_rule_blow(&mut self, frame: &Frame) {
        if self.narration.is_some() {
            let rule = self.label(frame);
            let Some(narration) = &mut self.narration else { return };
            let dice = narration.dice.take();
            *narration.told(self.state.blows.len()) = Told { rule, dice, ..Told::default() };
        }
    }

    pub(super) fn note_rule_healing(&mut self, frame: &Frame) {
        if self.narration.is_some() {
            let rule = self.label(frame);
            let Some(narration) = &mut self.narration else { return };
            narration.healing = (rule, narration.dice.take());
        }
    }

    pub(super) fn tell_rule_test(&mut self, frame: &Frame, total: i64, tn: i64) {
        let Verb::Test { name, by, .. } = &self.step(frame).verb else { return };
        let Some(narration) = &mut self.narration else { return };
        let (words, passed) = (format!("tests {name}").trim_end().to_owned(), total >= tn);
        let what = match narration.dice.take() {
            Some(dice) => Happening::Test { words, dice, tn: Tn(tn), passed },
            None => Happening::Plain {
                words: format!(
                    "{words}: {total} against TN {tn}. {}",
                    if passed { "Success" } else { "Failure" }
                ),
            },
        };
        self.tell(frame.party(*by), &self.label(frame), what);
    }

    /// Tells a step that has been carried out.
    #[inline]
    pub(super) fn tell_step(&mut self, frame: &Frame, amount: Option<i64>) {
        let Some(narration) = &mut self.narration else { return };
        let dice = narration.dice.take();
        let (who, words) = self.step_in_words(frame, amount.unwrap_or(0));
        match dice {
            Some(dice) => self.tell(who, &self.label(frame), Happening::Rolled { words, dice }),
            None if words.is_empty() => {}
            None => self.tell(who, &self.label(frame), Happening::Plain { words }),
        }
    }

    /// Whom the step is about, and what follows their name.
    fn step_in_words(&self, frame: &Frame, amount: i64) -> (Who, String) {
        let name = |who: Who, slot: u16| &self.kind(who).counters[usize::from(slot)].name;
        let outcome = || if self.hit_damage().is_some() { "a hit" } else { "a miss" };
        let words = match self.step(frame).verb {
            Verb::Name { ref name, .. } => format!("has {amount} for {name}"),
            Verb::Test { ref name, by, .. } => {
                return (frame.party(by), format!("fails the test {name} with no roll"));
            }
            Verb::Change(_, Cell::Slot(whom, slot)) => {
                let who = frame.party(whom);
                return (who, format!("now has {} {}", name(who, slot), self.slot(who, slot)));
            }
            Verb::Change(_, Cell::Margin) if self.state.blow().attack.is_none() => {
                format!("puts the attack at {:+}", self.state.blow().bonus)
            }
            Verb::Change(_, Cell::Margin) => {
                format!("makes the margin {}: {}", self.state.blow().margin, outcome())
            }
            Verb::Change(_, Cell::Damage) => format!("makes the damage {}", self.state.blow().damage),
            Verb::Change(change, Cell::DamageAfterArmor(kind)) => {
                let kind = kind.map(|kind| format!(" {}", self.program.damage_types[usize::from(kind) - 1]));
                let verb = if change == Change::Subtract { "takes off" } else { "adds" };
                format!("{verb} {amount}{} damage, after armor", kind.unwrap_or_default())
            }
            Verb::Change(_, Cell::ActionsLeft) => "has another number of actions".into(),
            Verb::Apply { condition, to, .. } => {
                let (who, value) = (frame.party(to), self.slot(frame.party(to), condition));
                let value = if value > 1 { format!(" {value}") } else { String::new() };
                return (who, format!("is {}{value}", name(who, condition)));
            }
            Verb::Remove { condition, from } => {
                return (frame.party(from), format!("is no longer {}", name(frame.party(from), condition)));
            }
            Verb::Switch { ref name, on, whom, .. } => {
                return (
                    frame.party(whom),
                    format!("{} {name}", if on { "comes under" } else { "is rid of" }),
                );
            }
            Verb::Outcome(_) => format!("makes the attack {}", outcome()),
            Verb::Reroll => "has the attack rolled again".into(),
            Verb::Cancel => "stops the attack".into(),
            Verb::EndTurn => {
                return (self.state.turn.map_or(frame.owner, |turn| turn.who), "ends the turn".into());
            }
            Verb::LoseTurn(whom) => return (frame.party(whom), "will lose a turn".into()),
            Verb::Leave(whom, departure) => {
                let words = match departure {
                    Departure::Beaten => "is beaten",
                    Departure::Fled => "flees",
                    Departure::Killed => "dies",
                };
                return (frame.party(whom), words.into());
            }
            _ => String::new(),
        };
        (frame.owner, words)
    }
}
