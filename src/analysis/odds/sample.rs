//! Rolls many times over.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::question::{Dice, Posed};
use crate::{
    analysis::settings::{Progress, Settings},
    engine::random::stream,
    error::{Error, Result},
};

/// Rolls are sampled in batches of this size whatever the threads, so the result depends on the seed alone.
const BATCH: u64 = 1 << 14;
const MOST_TOTALS: usize = 1_000_000;

/// How often each total came up, ascending. Every roll has the same streams, so adding one moves no other.
pub(super) fn sample(posed: &Posed, settings: &Settings, progress: &dyn Progress) -> Result<Vec<(i64, u64)>> {
    type Counts = FxHashMap<i64, u64>;
    let within_limit = |counts: Counts| {
        let error = || {
            Error::new(format!("this roll has more than {MOST_TOTALS} different totals")).advise("divide it")
        };
        if counts.len() > MOST_TOTALS { Err(error()) } else { Ok(counts) }
    };
    let play = |mut counts: Counts, batch: u64| {
        let (mut random, rolls) = (stream(settings.seed, batch), BATCH.min(settings.trials - batch * BATCH));
        for _ in 0..rolls {
            let total = match &posed.dice {
                Dice::Checked(roll) => roll.roll(&mut random),
                Dice::Sampled(written) => {
                    written.roll(&mut random).map_err(|error| Error::new(error.cause).advise(error.advice))?
                }
            };
            *counts.entry(total).or_default() += 1;
        }
        progress.advance(rolls);
        within_limit(counts)
    };
    let merge = |mut counts: Counts, more: Counts| {
        more.into_iter().for_each(|(total, count)| *counts.entry(total).or_default() += count);
        within_limit(counts)
    };
    let batches = (0..settings.trials.div_ceil(BATCH)).into_par_iter();
    let counts = batches.try_fold(Counts::default, play).try_reduce(Counts::default, merge);
    let mut counts = Vec::from_iter(counts.map_err(|error| error.at(&posed.name.place))?);
    counts.sort_unstable();
    Ok(counts)
}
