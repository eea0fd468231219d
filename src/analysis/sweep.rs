//! What if this number varied?

use super::{
    estimate::Estimate,
    measure::find,
    scores::{Measure, Metric, Outcome, engine_of, in_parallel},
    settings::{Engine, Progress, Settings},
};
use crate::{
    error::{Error, Result},
    scenario::{
        self, Node, Spanned, Value, Within,
        questions::{self, Fight, LARGEST_SIDE},
        variation::{MOST_VALUES, Variation, Variations, label},
    },
    systems::{Matchup, Member, Scenario, day::Contest, wares::node},
};

pub(crate) const MOST_CELLS: usize = MOST_VALUES;

/// `count.bandit` is how many bandits fight. It is no key of the file.
pub(crate) const COUNT: &str = "count";

/// Which fight is played. It is found again in each cell, since a key may change it.
pub(crate) enum Subject {
    /// As on the command line: nothing, the name of a fight or a day, or two sides.
    Typed(Vec<String>),
    Written(Box<Fight>),
}

/// A sweep that has been read and found sound.
pub(crate) struct SweepGrid<'a> {
    scenario: &'a Scenario,
    /// Its keys, less the gear that no cell uses, which would otherwise be read again for each.
    lean: Node,
    subject: Subject,
    pub vary: Variations,
    pub measure: Measure,
    /// The fight with nothing changed.
    pub written: Matchup,
}

impl<'a> SweepGrid<'a> {
    pub fn new(scenario: &'a Scenario, subject: Subject, vary: Variations) -> Result<Self> {
        if !(1..=2).contains(&vary.0.len()) {
            return Err(Error::new(format!("a sweep varies one key or two, not {}", vary.0.len()))
                .advise("to fix another key at one value, use --set"));
        }
        let cells = vary.combinations();
        if cells > MOST_CELLS {
            return Err(Error::new(format!("{cells} cells are more than the limit of {MOST_CELLS}"))
                .advise("take longer steps, as in 0..100:5"));
        }
        let (name, contest) = subject.find(scenario)?;
        let written = scenario.prepare_contest(name, &contest)?;
        let mentioned = vary.0.iter().flat_map(|each| {
            each.path.iter().map(|key| node(Value::Text(key.clone()))).chain(each.values.iter().cloned())
        });
        let lean = scenario.without_idle_gear(&node(Value::List(mentioned.collect())));
        let plan = Self { written, scenario, lean, subject, vary, measure: Measure::default() };
        // A wrong key or a range that runs too far shows at the ends, before any long work.
        for cell in [0, cells - 1] {
            let scenario = plan.varied(scenario.root(), cell);
            let matchup =
                scenario.and_then(|it| it.refuse_misspelt().and_then(|()| plan.fight_in(&it, cell)));
            matchup.map_err(|error| plan.within(cell, error))?;
        }
        Ok(plan)
    }

    pub fn measuring(self, measure: Measure) -> Result<Self> {
        find(&self.written, &measure)?;
        Ok(Self { measure, ..self })
    }

    /// One of the scenario's `[sweeps]`.
    pub fn of_table(scenario: &'a Scenario, table: &Spanned<questions::Sweep>) -> Result<Self> {
        let subject = match (&table.fight, &table.sides) {
            (fight, sides) if let Some(day) = &table.day => {
                if fight.is_some() || sides.is_some() {
                    return Err(Error::new("give `day` or a fight, not both").at(&day.place));
                }
                Subject::Typed(vec![
                    scenario.day_called(Some(day)).map_err(|error| error.at(&day.place))?.0.into(),
                ])
            }
            (Some(name), Some(_)) => Err(Error::new("give `fight` or `sides`, not both").at(&name.place))?,
            (Some(name), None) => {
                scenario.asked(std::slice::from_ref(&name.value)).map_err(|error| error.at(&name.place))?;
                Subject::Typed(vec![name.value.clone()])
            }
            (None, Some(sides)) => Subject::Written(Fight::between(sides.clone()).into()),
            (None, None) => Subject::Typed(Vec::new()),
        };
        let plan = Self::new(scenario, subject, table.vary.clone());
        plan.and_then(|plan| plan.measuring(Measure::new(table.metric, table.of.clone())?))
            .map_err(|error| error.at(&table.place))
    }

    /// "rules.soak = 2 and count.bandit = 3".
    pub fn describe(&self, cell: usize) -> String {
        let settings = self.vary.nth(cell).map(|(each, value)| format!("{} = {}", each.key(), label(value)));
        Vec::from_iter(settings).join(" and ")
    }

    pub fn changes_first_side(&self) -> bool {
        let ends = [0, self.vary.combinations() - 1];
        ends.iter()
            .any(|&cell| self.matchup(cell).is_ok_and(|matchup| matchup.sides[0] != self.written.sides[0]))
    }

    fn cell<T>(&self, cell: usize, ask: impl FnOnce(&Matchup) -> Result<T>) -> Result<T> {
        self.matchup(cell).and_then(|matchup| ask(&matchup)).map_err(|error| self.within(cell, error))
    }

    fn within(&self, cell: usize, error: Error) -> Error {
        error.within(format_args!("with {}", self.describe(cell)))
    }

    /// A mistake is told of the whole scenario, so that its advice knows every item.
    fn matchup(&self, cell: usize) -> Result<Matchup> {
        let from = |root| self.fight_in(&self.varied(root, cell)?, cell);
        from(&self.lean).or_else(|_| from(self.scenario.root()))
    }

    /// The scenario that has these keys, with a cell's values put in.
    fn varied(&self, root: &Node, cell: usize) -> Result<Scenario> {
        let mut root = root.clone();
        for (each, value) in self.vary.nth(cell).filter(|(each, _)| each.path[0] != COUNT) {
            scenario::put(&mut root, &each.path, value.clone(), &each.place)?;
        }
        self.scenario.reread(root)
    }

    fn fight_in(&self, scenario: &Scenario, cell: usize) -> Result<Matchup> {
        let (name, mut contest) = self.subject.find(scenario)?;
        for (each, value) in self.vary.nth(cell).filter(|(each, _)| each.path[0] == COUNT) {
            recount(&mut contest, each, value, scenario).map_err(|error| error.at(&each.place))?;
        }
        scenario.prepare_contest(name, &contest)
    }
}

impl Subject {
    fn find<'a>(&self, scenario: &'a Scenario) -> Result<(Option<&'a str>, Contest)> {
        match self {
            Self::Typed(sides) => scenario.contest(sides),
            Self::Written(fight) => Ok((None, Contest::Fight(scenario.setup(fight)?))),
        }
    }
}

/// Sets how many of a fighter there are: among the foes if any are, and in a day those of the last such fight, unless
/// the key gives a fight's number, as `count.2.bandit` does.
fn recount(contest: &mut Contest, variation: &Variation, count: &Node, scenario: &Scenario) -> Result<()> {
    let (is_day, mut party) = (matches!(contest, Contest::Day(_)), contest.first_side().to_vec());
    let mut fights = contest.fights_mut();
    let (name, is_numbered) = match &variation.path[1..] {
        [name] => (name, false),
        [number, name] if is_day => {
            let number = number.parse().ok().filter(|number: &usize| (1..=fights.len()).contains(number));
            let number = number.ok_or_else(|| {
                Error::new(format!("this day's fights are numbered from 1 to {}", fights.len()))
            })?;
            fights = vec![fights.swap_remove(number - 1)];
            (name, true)
        }
        _ => return Err(Error::new("whose count?").advise("name one fighter, as in count.bandit")),
    };
    let name = scenario.sheet(&Spanned { value: name.clone(), place: variation.place.clone() })?.name;
    let count = count.read::<Within<0, LARGEST_SIDE>>()?.0 as usize;
    let has_some = |side: &[Member]| side.iter().any(|member| member.sheet.name == name);
    if let Some(fight) = fights.into_iter().rfind(|fight| has_some(&fight.sides[1])) {
        return set_count(&mut fight.sides[1], &name, count);
    }
    if is_numbered || !has_some(&party) {
        let advice = if is_day {
            "put one among the foes of a step"
        } else {
            "name two sides, with it on one of them"
        };
        let place = if is_day && !is_numbered { "day" } else { "fight" };
        return Err(Error::new(format!("`{name}` is not in this {place}")).advise(advice));
    }
    set_count(&mut party, &name, count)?;
    contest.replace_first_side(party);
    Ok(())
}

fn set_count(side: &mut Vec<Member>, name: &str, count: usize) -> Result<()> {
    let mut left = count;
    for member in side.iter_mut().filter(|member| member.sheet.name == name) {
        member.count = std::mem::take(&mut left);
    }
    side.retain(|member| member.count > 0);
    match side.iter().map(|member| member.count).sum::<usize>() {
        size if (1..=LARGEST_SIDE as usize).contains(&size) => Ok(()),
        size => Err(Error::new(format!("a side has from 1 to {LARGEST_SIDE} fighters, not {size}"))),
    }
}

pub(crate) struct Sweep {
    pub engine: Engine,
    /// With nothing changed.
    pub written: Outcome,
    /// One for each combination of values, in their order.
    pub cells: Vec<Outcome>,
}

pub(crate) fn sweep(plan: &SweepGrid, settings: &Settings, progress: &dyn Progress) -> Result<Sweep> {
    let count = plan.vary.combinations();
    let play = |matchup: &Matchup| Outcome::measuring(matchup, &plan.measure, settings);
    let job =
        |nth: usize| nth.checked_sub(1).map_or_else(|| play(&plan.written), |cell| plan.cell(cell, play));
    let mut cells = in_parallel(count + 1, progress, job)?;
    Ok(Sweep { engine: engine_of(&cells), written: cells.remove(0), cells })
}

impl Sweep {
    /// How far a cell is from the fight as written. The intervals of all the cells hold together.
    pub fn change(&self, cell: usize, metric: Metric) -> Estimate {
        self.cells[cell].get(metric).minus(self.written.get(metric)).among(self.cells.len())
    }

    /// The cells with the least figure and the greatest, unless no two clearly differ.
    pub fn extremes(&self, metric: Metric) -> Option<[usize; 2]> {
        let figure = |cell: usize| self.cells[cell].get(metric);
        let order = |&one: &usize, &other: &usize| figure(one).value.total_cmp(&figure(other).value);
        let cells = 0..self.cells.len();
        let (least, most) = (cells.clone().min_by(order)?, cells.rev().max_by(order)?);
        figure(most)
            .minus(figure(least))
            .among(self.cells.len().pow(2))
            .excludes_zero()
            .then_some([least, most])
    }
}
