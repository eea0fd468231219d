//! The flags that commands share.

use std::path::{Path, PathBuf};

use clap::{ValueEnum, builder::PossibleValue};

use super::session::{Session, detail, tell};
use crate::{
    analysis::{
        scores::Metric,
        settings::{Engine, Settings},
    },
    error::{Error, Result},
    report::{Detail, Format, Report, chart::ChartFile},
    scenario::{self, provenance::StandIns},
    systems::{Matchup, Scenario},
};

// What every command takes.
#[derive(clap::Args)]
pub(super) struct Shared {
    /// Change any key of the scenario, as in rules.carapace=per-die; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Table, ignore_case = true)]
    format: Format,
    /// How many threads to use, which never changes the result [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Show no progress or timings
    #[arg(long)]
    quiet: bool,
    #[arg(skip)]
    stand_ins: StandIns,
}

impl Shared {
    /// The file, or with none the built-in game, with `--set` applied.
    pub fn scenario(&self, file: Option<&Path>) -> Result<Scenario> {
        let scenario = match file {
            Some(file) => Scenario::load(file, &self.set),
            None => Scenario::built_in(&self.set),
        };
        Ok(scenario?.noting(&self.stand_ins))
    }

    /// The same for a command that reads more of the file, so that those mistakes are told with the rest.
    pub fn scenario_for(&self, file: &Path, further: impl Fn(&Scenario) -> Result<()>) -> Result<Scenario> {
        Ok(Scenario::examine(scenario::load(file, &self.set)?, &self.set, further)?.noting(&self.stand_ins))
    }

    /// Call this first, and once: the number of threads is fixed by the first work that uses them.
    pub fn start(&self) -> Result<Session> {
        if let Some(threads) = self.threads {
            // A program that asks has threads of its own, which are not ours to fix.
            if scenario::store::may_write().is_err() {
                return Err(
                    Error::new("--threads is only for the command line").advise("set RAYON_NUM_THREADS")
                );
            }
            rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global().map_err(|error| {
                Error::new(format!("cannot start {threads} threads: {error}"))
                    .advise("ask for fewer with --threads")
            })?;
        }
        Ok(self.session())
    }

    /// For a further result from a command that has started.
    pub fn session(&self) -> Session {
        Session::new(self.format, self.quiet, self.stand_ins.clone())
    }
}

#[derive(clap::Args)]
pub(super) struct Seed {
    /// The same seed always gives the same result
    #[arg(long, value_name = "N", default_value_t = Settings::default().seed)]
    pub seed: u64,
}

// What a command takes if it can sample.
#[derive(clap::Args)]
pub(super) struct Sampling {
    /// How to find the answer
    #[arg(long, value_enum, ignore_case = true)]
    pub engine: Option<Engine>,
    #[command(flatten)]
    seed: Seed,
    /// How many fights or rolls to sample [default: 1000000; in price, kits, rebalance, tournament, sweep,
    /// tune, optimize and classes, 100000 a match-up, or fewer once an item's verdict is settled]
    #[arg(long, value_name = "N", value_parser = trials, allow_negative_numbers = true)]
    trials: Option<u64>,
    /// Sample enough for every 95% interval of a rate to reach no further than this each way, as in 0.001
    #[arg(long, value_name = "WIDTH", value_parser = precision, conflicts_with = "trials", allow_negative_numbers = true)]
    precision: Option<f64>,
}

impl Sampling {
    /// `usual` is the command's engine where none is asked for.
    pub fn settings(&self, usual: Engine) -> Result<Settings> {
        let trials = self.trials.or(self.precision.map(Settings::trials_for));
        let (engine, seed) = (self.engine.unwrap_or(usual), self.seed.seed);
        let settings = Settings {
            engine,
            seed,
            trials: trials.unwrap_or(Settings::default().trials),
            may_take_fewer: trials.is_none(),
        };
        settings.validate()?;
        if engine == Engine::Exact && trials.is_some() {
            tell("warning: an exact answer takes no trials; add --engine simulate to sample");
        }
        Ok(settings)
    }

    /// For a command that plays many match-ups, and so gives each fewer trials.
    pub fn settings_for_many(&self) -> Result<Settings> {
        let settings = self.settings(Engine::Auto)?;
        let is_given = self.trials.is_some() || self.precision.is_some();
        Ok(if is_given { settings } else { Settings { trials: 100_000, ..settings } })
    }
}

// A scenario, and the two sides of a fight in it.
#[derive(clap::Args)]
pub(super) struct FightArgs {
    /// The scenario
    pub file: PathBuf,
    /// Two sides, each a fighter or a party such as a,b,b; or the name of a fight [default: the file's first
    /// fight, else its first two fighters]
    #[arg(value_name = "SIDE")]
    pub sides: Vec<String>,
}

impl FightArgs {
    pub fn matchup(&self, shared: &Shared) -> Result<Matchup> {
        shared.scenario(Some(&self.file))?.matchup(&self.sides)
    }
}

// What a command takes if its answer has a picture.
#[derive(clap::Args)]
pub(super) struct Drawing {
    /// Also draw the answer, as a .png or .svg
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

impl Drawing {
    /// Tries the path before the work, and draws the report's first chart after it.
    pub fn around(&self, work: impl FnOnce(Detail) -> Result<Report>) -> Result<Report> {
        let file = self.chart.as_deref().map(ChartFile::new).transpose()?;
        let report = work(detail(file.is_some()))?;
        file.map(|file| file.write(&report.charts[0])).transpose()?;
        Ok(report)
    }
}

// All three, for a command that samples and draws.
#[derive(clap::Args)]
pub(super) struct AnalysisFlags {
    #[command(flatten)]
    pub drawing: Drawing,
    #[command(flatten)]
    pub sampling: Sampling,
    #[command(flatten)]
    pub shared: Shared,
}

impl ValueEnum for Metric {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.key()))
    }
}

impl ValueEnum for Engine {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Dice, Self::Simulate, Self::Exact, Self::Auto]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}

/// Takes 1000000, 1_000_000, 1,000,000 and 1e6.
fn trials(text: &str) -> Result<u64, String> {
    let is_grouped = text.split([',', '_']).skip(1).all(|group| group.len() == 3);
    let number = text.replace([',', '_'], "").parse::<f64>().ok().filter(|number| number.fract() == 0.0);
    // A dot with no exponent may be a European thousands mark, and 1.000 is not one trial.
    let is_clear = is_grouped && (!text.contains('.') || text.contains(['e', 'E']));
    let number = number.filter(|number| is_clear && (1.0..=Settings::MOST_TRIALS as f64).contains(number));
    number
        .map(|number| number as u64)
        .ok_or(format!("give a whole number of trials from 1 to {}", Settings::MOST_TRIALS))
}

fn precision(text: &str) -> Result<f64, String> {
    let width = text.parse().ok().filter(|width| (1e-6..0.5).contains(width));
    width.ok_or("give a share from 0.000001 to under 0.5: 0.001 is a tenth of a percentage point".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trials_are_read_as_people_write_them_or_refused() {
        for text in ["1500000", "1_500_000", "1,500,000", "1.5e6"] {
            assert_eq!(trials(text), Ok(1_500_000), "{text}");
        }
        for text in ["0", "-5", "1,5", "1.000", "2.5", "1e13", "inf", "NaN", "many", ""] {
            assert!(trials(text).is_err(), "{text}");
        }
    }
}
