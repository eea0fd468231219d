//! What has to be measured for each check.

use super::{
    Suite,
    baseline::Key,
    bouts::{Bouts, Figure, Term},
    planned::{Planned, Source},
    prices::PriceList,
};
use crate::{
    analysis::{measure::find, scores::Metric, settings::Progress, tournament::Field},
    error::{Error, Place, Result},
    scenario::{
        Spanned,
        checks::{FightCheck, Meeting, RollCheck, Subject, TournamentCheck},
        names,
    },
    systems::{Scenario, day::Contest, side_name},
};

pub(crate) struct CheckList<'a> {
    pub suites: &'a [Suite],
    pub checks: Vec<PlannedCheck<'a>>,
    pub bouts: Bouts<'a>,
}

pub(crate) struct PlannedCheck<'a> {
    /// A place among the suites.
    pub file: usize,
    pub name: &'a str,
    pub place: &'a Place,
    pub results: Vec<Planned>,
}

impl<'a> CheckList<'a> {
    pub fn new(suites: &'a [Suite], progress: &dyn Progress) -> Result<Self> {
        let mut plan = Self { suites, checks: Vec::new(), bouts: Bouts::default() };
        for (file, Suite { scenario, .. }) in suites.iter().enumerate() {
            let mut prices = PriceList::new(scenario);
            for (name, check) in &scenario.questions().checks {
                let results = match &check.subject {
                    Subject::Fight(fight) => plan.fight(file, name, fight).map(|result| vec![result]),
                    Subject::Tournament(check) => plan.tournament(file, name, check),
                    Subject::Roll(check) => roll(scenario, name, check).map(|result| vec![result]),
                    Subject::Price(check) => prices.rate(name, check, progress),
                };
                let results = results.map_err(|error| error.at(&check.place))?;
                plan.checks.push(PlannedCheck { file, name, place: &check.place, results });
            }
        }
        Ok(plan)
    }

    fn tournament(&mut self, file: usize, name: &str, check: &TournamentCheck) -> Result<Vec<Planned>> {
        let scenario = &self.suites[file].scenario;
        let field = Field::new(scenario, &scenario.checked_tournament(check)?)?;
        let known = || field.entrants.iter().map(|sheet| sheet.name.as_str());
        let find = |name: &Spanned<String>| {
            names::position(name, known())
                .ok_or_else(|| names::unknown("entrant", name, known()).at(&name.place))
        };
        let excepted: Vec<_> = Error::gather(check.except.iter().map(find))?;
        let figures = self.bouts.add_field(file, scenario, &field, check.metric).into_iter().enumerate();
        let results =
            Vec::from_iter(figures.filter(|(at, _)| !excepted.contains(at)).map(|(_, (entrant, figure))| {
                Planned {
                    subject: format!("the {}", against_the_field(check.metric, &entrant)),
                    key: Key { check: name.into(), of: Some(entrant), metric: check.metric.key().into() },
                    source: Source::Fights(figure, check.limits),
                }
            }));
        if results.is_empty() {
            return Err(Error::new("no entrant is left to check").advise("take some out of `except`"));
        }
        Ok(results)
    }

    fn fight(&mut self, file: usize, name: &str, check: &FightCheck) -> Result<Planned> {
        let scenario = &self.suites[file].scenario;
        let ((contest, other), measure) = (scenario.checked_contests(check)?, &check.measure);
        if measure.of.is_some() {
            for contest in [&contest].into_iter().chain(&other) {
                find(&scenario.prepare_contest(None, contest)?, measure)?;
            }
        }
        let first = side_name(contest.first_side());
        let own = measure.of_a_fighter().unwrap_or_else(|| format!("{} of {first}", measure.metric.words()));
        let mut subject = match (&contest, &check.fight) {
            (Contest::Fight(setup), _) if measure.of.is_some() => {
                format!("the {own} in {first} against {}", side_name(&setup.sides[1]))
            }
            (Contest::Fight(setup), _) => format!("the {own} against {}", side_name(&setup.sides[1])),
            (_, Meeting::Day(day)) => format!("the {own} over the day {}", day.value),
            _ => unreachable!("a day is checked by its name"),
        };
        let mut terms =
            vec![Term { bout: self.bouts.add(file, scenario, contest, measure), side: 0, weight: 1.0 }];
        if let Some(other) = other {
            subject += &format!(", less that of {},", side_name(other.first_side()));
            terms.push(Term { bout: self.bouts.add(file, scenario, other, measure), side: 0, weight: -1.0 });
        }
        let of = measure.of.as_ref().map(|of| of.value.clone());
        let key = Key { check: name.into(), of, metric: measure.metric.key().into() };
        Ok(Planned {
            key,
            subject,
            source: Source::Fights(Figure { metric: measure.metric, terms }, check.limits),
        })
    }
}

fn roll(scenario: &Scenario, name: &str, check: &RollCheck) -> Result<Planned> {
    let (roll, tn) = scenario.checked_roll(check)?;
    Ok(Planned {
        key: Key { check: name.into(), of: None, metric: "chance".into() },
        subject: format!("the chance of {tn} or more on {}", *check.roll),
        source: Source::Chance(roll.distribution().at_least(tn), check.limits),
    })
}

pub(crate) fn against_the_field(metric: Metric, entrant: &str) -> String {
    format!("{} of {entrant} against the field", metric.words())
}
