//! A scenario's `[fights]`: who meets whom, and how they start. Days and checks name their fights in the same way.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use super::{Many, Node, Spanned, Value, Within};

/// The most fighters on one side.
pub(crate) const LARGEST_SIDE: i64 = 200;

pub(crate) type Feet = Within<0, 10_000>;
pub(crate) type SomeWounds = Within<0, 1_000_000>;
/// Fighters, each with the wounds that they start with.
pub(crate) type StartingWounds = indexmap::IndexMap<Spanned<String>, Spanned<SomeWounds>>;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub(crate) struct Fight {
    pub sides: Sides,
    /// Feet between the sides at the start.
    pub distance: Option<Feet>,
    /// The fighters who are caught unaware.
    #[serde(default)]
    pub surprised: Many<Spanned<String>>,
    /// One for both sides, or one for each.
    #[schemars(schema_with = "super::shape::targetings")]
    pub targeting: Option<Spanned<Many<Node>>>,
    #[serde(default)]
    pub wounds: StartingWounds,
}

impl Fight {
    /// With everything else as the game has it.
    pub fn between(sides: Sides) -> Self {
        Self {
            sides,
            distance: None,
            surprised: Many::default(),
            targeting: None,
            wounds: StartingWounds::new(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Sides(pub [Spanned<Many<Squad>>; 2]);

impl<'de> Deserialize<'de> for Sides {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Node::read_with(deserializer, |node| match &node.value {
            Value::List(sides) if sides.len() == 2 => Ok(Self([sides[0].read()?, sides[1].read()?])),
            _ => Err(node.not_a("two sides, such as [\"hero\", [\"bandit\", \"bandit\"]]")),
        })
    }
}

/// Some copies of a fighter: `"bandit"`, or `{ fighter = "bandit", count = 3 }`.
#[derive(Clone, Debug)]
pub(crate) struct Squad {
    pub fighter: Spanned<String>,
    pub count: usize,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Counted {
    fighter: Spanned<String>,
    count: Within<1, LARGEST_SIDE>,
}

impl<'de> Deserialize<'de> for Squad {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Node::read_with(deserializer, |node| match &node.value {
            Value::Table(_) => {
                node.read().map(|Counted { fighter, count }| Self { fighter, count: count.0 as usize })
            }
            _ => Ok(Self { fighter: node.read()?, count: 1 }),
        })
    }
}
