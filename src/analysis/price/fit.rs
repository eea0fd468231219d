//! The going rate: one rising line of price on strength for a whole kind, which a few absurd prices cannot move.
//!
//! If weapons of strength 0, 1 and 2 cost 10, 20 and 40, the line doubles with each step, and one of strength 1 is fair
//! at 20. Should that one cost 2,000, it gets no weight in the fit, and so is held against the line of the others.

use crate::{analysis::scores::ROUNDING, systems::wares::Scale};

/// A strength and a price.
pub(super) type Point = (f64, f64);

/// A price may be this many times more or less than the fair one.
pub(crate) const LEEWAY: f64 = 2.0;
/// Fewer items than this give no line.
pub(super) const FEWEST: usize = 3;
/// Under this, price hardly follows strength.
const LEAST_CORRELATION: f64 = 0.5;
/// An item with less weight in the fit than this is one of the absurd few.
const LEAST_WEIGHT: f64 = 0.1;
/// In log price a logit. Past this, the line is only the noise among items of nearly one strength.
const STEEPEST: f64 = 8.0;
/// Where prices hardly follow strength, they are taken to double for every 25 to 6 points of an even fight.
const LOOSE_SLOPES: [f64; 2] = [0.7, 2.8];
/// Keeps a projected price within what a rulebook can hold.
const DEAREST: f64 = 1e9;

#[derive(Clone, Copy, Debug)]
pub(super) struct GoingRate {
    slope: f64,
    intercept: f64,
    scale: Scale,
    /// The median [`miss`] of the items that it was drawn through.
    usual_miss: f64,
    /// Whether price follows strength too loosely for every miss to be a mistake.
    pub is_loose: bool,
}

pub(super) fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_unstable_by(f64::total_cmp);
    let last = values.len().checked_sub(1)?;
    Some((values[last / 2] + values[last.div_ceil(2)]) / 2.0)
}

/// How far a price is over the fair one, or under it, where 1 is as far as a fair price may be.
pub(super) fn miss(price: f64, fair: f64, scale: Scale) -> f64 {
    match scale {
        _ if price == fair => 0.0,
        Scale::Logarithmic => libm::log(price / fair) / libm::log(LEEWAY),
        // A price under zero pays its taker, so there the wide side is the low one. Points come whole, so a price
        // within one of the fair price is as near as it can be.
        Scale::Linear => {
            let edge = if (price > fair) == (fair > 0.0) { fair * LEEWAY } else { fair / LEEWAY };
            (price - fair) / (edge - fair).abs().max(1.0)
        }
    }
}

impl GoingRate {
    pub fn through(points: &[Point], scale: Scale) -> Option<Self> {
        if points.len() < FEWEST {
            return None;
        }
        let drawn = |(slope, intercept): (f64, f64), counted: &[Point]| {
            let line = Self { slope, intercept, scale, usual_miss: 0.0, is_loose: false };
            let misses = points.iter().map(|&(strength, price)| miss(price, line.price(strength), scale));
            let usual_miss = median(misses.map(f64::abs)).unwrap_or(0.0);
            let is_loose = counted.len() <= FEWEST
                || 3 * counted.len() < 2 * points.len()
                || usual_miss > 1.0
                || correlation(counted, scale) < LEAST_CORRELATION;
            Self { usual_miss, is_loose, ..line }
        };
        if scale == Scale::Linear {
            return Some(drawn((price_of_a_logit(points)?, 0.0), points));
        }
        let logs = Vec::from_iter(points.iter().map(|&(strength, price)| (strength, libm::log(price))));
        let (line, weights) = major_axis(&logs, [0.0, STEEPEST]);
        let counted =
            points.iter().zip(weights).filter(|(_, weight)| *weight > LEAST_WEIGHT).map(|(point, _)| *point);
        let line = drawn(line, &Vec::from_iter(counted));
        Some(match line.is_loose {
            true => Self { is_loose: true, ..drawn(major_axis(&logs, LOOSE_SLOPES).0, points) },
            false => line,
        })
    }

    pub fn price(&self, strength: f64) -> f64 {
        let height = self.intercept + self.slope * strength;
        if self.scale == Scale::Logarithmic {
            libm::exp(height).clamp(1.0 / DEAREST, DEAREST)
        } else {
            height
        }
    }

    /// A larger [`miss`] than this is a mistake. In a loose list it must stand out from the rest.
    pub fn sure_miss(&self) -> f64 {
        if self.is_loose { 2.0 * self.usual_miss.max(1.0) } else { 1.0 }
    }
}

/// The slope of the line through zero with the least absolute error, since going without costs nothing.
fn price_of_a_logit(points: &[Point]) -> Option<f64> {
    let telling = points.iter().filter(|(strength, _)| strength.abs() > ROUNDING);
    let mut rates = Vec::from_iter(telling.map(|(strength, price)| (price / strength, strength.abs())));
    rates.sort_by(|one, other| one.0.total_cmp(&other.0));
    let mut left = rates.iter().map(|(_, weight)| weight).sum::<f64>() / 2.0;
    let middle = rates.into_iter().find(|(_, weight)| {
        left -= weight;
        left <= 0.0
    });
    middle.map(|(rate, _)| rate).filter(|&rate| rate > 0.0)
}

/// The slope and intercept of the reduced major axis under Tukey's biweight, and each point's weight.
///
/// That axis gives the fair prices the same spread as the asked ones, where a regression would flatten them.
fn major_axis(points: &[Point], [least, most]: [f64; 2]) -> ((f64, f64), Vec<f64>) {
    const ROUNDS: usize = 40;
    /// A price that is this many times off has no weight, unless such misses are usual.
    const ABSURD: f64 = 8.0;
    let mut slope = repeated_median(points).clamp(least, most);
    let mut intercept = median(points.iter().map(|(x, y)| y - slope * x)).unwrap_or(0.0);
    let mut weights = Vec::new();
    for _ in 0..ROUNDS {
        let errors = Vec::from_iter(points.iter().map(|(x, y)| (y - intercept - slope * x).abs()));
        let reach = libm::log(ABSURD).max(4.0 * median(errors.iter().copied()).unwrap_or(0.0));
        weights = errors.iter().map(|error| (1.0 - (error / reach).powi(2)).max(0.0).powi(2)).collect();
        let mean = |of: &dyn Fn(&Point) -> f64| {
            let weighted = points.iter().zip(&weights).map(|(point, weight)| weight * of(point));
            weighted.sum::<f64>() / weights.iter().sum::<f64>()
        };
        let (x, y) = (mean(&|point| point.0), mean(&|point| point.1));
        let [run, rise] = [mean(&|point| (point.0 - x).powi(2)), mean(&|point| (point.1 - y).powi(2))];
        slope = (rise / run.max(ROUNDING)).sqrt().clamp(least, most);
        intercept = y - slope * x;
    }
    ((slope, intercept), weights)
}

/// Siegel's slope, of the slopes' sizes. It stands until half the points are wild, so it is a safe start.
fn repeated_median(points: &[Point]) -> f64 {
    /// Keeps the work linear in a long list.
    const MOST_PARTNERS: usize = 64;
    let from = |&(x, y): &Point| {
        let partners = points.iter().step_by(points.len().div_ceil(MOST_PARTNERS));
        let apart = partners.filter(|other| (other.0 - x).abs() > ROUNDING);
        median(apart.map(|other| ((other.1 - y) / (other.0 - x)).abs()))
    };
    median(points.iter().filter_map(from)).unwrap_or(0.0)
}

/// Pearson's, on the scale of the fit. It is 0 where the strengths or the prices are all alike.
pub(super) fn correlation(points: &[Point], scale: Scale) -> f64 {
    let height = |price: f64| if scale == Scale::Logarithmic { libm::log(price) } else { price };
    let points = Vec::from_iter(points.iter().map(|&(strength, price)| (strength, height(price))));
    let mean = |of: &dyn Fn(&Point) -> f64| points.iter().map(of).sum::<f64>() / points.len() as f64;
    let (x, y) = (mean(&|point| point.0), mean(&|point| point.1));
    let spreads = [mean(&|point| (point.0 - x).powi(2)), mean(&|point| (point.1 - y).powi(2))].map(f64::sqrt);
    if spreads.iter().all(|&spread| spread > ROUNDING) {
        mean(&|point| (point.0 - x) * (point.1 - y)) / (spreads[0] * spreads[1])
    } else {
        0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn doubling(count: i32) -> Vec<Point> {
        Vec::from_iter((0..count).map(|step| (f64::from(step), 10.0 * 2_f64.powi(step))))
    }

    #[test]
    fn a_third_of_the_prices_can_be_absurd() {
        let points = [doubling(6), vec![(2.0, 1e6), (9.0, 1.0), (9.5, 1.0)]].concat();
        let line = GoingRate::through(&points, Scale::Logarithmic).unwrap();
        assert!((line.price(0.0) - 10.0).abs() < 1e-9 && (line.price(7.0) - 1280.0).abs() < 1e-6);
        assert!(!line.is_loose);
    }

    #[test]
    fn a_list_that_runs_backwards_still_gets_a_rising_line() {
        let points = Vec::from_iter(doubling(6).into_iter().map(|(strength, price)| (-strength, price)));
        let line = GoingRate::through(&points, Scale::Logarithmic).unwrap();
        assert!(line.is_loose && line.price(0.0) > line.price(-1.0) && line.sure_miss() > 2.0);
    }

    #[test]
    fn points_are_fitted_through_zero() {
        // The rates are 2, 3 and 10 a logit, with weights 1, 2 and 0.5.
        let points = [(1.0, 2.0), (-2.0, -6.0), (0.5, 5.0)];
        assert_eq!(GoingRate::through(&points, Scale::Linear).unwrap().price(10.0), 30.0);
        let points = [(0.0, 1.0), (1.0, 3.0), (2.0, 2.0), (3.0, 7.0)];
        assert!((correlation(&points, Scale::Linear) - 8.5 / (5.0_f64 * 20.75).sqrt()).abs() < 1e-12);
    }

    #[test]
    fn a_miss_of_one_is_a_factor_of_two_or_a_whole_point() {
        let misses = |prices: [f64; 2], fair, scale| prices.map(|price| miss(price, fair, scale));
        assert_eq!(misses([5.0, 20.0], 10.0, Scale::Logarithmic), [-1.0, 1.0]);
        assert_eq!(misses([2.0, 8.0], 4.0, Scale::Linear), [-1.0, 1.0]);
        assert_eq!(misses([-8.0, -2.0], -4.0, Scale::Linear), [-1.0, 1.0]);
        assert_eq!(misses([-0.75, 1.25], 0.25, Scale::Linear), [-1.0, 1.0]);
    }
}
