//! How some figures go from one named moment to the next, each with a bar for its spread.

use plotters::style::Color;

use super::{
    Axis, Series,
    axis::AxisScale,
    canvas::{Canvas, Drawn, Frame, PLOT_HEIGHT, Plot, Swatch, Tooltip, stroke},
    lines::{legend, points},
    style,
};

pub(crate) struct Spreads {
    pub moments: Vec<String>,
    /// A point is at a place among the moments.
    pub series: Vec<Series>,
}

impl Plot for Spreads {
    fn frame(&self, _: &Axis, y: &Axis) -> Frame {
        let ends = points(&self.series).flat_map(|(_, y)| [y.low, y.value, y.high]);
        Frame {
            x: AxisScale::of_names(self.moments.iter()),
            y: y.scale(ends, 0.05),
            height: PLOT_HEIGHT,
            legend: legend(&self.series, 0, Swatch::MarkedLine),
        }
    }

    fn tooltips(&self, _: &Axis, y: &Axis) -> Vec<Tooltip> {
        let mut tooltips = Vec::new();
        for series in &self.series {
            tooltips.extend(series.points.iter().filter_map(|&(at, figure)| {
                let moment = self.moments.get(at as usize)?.replace('\n', " ");
                Some((
                    (at + 0.5, figure.value),
                    format!("{} · {moment}: {}", series.name, y.unit.full(figure)),
                ))
            }));
        }
        tooltips
    }

    fn draw(&self, canvas: &mut Canvas) -> Drawn {
        // The series stand side by side at each moment, so that no bar hides another.
        let (count, room) = (self.series.len() as f64, canvas.corners[1].0 - canvas.corners[0].0);
        let moment = room / self.moments.len() as f64;
        let gap = (0.7 * moment / count).min(11.0);
        for layer in 0..3 {
            for (nth, series) in self.series.iter().enumerate() {
                let aside = 0.5 + (nth as f64 - (count - 1.0) / 2.0) * gap / moment;
                let means =
                    Vec::from_iter(series.points.iter().map(|(at, y)| canvas.spot((at + aside, y.value))));
                match layer {
                    0 => series.points.iter().try_for_each(|(at, y)| {
                        let bar = [y.low, y.high].map(|end| canvas.spot((at + aside, end)));
                        canvas.line(&bar, stroke(style::colour(nth).mix(0.3), (0.8 * gap).max(1.0)))
                    })?,
                    1 => canvas.line(&means, stroke(style::colour(nth), 2.0))?,
                    _ => means.iter().try_for_each(|&spot| canvas.marker(nth, spot))?,
                }
            }
        }
        Ok(())
    }
}
