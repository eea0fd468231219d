//! A scenario's `[days]`: fights and rests that one party goes through in turn.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use super::{
    Many, Node, Spanned, Value,
    fights::{Feet, Fight, Sides, Squad, StartingWounds},
};
use crate::error::{Error, Result};

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub(crate) struct Day {
    pub party: Spanned<Many<Squad>>,
    /// The wounds that some of the party have in the morning.
    #[serde(default)]
    pub wounds: StartingWounds,
    pub steps: Spanned<Many<Step>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Step {
    /// Its first side is left empty, for the party.
    Foes(Box<Fight>),
    /// One of the `[fights]`.
    Fight(Spanned<String>),
    Rest(Spanned<String>),
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct StepKeys {
    foes: Option<Spanned<Many<Squad>>>,
    fight: Option<Spanned<String>>,
    rest: Option<Spanned<String>>,
    distance: Option<Feet>,
    #[serde(default)]
    surprised: Many<Spanned<String>>,
    #[schemars(schema_with = "super::shape::targetings")]
    targeting: Option<Spanned<Many<Node>>>,
    #[serde(default)]
    wounds: StartingWounds,
}

impl<'de> Deserialize<'de> for Step {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Node::read_with(deserializer, |node| {
            if !matches!(node.value, Value::Table(_)) {
                return Err(node.not_a("a step, such as { foes = [\"ogre\"] } or { rest = \"short\" }"));
            }
            let StepKeys { foes, fight, rest, distance, surprised, targeting, wounds } = node.read()?;
            match (foes, fight, rest) {
                (Some(foes), None, None) => {
                    let sides = Sides([Spanned { value: Many::default(), place: foes.place.clone() }, foes]);
                    Ok(Self::Foes(Fight { sides, distance, surprised, targeting, wounds }.into()))
                }
                (None, Some(fight), None) => alone(&node, "fight").map(|()| Self::Fight(fight)),
                (None, None, Some(rest)) => alone(&node, "rest").map(|()| Self::Rest(rest)),
                _ => Err(Error::new("a step has one of `foes`, `fight` and `rest`")
                    .advise("give each fight and each rest a step of its own")
                    .at(&node.place)),
            }
        })
    }
}

fn alone(step: &Node, key: &str) -> Result<()> {
    match step.table()?.iter().find(|(other, _)| *other != key) {
        Some((other, node)) => Err(Error::new(format!("`{other}` does not go with `{key}`"))
            .advise("put it in a step that has `foes`, or in the fight's own table")
            .at(&node.key_place)),
        None => Ok(()),
    }
}
