//! Sampling in stages, so that trials go to the items whose verdict is still open.
//!
//! A sword at ten times its fair price is overpriced after 10,000 fights a duel, and 40,000 would say the same. So every
//! item gets a small sample, and only those near the edge of a verdict are played again, with four times as many.

use super::{Measurements, Question, Rates, Record};
use crate::{
    analysis::settings::{Engine, Progress, Settings},
    error::Result,
};

/// Each stage has this many times the trials of the one before.
const GROWTH: u64 = 4;
/// In a shorter list, one item's noise moves the going rate, and with that every verdict.
const LONG_LIST: usize = 12;

impl<'a> Measurements<'a> {
    /// For figures that are shown, which get a quarter of the trials at least.
    pub fn play_until_settled(
        question: &'a Question,
        settings: &Settings,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        Self::play_in_stages(question, settings, progress, 2, |rates, at, _| {
            let mut open = rates.doubtful_rivals(at);
            open.extend((!open.is_empty() || !rates.has_sure_verdict(at)).then_some(at));
            open
        })
    }

    /// For each ware, `open` gives those that need more trials on its account. It is told how many stages the ware has left.
    pub(super) fn play_in_stages(
        question: &'a Question,
        settings: &Settings,
        progress: &'a dyn Progress,
        stages: u32,
        open: impl Fn(&Rates, usize, u32) -> Vec<usize>,
    ) -> Result<Self> {
        let Question { gauntlet, wares, scorer, .. } = question;
        if !settings.may_take_fewer || question.item.is_some() || wares.len() < LONG_LIST {
            return Self::play(question, settings, progress);
        }
        let settings = question.kind.settings(settings)?;
        let trials_of = |stages_left: u32| settings.trials.div_ceil(GROWTH.pow(stages_left));
        let mut measured = Self::sample(question, settings, trials_of(stages - 1), progress)?;
        let mut stages_left = Vec::from_iter((0..wares.len()).map(|at| {
            let is_sampled = measured.records[at].iter().flatten().any(|best| best.engine != Engine::Exact);
            let has_all = Some(at) == question.reference || !wares[at].bears_on_a_fight;
            if is_sampled && !has_all { stages - 1 } else { 0 }
        }));
        while stages_left.iter().any(|&left| left > 0) {
            let rates = measured.rates();
            let mut wanted =
                Vec::from_iter(question.listed().flat_map(|at| open(&rates, at, stages_left[at])));
            // Only on equal trials does an item that changes nothing score just what the reference does.
            wanted.extend(
                (0..wares.len()).filter(|&at| measured.wholes[at].is_some_and(|it| it.is_no_difference())),
            );
            wanted.retain(|&at| stages_left[at] > 0);
            wanted.sort_unstable();
            wanted.dedup();
            let Some(left) = wanted.iter().map(|&at| stages_left[at]).max() else { break };
            // Items that play alike move together, and so keep one fair price.
            let is_wanted =
                |at: usize| wanted.iter().any(|&its| is_alike(&measured.records[its], &measured.records[at]));
            let next =
                Vec::from_iter((0..wares.len()).filter(|&at| stages_left[at] == left && is_wanted(at)));
            let (again, more) = (Vec::from_iter(next.iter().map(|&at| &wares[at])), trials_of(left - 1));
            let records =
                gauntlet.records(&again, scorer, &Settings { trials: more, ..settings }, progress)?;
            for (at, record) in next.into_iter().zip(records) {
                (measured.records[at], stages_left[at]) = (record, left - 1);
            }
            measured = Self::of(question, settings, progress, measured.records, measured.reference);
        }
        measured.fewest_trials = stages_left.into_iter().max().filter(|&left| left > 0).map(trials_of);
        Ok(measured)
    }
}

fn is_alike(one: &Record, other: &Record) -> bool {
    one.iter()
        .zip(other)
        .all(|(one, other)| one.as_ref().map(|it| it.score) == other.as_ref().map(|it| it.score))
}
