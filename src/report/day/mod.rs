//! How a party gets through a day.

mod course;
pub(crate) mod story;

use indexmap::IndexMap;

use super::{Detail, Report, Table, Unit, duel::fighters, figures, text::listed};
use crate::{
    analysis::day::{Day, DayFight, Reached},
    engine::day::Day as Plan,
    systems::Matchup,
};

pub(crate) fn report(matchup: &Matchup, day: &Day, detail: Detail) -> Report {
    let plan = matchup.rules.day().expect("only a day is reported so");
    let mut report = Report::new("day", &matchup.name);
    report.findings.push(finding(plan, day));
    if day.death_rate.value > 0.0 && day.fighters.len() > 1 {
        let [falls, dies] = [day.fall_rate, day.death_rate].map(|rate| Unit::Chance.brief(rate));
        report.findings.push(format!("Someone falls in {falls} of days, and someone dies in {dies}."));
    }
    let cautions = plan.steps.iter().flat_map(|step| step.stage.rules.cautions());
    report.findings.extend(indexmap::IndexSet::<String>::from_iter(cautions));
    report.method(day.engine, Some(day.seed), Some(day.trials), "days");
    report.set("day", matchup.name.as_str());
    let whole = [
        ("win_rate", day.win_rate),
        ("draw_rate", day.draw_rate),
        ("fall_rate", day.fall_rate),
        ("death_rate", day.death_rate),
        ("rounds", day.rounds),
    ];
    whole.into_iter().for_each(|(key, figure)| report.set(key, figures::json(figure)));

    let table = fights(&day.fights);
    let mut records = table.records();
    for (record, fight) in records.iter_mut().zip(&day.fights) {
        let sides = fight
            .when_reached
            .as_ref()
            .map(|reached| reached.fighters.each_ref().map(|side| fighters::json(side)));
        [record["party"], record["foes"]] = sides.unwrap_or_default();
    }
    report.set("fights", records);
    report.tables.push(table);
    report.set("fighters", fighters::json(&day.fighters));
    fighters::add(&mut report, &Vec::from_iter(&day.fighters), "Wounds at the end", "day");
    report.notes.push(
        "\"Gets through\" counts from the start of the day. The columns after it are of the days that reach the fight, \
         and wounds at the end are of the days that are finished."
            .into(),
    );
    course::add(&mut report, plan, day, detail);
    report
}

fn fights(fights: &[DayFight]) -> Table {
    let reached =
        |figure: fn(&Reached) -> _| fights.iter().map(move |fight| fight.when_reached.as_ref().map(figure));
    Table::new("fights", "")
        .plain("number", "", 1..=fights.len() as u32)
        .plain("name", "Fight", fights.iter().map(|fight| fight.name.as_str()))
        .estimates("win_rate", "Gets through", Unit::Chance, fights.iter().map(|fight| fight.win_rate))
        .estimates("end_rate", "", Unit::Chance, fights.iter().map(|fight| fight.end_rate))
        .estimates("win_rate_when_reached", "Wins", Unit::Chance, reached(|fight| fight.win_rate))
        .briefly()
        .estimates("draw_rate", "", Unit::Chance, reached(|fight| fight.draw_rate))
        .estimates("fall_rate", "Someone falls", Unit::Chance, reached(|fight| fight.fall_rate))
        .briefly()
        .estimates("rounds", "Rounds", Unit::Decimals(1), reached(|fight| fight.rounds))
        .briefly()
}

/// What a referee needs to know, in three sentences.
fn finding(plan: &Plan, day: &Day) -> String {
    let who = if let [alone] = &day.fighters[..] { &alone.name } else { "The party" };
    let mut sentences = vec![format!("{who} finishes {} of days.", Unit::Chance.brief(day.win_rate))];
    let ends = |fight: &DayFight| fight.end_rate.value;
    let worst = day.fights.iter().enumerate().max_by(|one, other| ends(one.1).total_cmp(&ends(other.1)));
    if let Some((at, worst)) = worst.filter(|(_, worst)| ends(worst) > 0.0 && day.fights.len() > 1) {
        let how_many = match ends(worst) / day.fights.iter().map(ends).sum::<f64>() {
            1.0.. => "all the rest",
            0.95.. => "nearly all the rest",
            share if share > 0.5 => "most of the rest",
            _ => "more of the rest than any other",
        };
        sentences.push(format!("Fight {} ({}) ends {how_many}.", at + 1, worst.name));
    }
    let fallen = fighters::most_fallen(&day.fighters, "days")
        .unwrap_or_else(|| "Nobody fell in any day played".into());
    sentences.push(match spending(plan, day) {
        Some(spent) => format!("{fallen}, and a day uses up {spent}."),
        None => format!("{fallen}."),
    });
    sentences.join(" ")
}

/// Of the supplies that outlast a fight, the few of which the party spends most.
fn spending(plan: &Plan, day: &Day) -> Option<String> {
    const MOST_TOLD: usize = 3;
    let mut totals = IndexMap::<&str, f64>::new();
    for (name, spent) in day.fighters.iter().flat_map(|fighter| &fighter.spent) {
        *totals.entry(name).or_default() += spent.map_or(0.0, |spent| spent.value);
    }
    let stores = plan.stores();
    totals.retain(|name, spent| *spent >= 0.05 && stores.contains_key(name));
    totals.sort_by(|_, one, _, other| other.total_cmp(one));
    let told = totals.iter().take(MOST_TOLD).map(|(name, spent)| format!("{spent:.1} × {name}"));
    (!totals.is_empty()).then(|| listed(told))
}
