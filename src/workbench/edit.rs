//! Changes to a scenario's text that keep its comments, its order and its line ends.

use serde::{Deserialize, Serialize};
use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::work::Work;
use crate::{
    error::{Error, Place, Result},
    scenario::{Node, names, spreadsheet::cell},
};

/// A table this near to the top gets a heading, as `[weapons.spear]` does. Deeper ones are written in line.
const HEADED: usize = 2;

#[derive(Clone, Deserialize, Serialize)]
#[serde(tag = "op", rename_all = "kebab-case")]
pub(super) enum Edit {
    /// Reads a field as a spreadsheet's cell is read. A blank one removes the key.
    Type {
        keys: Vec<String>,
        typed: String,
    },
    Set {
        keys: Vec<String>,
        toml: String,
    },
    /// The same for a new entry, whose name must be free.
    Add {
        keys: Vec<String>,
        toml: String,
    },
    Remove {
        keys: Vec<String>,
    },
    /// Sets each key of a document.
    Lay {
        toml: String,
    },
    /// Adds some tables at the end, with their comments.
    Append {
        toml: String,
    },
}

pub(super) fn keys(keys: &[&str]) -> Vec<String> {
    keys.iter().map(|&key| key.into()).collect()
}

impl Edit {
    pub fn set(at: &[&str], toml: impl ToString) -> Self {
        Self::Set { keys: keys(at), toml: toml.to_string() }
    }

    pub fn remove(at: &[&str]) -> Self {
        Self::Remove { keys: keys(at) }
    }

    /// As the page sends it back.
    pub fn alone(self) -> String {
        all(&[self])
    }
}

pub(super) fn all(edits: &[Edit]) -> String {
    serde_json::to_string(edits).expect("an edit is plain data")
}

pub(super) fn apply(work: &Work, edits: &[Edit]) -> Result<String> {
    let mut document = parse(&work.name, &work.text)?;
    for edit in edits {
        match edit {
            Edit::Type { keys, typed } if typed.trim().is_empty() => remove(document.as_table_mut(), keys),
            Edit::Type { keys, typed } => {
                set(document.as_table_mut(), keys, 1, typed_value(keys, typed.trim())?)?
            }
            Edit::Set { keys, toml } => set(document.as_table_mut(), keys, 1, value(toml)?)?,
            Edit::Add { keys, toml } => {
                refuse_taken(work, keys)?;
                set(document.as_table_mut(), keys, 1, value(toml)?)?;
            }
            Edit::Remove { keys } => remove(document.as_table_mut(), keys),
            Edit::Lay { toml } => lay(&mut document, &mut Vec::new(), &Node::parse("change", toml)?)?,
            Edit::Append { toml } => {
                document = parse(&work.name, &format!("{}\n\n{toml}", document.to_string().trim_end()))?;
            }
        }
    }
    let text = document.to_string().replace("\r\n", "\n");
    Ok(if work.text.contains("\r\n") { text.replace('\n', "\r\n") } else { text })
}

/// Our own reader goes first, because it tells mistakes better.
pub(super) fn parse(name: &str, text: &str) -> Result<DocumentMut> {
    Node::parse(name, text)?;
    text.parse().map_err(|error: toml_edit::TomlError| Error::new(error.message()))
}

fn value(toml: &str) -> Result<Value> {
    toml.parse().map_err(|error: toml_edit::TomlError| Error::new(error.message()))
}

fn typed_value(keys: &[String], typed: &str) -> Result<Value> {
    match keys.last().map(String::as_str) {
        Some("name" | "note") => Ok(typed.into()),
        _ => value(&cell::read(typed, &Place::whole("field", typed))?.to_string()),
    }
}

fn refuse_taken(work: &Work, keys: &[String]) -> Result<()> {
    let [section, id] = keys else { return Ok(()) };
    let scenario = work.load()?;
    let in_file = scenario.root().get(section).and_then(|entries| get(entries, id)).is_some();
    let catalog = scenario.system().catalog();
    if in_file || catalog.iter().any(|each| each.listing.id == section && each.find(id).is_some()) {
        return Err(
            Error::new(format!("there is already something called `{id}`")).advise("choose another name")
        );
    }
    Ok(())
}

/// A key of a table, however it is spelt there.
pub(super) fn get<'a>(table: &'a Node, key: &str) -> Option<&'a Node> {
    let table = table.table().ok()?;
    Some(&table[names::position(key, table.keys().map(String::as_str))?])
}

/// The key as the file spells it, if it has it.
fn spelt(table: &dyn TableLike, key: &str) -> String {
    let known = Vec::from_iter(table.iter().map(|(key, _)| key));
    names::position(key, known.iter().copied()).map_or(key, |at| known[at]).into()
}

/// `depth` is that of the first key, counted from 1, and is past [`HEADED`] within a line.
fn set(table: &mut dyn TableLike, keys: &[String], depth: usize, mut value: Value) -> Result<()> {
    let [key, rest @ ..] = keys else { return Ok(()) };
    let (key, is_new) = (spelt(table, key), !table.contains_key(&spelt(table, key)));
    if rest.is_empty() {
        match (table.get_mut(&key), value) {
            (Some(Item::Value(old)), new) => {
                value = new;
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            (_, Value::InlineTable(keys)) if depth <= HEADED => {
                _ = table.insert(&key, keys.into_table().into())
            }
            (_, mut new) => {
                new.decor_mut().clear();
                insert(table, &key, new.into(), depth);
            }
        }
        return Ok(());
    }
    if is_new {
        let mut headed = Table::new();
        headed.set_implicit(true);
        insert(table, &key, if depth <= HEADED { headed.into() } else { InlineTable::new().into() }, depth);
    }
    let item = table.get_mut(&key).expect("the key is there now");
    let depth = if item.is_table() { depth + 1 } else { depth + HEADED + 1 };
    let inner = item.as_table_like_mut().ok_or_else(|| Error::new(format!("`{key}` is not a table")))?;
    set(inner, rest, depth, value)
}

/// Within a line, the space before the closing brace belongs to the last value, and must not stay before a comma.
fn insert(table: &mut dyn TableLike, key: &str, item: Item, depth: usize) {
    let last = table.iter_mut().last().and_then(|(_, last)| last.as_value_mut()).filter(|_| depth > HEADED);
    if let Some(last) = last.filter(|last| last.decor().suffix().and_then(|end| end.as_str()) == Some(" ")) {
        last.decor_mut().set_suffix("");
    }
    table.insert(key, item);
}

fn remove(table: &mut dyn TableLike, keys: &[String]) {
    let [key, rest @ ..] = keys else { return };
    let key = spelt(table, key);
    if rest.is_empty() {
        table.remove(&key);
    } else if let Some(inner) = table.get_mut(&key).and_then(Item::as_table_like_mut) {
        remove(inner, rest);
    }
}

fn lay(document: &mut DocumentMut, keys: &mut Vec<String>, node: &Node) -> Result<()> {
    let Ok(table) = node.table() else {
        return set(document.as_table_mut(), keys, 1, value(&node.to_string())?);
    };
    for (key, inner) in table {
        keys.push(key.clone());
        lay(document, keys, inner)?;
        keys.pop();
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = "# Top.\nformat = 1\n\n# Our hero.\n[fighters.Astrid]\n# Quick.\ntraits = { agility = 3 } # for now\nweapon = \"spear\"  # long\n\n[fights.a]\nsides = [\"Astrid\", \"Astrid\"]\n";

    fn edited(text: &str, edits: &[Edit]) -> Result<String> {
        apply(&Work { name: "s.toml".into(), text: text.into(), others: [].into(), before: None }, edits)
    }

    fn typed(dotted: &str, typed: &str) -> Edit {
        Edit::Type { keys: dotted.split('.').map(String::from).collect(), typed: typed.into() }
    }

    #[test]
    fn an_edit_changes_its_own_value_and_nothing_else() {
        for (edit, old, new) in [
            (typed("fighters.astrid.weapon", "mace"), "\"spear\"", "\"mace\""),
            (typed("fighters.Astrid.traits.Agility", " 4 "), "agility = 3", "agility = 4"),
            (typed("fighters.Astrid.traits.fate", "3"), "agility = 3 }", "agility = 3, fate = 3 }"),
            (typed("fighters.Astrid.skills.sword", "2"), "# long\n", "# long\nskills = { sword = 2 }\n"),
            (typed("fighters.Astrid.weapon", ""), "weapon = \"spear\"  # long\n", ""),
        ] {
            let wanted = FILE.replace(old, new);
            assert_eq!(edited(FILE, std::slice::from_ref(&edit)).unwrap(), wanted);
            assert_eq!(edited(&FILE.replace('\n', "\r\n"), &[edit]).unwrap(), wanted.replace('\n', "\r\n"));
        }
    }

    #[test]
    fn a_new_entry_gets_a_heading_and_needs_a_free_name() {
        let priced = format!("{FILE}\n[weapons.spear]\nprice = \"1,200 sp\"\n");
        assert_eq!(edited(FILE, &[typed("weapons.spear.price", "1,200 sp")]).unwrap(), priced);
        let laid = Edit::Lay { toml: "weapons.spear.price = '1,200 sp'".into() };
        assert_eq!(edited(FILE, &[laid]).unwrap(), priced);
        let add = |id| {
            edited(FILE, &[Edit::Add { keys: keys(&["weapons", id]), toml: "{ like = 'mace' }".into() }])
        };
        assert!(add("war club").unwrap().ends_with("[weapons.\"war club\"]\nlike = 'mace'\n"));
        assert!(add("Spear").unwrap_err().to_string().contains("already"));
    }
}
