//! A proposed edition: what has been changed, and what may be.

use std::collections::{BTreeMap, BTreeSet};

use super::Request;
use crate::{
    analysis::{
        kits::KitRole,
        price::{Question, Scorer},
    },
    error::{Error, Place, Result},
    scenario::{Node, Spanned, Value, names},
    systems::{
        Sheet,
        wares::{Tag, table},
    },
};

/// A kind's id, and a ware's.
pub(super) type Key = (String, String);

pub(super) fn key(question: &Question, at: usize) -> Key {
    (question.id.clone(), question.wares[at].id.clone())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pin {
    Whole,
    Price,
}

pub(super) struct Proposal {
    original: Scorer,
    /// The original with the keys laid over it.
    pub scorer: Scorer,
    pub kinds: Vec<String>,
    /// Kinds that nobody asked for by name, and that this scenario's gauntlet cannot price, each with why.
    pub skipped: Vec<(String, String)>,
    pub has_kits: bool,
    /// By the section and the id of an entry.
    pins: BTreeMap<[String; 2], Pin>,
    /// The wares that follow their fair price, each with its role in the kits if that is why.
    pub moved: BTreeMap<Key, Option<KitRole>>,
    /// The wares whose stats were changed, and those for which no change was found.
    pub restated: BTreeSet<Key>,
    pub hopeless: BTreeSet<Key>,
    /// Of all that may be repriced: its price in the original, and its tag there.
    firsts: BTreeMap<Key, (Option<f64>, Tag)>,
    /// The prices that differ from those.
    prices: BTreeMap<Key, f64>,
    stats: Node,
    /// All that is laid over the original.
    pub keys: Node,
}

impl Proposal {
    pub fn new(original: &Scorer, request: &Request) -> Result<Self> {
        let (scenario, shop) = (&original.scenario, original.scenario.system().shop());
        let stock = shop.stock()?;
        let typed = |flag, text: &String| Spanned { value: text.clone(), place: Place::whole(flag, text) };
        let asked: Vec<_> =
            Error::gather(request.kinds.iter().map(|kind| stock.kinds.find(&typed("--kind", kind))))?;
        let (mut kinds, mut skipped) = (Vec::new(), Vec::new());
        for at in BTreeSet::from_iter(asked.iter().copied()) {
            kinds.push(Question::of_all(original, &stock.kinds[at].id)?.id);
        }
        // Days are sampled, and slowly, so a kind that needs them is repriced only if it is asked for.
        for kind in stock.stocked(scenario).filter(|kind| asked.is_empty() && kind.gauntlet.fights.is_none())
        {
            match Question::of_all(original, &kind.id) {
                Ok(question) => kinds.push(question.id),
                Err(error) if kinds.is_empty() => return Err(error),
                Err(error) => skipped.push((kind.name.clone(), error.cause().to_owned())),
            }
        }

        let buyer = Sheet::from(&stock.fighters[0]);
        let wares = stock.stocked(scenario).flat_map(|kind| shop.wares(&kind.id, &buyer)).flatten();
        let wares = Vec::from_iter(wares.filter(|ware| ware.listed));
        let mut pins = BTreeMap::new();
        for (flag, pin, list) in
            [("--pin-price", Pin::Price, &request.price_pins), ("--pin", Pin::Whole, &request.pins)]
        {
            for name in list.iter().map(|name| typed(flag, name)) {
                let mut called = wares.iter().filter(|ware| ware.is_called(&name)).peekable();
                let ids = wares.iter().map(|ware| ware.id.as_str());
                called.peek().ok_or_else(|| names::unknown("item", &name, ids).at(&name.place))?;
                pins.extend(called.filter_map(|ware| Some((ware.tag.as_ref()?.entry.clone(), pin))));
            }
        }
        let is_in_kit = |id: &String| {
            stock
                .kinds
                .position(id)
                .is_some_and(|at| stock.kinds[at].in_kit && !stock.kinds[at].is_priced_over_days())
        };
        let is_priced =
            |id: &String| shop.wares(id, &buyer).is_ok_and(|all| all.iter().any(|ware| ware.price.is_some()));
        Ok(Self {
            original: original.clone(),
            scorer: original.clone(),
            has_kits: kinds.iter().any(|id| is_in_kit(id) && is_priced(id)),
            kinds,
            skipped,
            pins,
            moved: BTreeMap::new(),
            restated: BTreeSet::new(),
            hopeless: BTreeSet::new(),
            firsts: BTreeMap::new(),
            prices: BTreeMap::new(),
            stats: table([]),
            keys: table([]),
        })
    }

    /// What has been chosen to change, whatever the new prices are.
    pub fn choices(&self) -> (Vec<Key>, String) {
        (self.moved.keys().cloned().collect(), self.stats.to_string())
    }

    pub fn pin(&self, tag: &Tag) -> Option<Pin> {
        self.pins.get(&tag.entry).copied()
    }

    pub fn may_reprice(&self, question: &Question, at: usize) -> bool {
        let ware = &question.wares[at];
        ware.listed && ware.tag.as_ref().is_some_and(|tag| self.pin(tag).is_none())
    }

    /// Its price in the original. The first call for a ware must come before that changes.
    pub fn first_price(&mut self, question: &Question, at: usize) -> Option<f64> {
        let ware = &question.wares[at];
        let first = (ware.price, ware.tag.clone()?);
        self.firsts.entry(key(question, at)).or_insert(first).0
    }

    /// Gives each ware that follows its fair price the price that is here for it, and the rest their first.
    pub fn reprice(&mut self, question: &Question, prices: &[Option<f64>]) -> Result<()> {
        let before = self.prices.clone();
        for (at, &price) in prices.iter().enumerate() {
            let key = key(question, at);
            match price.filter(|_| self.moved.contains_key(&key) && price != self.first_price(question, at)) {
                Some(price) => self.prices.insert(key, price),
                None => self.prices.remove(&key),
            };
        }
        if self.prices == before { Ok(()) } else { self.apply() }
    }

    pub fn restate(&mut self, key: Key, changes: Node) -> Result<()> {
        self.restated.insert(key);
        self.stats.overlay(changes);
        self.apply()
    }

    fn apply(&mut self) -> Result<()> {
        let mut keys = table([]);
        self.prices.iter().for_each(|(key, &price)| (self.firsts[key].1.write)(price, &mut keys));
        // One price can stand for several entries, of which some may be pinned.
        for [section, id] in self.pins.keys() {
            if let Value::Table(sections) = &mut keys.value {
                sections.get_mut(section).and_then(|entries| entries.remove(id));
            }
        }
        keys.overlay(self.stats.clone());
        let restated = if self.restated.is_empty() {
            self.original.clone()
        } else {
            self.original.changed(self.stats.clone())?
        };
        self.scorer = restated.repriced(keys.clone())?;

        // An entry that is `like` a changed one would change with it, so it is given its old values as its own.
        let mut meant = self.original.scenario.entries()?;
        meant.overlay(keys.clone());
        if let Some(inherited) = meant.beyond(&self.scorer.scenario.entries()?) {
            keys.overlay(inherited);
            self.scorer = restated.repriced(keys.clone())?;
        }
        self.keys = keys;
        Ok(())
    }
}
