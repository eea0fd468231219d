//! The keys that ask for prices, and that say which duels they rest on.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use super::{Many, Node, Spanned, Value, Within, fights::Feet, names, shape::changes_to_a_sheet};

type Names = Many<Spanned<String>>;

/// A `[prices.NAME]` table.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub(crate) struct PriceKeys {
    pub kind: Option<Spanned<String>>,
    pub item: Option<Spanned<String>>,
    /// Takes the place of the file's own.
    pub gauntlet: Option<GauntletKeys>,
}

/// Every wielder meets every foe in every mix of situations.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct GauntletKeys {
    /// The kinds of item that it is for; all, if none is given.
    pub kinds: Names,
    pub wielders: Option<Spanned<Names>>,
    pub foes: Option<Spanned<Names>>,
    pub situations: Option<Situations>,
    /// Makes each duel a day, in which the wielder meets the foe this many times.
    pub fights: Option<Within<1, 20>>,
    /// The scenario's own days, in place of foes and situations.
    pub days: Option<Spanned<Names>>,
    /// The single duels that share the supply of something that lasts a session.
    pub session: Option<Within<1, 20>>,
    /// The parts of the gauntlet that a range spans.
    pub slices: Option<Names>,
    pub reference: Option<Spanned<String>>,
    /// Items whose purpose is not these duels.
    pub unrated: Names,
    /// Situations, each with the items that are meant for it alone.
    pub meant_for: IndexMap<Spanned<String>, Names>,
    /// Keys of `[rules]`, each with the other values that verdicts are tried under.
    pub rulings: Option<IndexMap<String, Many<Node>>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Situations {
    /// Those of the game's gauntlet.
    Default,
    /// Groups of named situations. A duel has one from each group.
    Own(Vec<Spanned<IndexMap<Spanned<String>, Situation>>>),
}

impl<'de> Deserialize<'de> for Situations {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Node::read_with(deserializer, |node| match &node.value {
            Value::Text(text) if names::fold(text) == "default" => Ok(Self::Default),
            Value::Table(_) => Ok(Self::Own(node.read::<IndexMap<String, _>>()?.into_values().collect())),
            _ => Err(node.not_a("groups of situations, such as [gauntlet.situations.armor], or \"default\"")),
        })
    }
}

/// Keys to lay over the sheets, and how far apart the two start.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub(crate) struct Situation {
    #[schemars(schema_with = "changes_to_a_sheet")]
    pub both: Option<Node>,
    #[schemars(schema_with = "changes_to_a_sheet")]
    pub wielder: Option<Node>,
    #[schemars(schema_with = "changes_to_a_sheet")]
    pub foe: Option<Node>,
    pub distance: Option<Feet>,
}
