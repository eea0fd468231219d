//! Shares trials among threads, so that the result depends on the seed and the number of trials alone.

use std::{
    ops::Range,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use rayon::prelude::*;

use super::{
    random::{Random, stream},
    tally::Tally,
};
use crate::error::{Error, Result};

/// The trials fall into this many independent groups of equal size. Blows in one fight are not independent,
/// so it is the spread between groups that shows how well their averages are known.
pub(crate) const GROUPS: usize = 32;

/// What to sample.
#[derive(Clone, Copy)]
pub(crate) struct Trials<'a> {
    pub seed: u64,
    pub count: u64,
    /// Told how many more fights are done, from any thread.
    pub advance: &'a (dyn Fn(u64) + Sync),
}

/// Plays fights on one thread.
pub(crate) trait Sampler {
    /// The most fights to ask for at once.
    const BATCH: u64;

    /// The result must not depend on earlier calls.
    fn play(&mut self, fights: u64, random: &mut Random) -> Result<Tally<u64>>;
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Sample {
    pub tally: Tally<u64>,
    /// For each side, its blows in each group of trials.
    pub blows: [[Blows; GROUPS]; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Blows {
    pub fights: u64,
    pub attacks: u64,
    pub hits: u64,
    pub wounds: u128,
}

impl Blows {
    fn merge(&mut self, other: Self) {
        self.fights += other.fights;
        self.attacks += other.attacks;
        self.hits += other.hits;
        self.wounds += other.wounds;
    }
}

impl Sample {
    fn add(&mut self, batch: u64, tally: &Tally<u64>) {
        self.tally.merge(tally);
        for (groups, side) in self.blows.iter_mut().zip(&tally.sides) {
            let hits = &side.hits_by_wounds;
            let wounds = hits.iter().map(|(wounds, count)| u128::from(wounds) * u128::from(count)).sum();
            let blows = Blows { fights: tally.fights, attacks: side.attacks, hits: hits.total(), wounds };
            groups[(batch % GROUPS as u64) as usize].merge(blows);
        }
    }

    fn merge(&mut self, other: &Self) {
        self.tally.merge(&other.tally);
        let pairs = self.blows.as_flattened_mut().iter_mut().zip(other.blows.as_flattened());
        pairs.for_each(|(mine, &theirs)| mine.merge(theirs));
    }
}

/// Plays the trials with one sampler for each thread.
pub(crate) fn sample<S: Sampler>(trials: Trials, sampler: impl Fn() -> S + Sync) -> Result<Sample> {
    let shares = share(trials, S::BATCH, || {
        let mut sampler = sampler();
        move |sample: &mut Sample, Batch { number, trials, mut random }| {
            sample.add(number, &sampler.play(trials.end - trials.start, &mut random)?);
            Ok(())
        }
    })?;
    let mut sample = Sample::default();
    shares.iter().for_each(|share| sample.merge(share));
    Ok(sample)
}

/// Some of the trials, and their random numbers.
pub(crate) struct Batch {
    number: u64,
    pub trials: Range<u64>,
    pub random: Random,
}

/// Hands batches of up to `most` trials to one worker for each thread, and gives what each has made of its own.
pub(crate) fn share<T: Default + Send, W: FnMut(&mut T, Batch) -> Result<()>>(
    trials: Trials,
    most: u64,
    worker: impl Fn() -> W + Sync,
) -> Result<Vec<T>> {
    let groups = GROUPS as u64;
    let batches = (trials.count.div_ceil(groups * most) * groups).min(trials.count);
    let first_of = |batch: u64| batch * (trials.count / batches) + batch.min(trials.count % batches);
    let next = AtomicU64::new(0);
    let work = |_| -> Result<T, (u64, Error)> {
        let (mut worker, mut made) = (worker(), T::default());
        loop {
            let number = next.fetch_add(1, Relaxed);
            if number >= batches {
                return Ok(made);
            }
            let (first, past) = (first_of(number), first_of(number + 1));
            let batch = Batch { number, trials: first..past, random: stream(trials.seed, number) };
            worker(&mut made, batch).map_err(|error| {
                next.store(batches, Relaxed);
                (number, error)
            })?;
            (trials.advance)(past - first);
        }
    };
    let threads = rayon::current_num_threads().min(batches as usize);
    let mut shares: Vec<_> = (0..threads).into_par_iter().map(work).collect();
    // Every batch before a failed one was begun and so finished, which makes the first failure always the same.
    shares.sort_by_key(|share| share.as_ref().err().map(|&(batch, _)| batch));
    shares.into_iter().map(|share| share.map_err(|(_, error)| error)).collect()
}
