//! Finds a duel's steps in its graph, and what follows each. Steps share tables and lists of successors where they can, so
//! that a plain duel's routes fit in registers. [`steps`](super::steps) explains the words.

use std::slice::from_ref;

use rustc_hash::FxHashMap;

use crate::engine::{
    answers::{Blow, FxIndexSet},
    graph::{Event, Graph, NodeId},
};

const MOST_WAYS: usize = 64;

pub(super) struct Transitions {
    /// The first does nothing, with the first table.
    pub transitions: FxIndexSet<Transition>,
    pub tables: FxIndexSet<Table>,
    pub successors: Vec<Successors>,
    /// The nodes at which steps begin, and the transition of each.
    nodes: FxIndexSet<NodeId>,
    transition_of: Vec<usize>,
}

/// One way through a step.
struct Way<'a> {
    chance: f64,
    target: usize,
    blow: Blow,
    /// For each of the target's bands from the present one; only that one unless the blow is a hit.
    next: &'a [NodeId],
}

/// A step before it is packed: its chances, and where each leads.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Transition {
    pub table: usize,
    /// For each side as the target, the list that follows each branch.
    pub rows: [Vec<usize>; 2],
}

/// For each way: its branch and side as a row, its blow, and the bits of its chance.
pub(super) type Table = Vec<(usize, Blow, u64)>;

/// A side as the target, and for each of its bands the node that follows, if any step needs it.
pub(super) type Successors = (usize, Vec<Option<NodeId>>);

#[derive(Default)]
struct SuccessorLists {
    all: Vec<Successors>,
    /// A list that has this node for this side.
    having: FxHashMap<(usize, NodeId), usize>,
}

impl SuccessorLists {
    /// A list that has `next` from `band` on. An older one is filled in, if it agrees wherever both have a node.
    fn holding(&mut self, side: usize, bands: usize, band: usize, next: &[NodeId]) -> usize {
        let agrees = |&list: &usize| {
            self.all[list].1[band..].iter().zip(next).all(|(held, id)| held.is_none_or(|held| held == *id))
        };
        let older = next.iter().filter_map(|&id| self.having.get(&(side, id)).copied()).find(agrees);
        let list = older.unwrap_or_else(|| {
            self.all.push((side, vec![None; bands]));
            self.all.len() - 1
        });
        for (held, &id) in self.all[list].1[band..].iter_mut().zip(next) {
            *held = Some(id);
            self.having.insert((side, id), list);
        }
        list
    }
}

impl Transitions {
    /// None if a step has too many ways through it.
    pub fn new(graph: &Graph) -> Option<Self> {
        let (mut tables, mut successors) =
            (FxIndexSet::from_iter([vec![(0, Blow::None, 1_f64.to_bits())]]), SuccessorLists::default());
        let mut transitions = FxIndexSet::from_iter([Transition { table: 0, rows: Default::default() }]);
        let (mut nodes, mut transition_of) = (FxIndexSet::from_iter([graph.openings[0].node]), Vec::new());
        while let Some(&id) = nodes.get_index(transition_of.len()) {
            let (table, rows) = transition(graph, &id)?;
            nodes.extend(rows.iter().flatten().copied().flatten().map(|&id| entered(graph, id).0));
            let rows = [0, 1].map(|side| {
                let (bands, band) = (graph.fighters[side].bands.len(), graph.node(id).bands[side] as usize);
                Vec::from_iter(rows[side].iter().map(|next| successors.holding(side, bands, band, next)))
            });
            transition_of
                .push(transitions.insert_full(Transition { table: tables.insert_full(table).0, rows }).0);
        }
        Some(Self { transitions, tables, successors: successors.all, nodes, transition_of })
    }

    /// The transition with which a fight begins. It is a step even where nothing can happen in the first round.
    pub fn opening(&self) -> usize {
        self.transition_of[0]
    }

    /// The transition that a node leads into, and whether a round ends on the way.
    pub fn entered(&self, graph: &Graph, id: NodeId) -> (usize, bool) {
        let (id, new_round) = entered(graph, id);
        (self.transition_of[self.nodes.get_index_of(&id).expect("every step was listed")], new_round)
    }
}

/// The table of the step that begins at a node, and for each side as the target, what follows each branch.
fn transition<'a>(graph: &'a Graph, id: &'a NodeId) -> Option<(Table, [Vec<&'a [NodeId]>; 2])> {
    let mut ways = Vec::new();
    follow(graph, id, 1.0, &mut ways)?;
    // Hits come first, so that a miss can share the row of a hit that leads to the same place.
    ways.sort_by_key(|way| !matches!(way.blow, Blow::Hit(_)));
    let mut rows: [Vec<&[NodeId]>; 2] = Default::default();
    let table = ways.iter().map(|way| {
        let rows = &mut rows[way.target];
        let branch = rows.iter().position(|row| row.starts_with(way.next)).unwrap_or_else(|| {
            rows.push(way.next);
            rows.len() - 1
        });
        (2 * branch + way.target, way.blow, way.chance.to_bits())
    });
    Some((table.collect(), rows))
}

/// Gathers the ways from a node to the next blow or the round's end.
fn follow<'a>(graph: &'a Graph, id: &'a NodeId, chance: f64, ways: &mut Vec<Way<'a>>) -> Option<()> {
    match &graph.node(*id).event {
        Event::NextRound(_) => ways.push(Way { chance, target: 0, blow: Blow::None, next: from_ref(id) }),
        Event::Hit(hit) => {
            ways.push(Way { chance, target: hit.target, blow: Blow::Hit(hit.damage_table), next: &hit.next })
        }
        Event::Fork(fork) => {
            for branch in &fork.branches {
                let (chance, next) = (chance * branch.chance, from_ref(&branch.to));
                match branch.missed_by {
                    Some(side) => {
                        ways.push(Way { chance, target: usize::from(1 - side), blow: Blow::Miss, next })
                    }
                    None => follow(graph, &branch.to, chance, ways)?,
                }
            }
        }
    }
    (ways.len() <= MOST_WAYS).then_some(())
}

/// The node at which the step after a blow begins, and whether a round ends on the way.
fn entered(graph: &Graph, id: NodeId) -> (NodeId, bool) {
    match graph.node(id).event {
        Event::NextRound(opening) => (graph.openings[opening as usize].node, true),
        _ => (id, false),
    }
}
