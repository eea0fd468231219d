//! Finds a change to an entry that, by a slip in its id, adds a new entry instead.
//!
//! Any id may be new, so one is refused only when all the signs agree: it nearly matches an id that was written
//! somewhere else, nothing in the scenario names it, and it has no `name` or `like` of its own.

use std::{
    cell::LazyCell,
    collections::{HashMap, HashSet},
    sync::Arc,
};

use indexmap::IndexMap;

use super::{
    Node, Value,
    names::{closest, fold},
    toml_key,
};
use crate::error::{Error, Result, Source};

/// Words this long are seldom one letter apart, while short ones often are: `sling` and `sting`.
const LONG: usize = 7;
/// Longer ids are not compared, since the work grows with the square of their length.
const LONGEST: usize = 64;

/// `sections` are those whose entries have ids. `built_in` gives the game's own entries, under all their names.
pub(crate) fn refuse(
    root: &Node,
    sections: &[&str],
    built_in: impl Fn(&str) -> IndexMap<String, Node>,
) -> Result<()> {
    let mentions = LazyCell::new(|| mentions(root));
    let whole = Whole { file: &root.place.source.name, uses: &|id| mentions.contains(&fold(id)) };
    Error::gather(sections.iter().map(|&section| {
        let Some(Value::Table(entries)) = root.get(section).map(|node| &node.value) else { return Ok(()) };
        if entries.values().all(is_declared) {
            return Ok(());
        }
        let built_in = &built_in(section);
        let by_fold: HashMap<_, _> = built_in.iter().map(|(id, entry)| (fold(id), entry)).collect();
        // An entry can hold entries of its own, as a weapon holds its modes.
        let inner = entries.iter().flat_map(|(id, entry)| {
            let (lower, none) = (by_fold.get(&fold(id)).copied(), IndexMap::new());
            tables(entry).filter(|(_, inner)| inner.values().all(|each| keys(each).is_some())).map(
                move |(key, inner)| {
                    let lower = lower.and_then(|lower| keys(lower.get(key)?)).unwrap_or(&none);
                    whole.among(&format!("{section}.{}.{key}", toml_key(id)), inner, lower)
                },
            )
        });
        Error::gather([whole.among(section, entries, built_in)].into_iter().chain(inner))
    }))
}

fn keys(node: &Node) -> Option<&IndexMap<String, Node>> {
    if let Value::Table(table) = &node.value { Some(table) } else { None }
}

fn tables(node: &Node) -> impl Iterator<Item = (&String, &IndexMap<String, Node>)> {
    keys(node).into_iter().flatten().filter_map(|(key, node)| Some((key, keys(node)?)))
}

fn is_declared(entry: &Node) -> bool {
    entry.get("name").or(entry.get("like")).is_some()
}

fn is_from_a_flag(entry: &Node) -> bool {
    entry.key_place.is_after_a_flag()
}

/// An entry that a later one may have been meant to change.
struct Earlier<'a> {
    id: &'a str,
    entry: &'a Node,
    is_built_in: bool,
}

/// The scenario as a whole.
#[derive(Clone, Copy)]
struct Whole<'a> {
    /// The name of the file that lies over all the others.
    file: &'a str,
    uses: &'a dyn Fn(&str) -> bool,
}

impl Whole<'_> {
    fn among(
        self,
        table: &str,
        entries: &IndexMap<String, Node>,
        built_in: &IndexMap<String, Node>,
    ) -> Result<()> {
        let known = HashSet::<String>::from_iter(built_in.keys().map(|id| fold(id)));
        let mut earlier = Lookalikes::default();
        built_in.iter().for_each(|(id, entry)| earlier.add(Earlier { id, entry, is_built_in: true }));
        // Entries stand in the order in which they were laid, so those of the last file come before no other file's.
        let last = entries.values().last().map(|entry| &entry.key_place.source);
        let lower = entries.values().rposition(|entry| last.is_some_and(|last| !is_only_in(entry, last)));
        Error::gather(entries.iter().enumerate().map(|(at, (id, entry))| {
            let is_new = !known.contains(&fold(id));
            let meant =
                (is_new && !is_declared(entry)).then(|| earlier.meant_by(id, entry, self.file)).flatten();
            if is_new && lower.is_some_and(|lower| at <= lower) {
                earlier.add(Earlier { id, entry, is_built_in: false });
            }
            let Some(meant) = meant.filter(|_| !(self.uses)(id)) else { return Ok(()) };
            let or_else = match keys(entry).is_some() && !table.contains('.') {
                true if is_from_a_flag(entry) => format!("add --set {table}.{}.name=NAME", toml_key(id)),
                true => format!("give it a name among its keys: name = {id:?}"),
                false => "use it on a sheet or in a formula".into(),
            };
            Err(Error::new(format!("`{id}` would be a new entry in `{table}`, which nothing uses"))
                .advise(format!("did you mean `{meant}`? If it is meant to be new, {or_else}"))
                .at(&entry.key_place))
        }))
    }
}

#[derive(Default)]
struct Lookalikes<'a> {
    entries: Vec<Earlier<'a>>,
    /// Two ids that are one slip apart have a shortening in common, so no id is compared with all the others.
    by_shortening: HashMap<String, Vec<usize>>,
}

impl<'a> Lookalikes<'a> {
    fn add(&mut self, earlier: Earlier<'a>) {
        for shortening in shortenings(earlier.id) {
            self.by_shortening.entry(shortening).or_default().push(self.entries.len());
        }
        self.entries.push(earlier);
    }

    fn meant_by(&self, id: &str, entry: &Node, top_file: &str) -> Option<&'a str> {
        let may_be_meant = |other: &&Earlier| {
            // Whoever writes two ids in one file knows that they are two. A top file that gives all of an entry's
            // keys hides where it was first written, which may be beside this one.
            let may_be_neighbours = share_a_source(entry, other.entry)
                || other.entry.key_place.source.name == top_file && !is_from_a_flag(entry);
            stem(id) != stem(other.id) && (other.is_built_in || !may_be_neighbours)
        };
        let near = shortenings(id).filter_map(|each| self.by_shortening.get(&each)).flatten();
        let mut near = near.map(|&at| &self.entries[at]).filter(may_be_meant);
        near.find(|other| is_slip(id, entry, other)).map(|other| other.id).or_else(|| {
            // What is typed after a flag was not kept from an earlier day, so a looser likeness is enough.
            is_from_a_flag(entry).then_some(())?;
            let changed = self
                .entries
                .iter()
                .filter(|other| is_partial(entry, other.entry) && is_much_like(id, other.id));
            closest(id, changed.filter(may_be_meant).map(|other| other.id))
        })
    }
}

/// The folded id, whole and with each letter left out in turn.
fn shortenings(id: &str) -> impl Iterator<Item = String> {
    let letters = Vec::from_iter(fold(id).chars());
    let count = if letters.len() > LONGEST { 0 } else { letters.len() + 1 };
    (0..count).map(move |gap| letters.iter().take(gap).chain(letters.iter().skip(gap + 1)).collect())
}

fn is_slip(id: &str, entry: &Node, other: &Earlier) -> bool {
    let [typed, meant] = [id, other.id].map(fold);
    let is_swap = strsim::levenshtein(&typed, &meant) == 2;
    let is_long = meant.chars().count() >= LONG;
    let starts_alike = typed.chars().next() == meant.chars().next();
    strsim::damerau_levenshtein(&typed, &meant) == 1
        && (is_swap
            || is_long && !other.is_built_in
            || (is_long || starts_alike) && is_partial(entry, other.entry))
}

/// As `hammer` is like `warhammer`, and `shepard` like `shepherd`; but not as `claw` is like `club`.
fn is_much_like(id: &str, other: &str) -> bool {
    let [typed, meant] = [id, other].map(fold);
    typed.len().max(meant.len()) <= LONGEST
        && (meant.contains(&typed) || strsim::normalized_damerau_levenshtein(&typed, &meant) > 0.7)
}

/// Whether an entry has so few keys that it reads as a change to the other, and not as its peer.
fn is_partial(entry: &Node, other: &Node) -> bool {
    let [own, others] = [entry, other].map(|node| keys(node).map_or(1, IndexMap::len));
    own <= (others / 2).max(1)
}

/// An id without what marks one of a series: `sword-2`, `sword+1`, `guard b`, `mail-ii`.
fn stem(id: &str) -> String {
    let words = id.split(|letter: char| !letter.is_alphabetic());
    fold(&String::from_iter(words.filter(|word| word.chars().count() > 2)))
}

/// The files and flags that wrote an entry.
fn sources(entry: &Node) -> impl Iterator<Item = &Arc<Source>> {
    let values = keys(entry).into_iter().flat_map(IndexMap::values);
    values.chain([entry]).map(|node| &node.key_place.source)
}

fn is_only_in(entry: &Node, source: &Arc<Source>) -> bool {
    sources(entry).all(|own| Arc::ptr_eq(own, source))
}

fn share_a_source(one: &Node, other: &Node) -> bool {
    sources(one).any(|own| sources(other).any(|others| Arc::ptr_eq(own, others)))
}

/// Every folded word by which a scenario may name an entry.
pub(crate) fn mentions(root: &Node) -> HashSet<String> {
    fn gather(node: &Node, depth: usize, words: &mut HashSet<String>) {
        match &node.value {
            Value::Text(text) => {
                let is_gap = |letter: char| !letter.is_alphanumeric() && letter != '_';
                let hyphenated = text.split(|letter| is_gap(letter) && letter != '-');
                words.extend(text.split([',', ':']).chain(text.split(is_gap)).chain(hyphenated).map(fold));
                words.insert(fold(text));
            }
            Value::List(items) => items.iter().for_each(|item| gather(item, depth + 1, words)),
            Value::Table(table) => {
                for (key, node) in table {
                    // A sheet names a stat or a skill by a key, as in `stats = { luck = 2 }`.
                    words.extend((depth >= 2 && keys(node).is_none()).then(|| fold(key)));
                    gather(node, depth + 1, words);
                }
            }
            _ => {}
        }
    }
    let mut words = HashSet::new();
    gather(root, 0, &mut words);
    words
}
