//! Backward induction: the value of every state, from the last round to the first.

use std::mem::replace;

use super::{
    allowed::Allowed,
    blocks::Blocks,
    choosing::{Chooser, Offers},
    layer::{Layer, Task, Work},
    length,
    policy::Policy,
    pruning::{Pruning, Shortfalls},
};
use crate::{
    engine::{
        graph::Graph,
        registers::{Registers, with_widest_vectors},
    },
    error::{Error, Result},
};

const DRAW: f64 = 0.5;
/// A change this small may be rounding alone.
const ROUNDING: f64 = 1e-14;
/// A choice takes a byte, or more if it is left to chance.
const MOST_POLICY_BYTES: usize = 1_000_000_000;
/// In states, summed over the rounds: a few minutes.
const MOST_WORK: u64 = 30_000_000_000;

/// When to stop going back through rounds that are all alike, and take the rest to play as the last one did.
///
/// Each figure limits how far a value would still drift if it went on changing as it last did. No round moves any
/// value further than the round after it moved some value, so `anywhere` is a sure bound on the error.
#[derive(Clone, Copy)]
pub(crate) struct Tolerance {
    anywhere: f64,
    /// For the first opening of those rounds.
    at_first: f64,
}

impl Tolerance {
    /// For the equilibrium.
    pub const FINE: Self = Self { anywhere: 1e-6, at_first: 1e-7 };
    /// For figures that are read in tenths of a point. The states that settle last are seldom reached.
    pub const COARSE: Self = Self { anywhere: 5e-2, at_first: 1e-3 };
    #[cfg(test)]
    pub const NONE: Self = Self { anywhere: 0.0, at_first: 0.0 };
}

/// How the values at the openings changed in a round.
#[derive(Default)]
struct Change {
    /// The most that any fell, and rose.
    fall: f64,
    rise: f64,
    at_first: f64,
}

pub(super) struct Induction<'a> {
    graph: &'a Graph,
    allowed: &'a Allowed<'a>,
    /// Kept only if it is given.
    pub policy: Option<Policy>,
    /// The values at each opening in the last round played back; empty before the first.
    pub values: Vec<Vec<f64>>,
    chooser: Chooser,
}

impl<'a> Induction<'a> {
    pub fn new(allowed: &'a Allowed<'a>, policy: Option<Policy>) -> Self {
        let graph = allowed.graph;
        let (chooser, values) = (Chooser::new(policy.is_some()), vec![Vec::new(); graph.openings.len()]);
        Self { graph, allowed, chooser, policy, values }
    }

    /// The fight's value.
    pub fn run(&mut self, tolerance: Tolerance) -> Result<f64> {
        let (graph, mut blocks) = (self.graph, Blocks::default());
        let mut rounds = vec![Vec::new(); graph.last_distinct_round as usize];
        for (at, _) in self.allowed.reached_openings().into_iter().enumerate().filter(|each| each.1) {
            rounds[graph.openings[at].round as usize - 1].push(at);
        }
        self.rounds_alike(&rounds.pop().unwrap_or_default(), tolerance, &mut blocks)?;
        for (openings, round) in rounds.into_iter().rev().zip((1..graph.last_distinct_round).rev()) {
            self.play_back(&Layer::new(self.allowed, &openings, &[]), round, &mut blocks, None)?;
        }
        Ok(self.values[0][0].clamp(0.0, 1.0))
    }

    /// Puts one more round before the values of every opening.
    pub fn one_round(&mut self) -> Result<()> {
        let layer = Layer::new(self.allowed, &Vec::from_iter(0..self.values.len()), &[]);
        self.play_back(&layer, 1, &mut Blocks::default(), None).map(drop)
    }

    fn rounds_alike(&mut self, openings: &[usize], tolerance: Tolerance, blocks: &mut Blocks) -> Result<()> {
        let (limit, alike_from) = (self.graph.round_limit, self.graph.last_distinct_round);
        let mut pruning = Pruning::new(self.allowed, openings, self.policy.is_some());
        self.refuse_if_too_long(&pruning.layer)?;
        let (mut work, mut first_before) = (0, 1.0);
        for round in (alike_from..=limit).rev() {
            let mut shortfalls = pruning.shortfalls();
            let change = self.play_back(&pruning.layer, round, blocks, shortfalls.as_mut())?;
            let (anywhere, left) = (change.fall.max(change.rise), f64::from(round - alike_from));
            // One value may stand still for a round as it turns, so two rounds are looked at.
            let first = change.at_first.max(replace(&mut first_before, change.at_first));
            if anywhere * left <= tolerance.anywhere && first * left <= tolerance.at_first
                || anywhere <= ROUNDING
            {
                break;
            }
            work += pruning.layer.states;
            if work > MOST_WORK {
                let rounds = limit - round + 1;
                return Err(too_large(format!("its values had not settled after {rounds} rounds")));
            }
            pruning.after_round(change.fall + change.rise, shortfalls);
        }
        Ok(())
    }

    /// Holds the shortest course of the fight to the limits, so that a duel which would pass them costs no work.
    fn refuse_if_too_long(&self, layer: &Layer) -> Result<()> {
        let choices = layer.tasks.iter().map(|task| match task.work {
            Work::Choose { has_menu, .. } if self.policy.is_some() => {
                u64::from(task.states) * has_menu.map(u64::from).iter().sum::<u64>()
            }
            _ => 0,
        });
        let limits =
            [(choices.sum(), "choices", MOST_POLICY_BYTES as u64), (layer.states, "states", MOST_WORK)];
        let alike = self.graph.round_limit - self.graph.last_distinct_round + 1;
        for (count, things, most) in limits.into_iter().filter(|each| each.0 * u64::from(alike) > each.2) {
            let rounds = length::shortest(self.graph).min(alike);
            if count * u64::from(rounds) > most {
                return Err(too_large(format!(
                    "it has {count} {things} in each of {rounds} rounds, and the limit is {most} in all"
                )));
            }
        }
        Ok(())
    }

    /// Values one round's states.
    fn play_back(
        &mut self,
        layer: &Layer,
        round: u32,
        blocks: &mut Blocks,
        mut shortfalls: Option<&mut Shortfalls>,
    ) -> Result<Change> {
        let blocks = blocks.all(layer.room);
        with_widest_vectors(
            #[inline(always)]
            |registers| {
                for task in &layer.tasks {
                    self.value(layer, task, round, blocks, shortfalls.as_deref_mut(), registers);
                }
            },
        );
        let mut change = Change::default();
        for (nth, &(opening, place)) in layer.openings.iter().enumerate() {
            let block = &blocks[place.start()..][..self.graph.size(self.graph.openings[opening].node)];
            let later = &mut self.values[opening];
            later.resize(block.len(), DRAW);
            if nth == 0 {
                change.at_first = (block[0] - later[0]).abs();
            }
            for (&now, later) in block.iter().zip(later) {
                let rise = now - replace(later, now);
                if rise > change.rise {
                    change.rise = rise;
                } else if -rise > change.fall {
                    change.fall = -rise;
                }
            }
        }
        if self.policy.as_ref().is_some_and(|policy| policy.bytes > MOST_POLICY_BYTES) {
            return Err(too_large(format!("its policy takes over {} MB", MOST_POLICY_BYTES / 1_000_000)));
        }
        Ok(change)
    }

    #[inline(always)]
    fn value(
        &mut self,
        layer: &Layer,
        &Task { node, place, states, ref work }: &Task,
        round: u32,
        blocks: &mut [f64],
        shortfalls: Option<&mut Shortfalls>,
        registers: Registers,
    ) {
        let states = states as usize;
        match work {
            Work::NextRound(opening) => match &self.values[*opening as usize][..] {
                [] => blocks[place.start()..][..states].fill(DRAW),
                later => blocks[place.start()..][..states].copy_from_slice(later),
            },
            Work::Weigh(hit) => layer.weighings.weigh(self.graph, hit, place, blocks, registers),
            Work::Choose { terms, counts, has_menu } => {
                let terms = &layer.terms[terms.start as usize..terms.end as usize];
                let offers = Offers { terms, counts: counts.map(usize::from), place, states };
                self.chooser.choose(&offers, blocks, registers);
                if let (Some(shortfalls), Some(side)) = (shortfalls, offers.chooser()) {
                    offers.measure(side, blocks, shortfalls.begin(node));
                }
                if let Some(policy) = &mut self.policy {
                    for side in (0..2).filter(|&side| has_menu[side]) {
                        policy.note(node, side, round, &self.chooser.plans[side]);
                    }
                }
            }
        }
    }
}

pub(super) fn too_large(cause: String) -> Error {
    Error::new(format!("this duel has too many states to find perfect play: {cause}")).advise(
        "give the fighters fewer wounds, rounds or things to spend, or write out their tactics and simulate the duel",
    )
}
