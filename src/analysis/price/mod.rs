//! Is it overpriced? Each item runs a gauntlet of duels, and its price is held against what its kind charges for
//! as much strength. `docs/pricing.md` gives the method.

mod explain;
mod fit;
mod gauntlet;
mod item;
mod measurements;
mod memo;
mod money;
mod quality;
mod question;
mod reason;
mod rulings;
mod scorer;
mod session;
mod staged;
mod strength;
mod verdict;

pub(crate) use self::{
    explain::Explanation,
    fit::LEEWAY,
    gauntlet::{Gauntlet, Record},
    item::Item,
    measurements::{LeftOut, Measurements},
    money::{Money, rounded},
    question::Question,
    scorer::Scorer,
    session::FIGHTS_SAMPLED,
    strength::{Comparison, gain, logit},
    verdict::{Ground, Rates, Verdict},
};
use super::{
    estimate::Estimate,
    settings::{Engine, Progress, Settings},
};
use crate::{
    error::Result,
    systems::wares::{Kind, Scale},
};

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
    /// Whether each of them is a whole day, and not one fight between fresh fighters.
    pub is_of_days: bool,
    /// How many duels share what lasts a session, if any item does.
    pub session: Option<usize>,
    /// The wielders, foes and situations that only some duels have.
    pub parts: Vec<String>,
    /// Those that a range spans.
    pub slices: Vec<String>,
    pub unmeasured: Vec<String>,
    /// The other rulings that verdicts were tried under, such as "arrow_actions = 0".
    pub rulings: Vec<String>,
    /// In the order of the rulebook.
    pub items: Vec<Item>,
    /// Of price with strength, over all that is rated; none if that is too little to say.
    pub correlation: Option<f64>,
    /// Whether price follows strength too loosely for every miss to be a mistake.
    pub is_loose: bool,
    /// Strengths from the least that is rated to the greatest, each with its fair price. Empty with no going rate.
    pub going_rate: Vec<(f64, f64)>,
    pub explanation: Option<Explanation>,
    /// A sampling one, if any duel was sampled.
    pub engine: Engine,
    /// None when every duel is exact.
    pub seed: Option<u64>,
    pub trials: Option<u64>,
    /// The trials of the items that were settled early, if any were.
    pub fewest_trials: Option<u64>,
}

pub(crate) fn price(question: &Question, settings: &Settings, progress: &dyn Progress) -> Result<Prices> {
    let Question { gauntlet, kind, .. } = question;
    let measured = Measurements::play_until_settled(question, settings, progress)?;
    let rates = measured.rates();
    let mut items = Vec::from_iter(question.listed().map(|at| rates.item(at)));
    let is_bad_buy = |item: &Item| item.verdict == Verdict::Overpriced || !item.dominated_by.is_empty();
    let bad_buys = question.listed().zip(&items).filter(|(_, item)| is_bad_buy(item)).map(|(at, _)| at);
    let mut substitutes =
        measured.by_quality(question.item.map_or_else(|| bad_buys.collect(), |at| [at].into()))?;
    question.listed().zip(&mut items).for_each(|(at, item)| item.by_quality = substitutes.remove(&at));
    measured.try_rulings(&mut items)?;
    reason::put_in_words(&mut items, &rates);
    reason::say_what_lasts(&mut items, question)?;

    let engine = measured.sampler();
    let elsewhere = ["whatever this scenario's gauntlet leaves out".to_owned()];
    Ok(Prices {
        kind: question.id.clone(),
        name: question.name.clone(),
        money: question.money(),
        scale: kind.scale,
        reference: question.reference().name.clone(),
        reference_score: Estimate::average(measured.reference.iter().flatten().map(|best| best.score)),
        duels: gauntlet.duels.len(),
        is_of_days: gauntlet.is_of_days(),
        session: question.session(),
        parts: gauntlet.parts.keys().cloned().collect(),
        slices: gauntlet.slices.iter().filter_map(|&at| gauntlet.parts.keys().nth(at).cloned()).collect(),
        unmeasured: if question.has_own_duels { elsewhere.to_vec() } else { kind.unmeasured.to_vec() },
        rulings: question.rulings.iter().map(|(rule, value)| format!("{rule} = {value}")).collect(),
        correlation: rates.correlation(),
        is_loose: rates.line.is_some_and(|line| line.is_loose),
        going_rate: going_rate(&rates, &items),
        explanation: question.item.map(|at| rates.explain(at)).transpose()?,
        engine: engine.unwrap_or(Engine::Exact),
        seed: engine.map(|_| measured.settings.seed),
        trials: engine.map(|_| measured.settings.trials),
        fewest_trials: engine.and(measured.fewest_trials),
        items,
    })
}

/// The items alone, under the rules as they stand, with no finer makes or other rulings tried.
pub(crate) fn verdicts(
    question: &Question,
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Vec<Item>> {
    Ok(Measurements::play_until_settled(question, settings, progress)?.rates().items())
}

fn going_rate(rates: &Rates, items: &[Item]) -> Vec<(f64, f64)> {
    const STEPS: u8 = 48;
    let rated = items.iter().filter(|item| item.fair_price.is_some());
    let strengths = Vec::from_iter(rated.filter_map(|item| Some(item.strength?.value)));
    let Some((line, &first)) = rates.line.zip(strengths.first()) else { return Vec::new() };
    let Estimate { low, high, .. } = strength::range(first, strengths.into_iter());
    let steps = (0..=STEPS).map(|step| low + (high - low) * f64::from(step) / f64::from(STEPS));
    steps.filter(|&at| !rates.measured.is_useless(at)).map(|at| (at, line.price(at))).collect()
}

impl Kind {
    pub(crate) fn is_priced_over_days(&self) -> bool {
        self.gauntlet.fights.is_some_and(|fights| fights.0 > 1)
    }

    /// The settings that its duels are played with.
    pub(crate) fn settings(&self, asked: &Settings) -> Result<Settings> {
        asked.validate()?;
        let fewer = self.trials.filter(|_| asked.may_take_fewer);
        Ok(Settings { trials: fewer.unwrap_or(asked.trials), ..*asked })
    }
}
