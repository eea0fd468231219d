//! Named points with their ranges, over any curves.

use indexmap::IndexSet;
use plotters::{style::Color, style::text_anchor::HPos};

use super::{
    Axis, Series,
    canvas::{Canvas, Drawn, Frame, PLOT_HEIGHT, Plot, Spot, Swatch, Tooltip, stroke},
    lines::{legend, points},
    style::{self, MUTED, SMALL},
};
use crate::analysis::estimate::Estimate;

pub(crate) struct Scatter {
    /// Where names crowd, those of earlier dots get the better places.
    pub dots: Vec<Dot>,
    pub lines: Vec<Series>,
}

pub(crate) struct Dot {
    pub name: String,
    /// Dots of one group share a colour, a shape and an entry in the legend.
    pub group: String,
    pub x: Estimate,
    pub y: Estimate,
}

/// A box on the page, by its centre and half its size.
#[derive(Clone, Copy)]
struct Extent(Spot, (f64, f64));

impl Extent {
    /// Small boxes that cover a line.
    fn along([from, to]: [Spot; 2]) -> impl Iterator<Item = Self> {
        let steps = (libm::hypot(to.0 - from.0, to.1 - from.1) / 2.0).ceil().max(1.0);
        let spot = move |share: f64| (from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1));
        (0..=steps as u32).map(move |step| Self(spot(f64::from(step) / steps), (1.5, 1.5)))
    }

    fn touches(self, Self(centre, half): Self) -> bool {
        (self.0.0 - centre.0).abs() < self.1.0 + half.0 && (self.0.1 - centre.1).abs() < self.1.1 + half.1
    }
}

impl Scatter {
    fn groups(&self) -> IndexSet<&String> {
        self.dots.iter().map(|dot| &dot.group).collect()
    }

    /// Each name takes the nearest room around its dot that is clear of every dot, line and other name, and that a
    /// leader can reach without crossing a name or a dot. One that finds none is left out.
    fn draw_names(&self, canvas: &Canvas, spots: &[Spot], mut lines: Vec<Extent>) -> Drawn {
        const NEAR: f64 = 6.0;
        const WAYS: u8 = 16;
        let [(left, top), (right, bottom)] = canvas.corners;
        let markers = Vec::from_iter(spots.iter().map(|&spot| Extent(spot, (4.5, 4.5))));
        let mut names: Vec<Extent> = Vec::new();
        for (dot, &spot) in self.dots.iter().zip(spots).filter(|(dot, _)| !dot.name.is_empty()) {
            let name = SMALL.fitted(&dot.name, 160.0);
            let half = (SMALL.width(&name) / 2.0 + 1.0, SMALL.size / 2.0 + 1.0);
            // A leader that ran through another dot would seem to name that one.
            let own = Extent(spot, (1.5, 1.5));
            let others = Vec::from_iter(markers.iter().copied().filter(|marker| !marker.touches(own)));
            // A name with no leader must not stand as near to another dot as to its own.
            let crowds = |room: Extent| {
                spots.iter().any(|&other| other != spot && Extent(other, (10.0, 8.0)).touches(room))
            };
            let is_free = |edge: Spot, room: Extent| {
                (left + half.0..right - half.0).contains(&room.0.0)
                    && (top + half.1..bottom - half.1).contains(&room.0.1)
                    && !names.iter().chain(&markers).chain(&lines).any(|other| other.touches(room))
                    && !Extent::along([spot, edge])
                        .any(|step| names.iter().chain(&others).any(|other| other.touches(step)))
            };
            let tries = [NEAR, 14.0, 24.0, 36.0, 50.0, 68.0, 90.0].into_iter().flat_map(|far| {
                (0..WAYS).map(move |way| {
                    // Right and left come first, then ever nearer to straight up and down.
                    let angle = f64::from(way / 4) * std::f64::consts::FRAC_PI_6;
                    let [x, y] = [way & 1, way & 2].map(|bit| if bit == 0 { 1.0 } else { -1.0 });
                    let (x, y) = (x * libm::cos(angle), -y * libm::sin(angle));
                    let edge = (spot.0 + x * far, spot.1 + y * far);
                    let [across, down] = [x, y].map(|part| (3.0 * part).clamp(-1.0, 1.0));
                    (far, edge, Extent((edge.0 + across * half.0, edge.1 + down * half.1), half))
                })
            });
            let Some((far, edge, room)) =
                { tries }.find(|&(far, edge, room)| is_free(edge, room) && (far > NEAR || !crowds(room)))
            else {
                continue;
            };
            if far > NEAR {
                canvas.line(&[spot, edge], stroke(MUTED, 0.75))?;
                lines.extend(Extent::along([spot, edge]));
            }
            canvas.text(&name, SMALL, room.0, HPos::Center)?;
            names.push(room);
        }
        Ok(())
    }
}

impl Plot for Scatter {
    fn frame(&self, x: &Axis, y: &Axis) -> Frame {
        let xs = self
            .dots
            .iter()
            .flat_map(|dot| [dot.x.low, dot.x.high])
            .chain(points(&self.lines).map(|(x, _)| *x));
        let ys = self.dots.iter().map(|dot| dot.y).chain(points(&self.lines).map(|(_, y)| *y));
        let groups = self.groups().into_iter().enumerate().filter(|(_, name)| !name.is_empty());
        let groups = groups.map(|(nth, name)| (Swatch::Marker(nth), name.clone()));
        Frame {
            x: x.scale(xs, 0.06),
            y: y.scale(ys.flat_map(|y| [y.low, y.high]), 0.06),
            height: 1.5 * PLOT_HEIGHT,
            legend: groups.chain(legend(&self.lines, self.groups().len(), Swatch::Line)).collect(),
        }
    }

    fn tooltips(&self, x: &Axis, y: &Axis) -> Vec<Tooltip> {
        let words = |dot: &Dot| {
            format!(
                "{} · {}: {} · {}: {}",
                dot.name,
                x.label,
                x.unit.brief(dot.x),
                y.label,
                y.unit.brief(dot.y)
            )
        };
        self.dots.iter().map(|dot| ((dot.x.value, dot.y.value), words(dot))).collect()
    }

    fn draw(&self, canvas: &mut Canvas) -> Drawn {
        let groups = self.groups();
        (groups.len()..).zip(&self.lines).try_for_each(|(nth, line)| line.draw_line(nth, canvas))?;
        let spots: Vec<_> = self.dots.iter().map(|dot| canvas.spot((dot.x.value, dot.y.value))).collect();
        let mut lines = Vec::new();
        for pair in self.lines.iter().flat_map(|line| line.points.windows(2)) {
            lines.extend(Extent::along([pair[0], pair[1]].map(|(x, y)| canvas.spot((x, y.value)))));
        }
        for (Dot { group, x, y, .. }, &spot) in self.dots.iter().zip(&spots) {
            let group = groups.get_index_of(group).expect("every group is listed");
            for range in [[(x.low, y.value), (x.high, y.value)], [(x.value, y.low), (x.value, y.high)]] {
                let ends = range.map(|end| canvas.spot(end));
                canvas.line(&ends, stroke(style::colour(group).mix(0.45), 1.5))?;
                lines.extend(Extent::along(ends));
            }
            canvas.marker(group, spot)?;
        }
        self.draw_names(canvas, &spots, lines)
    }
}
