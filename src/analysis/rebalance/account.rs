//! An edition, priced afresh: what it changes and why, and what is still wrong.

use super::{
    proposal::{Pin, Proposal, key},
    settle::target,
};
use crate::{
    analysis::{
        kits::{KitRole, Kits},
        price::{Ground, Item, Measurements, Money, Question, Rates, Scorer, Verdict},
        settings::{Engine, Progress, Settings},
    },
    error::Result,
    scenario::Node,
    systems::wares::Scale,
};

pub(crate) struct Edition {
    /// To be laid over the original.
    pub keys: Node,
    pub changes: Vec<Change>,
    pub faults: Vec<Fault>,
    pub kinds: Vec<Summary>,
    /// Kinds that could not be priced, each with why.
    pub skipped: Vec<(String, String)>,
    pub has_kits: bool,
    /// Whether some item lasts a session, so that its share of each duel was sampled.
    pub has_session: bool,
    /// A sampling one, if any duel was sampled.
    pub engine: Engine,
    pub settings: Settings,
}

pub(crate) struct Change {
    pub kind: String,
    pub id: String,
    pub name: String,
    /// The section and the id of its entry.
    pub entry: [String; 2],
    pub unit: String,
    /// Before and after.
    pub prices: [Option<f64>; 2],
    /// The same, as multiples of the fair price.
    pub times_fair: [Option<f64>; 2],
    pub fair_price: Option<f64>,
    /// "15 sp to 150 sp", or "encumbrance 10 to 5".
    pub what: String,
    pub reason: String,
}

/// Something that is still wrong.
pub(crate) struct Fault {
    pub kind: String,
    pub id: String,
    pub name: String,
    /// "overpriced", or "a trap".
    pub what: String,
    pub why: String,
}

pub(crate) struct Summary {
    pub name: String,
    pub rated: usize,
    /// How many are over- or underpriced, before and after.
    pub unfair: [usize; 2],
    /// The median price of what is rated, before and after.
    pub level: [String; 2],
}

impl Edition {
    /// Reads the keys back from text and prices them again, so that nothing of the search is taken on trust.
    pub(super) fn verify(
        original: &Scorer,
        proposal: &Proposal,
        kits: Option<&Kits>,
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let keys = Node::parse("the new edition", &proposal.keys.to_file())?;
        let scorer = original.changed(keys.clone())?;
        let mut edition = Self {
            keys,
            changes: Vec::new(),
            faults: Vec::new(),
            kinds: Vec::new(),
            skipped: proposal.skipped.clone(),
            has_kits: kits.is_some(),
            has_session: false,
            engine: Engine::Exact,
            settings: *settings,
        };
        for kind in &proposal.kinds {
            let (old, new) = (Question::of_all(original, kind)?, Question::of_all(&scorer, kind)?);
            let fields = [
                Measurements::play(&old, settings, progress)?,
                Measurements::play(&new, settings, progress)?,
            ];
            edition.has_session |= new.session().is_some();
            if let Some(engine) = fields[1].sampler() {
                (edition.engine, edition.settings) = (engine, fields[1].settings);
            }
            edition.add(&fields.each_ref().map(Measurements::rates), proposal, kits)?;
        }
        Ok(edition)
    }

    fn add(&mut self, [old, new]: &[Rates; 2], proposal: &Proposal, kits: Option<&Kits>) -> Result<()> {
        let (question, money) = (new.measured.question, new.measured.question.money());
        let (before, mut after) = (old.items(), new.items());
        let stats = |at: usize| {
            let [old, new] =
                [old, new].map(|rates| Some(&rates.measured.question.wares[at].tag.as_ref()?.node));
            let changes = new.zip(old).map(|(new, old)| differences(old, new)).unwrap_or_default();
            if proposal.restated.contains(&key(question, at)) { changes } else { Vec::new() }
        };
        let is_changed = |at: usize| old.prices[at] != new.prices[at] || !stats(at).is_empty();
        if question.listed().any(|at| is_changed(at) && question.wares[at].tag.is_some()) {
            new.measured.try_rulings(&mut after)?;
        }

        for ((at, was), item) in question.listed().zip(&before).zip(&after) {
            let (kind, id, name) = (question.id.clone(), item.id.clone(), item.name.clone());
            if let Some(tag) = question.wares[at].tag.as_ref().filter(|_| is_changed(at)) {
                let prices = was.price.zip(item.price).filter(|(was, now)| was != now);
                let price = prices.map(|(was, now)| format!("{} to {}", money.asked(was), money.asked(now)));
                self.changes.push(Change {
                    kind: kind.clone(),
                    id: id.clone(),
                    name: name.clone(),
                    entry: tag.entry.clone(),
                    unit: money.unit.clone(),
                    prices: [was.price, item.price],
                    times_fair: [old, new].map(|rates| times_fair(rates, at)),
                    fair_price: new.fair(at),
                    what: Vec::from_iter(stats(at).into_iter().chain(price)).join(", and "),
                    reason: reason([was, item], at, question, proposal, &money),
                });
            }
            let role =
                kits.and_then(|kits| kits.items.iter().find(|each| each.kind == kind && each.id == id));
            let what = match (item.ground, role.map(|standing| standing.role)) {
                (Ground::Doubt(way), _) => format!("perhaps {}", way.name()),
                (ground, _) if ground.is_off() => item.verdict.name().into(),
                (_, Some(role @ (KitRole::Trap | KitRole::MustBuy))) => format!("a {}", role.name()),
                _ => continue,
            };
            self.faults.push(Fault { kind, id, name, what, why: why_not_cured(new, at, proposal, &money) });
        }

        let level = |items: &[Item]| {
            let rated = items.iter().filter(|item| item.fair_price.is_some());
            let mut prices = Vec::from_iter(rated.filter_map(|item| item.price));
            prices.sort_by(f64::total_cmp);
            prices.get(prices.len() / 2).map_or("–".into(), |&price| money.asked(price))
        };
        self.kinds.push(Summary {
            name: question.name.clone(),
            rated: after.iter().filter(|item| item.verdict != Verdict::Unrated).count(),
            unfair: [&before, &after]
                .map(|items| items.iter().filter(|item| item.verdict.is_unfair()).count()),
            level: [level(&before), level(&after)],
        });
        Ok(())
    }
}

/// What pays too little is as bad a buy as what costs too much, and nothing can come to under one point.
fn times_fair(rates: &Rates, at: usize) -> Option<f64> {
    let (price, fair) = rates.prices[at].zip(rates.fair(at))?;
    Some(match rates.measured.question.kind.scale {
        Scale::Logarithmic => price / fair,
        Scale::Linear if price < 0.0 => fair.min(-1.0) / price,
        Scale::Linear => price / fair.max(1.0),
    })
    .filter(|times| !times.is_nan())
}

/// "encumbrance 10 to 5", for each stat that differs.
fn differences(old: &Node, new: &Node) -> Vec<String> {
    let plainly = |node: &Node| node.to_string().trim_matches('"').to_owned();
    let keys = new.table().into_iter().flatten().filter(|(key, _)| *key != "price");
    let changed = keys
        .filter_map(|(key, now)| Some((key, old.get(key)?, now)))
        .filter(|(_, was, now)| now.beyond(was).is_some());
    changed
        .flat_map(|(key, was, now)| match now.table() {
            Ok(_) => differences(was, now).into_iter().map(|inner| format!("{key} {inner}")).collect(),
            Err(_) => vec![format!("{} {} to {}", key.replace('_', " "), plainly(was), plainly(now))],
        })
        .collect()
}

fn reason(
    [was, now]: [&Item; 2],
    at: usize,
    question: &Question,
    proposal: &Proposal,
    money: &Money,
) -> String {
    let key = key(question, at);
    let is_pinned = question.wares[at].tag.as_ref().is_some_and(|tag| proposal.pin(tag).is_some());
    let cause = match proposal.moved.get(&key) {
        _ if proposal.restated.contains(&key) && is_pinned => {
            "Its price is pinned, and did not fit its stats.".into()
        }
        _ if proposal.restated.contains(&key) => {
            format!("No price could help: in too many duels it was no better than {}.", question.nothing.name)
        }
        None => return "It is priced as one with another that changed.".into(),
        Some(Some(role)) => format!("It was a {} among the kits.", role.name()),
        Some(None) if was.verdict.is_unfair() => format!("It was {}.", was.verdict.name()),
        Some(None) => "It was off the going rate, once the worse prices were mended.".into(),
    };
    let worth = now.comparison.zip(now.fair_price).map(|(found, fair)| {
        let gain = 100.0 * found.gain.value;
        let wins = match gain {
            ..-0.05 => format!("{:.1} points less than", -gain),
            ..0.05 => "as often as".into(),
            _ => format!("{gain:.1} points more than"),
        };
        let worth = if fair.value < 0.0 { "should pay" } else { "is worth" };
        format!(
            " It wins {wins} {}, and {worth} {}.",
            question.reference().name,
            money.about(fair.value.abs())
        )
    });
    let flips = now.flips.iter().map(|flip| format!(" {}", flip.sentence(money)));
    cause + &worth.unwrap_or_default() + &String::from_iter(flips)
}

fn why_not_cured(rates: &Rates, at: usize, proposal: &Proposal, money: &Money) -> String {
    let question = rates.measured.question;
    let (ware, ground) = (&question.wares[at], rates.ground(at));
    let Some(tag) = &ware.tag else {
        return format!(
            "its price {}",
            question.kind.fixed_price.as_deref().unwrap_or("has no key of its own")
        );
    };
    match (proposal.pin(tag), target(rates, at)) {
        (Some(Pin::Whole), _) => "it is pinned".into(),
        (Some(Pin::Price), _) if ground.is_off() => {
            "its price is pinned, and no change of one stat makes that fair".into()
        }
        (Some(Pin::Price), _) => "its price is pinned".into(),
        _ if ground == Ground::Useless => {
            format!("it is no better than {}, and no change of one stat mends that", question.nothing.name)
        }
        (_, None) if matches!(ground, Ground::LeftOut(_)) => "it is too weak for any price to help".into(),
        (_, None) => format!("too few {} are rated to give a fair price", question.kind.peers),
        (_, Some(price)) if ground.is_off() => {
            format!("the nearest price that it can have is {}", money.asked(price))
        }
        _ => "the fair price would not change that".into(),
    }
}
