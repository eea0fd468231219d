//! A sheet, read against the rulebook: all that stays the same about a fighter for a whole fight.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use super::{
    d100::Rating,
    damage::Damage,
    kit::{Burden, Kit},
    rulebook::{Rulebook, Things},
    words::{Characteristic, Effect, Fatigue, Grade, Location, Policy, Set, Skill, Word, stepped},
};
use crate::{
    engine::targeting::Targeting,
    error::{Error, Result},
    scenario::{Many, Node, Spanned, Value, Within, shelf::Entry},
    systems::Sheet,
};

/// STR, CON, SIZ, DEX, INT, POW and CHA: an average human, at 80 points.
const AVERAGE: [i32; 7] = [11, 11, 13, 11, 13, 11, 10];
pub(super) const METRES_MOUNTED: i32 = 12;

type Name = Spanned<String>;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct SheetKeys {
    characteristics: IndexMap<Characteristic, Within<1, 60>>,
    skills: IndexMap<Skill, Within<0, 500>>,
    action_points: Option<Within<1, 10>>,
    fatigue: Option<Spanned<Fatigue>>,
    pub weapon: Option<Name>,
    pub shield: Option<Name>,
    pub off_hand: Option<Name>,
    pub missile: Option<Name>,
    pub shots: Option<Spanned<Within<1, 1000>>>,
    pub throws: Option<Spanned<bool>>,
    pub armor: Suit,
    pub armor_trained: Option<bool>,
    natural_armor: Within<0, 1000>,
    pub carries: Many<Name>,
    pub things: Things,
    pub coins: Within<0, 1_000_000>,
    pub mounted: bool,
    charges: Option<bool>,
    defense: Option<Many<Defense>>,
    parries_misses: bool,
    pub ward: Option<Spanned<Set<Location>>>,
    aim: Option<Location>,
    leaves_impaled: Option<bool>,
    special_effects: Option<Many<Effect>>,
    targeting: Targeting,
}

/// The armor on each location.
#[derive(Default)]
pub(super) struct Suit(pub [Option<Name>; 7]);

impl<'de> Deserialize<'de> for Suit {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Node::read_with(deserializer, |node| match &node.value {
            Value::Text(_) => node.read().map(|name: Name| Self(std::array::from_fn(|_| Some(name.clone())))),
            Value::Table(_) => {
                let pieces: IndexMap<Location, Name> = node.read()?;
                Ok(Self(std::array::from_fn(|at| pieces.get(&Location::ALL[at]).cloned())))
            }
            _ => Err(node.not_a("a full suit, or one armor a location: { head = \"chain-mail\" }")),
        })
    }
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Defense {
    Parry,
    Evade,
}

pub(super) struct Fighter {
    characteristics: [i32; 7],
    /// None for a skill that needs training and has had none.
    pub skills: [Option<i32>; 14],
    /// Under each burden, each skill at each grade.
    ratings: [[[Rating; 7]; 14]; 3],
    pub action_points: i32,
    pub fatigue: Fatigue,
    pub hit_points: [i32; 7],
    pub natural_armor: i32,
    /// The damage modifier, then that of a charge on foot and of a mounted one.
    pub modifiers: [Damage; 3],
    pub initiative: i32,
    tires: bool,
    pub kit: Kit,
    pub mounted: bool,
    pub charges: bool,
    /// The first that can be used, is.
    pub defense: Vec<Defense>,
    pub parries_misses: bool,
    pub aim: Option<Location>,
    pub leaves_impaled: bool,
    pub policy: Policy,
    pub has_own_policy: bool,
    pub targeting: Targeting,
}

impl Fighter {
    pub fn read(sheet: &Sheet, book: &Rulebook) -> Result<Self> {
        Self::laden(sheet, Things(0), book)
    }

    /// With `more` weight than the sheet gives.
    pub fn laden(sheet: &Sheet, more: Things, book: &Rulebook) -> Result<Self> {
        use Characteristic::*;
        let (keys, rules): (SheetKeys, _) = (Entry::read_node_apart_from(&sheet.node, &[])?, &book.rules);
        let characteristics: [i32; 7] = std::array::from_fn(|at| {
            keys.characteristics.get(&Characteristic::ALL[at]).map_or(AVERAGE[at], |given| given.0 as i32)
        });
        let of = |characteristic: Characteristic| characteristics[characteristic as usize];
        let kit = Kit::read(&keys, of(Str), more, book).map_err(|error| error.at(&sheet.node.key_place))?;
        if let Some(fatigue) = keys.fatigue.as_ref().filter(|fatigue| fatigue.value == Fatigue::Incapacitated)
        {
            return Err(Error::new("an Incapacitated fighter cannot fight").at(&fatigue.place));
        }
        let skills: [_; 14] = std::array::from_fn(|at| {
            let skill = Skill::ALL[at];
            let base =
                skill.base().map(of).iter().sum::<i32>() + if skill == Skill::Customs { 40 } else { 0 };
            keys.skills.get(&skill).map(|given| given.0 as i32).or((!skill.needs_training()).then_some(base))
        });
        let rating = |burden: Burden, skill: usize, grade: usize| {
            let load = if Skill::ALL[skill].feels_a_load() { burden as i32 } else { 0 };
            rules.grades.rating(skills[skill]?, stepped(Grade::ALL[grade], load))
        };
        let limb = (of(Con) + of(Siz) + 4) / 5;
        let arm = (limb - 1).max(1);
        Ok(Self {
            characteristics,
            skills,
            ratings: Burden::ALL.map(|burden| {
                std::array::from_fn(|skill| std::array::from_fn(|grade| rating(burden, skill, grade)))
            }),
            action_points: keys.action_points.unwrap_or(rules.action_points).0 as i32,
            fatigue: keys.fatigue.map_or(Fatigue::Fresh, |fatigue| fatigue.value),
            hit_points: [limb, limb, limb + 1, limb + 2, arm, arm, limb],
            natural_armor: keys.natural_armor.0 as i32,
            modifiers: [0, 1, 2].map(|steps| Damage::modifier(of(Str) + of(Siz), steps)),
            initiative: (of(Dex) + of(Int) + 1) / 2 - kit.armor_penalty - kit.load_penalty,
            tires: rules.exertion,
            mounted: keys.mounted,
            charges: keys.charges.unwrap_or(keys.mounted),
            defense: keys.defense.map_or(vec![Defense::Parry, Defense::Evade], |defense| defense.0),
            parries_misses: keys.parries_misses,
            aim: keys.aim,
            leaves_impaled: keys.leaves_impaled.unwrap_or(true),
            has_own_policy: keys.special_effects.is_some(),
            policy: Policy::new(keys.special_effects.as_ref().unwrap_or(&rules.special_effects)),
            targeting: keys.targeting,
            kit,
        })
    }

    #[inline]
    pub fn of(&self, characteristic: Characteristic) -> i32 {
        self.characteristics[characteristic as usize]
    }

    #[inline]
    pub fn rating(&self, burden: Burden, skill: Skill, grade: Grade) -> Rating {
        self.ratings[burden as usize][skill as usize][grade as usize]
    }

    /// Rounds between rolls against fatigue.
    pub fn wind(&self, burden: Burden) -> Option<u32> {
        self.tires.then(|| (self.of(Characteristic::Con) as u32).div_ceil(1 << burden as u32))
    }

    /// The grade that an impaling weapon puts on every skill: Hopeless if it incapacitates.
    pub fn impaled_by(&self, size: usize) -> Grade {
        stepped(Grade::Standard, (size as i32 - (self.of(Characteristic::Siz) + 9) / 10 + 3).max(0))
    }
}
