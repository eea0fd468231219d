//! One result that a check will give, and where its figure comes from.

use super::{Rating, baseline::Key, bouts::Figure};
use crate::scenario::checks::Limits;

pub(crate) struct Planned {
    pub key: Key,
    /// As the subject of a sentence.
    pub subject: String,
    pub source: Source,
}

pub(crate) enum Source {
    Fights(Figure, Limits),
    /// A roll's, which is always exact.
    Chance(f64, Limits),
    Rating(Rating),
}
