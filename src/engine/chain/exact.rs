//! Pushes the chance of every state of a chain forward, a round at a time.

use std::{mem::take, ops::Range};

use super::{Chain, Event, NodeId, Wound};
use crate::engine::{
    exact::{NEGLIGIBLE, add, sum},
    record::{Amount, FighterTally},
    recorder::{Occurrence, supply_in},
    registers::with_widest_vectors,
    tally::Tally,
};

impl Chain {
    pub fn exact(&self) -> Tally<f64> {
        let mut flow = Flow {
            chain: self,
            spreads: self
                .amounts
                .iter()
                .map(|amounts| Spread::new(&amounts.chances, self.widest()))
                .collect(),
            blocks: vec![Vec::new(); self.nodes.len()],
            counts: vec![0.0; self.counts.len()],
            hits: [0, 1].map(|_| vec![0.0; self.amounts.len()]),
            tally: Tally { fights: 1.0, fighters: vec![FighterTally::default(); 2], ..Tally::default() },
            spare: Vec::new(),
        };
        flow.block(self.openings[0])[0] = 1.0;
        for round in 1..=self.round_limit {
            let ended = flow.play_round(round);
            if round == self.round_limit {
                flow.tally.draws += ended.iter().map(|(_, block)| sum(block)).sum::<f64>();
            } else if ended.is_empty() {
                break;
            }
            for (id, block) in ended {
                add(flow.block(id), &block, 1.0);
                flow.spare.push(block);
            }
        }
        flow.finish()
    }

    /// The multiplications in one round of [`Self::exact`], at most.
    pub fn work(&self) -> u128 {
        let each = |(id, node): (usize, &super::Node)| {
            let steps = match &node.event {
                Event::Fork(branches) => branches.len(),
                Event::Wound(wound) => {
                    let reached = (wound.first_band..).zip(&wound.next).filter(|(_, next)| next.is_some());
                    reached.map(|(band, _)| self.band(wound.side, band).len()).sum()
                }
                _ => 1,
            };
            self.size(id as NodeId) as u128 * steps as u128
        };
        self.nodes.iter().enumerate().map(each).sum()
    }

    /// No wound need be told from a larger one.
    fn widest(&self) -> i64 {
        self.bands.iter().filter_map(|bands| bands.last()).max().map_or(0, |&past| past.into())
    }
}

/// The chance of each size of a wound, with none left out between the least and the greatest.
struct Spread {
    least: i64,
    chances: Vec<f64>,
    /// For each size, the chance of it or more, and of it or less.
    at_least: Vec<f64>,
    at_most: Vec<f64>,
    /// The mean of what is over 0, however large.
    mean_damage: f64,
}

impl Spread {
    fn new(amounts: &[(i64, f64)], widest: i64) -> Self {
        let [least, most] = [0, amounts.len() - 1].map(|end| amounts[end].0.clamp(-widest, widest));
        let mut chances = vec![0.0; (most - least) as usize + 1];
        amounts
            .iter()
            .for_each(|&(amount, chance)| chances[(amount.clamp(least, most) - least) as usize] += chance);
        let running = |total: &mut f64, chance: &f64| {
            *total += chance;
            Some(*total)
        };
        let mut at_least = Vec::from_iter(chances.iter().rev().scan(0.0, running));
        at_least.reverse();
        let mean_damage = amounts.iter().map(|&(amount, chance)| amount.max(0) as f64 * chance).sum();
        Self { least, mean_damage, at_most: chances.iter().scan(0.0, running).collect(), at_least, chances }
    }

    /// The chances of going from some wounds to each of `to`. All that would leave `bounds` stops at its ends.
    #[inline(always)]
    fn fill(&self, weights: &mut Vec<f64>, from: usize, to: &Range<usize>, [floor, worst]: [usize; 2]) {
        let place = |wounds: usize| wounds as i64 - from as i64 - self.least;
        let last = self.chances.len() as i64 - 1;
        weights.clear();
        weights.extend(to.clone().map(|wounds| match place(wounds) {
            place if wounds == worst && place <= last => self.at_least[place.max(0) as usize],
            place if wounds == floor && place >= 0 => self.at_most[place.min(last) as usize],
            place if (0..=last).contains(&place) => self.chances[place as usize],
            _ => 0.0,
        }));
    }
}

struct Flow<'a> {
    chain: &'a Chain,
    spreads: Vec<Spread>,
    /// The chance of each state of each node, a row for each of the first side's wounds; empty where there is none.
    blocks: Vec<Vec<f64>>,
    /// How often each of the chain's lists of counts is passed.
    counts: Vec<f64>,
    /// For each side, the expected hits with each of the chain's amounts.
    hits: [Vec<f64>; 2],
    tally: Tally<f64>,
    spare: Vec<Vec<f64>>,
}

impl Flow<'_> {
    /// The nodes at which the next round opens, with their chances.
    fn play_round(&mut self, round: u32) -> Vec<(NodeId, Vec<f64>)> {
        let (chain, mut ended) = (self.chain, Vec::new());
        let negligible = NEGLIGIBLE / chain.nodes.len() as f64;
        for (id, node) in chain.nodes.iter().enumerate().rev() {
            if self.blocks[id].is_empty() {
                continue;
            }
            let (block, id) = (take(&mut self.blocks[id]), id as NodeId);
            let chance = sum(&block);
            match &node.event {
                _ if chance < negligible => {}
                Event::Fork(branches) => {
                    for branch in branches {
                        let share = f64::from_bits(branch.chance);
                        self.counts[branch.counts as usize] += chance * share;
                        add(self.block(branch.to), &block, share);
                    }
                }
                Event::Wound(wound) => {
                    if wound.is_hit {
                        self.hits[wound.by][wound.amounts as usize] += chance;
                    }
                    self.count_wound(id, wound, &block, chance);
                    self.wound(id, wound, &block);
                }
                Event::NextRound(opening) => {
                    ended.push((chain.openings[*opening as usize], block));
                    continue;
                }
                &Event::End { winner, dead } => self.end(id, winner, dead, round, &block),
            }
            self.spare.push(block);
        }
        ended
    }

    /// Adds to the damage and the healing that each fighter can expect. `chance` is the sum of the block.
    fn count_wound(&mut self, id: NodeId, wound: &Wound, block: &[f64], chance: f64) {
        let (spread, fighters) = (&self.spreads[wound.amounts as usize], &mut self.tally.fighters);
        fighters[wound.side].amount(Amount::DamageTaken).add(1, chance * spread.mean_damage);
        if wound.by != wound.side {
            fighters[wound.by].amount(Amount::DamageDealt).add(1, chance * spread.mean_damage);
        }
        if spread.least >= 0 {
            return;
        }
        let (wounds, floor) = (self.chain.wounds(id), self.chain.bands[wound.side][0] as usize);
        let healed_from = Vec::from_iter(wounds[wound.side].clone().map(|from| {
            let heals = (spread.least..0).zip(&spread.chances);
            heals.map(|(amount, chance)| (-amount).min((from - floor) as i64) as f64 * chance).sum::<f64>()
        }));
        let columns = wounds[1].len();
        let each = block
            .iter()
            .enumerate()
            .map(|(at, chance)| chance * healed_from[[at / columns, at % columns][wound.side]]);
        let healed = each.sum();
        fighters[wound.side].amount(Amount::HealingReceived).add(1, healed);
        fighters[wound.by].amount(Amount::HealingGiven).add(1, healed);
    }

    fn wound(&mut self, id: NodeId, wound: &Wound, block: &[f64]) {
        let (chain, side) = (self.chain, wound.side);
        let (wounds, starts) = (chain.wounds(id), &chain.bands[side]);
        let bounds = [starts[0] as usize, starts[starts.len() - 1] as usize - 1];
        let (columns, mut weights) = (wounds[1].len(), self.spare.pop().unwrap_or_default());
        for (band, next) in (wound.first_band..).zip(&wound.next) {
            let Some(next) = *next else { continue };
            self.block(next);
            let (to, later) = (chain.band(side, band), &mut self.blocks[next as usize]);
            let spread = &self.spreads[wound.amounts as usize];
            with_widest_vectors(
                #[inline(always)]
                |_| {
                    for (place, from) in wounds[side].clone().enumerate() {
                        spread.fill(&mut weights, from, &to, bounds);
                        if side == 0 {
                            let row = &block[place * columns..][..columns];
                            later
                                .chunks_mut(columns)
                                .zip(&weights)
                                .for_each(|(later, &weight)| add(later, row, weight));
                        } else {
                            let rows = later.chunks_mut(to.len()).zip(block.chunks(columns));
                            rows.for_each(|(later, row)| add(later, &weights, row[place]));
                        }
                    }
                },
            );
        }
        self.spare.push(weights);
    }

    fn end(&mut self, id: NodeId, winner: Option<usize>, dead: [bool; 2], round: u32, block: &[f64]) {
        let (chance, [rows, columns]) = (sum(block), self.chain.wounds(id));
        for (side, _) in self.tally.sides.iter_mut().zip(dead).filter(|&(_, is_dead)| is_dead) {
            side.deaths += chance;
            side.all_dead += chance;
        }
        let Some(winner) = winner else {
            self.tally.draws += chance;
            return self.tally.early_draws.add(round.into(), chance);
        };
        let side = &mut self.tally.sides[winner];
        side.wins_by_round.add(round.into(), chance);
        for (first, row) in rows.zip(block.chunks(columns.len())) {
            for (second, &chance) in columns.clone().zip(row) {
                side.wins_by_wounds.add([first, second][winner] as u64, chance);
            }
        }
    }

    fn block(&mut self, id: NodeId) -> &mut [f64] {
        let block = &mut self.blocks[id as usize];
        if block.is_empty() {
            *block = self.spare.pop().unwrap_or_default();
            block.clear();
            block.resize(self.chain.size(id), 0.0);
        }
        block
    }

    fn finish(mut self) -> Tally<f64> {
        for (counts, &times) in self.chain.counts.iter().zip(&self.counts) {
            for count in counts {
                match *count {
                    Occurrence::Attack { by } => self.tally.sides[usize::from(by)].attacks += times,
                    Occurrence::Fell(who) => self.tally.fighters[usize::from(who)].falls += times,
                    Occurrence::Fled(who) => self.tally.fighters[usize::from(who)].flights += times,
                    Occurrence::Spent { by, slot, amount } => {
                        let (by, spent) = (usize::from(by), times * f64::from(amount));
                        if let Some(supply) = supply_in(&self.chain.supplies[by], slot) {
                            self.tally.fighters[by].amount(Amount::Spent(supply)).add(1, spent);
                        }
                    }
                    Occurrence::Fired { label, by } => {
                        self.tally.sides[usize::from(by)].firings(label as usize).add(1, times)
                    }
                }
            }
        }
        for (side, fighter) in self.tally.sides.iter_mut().zip(&mut self.tally.fighters) {
            (side.falls, fighter.deaths) = (fighter.falls, side.deaths);
            fighter.wins_by_wounds.clone_from(&side.wins_by_wounds);
        }
        for (side, hits) in self.tally.sides.iter_mut().zip(&self.hits) {
            for (amounts, &hits) in self.chain.amounts.iter().zip(hits).filter(|&(_, &hits)| hits > 0.0) {
                amounts
                    .chances
                    .iter()
                    .for_each(|&(amount, chance)| side.hits_by_wounds.add(amount as u64, hits * chance));
            }
        }
        self.tally
    }
}
