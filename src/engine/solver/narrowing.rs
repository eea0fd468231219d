//! Leaves out offers while they cannot be best, and the hits that only they lead to. No value or plan changes.
//!
//! A node's value is made from the next round's by averages and best choices. So if the values at the openings all
//! change within some range, which includes zero, every node's does too, and an offer gains no more on another than
//! the range's width: the *drift*. One that falls short by more than all the drift since then is still not the best.

use super::{allowed::Allowed, layer::Layer, matrix::TIE};
use crate::engine::graph::{Event, Graph, NodeId};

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
pub(super) struct Narrowing<'a> {
    graph: &'a Graph,
    allowed: &'a Allowed,
    openings: &'a [usize],
    whole: Layer,
    /// Valued even if no offer that is left leads to them.
    forks: Vec<NodeId>,
    narrow: Option<Narrow>,
    rounds_allowed: f64,
    /// In the last round, and that at which to look again.
    drift: f64,
    look_at: f64,
}

struct Narrow {
    allowed: Allowed,
    layer: Layer,
    drift_left: f64,
}

impl<'a> Narrowing<'a> {
    /// A policy needs `every_fork`, since the foe may take any offer.
    pub fn new(graph: &'a Graph, allowed: &'a Allowed, openings: &'a [usize], every_fork: bool) -> Self {
        let whole = Layer::new(graph, allowed, openings, &[]);
        let forks = whole.tasks.iter().map(|task| task.node);
        let forks =
            forks.filter(|&id| every_fork && matches!(graph.node(id).event, Event::Fork(_))).collect();
        Self {
            graph,
            allowed,
            openings,
            whole,
            forks,
            narrow: None,
            rounds_allowed: ROUNDS_ALLOWED,
            drift: 1.0,
            look_at: FIRST_LOOK,
        }
    }

    pub fn layer(&self) -> &Layer {
        self.narrow.as_ref().map_or(&self.whole, |narrow| &narrow.layer)
    }

    /// To be filled in during the coming round, if it is time to look at the offers.
    pub fn shortfalls(&self) -> Option<Shortfalls> {
        let empty = || Shortfalls { starts: vec![None; self.graph.nodes.len()], each: Vec::new() };
        (self.drift <= self.look_at).then(empty)
    }

    pub fn after_round(&mut self, drift: f64, shortfalls: Option<Shortfalls>) {
        self.drift = drift;
        if let Some(shortfalls) = shortfalls {
            self.narrow = Some(self.narrowed(&shortfalls, self.rounds_allowed * drift));
            self.look_at = NEXT_LOOK * drift;
        }
        let spent = |narrow: &mut Narrow| {
            narrow.drift_left -= drift;
            narrow.drift_left < 0.0
        };
        if self.narrow.take_if(spent).is_some() {
            (self.rounds_allowed, self.look_at) = (2.0 * self.rounds_allowed, FIRST_LOOK);
        }
    }

    fn narrowed(&self, shortfalls: &Shortfalls, margin: f64) -> Narrow {
        let (before, drift_left) = match &self.narrow {
            Some(narrow) => (&narrow.allowed, narrow.drift_left.min(margin)),
            None => (self.allowed, margin),
        };
        let allowed = Allowed::of(self.graph, |id, branches| {
            let Some(start) = shortfalls.starts[id as usize] else { return branches.extend(before.at(id)) };
            let offers = before.at(id).chunk_by(|one, other| one.offers == other.offers);
            // Near ties go to the plainest offer, so those stay, with room for rounding.
            let close = offers.zip(&shortfalls.each[start..]).filter(|&(_, &by)| by <= margin + 100.0 * TIE);
            close.for_each(|(offer, _)| branches.extend(offer));
        });
        Narrow { layer: Layer::new(self.graph, &allowed, self.openings, &self.forks), allowed, drift_left }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{
        rules::Play,
        solver::{game, layer::Work},
        toy::Toy,
    };

    #[test]
    fn an_offer_is_left_out_only_until_the_drift_could_have_closed_its_gap() {
        let graph = game(&Toy::even(), [Play::Open; 2]).unwrap();
        let (allowed, openings) = (Allowed::all(&graph), Vec::from_iter(0..graph.openings.len()));
        let mut narrowing = Narrowing::new(&graph, &allowed, &openings, true);
        let whole = narrowing.layer().terms.len();
        narrowing.after_round(0.01, None);
        let mut shortfalls = narrowing.shortfalls().unwrap();
        for task in &narrowing.layer().tasks {
            if let Work::Choose { counts: [1, count] | [count, 1], .. } = task.work {
                shortfalls.begin(task.node).extend((0..count).map(|offer| f64::from(offer) * 0.065));
            }
        }
        narrowing.after_round(0.01, Some(shortfalls));
        assert!(narrowing.layer().terms.len() < whole);
        narrowing.after_round(0.04, None);
        assert!(narrowing.layer().terms.len() < whole);
        narrowing.after_round(0.02, None);
        assert_eq!(narrowing.layer().terms.len(), whole);
    }
}
