//! What a scenario says about one spreadsheet.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    error::{Error, Result},
    scenario::{Many, Node, Spanned, Value, number::DecimalMark},
};

/// A table whose keys are headings or words of the sheet.
pub(super) type By<T> = IndexMap<Spanned<String>, T>;

#[derive(Default, Deserialize, JsonSchema)]
pub(crate) struct SheetSettings {
    pub file: String,
    pub sheet: Option<String>,
    decimal_mark: Option<Spanned<String>>,
    pub(super) until: Option<Spanned<String>>,
    pub(super) repeated_names: Option<Repeats>,
    #[serde(default)]
    pub(super) columns: By<String>,
    #[serde(default)]
    pub(super) rows: By<Many<Node>>,
    #[serde(default)]
    pub(super) skip: By<Many<Node>>,
    #[serde(default)]
    pub(super) words: By<Node>,
    #[serde(default)]
    pub(super) words_in: By<By<Node>>,
    /// Whether the scenario gives only the file's name.
    #[serde(skip)]
    is_short: bool,
}

/// What becomes of rows that have the same name.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Repeats {
    Number,
    First,
    Last,
}

impl SheetSettings {
    pub fn read(given: &Node) -> Result<Self> {
        match &given.value {
            Value::Text(file) => Ok(Self { file: file.clone(), is_short: true, ..Self::default() }),
            _ => given.read(),
        }
    }

    pub(super) fn decimal_mark(&self) -> Result<Option<DecimalMark>> {
        let read = |mark: &Spanned<String>| match mark.to_lowercase().as_str() {
            "." | "point" => Ok(DecimalMark::Point),
            "," | "comma" => Ok(DecimalMark::Comma),
            _ => Err(Error::new("a decimal mark is \".\" or \",\"").at(&mark.place)),
        };
        self.decimal_mark.as_ref().map(read).transpose()
    }

    /// Advice on how to give this spreadsheet a `line` such as `key = value`.
    pub(super) fn how_to_set(&self, line: &str) -> String {
        let file = toml::Value::from(&*self.file);
        match self.is_short {
            true => format!("in the scenario, write `{{ file = {file}, {line} }}` in place of {file}"),
            false => format!("in the scenario, add `{line}` beside `file = {file}`"),
        }
    }

    /// The same for a `line` in one of the tables, which may be there already.
    pub(super) fn how_to_add(&self, table: &str, line: &str) -> String {
        let is_there = match table {
            "columns" => !self.columns.is_empty(),
            "words" => !self.words.is_empty(),
            _ => !self.skip.is_empty(),
        };
        match is_there {
            true => format!("in the scenario, add `{line}` to the spreadsheet's `{table}`"),
            false => self.how_to_set(&format!("{table} = {{ {line} }}")),
        }
    }
}
