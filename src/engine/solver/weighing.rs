//! The value of each state just before a hit, from the values after it. Beating the second side is worth 1.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::blocks::{Place, single_out};
use crate::engine::{
    convolution::{Convolution, Layout, Onto},
    graph::{Graph, Hit, NodeId},
    registers::Registers,
    wounding::Wounding,
};

/// All that weighing reads of a hit. A round has many, so it is kept small, and apart from the graph.
pub(super) struct Weighing {
    damage_table: u32,
    /// As in [`Layout`].
    down: bool,
    others: u32,
    /// The target's.
    wounds: Range<u32>,
    /// Places in [`Weighings::later`].
    later: Range<u32>,
    /// A place in [`Weighings::wins`], if the target is the second side.
    wins: Option<u32>,
}

/// What the hits of one round share.
#[derive(Default)]
pub(super) struct Weighings {
    /// The blocks that follow each hit, with the target's wounds there.
    later: Vec<(Place, Range<u32>)>,
    /// For a damage table and a band, the chance of beating the second side at each of its wounds.
    wins: Vec<Vec<f64>>,
    wins_by_damage_and_band: FxHashMap<[u32; 2], u32>,
}

impl Weighings {
    pub fn add(&mut self, graph: &Graph, id: NodeId, hit: &Hit, place: impl Fn(NodeId) -> Place) -> Weighing {
        let (wounding, start) = (Wounding::new(graph, id, hit), self.later.len());
        self.later.extend(wounding.next().map(|(id, wounds)| (place(id), packed(&wounds))));
        let wins = (hit.target == 1).then(|| {
            *self.wins_by_damage_and_band.entry([hit.damage_table, graph.node(id).bands[1]]).or_insert_with(
                || {
                    self.wins.push(wounding.beats().collect());
                    self.wins.len() as u32 - 1
                },
            )
        });
        let Layout { down, others } = wounding.layout();
        Weighing {
            damage_table: hit.damage_table,
            down,
            others: others as u32,
            wounds: packed(&wounding.target_wounds),
            later: packed(&(start..self.later.len())),
            wins,
        }
    }

    /// Sets the block at `place`.
    #[inline(always)]
    pub fn weigh(
        &self,
        graph: &Graph,
        hit: &Weighing,
        place: Place,
        blocks: &mut [f64],
        registers: Registers,
    ) {
        let (others, wounds) = (hit.others as usize, unpacked(&hit.wounds));
        let (block, from) = single_out(blocks, place, others * wounds.len());
        Convolution {
            layout: Layout { down: hit.down, others },
            weights: graph.damage_tables[hit.damage_table as usize].backward(),
            sources: self.later[unpacked(&hit.later)]
                .iter()
                .map(|(place, wounds)| (from(*place), unpacked(wounds))),
            wounds,
            onto: hit.wins.map_or(Onto::Zero, |wins| Onto::Row(&self.wins[wins as usize])),
        }
        .apply(block, registers);
    }
}

fn packed(range: &Range<usize>) -> Range<u32> {
    range.start as u32..range.end as u32
}

#[inline(always)]
fn unpacked(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}
