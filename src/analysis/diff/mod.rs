//! What did this change move?

mod flips;
mod keys;

use indexmap::IndexMap;

pub(crate) use self::{flips::Flip, keys::ChangedKey};
use super::{
    check::{
        Purpose, Suite,
        bouts::{Figure, Term},
        plan::{CheckList, against_the_field},
        planned::Source,
    },
    estimate::Estimate,
    odds::{Odds, Question, odds},
    scores::{Measure, Metric, engine_of, in_parallel},
    settings::{Engine, Progress, Settings},
    tournament::Field,
};
use crate::{
    error::{Error, Result},
    scenario::checks::Scale,
    systems::{Roller, Scenario, day::Contest, side_name},
};

pub(crate) struct Diff {
    pub keys: Vec<ChangedKey>,
    /// What both scenarios measure: chances, then numbers of rounds, each with the largest change first.
    pub results: Vec<Compared>,
    /// The fights, checks and tables that only the old has, and only the new.
    pub unmatched: [Vec<String>; 2],
    /// The worst first.
    pub flips: Vec<Flip>,
    /// A sampling one, if anything was sampled.
    pub engine: Engine,
}

/// One result, before and after.
pub(crate) struct Compared {
    /// "fight", "day", "tournament", "check" or "odds".
    pub kind: &'static str,
    /// That of the fight, the check or the table.
    pub name: String,
    /// Such as "win rate of astrid".
    pub measure: String,
    pub scale: Scale,
    pub old: Estimate,
    pub new: Estimate,
}

impl Compared {
    pub fn change(&self) -> Estimate {
        self.new.minus(self.old)
    }
}

/// A result of one scenario's fights or checks, before any fight is played.
struct Wanted {
    measure: String,
    scale: Scale,
    origin: Origin,
}

enum Origin {
    Fights(Figure),
    Roll(f64),
}

/// The kind and name of a fight or a check, and which of its results.
type Label = (&'static str, String, String);

/// Compares two scenarios, the old one first.
pub(crate) fn diff(suites: &[Suite; 2], settings: &Settings, progress: &dyn Progress) -> Result<Diff> {
    let scenarios = suites.each_ref().map(|suite| &suite.scenario);
    let mut results = compare_odds(scenarios)?;
    let mut plan = CheckList::new(suites, progress)?;
    let [old, new] = [wanted(&mut plan, 0)?, wanted(&mut plan, 1)?];
    let (reviews, exact) = plan.judge(Purpose::Check, settings, progress)?;
    // Both versions of a fight get the same dice, so one that did not change comes out just the same.
    let outcomes = in_parallel(exact.len(), progress, |bout| match exact[bout] {
        Some(outcome) => Ok(outcome),
        None => plan.bouts.outcome(bout, settings),
    })?;

    let estimate = |wanted: &Wanted| match &wanted.origin {
        Origin::Fights(figure) => figure.estimate(&outcomes),
        Origin::Roll(chance) => Estimate::exact(*chance),
    };
    let mut listed = Vec::new();
    for (label, new) in &new {
        let Some(old) = old.get(label).filter(|old| old.scale == new.scale) else { continue };
        // A check of a fight's win rate is the same result as the fight's own.
        if let [Origin::Fights(old), Origin::Fights(new)] = [&old.origin, &new.origin] {
            if label.0 == "check" && listed.contains(&[old, new]) {
                continue;
            }
            listed.push([old, new]);
        }
        let (kind, name, measure) = (label.0, label.1.clone(), new.measure.clone());
        results.push(Compared {
            kind,
            name,
            measure,
            scale: new.scale,
            old: estimate(old),
            new: estimate(new),
        });
    }
    let size = |result: &Compared| result.change().value.abs();
    results.sort_by(|one, other| {
        other.scale.is_rate.cmp(&one.scale.is_rate).then(size(other).total_cmp(&size(one)))
    });

    let mut flips = flips::of_checks(&reviews[0], &reviews[1]);
    flips.extend(flips::of_prices(scenarios, settings, progress)?);

    let names = [(&old, scenarios[0]), (&new, scenarios[1])].map(|(wanted, scenario)| {
        let fights =
            wanted.keys().filter(|label| label.0 != "check").map(|label| format!("{} {}", label.0, label.1));
        let checks = scenario.questions().checks.keys().map(|name| format!("check {name}"));
        let prices = scenario.questions().prices.keys().map(|name| format!("prices {name}"));
        let odds = scenario.questions().odds.keys().map(|name| format!("odds {name}"));
        indexmap::IndexSet::<String>::from_iter(fights.chain(checks).chain(odds).chain(prices))
    });
    let unmatched = [0, 1].map(|version| names[version].difference(&names[1 - version]).cloned().collect());
    Ok(Diff { keys: keys::changed(scenarios), results, unmatched, flips, engine: engine_of(&outcomes) })
}

fn wanted(plan: &mut CheckList, file: usize) -> Result<IndexMap<Label, Wanted>> {
    const OF_A_FIGHT: [(Metric, Option<usize>); 5] = [
        (Metric::WinRate, Some(0)),
        (Metric::DeathRate, Some(0)),
        (Metric::DeathRate, Some(1)),
        (Metric::DrawRate, None),
        (Metric::Rounds, None),
    ];
    let (scenario, mut wanted) = (&plan.suites[file].scenario, IndexMap::new());
    for matchup in scenario.fights()? {
        let is_named = !scenario.questions().fights.is_empty();
        let (_, setup) = scenario.asked(if is_named { std::slice::from_ref(&matchup.name) } else { &[] })?;
        let mut sides = setup.sides.each_ref().map(|side| side_name(side));
        if sides[0] == sides[1] {
            sides[1] = format!("the other {}", sides[1]);
        }
        let bout = plan.bouts.add(file, scenario, Contest::Fight(setup), &Measure::default());
        for (metric, side) in OF_A_FIGHT {
            let measure =
                side.map_or(metric.words().into(), |side| format!("{} of {}", metric.words(), sides[side]));
            let origin = Origin::Fights(Figure {
                metric,
                terms: vec![Term { bout, side: side.unwrap_or(0), weight: 1.0 }],
            });
            let label = ("fight", matchup.name.clone(), format!("{metric:?} {side:?}"));
            wanted.insert(label, Wanted { measure, scale: Scale::of(metric), origin });
        }
    }
    for name in scenario.questions().days.keys() {
        let (_, day) = scenario.day_called(Some(name))?;
        let party = side_name(&day.party);
        let bout = plan.bouts.add(file, scenario, Contest::Day(day), &Measure::default());
        for metric in [Metric::WinRate, Metric::FallRate, Metric::DeathRate, Metric::Rounds] {
            let origin = Origin::Fights(Figure { metric, terms: vec![Term { bout, side: 0, weight: 1.0 }] });
            let measure = format!("{} of {party}", metric.words());
            wanted.insert(
                ("day", name.clone(), metric.key().into()),
                Wanted { measure, scale: Scale::of(metric), origin },
            );
        }
    }
    for (name, table) in &scenario.questions().tournaments {
        let field = Field::of_table(scenario, table)?;
        for (entrant, figure) in plan.bouts.add_field(file, scenario, &field, Metric::WinRate) {
            let (measure, origin) = (against_the_field(Metric::WinRate, &entrant), Origin::Fights(figure));
            wanted.insert(
                ("tournament", name.clone(), entrant),
                Wanted { measure, scale: Scale::CHANCE, origin },
            );
        }
    }
    for result in plan.checks.iter().filter(|check| check.file == file).flat_map(|check| &check.results) {
        let (origin, limits) = match &result.source {
            Source::Fights(figure, limits) => (Origin::Fights(figure.clone()), limits),
            Source::Chance(chance, limits) => (Origin::Roll(*chance), limits),
            Source::Rating(_) => continue,
        };
        let measure = result.subject.trim_start_matches("the ").trim_end_matches(',').into();
        let label = ("check", result.key.check.clone(), result.key.to_string());
        wanted.insert(label, Wanted { measure, scale: limits.scale, origin });
    }
    Ok(wanted)
}

/// Each roll that both have in a table of the same name, at the TN where it changes most.
fn compare_odds(scenarios: [&Scenario; 2]) -> Result<Vec<Compared>> {
    let exact = Settings { engine: Engine::Exact, ..Settings::default() };
    let compared = |name: &str, measure, chances: [f64; 2]| {
        let [old, new] = chances.map(Estimate::exact);
        Compared { kind: "odds", name: name.into(), measure, scale: Scale::CHANCE, old, new }
    };
    let mut results = Vec::new();
    for name in
        scenarios[1].questions().odds.keys().filter(|name| scenarios[0].questions().odds.contains_key(*name))
    {
        let of_skill = |scenario: &Scenario| {
            Roller::Of(scenario).skill_rolls(&scenario.questions().odds[name].rolls, None)
        };
        let skill_rolls: Vec<_> = Error::gather(scenarios.map(of_skill))?;
        if skill_rolls.iter().any(Option::is_some) {
            for new in skill_rolls[1].iter().flatten() {
                let old = skill_rolls[0].iter().flatten().find(|old| old.name == new.name);
                let measure = format!("chance that {} {}", new.name, new.finding);
                results.extend(old.map(|old| compared(name, measure, [old.chance, new.chance])));
            }
            continue;
        }
        let work_out = |scenario: &Scenario| -> Result<Odds> {
            let table = &scenario.questions().odds[name];
            odds(Question::read(Roller::Of(scenario), table, false)?, &exact, &())
        };
        let tables: Vec<_> = Error::gather(scenarios.map(work_out))?;
        for new in &tables[1].rolls {
            let Some(old) = tables[0].rolls.iter().find(|old| old.name == new.name) else { continue };
            let tns = match old.own_tn.zip(new.own_tn) {
                Some((old, new)) => vec![[old, new]],
                None => tables[1].tns.iter().map(|&tn| [tn; 2]).collect(),
            };
            let compared = tns.into_iter().map(|tns| {
                let measure = format!("chance of {} or more on {}", tns[1], new.name);
                compared(name, measure, [old.chance(tns[0]).value, new.chance(tns[1]).value])
            });
            let size = |result: &Compared| result.change().value.abs();
            results.extend(compared.max_by(|one, other| size(one).total_cmp(&size(other))));
        }
    }
    Ok(results)
}
