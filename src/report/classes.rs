//! Each class's champion against the others, at each budget.

use indexmap::IndexSet;

use super::{
    Chart, Detail, Report, Table, Unit,
    chart::{Axis, Heatmap, Shading},
    figures,
    optimize::{code, sections, unplayed, unspent},
    table::Layout,
    text::{listed, slug},
};
use crate::{
    analysis::{
        estimate::Estimate,
        optimize::{
            Problem,
            classes::{Balance, Champion, Standings, TOLERANCE},
        },
        settings::{Engine, Settings},
    },
    scenario::Node,
};

/// What was found at one budget.
pub(crate) struct Tier {
    points: i64,
    rank: i64,
    /// The sections of a scenario that make the champions legal.
    rules: Vec<String>,
    rulings: Vec<String>,
    limits: &'static str,
    standings: Standings,
}

impl Tier {
    pub fn new(points: i64, problem: &Problem, rules: &Node, standings: Standings) -> Self {
        let workshop = &problem.workshop;
        let (rank, rulings, limits) = (workshop.rank(), workshop.rulings(), workshop.limits());
        Self { points, rank, rules: sections(rules), rulings, limits, standings }
    }

    /// The strongest first.
    fn ranked(&self) -> Vec<&Champion> {
        let mut champions = Vec::from_iter(&self.standings.champions);
        champions.sort_by(|one, other| other.finalist.score.value.total_cmp(&one.finalist.score.value));
        champions
    }

    /// None if the sample cannot tell.
    fn is_balanced(&self) -> Option<bool> {
        let any = |verdict| self.standings.champions.iter().any(|each| each.verdict == verdict);
        if any(Balance::TooStrong) || any(Balance::TooWeak) {
            return Some(false);
        }
        (!any(Balance::Undecided)).then_some(true)
    }

    fn finding(&self) -> String {
        let answer = match self.is_balanced() {
            Some(true) => "the classes are balanced",
            Some(false) => "the classes are not balanced",
            None if self.standings.is_settled => "more --trials are needed to tell",
            None => "no class is clearly out of balance",
        };
        let those = |verdict| {
            let with = self.ranked().into_iter().filter(|each| each.verdict == verdict);
            let named = with.map(|each| format!("{} ({})", each.class, score_in_words(each)));
            let (names, word) = (listed(named), word(verdict));
            if names.is_empty() {
                names
            } else {
                format!(" {}{}: {names}.", word[..1].to_uppercase(), &word[1..])
            }
        };
        let outliers = [Balance::TooStrong, Balance::TooWeak, Balance::Undecided].map(those).concat();
        format!("At {} points (Rank {}), {answer}.{outliers}", self.points, self.rank)
    }

    /// What a reader must know before trusting the finding.
    fn cautions(&self) -> Vec<String> {
        let Standings { champions, absent, .. } = &self.standings;
        let at = format!("At {} points,", self.points);
        let left =
            champions.iter().filter_map(|each| unspent(&format!("{at} the {}", each.class), &each.finalist));
        let absent =
            absent.iter().map(|class| format!("{at} no legal {class} was found, so it is left out."));
        absent.chain(left).collect()
    }

    fn name(&self, champion: &Champion) -> String {
        format!("{}-{}", slug(&champion.class), self.points)
    }

    fn sheet(&self, champion: &Champion) -> String {
        champion.finalist.build.sheet.to_section(&["fighters", &self.name(champion)])
    }
}

fn range_in_words(champion: &Champion) -> Option<String> {
    let Estimate { low, high, .. } = champion.range?;
    Some(format!("{:.0} to {:.0}%", (100.0 * low).floor(), (100.0 * high).ceil()))
}

fn score_in_words(champion: &Champion) -> String {
    range_in_words(champion).unwrap_or_else(|| Unit::Chance.brief(champion.finalist.score))
}

fn word(verdict: Balance) -> &'static str {
    match verdict {
        Balance::TooStrong => "too strong",
        Balance::Balanced => "in balance",
        Balance::TooWeak => "too weak",
        Balance::Undecided => "undecided",
        Balance::Unrated => "unrated",
    }
}

/// There is one tier or more.
pub(crate) fn report(tiers: &[Tier], settings: &Settings, detail: Detail) -> Report {
    let budgets = listed(tiers.iter().map(|tier| tier.points.to_string()));
    let mut report = Report::new("classes", format!("at {budgets} points"));
    let champions = || tiers.iter().flat_map(|tier| &tier.standings.champions);
    report.findings.extend(tiers.iter().map(Tier::finding));
    let unrated = champions().filter_map(|each| Some(unplayed(&each.class, each.unplayed?)));
    let unrated = IndexSet::<_>::from_iter(unrated).into_iter();
    report
        .findings
        .extend(unrated.map(|why| format!("{why} It is unrated, and counts in no other class's mean.")));
    let unsettled = tiers.iter().filter(|tier| !tier.standings.is_settled);
    let unsettled = listed(unsettled.map(|tier| tier.points.to_string()));
    if !unsettled.is_empty() {
        report.findings.push(format!(
            "At {unsettled} points, champions were still finding answers to each other when the search ended. So each \
             class has a range, over its last champions, and gets a verdict only if all of that agrees. Another --seed \
             may give other scores."
        ));
    }
    report.findings.extend(tiers.iter().flat_map(Tier::cautions));

    report.add(champions_table(tiers));
    report.add(duels_table(tiers));
    report.add(budgets_table(tiers));
    for tier in tiers {
        let sheets = tier.ranked().into_iter().map(|each| tier.sheet(each));
        let heading = format!("The champions at {} points, and the rules that make them legal", tier.points);
        report.passages.push(code(&heading, &Vec::from_iter(sheets.chain(tier.rules.clone()))));
    }

    report.method_of_many(Engine::of_all(tiers.iter().map(|tier| tier.standings.engine)), settings);
    let tried = figures::count(tiers.iter().map(|tier| tier.standings.tried as u64).sum());
    let band = format!("{:.0}% to {:.0}%", 50.0 - 100.0 * TOLERANCE, 50.0 + 100.0 * TOLERANCE);
    report.notes.push(format!(
        "A score is wins plus half the draws, and a class is in balance if its mean is from {band}. A champion is the \
         best build found against the other champions. The search tried {tried} builds, and stronger ones may exist. \
         These are duels: they give no credit for stealth, lore or any other use outside a fight."
    ));
    let rulings = IndexSet::<_>::from_iter(tiers.iter().flat_map(|tier| tier.rulings.clone()));
    report.notes.extend(rulings.iter().cloned().chain([tiers[0].limits.into()]));
    report.set("rulings", Vec::from_iter(rulings));
    if detail == Detail::Full {
        report.charts.push(chart(tiers, &band));
    }
    report
}

fn champions_table(tiers: &[Tier]) -> Table {
    let rows =
        Vec::from_iter(tiers.iter().flat_map(|tier| tier.ranked().into_iter().map(move |each| (tier, each))));
    let finalists = || rows.iter().map(|(_, each)| &each.finalist);
    Table::new("champions", "")
        .plain("budget", "Points", rows.iter().map(|(tier, _)| tier.points))
        .plain("class", "Class", rows.iter().map(|(_, each)| each.class.as_str()))
        .estimates("score", "Mean score", Unit::Chance, finalists().map(|each| each.score))
        .plain("range", "Range", rows.iter().map(|(_, each)| range_in_words(each)))
        .numbers("least", "", Unit::Chance, rows.iter().map(|(_, each)| each.range.map(|range| range.low)))
        .numbers("most", "", Unit::Chance, rows.iter().map(|(_, each)| each.range.map(|range| range.high)))
        .plain("verdict", "Verdict", rows.iter().map(|(_, each)| word(each.verdict)))
        .plain("unplayed", "", rows.iter().map(|(_, each)| each.unplayed))
        .plain("points", "", finalists().map(|each| each.account.points_spent))
        .numbers("money", "", Unit::Decimals(0), finalists().map(|each| each.account.money_spent))
        .lists("features", "", finalists().map(|each| &each.build.features[..]))
        .plain("name", "", rows.iter().map(|(tier, each)| tier.name(each)))
        .plain("sheet", "", rows.iter().map(|(tier, each)| tier.sheet(each)))
}

fn duels_table(tiers: &[Tier]) -> Table {
    // Columns are headed by numbers, since the names would not fit across a terminal.
    let classes = classes(tiers);
    let number = |each: &Champion| classes.get_index_of(&each.class).map_or(0, |at| at as i64 + 1);
    let mut rows = Vec::new();
    for tier in tiers {
        let champions = &tier.standings.champions;
        for (at, champion) in champions.iter().enumerate() {
            let mut scores =
                Vec::from_iter(champion.finalist.outcomes.iter().map(|outcome| Some(outcome.score)));
            scores.insert(at, None);
            rows.extend(champions.iter().zip(scores).map(|(foe, score)| (tier.points, champion, foe, score)));
        }
    }
    Table::new("duels", "Each champion's score against each other, in percent")
        .plain("budget", "Points", rows.iter().map(|row| row.0))
        .plain("number", "No.", rows.iter().map(|row| number(row.1)))
        .plain("class", "Class", rows.iter().map(|row| row.1.class.as_str()))
        .plain("foe_number", "vs", rows.iter().map(|row| number(row.2)))
        .plain("foe", "", rows.iter().map(|row| row.2.class.as_str()))
        .estimates("score", "Score", Unit::Chance, rows.iter().map(|row| row.3))
        .layout(Layout::Grid { across: "foe_number", cell: "score" })
}

fn budgets_table(tiers: &[Tier]) -> Table {
    Table::new("budgets", "")
        .plain("budget", "", tiers.iter().map(|tier| tier.points))
        .plain("rank", "", tiers.iter().map(|tier| tier.rank))
        .plain("balanced", "", tiers.iter().map(Tier::is_balanced))
        .plain("settled", "", tiers.iter().map(|tier| tier.standings.is_settled))
        .plain("generations", "", tiers.iter().map(|tier| tier.standings.generations as i64))
        .plain("tried", "", tiers.iter().map(|tier| tier.standings.tried as i64))
        .plain("rules", "", tiers.iter().map(|tier| tier.rules.join("\n")))
        .layout(Layout::Unseen)
}

fn classes(tiers: &[Tier]) -> IndexSet<&String> {
    tiers.iter().flat_map(|tier| &tier.standings.champions).map(|each| &each.class).collect()
}

fn chart(tiers: &[Tier], band: &str) -> Chart {
    let (mut rows, mut cells) = (Vec::new(), Vec::new());
    for class in classes(tiers) {
        let champions =
            tiers.iter().map(|tier| tier.standings.champions.iter().find(|each| each.class == *class));
        rows.push(match champions.clone().flatten().find_map(|each| each.unplayed) {
            Some(purpose) => format!("{class} (no {purpose})"),
            None => class.clone(),
        });
        let cell = |each: &Champion| (each.finalist.score.value, score_in_words(each));
        cells.push(champions.map(|each| each.map(cell)).collect());
    }
    let budgets = |answer, words: &str| {
        let with = tiers.iter().filter(|tier| tier.is_balanced() == answer);
        let budgets = listed(with.map(|tier| tier.points.to_string()));
        if budgets.is_empty() { budgets } else { format!("{words} at {budgets} points. ") }
    };
    let answers =
        [budgets(Some(true), "Balanced"), budgets(Some(false), "Not balanced"), budgets(None, "Undecided")];
    Chart {
        name: "classes".into(),
        title: "Each class's champion against the others".into(),
        finding: format!("{}A class is in balance from {band}.", answers.concat()),
        x: Axis::of_names(""),
        y: Axis::of_names(""),
        plot: Box::new(Heatmap {
            rows,
            columns: tiers.iter().map(|tier| format!("{} points\nRank {}", tier.points, tier.rank)).collect(),
            cells,
            key: "Mean score".into(),
            shading: Shading::Diverging(Unit::Chance, [0.0, 1.0]),
        }),
    }
}
