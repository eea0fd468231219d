//! The tables of odds.

use super::findings::target;
use crate::{
    analysis::odds::{Odds, Reading, RollOdds},
    report::{Table, Unit, table::Layout},
    scenario::questions::View,
};

/// Each raise's key and heading.
pub(super) const RAISES: [(&str, &str); 3] =
    [("raise_1_cost", "1st raise"), ("raise_2_cost", "2nd raise"), ("raise_3_cost", "3rd raise")];

/// Each quantile's share, key and heading.
pub(super) const QUANTILES: [(f64, &str, &str); 5] = [
    (0.05, "p5", "5%"),
    (0.25, "p25", "25%"),
    (0.5, "median", "Median"),
    (0.75, "p75", "75%"),
    (0.95, "p95", "95%"),
];

/// What the chances of a view are of.
pub(super) fn measure(view: View) -> &'static str {
    match view {
        View::AtLeast => "Chance of the TN or more",
        View::AtMost => "Chance of the TN or less",
        View::Exactly => "Chance of each total",
    }
}

pub(super) fn reading(roll: &RollOdds) -> &str {
    let (Reading::Notation { words, .. } | Reading::Sheet(words)) = &roll.reading;
    words
}

fn heading(heading: &str, shown: bool) -> &str {
    if shown { heading } else { "" }
}

/// A row for each roll at each TN.
pub(super) fn chances(odds: &Odds) -> Table {
    let rows = Vec::from_iter(odds.rolls.iter().flat_map(|roll| odds.tns.iter().map(move |&tn| (roll, tn))));
    let (rolls, tns) = (rows.iter().map(|&(roll, _)| roll), rows.iter().map(|&(_, tn)| tn));
    let alone = odds.rolls.len() == 1;
    let has_names = odds.tns.iter().any(|&tn| odds.tn_name(tn).is_some());
    let (tn, chance) = match odds.view {
        View::AtLeast => ("TN", "Chance"),
        View::AtMost => ("TN", "Chance of it or less"),
        View::Exactly => (heading("Total", alone), "Chance"),
    };
    let table = Table::new("chances", heading(&format!("{}, in %", measure(odds.view)), !alone))
        .plain("roll", heading("Roll", !alone), rolls.clone().map(|roll| roll.name.as_str()))
        .numbers("mean", "", Unit::Decimals(2), rolls.clone().map(|roll| roll.mean.value))
        .numbers("sd", "", Unit::Decimals(2), rolls.clone().map(|roll| roll.totals.sd()))
        .plain("tn", tn, tns.clone())
        .plain("tn_name", heading("Task", alone && has_names), tns.clone().map(|tn| odds.tn_name(tn)))
        .estimates(
            "chance",
            chance,
            Unit::Chance,
            rows.iter().map(|(roll, tn)| roll.chance_in(odds.view, *tn)),
        );
    let table = with_raises(table, odds, &rows, alone).plain("view", "", tns.map(|_| odds.view.key()));
    let table = with_quantiles(table, rolls.clone(), false).plain("reading", "", rolls.map(reading));
    if alone { table } else { table.layout(Layout::Grid { across: "tn", cell: "chance" }).explored() }
}

/// A row for each roll with each named outcome, if there are any.
pub(super) fn outcomes(odds: &Odds) -> Option<Table> {
    let rows = odds.rolls.iter().flat_map(|roll| odds.outcomes.iter().map(move |outcome| (roll, outcome)));
    let (rolls, alone) = (rows.clone().map(|(roll, _)| roll), odds.rolls.len() == 1);
    let table = Table::new("outcomes", heading("Chance of each outcome, in %", !alone))
        .plain("roll", heading("Roll", !alone), rolls.clone().map(|roll| roll.name.as_str()))
        .numbers("mean", "", Unit::Decimals(2), rolls.clone().map(|roll| roll.mean.value))
        .numbers("sd", "", Unit::Decimals(2), rolls.clone().map(|roll| roll.totals.sd()))
        .plain("outcome", heading("Outcome", alone), rows.clone().map(|(_, outcome)| outcome.name.as_str()))
        .plain("totals", heading("Totals", alone), rows.clone().map(|(_, outcome)| outcome.totals_in_words()))
        .estimates(
            "chance",
            "Chance",
            Unit::Chance,
            rows.map(|(roll, outcome)| roll.chance_of(outcome.totals.clone())),
        );
    let table = with_quantiles(table, rolls.clone(), false).plain("reading", "", rolls.map(reading));
    let table = if alone { table } else { table.layout(Layout::Grid { across: "outcome", cell: "chance" }) };
    (!odds.outcomes.is_empty()).then_some(table)
}

/// A row for each roll, at one TN.
pub(super) fn summary(odds: &Odds, shows_tn: bool) -> Table {
    let (rolls, tn) = (odds.rolls.iter(), odds.main_tn());
    let shows_dice =
        rolls.clone().any(|roll| roll.dice != roll.name) && rolls.clone().all(|roll| roll.dice.len() <= 40);
    let caption = match (shows_tn, odds.view) {
        (false, _) => "Totals".into(),
        (_, View::AtLeast) => format!(
            "Totals, and the chance of TN {tn}{}",
            heading(" with what raises cost", odds.raise.is_some())
        ),
        _ => format!("Totals, and the chance of {}", target(odds, tn)),
    };
    let table = Table::new("rolls", caption)
        .plain("roll", "Roll", rolls.clone().map(|roll| roll.name.as_str()))
        .plain("dice", heading("Dice", shows_dice), rolls.clone().map(|roll| roll.dice.as_str()))
        .numbers("mean", "Mean", Unit::Decimals(2), rolls.clone().map(|roll| roll.mean.value))
        .numbers("sd", "Spread", Unit::Decimals(2), rolls.clone().map(|roll| roll.totals.sd()))
        .plain("tn", "", rolls.clone().map(|_| tn))
        .estimates(
            "chance",
            heading("Chance", shows_tn),
            Unit::Chance,
            rolls.clone().map(|roll| roll.chance_in(odds.view, tn)),
        );
    with_raises(table, odds, &Vec::from_iter(rolls.map(|roll| (roll, tn))), shows_tn)
}

pub(super) fn quantiles(odds: &Odds) -> Table {
    let table = Table::new("quantiles", "Quantiles: this share of rolls come to the total or less").plain(
        "roll",
        "Roll",
        odds.rolls.iter().map(|roll| roll.name.as_str()),
    );
    with_quantiles(table, odds.rolls.iter(), true)
}

fn with_quantiles<'a>(table: Table, rolls: impl Iterator<Item = &'a RollOdds> + Clone, shown: bool) -> Table {
    QUANTILES.into_iter().fold(table, |table, (share, key, name)| {
        table.plain(key, heading(name, shown), rolls.clone().map(|roll| roll.totals.quantile(share)))
    })
}

fn with_raises(table: Table, odds: &Odds, rows: &[(&RollOdds, i64)], shown: bool) -> Table {
    (1..).zip(RAISES).fold(table, |table, (nth, (key, name))| {
        let costs = rows.iter().map(|&(roll, tn)| odds.raise.map(|raise| roll.raise_cost(tn, raise, nth)));
        table.numbers(key, heading(name, shown && odds.raise.is_some()), Unit::Points, costs)
    })
}
