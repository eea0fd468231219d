//! Results as tables, files and charts. Knows no rule.
//!
//! Each question has one file here that turns its result into a [`Report`]. Every format, and the folder that
//! `run` writes, is made from that.

pub(crate) mod chapter;
pub(crate) mod chart;
pub(crate) mod check;
pub(crate) mod classes;
mod column;
mod cover;
pub(crate) mod day;
pub(crate) mod diff;
pub(crate) mod duel;
pub(crate) mod encounter;
pub(crate) mod figures;
pub(crate) mod files;
#[cfg(feature = "report")]
pub(crate) mod folder;
#[cfg(feature = "report")]
mod interrupts;
pub(crate) mod kits;
#[cfg(feature = "report")]
mod ledger;
pub(crate) mod listing;
mod markdown;
pub(crate) mod market;
pub(crate) mod odds;
pub(crate) mod optimize;
pub(crate) mod page;
pub(crate) mod price;
pub(crate) mod rebalance;
pub(crate) mod replay;
pub(crate) mod run;
pub(crate) mod skill_odds;
pub(crate) mod solve;
pub(crate) mod stand_ins;
pub(crate) mod sweep;
pub(crate) mod table;
mod terminal;
pub(crate) mod text;
pub(crate) mod tournament;
pub(crate) mod tune;

use serde_json::{Map, Value};

pub(crate) use self::{chart::Chart, cover::Cover, figures::Unit, table::Table};
use crate::{
    analysis::settings::{Engine, Settings},
    scenario::provenance::StandIn,
};

/// The answer to one question. Its text is plain: each format escapes it in its own way.
pub(crate) struct Report {
    /// The command that asks the question, such as "duel".
    pub kind: &'static str,
    /// What it is about, in the user's words.
    pub name: String,
    /// The answer, in plain sentences.
    pub findings: Vec<String>,
    /// The first is what `--format csv` prints.
    pub tables: Vec<Table>,
    /// The first is what `--chart` draws.
    pub charts: Vec<Chart>,
    pub passages: Vec<Passage>,
    /// How the answer was found, and how to read it.
    pub notes: Vec<String>,
    pub json: Map<String, Value>,
    pub status: Status,
    /// A whole page of HTML that stands for it, from a `run` that writes no folder.
    pub page: Option<String>,
}

/// How much to put in a report.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// What is printed.
    Brief,
    /// Also the charts, and the tables behind them.
    Full,
}

/// What a report means for the exit status. Of several, the greatest stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Done,
    /// A check was too close to its bound to call.
    Undecided,
    /// A check failed.
    Failed,
}

/// Lines of text under a heading.
pub(crate) struct Passage {
    pub heading: String,
    pub lines: Vec<String>,
    /// Text to paste into a file, which is never wrapped.
    pub is_code: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    Table,
    Json,
    Csv,
    Markdown,
}

impl Report {
    pub fn new(kind: &'static str, name: impl Into<String>) -> Self {
        Self {
            kind,
            name: name.into(),
            findings: Vec::new(),
            tables: Vec::new(),
            charts: Vec::new(),
            passages: Vec::new(),
            notes: Vec::new(),
            json: Map::from_iter([("format".into(), 1.into())]),
            status: Status::Done,
            page: None,
        }
    }

    /// Sets a field of the JSON.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.json.insert(key.into(), value.into());
    }

    /// Adds a table, and its rows to the JSON under the table's name.
    pub fn add(&mut self, table: Table) {
        self.set(table.name, table.records());
        self.tables.push(table);
    }

    /// Says how the answer was found, in a note and in the JSON. `things` is what a trial is, such as "fights".
    pub fn method(&mut self, engine: Engine, seed: Option<u64>, trials: Option<u64>, things: &str) {
        self.method_over_session(engine, seed, trials, things, false);
    }

    /// As [`Self::method`]. If it `has_session`, even exact duels share out what lasts that long by a sample.
    pub fn method_over_session(
        &mut self,
        engine: Engine,
        seed: Option<u64>,
        trials: Option<u64>,
        things: &str,
        has_session: bool,
    ) {
        self.set("engine", engine.name());
        self.set("seed", seed);
        self.set("trials", trials);
        self.notes.push(match seed.zip(trials) {
            Some((seed, trials)) => format!(
                "Sampled from {} {} (engine {}, seed {seed}). Ranges are 95% intervals.",
                figures::count(trials),
                if trials == 1 { things.trim_end_matches('s') } else { things },
                engine.name()
            ),
            None if has_session => {
                "Worked out exactly, except that the use of what lasts a session is sampled.".into()
            }
            None => "Worked out exactly, with no sampling.".into(),
        });
    }

    /// As [`Self::method`], for an answer from many match-ups, of which some were sampled unless `engine` is exact.
    pub fn method_of_many(&mut self, engine: Engine, settings: &Settings) {
        let sampled = |number| (engine != Engine::Exact).then_some(number);
        let things = match settings.engine {
            Engine::Auto => "fights for each match-up that is too large to work out exactly",
            _ => "fights for each match-up",
        };
        self.method(engine, sampled(settings.seed), sampled(settings.trials), things);
    }

    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Table => terminal::render(self),
            Format::Markdown => markdown::render(self),
            Format::Json => format!("{:#}\n", Value::from(self.json.clone())),
            Format::Csv => self.tables.first().map(Table::csv).unwrap_or_default(),
        }
    }

    /// A command's whole result, which says once what stand-ins it rests on.
    pub fn render_resting_on(&self, stand_ins: &[StandIn], format: Format) -> String {
        match (stand_ins::sentence(stand_ins), format) {
            (Some(note), Format::Table) => format!("{}\n{}\n", self.render(format), text::paragraph(&note)),
            (Some(note), Format::Markdown) => format!("{}\n{}\n", self.render(format), text::markdown(&note)),
            (Some(_), Format::Json) => format!("{:#}\n", self.json_resting_on(stand_ins)),
            (None, _) | (_, Format::Csv) => self.render(format),
        }
    }

    pub fn json_resting_on(&self, stand_ins: &[StandIn]) -> Value {
        let mut json = self.json.clone();
        json.extend((!stand_ins.is_empty()).then(|| ("stand_ins".into(), stand_ins::json(stand_ins))));
        json.into()
    }

    /// "Duel: ambush".
    fn heading(&self) -> String {
        let (first, rest) = self.kind.split_at(1);
        format!("{}{rest}: {}", first.to_uppercase(), self.name)
    }
}
