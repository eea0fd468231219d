//! What every chart has around its data: the title, the finding, the legend and the axes. They are measured
//! first and each is given its own room, so none can cover the data.

use plotters::{
    coord::{Shift, types::RangedCoordf64},
    element::DashedPathElement,
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use super::{
    Axis,
    axis::AxisScale,
    style::{self, FINDING, FINE, GRID, LABEL, Lettering, MUTED, SMALL, TICK, TITLE},
};
use crate::report::text::{html, visible};

const WIDTH: f64 = 720.0;
const MARGIN: f64 = 16.0;
pub(super) const PLOT_HEIGHT: f64 = 320.0;
const LONGEST_NAME: f64 = 200.0;
const KEY_HEIGHT: f64 = 22.0;
const RAMP_WIDTH: f64 = 140.0;

pub(super) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;
/// Across and down from the top left corner, in pixels as shown.
pub(super) type Spot = (f64, f64);

pub(crate) struct Chart {
    /// Names its file.
    pub name: String,
    pub title: String,
    /// One plain sentence that says what the chart shows. It stands under the title.
    pub finding: String,
    pub x: Axis,
    pub y: Axis,
    pub plot: Box<dyn Plot>,
}

impl Chart {
    pub fn alt_text(&self) -> String {
        format!("{}. {}", self.title, self.finding)
    }

    /// What to say when a reader points at the picture, by place in its pixels.
    pub fn tooltips(&self) -> Vec<((f64, f64), String)> {
        tooltips(self)
    }

    pub fn svg(&self) -> String {
        draw(self)
    }
}

/// A way to draw data.
pub(crate) trait Plot: Send + Sync {
    fn frame(&self, x: &Axis, y: &Axis) -> Frame;

    fn draw(&self, canvas: &mut Canvas) -> Drawn;

    /// Each thing that is drawn: its values on the two axes, and those in words.
    fn tooltips(&self, _x: &Axis, _y: &Axis) -> Vec<Tooltip> {
        Vec::new()
    }
}

pub(super) type Tooltip = ((f64, f64), String);

/// What a plot needs around it.
pub(crate) struct Frame {
    pub(super) x: AxisScale,
    /// Names run down it, and numbers up.
    pub(super) y: AxisScale,
    pub(super) height: f64,
    pub(super) legend: Vec<(Swatch, String)>,
}

/// A sample of how something is drawn, for the legend. Those with a number show that series.
#[derive(Clone, Copy)]
pub(super) enum Swatch {
    Line(usize),
    MarkedLine(usize),
    Marker(usize),
    Block(usize),
    Ramp([RGBColor; 3]),
    Nothing,
}

impl Swatch {
    fn width(self) -> f64 {
        match self {
            Self::Line(_) | Self::MarkedLine(_) => 32.0,
            Self::Marker(_) | Self::Block(_) => 20.0,
            Self::Ramp(_) => RAMP_WIDTH + 8.0,
            Self::Nothing => 0.0,
        }
    }
}

pub(crate) struct Canvas<'a, 'svg> {
    page: &'a DrawingArea<SVGBackend<'svg>, Shift>,
    pub(super) chart: ChartContext<'a, SVGBackend<'svg>, Cartesian2d<RangedCoordf64, RangedCoordf64>>,
    pub(super) frame: &'a Frame,
    /// The plot's top left and bottom right corners.
    pub(super) corners: [Spot; 2],
    pub(super) x: &'a Axis,
}

fn draw(chart: &Chart) -> String {
    let frame = chart.plot.frame(&chart.x, &chart.y);
    let layout = Placement::new(chart, &frame);
    let (mut svg, size) = (String::new(), (fine(WIDTH) as u32, fine(layout.height) as u32));
    layout
        .draw(&SVGBackend::with_string(&mut svg, size).into_drawing_area())
        .expect("SVG can be written to memory");
    let (_, drawing) = svg.split_once('\n').expect("the opening tag has a line to itself");
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{}\" viewBox=\"0 0 {} {}\" role=\"img\" \
         stroke-linejoin=\"round\">\n<title>{}</title>\n{drawing}",
        layout.height,
        size.0,
        size.1,
        html(&chart.alt_text())
    )
}

fn tooltips(chart: &Chart) -> Vec<(Spot, String)> {
    let frame = chart.plot.frame(&chart.x, &chart.y);
    let [(left, top), (right, bottom)] = Placement::new(chart, &frame).corners;
    let spot = |((x, y), words): Tooltip| {
        let (across, up) = (frame.x.share(frame.x.place(x)), frame.y.share(frame.y.place(y)));
        let down = if frame.y.of_names { up } else { 1.0 - up };
        ((left + across * (right - left), top + down * (bottom - top)), words)
    };
    chart.plot.tooltips(&chart.x, &chart.y).into_iter().map(spot).collect()
}

pub(super) fn fine(pixels: f64) -> i32 {
    (pixels * FINE).round() as i32
}

fn finely((across, down): Spot) -> (i32, i32) {
    (fine(across), fine(down))
}

pub(super) fn stroke(colour: impl Color, width: f64) -> ShapeStyle {
    colour.stroke_width(fine(width) as u32)
}

/// Where everything goes.
struct Placement<'a> {
    chart: &'a Chart,
    frame: &'a Frame,
    /// Text that is set from the left: the title, the finding and the legend's words.
    texts: Vec<(String, Lettering, Spot)>,
    swatches: Vec<(Swatch, Spot)>,
    /// The x axis' marks that are in view: the value, the name, where the name is centred, and its row.
    marks: Vec<(f64, String, f64, usize)>,
    x_ticks: Ticks,
    corners: [Spot; 2],
    height: f64,
}

/// The labels along the x axis, set so that none touch.
struct Ticks {
    /// Each with its place.
    lines: Vec<(f64, Vec<String>)>,
    lettering: Lettering,
    upright: bool,
    height: f64,
}

impl Ticks {
    fn new(scale: &AxisScale, width: f64) -> Self {
        let gaps =
            scale.ticks.windows(2).map(|pair| (scale.share(pair[1].0) - scale.share(pair[0].0)) * width);
        let room = gaps.fold(width, f64::min) - 3.0;
        let fits = |lettering: &Lettering| {
            let words = scale.ticks.iter().flat_map(|(_, label)| label.split([' ', '\n']));
            words.into_iter().all(|word| lettering.width(word) <= room)
        };
        if let Some(lettering) = [TICK, SMALL].into_iter().find(fits) {
            let lines =
                |label: &str| label.lines().flat_map(|line| lettering.wrapped(line, room, 3)).collect();
            let lines: Vec<(_, Vec<_>)> =
                scale.ticks.iter().map(|(place, label)| (*place, lines(label))).collect();
            let most = lines.iter().map(|(_, lines)| lines.len()).max().unwrap_or(0);
            return Self { lines, lettering, upright: false, height: most as f64 * lettering.line_height() };
        }
        let shown = scale.ticks.iter().step_by((SMALL.size / (room + 3.0)).ceil() as usize);
        let line = |label: &str| vec![SMALL.fitted(&label.replace('\n', " "), LONGEST_NAME)];
        let lines: Vec<_> = shown.map(|(place, label)| (*place, line(label))).collect();
        let height = lines.iter().map(|(_, lines)| SMALL.width(&lines[0])).fold(0.0, f64::max);
        Self { lines, lettering: SMALL, upright: true, height }
    }
}

impl<'a> Placement<'a> {
    fn new(chart: &'a Chart, frame: &'a Frame) -> Self {
        let names = frame.y.ticks.iter().map(|(_, name)| TICK.width(name).min(LONGEST_NAME));
        let left = MARGIN + LABEL.line_height() + 14.0 + names.fold(0.0, f64::max);
        let right = WIDTH - MARGIN - if frame.x.of_names { 0.0 } else { 12.0 };
        let mut layout = Self {
            chart,
            frame,
            texts: Vec::new(),
            swatches: Vec::new(),
            marks: Vec::new(),
            x_ticks: Ticks::new(&frame.x, right - left),
            corners: [(left, 0.0), (right, 0.0)],
            height: MARGIN,
        };
        layout.add_heading(&chart.title, TITLE);
        layout.add_heading(&chart.finding, FINDING);
        layout.add_legend();
        layout.add_marks();
        layout.height += 12.0 + if layout.repeats_ticks() { layout.x_ticks.height } else { 0.0 };
        layout.corners = [(left, layout.height), (right, layout.height + frame.height)];
        layout.height += frame.height + 14.0 + layout.x_ticks.height + LABEL.line_height() + MARGIN;
        layout.height = (layout.height / 2.0).ceil() * 2.0;
        layout
    }

    /// A tall chart has its x labels above it too.
    fn repeats_ticks(&self) -> bool {
        self.frame.height > 2.0 * PLOT_HEIGHT && self.marks.is_empty()
    }

    fn add_heading(&mut self, text: &str, lettering: Lettering) {
        for line in lettering.wrapped(text, WIDTH - 2.0 * MARGIN, 3) {
            self.texts.push((line, lettering, (MARGIN, self.height + lettering.line_height() / 2.0)));
            self.height += lettering.line_height();
        }
        self.height += 4.0;
    }

    fn add_legend(&mut self) {
        let mut across = f64::INFINITY;
        for (swatch, name) in &self.frame.legend {
            let name = TICK.fitted(name, WIDTH / 2.0);
            let width = swatch.width() + TICK.width(&name);
            if across + width > WIDTH - MARGIN {
                (across, self.height) = (MARGIN, self.height + KEY_HEIGHT);
            }
            let down = self.height - KEY_HEIGHT / 2.0 + 3.0;
            self.swatches.push((*swatch, (across, down)));
            self.texts.push((name, TICK, (across + swatch.width(), down)));
            across += width + if matches!(swatch, Swatch::Nothing) { 8.0 } else { 18.0 };
        }
    }

    /// Each name takes the lowest of three rows that has room for it.
    fn add_marks(&mut self) {
        let ([(left, _), (right, _)], scale) = (self.corners, &self.frame.x);
        let mut marks: Vec<_> = self.chart.x.marks.iter().filter(|(value, _)| scale.holds(*value)).collect();
        marks.sort_by(|one, other| one.0.total_cmp(&other.0));
        let mut filled = [f64::NEG_INFINITY; 3];
        for (value, name) in marks {
            let name = SMALL.fitted(name, LONGEST_NAME);
            let half = SMALL.width(&name) / 2.0;
            let centre = (left + scale.share(scale.place(*value)) * (right - left)).clamp(half, WIDTH - half);
            if let Some(row) = filled.iter().position(|&end| end + 8.0 <= centre - half) {
                filled[row] = centre + half;
                self.marks.push((*value, name, centre, row));
            }
        }
        self.height += filled.iter().filter(|end| end.is_finite()).count() as f64 * SMALL.line_height();
    }

    fn draw(&self, page: &DrawingArea<SVGBackend, Shift>) -> Drawn {
        let ([(left, top), (right, bottom)], Frame { x, y, .. }) = (self.corners, self.frame);
        page.fill(&WHITE)?;
        let area = page.margin(fine(top), fine(self.height - bottom), fine(left), fine(WIDTH - right));
        let up = if y.of_names { y.range.end..y.range.start } else { y.range.clone() };
        let chart = ChartBuilder::on(&area).build_cartesian_2d(x.range.clone(), up)?;
        let mut canvas = Canvas { page, chart, frame: self.frame, corners: self.corners, x: &self.chart.x };
        self.texts
            .iter()
            .try_for_each(|(text, lettering, spot)| canvas.text(text, *lettering, *spot, HPos::Left))?;
        self.swatches.iter().try_for_each(|&(swatch, spot)| canvas.swatch(swatch, spot))?;
        self.draw_x_axis(&canvas)?;
        self.draw_y_axis(&canvas)?;
        self.chart.plot.draw(&mut canvas)?;
        self.draw_marks(&canvas)?;
        page.present()
    }

    fn draw_x_axis(&self, canvas: &Canvas) -> Drawn {
        let ([(left, top), (right, bottom)], scale, ticks) = (self.corners, &self.frame.x, &self.x_ticks);
        for (place, lines) in &ticks.lines {
            let across = left + scale.share(*place) * (right - left);
            if !scale.of_names {
                canvas.line(&[(across, top), (across, bottom)], stroke(GRID, 1.0))?;
            }
            let above = self.repeats_ticks().then_some((top - 4.0 - ticks.height, top - 6.0, HPos::Left));
            for (start, foot, anchor) in [(bottom + 6.0, bottom + 6.0, HPos::Right)].into_iter().chain(above)
            {
                for (nth, line) in lines.iter().enumerate() {
                    let down = start + (nth as f64 + 0.5) * ticks.lettering.line_height();
                    if ticks.upright {
                        canvas.upright_text(line, ticks.lettering, (across, foot), anchor)?;
                    } else {
                        canvas.text(line, ticks.lettering, (across, down), HPos::Center)?;
                    }
                }
            }
        }
        canvas.line(&[(left, bottom), (right, bottom)], stroke(MUTED, 1.0))?;
        let spot = ((left + right) / 2.0, bottom + 14.0 + ticks.height + LABEL.line_height() / 2.0);
        canvas.text(&LABEL.fitted(&self.chart.x.label, right - left), LABEL, spot, HPos::Center)
    }

    fn draw_y_axis(&self, canvas: &Canvas) -> Drawn {
        let ([(left, top), (right, bottom)], scale) = (self.corners, &self.frame.y);
        let every = (TICK.size * scale.ticks.len() as f64 / self.frame.height).ceil().max(1.0) as usize;
        for (place, label) in scale.ticks.iter().step_by(every) {
            let (_, down) = canvas.spot_of_places((self.frame.x.range.start, *place));
            if !scale.of_names && down < bottom - 1.0 {
                canvas.line(&[(left, down), (right, down)], stroke(GRID, 1.0))?;
            }
            canvas.text(&TICK.fitted(label, LONGEST_NAME), TICK, (left - 7.0, down), HPos::Right)?;
        }
        let label = LABEL.fitted(&self.chart.y.label, self.frame.height + 60.0);
        canvas.upright_text(&label, LABEL, (MARGIN + LABEL.size / 2.0, (top + bottom) / 2.0), HPos::Center)
    }

    fn draw_marks(&self, canvas: &Canvas) -> Drawn {
        let ([(left, top), (right, bottom)], lettering) = (self.corners, SMALL.coloured(MUTED));
        let dashed = |ends: [Spot; 2]| {
            let line =
                DashedPathElement::new(ends.map(finely), fine(3.0), fine(4.0), stroke(MUTED.mix(0.7), 1.0));
            canvas.page.draw(&line)
        };
        for (value, name, centre, row) in &self.marks {
            let (across, _) = canvas.spot((*value, 0.0));
            dashed([(across, top), (across, bottom)])?;
            let down = top - 7.0 - (*row as f64 + 0.5) * SMALL.line_height();
            canvas.text(name, lettering, (*centre, down), HPos::Center)?;
        }
        for (value, name) in self.chart.y.marks.iter().filter(|(value, _)| self.frame.y.holds(*value)) {
            let (_, down) = canvas.spot((0.0, *value));
            dashed([(left, down), (right, down)])?;
            canvas.text(
                &SMALL.fitted(name, LONGEST_NAME),
                lettering,
                (right - 3.0, down - 9.0),
                HPos::Right,
            )?;
        }
        Ok(())
    }
}

impl Canvas<'_, '_> {
    /// A pair of values as plotters is to plot it.
    pub(super) fn places(&self, (x, y): (f64, f64)) -> (f64, f64) {
        (self.frame.x.place(x), self.frame.y.place(y))
    }

    pub(super) fn spot(&self, values: (f64, f64)) -> Spot {
        self.spot_of_places(self.places(values))
    }

    fn spot_of_places(&self, places: (f64, f64)) -> Spot {
        let (across, down) = self.chart.backend_coord(&places);
        (f64::from(across) / FINE, f64::from(down) / FINE)
    }

    pub(super) fn text(&self, text: &str, lettering: Lettering, spot: Spot, anchor: HPos) -> Drawn {
        self.write(text, lettering.font().color(&lettering.colour), spot, anchor)
    }

    /// Text that reads upwards.
    fn upright_text(&self, text: &str, lettering: Lettering, spot: Spot, anchor: HPos) -> Drawn {
        self.write(
            text,
            lettering.font().transform(FontTransform::Rotate270).color(&lettering.colour),
            spot,
            anchor,
        )
    }

    fn write(&self, text: &str, style: TextStyle, spot: Spot, anchor: HPos) -> Drawn {
        self.page.draw_text(&visible(text), &style.pos(Pos::new(anchor, VPos::Center)), finely(spot))
    }

    pub(super) fn line(&self, spots: &[Spot], style: ShapeStyle) -> Drawn {
        self.page.draw(&PathElement::new(Vec::from_iter(spots.iter().copied().map(finely)), style))
    }

    pub(super) fn marker(&self, series: usize, (across, down): Spot) -> Drawn {
        let corners =
            style::marker(series).into_iter().map(|(right, below)| finely((across + right, down + below)));
        self.page.draw(&Polygon::new(Vec::from_iter(corners), style::colour(series)))
    }

    fn swatch(&self, swatch: Swatch, (across, down): Spot) -> Drawn {
        let block = |from: f64, to: f64, colour: RGBColor| {
            let corners = [(across + from, down - 7.0), (across + to, down + 7.0)];
            self.page.draw(&Rectangle::new(corners.map(finely), colour.filled()))
        };
        match swatch {
            Swatch::Line(series) => {
                self.line(&[(across, down), (across + 26.0, down)], stroke(style::colour(series), 2.25))
            }
            Swatch::MarkedLine(series) => {
                self.swatch(Swatch::Line(series), (across, down))?;
                self.marker(series, (across + 13.0, down))
            }
            Swatch::Marker(series) => self.marker(series, (across + 7.0, down)),
            Swatch::Block(series) => block(0.0, 14.0, style::colour(series)),
            Swatch::Ramp(ramp) => (0..28).map(|step| f64::from(step) / 28.0).try_for_each(|share| {
                block(share * RAMP_WIDTH, RAMP_WIDTH, style::shade(ramp, share * 28.0 / 27.0))
            }),
            Swatch::Nothing => Ok(()),
        }
    }
}
