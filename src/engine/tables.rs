//! Compiles a fight once, and answers by the fastest path that it allows.

use super::{
    batches::{Sample, Trials},
    chain::{self, Chain, Patience},
    compile::{Untabled, compile},
    exact,
    graph::Graph,
    interpreter::{self, Method},
    kernel::{Kernel, Steps},
    party,
    rules::{Play, Rules},
    solver::{Perfect, Strategies},
    tally::Tally,
    walk,
};
use crate::error::{Error, Result};

/// With more states than this, a million trials are usually quicker than the exact answer.
const FEW_STATES: u128 = 3_000_000;
/// The same for the multiplications in one round of a chain.
const LITTLE_WORK: u128 = 150_000_000;
/// A state takes eight bytes while a round passes through it.
const MOST_STATES: u128 = 30_000_000;
const MOST_CHAIN_STATES: u128 = 120_000_000;

/// The graph of a plain duel that is played as written, if its exact answer is cheap.
pub(crate) fn small_graph(rules: &dyn Rules) -> Result<Option<Graph>> {
    if rules.roster().iter().any(|fighter| fighter.plays_perfectly) {
        return Ok(None);
    }
    Ok(compile(rules, [Play::Written; 2])?.ok().filter(|graph| graph.states() <= FEW_STATES))
}

pub(crate) enum Tables<'a> {
    Written(Box<Graph>),
    Perfect(Box<Perfect>),
    /// A duel under triggers or actions that a designer wrote.
    Ruled(&'a dyn Rules, Box<Chain>),
    /// It is played one fight at a time, for this reason.
    Unlisted(&'a dyn Rules, String),
}

impl<'a> Tables<'a> {
    /// `patience` is for a duel under written rules, whose size is known only by listing it.
    pub fn new(rules: &'a dyn Rules, patience: Patience) -> Result<Self> {
        if let Some(perfect) = Perfect::if_played(rules)? {
            return Ok(Self::Perfect(perfect.into()));
        }
        Ok(match (compile(rules, [Play::Written; 2])?, rules.roster().try_into()) {
            (Ok(graph), _) => Self::Written(graph.into()),
            (Err(Untabled::Ruled), Ok(fighters)) => match chain::list(rules, fighters, patience)? {
                Ok(chain) => Self::Ruled(rules, chain.into()),
                Err(why) => Self::Unlisted(rules, why.describe()),
            },
            (Err(why), _) => Self::Unlisted(rules, why.describe(rules)),
        })
    }

    /// Why the exact answer is not cheap, unless it is. It is, beside the work of having found perfect play.
    pub fn why_sampled(&self) -> Option<String> {
        match self {
            Self::Written(graph) if graph.states() > FEW_STATES => {
                Some(format!("it has {} states", graph.states()))
            }
            Self::Ruled(_, chain) if chain.work() > LITTLE_WORK || chain.states() > MOST_STATES => {
                Some(format!("it has {} states", chain.states()))
            }
            Self::Unlisted(_, why) => Some(why.clone()),
            _ => None,
        }
    }

    pub fn exact(&self) -> Result<Tally<f64>> {
        let cause = match self {
            Self::Written(graph) if graph.states() <= MOST_STATES => {
                return Ok(exact::play(graph, Strategies::WRITTEN, &mut |_| {}));
            }
            Self::Perfect(perfect) => {
                return Ok(exact::play(&perfect.graph, perfect.strategies(), &mut |_| {}));
            }
            Self::Ruled(_, chain) if chain.states() <= MOST_CHAIN_STATES => return Ok(chain.exact()),
            Self::Written(graph) => {
                format!("it has {} states, and the limit is {MOST_STATES}", graph.states())
            }
            Self::Ruled(_, chain) => {
                format!("it has {} states, and the limit is {MOST_CHAIN_STATES}", chain.states())
            }
            Self::Unlisted(_, why) => why.clone(),
        };
        Err(Error::new(format!("this fight has too many states for an exact answer: {cause}"))
            .advise("use `--engine simulate`, or `--engine auto` to be exact wherever that is quick"))
    }

    pub fn simulate(&self, kernel: Kernel, trials: Trials) -> Result<Sample> {
        match self {
            Self::Written(graph) => match Steps::new(graph) {
                Some(steps) => kernel.sample(&steps, trials),
                None => walk::sample(graph, Strategies::WRITTEN, trials),
            },
            Self::Perfect(perfect) => walk::sample(&perfect.graph, perfect.strategies(), trials),
            Self::Ruled(rules, chain) => {
                chain.sample(trials).unwrap_or_else(|| interpreter::sample(*rules, Method::Tables, trials))
            }
            Self::Unlisted(rules, _) if party::can_play(*rules) => party::sample(*rules, trials),
            Self::Unlisted(rules, _) => interpreter::sample(*rules, Method::Tables, trials),
        }
    }
}
