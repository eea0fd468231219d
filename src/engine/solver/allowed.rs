//! The branches of each fork that are left when some offers are ruled out.

use std::mem::replace;

use crate::engine::graph::{Branch, Event, Fork, Graph, NodeId};

/// Every fork is left every pair of some offers of each side, and each side at least one.
#[derive(Clone)]
pub(super) struct Allowed<'a> {
    pub graph: &'a Graph,
    /// For every branch, node after node.
    is_open: Vec<bool>,
    /// Where each node's start.
    starts: Vec<u32>,
}

impl<'a> Allowed<'a> {
    pub fn all(graph: &'a Graph) -> Self {
        let (mut starts, mut count) = (Vec::with_capacity(graph.nodes.len()), 0);
        for id in 0..graph.nodes.len() as NodeId {
            starts.push(count as u32);
            count += branches(graph, id).len();
        }
        Self { graph, is_open: vec![true; count], starts }
    }

    /// Without the offers that use an option whose bit a side is denied. A menu's plainest offer uses none.
    pub fn without(graph: &'a Graph, denied: [u8; 2]) -> Self {
        Self::all(graph).keeping(|_, fork| {
            let menus = [0, 1].map(|side| graph.choices(fork, side));
            let is_open = move |side: usize, offer: u8| {
                menus[side].get(usize::from(offer)).is_none_or(|choice| choice.uses & denied[side] == 0)
            };
            move |[row, column]| is_open(0, row) && is_open(1, column)
        })
    }

    /// With a side held to one offer wherever it has a menu.
    pub fn holding(graph: &'a Graph, side: usize, offer: &dyn Fn(&Fork) -> u8) -> Self {
        Self::all(graph).keeping(|_, fork| {
            let held = fork.menus[side].map_or(0, |_| offer(fork));
            move |offers| offers[side] == held
        })
    }

    /// `judge` gives a test for each fork, which is put to each pair of offers that is still open there, in order.
    pub fn keeping<T: FnMut([u8; 2]) -> bool>(mut self, judge: impl Fn(NodeId, &'a Fork) -> T) -> Self {
        for (id, node) in (0..).zip(&self.graph.nodes) {
            let Event::Fork(fork) = &node.event else { continue };
            let (mut keeps, mut at) = (judge(id, fork), self.starts[id as usize] as usize);
            for pair in fork.branches.chunk_by(|one, other| one.offers == other.offers) {
                if self.is_open[at] && !keeps(pair[0].offers) {
                    self.is_open[at..][..pair.len()].fill(false);
                }
                at += pair.len();
            }
        }
        self
    }

    pub fn at(&self, id: NodeId) -> impl Iterator<Item = &'a Branch> {
        let is_open = &self.is_open[self.starts[id as usize] as usize..];
        branches(self.graph, id)
            .iter()
            .zip(is_open)
            .filter(|&(_, &is_open)| is_open)
            .map(|(branch, _)| branch)
    }

    /// The nodes of the same round that follow this one.
    pub fn following(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let after_hit = if let Event::Hit(hit) = &self.graph.node(id).event { &hit.next[..] } else { &[] };
        after_hit.iter().copied().chain(self.at(id).map(|branch| branch.to))
    }

    /// Whether each opening can be reached.
    pub fn reached_openings(&self) -> Vec<bool> {
        let graph = self.graph;
        let (mut reached, mut seen) = (vec![false; graph.openings.len()], vec![false; graph.nodes.len()]);
        reached[0] = true;
        let mut waiting = vec![graph.openings[0].node];
        while let Some(id) = waiting.pop() {
            if replace(&mut seen[id as usize], true) {
                continue;
            }
            self.following(id).for_each(|next| waiting.push(next));
            if let Event::NextRound(opening) = graph.node(id).event {
                reached[opening as usize] = true;
                waiting.push(graph.openings[opening as usize].node);
            }
        }
        reached
    }
}

fn branches(graph: &Graph, id: NodeId) -> &[Branch] {
    if let Event::Fork(fork) = &graph.node(id).event { &fork.branches } else { &[] }
}
