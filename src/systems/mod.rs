//! The games. Each turns a scenario's sheets into a fight that the engines can play.

mod checks;
mod custom;
pub(crate) mod day;
pub(crate) mod inputs;
mod kerethad;
mod language;
mod listing;
pub(crate) mod market;
mod matchup;
pub(crate) mod money;
mod roller;
mod scenario;
mod schema;
pub(crate) mod skill_roll;
mod sx3;
mod system;
pub(crate) mod wares;
pub(crate) mod workshop;

pub(crate) use listing::{Account, Listing, Printed, Section};
pub(crate) use matchup::{Matchup, side_name};
pub(crate) use roller::Roller;
pub use scenario::Scenario;
pub(crate) use schema::schema;
pub(crate) use system::{Game, Habit, Member, Question, Setup, Sheet, System, TacticsWords};
