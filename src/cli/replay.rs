use clap::{ValueEnum, builder::PossibleValue};

use super::flags::{FightArgs, Seed, Shared};
use crate::{
    analysis::duel::replay,
    engine::day::Luck,
    error::{Error, Result},
    report::{self, Status},
};

const EXAMPLES: &str = "Examples:
  duelwright replay scenarios/tour.toml
  duelwright replay party.toml astrid bandit,bandit --seed 7
  duelwright replay party.toml delve --luck disastrous";

/// Show one fight or one day, die by die
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    fight: FightArgs,
    /// Only the engine that rolls every die can tell a fight
    #[arg(long, value_parser = ["dice"], ignore_case = true)]
    engine: Option<String>,
    /// Which day to tell, if a day is named in place of the sides [default: typical]
    #[arg(long, value_enum, ignore_case = true)]
    luck: Option<Luck>,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    shared: Shared,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let (session, seed) = (self.shared.start()?, self.seed.seed);
        let scenario = self.shared.scenario(Some(&self.fight.file))?;
        let (name, contest) = scenario.contest(&self.fight.sides)?;
        let matchup = scenario.prepare_contest(name, &contest)?;
        session.show(&match (matchup.rules.day(), self.luck) {
            (Some(day), luck) => {
                let luck = luck.unwrap_or_default();
                report::day::story::report(&matchup.name, day, &day.narrate(luck, seed)?, luck, seed)
            }
            (None, None) => report::replay::report(&matchup, &replay(&matchup, seed)?, seed),
            (None, Some(_)) => Err(Error::new("--luck picks among days, and this is one fight")
                .advise("name one of the file's [days], or try another --seed"))?,
        })
    }
}

impl ValueEnum for Luck {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.word()))
    }
}
