//! Prices, and what a load does to its bearer. Weight is the first stat that is marked as `carried`.

use super::{
    Custom,
    facing::{Facing, ME},
    fight::{opening, unmet},
    fighter::Fighter,
    rulebook::Rulebook,
    source::Source,
    words::{Figure, Formula, Word},
};
use crate::{
    error::Result,
    scenario::{Node, Value, provenance::StandIn},
    systems::{
        Sheet,
        market::{Item, Lifestyle, Load, Market, Prices, Purchase, with_another, with_key},
    },
};

/// Its place among all the stats.
fn weight_stat(book: &Rulebook) -> Option<usize> {
    (0..book.words.stats.len()).find(|&stat| book.stat(stat).carried)
}

fn value(facing: &Facing, stat: usize) -> Result<i64> {
    facing.work_out(ME, stat, |_, _| {})
}

fn weigh(source: &Source, stat: usize, facing: &Facing) -> Result<f64> {
    let amounts = source
        .changes(stat)
        .map(|(when, amount)| Ok(if facing.holds(ME, when)? { facing.value(ME, amount)? } else { 0 }));
    Ok(amounts.sum::<Result<i64>>()? as f64)
}

/// The fighter of this sheet, with an amount added to a stat.
fn changed(sheet: &Sheet, stat: usize, amount: i64, book: &Rulebook) -> Result<Fighter> {
    let amount = Node::new(Value::Integer(amount), &sheet.node.place);
    let effect = Value::Table([(book.words.stats[stat].clone(), amount)].into());
    Fighter::read(&with_another(sheet, "effects", effect), book)
}

fn applies(source: &Source, facing: &Facing) -> Result<bool> {
    let mut conditions = source.effects.iter().filter_map(|effect| effect.when.as_ref());
    conditions.try_fold(false, |any, when| Ok(any | facing.holds(ME, Some(when))?))
}

/// The stand-ins among the stats that a sheet leaves to the rulebook, and that are shown or are compared with weight.
fn stats_used(fighter: &Fighter, weight: usize, shown: &[usize], book: &Rulebook) -> Vec<StandIn> {
    let mentions = |formula: &Formula, stat| formula.mentions(|name| name.word == Word::Stat(stat));
    let is_compared =
        |stat| fighter.formulas(book).any(|formula| mentions(formula, weight) && mentions(formula, stat));
    let stats = (Figure::KEYS.len()..).zip(book.stats.entries());
    let used = stats
        .filter(|&(stat, _)| fighter.written[stat].is_none() && (shown.contains(&stat) || is_compared(stat)));
    used.filter_map(|(_, entry)| entry.stand_in()).collect()
}

impl Market for Custom {
    fn prices(&self) -> Result<Prices> {
        let (book, stat) = (&*self.0, weight_stat(&self.0));
        let nobody = Sheet { name: "an ordinary person".into(), node: Node::empty(&book.rules.place) };
        let nobody = stat.map(|_| Fighter::read(&nobody, book)).transpose()?;
        let facing = nobody.as_ref().map(|nobody| opening(book, nobody, 0)).transpose()?;
        let mut items = Vec::new();
        for shelf in [&book.weapons, &book.armor, &book.shields, &book.gear, &book.features] {
            for entry in shelf.entries() {
                let weight = stat.zip(facing.as_ref()).map(|(stat, facing)| weigh(entry, stat, facing));
                items.push(Item::of(shelf.section, entry, entry.price, weight.transpose()?));
            }
        }
        let lifestyles = book.lifestyles.entries().iter().map(|each| Lifestyle {
            id: each.id.clone(),
            a_day: each.food + each.shelter,
            variants: vec![("Food given", each.shelter), ("Shelter given", each.food)],
            stand_in: each.stand_in(),
        });
        let capitalised = |name: &str| {
            name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect()
        };
        Ok(Prices {
            coin: book.plain.coin.clone(),
            coins: book.coins.all.clone(),
            weight_unit: stat.map(|stat| capitalised(&book.words.stats[stat])),
            items,
            qualities: Vec::new(),
            lifestyles: lifestyles.collect(),
            resale: book.plain.sell_percent.map(|percent| percent.0 as f64 / 100.0),
            starting_money: book.plain.starting_money.map(|money| money.0 as f64),
        })
    }

    fn load(&self, bearer: &Sheet, added: &[Purchase]) -> Result<Load> {
        let (book, stat) = (&*self.0, weight_stat(&self.0));
        let mut load = Load::default();
        // Named items can be priced in a game that cannot yet be fought.
        if stat.is_none() && bearer.node.table()?.is_empty() {
            return Ok(Load { lines: added.to_vec(), ..load });
        }
        let own = Fighter::read(bearer, book)?;
        let facing = opening(book, &own, 0)?;
        for (_, source) in &own.sources {
            let weight = stat.map(|stat| weigh(source, stat, &facing)).transpose()?;
            if source.price.is_some() || weight.is_some_and(|weight| weight != 0.0) {
                load.lines.push(Purchase::own(&source.name, source.price, weight));
                load.stand_ins.extend(source.stand_in.clone());
            }
        }
        load.lines.extend_from_slice(added);
        let Some(stat) = stat else { return Ok(load) };

        let laden =
            changed(bearer, stat, added.iter().filter_map(|line| line.weight).sum::<f64>() as i64, book)?;
        let unarmored = with_key(bearer, "armor", None);
        let rest = value(&opening(book, &Fighter::read(&unarmored, book)?, 0)?, stat)?;
        let bare = changed(&unarmored, stat, -rest, book)?;
        let (with, without) = (opening(book, &laden, 0)?, opening(book, &bare, 0)?);
        load.weight = Some(value(&with, stat)? as f64);
        load.is_too_heavy = unmet(book, &laden)?.is_some() && unmet(book, &bare)?.is_none();
        let mut shown = Vec::new();
        if !load.is_too_heavy {
            for each in (0..book.words.stats.len()).filter(|&each| each != stat) {
                let (with, without) = (value(&with, each)?, value(&without, each)?);
                if with != without {
                    load.effects.push((book.words.stats[each].clone(), with, without));
                    shown.push(each);
                }
            }
            for modifier in book.modifiers.entries() {
                if applies(modifier, &with)? && !applies(modifier, &without)? {
                    load.conditions.push(modifier.name.clone());
                    load.stand_ins.extend(modifier.stand_in());
                }
            }
        }
        load.stand_ins.extend(stats_used(&own, stat, &shown, book));
        load.notes.push("Without the kit, the bearer has no armor and no weight. Items that are added are carried, not used.".into());
        Ok(load)
    }
}
