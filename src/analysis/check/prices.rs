//! Checks on price verdicts.
//!
//! A verdict rests on a fit through hundreds of duels, and no bound is known on the chance that sampling flips it.
//! So a check plays them all exactly, whatever engine its other fights use.

use indexmap::{IndexMap, map::Entry};

use super::{
    Rating,
    baseline::{Key, VERDICT},
    planned::{Planned, Source},
};
use crate::{
    analysis::{
        price::{Ground, Item, LeftOut, Question, verdicts},
        settings::{Engine, Progress, Settings},
    },
    error::{Error, Result},
    scenario::{
        checks::{Flaw, PriceCheck},
        gauntlet::PriceKeys,
        names,
    },
    systems::Scenario,
};

/// One scenario's prices, each kind worked out once.
pub(super) struct PriceList<'a> {
    scenario: &'a Scenario,
    kinds: IndexMap<String, Vec<Item>>,
}

impl<'a> PriceList<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        Self { scenario, kinds: IndexMap::new() }
    }

    /// A result for each item, excepted or not, since a baseline watches them all.
    pub fn rate(&mut self, name: &str, check: &PriceCheck, progress: &dyn Progress) -> Result<Vec<Planned>> {
        let keys = PriceKeys { kind: Some(check.kind.clone()), item: None, gauntlet: None };
        let question = Question::new(self.scenario, &keys)?;
        let excepted: Vec<_> = Error::gather(check.except.iter().map(|name| question.id_of(name)))?;
        let items = match self.kinds.entry(names::fold(&check.kind)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => {
                let exact = Settings { engine: Engine::Exact, ..Settings::default() };
                let advice =
                    "a check of prices never samples, so each duel of its [gauntlet] must be small enough";
                unknown.insert(verdicts(&question, &exact, progress).map_err(|error| error.advise(advice))?)
            }
        };
        let is_held = |item: &Item| !excepted.contains(&item.id.as_str());
        if !items.iter().any(is_held) {
            return Err(Error::new("no item is left to check").advise("take some out of `except`"));
        }
        let result = |item: &Item| {
            let has = |flaw: &Flaw| flaws(item).any(|word| word == flaw.word());
            let is_forbidden = is_held(item) && check.forbid.iter().any(has);
            let might_have = |flaw: &Flaw| match item.ground {
                Ground::Doubt(way) => way.name() == flaw.word(),
                Ground::NoRate => matches!(flaw, Flaw::Overpriced | Flaw::Underpriced),
                Ground::LeftOut(LeftOut::Unusable) => question.is_for_everyone() && item.price.is_some(),
                _ => false,
            };
            Planned {
                key: Key { check: name.into(), of: Some(item.id.clone()), metric: VERDICT.into() },
                subject: item.id.clone(),
                source: Source::Rating(Rating {
                    words: rating(item),
                    reason: item.reason.clone(),
                    is_forbidden,
                    might_be_forbidden: is_held(item) && check.forbid.iter().any(might_have),
                    forbid: check.forbid.clone(),
                }),
            }
        };
        Ok(items.iter().map(result).collect())
    }
}

fn flaws(item: &Item) -> impl Iterator<Item = &'static str> {
    [item.verdict.name()].into_iter().chain((!item.dominated_by.is_empty()).then(|| Flaw::Dominated.word()))
}

/// "overpriced and dominated". Baselines keep these words, so they must not change.
pub(crate) fn rating(item: &Item) -> String {
    Vec::from_iter(flaws(item)).join(" and ")
}
