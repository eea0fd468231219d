//! Did a change to the rules break anything?

pub(crate) mod baseline;
pub(crate) mod bouts;
mod confidence;
pub(crate) mod plan;
pub(crate) mod planned;
pub(crate) mod prices;
mod sequence;

use std::path::{Path, PathBuf};

pub(crate) use self::sequence::{RISK, Reading};
use self::{
    baseline::{Accepted, Baseline, Key},
    plan::CheckList,
    planned::Source,
    sequence::{Aim, settle},
};
use super::{
    estimate::Estimate,
    scores::Outcome,
    settings::{Progress, Settings},
};
use crate::{
    error::{Place, Result},
    scenario::checks::{Flaw, Limits},
    systems::Scenario,
};

/// A roll's chance is exact to more places than a fight's.
const ROLL_ROUNDING: f64 = 1e-13;

/// Of several, the greatest stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    #[default]
    Passed,
    /// Too close to call at the limit of trials, or a price that might be forbidden and has no verdict.
    Undecided,
    /// Too far from its baseline.
    Drifted,
    /// Outside its bound.
    Failed,
}

impl Verdict {
    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Undecided => "undecided",
            Self::Drifted => "drifted",
            Self::Failed => "failed",
        }
    }
}

/// A scenario to check.
pub(crate) struct Suite {
    pub path: PathBuf,
    pub scenario: Scenario,
    pub baseline: Option<Baseline>,
}

impl Suite {
    /// With the baseline that lies beside it.
    pub fn open(path: &Path, scenario: Scenario) -> Result<Self> {
        Ok(Self { path: path.into(), scenario, baseline: Baseline::load(&Baseline::path_of(path))? })
    }
}

/// What a run is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Results are held to their bounds and their baselines.
    Check,
    /// Results are held to their bounds, and are to be the next baselines.
    Accept,
}

/// How one scenario's checks came out.
pub(crate) struct Review<'a> {
    pub suite: &'a Suite,
    purpose: Purpose,
    pub checks: Vec<Checked>,
}

pub(crate) struct Checked {
    pub name: String,
    pub place: Place,
    /// Never empty.
    pub results: Vec<Judged>,
}

/// One result of a check.
#[derive(Clone)]
pub(crate) struct Judged {
    pub key: Key,
    /// What was measured, as the subject of a sentence.
    pub subject: String,
    pub answer: Answer,
    /// What the baseline has for it.
    pub accepted: Option<Accepted>,
    pub verdict: Verdict,
}

#[derive(Clone)]
pub(crate) enum Answer {
    Figure(Reading, Limits),
    Rating(Rating),
}

/// What is said of an item's price.
#[derive(Clone)]
pub(crate) struct Rating {
    /// Such as "overpriced and dominated".
    pub words: String,
    pub reason: String,
    pub is_forbidden: bool,
    /// Whether it got no verdict, where one might have been forbidden.
    pub might_be_forbidden: bool,
    /// All that its check forbids.
    pub forbid: Vec<Flaw>,
}

pub(crate) fn check<'a>(
    suites: &'a [Suite],
    purpose: Purpose,
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Vec<Review<'a>>> {
    CheckList::new(suites, progress)?.judge(purpose, settings, progress).map(|(reviews, _)| reviews)
}

impl<'a> CheckList<'a> {
    /// The reviews, and for each bout its outcome if that was found exactly.
    pub fn judge(
        &self,
        purpose: Purpose,
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<(Vec<Review<'a>>, Vec<Option<Outcome>>)> {
        settings.validate()?;
        let accepted = |file: usize, key: &Key| self.suites[file].baseline.as_ref()?.0.get(key).cloned();
        let anchor = |file: usize, key: &Key| accepted(file, key).filter(|_| purpose == Purpose::Check);
        let aim = |file: usize, key: &Key, limits: Limits| Aim {
            limits,
            anchor: anchor(file, key).as_ref().and_then(Accepted::number),
            is_for_baseline: purpose == Purpose::Accept,
        };
        let results =
            self.checks.iter().flat_map(|check| check.results.iter().map(|each| (check.file, each)));
        let figures = Vec::from_iter(results.filter_map(|(file, result)| match &result.source {
            Source::Fights(figure, limits) => Some((figure, aim(file, &result.key, *limits))),
            Source::Chance(..) | Source::Rating(_) => None,
        }));
        let play = |bout, batch, settings: &Settings| self.bouts.play(bout, batch, settings);
        let (readings, played) = settle(&figures, self.bouts.count(), settings, progress, play)?;

        let mut readings = readings.into_iter();
        let mut reviews =
            Vec::from_iter(self.suites.iter().map(|suite| Review { suite, purpose, checks: Vec::new() }));
        for check in &self.checks {
            let results = check.results.iter().map(|planned::Planned { key, subject, source }| {
                let answer = match *source {
                    Source::Fights(_, limits) => {
                        Answer::Figure(readings.next().expect("it was read"), limits)
                    }
                    Source::Chance(chance, limits) => {
                        let figure = Estimate::exact(chance);
                        let judgment = aim(check.file, key, limits).judge(figure, ROLL_ROUNDING);
                        Answer::Figure(
                            Reading { figure, judgment, trials: None, trials_needed: None },
                            limits,
                        )
                    }
                    Source::Rating(ref rating) => Answer::Rating(rating.clone()),
                };
                let verdict = match &answer {
                    Answer::Figure(reading, _) => reading.judgment.verdict(),
                    Answer::Rating(rating) if rating.is_forbidden => Verdict::Failed,
                    _ if anchor(check.file, key).is_some_and(|old| old != answer.value()) => Verdict::Drifted,
                    Answer::Rating(rating) if rating.might_be_forbidden => Verdict::Undecided,
                    Answer::Rating(_) => Verdict::Passed,
                };
                let accepted = accepted(check.file, key);
                Judged { key: key.clone(), subject: subject.clone(), answer, accepted, verdict }
            });
            let checked =
                Checked { name: check.name.into(), place: check.place.clone(), results: results.collect() };
            reviews[check.file].checks.push(checked);
        }
        Ok((reviews, played.into_iter().map(|played| played.exact).collect()))
    }
}

impl Answer {
    pub fn value(&self) -> Accepted {
        match self {
            Self::Figure(reading, _) => Accepted::Number(reading.figure.value),
            Self::Rating(rating) => Accepted::Words(rating.words.clone()),
        }
    }

    pub fn reading(&self) -> Option<&Reading> {
        if let Self::Figure(reading, _) = self { Some(reading) } else { None }
    }

    pub fn rating(&self) -> Option<&str> {
        if let Self::Rating(rating) = self { Some(&rating.words) } else { None }
    }

    pub fn limits(&self) -> Option<&Limits> {
        if let Self::Figure(_, limits) = self { Some(limits) } else { None }
    }
}

impl Accepted {
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn words(&self) -> Option<&str> {
        if let Self::Words(words) = self { Some(words) } else { None }
    }
}

impl Checked {
    pub fn verdict(&self) -> Verdict {
        self.results.iter().map(|result| result.verdict).max().unwrap_or_default()
    }
}

impl Review<'_> {
    pub fn verdict(&self) -> Verdict {
        let lost = self.has_lost_results().then_some(Verdict::Drifted);
        self.checks.iter().map(Checked::verdict).chain(lost).max().unwrap_or_default()
    }

    /// Whether an accepted result is held to nothing. Under a new name it could have drifted any distance.
    pub fn has_lost_results(&self) -> bool {
        self.purpose == Purpose::Check && !self.vanished().is_empty()
    }

    pub fn results(&self) -> impl Iterator<Item = &Judged> {
        self.checks.iter().flat_map(|check| &check.results)
    }

    /// These results as a baseline; none unless every check passed, so that nothing broken is ever accepted.
    pub fn next_baseline(&self) -> Option<Baseline> {
        let results = self.results().map(|result| (result.key.clone(), result.answer.value()));
        (self.verdict() == Verdict::Passed).then(|| Baseline(results.collect()))
    }

    /// The results that a baseline lacks, if there is one.
    pub fn fresh(&self) -> Vec<&Key> {
        let is_fresh = |result: &&Judged| self.suite.baseline.is_some() && result.accepted.is_none();
        self.results().filter(is_fresh).map(|result| &result.key).collect()
    }

    /// What the baseline has and no check gives any more.
    pub fn vanished(&self) -> Vec<&Key> {
        let present = rustc_hash::FxHashSet::from_iter(self.results().map(|result| &result.key));
        let accepted = self.suite.baseline.iter().flat_map(|baseline| baseline.0.keys());
        accepted.filter(|key| !present.contains(key)).collect()
    }
}
