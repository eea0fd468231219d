//! The keys that changed, the results that moved, and the verdicts that flipped.

use indexmap::IndexSet;

use super::{
    Chart, Detail, Passage, Report, Table, Unit,
    chart::{Axis, Moves},
    check::words::{self, some_of},
    table::Layout,
};
use crate::{
    analysis::{
        diff::{ChangedKey, Compared, Diff, Flip},
        estimate::Estimate,
        settings::{Engine, Settings},
    },
    scenario::checks::Scale,
};

/// What people are shown. CSV and JSON have everything.
const MOST_ROWS: usize = 30;
const MOST_CHARTED: usize = 14;

pub(crate) fn report(name: &str, diff: &Diff, settings: &Settings, detail: Detail) -> Report {
    let mut report = Report::new("diff", name);
    let (moved, flips) =
        (Vec::from_iter(diff.results.iter().filter(|result| has_moved(result))), &diff.flips);
    report.findings.push(format!(
        "{} changed, {} of {} moved, and {} flipped.",
        counted(diff.keys.len(), "key"),
        moved.len(),
        counted(diff.results.len(), "result"),
        counted(flips.len(), "verdict")
    ));
    report.findings.push(finding(diff, moved.first().copied()));

    report.add(results(&diff.results));
    report.set("keys", keys(&diff.keys, Clone::clone).records());
    report
        .tables
        .push(keys(&diff.keys[..diff.keys.len().min(MOST_ROWS)], |value| Some(in_short(value.as_deref()))));
    report.tables.push(moves(&moved[..moved.len().min(MOST_ROWS)]));
    report.add(flipped(flips));
    if !flips.is_empty() {
        let lines = flips.iter().take(MOST_ROWS).map(flip).collect();
        report.passages.push(Passage { heading: "Verdicts that flipped".into(), lines, is_code: false });
    }

    if [diff.keys.len(), moved.len(), flips.len()].iter().any(|&rows| rows > MOST_ROWS) {
        report.notes.push(format!("A list stops at {MOST_ROWS} rows; --format json has them all."));
    }
    for (version, names) in ["old", "new"].into_iter().zip(&diff.unmatched) {
        report.set(&format!("only_{version}"), names.clone());
        report.notes.extend(
            (!names.is_empty()).then(|| format!("Only in the {version}: {}.", some_of(names.clone()))),
        );
    }
    let unclear = diff.results.iter().filter(|result| {
        let change = result.change();
        change.value != 0.0 && !change.excludes_zero() && moved.iter().all(|other| other.name != result.name)
    });
    let unclear = IndexSet::<_>::from_iter(unclear.map(|result| result.name.clone()));
    if !unclear.is_empty() && !moved.is_empty() {
        let names = some_of(unclear.into_iter().collect());
        report.notes.push(format!("No clear change in {names}; more --trials may show one."));
    }
    let is_sampled = diff.engine != Engine::Exact;
    report.method(
        diff.engine,
        is_sampled.then_some(settings.seed),
        is_sampled.then_some(settings.trials),
        "fights",
    );
    if detail == Detail::Full {
        report.charts.push(chart(diff, &moved));
    }
    report
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Whether a change is beyond chance, and large enough to show in two decimals.
fn has_moved(result: &Compared) -> bool {
    let change = result.change();
    change.excludes_zero() && change.value.abs() >= if result.scale.is_rate { 0.00005 } else { 0.005 }
}

fn finding(diff: &Diff, largest: Option<&Compared>) -> String {
    match largest {
        Some(result) => {
            let [old, new] = [result.old, result.new].map(|figure| brief(result, figure));
            let Compared { name, measure, .. } = result;
            format!("The largest move is in {name}: the {measure} goes from {old} to {new}.")
        }
        None if diff.results.is_empty() && diff.flips.is_empty() => {
            "The two have no fight, roll or bound in common to compare.".into()
        }
        None if !diff.flips.is_empty() => "No fight or roll moved, but see the verdicts that flipped.".into(),
        None if diff.results.iter().all(|result| result.change().value == 0.0) => {
            "There is no difference in any result.".into()
        }
        None if diff.engine == Engine::Exact => {
            "No result differs by as much as a hundredth of a point.".into()
        }
        None => "No difference is larger than chance explains; more --trials would show smaller ones.".into(),
    }
}

fn brief(result: &Compared, figure: Estimate) -> String {
    match result.scale {
        Scale::CHANCE if figure.low < figure.high => super::figures::percentage(figure, 2),
        scale => words::written(scale, Estimate::exact(figure.value), 2),
    }
}

fn change(result: &Compared) -> String {
    words::written(Scale { is_difference: true, ..result.scale }, result.change(), 2)
}

fn label(result: &Compared) -> String {
    format!("{}: {}", result.name, result.measure)
}

fn results(results: &[Compared]) -> Table {
    let (all, number) = (results.iter(), Unit::Decimals(6));
    Table::new("results", "")
        .plain("kind", "", all.clone().map(|result| result.kind))
        .plain("name", "", all.clone().map(|result| result.name.as_str()))
        .plain("measure", "", all.clone().map(|result| result.measure.as_str()))
        .plain(
            "unit",
            "",
            all.clone().map(|result| {
                if result.scale.is_rate { "chance".into() } else { format!("{}s", result.scale.unit) }
            }),
        )
        .estimates("old", "", number, all.clone().map(|result| result.old))
        .estimates("new", "", number, all.clone().map(|result| result.new))
        .estimates("change", "", number, all.clone().map(Compared::change))
        .plain("moved", "", all.map(has_moved))
        .layout(Layout::Unseen)
}

fn keys(keys: &[ChangedKey], write: impl Fn(&Option<String>) -> Option<String>) -> Table {
    Table::new("keys", "Keys that changed")
        .plain("key", "Key", keys.iter().map(|each| each.key.as_str()))
        .plain("old", "Before", keys.iter().map(|each| write(&each.values[0])))
        .plain("new", "After", keys.iter().map(|each| write(&each.values[1])))
}

/// A whole entry, such as a new fighter, is shown only by how it starts.
fn in_short(value: Option<&str>) -> String {
    const MOST_LETTERS: usize = 28;
    match value.map(|value| (value, value.char_indices().nth(MOST_LETTERS))) {
        None => "(not set)".into(),
        Some((entry, Some((end, _)))) if entry.starts_with('{') => format!("{}…", &entry[..end]),
        Some((value, _)) => value.into(),
    }
}

fn moves(moved: &[&Compared]) -> Table {
    let all = moved.iter().copied();
    Table::new("moves", "Results that moved")
        .plain("result", "Result", all.clone().map(label))
        .plain("old", "Before", all.clone().map(|result| brief(result, result.old)))
        .plain("new", "After", all.clone().map(|result| brief(result, result.new)))
        .plain("change", "Change", all.map(change))
}

fn flipped(flips: &[Flip]) -> Table {
    let rows = Vec::from_iter(flips.iter().map(|flip| match flip {
        Flip::Check(pair) => {
            let ([old, new], key) = (&**pair, &pair[1].key);
            let [before, after] = [old, new].map(|result| Some(result.verdict.word()));
            [
                Some("check"),
                Some(&*key.check),
                key.of.as_deref(),
                before,
                after,
                old.answer.rating(),
                new.answer.rating(),
            ]
        }
        Flip::Price { table, item, ratings: [old, new] } => {
            [Some("prices"), Some(&**table), Some(&**item), None, None, Some(&**old), Some(&**new)]
        }
    }));
    let columns = ["kind", "name", "of", "old", "new", "old_rating", "new_rating"].into_iter().enumerate();
    let table = Table::new("flips", "").layout(Layout::Unseen);
    columns.fold(table, |table, (nth, key)| table.plain(key, "", rows.iter().map(|row| row[nth])))
}

fn flip(flip: &Flip) -> String {
    let rerated = |item: &str, old: &str, new: &str| format!("{item} was {old}, and is now {new}.");
    let [old, new] = match flip {
        Flip::Price { table, item, ratings: [old, new] } => {
            return format!("{table}: {}", rerated(item, old, new));
        }
        Flip::Check(pair) => &**pair,
    };
    let verdicts = match old.verdict == new.verdict {
        true => String::new(),
        false => format!(", from {} to {}", old.verdict.word(), new.verdict.word()),
    };
    let news = match old.answer.rating().zip(new.answer.rating()).filter(|(old, new)| old != new) {
        Some((before, after)) => rerated(&new.subject, before, after),
        None => words::sentence(new),
    };
    format!("{}{verdicts}: {news}", new.key.check)
}

/// The chances that moved most, or if none did, some that stayed.
fn chart(diff: &Diff, moved: &[&Compared]) -> Chart {
    let is_chance = |result: &&Compared| result.scale == Scale::CHANCE;
    let mut shown = Vec::from_iter(moved.iter().copied().filter(is_chance).take(MOST_CHARTED));
    // A move too small to see beside the largest would only stretch the axis.
    let least = shown.first().map_or(0.0, |largest| largest.change().value.abs() / 20.0);
    shown.retain(|result| result.change().value.abs() >= least);
    let finding = finding(diff, shown.first().or(moved.first()).copied());
    if shown.is_empty() {
        shown.extend(diff.results.iter().filter(is_chance).take(MOST_CHARTED));
    }
    let row =
        |result: &Compared| (format!("{}, {}", label(result), change(result)), [result.old, result.new]);
    Chart {
        name: "before-and-after".into(),
        title: "Before and after".into(),
        finding,
        x: Axis::new("Chance", Unit::Chance),
        y: Axis::of_names(""),
        plot: Box::new(Moves(shown.into_iter().map(row).collect())),
    }
}
