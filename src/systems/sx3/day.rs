//! What lasts from one Sx3 fight to the next, and what is done between them.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Sx3,
    effect::Key,
    fight::Sx3Fight,
    fighter::Fighter,
    memory::{Count, Memory},
    rulebook::Rulebook,
    traits::Trait,
    view::View,
};
use crate::{
    engine::{
        program::{Occasion, Renewal},
        quantities::Tn,
        rules::{Action, Deed, Kept, Rules, Supply},
    },
    error::Result,
    scenario::{Spanned, Within, shelf::Entry},
    systems::{
        Setup,
        day::{Days, Rest},
    },
};

/// The game gives an extra Fate Point "each day", so they are taken to come back with the day.
const FATE_RENEWS: Renewal = Renewal::Day;

/// Sx3's own keys of a rest.
#[derive(Deserialize, JsonSchema)]
pub(super) struct RestKeys {
    /// Given if the rest leaves time for a Focus roll.
    focus_tn: Option<Within<0, 1000>>,
}

impl RestKeys {
    pub const KEYS: [&str; 1] = ["focus_tn"];

    pub fn read(entry: &Entry<()>) -> Result<Self> {
        let others = entry.node.table()?.keys().map(String::as_str).filter(|key| !Self::KEYS.contains(key));
        entry.read_apart_from(&Vec::from_iter(others))
    }
}

impl Days for Sx3 {
    fn rest(&self, name: &Spanned<String>) -> Result<Rest> {
        self.0.words.terms.rest(name)
    }

    fn step(&self, setup: &Setup, occasion: Occasion) -> Result<Arc<dyn Rules>> {
        Ok(Arc::new(Sx3Fight::on(&self.0, setup, occasion)?))
    }
}

impl Fighter {
    /// Each effect's uses, under the number of its slot; and Fate Points, if any can be spent, under the next.
    pub fn supplies(&self, book: &Rulebook) -> Vec<Supply> {
        let view = View::alone(book, self);
        let effects = self.all_sources().flat_map(|source| source.slotted().map(move |each| (source, each)));
        let uses = effects.filter_map(|(source, (effect, slot))| {
            // A fault in `uses` is reported where the effect itself is tried.
            let start = u32::try_from(view.value_for(effect.uses.as_ref()?, Some(source)).ok()?).ok()?;
            Some(Supply { name: source.name.clone(), start, renews: effect.per, kept: Kept::InStatus(slot?) })
        });
        let spends_fate = self.tactics.optimal || self.tactics.plans.iter().any(|plan| plan.spend_fate);
        let fate = spends_fate.then(|| Supply {
            name: "Fate Points".into(),
            start: self.fixed.fate_points as u32,
            renews: FATE_RENEWS,
            kept: Kept::InStatus(self.use_slots),
        });
        uses.chain(fate).filter(|supply| supply.start > 0).collect()
    }

    pub fn spent(&self, memory: Memory, supply: usize) -> u32 {
        (if supply < self.use_slots { memory.uses_spent(supply) } else { memory.count(Count::FateSpent) })
            as u32
    }

    /// `fresh`, with what is spent in `memory` of all that `renewal` does not bring back.
    pub fn renewed(&self, memory: Memory, mut fresh: Memory, renewal: Renewal) -> Memory {
        if renewal < FATE_RENEWS {
            fresh = fresh.with(Count::FateSpent, memory.count(Count::FateSpent));
        }
        if self.use_slots == 0 {
            return fresh;
        }
        let effects = self.all_sources().flat_map(|source| source.slotted());
        let lasting = effects.filter_map(|(effect, slot)| slot.filter(|_| effect.per > renewal));
        lasting.fold(fresh, |fresh, slot| fresh.with_uses_spent(slot, memory.uses_spent(slot)))
    }
}

impl View<'_> {
    /// The wounds that a night heals.
    pub fn natural_healing(&self) -> Result<i64> {
        Ok((self.me.trait_rank(Trait::STAMINA) + self.total(Key::StaminaForHealing)?).max(0))
    }

    /// One who has the skill, and has spent Fate Points, rolls to get them all back.
    pub fn focus(&self, rest: &RestKeys) -> Result<Option<Action>> {
        let (memory, skill) = (self.me.memory, self.book.core.focus);
        let is_wanted = self.me.fighter.skills[skill] > 0 && memory.count(Count::FateSpent) > 0;
        let Some(tn) = rest.focus_tn.filter(|_| is_wanted) else { return Ok(None) };
        let made = self.using(Some(skill), Trait::FATE).skill_roll()?;
        let (passed, failed) = (memory.with(Count::FateSpent, 0).0, memory.0);
        let deed = Deed::Test { roll: made.roll, tn: Tn(tn.0 + made.tn.flat), passed, failed };
        Ok(Some(self.action(deed, || "uses Focus to get back their Fate Points".into())))
    }

    /// The good of the first `drink` line that holds. A fault in a line is reported as a round opens.
    pub fn thirst(&self) -> Option<usize> {
        let tactics = &self.me.fighter.tactics;
        tactics.conditions.iter().zip(&tactics.plans[1..]).find_map(|(when, plan)| {
            let holds = || when.as_ref().is_none_or(|when| self.value(when).is_ok_and(|value| value != 0));
            plan.drink.filter(|&good| self.me.fighter.potions.may_take(good, self.me.readings) && holds())
        })
    }

    /// The strongest aid to a night's healing that the fighter can take, if the night alone would leave wounds.
    pub fn recovery(&self) -> Option<usize> {
        let (fighter, goods) = (self.me.fighter, &self.book.goods.goods);
        let is_down = self.me.wounds >= fighter.wounds_to_reach(self.book.rules.plain.defeat_at);
        let left = self.me.wounds - fighter.fixed.starting_wounds - fighter.fixed.natural_healing;
        let usable = fighter.potions.carried.iter().map(|&(good, _)| good).filter(|&good| {
            goods[good].heals.is_some()
                && (goods[good].salve || !is_down)
                && fighter.potions.may_take(good, self.me.readings)
        });
        usable.max_by_key(|&good| (goods[good].heals.map(|heals| heals.0), good)).filter(|_| left > 0)
    }
}
