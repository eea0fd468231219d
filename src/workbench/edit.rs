//! Changes to a scenario's text that keep its comments, its order and its line ends.

use serde::{Deserialize, Serialize};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::work::Work;
use crate::{
    error::{Error, Place, Result},
    scenario::{Node, names, spreadsheet::cell},
};

/// A table this near to the top gets a heading, as `[weapons.spear]` does. Deeper ones are written in line.
const HEADED: usize = 2;
/// How many keys lead to a list whose tables can be edited one by one: a section, an entry, and the list.
const LIST_DEPTH: usize = 3;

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

/// Stands among the keys, straight after those of an entry's list, for one table of it: `fighters.a.tactics.[0].when`.
pub(super) fn index_key(index: usize) -> String {
    format!("[{index}]")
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
            Edit::Type { keys, typed } if typed.trim().is_empty() => change(&mut document, keys, None)?,
            Edit::Type { keys, typed } => {
                change(&mut document, keys, Some(typed_value(keys, typed.trim())?))?
            }
            Edit::Set { keys, toml } => change(&mut document, keys, Some(value(toml)?))?,
            Edit::Add { keys, toml } => {
                refuse_taken(work, keys)?;
                change(&mut document, keys, Some(value(toml)?))?;
            }
            Edit::Remove { keys } => change(&mut document, keys, None)?,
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

/// Sets a key, or with no `value` takes it out.
fn change(document: &mut DocumentMut, keys: &[String], value: Option<Value>) -> Result<()> {
    let index = keys.get(LIST_DEPTH).and_then(|key| key.strip_prefix('[')?.strip_suffix(']')?.parse().ok());
    match (index, value) {
        (Some(index), value) => return change_in_list(document.as_table_mut(), keys, index, value),
        (None, Some(value)) => set(document.as_table_mut(), keys, 1, value)?,
        (None, None) => remove(document.as_table_mut(), keys),
    }
    Ok(())
}

/// An `index` past the end adds a table. A table that is left with no keys goes, and so does an empty list.
fn change_in_list(top: &mut Table, keys: &[String], index: usize, value: Option<Value>) -> Result<()> {
    let (list_keys, keys) = (&keys[..LIST_DEPTH], &keys[LIST_DEPTH + 1..]);
    if find(top, list_keys).is_none() {
        set(top, list_keys, 1, Array::new().into())?;
    }
    let list = find(top, list_keys).expect("the list is there now");
    // One table can stand for a list of one.
    *list = match std::mem::take(list) {
        Item::Table(one) => Item::ArrayOfTables([one].into_iter().collect()),
        Item::Value(Value::InlineTable(mut one)) => {
            let decor = std::mem::take(one.decor_mut());
            let mut list = Array::from_iter([one]);
            *list.decor_mut() = decor;
            list.into()
        }
        list => list,
    };
    let length = match list {
        Item::ArrayOfTables(tables) => {
            tables.extend((index >= tables.len()).then(Table::new));
            tables.len()
        }
        Item::Value(Value::Array(tables)) => {
            if index >= tables.len() {
                push_table(tables);
            }
            tables.len()
        }
        _ => return Err(Error::new(format!("`{}` is not a list", list_keys.join(".")))),
    };
    let index = index.min(length - 1);
    let table = list.get_mut(index).and_then(Item::as_table_like_mut);
    let table =
        table.ok_or_else(|| Error::new(format!("`{}` is not a list of tables", list_keys.join("."))))?;
    match value {
        Some(value) => set(table, keys, LIST_DEPTH + 1, value)?,
        None => remove(table, keys),
    }
    if !keys.is_empty() && !table.is_empty() {
        return Ok(());
    }
    match list {
        _ if length == 1 => remove(top, list_keys),
        Item::ArrayOfTables(tables) => _ = tables.remove(index),
        Item::Value(Value::Array(tables)) => _ = tables.remove(index),
        _ => {}
    }
    Ok(())
}

/// Adds an empty table, on a line of its own if the last one has.
fn push_table(list: &mut Array) {
    let before = list.iter().last().and_then(|last| last.decor().prefix()?.as_str()).unwrap_or_default();
    let space = match before.rfind('\n') {
        Some(line_end) => &before[line_end..],
        None if list.is_empty() => "",
        None => " ",
    };
    // A comment after the last table's comma is the list's own trailing text, and must stay on that line.
    let trailing = list.trailing().as_str().unwrap_or_default().to_owned();
    let (comment, end) =
        trailing.split_at(trailing.rfind('\n').filter(|_| space.starts_with('\n')).unwrap_or(0));
    let table = Value::from(InlineTable::new()).decorated(format!("{comment}{space}"), "");
    list.push_formatted(table);
    list.set_trailing(end);
}

fn find<'a>(table: &'a mut dyn TableLike, keys: &[String]) -> Option<&'a mut Item> {
    let (key, rest) = keys.split_first()?;
    let key = spelt(table, key);
    let item = table.get_mut(&key)?;
    if rest.is_empty() { Some(item) } else { find(item.as_table_like_mut()?, rest) }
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
    fn a_list_is_edited_table_by_table_however_it_is_written() {
        let edited = |list: &str, key: &str, text: &str| {
            let edit = typed(&format!("fighters.a.tactics.{key}"), text);
            edited(&format!("[fighters.a]\n{list}"), &[edit]).unwrap().replacen("[fighters.a]\n", "", 1)
        };
        let long = "tactics = [\n  # Brave.\n  { raises = 1 },\n  { aim = 2 }, # Slow.\n]\n";
        assert_eq!(edited(long, "[1].aim", "3"), long.replace('2', "3"));
        assert_eq!(edited(long, "[0].aim", "3"), long.replace("1 }", "1, aim = 3 }"));
        assert_eq!(edited(long, "[2].aim", "3"), long.replace("\n]", "\n  { aim = 3 },\n]"));
        assert_eq!(edited("", "[0].aim", "3"), "tactics = [{ aim = 3 }]\n");
        let one = "tactics = { aim = 1 } # Slow.\n";
        assert_eq!(edited(one, "[1].aim", "3"), "tactics = [{ aim = 1 }, { aim = 3 }] # Slow.\n");
        assert_eq!(edited(one, "[0].aim", ""), "");
        let headed = "\n[[fighters.a.tactics]]\naim = 1\n";
        let two = edited(headed, "[1].aim", "3");
        assert_eq!(two, format!("{headed}{}", headed.replace('1', "3")));
        assert_eq!(edited(&two, "[1]", ""), headed);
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
