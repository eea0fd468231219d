//! A hit as a convolution along the target's wounds.

use std::{iter::once, ops::Range};

use super::{
    convolution::{Convolution, Layout, Onto, project},
    damage_table::DamageTable,
    graph::{Graph, Hit, NodeId, by_side},
    quantities::Wounds,
    registers::with_widest_vectors,
    rules::Combatant,
};

/// A hit at a node.
pub(crate) struct Wounding<'a> {
    target: &'a Combatant,
    hit: &'a Hit,
    damage_table: &'a DamageTable,
    band: u32,
    pub attacker_wounds: Range<usize>,
    pub target_wounds: Range<usize>,
}

/// Room to work in, kept between hits.
#[derive(Default)]
pub(crate) struct Scratch {
    weights: Vec<[f64; 4]>,
    sums: Vec<[f64; 4]>,
}

impl<'a> Wounding<'a> {
    #[inline]
    pub fn new(graph: &'a Graph, id: NodeId, hit: &'a Hit) -> Self {
        let [target_wounds, attacker_wounds] = by_side(hit.target, graph.wounds(id));
        let (damage_table, band) =
            (&graph.damage_tables[hit.damage_table as usize], graph.node(id).bands[hit.target]);
        Self { target: &graph.fighters[hit.target], hit, damage_table, band, attacker_wounds, target_wounds }
    }

    /// The nodes that can follow, each with the target's wounds there.
    #[inline(always)]
    pub fn next(&self) -> impl Iterator<Item = (NodeId, Range<usize>)> {
        let reach = self.target_wounds.end + self.damage_table.most();
        let bands = self.hit.next.iter().zip(self.band..).map(|(&id, band)| (id, self.target.band(band)));
        bands.take_while(move |(_, band)| band.start < reach)
    }

    /// Passes the chances in `block` on to `later`, a node that can follow, in which the target has these wounds.
    pub fn spread(&self, block: &[f64], later: &mut [f64], wounds: Range<usize>, is_fresh: bool) {
        let (layout, weights) = (self.layout(), self.damage_table.forward());
        let (sources, onto) =
            (once((block, self.target_wounds.clone())), if is_fresh { Onto::Zero } else { Onto::Block });
        with_widest_vectors(
            #[inline(always)]
            |registers| Convolution { layout, weights, sources, wounds, onto }.apply(later, registers),
        );
    }

    /// For each of the attacker's wounds, the chances that the hit lands, beats the target, and kills.
    pub fn landed<'s>(&self, block: &[f64], scratch: &'s mut Scratch) -> &'s [[f64; 4]] {
        let Scratch { weights, sums } = scratch;
        weights.resize(self.target_wounds.len(), [1.0, 0.0, 0.0, 0.0]);
        for ([_, beats, kills, _], taken) in weights.iter_mut().zip(self.target_wounds.clone()) {
            *beats = self.reaches(self.target.beaten_at, taken);
            *kills = self.target.dead_at.map_or(0.0, |dead_at| self.reaches(dead_at, taken));
        }
        with_widest_vectors(
            #[inline(always)]
            |_| project(block, self.layout(), weights, sums),
        );
        sums
    }

    /// For each of the target's wounds, the chance that the hit beats them.
    pub fn beats(&self) -> impl Iterator<Item = f64> {
        self.target_wounds.clone().map(|taken| self.reaches(self.target.beaten_at, taken))
    }

    pub(super) fn layout(&self) -> Layout {
        Layout { down: self.hit.target == 0, others: self.attacker_wounds.len() }
    }

    /// The chance that the hit takes the target to a limit.
    #[inline]
    fn reaches(&self, limit: Wounds, taken: usize) -> f64 {
        self.damage_table.at_least(limit.0 as usize - taken)
    }
}
