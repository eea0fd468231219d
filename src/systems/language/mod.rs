//! The rule language: counters, conditions, triggers and actions, in the same words for every game that has it.
//!
//! A game gathers the [`Terms`], reads its own entries and the [`Language`] with them, and for each fight [binds](bind) what
//! its fighters have into a [`Program`](crate::engine::program::Program). What a condition adds to a roll is said in the
//! game's own effects, so the game reads that part.

mod bind;
mod catalog;
mod formulas;
mod rests;
mod rule;
mod schema;
mod sheet;
mod steps;
mod terms;
mod verbs;

use std::sync::Arc;

use self::formulas::{Formula, Scope};
pub(super) use self::{
    bind::{Bearer, Bound, Held, bind},
    catalog::rules_of_first,
    formulas::only_in_rules,
    rests::Remedy,
    rule::{Giver, LISTED_TRIGGER_KEYS, Rule, allow_only_a_trigger, read_effect, rule_keys},
    schema::{condition_keys, effect_keys, rules_keys, sheet_keys, tactics_line},
    sheet::SheetRules,
    terms::{CONDITION_KEYS, Terms},
};
use crate::{
    engine::program::{Departure, Moment, Moments, Script, Step, Verb, Whom},
    error::{Error, Result},
    scenario::{Node, Spanned, formula::Definitions, shelf::Shelf},
};

/// The tables of a scenario that belong to the language.
pub(super) const SECTIONS: [&str; 6] = ["counters", "conditions", "triggers", "actions", "tests", "rests"];

/// Its keys under `[rules]`.
pub(super) const RULES: [&str; 5] =
    ["actions", "initiative_once", "most_wounds", "beaten_when", "damage_types"];

/// What the language needs to know of a game.
pub(super) trait Dialect {
    type Name: Clone;

    fn terms(&self) -> &Terms;

    fn definitions(&self) -> &Definitions;

    /// One of the game's own names, with no `foe.` before it.
    fn own_name(&self, text: &str) -> Result<Self::Name>;

    /// Whether the designer has given this key of an effect another meaning, which then stands.
    fn has_taken(&self, _key: &str) -> bool {
        false
    }

    fn degree(&self, id: &str) -> Result<u16>;

    /// The number, from 1, by which the game knows a weapon that an attack is made `with`.
    fn weapon(&self, id: &Spanned<String>) -> Result<u16>;

    /// The number and the name of a condition that the game keeps itself, so that its fastest engines can play it.
    fn own_condition(&self, _id: &str) -> Option<(u16, String)> {
        None
    }

    /// The values of `action` in a line of tactics that the game itself follows.
    fn own_actions(&self) -> &[&str] {
        &[]
    }
}

/// The rules that a rulebook writes for everyone. `G` is the type of the game's own names.
pub(super) struct Language<G> {
    pub triggers: Shelf<Arc<Rule<G>>>,
    pub actions: Shelf<Arc<Rule<G>>>,
    /// What each kind of rest does to everyone, if it says.
    rests: Vec<Option<Arc<Rule<G>>>>,
    /// For each condition, its roll to end, if it has one.
    endings: Vec<Option<Arc<Rule<G>>>>,
    /// The start, the least and the most of each counter, and then of each condition.
    bounds: Vec<[Formula<G>; 3]>,
    budget: Option<Formula<G>>,
    most_wounds: Option<Formula<G>>,
    defeat: Option<Arc<Rule<G>>>,
    initiative_once: bool,
}

impl<G: Clone> Language<G> {
    pub fn read(scenario: &Node, game: &dyn Dialect<Name = G>) -> Result<Self> {
        let terms = game.terms();
        terms.check_names(game)?;
        let rule = |key: &str| scenario.get("rules")?.get(key);
        let formula = |key: &str| {
            rule(key).map(|node| Scope::outside(game).formula(node, &format!("rules.{key}"))).transpose()
        };
        let triggers = terms.triggers.read(|entry| Rule::trigger_entry(entry, game).map(Arc::new));
        let actions = terms.actions.read(|entry| Rule::action(entry, game).map(Arc::new));
        let endings: Result<Vec<_>> = Error::gather(
            terms.conditions.entries().iter().map(|entry| Ok(Rule::ending(entry, game)?.map(Arc::new))),
        );
        let rests: Result<Vec<_>> = Error::gather(
            (0..)
                .zip(terms.rests.entries())
                .map(|(kind, entry)| Ok(Rule::rest(entry, kind, game)?.map(Arc::new))),
        );
        let bounds = terms.bounds(game);
        let tests = terms.check_tests(game);
        let [budget, most_wounds, beaten_when] = ["actions", "most_wounds", "beaten_when"].map(formula);
        let initiative_once = rule("initiative_once").map_or(Ok(false), Node::read);
        Error::any_of([
            triggers.as_ref().err(),
            actions.as_ref().err(),
            endings.as_ref().err(),
            rests.as_ref().err(),
            bounds.as_ref().err(),
            tests.as_ref().err(),
            budget.as_ref().err(),
            most_wounds.as_ref().err(),
            beaten_when.as_ref().err(),
            initiative_once.as_ref().err(),
        ])?;
        Ok(Self {
            triggers: triggers?,
            actions: actions?,
            endings: endings?,
            rests: rests?,
            bounds: bounds?,
            budget: budget?,
            most_wounds: most_wounds?,
            defeat: beaten_when?.map(|when| Arc::new(defeat(when))),
            initiative_once: initiative_once?,
        })
    }
}

/// `rules.beaten_when`, as a trigger on any change to its owner.
fn defeat<G>(when: Formula<G>) -> Rule<G> {
    let script = Script {
        name: Some("beaten_when".into()),
        moments: Moments::only(Moment::Changed).and(Moments::only(Moment::FightStart)),
        when: Some(0),
        blocks: vec![vec![Step { amount: None, verb: Verb::Leave(Whom::Owner, Departure::Beaten) }]],
        ..Script::at(when.place())
    };
    Rule { script: Arc::new(script), formulas: vec![when] }
}
