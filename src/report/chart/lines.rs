//! Curves, each in a band where its figures have intervals.

use plotters::prelude::*;

use super::{
    Axis,
    canvas::{Canvas, Drawn, Frame, PLOT_HEIGHT, Plot, Swatch, Tooltip, stroke},
    style,
};
use crate::{analysis::estimate::Estimate, report::Table};

pub(crate) struct Series {
    pub name: String,
    /// From left to right.
    pub points: Vec<(f64, Estimate)>,
}

impl Series {
    /// The most that a reader can tell apart.
    pub const MOST: usize = style::COLOURS;

    /// Two columns of a table.
    pub fn of(name: impl Into<String>, table: &Table, x: &str, y: &str) -> Self {
        let pairs = table.figures(x).into_iter().zip(table.figures(y));
        let mut points: Vec<_> = pairs.filter_map(|(x, y)| Some((x?.value, y?))).collect();
        points.sort_by(|one, other| one.0.total_cmp(&other.0));
        Self { name: name.into(), points }
    }

    /// One for each value of the column `by`.
    pub fn each(table: &Table, by: &str, x: &str, y: &str) -> Vec<Self> {
        table.groups(by).into_iter().map(|(name, rows)| Self::of(name, &rows, x, y)).collect()
    }

    /// Each stands `shift` to the right of its point.
    pub(super) fn tooltips(&self, x: &Axis, y: &Axis, shift: f64) -> Vec<Tooltip> {
        let name = if self.name.is_empty() { String::new() } else { format!("{} · ", self.name) };
        let words = |at: f64, figure| format!("{name}{} {}: {}", x.label, x.unit.of(at), y.unit.full(figure));
        self.points.iter().map(|&(at, figure)| ((at + shift, figure.value), words(at, figure))).collect()
    }

    pub(super) fn draw_line(&self, nth: usize, canvas: &mut Canvas) -> Drawn {
        let edge = |end: fn(&Estimate) -> f64| {
            Vec::from_iter(self.points.iter().map(|(x, y)| canvas.places((*x, end(y)))))
        };
        let (line, lows, highs) = (edge(|y| y.value), edge(|y| y.low), edge(|y| y.high));
        if lows != highs {
            let band = Vec::from_iter(lows.into_iter().chain(highs.into_iter().rev()));
            canvas.chart.draw_series([Polygon::new(band, style::colour(nth).mix(0.2))])?;
        }
        canvas.chart.draw_series(LineSeries::new(line, stroke(style::colour(nth), 2.25)))?;
        Ok(())
    }

    fn draw_markers(&self, nth: usize, canvas: &Canvas) -> Drawn {
        // Staggered, so that curves which coincide each show some markers.
        let every = self.points.len().div_ceil(16).max(1);
        let mut marked = self.points.iter().skip(nth % every).step_by(every);
        marked.try_for_each(|(x, y)| canvas.marker(nth, canvas.spot((*x, y.value))))
    }
}

pub(super) fn points(series: &[Series]) -> impl Iterator<Item = &(f64, Estimate)> {
    series.iter().flat_map(|series| &series.points)
}

/// An entry for each series that has a name, numbered from `first`.
pub(super) fn legend(series: &[Series], first: usize, swatch: fn(usize) -> Swatch) -> Vec<(Swatch, String)> {
    let named = (first..).zip(series).filter(|(_, series)| !series.name.is_empty());
    named.map(|(nth, series)| (swatch(nth), series.name.clone())).collect()
}

pub(crate) struct Lines(pub Vec<Series>);

impl Plot for Lines {
    fn frame(&self, x: &Axis, y: &Axis) -> Frame {
        Frame {
            x: x.scale(points(&self.0).map(|(x, _)| *x), 0.0),
            y: y.scale(points(&self.0).flat_map(|(_, y)| [y.low, y.high]), 0.05),
            height: PLOT_HEIGHT,
            legend: legend(&self.0, 0, Swatch::MarkedLine),
        }
    }

    fn tooltips(&self, x: &Axis, y: &Axis) -> Vec<Tooltip> {
        self.0.iter().flat_map(|series| series.tooltips(x, y, 0.0)).collect()
    }

    fn draw(&self, canvas: &mut Canvas) -> Drawn {
        self.0.iter().enumerate().try_for_each(|(nth, series)| series.draw_line(nth, canvas))?;
        self.0.iter().enumerate().try_for_each(|(nth, series)| series.draw_markers(nth, canvas))
    }
}
