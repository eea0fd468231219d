//! Price verdicts: a list of one kind, or one item in depth.

use serde_json::json;

use super::{
    Chart, Detail, Passage, Report, Table, Unit,
    chart::{Axis, Bars, Dot, Heatmap, Scatter, Series, Shading},
    table::Layout,
    text::listed,
};
use crate::{
    analysis::{
        estimate::Estimate,
        price::{Comparison, Explanation, Item, LeftOut, Prices, Verdict, rounded},
    },
    systems::wares::Scale,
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
    report.set("slices", prices.slices.clone());
    report.set("correlation", prices.correlation);
    report.set("not_measured", prices.unmeasured.clone());
    match explained {
        Some((item, explanation)) => one(&mut report, prices, item, explanation, detail),
        None => all(&mut report, prices, detail),
    }

    let duels = if prices.duels == 1 { "one duel".into() } else { format!("{} duels", prices.duels) };
    let slices = match prices.slices.is_empty() {
        true => String::new(),
        false => {
            format!(" Strength and fair price range over slices of them: {}.", listed(prices.slices.clone()))
        }
    };
    report.notes.push(format!(
        "A score is wins plus half the draws, over {duels}.{slices} Strength is the score in logits, counted from {}: \
         +1 turns an even fight into 73%.",
        prices.reference
    ));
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
    report.method(prices.engine, prices.seed, prices.trials, "fights a duel");
    if let Some(note) = report.notes.last_mut().filter(|_| prices.trials.is_some()) {
        *note = note.replace("Ranges are", "Scores and gains have");
    }
    report
}

/// Every figure of these items, for JSON and for files.
fn items(prices: &Prices, items: &[&Item]) -> Table {
    let each = || items.iter();
    let compared = |part: fn(Comparison) -> Estimate| each().map(move |item| item.comparison.map(part));
    let [asked, fair] = prices.money.decimals.map(Unit::Decimals);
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

fn all(report: &mut Report, prices: &Prices, detail: Detail) {
    report.add(items(prices, &Vec::from_iter(&prices.items)));
    let is_idle = |item: &&Item| {
        matches!(item.left_out, Some(LeftOut::NotForFights | LeftOut::NoDifference | LeftOut::Unusable))
    };
    let mut shown = Vec::from_iter(prices.items.iter().filter(|item| !is_idle(item)));
    shown.sort_by(|one, other| strength(other).total_cmp(&strength(one)));
    let each = || shown.iter();
    let [asked, fair] = prices.money.decimals.map(Unit::Decimals);
    let fair_heading = if each().any(|item| item.fair_price.is_some()) { "Fair price" } else { "" };
    let verdict = |item: &&Item| {
        let dominated = if item.dominated_by.is_empty() { "" } else { ", dominated" };
        format!("{}{dominated}{}", item.verdict.name(), if item.is_settled { "" } else { "?" })
    };
    let table = Table::new("verdicts", format!("Prices in {}, strongest first", prices.money.unit))
        .plain("id", "Item", each().map(|item| item.id.as_str()))
        .numbers("price", "Price", asked, each().map(|item| item.price))
        .numbers("strength", "Strength", STRENGTH, each().map(|item| strength(item)))
        .estimates("fair_price", fair_heading, fair, each().map(|item| item.fair_price))
        .plain("verdict", "Verdict", each().map(verdict));
    report.tables.push(table);
    report.findings = findings(prices, &shown);

    let mut passage = |heading: &str, lines: Vec<String>| {
        report.passages.extend((!lines.is_empty()).then(|| Passage {
            heading: heading.into(),
            lines,
            is_code: false,
        }));
    };
    let reasons = |is_wanted: &dyn Fn(&Item) -> bool| {
        Vec::from_iter(each().filter(|item| is_wanted(item)).map(|item| item.reason.clone()))
    };
    passage("Overpriced", reasons(&|item| item.verdict == Verdict::Overpriced));
    passage("Underpriced", reasons(&|item| item.verdict == Verdict::Underpriced));
    let rivals = |item: &&Item| {
        (!item.dominated_by.is_empty()).then(|| format!("{}: {}", item.id, item.dominated_by.join(", ")))
    };
    passage("Dominated, by what is cheaper and no worse in any duel", each().filter_map(rivals).collect());
    let idle = [
        (LeftOut::NoDifference, "No difference in these duels"),
        (LeftOut::Unusable, "No wielder can take up"),
        (LeftOut::NotForFights, "No effect in a fight"),
    ];
    let line = |(why, words): (LeftOut, &str)| {
        let idle = prices.items.iter().filter(|item| item.left_out == Some(why));
        let ids = Vec::from_iter(idle.map(|item| match why == LeftOut::Unusable && !item.needs.is_empty() {
            true => format!("{} (needs {})", item.id, item.needs.join(" and ")),
            false => item.id.clone(),
        }));
        (!ids.is_empty()).then(|| format!("{words}: {}.", ids.join(", ")))
    };
    passage("Also unrated", idle.into_iter().filter_map(line).collect());
    if shown.iter().any(|item| !item.is_settled) {
        report.notes.push("A verdict with a question mark could change with more trials.".into());
    }
    report.notes.push("To have one item explained, add --item ID.".into());

    let situations = situations(prices, &shown).layout(Layout::Unseen);
    if detail == Detail::Full {
        let pair = [scatter(prices, &shown, &report.findings[0]), bars(prices, &shown)];
        report.charts.extend(pair);
        if prices.trend.is_none() {
            report.charts.reverse();
        }
        report.charts.extend(heatmap(prices, &shown, &situations));
    }
    report.add(situations);
}

fn findings(prices: &Prices, shown: &[&Item]) -> Vec<String> {
    let count = |is_counted: &dyn Fn(&Item) -> bool| {
        how_many(prices.items.iter().filter(|item| is_counted(item)).count())
    };
    let mut findings = vec![format!(
        "{}: of {}, {} overpriced, {} underpriced and {} dominated.",
        capital(&prices.name),
        prices.items.len(),
        count(&|item| item.verdict == Verdict::Overpriced),
        count(&|item| item.verdict == Verdict::Underpriced),
        count(&|item| !item.dominated_by.is_empty()),
    )];
    for (verdict, buy) in [(Verdict::Underpriced, "best"), (Verdict::Overpriced, "worst")] {
        let judged = shown.iter().filter(|item| item.verdict == verdict);
        let judged = judged.filter_map(|item| Some((item, item.price?, item.fair_price?)));
        let gap = |&(_, price, fair): &(_, f64, Estimate)| match prices.scale {
            Scale::Logarithmic => (price / fair.value).ln().abs(),
            Scale::Linear => (price - fair.value).abs(),
        };
        findings.extend(judged.max_by(|one, other| gap(one).total_cmp(&gap(other))).map(
            |(item, price, fair)| {
                let (price, fair) = (prices.money.asked(price), prices.money.fair(fair));
                format!("The {buy} buy is {} at {price}, where {fair} would be fair.", item.name)
            },
        ));
    }
    if shown.iter().all(|item| item.fair_price.is_none()) {
        let why = match prices.correlation.filter(|_| prices.trend.is_none()) {
            Some(found) => format!("Price hardly follows strength here (correlation {})", STRENGTH.of(found)),
            None => "No item has enough peers whose price follows their strength".into(),
        };
        findings.push(format!(
            "{why}, so there are no fair prices: only what is dominated is called overpriced."
        ));
    }
    findings
}

fn how_many(count: usize) -> String {
    match count {
        0 => "none is".into(),
        1 => "1 is".into(),
        _ => format!("{count} are"),
    }
}

fn capital(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn strength_axis(prices: &Prices) -> Axis {
    Axis::new(format!("Strength in logits, counted from {}", prices.reference), STRENGTH)
}

fn scatter(prices: &Prices, shown: &[&Item], summary: &str) -> Chart {
    let is_drawn = |price: &f64| prices.scale == Scale::Linear || *price > 0.0;
    let priced = shown.iter().filter_map(|item| Some((*item, item.price.filter(is_drawn)?, item.strength?)));
    let mut priced = Vec::from_iter(priced);
    // What is far too weak would squeeze the rest into a corner.
    let has_rated = priced.iter().any(|(item, ..)| item.left_out.is_none());
    priced.retain(|(item, ..)| item.left_out.is_none() || !has_rated);
    let is_outdone = |price: f64, strength: Estimate| {
        priced.iter().any(|other| other.1 <= price && other.2.value > strength.value)
    };
    let frontier = priced.iter().rev().filter(|(_, price, strength)| !is_outdone(*price, *strength));
    let points = frontier.map(|(_, price, strength)| (strength.value, Estimate::exact(*price))).collect();
    let trend = prices.trend.map(|ends| Series {
        name: "going price".into(),
        points: ends.map(|(strength, price)| (strength, Estimate::exact(price))).into(),
    });
    let lines =
        [Series { name: "most strength for the price".into(), points }].into_iter().chain(trend).collect();
    let order = [Verdict::Underpriced, Verdict::Overpriced, Verdict::Fair, Verdict::Unrated];
    priced.sort_by_key(|(item, ..)| order.iter().position(|&verdict| verdict == item.verdict));
    let dot = |&(item, price, strength): &(&Item, f64, Estimate)| Dot {
        name: item.name.clone(),
        group: item.verdict.name().into(),
        x: strength,
        y: Estimate::exact(price),
    };
    let y = Axis::new(format!("Price in {}", prices.money.unit), Unit::Decimals(prices.money.decimals[0]));
    let buys = findings(prices, shown).split_off(1);
    Chart {
        name: "chart".into(),
        title: format!("Price against strength: {}", prices.name),
        finding: if buys.is_empty() { summary.into() } else { buys.join(" ") },
        x: strength_axis(prices),
        y: if prices.scale == Scale::Logarithmic { y.logarithmic() } else { y },
        plot: Box::new(Scatter { dots: priced.iter().map(dot).collect(), lines }),
    }
}

fn bars(prices: &Prices, shown: &[&Item]) -> Chart {
    let label = |item: &Item| match item.price {
        Some(price) => format!("{}, {}", item.name, prices.money.asked(price)),
        None => item.name.clone(),
    };
    let scored = Vec::from_iter(shown.iter().filter_map(|item| Some((*item, item.comparison?))));
    let behind =
        scored.iter().filter(|(_, found)| found.gain.value < 0.0 && !found.is_no_difference()).count();
    let finding =
        scored.first().map_or("Nothing here makes a difference in these duels.".into(), |(best, found)| {
            let [top, usual] = [found.score, prices.reference_score].map(|score| Unit::Chance.brief(score));
            let (name, reference, count) = (&best.name, &prices.reference, scored.len());
            format!(
                "{name} scores most, {top}. Of {count}, {} worse than {reference} ({usual}).",
                how_many(behind)
            )
        });
    Chart {
        name: "scores".into(),
        title: format!("Scores over the gauntlet: {}", prices.name),
        finding,
        x: Axis::new("Wins plus half the draws", Unit::Chance)
            .marked([(prices.reference_score.value, prices.reference.clone())]),
        y: Axis::of_names(""),
        plot: Box::new(Bars(scored.iter().map(|(item, found)| (label(item), found.score)).collect())),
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

fn heatmap(prices: &Prices, shown: &[&Item], situations: &Table) -> Option<Chart> {
    let spread = |[best, worst]: &[(_, Comparison); 2]| best.1.gain.value - worst.1.gain.value;
    let rated = shown.iter().filter(|item| item.left_out.is_none());
    let (item, ends) = (rated.filter_map(|item| Some((item, extremes(prices, item)?))))
        .max_by(|one, other| spread(&one.1).total_cmp(&spread(&other.1)))?;
    let shading = Shading::Diverging(Unit::Chance, [0.0, 1.0]);
    Some(Chart {
        name: "situations".into(),
        title: format!("Scores by situation: {}", prices.name),
        finding: format!("{} depends most on the situation: {}.", item.name, contrast(prices, ends)),
        x: Axis::of_names(""),
        y: Axis::of_names(""),
        plot: Box::new(Heatmap::of(situations, ["id", "situation", "score"], "Score", shading)),
    })
}

fn one(report: &mut Report, prices: &Prices, item: &Item, explanation: &Explanation, detail: Detail) {
    report.add(items(prices, &[item]));
    let dominated = if item.dominated_by.is_empty() { "" } else { ", and dominated" };
    let verdict = match (item.price, item.fair_price) {
        (None, Some(_)) => "has no price yet".into(),
        _ => format!("is {}{dominated}", item.verdict.name()),
    };
    report.findings = vec![format!("{} {verdict}.", item.name), item.reason.clone()];
    if item.left_out != Some(LeftOut::NotForFights) {
        report.add(situations(prices, &[item]));
    }
    report
        .findings
        .extend(extremes(prices, item).map(|ends| format!("By situation, {}.", contrast(prices, ends))));
    if explanation.ways.len() > 1 {
        let ways = explanation.ways.iter().map(|(way, duels)| format!("{way} in {duels}"));
        report.findings.push(format!("Its best mode is {} of the duels.", listed(ways)));
    }
    report.set(
        "modes",
        Vec::from_iter(explanation.ways.iter().map(|(mode, duels)| json!({ "mode": mode, "duels": duels }))),
    );

    let each = || explanation.properties.iter();
    let worded = |adds: &Comparison| match adds.is_no_difference() {
        true => "no difference".into(),
        false => Unit::Points.full(adds.gain),
    };
    let properties = Table::new("properties", "What each property adds")
        .plain("property", "Property", each().map(|property| property.name.as_str()))
        .estimates("adds", "Strength", STRENGTH, each().map(|property| property.adds.strength))
        .estimates("gain", "", Unit::Points, each().map(|property| property.adds.gain))
        .plain("in_words", "Gain in % points", each().map(|property| worded(&property.adds)))
        .numbers(
            "strength_without",
            "Without it",
            STRENGTH,
            each().map(|property| property.strength_without),
        );
    let size = |adds: &Comparison| adds.strength.value.abs();
    let greatest = each().max_by(|one, other| size(&one.adds).total_cmp(&size(&other.adds)));
    let finding = greatest.filter(|property| !property.adds.is_no_difference()).map(|property| {
        let (name, own, without) = (&property.name, strength(item), property.strength_without);
        format!(
            "What matters most is \"{name}\": its strength is {own:+.2} with that, and {without:+.2} without."
        )
    });
    report.findings.extend(finding.clone());
    if detail == Detail::Full {
        report.charts.push(match finding {
            Some(finding) => Chart {
                name: "properties".into(),
                title: format!("What each property adds: {}", item.name),
                finding,
                x: Axis::new("Strength added, in logits", STRENGTH),
                y: Axis::of_names(""),
                plot: Box::new(Bars::of(&properties, "property", "adds")),
            },
            None => bars(prices, &[item]),
        });
    }
    report.add(properties);

    let damages = explanation.damages.as_deref().unwrap_or_default();
    if let Some(fair) = item.fair_price.filter(|_| item.verdict != Verdict::Fair) {
        let otherwise = match (&explanation.damages, damages.first()) {
            (_, Some(first)) => format!(", or at its own price with damage {}", first.damage),
            (Some(_), None) => "; no small change of damage would do it".into(),
            (None, None) => String::new(),
        };
        report.findings.push(format!("It would be fair at {}{otherwise}.", prices.money.fair(fair)));
    }
    let fair = Unit::Decimals(prices.money.decimals[1]);
    report.add(
        Table::new("damages", "Damage at which its price would be fair")
            .plain("damage", "Damage", damages.iter().map(|each| each.damage.as_str()))
            .estimates("strength", "Strength", STRENGTH, damages.iter().map(|each| each.strength))
            .estimates("fair_price", "Fair price", fair, damages.iter().map(|each| each.fair_price)),
    );
}
