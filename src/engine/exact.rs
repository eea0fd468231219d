//! The exact engine: it pushes the chance of every state forward, a round at a time.

use std::mem::take;

use super::{
    graph::{Event, Fork, Graph, Hit, NodeId},
    registers::with_widest_vectors,
    solver::Strategies,
    tally::Tally,
    wounding::{Scratch, Wounding},
};

/// The unlikeliest ways for a round to open are not followed. In each round they weigh less than this together.
pub(crate) const NEGLIGIBLE: f64 = 1e-12;

/// A pair of offers that is taken at a fork.
pub(crate) struct Taken<'a> {
    pub round: u32,
    pub node: NodeId,
    pub fork: &'a Fork,
    pub offers: [u8; 2],
    /// For each state, the chance of being in it and taking them.
    pub chances: &'a [f64],
}

type Watcher<'a> = dyn FnMut(Taken) + 'a;

pub(crate) fn play(graph: &Graph, strategies: Strategies, watcher: &mut Watcher) -> Tally<f64> {
    follow(graph, strategies, NEGLIGIBLE, watcher)
}

/// The first side's wins plus half the draws, when both play as written. In each round, chances that weigh less than
/// `negligible` together are not followed, and count as a draw.
pub(crate) fn score(graph: &Graph, negligible: f64) -> f64 {
    let tally = follow(graph, Strategies::WRITTEN, negligible, &mut |_| {});
    let [won, lost] = tally.sides.map(|side| side.wins_by_round.total());
    ((1.0 + won - lost) / 2.0).clamp(0.0, 1.0)
}

fn follow(graph: &Graph, strategies: Strategies, negligible: f64, watcher: &mut Watcher) -> Tally<f64> {
    let mut flow = Flow {
        graph,
        strategies,
        negligible: negligible / graph.openings.len() as f64,
        blocks: vec![Vec::new(); graph.nodes.len()],
        waiting: vec![0; graph.nodes.len().div_ceil(64)],
        wins_by_wounds: graph.fighters.each_ref().map(|fighter| vec![0.0; fighter.span()]),
        hits: [0, 1].map(|_| vec![0.0; graph.damage_tables.len()]),
        tally: Tally { fights: 1.0, ..Tally::default() },
        spare: Vec::new(),
        scratch: Scratch::default(),
    };
    flow.block(graph.openings[0].node).0[0] = 1.0;
    for round in 1..=graph.round_limit {
        let ended = flow.play_round(round, watcher);
        if round == graph.round_limit {
            flow.tally.draws = ended.iter().fold(0.0, |draws, (_, block)| draws + sum(block));
        } else if ended.is_empty() {
            break;
        }
        for (id, block) in ended {
            flow.pass(id, &block, 1.0);
            flow.spare.push(block);
        }
    }
    flow.finish()
}

struct Flow<'a> {
    graph: &'a Graph,
    strategies: Strategies<'a>,
    /// An opening with less chance than this is not followed.
    negligible: f64,
    /// The chance of each state of each node; empty where there is none.
    blocks: Vec<Vec<f64>>,
    /// A bit for each node that has a block. The latest comes first, when all that leads to it is done.
    waiting: Vec<u64>,
    /// For each side, by its wounds since the start.
    wins_by_wounds: [Vec<f64>; 2],
    /// For each side, the expected hits with each damage table.
    hits: [Vec<f64>; 2],
    tally: Tally<f64>,
    spare: Vec<Vec<f64>>,
    scratch: Scratch,
}

impl Flow<'_> {
    /// The nodes at which the next round opens, with their chances.
    fn play_round(&mut self, round: u32, watcher: &mut Watcher) -> Vec<(NodeId, Vec<f64>)> {
        let mut ended = Vec::new();
        let mut word = self.waiting.len() - 1;
        while let Some(id) = self.pop_latest(&mut word) {
            let block = take(&mut self.blocks[id as usize]);
            match &self.graph.node(id).event {
                Event::Fork(fork) => self.fork(id, fork, round, &block, watcher),
                Event::Hit(hit) => self.hit(id, hit, round, &block),
                Event::NextRound(_) if sum(&block) < self.negligible => {}
                Event::NextRound(opening) => {
                    ended.push((self.graph.openings[*opening as usize].node, block));
                    continue;
                }
            }
            self.spare.push(block);
        }
        ended
    }

    /// None wait in any later word than this one.
    fn pop_latest(&mut self, word: &mut usize) -> Option<NodeId> {
        *word = self.waiting[..=*word].iter().rposition(|&bits| bits != 0)?;
        let bit = self.waiting[*word].ilog2();
        self.waiting[*word] ^= 1 << bit;
        Some(64 * *word as NodeId + bit)
    }

    fn fork(&mut self, node: NodeId, fork: &Fork, round: u32, block: &[f64], watcher: &mut Watcher) {
        let (graph, strategies) = (self.graph, self.strategies);
        let pick = |side| strategies.pick(graph, node, fork, side, round);
        let (first, second) = (pick(0), pick(1));
        first.split(block, |row, block| {
            second.split(block, |column, chances| {
                watcher(Taken { round, node, fork, offers: [row, column], chances });
                for branch in fork.after([row, column]) {
                    if let Some(side) = branch.missed_by {
                        self.tally.sides[usize::from(side)].attacks += branch.chance * sum(chances);
                    }
                    self.pass(branch.to, chances, branch.chance);
                }
            });
        });
    }

    fn hit(&mut self, id: NodeId, hit: &Hit, round: u32, block: &[f64]) {
        let (wounding, attacker) = (Wounding::new(self.graph, id, hit), 1 - hit.target);
        let (mut hits, mut wins, mut deaths) = (0.0, 0.0, 0.0);
        let fewest =
            wounding.attacker_wounds.start - self.graph.fighters[attacker].starting_wounds.0 as usize;
        let by_wounds = &mut self.wins_by_wounds[attacker][fewest..];
        for (won, &[lands, beats, kills, _]) in
            by_wounds.iter_mut().zip(wounding.landed(block, &mut self.scratch))
        {
            *won += beats;
            (hits, wins, deaths) = (hits + lands, wins + beats, deaths + kills);
        }
        self.hits[attacker][hit.damage_table as usize] += hits;
        self.tally.sides[attacker].wins_by_round.add(round.into(), wins);
        self.tally.sides[hit.target].deaths += deaths;
        for (next, wounds) in wounding.next() {
            let (later, is_fresh) = self.block(next);
            wounding.spread(block, later, wounds, is_fresh);
        }
    }

    /// Adds a share of these chances to a node's.
    fn pass(&mut self, id: NodeId, chances: &[f64], share: f64) {
        let (block, is_fresh) = self.block(id);
        with_widest_vectors(
            #[inline(always)]
            |_| match is_fresh {
                true => block.iter_mut().zip(chances).for_each(|(value, chance)| *value = chance * share),
                false => add(block, chances, share),
            },
        );
    }

    /// A node's chances, and whether they are fresh: left over from another node, and to be overwritten.
    fn block(&mut self, id: NodeId) -> (&mut [f64], bool) {
        let block = &mut self.blocks[id as usize];
        let is_fresh = block.is_empty();
        if is_fresh {
            *block = self.spare.pop().unwrap_or_default();
            block.resize(self.graph.size(id), 0.0);
            self.waiting[id as usize / 64] |= 1 << (id % 64);
        }
        (block, is_fresh)
    }

    fn finish(mut self) -> Tally<f64> {
        for (nth, (side, hits)) in self.tally.sides.iter_mut().zip(&self.hits).enumerate() {
            let fewest = u64::from(self.graph.fighters[nth].starting_wounds.0);
            side.wins_by_wounds = (fewest..).zip(self.wins_by_wounds[nth].iter().copied()).collect();
            side.all_dead = side.deaths;
            for (damage_table, &hits) in
                self.graph.damage_tables.iter().zip(hits).filter(|&(_, &hits)| hits > 0.0)
            {
                side.attacks += hits;
                damage_table
                    .iter()
                    .for_each(|(wounds, chance)| side.hits_by_wounds.add(wounds as u64, hits * chance));
            }
        }
        self.tally
    }
}

pub(crate) fn sum(block: &[f64]) -> f64 {
    let ((runs, rest), mut sums) = (block.as_chunks::<8>(), [0.0; 8]);
    for run in runs {
        (0..8).for_each(|lane| sums[lane] += run[lane]);
    }
    sums.iter().chain(rest).sum()
}

#[inline(always)]
pub(crate) fn add(block: &mut [f64], other: &[f64], factor: f64) {
    block.iter_mut().zip(other).for_each(|(value, other)| *value += other * factor);
}
