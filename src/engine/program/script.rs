//! What a trigger or an action does, step by step. Its formulas are kept beside it, so that fighters share the rest.

use std::ops::RangeInclusive;

use super::{DamageType, Moments, Renewal, Slot};
use crate::error::Place;

/// A place in a rule's list of formulas.
pub(crate) type FormulaId = u16;
/// A place in [`Script::blocks`].
pub(crate) type BlockId = u16;

pub(crate) const MOST_DAMAGE_TYPES: usize = 15;
pub(crate) const MOST_REPEATS: i64 = 100;

pub(crate) struct Script {
    pub place: Place,
    /// Given only if it differs from the name of whatever has the rule.
    pub name: Option<String>,
    /// For a rule that formulas can ask about, its place among the rulebook's triggers and then its actions.
    pub id: Option<u16>,
    /// None for an action, and for traits.
    pub moments: Moments,
    pub when: Option<FormulaId>,
    /// Of the triggers at one moment, the lowest goes first.
    pub order: i64,
    pub even_if_down: bool,
    pub spends: Vec<(Slot, FormulaId)>,
    pub uses: Option<(FormulaId, Renewal)>,
    /// What an action takes from the turn's budget.
    pub cost: Option<FormulaId>,
    /// Whom an action is aimed at.
    pub aim: Aim,
    /// Lists of steps. The rule begins with the first.
    pub blocks: Vec<Vec<Step>>,
    /// How many rolls its steps give names to.
    pub named_rolls: u16,
    pub traits: Option<Traits>,
}

/// What holds of a fighter for as long as a rule's `when` does.
#[derive(Clone, Debug, Default)]
pub(crate) struct Traits {
    /// Each has a bit for each damage type.
    pub resists: u16,
    pub vulnerable: u16,
    pub immune: u16,
    pub immune_to_conditions: Vec<Slot>,
    /// Of the fighter's attacks.
    pub damage_type: Option<DamageType>,
}

/// A choice among the fighters.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Aim {
    pub group: Group,
    /// Asked about each in turn, as the other party.
    pub only: Option<FormulaId>,
    /// Likewise. The highest comes first.
    pub prefer: Option<FormulaId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Group {
    #[default]
    Foe,
    Ally,
    /// The allies and oneself.
    Party,
    FallenAlly,
    FallenFoe,
    #[serde(rename = "self")]
    Oneself,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
pub(crate) enum Whom {
    #[serde(rename = "self")]
    Owner,
    #[serde(rename = "foe", alias = "target")]
    Other,
}

pub(crate) struct Step {
    /// Worked out, or rolled, before the verb is carried out.
    pub amount: Option<FormulaId>,
    pub verb: Verb,
}

pub(crate) enum Verb {
    /// Keeps the amount under a name.
    Name {
        roll: u16,
        name: String,
    },
    Branch {
        then: BlockId,
        otherwise: BlockId,
    },
    /// The amount is the roll.
    Test {
        name: String,
        by: Whom,
        against: FormulaId,
        fails: Option<FormulaId>,
        passed: BlockId,
        failed: BlockId,
    },
    Table(Vec<(RangeInclusive<i64>, BlockId)>),
    Repeat(BlockId),
    /// The amount, if there is one, is the most fighters.
    Each(Aim, BlockId),
    Change(Change, Cell),
    Damage {
        to: Whom,
        kind: DamageType,
    },
    Heal(Whom),
    /// The amount is the condition's value.
    Apply {
        condition: Slot,
        to: Whom,
        lasts: Option<FormulaId>,
    },
    Remove {
        condition: Slot,
        from: Whom,
    },
    /// Begins or ends a condition that the game keeps in its own status, and knows by this number.
    Switch {
        condition: u16,
        name: String,
        on: bool,
        whom: Whom,
    },
    /// `weapon` is as in [`Reading::Weapon`](super::Reading::Weapon). With `anew`, it is made on the owner's target.
    Attack {
        weapon: u16,
        anew: bool,
    },
    /// Makes the attack a hit, or a miss.
    Outcome(bool),
    Reroll,
    /// The attack is used up, and not rolled.
    Cancel,
    EndTurn,
    LoseTurn(Whom),
    Leave(Whom, Departure),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Add,
    Subtract,
    Set,
}

/// A number that a step can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cell {
    Slot(Whom, Slot),
    Margin,
    Damage,
    /// Damage that armor does not reduce, of the attack's own type if none is given.
    DamageAfterArmor(Option<DamageType>),
    ActionsLeft,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Departure {
    Beaten,
    Fled,
    Killed,
}

impl Script {
    pub fn at(place: &Place) -> Self {
        Self {
            place: place.clone(),
            name: None,
            id: None,
            moments: Moments::default(),
            when: None,
            order: 0,
            even_if_down: false,
            spends: Vec::new(),
            uses: None,
            cost: None,
            aim: Aim::default(),
            blocks: vec![Vec::new()],
            named_rolls: 0,
            traits: None,
        }
    }

    pub fn verbs(&self) -> impl Iterator<Item = &Verb> {
        self.blocks.iter().flatten().map(|step| &step.verb)
    }

    /// The weapons that its attacks name.
    pub fn weapons(&self) -> impl Iterator<Item = u16> {
        self.verbs().filter_map(|verb| match *verb {
            Verb::Attack { weapon: weapon @ 1.., .. } => Some(weapon),
            _ => None,
        })
    }

    /// The game's own conditions that it begins.
    pub fn switched_on(&self) -> impl Iterator<Item = u16> {
        self.verbs().filter_map(|verb| match *verb {
            Verb::Switch { condition, on: true, .. } => Some(condition),
            _ => None,
        })
    }

    /// Whether the other party is always of the other side.
    pub fn aims_only_at_foes(&self) -> bool {
        let groups = self.verbs().filter_map(|verb| match verb {
            Verb::Each(aim, _) => Some(aim.group),
            _ => None,
        });
        groups.chain([self.aim.group]).all(|group| matches!(group, Group::Foe | Group::FallenFoe))
    }
}
