//! Which value hits a target.

use serde_json::{Value, json};

use super::{
    Detail, Report, Table, Unit,
    chart::Axis,
    figures,
    sweep::{capital, curve, first_side, subject, unit_of},
    text::listed,
};
use crate::analysis::{
    settings::{Engine, Settings},
    sweep::SweepGrid,
    tune::{Target, Tuning},
};

/// The most crossings that are put into words.
const MOST_TOLD: usize = 4;

pub(crate) fn report(
    plan: &SweepGrid,
    target: Target,
    tuning: &Tuning,
    settings: &Settings,
    detail: Detail,
) -> Report {
    let (key, steps) = (&plan.vary.0[0], &tuning.steps);
    let (metric, words, unit, subject) = match target {
        Target::Even => ("score", "score", Unit::Chance, format!("The score of {}", first_side(plan))),
        Target::Figure(metric, _) => (metric.key(), metric.words(), unit_of(metric), subject(plan, metric)),
    };
    let labels = key.labels();
    let label = |at: usize| labels[steps[at].0].as_str();
    let told = |at: usize| format!("{} ({})", label(at), unit.brief(steps[at].1));
    let (name, aim) = (key.key(), unit.of(target.value()));

    let mut report = Report::new("tune", &plan.written.name);
    let closest = told(tuning.closest);
    report.findings.push(if !tuning.brackets.is_empty() {
        let pairs =
            tuning.brackets.iter().take(MOST_TOLD).map(|&[a, b]| format!("{} and {}", told(a), told(b)));
        let pairs = Vec::from_iter(pairs).join(", and again between ");
        format!("{subject} passes {aim} between {name} = {pairs}. The closest is {}.", label(tuning.closest))
    } else if tuning.is_reached() {
        format!("{subject} meets {aim} at {name} = {}.", told(tuning.on_target[0]))
    } else {
        let side = if steps[0].1.value < target.value() { "under" } else { "over" };
        format!("{subject} stays {side} {aim}: no value tried reaches it. The closest is {name} = {closest}.")
    });
    if tuning.is_monotone == Some(false) {
        report
            .findings
            .push(format!("The response is not monotone: it both rises and falls as {name} grows."));
    }
    if tuning.engine != Engine::Exact && !tuning.on_target.is_empty() {
        let unsure = listed(tuning.on_target.iter().take(MOST_TOLD).map(|&at| label(at).to_owned()));
        report.findings.push(format!("More trials would be needed to tell {unsure} from the target."));
    }

    report.method_of_many(tuning.engine, settings);
    if matches!(target, Target::Even) {
        report.notes.push("A score is wins plus half the draws, so 50% is an even fight.".into());
    }
    let step = |at: usize| json!({ "value": label(at), "figure": figures::json(steps[at].1) });
    report.set("fight", plan.written.name.as_str());
    report.set("key", name.as_str());
    report.set("metric", metric);
    report.set("of", plan.measure.of.as_ref().map(|of| of.as_str()));
    report.set("target", target.value());
    report.set("reached", tuning.is_reached());
    report.set("monotone", tuning.is_monotone);
    report.set("closest", step(tuning.closest));
    report.set(
        "brackets",
        Vec::from_iter(tuning.brackets.iter().map(|pair| Value::from(pair.map(step).to_vec()))),
    );
    report.add(
        Table::new("steps", "")
            .plain("value", &name, (0..steps.len()).map(label))
            .estimates("figure", &capital(words), unit, steps.iter().map(|step| step.1))
            .plain("closest", "", (0..steps.len()).map(|at| at == tuning.closest)),
    );
    if detail == Detail::Full {
        let mut key = key.clone();
        key.values = steps.iter().map(|step| key.values[step.0].clone()).collect();
        let measure = Axis::new(capital(words), unit)
            .spanning([target.value()])
            .marked([(target.value(), "target".into())]);
        let figures = Vec::from_iter(steps.iter().map(|step| step.1));
        report.charts.push(curve(
            &key,
            &figures,
            measure,
            plan.written.name.clone(),
            report.findings[0].clone(),
        ));
    }
    report
}
