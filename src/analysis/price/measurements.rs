//! Every ware of a kind, having run the gauntlet. Nothing here depends on a price.

use super::{
    Comparison, Question,
    fit::median,
    gauntlet::Record,
    strength::{self, NO_DIFFERENCE},
};
use crate::{
    analysis::{
        estimate::Estimate,
        settings::{Engine, Progress, Settings},
    },
    error::Result,
    systems::wares::Scale,
};

/// What is this far under both the reference and the middling item is no serious choice.
const TOO_WEAK: f64 = 1.0;
/// The going rate is not followed further than this past the weakest and the strongest ware.
const FURTHEST: f64 = 0.5;

/// Why a ware is not compared with the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LeftOut {
    /// Nothing about it bears on a fight, so it was not played.
    NotForFights,
    /// The gauntlet says that its purpose is another.
    Excused,
    Unusable,
    /// These duels do not bring it into play.
    NoDifference,
    TooWeak,
}

pub(crate) struct Measurements<'a> {
    pub question: &'a Question,
    pub settings: Settings,
    /// The trials of the wares that got fewer than the settings give, if any did.
    pub fewest_trials: Option<u64>,
    pub progress: &'a dyn Progress,
    pub records: Vec<Record>,
    pub reference: Record,
    /// Against the reference, over the whole gauntlet. None for what no wielder may use.
    pub(super) wholes: Vec<Option<Comparison>>,
    pub(super) left_out: Vec<Option<LeftOut>>,
    /// For each part of the gauntlet, how much stronger the usual ware is there than over the whole.
    shifts: Vec<f64>,
    /// For each ware that is meant for one situation, its strength there, on the scale of the whole gauntlet.
    pub(super) at_home: Vec<Option<f64>>,
    weakest: f64,
    /// How far a strength in one situation is taken at its word.
    span: [f64; 2],
}

impl<'a> Measurements<'a> {
    pub fn play(question: &'a Question, settings: &Settings, progress: &'a dyn Progress) -> Result<Self> {
        let settings = question.kind.settings(settings)?;
        Self::sample(question, settings, settings.trials, progress)
    }

    /// The reference gets all the trials of `settings`, and the rest get `trials`. What has no bearing on a fight is
    /// not played: its record is that of going without.
    pub(super) fn sample(
        question: &'a Question,
        settings: Settings,
        trials: u64,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let Question { gauntlet, wares, nothing, scorer, reference, .. } = question;
        let is_played = |at: &usize| wares[*at].bears_on_a_fight && Some(*at) != *reference;
        let played = Vec::from_iter((0..wares.len()).filter(is_played).map(|at| &wares[at]));
        let played = gauntlet.records(&played, scorer, &Settings { trials, ..settings }, progress)?;
        let in_full =
            |ware| gauntlet.records(&[ware], scorer, &settings, progress).map(|mut all| all.remove(0));
        let needs_nothing = reference.is_none() || wares.iter().any(|ware| !ware.bears_on_a_fight);
        let without = if needs_nothing { in_full(nothing)? } else { Record::new() };
        let usual = match reference.map(|at| &wares[at]).filter(|ware| ware.bears_on_a_fight) {
            Some(ware) => in_full(ware)?,
            None => without.clone(),
        };
        let mut played = played.into_iter();
        let record = |at: usize| match is_played(&at) {
            true => played.next().expect("each that was played has a record"),
            false => if Some(at) == *reference { &usual } else { &without }.clone(),
        };
        let records = (0..wares.len()).map(record).collect();
        Ok(Self::of(question, settings, progress, records, usual))
    }

    pub(super) fn of(
        question: &'a Question,
        settings: Settings,
        progress: &'a dyn Progress,
        records: Vec<Record>,
        reference: Record,
    ) -> Self {
        let Question { gauntlet, wares, .. } = question;
        let wholes = records.iter().map(|own| Comparison::of(own, &reference, &gauntlet.all())).collect();
        let mut measured = Self {
            question,
            settings,
            fewest_trials: None,
            progress,
            records,
            reference,
            wholes,
            left_out: Vec::new(),
            shifts: Vec::new(),
            at_home: Vec::new(),
            weakest: f64::NEG_INFINITY,
            span: [0.0; 2],
        };
        measured.sift();
        let ends = strength::range(0.0, measured.counted().map(|at| measured.strength(at)));
        measured.span = [ends.low - FURTHEST, ends.high + FURTHEST];
        measured.shifts = gauntlet.parts.values().map(|duels| measured.shift(duels)).collect();
        let at_home = |at: usize| {
            let duels = &question.purposes.get(&at)?.duels;
            Some(measured.within_span(measured.strength_in(at, duels)? - measured.shift(duels)))
        };
        measured.at_home = (0..wares.len()).map(at_home).collect();
        measured
    }

    /// Finds what is left out of the comparison.
    fn sift(&mut self) {
        let Question { wares, excused, kind, reference, .. } = self.question;
        let left_out = |at: usize| {
            let Some(whole) = self.wholes[at] else {
                return Some(if excused.contains(&at) { LeftOut::Excused } else { LeftOut::Unusable });
            };
            let is_idle_in = |duel: usize| {
                Comparison::of(&self.records[at], &self.reference, &[duel])
                    .is_none_or(|found| found.gain.value.abs() <= NO_DIFFERENCE)
            };
            let is_idle =
                kind.many_purposes && whole.is_no_difference() || (0..self.reference.len()).all(is_idle_in);
            if !wares[at].bears_on_a_fight {
                Some(LeftOut::NotForFights)
            } else if excused.contains(&at) {
                Some(LeftOut::Excused)
            } else {
                (reference.is_none() && is_idle).then_some(LeftOut::NoDifference)
            }
        };
        self.left_out = (0..wares.len()).map(left_out).collect();
        // Beside going without, weakness is a fault or, for points, is for sale.
        if reference.is_some() && kind.scale == Scale::Logarithmic {
            let middle = median(self.counted().map(|at| self.strength(at))).unwrap_or(0.0);
            self.weakest = middle.min(0.0) - TOO_WEAK;
            for at in Vec::from_iter(self.counted().filter(|&at| self.is_too_weak(self.strength(at)))) {
                self.left_out[at] = Some(LeftOut::TooWeak);
            }
        }
    }

    /// The wares that are not left out.
    pub(super) fn counted(&self) -> impl Iterator<Item = usize> {
        (0..self.left_out.len()).filter(|&at| self.left_out[at].is_none())
    }

    /// Whether these duels are a fair test of it, however it did in them.
    pub(super) fn competes(&self, at: usize) -> bool {
        matches!(self.left_out[at], None | Some(LeftOut::TooWeak))
    }

    pub(super) fn is_too_weak(&self, strength: f64) -> bool {
        strength < self.weakest
    }

    /// The engine that sampled, if any duel was sampled.
    pub fn sampler(&self) -> Option<Engine> {
        let bests = self.records.iter().chain([&self.reference]).flatten().flatten();
        bests.map(|best| best.engine).find(|&engine| engine != Engine::Exact)
    }

    pub fn strength(&self, at: usize) -> f64 {
        self.wholes[at].map_or(f64::NEG_INFINITY, |whole| whole.strength.value)
    }

    fn within_span(&self, strength: f64) -> f64 {
        strength.clamp(self.span[0], self.span[1])
    }

    fn strength_in(&self, at: usize, duels: &[usize]) -> Option<f64> {
        Some(Comparison::of(&self.records[at], &self.reference, duels)?.strength.value)
    }

    /// A situation that suits every item, or that does not suit the reference, makes none of them worth more.
    fn shift(&self, duels: &[usize]) -> f64 {
        let shifts = self.counted().filter_map(|at| Some(self.strength_in(at, duels)? - self.strength(at)));
        median(shifts).filter(|_| self.question.kind.scale == Scale::Logarithmic).unwrap_or(0.0)
    }

    /// A record's strength with its range over the slices: as it was found, and on the scale of the whole gauntlet.
    pub(super) fn ranges(&self, record: &Record) -> Option<[Estimate; 2]> {
        let gauntlet = &self.question.gauntlet;
        let found = |duels: &[usize]| Some(Comparison::of(record, &self.reference, duels)?.strength.value);
        let whole = found(&gauntlet.all())?;
        let slices =
            || gauntlet.slices.iter().filter_map(|&part| Some((found(&gauntlet.parts[part])?, part)));
        Some([
            strength::range(whole, slices().map(|(strength, _)| strength)),
            strength::range(
                whole,
                slices().map(|(strength, part)| self.within_span(strength - self.shifts[part])),
            ),
        ])
    }
}
