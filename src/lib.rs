//! Monte Carlo balance analysis for tabletop game designers.
//!
//! Load a [`Scenario`], ask it a question, and get a typed answer.
//!
//! ```
//! use duelwright::{Scenario, Settings};
//!
//! let house_rule = ["rules.wounds_per_level=earth * 3".to_owned()];
//! let scenario = Scenario::load("scenarios/tour.toml", &house_rule)?;
//! let duel = scenario.duel(["legionary", "raider"], &Settings::default())?;
//! let wins = duel.sides[0].win_rate;
//! assert!(wins.low > 0.4 && wins.high < 0.5);
//! # Ok::<(), duelwright::Error>(())
//! ```
//!
//! Every command is also a function. [`answer`] takes a [`Request`] in the words of the command line, and gives the
//! report as text, JSON, HTML and SVG. The request can bring its own [`Files`], and a [`Watcher`] that can stop it.
//!
//! ```
//! # #[cfg(feature = "requests")] {
//! use std::{collections::BTreeMap, path::PathBuf, sync::Arc};
//!
//! use duelwright::{Request, answer};
//!
//! let files = BTreeMap::from([(PathBuf::from("twins.toml"), b"[fighters.a]\n[fighters.b]".to_vec())]);
//! let request = Request::new(["duel", "twins.toml", "--engine", "exact"]).reading(Arc::new(files));
//! let duel = answer(&request)?;
//! let wins = |side: usize| duel.json["sides"][side]["win_rate"]["value"].as_f64().unwrap();
//! assert!((wins(0) - wins(1)).abs() < 1e-9);
//! assert!(duel.attachments.iter().any(|file| file.name == "duel-rounds.svg"));
//! # }
//! # Ok::<(), duelwright::Error>(())
//! ```
//!
//! | Feature | Adds |
//! |---|---|
//! | none | [`Scenario`] and its typed answers. |
//! | `requests` | [`answer`]. It needs no polars, and builds for WebAssembly. |
//! | `report`, the default | The program, with Parquet, PNG and the workbench's server. |

// With no feature, only duels, days and rolls have a way in. The other two builds find whatever is truly unused.
#![cfg_attr(not(feature = "requests"), allow(dead_code, unused_imports))]

mod analysis;
#[cfg(feature = "requests")]
mod cli;
mod dice;
mod engine;
mod error;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
#[cfg(feature = "requests")]
mod report;
mod scenario;
mod systems;
#[cfg(any(feature = "report", all(feature = "requests", target_family = "wasm")))]
mod workbench;

pub use analysis::{
    day::{Day, DayFight, Reached},
    duel::{Duel, Side},
    estimate::Estimate,
    fighters::Fighter,
    settings::{Engine, Settings},
};
#[cfg(feature = "report")]
pub use cli::terminal::main;
pub use dice::Distribution;
pub use error::Error;
pub use systems::Scenario;
#[cfg(feature = "requests")]
pub use {
    cli::request::{Answer, Request, Watcher, answer},
    report::{Status, page::answer::Attachment},
    scenario::store::Files,
};

impl Scenario {
    /// Who wins, how fast, and how badly hurt? A side is a fighter's name, or several: `"a,b,b"`.
    ///
    /// # Errors
    /// A name is unknown, the settings are out of range, or the fight is too large for the engine asked for.
    pub fn duel(&self, sides: [&str; 2], settings: &Settings) -> Result<Duel, Error> {
        analysis::duel::duel(&self.matchup(&sides.map(String::from))?, settings, &())
    }

    /// The same for one of the file's `[fights]`, by its name.
    ///
    /// # Errors
    /// As for [`Self::duel`].
    pub fn fight(&self, name: &str, settings: &Settings) -> Result<Duel, Error> {
        analysis::duel::duel(&self.matchup(&[name.to_owned()])?, settings, &())
    }

    /// How does a party get through one of the file's `[days]`?
    ///
    /// # Errors
    /// The name is unknown, the settings are out of range, or they ask for an exact answer.
    pub fn day(&self, name: &str, settings: &Settings) -> Result<Day, Error> {
        let (name, day) = self.day_called(Some(name))?;
        analysis::day::day(&self.prepare_day(name, &day)?, settings, &())
    }

    /// The exact chance of each total of a roll, which may use the file's own dice and its fighters' sheets.
    ///
    /// ```
    /// let scenario = duelwright::Scenario::load("scenarios/dice.toml", &[])?;
    /// assert!((scenario.distribution("attack(7, 15)")?.mean() - 5.75).abs() < 1e-9);
    /// # Ok::<(), duelwright::Error>(())
    /// ```
    ///
    /// # Errors
    /// The text is no roll, or the roll is too large to work out.
    pub fn distribution(&self, roll: &str) -> Result<Distribution, Error> {
        Ok(self.roll_at(roll, &error::Place::whole("roll", roll))?.roll.distribution())
    }
}
