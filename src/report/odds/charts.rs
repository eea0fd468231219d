//! The pictures of odds.

use super::{
    findings::{finding, outcome_finding},
    tables::measure,
};
use crate::{
    analysis::odds::{Odds, RollOdds, span},
    report::{
        Chart, Table, Unit,
        chart::{Axis, Bars, Heatmap, Histogram, Lines, Series, Shading},
    },
    scenario::questions::View,
};

fn across(view: View) -> &'static str {
    if view == View::Exactly { "Total" } else { "Target number (TN)" }
}

pub(super) fn curves(odds: &Odds) -> Chart {
    const MOST_POINTS: i64 = 200;
    let mut rolls: Vec<_> = odds.rolls.iter().collect();
    let mut title = match odds.view {
        View::AtLeast => "Chance of success at each TN",
        View::AtMost => "Chance of rolling each TN or less",
        View::Exactly => measure(View::Exactly),
    }
    .to_string();
    if rolls.len() > Series::MOST {
        title += &format!(", for {} of {} rolls", Series::MOST, rolls.len());
        rolls.sort_by(|one, other| one.mean.value.total_cmp(&other.mean.value));
        rolls = (0..Series::MOST).map(|nth| rolls[nth * (rolls.len() - 1) / (Series::MOST - 1)]).collect();
    }
    let is_each = odds.view == View::Exactly;
    let (low, high) = span(rolls.iter().copied(), if is_each { 0.001 } else { 0.005 });
    // From zero where that is near, so that the axis opens on a round number.
    let (low, high) = if is_each {
        (low, high)
    } else {
        (if (1..high / 4).contains(&low) { 0 } else { low - 1 }, high + 1)
    };
    let step = (high - low) / MOST_POINTS + 1;
    // Where not every total has its point, one stands for a run of them.
    let totals = |tn: i64| if is_each { tn..=tn + step - 1 } else { odds.view.totals(tn) };
    let curve = |roll: &&RollOdds| Series {
        name: roll.name.clone(),
        points: (low..=high)
            .step_by(step as usize)
            .map(|tn| (tn as f64, roll.chance_of(totals(tn))))
            .collect(),
    };
    let series = Vec::from_iter(rolls.iter().map(curve));
    let label = if is_each && step > 1 {
        format!("Chance of each run of {step} totals")
    } else {
        measure(odds.view).into()
    };
    Chart {
        name: "curves".into(),
        title,
        finding: finding(odds, &rolls),
        x: Axis::new(across(odds.view), Unit::Decimals(0))
            .marked(odds.tn_names.iter().map(|(tn, name)| (*tn as f64, name.clone()))),
        y: Axis::new(label, Unit::Chance).spanning([0.0].into_iter().chain((!is_each).then_some(1.0))),
        plot: if is_each && rolls.len() <= 2 {
            Box::new(Histogram { series, width: step as f64 })
        } else {
            Box::new(Lines(series))
        },
    }
}

pub(super) fn heatmap(odds: &Odds, chances: &Table) -> Chart {
    let likeliest =
        || chances.figures("chance").into_iter().flatten().map(|chance| chance.value).fold(0.01, f64::max);
    let shading =
        Shading::Rising(Unit::Chance, [0.0, if odds.view == View::Exactly { likeliest() } else { 1.0 }]);
    let mut heatmap = Heatmap::of(chances, ["roll", "tn", "chance"], measure(odds.view), shading);
    for (column, &tn) in heatmap.columns.iter_mut().zip(&odds.tns) {
        column.extend(odds.tn_name(tn).map(|name| format!("\n{name}")));
    }
    Chart {
        name: "heatmap".into(),
        title: match odds.view {
            View::AtLeast => "Chance of success by roll and TN".into(),
            view => format!("{}, by roll", measure(view)),
        },
        finding: finding(odds, &Vec::from_iter(&odds.rolls)),
        x: Axis::of_names(across(odds.view)),
        y: Axis::of_names("Roll"),
        plot: Box::new(heatmap),
    }
}

pub(super) fn outcomes(odds: &Odds, table: &Table) -> Chart {
    let chart = Chart {
        name: "outcomes".into(),
        title: "Chance of each outcome".into(),
        finding: outcome_finding(odds),
        x: Axis::new("Chance", Unit::Chance),
        y: Axis::of_names("Outcome"),
        plot: Box::new(Bars::of(table, "outcome", "chance")),
    };
    if odds.rolls.len() == 1 {
        return chart;
    }
    let heatmap = Heatmap::of(
        table,
        ["roll", "outcome", "chance"],
        "Chance",
        Shading::Rising(Unit::Chance, [0.0, 1.0]),
    );
    Chart { x: Axis::of_names("Outcome"), y: Axis::of_names("Roll"), plot: Box::new(heatmap), ..chart }
}
