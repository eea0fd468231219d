//! One round as a flat list of tasks, which is made once and worked through for every round that is like it.

use std::{cmp::Reverse, ops::Range};

use super::{
    allowed::Allowed,
    blocks::{Place, Places},
    weighing::{Weighing, Weighings},
};
use crate::engine::graph::{Branch, Event, Graph, NodeId};

#[derive(Default)]
pub(super) struct Layer {
    /// Places in [`Graph::openings`], each with where its values are left.
    pub openings: Vec<(usize, Place)>,
    /// Each after all that it leads to.
    pub tasks: Vec<Task>,
    pub terms: Vec<Term>,
    pub weighings: Weighings,
    /// How many values its blocks hold at once.
    pub room: usize,
    pub states: u64,
}

/// Values the states of one node.
pub(super) struct Task {
    pub node: NodeId,
    pub place: Place,
    pub states: u32,
    pub work: Work,
}

pub(super) enum Work {
    Choose {
        /// Places in [`Layer::terms`].
        terms: Range<u32>,
        /// How many offers each side is left, and whether it has a menu at all.
        counts: [u8; 2],
        has_menu: [bool; 2],
    },
    Weigh(Weighing),
    /// With a place in [`Graph::openings`].
    NextRound(u32),
}

/// A branch, with the values that it leads to.
pub(super) struct Term {
    pub values: Place,
    pub chance: f64,
    /// On the last branch of each pair of offers.
    pub offers: Option<[u8; 2]>,
}

impl Layer {
    /// Values these openings, and these nodes besides.
    pub fn new(allowed: &Allowed, openings: &[usize], besides: &[NodeId]) -> Self {
        let graph = allowed.graph;
        let opened = Vec::from_iter(openings.iter().map(|&opening| graph.openings[opening].node));
        let order = order(allowed, opened.iter().chain(besides));
        // Going back through the round, a block is placed when it is last read, and given back when it is written.
        let (mut places, mut placed) = (Places::default(), vec![None; graph.nodes.len()]);
        let mut place = |id: NodeId, places: &mut Places| {
            *placed[id as usize].get_or_insert_with(|| places.take(graph.size(id)))
        };
        let openings = openings.iter().zip(opened).map(|(&opening, id)| (opening, place(id, &mut places)));
        let mut layer = Self { openings: openings.collect(), ..Self::default() };
        for &node in order.iter().rev() {
            let own = place(node, &mut places);
            allowed.following(node).for_each(|next| _ = place(next, &mut places));
            places.give_back(own, graph.size(node));
        }
        layer.room = places.room();
        layer.tasks.reserve_exact(order.len());
        layer.terms.reserve_exact(order.iter().map(|&node| allowed.at(node).count()).sum());
        let mut branches = Vec::new();
        for node in order {
            branches.clear();
            branches.extend(allowed.at(node));
            layer.add(graph, node, &branches, |id| placed[id as usize].expect("each was placed"));
        }
        layer
    }

    fn add(&mut self, graph: &Graph, node: NodeId, branches: &[Branch], place: impl Fn(NodeId) -> Place) {
        let work = match &graph.node(node).event {
            Event::NextRound(opening) => Work::NextRound(*opening),
            Event::Hit(hit) => Work::Weigh(self.weighings.add(graph, node, hit, &place)),
            Event::Fork(fork) => {
                let (start, mut pairs, mut columns) = (self.terms.len(), 0, 0);
                for pair in branches.chunk_by(|one, other| one.offers == other.offers) {
                    self.terms.extend((1..).zip(pair).map(|(nth, branch)| Term {
                        values: place(branch.to),
                        chance: branch.chance,
                        offers: (nth == pair.len()).then_some(branch.offers),
                    }));
                    pairs += 1;
                    columns += usize::from(pair[0].offers[0] == branches[0].offers[0]);
                }
                Work::Choose {
                    terms: start as u32..self.terms.len() as u32,
                    counts: [pairs / columns, columns].map(|count| count as u8),
                    has_menu: fork.menus.map(|menu| menu.is_some()),
                }
            }
        };
        self.states += graph.size(node) as u64;
        self.tasks.push(Task { node, place: place(node), states: graph.size(node) as u32, work });
    }
}

/// These nodes and all that follow them, in an order that reads values soon after they are written: a pair of
/// bands at a time, and each fork as soon as all that it leads to is ready.
fn order<'a>(allowed: &Allowed, wanted: impl Iterator<Item = &'a NodeId>) -> Vec<NodeId> {
    let graph = allowed.graph;
    let mut needed = vec![false; graph.nodes.len()];
    wanted.for_each(|&id| needed[id as usize] = true);
    let mut order = Vec::new();
    for id in (0..graph.nodes.len() as NodeId).rev() {
        if needed[id as usize] {
            allowed.following(id).for_each(|next| needed[next as usize] = true);
            order.push(id);
        }
    }
    let mut ready_after = vec![0; graph.nodes.len()];
    for &id in order.iter().rev() {
        let branches = allowed.at(id).map(|branch| ready_after[branch.to as usize]);
        ready_after[id as usize] = branches.max().unwrap_or(id);
    }
    order.sort_by_cached_key(|&id| (Reverse(graph.node(id).bands), ready_after[id as usize], id));
    order
}
