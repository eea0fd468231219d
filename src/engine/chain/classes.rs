//! Which wounds, rounds, dice and damage the written rules can tell apart.
//!
//! If the only rule that reads the margin asks whether `margin >= 15`, then all margins fall into two classes, and one
//! of each can stand for the rest. A name that is used in arithmetic has a class for every value.

use std::collections::BTreeSet;

use crate::engine::{
    interpreter::{Blow, Interpreter},
    program::{Cell, Fact, Formula, Moments, Name, Program, Rule, Verb, Word},
    quantities::Who,
    rules::Rules,
};

/// The values at which a new class starts, ascending; none if every value is a class of its own.
pub(super) struct Classes(Option<Vec<i64>>);

impl Classes {
    fn of<'a>(formulas: impl Iterator<Item = &'a Formula>, is_it: impl Fn(&Name<u32>) -> bool) -> Self {
        let steps = formulas.map(|formula| formula.steps(&is_it, |_| None)).collect::<Option<Vec<_>>>();
        Self(steps.map(|steps| BTreeSet::from_iter(steps.concat()).into_iter().collect()))
    }

    fn with(self, start: i64) -> Self {
        Self(
            self.0.map(|starts| BTreeSet::from_iter(starts.into_iter().chain([start])).into_iter().collect()),
        )
    }

    /// The value that stands for this one's class.
    pub fn standing_for(&self, value: i64) -> i64 {
        let Some(starts) = &self.0 else { return value };
        match starts.partition_point(|&start| start <= value) {
            0 => starts.first().map_or(0, |first| first - 1),
            classes => starts[classes - 1],
        }
    }
}

/// The classes of the figures of a blow.
pub(super) struct BlowClasses {
    /// As the attack is rolled.
    pub natural: Classes,
    pub margin: Classes,
    /// For what is read once the damage has been taken: the natural roll, the margin and the damage.
    afterwards: [Classes; 3],
    reads_types: bool,
}

impl BlowClasses {
    pub fn new(program: &Program) -> Self {
        let all = || program.all_formulas().map(|(formula, _)| formula);
        let is_late = |rule: &Rule| rule.script.moments.meets(Moments::AFTER_DAMAGE);
        let late = || {
            program.all_formulas().filter(|(_, rule)| rule.is_some_and(is_late)).map(|(formula, _)| formula)
        };
        let regrades = |verb: &Verb| matches!(verb, Verb::Change(_, Cell::Margin) | Verb::Outcome(_));
        let is_regraded = program.rules.iter().any(|rule| rule.script.verbs().any(regrades));
        let rolled =
            |fact| if is_regraded { Classes(None) } else { Classes::of(all(), |name| name.is(fact)) };
        let is_type = |name: &Name<u32>| matches!(name.word, Word::DamageOf(_));
        Self {
            natural: rolled(Fact::Natural),
            margin: rolled(Fact::Margin),
            afterwards: [
                Classes::of(late(), |name| name.is(Fact::Natural)),
                Classes::of(late(), |name| name.is(Fact::Margin)),
                Classes::of(late(), |name| name.is(Fact::Damage) || is_type(name)).with(1),
            ],
            reads_types: late().any(|formula| formula.mentions(is_type)),
        }
    }

    /// Forgets all of a blow that no rule can read once its damage has been taken.
    pub fn forget(&self, blow: &mut Blow) {
        let [natural, margin, damage] = &self.afterwards;
        (blow.natural, blow.margin) = (natural.standing_for(blow.natural), margin.standing_for(blow.margin));
        (blow.damage, blow.bonus) = (damage.standing_for(blow.damage), 0);
        for part in &mut blow.by_type {
            *part = if self.reads_types { damage.standing_for((*part).into()) as i32 } else { 0 };
        }
    }
}

/// Every round after this one is played alike.
pub(super) fn last_distinct_round(rules: &dyn Rules) -> u32 {
    let formulas = rules.program().all_formulas().map(|(formula, _)| formula);
    let limit = rules.round_limit();
    let starts = Classes::of(formulas, |name| name.is(Fact::Round)).0.unwrap_or_else(|| vec![limit.into()]);
    let last = starts.into_iter().filter(|&start| start <= limit.into()).fold(1, i64::max);
    rules.last_distinct_round().max(last as u32).min(limit)
}

/// Where each band of a duellist's wounds starts, and then one more than the worst wounds.
pub(super) fn bands(rules: &dyn Rules, interpreter: &Interpreter, side: usize) -> Vec<u32> {
    let (fighter, worst) = (&rules.roster()[side], interpreter.worst_wounds(side as Who).0);
    let mut starts = BTreeSet::from_iter(fighter.bands.iter().map(|wounds| wounds.0));
    starts.extend([fighter.beaten_at.0, worst, worst + 1]);
    let all = i64::from(fighter.least_wounds().0)..=worst.into();
    for owner in 0..2 {
        for (formula, rule) in rules.program().formulas(rules.roster()[owner].kind) {
            let may_be_own = rule.is_some_and(|rule| !rule.script.aims_only_at_foes());
            let is_about = |name: &Name<u32>| name.of_other == (owner != side) || name.of_other && may_be_own;
            for fact in [Fact::Wounds, Fact::Health] {
                let Some(steps) = formula.steps(|name| name.is(fact) && is_about(name), |_| None) else {
                    starts.extend(
                        fighter.least_wounds().0..=if fact == Fact::Health {
                            fighter.beaten_at.0
                        } else {
                            worst
                        },
                    );
                    continue;
                };
                let wounds = |step| {
                    if fact == Fact::Health { i64::from(fighter.beaten_at.0) + 1 - step } else { step }
                };
                starts.extend(
                    steps.into_iter().map(wounds).filter(|step| all.contains(step)).map(|step| step as u32),
                );
            }
        }
    }
    starts.into_iter().collect()
}
