//! The one look of every chart: its font, sizes and colours.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont};
use plotters::prelude::*;
#[cfg(feature = "report")]
use resvg::usvg::{self, FontData, FontKey, FontResolver};
use textwrap::{core::Fragment, wrap_algorithms::wrap_first_fit};

use crate::report::text::visible;

/// plotters places things on whole pixels, so charts are drawn this much larger than they are shown.
pub(super) const FINE: f64 = 8.0;

/// The first is embedded; the others stand in where an SVG is opened without it.
const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";

pub(super) const INK: RGBColor = RGBColor(0x1d, 0x23, 0x2a);
pub(super) const MUTED: RGBColor = RGBColor(0x55, 0x60, 0x6b);
pub(super) const GRID: RGBColor = RGBColor(0xe3, 0xe6, 0xea);

/// Okabe and Ito's colours, which readers with any common colour blindness can tell apart, less the pale yellow.
const PALETTE: [RGBColor; 7] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0x00, 0x00, 0x00),
];

/// How many series have a colour of their own.
pub(super) const COLOURS: usize = PALETTE.len();

/// From light to dark, so that it also reads in grey.
pub(super) const RISING: [RGBColor; 3] =
    [RGBColor(0xfb, 0xfa, 0xee), RGBColor(0x7c, 0xc0, 0xd8), RGBColor(0x08, 0x3d, 0x77)];
pub(super) const DIVERGING: [RGBColor; 3] =
    [RGBColor(0xc2, 0x52, 0x00), RGBColor(0xf7, 0xf7, 0xf7), RGBColor(0x00, 0x5f, 0x9e)];

pub(super) fn colour(series: usize) -> RGBColor {
    PALETTE[series % COLOURS]
}

/// The colour a `share` of the way along a ramp.
pub(super) fn shade(ramp: [RGBColor; 3], share: f64) -> RGBColor {
    let along = 2.0 * share.clamp(0.0, 1.0);
    let (from, to, part) =
        if along < 1.0 { (ramp[0], ramp[1], along) } else { (ramp[1], ramp[2], along - 1.0) };
    let mix = |from: u8, to: u8| (f64::from(from) + part * (f64::from(to) - f64::from(from))).round() as u8;
    RGBColor(mix(from.0, to.0), mix(from.1, to.1), mix(from.2, to.2))
}

/// The colour of text that can be read on a background.
pub(super) fn ink_on(RGBColor(red, green, blue): RGBColor) -> RGBColor {
    let light = |part: u8| libm::pow(f64::from(part) / 255.0, 2.2);
    if 0.2126 * light(red) + 0.7152 * light(green) + 0.0722 * light(blue) > 0.22 { BLACK } else { WHITE }
}

/// The corners of a series' marker, about its centre. Shapes tell series apart where colours cannot.
pub(super) fn marker(series: usize) -> Vec<(f64, f64)> {
    let (corners, radius, turn) =
        [(16, 4.0, 0.0), (4, 5.0, 0.5), (3, 5.6, 0.0), (4, 5.2, 0.0), (3, 5.6, 0.5)][series % 5];
    let corner = |corner: i32| {
        let angle = std::f64::consts::TAU * (f64::from(corner) + turn) / f64::from(corners);
        (radius * libm::sin(angle), -radius * libm::cos(angle))
    };
    (0..corners).map(corner).collect()
}

/// Gives resvg the embedded font whatever is asked for, so that a picture is the same on every computer.
#[cfg(feature = "report")]
pub(super) struct Embedded;

#[cfg(feature = "report")]
impl FontResolver for Embedded {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        Some(FontKey((font.weight() > 500).into()))
    }

    fn select_fallback(&self, _: char, _: &usvg::Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        Some(FontData::new(*fonts().get(key.0 as usize)?, 0))
    }
}

/// Regular and bold.
fn fonts() -> [&'static [u8]; 2] {
    [dejavu::sans::regular(), dejavu::sans::bold()]
}

/// A kind of lettering.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lettering {
    pub size: f64,
    pub colour: RGBColor,
    bold: bool,
}

pub(super) const TITLE: Lettering = Lettering { size: 19.0, colour: INK, bold: true };
pub(super) const FINDING: Lettering = Lettering { size: 14.0, colour: MUTED, bold: false };
pub(super) const LABEL: Lettering = Lettering { size: 14.0, colour: INK, bold: false };
pub(super) const TICK: Lettering = Lettering { size: 13.0, colour: INK, bold: false };
pub(super) const SMALL: Lettering = Lettering { size: 11.5, colour: INK, bold: false };

impl Lettering {
    pub fn coloured(self, colour: RGBColor) -> Self {
        Self { colour, ..self }
    }

    pub fn font(self) -> FontDesc<'static> {
        // plotters writes a size into SVG divided by 1.24.
        let style = if self.bold { FontStyle::Bold } else { FontStyle::Normal };
        FontDesc::new(FontFamily::Name(FAMILY), self.size * FINE * 1.24, style)
    }

    pub fn line_height(self) -> f64 {
        self.size * 1.35
    }

    pub fn width(self, text: &str) -> f64 {
        // In WebAssembly plotters would ask the page to measure, so the font is read here.
        static FONTS: LazyLock<[FontRef; 2]> =
            LazyLock::new(|| fonts().map(|font| FontRef::try_from_slice(font).expect("the font is sound")));
        // At this scale the font is a sixteenth larger than it is written.
        let font = FONTS[usize::from(self.bold)].as_scaled((self.size * FINE * 1.24) as f32);
        let (width, _) = visible(text).chars().map(|letter| font.glyph_id(letter)).fold(
            (0.0, None),
            |(width, last), glyph| {
                (width + font.h_advance(glyph) + last.map_or(0.0, |last| font.kern(last, glyph)), Some(glyph))
            },
        );
        // It lacks the square letters of East Asia, and measures each as a narrower box.
        let square = text.chars().filter(|&letter| unicode_width::UnicodeWidthChar::width(letter) == Some(2));
        f64::from(width).trunc() / FINE * 0.95 + 0.4 * self.size * square.count() as f64
    }

    /// The text, cut short if it is wider than `room`.
    pub fn fitted(self, text: &str, room: f64) -> String {
        if self.width(text) <= room {
            return text.into();
        }
        let ends: Vec<_> = text.char_indices().map(|(end, _)| end).collect();
        let fitting = ends.partition_point(|&end| self.width(&format!("{}…", &text[..end])) <= room);
        format!("{}…", &text[..ends[fitting.saturating_sub(1)]])
    }

    /// The text in about `most` lines.
    pub fn wrapped(self, text: &str, room: f64, most: usize) -> Vec<String> {
        let text = self.fitted(text, room * most as f64);
        // A word that is too long for any line can break after each letter.
        let pieces = text.split_inclusive(' ').flat_map(|word| {
            let is_too_long = self.width(word.trim_end()) > room;
            word.split_inclusive(move |_: char| is_too_long)
        });
        let words = Vec::from_iter(pieces.map(|text| Word { text, lettering: self }));
        let line =
            |words: &[Word]| String::from_iter(words.iter().map(|word| word.text)).trim_end().to_owned();
        wrap_first_fit(&words, &[room]).into_iter().map(line).collect()
    }
}

/// A word with the space after it, measured in pixels.
#[derive(Debug)]
struct Word<'a> {
    text: &'a str,
    lettering: Lettering,
}

impl Fragment for Word<'_> {
    fn width(&self) -> f64 {
        self.lettering.width(self.text.trim_end())
    }

    fn whitespace_width(&self) -> f64 {
        self.lettering.width(self.text) - self.width()
    }

    fn penalty_width(&self) -> f64 {
        0.0
    }
}
