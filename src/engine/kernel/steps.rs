//! Packs a duel's tables so that every step of a fight is the same few operations on 16-bit numbers. That is what lets
//! a vector take many fights one step on at once.
//!
//! A *step* runs up to and through the next attack, or to the end of the round, so initiative costs no step of its
//! own. Taking one is three look-ups:
//!
//! 1. The step's alias table draws an *outcome*. Its bits are, from the top: a *branch*, which tells apart ways that
//!    lead to different places; the side that is attacked; and a *code* for the blow.
//! 2. The step, the branch and the side pick a *row*, which says where a *list* of successors starts.
//! 3. The target's wounds pick a *column* of that list, which holds the next step.
//!
//! For example, say that the second side's rolls worsen at 12 wounds and that it is beaten at 24. A column then stands
//! for 12 wounds, and a list has two. From 5 wounds, the outcome "branch 0, second side, code 11" is a hit of 9, since
//! a hit's code is its wounds plus 2. That makes 14 wounds, which is column 1: the step in which the second side strikes
//! back, at a penalty.

use std::iter::repeat_n;

use rustc_hash::FxHashSet;

use super::{
    outcomes::Outcomes,
    planes::{LIKELY, RANGE, VALUES},
    routes::Routes,
    transitions::{Table, Transitions},
};
use crate::engine::{
    answers::Blow,
    graph::{Event, Graph, NodeId},
    quantities::Wounds,
    random::Random,
    rules::Combatant,
};

/// Code 0 is no attack, or with the second side as its target a call for a rare outcome. A hit is `HIT` plus its wounds.
pub(super) const MISS: u32 = 1;
pub(super) const HIT: u32 = 2;

/// A step is known by its first row, which is even. In a list, this is added if a round ends on the way to it.
pub(super) const NEW_ROUND: u16 = 1;
/// Does nothing and leads to itself. Lanes with no fight to play wait here.
pub(super) const IDLE: u16 = 0;

/// A fighter's wounds with the heaviest blow stay under this, and the round limit under the next.
pub(super) const MOST_WOUNDS: usize = 1024;
pub(super) const MOST_ROUNDS: usize = 1 << 14;

/// Blows too heavy for the codes count as the heaviest that fits. Fewer than this share of hits are such.
const CUT_OFF: f64 = 1.0 / (1 << 26) as f64;
/// For the alias tables.
const MOST_ENTRIES: usize = 1 << 22;

pub(crate) struct Steps {
    /// The common table of each group of steps, end to end. The length is a power of two.
    pub(super) tables: Vec<u16>,
    outcomes: Vec<Outcomes>,
    /// For each group, a place in `outcomes`.
    outcomes_of: Vec<usize>,
    pub(super) routes: Routes,
    pub(super) code_bits: u32,
    pub(super) outcome_bits: u32,
    /// A step, shifted down by this, is its alias table.
    pub(super) table_shift: u32,
    /// One more than a side's wounds, times its scale, is a column in 65,536ths.
    pub(super) scales: [u32; 2],
    /// The further wounds that beat each side, from the start.
    pub(super) spans: [u32; 2],
    /// The most further wounds that each side can live through.
    pub(super) survivable: [u32; 2],
    /// A bit for each likely range of blows, if blows are small enough to count by planes.
    pub(super) likely: Option<u32>,
    pub(super) start: u16,
    pub(super) round_limit: u32,
    pub(super) starting_wounds: [Wounds; 2],
}

impl Steps {
    /// None if the duel does not fit. Nobody in the graph has a choice.
    pub fn new(graph: &Graph) -> Option<Self> {
        let found = Transitions::new(graph)?;
        let Transitions { transitions, tables, .. } = &found;
        let fits = |bits: &u32| {
            graph
                .damage_tables
                .iter()
                .all(|damage_table| damage_table.at_least((1 << bits) - HIT as usize) < CUT_OFF)
        };
        let code_bits = (2..MOST_WOUNDS.ilog2()).find(fits)?;
        let row_bits =
            1 + bits_for(transitions.iter().flat_map(|transition| &transition.rows).map(Vec::len).max()?);
        let outcome_bits = row_bits + code_bits;
        let spans = graph.fighters.each_ref().map(Combatant::span);

        // Steps with one alias table lie in groups, each with a copy of it. Groups of the mean size waste little,
        // and the cap lets one multiplication turn a step into the place of its table.
        let group_bits = (transitions.len() / tables.len()).ilog2().min(code_bits);
        let mut sharing = vec![Vec::new(); tables.len()];
        transitions.iter().enumerate().for_each(|(nth, transition)| sharing[transition.table].push(nth));
        let groups =
            Vec::from_iter(sharing.iter().flat_map(|transitions| transitions.chunks(1 << group_bits)));
        let table_shift = group_bits + row_bits;
        let too_large = spans[0].max(spans[1]) + (1 << code_bits) > MOST_WOUNDS
            || graph.round_limit as usize >= MOST_ROUNDS
            || outcome_bits >= u16::BITS
            || groups.len() << outcome_bits > MOST_ENTRIES
            || groups.len() << table_shift > 1 << u16::BITS;
        if too_large {
            return None;
        }
        let mut steps = vec![IDLE; transitions.len()];
        for (group, transitions) in groups.iter().enumerate() {
            for (place, &transition) in transitions.iter().enumerate() {
                steps[transition] = (group << table_shift | place << row_bits) as u16;
            }
        }
        let column_widths = graph.fighters.each_ref().map(column_width);
        let outcomes = Vec::from_iter(tables.iter().map(|table| pack(graph, table, code_bits, outcome_bits)));
        let outcomes_of = Vec::from_iter(groups.iter().map(|group| transitions[group[0]].table));
        let mut tables = Vec::from_iter(outcomes_of.iter().flat_map(|&nth| &outcomes[nth].common).copied());
        tables.resize(tables.len().next_power_of_two(), 0);
        Some(Self {
            tables,
            outcomes,
            outcomes_of,
            routes: routes(graph, &found, &steps, column_widths)?,
            code_bits,
            outcome_bits,
            table_shift,
            scales: column_widths.map(|column_width| u32::from(u16::MAX) / column_width as u32),
            spans: spans.map(|span| span as u32),
            survivable: graph.fighters.each_ref().map(|fighter| {
                let deadly = fighter.dead_at.map_or(MOST_WOUNDS, |wounds| fighter.since_start(wounds));
                deadly.min(MOST_WOUNDS) as u32 - 1
            }),
            likely: likely(graph, code_bits),
            start: steps[found.opening()],
            round_limit: graph.round_limit,
            starting_wounds: graph.fighters.each_ref().map(|fighter| fighter.starting_wounds),
        })
    }

    /// Whether a place in the tables takes more than 16 bits.
    pub(super) fn is_long(&self) -> bool {
        self.tables.len() > 1 << u16::BITS
    }

    /// The outcome that stands for a rare one.
    #[inline(always)]
    pub(super) fn again(&self) -> u32 {
        1 << self.code_bits
    }

    #[inline(always)]
    pub(super) fn draw_rare(&self, step: u16, random: &mut Random) -> u16 {
        self.outcomes[self.outcomes_of[usize::from(step) >> self.table_shift]].draw_rare(random)
    }
}

/// `steps` has the first row of each transition.
fn routes(graph: &Graph, found: &Transitions, steps: &[u16], column_widths: [usize; 2]) -> Option<Routes> {
    let step = |id: NodeId| {
        let (transition, new_round) = found.entered(graph, id);
        steps[transition] | (u16::from(new_round) * NEW_ROUND)
    };
    let (mut columns, mut starts) = (vec![IDLE], Vec::new());
    for (side, list) in &found.successors {
        starts.push(u16::try_from(columns.len()).ok()?);
        for (band, next) in (0..).zip(list) {
            let width = graph.fighters[*side].band(band).len() / column_widths[*side];
            columns.extend(repeat_n(next.map_or(IDLE, step), width));
        }
    }
    let mut rows = Vec::new();
    for (transition, &step) in found.transitions.iter().zip(steps) {
        for (side, successors) in transition.rows.iter().enumerate() {
            for (branch, &list) in successors.iter().enumerate() {
                let row = usize::from(step) + 2 * branch + side;
                rows.resize(rows.len().max(row + 1), 0);
                rows[row] = starts[list];
            }
        }
    }
    Routes::new(rows, columns)
}

fn pack(graph: &Graph, table: &Table, code_bits: u32, outcome_bits: u32) -> Outcomes {
    let mut chances = vec![0.0; 1 << outcome_bits];
    for &(row, blow, chance) in table {
        let (codes, chance) = (&mut chances[row << code_bits..][..1 << code_bits], f64::from_bits(chance));
        match blow {
            Blow::None => codes[0] += chance,
            Blow::Miss => codes[MISS as usize] += chance,
            Blow::Hit(damage_table) => {
                for (wounds, share) in graph.damage_tables[damage_table as usize].iter() {
                    codes[(HIT as usize + wounds).min((1 << code_bits) - 1)] += chance * share;
                }
            }
        }
    }
    Outcomes::new(&chances, 1 << code_bits)
}

fn likely(graph: &Graph, code_bits: u32) -> Option<u32> {
    if 2 << code_bits > VALUES {
        return None;
    }
    let hits = graph.nodes.iter().filter_map(|node| match &node.event {
        Event::Hit(hit) => Some((hit.target, hit.damage_table)),
        _ => None,
    });
    let mut likely = 0;
    for (target, damage_table) in FxHashSet::from_iter(hits) {
        let from = |code: usize| {
            graph.damage_tables[damage_table as usize].at_least(code.saturating_sub(HIT as usize))
        };
        for code in
            (0..1 << code_bits).step_by(RANGE).filter(|&code| from(code) - from(code + RANGE) > LIKELY)
        {
            likely |= 1 << ((target << code_bits | code) / RANGE);
        }
    }
    Some(likely)
}

/// The most wounds that one column can stand for. No band may start inside one, and up to 64 the scale is fine enough.
fn column_width(fighter: &Combatant) -> usize {
    let bounds =
        || fighter.bands.iter().chain([&fighter.beaten_at]).map(|&wounds| fighter.since_start(wounds));
    (1..=64).rfind(|column_width| bounds().all(|bound| bound % column_width == 0)).unwrap_or(1)
}

/// The bits that tell this many things apart.
fn bits_for(count: usize) -> u32 {
    count.next_power_of_two().ilog2()
}
