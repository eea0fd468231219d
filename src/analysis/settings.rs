//! How a question is to be answered.

use super::estimate::Z_95;
use crate::error::{Error, Result};

/// The way to an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Rolls every die by the plain rules.
    Dice,
    /// Samples on the fastest path that the question allows.
    Simulate,
    /// Computes the answer without sampling.
    Exact,
    /// Exact where the fight has few enough states, and otherwise simulated.
    Auto,
}

impl Engine {
    /// The engine that is reported for many results: a sampling one, if any was sampled.
    pub(crate) fn of_all(engines: impl IntoIterator<Item = Self>) -> Self {
        engines.into_iter().find(|&engine| engine != Self::Exact).unwrap_or(Self::Exact)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Dice => "dice",
            Self::Simulate => "simulate",
            Self::Exact => "exact",
            Self::Auto => "auto",
        }
    }
}

/// The engine, and how it samples. The default is [`Engine::Auto`], with a million trials from seed 1.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The way to the answer.
    pub engine: Engine,
    /// The same seed gives the same answer, on any number of threads.
    pub seed: u64,
    /// How many fights or rolls to sample, from 1 to a million million.
    pub trials: u64,
    /// Whether nobody chose the number of trials, so that a question of very many duels may take fewer.
    pub(crate) may_take_fewer: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { engine: Engine::Auto, seed: 1, trials: 1_000_000, may_take_fewer: false }
    }
}

impl Settings {
    /// Keeps every tally exact in a float, and is already days of work.
    pub(crate) const MOST_TRIALS: u64 = 1_000_000_000_000;

    pub(crate) fn validate(&self) -> Result<()> {
        if (1..=Self::MOST_TRIALS).contains(&self.trials) {
            return Ok(());
        }
        Err(Error::new(format!("cannot run {} trials", self.trials))
            .advise(format!("give a number of trials from 1 to {}", Self::MOST_TRIALS)))
    }

    /// Enough trials for a rate's half-width to be within `precision`, whatever the rate turns out to be.
    pub(crate) fn trials_for(precision: f64) -> u64 {
        (Z_95 / (2.0 * precision)).powi(2).ceil() as u64
    }
}

/// Hears how long work is going. It may be called from any thread.
pub(crate) trait Progress: Sync {
    /// A piece of work of this many units begins.
    fn start(&self, _units: u64) {}

    fn advance(&self, _units: u64) {}
}

/// For callers that show no progress.
impl Progress for () {}
