//! Charts. plotters draws each as SVG, and resvg turns that into a PNG.

mod axis;
mod bars;
mod canvas;
mod heatmap;
mod lines;
mod moves;
mod rows;
mod scatter;
mod spreads;
mod style;
#[cfg(all(test, feature = "report"))]
mod tests;

use std::path::Path;

#[cfg(feature = "report")]
use resvg::{tiny_skia, usvg};

pub(crate) use self::{
    axis::{Axis, round_step},
    bars::{Bars, Histogram},
    canvas::Chart,
    heatmap::{Heatmap, Shading},
    lines::{Lines, Series},
    moves::Moves,
    rows::{CaptionedBars, Shifts},
    scatter::{Dot, Scatter},
    spreads::Spreads,
};
use super::files::{Destination, Output};
use crate::error::{Error, Result};

#[cfg(feature = "report")]
impl Chart {
    pub fn png(&self) -> Vec<u8> {
        const SHARPNESS: f32 = 1.5;
        let resolvers = usvg::Resolvers { font: &style::Embedded, ..Default::default() };
        let tree = usvg::Tree::from_str(&self.svg(), &Default::default(), &resolvers)
            .expect("plotters writes valid SVG");
        let [width, height] =
            [tree.size().width(), tree.size().height()].map(|side| (side * SHARPNESS) as u32);
        let mut pixels = tiny_skia::Pixmap::new(width, height).expect("a chart has a modest size");
        pixels.fill(tiny_skia::Color::WHITE);
        resvg::render(&tree, tiny_skia::Transform::from_scale(SHARPNESS, SHARPNESS), &mut pixels.as_mut());
        encode(&pixels).expect("a picture can be written to memory")
    }
}

/// A chart is opaque and mostly flat colour, so these settings pack it about as small as the usual ones, and far sooner.
#[cfg(feature = "report")]
fn encode(pixels: &tiny_skia::Pixmap) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixels.width(), pixels.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder.set_filter(png::Filter::NoFilter);
    encoder.write_header()?.write_image_data(pixels.data())?;
    Ok(bytes)
}

/// Where a chart is to go, and so in which format.
pub(crate) struct ChartFile {
    destination: Destination,
    #[cfg(feature = "report")]
    is_svg: bool,
}

impl ChartFile {
    pub fn new(path: &Path) -> Result<Self> {
        let ends = |ending: &str| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(ending));
        if !ends("png") && !ends("svg") {
            let cause = format!("cannot tell what kind of picture `{}` should be", path.display());
            return Err(Error::new(cause).advise("end its name with .png or .svg"));
        }
        let (ending, mark) = if ends("svg") { ("svg", "<svg") } else { ("png", "PNG\r\n") };
        Ok(Self {
            destination: Destination::of(&Output { flag: "--chart", ending, mark }, path)?,
            #[cfg(feature = "report")]
            is_svg: ends("svg"),
        })
    }

    pub fn write(&self, chart: &Chart) -> Result<()> {
        #[cfg(feature = "report")]
        if !self.is_svg {
            return self.destination.write(&chart.png());
        }
        self.destination.write(chart.svg().as_bytes())
    }
}
