//! The spreadsheets that one scenario file names, and what `--set` changes in them.

use std::path::{Path, PathBuf};

use super::{
    Many, Node, Value, names, overrides,
    spreadsheet::{SheetSettings, formats},
};
use crate::error::{Error, Place, Result};

pub(super) const KEY: &str = "spreadsheets";

/// Whether a `KEY=VALUE` is about spreadsheets. Such a one is applied as files are loaded, and not after.
pub(crate) fn is_about_spreadsheets(setting: &str) -> bool {
    section_of(setting).is_some()
}

/// The table of entries that a setting is about, which is empty if it is about all of them.
pub(super) fn section_of(setting: &str) -> Option<String> {
    let (keys, _) = overrides::split(setting).filter(|(keys, _)| names::fold(&keys[0]) == KEY)?;
    Some(keys.get(1).cloned().unwrap_or_default())
}

pub(super) struct NamedSheets {
    /// The scenario file.
    beside: PathBuf,
    /// By table of entries.
    table: Node,
}

/// One spreadsheet, ready to be read.
pub(super) struct NamedSheet {
    pub section: String,
    pub path: PathBuf,
    pub settings: SheetSettings,
    pub given: Node,
}

impl NamedSheets {
    pub fn take_from(file: &mut Node, path: &Path) -> Self {
        Self { beside: path.into(), table: file.remove(KEY).unwrap_or_else(|| Node::empty(&file.place)) }
    }

    pub fn has(&self, section: &str) -> bool {
        self.table
            .table()
            .is_ok_and(|table| names::position(section, table.keys().map(String::as_str)).is_some())
    }

    /// A file's name in place of a table of settings changes only the file.
    pub fn apply(&mut self, setting: &str) -> Result<()> {
        let before = self.table.clone();
        let mut root = Node::new(Value::Table([(KEY.into(), before.clone())].into()), &before.place);
        let is_deeper = overrides::split(setting).is_some_and(|(keys, _)| keys.len() > 2);
        if let (true, Value::Table(root)) = (is_deeper, &mut root.value)
            && let Value::Table(sections) = &mut root[KEY].value
        {
            for given in sections.values_mut().filter(|given| matches!(given.value, Value::Text(_))) {
                given.value = Value::Table([("file".into(), given.clone())].into());
            }
        }
        overrides::apply(&mut root, setting)?;
        self.table = root.remove(KEY).unwrap_or(before.clone());
        let Value::Table(sections) = &mut self.table.value else { return Ok(()) };
        for (section, given) in sections {
            if let (Value::Text(file), Some(old)) =
                (&given.value, before.get(section).filter(|old| old.table().is_ok()))
            {
                let mut settings = old.clone();
                if !formats::is_workbook(file.as_ref()) {
                    settings.remove("sheet");
                }
                settings
                    .overlay(Node::new(Value::Table([("file".into(), given.clone())].into()), &given.place));
                *given = settings;
            }
        }
        Ok(())
    }

    pub fn list(&self) -> Result<Vec<Result<NamedSheet>>> {
        let mut sheets = Vec::new();
        for (section, files) in self.table.table()? {
            sheets.extend(files.read::<Many<Node>>()?.0.into_iter().map(|given| {
                let settings = SheetSettings::read(&given)?;
                let path = self.path_of(&settings.file, &given.get("file").unwrap_or(&given).place)?;
                Ok(NamedSheet { section: section.clone(), path, settings, given })
            }));
        }
        Ok(sheets)
    }

    /// A path after `--set` may start from the working folder, as a shell completes it, or from the scenario's.
    fn path_of(&self, file: &str, written_at: &Place) -> Result<PathBuf> {
        let (here, beside) = (PathBuf::from(file), self.beside.with_file_name(file));
        match (
            written_at.is_after_a_flag().then(|| here.canonicalize().ok()).flatten(),
            beside.canonicalize(),
        ) {
            (None, _) => Ok(beside),
            (Some(one), Ok(other)) if one != other => {
                Err(Error::new(format!("there is a {file} here, and another beside the scenario"))
                    .advise(format!("give the whole path: {} or {}", one.display(), other.display()))
                    .at(written_at))
            }
            (Some(_), _) => Ok(here),
        }
    }
}
