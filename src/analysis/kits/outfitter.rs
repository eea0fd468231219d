//! What a kit can be made of, and how one is played.

use std::sync::Arc;

use super::{ItemAt, RankedKit};
use crate::{
    analysis::{
        estimate::Estimate,
        price::{Gauntlet, Money, Question, Scorer},
        settings::{Engine, Progress, Settings},
    },
    error::{Error, Result},
    scenario::gauntlet::GauntletKeys,
    systems::{
        Sheet,
        wares::{Ware, Way},
    },
};

/// For each slot, a place among its choices.
pub(super) type Kit = Vec<usize>;

pub(super) struct Outfitter<'a> {
    scorer: &'a Scorer,
    pub gauntlet: Gauntlet,
    pub settings: Settings,
    pub money: Money,
    pub slots: Arc<Vec<KitSlot>>,
}

/// One kind, of which a kit holds one thing at most.
pub(super) struct KitSlot {
    pub id: String,
    pub name: String,
    /// The keys that it fills on a sheet.
    keys: Vec<String>,
    /// None stands for going without.
    pub items: Vec<Option<PlainItem>>,
    /// The first is that of the plainest kit.
    pub choices: Vec<Make>,
}

pub(super) struct PlainItem {
    pub id: String,
    pub name: String,
    pub price: f64,
    /// Whether it is meant for something that a kit's duels lack.
    pub is_meant_for_more: bool,
}

/// An item, in its plain make or a finer one.
pub(super) struct Make {
    pub item: usize,
    /// A number for its upgrade, which is the same on every item, or 0 for none.
    pub finish: usize,
    pub price: f64,
    ware: Option<Ware>,
}

impl KitSlot {
    /// None if nothing of the kind is for sale.
    fn new(question: Question, gauntlet: &Gauntlet, usual: &GauntletKeys) -> Option<Self> {
        let (shop, kind) = (question.scorer.scenario.system().shop(), question.id.clone());
        let is_elsewhere = |at: usize| {
            let lacks = |name: &str| gauntlet.duels_for(name, usual).is_empty();
            question.excused.contains(&at)
                || question.purposes.get(&at).is_some_and(|purpose| lacks(&purpose.name))
        };
        let elsewhere = Vec::from_iter((0..question.wares.len()).map(is_elsewhere));
        let (mut items, mut choices) = (Vec::new(), Vec::new());
        if question.reference.is_none() {
            items.push(None);
            choices.push(Make { item: 0, finish: 0, price: 0.0, ware: None });
        }
        let mut wares = Vec::from_iter(question.wares.into_iter().enumerate());
        wares.sort_by_key(|(at, _)| Some(*at) != question.reference);
        let mut finishes = indexmap::IndexSet::from([String::new()]);
        for (at, ware) in wares.into_iter().filter(|(_, ware)| ware.listed && ware.bears_on_a_fight) {
            let Some(price) = ware.price else { continue };
            let (id, name) = (ware.id.clone(), ware.name.clone());
            let finer = shop.finer(&kind, &ware);
            choices.extend([ware].into_iter().chain(finer).filter_map(|make| {
                let finish = finishes.insert_full(make.finish.clone()).0;
                Some(Make { item: items.len(), finish, price: make.price?, ware: Some(make) })
            }));
            items.push(Some(PlainItem { id, name, price, is_meant_for_more: elsewhere[at] }));
        }
        let has_items = items.iter().any(Option::is_some);
        has_items.then(|| Self {
            id: question.id,
            name: question.name,
            keys: question.kind.keys.to_vec(),
            items,
            choices,
        })
    }
}

impl<'a> Outfitter<'a> {
    pub fn new(scorer: &'a Scorer, settings: &Settings) -> Result<Self> {
        let (scenario, unchanged) = (&scorer.scenario, GauntletKeys::default());
        let stock = scenario.system().shop().stock()?;
        let own = scenario.questions().gauntlet.as_ref().filter(|own| own.kinds.is_empty());
        let gauntlet = Gauntlet::new(own.unwrap_or(&unchanged), &stock.kit, &stock.fighters, scenario)
            .map_err(|error| error.within("the gauntlet for kits"))?;
        let mut kinds = Vec::from_iter(stock.stocked(scenario).filter(|kind| kind.in_kit));
        // What is priced over days is used up, and single duels would give a full supply every time.
        kinds.retain(|kind| gauntlet.is_of_days() || !kind.is_priced_over_days());
        let mut slots = Vec::new();
        for kind in &kinds {
            slots.extend(KitSlot::new(Question::of_all(scorer, &kind.id)?, &gauntlet, &kind.gauntlet));
        }
        if slots.is_empty() {
            return Err(Error::new("this game has nothing with a price to make a kit of")
                .advise("give its weapons, armor and shields a `price`"));
        }
        let prices = slots.iter().flat_map(|slot| &slot.choices).map(|choice| choice.price);
        let (money, settings) = (Money::new(kinds[0], prices), kinds[0].settings(settings)?);
        Ok(Self { scorer, gauntlet, settings, money, slots: slots.into() })
    }

    pub fn items(&self) -> impl Iterator<Item = (ItemAt, &PlainItem)> {
        self.slots.iter().enumerate().flat_map(|(at, slot)| {
            slot.items.iter().enumerate().filter_map(move |(item, plain)| Some(((at, item), plain.as_ref()?)))
        })
    }

    /// What the cheapest thing costs that a kit must have, or else the cheapest thing; and the dearest plain kit.
    pub fn span(&self) -> [f64; 2] {
        let prices = |slot: &KitSlot| {
            Vec::from_iter(slot.items.iter().map(|item| item.as_ref().map_or(0.0, |item| item.price)))
        };
        let least: f64 = self.slots.iter().filter_map(|slot| prices(slot).into_iter().reduce(f64::min)).sum();
        let most = self.slots.iter().filter_map(|slot| prices(slot).into_iter().reduce(f64::max)).sum();
        let cheapest = self.items().map(|(_, item)| item.price).filter(|&price| price > 0.0).reduce(f64::min);
        [least.max(cheapest.unwrap_or(0.0)), most]
    }

    /// The reference weapon, and nothing else.
    pub fn plainest(&self) -> Kit {
        vec![0; self.slots.len()]
    }

    pub fn plainest_with(&self, (slot, item): ItemAt) -> Kit {
        let mut kit = self.plainest();
        kit[slot] = self.slots[slot].choices.partition_point(|choice| choice.item < item);
        kit
    }

    /// A kit may stop short of the last slots.
    pub fn choices(&self, kit: &[usize]) -> impl Iterator<Item = &Make> {
        self.slots.iter().zip(kit).map(|(slot, &choice)| &slot.choices[choice])
    }

    pub fn row(&self, kit: &Kit, worth: f64) -> RankedKit {
        RankedKit {
            kit: kit.clone(),
            pieces: self.choices(kit).map(|choice| (choice.item, choice.price)).collect(),
            worth,
        }
    }

    pub fn pieces(&self, kit: &Kit) -> Vec<Option<(String, String)>> {
        let piece = |(slot, choice): (&KitSlot, &Make)| {
            let (plain, make) = slot.items[choice.item].as_ref().zip(choice.ware.as_ref())?;
            Some((plain.id.clone(), format!("{} {}", make.finish, plain.name).trim_start().to_owned()))
        };
        self.slots.iter().zip(self.choices(kit)).map(piece).collect()
    }

    /// Whether every wielder may use all of it at once.
    pub fn is_legal(&self, kit: &Kit) -> bool {
        self.gauntlet.duels.iter().all(|duel| !ways(&self.slots, kit, &duel.wielder).is_empty())
    }

    /// Each kit's mean score, which it lacks if some wielder may not use it; and any engine that sampled.
    pub fn play(
        &self,
        kits: &[Kit],
        progress: &dyn Progress,
    ) -> Result<(Vec<Option<Estimate>>, Option<Engine>)> {
        let ware = |kit: &Kit| {
            let name =
                Vec::from_iter(self.pieces(kit).into_iter().flatten().map(|(_, name)| name)).join(", ");
            let (slots, kit) = (self.slots.clone(), kit.clone());
            Ware::new("", &name, None, Box::new(move |wielder| ways(&slots, &kit, wielder)))
        };
        let wares = Vec::from_iter(kits.iter().map(ware));
        let records =
            self.gauntlet.records(&Vec::from_iter(&wares), self.scorer, &self.settings, progress)?;
        let mut engines = records.iter().flatten().flatten().map(|best| best.engine);
        let scores = records.iter().map(|record| {
            let scores: Option<Vec<_>> = record.iter().map(|best| Some(best.as_ref()?.score)).collect();
            scores.map(Estimate::average)
        });
        Ok((scores.collect(), engines.find(|&engine| engine != Engine::Exact)))
    }
}

/// Strips the wielder, and then puts on each piece in every way that it can be used.
fn ways(slots: &[KitSlot], kit: &Kit, wielder: &Sheet) -> Vec<Way> {
    let mut bare = wielder.clone();
    // What a kit cannot be without is replaced instead, since a wielder's skill follows it.
    let optional = slots.iter().filter(|slot| slot.items[0].is_none());
    optional.flat_map(|slot| &slot.keys).for_each(|key| _ = bare.node.remove(key));
    let wares = slots.iter().zip(kit).filter_map(|(slot, &choice)| slot.choices[choice].ware.as_ref());
    wares.fold(vec![(String::new(), bare)], |ways, ware| {
        ways.iter().flat_map(|(_, sheet)| (ware.equip)(sheet)).collect()
    })
}
