//! Where builds are priced and tried.

use indexmap::IndexMap;
use rayon::prelude::*;

use super::{Problem, foes::Foe, picks::Picks, scoring::Scoring};
use crate::{analysis::settings::Progress, error::Result};

/// Scores builds, and each sheet only once.
pub(super) struct Scoreboard<'a> {
    pub problem: &'a Problem<'a>,
    pub foes: Vec<Foe>,
    pub scoring: Scoring,
    /// How many builds were tried against earlier foes.
    earlier: usize,
    /// By the text of the sheet, in the order in which they were tried.
    tried: IndexMap<String, Tried>,
}

pub(super) struct Tried {
    pub picks: Picks,
    pub score: f64,
    pub is_legal: bool,
}

impl<'a> Scoreboard<'a> {
    pub fn new(problem: &'a Problem<'a>, foes: Vec<Foe>, scoring: Scoring) -> Self {
        Self { problem, foes, scoring, earlier: 0, tried: IndexMap::new() }
    }

    /// Takes other foes, and forgets the scores against the last.
    pub fn face(&mut self, foes: Vec<Foe>) {
        *self = Self { earlier: self.count(), ..Self::new(self.problem, foes, self.scoring) };
    }

    /// Keeps only these builds, and scores them more closely.
    pub fn rescore(&mut self, builds: &[Picks]) -> Result<()> {
        self.scoring = self.scoring.closer();
        self.face(self.foes.clone());
        self.score(builds, &()).map(drop)
    }

    /// Each build's mean score, unless no budget would allow it.
    pub fn score(&mut self, builds: &[Picks], progress: &dyn Progress) -> Result<Vec<Option<f64>>> {
        let problem = self.problem;
        let read = |picks: &Picks| {
            let sheet = problem.sheet(picks);
            problem.excess_of(&sheet).map(|excess| (sheet.node.to_string(), excess.is_legal()))
        };
        let sheets: Vec<_> = builds.par_iter().map(read).collect();
        let mut new = IndexMap::new();
        for (sheet, picks) in sheets.iter().zip(builds) {
            if let Some((text, is_legal)) = sheet.as_ref().filter(|(text, _)| !self.tried.contains_key(text))
            {
                new.entry(text).or_insert((picks, *is_legal));
            }
        }
        let untried = Vec::from_iter(new.values().map(|&(picks, _)| picks));
        let scores = self.scoring.scores(problem, &untried, &self.foes, progress)?;
        for ((text, (picks, is_legal)), scores) in new.into_iter().zip(scores) {
            let score = Foe::mean_of(&self.foes, scores);
            self.tried.insert(text.clone(), Tried { picks: picks.clone(), score, is_legal });
        }
        Ok(sheets.iter().map(|sheet| sheet.as_ref().map(|(text, _)| self.tried[text].score)).collect())
    }

    /// The highest score among these, with its build. Of equals, the first.
    pub fn best_of(&mut self, builds: &[Picks]) -> Result<Option<(Picks, f64)>> {
        let scores = builds.iter().zip(self.score(builds, &())?);
        let best =
            scores.filter_map(|(picks, score)| Some((picks, score?))).min_by(|a, b| b.1.total_cmp(&a.1));
        Ok(best.map(|(picks, score)| (picks.clone(), score)))
    }

    /// The best `count` legal builds so far.
    pub fn top(&self, count: usize) -> Vec<Picks> {
        self.ranked().into_iter().take(count).map(|tried| tried.picks.clone()).collect()
    }

    pub fn count(&self) -> usize {
        self.earlier + self.tried.len()
    }

    /// The legal builds so far, the best first.
    pub fn ranked(&self) -> Vec<&Tried> {
        let mut legal = Vec::from_iter(self.tried.values().filter(|tried| tried.is_legal));
        legal.sort_by(|one, other| other.score.total_cmp(&one.score));
        legal
    }
}
