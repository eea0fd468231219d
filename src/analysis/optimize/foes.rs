//! Whom builds are tried against.

use super::{Problem, picks::starts};
use crate::{analysis::estimate::Estimate, error::Result, systems::Sheet};

#[derive(Clone)]
pub(crate) struct Foe {
    pub sheet: Sheet,
    /// How much it counts in a mean, beside the others.
    pub weight: f64,
    /// Known only of builds.
    pub(super) has_timed_states: bool,
}

impl From<Sheet> for Foe {
    fn from(sheet: Sheet) -> Self {
        Self { sheet, weight: 1.0, has_timed_states: false }
    }
}

impl Foe {
    pub(super) fn of(problem: &Problem, picks: &[usize]) -> Self {
        Self { has_timed_states: problem.has_timed_states(picks), ..problem.sheet(picks).into() }
    }

    /// A first foe that suits any budget.
    pub(super) fn middling(problem: &Problem) -> Result<Self> {
        let start = starts(problem).into_iter().find(|start| problem.excess(start).is_some());
        start.map(|start| Self::of(problem, &start)).ok_or_else(|| problem.dead_end())
    }

    /// The weighted mean of a number for each foe.
    pub(super) fn mean_of(foes: &[Self], numbers: impl IntoIterator<Item = f64>) -> f64 {
        let sum: f64 = foes.iter().zip(numbers).map(|(foe, number)| foe.weight * number).sum();
        sum / foes.iter().map(|foe| foe.weight).sum::<f64>()
    }

    /// The same of figures. Samples that share a seed can stray together, so the interval is the mean of theirs.
    pub fn mean(foes: &[Self], figures: impl IntoIterator<Item = Estimate>) -> Estimate {
        let figures = Vec::from_iter(figures);
        let mean = |part: fn(&Estimate) -> f64| Self::mean_of(foes, figures.iter().map(part));
        Estimate { value: mean(|it| it.value), low: mean(|it| it.low), high: mean(|it| it.high) }
    }
}
