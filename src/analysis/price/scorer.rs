//! Scores duels under one scenario, and plays none twice.
//!
//! A score is looked up by what the duel is made of, which finds it after a save that changed some other item. Failing
//! that, the duel is compiled and looked up by its tables, which finds it under a ruling that does not touch it.

use std::sync::Arc;

use super::{memo::Memo, session};
use crate::{
    analysis::{
        estimate::Estimate,
        scores::Outcome,
        settings::{Engine, Settings},
    },
    engine::{exact, fingerprint::Fingerprint, rolled::Playable, tables},
    error::Result,
    scenario::Node,
    systems::{Matchup, Scenario, day::Contest, inputs::Inputs},
};

static BY_INPUTS: Memo<(Estimate, Engine)> = Memo::new();
static BY_TABLES: Memo<f64> = Memo::new();
static SHARES: Memo<f64> = Memo::new();

/// The chance that may go unfollowed in each round of a duel whose score is not shown.
const NEGLIGIBLE_FOR_A_VERDICT: f64 = 1e-5;

#[derive(Clone)]
pub(crate) struct Scorer {
    pub scenario: Scenario,
    /// Those of the scenario, or of one that differs from it only in prices.
    inputs: Arc<Inputs>,
    negligible: f64,
}

impl Scorer {
    pub fn new(scenario: &Scenario) -> Result<Self> {
        Ok(Self {
            scenario: scenario.clone(),
            inputs: Inputs::of(scenario)?.into(),
            negligible: exact::NEGLIGIBLE,
        })
    }

    /// With these keys laid over the scenario.
    pub fn changed(&self, keys: Node) -> Result<Self> {
        let changed = self.repriced(keys)?;
        Ok(Self { inputs: Inputs::of(&changed.scenario)?.into(), ..changed })
    }

    /// The same for keys that change no fight.
    pub fn repriced(&self, keys: Node) -> Result<Self> {
        let mut root = self.scenario.root().clone();
        root.overlay(keys);
        Ok(Self { scenario: self.scenario.reread(root)?, inputs: self.inputs.clone(), ..*self })
    }

    /// Exact scores are then good to a hundredth of a point, and take far less work.
    pub(super) fn for_verdicts_only(self) -> Self {
        Self { negligible: NEGLIGIBLE_FOR_A_VERDICT, ..self }
    }

    /// The first side's wins plus half the draws, and the engine that found them.
    pub(super) fn score(&self, contest: &Contest, settings: &Settings) -> Result<(Estimate, Engine)> {
        let method = (settings.engine as u8, settings.seed, settings.trials, self.negligible.to_bits());
        let mut is_known = true;
        let found = BY_INPUTS.recall(Fingerprint::of((self.inputs.fingerprint(contest), method)), || {
            is_known = false;
            self.play(&self.scenario.prepare_contest(None, contest)?, settings)
        })?;
        if is_known {
            self.scenario.note_stand_ins_of(contest)?;
        }
        Ok(found)
    }

    fn play(&self, matchup: &Matchup, settings: &Settings) -> Result<(Estimate, Engine)> {
        if let (Playable::Described(rules), Engine::Auto | Engine::Exact) = (&matchup.rules, settings.engine)
            && let Some(graph) = tables::small_graph(&**rules)?
        {
            let key = Fingerprint::of((graph.fingerprint(), self.negligible.to_bits()));
            let score = BY_TABLES.recall(key, || Ok(exact::score(&graph, self.negligible)))?;
            return Ok((Estimate::exact(score), Engine::Exact));
        }
        Outcome::of(matchup, settings).map(|outcome| (outcome.score, outcome.engine))
    }

    /// As [`session::share`].
    pub(super) fn share(&self, with: &Contest, without: &Contest, fights: usize) -> Result<f64> {
        let both = [with, without];
        SHARES.recall(Fingerprint::of((both.map(|contest| self.inputs.fingerprint(contest)), fights)), || {
            let [with, without] = both.map(|contest| self.scenario.prepare_contest(None, contest));
            session::share(&with?, &without?, fights)
        })
    }
}
