//! Are the classes balanced? Each class's champion is the build that does best against the champions of the others.
//!
//! In each generation all classes answer the champions of the one before, so that none has the last word.

use super::{
    Finalist, Foe, ONE_SIDED, Problem,
    climb::{Climb, log_odds},
    picks::{Picks, starts, with},
    scoreboard::Scoreboard,
    scoring::Scoring,
    tidy::tidy,
};
use crate::{
    analysis::{
        estimate::Estimate,
        scores::{Outcome, engine_of, outcomes},
        settings::{Engine, Progress, Settings},
    },
    error::{Error, Result},
    systems::{Setup, workshop::Role},
};

/// A class is in balance if its mean score is no further than this from a half.
pub(crate) const TOLERANCE: f64 = 0.1;
const MOST_GENERATIONS: usize = 7;
/// Where champions go on beating each other in a ring, the last are a matter of chance. Then each class takes, of
/// its champions in so many generations, the one that does best against all of those of the others.
const RECALLED: usize = 5;
/// A step measures against so many foes, the nearest in strength, since a change shows most in a close fight.
const SPARRING_PARTNERS: usize = 2;
/// How many of a step's best builds then meet all the champions.
const CANDIDATES: usize = 5;
/// A gain of this much in log odds is about five points in an even fight. After a step and a leap without one, a
/// class rests, unless its champion loses as much to new foes.
const CLEAR_GAIN: f64 = 0.2;
const TRIES: usize = 2;
/// A class's own champion counts this much among its foes, which tells builds apart where all else is one-sided.
const OWN_WEIGHT: f64 = 0.1;

pub(crate) struct Standings {
    /// The engine that scored the champions.
    pub engine: Engine,
    /// In the rulebook's order. There are two or more.
    pub champions: Vec<Champion>,
    /// The classes in which no legal build was found.
    pub absent: Vec<String>,
    pub tried: usize,
    pub generations: usize,
    /// Whether every class has come to rest. One quiet generation is too little, as champions in a ring have those too.
    pub is_settled: bool,
}

pub(crate) struct Champion {
    pub class: String,
    /// What the class is for, if no fight plays that.
    pub unplayed: Option<&'static str>,
    /// Its outcomes are against each of the others, and its score is the mean against those that are rated.
    pub finalist: Finalist,
    /// If the search did not settle, the least and the most that the class's champions scored in the last generations.
    pub range: Option<Estimate>,
    pub verdict: Balance,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Balance {
    TooStrong,
    Balanced,
    TooWeak,
    /// The sample, or a search that has not settled, cannot tell on which side of the tolerance it lies.
    Undecided,
    /// Its purpose is not played.
    Unrated,
}

impl Balance {
    fn of(score: Estimate) -> Self {
        let (least, most) = (0.5 - TOLERANCE, 0.5 + TOLERANCE);
        match (score.low, score.high) {
            (low, _) if low > most => Self::TooStrong,
            (_, high) if high < least => Self::TooWeak,
            (low, high) if low >= least && high <= most => Self::Balanced,
            _ => Self::Undecided,
        }
    }
}

/// The search within one class.
struct Contender<'a> {
    class: String,
    unplayed: Option<&'static str>,
    climb: Climb<'a>,
    champion: Picks,
    /// Its champion in each generation after the first.
    past: Vec<Picks>,
    /// The other classes' builds that it has set out from.
    borrowed: Vec<Picks>,
    /// How many generations running have brought no clear gain.
    idle: usize,
    /// In log odds, when it last searched.
    standing: f64,
}

impl Contender<'_> {
    /// The other classes that count.
    fn rivals<'f>(&self, field: &'f [Self]) -> impl Iterator<Item = &'f Self> {
        field.iter().filter(|other| other.champion != self.champion && other.unplayed.is_none())
    }

    /// Their champions, and this one's own last.
    fn panel(&self, field: &[Self]) -> Vec<Foe> {
        let problem = self.climb.board.problem;
        let own = Foe { weight: OWN_WEIGHT, ..Foe::of(problem, &self.champion) };
        self.rivals(field).map(|other| Foe::of(problem, &other.champion)).chain([own]).collect()
    }

    fn recalled(&self) -> &[Picks] {
        &self.past[self.past.len().saturating_sub(RECALLED)..]
    }

    /// Of its recent champions, the best against all the recent champions of the other classes that count.
    fn soundest(&self, field: &[Self]) -> Result<Picks> {
        let Scoreboard { problem, scoring, .. } = self.climb.board;
        let foes = self.rivals(field).flat_map(Self::recalled).map(|picks| Foe::of(problem, picks));
        let best = Scoreboard::new(problem, foes.collect(), scoring).best_of(self.recalled())?;
        Ok(best.ok_or_else(|| problem.dead_end())?.0)
    }

    /// Its mean score in each of the last generations, against the champions of that generation.
    fn recent_scores(&self, field: &[Self]) -> Result<Vec<f64>> {
        let Scoreboard { problem, scoring, .. } = self.climb.board;
        let score = |(nth, own): (usize, &Picks)| {
            let foes =
                Vec::from_iter(self.rivals(field).map(|other| Foe::of(problem, &other.recalled()[nth])));
            Ok(Foe::mean_of(&foes, scoring.scores(problem, &[own], &foes, &())?.remove(0)))
        };
        self.recalled().iter().enumerate().map(score).collect()
    }

    /// Steps from the best of the others' builds, taken into this class, if that does clearly better than its own.
    /// Otherwise a class would look weak only because another was the first to find a good build.
    fn borrow(&mut self, champions: &[Picks]) -> Result<()> {
        let slots = self.climb.board.problem.workshop.slots();
        let Some(at) = slots.iter().position(|slot| slot.role == Role::Class) else { return Ok(()) };
        let mut builds = Vec::from_iter(champions.iter().map(|picks| with(picks, at, self.champion[at])));
        builds.retain(|picks| !self.borrowed.contains(picks));
        let own = self.climb.board.ranked().first().map_or(0.0, |best| best.score);
        match self.climb.board.best_of(&builds)? {
            Some((picks, score)) if log_odds(score) > log_odds(own) + CLEAR_GAIN => {
                self.climb.step(&picks)?;
                self.borrowed.push(picks);
            }
            _ => {}
        }
        Ok(())
    }

    /// Looks for a better champion against a panel. `champions` are those of all the classes.
    fn answer(&mut self, panel: Vec<Foe>, champions: &[Picks]) -> Result<()> {
        let (problem, scoring) = (self.climb.board.problem, self.climb.board.scoring);
        let scores = scoring.scores(problem, &[&self.champion], &panel, &())?.remove(0);
        let before = log_odds(Foe::mean_of(&panel, scores.iter().copied()));
        if self.idle == TRIES && before > self.standing - CLEAR_GAIN {
            return Ok(());
        }
        self.idle %= TRIES;

        let gaps = scores.iter().map(|score| (score - 0.5).abs());
        let mut close = Vec::from_iter(gaps.zip(&panel).take(panel.len() - 1));
        close.retain(|(gap, _)| 0.5 + gap <= ONE_SIDED);
        close.sort_by(|one, other| one.0.total_cmp(&other.0));
        let partners = close.into_iter().map(|(_, foe)| foe).chain(panel.last()).take(SPARRING_PARTNERS);
        self.climb.face(partners.cloned().collect());
        self.climb.step(&self.champion)?;
        self.borrow(champions)?;
        if self.idle > 0 {
            self.climb.leap()?;
        }

        let candidates = [vec![self.champion.clone()], self.climb.board.top(CANDIDATES)].concat();
        let best = Scoreboard::new(problem, panel, scoring).best_of(&candidates)?;
        let (champion, score) = best.ok_or_else(|| problem.dead_end())?;
        (self.champion, self.standing) = (champion, log_odds(score));
        self.idle = if self.standing > before + CLEAR_GAIN { 0 } else { self.idle + 1 };
        Ok(())
    }
}

pub(crate) fn compare(problem: &Problem, settings: &Settings, progress: &dyn Progress) -> Result<Standings> {
    let slots = problem.workshop.slots();
    let classes = slots.iter().find(|slot| slot.role == Role::Class).map_or(&[][..], |slot| &slot.choices);
    let too_few = || {
        Error::new("there are not two classes to compare")
            .advise("leave the class unfixed; `optimize` searches a single class")
    };
    if classes.len() < 2 {
        return Err(too_few());
    }
    progress.start((MOST_GENERATIONS * classes.len()) as u64);
    let scoring = Scoring::strong(settings);
    let (mut field, mut absent) = (Vec::new(), Vec::new());
    for (choice, start) in classes.iter().zip(starts(problem)) {
        let mut climb = Climb::new(Scoreboard::new(problem, vec![Foe::of(problem, &start)], scoring));
        climb.step(&start)?;
        let (class, unplayed) = (choice.name.clone(), choice.unplayed);
        match climb.board.top(1).pop() {
            Some(champion) => field.push(Contender {
                class,
                unplayed,
                climb,
                champion,
                past: Vec::new(),
                borrowed: Vec::new(),
                idle: 0,
                standing: 0.0,
            }),
            None => absent.push(class),
        }
        progress.advance(1);
    }
    if field.iter().filter(|each| each.unplayed.is_none()).count() < 2 {
        return Err(if field.is_empty() { problem.dead_end() } else { too_few() });
    }

    let panels = |field: &[Contender]| Vec::from_iter(field.iter().map(|each| each.panel(field)));
    let mut generations = 1;
    while generations < MOST_GENERATIONS && field.iter().any(|each| each.idle < TRIES) {
        let champions = Vec::from_iter(field.iter().map(|each| each.champion.clone()));
        for (panel, contender) in panels(&field).into_iter().zip(&mut field) {
            contender.answer(panel, &champions)?;
            contender.past.push(contender.champion.clone());
            progress.advance(1);
        }
        generations += 1;
    }
    let is_settled = field.iter().all(|each| each.idle == TRIES);
    if !is_settled {
        let soundest: Vec<_> = field.iter().map(|each| each.soundest(&field)).collect::<Result<_>>()?;
        field.iter_mut().zip(soundest).for_each(|(contender, picks)| contender.champion = picks);
    }
    for (panel, contender) in panels(&field).into_iter().zip(&mut field) {
        contender.champion =
            tidy(&mut Scoreboard::new(problem, panel, scoring.closer()), contender.champion.clone())?.0;
    }
    let champions = play_off(problem, &field, is_settled, settings)?;
    Ok(Standings {
        engine: engine_of(champions.iter().flat_map(|each| &each.finalist.outcomes)),
        champions,
        absent,
        tried: field.iter().map(|each| each.climb.board.count()).sum(),
        generations,
        is_settled,
    })
}

/// Every champion meets every other once, with other dice than the search had.
fn play_off(
    problem: &Problem,
    field: &[Contender],
    is_settled: bool,
    settings: &Settings,
) -> Result<Vec<Champion>> {
    let pairs =
        Vec::from_iter((0..field.len()).flat_map(|later| (0..later).map(move |earlier| [earlier, later])));
    let matchup = |nth: usize| {
        let [first, second] = pairs[nth].map(|at| problem.sheet(&field[at].champion));
        problem.scenario.prepare(None, &Setup::duel(&first, &second))
    };
    let mut met: Vec<Vec<(usize, Outcome)>> = vec![Vec::new(); field.len()];
    for (&[first, second], outcome) in pairs.iter().zip(outcomes(pairs.len(), matchup, settings, &())?) {
        met[first].push((second, outcome));
        met[second].push((first, outcome.reversed()));
    }
    let champion = |(contender, met): (&Contender, Vec<(usize, Outcome)>)| {
        let rated = met.iter().filter(|(foe, _)| field[*foe].unplayed.is_none());
        let score = Estimate::average(rated.map(|(_, outcome)| outcome.score));
        let (picks, outcomes) = (contender.champion.clone(), met.iter().map(|each| each.1).collect());
        let (build, account) = (problem.workshop.build(&picks), problem.account(&picks)?);
        let range = match is_settled {
            true => None,
            false => Some(contender.recent_scores(field)?.into_iter().fold(score, Estimate::reaching)),
        };
        let verdict = Balance::of(range.unwrap_or(score));
        Ok(Champion {
            range,
            class: contender.class.clone(),
            unplayed: contender.unplayed,
            finalist: Finalist { picks, build, account, outcomes, score },
            verdict: if contender.unplayed.is_some() { Balance::Unrated } else { verdict },
        })
    };
    field.iter().zip(met).map(champion).collect()
}
