//! Reads a scenario file and the files and spreadsheets that it takes in.

use std::path::{Path, PathBuf};

use super::{
    Many, Node, Spanned, Value,
    contents::{read_bytes, read_text},
    key_count::KeyCount,
    named_sheets::{self, NamedSheet, NamedSheets},
    spreadsheet::{self, formats},
    store,
};
use crate::error::{Error, Place, Result};

/// The only format so far. A later release reads it too.
pub(super) const FORMAT: i64 = 1;
const MOST_FILES: usize = 200;

/// The file at `path`, laid over whatever it extends. Of the `overrides`, it applies those about spreadsheets.
pub(crate) fn load(path: &Path, overrides: &[String]) -> Result<Node> {
    let mut layers = Layers::default();
    let added = layers.add(path).map_err(|error| taken_for_a_scenario(path).unwrap_or(error));
    layers.finish(added, &path.display().to_string(), overrides)
}

/// The same for `text` that is not in a file, but is read as if it were at `path`.
pub(crate) fn load_text(path: &Path, text: &str, overrides: &[String]) -> Result<Node> {
    let (mut layers, name) = (Layers::default(), path.display().to_string());
    let added = layers.add_text(path, &name, text);
    layers.finish(added, &name, overrides)
}

/// What to say instead of the mistakes that a spreadsheet has when it is read as TOML.
fn taken_for_a_scenario(path: &Path) -> Option<Error> {
    let is_spreadsheet = formats::is_spreadsheet(path) && path.extension()? != "txt";
    let name = path
        .file_name()
        .filter(|_| is_spreadsheet && store::exists(path) && !store::is_folder(path))?
        .to_string_lossy();
    let error = Error::new(format!("{} is a spreadsheet, and a scenario is needed", path.display()));
    Some(error.advise(format!(
        "`duelwright init --from {path:?}` writes one; or name it in your own: `spreadsheets.weapons = {name:?}`"
    )))
}

/// The files that lie under the one at `path`, by their canonical paths.
pub(crate) fn extended_by(path: &Path) -> Result<Vec<PathBuf>> {
    let mut layers = Layers::default();
    layers.add(path)?;
    Ok(layers.seen.split_off(1))
}

/// The files that loading `path` opens or tries to, as far as it gets.
pub(crate) fn paths(path: &Path, overrides: &[String]) -> Vec<PathBuf> {
    let mut layers = Layers::default();
    _ = layers.add(path);
    // A spreadsheet that `--set` puts aside is still the scenario's.
    let own = layers.sheet_paths();
    _ = layers.apply(overrides);
    let added = Vec::from_iter(layers.sheet_paths().into_iter().filter(|path| !own.contains(path)));
    [layers.tried, own, added].concat()
}

/// One file: its spreadsheets, and over them its own keys.
struct Layer {
    sheets: NamedSheets,
    own: Node,
}

#[derive(Default)]
struct Layers {
    /// Lowest first.
    layers: Vec<Layer>,
    tried: Vec<PathBuf>,
    seen: Vec<PathBuf>,
    being_read: Vec<PathBuf>,
    spreadsheets: usize,
    key_count: KeyCount,
}

impl Layers {
    fn add(&mut self, path: &Path) -> Result<()> {
        let name = path.display().to_string();
        self.tried.push(path.into());
        let text = read_text(path).map_err(|error| error.within(format!("cannot read {name}")))?;
        let identity = store::canonical(path).unwrap_or_else(|_| path.to_owned());
        if self.being_read.contains(&identity) {
            return Err(Error::new(format!("{name} extends itself")).advise("take it out of `extends`"));
        }
        // A file that two others extend is laid once, so that it cannot undo the first one's changes.
        if self.seen.contains(&identity) {
            return Ok(());
        }
        self.check_file_count()?;
        self.seen.push(identity.clone());
        self.being_read.push(identity);

        let added = self.add_text(path, &name, &text);
        self.being_read.pop();
        added
    }

    fn add_text(&mut self, path: &Path, name: &str, text: &str) -> Result<()> {
        // Parsing takes memory too, so a file with far too many keys and tables is not parsed.
        KeyCount(text.matches('=').count().max(text.matches('[').count()))
            .check()
            .map_err(|error| error.within(name))?;
        let mut node = Node::parse(name, text)?;
        node.remove("format").map(|format| check_format(&format)).transpose()?;
        let extends = node.remove("extends").map(|list| list.read::<Many<Spanned<String>>>()).transpose()?;
        let lower = Error::gather::<_, ()>(extends.iter().flatten().map(|lower| {
            self.add(&path.with_file_name(&lower.value)).map_err(|error| error.at(&lower.place))
        }));
        self.key_count.add(&node)?;
        self.layers.push(Layer { sheets: NamedSheets::take_from(&mut node, path), own: node });
        lower
    }

    /// A setting changes the uppermost file that has a spreadsheet for its table, or else the uppermost of all.
    fn apply(&mut self, overrides: &[String]) -> Result<()> {
        Error::gather(overrides.iter().map(|setting| {
            let Some(section) = named_sheets::section_of(setting) else { return Ok(()) };
            let at = self.layers.iter().rposition(|layer| layer.sheets.has(&section));
            at.or(self.layers.len().checked_sub(1)).map_or(Ok(()), |at| self.layers[at].sheets.apply(setting))
        }))
    }

    fn sheet_paths(&self) -> Vec<PathBuf> {
        let sheets = self.layers.iter().flat_map(|layer| layer.sheets.list()).flatten().flatten();
        sheets.map(|sheet| sheet.path).collect()
    }

    /// Reads the spreadsheets, and lays everything together. Their mistakes are told with those of `added`.
    fn finish(mut self, added: Result<()>, name: &str, overrides: &[String]) -> Result<Node> {
        let applied = self.apply(overrides);
        let mut whole = Node::empty(&Place::whole(name, ""));
        let laid = std::mem::take(&mut self.layers).into_iter().map(|Layer { sheets, own }| {
            Error::gather::<_, ()>(sheets.list()?.into_iter().map(|sheet| {
                let sheet = sheet?;
                whole.overlay(
                    self.read_spreadsheet(&sheet)
                        .map_err(|error| error.at(&sheet.given.get("file").unwrap_or(&sheet.given).place))?,
                );
                Ok(())
            }))?;
            whole.overlay(own);
            Ok(())
        });
        Error::gather::<_, ()>([added, applied].into_iter().chain(laid))?;
        Ok(whole)
    }

    fn check_file_count(&self) -> Result<()> {
        match self.seen.len() + self.spreadsheets {
            MOST_FILES.. => Err(Error::new(format!("a scenario can be made of {MOST_FILES} files at most"))),
            _ => Ok(()),
        }
    }

    fn read_spreadsheet(
        &mut self,
        NamedSheet { section, path, settings, given }: &NamedSheet,
    ) -> Result<Node> {
        self.check_file_count()?;
        self.key_count.check()?;
        self.spreadsheets += 1;
        let bytes =
            read_bytes(path).map_err(|error| error.within(format!("cannot read {}", path.display())))?;
        let entries = spreadsheet::read(path, &bytes, settings, section, &mut self.key_count)?;
        let entries = Node { key_place: given.key_place.clone(), ..entries };
        Ok(Node::new(Value::Table([(section.clone(), entries)].into()), &given.place))
    }
}

fn check_format(format: &Node) -> Result<()> {
    match format.read()? {
        FORMAT => Ok(()),
        other => Err(Error::new(format!("this release reads format {FORMAT}, not format {other}"))
            .advise(format!(
                "write `format = {FORMAT}`, or update Duelwright if a later release wrote the file"
            ))
            .at(&format.place)),
    }
}
