//! A duel's histograms, gathered into tables and charted.

use crate::{
    analysis::{duel::Duel, estimate::Estimate},
    engine::{histogram::Histogram as Counts, tally::SideTally},
    report::{
        Chart, Report, Table, Unit,
        chart::{Axis, Histogram, Lines, Series, round_step},
        table::Layout,
        text::listed,
    },
};

/// Charts stop where no more than this share is left, so that a rare extreme does not squash the rest.
const TAIL: f64 = 0.001;

/// One of the things that are counted in wounds.
struct WoundTally {
    name: &'static str,
    title: &'static str,
    /// What is counted.
    things: &'static str,
    counts: fn(&SideTally<f64>) -> &Counts<f64>,
    means: [Option<Estimate>; 2],
    /// Comes before the means.
    lead: &'static str,
}

pub(super) fn illustrate(report: &mut Report, duel: &Duel, names: &[String; 2]) {
    by_round(report, duel, names);
    let damage = WoundTally {
        name: "damage",
        title: "Wounds dealt by a hit",
        things: "hits",
        counts: |side| &side.hits_by_wounds,
        means: duel.sides.each_ref().map(|side| side.wounds_per_hit),
        lead: "The mean wounds of a hit are",
    };
    let toll = WoundTally {
        name: "winner",
        title: "Wounds taken by the winner",
        things: "wins",
        counts: |side| &side.wins_by_wounds,
        means: duel.sides.each_ref().map(|side| side.wounds_when_winning),
        lead: "The mean wounds taken in a win are",
    };
    for wounds in [damage, toll].iter().filter(|wounds| wounds.means.iter().any(Option::is_some)) {
        wounds.add_to(report, duel, names);
    }
}

fn by_round(report: &mut Report, duel: &Duel, names: &[String; 2]) {
    let wins = duel.tally.sides.each_ref().map(|side| &side.wins_by_round);
    let mut ends = wins[0].clone();
    ends.merge(wins[1]);
    let Some((last, _)) = ends.iter().last() else { return };
    let rate = |fights: f64| match duel.trials {
        Some(_) => Estimate::rate(fights, duel.tally.fights),
        None => Estimate::exact(fights.min(1.0)),
    };
    let mut rows = Vec::new();
    for (name, wins) in names.iter().zip(wins) {
        let (mut wins, mut so_far) = (wins.iter().peekable(), 0.0);
        for round in 0..=last {
            so_far += wins.next_if(|&(when, _)| when == round).map_or(0.0, |(_, fights)| fights);
            rows.push((name.as_str(), round, rate(so_far)));
        }
    }
    let table = Table::new("rounds", "")
        .plain("side", "", rows.iter().map(|row| row.0))
        .plain("round", "", rows.iter().map(|row| row.1))
        .estimates("has_won", "", Unit::Chance, rows.iter().map(|row| row.2))
        .layout(Layout::Unseen);
    let mut series = Series::each(&table, "side", "round", "has_won");
    let (drawn, left_out) = last_round_drawn(&ends);
    series.iter_mut().for_each(|series| series.points.truncate(drawn as usize + 1));
    let [half, most] = [0.5, 0.9].map(|share| quantile(&ends, share));
    // The curves then stop short of the chances to win, and the reader must know why.
    let rest = match left_out > TAIL {
        true => format!(
            " The {} that last past round {drawn} are not drawn.",
            Unit::Chance.brief(Estimate::exact(left_out))
        ),
        false => String::new(),
    };
    report.charts.push(Chart {
        name: table.name.into(),
        title: "Chance of having won, by round".into(),
        finding: format!(
            "Of the fights that are won, half are over by round {half}, and nine in ten by round {most}.{rest}"
        ),
        x: Axis::new("End of round", Unit::Decimals(0)),
        y: Axis::new("Chance of having won", Unit::Chance).spanning([0.0]),
        plot: Box::new(Lines(series)),
    });
    report.tables.push(table);
}

/// Where the chart of rounds stops, and the share of fights that end later. Nine fights in ten get half its width
/// or more, however long the rest drag on.
fn last_round_drawn(ends: &Counts<f64>) -> (u64, f64) {
    let last = quantile(ends, 1.0 - TAIL).min(2 * quantile(ends, 0.9).max(2));
    let later: f64 = ends.iter().filter(|&(round, _)| round > last).map(|(_, fights)| fights).sum();
    (last, later / ends.total())
}

impl WoundTally {
    fn add_to(&self, report: &mut Report, duel: &Duel, names: &[String; 2]) {
        const MOST_BINS: f64 = 30.0;
        let counts = duel.tally.sides.each_ref().map(self.counts);
        let mut both = counts[0].clone();
        both.merge(counts[1]);
        let last = quantile(&both, 1.0 - TAIL);
        let width = round_step(((last + 1) as f64 / MOST_BINS).max(1.0));
        let mut series = Series::each(&binned(names, counts, width as u64), "side", "wounds", "share");
        series.iter_mut().for_each(|series| series.points.retain(|&(wounds, _)| wounds <= last as f64));
        // A side with nothing to show keeps its place, so that each side has one colour in every chart.
        if self.means[0].is_none() {
            series.insert(0, Series { name: String::new(), points: Vec::new() });
        }
        let means = names.iter().zip(self.means);
        let means =
            means.filter_map(|(name, mean)| Some(format!("{} for {name}", Unit::Decimals(1).brief(mean?))));
        let bins = if width > 1.0 { format!(", in steps of {width}") } else { String::new() };
        report.charts.push(Chart {
            name: self.name.into(),
            title: self.title.into(),
            finding: format!("{} {}.", self.lead, listed(means)),
            x: Axis::new(format!("Wounds{bins}"), Unit::Decimals(0)),
            y: Axis::new(format!("Share of both sides' {}", self.things), Unit::Chance),
            plot: Box::new(Histogram { series, width }),
        });
        report.tables.push(shares(self.name, names, counts));
    }
}

/// Both sides' counts in one table, each as a share of its side's total and of the two together.
fn shares(name: &'static str, names: &[String; 2], counts: [&Counts<f64>; 2]) -> Table {
    let totals = counts.map(Counts::total);
    let rows =
        || (0..2).flat_map(|side| counts[side].iter().map(move |(wounds, count)| (side, wounds, count)));
    Table::new(name, "")
        .plain("side", "", rows().map(|(side, ..)| names[side].as_str()))
        .plain("wounds", "", rows().map(|(_, wounds, _)| wounds))
        .plain("share", "", rows().map(|(side, _, count)| count / totals[side]))
        .plain("share_of_both", "", rows().map(|(.., count)| count / (totals[0] + totals[1])))
        .layout(Layout::Unseen)
}

/// Sums the shares in bins of `width` wounds, each known by its first. They are shares of both sides' counts, so that
/// a side's few wins do not stand as tall as the other's many.
fn binned(names: &[String; 2], counts: [&Counts<f64>; 2], width: u64) -> Table {
    let (all, mut bins) = (counts[0].total() + counts[1].total(), indexmap::IndexMap::<_, f64>::new());
    for (name, counts) in names.iter().zip(counts) {
        for (wounds, count) in counts.iter() {
            *bins.entry((name.as_str(), wounds / width * width)).or_default() += count / all;
        }
    }
    Table::new("bins", "")
        .plain("side", "", bins.keys().map(|bin| bin.0))
        .plain("wounds", "", bins.keys().map(|bin| bin.1))
        .plain("share", "", bins.values().copied())
}

/// The least value that this share of the counts do not exceed.
fn quantile(counts: &Counts<f64>, share: f64) -> u64 {
    let mut left = share * counts.total();
    let mut values = counts.iter().skip_while(|&(_, count)| {
        left -= count;
        left > 0.0
    });
    values.next().map_or(0, |(value, _)| value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_tail_does_not_squash_the_rounds() {
        let drawn = |ends: &[(u64, f64)]| last_round_drawn(&Counts::from_iter(ends.iter().copied()));
        assert_eq!(drawn(&[(3, 60.0), (8, 35.0), (16, 3.0), (38, 2.0)]), (16, 0.02));
        assert_eq!(drawn(&[(3, 60.0), (8, 35.0), (11, 5.0)]), (11, 0.0));
    }

    #[test]
    fn a_bar_is_as_tall_as_its_count_whichever_side_it_is_for() {
        let counts = [vec![(0, 1.0), (4, 1.0), (5, 2.0), (14, 4.0)], vec![(9, 8.0), (10, 16.0)]]
            .map(Counts::from_iter);
        let names = ["a".into(), "b".into()];
        let bins = binned(&names, counts.each_ref(), 5);
        assert_eq!(bins.csv(), "side,wounds,share\na,0,0.0625\na,5,0.0625\na,10,0.125\nb,5,0.25\nb,10,0.5\n");
        assert!(shares("all", &names, counts.each_ref()).csv().contains("a,14,0.5,0.125\n"));
        assert_eq!([0.25, 0.26, 0.9].map(|share| quantile(&counts[0], share)), [4, 5, 14]);
    }
}
