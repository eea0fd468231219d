//! Which value hits my target?
//!
//! Every value is tried. Halving the range would be quicker, but could not see a response that turns back.

use super::{
    estimate::Estimate,
    scores::{Metric, Outcome},
    settings::{Engine, Progress, Settings},
    sweep::{SweepGrid, sweep},
};
use crate::error::Result;

#[derive(Clone, Copy)]
pub(crate) enum Target {
    /// Each side wins as often as the other.
    Even,
    Figure(Metric, f64),
}

impl Target {
    pub fn value(self) -> f64 {
        match self {
            Self::Even => 0.5,
            Self::Figure(_, value) => value,
        }
    }

    fn measure(self, outcome: &Outcome) -> Estimate {
        match self {
            Self::Even => outcome.score,
            Self::Figure(metric, _) => outcome.get(metric),
        }
    }
}

/// Values are known by their place in [`Self::steps`].
pub(crate) struct Tuning {
    pub engine: Engine,
    /// Each value's place in the plan, and its figure: by rising value, or if they have no order, by rising figure.
    pub steps: Vec<(usize, Estimate)>,
    pub closest: usize,
    /// Neighbours of which one falls short of the target and the other passes it.
    pub brackets: Vec<[usize; 2]>,
    /// Those whose figure cannot be told from the target.
    pub on_target: Vec<usize>,
    /// Whether the figure never clearly both rises and falls; none if the values have no order.
    pub is_monotone: Option<bool>,
}

pub(crate) fn tune(
    plan: &SweepGrid,
    target: Target,
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Tuning> {
    let sweep = sweep(plan, settings, progress)?;
    let figures = Vec::from_iter(sweep.cells.iter().map(|outcome| target.measure(outcome)));
    Ok(Tuning::read(sweep.engine, &figures, plan.vary.0[0].positions(), target.value()))
}

impl Tuning {
    fn read(engine: Engine, figures: &[Estimate], positions: Option<Vec<f64>>, target: f64) -> Self {
        let mut steps = Vec::from_iter(figures.iter().copied().enumerate());
        let position =
            |&(at, figure): &(usize, Estimate)| positions.as_ref().map_or(figure.value, |all| all[at]);
        steps.sort_by(|one, other| position(one).total_cmp(&position(other)));
        let count = steps.len();
        let gaps = Vec::from_iter(steps.iter().map(|(_, figure)| figure.minus(Estimate::exact(target))));
        let ever = |sign: f64| {
            let moves = |early: usize, late: usize| steps[late].1.minus(steps[early].1).among(count * count);
            let is_clear = |change: Estimate| change.excludes_zero() && change.value * sign > 0.0;
            (0..count).any(|late| (0..late).any(|early| is_clear(moves(early, late))))
        };
        Self {
            engine,
            closest: (0..count)
                .min_by(|&a, &b| gaps[a].value.abs().total_cmp(&gaps[b].value.abs()))
                .unwrap_or(0),
            brackets: (1..count)
                .filter(|&at| gaps[at - 1].value * gaps[at].value < 0.0)
                .map(|at| [at - 1, at])
                .collect(),
            on_target: (0..count).filter(|&at| !gaps[at].excludes_zero()).collect(),
            is_monotone: positions.is_some().then(|| !(ever(1.0) && ever(-1.0))),
            steps,
        }
    }

    pub fn is_reached(&self) -> bool {
        !self.brackets.is_empty() || !self.on_target.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(figures: &[f64], reach: f64, ordered: bool) -> Tuning {
        let figure = |&value: &f64| Estimate { value, low: value - reach, high: value + reach };
        let positions = ordered.then(|| (0..figures.len()).map(|at| at as f64).collect());
        Tuning::read(Engine::Exact, &Vec::from_iter(figures.iter().map(figure)), positions, 0.5)
    }

    #[test]
    fn a_hump_crosses_the_target_twice() {
        let hump = read(&[0.3, 0.55, 0.6, 0.48], 0.0, true);
        assert_eq!((hump.brackets, hump.closest, hump.is_monotone), (vec![[0, 1], [2, 3]], 3, Some(false)));
    }

    #[test]
    fn a_dip_within_the_noise_is_no_turn() {
        let figures = [0.1, 0.3, 0.299, 0.4];
        assert_eq!(read(&figures, 0.0, true).is_monotone, Some(false));
        let noisy = read(&figures, 0.002, true);
        assert_eq!((noisy.is_monotone, noisy.is_reached()), (Some(true), false));
    }

    #[test]
    fn values_without_an_order_are_bracketed_by_the_nearest_on_each_side() {
        let tuning = read(&[0.9, 0.1, 0.6, 0.45], 0.0, false);
        assert_eq!(Vec::from_iter(tuning.brackets.concat().iter().map(|&at| tuning.steps[at].0)), [3, 2]);
        assert_eq!(read(&[0.4, 0.5, 0.6], 0.0, true).on_target, [1]);
    }
}
