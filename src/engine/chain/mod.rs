//! A duel under written rules, as a Markov chain: every state that it can reach, and the chance of each step between them.
//!
//! A state is a *node* and a pair of wounds. A node stands for all but the wounds, and for one band of each fighter's:
//! a stretch within which no formula can tell wounds apart. So a hit is one convolution over a band, and not one step for
//! each wound. Unlike in a [`Graph`](super::graph::Graph), wounds can fall, anyone can take them, and a fight can go on after
//! a fighter is down; but nobody has a choice.

mod classes;
mod exact;
mod lanes;
mod listing;
mod steps;

use std::ops::Range;

pub(crate) use self::listing::{Patience, list};
use super::{
    recorder::Occurrence,
    rules::{Combatant, Supply},
};

/// A place in [`Chain::nodes`].
type NodeId = u32;
/// A place in [`Chain::counts`].
type CountsId = u32;

pub(crate) struct Chain {
    fighters: [Combatant; 2],
    round_limit: u32,
    supplies: Vec<Vec<Supply>>,
    /// For each side: where each band of wounds starts, and then one more than the worst wounds.
    bands: [Vec<u32>; 2],
    /// Within a round, a node leads only to earlier ones.
    nodes: Vec<Node>,
    /// The nodes at which a round can begin. The fight begins at the first.
    openings: Vec<NodeId>,
    /// What can happen on the way from one node to the next. The first is nothing.
    counts: Vec<Vec<Occurrence>>,
    amounts: Vec<Amounts>,
}

#[derive(PartialEq, Eq, Hash)]
struct Node {
    bands: [u32; 2],
    event: Event,
}

#[derive(PartialEq, Eq, Hash)]
enum Event {
    Fork(Box<[Branch]>),
    Wound(Wound),
    /// With a place in [`Chain::openings`].
    NextRound(u32),
    End {
        winner: Option<usize>,
        dead: [bool; 2],
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Branch {
    /// The bits of a float.
    chance: u64,
    counts: CountsId,
    to: NodeId,
}

#[derive(PartialEq, Eq, Hash)]
struct Wound {
    side: usize,
    /// The side whose doing it is, and whether by an attack.
    by: usize,
    is_hit: bool,
    /// A place in [`Chain::amounts`].
    amounts: u32,
    first_band: u32,
    /// What follows in each band that the fighter may be left in, from the first on.
    next: Box<[Option<NodeId>]>,
}

/// Each change to a fighter's wounds with its chance, ascending.
struct Amounts {
    chances: Vec<(i64, f64)>,
}

impl Chain {
    fn band(&self, side: usize, band: u32) -> Range<usize> {
        self.bands[side][band as usize] as usize..self.bands[side][band as usize + 1] as usize
    }

    /// Each side's wounds at a node.
    fn wounds(&self, id: NodeId) -> [Range<usize>; 2] {
        [0, 1].map(|side| self.band(side, self.nodes[id as usize].bands[side]))
    }

    fn size(&self, id: NodeId) -> usize {
        self.wounds(id).iter().map(Range::len).product()
    }

    pub fn states(&self) -> u128 {
        (0..self.nodes.len()).map(|id| self.size(id as NodeId) as u128).sum()
    }
}

/// The band that holds these wounds.
fn band_of(bands: &[u32], wounds: i64) -> u32 {
    (bands.partition_point(|&start| i64::from(start) <= wounds).max(1) - 1).min(bands.len() - 2) as u32
}
