//! Figures before and after a change.

use plotters::style::{Color, text_anchor::HPos};

use super::{
    Axis,
    axis::AxisScale,
    canvas::{Canvas, Drawn, Frame, Plot, Swatch, Tooltip, stroke},
    style::{self, MUTED, SMALL},
};
use crate::analysis::estimate::Estimate;

/// A row for each name, from the top down, with its figure before and after. Names are long, so each stands over
/// its row.
pub(crate) struct Moves(pub Vec<(String, [Estimate; 2])>);

impl Plot for Moves {
    fn frame(&self, x: &Axis, _: &Axis) -> Frame {
        let ends =
            self.0.iter().flat_map(|(_, figures)| figures).flat_map(|figure| [figure.low, figure.high]);
        Frame {
            x: x.scale(ends, 0.06),
            y: AxisScale::of_names(self.0.iter().map(|_| const { &String::new() })),
            height: (42.0 * self.0.len() as f64).max(60.0),
            legend: vec![(Swatch::Marker(0), "Before".into()), (Swatch::Marker(1), "After".into())],
        }
    }

    fn tooltips(&self, x: &Axis, _: &Axis) -> Vec<Tooltip> {
        let mut tooltips = Vec::new();
        for (nth, (name, figures)) in self.0.iter().enumerate() {
            let [before, after] = figures.map(|figure| x.unit.full(figure));
            tooltips.extend(
                figures.map(|figure| {
                    ((figure.value, nth as f64 + 0.7), format!("{name}: {before}, then {after}"))
                }),
            );
        }
        tooltips
    }

    fn draw(&self, canvas: &mut Canvas) -> Drawn {
        let [(left, _), (right, _)] = canvas.corners;
        for (nth, (name, figures)) in self.0.iter().enumerate() {
            let row = nth as f64 + 0.7;
            let spots = figures.map(|figure| canvas.spot((figure.value, row)));
            let name = SMALL.fitted(name, right - left - 12.0);
            let half = SMALL.width(&name) / 2.0;
            let across = f64::midpoint(spots[0].0, spots[1].0).min(right - half - 6.0).max(left + half + 6.0);
            canvas.text(&name, SMALL, (across, spots[0].1 - 15.0), HPos::Center)?;
            canvas.line(&spots, stroke(MUTED, 1.5))?;
            for (series, (figure, spot)) in figures.iter().zip(spots).enumerate() {
                let range = [figure.low, figure.high].map(|end| canvas.spot((end, row)));
                canvas.line(&range, stroke(style::colour(series).mix(0.4), 6.0))?;
                canvas.marker(series, spot)?;
            }
        }
        Ok(())
    }
}
