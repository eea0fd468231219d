//! What a fight does as one key or two vary.

use super::{
    Chart, Detail, Report, Table, Unit,
    chart::{Axis, Bars, Heatmap, Lines, Series, Shading},
    duel::side_names,
    figures,
    table::Layout,
};
use crate::{
    analysis::{
        estimate::Estimate,
        scores::Metric,
        settings::{Engine, Settings},
        sweep::{Sweep, SweepGrid},
    },
    scenario::variation::Variation,
};

/// The columns that hold each key's value.
const VALUES: [&str; 2] = ["value", "second_value"];

pub(crate) fn report(
    name: &str,
    plan: &SweepGrid,
    sweep: &Sweep,
    settings: &Settings,
    detail: Detail,
) -> Report {
    let metric = plan.measure.metric;
    let (keys, cells, unit) = (&plan.vary.0, 0..sweep.cells.len(), unit_of(metric));
    let changes = Vec::from_iter(cells.clone().map(|cell| sweep.change(cell, metric)));
    let mut report = Report::new("sweep", name);
    report.findings.push(finding(plan, sweep, metric));
    report.method_of_many(sweep.engine, settings);
    report.set("fight", plan.written.name.as_str());
    report.set("keys", Vec::from_iter(keys.iter().map(Variation::key)));
    report.set("metric", metric.key());
    report.set("of", plan.measure.of.as_ref().map(|of| of.as_str()));
    report.set("as_written", figures::json(sweep.written.get(metric)));

    let is_grid = keys.len() == 2;
    let caption = match is_grid {
        true => {
            let scale = if metric.is_rate() { ", in percent," } else { "" };
            format!("{}{scale} with {} across", capital(metric.words()), keys[1].key())
        }
        false => String::new(),
    };
    let shown = |is_shown: bool, heading: &str| if is_shown { capital(heading) } else { String::new() };
    let mut table = Table::new("cells", caption);
    for (at, key) in keys.iter().enumerate() {
        let (labels, heading) =
            (key.labels(), if at == 0 { key.path[key.path.len() - 1].clone() } else { String::new() });
        table = table.plain(
            VALUES[at],
            &heading,
            cells.clone().map(|cell| labels[plan.vary.picks(cell)[at]].as_str()),
        );
    }
    for each in Metric::USUAL.into_iter().chain(Some(metric).filter(|own| !Metric::USUAL.contains(own))) {
        let figures = sweep.cells.iter().map(|outcome| outcome.get(each));
        table = table.estimates(each.key(), &shown(each == metric, each.words()), unit_of(each), figures);
    }
    let (change, heading) =
        if metric.is_rate() { (Unit::Points, "change, in points") } else { (unit, "change") };
    let verdict = |change: &Estimate| match change.excludes_zero() {
        true if change.value > 0.0 => "higher",
        true => "lower",
        false => "no difference",
    };
    table = table
        .estimates("change", &shown(!is_grid, heading), change, changes.iter().copied())
        .plain("verdict", &shown(!is_grid, "verdict"), changes.iter().map(verdict))
        .layout(if is_grid { Layout::Grid { across: VALUES[1], cell: metric.key() } } else { Layout::Rows });

    report.notes.push(format!(
        "As written, the {} is {}.",
        metric.words(),
        unit.full(sweep.written.get(metric))
    ));
    if sweep.engine != Engine::Exact && !is_grid {
        report
            .notes
            .push("The intervals on the changes are widened, so that all of them hold at once.".into());
    }
    if detail == Detail::Full {
        let figures = Vec::from_iter(sweep.cells.iter().map(|outcome| outcome.get(metric)));
        let (title, finding) = (plan.written.name.clone(), report.findings[0].clone());
        let measure = Axis::new(capital(metric.words()), unit);
        report.charts.push(match is_grid {
            true => heatmap(&table, keys, &figures, metric, title, finding),
            false => {
                let written = (sweep.written.get(metric).value, "as written".into());
                curve(&keys[0], &figures, measure.marked([written]), title, finding)
            }
        });
    }
    report.add(table);
    report
}

fn finding(plan: &SweepGrid, sweep: &Sweep, metric: Metric) -> String {
    let (subject, unit) = (subject(plan, metric), unit_of(metric));
    let figure = |cell: usize| unit.brief(sweep.cells[cell].get(metric));
    let keys = Vec::from_iter(plan.vary.0.iter().map(Variation::key)).join(" and ");
    match sweep.extremes(metric) {
        Some([least, most]) => format!(
            "{subject} runs from {} with {} to {} with {}.",
            figure(least),
            plan.describe(least),
            figure(most),
            plan.describe(most)
        ),
        None if sweep.cells.len() == 1 => format!("{subject} is {} with {}.", figure(0), plan.describe(0)),
        None if sweep.engine == Engine::Exact => {
            format!("{subject} stays at {}: varying {keys} makes no difference.", figure(0))
        }
        None => format!(
            "{subject} stays at about {}: varying {keys} makes no difference that these trials can show.",
            figure(0)
        ),
    }
}

/// What is measured, as a sentence begins.
pub(super) fn subject(plan: &SweepGrid, metric: Metric) -> String {
    match metric {
        _ if let Some(own) = plan.measure.of_a_fighter() => format!("The {own}"),
        Metric::WinRate | Metric::DeathRate | Metric::FallRate => {
            format!("The {} of {}", metric.words(), first_side(plan))
        }
        _ => format!("The {}", metric.words()),
    }
}

/// Its name, unless a key changes who is on it.
pub(super) fn first_side(plan: &SweepGrid) -> String {
    if plan.changes_first_side() { "the first side".into() } else { side_names(&plan.written)[0].clone() }
}

pub(super) fn unit_of(metric: Metric) -> Unit {
    if metric.is_rate() { Unit::Chance } else { Unit::Decimals(2) }
}

pub(super) fn capital(words: &str) -> String {
    words[..1].to_uppercase() + &words[1..]
}

/// A line for numbers, and a bar for each of any other values.
pub(super) fn curve(
    key: &Variation,
    figures: &[Estimate],
    measure: Axis,
    title: String,
    finding: String,
) -> Chart {
    let labels = key.labels();
    let are_numbers = labels.len() > 1 && labels.iter().all(|label| label.parse::<f64>().is_ok());
    let Some(positions) = key.positions().filter(|_| are_numbers) else {
        let plot = Box::new(Bars(labels.into_iter().zip(figures.iter().copied()).collect()));
        return Chart {
            name: "curve".into(),
            title,
            finding,
            x: measure,
            y: Axis::of_names(key.key()),
            plot,
        };
    };
    let decimals = if positions.iter().all(|position| position.fract() == 0.0) { 0 } else { 2 };
    let mut points = Vec::from_iter(positions.into_iter().zip(figures.iter().copied()));
    points.sort_by(|one, other| one.0.total_cmp(&other.0));
    let plot = Box::new(Lines(vec![Series { name: String::new(), points }]));
    Chart {
        name: "curve".into(),
        title,
        finding,
        x: Axis::new(key.key(), Unit::Decimals(decimals)),
        y: measure,
        plot,
    }
}

fn heatmap(
    table: &Table,
    keys: &[Variation],
    figures: &[Estimate],
    metric: Metric,
    title: String,
    finding: String,
) -> Chart {
    let values = || figures.iter().map(|figure| figure.value);
    let shading = match metric {
        Metric::WinRate => Shading::Diverging(Unit::Chance, [0.0, 1.0]),
        _ => Shading::Rising(
            unit_of(metric),
            [values().fold(f64::MAX, f64::min), values().fold(0.0, f64::max)],
        ),
    };
    Chart {
        name: "heatmap".into(),
        title,
        finding,
        x: Axis::of_names(keys[1].key()),
        y: Axis::of_names(keys[0].key()),
        plot: Box::new(Heatmap::of(
            table,
            [VALUES[0], VALUES[1], metric.key()],
            capital(metric.words()),
            shading,
        )),
    }
}
