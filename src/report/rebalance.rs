//! A new edition: the account of it, and its scenario file.

use indexmap::IndexMap;

use super::{
    Chart, Detail, Passage, Report, Table, Unit,
    chart::{Axis, Shifts},
    price::how_many,
    table::Layout,
    text::{listed, visible, wrap},
};
use crate::{
    analysis::{
        price::LEEWAY,
        rebalance::{Change, Edition},
        settings::Engine,
    },
    scenario::{Node, Value, names, toml_key},
};

/// `out` is where its scenario was written.
pub(crate) fn report(edition: &Edition, out: Option<&str>, detail: Detail) -> Report {
    let mut report = Report::new("rebalance", out.unwrap_or("a new edition"));
    report.set("out", out);
    let Edition { changes, faults, kinds, .. } = edition;
    let [before, after] = [0, 1].map(|when| kinds.iter().map(|kind| kind.unfair[when]).sum::<usize>());
    report.findings.push(match changes.len() {
        0 => format!("Nothing is changed, and {} over- or underpriced.", how_many(after)),
        count => format!(
            "{count} {}. Priced afresh, {} over- or underpriced, where {before} {}.",
            if count == 1 { "item changes" } else { "items change" },
            how_many(after),
            if before == 1 { "was" } else { "were" }
        ),
    });
    report.findings.extend(
        (!faults.is_empty())
            .then(|| format!("{} could not be cured, and the list below says why.", faults.len())),
    );
    report.findings.push(match out {
        Some(out) => format!("The new edition is in {out}."),
        None => "To write this edition as a scenario, add --out NEW.toml.".into(),
    });

    let each = || changes.iter();
    let settings = Vec::from_iter(each().map(|change| settings(edition, change)));
    report.add(
        Table::new("changes", "Changes")
            .plain("id", "Item", each().map(|change| change.id.as_str()))
            .plain("name", "", each().map(|change| change.name.as_str()))
            .plain("kind", "", each().map(|change| change.kind.as_str()))
            .plain("change", "Change", each().map(|change| change.what.as_str()))
            .plain("unit", "", each().map(|change| change.unit.as_str()))
            .numbers("old_price", "", Unit::Decimals(2), each().map(|change| change.prices[0]))
            .numbers("price", "", Unit::Decimals(2), each().map(|change| change.prices[1]))
            .numbers("fair_price", "", Unit::Decimals(2), each().map(|change| change.fair_price))
            .plain("reason", "", each().map(|change| change.reason.as_str()))
            .lists("set", "", settings.iter().map(Vec::as_slice)),
    );
    let each = || kinds.iter();
    report.add(
        Table::new("kinds", "Each kind, before and after")
            .plain("kind", "Kind", each().map(|kind| kind.name.as_str()))
            .plain("rated", "Rated", each().map(|kind| kind.rated as u64))
            .plain("unfair_before", "Mispriced", each().map(|kind| kind.unfair[0] as u64))
            .plain("unfair", "Now", each().map(|kind| kind.unfair[1] as u64))
            .plain("median_price_before", "Median price", each().map(|kind| kind.level[0].as_str()))
            .plain("median_price", "Now", each().map(|kind| kind.level[1].as_str())),
    );
    let each = || faults.iter();
    report.add(
        Table::new("not_cured", "")
            .plain("id", "", each().map(|fault| fault.id.as_str()))
            .plain("kind", "", each().map(|fault| fault.kind.as_str()))
            .plain("fault", "", each().map(|fault| fault.what.as_str()))
            .plain("why", "", each().map(|fault| fault.why.as_str()))
            .layout(Layout::Unseen),
    );
    let reasons = changes.iter().map(|change| format!("{}: {}", change.name, change.reason));
    for (heading, lines) in [("Why", reasons.collect()), ("Not cured", not_cured(edition))] {
        report.passages.extend((!lines.is_empty()).then(|| Passage {
            heading: heading.into(),
            lines,
            is_code: false,
        }));
    }
    if detail == Detail::Full {
        report.charts.push(chart(edition, &report.findings[0]));
    }
    let kits = if edition.has_kits { " Traps and must-buys are those that `kits` finds." } else { "" };
    report
        .notes
        .push(format!("Verdicts are those of `price`, so only what counts in its duels is priced.{kits}"));
    let sampled = |number| (edition.engine != Engine::Exact).then_some(number);
    report.method_over_session(
        edition.engine,
        sampled(edition.settings.seed),
        sampled(edition.settings.trials),
        "fights a duel",
        edition.has_session,
    );
    report
}

/// A line for all that is wrong in the same way.
/// What makes this one change and no other, each as `--set` takes it. That includes the keys which hold still the
/// entries that are `like` another.
fn settings(edition: &Edition, change: &Change) -> Vec<String> {
    let mut settings = Vec::new();
    for (section, entries) in edition.keys.table().into_iter().flatten() {
        for (id, entry) in entries.table().into_iter().flatten() {
            let is_of = |change: &Change| {
                [section, id].map(|key| names::fold(key))
                    == change.entry.each_ref().map(|key| names::fold(key))
            };
            let is_held =
                names::fold(section) == names::fold(&change.entry[0]) && !edition.changes.iter().any(is_of);
            let keys = entry.table().into_iter().flatten().filter(|_| is_of(change) || is_held);
            settings.extend(keys.map(|(key, value)| {
                format!("{}={value}", [section, id, key].map(|key| toml_key(key)).join("."))
            }));
        }
    }
    settings
}

fn not_cured(edition: &Edition) -> Vec<String> {
    let mut alike = IndexMap::<_, Vec<String>>::new();
    for fault in &edition.faults {
        alike.entry((&fault.what, &fault.why)).or_default().push(fault.name.clone());
    }
    let faults = alike.into_iter().map(|((what, why), names)| match &names[..] {
        [name] => format!("{name} is {what}: {why}."),
        _ => format!("Each of {} is {what}: {why}.", listed(names)),
    });
    faults
        .chain(edition.skipped.iter().map(|(kind, why)| format!("The {kind} were not priced: {why}.")))
        .collect()
}

fn chart(edition: &Edition, finding: &str) -> Chart {
    /// What is further off than this, or worth nothing, is drawn at the edge.
    const FURTHEST: f64 = 100.0;
    let row = |change: &Change| {
        let times = |when: usize| Some(change.times_fair[when]?.clamp(1.0 / FURTHEST, FURTHEST));
        Some((change.name.clone(), [times(0)?, times(1)?]))
    };
    let marks = [(1.0 / LEEWAY, "underpriced".into()), (LEEWAY, "overpriced".into())];
    let x = Axis::new("Price as a multiple of the fair price", Unit::Decimals(1)).logarithmic();
    Chart {
        name: "chart".into(),
        title: "Prices before and after".into(),
        finding: finding.into(),
        x: x.marked(marks),
        y: Axis::of_names(""),
        plot: Box::new(Shifts(edition.changes.iter().filter_map(row).collect())),
    }
}

/// A file that `extends` the original, with the `settings` of the command line and then the changes.
pub(crate) fn scenario(edition: &Edition, extends: Option<&str>, settings: Option<Node>) -> String {
    let comment =
        |text: &str| String::from_iter(wrap(&visible(text), 116).iter().map(|line| format!("# {line}\n")));
    let mut file = comment("A new edition, proposed by `duelwright rebalance`.") + "format = 1\n";
    file.extend(extends.map(|path| format!("extends = {}\n", toml::Value::from(path))));
    let mut keys = settings.unwrap_or_else(|| Node::empty(&edition.keys.place));
    keys.overlay(edition.keys.clone());
    let (sections, plain): (Vec<_>, Vec<_>) =
        keys.table().into_iter().flatten().partition(|(_, node)| node.table().is_ok());
    file.extend(plain.into_iter().map(|(key, node)| format!("{key} = {node}\n")));
    for (section, node) in sections {
        let entries = || node.table().into_iter().flatten();
        if !entries().all(|(_, entry)| matches!(entry.value, Value::Table(_))) {
            file += &format!("\n{}", node.to_section(&[section]));
            continue;
        }
        for (id, entry) in entries() {
            let is_its = |change: &&Change| {
                [section, id].map(|key| names::fold(key))
                    == change.entry.each_ref().map(|key| names::fold(key))
            };
            let reasons = edition.changes.iter().filter(is_its);
            let mut reasons = String::from_iter(
                reasons
                    .map(|change| comment(&format!("{}, {}. {}", change.name, change.what, change.reason))),
            );
            if reasons.is_empty()
                && edition.keys.get(section).is_some_and(|changed| changed.get(id).is_some())
            {
                reasons = comment("As it was. It would otherwise follow the entry that it is like.");
            }
            file += &format!("\n{reasons}{}", entry.to_section(&[section, id]));
        }
    }
    let faults = not_cured(edition);
    if !faults.is_empty() {
        file += "\n# Not cured:\n";
        file.extend(faults.iter().map(|fault| comment(fault)));
    }
    file
}
