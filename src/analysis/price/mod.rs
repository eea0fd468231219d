//! Is it overpriced? Each item runs a gauntlet of duels, and its price is held against what its peers charge for
//! as much strength. `docs/pricing.md` gives the method.

mod explain;
mod field;
mod fit;
mod gauntlet;
mod judge;
mod question;
mod reason;

use self::field::Field;
pub(crate) use self::{
    explain::Explanation,
    judge::Comparison,
    question::Question,
    reason::{Money, rounded},
};
use super::{
    estimate::Estimate,
    settings::{Engine, Progress, Settings},
};
use crate::{error::Result, systems::wares::Scale};

/// The prices of one kind of item.
pub(crate) struct Prices {
    /// The kind's id, and its name in a sentence.
    pub kind: String,
    pub name: String,
    pub money: Money,
    pub scale: Scale,
    /// The name of what strength is measured from, and its mean score.
    pub reference: String,
    pub reference_score: Estimate,
    pub duels: usize,
    /// The wielders, foes and situations that only some duels have.
    pub parts: Vec<String>,
    /// Those that a range spans.
    pub slices: Vec<String>,
    pub unmeasured: Vec<String>,
    /// In the order of the rulebook.
    pub items: Vec<Item>,
    /// Of price with strength, over all that is rated; none if that is too little to say.
    pub correlation: Option<f64>,
    /// Two strengths, with what all that is rated charges for each. None where price hardly follows strength.
    pub trend: Option<[(f64, f64); 2]>,
    pub explanation: Option<Explanation>,
    /// A sampling one, if any duel was sampled.
    pub engine: Engine,
    /// None when every duel is exact.
    pub seed: Option<u64>,
    pub trials: Option<u64>,
}

pub(crate) struct Item {
    pub id: String,
    pub name: String,
    pub price: Option<f64>,
    pub rare: bool,
    pub needs: Vec<String>,
    /// Against the reference. None if no wielder may use it.
    pub comparison: Option<Comparison>,
    /// The same, in each of [`Prices::parts`].
    pub parts: Vec<Option<Comparison>>,
    /// With its range over the slices, as is the fair price.
    pub strength: Option<Estimate>,
    pub fair_price: Option<Estimate>,
    pub verdict: Verdict,
    /// Why it is left out of the comparison, if it is.
    pub left_out: Option<LeftOut>,
    /// The ids of all that is cheaper and no worse in any duel, cheapest first.
    pub dominated_by: Vec<String>,
    /// The first of those that shares a skill with it.
    pub same_skill: Option<String>,
    /// For a bad buy, or the item that is explained: the cheapest finer make that is as strong, if it costs less.
    pub by_quality: Option<Substitute>,
    /// False if more trials could change the verdict, or whether it is dominated.
    pub is_settled: bool,
    pub reason: String,
}

pub(crate) struct Substitute {
    pub name: String,
    pub price: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Overpriced,
    Fair,
    Underpriced,
    Unrated,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        ["overpriced", "fair", "underpriced", "unrated"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LeftOut {
    /// Nothing about it bears on a fight, so it was not played.
    NotForFights,
    /// The gauntlet says that its purpose is another.
    Excused,
    Unusable,
    /// These duels do not bring it into play.
    NoDifference,
    TooWeak,
}

pub(crate) fn price(question: &Question, settings: &Settings, progress: &dyn Progress) -> Result<Prices> {
    settings.validate()?;
    let Question { gauntlet, wares, kind, .. } = question;
    let fewer = kind.trials.filter(|_| settings.may_take_fewer);
    let settings = &Settings { trials: fewer.unwrap_or(settings.trials), ..*settings };
    let field = Field::play(question, settings, progress)?;
    let listed = Vec::from_iter((0..wares.len()).filter(|&at| wares[at].listed));
    let money = Money::new(kind, listed.iter().filter_map(|&at| wares[at].price));
    let mut items = Vec::from_iter(listed.iter().map(|&at| field.item(at)));
    let is_bad_buy = |item: &Item| item.verdict == Verdict::Overpriced || !item.dominated_by.is_empty();
    let bad_buys = listed.iter().zip(&items).filter(|(_, item)| is_bad_buy(item)).map(|(&at, _)| at);
    let mut substitutes =
        field.by_quality(question.item.map_or_else(|| bad_buys.collect(), |at| vec![at]))?;
    for (nth, at) in listed.iter().enumerate() {
        items[nth].by_quality = substitutes.remove(at);
        items[nth].reason = reason::of(&items[nth], &items, &field.rates(Some(*at)), question, &money);
    }
    let rates = field.rates(None);
    let bests = field.records.iter().chain([&field.reference]).flatten().flatten();
    let engine = bests.map(|best| best.engine).find(|&engine| engine != Engine::Exact);
    let elsewhere = ["whatever this scenario's gauntlet leaves out".to_owned()];
    Ok(Prices {
        kind: question.id.clone(),
        name: question.name.clone(),
        scale: kind.scale,
        reference: question.reference().name.clone(),
        reference_score: Estimate::average(field.reference.iter().flatten().map(|best| best.score)),
        duels: gauntlet.duels.len(),
        parts: gauntlet.parts.keys().cloned().collect(),
        slices: gauntlet.slices.iter().filter_map(|&at| gauntlet.parts.keys().nth(at).cloned()).collect(),
        unmeasured: if question.has_own_duels { elsewhere.to_vec() } else { kind.unmeasured.to_vec() },
        correlation: (rates.peers >= judge::FEWEST_PEERS).then_some(rates.correlation),
        trend: rates.line.map(|line| rates.ends.map(|strength| (strength, line.price(strength)))),
        explanation: question.item.map(|at| field.explain(at)).transpose()?,
        engine: engine.unwrap_or(Engine::Exact),
        seed: engine.map(|_| settings.seed),
        trials: engine.map(|_| settings.trials),
        money,
        items,
    })
}
