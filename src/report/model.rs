//! What every question's answer is turned into, before any format is chosen.

use serde_json::{Map, Value};

use super::{Chart, Table, figures};
use crate::analysis::settings::{Engine, Settings};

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
    /// A table's rows stand here as null until [`Self::json`] is called, since as JSON they take ten times the memory.
    fields: Map<String, Value>,
    /// The places in `tables` of those whose rows are in the JSON.
    in_json: Vec<usize>,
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
            fields: Map::from_iter([("format".into(), 1.into())]),
            in_json: Vec::new(),
            status: Status::Done,
            page: None,
        }
    }

    /// Sets a field of the JSON.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.fields.insert(key.into(), value.into());
    }

    /// Adds a table, and its rows to the JSON under the table's name.
    pub fn add(&mut self, table: Table) {
        self.set(table.name, Value::Null);
        self.in_json.push(self.tables.len());
        self.tables.push(table);
    }

    pub fn json(&self) -> Map<String, Value> {
        let mut json = self.fields.clone();
        let tables = self.in_json.iter().map(|&at| &self.tables[at]);
        for table in tables.filter(|table| self.fields[table.name].is_null()) {
            json.insert(table.name.into(), table.records().into());
        }
        json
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

    /// "Duel: ambush".
    pub(super) fn heading(&self) -> String {
        let (first, rest) = self.kind.split_at(1);
        format!("{}{rest}: {}", first.to_uppercase(), self.name)
    }
}
