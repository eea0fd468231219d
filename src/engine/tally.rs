//! What is counted over many fights: whole numbers when sampled, chances when exact.

use super::{
    histogram::{Count, Histogram},
    quantities::Wounds,
    record::{FighterTally, Record},
    rules::Combatant,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Tally<N: Count> {
    /// The trials, or 1 when exact.
    pub fights: N,
    pub draws: N,
    /// Those of the draws in which both sides fell, by the round. The rest reached the round limit.
    pub early_draws: Histogram<N>,
    pub sides: [SideTally<N>; 2],
    /// In the roster's order. Empty if only the sides of a plain duel were counted.
    pub fighters: Vec<FighterTally<N>>,
    /// Whether the fighters' amounts include the supplies that a game keeps in its status.
    pub has_every_supply: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct SideTally<N: Count> {
    /// By the round in which the fight ended, counted from 1.
    pub wins_by_round: Histogram<N>,
    /// Fights in which any of this side fell. Counted along with the fighters.
    pub falls: N,
    /// Fights in which this side lost a life, whoever won.
    pub deaths: N,
    /// Fights in which all of this side died.
    pub all_dead: N,
    /// Attacks made by this side. One that is re-rolled counts once.
    pub attacks: N,
    /// This side's hits by the wounds dealt, counting those beyond what the foe had left.
    pub hits_by_wounds: Histogram<N>,
    /// This side's wins by the wounds that it ended with, summed over a party.
    pub wins_by_wounds: Histogram<N>,
    /// For each written rule, the fights by how often it fired for this side, if it did. An exact tally has only the
    /// expected number of firings, under 1. Rules that never fired may be missing from the end.
    pub firings: Vec<Histogram<N>>,
}

impl<N: Count> SideTally<N> {
    #[inline]
    pub fn firings(&mut self, label: usize) -> &mut Histogram<N> {
        if self.firings.len() <= label {
            self.firings.resize(label + 1, Histogram::default());
        }
        &mut self.firings[label]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ending {
    /// The side that won; none in a draw.
    pub winner: Option<usize>,
    pub round: u32,
}

impl Tally<u64> {
    /// Counts a finished fight, given how each fighter ends.
    #[inline]
    pub fn record(
        &mut self,
        roster: &[Combatant],
        wounds: impl Fn(usize) -> Wounds,
        is_dead: impl Fn(usize) -> bool + Copy,
        ending: Ending,
    ) {
        self.fights += 1;
        self.draws += u64::from(ending.winner.is_none());
        let first_of_second = roster.partition_point(|fighter| fighter.side == 0);
        for (side, party) in [0..first_of_second, first_of_second..roster.len()].into_iter().enumerate() {
            let (dead, wounds) = party.clone().fold((0, 0), |(dead, sum), who| {
                (dead + usize::from(is_dead(who)), sum + u64::from(wounds(who).0))
            });
            let (counts, wins) = (&mut self.sides[side], u64::from(ending.winner == Some(side)));
            counts.deaths += u64::from(dead > 0);
            counts.all_dead += u64::from(dead == party.len());
            counts.wins_by_round.add(ending.round.into(), wins);
            counts.wins_by_wounds.add(wounds * wins, wins);
        }
    }

    /// Counts what happened to each fighter in it.
    #[inline]
    pub fn record_fighters(
        &mut self,
        roster: &[Combatant],
        records: &[Record],
        wounds: impl Fn(usize) -> Wounds,
        is_dead: impl Fn(usize) -> bool,
        ending: Ending,
    ) {
        if self.fighters.len() < roster.len() {
            self.fighters.resize_with(roster.len(), FighterTally::default);
        }
        let mut has_fallen = [false; 2];
        for (who, (counts, record)) in self.fighters.iter_mut().zip(records).enumerate() {
            let side = roster[who].side;
            has_fallen[side] |= record.fell;
            counts.record(record, is_dead(who), wounds(who), ending.winner == Some(side));
        }
        self.sides.iter_mut().zip(has_fallen).for_each(|(side, fell)| side.falls += u64::from(fell));
    }

    pub fn merge(&mut self, other: &Self) {
        self.fights += other.fights;
        self.has_every_supply |= other.has_every_supply;
        self.fighters.resize_with(self.fighters.len().max(other.fighters.len()), FighterTally::default);
        self.fighters.iter_mut().zip(&other.fighters).for_each(|(fighter, other)| fighter.merge(other));
        self.draws += other.draws;
        self.early_draws.merge(&other.early_draws);
        for (side, other) in self.sides.iter_mut().zip(&other.sides) {
            side.wins_by_round.merge(&other.wins_by_round);
            side.falls += other.falls;
            side.deaths += other.deaths;
            side.all_dead += other.all_dead;
            side.attacks += other.attacks;
            side.hits_by_wounds.merge(&other.hits_by_wounds);
            side.wins_by_wounds.merge(&other.wins_by_wounds);
            other.firings.iter().enumerate().for_each(|(label, fights)| side.firings(label).merge(fights));
        }
    }

    pub fn to_floats(&self) -> Tally<f64> {
        let floats = Histogram::to_floats;
        let sides = self.sides.each_ref().map(|side| SideTally {
            wins_by_round: floats(&side.wins_by_round),
            falls: side.falls as f64,
            deaths: side.deaths as f64,
            all_dead: side.all_dead as f64,
            attacks: side.attacks as f64,
            hits_by_wounds: floats(&side.hits_by_wounds),
            wins_by_wounds: floats(&side.wins_by_wounds),
            firings: side.firings.iter().map(floats).collect(),
        });
        Tally {
            fights: self.fights as f64,
            draws: self.draws as f64,
            early_draws: floats(&self.early_draws),
            fighters: self.fighters.iter().map(FighterTally::to_floats).collect(),
            has_every_supply: self.has_every_supply,
            sides,
        }
    }
}

impl Tally<f64> {
    /// The draws, by the round in which they ended.
    pub fn draws_by_round(&self, round_limit: u32) -> Histogram<f64> {
        let at_limit = (self.draws - self.early_draws.total()).max(0.0);
        self.early_draws.iter().chain([(round_limit.into(), at_limit)]).collect()
    }

    /// The first side's wins plus half the draws, as a share of the fights.
    pub fn score(&self) -> f64 {
        (self.sides[0].wins_by_round.total() + self.draws / 2.0) / self.fights
    }
}
