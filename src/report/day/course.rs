//! The party's wounds and supplies, step by step through a day.

use crate::{
    analysis::{
        day::{Day, Spread, State},
        estimate::Estimate,
    },
    engine::day::Day as Plan,
    report::{
        Chart, Detail, Report, Table, Unit,
        chart::{Axis, Series, Spreads},
        table::Layout,
    },
};

const KEY: &str = "Marks are means and bars hold eight days in ten, of the days that get that far.";

/// One figure at the start of the day, and after each step that any day gets through.
struct Course<'a> {
    name: &'a str,
    /// The wounds that fell, or a supply as the day starts.
    full: u32,
    is_supply: bool,
    spreads: Vec<Spread>,
}

pub(super) fn add(report: &mut Report, plan: &Plan, day: &Day, detail: Detail) {
    let states = Vec::from_iter(day.states.iter().map_while(Option::as_ref));
    let course = |name, full, is_supply, start, figure: &dyn Fn(&State) -> Spread| {
        let later = states.iter().map(|state| figure(state));
        Course { name, full, is_supply, spreads: [Spread::fixed(start)].into_iter().chain(later).collect() }
    };
    let each = Vec::from_iter(plan.party.iter().enumerate().map(|(who, each)| {
        course(each.name.as_str(), each.beaten_at.0, false, each.starting_wounds.0, &|state| {
            state.wounds[who]
        })
    }));
    let (full, start) = plan
        .party
        .iter()
        .fold((0, 0), |sum, each| (sum.0 + each.beaten_at.0, sum.1 + each.starting_wounds.0));
    let party = course("the party", full, false, start, &|state| state.party_wounds);
    let mut stores = Vec::from_iter(
        plan.stores()
            .into_iter()
            .enumerate()
            .map(|(at, (name, start))| course(name, start, true, start, &|state| state.stores[at])),
    );
    let moments =
        Vec::from_iter(["Start".to_owned()].into_iter().chain(step_names(plan)).take(states.len() + 1));
    report.add(table(&moments, &Vec::from_iter([&party].into_iter().chain(&each).chain(&stores))));
    if detail == Detail::Brief {
        return;
    }

    stores.retain(|store| store.least_share() < 1.0);
    stores.sort_by(|one, other| one.least_share().total_cmp(&other.least_share()));
    let last = party.share(party.spreads[states.len()]).value;
    let finding = match states.len() {
        0 => "No day got through the first fight.".into(),
        _ => format!("The party is left with {:.0}% of its health. {KEY}", 100.0 * last),
    };
    let chart = |name: &str, title: &str, finding: String, courses: Vec<&Course>| {
        let series = courses.into_iter().take(Series::MOST).map(|course| Series {
            name: if course.is_supply { course.name.into() } else { format!("health of {}", course.name) },
            points: (0..)
                .map(f64::from)
                .zip(course.spreads.iter().map(|&spread| course.share(spread)))
                .collect(),
        });
        Chart {
            name: name.into(),
            title: title.into(),
            finding,
            x: Axis::of_names("After each step"),
            y: Axis::new("Share left", Unit::Chance).spanning([0.0, 1.0]),
            plot: Box::new(Spreads {
                moments: moments.iter().map(|name| name.replace(": ", "\n")).collect(),
                series: series.collect(),
            }),
        }
    };
    // Each fighter has a line of their own in the first chart if there is room.
    let are_all_shown = each.len() + stores.len() <= Series::MOST;
    let health = if are_all_shown { Vec::from_iter(&each) } else { vec![&party] };
    let courses = health.into_iter().chain(&stores).collect();
    report.charts.push(chart("course", "Health and supplies through the day", finding, courses));
    if !are_all_shown && each.len() > 1 {
        report.charts.push(chart(
            "health",
            "Each fighter's health through the day",
            KEY.into(),
            each.iter().collect(),
        ));
    }
}

fn table(moments: &[String], courses: &[&Course]) -> Table {
    let rows = || {
        let steps = (0_u32..).zip(moments);
        steps.flat_map(|(at, name)| {
            courses.iter().map(move |course| (at, name, *course, course.spreads[at as usize]))
        })
    };
    let amounts = Unit::Decimals(1);
    Table::new("course", "")
        .plain("step", "", rows().map(|row| row.0))
        .plain("after", "", rows().map(|row| row.1.as_str()))
        .plain("kind", "", rows().map(|row| if row.2.is_supply { "left" } else { "wounds" }))
        .plain("of", "", rows().map(|row| row.2.name))
        .numbers("mean", "", amounts, rows().map(|row| row.3.mean))
        .numbers("percentile_10", "", amounts, rows().map(|row| row.3.ends[0]))
        .numbers("percentile_90", "", amounts, rows().map(|row| row.3.ends[1]))
        .layout(Layout::Unseen)
}

impl Course<'_> {
    /// What is left, as a share of the whole.
    fn share(&self, Spread { mean, ends }: Spread) -> Estimate {
        let [value, one, other] = [mean, ends[0], ends[1]].map(|amount| {
            let share = amount / f64::from(self.full);
            if self.is_supply { share } else { 1.0 - share }
        });
        Estimate { value, low: one.min(other), high: one.max(other) }
    }

    fn least_share(&self) -> f64 {
        self.spreads.iter().map(|&spread| self.share(spread).value).fold(1.0, f64::min)
    }
}

/// "Fight 2: ogre", or "Rest: short".
pub(super) fn step_names(plan: &Plan) -> Vec<String> {
    let mut fights = 0;
    let each = plan.steps.iter().map(|step| {
        fights += usize::from(step.is_fight());
        if step.is_fight() {
            format!("Fight {fights}: {}", step.stage.name)
        } else {
            format!("Rest: {}", step.stage.name)
        }
    });
    each.collect()
}
