//! Perfect play in a duel. A fight's value is the first side's wins plus half the draws.

mod allowed;
mod blocks;
mod choosing;
mod induction;
mod layer;
mod length;
mod matrix;
mod policy;
mod pruning;
#[cfg(test)]
mod tests;
mod weighing;

use allowed::Allowed;
pub(crate) use induction::Tolerance;
use induction::{Induction, too_large};
pub(crate) use policy::{Policy, Strategies};

use super::{
    compile::{Untabled, compile},
    graph::{Event, Fork, Graph, Phase},
    random::Random,
    rules::{Play, Rules, Scene},
};
use crate::error::{Error, Result};

/// About a second's work for each round of the fight.
const MOST_STATES: u128 = 200_000_000;

/// A duel, solved.
pub(crate) struct Perfect {
    pub graph: Graph,
    pub value: f64,
    pub policy: Policy,
    /// Of each state at each opening, in the earliest round that it stands for.
    pub values: Vec<Vec<f64>>,
}

impl Perfect {
    /// With every choice open to both sides.
    pub fn new(rules: &dyn Rules) -> Result<Self> {
        Self::of(game(rules, [Play::Open; 2])?, Tolerance::FINE)
    }

    pub fn of(graph: Graph, tolerance: Tolerance) -> Result<Self> {
        let allowed = Allowed::all(&graph);
        let mut induction = Induction::new(&allowed, Some(Policy::new(&graph)));
        let value = induction.run(tolerance)?;
        let (policy, values) = (induction.policy.take().expect("one was given"), induction.values);
        Ok(Self { graph, value, policy, values })
    }

    /// The same as `values`, if for one round a side takes a given offer at each fork.
    pub fn values_after_straying(&self, side: usize, offer: &dyn Fn(&Fork) -> u8) -> Result<Vec<Vec<f64>>> {
        let allowed = Allowed::holding(&self.graph, side, offer);
        let mut induction = Induction::new(&allowed, None);
        induction.values.clone_from(&self.values);
        induction.one_round()?;
        Ok(induction.values)
    }

    /// None if everyone plays as their sheet says.
    pub fn if_played(rules: &dyn Rules) -> Result<Option<Self>> {
        rules.roster().iter().any(|fighter| fighter.plays_perfectly).then(|| Self::new(rules)).transpose()
    }

    /// How the sheets say that the sides play.
    pub fn strategies(&self) -> Strategies<'_> {
        Strategies(
            self.graph.fighters.each_ref().map(|fighter| fighter.plays_perfectly.then_some(&self.policy)),
        )
    }

    /// The offer that a fighter takes from an open menu of two or more.
    pub fn choose(&self, scene: &Scene, phase: Phase, random: &mut Random) -> usize {
        let (id, state) =
            self.graph.locate(scene, phase).expect("the tables hold every choice that can come up");
        let Event::Fork(fork) = &self.graph.node(id).event else { unreachable!("choices are made at forks") };
        self.strategies().pick(&self.graph, id, fork, scene.me.who, scene.round).draw(|| state, random).into()
    }
}

/// The value when each side makes the best of its choices, less those that use an option whose bit it is denied.
pub(crate) fn value(graph: &Graph, denied: [u8; 2], tolerance: Tolerance) -> Result<f64> {
    Induction::new(&Allowed::without(graph, denied), None).run(tolerance)
}

/// The tables of a duel that is small enough to solve.
pub(crate) fn game(rules: &dyn Rules, plays: [Play; 2]) -> Result<Graph> {
    match compile(rules, plays)? {
        Ok(graph) if graph.states() <= MOST_STATES => Ok(graph),
        Ok(graph) => {
            Err(too_large(format!("it has {} states, and the limit is {MOST_STATES}", graph.states())))
        }
        Err(Untabled::Party) => {
            let fighters = rules.roster().len();
            Err(Error::new(format!(
                "perfect play is known only for duels, and this fight has {fighters} fighters"
            ))
            .advise("put one fighter on each side, or write out the fighters' tactics and use `duel`"))
        }
        Err(why @ Untabled::Ruled) => Err(Error::new(format!(
            "perfect play is not known for this duel, because {}",
            why.describe(rules)
        ))
        .advise("write out the fighters' tactics, and compare them with `tournament`")),
        Err(why) => Err(too_large(why.describe(rules))),
    }
}
