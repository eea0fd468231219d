//! Prices, Encumbrance, and how long wounds take to heal.

use super::{
    Sx3, fighter::Fighter, house::DefeatAt, outfit::Outfit, quantities::Silver, rulebook::Rulebook,
    traits::Trait, view::View,
};
use crate::{
    error::Result,
    scenario::{Value, shelf::Entry},
    systems::{
        Sheet,
        market::{
            Coin, Figures, Item, Lifestyle, Load, Market, Measure, Prices, Purchase, with_another, with_key,
        },
    },
};

/// The wound levels from which one can recover, after the first.
const LEVELS: [&str; 6] = ["-1", "-2", "-3", "-4", "Down", "Out"];

fn item<T>(kind: &'static str, entry: &Entry<T>, price: Option<Silver>) -> Item {
    Item::of(kind, entry, price.map(|price| price.0), None)
}

impl Market for Sx3 {
    fn prices(&self) -> Result<Prices> {
        let book = &self.0;
        let weapons =
            book.weapons.entries().iter().map(|each| item("weapons", each, each.modes[0].stats.price));
        let arrows = book.ammunition.entries().iter().map(|each| Item {
            lot: each.per.filter(|per| per.0 > 1).map(|per| per.0.to_string()),
            ..item("ammunition", each, each.price)
        });
        let armor = book.armor.entries().iter().map(|each| item("armor", each, each.price));
        let shields = book.shields.entries().iter().map(|each| item("shields", each, each.price));
        let goods = book.goods.goods.entries().iter().map(|each| Item {
            weight: each.pounds.as_ref().map(|pounds| pounds.value),
            ..item("goods", each, Some(each.price))
        });
        let coins = Silver::COINS.map(|(names, bits)| Coin {
            id: names[0].into(),
            names: names.iter().map(|&name| name.into()).collect(),
            worth: bits / Silver::BITS,
        });
        let qualities = book.qualities.entries().iter();
        let lifestyles = book.goods.lifestyles.entries().iter().map(|each| Lifestyle {
            id: each.id.clone(),
            a_day: each.item.0,
            variants: Vec::new(),
            stand_in: each.stand_in(),
        });
        Ok(Prices {
            coin: "sp".into(),
            coins: coins.into(),
            weight_unit: Some("Pounds".into()),
            items: weapons.chain(arrows).chain(armor).chain(shields).chain(goods).collect(),
            qualities: qualities
                .map(|each| (each.id.clone(), each.price_times.as_ref().map(|times| times.value)))
                .collect(),
            lifestyles: lifestyles.collect(),
            resale: None,
            starting_money: None,
        })
    }

    fn load(&self, bearer: &Sheet, added: &[Purchase]) -> Result<Load> {
        let book = &self.0;
        let own = Outfit::count(&Fighter::read(bearer, book)?, book)?.lines;
        let own = own.iter().map(|(name, price, _)| Purchase::own(name, price.map(|price| price.0), None));
        let (mut load, mut dressed) =
            (Load { lines: own.chain(added.to_vec()).collect(), ..Load::default() }, bearer.clone());
        for (kind, id) in added.iter().filter_map(|line| line.entry.as_ref()) {
            let tried = match *kind {
                "armor" => Some(with_another(&dressed, "armor", Value::Text(id.clone()))),
                "shields" if dressed.node.get("shield").is_some() => None,
                "shields" => Some(with_key(&dressed, "shield", Some(Value::Text(id.clone())))),
                _ => continue,
            };
            match tried.filter(|tried| Fighter::read(tried, book).is_ok()) {
                Some(tried) => dressed = tried,
                None => load
                    .notes
                    .push(format!("The {id} cannot be worn with the rest, so it adds no Encumbrance.")),
            }
        }
        let bare = with_key(&with_key(bearer, "armor", None), "shield", None);
        let (dressed, bare) = (Fighter::read(&dressed, book)?, Fighter::read(&bare, book)?);
        for (rolls, skill) in [
            ("Agility and Reflexes", None),
            ("Agility + Athletics", Some("athletics")),
            ("Agility + Stealth", Some("stealth")),
        ] {
            let skill = skill.and_then(|skill| book.words.skills.position(skill));
            let [with, without] = [&dressed, &bare]
                .map(|each| View::alone(book, each).using(skill, Trait::AGILITY).encumbrance());
            load.effects.push((format!("Encumbrance on {rolls}"), with?.flat, without?.flat));
        }
        load.weight = load.lines.iter().map(|line| line.weight).sum();
        load.notes.push(
            "Encumbrance adds to the TN of a roll. The game weighs few things, and sets no limit to a load."
                .into(),
        );
        Ok(load)
    }

    fn tables(&self, bearer: &Sheet, lifestyle: Option<&Lifestyle>) -> Result<Vec<Figures>> {
        let book = &self.0;
        let fighter = Fighter::read(bearer, book)?;
        let patient = Patient {
            fighter: &fighter,
            a_day: fighter.fixed.natural_healing,
            living: lifestyle.map(|each| each.a_day),
        };
        Ok(vec![qualities(book), patient.resting(), patient.treated(book)])
    }
}

fn qualities(book: &Rulebook) -> Figures {
    let rows = book.qualities.entries().iter().map(|each| {
        let times = each.price_times.as_ref().map(|times| times.value);
        (each.id.clone(), vec![times, Some(each.upgrade_points.0 as f64)])
    });
    Figures {
        id: "qualities",
        title: "Qualities, which can stand before an item's name".into(),
        label: "Quality",
        columns: vec![("Price times", Measure::Amount), ("Upgrade points", Measure::Amount)],
        rows: rows.collect(),
        stand_ins: Vec::new(),
    }
}

struct Patient<'a> {
    fighter: &'a Fighter,
    /// Wounds healed by a day's rest.
    a_day: i64,
    /// What that day costs.
    living: Option<f64>,
}

impl Patient<'_> {
    /// What there is to heal on just reaching a level. A Permanent Wound stays.
    fn wounds(&self, level: i64) -> i64 {
        (level * self.fighter.fixed.wounds_per_level - self.fighter.fixed.starting_wounds).max(0)
    }

    /// None for one who never heals.
    fn days(&self, level: i64, extra: i64) -> Option<f64> {
        let a_day = self.a_day + extra;
        (a_day > 0).then(|| (self.wounds(level) as f64 / a_day as f64).ceil())
    }

    fn cost_of(&self, days: Option<f64>) -> Option<f64> {
        Some(days? * self.living?)
    }

    fn resting(&self) -> Figures {
        let rows = (1..).zip(LEVELS).map(|(level, name)| {
            let days = self.days(level, 0);
            (name.into(), vec![Some(self.wounds(level) as f64), days, self.cost_of(days)])
        });
        Figures {
            id: "healing",
            title: format!(
                "Rest, for {} who has just reached a wound level and heals {} a day",
                self.fighter.name, self.a_day
            ),
            label: "Level",
            columns: ["Wounds", "Days", "Cost of living"].map(|heading| (heading, Measure::Amount)).into(),
            rows: rows.collect(),
            stand_ins: Vec::new(),
        }
    }

    fn treated(&self, book: &Rulebook) -> Figures {
        let remedies = || {
            book.goods
                .goods
                .entries()
                .iter()
                .filter(|good| good.heals.is_some() || good.heals_levels.is_some())
        };
        let rows = remedies().map(|good| {
            let levels = good.heals_levels.unwrap_or_default().0 * self.fighter.fixed.wounds_per_level;
            let days = self.days(DefeatAt::Down as i64, good.heals.unwrap_or_default().0 + levels);
            (good.id.clone(), vec![days, days.map(|days| days * good.price.0), self.cost_of(days)])
        });
        Figures {
            id: "remedies",
            title: "From Down to whole, with rest and one dose each day".into(),
            label: "Remedy",
            columns: ["Days", "Cost of doses", "Cost of living"]
                .map(|heading| (heading, Measure::Amount))
                .into(),
            rows: rows.collect(),
            stand_ins: remedies().filter_map(Entry::stand_in).collect(),
        }
    }
}
