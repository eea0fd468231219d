//! Samples a duel by walking its tables one fight at a time, which lets choices hang on exact wounds.

use rand::Rng;

use super::{
    batches::{self, Sample, Sampler, Trials},
    graph::{Event, Graph},
    quantities::Wounds,
    random::{self, Random},
    solver::Strategies,
    tally::{Ending, Tally},
};
use crate::error::Result;

pub(crate) fn sample(graph: &Graph, strategies: Strategies, trials: Trials) -> Result<Sample> {
    batches::sample(trials, || Walker { graph, strategies })
}

struct Walker<'a> {
    graph: &'a Graph,
    strategies: Strategies<'a>,
}

impl Walker<'_> {
    fn play_one(&self, wounds: &mut [Wounds; 2], random: &mut Random, tally: &mut Tally<u64>) -> Ending {
        let graph = self.graph;
        let (mut id, mut round) = (graph.openings[0].node, 1);
        loop {
            id = match &graph.node(id).event {
                Event::Fork(fork) => {
                    let pick = |side| self.strategies.pick(graph, id, fork, side, round);
                    let offers = [0, 1].map(|side| pick(side).draw(|| graph.state(id, *wounds), random));
                    let branches = fork.after(offers);
                    let branch = branches[random::pick(branches.iter().map(|branch| branch.chance), random)];
                    if let Some(side) = branch.missed_by {
                        tally.sides[usize::from(side)].attacks += 1;
                    }
                    branch.to
                }
                Event::Hit(hit) => {
                    let dealt = graph.damage_tables[hit.damage_table as usize].draw(random.next_u32());
                    let (target, attacker) = (&graph.fighters[hit.target], 1 - hit.target);
                    tally.sides[attacker].attacks += 1;
                    tally.sides[attacker].hits_by_wounds.add(dealt.0.into(), 1);
                    let taken = &mut wounds[hit.target];
                    taken.0 = taken.0.saturating_add(dealt.0);
                    if *taken >= target.beaten_at {
                        return Ending { winner: Some(attacker), round };
                    }
                    hit.next[(target.band_of(*taken) - graph.node(id).bands[hit.target]) as usize]
                }
                Event::NextRound(_) if round == graph.round_limit => return Ending { winner: None, round },
                Event::NextRound(opening) => {
                    round += 1;
                    graph.openings[*opening as usize].node
                }
            };
        }
    }
}

impl Sampler for Walker<'_> {
    const BATCH: u64 = 1 << 14;

    fn play(&mut self, fights: u64, random: &mut Random) -> Result<Tally<u64>> {
        let mut tally = Tally::default();
        for _ in 0..fights {
            let mut wounds = self.graph.fighters.each_ref().map(|fighter| fighter.starting_wounds);
            let ending = self.play_one(&mut wounds, random, &mut tally);
            let fighters = &self.graph.fighters;
            tally.record(fighters, |who| wounds[who], |who| fighters[who].is_dead(wounds[who]), ending);
        }
        Ok(tally)
    }
}
