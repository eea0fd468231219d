//! What a fighter's sheet says in the rule language: counters, and the lines of tactics that name an action.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{
    Dialect, Language,
    formulas::{Formula, Scope},
    rule::Rule,
    terms::LARGEST_COUNT,
};
use crate::{
    engine::program::Slot,
    error::{Error, Result},
    scenario::{Many, Node, Spanned, Value, Within, names},
};

/// A turn remembers which of them it has taken in one word.
const MOST_LINES: usize = 50;

#[derive(Clone)]
pub(in crate::systems) struct SheetRules<G> {
    /// In place of the rulebook's.
    pub(super) starts: Vec<(Slot, Spanned<i64>)>,
    pub(super) tactics: Vec<ActionTactic<G>>,
}

#[derive(Clone)]
pub(super) struct ActionTactic<G> {
    pub when: Option<Formula<G>>,
    /// With its name. None for the game's usual turn.
    pub action: Option<(String, Arc<Rule<G>>)>,
}

impl<G: Clone> SheetRules<G> {
    /// Also gives the sheet's `tactics` without those lines, for the game to read.
    pub fn read(
        sheet: &Node,
        key: &str,
        language: &Language<G>,
        game: &dyn Dialect<Name = G>,
    ) -> Result<(Self, Option<Node>)> {
        let counters = sheet.get("counters").map(Node::read).transpose()?;
        let counters: IndexMap<Spanned<String>, Spanned<Within<{ -LARGEST_COUNT }, LARGEST_COUNT>>> =
            counters.unwrap_or_default();
        let starts = Error::gather(counters.iter().map(|(id, start)| {
            Ok((
                game.terms().counters.find(id)? as Slot,
                Spanned { value: start.0, place: start.place.clone() },
            ))
        }))?;
        let mut rules = Self { starts, tactics: Vec::new() };
        let Some(tactics) = sheet.get("tactics").filter(|tactics| !matches!(tactics.value, Value::Text(_)))
        else {
            return Ok((rules, sheet.get("tactics").cloned()));
        };
        let is_games = |line: &Node| {
            let action = line.get("action").map(|action| action.read::<String>().unwrap_or_default());
            action.is_none_or(|action| names::position(&action, game.own_actions().iter().copied()).is_some())
        };
        let (others, own): (Vec<_>, Vec<_>) = tactics.read::<Many<Node>>()?.0.into_iter().partition(is_games);
        if let Some(extra) = own.get(MOST_LINES) {
            return Err(Error::new(format!("tactics can name {MOST_LINES} actions at most")).at(&extra.place));
        }
        rules.tactics = Error::gather(own.iter().map(|line| ActionTactic::read(line, key, language, game)))?;
        Ok((rules, Some(Node { value: Value::List(others), ..tactics.clone() })))
    }

    /// The game's own names that the lines and their actions use.
    pub fn own_names(&self) -> impl Iterator<Item = &G> {
        let names = self.tactics.iter().filter_map(|line| line.when.as_ref()).flat_map(Formula::names);
        names
            .filter_map(|name| name.word.shared::<()>().err())
            .chain(self.actions().flat_map(|rule| rule.own_names()))
    }

    pub fn actions(&self) -> impl Iterator<Item = &Arc<Rule<G>>> {
        self.tactics.iter().filter_map(|line| Some(&line.action.as_ref()?.1))
    }
}

impl<G: Clone> ActionTactic<G> {
    fn read(line: &Node, key: &str, language: &Language<G>, game: &dyn Dialect<Name = G>) -> Result<Self> {
        let id: Spanned<String> = line.get("action").unwrap_or(line).read()?;
        let action = match language.actions.position(&id) {
            Some(at) => Some((language.actions[at].name.clone(), language.actions[at].item.clone())),
            None if names::fold(&id) == "attack" => None,
            None => {
                let known = language
                    .actions
                    .ids()
                    .chain(["attack"].into_iter().filter(|_| game.own_actions().is_empty()));
                return Err(names::unknown("action", &id, known.chain(game.own_actions().iter().copied()))
                    .at(&id.place));
            }
        };
        if let Some((other, node)) =
            line.table()?.iter().find(|(key, _)| !["when", "action"].contains(&key.as_str()))
        {
            return Err(Error::new(format!("a line that names an action cannot have `{other}`"))
                .advise("it can have `when`; give anything else a line of its own")
                .at(&node.key_place));
        }
        let when =
            line.get("when").map(|when| Scope::outside(game).formula(when, &format!("{key}.tactics.when")));
        Ok(Self { when: when.transpose()?, action })
    }
}
