//! Who beats whom.

use serde_json::json;

use super::{
    Chart, Detail, Passage, Report, Table, Unit,
    chart::{Axis, Bars, Heatmap, Shading},
    figures,
    table::Layout,
    text::{listed, listed_up_to},
};
use crate::analysis::{
    estimate::Estimate,
    settings::Settings,
    tournament::{Field, Tournament, links, pairings},
};

/// The most entrants for whom every score is printed, and the most in each chart.
const MOST_IN_GRID: usize = 10;
const MOST_IN_HEATMAP: usize = 120;
const MOST_BARS: usize = 40;
/// The most that a sentence lists.
const MOST_NAMED: usize = 6;

pub(crate) fn report(
    name: &str,
    field: &Field,
    result: &Tournament,
    settings: &Settings,
    detail: Detail,
) -> Report {
    let (standings, count) = (result.standings.iter(), result.standings.len());
    let name_of = |at: usize| result.standings[at].name.as_str();
    let mut report = Report::new("tournament", name);
    report.findings = vec![leader(result), cycles(result), never_best(result)];
    report.method_of_many(result.engine, settings);
    report.add(
        Table::new("standings", "")
            .plain("name", "Fighter", standings.clone().map(|each| each.name.as_str()))
            .plain("rank", "Rank", standings.clone().map(|each| each.rank as u64))
            .numbers("strength", "Strength", Unit::Decimals(2), standings.clone().map(|each| each.strength))
            .estimates("score", "Mean score", Unit::Chance, standings.clone().map(|each| each.score))
            .plain("beats", "Beats", standings.clone().map(|each| each.beats as u64))
            .plain("best_against", "Best vs", standings.map(|each| each.best_against as u64)),
    );
    let pairs = pairings(count);
    report.add(
        Table::new("pairings", "")
            .plain("first", "", pairs.clone().map(|[one, _]| name_of(one)))
            .plain("second", "", pairs.clone().map(|[_, other]| name_of(other)))
            .estimates("score", "", Unit::Chance, pairs.clone().map(|[one, other]| result.score(one, other)))
            .estimates("draw_rate", "", Unit::Chance, pairs.map(|[one, other]| result.draw_rate(one, other)))
            .layout(Layout::Unseen),
    );
    if count <= MOST_IN_GRID {
        let table =
            grid(result, count, |at| format!("{} {}", at + 1, name_of(at)), |at| (at + 1).to_string());
        report.tables.push(table.layout(Layout::Grid { across: "foe", cell: "score" }));
    }

    let rings = result.cycles.iter().map(|ring| Vec::from_iter(ring.iter().map(|&at| name_of(at))));
    report.set("cycles", Vec::from_iter(rings));
    report.set("cycle_count", result.cycle_count);
    report.set("never_best", never_best_names(result));
    let left_out = field.left_out.iter().map(|(name, reason)| json!({ "name": name, "reason": reason }));
    report.set("left_out", Vec::from_iter(left_out));
    if result.cycle_count > 1 {
        let lines = result.cycles.iter().map(|ring| ring_in_words(result, ring) + ".").collect();
        report.passages.push(Passage { heading: "The most marked cycles".into(), lines, is_code: false });
    }
    if !field.left_out.is_empty() {
        let mut by_reason = indexmap::IndexMap::<_, Vec<_>>::new();
        field
            .left_out
            .iter()
            .for_each(|(name, reason)| by_reason.entry(reason).or_default().push(name.clone()));
        let lines =
            by_reason.into_iter().map(|(reason, names)| format!("{}: {reason}.", some_of(names))).collect();
        report.passages.push(Passage { heading: "Left out".into(), lines, is_code: false });
    }

    report.notes.push(
        "A score is wins plus half the draws. A lead of 1 in strength foretells a score of 73%, and of 2, 88%. \
         \"Best vs\" counts the foes against whom nobody clearly does better."
            .into(),
    );
    let ([one, other], foretold) = result.surprise;
    if (result.score(one, other).value - foretold).abs() >= 0.01 {
        let (scored, foretold) = (Unit::Chance.brief(result.score(one, other)), Unit::Chance.of(foretold));
        let (one, other) = (name_of(one), name_of(other));
        report
            .notes
            .push(format!("The strengths fit worst for {one} against {other}: {scored}, not {foretold}."));
    }
    report.notes.extend(field.refitted.map(String::from));
    if detail == Detail::Full {
        report.charts = charts(result);
    }
    report
}

/// The scores of the strongest `count` against each other.
fn grid(
    result: &Tournament,
    count: usize,
    row: impl Fn(usize) -> String,
    column: impl Fn(usize) -> String,
) -> Table {
    let cells = (0..count).flat_map(|one| (0..count).map(move |other| (one, other)));
    let score = |(one, other)| (one != other).then(|| result.score(one, other));
    Table::new("grid", "Each row's score against each column, in percent")
        .plain("fighter", "Fighter", cells.clone().map(|(one, _)| row(one)))
        .plain("foe", "", cells.clone().map(|(_, other)| column(other)))
        .estimates("score", "Score", Unit::Chance, cells.map(score))
}

fn charts(result: &Tournament) -> Vec<Chart> {
    let count = result.standings.len();
    let title = |title: &str, most: usize| match count > most {
        true => format!("{title}: the strongest {most} of {count}"),
        false => title.into(),
    };
    let name = |at: usize| result.standings[at].name.clone();
    let table = grid(result, count.min(MOST_IN_HEATMAP), name, name);
    let shading = Shading::Diverging(Unit::Chance, [0.0, 1.0]);
    let bars = result
        .standings
        .iter()
        .take(MOST_BARS)
        .map(|each| (each.name.clone(), Estimate::exact(each.strength)));
    vec![
        Chart {
            name: "scores".into(),
            title: title("Who beats whom", MOST_IN_HEATMAP),
            finding: leader(result),
            x: Axis::of_names("Foe"),
            y: Axis::of_names(""),
            plot: Box::new(Heatmap::of(&table, ["fighter", "foe", "score"], "The row's score", shading)),
        },
        Chart {
            name: "strengths".into(),
            title: title("Strength", MOST_BARS),
            finding: match result.standings[count - 1].rank {
                1 => leader(result),
                _ => format!(
                    "The strongest scores {} against the weakest.",
                    Unit::Chance.brief(result.score(0, count - 1))
                ),
            },
            x: Axis::new("Strength: a lead of 1 foretells a score of 73%", Unit::Decimals(2)),
            y: Axis::of_names(""),
            plot: Box::new(Bars(bars.collect())),
        },
    ]
}

fn leader(result: &Tournament) -> String {
    let (first, count) = (&result.standings[0], result.standings.len());
    let level = result.standings.iter().take_while(|each| each.rank == first.rank);
    let (names, score) =
        (Vec::from_iter(level.map(|each| each.name.clone())), Unit::Chance.brief(first.score));
    match names.len() {
        1 => format!("{} is the strongest of {count}, with a mean score of {score}.", first.name),
        level if level == count => format!("None of the {count} is clearly stronger than another."),
        _ => {
            format!("{} are level at the top of {count}, with a mean score of about {score}.", some_of(names))
        }
    }
}

fn cycles(result: &Tournament) -> String {
    match (result.cycle_count, result.cycles.first().map(|ring| ring_in_words(result, ring))) {
        (_, None) => "No rock-paper-scissors cycle was found.".into(),
        (1, Some(ring)) => format!("There is one rock-paper-scissors cycle: {ring}."),
        (count, Some(ring)) => {
            format!(
                "There are {} rock-paper-scissors cycles. In the most marked, {ring}.",
                figures::count(count as u64)
            )
        }
    }
}

fn ring_in_words(result: &Tournament, ring: &[usize]) -> String {
    listed(links(ring).map(|[one, next]| {
        let score = Unit::Chance.brief(result.score(one, next));
        format!("{} beats {} ({score})", result.standings[one].name, result.standings[next].name)
    }))
}

fn never_best_names(result: &Tournament) -> Vec<String> {
    result.standings.iter().filter(|each| each.best_against == 0).map(|each| each.name.clone()).collect()
}

fn never_best(result: &Tournament) -> String {
    let names = never_best_names(result);
    let rest = result.standings.iter().filter(|each| each.best_against > 0).map(|each| each.name.clone());
    match names.len() {
        0 => "Each is as good a choice as any against some foe.".into(),
        count if count > MOST_NAMED && 2 * count > result.standings.len() => {
            format!("{count} are never the best choice against any foe: all but {}.", some_of(rest.collect()))
        }
        _ => format!("Never the best choice against any foe: {}.", some_of(names)),
    }
}

fn some_of(names: Vec<String>) -> String {
    listed_up_to(MOST_NAMED, names)
}
