//! The second seam between games and engines, for a round that [`Rules`] cannot describe: the game plays whole
//! fights itself, from the generator that it is given. Such a fight can be sampled and told, and nothing more.

use std::sync::Arc;

use super::{
    batches::{self, Sample, Sampler, Trials},
    day::Day,
    random::{Random, stream},
    rules::{Combatant, Rules},
    story::Story,
    tally::Tally,
};
use crate::error::{Error, Result};

pub(crate) trait Rolled: Send + Sync {
    /// The first side's fighters, then the second's. No fighter wins with more wounds than `beaten_at`.
    fn roster(&self) -> &[Combatant];

    fn round_limit(&self) -> u32;

    /// Follows "because".
    fn why_only_rolled(&self) -> &'static str;

    /// Each fight starts afresh, and takes all its chances from `random`.
    fn play(&self, fights: u64, random: &mut Random, tally: &mut Tally<u64>);

    /// The fight that [`Self::play`] would play first.
    fn narrate(&self, random: &mut Random) -> Story;
}

/// A fight, behind one seam or the other; or a whole day, which counts as one fight that the party wins by finishing it.
#[derive(Clone)]
pub(crate) enum Playable {
    Described(Arc<dyn Rules>),
    Rolled(Arc<dyn Rolled>),
    Day(Arc<Day>),
}

impl Playable {
    pub fn roster(&self) -> &[Combatant] {
        match self {
            Self::Described(rules) => rules.roster(),
            Self::Rolled(fight) => fight.roster(),
            Self::Day(day) => &day.party,
        }
    }

    pub fn round_limit(&self) -> u32 {
        match self {
            Self::Described(rules) => rules.round_limit(),
            Self::Rolled(fight) => fight.round_limit(),
            Self::Day(day) => day.round_limit(),
        }
    }

    /// What perfect play can be denied.
    pub fn options(&self) -> &[&'static str] {
        match self {
            Self::Described(rules) => rules.options(),
            Self::Rolled(_) | Self::Day(_) => &[],
        }
    }

    pub fn day(&self) -> Option<&Day> {
        if let Self::Day(day) = self { Some(day) } else { None }
    }

    /// For work that must list every state of the fight.
    pub fn described(&self) -> Result<&dyn Rules> {
        match self {
            Self::Described(rules) => Ok(&**rules),
            Self::Day(_) => Err(Error::new("a day cannot be worked out exactly or solved")),
            Self::Rolled(fight) => {
                let why = fight.why_only_rolled();
                Err(Error::new(format!("this fight cannot be worked out exactly or solved, because {why}"))
                    .advise("sample it with --engine simulate, and compare ways to fight with `tournament`"))
            }
        }
    }
}

impl Sampler for &dyn Rolled {
    const BATCH: u64 = 4096;

    fn play(&mut self, fights: u64, random: &mut Random) -> Result<Tally<u64>> {
        let mut tally = Tally::default();
        Rolled::play(*self, fights, random, &mut tally);
        Ok(tally)
    }
}

pub(crate) fn sample(fight: &dyn Rolled, trials: Trials) -> Result<Sample> {
    batches::sample(trials, || fight)
}

pub(crate) fn narrate(fight: &dyn Rolled, seed: u64) -> Story {
    fight.narrate(&mut stream(seed, 0))
}
