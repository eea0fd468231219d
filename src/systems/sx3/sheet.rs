//! The keys of a fighter's sheet, as they are written.

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Deserializer};

use super::{
    character::Names,
    items::Figure,
    potions::Doses,
    quantities::Dice,
    tactics::{Action, FreeRaises, Posture, Raises},
};
use crate::{
    engine::targeting::Targeting,
    error::Result,
    scenario::{Many, Node, Spanned, Value, Within, schema::Shape},
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct SheetKeys {
    pub race: Option<Spanned<String>>,
    pub class: Option<Spanned<String>>,
    pub rank: Option<Spanned<Within<1, 10>>>,
    /// The skills that the class lets the fighter choose, one a Rank.
    pub choices: Option<Spanned<Names>>,
    pub traits: IndexMap<Spanned<String>, TraitRank>,
    pub skills: IndexMap<Spanned<String>, Rank>,
    pub advantages: Many<Taken>,
    pub disadvantages: Many<Taken>,

    pub weapon: Option<Carried>,
    pub mode: Option<Spanned<String>>,
    pub ammunition: Option<Spanned<String>>,
    pub shots: Option<Spanned<Within<1, 1000>>>,
    pub sidearm: Option<Carried>,
    pub second_weapon: Option<Carried>,
    pub off_hand: bool,
    pub sheathed: bool,
    pub armor: Many<Carried>,
    pub shield: Option<Carried>,
    pub mounted: bool,
    pub potions: IndexMap<Spanned<String>, Doses>,
    /// The rule language reads these.
    #[allow(dead_code)]
    counters: Option<Node>,
    /// Read as the fighter enters a fight.
    #[allow(dead_code)]
    wounds: Option<crate::scenario::questions::SomeWounds>,

    pub posture: Option<Posture>,
    pub raises: Option<Spanned<Raises>>,
    pub free_raises: Option<FreeRaises>,
    pub action: Option<Action>,
    pub aim: Option<Spanned<Within<0, 20>>>,
    pub smash: Option<bool>,
    pub tactics: Option<Node>,
    pub targeting: Targeting,

    pub attack: Option<Spanned<Dice>>,
    pub damage: Option<Spanned<Dice>>,
    pub tn: Option<Spanned<Figure>>,
    pub armor_tn: Option<Spanned<Within<0, 1000>>>,
    pub carapace: Option<Spanned<Within<0, 1000>>>,
    pub soak: Option<Within<0, 1000>>,
    pub wounds_per_level: Option<Within<1, MOST_WOUNDS_PER_LEVEL>>,
}

pub(super) type TraitRank = Within<1, 20>;
pub(super) type Rank = Within<0, 20>;

pub(super) const MOST_WOUNDS_PER_LEVEL: i64 = 10_000;

/// An item on a sheet: its name alone, or with a quality and upgrades.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(remote = "Self")]
#[schemars(!remote, transform = or_a_name)]
pub(super) struct Carried {
    pub name: Spanned<String>,
    pub mode: Option<Spanned<String>>,
    pub quality: Option<Spanned<String>>,
    #[serde(default)]
    pub upgrades: Names,
}

/// An advantage or a disadvantage on a sheet: its name alone, or with a level and a choice.
#[derive(Deserialize, JsonSchema)]
#[serde(remote = "Self")]
#[schemars(!remote, transform = or_a_name)]
pub(super) struct Taken {
    pub name: Spanned<String>,
    pub level: Option<Spanned<Within<1, 20>>>,
    pub choice: Option<Spanned<String>>,
}

fn or_a_name(table: &mut Schema) {
    *table = Shape::text().or(std::mem::take(table).into()).into();
}

/// Reads a bare name as `{ name = "…" }`.
fn named(node: Node) -> Node {
    match node.value {
        Value::Text(_) => Node::new(Value::Table([("name".to_owned(), node.clone())].into()), &node.place),
        _ => node,
    }
}

impl<'de> Deserialize<'de> for Carried {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Whole(#[serde(with = "Carried")] Carried);
        Node::read_with(deserializer, |node| named(node).read().map(|Whole(carried)| carried))
    }
}

impl<'de> Deserialize<'de> for Taken {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Whole(#[serde(with = "Taken")] Taken);
        Node::read_with(deserializer, |node| named(node).read().map(|Whole(taken)| taken))
    }
}
