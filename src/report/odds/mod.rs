//! The chances of rolls.

mod charts;
mod findings;
mod json;
mod tables;

use self::findings::{finding, outcome_finding};
use super::{Detail, Passage, Report, Unit, chart::Series, table::Layout, text::listed};
use crate::analysis::odds::{Odds, Reading, RollOdds};

/// The JSON has every total's chance only if it `is_read`, as that takes longer than all the rest.
pub(crate) fn report(name: &str, odds: &Odds, detail: Detail, json_is_read: bool) -> Report {
    let mut report = Report::new("odds", name);
    let (chances, outcomes) = (tables::chances(odds), tables::outcomes(odds));
    report.findings.push(match outcomes {
        Some(_) => outcome_finding(odds),
        None => finding(odds, &Vec::from_iter(&odds.rolls)),
    });
    if detail == Detail::Full {
        report.charts.push(charts::curves(odds));
        if odds.rolls.len() > 1 {
            // First where the curves cannot show every roll.
            report
                .charts
                .insert(usize::from(odds.rolls.len() <= Series::MOST), charts::heatmap(odds, &chances));
        }
        report.charts.splice(..0, outcomes.as_ref().map(|table| charts::outcomes(odds, table)));
    }
    let shows_tns = outcomes.is_none() || odds.tns_were_asked;
    report.tables.extend(outcomes);
    report.tables.push(if shows_tns { chances } else { chances.layout(Layout::Unseen) });
    if let [roll] = &odds.rolls[..] {
        report.findings.extend(in_brief(roll));
    } else {
        report.tables.push(tables::summary(odds, shows_tns));
        report.tables.push(tables::quantiles(odds));
        let named = odds.tns.iter().filter_map(|&tn| Some(format!("{tn} is {}", odds.tn_name(tn)?)));
        report.notes.extend(
            Some(listed(named)).filter(|names| !names.is_empty()).map(|names| format!("TN {names}.")),
        );
    }
    let raise =
        |raise| format!("Each raise adds {raise} to the TN, and costs the points of chance shown under it.");
    report.notes.extend(odds.raise.filter(|_| shows_tns).map(raise));
    report.passages.extend(readings(odds));
    report.method(odds.engine, odds.seed, odds.trials, "rolls");
    if odds.trials.is_some() && odds.rolls.len() > 1 {
        let chances = report.tables[0].figures("chance").into_iter().flatten();
        let reach = chances
            .map(|chance| (chance.high - chance.value).max(chance.value - chance.low))
            .fold(0.0, f64::max);
        let points = (reach * 10_000.0).ceil() / 100.0;
        report.notes.push(format!("No chance's interval reaches more than {points} points either way."));
    }
    report.set("view", odds.view.key());
    if json_is_read {
        report.set("rolls", Vec::from_iter(odds.rolls.iter().map(|roll| json::roll(odds, roll))));
    }
    report
}

/// What follows the finding about one roll.
fn in_brief(roll: &RollOdds) -> Vec<String> {
    let is_named = roll.dice != roll.name && roll.dice.len() <= 60;
    let dice = if is_named { format!("It is {}, and", roll.dice) } else { "It".into() };
    let [mean, sd] = [Unit::Decimals(2).full(roll.mean), Unit::Decimals(2).of(roll.totals.sd())];
    let [p5, p25, median, p75, p95] = tables::QUANTILES.map(|(share, ..)| roll.totals.quantile(share));
    let mut lines = vec![
        format!("{dice} averages {mean}, with a spread (standard deviation) of {sd}."),
        format!(
            "Its median is {median}; the middle 50% is {p25} to {p75}, and the middle 90% {p5} to {p95}."
        ),
    ];
    if let Reading::Notation { words, .. } = &roll.reading {
        lines.push(format!("How it was read: {words}."));
    }
    lines
}

fn readings(odds: &Odds) -> impl Iterator<Item = Passage> {
    let (mut notations, mut sheets) = (Vec::new(), Vec::new());
    for RollOdds { name, dice, reading, .. } in &odds.rolls {
        match reading {
            Reading::Notation { words, repeats: false } if odds.rolls.len() > 1 => {
                notations.push(format!("{name}: {words}."))
            }
            Reading::Notation { repeats: true, .. } => {
                let first = notations.last_mut().filter(|line| !line.ends_with("likewise."));
                first.into_iter().for_each(|line| *line += " The rest likewise.");
            }
            Reading::Notation { .. } => {}
            Reading::Sheet(reasons) => sheets.push(format!("{name} is {dice}. {reasons}.")),
        }
    }
    let passages = [("How the rolls were read", notations), ("Where the dice come from", sheets)].into_iter();
    passages.filter(|(_, lines)| !lines.is_empty()).map(|(heading, lines)| Passage {
        heading: heading.into(),
        lines,
        is_code: false,
    })
}
