//! What a game sells, what living in it costs, and what a load does to its bearer.

use super::Sheet;
use crate::{
    error::Result,
    scenario::{Node, Value, names, provenance::StandIn, shelf::Entry},
};

/// All money is in the game's everyday coin.
pub(crate) trait Market {
    fn prices(&self) -> Result<Prices>;

    /// The gear on a sheet with some lines `added`, and what it all does to its bearer.
    fn load(&self, bearer: &Sheet, added: &[Purchase]) -> Result<Load>;

    /// What only this game has, for one who lives in this way.
    fn tables(&self, _bearer: &Sheet, _lifestyle: Option<&Lifestyle>) -> Result<Vec<Figures>> {
        Ok(Vec::new())
    }
}

pub(crate) struct Prices {
    /// The name of the everyday coin.
    pub coin: String,
    pub coins: Vec<Coin>,
    /// None where nothing has a weight.
    pub weight_unit: Option<String>,
    pub items: Vec<Item>,
    /// Words that can stand before an item's name, and what each multiplies its price by: none if it is priceless.
    pub qualities: Vec<(String, Option<f64>)>,
    pub lifestyles: Vec<Lifestyle>,
    /// The share of an item's price that a merchant pays for it, where the game says.
    pub resale: Option<f64>,
    pub starting_money: Option<f64>,
}

#[derive(Clone)]
pub(crate) struct Coin {
    pub id: String,
    pub names: Vec<String>,
    pub worth: f64,
}

#[derive(Clone)]
pub(crate) struct Item {
    /// The table of a scenario that holds it.
    pub kind: &'static str,
    pub id: String,
    pub names: Vec<String>,
    /// What the price buys, where that is not one: "20", "full suit".
    pub lot: Option<String>,
    pub price: Option<f64>,
    pub weight: Option<f64>,
    pub stand_in: Option<StandIn>,
}

#[derive(Clone)]
pub(crate) struct Lifestyle {
    pub id: String,
    pub a_day: f64,
    /// A day's cost under some condition, which has a heading. Every lifestyle of a game has the same ones.
    pub variants: Vec<(&'static str, f64)>,
    pub stand_in: Option<StandIn>,
}

/// One line of a kit. Its price and weight are those of the whole line.
#[derive(Clone)]
pub(crate) struct Purchase {
    pub name: String,
    /// The kind and id of an item that was asked for by name.
    pub entry: Option<(&'static str, String)>,
    pub price: Option<f64>,
    pub weight: Option<f64>,
}

#[derive(Default)]
pub(crate) struct Load {
    pub lines: Vec<Purchase>,
    /// None unless all of it is known.
    pub weight: Option<f64>,
    pub is_too_heavy: bool,
    /// The game's words for what the weight makes its bearer.
    pub conditions: Vec<String>,
    /// Each figure of the bearer's that a load can change: its name, and its value with the kit and without.
    pub effects: Vec<(String, i64, i64)>,
    pub notes: Vec<String>,
    pub stand_ins: Vec<StandIn>,
}

/// A table of numbers with a name for each row.
pub(crate) struct Figures {
    /// In lower case, as a key in JSON.
    pub id: &'static str,
    pub title: String,
    /// The heading of the rows' names.
    pub label: &'static str,
    /// In lower case, with underscores for spaces, a heading is a key in JSON.
    pub columns: Vec<(&'static str, Measure)>,
    pub rows: Vec<(String, Vec<Option<f64>>)>,
    pub stand_ins: Vec<StandIn>,
}

#[derive(Clone, Copy)]
pub(crate) enum Measure {
    /// A price or a count, shown in full.
    Amount,
    /// Shown rounded.
    Mean,
    Chance,
}

impl Coin {
    /// What the coin of this name is worth. No name means the everyday coin.
    pub fn worth_of(coins: &[Self], name: &str) -> Option<f64> {
        let folded = names::fold(name);
        let is_it =
            |coin: &&Self| coin.names.iter().chain([&coin.id]).any(|each| names::fold(each) == folded);
        if name.is_empty() { Some(1.0) } else { coins.iter().find(is_it).map(|coin| coin.worth) }
    }
}

impl Item {
    pub(super) fn of<T>(
        kind: &'static str,
        entry: &Entry<T>,
        price: Option<f64>,
        weight: Option<f64>,
    ) -> Self {
        Self {
            kind,
            id: entry.id.clone(),
            names: names_of(entry),
            lot: None,
            price,
            weight,
            stand_in: entry.stand_in(),
        }
    }
}

impl Purchase {
    /// Of the gear on a sheet.
    pub(super) fn own(name: &str, price: Option<f64>, weight: Option<f64>) -> Self {
        Self { name: name.into(), entry: None, price, weight }
    }
}

pub(super) fn names_of<T>(entry: &Entry<T>) -> Vec<String> {
    [vec![entry.name.clone()], entry.also_called.clone()].concat()
}

/// A copy of a sheet with a key set, or taken off.
pub(super) fn with_key(sheet: &Sheet, key: &str, value: Option<Value>) -> Sheet {
    let mut sheet = sheet.clone();
    sheet.node.remove(key);
    if let (Some(value), Value::Table(keys)) = (value, &mut sheet.node.value) {
        keys.insert(key.into(), Node::new(value, &sheet.node.place));
    }
    sheet
}

/// A copy of a sheet with one more value in the list under a key.
pub(super) fn with_another(sheet: &Sheet, key: &str, value: Value) -> Sheet {
    let mut list = sheet.node.get(key).map_or_else(Vec::new, |own| match &own.value {
        Value::List(list) => list.clone(),
        _ => vec![own.clone()],
    });
    list.push(Node::new(value, &sheet.node.place));
    with_key(sheet, key, Some(Value::List(list)))
}
