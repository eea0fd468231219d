//! The folder that `run` fills. It replaces and removes only files that are still as an earlier run of the same
//! scenario left them.

use std::{
    collections::HashSet,
    fs::{self, File},
    path::{Path, PathBuf},
};

use rayon::prelude::*;

use super::{
    Report, RunInfo,
    files::{Destination, TempFile, cannot_write},
    interrupts,
    manifest::{self, Manifest},
    page,
    text::{html, shell_word, slug},
};
use crate::error::{Error, Result};

pub(crate) const PAGE: &str = "index.html";

/// A folder that is known to take a report.
pub(crate) struct Folder {
    pub path: PathBuf,
    /// As it was typed.
    scenario: PathBuf,
}

/// What a folder holds.
#[derive(Default)]
struct Contents {
    /// Each with its line of the manifest.
    ours: Vec<(String, String)>,
    /// Left by a run that was killed.
    temp_files: Vec<String>,
    /// In lower case, since many file systems do not tell case apart.
    others: HashSet<String>,
}

impl Folder {
    pub fn open(path: &Path, scenario: &Path) -> Result<Self> {
        fs::create_dir_all(path).map_err(|error| cannot_write(path, &error))?;
        let folder = Self { path: path.into(), scenario: scenario.into() };
        let _lock = folder.lock();
        folder.contents()?;
        Destination::new(&path.join(PAGE))?;
        Ok(folder)
    }

    /// `reports/NAME`, with a number after it if another scenario has that folder.
    pub fn usual(scenario: &Path) -> Result<Self> {
        // The stem of `...toml` would lead out of `reports`.
        let stem = scenario.file_stem().filter(|stem| !stem.to_string_lossy().trim_matches('.').is_empty());
        let numbered = |number: usize| {
            let mut name = stem.unwrap_or("scenario".as_ref()).to_owned();
            if number > 1 {
                name.push(format!("-{number}"));
            }
            Self { path: Path::new("reports").join(name), scenario: scenario.into() }
        };
        let free = (1..).map(numbered).find(|folder| !folder.is_anothers());
        Self::open(&free.expect("only so many folders are taken").path, scenario)
    }

    /// Writes the tables, the charts and the page, and gives the files' names.
    pub fn write(&self, info: &RunInfo, reports: &[Report]) -> Result<Vec<String>> {
        let drawn = |report: &Report| report.charts.par_iter().map(|chart| chart.png()).collect();
        let pictures: Vec<Vec<_>> = reports.par_iter().map(drawn).collect();
        let _lock = self.lock();
        let Contents { ours, temp_files, others: mut taken } = self.contents()?;
        let mut files = Vec::new();
        for (report, pictures) in reports.iter().zip(pictures) {
            let mut parts = Vec::new();
            for table in &report.tables {
                parts.push((format!("{}.csv", table.name), table.csv().into_bytes()));
                parts.push((format!("{}.parquet", table.name), table.parquet()));
            }
            parts
                .extend(report.charts.iter().map(|chart| format!("{}.png", slug(&chart.name))).zip(pictures));
            let stem = slug(&format!("{} {}", report.kind, report.name));
            files.extend(name_apart(&stem, parts, &mut taken));
        }
        files.push((PAGE.into(), page::render(info, reports).into_bytes()));

        let stale = ours.iter().map(|(name, _)| name).filter(|name| !taken.contains(*name) && *name != PAGE);
        interrupts::held_during(|| self.replace(&ours, &files, stale.chain(&temp_files)))?;
        Ok(files.into_iter().map(|(name, _)| name).collect())
    }

    /// Every file is written before any is put in place, so a full disk leaves the old report whole.
    fn replace<'a>(
        &self,
        old: &[(String, String)],
        new: &[(String, Vec<u8>)],
        stale: impl Iterator<Item = &'a String>,
    ) -> Result<()> {
        let temp_file = |name: &str, bytes: &[u8]| TempFile::new(self.path.join(name), bytes);
        let lines = Vec::from_iter(new.iter().map(|(name, bytes)| manifest::line(name, bytes)));
        let scenario = manifest::way_to(&self.scenario, &self.path);
        // Old and new are both in the manifest while the files change, so a run that is killed disowns none.
        let both = manifest::text(&scenario, old.iter().map(|(_, line)| line).chain(&lines));
        let during = temp_file(manifest::NAME, both.as_bytes())?;
        let after = temp_file(manifest::NAME, manifest::text(&scenario, &lines).as_bytes())?;
        let temp_files: Vec<_> =
            new.iter().map(|(name, bytes)| temp_file(name, bytes)).collect::<Result<_>>()?;

        during.put_in_place()?;
        temp_files.into_iter().try_for_each(TempFile::put_in_place)?;
        for path in stale.map(|name| self.path.join(name)) {
            fs::remove_file(&path).map_err(|error| cannot_write(&path, &error))?;
        }
        after.put_in_place()
    }

    /// Keeps other runs out until it is dropped, on systems that can lock a folder.
    fn lock(&self) -> Option<File> {
        File::open(&self.path).ok().filter(|folder| folder.lock().is_ok())
    }

    /// Whether any of another scenario's report is here.
    fn is_anothers(&self) -> bool {
        let Some(manifest) = Manifest::read(&self.path) else { return false };
        let is_own = match &manifest.scenario {
            Some(scenario) => *scenario == manifest::way_to(&self.scenario, &self.path),
            // The page gives the command that made it.
            None => fs::read_to_string(self.path.join(PAGE)).is_ok_and(|page| {
                let command =
                    page.split_once("<pre>duelwright run").and_then(|(_, rest)| rest.split_once("</pre>"));
                let file = html(&shell_word(&self.scenario.to_string_lossy()));
                command.is_some_and(|(words, _)| format!("{words} ").contains(&format!(" {file} ")))
            }),
        };
        !is_own && manifest.names().into_iter().any(|name| self.path.join(name).exists())
    }

    /// Fails if the page or the manifest is somebody else's, since those two cannot take other names.
    fn contents(&self) -> Result<Contents> {
        if self.is_anothers() {
            let cause = format!("`{}` holds the report of another scenario", self.path.display());
            return Err(Error::new(cause).advise("choose another folder with --out, or delete that report"));
        }
        let manifest = Manifest::read(&self.path);
        let listed = manifest.as_ref().map(Manifest::names).unwrap_or_default();
        let entries = fs::read_dir(&self.path).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
        let mut contents = Contents::default();
        for entry in entries.map_err(|error| cannot_write(&self.path, &error))? {
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_file = entry.file_type().is_ok_and(|kind| kind.is_file());
            let bytes = (is_file && listed.contains(&*name)).then(|| fs::read(entry.path()).ok()).flatten();
            let line = bytes.map(|bytes| manifest::line(&name, &bytes));
            match line.filter(|line| manifest.as_ref().is_some_and(|manifest| manifest.lines.contains(line)))
            {
                Some(line) => contents.ours.push((name, line)),
                None if name == manifest::NAME && manifest.is_some() => {}
                None if is_file && TempFile::is_named(&name) => contents.temp_files.push(name),
                None => contents.others.extend([name.to_lowercase()]),
            }
        }
        match [PAGE, manifest::NAME].into_iter().find(|name| contents.others.contains(*name)) {
            None => Ok(contents),
            Some(name) => Err(Error::new(format!(
                "`{}` is in the way: duelwright did not write it, or it has been changed since",
                self.path.join(name).display()
            ))
            .advise("move that file, or choose another folder with --out")),
        }
    }
}

/// Names one report's files after `stem`, numbering them where a name is taken.
fn name_apart(
    stem: &str,
    parts: Vec<(String, Vec<u8>)>,
    taken: &mut HashSet<String>,
) -> Vec<(String, Vec<u8>)> {
    let name = |part: &str, number: usize| match number {
        1 => format!("{stem}-{part}"),
        _ => format!("{stem}-{number}-{part}"),
    };
    // A report's files share a number, so that they can be told from those of a report with a like name.
    let is_free = |&number: &usize| parts.iter().all(|(part, _)| !taken.contains(&name(part, number)));
    let first = (1..).find(is_free).expect("only so many names are taken");
    let mut claim =
        |part: &str| (first..).map(|number| name(part, number)).find(|name| taken.insert(name.clone()));
    parts
        .into_iter()
        .map(|(part, bytes)| (claim(&part).expect("only so many names are taken"), bytes))
        .collect()
}
