//! A grid of shaded cells, each with its figure where there is room.

use plotters::{prelude::*, style::text_anchor::HPos};

use super::{
    Axis,
    axis::AxisScale,
    canvas::{Canvas, Drawn, Frame, PLOT_HEIGHT, Plot, Swatch, Tooltip},
    style::{self, DIVERGING, Lettering, RISING, SMALL, TICK},
};
use crate::report::{Table, Unit};

pub(crate) struct Heatmap {
    /// From the top down.
    pub rows: Vec<String>,
    /// A line break in one is kept.
    pub columns: Vec<String>,
    /// By row and then column: the value that shades a cell, and its text.
    pub cells: Vec<Vec<Option<(f64, String)>>>,
    /// What the shading shows.
    pub key: String,
    pub shading: Shading,
}

pub(crate) enum Shading {
    /// Darker from the first value to the second.
    Rising(Unit, [f64; 2]),
    /// Orange below the middle of the two values, and blue above it.
    Diverging(Unit, [f64; 2]),
    /// A colour for each name. A cell's value is its name's place in the list.
    Named(Vec<String>),
}

impl Heatmap {
    /// Lays out a table's column `cell` by two others.
    pub fn of(
        table: &Table,
        [down, across, cell]: [&str; 3],
        key: impl Into<String>,
        shading: Shading,
    ) -> Self {
        let (pivot, figures, words) = (table.pivot(&[down], across), table.figures(cell), table.words(cell));
        let cell = |row: &Option<usize>| row.and_then(|row| Some((figures[row]?.value, words[row].clone())));
        Self {
            cells: pivot.rows.values().map(|rows| rows.iter().map(cell).collect()).collect(),
            rows: pivot.rows.into_keys().flatten().collect(),
            columns: pivot.columns.into_iter().collect(),
            key: key.into(),
            shading,
        }
    }

    fn colour(&self, value: f64) -> RGBColor {
        let share = |[low, high]: [f64; 2]| if high > low { (value - low) / (high - low) } else { 0.5 };
        match self.shading {
            Shading::Rising(_, ends) => style::shade(RISING, share(ends)),
            Shading::Diverging(_, ends) => style::shade(DIVERGING, share(ends)),
            Shading::Named(_) => style::colour(value as usize),
        }
    }
}

impl Plot for Heatmap {
    fn frame(&self, _: &Axis, _: &Axis) -> Frame {
        let mut legend = vec![(Swatch::Nothing, format!("{}:", self.key))];
        let ramp = |ramp, unit: Unit, [low, high]: [f64; 2]| {
            [(Swatch::Nothing, unit.of(low)), (Swatch::Ramp(ramp), unit.of(high))]
        };
        match &self.shading {
            Shading::Rising(unit, ends) => legend.extend(ramp(RISING, *unit, *ends)),
            Shading::Diverging(unit, ends) => legend.extend(ramp(DIVERGING, *unit, *ends)),
            Shading::Named(names) => legend.extend((0..).map(Swatch::Block).zip(names.iter().cloned())),
        }
        let rows = self.rows.len() as f64;
        Frame {
            x: AxisScale::of_names(self.columns.iter()),
            y: AxisScale::of_names(self.rows.iter()),
            height: (PLOT_HEIGHT / rows).clamp(20.0, 44.0).min(5.0 * PLOT_HEIGHT / rows) * rows.max(1.0),
            legend,
        }
    }

    fn tooltips(&self, x: &Axis, _: &Axis) -> Vec<Tooltip> {
        let mut tooltips = Vec::new();
        for (down, (row, cells)) in self.rows.iter().zip(&self.cells).enumerate() {
            for (across, (column, cell)) in self.columns.iter().zip(cells).enumerate() {
                let words = |(_, text): &(f64, String)| {
                    format!("{row} · {} {}: {text}", x.label, column.replace('\n', " "))
                };
                tooltips.extend(
                    cell.as_ref().map(|cell| ((across as f64 + 0.5, down as f64 + 0.5), words(cell))),
                );
            }
        }
        tooltips
    }

    fn draw(&self, canvas: &mut Canvas) -> Drawn {
        let [(left, top), (right, bottom)] = canvas.corners;
        let (width, height) =
            ((right - left) / self.columns.len() as f64, (bottom - top) / self.rows.len() as f64);
        let cells = || {
            let rows = self.cells.iter().enumerate();
            let cells = rows
                .flat_map(|(y, row)| row.iter().enumerate().map(move |(x, cell)| (x as f64, y as f64, cell)));
            cells.filter_map(|(x, y, cell)| {
                cell.as_ref().map(|(value, text)| (x, y, self.colour(*value), text))
            })
        };
        let gap = if width.min(height) > 8.0 { 0.5 } else { 0.0 };
        let (across, down) = (gap / width, gap / height);
        canvas.chart.draw_series(cells().map(|(x, y, colour, _)| {
            Rectangle::new([(x + across, y + down), (x + 1.0 - across, y + 1.0 - down)], colour.filled())
        }))?;
        // In a crowded map the key alone says that the figures are percentages.
        let ways: [(_, &[char]); 4] = [(TICK, &[]), (SMALL, &[]), (TICK, &['%']), (SMALL, &['%'])];
        let fits = |&(lettering, spared): &(Lettering, &[char])| {
            let is_narrow = |text: &str| lettering.width(text.trim_end_matches(spared)) + 5.0 <= width;
            lettering.size < height && cells().all(|(.., text)| is_narrow(text))
        };
        let Some((lettering, spared)) = ways.into_iter().find(fits) else { return Ok(()) };
        cells().try_for_each(|(x, y, colour, text)| {
            let (lettering, spot) =
                (lettering.coloured(style::ink_on(colour)), canvas.spot((x + 0.5, y + 0.5)));
            canvas.text(text.trim_end_matches(spared), lettering, spot, HPos::Center)
        })
    }
}
