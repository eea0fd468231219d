//! How long a duel lasts, told from its tables before any state is valued.

use crate::engine::graph::{Event, Graph};

/// The rounds in which one side beats the other, if each deals the most that it can expect to in any round. Values
/// do not settle sooner, since until then they depend on how near the round limit is.
pub(super) fn shortest(graph: &Graph) -> u32 {
    let rounds =
        |target: usize| (graph.fighters[target].span() as f64 / most_wounds_a_round(graph, target)).ceil();
    rounds(0).min(rounds(1)).min(graph.round_limit.into()) as u32
}

/// The mean wounds that a side takes in a round, with every choice going against it.
fn most_wounds_a_round(graph: &Graph, target: usize) -> f64 {
    // For each node, in the rest of its round.
    let mut to_come = Vec::<f64>::with_capacity(graph.nodes.len());
    for node in &graph.nodes {
        to_come.push(match &node.event {
            Event::NextRound(_) => 0.0,
            Event::Hit(hit) => {
                let later = hit.next.iter().map(|&next| to_come[next as usize]).fold(0.0, f64::max);
                later
                    + if hit.target == target {
                        graph.damage_tables[hit.damage_table as usize].mean()
                    } else {
                        0.0
                    }
            }
            Event::Fork(fork) => (fork.branches.chunk_by(|one, other| one.offers == other.offers))
                .map(|pair| pair.iter().map(|branch| branch.chance * to_come[branch.to as usize]).sum())
                .fold(0.0, f64::max),
        });
    }
    graph.openings.iter().map(|opening| to_come[opening.node as usize]).fold(0.0, f64::max)
}
