//! One moment as one fighter sees it: what each name in a formula is worth, and which effects hold.

use super::{
    effect::{Amount, Effect, Key},
    fighter::Fighter,
    kit::Arm,
    memory::{Clock, Count, Flag, Memory},
    rulebook::Rulebook,
    source::{Chosen, Source},
    tactics::{Orders, Posture},
    traits::Trait,
    words::{Fact, Formula, Name, Word},
};
use crate::{
    dice::Pool,
    engine::program::{Reading, Readings},
    error::Result,
};

/// What a formula sees for a weapon that never runs out, or a state that never ends.
const PLENTY: i64 = 1000;

#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub book: &'a Rulebook,
    /// The states that this fight can see, in the order of their slots.
    pub states: &'a [(usize, Source)],
    pub round: i64,
    pub starting_distance: i64,
    pub me: Side<'a>,
    pub foe: Side<'a>,
    pub narrated: bool,
    /// Of the state that has just ended.
    pub rounds_unused: i64,
}

#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub fighter: &'a Fighter,
    pub wounds: i64,
    pub memory: Memory,
    /// What is in hand.
    pub arm: &'a Arm,
    /// What is being rolled; in a fight, the weapon's skill and Agility unless another roll is in hand.
    pub skill: Option<usize>,
    pub with_trait: Trait,
    pub readings: Readings<'a>,
}

/// An effect that holds, with its amount under one key.
pub(super) struct Holding<'a> {
    pub source: &'a Source,
    pub effect: &'a Effect,
    pub slot: Option<usize>,
    pub pool: Pool,
    pub flat: i64,
}

impl<'a> Side<'a> {
    pub fn new(fighter: &'a Fighter, wounds: i64, memory: Memory) -> Self {
        let kit = &fighter.kit;
        let arm = match (memory.is(Flag::Sheathed), memory.is(Flag::OnSidearm)) {
            (true, _) => &kit.bare_hands,
            (false, true) => kit.sidearm.as_ref().unwrap_or(&kit.bare_hands),
            (false, false) => &kit.first,
        };
        Self {
            fighter,
            wounds,
            memory,
            arm,
            skill: Some(arm.skill),
            with_trait: Trait::AGILITY,
            readings: Readings::default(),
        }
    }

    /// The place of the weapon in hand among the kit's arms, from 1.
    pub fn arm_number(&self) -> usize {
        self.fighter.kit.arms().position(|arm| std::ptr::eq(arm, self.arm)).map_or(0, |at| at + 1)
    }

    pub fn rank_in_skill(&self) -> i64 {
        self.skill.map_or(0, |skill| self.fighter.skills[skill])
    }

    pub fn trait_rank(&self, which: Trait) -> i64 {
        self.fighter.build.traits.get(which)
    }

    pub fn wound_level(&self) -> i64 {
        self.wounds / self.fighter.fixed.wounds_per_level.max(1)
    }

    pub fn plan(&self) -> &'a Orders {
        &self.fighter.tactics.plans[self.memory.count(Count::Orders) as usize]
    }

    pub fn shots_left(&self) -> i64 {
        self.arm.shots.map_or(PLENTY, |shots| shots - self.memory.count(Count::ShotsMade))
    }

    pub fn fate_points(&self) -> i64 {
        self.fighter.fixed.fate_points - self.memory.count(Count::FateSpent)
    }

    pub fn has_two_weapons(&self) -> bool {
        self.fighter.kit.second.is_some() && !self.memory.is(Flag::OnSidearm)
    }

    /// The Strength that counts toward the damage of the weapon in hand.
    pub fn strength_used(&self, book: &Rulebook) -> i64 {
        let most = self.arm.mode(book).stats.max_strength.map_or(i64::MAX, |most| most.0);
        self.trait_rank(Trait::STRENGTH).min(most)
    }
}

impl<'a> View<'a> {
    /// A fighter before any fight, facing nobody else.
    pub fn alone(book: &'a Rulebook, fighter: &'a Fighter) -> Self {
        Self::meeting(book, fighter, fighter)
    }

    /// Two fighters face to face, before any fight.
    pub fn meeting(book: &'a Rulebook, me: &'a Fighter, foe: &'a Fighter) -> Self {
        let [me, foe] =
            [me, foe].map(|fighter| Side::new(fighter, fighter.fixed.starting_wounds, Memory::default()));
        Self { book, states: &[], round: 1, starting_distance: 0, me, foe, narrated: false, rounds_unused: 0 }
    }

    pub fn flipped(&self) -> Self {
        Self { me: self.foe, foe: self.me, ..*self }
    }

    pub fn using(&self, skill: Option<usize>, with_trait: Trait) -> Self {
        Self { me: Side { skill, with_trait, ..self.me }, ..*self }
    }

    pub fn holding(&self, arm: &'a Arm) -> Self {
        Self { me: Side { arm, skill: Some(arm.skill), ..self.me }, ..*self }
    }

    pub fn remembering(&self, memory: Memory) -> Self {
        let readings = self.me.readings;
        Self { me: Side { readings, ..Side::new(self.me.fighter, self.me.wounds, memory) }, ..*self }
    }

    /// Feet between the two. Nobody retreats, so it only shrinks.
    pub fn distance(&self) -> i64 {
        self.foe_ahead().abs()
    }

    /// Under 0 for a foe who is behind, as happens when a fighter has run past one foe to reach another.
    pub fn foe_ahead(&self) -> i64 {
        let covered = self.me.memory.count(Count::FeetCovered) + self.foe.memory.count(Count::FeetCovered);
        self.starting_distance - covered
    }

    pub fn slot_of(&self, state: usize) -> Option<usize> {
        self.states.iter().position(|(each, _)| *each == state)
    }

    pub fn value(&self, formula: &Formula) -> Result<i64> {
        self.value_for(formula, None)
    }

    /// The value of a formula that belongs to `source`, if it belongs to one.
    pub fn value_for(&self, formula: &Formula, source: Option<&Source>) -> Result<i64> {
        formula.value(|name| self.lookup(name, source))
    }

    /// A formula's value if one of the fighter's Traits or Rings were changed `by` so much.
    pub fn shifted(&self, formula: &Formula, which: Trait, by: i64) -> Result<i64> {
        let traits = self.me.fighter.build.traits.shifted(which, by);
        formula.value(|name| match name {
            Name { of_foe: false, word: Word::Trait(asked) } => traits.get(*asked),
            _ => self.lookup(name, None),
        })
    }

    pub fn lookup(&self, name: &Name, source: Option<&Source>) -> i64 {
        let (side, other) = if name.of_foe { (&self.foe, &self.me) } else { (&self.me, &self.foe) };
        let build = &side.fighter.build;
        match &name.word {
            Word::Fact(fact) => self.fact(*fact, side, other, source),
            Word::Trait(which) => side.trait_rank(*which),
            Word::Skill(skill) => side.fighter.skills[*skill],
            Word::Using(skills, with_trait) => (side.skill.is_some_and(|skill| skills.contains(&skill))
                || *with_trait == Some(side.with_trait))
            .into(),
            Word::Weapon { id, with_trait, group } => {
                let mode = side.arm.mode(self.book);
                let has_trait = with_trait.is_some_and(|each| mode.traits.contains(&each));
                (*id == Some(side.arm.weapon) || *group == Some(mode.group) || has_trait).into()
            }
            Word::State(state) => match self.slot_of(*state).map(|slot| side.memory.clock(slot)) {
                Some(Clock::Rounds(rounds)) => rounds.into(),
                Some(Clock::Lasting) => PLENTY,
                _ => 0,
            },
            Word::Race(race) => (build.race == Some(*race)).into(),
            Word::Class(class) => (build.class == Some(*class)).into(),
            Word::Potion(good) => side.fighter.potions.left(*good, side.readings),
            Word::Reading(reading) => side.readings.get(*reading),
            Word::Arm(arm) => (side.arm_number() == *arm + 1).into(),
            Word::Drinks(good) => (side.plan().drink == Some(*good)).into(),
            Word::Thirsts(good) => (self.thirst() == Some(*good)).into(),
            Word::Recovers(good) => (self.recovery() == Some(*good)).into(),
            Word::UsesLeft(id) => {
                let owner = Self { me: *side, foe: *other, ..*self };
                let sources = side.fighter.sources.iter().filter(|source| source.id == *id);
                let effects =
                    sources.flat_map(|source| source.slotted().map(move |slotted| (source, slotted)));
                // A fault in `uses` is reported where the effect itself is tried.
                effects
                    .filter_map(|(source, (effect, slot))| owner.uses_left(source, effect, slot).ok()?)
                    .sum()
            }
        }
    }

    fn fact(&self, fact: Fact, side: &Side<'a>, other: &Side<'a>, source: Option<&Source>) -> i64 {
        let (fighter, memory, mode) = (side.fighter, &side.memory, side.arm.mode(self.book));
        match fact {
            Fact::Rank => fighter.build.rank,
            Fact::Level => source.map_or(1, |source| source.level),
            Fact::Skill => side.rank_in_skill(),
            Fact::Chosen => match source.map(|source| &source.chosen) {
                None | Some(Chosen::Nothing) => 0,
                Some(Chosen::Skills(skills)) => {
                    skills.iter().filter(|&&each| Some(each) == side.skill).count() as i64
                }
                Some(Chosen::Fighter(name)) => (other.fighter.name == *name).into(),
                Some(Chosen::Race(race)) => (other.fighter.build.race == Some(*race)).into(),
                Some(Chosen::Class(class)) => (other.fighter.build.class == Some(*class)).into(),
            },
            Fact::ClassSkill => side.skill.is_some_and(|skill| fighter.build.class_skills[skill] > 0).into(),
            Fact::Mounted => fighter.mounted.into(),
            Fact::Armored => (!fighter.kit.armor.is_empty() || fighter.block.armor_tn > 0).into(),
            Fact::Shielded => fighter.kit.shield.is_some().into(),
            Fact::OffHand => (fighter.off_hand && !side.has_two_weapons()).into(),
            Fact::TwoWeapons => side.has_two_weapons().into(),
            Fact::RoundsUnused => self.rounds_unused,
            Fact::Round => self.round,
            Fact::Distance => self.distance(),
            Fact::Wounds => side.wounds,
            Fact::WoundLevel => side.wound_level(),
            Fact::WoundsPerLevel => fighter.fixed.wounds_per_level,
            Fact::NaturalHealing => fighter.fixed.natural_healing,
            Fact::FatePoints => side.fate_points(),
            Fact::Shots => {
                if mode.is_missile() {
                    side.shots_left()
                } else {
                    0
                }
            }
            Fact::Loaded => (mode.is_missile() && memory.count(Count::Loading) == 0).into(),
            Fact::Aimed => memory.count(Count::RoundsAimed),
            Fact::Melee => (!mode.is_missile()).into(),
            Fact::Missile => mode.is_missile().into(),
            Fact::FirstWeapon => side.arm.is_first.into(),
            Fact::BowDice => side
                .arm
                .ammunition
                .map_or(0, |_| side.strength_used(self.book) + mode.stats.damage.pool.rolled),
            Fact::ArmorEncumbrance => fighter.fixed.armor_encumbrance,
            Fact::ShieldGripped => {
                (fighter.kit.shield.is_some() && !mode.stats.is_two_handed() && !side.has_two_weapons())
                    .into()
            }
            Fact::Surprised => memory.is(Flag::Surprised).into(),
            Fact::FullAttack => (memory.posture() == Posture::FullAttack).into(),
            Fact::FullDefense => (memory.posture() == Posture::FullDefense).into(),
            Fact::Aiming => memory.is(Flag::Aiming).into(),
            Fact::SpentFate => memory.is(Flag::SpentFate).into(),
            // A fault in an effect on armor is reported where the fighter is attacked.
            Fact::ArmorTn => Self { me: *side, foe: *other, ..*self }.armor_tn().unwrap_or(0),
        }
    }

    /// What the fighter has, holds and is in, at this moment.
    pub fn sources(&self) -> impl Iterator<Item = &'a Source> + use<'a> {
        let memory = self.me.memory;
        let states = self.states.iter().enumerate().filter(move |(slot, _)| memory.clock(*slot).is_on());
        let (book, readings) = (self.book, self.me.readings);
        let conditions = book.conditions.entries().iter().enumerate();
        let conditions = conditions
            .filter(move |(at, _)| readings.get(Reading::Value(book.words.terms.condition_slot(*at))) > 0);
        self.me
            .arm
            .sources
            .iter()
            .chain(&self.me.fighter.sources)
            .chain(states.map(|(_, (_, source))| source))
            .chain(conditions.map(|(_, condition)| &condition.item))
    }

    fn uses_left(&self, source: &Source, effect: &Effect, slot: Option<usize>) -> Result<Option<i64>> {
        let Some((uses, slot)) = effect.uses.as_ref().zip(slot) else { return Ok(None) };
        Ok(Some((self.value_for(uses, Some(source))? - self.me.memory.uses_spent(slot)).max(0)))
    }

    /// How many times over an effect counts now: 0 if it does not hold.
    pub fn times(&self, source: &Source, effect: &Effect, slot: Option<usize>) -> Result<i64> {
        let value = |formula: &Option<Formula>| {
            formula.as_ref().map_or(Ok(1), |formula| self.value_for(formula, Some(source)))
        };
        if value(&effect.when)? == 0 || self.uses_left(source, effect, slot)? == Some(0) {
            return Ok(0);
        }
        value(&effect.times)
    }

    /// The effects that hold now and have this key.
    pub fn held(&self, key: Key) -> Result<Vec<Holding<'a>>> {
        let mut held = Vec::new();
        for source in self.sources().filter(|source| source.changes(key)) {
            for (effect, slot) in source.slotted() {
                let Some(amount) = effect.amount(key) else { continue };
                let times = self.times(source, effect, slot)?;
                let (pool, flat) = match amount {
                    _ if times == 0 => continue,
                    Amount::State(_) => (Pool::default(), 1),
                    Amount::Bonus(pool, None) => (*pool, 0),
                    Amount::Bonus(pool, Some(flat)) => (*pool, self.value_for(flat, Some(source))?),
                };
                let pool = Pool { rolled: pool.rolled * times, kept: pool.kept * times };
                held.push(Holding { source, effect, slot, pool, flat: flat * times });
            }
        }
        Ok(held)
    }

    pub fn total(&self, key: Key) -> Result<i64> {
        Ok(self.held(key)?.iter().map(|held| held.flat).sum())
    }

    /// For a key whose amounts do not add up: the highest, or 0.
    pub fn highest(&self, key: Key) -> Result<i64> {
        Ok(self.held(key)?.iter().map(|held| held.flat).fold(0, i64::max))
    }

    pub fn is_on(&self, key: Key) -> Result<bool> {
        Ok(self.total(key)? != 0)
    }
}
