use std::path::PathBuf;

use super::{
    flags::{Sampling, Shared},
    session::Session,
};
use crate::{
    analysis::{
        odds::{Asked, odds},
        settings::{Engine, Settings},
    },
    error::{Error, Result},
    report::{self, Detail, Report, Status, chart::ChartFile},
    systems::Roller,
};

const EXAMPLES: &str = r#"Examples:
  duelwright odds 5k3 --tn 15
  duelwright odds 2d6+1 "4d6kh3" "6d10>7"
  duelwright odds 1k1..10k10 --tn 5..60:5 --chart pools.png
  duelwright odds "astrid: agility + stealth" --scenario party.toml
  duelwright odds "skill 60 hard" "skill 80 vs 50" --chart grades.png

The answer is exact unless --engine is simulate or dice."#;

/// What are the chances of a roll?
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Rolls such as 5k3 or 2d6+1, ranges of pools such as 2k1..10k10, or d100 rolls such as "skill 60"
    #[arg(value_name = "ROLL", required = true)]
    rolls: Vec<String>,
    /// Target numbers: 15, or 15,20, or 5..60:5 for 5 to 60 in steps of 5 [default: chosen to suit the rolls]
    #[arg(long, value_name = "TNS", allow_hyphen_values = true)]
    tn: Vec<String>,
    /// Draw a .png or .svg: success curves, or for more than seven rolls a heatmap
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Roll by this scenario's rules, and from its fighters' sheets
    #[arg(long, value_name = "FILE")]
    scenario: Option<PathBuf>,
    #[command(flatten)]
    sampling: Sampling,
    #[command(flatten)]
    shared: Shared,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let session = self.shared.start()?;
        let settings = self.sampling.settings(Engine::Exact)?;
        let has_rules = self.scenario.is_some() || !self.shared.set.is_empty();
        let scenario = has_rules.then(|| self.shared.scenario(self.scenario.as_deref())).transpose()?;
        let roller = scenario.as_ref().map_or(Roller::Published, Roller::Of);
        let tns = (!self.tn.is_empty()).then(|| self.tn.join(","));
        let chart = self.chart.as_deref().map(ChartFile::new).transpose()?;
        let detail = if chart.is_some() { Detail::Full } else { Detail::Brief };
        let name = self.rolls.join(", ");
        let asked = Asked::typed(roller, &self.rolls, tns.as_deref())?;
        if matches!((&asked, settings.engine), (Asked::Skills(_), Engine::Dice | Engine::Simulate)) {
            return Err(Error::new("a roll against a skill is never sampled").advise("leave out --engine"));
        }
        let report = answer(&name, asked, &settings, &session, detail)?;
        chart.map(|file| file.write(&report.charts[0])).transpose()?;
        session.show(&report)
    }
}

pub(super) fn answer(
    name: &str,
    asked: Asked,
    settings: &Settings,
    session: &Session,
    detail: Detail,
) -> Result<Report> {
    Ok(match asked {
        Asked::Totals(question) => report::odds::report(name, &odds(question, settings, session)?, detail),
        Asked::Skills(rolls) => {
            rolls.iter().for_each(|roll| session.stand_ins.note(roll.stand_ins.clone()));
            report::skill_odds::report(name, &rolls, detail)
        }
    })
}
