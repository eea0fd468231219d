use std::path::PathBuf;

use super::flags::AnalysisFlags;
use crate::{
    analysis::price::{Question, price},
    error::Result,
    report::{self, Status},
};

const EXAMPLES: &str = "Examples:
  duelwright price
  duelwright price --kind armor --chart armor.png
  duelwright price house-rules.toml --item falchion
  duelwright price --item spear --set weapons.spear.price=100

Sx3's kinds are weapons, missiles, arrows, armor, shields, upgrades, potions, advantages, disadvantages, traits and skills.
Kerethad's are weapons, missiles, armor and shields.

The engine is auto unless --engine says otherwise. Trials are counted for each duel; Kerethad's duels are
all sampled, and take 40000 or 100000 each unless --trials or --precision is given.";

/// Is it overpriced?
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The scenario, with its house rules, new items and any [gauntlet] [default: Sx3 as published]
    file: Option<PathBuf>,
    /// What to price [default: the item's kind, or else weapons]
    #[arg(long)]
    kind: Option<String>,
    /// Explain one item: where it shines, what each property adds, and what would make it fair
    #[arg(long, value_name = "ID")]
    item: Option<String>,
    #[command(flatten)]
    flags: AnalysisFlags,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let session = self.flags.shared.start()?;
        let settings = self.flags.sampling.settings_for_many()?;
        let scenario = self.flags.shared.scenario(self.file.as_deref())?;
        let question = Question::typed(&scenario, self.kind.as_deref(), self.item.as_deref())?;
        let report = self.flags.drawing.around(|detail| {
            Ok(report::price::report(None, &price(&question, &settings, &session)?, detail))
        })?;
        session.show(&report)
    }
}
