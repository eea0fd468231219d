//! How a search scores builds. It has dice of its own, so that a build that was lucky there has no edge in the final.

use super::{Foe, Problem, picks::Picks};
use crate::{
    analysis::{
        scores::{Outcome, in_parallel},
        settings::{Engine, Progress, Settings},
    },
    engine::{
        batches::Trials,
        interpreter::{self, Method},
        tally::Tally,
    },
    error::Result,
    systems::{Matchup, Setup},
};

/// The most fights of a build against a foe: a plain one, a strong one, and any by dice.
const PLAIN_TRIALS: u64 = 50_000;
const STRONG_TRIALS: u64 = 20_000;
const ROLLS: u64 = 2_000;
/// A fight that is not compiled is slower by the round, so it gets as many rounds as another gets fights, and counts
/// as lasting at least this many. Its length is judged from a few trials.
const FEWEST_ROUNDS: u64 = 4;
const PILOT_TRIALS: u64 = 16;
/// How many times more fights tell the best few builds apart.
const CLOSER: u64 = 4;

#[derive(Clone, Copy)]
pub(super) struct Scoring {
    settings: Settings,
    /// Compiling lists every situation that could arise. Between strong builds with timed states, such as rage, that
    /// can take half a second, when a small sample meets few of them.
    always_compiles: bool,
}

impl Scoring {
    /// As the final is scored, for a space that is small enough to list.
    pub fn full(settings: &Settings) -> Self {
        Self { settings: Settings { seed: !settings.seed, ..*settings }, always_compiles: true }
    }

    /// For new characters against plain foes.
    pub fn plain(settings: &Settings) -> Self {
        Self::sampled(settings, true, PLAIN_TRIALS)
    }

    /// For strong builds, and for builds against builds.
    pub fn strong(settings: &Settings) -> Self {
        Self::sampled(settings, false, STRONG_TRIALS)
    }

    fn sampled(settings: &Settings, always_compiles: bool, most: u64) -> Self {
        let (engine, most) =
            if settings.engine == Engine::Dice { (Engine::Dice, ROLLS) } else { (Engine::Simulate, most) };
        let trials = settings.trials.min(most);
        Self { settings: Settings { engine, trials, ..Self::full(settings).settings }, always_compiles }
    }

    /// With more fights, and other dice again.
    pub fn closer(self) -> Self {
        let Settings { seed, trials, .. } = self.settings;
        Self { settings: Settings { seed: seed ^ 1 << 63, trials: trials * CLOSER, ..self.settings }, ..self }
    }

    /// Each build's score against each foe.
    pub fn scores(
        &self,
        problem: &Problem,
        builds: &[&Picks],
        foes: &[Foe],
        progress: &dyn Progress,
    ) -> Result<Vec<Vec<f64>>> {
        let scores = in_parallel(builds.len() * foes.len(), progress, |nth| {
            let (picks, foe) = (builds[nth / foes.len()], &foes[nth % foes.len()]);
            let matchup = problem.matchup(picks, foe)?;
            let is_timed = foe.has_timed_states || problem.has_timed_states(picks);
            let score = match self.always_compiles || !is_timed || self.settings.engine == Engine::Dice {
                true => Outcome::of(&matchup, &self.settings).map(|outcome| outcome.score.value),
                false => self.uncompiled_score(&matchup),
            };
            score.map_err(|error| error.within(&matchup.name))
        })?;
        Ok(scores.chunks(foes.len()).map(<[_]>::to_vec).collect())
    }

    fn uncompiled_score(&self, matchup: &Matchup) -> Result<f64> {
        let pilot = self.tally(matchup, PILOT_TRIALS)?;
        let won =
            pilot.sides.iter().flat_map(|side| side.wins_by_round.iter()).map(|(round, wins)| round * wins);
        let rounds = (won.sum::<u64>() + pilot.draws * u64::from(matchup.rules.round_limit())) / PILOT_TRIALS;
        let trials = self.settings.trials.div_ceil(rounds.max(FEWEST_ROUNDS));
        Ok(self.tally(matchup, trials)?.to_floats().score())
    }

    /// Samples a fight without compiling it.
    pub fn tally(&self, matchup: &Matchup, count: u64) -> Result<Tally<u64>> {
        let trials = Trials { seed: self.settings.seed, count, advance: &|_| () };
        Ok(interpreter::sample(matchup.rules.described()?, Method::Tables, trials)?.tally)
    }
}

impl Problem<'_> {
    pub(super) fn has_timed_states(&self, picks: &[usize]) -> bool {
        self.workshop.slots().iter().zip(picks).any(|(slot, &pick)| slot.choices[pick].starts_timed_state)
    }

    pub(super) fn matchup(&self, picks: &[usize], foe: &Foe) -> Result<Matchup> {
        self.scenario.prepare(None, &Setup::duel(&self.sheet(picks), &foe.sheet))
    }
}
