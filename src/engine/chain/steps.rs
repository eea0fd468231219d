//! A chain as alias tables, so that a sampled fight takes one draw for each change of wounds.
//!
//! A *step* runs from a node up to and through the next wound, or to the end of the round. Its table draws an
//! *outcome*: which branch was taken, and the branch's *effect*, such as "two attacks, one parry, 9 wounds to the second
//! side". The branch and the wounded fighter's new band then give the next step.
//!
//! Results need some things fight by fight, such as the damage dealt or the times that a rule fired. Each of those is
//! a *column*, and an effect has a row of what it adds to each.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Chain, CountsId, Event, NodeId, band_of};
use crate::engine::{
    alias::Alias,
    answers::FxIndexSet,
    record::Amount,
    recorder::{Occurrence, supply_in},
};

/// In all the alias tables, at twelve bytes each.
const MOST_OUTCOMES: usize = 1 << 24;

/// Where a fight goes next: the place of a step or of an ending, and under it these two bits.
pub(super) type Next = u32;
pub(super) const NEW_ROUND: Next = 1;
pub(super) const ENDS: Next = 2;

pub(super) struct Steps {
    /// A fight begins with the first.
    pub steps: Vec<Step>,
    /// All the alias tables, end to end, and beside each entry its own outcome.
    pub entries: Vec<u32>,
    pub outcomes: Vec<Outcome>,
    /// For each branch of each step: where in `next` the first band of the wounded side would be.
    pub branches: Vec<u32>,
    pub next: Vec<Next>,
    /// By the first side's wounds, and then by the second's.
    pub bands: Vec<u32>,
    pub effects: FxIndexSet<Effect>,
    /// The winner, and whether each side is dead.
    pub endings: FxIndexSet<(Option<usize>, [bool; 2])>,
    /// What each effect adds to it, and the figures that it stands for. Figures that always agree share one.
    pub columns: Vec<Column>,
}

pub(super) struct Step {
    pub first_outcome: u32,
    /// One less than the slots of its table.
    pub low_bits: u32,
    pub first_branch: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    pub effect: u32,
    /// Among the step's own.
    pub branch: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Effect {
    pub counts: CountsId,
    pub cause: Cause,
    /// Under 0 for healing.
    pub wounds: i64,
}

/// The side whose wounds change, the side whose doing it is, and whether by an attack.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Cause {
    pub side: usize,
    pub by: usize,
    pub is_hit: bool,
}

pub(super) struct Column {
    pub by_effect: Vec<u64>,
    /// Healing past a fighter's least wounds does not count in such a column.
    pub is_healing: bool,
    /// Each with its side.
    pub figures: Vec<(usize, Figure)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Figure {
    Amount(Amount),
    /// With a place in the program's labels.
    Firings(usize),
}

/// A branch, apart from where it leads. Steps with the same ones share a table.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Way {
    /// The bits of a float.
    chance: u64,
    counts: CountsId,
    /// With a place in [`Chain::amounts`].
    wound: Option<(Cause, u32)>,
}

struct Builder<'a> {
    chain: &'a Chain,
    steps: Steps,
    /// Those at which steps begin.
    nodes: FxIndexSet<NodeId>,
    /// Each table's first outcome and low bits.
    tables: FxHashMap<Vec<Way>, (u32, u32)>,
    /// For each node that a branch leads to, its entry in [`Steps::branches`].
    followers: FxHashMap<NodeId, u32>,
}

impl Steps {
    /// None if the tables would be too large.
    pub fn new(chain: &Chain) -> Option<Self> {
        let bands =
            Vec::from_iter(chain.bands.iter().flat_map(|starts| {
                (0..starts[starts.len() - 1]).map(|wounds| band_of(starts, wounds.into()))
            }));
        let (steps, entries, outcomes, branches, next, effects, endings, columns) = Default::default();
        let mut builder = Builder {
            steps: Self { steps, entries, outcomes, branches, next, bands, effects, endings, columns },
            nodes: FxIndexSet::from_iter([chain.openings[0]]),
            tables: FxHashMap::default(),
            followers: FxHashMap::default(),
            chain,
        };
        while let Some(&id) = builder.nodes.get_index(builder.steps.steps.len()) {
            builder.add_step(id);
            if builder.steps.outcomes.len().max(builder.steps.next.len()) > MOST_OUTCOMES {
                return None;
            }
        }
        builder.steps.columns = columns_of(chain, &builder.steps.effects);
        Some(builder.steps)
    }
}

impl Builder<'_> {
    fn add_step(&mut self, id: NodeId) {
        let chain = self.chain;
        let branches = match &chain.nodes[id as usize].event {
            Event::Fork(branches) => {
                Vec::from_iter(branches.iter().map(|each| (each.chance, each.counts, each.to)))
            }
            _ => vec![(1_f64.to_bits(), 0, id)],
        };
        let first_branch = self.steps.branches.len() as u32;
        let mut ways = Vec::with_capacity(branches.len());
        for (chance, counts, to) in branches {
            let wound = match &chain.nodes[to as usize].event {
                Event::Wound(wound) => {
                    Some((Cause { side: wound.side, by: wound.by, is_hit: wound.is_hit }, wound.amounts))
                }
                _ => None,
            };
            ways.push(Way { chance, counts, wound });
            let followers = self.followers.get(&to).copied().unwrap_or_else(|| self.add_followers(to));
            self.steps.branches.push(followers);
        }
        let (first_outcome, low_bits) =
            self.tables.get(&ways).copied().unwrap_or_else(|| self.add_table(ways));
        self.steps.steps.push(Step { first_outcome, low_bits, first_branch });
    }

    /// A branch with no wound counts as one of 0 to the first side, whose band then stays as it is.
    fn add_followers(&mut self, id: NodeId) -> u32 {
        let node = &self.chain.nodes[id as usize];
        let (first_band, followers) = match &node.event {
            Event::Wound(wound) => (wound.first_band, &wound.next[..]),
            _ => (node.bands[0], &[Some(id)][..]),
        };
        let start = (self.steps.next.len() as u32).wrapping_sub(first_band);
        for follower in followers {
            let next = follower.map_or(0, |id| self.next(id));
            self.steps.next.push(next);
        }
        self.followers.insert(id, start);
        start
    }

    fn next(&mut self, id: NodeId) -> Next {
        let (place, bits) = match self.chain.nodes[id as usize].event {
            Event::End { winner, dead } => (self.steps.endings.insert_full((winner, dead)).0, ENDS),
            Event::NextRound(opening) => {
                (self.nodes.insert_full(self.chain.openings[opening as usize]).0, NEW_ROUND)
            }
            _ => (self.nodes.insert_full(id).0, 0),
        };
        (place as Next) << 2 | bits
    }

    fn add_table(&mut self, ways: Vec<Way>) -> (u32, u32) {
        let (first_outcome, mut chances) = (self.steps.outcomes.len() as u32, Vec::new());
        for (branch, &Way { chance, counts, wound }) in (0..).zip(&ways) {
            let (cause, amounts) = wound.map_or((Cause::default(), &[(0, 1.0)][..]), |(cause, at)| {
                (cause, &self.chain.amounts[at as usize].chances)
            });
            for &(wounds, share) in amounts {
                let effect = self.steps.effects.insert_full(Effect { counts, cause, wounds }).0 as u32;
                self.steps.outcomes.push(Outcome { effect, branch });
                chances.push(f64::from_bits(chance) * share);
            }
        }
        let alias = Alias::new(&chances);
        self.steps.entries.extend(alias.entries());
        self.steps.outcomes.resize(self.steps.entries.len(), Outcome::default());
        let table = (first_outcome, alias.entries().len() as u32 - 1);
        self.tables.insert(ways, table);
        table
    }
}

fn columns_of(chain: &Chain, effects: &FxIndexSet<Effect>) -> Vec<Column> {
    let mut figures = IndexMap::<_, Vec<u64>, FxBuildHasher>::default();
    for (nth, &Effect { counts, cause: Cause { side, by, .. }, wounds }) in effects.iter().enumerate() {
        let mut add = |side: usize, figure: Figure, more: u64| {
            if more > 0 {
                figures.entry((side, figure)).or_insert_with(|| vec![0; effects.len()])[nth] += more;
            }
        };
        for (who, amount) in Amount::of_wound(side, by, side != by, wounds < 0) {
            add(who, Figure::Amount(amount), wounds.unsigned_abs());
        }
        for count in &chain.counts[counts as usize] {
            match *count {
                Occurrence::Fired { label, by } => add(by.into(), Figure::Firings(label as usize), 1),
                Occurrence::Spent { by, slot, amount } => {
                    if let Some(supply) = supply_in(&chain.supplies[usize::from(by)], slot) {
                        add(by.into(), Figure::Amount(Amount::Spent(supply)), amount.into());
                    }
                }
                Occurrence::Attack { .. } | Occurrence::Fell(_) | Occurrence::Fled(_) => {}
            }
        }
    }
    let mut columns = IndexMap::<_, Vec<_>, FxBuildHasher>::default();
    for (figure, by_effect) in figures {
        let is_healing = matches!(figure.1, Figure::Amount(Amount::HealingGiven | Amount::HealingReceived));
        columns.entry((by_effect, is_healing)).or_default().push(figure);
    }
    columns
        .into_iter()
        .map(|((by_effect, is_healing), figures)| Column { by_effect, is_healing, figures })
        .collect()
}
