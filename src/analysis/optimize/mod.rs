//! What is the most broken legal build?

mod bench;
mod climb;
mod plan;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use indexmap::IndexMap;
use rayon::prelude::*;

use self::{
    bench::{Bench, Picks, mean_score},
    climb::{choice_of, climb},
};
use super::{
    estimate::Estimate,
    scores::{Outcome, ROUNDING, engine_of},
    settings::{Engine, Progress, Settings},
};
use crate::{
    error::{Error, Result},
    scenario::{Node, Spanned},
    systems::{
        Account, Scenario, Sheet,
        workshop::{Build, Role, Workshop},
    },
};

/// A space is listed in full if it has no more combinations than this, and no more legal builds than this.
const MOST_COMBINATIONS: usize = 50_000;
const MOST_LISTED: usize = 500;
/// The most fights of a build against a foe in a search that is not exhaustive, and the same by dice.
const SEARCH_TRIALS: u64 = 50_000;
const SEARCH_ROLLS: u64 = 2_000;
/// How many more builds are scored afresh than are asked for.
const SPARE_FINALISTS: usize = 15;

/// A search that has been read and found sound.
pub(crate) struct Problem<'a> {
    scenario: &'a Scenario,
    pub workshop: Box<dyn Workshop + 'a>,
    /// One or more.
    pub foes: Vec<Sheet>,
    /// The most that may be spent, however rich the rules let a character be.
    money: Option<f64>,
}

impl<'a> Problem<'a> {
    /// Every build has the keys of `fixed`. With no `foes`, those of the scenario's gauntlet or else the game's.
    pub fn new(
        scenario: &'a Scenario,
        fixed: &Node,
        foes: &[Spanned<String>],
        money: Option<f64>,
    ) -> Result<Self> {
        let workshop = scenario.system().workshop(fixed)?;
        let own = scenario.questions().gauntlet.as_ref().and_then(|gauntlet| gauntlet.foes.as_ref());
        let foes = match own.filter(|_| foes.is_empty()).map_or(foes, |own| own) {
            [] => workshop.champions().to_vec(),
            names => Error::gather(names.iter().map(|name| scenario.sheet(name)))?,
        };
        let foes = IndexMap::<_, _>::from_iter(foes.into_iter().map(|foe| (foe.name.clone(), foe)));
        Ok(Self { scenario, workshop, foes: foes.into_values().collect(), money })
    }

    /// Every legal build, if there are few.
    fn listing(&self) -> Option<Vec<Picks>> {
        let sizes = Vec::from_iter(self.workshop.slots().iter().map(|slot| slot.choices.len()));
        let count =
            sizes.iter().try_fold(1, |count, size| Some(count * size).filter(|&n| n <= MOST_COMBINATIONS))?;
        let picks = |mut nth: usize| {
            Picks::from_iter(sizes.iter().map(|size| {
                let pick = nth % size;
                nth /= size;
                pick
            }))
        };
        let mut legal: Vec<_> =
            (0..count).into_par_iter().map(picks).filter(|picks| self.is_legal(picks)).collect();
        let mut seen = HashSet::new();
        legal.retain(|picks| seen.len() > MOST_LISTED || seen.insert(self.sheet(picks).node.to_string()));
        (legal.len() <= MOST_LISTED).then_some(legal)
    }

    /// Why nothing was found, as far as the plainest build shows.
    fn dead_end(&self) -> Error {
        match self.account(&vec![0; self.workshop.slots().len()]) {
            Err(error) => error,
            Ok(account) => {
                Error::new(format!("no legal build was found. {}", account.problems.join(" ")).trim())
                    .advise("raise the budget, or fix fewer keys")
            }
        }
    }
}

pub(crate) struct Optimum {
    /// The engine that scored the finalists.
    pub engine: Engine,
    /// Whether every legal build was tried.
    pub is_exhaustive: bool,
    /// How many builds were tried, legal or not.
    pub tried: usize,
    /// The strongest first. There is at least one.
    pub builds: Vec<Finalist>,
    /// The best score found in each calling, the highest first.
    pub callings: Vec<(String, Estimate)>,
}

pub(crate) struct Finalist {
    pub build: Build,
    pub account: Account,
    /// Against each foe.
    pub outcomes: Vec<Outcome>,
    /// Wins plus half the draws, averaged over the foes.
    pub score: Estimate,
}

/// The best `count` builds that differ in a fight.
pub(crate) fn optimize(
    problem: &Problem,
    count: usize,
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Optimum> {
    optimize_among(problem, problem.listing(), count, settings, progress)
}

fn optimize_among(
    problem: &Problem,
    listing: Option<Vec<Picks>>,
    count: usize,
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Optimum> {
    // The search has dice of its own, so that a build that was lucky there has no edge in the final.
    let apart = Settings { seed: !settings.seed, ..*settings };
    let cheap = match settings.engine {
        Engine::Dice => Settings { trials: settings.trials.min(SEARCH_ROLLS), ..apart },
        _ => Settings { engine: Engine::Simulate, trials: settings.trials.min(SEARCH_TRIALS), ..apart },
    };
    let mut bench = Bench::new(problem, if listing.is_some() { apart } else { cheap });
    match &listing {
        Some(builds) => _ = bench.score(builds, progress)?,
        None => climb(&mut bench, progress)?,
    }

    // Of builds that fight alike, the cheapest stands for all.
    let mut ranked = bench.ranked();
    for alike in ranked.chunk_by_mut(|one, other| one.score - other.score <= ROUNDING) {
        alike.sort_by_cached_key(|tried| {
            problem.excess(&tried.picks).map(|cost| (cost.points, cost.money as i64))
        });
    }
    let slots = problem.workshop.slots();
    let calling = |picks| choice_of(Role::Calling, slots, picks);
    ranked.dedup_by(|next, kept| {
        (kept.score - next.score).abs() <= ROUNDING && calling(&kept.picks) == calling(&next.picks)
    });
    let mut seen = HashSet::new();
    let is_finalist =
        |&(at, picks): &(usize, _)| seen.insert(calling(picks)) | (at < count + SPARE_FINALISTS);
    let picks = Vec::from_iter(
        ranked.iter().map(|tried| &tried.picks).enumerate().filter(is_finalist).map(|each| each.1),
    );
    if picks.is_empty() {
        return Err(problem.dead_end());
    }

    let outcomes = problem.play(&picks, settings, progress)?;
    let engine = engine_of(outcomes.iter().flatten());
    let mut finalists = Vec::new();
    for (picks, outcomes) in picks.into_iter().zip(outcomes) {
        let (build, account, score) =
            (problem.workshop.build(picks), problem.account(picks)?, mean_score(&outcomes));
        finalists.push((calling(picks), Finalist { build, account, outcomes, score }));
    }
    finalists.sort_by(|one, other| other.1.score.value.total_cmp(&one.1.score.value));
    let mut callings = IndexMap::new();
    let slot = slots.iter().find(|slot| slot.role == Role::Calling);
    for (choice, finalist) in &finalists {
        if let Some((slot, choice)) = slot.zip(*choice) {
            callings.entry(choice).or_insert((slot.choices[choice].name.clone(), finalist.score));
        }
    }
    Ok(Optimum {
        engine,
        is_exhaustive: listing.is_some(),
        tried: bench.count(),
        builds: finalists.into_iter().take(count).map(|(_, finalist)| finalist).collect(),
        callings: callings.into_values().collect(),
    })
}

impl Optimum {
    /// The features that every one of the builds has.
    pub fn shared(&self) -> Vec<String> {
        let is_shared =
            |feature: &&String| self.builds.iter().all(|each| each.build.features.contains(feature));
        self.builds[0].build.features.iter().filter(is_shared).cloned().collect()
    }
}
