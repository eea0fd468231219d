//! A verdict in words that a designer can read aloud.

use super::{
    Comparison, Item, LeftOut, Question, Verdict,
    judge::{FEWEST_PEERS, LEAST_CORRELATION, NO_DIFFERENCE, Rates},
};
use crate::{
    analysis::estimate::Estimate,
    systems::wares::{Kind, Scale},
};

/// How the prices of one kind are written.
pub(crate) struct Money {
    pub unit: String,
    /// For a price that is asked, and for a fair one.
    pub decimals: [usize; 2],
}

impl Money {
    pub(super) fn new(kind: &Kind, mut prices: impl Iterator<Item = f64>) -> Self {
        let asked = if prices.all(|price| price.fract() == 0.0) { 0 } else { 2 };
        Self { unit: kind.unit.clone(), decimals: [asked, asked.max((kind.scale == Scale::Linear).into())] }
    }

    /// "15 sp".
    pub fn asked(&self, price: f64) -> String {
        let unit = if price.abs() == 1.0 && self.unit == "points" { "point" } else { &self.unit };
        format!("{} {unit}", rounded(price, 2, f64::round))
    }

    /// "about 13 sp (8 to 23)". The range is rounded outwards.
    pub fn fair(&self, Estimate { value, low, high }: Estimate) -> String {
        let to = |price, round| rounded(price, self.decimals[1], round);
        let range = format!(" ({} to {})", to(low, f64::floor), to(high, f64::ceil));
        format!("about {} {}{}", to(value, f64::round), self.unit, if low < high { &range } else { "" })
    }
}

pub(crate) fn rounded(value: f64, decimals: usize, round: fn(f64) -> f64) -> f64 {
    let scale = 10_f64.powi(decimals as i32);
    // Adding zero turns -0 into 0.
    round(value * scale) / scale + 0.0
}

fn percent(score: Estimate) -> String {
    format!("{:.1}%", 100.0 * score.value)
}

pub(super) fn of(item: &Item, items: &[Item], rates: &Rates, question: &Question, money: &Money) -> String {
    let Item { name, needs, .. } = item;
    let needs = needs.join(" and ");
    let mut sentences = vec![match (item.left_out, item.comparison) {
        (Some(LeftOut::NotForFights), _) => return format!("{name} has no effect in a fight."),
        (Some(LeftOut::NoDifference), _) => return format!("{name} makes no difference in these duels."),
        (_, None) if needs.is_empty() => return format!("No wielder of the gauntlet can take up {name}."),
        (_, None) => return format!("No wielder of the gauntlet can take up {name}: it needs {needs}."),
        (_, Some(comparison)) => scores(item, &comparison, question),
    }];
    sentences.push(worth(item, rates, question, money));
    if item.fair_price.is_some()
        && item.strength.is_some_and(|strength| !(rates.ends[0]..=rates.ends[1]).contains(&strength.value))
    {
        sentences.push("No peer's strength is as far out, so that price is a projection.".into());
    }

    let offer = |id: &String| {
        let rival = items.iter().find(|each| each.id == *id).expect("only a listed item dominates");
        let price = rival.price.map(|price| money.asked(price)).unwrap_or_default();
        format!("{} ({price}{})", rival.name, if rival.rare { ", rare" } else { "" })
    };
    if let Some(cheapest) = item.dominated_by.first() {
        let also = match &item.same_skill {
            Some(id) if id == cheapest => ", and uses the same skill".into(),
            Some(id) => format!(", and so is {}, which uses the same skill", offer(id)),
            None => String::new(),
        };
        sentences.push(format!(
            "{} is cheaper and no worse in any duel, to within half a point{also}.",
            offer(cheapest)
        ));
    }
    sentences.extend(
        item.by_quality.iter().map(|make| {
            format!("Through quality, {} is as strong for {}.", make.name, money.asked(make.price))
        }),
    );
    sentences.extend((!needs.is_empty()).then(|| format!("{name} needs {needs}.")));
    sentences
        .extend(item.rare.then(|| format!("{name} is rare: its price holds if you can find it for sale.")));
    sentences.extend((!item.is_settled).then(|| "More trials could change this.".into()));
    sentences.join(" ")
}

fn scores(item: &Item, comparison: &Comparison, question: &Question) -> String {
    /// Going without is a fair rival to what gains less than this.
    const SLIGHT: f64 = 0.005;
    let (reference, [own, other]) = (question.reference(), [comparison.score, comparison.other].map(percent));
    let (name, rival) = (&item.name, &reference.name);
    if reference.id == item.id {
        format!("{name} scores {own}, and is what the rest are measured from.")
    } else if comparison.is_no_difference() && comparison.gain.value.abs() > NO_DIFFERENCE {
        format!("{name} scores {own}, which these trials cannot tell from {other} for {rival}.")
    } else if comparison.is_no_difference() {
        format!("{name} scores {own}, which is no different from {rival}.")
    } else if question.reference.is_none()
        && comparison.gain.high < SLIGHT
        && item.price.is_some_and(|price| price > 0.0)
    {
        format!("{name} scores {own}, which is no better than {rival} ({other}).")
    } else {
        format!("{name} scores {own}, against {other} for {rival}.")
    }
}

fn worth(item: &Item, rates: &Rates, question: &Question, money: &Money) -> String {
    let peers = &question.kind.peers;
    match (item.left_out, item.fair_price, item.price) {
        (Some(LeftOut::Excused), ..) => "Its purpose is not these duels, so it is not rated.".into(),
        (Some(_), ..) => "That is too weak to be a serious choice, so it is not rated.".into(),
        (None, None, _) if rates.peers < FEWEST_PEERS => {
            format!("There are too few other {peers} to set a fair price.")
        }
        (None, None, _) if rates.correlation >= LEAST_CORRELATION => format!(
            "Among the other {peers}, price follows strength only thanks to one of them, so there is no fair price."
        ),
        (None, None, _) => format!(
            "Among the other {peers}, price hardly follows strength (correlation {:.2}), so there is no fair price.",
            rates.correlation
        ),
        (None, Some(fair), None) => {
            format!("It has no price, and {peers} as strong cost {}.", money.fair(fair))
        }
        (None, Some(fair), Some(price)) => {
            let link = if item.verdict == Verdict::Fair { "and" } else { "but" };
            if price < 0.0 && fair.value < 0.0 {
                let fair = money.fair(Estimate { value: -fair.value, low: -fair.high, high: -fair.low });
                format!("It pays {}, {link} that much weakness is worth {fair}.", money.asked(-price))
            } else if price < 0.0 {
                format!(
                    "It pays {}, {link} at the going rate it would cost {}.",
                    money.asked(-price),
                    money.fair(fair)
                )
            } else {
                format!(
                    "It costs {}, {link} {peers} as strong cost {}.",
                    money.asked(price),
                    money.fair(fair)
                )
            }
        }
    }
}
