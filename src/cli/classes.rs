use std::path::PathBuf;

use super::{flags::AnalysisFlags, optimize::Terms};
use crate::{
    analysis::optimize::classes::compare,
    error::Result,
    report::{self, Status, classes::Tier},
};

const EXAMPLES: &str = "Examples:
  duelwright classes
  duelwright classes --points 100 --rank 3 --money 500
  duelwright classes house-rules.toml --points 40,80 --chart classes.png

Every class is searched at every budget, which takes some minutes.";

/// Are the classes balanced, new and experienced?
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A scenario with house rules [default: the game as published]
    file: Option<PathBuf>,
    /// The budgets of character points; those past a new character's are experience
    #[arg(long, value_name = "N,N", value_delimiter = ',', default_value = "40,100,200", allow_negative_numbers = true,
        value_parser = clap::value_parser!(i64).range(0..=1000))]
    points: Vec<i64>,
    #[command(flatten)]
    terms: Terms,
    #[command(flatten)]
    flags: AnalysisFlags,
}

impl Args {
    pub fn run(mut self) -> Result<Status> {
        let session = self.flags.shared.start()?;
        let settings = self.flags.sampling.settings_for_many()?;
        let scenario = self.flags.shared.scenario(self.file.as_deref())?;
        self.points.sort_unstable();
        self.points.dedup();
        let report = self.flags.drawing.around(|detail| {
            let mut tiers = Vec::new();
            for &points in &self.points {
                let funded = self.terms.fund(&scenario, Some(points))?;
                let problem = funded.problem(&[])?;
                let standings = compare(&problem, &settings, &session)?;
                tiers.push(Tier::new(points, &problem, &funded.rules, standings));
            }
            Ok(report::classes::report(&tiers, &settings, detail))
        })?;
        session.show(&report)
    }
}
