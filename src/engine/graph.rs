//! A duel as tables. They are all that the vector kernels, the exact engine and the solver read.
//!
//! A node stands for a moment of a round, with each fighter in one band of wounds. Its *states* are the pairs of
//! wounds within those two bands.

use std::{
    hash::{Hash, Hasher},
    ops::Range,
};

use rustc_hash::FxHashMap;

use super::{
    answers::{Choices, FighterState, Statuses},
    damage_table::DamageTable,
    quantities::Wounds,
    rules::{Choice, Combatant, Scene},
};

/// A place in [`Graph::nodes`].
pub(crate) type NodeId = u32;

pub(crate) struct Graph {
    pub fighters: [Combatant; 2],
    pub round_limit: u32,
    /// From 1 to the round limit.
    pub last_distinct_round: u32,
    /// Within a round, a node leads only to earlier ones.
    pub nodes: Vec<Node>,
    /// The ways in which a round can begin. The fight begins with the first.
    pub openings: Vec<Opening>,
    pub menus: Vec<Choices>,
    pub damage_tables: Vec<DamageTable>,
    /// Where a fighter has something to choose.
    pub decisions: FxHashMap<Situation, NodeId>,
    pub statuses: Statuses,
}

#[derive(Clone, Copy)]
pub(crate) struct Opening {
    /// The last distinct round stands for all later ones too.
    pub round: u32,
    pub node: NodeId,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Situation {
    pub round: u32,
    pub phase: Phase,
    /// The first side's, then the second's.
    pub states: [FighterState; 2],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Phase {
    Stances,
    /// `leads` holds in the first turn of a round.
    Turn {
        side: u8,
        leads: bool,
    },
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Node {
    pub bands: [u32; 2],
    pub event: Event,
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Event {
    Fork(Fork),
    Hit(Hit),
    /// With a place in [`Graph::openings`].
    NextRound(u32),
}

/// Both sides choose at once, and then chance does.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Fork {
    /// Places in [`Graph::menus`]. A side without one takes offer 0.
    pub menus: [Option<u32>; 2],
    /// Stances are being chosen, and not an action.
    pub opens_round: bool,
    /// In the order of their offers.
    pub branches: Box<[Branch]>,
}

impl Fork {
    /// What chance can make of each side's offer.
    #[inline]
    pub fn after(&self, offers: [u8; 2]) -> &[Branch] {
        if self.menus == [None; 2] {
            return &self.branches;
        }
        let rest = &self.branches[self.branches.partition_point(|branch| branch.offers < offers)..];
        &rest[..rest.iter().take_while(|branch| branch.offers == offers).count()]
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Branch {
    pub offers: [u8; 2],
    pub chance: f64,
    /// The side whose attack misses on the way.
    pub missed_by: Option<u8>,
    pub to: NodeId,
}

// A chance is never NaN.
impl Eq for Branch {}

impl Hash for Branch {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.offers, self.chance.to_bits(), self.missed_by, self.to).hash(hasher);
    }
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Hit {
    /// The side that is wounded.
    pub target: usize,
    /// A place in [`Graph::damage_tables`].
    pub damage_table: u32,
    /// What follows for each band that the target may be left standing in, from their present one.
    pub next: Box<[NodeId]>,
}

impl Graph {
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    /// What a side can choose between at a fork; nothing if it has no choice.
    pub fn choices(&self, fork: &Fork, side: usize) -> &[Choice] {
        fork.menus[side].map_or(&[], |menu| &self.menus[menu as usize].offers)
    }

    /// Each side's wounds at a node.
    #[inline]
    pub fn wounds(&self, id: NodeId) -> [Range<usize>; 2] {
        let [first, second] = self.node(id).bands;
        [self.fighters[0].band(first), self.fighters[1].band(second)]
    }

    /// The number of states at a node.
    #[inline]
    pub fn size(&self, id: NodeId) -> usize {
        let [first, second] = self.wounds(id);
        first.len().saturating_mul(second.len())
    }

    /// A state's place among those of its node: the first side's wounds are the row, the second's the column.
    pub fn state(&self, id: NodeId, wounds: [Wounds; 2]) -> usize {
        let [rows, columns] = self.wounds(id);
        (wounds[0].0 as usize - rows.start) * columns.len() + wounds[1].0 as usize - columns.start
    }

    pub fn states(&self) -> u128 {
        (0..self.nodes.len()).map(|id| self.size(id as NodeId) as u128).sum()
    }

    /// The node and state at which a fighter makes the choice that `scene` asks about.
    pub fn locate(&self, scene: &Scene, phase: Phase) -> Option<(NodeId, usize)> {
        let both = if scene.me.who == 0 { [scene.me, scene.foe] } else { [scene.foe, scene.me] };
        let fighter = |side: usize| {
            let status = self.statuses.find(&self.fighters[side], both[side].status)?;
            Some(FighterState { status, band: self.fighters[side].band_of(both[side].wounds) })
        };
        let round = scene.round.min(self.last_distinct_round);
        let &id = self.decisions.get(&Situation { round, phase, states: [fighter(0)?, fighter(1)?] })?;
        Some((id, self.state(id, both.map(|fighter| fighter.wounds))))
    }
}

/// Turns a pair from "mine, the foe's" to "the first side's, the second's", or back.
pub(crate) fn by_side<T>(side: usize, [one, other]: [T; 2]) -> [T; 2] {
    if side == 0 { [one, other] } else { [other, one] }
}
