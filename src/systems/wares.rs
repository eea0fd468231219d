//! What a game sells, in the terms that pricing needs.

use std::sync::Arc;

use serde::Deserialize;

use super::{Scenario, Sheet, inputs::Gear};
use crate::{
    error::{Place, Result},
    scenario::{
        Many, Node, Value,
        gauntlet::GauntletKeys,
        names,
        shelf::{Entry, Shelf},
    },
};

pub(crate) trait Shop {
    /// The first kind is the one that is priced where none is asked for.
    fn stock(&self) -> Result<Stock>;

    /// Everything of one kind, at the prices that `buyer` would pay.
    fn wares(&self, kind: &str, buyer: &Sheet) -> Result<Vec<Ware>>;

    /// The entries that a fight can do without. Leaving a section out is safe, and only costs time.
    fn gear(&self) -> Vec<Gear<'_>>;

    /// Finer makes of a ware, each with its whole price.
    fn finer(&self, kind: &str, ware: &Ware) -> Vec<Ware>;

    fn variants(&self, kind: &str, ware: &Ware, reference: Option<&Ware>) -> Result<Variants>;

    /// The text of the game's `chapter.toml`.
    fn chapter(&self) -> &'static str;
}

/// The kinds of thing that a game prices, and the fighters of their gauntlets, of whom there is one at least.
pub(crate) struct Stock {
    pub kinds: Shelf<Kind>,
    pub fighters: Shelf<()>,
    /// The duels that whole kits fight.
    pub kit: GauntletKeys,
}

impl Stock {
    /// Reads a document of `[kinds.*]`, `[fighters.*]` and `[kit]`.
    pub fn read(document: &Node) -> Result<Self> {
        let kinds = Shelf::gather("kinds", "kind", None, document.get("kinds"))?;
        Ok(Self {
            kinds: kinds.read(|entry| entry.read_apart_from(&[]))?,
            fighters: Shelf::gather("fighters", "fighter", None, document.get("fighters"))?,
            kit: document.get("kit").map(Node::read).transpose()?.unwrap_or_default(),
        })
    }

    /// The kinds of which the scenario has anything.
    pub fn stocked(&self, scenario: &Scenario) -> impl Iterator<Item = &Entry<Kind>> {
        let (shop, buyer) = (scenario.system().shop(), Sheet::from(&self.fighters[0]));
        self.kinds.entries().iter().filter(move |kind| shop.wares(&kind.id, &buyer).is_ok())
    }
}

impl Scenario {
    /// Every entry of the rulebook under its section, with `like` and the scenario's changes worked in.
    pub(crate) fn entries(&self) -> Result<Node> {
        let catalog = self.system().catalog();
        let entries = catalog
            .iter()
            .filter(|section| section.listing.id != "rules")
            .flat_map(|section| &section.entries);
        Node::parse("the rulebook", &String::from_iter(entries.map(|entry| entry.toml.as_str())))
    }
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Kind {
    /// What an item is compared with, in the plural: "melee weapons".
    pub peers: String,
    /// "sp".
    pub unit: String,
    pub scale: Scale,
    /// What going without is called: "no armor". It is the reference where the gauntlet names none.
    pub nothing: String,
    /// The keys that are taken off a sheet to go without.
    #[serde(default)]
    pub keys: Many<String>,
    /// Whether some are meant for other things than duels, so that one which changes nothing is not a bad buy.
    #[serde(default)]
    pub many_purposes: bool,
    /// Whether a kit can hold one. Kinds are put on in the order in which they are listed.
    #[serde(default)]
    pub in_kit: bool,
    /// The keys, each a whole number, that `rebalance` may change where no price can help.
    #[serde(default)]
    pub adjustable: Many<String>,
    /// Why some have no [`Tag`], as the end of a sentence that starts "its price".
    pub fixed_price: Option<String>,
    /// The usual trials for each duel, where they are all sampled and a million each would take too long.
    pub trials: Option<u64>,
    /// What its own gauntlet leaves out.
    pub unmeasured: Many<String>,
    pub gauntlet: GauntletKeys,
}

/// How prices grow with strength.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Scale {
    /// By a factor, as money does.
    Logarithmic,
    /// By steps, as character points do.
    Linear,
}

/// A wielder's sheet with a ware on it, and the name of the way in which it is used.
pub(crate) type Way = (String, Sheet);

/// Gives no ways for a wielder who may not use the ware.
pub(crate) type Equip = Box<dyn Fn(&Sheet) -> Vec<Way> + Send + Sync>;

pub(crate) struct Ware {
    pub id: String,
    pub name: String,
    pub also_called: Vec<String>,
    /// The id of its entry in the rulebook, with which its own id starts.
    pub entry: String,
    /// Under zero for what pays its taker.
    pub price: Option<f64>,
    /// The skills that can use it.
    pub skills: Vec<String>,
    pub rare: bool,
    /// What a wielder must have: "Strength 3".
    pub needs: Vec<String>,
    pub bears_on_a_fight: bool,
    /// All that it does draws on a supply that a fight does not renew.
    pub lasts_a_session: bool,
    /// False for one of another kind that is paid for from the same purse, and is here as a peer.
    pub listed: bool,
    pub equip: Equip,
    /// For a finer make, the name of its upgrade.
    pub finish: String,
    /// None if its price is not its own to change.
    pub tag: Option<Tag>,
}

/// Writes a ware's price into keys that are to be laid over the scenario.
type Write = Arc<dyn Fn(f64, &mut Node) + Send + Sync>;

/// Where a ware's price and stats stand in the rulebook.
#[derive(Clone)]
pub(crate) struct Tag {
    /// The section and the id of its entry, and that entry's keys.
    pub entry: [String; 2],
    pub node: Node,
    /// The ware's price, as a multiple of the one that the rulebook prints.
    pub lot: f64,
    pub write: Write,
}

impl Tag {
    /// For a price that stands under these keys of an entry.
    pub fn new<T>(entry: &Entry<T>, keys: &[&str], lot: f64) -> Self {
        let section = &entry.key[..entry.key.len() - entry.id.len() - 1];
        let path = Vec::from_iter([section, &entry.id].iter().chain(keys).map(|key| key.to_string()));
        let write = move |price: f64, keys: &mut Node| keys.overlay(under(&path, number(price / lot)));
        Self {
            entry: [section.into(), entry.id.clone()],
            node: entry.node.clone(),
            lot,
            write: Arc::new(write),
        }
    }
}

impl Ware {
    pub fn new(id: &str, name: &str, price: Option<f64>, equip: Equip) -> Self {
        Self {
            id: id.into(),
            name: name.into(),
            also_called: Vec::new(),
            entry: id.into(),
            price,
            skills: Vec::new(),
            rare: false,
            needs: Vec::new(),
            bears_on_a_fight: true,
            lasts_a_session: false,
            listed: true,
            equip,
            finish: String::new(),
            tag: None,
        }
    }

    pub fn of<T>(entry: &Entry<T>, price: Option<f64>, equip: Equip) -> Self {
        let (also_called, tag) = (entry.also_called.clone(), Some(Tag::new(entry, &["price"], 1.0)));
        Self { also_called, tag, ..Self::new(&entry.id, &entry.name, price, equip) }
    }

    /// By its id, its name or any other spelling.
    pub fn is_called(&self, name: &str) -> bool {
        let folded = names::fold(name);
        [&self.id, &self.name].into_iter().chain(&self.also_called).any(|each| names::fold(each) == folded)
    }
}

/// Copies of a ware that each differ from it in one thing.
pub(crate) struct Variants {
    /// Laid over the scenario, these add the copies to its rulebook.
    pub keys: Node,
    /// Each property, and the id of the copy that lacks it.
    pub properties: Vec<(String, String)>,
    /// Other damage, and the id of the copy that has it. The smallest changes come first.
    pub damages: Vec<(String, String)>,
}

pub(crate) fn node(value: Value) -> Node {
    Node::new(value, &Place::whole("the gauntlet", ""))
}

pub(super) fn text(text: &str) -> Node {
    node(Value::Text(text.into()))
}

pub(crate) fn table<const N: usize>(keys: [(&str, Node); N]) -> Node {
    node(Value::Table(keys.into_iter().map(|(key, node)| (key.to_owned(), node)).collect()))
}

/// As a designer would write it: whole where it is whole, and without the noise of a division.
pub(super) fn number(number: f64) -> Node {
    let number = (number * 1e6).round() / 1e6;
    node(if number.fract() == 0.0 { Value::Integer(number as i64) } else { Value::Float(number) })
}

/// A value in nested tables, the outermost key first.
pub(super) fn under(path: &[impl AsRef<str>], value: Node) -> Node {
    path.iter().rev().fold(value, |inner, key| table([(key.as_ref(), inner)]))
}
