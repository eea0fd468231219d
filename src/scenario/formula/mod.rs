//! Rolls and formulas in a scenario. A game supplies the names, of type `N`, and their values.

mod definitions;
mod steps;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(crate) use self::definitions::OwnDice;
use super::{Node, Value};
pub(crate) use crate::dice::{Op, grammar::Definitions};
use crate::{
    dice::{
        ErrorKind, Expr, Fault, Pool, Roll, RollError,
        grammar::{self, Parsed, Word},
    },
    error::{Error, Nature, Place, Result},
};

/// No figure of a game comes near this, and sums of such figures cannot overflow.
const LARGEST_RESULT: u64 = 1_000_000;

/// A comparison or a condition is 1 when it holds and 0 when not; any number but 0 counts as holding.
#[derive(Debug)]
pub(crate) struct Formula<N> {
    root: Arc<Expr<N>>,
    /// The dotted key that holds it, for messages.
    key: Arc<str>,
    place: Place,
}

impl<N> Clone for Formula<N> {
    fn clone(&self) -> Self {
        Self { root: self.root.clone(), key: self.key.clone(), place: self.place.clone() }
    }
}

/// What a name gives way to.
pub(crate) enum Substitute<M> {
    Number(i64),
    Name(M),
}

type Resolve<'a, N> = &'a dyn Fn(&str) -> Result<N>;

/// The text of a formula, and how to tell of a mistake in it.
struct Text<'a> {
    text: &'a str,
    place: &'a Place,
    key: &'a str,
    definitions: &'a Definitions,
}

impl Text<'_> {
    fn mistake(&self, error: RollError) -> Error {
        Error::in_roll(error, self.text, self.place).within(self.key)
    }

    fn parse<N>(&self, resolve: Resolve<N>) -> Result<Parsed> {
        grammar::parse(self.text, self.definitions, &|name| resolve(name).is_ok())
            .map_err(|error| self.mistake(error))
    }

    fn without_dice<N>(&self, Parsed { tree, dice, .. }: Parsed, resolve: Resolve<N>) -> Result<Formula<N>> {
        let Some(span) = dice.filter(|_| tree.has_dice()) else { return self.resolved(&tree, resolve) };
        let error = Error::new(format!("`{}` is dice, which cannot stand here", &self.text[span.clone()]));
        let error = error.advise("give a number, or a formula without dice").being(Nature::Malformed);
        Err(error.at(&self.place.part(self.text, span)).within(self.key))
    }

    /// Every name is resolved now, in every branch.
    fn resolved<N>(&self, tree: &Expr<Word>, resolve: Resolve<N>) -> Result<Formula<N>> {
        let root = tree.rename(&|Word { text, span }| {
            resolve(text).map(Expr::Name).map_err(|error| error.at(&self.place.part(self.text, span.clone())))
        });
        let root = root.map_err(|error| error.within(self.key).being(Nature::Malformed))?;
        Formula { root: Arc::new(root), key: self.key.into(), place: self.place.clone() }.checked()
    }
}

impl<N> Formula<N> {
    /// Reads a number, a switch or the text of a formula without dice.
    pub fn read(node: &Node, key: &str, definitions: &Definitions, resolve: Resolve<N>) -> Result<Self> {
        match &node.value {
            Value::Text(text) => Self::parse(text, &node.place, key, definitions, resolve),
            Value::Integer(n) => Self::number(*n, &node.place, key).checked(),
            Value::Switch(switch) => Ok(Self::number((*switch).into(), &node.place, key)),
            _ => Err(node.not_a("a whole number, or a formula in quotes")),
        }
    }

    pub fn parse(
        text: &str,
        place: &Place,
        key: &str,
        definitions: &Definitions,
        resolve: Resolve<N>,
    ) -> Result<Self> {
        let text = Text { text, place, key, definitions };
        text.without_dice(text.parse(resolve)?, resolve)
    }

    /// As [`Self::read`], with dice allowed anywhere.
    pub fn read_roll(node: &Node, key: &str, definitions: &Definitions, resolve: Resolve<N>) -> Result<Self> {
        let Value::Text(text) = &node.value else { return Self::read(node, key, definitions, resolve) };
        let text = Text { text, place: &node.place, key, definitions };
        text.resolved(&text.parse(resolve)?.roll().map_err(|error| text.mistake(error))?, resolve)
    }

    /// As [`Self::read_roll`], for a roll that holds or does not.
    pub fn read_condition(
        node: &Node,
        key: &str,
        definitions: &Definitions,
        resolve: Resolve<N>,
    ) -> Result<Self> {
        let Value::Text(text) = &node.value else { return Self::read(node, key, definitions, resolve) };
        let text = Text { text, place: &node.place, key, definitions };
        let mut parsed = text.parse(resolve)?;
        parsed.objection = parsed.as_condition.take().or(parsed.objection);
        text.resolved(&parsed.roll().map_err(|error| text.mistake(error))?, resolve)
    }

    /// As [`Self::read`], but it may open with dice for a Roll & Keep pool: `+1k0 + earth`.
    pub fn read_bonus(
        node: &Node,
        key: &str,
        definitions: &Definitions,
        resolve: Resolve<N>,
    ) -> Result<(Option<Pool>, Self)> {
        let Value::Text(text) = &node.value else {
            return Ok((None, Self::read(node, key, definitions, resolve)?));
        };
        let text = Text { text, place: &node.place, key, definitions };
        let mut parsed = text.parse(resolve)?;
        let pool = parsed.tree.take_leading_pool();
        if parsed.tree.any(&|part| part.as_pool().is_some()) {
            return Err(node
                .not_a("dice, a formula, or both, such as \"+1k0 + earth\"")
                .advise("to multiply dice, add a key such as `times = \"rank\"`"));
        }
        Ok((pool, text.without_dice(parsed, resolve)?))
    }

    pub fn number(number: i64, place: &Place, key: &str) -> Self {
        Self { root: Arc::new(Expr::Number(number)), key: key.into(), place: place.clone() }
    }

    pub fn name(name: N, place: &Place, key: &str) -> Self {
        Self { root: Arc::new(Expr::Name(name)), key: key.into(), place: place.clone() }
    }

    /// Finds what is wrong whatever the names come to.
    fn checked(self) -> Result<Self> {
        let is_fixed = |part: &Expr<N>| !part.mentions(&|_| true);
        if self.divisors(&|divisor| is_fixed(divisor) && divisor.value(&|_| 0) == Ok(Some(0))) {
            return Err(self.failure(Fault::DividesByZero));
        }
        match is_fixed(&self.root) {
            true if self.has_dice() => _ = self.roll(|_| 0)?,
            true => _ = self.value(|_| 0)?,
            false => {}
        }
        Ok(self)
    }

    /// Of a formula without dice.
    #[inline]
    pub fn value(&self, lookup: impl Fn(&N) -> i64) -> Result<i64> {
        self.try_value(|name| Ok(lookup(name)))
    }

    /// The same, where a look-up can fail.
    #[inline]
    pub fn try_value(&self, mut lookup: impl FnMut(&N) -> Result<i64>) -> Result<i64> {
        // An error is kept aside, so that the sums pass only small results about.
        let mut refusal = None;
        let value = self.root.evaluate(&mut |part| {
            let value = match part {
                Expr::Name(name) => lookup(name),
                _ => Err(self.fault("is dice, which cannot stand here")),
            };
            value.map_err(|error| {
                refusal = Some(error);
                Fault::TooLarge
            })
        });
        match value {
            Ok(value) if value.unsigned_abs() <= LARGEST_RESULT => Ok(value),
            _ => Err(refusal.unwrap_or_else(|| self.failure(value.err().unwrap_or(Fault::TooLarge)))),
        }
    }

    /// Fills in the names, and checks the limits.
    pub fn roll(&self, lookup: impl Fn(&N) -> i64) -> Result<Roll> {
        let roll = Roll::of(&self.root, &lookup).map_err(|error| match error.kind {
            ErrorKind::Arithmetic(fault) => self.failure(fault),
            _ => Error::new(format!("`{}`: {}", self.key, error.cause)).advise(error.advice).at(&self.place),
        })?;
        if roll.largest_part() > LARGEST_RESULT { Err(self.failure(Fault::TooLarge)) } else { Ok(roll) }
    }

    /// Handfuls that are each within the limits of a roll can pass them when this and more are added up.
    pub fn check_total(&self, total: &Roll) -> Result<()> {
        total.check_sum().map_err(|error| {
            Error::new(format!("`{}`, with all that adds to it: {}", self.key, error.cause))
                .advise(error.advice)
                .at(&self.place)
        })
    }

    /// Puts a number or another name in the place of each name, and works out what then can be.
    /// A name in a branch that can no longer be taken is not asked about.
    pub fn substitute<M: Clone>(
        &self,
        fill: &mut dyn FnMut(&N) -> Result<Substitute<M>>,
    ) -> Result<Formula<M>> {
        let root = self.root.substitute(&mut |name| {
            Ok::<_, Error>(match fill(name)? {
                Substitute::Number(number) => Expr::Number(number),
                Substitute::Name(name) => Expr::Name(name),
            })
        })?;
        Ok(Formula { root: Arc::new(root), key: self.key.clone(), place: self.place.clone() })
    }

    /// Messages name the left one, unless that is only a number.
    pub fn combine(op: Op, left: Self, right: Self) -> Self
    where
        N: Clone,
    {
        let is_number = |formula: &Self| matches!(*formula.root, Expr::Number(_));
        let named = if is_number(&left) && !is_number(&right) { &right } else { &left };
        let (key, place) = (named.key.clone(), named.place.clone());
        let root = Expr::combine(op, Arc::unwrap_or_clone(left.root), Arc::unwrap_or_clone(right.root));
        Self { root: Arc::new(root), key, place }
    }

    #[cold]
    fn failure(&self, fault: Fault) -> Error {
        self.fault(if fault == Fault::TooLarge { "gives a number beyond a million" } else { fault.words() })
    }

    /// An error that names this formula's key, and says what it `does`.
    pub fn fault(&self, does: &str) -> Error {
        Error::new(format!("`{}` {does}", self.key))
            .advise("change the formula; `max(1, …)` keeps a part of it from falling under 1")
            .at(&self.place)
    }

    pub fn place(&self) -> &Place {
        &self.place
    }

    pub fn has_dice(&self) -> bool {
        self.root.has_dice()
    }

    /// Its value, if it has neither names nor dice.
    pub fn constant(&self) -> Option<i64> {
        if self.has_dice() || self.mentions(|_| true) {
            return None;
        }
        self.root.value(&|_| 0).ok()?.filter(|value| value.unsigned_abs() <= LARGEST_RESULT)
    }

    /// Each use of a name.
    pub fn names(&self) -> Vec<&N> {
        let mut names = Vec::new();
        self.root.each(&mut |part| names.extend(if let Expr::Name(name) = part { Some(name) } else { None }));
        names
    }

    pub fn mentions(&self, test: impl Fn(&N) -> bool) -> bool {
        self.root.mentions(&test)
    }

    /// Whether it divides by something that holds a name, and so might be zero.
    pub fn may_divide_by_zero(&self) -> bool {
        self.divisors(&|divisor| divisor.mentions(&|_| true))
    }

    fn divisors(&self, test: &impl Fn(&Expr<N>) -> bool) -> bool {
        self.root.any(&|part| matches!(part, Expr::Binary(op, sides) if op.divides() && test(&sides[1])))
    }
}
