use std::path::PathBuf;

use super::flags::AnalysisFlags;
use crate::{
    analysis::tournament::{Field, tournament},
    error::{Place, Result},
    report::{self, Status},
    scenario::{Many, Spanned, names, questions::Tournament, variation::Variations},
};

const EXAMPLES: &str = "Examples:
  duelwright tournament scenarios/tour.toml
  duelwright tournament party.toml astrid bandit ogre --chart who.png
  duelwright tournament party.toml astrid --vary weapon=all --vary armor=none,jazerant

The engine is auto unless --engine says otherwise.";

/// Who beats whom? Everyone against everyone, ranked
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The scenario
    file: PathBuf,
    /// The fighters, or the name of one of the file's tournaments [default: all its fighters]
    #[arg(value_name = "FIGHTER")]
    fighters: Vec<String>,
    /// Enter each fighter with every value of a key of the sheet, as in weapon=spear,mace or weapon=all; may be
    /// repeated
    #[arg(long, value_name = "KEY=VALUES")]
    vary: Vec<String>,
    #[command(flatten)]
    flags: AnalysisFlags,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let session = self.flags.shared.start()?;
        let settings = self.flags.sampling.settings_for_many()?;
        let scenario = self.flags.shared.scenario(Some(&self.file))?;
        let tables = &scenario.questions().tournaments;
        let table = match &self.fighters[..] {
            [name] if self.vary.is_empty() => {
                let known = tables.keys().map(String::as_str);
                let is_fighter = scenario.sheet(&typed(name)).is_ok();
                match names::position(name, known.clone()) {
                    None if !tables.is_empty() && !is_fighter => {
                        Err(names::unknown("tournament", name, known))?
                    }
                    found => found.and_then(|at| tables.get_index(at)),
                }
            }
            _ => None,
        };
        let (name, field) = match table {
            Some((name, table)) => (name.clone(), Field::of_table(&scenario, table)?),
            None => {
                let fighters = Many(self.fighters.iter().map(|name| typed(name)).collect());
                let fighters = Some(fighters).filter(|names| !names.is_empty());
                let asked = Tournament { fighters, vary: Variations::parse(&self.vary)? };
                (self.file.display().to_string(), Field::new(&scenario, &asked)?)
            }
        };
        let report = self.flags.drawing.around(|detail| {
            let result = tournament(&field, &settings, &session)?;
            Ok(report::tournament::report(&name, &field, &result, &settings, detail))
        })?;
        session.show(&report)
    }
}

pub(super) fn typed(name: &str) -> Spanned<String> {
    Spanned { value: name.into(), place: Place::whole("command line", name) }
}
