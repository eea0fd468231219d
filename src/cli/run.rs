use std::path::{Path, PathBuf};

use super::{
    flags::{Sampling, Shared},
    odds,
    session::{Session, caller, print},
    suites, watch,
};
#[cfg(feature = "report")]
use crate::report::folder::{Folder, PAGE};
use crate::{
    analysis::{
        check::{Purpose, Suite, check},
        day::day,
        diff::diff,
        duel::{duel, replay},
        odds::Asked,
        price::{self, price},
        settings::{Engine, Settings},
        sweep::{SweepGrid, sweep},
        tournament::{Field, tournament},
    },
    error::{Error, Result},
    report::{self, Detail, Report, RunInfo, Status, text::shell_word},
    scenario::store,
    systems::{Roller, Scenario},
};

const EXAMPLES: &str = "Examples:
  duelwright run scenarios/tour.toml
  duelwright run party.toml --out playtest --trials 10000000
  duelwright run party.toml --watch

Fights are simulated unless --engine says otherwise; tables of odds are exact. Checks run, and set the exit status, as under `check`.";

/// Do everything a scenario asks, and write tables, charts and a web page
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The scenario
    file: PathBuf,
    /// The folder to write to [default: reports/NAME, after the file]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Run again whenever the file or anything that it takes in is saved, and show what moved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    sampling: Sampling,
    #[command(flatten)]
    shared: Shared,
}

/// Work that has been read and found sound, and has yet to be done.
type Job<'a> = Box<dyn FnOnce(&Settings, &Session) -> Result<Report> + 'a>;

/// Finds the jobs of one kind in a scenario.
type Part = fn(&Scenario) -> Result<Vec<Job<'_>>>;

/// What a scenario can ask for, in the order of the page.
const PARTS: &[Part] = &[fights, days, tournaments, sweeps, odds_tables, usual_odds, sample_fight];

impl Args {
    pub fn run(self) -> Result<Status> {
        let session = self.shared.start()?;
        let settings = self.sampling.settings(Engine::Simulate)?;
        if !self.watch {
            return self.once(self.scenario()?, &settings, session);
        }
        store::may_write().map_err(|error| Error::new(format!("cannot watch: {error}")))?;
        let mut before: Option<Scenario> = None;
        watch::forever(&self.file, &self.shared.set, || {
            let scenario = self.scenario()?;
            self.once(scenario.clone(), &settings, self.shared.session())?;
            let Some(before) = before.replace(scenario.clone()) else { return Ok(()) };
            let suites = [before, scenario].map(|scenario| Suite {
                path: self.file.clone(),
                scenario,
                baseline: None,
            });
            let (settings, session) = (self.sampling.settings(Engine::Auto)?, self.shared.session());
            let moved = diff(&suites, &settings, &session)?;
            print("\n")?;
            session
                .show(&report::diff::report(&self.file.to_string_lossy(), &moved, &settings, Detail::Brief))
                .map(drop)
        })
    }

    fn scenario(&self) -> Result<Scenario> {
        self.shared.scenario_for(&self.file, |scenario| self.jobs(scenario).map(drop))
    }

    fn jobs<'a>(&self, scenario: &'a Scenario) -> Result<Vec<Vec<Job<'a>>>> {
        let engine = self.sampling.engine.unwrap_or(Engine::Auto);
        let analyses = [prices(scenario, engine), checks(&self.file, scenario, engine)];
        Error::gather(analyses.into_iter().chain(PARTS.iter().map(|part| part(scenario))))
    }

    fn once(&self, scenario: Scenario, settings: &Settings, session: Session) -> Result<Status> {
        let jobs = self.jobs(&scenario)?;
        if jobs.iter().all(Vec::is_empty) {
            let cause = format!("`{}` asks for nothing", self.file.display());
            return Err(Error::new(cause).advise("add two fighters, a [fights.NAME] or an [odds.NAME]"));
        }
        let may_write = store::may_write();
        if let (Some(path), Err(error)) = (&self.out, &may_write) {
            return Err(report::files::cannot_write(path, error));
        }
        #[cfg(feature = "report")]
        let folder = match &self.out {
            Some(path) => Some(Folder::open(path, &self.file)?),
            None => may_write.is_ok().then(|| Folder::usual(&self.file)).transpose()?,
        };
        let reports: Vec<_> =
            jobs.into_iter().flatten().map(|job| job(settings, &session)).collect::<Result<_>>()?;
        let stem = || self.file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let info = RunInfo {
            title: scenario.questions().title.clone().unwrap_or_else(stem),
            seed: settings.seed,
            command: command(),
            stand_ins: session.stand_ins.list(),
            rules: report::listing::rules(&scenario.system().catalog()),
            scenario: scenario.root().to_file(),
        };
        #[cfg(feature = "report")]
        if let Some(folder) = folder {
            let files = folder.write(&info, &reports)?;
            return session.show(&report::run::report(&info, &reports, Some((&folder.path, PAGE, files))));
        }
        session.show(&report::run::report(&info, &reports, None))
    }
}

/// Just as `check` would run them, so the engine is that command's.
fn checks<'a>(file: &Path, scenario: &Scenario, engine: Engine) -> Result<Vec<Job<'a>>> {
    if scenario.questions().checks.is_empty() {
        return suites::refuse_idle_baseline(file).map(|()| Vec::new());
    }
    let suites = [Suite::open(file, scenario.clone())?];
    Ok(vec![Box::new(move |settings, session| {
        let settings = Settings { engine, ..*settings };
        Ok(report::check::report(
            &check(&suites, Purpose::Check, &settings, session)?,
            Purpose::Check,
            &settings,
        ))
    })])
}

fn fights(scenario: &Scenario) -> Result<Vec<Job<'_>>> {
    let job = |matchup| -> Job {
        Box::new(move |settings, session| {
            Ok(report::duel::report(&matchup, &duel(&matchup, settings, session)?, Detail::Full))
        })
    };
    Ok(scenario.fights()?.into_iter().map(job).collect())
}

fn days(scenario: &Scenario) -> Result<Vec<Job<'_>>> {
    let job = |matchup| -> Job {
        Box::new(move |settings, session| {
            Ok(report::day::report(&matchup, &day(&matchup, settings, session)?, Detail::Full))
        })
    };
    Ok(scenario.days()?.into_iter().map(job).collect())
}

fn tournaments(scenario: &Scenario) -> Result<Vec<Job<'_>>> {
    Error::gather(scenario.questions().tournaments.iter().map(|(name, table)| -> Result<Job> {
        let field = Field::of_table(scenario, table)?;
        Ok(Box::new(move |settings, session| {
            let result = tournament(&field, settings, session)?;
            Ok(report::tournament::report(name, &field, &result, settings, Detail::Full))
        }))
    }))
}

fn sweeps(scenario: &Scenario) -> Result<Vec<Job<'_>>> {
    Error::gather(scenario.questions().sweeps.iter().map(|(name, table)| -> Result<Job> {
        let plan = SweepGrid::of_table(scenario, table)?;
        Ok(Box::new(move |settings, session| {
            let sweep = sweep(&plan, settings, session)?;
            Ok(report::sweep::report(name, &plan, &sweep, settings, Detail::Full))
        }))
    }))
}

fn odds_tables(scenario: &Scenario) -> Result<Vec<Job<'_>>> {
    let names = scenario.questions().odds.keys();
    Error::gather(names.map(|name| Ok(odds_job(name, Asked::in_file(scenario, name)?))))
}

/// A scenario that has fights and no odds of its own gets the game's usual table.
fn usual_odds(scenario: &Scenario) -> Result<Vec<Job<'_>>> {
    let is_wanted = scenario.questions().odds.is_empty() && scenario.has_fights();
    let job = |(rolls, tns): (&str, &str)| {
        Ok(odds_job("pools", Asked::typed(Roller::Of(scenario), &[rolls.into()], Some(tns))?))
    };
    scenario.system().usual_odds().filter(|_| is_wanted).into_iter().map(job).collect()
}

fn odds_job(name: &str, asked: Asked) -> Job<'_> {
    Box::new(move |settings, session| {
        odds::answer(name, asked, &Settings { engine: Engine::Exact, ..*settings }, session, Detail::Full)
    })
}

/// Just as `price` would find them, so the engine is that command's.
fn prices(scenario: &Scenario, engine: Engine) -> Result<Vec<Job<'_>>> {
    Error::gather(scenario.questions().prices.iter().map(|(name, table)| -> Result<Job> {
        let question = price::Question::new(scenario, table)
            .map_err(|error| error.within(format_args!("prices `{name}`")))?;
        Ok(Box::new(move |settings, session| {
            let prices = price(&question, &Settings { engine, ..*settings }, session)?;
            Ok(report::price::report(Some(name), &prices, Detail::Full))
        }))
    }))
}

fn sample_fight(scenario: &Scenario) -> Result<Vec<Job<'_>>> {
    let job = |matchup| -> Job {
        Box::new(move |&Settings { seed, .. }, _| {
            Ok(report::replay::report(&matchup, &replay(&matchup, seed)?, seed))
        })
    };
    Ok(scenario.fights()?.into_iter().take(1).map(job).collect())
}

/// This command as a shell would take it, less the flags that change no figure, so that equal runs give equal pages.
fn command() -> String {
    let mut words = caller().words().into_iter();
    let mut command = "duelwright".to_string();
    while let Some(word) = words.next() {
        let (flag, value) = word.split_once('=').map_or((&*word, None), |(flag, value)| (flag, Some(value)));
        if ["--out", "--threads", "--format"].contains(&flag) {
            if value.is_none() {
                words.next();
            }
        } else if word != "--quiet" && word != "--watch" {
            command += &format!(" {}", shell_word(&word));
        }
    }
    command
}
