//! Results as tables, files and charts. Knows no rule.
//!
//! Each question has one file here that turns its result into a [`Report`]. Every format, and the folder that
//! `run` writes, is made from that.

pub(crate) mod chapter;
pub(crate) mod chart;
pub(crate) mod check;
pub(crate) mod classes;
mod column;
pub(crate) mod day;
pub(crate) mod diff;
pub(crate) mod duel;
pub(crate) mod encounter;
pub(crate) mod figures;
pub(crate) mod files;
#[cfg(feature = "report")]
pub(crate) mod folder;
mod format;
#[cfg(feature = "report")]
mod interrupts;
pub(crate) mod kits;
pub(crate) mod listing;
#[cfg(feature = "report")]
mod manifest;
mod markdown;
pub(crate) mod market;
mod model;
pub(crate) mod odds;
pub(crate) mod optimize;
pub(crate) mod page;
pub(crate) mod price;
pub(crate) mod rebalance;
pub(crate) mod replay;
pub(crate) mod run;
mod run_info;
pub(crate) mod skill_odds;
pub(crate) mod solve;
pub(crate) mod stand_ins;
pub(crate) mod sweep;
pub(crate) mod table;
mod terminal;
pub(crate) mod text;
pub(crate) mod tournament;
pub(crate) mod tune;

pub use self::model::Status;
pub(crate) use self::{
    chart::Chart,
    figures::Unit,
    format::Format,
    model::{Detail, Passage, Report},
    run_info::RunInfo,
    table::Table,
};
