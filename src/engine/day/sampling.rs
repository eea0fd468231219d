//! Plays many days.

use std::ops::Range;

use super::{Day, Step};
use crate::{
    engine::{
        batches::{self, Batch, Trials},
        histogram::Histogram,
        interpreter::{Method, Party, Player, Presence, Resolution},
        random::Random,
        record::{Amount, Record},
        tally::{Ending, Tally},
    },
    error::Result,
};

#[derive(Clone, Debug, Default)]
pub(crate) struct DayTally {
    /// Each day as if it were one fight, which the party wins by finishing the day. Only the party is counted.
    pub whole: Tally<u64>,
    pub steps: Vec<StepTally>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct StepTally {
    /// Of the days that got this far. Empty for a rest.
    pub fight: Tally<u64>,
    /// Of the days that go on after this step, for each of the party. Wounds past those that fell are not counted.
    pub wounds: Vec<Histogram<u64>>,
    /// The same for the party's wounds in all, and for what it has left of each of [`Day::stores`].
    pub party_wounds: Histogram<u64>,
    pub stores: Vec<Histogram<u64>>,
}

/// Where the days begin.
#[derive(Clone, Copy)]
pub(crate) enum Onset<'a> {
    Morning,
    /// At the last step: the nth day with the nth party, going round if there are more days.
    LastStep(&'a [Party]),
}

/// As a party fight has, so that a day of one fight is that fight, die for die.
const BATCH: u64 = <Player as batches::Sampler>::BATCH;

impl Day {
    pub fn sample(&self, method: Method, onset: Onset, trials: Trials) -> Result<DayTally> {
        let steps = if let Onset::Morning = onset { 0 } else { self.steps.len() - 1 }..self.steps.len();
        let shares = batches::share(trials, BATCH, || {
            let mut walker = Walker::new(self, method.resolution(), steps.clone());
            move |tally: &mut DayTally, batch: Batch| {
                walker.deal(batch.random);
                for nth in batch.trials {
                    match onset {
                        Onset::Morning => walker.play(None, tally)?,
                        Onset::LastStep(parties) => {
                            walker.play(Some(&parties[nth as usize % parties.len()]), tally)?
                        }
                    };
                }
                Ok(())
            }
        })?;
        let mut tally = self.empty_tally();
        shares.iter().for_each(|share| tally.merge(share));
        Ok(tally)
    }

    /// The party as it comes to the last step, in each of the days that get so far.
    pub fn arrivals(&self, method: Method, trials: Trials) -> Result<Vec<Party>> {
        let shares = batches::share(trials, BATCH, || {
            let mut walker = Walker::new(self, method.resolution(), 0..self.steps.len() - 1);
            let mut unread = DayTally::default();
            move |arrivals: &mut Vec<(u64, Party)>, batch: Batch| {
                walker.deal(batch.random);
                for nth in batch.trials {
                    if walker.play(None, &mut unread)? {
                        arrivals.push((nth, walker.party.clone()));
                    }
                }
                Ok(())
            }
        })?;
        let mut arrivals = Vec::from_iter(shares.into_iter().flatten());
        arrivals.sort_unstable_by_key(|&(nth, _)| nth);
        Ok(arrivals.into_iter().map(|(_, party)| party).collect())
    }

    fn empty_tally(&self) -> DayTally {
        let step = StepTally {
            wounds: vec![Histogram::default(); self.party.len()],
            stores: vec![Histogram::default(); self.stores().len()],
            ..StepTally::default()
        };
        DayTally { whole: Tally::default(), steps: vec![step; self.steps.len()] }
    }
}

impl DayTally {
    fn merge(&mut self, other: &Self) {
        self.whole.merge(&other.whole);
        for (step, other) in self.steps.iter_mut().zip(&other.steps) {
            step.fight.merge(&other.fight);
            step.party_wounds.merge(&other.party_wounds);
            let pairs =
                step.wounds.iter_mut().zip(&other.wounds).chain(step.stores.iter_mut().zip(&other.stores));
            pairs.for_each(|(days, other)| days.merge(other));
        }
    }
}

/// Plays some steps of one day after another, on one thread.
pub(super) struct Walker<'a> {
    day: &'a Day,
    pub steps: Range<usize>,
    /// For each of those steps.
    pub players: Vec<Player<'a>>,
    /// Two for each: the fight's, and that of the time between fights.
    dice: Vec<[Random; 2]>,
    morning: Party,
    pub party: Party,
    pub records: Vec<Record>,
    /// For each store, who has a stock of it, and which.
    holders: Vec<Vec<(usize, usize)>>,
}

impl<'a> Walker<'a> {
    pub fn new(day: &'a Day, resolution: Resolution, steps: Range<usize>) -> Self {
        let player = |step: &'a Step| {
            // A rest may turn on wounds that no formula of a fight tells apart.
            let resolution = if resolution == Resolution::Bands && !step.is_fight() {
                Resolution::Full
            } else {
                resolution
            };
            Player::for_a_day(&*step.stage.rules, resolution)
        };
        let holders = |name: &str| {
            let stocks = day.supplies.iter().enumerate();
            stocks
                .filter_map(|(who, own)| Some((who, own.iter().position(|each| each.name == name)?)))
                .collect()
        };
        Self {
            players: day.steps[steps.clone()].iter().map(player).collect(),
            dice: Vec::new(),
            morning: day.morning(),
            party: day.morning(),
            records: day.supplies.iter().map(|stocks| Record::new(stocks.len())).collect(),
            holders: day.stores().into_keys().map(holders).collect(),
            day,
            steps,
        }
    }

    /// Each step has dice of its own, so that a change to one leaves those before it just as they were.
    pub fn deal(&mut self, mut random: Random) {
        let mut next = || {
            let own = random.clone();
            random.jump();
            own
        };
        self.dice = self.steps.clone().map(|_| [next(), next()]).collect();
    }

    /// Gives whether the party wins every fight.
    fn play(&mut self, party: Option<&Party>, tally: &mut DayTally) -> Result<bool> {
        if tally.steps.is_empty() {
            *tally = self.day.empty_tally();
        }
        self.begin(party);
        let mut whole = Ending { winner: Some(0), round: 0 };
        for at in self.steps.clone() {
            let tally = &mut tally.steps[at];
            if let Some(ending) = self.fight(at, &mut tally.fight)? {
                whole = Ending { round: whole.round + ending.round, ..ending };
            }
            self.finish(at, whole.winner == Some(0))?;
            if whole.winner != Some(0) {
                break;
            }
            self.take_stock(tally);
        }
        let members = &self.party.members;
        let (wounds, is_dead) =
            (|who: usize| members[who].wounds, |who: usize| members[who].presence == Presence::Dead);
        tally.whole.has_every_supply = true;
        tally.whole.early_draws.add(whole.round.into(), whole.winner.is_none().into());
        tally.whole.record(&self.day.party, wounds, is_dead, whole);
        tally.whole.record_fighters(&self.day.party, &self.records, wounds, is_dead, whole);
        Ok(whole.winner == Some(0))
    }

    pub fn begin(&mut self, party: Option<&Party>) {
        let party = party.unwrap_or(&self.morning);
        self.party.members.clone_from(&party.members);
        // The last step may have counters that the party has not met.
        self.party.values.clone_from(&self.morning.values);
        self.party.values.iter_mut().zip(&party.values).for_each(|(value, &given)| *value = given);
        self.records.iter_mut().for_each(Record::clear);
    }

    /// Begins a step, and plays it to its end if it is a fight.
    pub fn fight(&mut self, at: usize, tally: &mut Tally<u64>) -> Result<Option<Ending>> {
        let (step, own) = (&self.day.steps[at], at - self.steps.start);
        self.players[own].begin(Some((&self.party, &step.carried)));
        step.is_fight().then(|| self.players[own].fight(&mut self.dice[own][0], tally)).transpose()
    }

    /// Plays the rest, or what follows the fight, and takes the party on.
    pub fn finish(&mut self, at: usize, goes_on: bool) -> Result<()> {
        let (step, own) = (&self.day.steps[at], at - self.steps.start);
        let player = &mut self.players[own];
        if goes_on {
            player.pass_time(&self.party, &mut self.dice[own][1])?;
        }
        player.interpreter.carry(&mut self.party, &step.carried);
        if !step.is_fight() {
            self.day.renew(step, &mut self.party);
        }
        let first_supply = Amount::Spent(0).place();
        for ((whole, part), supplies) in self.records.iter_mut().zip(player.records()).zip(&step.supplies) {
            (whole.fell, whole.fled) = (whole.fell || part.fell, whole.fled || part.fled);
            let places =
                (0..first_supply).chain(supplies.iter().map(|&supply| Amount::Spent(supply).place()));
            places.zip(&part.amounts).for_each(|(place, amount)| whole.amounts[place] += amount);
        }
        Ok(())
    }

    /// Those of the party's wounds that count toward a fall. The dead have them all.
    pub fn wounds(&self) -> impl Iterator<Item = u64> {
        self.party.members.iter().zip(&self.day.party).map(|(member, each)| match member.presence {
            Presence::Standing => member.wounds.0.into(),
            _ => each.beaten_at.0.into(),
        })
    }

    /// What the party has left of each store.
    pub fn stores(&self) -> impl Iterator<Item = u64> {
        let left = |&(who, at): &(usize, usize)| self.day.left(&self.party, who, &self.day.supplies[who][at]);
        self.holders.iter().map(move |holders| holders.iter().map(left).sum::<u32>().into())
    }

    fn take_stock(&self, tally: &mut StepTally) {
        tally.wounds.iter_mut().zip(self.wounds()).for_each(|(days, wounds)| days.add(wounds, 1));
        tally.party_wounds.add(self.wounds().sum(), 1);
        tally.stores.iter_mut().zip(self.stores()).for_each(|(days, left)| days.add(left, 1));
    }
}
