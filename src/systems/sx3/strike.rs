//! One attack: its roll, its TN and its damage, for each number of raises.

use super::{
    effect::{Key, Timing},
    figures::face,
    house::{Carapace, DamageExplodes},
    memory::{Flag, Memory},
    quantities::RAISE,
    sum::Sum,
    tactics::{FreeRaises, MOST_RAISES, Posture, Raises},
    view::View,
};
use crate::{
    dice::{Keeping, Roll},
    engine::{
        quantities::{Tn, Wounds},
        rules::{Attack, Damage, Reasons},
    },
    error::Result,
};

/// An attack whose raises are not yet chosen.
///
/// A declared raise adds to the TN and to damage, and a free one moved from accuracy to damage does the same.
/// So every split comes down to one number, the stake: the raises put into damage.
pub(super) struct Strike<'a> {
    view: View<'a>,
    pub dice: Sum,
    pub roll: Roll,
    /// Before any raise, free or declared.
    tn: Sum,
    pub free_raises: Sum,
    pub raise_limit: i64,
    /// The raises that go to smashing armor, if it is being smashed.
    smashing: Option<i64>,
    pub damage: Sum,
    damage_die: Keeping,
    /// None if the hit does nothing.
    reduction: Option<Sum>,
    then: Memory,
    reroll_miss: Option<Memory>,
    reroll_hit: Option<Memory>,
    foe_if_hit: Memory,
}

impl<'a> Strike<'a> {
    /// `then` is what the attacker will remember, apart from what the attack's own effects spend and begin.
    pub fn new(view: View<'a>, mut then: Memory) -> Result<Self> {
        let (rules, defender) = (&view.book.rules.plain, view.flipped());
        let skilled = view.me.rank_in_skill() > 0;
        let dice = view.attack_dice()?;
        let attack_die = Keeping {
            explodes: skilled,
            reroll_up_to: face(view.highest(Key::RerollDice)?),
            zero_up_to: defender.blocked_face()?,
            ..Keeping::default()
        };
        let mut tn = defender.tn_to_be_hit()?;
        view.add_attack_penalties(&mut tn)?;
        let (free_raises, raise_limit) = (view.free_raises()?, view.raise_limit()?);
        let can_smash = view.me.plan().smash && skilled && view.penetration(Key::IgnoresArmor)? > 0;
        let smashing = defender
            .raises_to_smash()
            .filter(|&raises| can_smash && raises <= raise_limit + free_raises.flat);

        let mut damage_die = Keeping {
            explodes: rules.damage_explodes == DamageExplodes::Always
                || rules.damage_explodes == DamageExplodes::Skilled && skilled,
            drop_highest: face(view.total(Key::DropDamageDice)?),
            ..Keeping::default()
        };
        let mut reduction = None;
        if let Some(carapace) = defender.carapace()? {
            let soak = reduction.insert(defender.soak()?);
            match rules.carapace {
                Carapace::Total => soak.include(carapace),
                Carapace::PerDie => damage_die.less_each = face(carapace.flat),
                Carapace::IgnoreLowDice => damage_die.zero_up_to = face(carapace.flat),
            }
        }

        for source in view.sources() {
            for (effect, slot) in
                source.slotted().filter(|(effect, slot)| slot.is_some() && effect.acts_at(Timing::Attack))
            {
                if view.times(source, effect, slot)? != 0 {
                    then = then.spending(slot);
                }
            }
        }
        for state in view.states_under(Key::Incurs)? {
            then = view.begin(then, state)?;
        }
        let mut foe_if_hit = view.foe.memory;
        for state in view.states_under(Key::Inflicts)? {
            foe_if_hit = defender.begin(foe_if_hit, state)?;
        }
        if smashing.is_some() {
            foe_if_hit = foe_if_hit.set(Flag::ArmorSmashed, true);
        }
        let reroll = |key| -> Result<_> {
            Ok(view.held(key)?.iter().find(|held| held.flat != 0).map(|held| then.spending(held.slot)))
        };
        Ok(Self {
            roll: view.roll(&dice, attack_die)?,
            damage: view.damage_dice()?,
            reroll_miss: reroll(Key::RerollMiss)?,
            reroll_hit: reroll(Key::RerollHit)?,
            view,
            dice,
            tn,
            free_raises,
            raise_limit,
            smashing,
            damage_die,
            reduction,
            then,
            foe_if_hit,
        })
    }

    fn highest_stake(&self) -> i64 {
        match self.view.me.rank_in_skill() {
            0 => 0,
            _ => (self.raise_limit + self.free_raises.flat - self.smashing.unwrap_or(0)).min(MOST_RAISES),
        }
    }

    /// The stakes that are allowed and might hit.
    pub fn stakes(&self) -> impl Iterator<Item = i64> {
        const HOPELESS: f64 = 1e-12;
        let totals = self.roll.distribution();
        (0..=self.highest_stake())
            .take_while(move |&stake| stake == 0 || totals.at_least(self.tn_at(stake)) > HOPELESS)
    }

    /// The stake that the fighter's plan makes. A weapon in which they are less skilled takes what it allows.
    pub fn written_stake(&self) -> Result<i64> {
        let plan = self.view.me.plan();
        let Raises::Declared(declared) = plan.raises else { return self.best_stake() };
        let free = if plan.free_raises == FreeRaises::Damage { self.free_raises.flat } else { 0 };
        Ok((declared.min(self.raise_limit) + free).min(self.highest_stake()))
    }

    /// The lowest stake of those that give the most expected wounds.
    fn best_stake(&self) -> Result<i64> {
        /// Differences under this share are rounding, and so are ties.
        const TIE: f64 = 1e-12;
        let (totals, mut best) = (self.roll.distribution(), (0, 0.0));
        for stake in self.stakes() {
            let once = totals.at_least(self.tn_at(stake));
            let after_hit = if self.reroll_hit.is_some() { once } else { 1.0 };
            let after_miss = if self.reroll_miss.is_some() { once } else { 0.0 };
            let wounds = self.damage_at(stake)?.0.mean_wounds();
            let expected = (once * after_hit + (1.0 - once) * after_miss) * wounds;
            if expected > best.1 * (1.0 + TIE) {
                best = (stake, expected);
            }
        }
        Ok(best.0)
    }

    fn tn_at(&self, stake: i64) -> i64 {
        self.tn.flat + RAISE * (stake + self.smashing.unwrap_or(0) - self.free_raises.flat)
    }

    pub fn damage_at(&self, stake: i64) -> Result<(Damage, Sum)> {
        let Some(reduction) = &self.reduction else {
            let nothing = self.view.sum();
            return Ok((
                Damage {
                    roll: self.view.roll(&nothing, Keeping::default())?,
                    reduction: 0,
                    least: Wounds(0),
                },
                nothing,
            ));
        };
        let mut dice = self.damage.clone();
        dice.add_rolled("Raises", stake);
        Ok((
            Damage {
                roll: self.view.roll(&dice, self.damage_die)?,
                reduction: reduction.flat,
                least: Wounds(1),
            },
            dice,
        ))
    }

    pub fn at(&self, stake: i64) -> Result<Attack> {
        let (damage, damage_dice) = self.damage_at(stake)?;
        let mut reasons = Reasons::default();
        if self.view.narrated {
            let mut tn = self.tn.clone();
            tn.add_flat("Raises", RAISE * stake);
            tn.add_flat("Smashing armor", RAISE * self.smashing.unwrap_or(0));
            tn.add_flat("Free raises", -RAISE * self.free_raises.flat);
            let reduction =
                self.reduction.as_ref().map_or_else(|| "Stopped by Carapace".into(), Sum::reasons);
            reasons = Reasons {
                roll: self.dice.reasons(),
                tn: tn.reasons(),
                damage: damage_dice.reasons(),
                reduction,
            };
        }
        Ok(Attack {
            roll: self.roll.clone(),
            tn: Tn(self.tn_at(stake)),
            damage,
            then: self.then.0,
            reroll_miss: self.reroll_miss.map(|memory| memory.0),
            reroll_hit: self.reroll_hit.map(|memory| memory.0),
            foe_if_hit: Some(self.foe_if_hit.0).filter(|status| *status != self.view.foe.memory.0),
            weapon: self.view.me.arm_number() as u16,
            reasons,
        })
    }
}

impl View<'_> {
    fn attack_dice(&self) -> Result<Sum> {
        let mut sum = self.sum();
        match self.me.fighter.block.attack {
            Some(dice) => sum.add("Stat block", dice.pool, dice.flat),
            None => sum = self.trait_and(self.skill_name(), self.me.rank_in_skill()),
        }
        sum.add_rolled("Wounds", -self.wound_penalty()?);
        if self.me.memory.is(Flag::SpentFate) {
            let point = self.book.rules.plain.fate_point;
            sum.add("Fate Point", point.pool, point.flat);
        }
        self.add_effects(&mut sum, Key::Attack)?;
        Ok(sum)
    }

    /// What the attacker's own burdens add to the TN.
    pub fn add_attack_penalties(&self, tn: &mut Sum) -> Result<()> {
        tn.add_flat("Encumbrance", self.encumbrance()?.flat);
        self.add_effects(tn, Key::AttackTn)
    }

    pub fn free_raises(&self) -> Result<Sum> {
        let mut sum = self.sum();
        if self.me.memory.posture() == Posture::FullAttack {
            sum.add_flat("Full Attack", self.value(&self.book.rules.full_attack_free_raises)?);
        }
        self.add_effects(&mut sum, Key::FreeRaises)?;
        Ok(sum.not_under_zero())
    }

    fn damage_dice(&self) -> Result<Sum> {
        let (arm, mut sum) = (self.me.arm, self.sum());
        if let Some(dice) = self.me.fighter.block.damage {
            sum.add("Stat block", dice.pool, dice.flat);
        } else {
            if let Some(arrow) = arm.ammunition.map(|at| &self.book.ammunition[at]) {
                sum.add(&arrow.name, arrow.damage.pool, arrow.damage.flat);
            }
            let dice = arm.mode(self.book).stats.damage;
            sum.add(&self.book.weapons[arm.weapon].name, dice.pool, dice.flat);
            sum.add_rolled("Strength", self.me.strength_used(self.book));
        }
        if self.book.rules.plain.wound_penalty_on_damage {
            sum.add_rolled("Wounds", -self.wound_penalty()?);
        }
        self.add_effects(&mut sum, Key::Damage)?;
        Ok(sum)
    }
}
