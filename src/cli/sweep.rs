use super::flags::{AnalysisFlags, FightArgs};
use crate::{
    analysis::{
        scores::{Measure, Metric},
        sweep::{Subject, SweepGrid, sweep},
    },
    error::{Error, Result},
    report::{self, Status},
    scenario::{names, variation::Variations},
    systems::Scenario,
};

const EXAMPLES: &str = "Examples:
  duelwright sweep scenarios/tour.toml --vary weapons.battle-axe.damage=1k2..6k2
  duelwright sweep party.toml astrid bandit --vary count.bandit=1..5 --metric death_rate
  duelwright sweep party.toml --vary rules.soak=0..6 --vary rules.carapace=total,per-die --chart map.png
  duelwright sweep party.toml delve --vary count.ogre=1..3 --metric fall_rate --of astrid

With no --vary, it runs the file's first [sweeps.NAME], or the one named in place of the sides.
The engine is auto unless --engine says otherwise.";

/// What if this number varied? One fight or day, at every value of one key or two
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    fight: FightArgs,
    /// A key as --set takes it, or count.FIGHTER, and its values: 2..6, 5..60:5, 2k2..5k3 or a,b,c; once or twice
    #[arg(long, value_name = "KEY=VALUES")]
    vary: Vec<String>,
    /// What to measure, for the first side [default: win_rate]
    #[arg(long, value_enum, ignore_case = true)]
    metric: Option<Metric>,
    /// The fighter whose figure it is; for what is spent, FIGHTER.SUPPLY
    #[arg(long, value_name = "FIGHTER", requires = "metric")]
    of: Option<String>,
    #[command(flatten)]
    flags: AnalysisFlags,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let session = self.flags.shared.start()?;
        let settings = self.flags.sampling.settings_for_many()?;
        let scenario = self.flags.shared.scenario(Some(&self.fight.file))?;
        let (name, mut plan) = self.plan(&scenario)?;
        if let Some(metric) = self.metric {
            plan = plan.measuring(Measure::typed(metric, self.of.as_deref())?)?;
        }
        let report = self.flags.drawing.around(|detail| {
            let sweep = sweep(&plan, &settings, &session)?;
            Ok(report::sweep::report(&name, &plan, &sweep, &settings, detail))
        })?;
        session.show(&report)
    }

    fn plan<'a>(&self, scenario: &'a Scenario) -> Result<(String, SweepGrid<'a>)> {
        if !self.vary.is_empty() {
            let subject = Subject::Typed(self.fight.sides.clone());
            let plan = SweepGrid::new(scenario, subject, Variations::parse(&self.vary)?)?;
            return Ok((plan.written.name.clone(), plan));
        }
        let tables = &scenario.questions().sweeps;
        let known = tables.keys().map(String::as_str);
        let at = match &self.fight.sides[..] {
            [] => Some(0),
            [name] if !tables.is_empty() => Some(
                names::position(name, known.clone()).ok_or_else(|| names::unknown("sweep", name, known))?,
            ),
            _ => None,
        };
        let (name, table) = at.and_then(|at| tables.get_index(at)).ok_or_else(|| {
            Error::new("there is nothing to vary").advise(
                "add --vary KEY=VALUES, as in --vary rules.round_limit=1..10, or a [sweeps.NAME] table",
            )
        })?;
        Ok((name.clone(), SweepGrid::of_table(scenario, table)?))
    }
}
