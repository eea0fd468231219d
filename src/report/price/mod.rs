//! Price verdicts: a list of one kind, or one item in depth.

mod charts;
mod item;
mod list;

use super::{Detail, Report, Table, Unit, table::Layout, text::listed};
use crate::analysis::{
    estimate::Estimate,
    price::{Comparison, FIGHTS_SAMPLED, Item, Prices, rounded},
};

const STRENGTH: Unit = Unit::Decimals(2);

/// With no more duels than this, verdicts turn on which were chosen.
const NARROW: usize = 4;

/// A mean score this near to 0 or 1 leaves items little to change.
const LOPSIDED: f64 = 0.05;

/// `name` is a scenario's own name for the question.
pub(crate) fn report(name: Option<&str>, prices: &Prices, detail: Detail) -> Report {
    let explained = prices.explanation.as_ref().map(|explanation| {
        let item = prices.items.iter().find(|item| item.id == explanation.id);
        (item.expect("the explained item is listed"), explanation)
    });
    let usual_name = explained.map_or(&prices.kind, |(item, _)| &item.id);
    let mut report = Report::new("price", name.unwrap_or(usual_name));
    report.set("kind", prices.kind.as_str());
    report.set("reference", prices.reference.as_str());
    report.set("reference_score", super::figures::json(prices.reference_score));
    report.set("duels", prices.duels);
    report.set("days", prices.is_of_days);
    report.set("session", prices.session);
    report.set("slices", prices.slices.clone());
    report.set("correlation", prices.correlation);
    report.set("loose", prices.is_loose);
    report.set("rulings", prices.rulings.clone());
    report.set("not_measured", prices.unmeasured.clone());
    match explained {
        Some((item, explanation)) => item::explain(&mut report, prices, item, explanation, detail),
        None => list::all(&mut report, prices, detail),
    }

    let each = if prices.is_of_days { "day" } else { "duel" };
    let duels = if prices.duels == 1 { format!("one {each}") } else { format!("{} {each}s", prices.duels) };
    let slices = match prices.slices.is_empty() {
        true => String::new(),
        false => format!(" A fair price ranges over slices of them: {}.", listed(prices.slices.clone())),
    };
    report.notes.push(format!(
        "A score is wins plus half the draws, over {duels}. A gain is in points of that win chance, counted from {}.{slices}",
        prices.reference
    ));
    report.notes.push(match prices.session {
_ if prices.is_of_days => "To win a day is to win all its fights, with wounds and supplies carried between them.".into(),
None => "These verdicts assume a fresh fighter in every duel.".into(),
Some(fights) => format!("These verdicts assume an unwounded fighter in every duel. What lasts a session is shared among {fights} duels, going by what {FIGHTS_SAMPLED} sampled fights use of it."),
});
    if !prices.rulings.is_empty() {
        report.notes.push(format!("Verdicts were also tried with {}.", listed(prices.rulings.clone())));
    }
    if prices.duels <= NARROW {
        report.notes.push("This gauntlet is narrow, so other duels may well give other verdicts.".into());
    }
    if !(LOPSIDED..=1.0 - LOPSIDED).contains(&prices.reference_score.value) {
        let score = Unit::Chance.brief(prices.reference_score);
        report.findings.push(format!(
            "This gauntlet is one-sided ({score} with {}), which hides what items are worth.",
            prices.reference
        ));
    }
    report.notes.push(format!("Not measured: {}.", prices.unmeasured.join("; ")));
    report.method_over_session(
        prices.engine,
        prices.seed,
        prices.trials,
        if prices.is_of_days { "trials of each day" } else { "fights a duel" },
        prices.session.is_some(),
    );
    if let Some(note) = report.notes.last_mut().filter(|_| prices.trials.is_some()) {
        *note = note.replace("Ranges are", "Scores and gains have");
    }
    report.set("fewest_trials", prices.fewest_trials);
    report.notes.extend(prices.fewest_trials.map(|fewest| {
        let fewest = super::figures::count(fewest);
        format!("An item whose verdict was settled after {fewest} got no more. --trials gives every item as many as it says.")
    }));
    report
}

/// Every figure of these items, for JSON and for files.
fn items(prices: &Prices, items: &[&Item]) -> Table {
    let each = || items.iter();
    let compared = |part: fn(Comparison) -> Estimate| each().map(move |item| item.comparison.map(part));
    let [asked, fair] = prices.money.decimals.map(Unit::Decimals);
    let flips =
        |item: &&Item| item.flips.iter().map(|flip| format!("{} = {}", flip.rule, flip.value)).collect();
    let turns_on: Vec<Vec<String>> = each().map(flips).collect();
    Table::new("items", "")
        .plain("id", "", each().map(|item| item.id.as_str()))
        .plain("name", "", each().map(|item| item.name.as_str()))
        .numbers("price", "", asked, each().map(|item| item.price))
        .plain("unit", "", each().map(|_| prices.money.unit.as_str()))
        .estimates("score", "", Unit::Chance, compared(|found| found.score))
        .estimates("gain", "", Unit::Points, compared(|found| found.gain))
        .estimates("strength", "", STRENGTH, each().map(|item| item.strength))
        .estimates("fair_price", "", fair, each().map(|item| item.fair_price))
        .plain("verdict", "", each().map(|item| item.verdict.name()))
        .plain("in_words", "", each().map(|item| item.words.as_str()))
        .lists("turns_on", "", turns_on.iter().map(Vec::as_slice))
        .plain("settled", "", each().map(|item| item.is_settled))
        .plain("reason", "", each().map(|item| item.reason.as_str()))
        .lists("dominated_by", "", each().map(|item| &item.dominated_by[..]))
        .plain("same_skill", "", each().map(|item| item.same_skill.as_deref()))
        .plain("by_quality", "", each().map(|item| item.by_quality.as_ref().map(|make| make.name.as_str())))
        .numbers(
            "by_quality_price",
            "",
            asked,
            each().map(|item| item.by_quality.as_ref().map(|make| make.price)),
        )
        .plain("rare", "", each().map(|item| item.rare))
        .lists("needs", "", each().map(|item| &item.needs[..]))
        .layout(Layout::Unseen)
}

/// How each of these items does in each part of the gauntlet.
fn situations(prices: &Prices, items: &[&Item]) -> Table {
    let parts =
        items.iter().flat_map(|item| prices.parts.iter().zip(&item.parts).map(move |part| (item, part)));
    let rows = Vec::from_iter(parts.filter_map(|(item, (name, found))| Some((item, name, (*found)?))));
    let each = || rows.iter();
    Table::new("situations", "Where it shines and where it fails")
        .plain("id", "", each().map(|row| row.0.id.as_str()))
        .plain("name", "", each().map(|row| row.0.name.as_str()))
        .plain("situation", "Situation", each().map(|row| row.1.as_str()))
        .estimates("score", "Score", Unit::Chance, each().map(|row| row.2.score))
        .estimates("reference_score", &prices.reference, Unit::Chance, each().map(|row| row.2.other))
        .estimates("gain", "Gain in % points", Unit::Points, each().map(|row| row.2.gain))
}

fn strength(item: &Item) -> f64 {
    item.strength.map_or(f64::NEG_INFINITY, |strength| strength.value)
}

pub(super) fn how_many(count: usize) -> String {
    match count {
        0 => "none is".into(),
        1 => "1 is".into(),
        _ => format!("{count} are"),
    }
}

/// The parts of the gauntlet in which an item gains most on the reference, and least.
fn extremes<'a>(prices: &'a Prices, item: &Item) -> Option<[(&'a String, Comparison); 2]> {
    let parts = || prices.parts.iter().zip(&item.parts).filter_map(|(name, found)| Some((name, (*found)?)));
    let by_gain =
        |one: &(_, Comparison), other: &(_, Comparison)| one.1.gain.value.total_cmp(&other.1.gain.value);
    let [best, worst] = [parts().max_by(by_gain)?, parts().min_by(by_gain)?];
    // A gap that rounds to nothing is none.
    (best.1.gain.minus(worst.1.gain).low >= 0.001).then_some([best, worst])
}

fn contrast(prices: &Prices, [best, worst]: [(&String, Comparison); 2]) -> String {
    let [best, worst] = [best, worst]
        .map(|(name, found)| format!("{:+.1} ({name})", rounded(100.0 * found.gain.value, 1, f64::round)));
    format!("its gain on {} runs from {best} to {worst} percentage points", prices.reference)
}
