//! A scenario's `[checks]`: what must stay true, whatever is done to the rules.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use super::{
    Many, Node, Spanned, Value,
    fights::{Fight, Sides, Squad},
    metric::{Measure, Metric},
};
use crate::error::{Error, Place, Result};

/// The key that makes each kind of check, and the keys that may stand with it.
const KINDS: [(&str, &[&str]); 6] = [
    ("fight", &["compared_with", "metric", "of", "between", "at_least", "at_most", "tolerance"]),
    ("sides", &["compared_with", "metric", "of", "between", "at_least", "at_most", "tolerance"]),
    ("day", &["compared_with", "metric", "of", "between", "at_least", "at_most", "tolerance"]),
    ("tournament", &["metric", "except", "between", "at_least", "at_most", "tolerance"]),
    ("roll", &["tn", "between", "at_least", "at_most", "tolerance"]),
    ("price", &["forbid", "except"]),
];

#[derive(Clone, Debug)]
pub(crate) struct Check {
    /// Where its name stands.
    pub place: Place,
    pub subject: Subject,
}

#[derive(Clone, Debug)]
pub(crate) enum Subject {
    Fight(Box<FightCheck>),
    Tournament(TournamentCheck),
    Roll(RollCheck),
    Price(PriceCheck),
}

#[derive(Clone, Debug)]
pub(crate) struct FightCheck {
    pub fight: Meeting,
    /// Takes the first side's place in a second fight, whose figure is taken from the first one's.
    pub compared_with: Option<Spanned<Many<Squad>>>,
    pub measure: Measure,
    pub limits: Limits,
}

#[derive(Clone, Debug)]
pub(crate) enum Meeting {
    Named(Spanned<String>),
    Written(Box<Fight>),
    Day(Spanned<String>),
}

/// Bounds each entrant's metric, averaged over all the others.
#[derive(Clone, Debug)]
pub(crate) struct TournamentCheck {
    pub entrants: Entrants,
    /// Those who fight but are not held to the bound.
    pub except: Many<Spanned<String>>,
    pub metric: Metric,
    pub limits: Limits,
}

#[derive(Clone, Debug)]
pub(crate) enum Entrants {
    /// One of the `[tournaments]`.
    Named(Spanned<String>),
    Listed(Many<Spanned<String>>),
}

impl<'de> Deserialize<'de> for Entrants {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Node::read_with(deserializer, |node| match node.value {
            Value::Text(_) => node.read().map(Self::Named),
            Value::List(_) => node.read().map(Self::Listed),
            _ => Err(node.not_a("the name of a tournament, or a list of fighters")),
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct RollCheck {
    pub roll: Spanned<String>,
    /// None where the rules set it.
    pub tn: Option<i64>,
    pub limits: Limits,
}

#[derive(Clone, Debug)]
pub(crate) struct PriceCheck {
    pub kind: Spanned<String>,
    /// Never empty.
    pub forbid: Vec<Flaw>,
    pub except: Many<Spanned<String>>,
}

/// What a check can forbid an item to be.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Flaw {
    Overpriced,
    Underpriced,
    Unrated,
    Dominated,
}

impl Flaw {
    pub fn word(self) -> &'static str {
        match self {
            Self::Overpriced => "overpriced",
            Self::Underpriced => "underpriced",
            Self::Unrated => "unrated",
            Self::Dominated => "dominated",
        }
    }
}

/// What a figure is held to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub scale: Scale,
    /// At least one of the two is given, and each includes its own value.
    pub at_least: Option<f64>,
    pub at_most: Option<f64>,
    /// How far the figure may stray from its baseline.
    pub tolerance: f64,
}

/// What sort of number a figure is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scale {
    /// A chance, as against an amount.
    pub is_rate: bool,
    /// As in [`Metric::unit`].
    pub unit: &'static str,
    pub is_difference: bool,
}

impl Scale {
    pub const CHANCE: Self = Self { is_rate: true, unit: "point", is_difference: false };

    pub fn of(metric: Metric) -> Self {
        Self { is_rate: metric.is_rate(), unit: metric.unit(), is_difference: false }
    }

    /// Refuses a bound that is surely meant in other units.
    fn allow(self, bound: &Spanned<f64>) -> Result<f64> {
        let (least, most, cause) = match (self.is_rate, self.is_difference) {
            (true, false) => (0.0, 1.0, "a chance runs from 0 to 1".into()),
            (true, true) => (-1.0, 1.0, "a difference of two chances runs from -1 to 1".into()),
            (false, false) => (0.0, f64::INFINITY, format!("a number of {}s is not negative", self.unit)),
            (false, true) => return Ok(bound.value),
        };
        if (least..=most).contains(&bound.value) {
            return Ok(bound.value);
        }
        let advice = match self.unit {
            "point" => "write 60% as 0.6",
            "round" => "a fight lasts 1 round or more",
            _ => "give 0 or more",
        };
        Err(Error::new(cause).advise(advice).at(&bound.place))
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Keys {
    fight: Option<Spanned<String>>,
    sides: Option<Sides>,
    day: Option<Spanned<String>>,
    compared_with: Option<Spanned<Many<Squad>>>,
    tournament: Option<Entrants>,
    metric: Option<Metric>,
    of: Option<Spanned<String>>,
    roll: Option<Spanned<String>>,
    tn: Option<i64>,
    price: Option<Spanned<String>>,
    #[serde(default)]
    forbid: Many<Flaw>,
    #[serde(default)]
    except: Many<Spanned<String>>,
    between: Option<Spanned<Vec<Spanned<f64>>>>,
    at_least: Option<Spanned<f64>>,
    at_most: Option<Spanned<f64>>,
    tolerance: Option<Spanned<f64>>,
}

impl<'de> Deserialize<'de> for Check {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Node::read_with(deserializer, |node| {
            let keys: Keys = node.read()?;
            let subject = one_kind(&node).and_then(|()| keys.subject());
            Ok(Self { subject: subject.map_err(|error| error.at(&node.key_place))?, place: node.key_place })
        })
    }
}

/// Refuses a key that would change nothing in this kind of check.
fn one_kind(node: &Node) -> Result<()> {
    let Some((kind, others)) = KINDS.iter().find(|(kind, _)| node.get(kind).is_some()) else { return Ok(()) };
    let strays = node.table()?.iter().filter(|(key, _)| key != kind && !others.contains(&key.as_str()));
    Error::gather(strays.map(|(key, node)| {
        Err::<(), _>(
            Error::new(format!("`{key}` does not go with `{kind}`"))
                .advise(format!("a check with `{kind}` takes: {}", others.join(", ")))
                .at(&node.key_place),
        )
    }))
}

impl Keys {
    fn subject(mut self) -> Result<Subject> {
        let metric = self.metric.unwrap_or_default();

        let fight = self.fight.take().map(Meeting::Named).or(self.day.take().map(Meeting::Day));
        if let Some(fight) =
            fight.or(self.sides.take().map(|sides| Meeting::Written(Fight::between(sides).into())))
        {
            let limits =
                self.limits(Scale { is_difference: self.compared_with.is_some(), ..Scale::of(metric) })?;
            let check = FightCheck {
                fight,
                compared_with: self.compared_with,
                measure: Measure::new(metric, self.of)?,
                limits,
            };
            return Ok(Subject::Fight(check.into()));
        }
        if let Some(entrants) = self.tournament.take() {
            if !metric.is_of_a_side() {
                return Err(Error::new(format!("a tournament has no `{}`", metric.key()))
                    .advise("check it in one fight, with `sides` and `of`"));
            }
            let limits = self.limits(Scale::of(metric))?;
            return Ok(Subject::Tournament(TournamentCheck {
                entrants,
                except: self.except,
                metric,
                limits,
            }));
        }
        if let Some(roll) = self.roll.take() {
            return Ok(Subject::Roll(RollCheck { roll, tn: self.tn, limits: self.limits(Scale::CHANCE)? }));
        }
        match self.price {
            Some(_) if self.forbid.is_empty() => Err(Error::new("this check forbids nothing")
                .advise("add a list such as forbid = [\"overpriced\", \"dominated\"]")),
            Some(kind) => Ok(Subject::Price(PriceCheck { kind, forbid: self.forbid.0, except: self.except })),
            None => Err(Error::new("this check does not say what to check")
                .advise(format!("give it one of: {}", KINDS.map(|(kind, _)| kind).join(", ")))),
        }
    }

    fn limits(&self, scale: Scale) -> Result<Limits> {
        let ends = match (&self.between, [&self.at_least, &self.at_most].map(Option::as_ref)) {
            (None, [None, None]) => {
                return Err(Error::new("this check has no bound")
                    .advise("add `between = [LOW, HIGH]`, `at_least` or `at_most`"));
            }
            (None, ends) => ends,
            (Some(between), [None, None]) => match &between[..] {
                [low, high] => [Some(low), Some(high)],
                _ => Err(Error::new("`between` takes two numbers")
                    .advise("write it as between = [0.45, 0.55]")
                    .at(&between.place))?,
            },
            (Some(between), _) => Err(Error::new("`between` already gives both ends of the bound")
                .advise("keep either `between`, or `at_least` and `at_most`")
                .at(&between.place))?,
        };
        let [at_least, at_most] = ends.map(|end| end.map(|end| scale.allow(end)).transpose());
        Error::any_of([at_least.as_ref().err(), at_most.as_ref().err()])?;
        if let [Some(low), Some(high)] = ends
            && low.value > high.value
        {
            let cause = format!("nothing is at least {} and at most {}", low.value, high.value);
            return Err(Error::new(cause).advise("give the lower end first").at(&low.place));
        }
        Ok(Limits { scale, at_least: at_least?, at_most: at_most?, tolerance: self.tolerance(scale)? })
    }

    fn tolerance(&self, scale: Scale) -> Result<f64> {
        // A baseline keeps six decimals.
        const LEAST: f64 = 1e-6;
        let (usual, most, advice) = match scale.is_rate {
            true => (0.01, 1.0, "give a share from 0.000001 to 1: 0.02 is two percentage points".into()),
            false => (0.1, f64::INFINITY, format!("give a number of {}s, from 0.000001 up", scale.unit)),
        };
        match &self.tolerance {
            None => Ok(usual),
            Some(given) if (LEAST..=most).contains(&given.value) => Ok(given.value),
            Some(given) => Err(Error::new("this tolerance is out of range").advise(advice).at(&given.place)),
        }
    }
}
