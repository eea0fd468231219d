//! Plots with a named row for each thing.

use plotters::{prelude::*, style::text_anchor::HPos};

use super::{
    Axis,
    axis::AxisScale,
    canvas::{Canvas, Drawn, Frame, Plot, Swatch, Tooltip, stroke},
    style::{self, MUTED, SMALL},
};

/// From the top down, each name with its value before and after.
pub(crate) struct Shifts(pub Vec<(String, [f64; 2])>);

impl Plot for Shifts {
    fn frame(&self, x: &Axis, _: &Axis) -> Frame {
        Frame {
            x: x.scale(
                self.0.iter().flat_map(|(_, values)| *values).chain(x.marks.iter().map(|(value, _)| *value)),
                0.04,
            ),
            y: AxisScale::of_names(self.0.iter().map(|(name, _)| name)),
            height: (19.0 * self.0.len() as f64).clamp(60.0, 2400.0),
            legend: vec![(Swatch::Marker(1), "Before".into()), (Swatch::Marker(0), "After".into())],
        }
    }

    fn tooltips(&self, x: &Axis, _: &Axis) -> Vec<Tooltip> {
        let mut tooltips = Vec::new();
        for (nth, (name, values)) in self.0.iter().enumerate() {
            let [before, after] = values.map(|value| x.unit.of(value));
            tooltips.extend(
                values.map(|value| ((value, nth as f64 + 0.5), format!("{name}: {before}, then {after}"))),
            );
        }
        tooltips
    }

    fn draw(&self, canvas: &mut Canvas) -> Drawn {
        for (nth, (_, values)) in self.0.iter().enumerate() {
            let spots = values.map(|value| canvas.spot((value, nth as f64 + 0.5)));
            canvas.line(&spots, stroke(MUTED.mix(0.6), 1.5))?;
            canvas.marker(1, spots[0])?;
            canvas.marker(0, spots[1])?;
        }
        Ok(())
    }
}

/// From the top down, each name with a bar from zero and a caption over it, which gives its figure.
pub(crate) struct CaptionedBars(pub Vec<(String, String, f64)>);

impl Plot for CaptionedBars {
    fn frame(&self, x: &Axis, _: &Axis) -> Frame {
        Frame {
            x: x.clone().spanning([0.0]).scale(self.0.iter().map(|(.., value)| *value), 0.04),
            y: AxisScale::of_names(self.0.iter().map(|(name, ..)| name)),
            height: (32.0 * self.0.len() as f64).max(60.0),
            legend: Vec::new(),
        }
    }

    fn tooltips(&self, _: &Axis, _: &Axis) -> Vec<Tooltip> {
        let rows = self.0.iter().enumerate();
        rows.map(|(nth, (name, caption, value))| ((*value, nth as f64 + 0.73), format!("{name} · {caption}")))
            .collect()
    }

    fn draw(&self, canvas: &mut Canvas) -> Drawn {
        let [(left, _), (right, _)] = canvas.corners;
        for (nth, (_, caption, value)) in self.0.iter().enumerate() {
            let row = |share: f64| nth as f64 + share;
            let caption = SMALL.fitted(caption, right - left - 8.0);
            // The caption is set on white, so that no grid line runs through it.
            let across = canvas.frame.x.range.start
                + (SMALL.width(&caption) + 8.0) / (right - left)
                    * (canvas.frame.x.range.end - canvas.frame.x.range.start);
            let ground = [(canvas.frame.x.range.start, row(0.08)), (across, row(0.58))];
            let bar = [(0.0, row(0.58)), (*value, row(0.88))].map(|corner| canvas.places(corner));
            canvas.chart.draw_series([
                Rectangle::new(ground, WHITE.filled()),
                Rectangle::new(bar, style::colour(0).filled()),
            ])?;
            canvas.text(&caption, SMALL, (left + 2.0, canvas.spot((0.0, row(0.34))).1), HPos::Left)?;
        }
        Ok(())
    }
}
