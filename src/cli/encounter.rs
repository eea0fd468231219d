use std::path::PathBuf;

use super::flags::AnalysisFlags;
use crate::{
    analysis::{
        encounter::{Question, encounters},
        settings::Engine,
    },
    error::Result,
    report::{self, Status},
    scenario::questions::LARGEST_SIDE,
};

const EXAMPLES: &str = "Examples:
  duelwright encounter party.toml --party astrid,bors --from bandit,ogre,wolf --target hard
  duelwright encounter party.toml --day delve --from bandit,ogre --target 10%,60%
  duelwright encounter party.toml --party astrid,bors --set difficulties.hard.lose=0.1

Each proposal is confirmed on 4000 fresh fights unless --trials says otherwise.";

/// Which foes make a fight of this difficulty?
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The scenario
    file: PathBuf,
    /// A fresh party, such as a,b,b
    #[arg(long, value_name = "SIDE", required_unless_present = "day")]
    party: Option<String>,
    /// In place of --party: build the next fight for the party of this day, as its last step leaves it
    #[arg(long, value_name = "DAY", conflicts_with = "party")]
    day: Option<String>,
    /// The kinds of foe, in the order in which they stand [default: every fighter who is not in the party]
    #[arg(long, value_name = "FOES")]
    from: Option<String>,
    /// trivial, easy, medium, hard, deadly or one of the file's [difficulties]; or the most chance to lose and
    /// the most that someone falls, as in 20%,75%
    #[arg(long, value_name = "DIFFICULTY", default_value = "hard")]
    target: String,
    /// The most foes in a proposal
    #[arg(long, value_name = "N", default_value_t = 24, value_parser = clap::value_parser!(u16).range(1..=LARGEST_SIDE))]
    most: u16,
    /// How far apart the sides start
    #[arg(long, value_name = "FEET", value_parser = clap::value_parser!(u16).range(..=10_000))]
    distance: Option<u16>,
    #[command(flatten)]
    flags: AnalysisFlags,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let session = self.flags.shared.start()?;
        let settings = self.flags.sampling.settings(Engine::Simulate)?;
        let scenario = self.flags.shared.scenario(Some(&self.file))?;
        let mut question = Question::new(
            &scenario,
            self.party.as_deref(),
            self.day.as_deref(),
            self.from.as_deref(),
            &self.target,
        )?;
        (question.most_foes, question.distance) = (self.most.into(), self.distance.map(i64::from));
        let report = self.flags.drawing.around(|detail| {
            Ok(report::encounter::report(
                &question,
                &encounters(&question, &settings, &session)?,
                settings.seed,
                detail,
            ))
        })?;
        session.show(&report)
    }
}
