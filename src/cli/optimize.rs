use std::path::PathBuf;

use super::{flags::AnalysisFlags, tournament::typed};
use crate::{
    analysis::optimize::{Growth, Problem, optimize},
    error::{Error, Place, Result},
    report::{self, Status},
    scenario::{self, Node},
    systems::{Scenario, workshop::Budget},
};

const EXAMPLES: &str = "Examples:
  duelwright optimize
  duelwright optimize --points 25 --money 100 --fix class=berserker
  duelwright optimize --points 200 --rank 4
  duelwright optimize party.toml --against ogre,astrid --fix weapon=spear --top 3

The search samples. The finalists are scored on the auto engine unless --engine says otherwise.";

/// What is the most broken legal build?
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A scenario with house rules or foes [default: the game as published]
    file: Option<PathBuf>,
    /// Character points to spend; those past a new character's are experience [default: as the rules say]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i64).range(0..=1000), allow_negative_numbers = true)]
    points: Option<i64>,
    #[command(flatten)]
    terms: Terms,
    /// The file's fighters to try each build against, one at a time [default: the foes of its [gauntlet], else
    /// the game's champions]
    #[arg(long, value_name = "FIGHTERS", value_delimiter = ',')]
    against: Vec<String>,
    /// Make the best builds found the next foes, until none is clearly beaten [default: if no foes are named and
    /// the game's champions are too weak]
    #[arg(long)]
    grow: bool,
    /// Keep the first foes, however weak they are
    #[arg(long, conflicts_with = "grow")]
    no_grow: bool,
    /// How many builds to show
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..=100))]
    top: u8,
    #[command(flatten)]
    flags: AnalysisFlags,
}

// What every character is held to, besides its points.
#[derive(clap::Args)]
pub(super) struct Terms {
    /// The most to spend on gear beyond any that is given, in the everyday coin [default: as the rules say]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    money: Option<u32>,
    /// The class Rank, which costs nothing [default: from the points, by rules.points_per_rank]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    rank: Option<u32>,
    /// A key that every sheet must have, as in race=dwaur or traits.agility=3; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    fix: Vec<String>,
}

/// A scenario in which characters have a budget.
pub(super) struct Funded {
    scenario: Scenario,
    /// The sections that were added to it for that.
    pub rules: Node,
    fixed: Node,
    money: Option<f64>,
}

impl Terms {
    pub fn fund(&self, scenario: &Scenario, points: Option<i64>) -> Result<Funded> {
        let mut fixed = Node::empty(&Place::whole("--fix", ""));
        Error::gather::<_, ()>(
            self.fix.iter().map(|setting| scenario::apply_from("--fix", &mut fixed, setting)),
        )?;
        if let Some(rank) = self.rank {
            if let Some(again) = fixed.get("rank") {
                return Err(Error::new("the Rank is given by --rank too")
                    .advise("keep one")
                    .at(&again.place));
            }
            scenario::apply_from("--rank", &mut fixed, &format!("rank={rank}"))?;
        }
        let money = self.money.map(f64::from);
        let rules = scenario.system().allowing(Budget { points, money }, &fixed)?;
        let mut root = scenario.root().clone();
        root.overlay(rules.clone());
        Ok(Funded { scenario: scenario.reread(root)?, rules, fixed, money })
    }
}

impl Funded {
    pub fn problem(&self, against: &[String]) -> Result<Problem<'_>> {
        let foes = Vec::from_iter(against.iter().map(|name| typed(name)));
        Problem::new(&self.scenario, &self.fixed, &foes, self.money)
    }
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let session = self.flags.shared.start()?;
        let settings = self.flags.sampling.settings_for_many()?;
        let funded = self.terms.fund(&self.flags.shared.scenario(self.file.as_deref())?, self.points)?;
        let problem = funded.problem(&self.against)?;
        let growth = match (self.grow, self.no_grow) {
            (true, _) => Growth::Always,
            (_, true) => Growth::Never,
            _ => Growth::AsNeeded,
        };
        let report = self.flags.drawing.around(|detail| {
            let found = optimize(&problem, growth, self.top.into(), &settings, &session)?;
            Ok(report::optimize::report(&problem, &funded.rules, &found, &settings, detail))
        })?;
        session.show(&report)
    }
}
