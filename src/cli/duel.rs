use super::flags::{FightArgs, Sampling, Shared};
use crate::{
    analysis::{duel::duel, settings::Engine},
    error::Result,
    report::{self, Status},
};

const EXAMPLES: &str = "Examples:
  duelwright duel scenarios/tour.toml
  duelwright duel party.toml astrid bandit,bandit --precision 0.001
  duelwright duel party.toml --set rules.carapace=per-die --format json

The engine is simulate unless --engine says otherwise.";

/// Who wins, how fast, and how badly hurt?
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    fight: FightArgs,
    #[command(flatten)]
    sampling: Sampling,
    #[command(flatten)]
    shared: Shared,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let session = self.shared.start()?;
        let settings = self.sampling.settings(Engine::Simulate)?;
        let matchup = self.fight.matchup(&self.shared)?;
        let duel = duel(&matchup, &settings, &session)?;
        session.show(&report::duel::report(&matchup, &duel, super::session::detail(false)))
    }
}
