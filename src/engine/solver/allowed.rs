//! The branches of each fork that are left when some offers are ruled out.

use std::mem::replace;

use crate::engine::graph::{Branch, Event, Fork, Graph, NodeId};

/// For each node, the branches that may be taken.
pub(super) struct Allowed {
    branches: Vec<Branch>,
    /// Where each node's start, and where the last one's end.
    starts: Vec<usize>,
}

impl Allowed {
    pub fn all(graph: &Graph) -> Self {
        Self::without(graph, [0; 2])
    }

    /// Without the offers that use an option whose bit a side is denied.
    pub fn without(graph: &Graph, denied: [u8; 2]) -> Self {
        Self::of(graph, |id, branches| {
            let Event::Fork(fork) = &graph.node(id).event else { return };
            let menus = [0, 1].map(|side| graph.choices(fork, side));
            let is_open = |side: usize, offer: u8| {
                menus[side].get(usize::from(offer)).is_none_or(|choice| choice.uses & denied[side] == 0)
            };
            let open = |branch: &&Branch| is_open(0, branch.offers[0]) && is_open(1, branch.offers[1]);
            branches.extend(fork.branches.iter().filter(open));
        })
    }

    /// With a side held to one offer wherever it has a menu.
    pub fn holding(graph: &Graph, side: usize, offer: &dyn Fn(&Fork) -> u8) -> Self {
        Self::of(graph, |id, branches| {
            let Event::Fork(fork) = &graph.node(id).event else { return };
            let held = fork.menus[side].map_or(0, |_| offer(fork));
            branches.extend(fork.branches.iter().filter(|branch| branch.offers[side] == held));
        })
    }

    /// `add` adds one node's branches.
    pub fn of(graph: &Graph, mut add: impl FnMut(NodeId, &mut Vec<Branch>)) -> Self {
        let forks = graph
            .nodes
            .iter()
            .map(|node| if let Event::Fork(fork) = &node.event { fork.branches.len() } else { 0 });
        let (mut branches, mut starts) =
            (Vec::with_capacity(forks.sum()), Vec::with_capacity(graph.nodes.len() + 1));
        starts.push(0);
        for id in 0..graph.nodes.len() as NodeId {
            add(id, &mut branches);
            starts.push(branches.len());
        }
        Self { branches, starts }
    }

    pub fn at(&self, id: NodeId) -> &[Branch] {
        &self.branches[self.starts[id as usize]..self.starts[id as usize + 1]]
    }

    /// The nodes of the same round that follow this one.
    pub fn following<'a>(&'a self, graph: &'a Graph, id: NodeId) -> impl Iterator<Item = NodeId> + 'a {
        let after_hit = if let Event::Hit(hit) = &graph.node(id).event { &hit.next[..] } else { &[] };
        after_hit.iter().copied().chain(self.at(id).iter().map(|branch| branch.to))
    }

    /// Whether each opening can be reached.
    pub fn reached_openings(&self, graph: &Graph) -> Vec<bool> {
        let (mut reached, mut seen) = (vec![false; graph.openings.len()], vec![false; graph.nodes.len()]);
        reached[0] = true;
        let mut waiting = vec![graph.openings[0].node];
        while let Some(id) = waiting.pop() {
            if replace(&mut seen[id as usize], true) {
                continue;
            }
            self.following(graph, id).for_each(|next| waiting.push(next));
            if let Event::NextRound(opening) = graph.node(id).event {
                reached[opening as usize] = true;
                waiting.push(graph.openings[opening as usize].node);
            }
        }
        reached
    }
}
