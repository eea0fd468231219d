//! A TOML value that remembers where it was written, and can be laid over another.

use std::{collections::BTreeMap, fmt, sync::Arc};

use indexmap::IndexMap;
use toml::de::{DeTable, DeValue};

use super::names;
use crate::error::{Error, Nature, Place, Result, Source};

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub value: Value,
    pub place: Place,
    /// Where its key stands; for a value without a key, its own place.
    pub key_place: Place,
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Text(String),
    Integer(i64),
    Float(f64),
    Switch(bool),
    List(Vec<Node>),
    Table(IndexMap<String, Node>),
}

impl Node {
    pub fn new(value: Value, place: &Place) -> Self {
        Self { value, place: place.clone(), key_place: place.clone() }
    }

    pub fn empty(place: &Place) -> Self {
        Self::new(Value::Table(IndexMap::new()), place)
    }

    /// Reads a whole TOML document, which messages will call `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let source = Arc::new(Source::new(name, text));
        let place = |span| Place { source: source.clone(), span };
        let (table, errors) = DeTable::parse_recoverable(text);
        Error::gather::<_, ()>(faulty_lines(text, errors).map(|error| {
            let span = error.span().unwrap_or(0..0);
            Err(Error::new(format!("this is not valid TOML: {}", error.message()))
                .advise(syntax_advice(text.get(span.start..).unwrap_or_default()))
                .at(&place(span)))
        }))
        .map_err(Error::in_order)?;
        Self::from_toml(toml::Spanned::new(0..0, DeValue::Table(table.into_inner())), &place)
    }

    /// Converts a parsed value; `locate` turns its spans into places.
    pub(super) fn from_toml(
        value: toml::Spanned<DeValue>,
        locate: &impl Fn(std::ops::Range<usize>) -> Place,
    ) -> Result<Self> {
        let place = locate(value.span());
        let unusable = || Error::new("this number is out of range").at(&place);
        let value = match value.into_inner() {
            DeValue::String(text) => Value::Text(text.into_owned()),
            DeValue::Datetime(date) => Value::Text(date.to_string()),
            DeValue::Boolean(switch) => Value::Switch(switch),
            DeValue::Integer(n) => {
                Value::Integer(i64::from_str_radix(n.as_str(), n.radix()).map_err(|_| unusable())?)
            }
            DeValue::Float(x) => {
                Value::Float(x.as_str().parse().ok().filter(|x: &f64| x.is_finite()).ok_or_else(unusable)?)
            }
            DeValue::Array(items) => {
                Value::List(Error::gather(items.into_iter().map(|item| Self::from_toml(item, locate)))?)
            }
            DeValue::Table(table) => Value::Table(Error::gather(table.into_iter().map(|(key, value)| {
                let node = Self { key_place: locate(key.span()), ..Self::from_toml(value, locate)? };
                Ok((key.into_inner().into_owned(), node))
            }))?),
        };
        Ok(Self::new(value, &place))
    }

    pub fn table(&self) -> Result<&IndexMap<String, Node>> {
        match &self.value {
            Value::Table(table) => Ok(table),
            _ => Err(self.not_a("a table, such as { key = value }")),
        }
    }

    /// The error for a value of the wrong type.
    pub fn not_a(&self, wanted: &str) -> Error {
        Error::new(format!("expected {wanted}, but found {self}")).being(Nature::Malformed).at(&self.place)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.table().ok()?.get(key)
    }

    pub fn remove(&mut self, key: &str) -> Option<Node> {
        let Value::Table(table) = &mut self.value else { return None };
        table.shift_remove(key)
    }

    /// Refuses any key but the `known` ones.
    pub fn allow_only(&self, known: &[&str]) -> Result<()> {
        Error::gather(self.table()?.iter().map(|(key, node)| match known.contains(&key.as_str()) {
            true => Ok(()),
            false => Err(names::unknown("key", key, known.iter().copied()).at(&node.key_place)),
        }))
    }

    /// Lays `upper` over this: tables merge, and anything else replaces what is under it.
    pub fn overlay(&mut self, upper: Node) {
        match (&mut self.value, upper.value) {
            (Value::Table(lower), Value::Table(entries)) => {
                let mut by_fold: IndexMap<_, _> = (lower.keys().enumerate())
                    .filter(|(_, key)| !entries.contains_key(*key))
                    .map(|(at, key)| (names::fold(key), at))
                    .collect();
                for (key, node) in entries {
                    match lower.get_index_of(&key).or_else(|| by_fold.swap_remove(&names::fold(&key))) {
                        Some(at) => lower[at].overlay(node),
                        None => _ = lower.insert(key, node),
                    }
                }
                // A table's mistakes are shown where its author last wrote, but `--set` only passes through.
                if !upper.place.span.is_empty() {
                    (self.place, self.key_place) = (upper.place, upper.key_place);
                }
            }
            (_, value) => *self = Node { value, ..upper },
        }
    }

    fn to_toml(&self) -> toml::Value {
        match &self.value {
            Value::Text(text) => text.as_str().into(),
            Value::Integer(n) => (*n).into(),
            Value::Float(x) => (*x).into(),
            Value::Switch(switch) => (*switch).into(),
            Value::List(items) => toml::Value::Array(items.iter().map(Self::to_toml).collect()),
            Value::Table(table) => {
                toml::Value::Table(table.iter().map(|(key, node)| (key.clone(), node.to_toml())).collect())
            }
        }
    }

    /// This table as a whole file.
    pub fn to_file(&self) -> String {
        toml::to_string(&self.to_toml()).expect("a table can be written as TOML")
    }

    /// This table as a section of a scenario, under the dotted `header`.
    pub fn to_section(&self, header: &[&str]) -> String {
        let header: Vec<_> = header.iter().map(|key| toml_key(key)).collect();
        let mut lines = vec![format!("[{}]", header.join("."))];
        for (key, node) in self.table().into_iter().flatten() {
            lines.push(match &node.value {
                Value::List(items) if items.len() > 1 && items.iter().all(|item| item.table().is_ok()) => {
                    let items: String = items.iter().map(|item| format!("  {item},\n")).collect();
                    format!("{} = [\n{items}]", toml_key(key))
                }
                _ => format!("{} = {node}", toml_key(key)),
            });
        }
        lines.join("\n") + "\n"
    }
}

/// The parser's first error, and one for each other line that is wrong by itself. The rest are its stumbles after those.
fn faulty_lines(text: &str, errors: Vec<toml::de::Error>) -> impl Iterator<Item = toml::de::Error> {
    let mut seen = BTreeMap::new();
    errors.into_iter().filter(move |error| {
        let at = text.floor_char_boundary(error.span().map_or(0, |span| span.start));
        if seen.range(..=at).next_back().is_some_and(|(_, &end)| at <= end) {
            return false;
        }
        let start = text[..at].rfind('\n').map_or(0, |end| end + 1);
        let end = text[at..].find('\n').map_or(text.len(), |length| at + length);
        seen.insert(start, end);
        seen.len() == 1 || is_wrong_alone(text[start..end].trim())
    })
}

/// A line that opens, goes on with or closes a list of several lines cannot be judged alone.
fn is_wrong_alone(line: &str) -> bool {
    !line.starts_with(['{', '}', ']', '"', '\''])
        && !line.ends_with(['[', '{', ','])
        && DeTable::parse(line).is_err()
}

/// Word processors and web pages put in characters that look like TOML's own, or like nothing.
fn syntax_advice(from_fault: &str) -> String {
    let line = from_fault.lines().next().unwrap_or_default();
    match line.chars().find(|&c| "\r‘’“”".contains(c) || !c.is_ascii() && !c.is_alphanumeric()) {
        Some(c) => format!(
            "this line has the character U+{:04X}; retype it with plain spaces, straight quotes and a plain line end",
            u32::from(c)
        ),
        None if line.trim_end().ends_with(']') && !line.contains('=') => {
            "write each [heading] once, with all its keys under it".into()
        }
        None => "write each key once, as `key = value`, with text in quotes: weapon = \"spear\"".into(),
    }
}

/// Text as a TOML string.
pub(crate) fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

pub(crate) fn toml_key(key: &str) -> String {
    let line = toml::Table::from_iter([(key.to_owned(), 0.into())]).to_string();
    line.trim_end().trim_end_matches(" = 0").to_owned()
}

/// As inline TOML.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_toml().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_merge_and_lists_replace() {
        let mut lower = Node::parse("a", "[t.old-man]\nx = 1\nlist = [1, 2]").unwrap();
        lower.overlay(Node::parse("b", "[t.'Old Man']\ny = 2\nlist = [3]").unwrap());
        assert_eq!(lower.to_string(), "{ t = { old-man = { x = 1, list = [3], y = 2 } } }");
    }

    #[test]
    fn a_character_that_only_looks_right_is_named() {
        for (text, code) in [("rank\u{a0}= 1", "U+00A0"), ("weapon = “spear”", "U+201C")] {
            let error = Node::parse("a", text).unwrap_err().to_string();
            assert!(error.contains(code), "{error}");
        }
    }

    #[test]
    fn a_section_reads_back_the_same() {
        let node = Node::parse("a", "'odd key' = 'say \"hi\"'\nrows = [{ x = 1 }, { y = 'z' }]").unwrap();
        let again = Node::parse("b", &node.to_section(&["top", "a.b"])).unwrap();
        assert_eq!(again.get("top").unwrap().get("a.b").unwrap().to_string(), node.to_string());
    }
}
