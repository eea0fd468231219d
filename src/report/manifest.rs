//! The hidden file that says which files of a folder `run` wrote, and for which scenario.

use std::{
    collections::HashSet,
    fs,
    hash::Hasher,
    path::{Component, Path},
};

use fnv::FnvHasher;

use super::text::visible;

pub(super) const NAME: &str = ".duelwright";
const HEAD: &str = "duelwright files, format 1";
const SCENARIO: &str = "scenario ";

pub(super) struct Manifest {
    /// As [`way_to`] gives it. A manifest need not have one.
    pub scenario: Option<String>,
    /// Each is a file's fingerprint, then its name.
    pub lines: HashSet<String>,
}

impl Manifest {
    /// None if the folder has no manifest of ours.
    pub fn read(folder: &Path) -> Option<Self> {
        let text = fs::read_to_string(folder.join(NAME)).ok()?;
        let lines = text.strip_prefix(HEAD)?.lines();
        Some(Self {
            scenario: lines.clone().find_map(|line| line.strip_prefix(SCENARIO)).map(String::from),
            lines: lines.filter(|line| !line.starts_with(SCENARIO)).map(String::from).collect(),
        })
    }

    pub fn names(&self) -> HashSet<&str> {
        self.lines.iter().filter_map(|line| Some(line.split_once(' ')?.1)).collect()
    }
}

pub(super) fn text<'a>(scenario: &str, lines: impl IntoIterator<Item = &'a String>) -> String {
    lines.into_iter().fold(format!("{HEAD}\n{SCENARIO}{scenario}\n"), |text, line| text + line + "\n")
}

/// The fingerprint is FNV-1a, which unlike the standard hasher is the same in every release.
pub(super) fn line(name: &str, bytes: &[u8]) -> String {
    let mut hasher = FnvHasher::default();
    hasher.write(bytes);
    format!("{:016x} {name}", hasher.finish())
}

/// The path from a folder to a scenario, which stays the same when a project that holds both is moved.
pub(super) fn way_to(scenario: &Path, folder: &Path) -> String {
    let [to, from] = [scenario, folder].map(|path| fs::canonicalize(path).unwrap_or_else(|_| path.into()));
    let shared = to.components().zip(from.components()).take_while(|(one, other)| one == other).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let steps = up.chain(to.components().skip(shared)).map(|step| step.as_os_str().to_string_lossy());
    visible(&Vec::from_iter(steps).join("/"))
}
