//! Saves the solver work, by leaving out offers while they cannot be best, and the hits that only they lead to. No value
//! or policy changes.
//!
//! The solver works back one round at a time, and a node's value is made from the next round's by averages and best
//! choices. So if the values at the openings all change within some range, which includes zero, every node's does too.
//! One offer then gains no more on another than the range's width, the *drift*.
//!
//! For example, say that three raises score at least 0.07 less than the best offer in every state of a node, and that
//! the drift is 0.01 a round. Three raises cannot be best for the next six rounds, and are left out. Once the drift has
//! added up to 0.06, every offer is put back.

use super::{
    allowed::Allowed,
    layer::{Layer, Work},
    matrix::TIE,
};
use crate::engine::graph::NodeId;

/// With more drift than this in a round, too few offers could be left out to pay for finding them.
const FIRST_LOOK: f64 = 0.05;
/// Offers are looked at again when the drift has fallen to this share.
const NEXT_LOOK: f64 = 0.1;
/// How many rounds of the present drift to allow for. It doubles whenever that proves too few.
const ROUNDS_ALLOWED: f64 = 6.0;

/// How far each offer falls short of the best, in the state where it comes closest.
pub(super) struct Shortfalls {
    /// For each node that was measured, where its offers start.
    starts: Vec<Option<usize>>,
    each: Vec<f64>,
}

impl Shortfalls {
    /// The list to add to, for the offers that are allowed at a fork where one side alone chooses.
    #[inline(always)]
    pub fn begin(&mut self, id: NodeId) -> &mut Vec<f64> {
        self.starts[id as usize] = Some(self.each.len());
        &mut self.each
    }
}

/// The layer of the rounds that are all alike.
pub(super) struct Pruning<'a> {
    pub layer: Layer,
    /// All the offers, and those in the layer.
    whole: &'a Allowed<'a>,
    kept: Allowed<'a>,
    openings: &'a [usize],
    /// Valued even if no offer that is left leads to them.
    forks: Vec<NodeId>,
    rounds_allowed: f64,
    /// In the last round, that at which to look again, and how much more the offers left out allow.
    drift: f64,
    look_at: f64,
    drift_left: f64,
}

impl<'a> Pruning<'a> {
    /// A policy needs `every_fork`, since the foe may take any offer.
    pub fn new(whole: &'a Allowed<'a>, openings: &'a [usize], every_fork: bool) -> Self {
        let layer = Layer::new(whole, openings, &[]);
        let forks = layer.tasks.iter().filter(|task| every_fork && matches!(task.work, Work::Choose { .. }));
        Self {
            forks: forks.map(|task| task.node).collect(),
            layer,
            whole,
            kept: whole.clone(),
            openings,
            rounds_allowed: ROUNDS_ALLOWED,
            drift: 1.0,
            look_at: FIRST_LOOK,
            drift_left: f64::INFINITY,
        }
    }

    /// To be filled in during the coming round, if it is time to look at the offers.
    pub fn shortfalls(&self) -> Option<Shortfalls> {
        let empty = || Shortfalls { starts: vec![None; self.whole.graph.nodes.len()], each: Vec::new() };
        (self.drift <= self.look_at).then(empty)
    }

    pub fn after_round(&mut self, drift: f64, shortfalls: Option<Shortfalls>) {
        (self.drift, self.drift_left) = (drift, self.drift_left - drift);
        if self.drift_left < 0.0 {
            self.rounds_allowed *= 2.0;
            (self.look_at, self.drift_left) = (FIRST_LOOK, f64::INFINITY);
            self.keep(self.whole.clone());
        } else if let Some(shortfalls) = shortfalls {
            let margin = self.rounds_allowed * drift;
            // The shortfalls are those of the round that has just drifted.
            (self.look_at, self.drift_left) = (NEXT_LOOK * drift, self.drift_left.min(margin - drift));
            self.keep(self.kept.clone().keeping(|id, _| {
                let mut each =
                    shortfalls.starts[id as usize].map_or(&[][..], |start| &shortfalls.each[start..]).iter();
                // Near ties go to the plainest offer, so those stay, with room for rounding.
                move |_| each.next().is_none_or(|&by| by <= margin + 100.0 * TIE)
            }));
        }
    }

    fn keep(&mut self, kept: Allowed<'a>) {
        // The old layer goes first, so that two are never held at once.
        self.layer = Layer::default();
        self.layer = Layer::new(&kept, self.openings, &self.forks);
        self.kept = kept;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{rules::Play, solver::game, toy::Toy};

    #[test]
    fn an_offer_is_left_out_only_until_the_drift_could_have_closed_its_gap() {
        let graph = game(&Toy::even(), [Play::Open; 2]).unwrap();
        let (allowed, openings) = (Allowed::all(&graph), Vec::from_iter(0..graph.openings.len()));
        let mut pruning = Pruning::new(&allowed, &openings, true);
        let whole = pruning.layer.terms.len();
        pruning.after_round(0.01, None);
        let mut shortfalls = pruning.shortfalls().unwrap();
        for task in &pruning.layer.tasks {
            if let Work::Choose { counts: [1, count] | [count, 1], .. } = task.work {
                shortfalls.begin(task.node).extend((0..count).map(|offer| f64::from(offer) * 0.065));
            }
        }
        pruning.after_round(0.01, Some(shortfalls));
        assert!(pruning.layer.terms.len() < whole);
        pruning.after_round(0.04, None);
        assert!(pruning.layer.terms.len() < whole);
        pruning.after_round(0.02, None);
        assert_eq!(pruning.layer.terms.len(), whole);
    }
}
