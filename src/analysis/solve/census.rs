//! What perfect play does, weighed by how often the fight comes to it.

use std::ops::Range;

use indexmap::IndexMap;

use crate::engine::{
    exact::{self, Taken, add, sum},
    graph::{Graph, NodeId, by_side},
    rules::{Choice, Combatant},
    solver::{Perfect, Strategies},
};

/// The first rounds are told apart, and the last of them stands for all later ones too.
pub(super) const ROUNDS: usize = 13;

/// One side's play, by both fighters' wounds.
pub(crate) struct Map {
    /// The side's own wounds in each row, and the foe's in each column.
    pub wounds: [Vec<Range<usize>>; 2],
    /// Every stance on offer, plainest first.
    pub stances: Vec<&'static str>,
    /// Row by row; none where the fight never comes.
    pub cells: Vec<Option<Cell>>,
}

pub(crate) struct Cell {
    /// How often each stance is taken, of the rounds that open here.
    pub shares: Vec<f64>,
    /// The mean stake of the actions taken here; none if there are none to choose.
    pub stake: Option<f64>,
}

pub(super) struct Census {
    /// Each side's wounds, in a few steps.
    pub levels: [Vec<Range<usize>>; 2],
    /// By round and node, the expected times that a round opens in each state.
    pub visits: IndexMap<(usize, NodeId), Vec<f64>>,
    pub sides: [Choosing; 2],
    pub draw_rate: f64,
}

/// The expected times that a side does things in one fight.
#[derive(Default)]
pub(super) struct Choosing {
    /// In each cell, with the first side's level as the row.
    pub stances: IndexMap<&'static str, Vec<f64>>,
    /// The same for actions.
    pub actions: IndexMap<Choice, Vec<f64>>,
    /// For each option, the times that it is offered, and taken.
    options: [[f64; 2]; u8::BITS as usize],
}

impl Census {
    pub fn take(perfect: &Perfect) -> Self {
        let graph = &perfect.graph;
        let levels = graph.fighters.each_ref().map(levels);
        let mut census = Self { levels, visits: IndexMap::new(), sides: Default::default(), draw_rate: 0.0 };
        let strategies = Strategies([Some(&perfect.policy); 2]);
        census.draw_rate = exact::play(graph, strategies, &mut |taken| census.count(graph, &taken)).draws;
        census
    }

    pub fn cell_count(&self) -> usize {
        self.levels[0].len() * self.levels[1].len()
    }

    /// Adds a figure for each of a node's states into the cell that holds it.
    pub fn gather(&self, graph: &Graph, node: NodeId, figures: &[f64], cells: &mut [f64]) {
        gather(&self.levels, graph.wounds(node), figures, cells);
    }

    fn count(&mut self, graph: &Graph, &Taken { round, node, fork, offers, chances }: &Taken) {
        if fork.opens_round {
            let visits = self.visits.entry(((round as usize).min(ROUNDS) - 1, node));
            add(visits.or_insert_with(|| vec![0.0; chances.len()]), chances, 1.0);
        }
        let (cell_count, times) = (self.cell_count(), sum(chances));
        for (side, choosing) in self.sides.iter_mut().enumerate() {
            let choices = graph.choices(fork, side);
            let Some(&choice) = choices.get(usize::from(offers[side])) else { continue };
            let offered = choices.iter().fold(0, |offered, choice| offered | choice.uses);
            for (bit, option) in choosing.options.iter_mut().enumerate() {
                add(option, &[offered, choice.uses].map(|uses| f64::from(uses >> bit & 1)), times);
            }
            let empty = || vec![0.0; cell_count];
            let cells = if fork.opens_round {
                choices
                    .iter()
                    .for_each(|choice| _ = choosing.stances.entry(choice.name).or_insert_with(empty));
                &mut choosing.stances[choice.name]
            } else {
                choosing.actions.entry(choice).or_insert_with(empty)
            };
            gather(&self.levels, graph.wounds(node), chances, cells);
        }
    }

    /// How often a side takes an option, of the times that it could.
    pub fn used(&self, side: usize, bit: usize) -> f64 {
        let [offered, taken] = self.sides[side].options[bit];
        if offered > 0.0 { taken / offered } else { 0.0 }
    }

    pub fn map(&self, side: usize) -> Map {
        let (Choosing { stances, actions, .. }, wounds) =
            (&self.sides[side], by_side(side, self.levels.clone()));
        let cell = |own: usize, foe: usize| {
            let at = self.cell(side, own, foe);
            let rounds: f64 = stances.values().map(|cells| cells[at]).sum();
            let acts: f64 = actions.values().map(|cells| cells[at]).sum();
            let staked: f64 = actions.iter().map(|(action, cells)| f64::from(action.stake) * cells[at]).sum();
            let shares = stances.values().map(|cells| cells[at] / rounds);
            (rounds > 0.0)
                .then(|| Cell { shares: shares.collect(), stake: (acts > 0.0).then(|| staked / acts) })
        };
        let cells = (0..wounds[0].len()).flat_map(|own| (0..wounds[1].len()).map(move |foe| cell(own, foe)));
        Map { cells: cells.collect(), stances: stances.keys().copied().collect(), wounds }
    }

    /// The cell for a side's own level and the foe's.
    pub fn cell(&self, side: usize, own: usize, foe: usize) -> usize {
        let [row, column] = by_side(side, [own, foe]);
        row * self.levels[1].len() + column
    }
}

fn gather(
    levels: &[Vec<Range<usize>>; 2],
    [rows, columns]: [Range<usize>; 2],
    figures: &[f64],
    cells: &mut [f64],
) {
    let shared = |level: &Range<usize>, all: &Range<usize>| {
        let place = |wounds: usize| wounds.clamp(all.start, all.end) - all.start;
        Some(place(level.start)..place(level.end)).filter(|places| !places.is_empty())
    };
    for (row, level) in levels[0].iter().enumerate() {
        let Some(down) = shared(level, &rows) else { continue };
        for (column, level) in levels[1].iter().enumerate() {
            let Some(across) = shared(level, &columns) else { continue };
            let lines = down.clone().map(|line| sum(&figures[line * columns.len()..][across.clone()]));
            cells[row * levels[1].len() + column] += lines.sum::<f64>();
        }
    }
}

/// The game's own bands where they are a handful, and otherwise five even steps.
fn levels(fighter: &Combatant) -> Vec<Range<usize>> {
    if (3..=9).contains(&fighter.bands.len()) {
        return (0..fighter.bands.len() as u32).map(|band| fighter.band(band)).collect();
    }
    let (start, end) = (fighter.starting_wounds.0 as usize, fighter.beaten_at.0 as usize);
    let step = (end - start).div_ceil(5);
    (start..end).step_by(step).map(|first| first..end.min(first + step)).collect()
}
