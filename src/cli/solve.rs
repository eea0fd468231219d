use std::path::PathBuf;

use super::flags::{FightArgs, Shared};
use crate::{
    analysis::solve::solve,
    error::Result,
    report::{self, Status, chart::ChartFile},
};

const EXAMPLES: &str = "Examples:
  duelwright solve scenarios/tour.toml legionary raider
  duelwright solve scenarios/tour.toml raider legionary --chart raider.png
  duelwright solve party.toml astrid bandit --set rules.full_attack_free_raises=1

It takes one fighter on each side, and the answer is exact. A sheet plays the
policy that it finds with tactics = \"optimal\".";

/// What is perfect play, and what is each option worth?
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    fight: FightArgs,
    /// Draw the first side's perfect play, by both fighters' wounds, as a .png or .svg
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let session = self.shared.start()?;
        let scenario = self.shared.scenario(Some(&self.fight.file))?;
        let chart = self.chart.as_deref().map(ChartFile::new).transpose()?;
        let detail = super::session::detail(chart.is_some());
        let report = report::solve::report(&solve(&scenario, &self.fight.sides, &session)?, detail);
        chart.map(|file| file.write(&report.charts[0])).transpose()?;
        session.show(&report)
    }
}
