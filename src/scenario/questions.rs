//! What a scenario asks, in terms that every game shares: its fights and its odds tables.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

pub(crate) use super::fights::{Fight, LARGEST_SIDE, Sides, SomeWounds, Squad, StartingWounds};
use super::{
    Many, Node, Spanned, Value,
    checks::Check,
    difficulties::{self, Difficulty, DifficultyKeys, Limits},
    formula::OwnDice,
    gauntlet::{GauntletKeys, PriceKeys},
    metric::Metric,
    names::Named,
    variation::Variations,
};
use crate::error::{Place, Result};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Questions {
    pub title: Option<String>,
    #[schemars(schema_with = "super::shape::dice")]
    pub dice: OwnDice,
    pub fights: Named<Fight>,
    pub days: Named<Spanned<super::days::Day>>,
    difficulties: Named<Spanned<DifficultyKeys>>,
    pub odds: Named<Odds>,
    pub gauntlet: Option<GauntletKeys>,
    pub prices: Named<PriceKeys>,
    pub checks: Named<Check>,
    pub sweeps: Named<Spanned<Sweep>>,
    pub tournaments: Named<Spanned<Tournament>>,
}

impl Questions {
    /// Those that are built in, with the file's laid over them.
    pub fn difficulties(&self) -> Result<Vec<(String, Limits)>> {
        difficulties::all(&self.difficulties)
    }

    /// By its name, or as two figures: "20%,75%".
    pub fn difficulty(&self, text: &str) -> Result<Difficulty> {
        difficulties::find(&self.difficulties()?, text)
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub(crate) struct Odds {
    pub rolls: Many<Spanned<String>>,
    pub tn: Option<TnText>,
    #[serde(default)]
    pub view: View,
    /// Names for stretches of totals.
    pub outcomes: Option<Node>,
    /// Names that the rolls use. Each roll is made once with every combination of their values.
    #[serde(default)]
    pub vary: Variations,
}

impl Odds {
    /// From the command line.
    pub fn typed(rolls: &[String], tns: Option<&str>) -> Self {
        let placed =
            |name: &str, text: &str| Spanned { value: text.to_owned(), place: Place::whole(name, text) };
        Self {
            rolls: Many(rolls.iter().map(|text| placed("roll", text)).collect()),
            tn: tns.map(|text| TnText(placed("--tn", text))),
            view: View::default(),
            outcomes: None,
            vary: Variations::default(),
        }
    }
}

/// Which totals a chance is of.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, PartialEq, Eq)]
#[cfg_attr(feature = "requests", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
pub(crate) enum View {
    #[default]
    #[cfg_attr(feature = "requests", value(alias = "at_least"))]
    AtLeast,
    #[cfg_attr(feature = "requests", value(alias = "at_most"))]
    AtMost,
    Exactly,
}

impl View {
    /// As a scenario writes it.
    pub fn key(self) -> &'static str {
        match self {
            Self::AtLeast => "at_least",
            Self::AtMost => "at_most",
            Self::Exactly => "exactly",
        }
    }

    pub fn totals(self, tn: i64) -> std::ops::RangeInclusive<i64> {
        match self {
            Self::AtLeast => tn..=i64::MAX,
            Self::AtMost => i64::MIN..=tn,
            Self::Exactly => tn..=tn,
        }
    }
}

/// TNs as the command line takes them, which a file may also give as a number or a list.
#[derive(Clone, Debug)]
pub(crate) struct TnText(pub Spanned<String>);

impl<'de> Deserialize<'de> for TnText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Node::read_with(deserializer, |node| match &node.value {
            Value::Text(_) => node.read().map(Self),
            _ => {
                let numbers: Vec<_> = node.read::<Many<i64>>()?.iter().map(i64::to_string).collect();
                Ok(Self(Spanned { value: numbers.join(","), place: node.place }))
            }
        })
    }
}

/// One fight, played again at each value of one key or two.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub(crate) struct Sweep {
    /// With neither this nor `sides`, the scenario's first.
    pub fight: Option<Spanned<String>>,
    pub sides: Option<Sides>,
    pub day: Option<Spanned<String>>,
    #[serde(default)]
    pub metric: Metric,
    /// The fighter whose figure it is.
    pub of: Option<Spanned<String>>,
    pub vary: Variations,
}

/// Everyone against everyone.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Tournament {
    /// With none, all of the scenario's.
    pub fighters: Option<Many<Spanned<String>>>,
    /// Keys of a sheet. Each fighter enters once with every combination of their values.
    pub vary: Variations,
}
