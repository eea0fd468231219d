//! The commands, one small file each, and their two callers: the terminal, and a program's request.

mod catalog;
mod chapter;
mod check;
mod classes;
#[cfg(feature = "report")]
mod completions;
mod day;
mod diff;
mod duel;
mod encounter;
mod flags;
pub(crate) mod init;
mod kits;
#[cfg(feature = "report")]
mod manual;
mod market;
mod odds;
#[cfg(feature = "report")]
mod open;
mod optimize;
mod price;
mod rebalance;
mod replay;
pub(crate) mod request;
mod run;
mod schema;
mod session;
mod sheet;
mod solve;
mod suites;
mod sweep;
#[cfg(feature = "report")]
pub(crate) mod terminal;
mod tournament;
mod tune;
mod watch;

use clap::{Parser, Subcommand};

use crate::{error::Result, report::Status};

/// Balance analysis for tabletop game designers: dice odds, and who wins a fight.
#[derive(Parser)]
#[command(name = "duelwright", version, max_term_width = 80, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Examples:
  duelwright open
  duelwright odds 5k3 --tn 15
  duelwright run scenarios/tour.toml

Exit status: 0 done, 1 a check failed, 2 bad input or usage, 3 a check stayed undecided.";

#[derive(Subcommand)]
enum Command {
    #[cfg(feature = "report")]
    Open(open::Args),
    Init(init::Args),
    Run(run::Args),
    Odds(odds::Args),
    Duel(duel::Args),
    Day(day::Args),
    Encounter(encounter::Args),
    Replay(replay::Args),
    Solve(solve::Args),
    Price(price::Args),
    Kits(kits::Args),
    Rebalance(rebalance::Args),
    Chapter(chapter::Args),
    Sheet(sheet::Args),
    Catalog(catalog::Args),
    Market(market::Args),
    Check(check::Args),
    Diff(diff::Args),
    Tournament(tournament::Args),
    Sweep(sweep::Args),
    Tune(tune::Args),
    Optimize(optimize::Args),
    Classes(classes::Args),
    Schema(schema::Args),
    #[cfg(feature = "report")]
    Completions(completions::Args),
}

impl Command {
    fn run(self) -> Result<Status> {
        match self {
            #[cfg(feature = "report")]
            Self::Open(args) => args.run(),
            Self::Init(args) => args.run(),
            #[cfg(feature = "report")]
            Self::Completions(args) => args.run(<Cli as clap::CommandFactory>::command()),
            Self::Schema(args) => args.run(),
            Self::Run(args) => args.run(),
            Self::Odds(args) => args.run(),
            Self::Duel(args) => args.run(),
            Self::Day(args) => args.run(),
            Self::Encounter(args) => args.run(),
            Self::Replay(args) => args.run(),
            Self::Solve(args) => args.run(),
            Self::Price(args) => args.run(),
            Self::Kits(args) => args.run(),
            Self::Rebalance(args) => args.run(),
            Self::Chapter(args) => args.run(),
            Self::Sheet(args) => args.run(),
            Self::Catalog(args) => args.run(),
            Self::Market(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Diff(args) => args.run(),
            Self::Tournament(args) => args.run(),
            Self::Sweep(args) => args.run(),
            Self::Tune(args) => args.run(),
            Self::Optimize(args) => args.run(),
            Self::Classes(args) => args.run(),
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_gives_examples_that_parse() {
        Cli::command().debug_assert();
        for command in Cli::command().get_subcommands() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples: Vec<_> = help.lines().filter(|line| line.starts_with("  duelwright ")).collect();
            assert!(!examples.is_empty(), "{} has no example", command.get_name());
            for example in examples {
                let words = shlex::split(example).expect(example);
                assert!(Cli::try_parse_from(words).is_ok(), "{example}");
            }
        }
    }
}
