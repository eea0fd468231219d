use std::path::PathBuf;

use super::flags::AnalysisFlags;
use crate::{
    analysis::{kits::kits, market, price::Scorer},
    error::{Error, Result},
    report::{self, Status},
};

const EXAMPLES: &str = "Examples:
  duelwright kits --chart kits.png
  duelwright kits house-rules.toml --purse 100 --purse \"50 gp\"";

/// What is the best kit for a purse? Finds must-buys and traps across weapons, armor and shields
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The scenario, with its house rules, new items and any [gauntlet] [default: Sx3 as published]
    file: Option<PathBuf>,
    /// A purse to spend; may be repeated [default: round sums from the cheapest kit to the dearest]
    #[arg(long, value_name = "MONEY", allow_negative_numbers = true)]
    purse: Vec<String>,
    #[command(flatten)]
    flags: AnalysisFlags,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let session = self.flags.shared.start()?;
        let settings = self.flags.sampling.settings_for_many()?;
        let scenario = self.flags.shared.scenario(self.file.as_deref())?;
        let coins = scenario.system().market().prices()?.coins;
        let purses: Vec<_> = Error::gather(self.purse.iter().map(|purse| market::purse(&coins, purse)))?;
        let report = self.flags.drawing.around(|detail| {
            Ok(report::kits::report(&kits(&Scorer::new(&scenario)?, &purses, &settings, &session)?, detail))
        })?;
        session.show(&report)
    }
}
