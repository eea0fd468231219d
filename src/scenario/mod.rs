//! Text to values that know their file and line. Knows no game.

pub(crate) mod checks;
mod contents;
pub(crate) mod days;
pub(crate) mod difficulties;
pub(crate) mod fights;
pub(crate) mod files;
pub(crate) mod formula;
pub(crate) mod gauntlet;
mod key_count;
pub(crate) mod metric;
pub(crate) mod misspelt;
mod named_sheets;
pub(crate) mod names;
mod node;
pub(crate) mod number;
mod overrides;
pub(crate) mod provenance;
pub(crate) mod questions;
mod read;
pub(crate) mod schema;
mod shape;
pub(crate) mod shelf;
pub(crate) mod spreadsheet;
pub(crate) mod store;
pub(crate) mod survey;
pub(crate) mod variation;

pub(crate) use contents::{read_bytes, read_text};
pub(crate) use files::{extended_by, load, load_text, paths};
pub(crate) use named_sheets::is_about_spreadsheets;
pub(crate) use node::{Node, Value, quoted, toml_key};
pub(crate) use overrides::{apply, apply_from, put};
pub(crate) use read::{Many, Spanned, Within};

use crate::{
    dice::{ErrorKind, RollError},
    error::{Error, Nature, Place},
};

impl Error {
    /// A mistake in the roll written as `text` at `place`.
    pub(crate) fn in_roll(error: RollError, text: &str, place: &Place) -> Self {
        let span = error.span.unwrap_or(0..text.len());
        let nature = match error.kind {
            ErrorKind::UnknownName => Nature::Unknown(text[span.clone()].into()),
            _ => Nature::Malformed,
        };
        Self::new(error.cause).advise(error.advice).being(nature).at(&place.part(text, span))
    }
}
