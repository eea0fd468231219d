//! A check's results in sentences.

use crate::{
    analysis::{
        check::{Answer, Checked, Judged, Reading, Verdict, baseline::Accepted},
        estimate::Estimate,
    },
    report::{Unit, figures},
    scenario::checks::{Limits, Scale},
};

/// More sentences than this about one check would bury the other checks.
const MOST_SENTENCES: usize = 5;

/// What is wrong with a check, worst first; nothing if it passed.
pub(super) fn complaints(check: &Checked) -> Vec<String> {
    let mut results = Vec::from_iter(check.results.iter().filter(|result| result.verdict != Verdict::Passed));
    results.sort_by_key(|result| std::cmp::Reverse(result.verdict));
    let mut sentences = Vec::from_iter(results.iter().take(MOST_SENTENCES).map(|result| sentence(result)));
    let others = results.iter().skip(MOST_SENTENCES).filter_map(|result| result.key.of.clone());
    if results.len() > MOST_SENTENCES {
        sentences.push(format!("also {}.", some_of(others.collect())));
    }
    sentences
}

/// A list that stays short.
pub(crate) fn some_of(items: Vec<String>) -> String {
    const MOST: usize = 12;
    crate::report::text::listed_up_to(MOST, items)
}

pub(crate) fn sentence(result: &Judged) -> String {
    let subject = &result.subject;
    match (&result.answer, &result.accepted) {
        (Answer::Figure(reading, limits), accepted) => {
            let accepted = accepted.as_ref().and_then(Accepted::number);
            format!("{subject} is {}{}.", value(&result.answer), standing(reading, limits, accepted))
        }
        (Answer::Rating(rating), Some(Accepted::Words(old))) if result.verdict == Verdict::Drifted => {
            format!("{subject} is {}; it was accepted as {old}.", rating.words)
        }
        (Answer::Rating(rating), _) if result.verdict == Verdict::Undecided => format!(
            "{subject} has no verdict, and might be forbidden. {} To pass it over, list it under `except`.",
            rating.reason
        ),
        (Answer::Rating(rating), _) => format!("{subject} is {}. {}", rating.words, rating.reason),
    }
}

/// The rest of a sentence that has given a figure.
fn standing(reading: &Reading, limits: &Limits, accepted: Option<f64>) -> String {
    let (Reading { figure, judgment, .. }, scale) = (*reading, limits.scale);
    let tolerance = amount(scale, &typed(scale, limits.tolerance));
    let drift = || {
        let accepted = accepted.unwrap_or(figure.value);
        let (change, way) = (figure.value - accepted, if figure.value > accepted { "up" } else { "down" });
        let decimals = decimals(scale, (change.abs() - limits.tolerance).abs());
        let change = amount(scale, &Unit::Decimals(decimals).of(factor(scale) * change.abs()));
        format!("{way} {change} from the accepted {}", written(scale, Estimate::exact(accepted), 2))
    };
    let doubt = match judgment.verdict() {
        Verdict::Passed => return format!(", within its bound of {}", bound(limits)),
        Verdict::Drifted => return format!(", {}; the tolerance is {tolerance}", drift()),
        Verdict::Failed => {
            let way =
                if limits.at_least.is_some_and(|least| figure.value < least) { "under" } else { "over" };
            let gap = gap(figure.value, limits);
            let gap = amount(scale, &Unit::Decimals(decimals(scale, gap)).of(factor(scale) * gap));
            return format!(", {gap} {way} its bound of {}", bound(limits));
        }
        _ if judgment.is_in_bound.is_none() => {
            format!("too close to call against its bound of {}", bound(limits))
        }
        _ if !judgment.is_precise => format!("too rough to accept with a tolerance of {tolerance}"),
        _ => format!("{}: too close to call against the tolerance of {tolerance}", drift()),
    };
    let remedy = match reading.trials_needed {
        Some(trials) if judgment.is_in_bound.is_some() && !judgment.is_precise => {
            format!("--trials {} would settle it, as would a larger `tolerance`", figures::count(trials))
        }
        Some(trials) => {
            format!("If that value is the true one, --trials {} would settle it", figures::count(trials))
        }
        None => "No number of trials would settle a value that lies on the line: move the line".into(),
    };
    let trials = reading.trials.unwrap_or_default();
    format!(
        " after {} trial{}, {doubt}. {remedy}",
        figures::count(trials),
        if trials == 1 { "" } else { "s" }
    )
}

/// With as many decimals as it takes to tell an exact figure from its bound.
pub(crate) fn value(answer: &Answer) -> String {
    match answer {
        Answer::Rating(rating) => rating.words.clone(),
        Answer::Figure(Reading { figure, trials: Some(_), .. }, limits) => written(limits.scale, *figure, 2),
        Answer::Figure(Reading { figure, .. }, limits) => {
            written(limits.scale, *figure, decimals(limits.scale, gap(figure.value, limits)))
        }
    }
}

/// "60% to 90%", "at least 5 points".
pub(super) fn bound(&Limits { scale, at_least, at_most, .. }: &Limits) -> String {
    let is_percentage = scale == Scale::CHANCE;
    let end =
        |end: f64| if is_percentage { typed(scale, end) + "%" } else { amount(scale, &typed(scale, end)) };
    match (at_least, at_most) {
        (Some(least), Some(most)) if is_percentage => format!("{} to {}", end(least), end(most)),
        (Some(least), Some(most)) => format!("{} to {}", typed(scale, least), end(most)),
        (Some(least), None) => format!("at least {}", end(least)),
        (None, most) => format!("at most {}", end(most.unwrap_or(f64::INFINITY))),
    }
}

/// A figure with its unit and any range: "44.26%", "+2.10 points (1.90 to 2.30)".
pub(crate) fn written(scale: Scale, figure: Estimate, decimals: usize) -> String {
    if scale == Scale::CHANCE {
        let is_exact = figure.low == figure.high;
        return if is_exact { figures::percentage(figure, decimals) } else { Unit::Chance.full(figure) };
    }
    let [value, low, high] = [figure.value, figure.low, figure.high].map(|end| factor(scale) * end);
    let full = Unit::Decimals(decimals).full(Estimate { value, low, high });
    let (number, range) = full.split_at(full.find(' ').unwrap_or(full.len()));
    let is_gain = scale.is_difference && number.parse().is_ok_and(|number: f64| number > 0.0);
    format!("{}{}{range}", if is_gain { "+" } else { "" }, amount(scale, number))
}

/// How far a value is from the nearer end of its bound.
fn gap(value: f64, limits: &Limits) -> f64 {
    limits.at_least.iter().chain(&limits.at_most).map(|end| (value - end).abs()).fold(f64::INFINITY, f64::min)
}

/// Enough to show a gap of this size. One that is too small for any of them is only rounding.
fn decimals(scale: Scale, gap: f64) -> usize {
    let most = if scale.is_rate { 7 } else { 9 };
    (2..=most).find(|&decimals| factor(scale) * gap * 10_f64.powi(decimals as i32) >= 1.0).unwrap_or(2)
}

fn factor(scale: Scale) -> f64 {
    if scale.is_rate { 100.0 } else { 1.0 }
}

/// A designer's own number, with no more digits than they gave it.
fn typed(scale: Scale, number: f64) -> String {
    format!("{:.12}", factor(scale) * number + 0.0).trim_end_matches('0').trim_end_matches('.').into()
}

fn amount(scale: Scale, number: &str) -> String {
    format!("{number} {}{}", scale.unit, if number == "1" { "" } else { "s" })
}
