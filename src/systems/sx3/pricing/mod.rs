//! Sx3's gear and character options as wares: what each costs, and how it goes onto a sheet.

mod gear;
mod options;
mod potions;
mod variants;

use serde::Deserialize;

use super::{Sx3, build::Build, kit::Kit, rulebook::Rulebook, sheet::SheetKeys};
use crate::{
    error::Result,
    scenario::{Node, Value, shelf::Entry},
    systems::{
        Sheet,
        inputs::Gear,
        wares::{Shop, Stock, Variants, Ware, node, table, text},
    },
};

/// The kinds of `gauntlets.toml`.
#[derive(Clone, Copy, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
enum Sort {
    Weapons,
    Missiles,
    Arrows,
    Armor,
    Shields,
    Upgrades,
    Potions,
    Advantages,
    Disadvantages,
    Traits,
    Skills,
}

impl Sort {
    fn of(kind: &str) -> Self {
        text(kind).read().expect("every kind of the stock is a sort")
    }
}

impl Shop for Sx3 {
    fn stock(&self) -> Result<Stock> {
        Stock::read(&Node::parse("built-in gauntlets", include_str!("../rulebook/gauntlets.toml"))?)
    }

    fn wares(&self, kind: &str, buyer: &Sheet) -> Result<Vec<Ware>> {
        match Sort::of(kind) {
            sort @ (Sort::Weapons | Sort::Missiles | Sort::Armor | Sort::Shields) => {
                Ok(gear::wares(&self.0, sort))
            }
            Sort::Arrows => Ok(gear::arrows(&self.0)),
            Sort::Potions => Ok(potions::wares(&self.0)),
            Sort::Upgrades => gear::upgrades(&self.0, buyer),
            sort => options::wares(&self.0, sort, buyer),
        }
    }

    fn gear(&self) -> Vec<Gear<'_>> {
        [self.0.weapons.gear(), self.0.armor.gear(), self.0.shields.gear()].into_iter().flatten().collect()
    }

    fn finer(&self, kind: &str, ware: &Ware) -> Vec<Ware> {
        gear::finer(&self.0, Sort::of(kind), ware)
    }

    fn chapter(&self) -> &'static str {
        include_str!("../rulebook/chapter.toml")
    }

    fn variants(&self, kind: &str, ware: &Ware, reference: Option<&Ware>) -> Result<Variants> {
        variants::of(&self.0, Sort::of(kind), ware, reference)
    }
}

/// A sheet's keys and its gear, or why that gear cannot be used.
fn unpack(sheet: &Sheet, book: &Rulebook) -> Result<(SheetKeys, Kit)> {
    let keys: SheetKeys = Entry::read_node_apart_from(&sheet.node, &["effects"])?;
    let kit = Kit::read(&keys, &Build::read_traits(&keys)?, book)?;
    Ok((keys, kit))
}

/// A skill as this sheet spells it, since a sheet may not have it under two names.
fn skill_key<'a>(keys: &'a SheetKeys, skill: usize, book: &'a Rulebook) -> &'a str {
    let spelt = keys.skills.keys().find(|name| book.words.skills.position(name) == Some(skill));
    spelt.map_or(&book.words.skills[skill].id, |name| &name.value)
}

/// The sheet with these keys laid over it.
fn with<const N: usize>(sheet: &Sheet, keys: [(&str, Node); N]) -> Sheet {
    let mut sheet = sheet.clone();
    sheet.node.overlay(table(keys));
    sheet
}

fn without(sheet: &Sheet, keys: &[&str]) -> Sheet {
    let mut sheet = sheet.clone();
    keys.iter().for_each(|key| _ = sheet.node.remove(key));
    sheet
}

/// What stands under a key that takes one value or a list.
fn listed(node: &Node, key: &str) -> Vec<Node> {
    node.get(key).map_or_else(Vec::new, |node| match &node.value {
        Value::List(items) => items.clone(),
        _ => vec![node.clone()],
    })
}
