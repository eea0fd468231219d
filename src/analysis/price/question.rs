//! What is to be priced, and on which duels: read and found sound before any is fought.

use std::collections::HashMap;

use super::{Money, Scorer, gauntlet::Gauntlet};
use crate::{
    error::{Error, Place, Result},
    scenario::{
        Node, Spanned,
        gauntlet::{GauntletKeys, PriceKeys},
        names,
    },
    systems::{
        Scenario, Sheet,
        wares::{Kind, Stock, Ware},
    },
};

pub(crate) struct Question {
    pub scorer: Scorer,
    keys: PriceKeys,
    /// The kind's id, and its name in a sentence.
    pub id: String,
    pub name: String,
    pub kind: Kind,
    pub gauntlet: Gauntlet,
    pub has_own_duels: bool,
    pub wares: Vec<Ware>,
    /// Going without, which is the reference where no ware is.
    pub nothing: Ware,
    pub reference: Option<usize>,
    /// The wares whose purpose is not these duels.
    pub excused: Vec<usize>,
    /// The wares that are meant for one situation.
    pub purposes: HashMap<usize, Purpose>,
    /// Keys of `[rules]`, each with another value that could be argued for.
    pub rulings: Vec<(String, Node)>,
    /// The one to explain.
    pub item: Option<usize>,
}

pub(crate) struct Purpose {
    pub name: String,
    /// Empty if the gauntlet lacks that situation.
    pub duels: Vec<usize>,
}

impl Question {
    /// How many duels share what lasts a session, if any ware does.
    pub fn session(&self) -> Option<usize> {
        Some(self.gauntlet.session)
            .filter(|&fights| fights > 1 && self.wares.iter().any(|ware| ware.lasts_a_session))
    }

    /// As the command line asks it.
    pub fn typed(scenario: &Scenario, kind: Option<&str>, item: Option<&str>) -> Result<Self> {
        let typed = |flag, text: &str| Spanned { value: text.to_owned(), place: Place::whole(flag, text) };
        let (kind, item) = (kind.map(|kind| typed("--kind", kind)), item.map(|item| typed("--item", item)));
        Self::new(scenario, &PriceKeys { kind, item, gauntlet: None })
    }

    /// With an item and no kind, the kind is the first that has such an item.
    pub fn new(scenario: &Scenario, keys: &PriceKeys) -> Result<Self> {
        Self::asked(&Scorer::new(scenario)?, keys)
    }

    /// Of every item of a kind, on the scenario's gauntlet.
    pub fn of_all(scorer: &Scorer, kind: &str) -> Result<Self> {
        let kind = Spanned { value: kind.to_owned(), place: Place::whole("--kind", kind) };
        Self::asked(scorer, &PriceKeys { kind: Some(kind), ..PriceKeys::default() })
    }

    /// The same question, of other rules.
    pub fn under(&self, scorer: Scorer) -> Result<Self> {
        Self::asked(&scorer, &self.keys)
    }

    fn asked(scorer: &Scorer, keys: &PriceKeys) -> Result<Self> {
        let scenario = &scorer.scenario;
        let stock = scenario.system().shop().stock()?;
        let asked = |kind| Self::of_kind(scorer, &stock, kind, keys);
        let kind = keys.kind.as_ref().map(|kind| stock.kinds.find(kind)).transpose()?;
        let Some(item) = &keys.item else { return asked(kind.unwrap_or(0)) };
        let (mut known, mut elsewhere) = (Vec::new(), None);
        for each in kind.into_iter().chain(0..stock.kinds.entries().len()) {
            let entry = &stock.kinds[each];
            let buyer = Sheet::from(&stock.fighters[0]);
            let wares = scenario.system().shop().wares(&entry.id, &buyer)?;
            let is_asked = kind.is_none_or(|kind| kind == each);
            if find(&wares, item).is_ok() && is_asked {
                let question = asked(each)?;
                return Ok(Self { item: Some(find(&question.wares, item)?), ..question });
            } else if find(&wares, item).is_ok() {
                elsewhere.get_or_insert(&entry.id);
            } else if is_asked {
                known.extend(wares.into_iter().filter(|ware| ware.listed).map(|ware| ware.id));
            }
        }
        let error = names::unknown("item", item, known.iter().map(String::as_str)).at(&item.place);
        Err(match elsewhere {
            Some(kind) => error.advise(format!("it is of the kind `{kind}`")),
            None => error,
        })
    }

    fn of_kind(scorer: &Scorer, stock: &Stock, at: usize, asked: &PriceKeys) -> Result<Self> {
        let (scenario, own) = (&scorer.scenario, asked.gauntlet.as_ref());
        let (entry, unchanged) = (&stock.kinds[at], GauntletKeys::default());
        let own = own.or(scenario.questions().gauntlet.as_ref()).unwrap_or(&unchanged);
        let kinds: Vec<_> = Error::gather(own.kinds.iter().map(|kind| stock.kinds.find(kind)))?;
        let own = if kinds.is_empty() || kinds.contains(&at) { own } else { &unchanged };
        let gauntlet = Gauntlet::new(own, &entry.gauntlet, &stock.fighters, scenario)
            .map_err(|error| error.within(format!("the gauntlet for {}", entry.name)))?;
        let wares = scenario.system().shop().wares(&entry.id, &gauntlet.duels[0].wielder)?;
        let find = |name| {
            let doubt = format!("a gauntlet for {} (its `kinds` can keep it to others)", entry.name);
            find(&wares, name).map_err(|error| error.within(doubt))
        };
        let reference = own.reference.as_ref().or(entry.gauntlet.reference.as_ref()).map(find).transpose()?;
        if let Some(ware) = reference.map(|at| &wares[at])
            && let Some(duel) = gauntlet.duels.iter().find(|duel| (ware.equip)(&duel.wielder).is_empty())
        {
            let cause = format!("`{}` may not use the reference item, `{}`", duel.wielder.name, ware.id);
            return Err(Error::new(cause)
                .advise(
                    "give [gauntlet] another `reference` or other `wielders`, or the `kinds` that it is for",
                )
                .at(&duel.wielder.node.key_place));
        }
        // The game's list may name what a house rule has made into something else.
        let usual = entry.gauntlet.unrated.iter().map(find).filter(Result::is_ok);
        let excused = Error::gather(own.unrated.iter().map(find).chain(usual))?;
        let mut purposes = HashMap::new();
        for (name, items) in entry.gauntlet.meant_for.iter() {
            let purpose =
                || Purpose { name: name.value.clone(), duels: gauntlet.duels_for(name, &entry.gauntlet) };
            purposes.extend(items.iter().flat_map(find).map(|at| (at, purpose())));
        }
        for (name, items) in own.meant_for.iter() {
            let duels = gauntlet.duels_for(name, &entry.gauntlet);
            if duels.is_empty() {
                let known = gauntlet.parts.keys().map(String::as_str);
                return Err(names::unknown("situation", name, known).at(&name.place));
            }
            for item in items.iter() {
                purposes.insert(find(item)?, Purpose { name: name.value.clone(), duels: duels.clone() });
            }
        }
        let keys = entry.keys.clone();
        let go_without = move |wielder: &Sheet| {
            let mut sheet = wielder.clone();
            keys.iter().for_each(|key| _ = sheet.node.remove(key));
            vec![(String::new(), sheet)]
        };
        Ok(Self {
            scorer: scorer.clone(),
            keys: asked.clone(),
            rulings: rulings(scenario, own, &entry.gauntlet),
            purposes,
            id: entry.id.clone(),
            name: entry.name.clone(),
            kind: entry.item.clone(),
            has_own_duels: own.days.is_some()
                || own.wielders.is_some()
                || own.foes.is_some()
                || own.situations.is_some(),
            nothing: Ware::new("", &entry.nothing, None, Box::new(go_without)),
            gauntlet,
            wares,
            reference,
            excused,
            item: None,
        })
    }

    /// The id of the item that has this name.
    pub fn id_of(&self, name: &Spanned<String>) -> Result<&str> {
        find(&self.wares, name).map(|at| self.wares[at].id.as_str())
    }

    /// The wares of this kind, apart from those that are only their peers.
    pub fn listed(&self) -> impl Iterator<Item = usize> {
        (0..self.wares.len()).filter(|&at| self.wares[at].listed)
    }

    pub fn money(&self) -> Money {
        Money::new(&self.kind, self.listed().filter_map(|at| self.wares[at].price))
    }

    /// Whether a ware that no wielder may use could still be mispriced, and is not just meant for somebody else.
    pub fn is_for_everyone(&self) -> bool {
        !self.kind.many_purposes
    }

    pub fn reference(&self) -> &Ware {
        self.reference.map_or(&self.nothing, |at| &self.wares[at])
    }
}

/// A scenario that sets a rule has settled it, unless its own gauntlet asks for other values.
fn rulings(scenario: &Scenario, own: &GauntletKeys, usual: &GauntletKeys) -> Vec<(String, Node)> {
    let set = scenario.root().get("rules").and_then(|rules| rules.table().ok());
    let is_settled =
        |rule: &str| names::position(rule, set.into_iter().flatten().map(|(key, _)| &**key)).is_some();
    let open = usual.rulings.iter().flatten().filter(|(rule, _)| own.rulings.is_none() && !is_settled(rule));
    let rulings = own.rulings.iter().flatten().chain(open);
    rulings.flat_map(|(rule, values)| values.iter().map(|value| (rule.clone(), value.clone()))).collect()
}

/// By its id, its name or any other spelling.
fn find(wares: &[Ware], name: &Spanned<String>) -> Result<usize> {
    let (listed, folded) = (|| wares.iter().enumerate().filter(|(_, ware)| ware.listed), names::fold(name));
    let by_id = listed().find(|(_, ware)| names::fold(&ware.id) == folded);
    let found = by_id.or_else(|| listed().find(|(_, ware)| ware.is_called(name))).map(|(at, _)| at);
    found.ok_or_else(|| names::unknown("item", name, listed().map(|(_, ware)| &*ware.id)).at(&name.place))
}
