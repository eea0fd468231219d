//! Plays a fight: by dice, by tables, exactly or perfectly. Knows no game.

mod alias;
mod answers;
pub(crate) mod batches;
pub(crate) mod chain;
pub(crate) mod compile;
mod convolution;
mod damage_table;
pub(crate) mod day;
pub(crate) mod exact;
pub(crate) mod fingerprint;
pub(crate) mod graph;
pub(crate) mod histogram;
pub(crate) mod interpreter;
pub(crate) mod kernel;
mod order;
pub(crate) mod party;
pub(crate) mod program;
pub(crate) mod quantities;
pub(crate) mod random;
pub(crate) mod record;
mod recorder;
mod registers;
pub(crate) mod rolled;
pub(crate) mod rules;
pub(crate) mod solver;
pub(crate) mod story;
pub(crate) mod tables;
pub(crate) mod tally;
pub(crate) mod targeting;
#[cfg(test)]
mod tests;
#[cfg(test)]
pub(crate) mod toy;
mod walk;
mod wounding;
