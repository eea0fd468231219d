use super::flags::{AnalysisFlags, FightArgs};
use crate::{
    analysis::{
        scores::{Measure, Metric},
        sweep::{COUNT, Subject, SweepGrid},
        tune::{Target, tune},
    },
    error::{Error, Result},
    report::{self, Status},
    scenario::variation::Variations,
};

const EXAMPLES: &str = "Examples:
  duelwright tune scenarios/tour.toml --vary weapons.short-sword.damage=1k2..6k2
  duelwright tune party.toml astrid bandit --vary count.bandit --target 70%
  duelwright tune party.toml --vary rules.wounds_per_level=4..30 --metric rounds --target 5
  duelwright tune party.toml delve --vary count.ogre --target 70%

The engine is auto unless --engine says otherwise.";

/// Tried where a head count is given no values.
const USUAL_COUNTS: &str = "1..12";

/// Which value hits my target?
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    fight: FightArgs,
    /// A key as --set takes it, and the values to try: 2..30 or 1k2..6k2; or count.FIGHTER, which alone tries 1..12
    #[arg(long, value_name = "KEY=VALUES")]
    vary: String,
    /// The figure to reach, as in 70% or 0.7 [default: an even fight]
    #[arg(long, value_name = "FIGURE", allow_negative_numbers = true)]
    target: Option<String>,
    /// What the target is of, for the first side [default: win_rate]
    #[arg(long, value_enum, ignore_case = true, requires = "target")]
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
        let metric = self.metric.unwrap_or_default();
        let target = self.target.as_deref().map_or(Ok(Target::Even), |text| target(text, metric))?;
        let scenario = self.flags.shared.scenario(Some(&self.fight.file))?;
        let is_bare_count = self.vary.split('.').next() == Some(COUNT) && !self.vary.contains('=');
        let vary = if is_bare_count { format!("{}={USUAL_COUNTS}", self.vary) } else { self.vary };
        let plan = SweepGrid::new(&scenario, Subject::Typed(self.fight.sides), Variations::parse(&[vary])?)?
            .measuring(Measure::typed(metric, self.of.as_deref())?)?;
        let report = self.flags.drawing.around(|detail| {
            let tuning = tune(&plan, target, &settings, &session)?;
            Ok(report::tune::report(&plan, target, &tuning, &settings, detail))
        })?;
        session.show(&report)
    }
}

fn target(text: &str, metric: Metric) -> Result<Target> {
    let (number, whole) = match text.trim().strip_suffix('%') {
        Some(number) if metric.is_rate() => (number, 100.0),
        _ => (text, 1.0),
    };
    let (range, advice) = match metric.is_rate() {
        true => (0.0..=1.0, "give a share from 0 to 1, as in 0.7, or a percentage with its sign, as in 70%"),
        false if metric == Metric::Rounds => (1.0..=f64::MAX, "give a number of rounds, from 1 up"),
        false => (0.0..=f64::MAX, "give a number, from 0 up"),
    };
    let value =
        number.trim().parse::<f64>().ok().map(|number| number / whole).filter(|value| range.contains(value));
    value
        .map(|value| Target::Figure(metric, value))
        .ok_or_else(|| Error::new(format!("`{text}` cannot be a {}", metric.words())).advise(advice))
}
