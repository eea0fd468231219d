//! A report in the `--format` that was asked for.

use serde_json::Value;

use super::{Report, Table, markdown, stand_ins, terminal, text};
use crate::scenario::provenance::StandIn;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    Table,
    Json,
    Csv,
    Markdown,
}

impl Report {
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Table => terminal::render(self),
            Format::Markdown => markdown::render(self),
            Format::Json => format!("{:#}\n", Value::from(self.json())),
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
        let mut json = self.json();
        json.extend((!stand_ins.is_empty()).then(|| ("stand_ins".into(), stand_ins::json(stand_ins))));
        json.into()
    }
}
