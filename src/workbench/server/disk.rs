//! The scenario's own files on the disk. Nothing else is read or written, and nothing is replaced unseen.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    path::{Component, Path, PathBuf},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    analysis::check::baseline::Baseline,
    error::{Error, Result},
    report::files::{Destination, cannot_write},
    scenario::{
        self,
        spreadsheet::formats,
        store::{self, simplified},
    },
};

pub(super) struct DiskFiles {
    folder: PathBuf,
    /// The scenario's name in that folder; none until a starter is saved.
    name: Option<String>,
    /// What the page wrote last.
    saved: Option<String>,
    /// The files that the scenario named when it was not the page that had written it.
    named_on_disk: BTreeSet<PathBuf>,
}

/// The scenario as it is on the disk.
#[derive(Default, Hash)]
struct Snapshot {
    /// None if its file has gone.
    text: Option<String>,
    others: BTreeMap<String, Vec<u8>>,
}

#[derive(Deserialize)]
pub(super) struct Save {
    /// The version that the page has seen, and means to replace.
    version: String,
    name: String,
    text: String,
    /// Spreadsheets that were dropped on the page, in Base64.
    #[serde(default)]
    tables: BTreeMap<String, String>,
}

impl Snapshot {
    fn version(&self) -> String {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        format!("{:x}", hasher.finish())
    }
}

impl DiskFiles {
    pub fn open(file: Option<&Path>) -> Result<Self> {
        let mut disk = Self {
            folder: fs::canonicalize(".").unwrap_or_default(),
            name: None,
            saved: None,
            named_on_disk: [].into(),
        };
        if let Some(file) = file {
            if formats::is_spreadsheet(file) {
                return Err(Error::new(format!(
                    "{} is a spreadsheet, and a scenario is needed",
                    file.display()
                ))
                .advise("run `duelwright open` with no file, and drop it on the page"));
            }
            let unread = |error: Error| error.within(format!("cannot read {}", file.display()));
            scenario::read_text(file).map_err(unread)?;
            disk.folder = fs::canonicalize(file.with_file_name("."))
                .map_err(|error| unread(Error::new(error.to_string())))?;
            let name = file.file_name().and_then(|name| name.to_str());
            disk.name = Some(name.ok_or_else(|| unread(Error::new("its name is not UTF-8 text")))?.into());
        }
        Ok(disk)
    }

    fn snapshot(&mut self) -> Result<Snapshot> {
        let Some(file) =
            self.name.as_ref().map(|name| self.folder.join(name)).filter(|file| store::exists(file))
        else {
            return Ok(Snapshot::default());
        };
        let text = scenario::read_text(&file)
            .map_err(|error| error.within(format!("cannot read {}", file.display())))?;
        let paths = [scenario::paths(&file, &[]), vec![Baseline::path_of(&file)]].concat();
        if self.saved.as_ref() != Some(&text) {
            self.named_on_disk.extend(paths.iter().cloned());
        }
        // The page can name any path in the text, and so gets only what lies in the scenario's folder.
        let is_inside = |path: &Path| fs::canonicalize(path).is_ok_and(|path| path.starts_with(&self.folder));
        let is_input = |path: &Path| {
            formats::is_spreadsheet(path)
                || *path == Baseline::path_of(&file)
                || path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"))
        };
        let own = paths.iter().filter(|path| **path != file && is_input(path) && path.is_file());
        let own = own.filter(|path| self.named_on_disk.contains(*path) || is_inside(path));
        let others = own.filter_map(|path| {
            let name = simplified(path.strip_prefix(&self.folder).unwrap_or(path));
            Some((name.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"), scenario::read_bytes(path).ok()?))
        });
        Ok(Snapshot { others: others.collect(), text: Some(text) })
    }

    /// Null if the page has this version already.
    pub fn files(&mut self, known: &str) -> Result<Value> {
        let now = self.snapshot()?;
        if now.version() == known {
            return Ok(Value::Null);
        }
        let others = now.others.iter().map(|(name, bytes)| (name.clone(), BASE64_STANDARD.encode(bytes)));
        Ok(
            json!({ "version": now.version(), "name": self.name, "text": now.text, "others": Value::from_iter(others) }),
        )
    }

    /// Gives the files as they are afterwards, and says whether that is with the page's text.
    pub fn save(&mut self, save: &Save) -> Result<Value> {
        let before = self.snapshot()?;
        if before.version() != save.version {
            return Ok(json!({ "isSaved": false, "files": self.files("")? }));
        }
        let name = self.name.as_ref().unwrap_or(&save.name).clone();
        let mut writes = Vec::new();
        for (table, bytes) in &save.tables {
            let bytes =
                BASE64_STANDARD.decode(bytes).map_err(|_| Error::new(format!("{table} is damaged")))?;
            let path = self.beside(table, formats::is_spreadsheet(table.as_ref()), "a spreadsheet")?;
            // A table that is dropped from the scenario's own folder is there already.
            if !scenario::read_bytes(&path).is_ok_and(|there| there == bytes) {
                writes.push((vacant(path)?, bytes));
            }
        }
        let file = match self.name {
            Some(_) => self.folder.join(&name),
            None => {
                vacant(self.beside(&name, name.ends_with(".toml"), "a scenario, which ends with .toml")?)?
            }
        };
        writes.extend(
            (before.text.as_ref() != Some(&save.text)).then(|| (file, save.text.clone().into_bytes())),
        );
        writes.iter().try_for_each(|(path, bytes)| write(path, bytes))?;
        (self.name, self.saved) = (Some(name), Some(save.text.clone()));
        Ok(json!({ "isSaved": true, "files": self.files("")? }))
    }

    fn beside(&self, name: &str, ends_rightly: bool, what: &str) -> Result<PathBuf> {
        match Vec::from_iter(Path::new(name).components())[..] {
            [Component::Normal(plain)] if ends_rightly && !name.starts_with('.') => {
                Ok(self.folder.join(plain))
            }
            _ => Err(Error::new(format!("`{name}` is not the plain name of {what}"))),
        }
    }
}

fn vacant(path: PathBuf) -> Result<PathBuf> {
    if store::exists(&path) {
        return Err(Error::new(format!("{} is there already, and has been left as it is", path.display()))
            .advise("choose another name"));
    }
    Ok(path)
}

/// Keeps the file's permissions, and respects them.
fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let permissions = fs::metadata(path).map(|file| file.permissions()).ok();
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(cannot_write(path, &std::io::Error::other("it is read-only"))
            .advise("download the scenario to keep your changes"));
    }
    Destination::new(path)?.write(bytes)?;
    permissions
        .map_or(Ok(()), |kept| fs::set_permissions(path, kept))
        .map_err(|error| cannot_write(path, &error))
}
