//! What is the most broken legal build?

pub(crate) mod classes;
mod climb;
mod foes;
mod grow;
mod guess;
mod knapsack;
mod picks;
mod rivals;
mod scoreboard;
mod scoring;
#[cfg(test)]
mod tests;
mod tidy;

use std::collections::HashSet;

use indexmap::IndexMap;
use rayon::prelude::*;

use self::{
    climb::climb,
    grow::grow,
    picks::{Picks, choice_of},
    scoreboard::Scoreboard,
    scoring::Scoring,
    tidy::{tidy, trim},
};
pub(crate) use self::{foes::Foe, grow::CLEAR_WIN};
use super::{
    estimate::Estimate,
    scores::{Outcome, ROUNDING, engine_of, outcomes},
    settings::{Engine, Progress, Settings},
};
use crate::{
    error::{Error, Result},
    scenario::{Node, Spanned},
    systems::{
        Account, Scenario,
        workshop::{Build, Role, Workshop},
    },
};

/// A space is listed in full if it has no more combinations than this, and no more legal builds than this.
const MOST_COMBINATIONS: usize = 50_000;
const MOST_LISTED: usize = 500;
/// How many more builds are scored afresh than are asked for.
const SPARE_FINALISTS: usize = 15;
/// The same where those have already been scored closely, since strong builds are slow to work out exactly.
const SPARE_OF_RESCORED: usize = 1;
/// Past this score, or as far short of none, the foes hardly tell one build from another.
pub(crate) const ONE_SIDED: f64 = 0.98;

/// A search that has been read and found sound.
pub(crate) struct Problem<'a> {
    scenario: &'a Scenario,
    pub workshop: Box<dyn Workshop + 'a>,
    /// Those that the designer named, if any.
    foes: Vec<Foe>,
    /// The most that may be spent, however rich the rules let a character be.
    money: Option<f64>,
}

impl<'a> Problem<'a> {
    /// Every build has the keys of `fixed`. With no `foes`, those of the scenario's gauntlet, if it has one.
    pub fn new(
        scenario: &'a Scenario,
        fixed: &Node,
        foes: &[Spanned<String>],
        money: Option<f64>,
    ) -> Result<Self> {
        let workshop = scenario.system().workshop(fixed)?;
        let own = scenario.questions().gauntlet.as_ref().and_then(|gauntlet| gauntlet.foes.as_ref());
        let names = own.filter(|_| foes.is_empty()).map_or(foes, |own| own);
        let foes: Vec<_> = Error::gather(names.iter().map(|name| scenario.sheet(name)))?;
        let foes = IndexMap::<_, _>::from_iter(foes.into_iter().map(|foe| (foe.name.clone(), foe)));
        Ok(Self { scenario, workshop, foes: foes.into_values().map(Foe::from).collect(), money })
    }

    /// Scores builds against foes, as a report gives them.
    fn judge(
        &self,
        builds: &[&Picks],
        foes: &[Foe],
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<Vec<Finalist>> {
        let matchup = |nth: usize| self.matchup(builds[nth / foes.len()], &foes[nth % foes.len()]);
        let outcomes = outcomes(builds.len() * foes.len(), matchup, settings, progress)?;
        let finalist = |(&picks, outcomes): (&&Picks, &[Outcome])| {
            let score = Foe::mean(foes, outcomes.iter().map(|outcome| outcome.score));
            let (build, account) = (self.workshop.build(picks), self.account(picks)?);
            Ok(Finalist { picks: picks.clone(), build, account, outcomes: outcomes.to_vec(), score })
        };
        builds.iter().zip(outcomes.chunks(foes.len())).map(finalist).collect()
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
    /// How many builds were tried, legal or not. One counts again against new foes.
    pub tried: usize,
    /// The strongest first. There is at least one.
    pub builds: Vec<Finalist>,
    /// Whom they were scored against.
    pub foes: Vec<Foe>,
    /// How many sets of foes the search met, if they grew.
    pub generations: Option<usize>,
    /// The best score found in each class, the highest first.
    pub classes: Vec<(String, Estimate)>,
}

pub(crate) struct Finalist {
    picks: Picks,
    pub build: Build,
    pub account: Account,
    /// Against each foe.
    pub outcomes: Vec<Outcome>,
    /// Wins plus half the draws, averaged over the foes.
    pub score: Estimate,
}

/// Whether the best builds found become the next foes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Growth {
    Always,
    Never,
    /// If no foes were named, and the game's champions are too weak.
    AsNeeded,
}

/// The best `count` builds that differ in a fight.
pub(crate) fn optimize(
    problem: &Problem,
    growth: Growth,
    count: usize,
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Optimum> {
    let listing = problem.listing();
    let search = |grows| optimize_among(problem, listing.as_deref(), grows, count, settings, progress);
    if growth != Growth::AsNeeded || !problem.foes.is_empty() {
        return search(growth == Growth::Always);
    }
    let found = search(problem.workshop.outgrows_champions())?;
    if found.generations.is_none() && found.builds[0].score.value > ONE_SIDED {
        search(true)
    } else {
        Ok(found)
    }
}

fn optimize_among(
    problem: &Problem,
    listing: Option<&[Picks]>,
    grows: bool,
    count: usize,
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Optimum> {
    let foes = match &problem.foes[..] {
        [] if grows => vec![Foe::middling(problem)?],
        [] => problem.workshop.champions().iter().cloned().map(Foe::from).collect(),
        named => named.to_vec(),
    };
    let is_heavy = listing.is_none() && (grows || problem.workshop.outgrows_champions());
    let scoring = match listing {
        Some(_) => Scoring::full(settings),
        None if is_heavy => Scoring::strong(settings),
        None => Scoring::plain(settings),
    };
    let mut board = Scoreboard::new(problem, foes, scoring);
    let mut generations = None;
    if grows {
        let (last, count) = grow(board, listing, progress)?;
        (board, generations) = (last, Some(count));
    } else if let Some(builds) = listing {
        board.score(builds, progress)?;
    } else {
        board = climb(board, progress)?;
    }
    if is_heavy {
        let best = Vec::from_iter(shortlist(&board, count + SPARE_FINALISTS)?.into_iter().cloned());
        board.rescore(&best)?;
        board.top(count).into_iter().try_for_each(|picks| tidy(&mut board, picks).map(drop))?;
    }

    let spare = if is_heavy { SPARE_OF_RESCORED } else { SPARE_FINALISTS };
    let mut finalists = problem.judge(&shortlist(&board, count + spare)?, &board.foes, settings, progress)?;
    let mut trimmed = HashSet::new();
    loop {
        finalists.sort_by(|one, other| other.score.value.total_cmp(&one.score.value));
        let mut seen = HashSet::new();
        finalists.retain(|each| seen.insert(each.build.sheet.to_string()));
        // A listing holds the cheapest of all builds that fight alike.
        let mut shown = finalists.iter_mut().take(if listing.is_some() { 0 } else { count });
        let Some(finalist) = shown.find(|each| !trimmed.contains(&each.picks)) else { break };
        let picks = trim(&board, finalist.picks.clone())?;
        if picks != finalist.picks {
            *finalist = problem.judge(&[&picks], &board.foes, settings, &())?.remove(0);
        }
        trimmed.insert(picks);
    }

    let (slots, mut classes) = (problem.workshop.slots(), IndexMap::new());
    let slot = slots.iter().find(|slot| slot.role == Role::Class);
    for finalist in &finalists {
        if let Some((slot, choice)) = slot.zip(choice_of(Role::Class, slots, &finalist.picks)) {
            classes.entry(choice).or_insert((slot.choices[choice].name.clone(), finalist.score));
        }
    }
    Ok(Optimum {
        engine: engine_of(finalists.iter().flat_map(|each| &each.outcomes)),
        is_exhaustive: listing.is_some(),
        // A listing is tried whole against each set of foes.
        tried: listing.map_or(board.count(), <[_]>::len),
        builds: finalists.into_iter().take(count).collect(),
        foes: board.foes,
        generations,
        classes: classes.into_values().collect(),
    })
}

/// The best `count` builds that differ in a fight, and the best of each class.
fn shortlist<'a>(board: &'a Scoreboard, count: usize) -> Result<Vec<&'a Picks>> {
    let problem = board.problem;
    // Of builds that fight alike, the cheapest stands for all.
    let mut ranked = board.ranked();
    for alike in ranked.chunk_by_mut(|one, other| one.score - other.score <= ROUNDING) {
        alike.sort_by_cached_key(|tried| {
            problem.excess(&tried.picks).map(|cost| (cost.points, cost.money as i64))
        });
    }
    let slots = problem.workshop.slots();
    let class = |picks| choice_of(Role::Class, slots, picks);
    ranked.dedup_by(|next, kept| {
        (kept.score - next.score).abs() <= ROUNDING && class(&kept.picks) == class(&next.picks)
    });
    let mut seen = HashSet::new();
    let is_finalist = |&(at, picks): &(usize, _)| seen.insert(class(picks)) | (at < count);
    let picks = Vec::from_iter(
        ranked.iter().map(|tried| &tried.picks).enumerate().filter(is_finalist).map(|each| each.1),
    );
    if picks.is_empty() { Err(problem.dead_end()) } else { Ok(picks) }
}

impl Optimum {
    /// The features that every one of the builds has.
    pub fn shared(&self) -> Vec<String> {
        let is_shared =
            |feature: &&String| self.builds.iter().all(|each| each.build.features.contains(feature));
        self.builds[0].build.features.iter().filter(is_shared).cloned().collect()
    }
}
