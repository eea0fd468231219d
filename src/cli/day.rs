use std::path::PathBuf;

use super::flags::AnalysisFlags;
use crate::{
    analysis::{day::day, settings::Engine},
    error::Result,
    report::{self, Status},
};

const EXAMPLES: &str = "Examples:
  duelwright day scenarios/evening.toml
  duelwright day party.toml delve --chart delve.png
  duelwright day party.toml delve --set days.delve.wounds.astrid=12

It plays 100000 days unless --trials says otherwise. To read one of them, use `duelwright replay party.toml delve`.";

/// How does a party get through a day of fights and rests?
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The scenario
    file: PathBuf,
    /// One of its [days] [default: the first]
    day: Option<String>,
    #[command(flatten)]
    flags: AnalysisFlags,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let session = self.flags.shared.start()?;
        let settings = self.flags.sampling.settings(Engine::Simulate)?;
        let scenario = self.flags.shared.scenario(Some(&self.file))?;
        let (name, setup) = scenario.day_called(self.day.as_deref())?;
        let matchup = scenario.prepare_day(name, &setup)?;
        let report = self.flags.drawing.around(|detail| {
            Ok(report::day::report(&matchup, &day(&matchup, &settings, &session)?, detail))
        })?;
        session.show(&report)
    }
}
