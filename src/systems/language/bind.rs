//! Makes the program for one match-up. Each fighter's fixed figures are worked into the formulas, and a rule that then can
//! never fire is left out. If none is left, the fight is a plain one, and takes the fastest engines.

use std::{collections::BTreeSet, sync::Arc};

use indexmap::IndexSet;

use super::{Language, SheetRules, Terms, formulas::Formula, rule::Rule};
use crate::{
    engine::{
        program::{
            self, Cell, Counter, Kind, Moment, Name, Occasion, Program, Reading, Renewal, RuleId, Slot,
            Tactic, Verb, Whom, Word,
        },
        quantities::Wounds,
    },
    error::{Error, Result},
    scenario::formula::{Op, Substitute},
};

/// A rule as a fighter has it.
pub(in crate::systems) struct Held<G> {
    pub rule: Arc<Rule<G>>,
    /// The name of whatever gives it.
    pub giver: String,
    /// One of the game's names, which must not be 0 for the rule to be in force.
    pub only_while: Option<G>,
    /// The place among the rulebook's conditions of the one that gives it.
    pub condition: Option<usize>,
    /// Of the advantage that gives it.
    pub level: i64,
}

impl<G> Held<G> {
    pub fn always(rule: &Arc<Rule<G>>, giver: &str) -> Self {
        Self { rule: rule.clone(), giver: giver.into(), only_while: None, condition: None, level: 1 }
    }
}

/// Gives the value of one of the game's names, at an advantage's level, if nothing in a fight can change it.
type Fixed<'a, G> = Box<dyn Fn(&G, i64) -> Option<i64> + 'a>;

/// One kind of fighter, as the game describes it.
pub(in crate::systems) struct Bearer<'a, G> {
    pub name: &'a str,
    pub sheet: &'a SheetRules<G>,
    /// The rules of all that the fighter has, and of every condition.
    pub held: Vec<Held<G>>,
    pub fixed: Fixed<'a, G>,
    /// The game's own, which take the slots from [`Terms::shared_slots`] on.
    pub counters: Vec<Counter>,
    /// The game's own, each taken while its `only_while` holds.
    pub actions: Vec<Held<G>>,
    /// What the game's formulas for this fighter read.
    pub reads: Vec<Reading>,
    pub beaten_at: Wounds,
}

pub(in crate::systems) struct Bound<G> {
    pub program: Program,
    /// The game's names, as the program numbers them.
    pub words: Vec<G>,
    /// For each kind.
    pub most_wounds: Vec<Option<Wounds>>,
}

pub(in crate::systems) fn bind<G: Clone>(
    language: &Language<G>,
    terms: &Terms,
    bearers: &[Bearer<G>],
    occasion: Occasion,
) -> Result<Bound<G>> {
    let mut binder =
        Binder { language, terms, occasion, rules: Vec::new(), labels: IndexSet::new(), words: Vec::new() };
    let triggers =
        language.triggers.entries().iter().filter(|trigger| occasion.allows(trigger.script.moments));
    binder.labels.extend(triggers.map(|trigger| trigger.name.clone()));
    let mut kinds: Vec<_> = Error::gather(bearers.iter().map(|bearer| binder.kind(bearer)))?;
    // A condition's rules are needed only if some rule can apply it, and they may apply others.
    let mut applied = BTreeSet::new();
    while let Some(slot) = binder.first_applied_besides(&applied) {
        applied.insert(slot);
        let at = usize::from(slot - terms.condition_slot(0)) / 2;
        for (bearer, kind) in bearers.iter().zip(&mut kinds) {
            let ending = language.endings[at]
                .iter()
                .map(|rule| Held { condition: Some(at), ..Held::always(rule, "") });
            let ending = Vec::from_iter(ending);
            let mut rules = bearer.held.iter().filter(|held| held.condition == Some(at)).chain(&ending);
            rules.try_for_each(|held| binder.add_trigger(held, bearer, kind))?;
        }
    }
    for kind in &mut kinds {
        binder.put_in_order(kind);
        binder.name_only_own_supplies(kind);
    }
    let is_read = |reading: &Reading| match *reading {
        Reading::FightsLeft | Reading::Resting(_) => occasion.read(*reading) != Some(0),
        Reading::Value(slot) | Reading::AlliesWith(slot) | Reading::FoesWith(slot) => {
            !(terms.condition_slot(0)..terms.shared_slots()).contains(&slot) || applied.contains(&slot)
        }
        _ => true,
    };
    let reads = bearers.iter().flat_map(|bearer| &bearer.reads).copied().filter(is_read);
    let most_wounds = kinds.iter().map(|kind| kind.most_wounds).collect();
    let mut program = Program {
        read_by_game: BTreeSet::from_iter(reads).into_iter().collect(),
        conditions: terms
            .engine_conditions()
            .into_iter()
            .filter(|each| applied.contains(&each.slot))
            .collect(),
        damage_types: terms.damage_types.clone(),
        labels: Vec::from_iter(binder.labels),
        initiative_once: language.initiative_once,
        rules: binder.rules,
        kinds,
        occasion,
    };
    if changes_nothing(&program) {
        program = Program { labels: program.labels, occasion, ..Program::default() };
    }
    Ok(Bound { program, words: binder.words, most_wounds })
}

/// Whether the game's plain round, with every reading at 0, plays the same.
fn changes_nothing(program: &Program) -> bool {
    let traits = || program.rules.iter().filter_map(|rule| rule.script.traits.as_ref());
    let dealt = traits().filter_map(|traits| traits.damage_type).fold(0, |types, kind| types | 1 << kind);
    // An earlier step of a day may have changed whatever outlasts a fight.
    let is_fresh = |counter: &Counter| counter.renews <= Renewal::Fight || !program.occasion.is_in_a_day();
    let is_zero = |reading: &Reading| match *reading {
        Reading::Value(slot) | Reading::AlliesWith(slot) | Reading::FoesWith(slot) => {
            program.kinds.iter().all(|kind| {
                kind.counters.get(usize::from(slot)).is_none_or(|each| each.start == 0 && is_fresh(each))
            })
        }
        Reading::Allies | Reading::Foes | Reading::FightsLeft | Reading::Resting(_) => false,
        Reading::Weapon => true,
    };
    let always_acts = |kind: &Kind| kind.budget.as_ref().is_none_or(|budget| budget.constant() >= Some(1));
    !program.initiative_once
        && program.rules.iter().all(|rule| rule.script.traits.is_some())
        && traits().all(|traits| (traits.resists | traits.vulnerable | traits.immune) & dealt == 0)
        && program.read_by_game.iter().all(is_zero)
        && program.kinds.iter().all(always_acts)
}

struct Binder<'a, G> {
    language: &'a Language<G>,
    terms: &'a Terms,
    occasion: Occasion,
    rules: Vec<program::Rule>,
    labels: IndexSet<String>,
    words: Vec<G>,
}

impl<G: Clone> Binder<'_, G> {
    fn kind(&mut self, bearer: &Bearer<G>) -> Result<Kind> {
        let language = self.language;
        let mut kind = Kind { counters: self.counters(bearer)?, ..Kind::default() };
        kind.budget =
            language.budget.as_ref().map(|budget| self.specialised(budget, bearer, 1)).transpose()?;
        if let Some(formula) = &language.most_wounds {
            let most = self.constant(formula, bearer, 1)?;
            if most < bearer.beaten_at.0.into() {
                return Err(formula
                    .fault(&format!(
                        "comes to {most}, and it takes {} to beat {}",
                        bearer.beaten_at.0, bearer.name
                    ))
                    .advise("give no less than the wounds that beat a fighter"));
            }
            kind.most_wounds = Some(Wounds(most as u32));
        }
        let shared = language.triggers.entries().iter().map(|each| Held::always(each, &each.name));
        let named =
            language.rests.iter().flatten().chain(&language.defeat).map(|rule| Held::always(rule, ""));
        let shared = Vec::from_iter(shared.chain(named));
        for held in shared.iter().chain(bearer.held.iter().filter(|held| held.condition.is_none())) {
            self.add_trigger(held, bearer, &mut kind)?;
        }
        for held in &bearer.actions {
            let action = self.rule(held, bearer, &mut kind)?;
            kind.tactics.extend(action.map(|action| Tactic { when: None, action: Some(action) }));
        }
        let mut bound: Vec<(&Arc<Rule<G>>, Option<RuleId>)> = Vec::new();
        for line in &bearer.sheet.tactics {
            let when = line.when.as_ref().map(|when| self.specialised(when, bearer, 1)).transpose()?;
            let Some((name, rule)) = &line.action else {
                kind.tactics.push(Tactic { when, action: None });
                continue;
            };
            // An action that two lines name has one count of its uses.
            if bound.iter().all(|(earlier, _)| !Arc::ptr_eq(earlier, rule)) {
                bound.push((rule, self.rule(&Held::always(rule, name), bearer, &mut kind)?));
            }
            let action = bound.iter().find(|(earlier, _)| Arc::ptr_eq(earlier, rule)).and_then(|&(_, id)| id);
            kind.tactics.extend(action.map(|action| Tactic { when, action: Some(action) }));
        }
        Ok(kind)
    }

    fn counters(&mut self, bearer: &Bearer<G>) -> Result<Vec<Counter>> {
        let terms = self.terms;
        let declared = terms.counters.entries().iter().map(|each| (&each.name, each.renews, false));
        let declared =
            declared.chain(terms.conditions.entries().iter().map(|each| (&each.name, each.renews(), true)));
        let mut counters = Vec::new();
        for ((name, renews, has_clock), bounds) in declared.zip(&self.language.bounds) {
            let [start, least, most] = bounds.each_ref().map(|bound| self.constant(bound, bearer, 1));
            let given = bearer.sheet.starts.iter().find(|(slot, _)| usize::from(*slot) == counters.len());
            let (start, least, most) = (given.map_or(start, |(_, start)| Ok(start.value))?, least?, most?);
            if !(least..=most).contains(&start) {
                return Err(Error::new(format!(
                    "{}'s {name} starts at {start}, and must be from {least} to {most}",
                    bearer.name
                ))
                .advise("change its `start`, `least` or `most`")
                .at(given.map_or(bounds[0].place(), |(_, start)| &start.place)));
            }
            let counter = Counter {
                name: name.clone(),
                start: start as i32,
                least: least as i32,
                most: most as i32,
                renews,
                supply: (!has_clock).then(|| name.clone()),
                origin: 0,
            };
            let clock = has_clock.then(|| Counter { most: i32::MAX, ..counter.clone() });
            counters.extend([counter].into_iter().chain(clock));
        }
        counters.extend(bearer.counters.iter().cloned());
        Ok(counters)
    }

    /// Or traits.
    fn add_trigger(&mut self, held: &Held<G>, bearer: &Bearer<G>, kind: &mut Kind) -> Result<()> {
        let Some(id) = self.rule(held, bearer, kind)? else { return Ok(()) };
        let script = &held.rule.script;
        kind.traits.extend(script.traits.as_ref().map(|_| id));
        kind.moments = kind.moments.and(script.moments);
        for (_, triggers) in
            Moment::all().zip(&mut kind.triggers).filter(|(moment, _)| script.moments.has(*moment))
        {
            triggers.push(id);
        }
        kind.plays_while_down |= script.even_if_down && script.moments.meets(program::Moments::OF_TIME);
        Ok(())
    }

    /// None if it can never fire.
    fn rule(&mut self, held: &Held<G>, bearer: &Bearer<G>, kind: &mut Kind) -> Result<Option<RuleId>> {
        let (script, written) = (&held.rule.script, &held.rule.formulas);
        if !self.occasion.allows(script.moments) {
            return Ok(None);
        }
        let name = script.name.as_ref().unwrap_or(&held.giver);
        let label = if script.traits.is_none() { self.labels.insert_full(name.clone()).0 as u32 } else { 0 };
        let formulas = written.iter().map(|formula| self.specialised(formula, bearer, held.level));
        let formulas = formulas.collect::<Result<Vec<_>>>()?;
        let in_force = held.only_while.as_ref().map(|word| {
            let word = Name { of_other: false, word: Word::Game(word.clone()) };
            self.specialised(&Formula::name(word, &script.place, name), bearer, held.level)
        });
        let both = in_force
            .transpose()?
            .into_iter()
            .chain(script.when.map(|when| formulas[usize::from(when)].clone()));
        let when = both.reduce(|first, second| program::Formula::combine(Op::And, first, second));
        let mut amount = |id: u16| match self.constant(&written[usize::from(id)], bearer, held.level)? {
            amount @ 0.. => Ok(amount as i32),
            amount => {
                Err(written[usize::from(id)].fault(&format!("comes to {amount}")).advise("give 0 or more"))
            }
        };
        let mut spends = Vec::new();
        for &(slot, id) in &script.spends {
            spends.push((slot, amount(id)?));
        }
        let uses = script.uses.map(|(uses, renews)| amount(uses).map(|uses| (uses, renews))).transpose()?;
        if when.as_ref().is_some_and(|when| when.constant() == Some(0))
            || uses.is_some_and(|(uses, _)| uses == 0)
        {
            return Ok(None);
        }
        if let Some((uses, renews)) = uses {
            spends.push((kind.counters.len() as Slot, 1));
            let counter = Counter::stock(format!("uses of {name}"), uses, renews);
            kind.counters.push(Counter {
                supply: Some(name.clone()),
                origin: script.place.span.start,
                ..counter
            });
        }
        self.rules.push(program::Rule {
            script: script.clone(),
            when: when.filter(|when| when.constant().is_none()),
            condition: held.condition.map(|at| self.terms.condition_slot(at)),
            formulas,
            spends,
            label,
        });
        Ok(Some(self.rules.len() as RuleId - 1))
    }

    fn specialised(
        &mut self,
        formula: &Formula<G>,
        bearer: &Bearer<G>,
        level: i64,
    ) -> Result<program::Formula> {
        formula.substitute(&mut |&Name { of_other, ref word }| {
            let word = match word.shared() {
                Ok(Word::Reading(reading)) => match self.occasion.read(reading) {
                    Some(value) => return Ok(Substitute::Number(value.into())),
                    None => Word::Reading(reading),
                },
                Ok(word) => word,
                Err(own) => {
                    if let Some(value) = (bearer.fixed)(own, level).filter(|_| !of_other) {
                        return Ok(Substitute::Number(value));
                    }
                    self.words.push(own.clone());
                    Word::Game(self.words.len() as u32 - 1)
                }
            };
            Ok(Substitute::Name(Name { of_other, word }))
        })
    }

    fn constant(&mut self, formula: &Formula<G>, bearer: &Bearer<G>, level: i64) -> Result<i64> {
        let formula = self.specialised(formula, bearer, level)?;
        if formula.mentions(|_| true) {
            return Err(formula
                .fault(&format!("could change for {} during a fight", bearer.name))
                .advise("use numbers, and figures that the fighter's own sheet fixes"));
        }
        formula.value(|_| 0)
    }

    /// In a day, a condition that outlasts a fight may have been applied in an earlier step.
    fn first_applied_besides(&self, known: &BTreeSet<Slot>) -> Option<Slot> {
        let applied = self.rules.iter().flat_map(|rule| rule.script.verbs()).filter_map(|verb| match verb {
            Verb::Apply { condition, .. } => Some(*condition),
            _ => None,
        });
        let conditions = self.terms.conditions.entries().iter().enumerate();
        let lasting =
            conditions.filter(|(_, each)| self.occasion.is_in_a_day() && each.renews() > Renewal::Fight);
        applied.chain(lasting.map(|(at, _)| self.terms.condition_slot(at))).find(|slot| !known.contains(slot))
    }

    /// Everyone has every counter of the rulebook, but it is a supply only for those whose own rules draw on it.
    fn name_only_own_supplies(&self, kind: &mut Kind) {
        let actions = kind.tactics.iter().filter_map(|tactic| tactic.action.as_ref());
        let rules = kind.triggers.iter().flatten().chain(actions).map(|&id| &self.rules[id as usize]);
        let drawn_on = BTreeSet::from_iter(rules.flat_map(|rule| {
            let changed = rule.script.verbs().filter_map(|verb| match *verb {
                Verb::Change(_, Cell::Slot(Whom::Owner, slot)) => Some(slot),
                _ => None,
            });
            rule.spends.iter().map(|&(slot, _)| slot).chain(changed)
        }));
        for (slot, counter) in (0..self.terms.shared_slots()).zip(&mut kind.counters) {
            counter.supply.take_if(|_| !drawn_on.contains(&slot));
        }
    }

    /// By `order`. Equals stay as they were written: the rules for everyone, the fighter's own, and then those of conditions.
    fn put_in_order(&self, kind: &mut Kind) {
        for rules in kind.triggers.iter_mut().chain([&mut kind.traits]) {
            rules
                .sort_by_key(|&id| (self.rules[id as usize].script.order, self.rules[id as usize].condition));
        }
    }
}
