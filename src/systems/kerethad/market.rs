//! Prices, and what a number of Things does to its bearer.

use super::{
    Kerethad,
    containers::{self, Packable, Sort},
    fighter::Fighter,
    kit::{self, Burden},
    rulebook::{Price, Things},
    state::State,
    words::{Characteristic, Location, Skill, Word},
};
use crate::{
    error::Result,
    scenario::{provenance::Provenance, shelf::Entry},
    systems::{
        Sheet,
        market::{Coin, Figures, Item, Lifestyle, Load, Market, Prices, Purchase, names_of, with_key},
    },
};

fn count(things: Things) -> f64 {
    f64::from(things.0) / 2.0
}

fn halves(count: f64) -> Things {
    Things((2.0 * count).round() as i32)
}

fn item<T>(kind: &'static str, entry: &Entry<T>, price: Option<Price>, things: Option<Things>) -> Item {
    Item::of(kind, entry, price.map(|price| price.0), things.map(count))
}

impl Market for Kerethad {
    fn prices(&self) -> Result<Prices> {
        let book = &self.book;
        let melee = [&book.weapons, &book.shields].into_iter().flat_map(|shelf| {
            shelf.entries().iter().map(|each| item(shelf.section, each, each.price, Some(each.weight())))
        });
        let missiles = book
            .missiles
            .entries()
            .iter()
            .map(|each| item("missiles", each, each.price, Some(each.weight())));
        let locations = Location::ALL.len() as f64;
        let armor = book.armor.entries().iter().map(|each| Item {
            lot: Some("full suit".into()),
            ..Item::of(
                "armor",
                each,
                each.price.map(|price| price.0 * locations),
                Some(count(each.things) * locations),
            )
        });
        let goods = book.goods.entries().iter().map(|each| item("goods", each, each.price, each.things));
        let coins = book.coins.entries().iter().map(|each| Coin {
            id: each.id.clone(),
            names: names_of(each),
            worth: each.value.0,
        });
        Ok(Prices {
            coin: "coin".into(),
            coins: coins.collect(),
            weight_unit: Some("Things".into()),
            items: melee.chain(missiles).chain(armor).chain(goods).collect(),
            qualities: Vec::new(),
            lifestyles: book.trade.lifestyles(),
            resale: None,
            starting_money: None,
        })
    }

    fn load(&self, bearer: &Sheet, added: &[Purchase]) -> Result<Load> {
        let (book, own) = (&self.book, Fighter::read(bearer, &self.book)?);
        let for_sale = self.prices()?.items;
        let packable = |line: &Purchase| {
            let (kind, id) = line.entry.as_ref()?;
            let each = for_sale.iter().find(|item| item.kind == *kind && item.id == *id)?.weight?;
            let good = book.goods.position(id).filter(|_| *kind == "goods");
            let count = (line.weight? / each).round() as i32;
            // What weighs nothing has no count to be told from its weight, and needs only one to be a container.
            Some(Packable {
                sort: good.map_or(Sort::Other, Sort::Good),
                each: halves(each),
                count: count.max(1),
            })
        };
        let all = Vec::from_iter(own.kit.packable.iter().copied().chain(added.iter().filter_map(packable)));
        let shown = |line: &kit::Possession| Purchase::own(&line.name, line.price, Some(count(line.things)));
        let packed = containers::pack(&all, book);
        let lines = Vec::from_iter(
            own.kit.lines.iter().map(shown).chain(added.to_vec()).chain(packed.iter().map(shown)),
        );
        let weight: f64 = lines.iter().filter_map(|line| line.weight).sum();
        // The sheet is sound, so only the weight can be refused.
        let laden = Fighter::laden(bearer, halves(weight - count(own.kit.things)), book).ok();
        let gear = [
            "weapon", "shield", "off_hand", "missile", "shots", "throws", "ward", "armor", "carries",
            "things", "coins",
        ];
        let bare =
            Fighter::read(&gear.iter().fold(bearer.clone(), |sheet, key| with_key(&sheet, key, None)), book)?;
        let figures = |fighter: &Fighter| {
            let state = State::fresh(fighter, 0, 0, false, false);
            let skill = |skill| state.best(&[skill]).unwrap_or(0);
            let initiative = fighter.initiative + fighter.fatigue.initiative();
            [
                initiative,
                state.movement(),
                skill(Skill::CombatStyle),
                skill(Skill::Evade),
                skill(Skill::Athletics),
            ]
            .map(i64::from)
        };
        let names = ["Initiative bonus", "Movement in metres", "Combat Style", "Evade", "Athletics"]
            .map(String::from);
        let pairs = laden.iter().flat_map(|laden| figures(laden).into_iter().zip(figures(&bare)));
        let burden =
            laden.as_ref().map(|laden| laden.kit.burden).filter(|&burden| burden != Burden::Unburdened);
        let strength = own.of(Characteristic::Str);
        let limits = format!(
            "STR {strength} is Burdened from {strength} Things, is Overloaded from {}, and cannot carry more than {}.",
            2 * strength,
            3 * strength
        );
        let borrowed = Provenance::Borrowed.stand_in("characteristics and skills");
        Ok(Load {
            lines,
            weight: added.iter().all(|line| line.weight.is_some()).then_some(weight),
            is_too_heavy: laden.is_none(),
            conditions: Vec::from_iter(burden.map(|burden| format!("{burden:?}"))),
            effects: names
                .into_iter()
                .zip(pairs)
                .map(|(name, (with, without))| (name, with, without))
                .collect(),
            notes: vec![
                limits,
                "Items that are added are carried, not worn, and are packed in any container that has room."
                    .into(),
            ],
            stand_ins: own.kit.stand_ins.iter().cloned().chain(borrowed).collect(),
        })
    }

    fn tables(&self, bearer: &Sheet, lifestyle: Option<&Lifestyle>) -> Result<Vec<Figures>> {
        let (book, buyer) = (&self.book, Fighter::read(bearer, &self.book)?);
        let bargains =
            [book.trade.barter(&bearer.name, &buyer, book), book.trade.haggling(&bearer.name, &buyer, book)];
        Ok(lifestyle.map(|lifestyle| book.trade.income(lifestyle)).into_iter().chain(bargains).collect())
    }
}
