//! The rules that a designer wrote, checked and made ready for one match-up.
//!
//! A game describes its plain round through [`Rules`](super::rules::Rules). A program adds the designer's triggers
//! and actions to that round. All that it remembers is one row of bounded whole numbers for each fighter, and it has
//! no recursion of its own, so the states of a fight can be counted.

mod moment;
mod occasion;
mod script;
mod words;

use std::sync::Arc;

pub(crate) use self::{
    moment::{Moment, Moments, Renewal},
    occasion::Occasion,
    script::{
        Aim, BlockId, Cell, Change, Departure, FormulaId, Group, MOST_DAMAGE_TYPES, MOST_REPEATS, Script,
        Step, Traits, Verb, Whom,
    },
    words::{DamageType, Fact, Name, Reading, Readings, Slot, Word},
};
use super::quantities::Wounds;
use crate::scenario::formula;

/// The game's own names are places in a list that the game keeps for the fight.
pub(crate) type Formula = formula::Formula<Name<u32>>;

/// A place in [`Program::rules`].
pub(crate) type RuleId = u32;

#[derive(Default)]
pub(crate) struct Program {
    pub rules: Vec<Rule>,
    /// For each kind of fighter; empty if the plain round says all that happens.
    pub kinds: Vec<Kind>,
    pub conditions: Vec<Condition>,
    pub damage_types: Vec<String>,
    /// What the game's own formulas read of the fighters' rows.
    pub read_by_game: Vec<Reading>,
    /// The names under which firings are counted. Copies of a rule share one.
    pub labels: Vec<String>,
    /// The order of the first round holds for the whole fight.
    pub initiative_once: bool,
    pub occasion: Occasion,
}

/// A trigger or an action as one kind of fighter has it, with that fighter's fixed figures worked in.
pub(crate) struct Rule {
    pub script: Arc<Script>,
    /// By [`FormulaId`].
    pub formulas: Vec<Formula>,
    /// The script's own `when`, and that whatever gives the rule is in force.
    pub when: Option<Formula>,
    /// The condition that gives the rule, if one does.
    pub condition: Option<Slot>,
    /// What one use takes from the owner's row, its own count of uses included.
    pub spends: Vec<(Slot, i32)>,
    /// A place in [`Program::labels`].
    pub label: u32,
}

/// The rules of one kind of fighter.
#[derive(Default)]
pub(crate) struct Kind {
    /// By slot.
    pub counters: Vec<Counter>,
    /// For each moment, in the order in which they are tried.
    pub triggers: [Vec<RuleId>; Moment::COUNT],
    /// The moments that have any.
    pub moments: Moments,
    pub traits: Vec<RuleId>,
    pub tactics: Vec<Tactic>,
    /// The actions in a turn.
    pub budget: Option<Formula>,
    /// Wounds past this are lost.
    pub most_wounds: Option<Wounds>,
    pub plays_while_down: bool,
}

/// One number of a fighter's row.
#[derive(Clone, Debug)]
pub(crate) struct Counter {
    pub name: String,
    pub start: i32,
    pub least: i32,
    pub most: i32,
    /// When it goes back to `start`.
    pub renews: Renewal,
    /// What results call it, if they are to say how much of it is spent.
    pub supply: Option<String>,
    /// For a count of uses, where its rule is written, which tells it from others of the same name.
    pub origin: usize,
}

impl Counter {
    /// Whether results say how much of it is spent. What comes back within a fight is not worth telling.
    #[inline]
    pub fn is_supply(&self) -> bool {
        self.renews >= Renewal::Fight && self.start > self.least && self.supply.is_some()
    }

    /// One that starts full, and is used up.
    pub fn stock(name: String, count: i32, renews: Renewal) -> Self {
        Self { supply: Some(name.clone()), name, start: count, least: 0, most: count, renews, origin: 0 }
    }
}

/// A line of tactics that names an action.
pub(crate) struct Tactic {
    pub when: Option<Formula>,
    /// None for the game's usual turn.
    pub action: Option<RuleId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Condition {
    /// Its value, which is 0 while it is off. The next slot has the time that it has left, or 0 for no limit.
    pub slot: Slot,
    /// When its time goes down by one.
    pub until: Moment,
    pub stacks: Stacking,
    /// Its bearer takes no action, and pays for no trigger.
    pub helpless: bool,
    pub outlasts_a_fall: bool,
}

/// What becomes of a condition's value when it is applied again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Stacking {
    #[default]
    Highest,
    Add,
    Replace,
}

impl Program {
    /// Whether the game's plain round says all that happens.
    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    /// What the game reads of a kind of fighter who faces one foe as a fight opens.
    pub fn opening_readings(&self, kind: usize) -> Vec<(Reading, i32)> {
        let start =
            |slot: Slot| self.kinds[kind].counters.get(usize::from(slot)).map_or(0, |each| each.start);
        let each = self.read_by_game.iter().map(|&reading| match reading {
            Reading::Value(slot) => (reading, start(slot)),
            _ => (reading, (reading == Reading::Foes).into()),
        });
        each.collect()
    }

    /// Every formula that may be worked out for a kind of fighter, with its rule if it has one.
    pub fn formulas(&self, kind: usize) -> impl Iterator<Item = (&Formula, Option<&Rule>)> {
        self.kinds.get(kind).into_iter().flat_map(|kind| {
            let actions = kind.tactics.iter().filter_map(|tactic| tactic.action.as_ref());
            let rules = kind.triggers.iter().flatten().chain(&kind.traits).chain(actions);
            let of_rules = rules.map(|&id| &self.rules[id as usize]).flat_map(|rule| {
                rule.formulas.iter().chain(&rule.when).map(move |formula| (formula, Some(rule)))
            });
            let others = kind.tactics.iter().filter_map(|tactic| tactic.when.as_ref()).chain(&kind.budget);
            of_rules.chain(others.map(|formula| (formula, None)))
        })
    }

    pub fn all_formulas(&self) -> impl Iterator<Item = (&Formula, Option<&Rule>)> {
        (0..self.kinds.len()).flat_map(|kind| self.formulas(kind))
    }

    /// The condition whose value is in this slot, if any.
    pub fn condition_in(&self, slot: Slot) -> Option<&Condition> {
        self.conditions.iter().find(|condition| condition.slot == slot)
    }
}
