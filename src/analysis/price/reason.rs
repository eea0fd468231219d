//! A verdict in words that a designer can read aloud.

use super::{
    Comparison, Ground, Item, LeftOut, Money, Question, Rates, Verdict, item::Flip, strength::NO_DIFFERENCE,
};
use crate::{analysis::estimate::Estimate, error::Result, systems::wares::Scale};

impl Rates<'_> {
    /// Every listed item, in words.
    pub fn items(&self) -> Vec<Item> {
        let mut items = Vec::from_iter(self.measured.question.listed().map(|at| self.item(at)));
        put_in_words(&mut items, self);
        items
    }
}

/// `items` are all that the question lists.
pub(super) fn put_in_words(items: &mut [Item], rates: &Rates) {
    let (question, money) = (rates.measured.question, rates.measured.question.money());
    for (nth, at) in question.listed().enumerate() {
        items[nth].words = words(&items[nth], question);
        items[nth].reason = reason(&items[nth], items, rates.is_projected(at), question, &money);
    }
}

/// Adds to the reason of each item that is used up how often these duels refill it.
pub(super) fn say_what_lasts(items: &mut [Item], question: &Question) -> Result<()> {
    let gauntlet = &question.gauntlet;
    for (item, ware) in items.iter_mut().zip(question.listed().map(|at| &question.wares[at])) {
        if item.left_out().is_some() {
            continue;
        }
        if ware.lasts_a_session && gauntlet.session > 1 {
            item.reason += &format!(" It is taken to last a session of {} fights.", gauntlet.session);
        } else if let Some(supply) = gauntlet.fresh_supply(ware, &question.scorer.scenario)? {
            item.reason += &format!(
                " This assumes a fresh fighter, with all of their {supply} in every fight; over a day it counts for less."
            );
        }
    }
    Ok(())
}

fn words(item: &Item, question: &Question) -> String {
    let article = if question.kind.scale == Scale::Logarithmic { "the " } else { "" };
    let outclassed = item.dominated_by.first().map(|rival| format!("outclassed by {article}{rival}"));
    let purpose = item.purpose.as_deref().unwrap_or_default();
    match (item.ground, outclassed) {
        (Ground::AtHome(_), _) => format!("fair for {purpose}"),
        (Ground::Untried, _) => format!("unrated: meant for {purpose}"),
        (Ground::Useless, _) => format!("overpriced: no better than {}", question.nothing.name),
        (Ground::LeftOut(LeftOut::TooWeak), _) => "too weak to rate".into(),
        (Ground::NoPrice, _) => "no price yet".into(),
        (_, Some(_)) if item.verdict == Verdict::Underpriced => item.verdict.name().into(),
        (_, Some(outclassed)) if item.verdict == Verdict::Overpriced => {
            format!("{}, and {outclassed}", item.verdict.name())
        }
        (_, Some(outclassed)) => outclassed,
        (Ground::Doubt(way), _) => format!("perhaps {}", way.name()),
        (Ground::Rate(Verdict::Fair), _) if item.depends_on_the_foe => "depends on the foe".into(),
        _ => item.verdict.name().into(),
    }
}

fn reason(item: &Item, items: &[Item], is_projected: bool, question: &Question, money: &Money) -> String {
    let Item { name, needs, .. } = item;
    let needs = needs.join(" and ");
    let mut sentences = vec![match (item.left_out(), item.comparison) {
        (Some(LeftOut::NotForFights), _) => return format!("{name} has no effect in a fight."),
        (Some(LeftOut::NoDifference), _) => return format!("{name} makes no difference in these duels."),
        (_, None) if needs.is_empty() => return format!("No wielder of the gauntlet can take up {name}."),
        (_, None) => return format!("No wielder of the gauntlet can take up {name}: it needs {needs}."),
        (_, Some(comparison)) => scores(item, &comparison, question),
    }];
    sentences.push(worth(item, question, money));
    if is_projected && item.fair_price.is_some_and(|fair| fair.value != 0.0) {
        sentences.push("No other is near it in strength, so that price is a projection.".into());
    }
    sentences.extend(item.flips.iter().map(|flip| flip.sentence(money)));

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

impl Flip {
    pub fn sentence(&self, money: &Money) -> String {
        let Self { rule, value, verdict, fair_price } = self;
        let worth = fair_price.map(|fair| format!(", and worth {}", money.about(fair))).unwrap_or_default();
        format!("This turns on a ruling: with rules.{rule} = {value} it is {}{worth}.", verdict.name())
    }
}

fn scores(item: &Item, comparison: &Comparison, question: &Question) -> String {
    let [own, other] =
        [comparison.score, comparison.other].map(|score| format!("{:.1}%", 100.0 * score.value));
    let (name, reference, gain) = (&item.name, question.reference(), comparison.gain.value);
    let rival = &reference.name;
    if reference.id == item.id {
        format!("{name} scores {own}, and is what the rest are measured from.")
    } else if comparison.is_no_difference() && gain.abs() > NO_DIFFERENCE {
        format!("{name} scores {own}, which these trials cannot tell from {other} for {rival}.")
    } else if comparison.is_no_difference() {
        format!("{name} scores {own}, which is no different from {rival}.")
    } else {
        let (points, way) = (100.0 * gain.abs(), if gain > 0.0 { "more" } else { "less" });
        format!("{name} wins {points:.1} points {way} than {rival}: {own} against {other}.")
    }
}

fn worth(item: &Item, question: &Question, money: &Money) -> String {
    let (peers, purpose) = (&question.kind.peers, item.purpose.as_deref().unwrap_or_default());
    let price = money.asked(item.price.unwrap_or(0.0));
    let rate = |link: &str| match (item.price, item.fair_price) {
        (Some(price), Some(fair)) if price < 0.0 && fair.value < 0.0 => {
            let fair = money.fair(Estimate { value: -fair.value, low: -fair.high, high: -fair.low });
            format!("It pays {}, {link} that much weakness is worth {fair}.", money.asked(-price))
        }
        (Some(price), Some(fair)) if price < 0.0 => {
            format!(
                "It pays {}, {link} at the going rate it would cost {}.",
                money.asked(-price),
                money.fair(fair)
            )
        }
        (Some(_), Some(fair)) => {
            format!("It costs {price}, {link} {peers} as strong cost {}.", money.fair(fair))
        }
        (None, Some(fair)) => format!("It has no price, and {peers} as strong cost {}.", money.fair(fair)),
        (_, None) => format!("There are too few other {peers} to set a fair price."),
    };
    match item.ground {
        Ground::LeftOut(LeftOut::Excused) => "Its purpose is not these duels, so it is not rated.".into(),
        Ground::LeftOut(_) => "That is too weak to be a serious choice, so it is not rated.".into(),
        Ground::Untried => format!("It is meant for {purpose}, which these duels lack, so it is not rated."),
        Ground::Useless => {
            format!("It costs {price} and is no better than {}, so no price is fair.", question.nothing.name)
        }
        Ground::MustBuy(beaten) => {
            format!(
                "It is clearly stronger than {beaten} of the other {peers}, and no dearer. {}",
                rate("but")
            )
        }
        Ground::AtHome(worth) => {
            format!(
                "{} For {purpose}, which it is meant for, it is worth {}.",
                rate("and"),
                money.about(worth)
            )
        }
        Ground::Doubt(_) => {
            format!("{} Prices follow strength too loosely here to call that a mistake.", rate("and"))
        }
        Ground::Rate(verdict) if verdict.is_unfair() => rate("but"),
        Ground::Rate(_) | Ground::Undercut | Ground::NoRate | Ground::NoPrice => rate("and"),
    }
}
