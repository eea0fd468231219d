//! What a whole scenario's page says of itself.

use super::Table;
use crate::scenario::provenance::StandIn;

/// What the page says about the run as a whole.
pub(crate) struct RunInfo {
    pub title: String,
    pub seed: u64,
    pub command: String,
    pub stand_ins: Vec<StandIn>,
    pub rules: Option<Table>,
    /// As one file, which gives the same figures.
    pub scenario: String,
}
