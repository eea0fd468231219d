//! Writing a file so that it is always whole: the old one until the new one is complete.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use tempfile::{NamedTempFile, TempPath};

#[cfg(feature = "report")]
use super::interrupts::held_during;
use crate::{
    analysis::check::baseline,
    error::{Error, Result},
    scenario::{self, Node, store},
};

/// A temporary file's name is this and some random letters.
const TEMP_PREFIX: &str = ".duelwright-";
const RANDOM_LETTERS: usize = 6;

/// How the names of scenarios, baselines and spreadsheets end.
const INPUTS: [&str; 9] = ["toml", baseline::EXTENSION, "csv", "tsv", "xlsx", "xlsm", "xlsb", "xls", "ods"];

/// A kind of file that a flag asks for.
pub(crate) struct Output {
    pub flag: &'static str,
    /// How its name usually ends.
    pub ending: &'static str,
    /// Stands near the start of every such file.
    pub mark: &'static str,
}

impl Output {
    pub fn would_overwrite(&self, path: &Path) -> Error {
        let Self { flag, ending, .. } = self;
        Error::new(format!("{flag} would overwrite `{}`", path.display()))
            .advise(format!("{flag} takes the name of the file to write, as in {flag} result.{ending}"))
    }

    /// A shell hands a flag the first of `*.toml` if its own file is forgotten, so no name can be taken on trust.
    fn may_replace(&self, path: &Path) -> bool {
        let ends = |ending: &str| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(ending));
        let mut start = Vec::new();
        let read = File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start));
        let is_blank = !path.exists() || read.is_ok_and(|bytes| bytes == 0);
        let is_alike = ends(self.ending) || String::from_utf8_lossy(&start).contains(self.mark);
        let is_toml = || scenario::read_text(path).and_then(|text| Node::parse("", &text)).is_ok();
        !INPUTS.into_iter().any(ends) && (is_blank || is_alike && !is_toml())
    }
}

/// A path that has been tried, so that long work does not end in a file that cannot be written.
pub(crate) struct Destination(PathBuf);

impl Destination {
    pub fn new(path: &Path) -> Result<Self> {
        store::may_write().map_err(|error| cannot_write(path, &error))?;
        // Replacing a link would cut it, and leave the file that it leads to as it was.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let tried = if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            Err(io::ErrorKind::IsADirectory.into())
        } else if fs::symlink_metadata(&target).is_ok_and(|found| !found.is_file()) {
            Err(io::Error::other("it is not a plain file"))
        } else {
            held_during(|| empty_temp_file(&target).map(drop))
        };
        tried.map(|()| Self(target)).map_err(|error| cannot_write(path, &error))
    }

    /// For a path that the user gave. It replaces only a file of the same kind.
    pub fn of(output: &Output, path: &Path) -> Result<Self> {
        let destination = Self::new(path)?;
        output.may_replace(&destination.0).then_some(destination).ok_or_else(|| output.would_overwrite(path))
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        held_during(|| TempFile::new(self.0.clone(), bytes)?.put_in_place())
    }
}

/// A file that has been written in full beside its place. It is removed if it is dropped.
pub(super) struct TempFile {
    file: TempPath,
    place: PathBuf,
}

impl TempFile {
    pub fn new(place: PathBuf, bytes: &[u8]) -> Result<Self> {
        let write = || -> io::Result<TempPath> {
            let mut temp_file = empty_temp_file(&place)?;
            temp_file.write_all(bytes)?;
            temp_file.as_file().sync_data()?;
            Ok(temp_file.into_temp_path())
        };
        Ok(Self { file: write().map_err(|error| cannot_write(&place, &error))?, place })
    }

    pub fn put_in_place(self) -> Result<()> {
        self.file.persist(&self.place).map_err(|error| cannot_write(&self.place, &error.error))
    }

    #[cfg(feature = "report")]
    pub fn is_named(name: &str) -> bool {
        name.strip_prefix(TEMP_PREFIX).is_some_and(|rest| {
            rest.len() == RANDOM_LETTERS && rest.bytes().all(|letter| letter.is_ascii_alphanumeric())
        })
    }
}

/// Without the program there are no signals to hold.
#[cfg(not(feature = "report"))]
fn held_during<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// A new file beside `path`. It is opened here because tempfile would make it readable by its owner alone.
fn empty_temp_file(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    let create = |path: &Path| File::create_new(path);
    tempfile::Builder::new().prefix(TEMP_PREFIX).rand_bytes(RANDOM_LETTERS).make_in(folder, create)
}

pub(crate) fn cannot_write(path: &Path, error: &io::Error) -> Error {
    let advice = match error.kind() {
        io::ErrorKind::NotFound => "make its folder first, or choose another place",
        _ => "choose another place",
    };
    Error::new(format!("cannot write `{}`: {error}", path.display())).advise(advice)
}
