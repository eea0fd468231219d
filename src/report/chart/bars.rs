//! Histograms, and bars for named things.

use plotters::{prelude::*, style::text_anchor::HPos};

use super::{
    Axis, Series,
    axis::AxisScale,
    canvas::{Canvas, Drawn, Frame, PLOT_HEIGHT, Plot, Swatch, Tooltip, stroke},
    lines::{legend, points},
    style::{self, INK, SMALL},
};
use crate::{analysis::estimate::Estimate, report::Table};

/// Bins of whole numbers, with the series side by side in each.
pub(crate) struct Histogram {
    /// Each point is the first number of a bin, and the bin's height.
    pub series: Vec<Series>,
    /// How many numbers a bin holds.
    pub width: f64,
}

impl Plot for Histogram {
    fn frame(&self, x: &Axis, y: &Axis) -> Frame {
        Frame {
            x: x.scale(
                points(&self.series).flat_map(|(first, _)| [first - 0.5, first - 0.5 + self.width]),
                0.0,
            ),
            y: y.clone().spanning([0.0]).scale(points(&self.series).map(|(_, y)| y.value), 0.05),
            height: PLOT_HEIGHT,
            legend: legend(&self.series, 0, Swatch::Block),
        }
    }

    fn tooltips(&self, x: &Axis, y: &Axis) -> Vec<Tooltip> {
        let each = self.width / self.series.len() as f64;
        let series = self.series.iter().enumerate();
        series.flat_map(|(nth, series)| series.tooltips(x, y, (nth as f64 + 0.5) * each - 0.5)).collect()
    }

    fn draw(&self, canvas: &mut Canvas) -> Drawn {
        let each = 0.84 * self.width / self.series.len() as f64;
        for (nth, series) in self.series.iter().enumerate() {
            let bar = |(first, height): &(f64, Estimate)| {
                let left = first - 0.5 + 0.08 * self.width + nth as f64 * each;
                let corners = [(left, height.value), (left + each, 0.0)];
                Rectangle::new(corners.map(|corner| canvas.places(corner)), style::colour(nth).filled())
            };
            let bars = Vec::from_iter(series.points.iter().map(bar));
            canvas.chart.draw_series(bars)?;
        }
        Ok(())
    }
}

/// A bar from zero for each name, from the top down, with its figure and any interval.
pub(crate) struct Bars(pub Vec<(String, Estimate)>);

impl Bars {
    pub fn of(table: &Table, name: &str, figure: &str) -> Self {
        let rows = table.words(name).into_iter().zip(table.figures(figure));
        Self(rows.filter_map(|(name, figure)| Some((name, figure?))).collect())
    }
}

impl Plot for Bars {
    fn frame(&self, x: &Axis, _: &Axis) -> Frame {
        let ends = self.0.iter().flat_map(|(_, figure)| [figure.low, figure.high]);
        Frame {
            x: x.clone().spanning([0.0]).scale(ends.chain(x.marks.iter().map(|(value, _)| *value)), 0.14),
            y: AxisScale::of_names(self.0.iter().map(|(name, _)| name)),
            height: (26.0 * self.0.len() as f64).clamp(80.0, 5.0 * PLOT_HEIGHT),
            legend: Vec::new(),
        }
    }

    fn tooltips(&self, x: &Axis, _: &Axis) -> Vec<Tooltip> {
        let rows = self.0.iter().enumerate();
        rows.map(|(nth, (name, figure))| {
            ((figure.value, nth as f64 + 0.5), format!("{name}: {}", x.unit.full(*figure)))
        })
        .collect()
    }

    fn draw(&self, canvas: &mut Canvas) -> Drawn {
        let [(left, _), (right, _)] = canvas.corners;
        for (nth, (_, figure)) in self.0.iter().enumerate() {
            let (middle, is_negative) = (nth as f64 + 0.5, figure.value < 0.0);
            let colour = style::colour(is_negative.into());
            let corners =
                [(0.0, middle - 0.34), (figure.value, middle + 0.34)].map(|corner| canvas.places(corner));
            canvas.chart.draw_series([Rectangle::new(corners, colour.filled())])?;
            let [low, high] = [figure.low, figure.high].map(|end| canvas.spot((end, middle)));
            if figure.low < figure.high {
                canvas.line(&[low, high], stroke(INK, 1.5))?;
            }
            if canvas.frame.height < SMALL.size * self.0.len() as f64 {
                continue;
            }
            // Past the bar's end, or inside it where the chart ends first.
            let words = canvas.x.unit.brief(*figure);
            let room = SMALL.width(&words) + 6.0;
            let (mut low, mut high) = (low, high);
            // A mark's line would run through the figure, so that goes beyond it.
            for mark in canvas.x.marks.iter().map(|(value, _)| canvas.spot((*value, middle)).0) {
                if !is_negative && (high.0..high.0 + room + 3.0).contains(&mark) {
                    high.0 = mark;
                } else if is_negative && (low.0 - room - 3.0..low.0).contains(&mark) {
                    low.0 = mark;
                }
            }
            let fits = if is_negative { low.0 - room >= left } else { high.0 + room <= right };
            let lettering = if fits { SMALL } else { SMALL.coloured(style::ink_on(colour)) };
            let (across, anchor) =
                if is_negative == fits { (low.0 - 5.0, HPos::Right) } else { (high.0 + 5.0, HPos::Left) };
            canvas.text(&words, lettering, (across, low.1), anchor)?;
        }
        Ok(())
    }
}
