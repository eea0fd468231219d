//! Any command as a function, from a request to its answer.

use std::{
    panic::{self, AssertUnwindSafe},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use clap::Parser;
use serde_json::Value;

use super::{
    Cli,
    session::{Caller, Follower, serve},
};
use crate::{
    analysis::settings::Progress,
    error::{Error, Result},
    report::{
        Detail, Format, Report, Status,
        page::answer::{self, Attachment},
    },
    scenario::{
        provenance::StandIns,
        store::{Access, Files},
    },
};

/// A question, in the words that would follow `duelwright` on the command line.
#[derive(Clone)]
pub struct Request {
    words: Vec<String>,
    access: Access,
    watcher: Option<Arc<dyn Watcher>>,
}

impl Request {
    pub fn new(words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { words: words.into_iter().map(Into::into).collect(), access: Access::Read, watcher: None }
    }

    /// Reads these files, and none from the disk.
    #[must_use]
    pub fn reading(self, files: Arc<dyn Files>) -> Self {
        Self { access: Access::Only(files), ..self }
    }

    #[must_use]
    pub fn watched_by(self, watcher: Arc<dyn Watcher>) -> Self {
        Self { watcher: Some(watcher), ..self }
    }
}

/// Hears how long work is going, and can stop it. It is called from any thread.
pub trait Watcher: Send + Sync {
    /// The share of the present stage that is done, from 0 to 1. Some work has several stages.
    fn progress(&self, _share: f64) {}

    /// Asked after each batch of fights. Stopping unwinds the work, so it needs `panic = "unwind"`, the default.
    fn should_stop(&self) -> bool {
        false
    }
}

/// A report, in every form that needs no file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Answer {
    pub status: Status,
    /// What the command prints, in the `--format` that was asked for.
    pub printed: String,
    /// What it says on standard error.
    pub warnings: Vec<String>,
    /// The report's fields. Some that are large come only with `--format json`.
    pub json: Value,
    /// A part of a page, with the findings, charts and tables. For `run`, the whole page.
    pub html: String,
    /// Each chart as SVG, and each table as CSV.
    pub attachments: Vec<Attachment>,
}

/// Answers as the command line would, but prints nothing and writes no file.
///
/// # Errors
/// The words or the files have mistakes, the request would write a file, or its watcher stopped it.
pub fn answer(request: &Request) -> Result<Answer> {
    let words = ["duelwright"].into_iter().chain(request.words.iter().map(String::as_str));
    let cli = Cli::try_parse_from(words).map_err(|error| {
        let message = error.to_string();
        let cause = message.split("\n\nUsage:").next().and_then(|cause| cause.split("\n\nFor more").next());
        Error::new(cause.unwrap_or_default().trim_start_matches("error: "))
    })?;
    let caller = Arc::new(LibraryCaller { request: request.clone(), answer: Mutex::default() });
    let work = || serve(caller.clone(), request.access.clone(), || cli.command.run());
    let status = match panic::catch_unwind(AssertUnwindSafe(work)) {
        Ok(status) => status?,
        Err(cause) if cause.is::<Stopped>() => return Err(Error::new("the work was stopped")),
        Err(cause) => panic::resume_unwind(cause),
    };
    let answer = std::mem::take(&mut *caller.answer());
    Ok(Answer { status, ..answer })
}

/// What stopped work unwinds with, so that no analysis has to look out for it.
struct Stopped;

struct LibraryCaller {
    request: Request,
    answer: Mutex<Answer>,
}

impl LibraryCaller {
    fn answer(&self) -> MutexGuard<'_, Answer> {
        self.answer.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Caller for LibraryCaller {
    fn words(&self) -> Vec<String> {
        self.request.words.clone()
    }

    fn detail(&self) -> Detail {
        Detail::Full
    }

    fn follow(&self, _quiet: bool) -> Box<dyn Follower> {
        Box::new(WatchedProgress { watcher: self.request.watcher.clone(), done: 0.into(), units: 0.into() })
    }

    fn show(&self, report: &Report, stand_ins: &StandIns, format: Format) -> Result<()> {
        let (stand_ins, mut answer) = (stand_ins.list(), self.answer());
        answer.printed += &report.render_resting_on(&stand_ins, format);
        answer.json = report.json_resting_on(&stand_ins);
        (answer.html, answer.attachments) = match &report.page {
            Some(page) => (page.clone(), Vec::new()),
            None => answer::render(report, &stand_ins),
        };
        Ok(())
    }

    fn print(&self, text: &str) -> Result<()> {
        self.answer().printed += text;
        Ok(())
    }

    fn tell(&self, text: &str) {
        self.answer().warnings.push(text.into());
    }
}

struct WatchedProgress {
    watcher: Option<Arc<dyn Watcher>>,
    done: AtomicU64,
    units: AtomicU64,
}

impl Progress for WatchedProgress {
    fn start(&self, units: u64) {
        self.units.store(units, Relaxed);
        self.done.store(0, Relaxed);
        self.advance(0);
    }

    fn advance(&self, units: u64) {
        let Some(watcher) = &self.watcher else { return };
        if watcher.should_stop() {
            panic::resume_unwind(Box::new(Stopped));
        }
        let done = self.done.fetch_add(units, Relaxed) + units;
        watcher.progress((done as f64 / self.units.load(Relaxed).max(1) as f64).min(1.0));
    }
}

impl Follower for WatchedProgress {}
