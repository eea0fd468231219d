//! What an axis measures, and where its ticks fall.

use std::ops::Range;

use crate::report::Unit;

#[derive(Clone)]
pub(crate) struct Axis {
    pub(super) label: String,
    pub(super) unit: Unit,
    log: bool,
    spans: Vec<f64>,
    pub(super) marks: Vec<(f64, String)>,
}

impl Axis {
    /// With `Unit::Decimals(0)`, ticks fall on whole numbers only.
    pub fn new(label: impl Into<String>, unit: Unit) -> Self {
        Self { label: label.into(), unit, log: false, spans: Vec::new(), marks: Vec::new() }
    }

    /// For the rows and columns of a heatmap, and the names of bars.
    pub fn of_names(label: impl Into<String>) -> Self {
        Self::new(label, Unit::Decimals(0))
    }

    /// Values that are not above zero are drawn at its low end.
    pub fn logarithmic(self) -> Self {
        Self { log: true, ..self }
    }

    /// Reaches these values, whatever the data.
    pub fn spanning(mut self, values: impl IntoIterator<Item = f64>) -> Self {
        self.spans.extend(values);
        self
    }

    /// Draws a named line across the chart at each of these values that is in view.
    pub fn marked(mut self, marks: impl IntoIterator<Item = (f64, String)>) -> Self {
        self.marks.extend(marks);
        self
    }

    /// A scale that holds the values, with this share of their span to spare at each end.
    pub(super) fn scale(&self, values: impl IntoIterator<Item = f64>, spare: f64) -> AxisScale {
        let place = |value: f64| if self.log { libm::log10(value) } else { value };
        let ends = |ends: (f64, f64), value: f64| (ends.0.min(value), ends.1.max(value));
        let places = values.into_iter().map(place).filter(|place| place.is_finite());
        let (low, high) = places.fold((f64::INFINITY, f64::NEG_INFINITY), ends);
        let fixed: Vec<_> = self.spans.iter().copied().map(place).filter(|place| place.is_finite()).collect();
        let (low, high) = fixed.iter().copied().fold((low, high), ends);
        let (low, high) = if low > high { (0.0, 1.0) } else { (low, high) };
        let is_flat = high - low <= 1e-9 * high.abs().max(1.0);
        let flat_room = if self.unit == Unit::Chance { 0.01 } else { 1_f64.max(high.abs() * 1e-6) };
        let room = if is_flat { flat_room } else { spare * (high - low) };
        let start = if fixed.contains(&low) { low } else { low - room };
        let end = if fixed.contains(&high) && !is_flat { high } else { high + room };
        let is_chance = self.unit == Unit::Chance && !self.log;
        let range = if is_chance { start.max(0.0).min(1.0 - flat_room)..end.min(1.0) } else { start..end };
        let ticks = if self.log { log_ticks(&range) } else { self.even_ticks(&range) };
        AxisScale { range, log: self.log, ticks, of_names: false }
    }

    fn even_ticks(&self, range: &Range<f64>) -> Vec<(f64, String)> {
        let (factor, sign) = match self.unit {
            Unit::Chance => (100.0, "%"),
            Unit::Points => (100.0, ""),
            Unit::Decimals(_) => (1.0, ""),
        };
        let least = (range.end - range.start) * factor / 9.0;
        let step = round_step(if self.unit == Unit::Decimals(0) { least.max(1.0) } else { least });
        let decimals = (-libm::log10(step)).ceil().max(0.0) as usize;
        let (first, last) =
            ((range.start * factor / step - 1e-9).ceil(), (range.end * factor / step + 1e-9).floor());
        let values = (first as i64..=last as i64).map(|multiple| multiple as f64 * step);
        values.map(|value| (value / factor, format!("{value:.decimals$}{sign}"))).collect()
    }
}

/// The least of 1, 2, 5, 10, 20 and so on, or their tenths, that is at least `least`.
pub(crate) fn round_step(least: f64) -> f64 {
    let power = libm::pow(10.0, libm::log10(least).floor());
    [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|&step| step >= least).unwrap_or(10.0 * power)
}

fn log_ticks(range: &Range<f64>) -> Vec<(f64, String)> {
    let digits: &[f64] = match range.end - range.start {
        ..1.0 => &[1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0],
        ..4.0 => &[1.0, 2.0, 5.0],
        _ => &[1.0],
    };
    let tick = |power: i32, digit: f64| {
        let decimals = (i32::from(digit.fract() > 0.0) - power).max(0) as usize;
        (f64::from(power) + libm::log10(digit), format!("{:.decimals$}", digit * 10_f64.powi(power)))
    };
    let powers = range.start.floor() as i32..=range.end.ceil() as i32;
    let ticks = powers.flat_map(|power| digits.iter().map(move |&digit| tick(power, digit)));
    ticks.filter(|(place, _)| (range.start..=range.end).contains(place)).collect()
}

/// An axis fitted to its data. A *place* is a value as it is plotted: on a logarithmic axis, its logarithm.
pub(super) struct AxisScale {
    pub range: Range<f64>,
    log: bool,
    /// Each with its place.
    pub ticks: Vec<(f64, String)>,
    pub of_names: bool,
}

impl AxisScale {
    /// The nth name has the places from n to n + 1.
    pub fn of_names<'a>(names: impl Iterator<Item = &'a String>) -> Self {
        let ticks: Vec<_> = names.enumerate().map(|(nth, name)| (nth as f64 + 0.5, name.clone())).collect();
        Self { range: 0.0..ticks.len().max(1) as f64, log: false, ticks, of_names: true }
    }

    pub fn holds(&self, value: f64) -> bool {
        (self.range.start..=self.range.end).contains(&if self.log { libm::log10(value) } else { value })
    }

    pub fn place(&self, value: f64) -> f64 {
        (if self.log { libm::log10(value) } else { value }).max(self.range.start).min(self.range.end)
    }

    /// How far along the axis a place is, from 0 to 1.
    pub fn share(&self, place: f64) -> f64 {
        (place - self.range.start) / (self.range.end - self.range.start)
    }
}
