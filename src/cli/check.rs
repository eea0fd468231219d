#[cfg(feature = "report")]
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{
    flags::{Sampling, Shared},
    session::{annotate, tell},
    suites,
};
use crate::{
    analysis::{
        check::{Purpose, baseline::Baseline, check},
        settings::Engine,
    },
    error::{Error, Result},
    report::{self, Status, check::ci, files::Destination},
};

const EXAMPLES: &str = "Examples:
  duelwright check scenarios
  duelwright check house-rules.toml --accept
  duelwright check scenarios --junit checks.xml --github --format markdown

The engine is auto unless --engine says otherwise, and --trials is the most that a sampled check may take.

Exit status: 0 all passed, 1 a check failed or drifted, 2 bad input or nothing to check, 3 a check stayed undecided.";

/// Did my house rule break anything?
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Scenarios with [checks], or folders of scenarios
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Keep these results beside each scenario, as the baseline that later ones must stay near
    #[arg(long)]
    accept: bool,
    /// Also write the verdicts as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write annotations for GitHub Actions, to standard error
    #[arg(long)]
    github: bool,
    #[command(flatten)]
    sampling: Sampling,
    #[command(flatten)]
    shared: Shared,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let junit = self.junit.as_deref().map(|path| open_junit(path, &self.files)).transpose()?;
        let stopped =
            |why: &str| junit.iter().try_for_each(|file| file.write(ci::unfinished(why).as_bytes()));
        // An earlier run's file must not stand for this one, however this one ends.
        stopped("The checks were stopped before they were done.")?;
        self.check(junit.as_ref()).inspect_err(|error| _ = stopped(&error.to_string()))
    }

    fn check(&self, junit: Option<&Destination>) -> Result<Status> {
        let session = self.shared.start()?;
        let settings = self.sampling.settings(Engine::Auto)?;
        let (suites, remarks) = suites::open(&self.files, &self.shared)?;
        let accepted = suites.iter().filter(|_| self.accept);
        let baselines: Vec<_> =
            Error::gather(accepted.map(|suite| Destination::new(&Baseline::path_of(&suite.path))))?;
        if self.accept && !self.shared.set.is_empty() {
            tell("warning: the baseline will hold the results with --set, and not those of the file alone");
        }

        let purpose = if self.accept { Purpose::Accept } else { Purpose::Check };
        let reviews = check(&suites, purpose, &settings, &session)?;
        for (file, review) in baselines.iter().zip(&reviews) {
            review.next_baseline().map(|baseline| file.write(baseline.to_string().as_bytes())).transpose()?;
        }
        junit.map(|file| file.write(ci::junit(&reviews).as_bytes())).transpose()?;
        let mut report = report::check::report(&reviews, purpose, &settings);
        report.notes.extend(remarks);
        let status = session.show(&report)?;
        if self.github {
            annotate(&ci::annotations(&reviews, purpose));
        }
        Ok(status)
    }
}

fn open_junit(path: &Path, inputs: &[PathBuf]) -> Result<Destination> {
    if suites::find(inputs).is_ok_and(|found| found.includes(path)) {
        return Err(ci::JUNIT.would_overwrite(path));
    }
    Destination::of(&ci::JUNIT, path)
}

/// Puts a mistake in the command line itself into the JUnit file that the line names, if it names one.
#[cfg(feature = "report")]
pub(super) fn report_misuse(words: &[OsString], mistake: &str) {
    let [_, command, words @ ..] = words else { return };
    let is_path = |word: &&OsString| !word.as_encoded_bytes().starts_with(b"-");
    let named = |at: usize| match words[at].to_str()?.strip_prefix("--junit")? {
        "" => Some((at + 1, Path::new(words.get(at + 1).filter(is_path)?))),
        rest => Some((at, Path::new(rest.strip_prefix('=')?))),
    };
    if let Some((at, path)) = (0..words.len()).find_map(named).filter(|_| command == "check") {
        let others = Vec::from_iter(words[..at].iter().chain(&words[at + 1..]).map(PathBuf::from));
        // The mistake is told on standard error in any case.
        _ = open_junit(path, &others).and_then(|file| file.write(ci::unfinished(mistake).as_bytes()));
    }
}
