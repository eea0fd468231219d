//! The strongest builds, as sheets to paste.

use super::{
    Chart, Detail, Passage, Report, Table, Unit,
    chart::{Axis, Bars},
    figures,
    table::Layout,
    text::listed,
};
use crate::{
    analysis::{
        estimate::Estimate,
        optimize::{CLEAR_WIN, Finalist, Foe, ONE_SIDED, Optimum, Problem},
        settings::Settings,
    },
    scenario::Node,
};

/// More than this many points left over are remarked on. Fewer may buy nothing.
const FEW_POINTS: i64 = 7;

/// `rules` holds the sections of a scenario that set the budget.
pub(crate) fn report(
    problem: &Problem,
    rules: &Node,
    found: &Optimum,
    settings: &Settings,
    detail: Detail,
) -> Report {
    let (builds, best, shared) = (found.builds.iter(), &found.builds[0], found.shared());
    let names = Vec::from_iter((1..=found.builds.len()).map(|nth| format!("build-{nth}")));
    let foes = listed(found.foes.iter().map(|foe| foe.sheet.name.clone()));
    let mut report = Report::new("optimize", format!("against {foes}"));
    let which = if found.is_exhaustive { "The strongest build" } else { "The strongest build found" };
    report.findings.push(format!("{which} scores {} against {foes}.", Unit::Chance.brief(best.score)));
    report.findings.extend(found.generations.map(|count| growth(count, best.score)));
    let weakest =
        found.foes.iter().zip(&best.outcomes).min_by(|a, b| a.1.score.value.total_cmp(&b.1.score.value));
    let beaten =
        weakest.filter(|(_, outcome)| found.generations.is_some() && outcome.score.high < 1.0 - CLEAR_WIN);
    report.findings.extend(beaten.map(|(foe, outcome)| {
        let (foe, score) = (&foe.sheet.name, Unit::Chance.brief(outcome.score));
        format!("No one build found is best against all: this one scores only {score} against {foe}.")
    }));
    report.findings.push(match (names.len(), listed(shared.clone())) {
        (1, all) => format!("It has: {all}."),
        (count, _) if shared.is_empty() => format!("The best {count} have nothing in common."),
        (count, all) => format!("The best {count} share: {all}."),
    });
    let tried = figures::count(found.tried as u64);
    report.findings.push(match found.is_exhaustive {
        true => format!("The search was exhaustive: it tried every legal build, {tried} in all."),
        false => {
            format!("The search was not exhaustive: it tried {tried} builds, and a stronger one may exist.")
        }
    });
    if !(1.0 - ONE_SIDED..=ONE_SIDED).contains(&best.score.value) {
        report.findings.push(
            "These fights are too one-sided to tell builds apart: name other foes with --against, or let the best \
             builds become the foes with --grow."
                .into(),
        );
    }
    report.findings.extend(unspent("It", best));

    report.method_of_many(found.engine, settings);
    report.set("exhaustive", found.is_exhaustive);
    report.set("tried", found.tried);
    report.set("rank", problem.workshop.rank());
    report.set("generations", found.generations);
    report.set("settled", found.generations.map(|_| is_settled(best.score)));
    report.set("shared", shared.clone());
    let sheets = Vec::from_iter(
        builds.clone().zip(&names).map(|(each, name)| each.build.sheet.to_section(&["fighters", name])),
    );
    let own = builds
        .clone()
        .map(|each| Vec::from_iter(each.build.features.iter().filter(|it| !shared.contains(it)).cloned()));
    let own = Vec::from_iter(own);
    let wins = builds
        .clone()
        .map(|each| Foe::mean(&found.foes, each.outcomes.iter().map(|outcome| outcome.win_rates[0])));
    report.add(
        Table::new("builds", "")
            .plain("name", "Build", names.iter().map(String::as_str))
            .estimates("score", "Score", Unit::Chance, builds.clone().map(|each| each.score))
            .estimates("win_rate", "", Unit::Chance, wins)
            .plain("points", "Points", builds.clone().map(|each| each.account.points_spent))
            .numbers("money", "Money", Unit::Decimals(0), builds.clone().map(|each| each.account.money_spent))
            .lists("features", if names.len() > 1 { "Also has" } else { "" }, own.iter().map(Vec::as_slice))
            .plain("sheet", "", sheets.iter().map(String::as_str)),
    );
    let duels = || {
        let each = builds.clone().zip(&names);
        each.flat_map(|(each, name)| found.foes.iter().zip(&each.outcomes).map(move |duel| (name, duel)))
    };
    report.add(
        Table::new("duels", "Score against each foe, in percent")
            .plain("build", "Build", duels().map(|(name, _)| name.as_str()))
            .plain("foe", "", duels().map(|(_, (foe, _))| foe.sheet.name.as_str()))
            .estimates("score", "Score", Unit::Chance, duels().map(|(_, (_, outcome))| outcome.score))
            .layout(if found.foes.len() > 1 {
                Layout::Grid { across: "foe", cell: "score" }
            } else {
                Layout::Unseen
            }),
    );
    let total: f64 = found.foes.iter().map(|foe| foe.weight).sum();
    report.add(
        Table::new("shares", "")
            .plain("foe", "Foe", found.foes.iter().map(|foe| foe.sheet.name.as_str()))
            .numbers(
                "share",
                "Share of the score",
                Unit::Chance,
                found.foes.iter().map(|foe| foe.weight / total),
            )
            .layout(if found.generations.is_some() && found.foes.len() > 1 {
                Layout::Rows
            } else {
                Layout::Unseen
            }),
    );
    report.add(
        Table::new("kinds", "")
            .plain("name", "Best found as", found.classes.iter().map(|(name, _)| name.as_str()))
            .estimates("score", "Score", Unit::Chance, found.classes.iter().map(|(_, score)| *score))
            .layout(if found.classes.len() > 1 { Layout::Rows } else { Layout::Unseen }),
    );

    let rules = sections(rules);
    let foe_sheets = found.foes.iter().map(|foe| foe.sheet.node.to_section(&["fighters", &foe.sheet.name]));
    let foe_sheets = Vec::from_iter(foe_sheets);
    report.passages.push(code("Sheets to paste into a scenario", &sheets));
    report.passages.extend(found.generations.map(|_| code("Their foes", &foe_sheets)));
    report.passages.extend((!rules.is_empty()).then(|| code("They are legal under these rules", &rules)));
    report.set("rules", rules.join("\n"));
    report.set("foes", foe_sheets);
    report.notes.push(
        "A score is wins plus half the draws. The finalists were scored afresh, so these figures owe nothing to luck \
         in the search."
            .into(),
    );
    report.notes.extend(problem.workshop.rulings());
    report.set("rulings", problem.workshop.rulings());
    let classes = problem.workshop.slots().iter().flat_map(|slot| &slot.choices);
    report.notes.extend(classes.filter_map(|class| Some(unplayed(&class.name, class.unplayed?))));
    report.notes.push(problem.workshop.limits().into());
    if detail == Detail::Full {
        let bars = match found.classes.len() {
            ..2 => names.iter().cloned().zip(builds.map(|each| each.score)).collect(),
            _ => found.classes.clone(),
        };
        report.charts.push(Chart {
            name: "builds".into(),
            title: "The strongest builds found".into(),
            finding: report.findings[0].clone(),
            x: Axis::new("Score", Unit::Chance),
            y: Axis::of_names(""),
            plot: Box::new(Bars(bars)),
        });
    }
    report
}

fn is_settled(best: Estimate) -> bool {
    best.low <= CLEAR_WIN
}

fn growth(generations: usize, best: Estimate) -> String {
    let grew = format!(
        "The foes grew: the best builds found became the next foes, through {generations} generations"
    );
    match is_settled(best) {
        true => format!(
            "{grew}, until no build found scored clearly over {:.0}% against them.",
            CLEAR_WIN * 100.0
        ),
        false => {
            format!("{grew}. The last are still clearly beaten, so this build may have an answer too.")
        }
    }
}

pub(super) fn unspent(who: &str, finalist: &Finalist) -> Option<String> {
    let left = finalist.account.points_allowed - finalist.account.points_spent;
    (left > FEW_POINTS).then(|| {
        format!("{who} leaves {left} points unspent: nothing more was found to help against these foes.")
    })
}

pub(super) fn unplayed(class: &str, purpose: &str) -> String {
    format!("No fight plays the {class}'s {purpose}, so its scores show only how it does without them.")
}

pub(super) fn sections(rules: &Node) -> Vec<String> {
    rules.table().into_iter().flatten().map(|(key, node)| node.to_section(&[key])).collect()
}

pub(super) fn code(heading: &str, sections: &[String]) -> Passage {
    Passage {
        heading: heading.into(),
        lines: sections.join("\n").lines().map(String::from).collect(),
        is_code: true,
    }
}
