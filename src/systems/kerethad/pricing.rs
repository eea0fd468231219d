//! Kerethad's gear as wares: what each costs, and how it goes onto a sheet.

use super::{
    Kerethad,
    damage::Damage,
    fighter::Fighter,
    rulebook::{Price, Rulebook},
};
use crate::{
    error::Result,
    scenario::{
        Many, Node, Value,
        shelf::{Entry, Shelf},
    },
    systems::{
        Sheet,
        inputs::Gear,
        wares::{Shop, Stock, Tag, Variants, Ware, node, table},
    },
};

/// Armor is listed for one location, and a suit covers this many.
const SUIT: f64 = 7.0;

impl Shop for Kerethad {
    fn stock(&self) -> Result<Stock> {
        Stock::read(&Node::parse("built-in gauntlets", include_str!("rulebook/gauntlets.toml"))?)
    }

    fn wares(&self, kind: &str, _: &Sheet) -> Result<Vec<Ware>> {
        let book = &self.book;
        Ok(match kind {
            "weapons" => self.on_sale(&book.weapons, "weapon", 1.0, |weapon| weapon.price),
            "shields" => self.on_sale(&book.shields, "shield", 1.0, |shield| shield.price),
            "missiles" => self.on_sale(&book.missiles, "missile", 1.0, |missile| missile.price),
            _ => self.on_sale(&book.armor, "armor", SUIT, |armor| armor.price),
        })
    }

    fn gear(&self) -> Vec<Gear<'_>> {
        let Rulebook { weapons, shields, missiles, armor, .. } = &*self.book;
        [weapons.gear(), shields.gear(), missiles.gear(), armor.gear()].into_iter().flatten().collect()
    }

    fn finer(&self, _: &str, _: &Ware) -> Vec<Ware> {
        Vec::new()
    }

    fn chapter(&self) -> &'static str {
        include_str!("rulebook/chapter.toml")
    }

    fn variants(&self, kind: &str, ware: &Ware, reference: Option<&Ware>) -> Result<Variants> {
        let item = keys_of(&self.book, kind, ware);
        let mut copies = table([]);
        let mut add = |key: &str, value: Value| {
            let id = format!("{}, variant {}", ware.id, copies.table().map_or(0, |table| table.len()) + 1);
            let mut copy = item.clone();
            ["name", "also_called"].iter().for_each(|key| _ = copy.remove(key));
            copy.overlay(table([(key, node(value))]));
            copies.overlay(table([(&id, copy)]));
            id
        };

        let mut properties = Vec::new();
        let usual = reference.map(|reference| keys_of(&self.book, kind, reference));
        for key in ["damage", "size", "reach", "force"] {
            if let Some((own, usual)) = item.get(key).zip(usual.and_then(|usual| usual.get(key)))
                && own.to_string() != usual.to_string()
            {
                let name = format!("{key} {}, not {}", own.read::<String>()?, usual.read::<String>()?);
                properties.push((name, add(key, usual.value.clone())));
            }
        }
        if item.get("hands").is_some_and(|hands| matches!(hands.value, Value::Integer(2))) {
            properties.push(("two hands".into(), add("hands", Value::Integer(1))));
        }
        if item.get("penalty").is_some() {
            properties.push(("initiative penalty".into(), add("penalty", Value::Integer(0))));
        }
        for key in ["special_effects", "traits"] {
            let listed = item.get(key).map(Node::read::<Many<Node>>).transpose()?.unwrap_or_default().0;
            for (at, gone) in listed.iter().enumerate() {
                let rest = [&listed[..at], &listed[at + 1..]].concat();
                properties.push((gone.read()?, add(key, Value::List(rest))));
            }
        }

        let own = item.get("damage").map(Node::read::<Damage>).transpose()?;
        let others = own.into_iter().flat_map(|own| [1, -1, 2, -2, 3, -3, 4, -4].map(|more| own.plus(more)));
        let damages = others
            .flatten()
            .map(|damage| (damage.to_string(), add("damage", Value::Text(damage.to_string()))));
        let damages = damages.collect();
        Ok(Variants { keys: table([(kind, copies)]), properties, damages })
    }
}

impl Kerethad {
    fn on_sale<T>(
        &self,
        shelf: &Shelf<T>,
        key: &'static str,
        lot: f64,
        price: impl Fn(&T) -> Option<Price>,
    ) -> Vec<Ware> {
        let ware = |entry: &Entry<T>| {
            let (book, id) = (self.book.clone(), entry.id.clone());
            let equip = move |wielder: &Sheet| {
                let sheet = equipped(wielder, key, &id, &book);
                Vec::from_iter(Fighter::read(&sheet, &book).is_ok().then(|| (String::new(), sheet)))
            };
            let ware = Ware::of(entry, price(entry).map(|price| lot * price.0), Box::new(equip));
            Ware { tag: Some(Tag::new(entry, &["price"], lot)), ..ware }
        };
        shelf.entries().iter().map(ware).collect()
    }
}

/// The sheet with an item under one of its keys, and without what that item displaces.
pub(super) fn equipped(wielder: &Sheet, key: &str, id: &str, book: &Rulebook) -> Sheet {
    let mut sheet = wielder.clone();
    let is_two_handed = || book.weapons.position(id).is_some_and(|at| book.weapons[at].is_two_handed());
    let displaced: &[&str] = match key {
        "weapon" if is_two_handed() => &["shield", "off_hand", "ward", "throws"],
        "weapon" => &["throws"],
        "shield" => &["off_hand", "ward"],
        "missile" => &["shots", "throws"],
        _ => &[],
    };
    displaced.iter().for_each(|key| _ = sheet.node.remove(key));
    sheet.node.overlay(table([(key, node(Value::Text(id.into())))]));
    sheet
}

fn keys_of<'a>(book: &'a Rulebook, kind: &str, ware: &Ware) -> &'a Node {
    fn on<'a, T>(shelf: &'a Shelf<T>, ware: &Ware) -> &'a Node {
        &shelf[shelf.position(&ware.entry).expect("a ware is an entry of its kind")].node
    }
    match kind {
        "weapons" => on(&book.weapons, ware),
        "shields" => on(&book.shields, ware),
        "missiles" => on(&book.missiles, ware),
        _ => on(&book.armor, ware),
    }
}
