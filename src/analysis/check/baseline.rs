//! The results that a designer has accepted, kept beside their scenario.
//!
//! Users keep these files for ever, so format 1 must always be read. It is TOML. Each result is one line that
//! stands alone, so that changes diff and merge well, and all are in one list, so that a file which has been cut
//! short lacks its closing bracket and cannot pass for a whole one.

use std::{
    collections::BTreeMap,
    fmt,
    path::{Path, PathBuf},
};

use serde::Deserialize;

use crate::{
    error::{Error, Result},
    scenario::{self, Node, Spanned, Value, Within},
};

const FORMAT: i64 = 1;
pub(crate) const EXTENSION: &str = "baseline";
/// The metric whose values are words.
pub(super) const VERDICT: &str = "verdict";

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Baseline(pub BTreeMap<Key, Accepted>);

/// Names one result.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key {
    pub check: String,
    /// The fighter or item, in a check of many.
    pub of: Option<String>,
    pub metric: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Accepted {
    Number(f64),
    Words(String),
}

impl Baseline {
    /// `rules.toml` has `rules.baseline`, which a `*.toml` does not take for a scenario.
    pub fn path_of(scenario: &Path) -> PathBuf {
        match scenario.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            true => scenario.with_extension(EXTENSION),
            false => scenario.with_added_extension(EXTENSION),
        }
    }

    /// None if there is no such file.
    pub fn load(path: &Path) -> Result<Option<Self>> {
        if !scenario::store::exists(path) {
            return Ok(None);
        }
        let name = path.display().to_string();
        let text = scenario::read_text(path).map_err(|error| error.within(format!("cannot read {name}")))?;
        Self::read(&name, &text).map(Some)
    }

    pub fn read(name: &str, text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct File {
            #[serde(rename = "format")]
            _format: Within<FORMAT, FORMAT>,
            results: Vec<Spanned<StoredResult>>,
        }
        #[derive(Deserialize)]
        struct StoredResult {
            check: String,
            of: Option<String>,
            metric: String,
            value: Node,
        }
        let damaged = |error: Error| {
            let advice = "restore it from version control, or delete it and accept the results afresh";
            error.within(format!("the baseline {name} is damaged")).advise(advice)
        };
        let root = Node::parse(name, text).map_err(damaged)?;
        if let Some(Node { value: Value::Integer(format), place, .. }) = root.get("format")
            && *format > FORMAT
        {
            let cause = format!("this baseline has format {format}, and this release reads format {FORMAT}");
            return Err(Error::new(cause)
                .advise("update Duelwright: a later release wrote the file")
                .at(place));
        }
        let File { results, .. } = root.read().map_err(damaged)?;
        let mut baseline = Self::default();
        for Spanned { value: StoredResult { check, of, metric, value }, place } in results {
            let value = if metric == VERDICT {
                value.read().map(Accepted::Words)
            } else {
                value.read().map(Accepted::Number)
            };
            if baseline.0.insert(Key { check, of, metric }, value.map_err(damaged)?).is_some() {
                return Err(damaged(Error::new("this result is there twice").at(&place)));
            }
        }
        Ok(baseline)
    }
}

/// As its file.
impl fmt::Display for Baseline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "# Accepted results, written by `duelwright check --accept`. Commit this with its scenario."
        )?;
        writeln!(f, "format = {FORMAT}\nresults = [")?;
        for (Key { check, of, metric }, value) in &self.0 {
            let of = of.as_ref().map_or(String::new(), |of| format!(" of = {},", quoted(of)));
            let value = match value {
                // Adding zero turns -0 into 0.
                Accepted::Number(number) => format!("{:.6}", (number * 1e6).round() / 1e6 + 0.0),
                Accepted::Words(words) => quoted(words),
            };
            writeln!(
                f,
                "  {{ check = {},{of} metric = {}, value = {value} }},",
                quoted(check),
                quoted(metric)
            )?;
        }
        writeln!(f, "]")
    }
}

/// A TOML string, always of one line and in one style. The library picks a style to suit the text and its version.
fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|letter| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_control() => format!("\\u{:04X}", u32::from(letter)),
        _ => letter.into(),
    });
    format!("\"{}\"", String::from_iter(escaped))
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.of {
            Some(of) => write!(f, "{} ({} of {of})", self.check, self.metric),
            None => write!(f, "{} ({})", self.check, self.metric),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn baseline() -> Baseline {
        let key = |check: &str, of: Option<&str>, metric: &str| Key {
            check: check.into(),
            of: of.map(Into::into),
            metric: metric.into(),
        };
        Baseline(BTreeMap::from([
            (key("a \"b\"\r\n\\ 'c' 竜\u{7f}", None, "win_rate"), Accepted::Number(-0.25)),
            (key("prices", Some("spear"), VERDICT), Accepted::Words("fair and dominated".into())),
            (key("long", None, "rounds"), Accepted::Number(12.442568)),
        ]))
    }

    #[test]
    fn any_name_keeps_to_one_line_and_reads_back() {
        let text = baseline().to_string();
        assert_eq!(text.lines().count(), 4 + 3);
        assert_eq!(Baseline::read("b", &text).unwrap(), baseline());
        assert_eq!(Baseline::read("b", &text.replace('\n', "\r\n")).unwrap(), baseline());
    }

    #[test]
    fn format_1_is_written_as_it_always_was() {
        let kept = include_str!("../../../tests/data/format-1/duel.baseline");
        assert!(Baseline::read("b", kept).unwrap().to_string().lines().eq(kept.lines()));
    }

    #[test]
    fn a_file_that_is_cut_short_anywhere_is_refused() {
        let text = baseline().to_string();
        for (end, _) in text.trim_end().char_indices() {
            let error = Baseline::read("b", &text[..end]).unwrap_err().to_string();
            assert!(error.contains("damaged"), "{error}");
        }
    }
}
