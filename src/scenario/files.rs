//! Reads a scenario file and the files and spreadsheets that it takes in.

use std::{
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Many, Node, Spanned, Value, spreadsheet};
use crate::error::{Error, Place, Result};

/// The only format so far. A later release reads it too.
pub(super) const FORMAT: i64 = 1;
const MOST_BYTES: u64 = 16 << 20;
const MOST_FILES: usize = 200;

/// The file at `path`, laid over whatever it extends.
pub(crate) fn load(path: &Path) -> Result<Node> {
    let mut layers = Layers::default();
    layers.add(path).map_err(|error| taken_for_a_scenario(path).unwrap_or(error))?;
    let mut whole = Node::empty(&Place::whole(&path.display().to_string(), ""));
    layers.nodes.into_iter().for_each(|node| whole.overlay(node));
    Ok(whole)
}

/// What to say instead of the mistakes that a spreadsheet has when it is read as TOML.
fn taken_for_a_scenario(path: &Path) -> Option<Error> {
    let is_spreadsheet =
        ["csv", "tsv", "xlsx", "xlsm"].map(Into::into).contains(&path.extension()?.to_ascii_lowercase());
    let name = path.file_name().filter(|_| is_spreadsheet && path.is_file())?.to_string_lossy();
    let error = Error::new(format!("{} is a spreadsheet, and a scenario is needed", path.display()));
    Some(
        error.advise(format!(
            "give a .toml file that names it: for weapons, `spreadsheets.weapons = {name:?}`"
        )),
    )
}

/// The files that lie under the one at `path`, by their canonical paths.
pub(crate) fn extended_by(path: &Path) -> Result<Vec<PathBuf>> {
    let mut layers = Layers::default();
    layers.add(path)?;
    Ok(layers.seen.split_off(1))
}

/// The files that loading `path` opens or tries to, as far as it gets.
pub(crate) fn paths(path: &Path) -> Vec<PathBuf> {
    let mut layers = Layers::default();
    _ = layers.add(path);
    layers.tried
}

/// One sheet of a workbook.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Spreadsheet {
    file: String,
    sheet: Option<String>,
}

#[derive(Default)]
struct Layers {
    /// Lowest first.
    nodes: Vec<Node>,
    tried: Vec<PathBuf>,
    seen: Vec<PathBuf>,
    being_read: Vec<PathBuf>,
    spreadsheets: usize,
}

impl Layers {
    fn add(&mut self, path: &Path) -> Result<()> {
        let name = path.display().to_string();
        self.tried.push(path.into());
        let text = read_text(path).map_err(|error| error.within(format!("cannot read {name}")))?;
        let identity = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if self.being_read.contains(&identity) {
            return Err(Error::new(format!("{name} extends itself")).advise("take it out of `extends`"));
        }
        // A file that two others extend is laid once, so that it cannot undo the first one's changes.
        if self.seen.contains(&identity) {
            return Ok(());
        }
        self.check_room()?;
        self.seen.push(identity.clone());
        self.being_read.push(identity);

        let added = self.add_text(path, &name, &text);
        self.being_read.pop();
        added
    }

    fn add_text(&mut self, path: &Path, name: &str, text: &str) -> Result<()> {
        let mut node = Node::parse(name, text)?;
        node.remove("format").map(|format| check_format(&format)).transpose()?;
        let extends = node.remove("extends").map(|list| list.read::<Many<Spanned<String>>>()).transpose()?;
        let lower = Error::gather::<_, ()>(extends.iter().flatten().map(|lower| {
            self.add(&path.with_file_name(&lower.value)).map_err(|error| error.at(&lower.place))
        }));
        let spreadsheets =
            node.remove("spreadsheets").map(|table| table.read::<IndexMap<String, Many<Node>>>());
        let spreadsheets = spreadsheets.transpose()?.unwrap_or_default();
        let sheets =
            spreadsheets.iter().flat_map(|(section, files)| files.iter().map(move |file| (section, file)));
        let sheets = sheets.map(|(section, file)| {
            self.add_spreadsheet(path, section, file).map_err(|error| error.at(&file.place))
        });
        Error::gather::<_, ()>([lower].into_iter().chain(sheets))?;
        self.nodes.push(node);
        Ok(())
    }

    fn check_room(&self) -> Result<()> {
        match self.seen.len() + self.spreadsheets {
            MOST_FILES.. => Err(Error::new(format!("a scenario can be made of {MOST_FILES} files at most"))),
            _ => Ok(()),
        }
    }

    fn add_spreadsheet(&mut self, beside: &Path, section: &str, given: &Node) -> Result<()> {
        let Spreadsheet { file, sheet } = match &given.value {
            Value::Text(file) => Spreadsheet { file: file.clone(), sheet: None },
            _ => given.read()?,
        };
        let path = beside.with_file_name(file);
        self.check_room()?;
        self.spreadsheets += 1;
        self.tried.push(path.clone());
        let bytes =
            read_bytes(&path).map_err(|error| error.within(format!("cannot read {}", path.display())))?;
        let entries = Node {
            key_place: given.key_place.clone(),
            ..spreadsheet::read(&path, &bytes, sheet.as_deref(), section)?
        };
        self.nodes.push(Node::new(Value::Table([(section.to_owned(), entries)].into()), &given.place));
        Ok(())
    }
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fs::File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes)).map_err(
        |error| match error.kind() {
            io::ErrorKind::NotFound => {
                Error::new("there is no such file").advise("check its name and folder")
            }
            _ => Error::new(error.to_string()),
        },
    )?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(Error::new(format!("it is over the limit of {} MB", MOST_BYTES >> 20)));
    }
    Ok(bytes)
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    decode(&read_bytes(path)?)
}

pub(super) fn decode(bytes: &[u8]) -> Result<String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (text, _, true) => {
            let line = text.lines().take_while(|line| !line.contains('\u{FFFD}')).count() + 1;
            Err(Error::new(format!("line {line} is not UTF-8 text")).advise("save the file as UTF-8"))
        }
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
