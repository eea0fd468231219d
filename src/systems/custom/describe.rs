//! What `sheet` and `catalog` show.

use super::{
    facing::ME,
    fight::opening_with,
    fighter::{Fighter, Holds},
    rulebook::{Rulebook, Sources},
    words::{Figure, Thrown},
};
use crate::{
    engine::program::Readings,
    error::Result,
    scenario::shelf::{COMMON_KEYS, Entry},
    systems::{
        Account, Listing, Section,
        listing::{key, notes, rules_section, section},
    },
};

pub(super) fn figures(fighter: &Fighter, readings: Readings, book: &Rulebook) -> Result<Vec<Listing>> {
    const COLUMNS: &[&str] = &["figure", "value", "from"];
    let mut facing = opening_with(book, fighter, 0, readings)?;
    facing.narrated = true;
    let stat = |stat: usize| -> Result<_> {
        let mut terms = Vec::new();
        let value = facing.work_out(ME, stat, |source, amount| match source {
            _ if amount == 0 => {}
            None if fighter.written[stat].is_some() => terms.push(format!("sheet {amount}")),
            None => terms.push(book.wording(&book.words.stats[stat])),
            Some(name) if terms.is_empty() => terms.push(format!("{name} {amount}")),
            Some(name) => terms.push(format!("{name} {amount:+}")),
        })?;
        Ok(vec![book.words.stats[stat].clone(), value.to_string(), terms.join(", ")])
    };
    let rolls = Thrown::ALL.into_iter().map(|rolled| {
        let sum = facing.roll(ME, rolled)?;
        Ok(vec![Thrown::KEYS[rolled as usize].into(), sum.roll.to_string(), sum.reasons()])
    });
    // A stat to which nothing adds is no part of this fighter.
    let is_told = |row: &Result<Vec<String>>| !row.as_ref().is_ok_and(|row| row[2].is_empty());
    let own = Figure::KEYS.len();
    Ok(vec![
        Listing {
            id: "figures",
            title: "In the first round against a copy, with a margin of 0".into(),
            columns: COLUMNS,
            rows: rolls.chain((0..own).map(stat).filter(is_told)).collect::<Result<_>>()?,
        },
        Listing {
            id: "stats",
            title: "Stats, of which the rest are 0".into(),
            columns: COLUMNS,
            rows: (own..book.words.stats.len()).map(stat).filter(is_told).collect::<Result<_>>()?,
        },
    ])
}

pub(super) fn account(fighter: &Fighter, book: &Rulebook) -> Account {
    let money = |amount: f64| format!("{} {}", (amount * 100.0).round() / 100.0, book.plain.coin);
    let bought =
        Vec::from_iter(fighter.sources.iter().filter_map(|(_, source)| Some((&source.name, source.price?))));
    let spent = bought.iter().fold(0.0, |sum, (_, price)| sum + price);
    let allowed = book.plain.starting_money.map(|money| money.0 as f64);
    let sold = |price: f64| {
        book.plain.sell_percent.map_or_else(String::new, |part| money(price * part.0 as f64 / 100.0))
    };
    let rows = bought.iter().map(|&(name, price)| vec![name.clone(), money(price), sold(price)]).collect();
    let over = allowed.filter(|&allowed| spent > allowed);
    Account {
        points_spent: 0,
        points_allowed: 0,
        is_experienced: false,
        money_spent: Some(spent),
        money_allowed: allowed,
        problems: Vec::from_iter(over.map(|allowed| {
            format!("The gear costs {}, and a new character has {}.", money(spent), money(allowed))
        })),
        remarks: lowered_by_own_weapons(fighter),
        listings: vec![Listing {
            id: "gear",
            title: format!("Gear, {} in all", money(spent)),
            columns: &["item", "price", "sells for"],
            rows,
        }],
    }
}

/// A weapon's `reduction = -3` is often meant as piercing, but every key of an item acts on its owner.
fn lowered_by_own_weapons(fighter: &Fighter) -> Vec<String> {
    let weapons = fighter
        .sources
        .iter()
        .filter(|(holds, _)| matches!(holds, Holds::InHand(_) | Holds::AttackingWith(_)));
    let remarks = weapons.flat_map(|(_, weapon)| {
        let amounts = weapon.effects.iter().flat_map(|effect| &effect.rolls);
        amounts.filter(|(roll, _)| *roll == Thrown::Reduction).filter_map(move |(_, amount)| {
            let amount = amount.constant().filter(|&amount| amount < 0)?;
            Some(format!(
                "`reduction = {amount}` on {} lowers {}'s own armor. To lower the foe's, write `foe.reduction = {amount}`.",
                weapon.name, fighter.name
            ))
        })
    });
    remarks.collect()
}

/// All of an entry's keys but those that have a column.
fn rest<T>(entry: &Entry<T>, shown: &[&str]) -> String {
    let keys = entry.node.table().into_iter().flatten().map(|(key, _)| key.as_str());
    let is_left = |key: &&str| !COMMON_KEYS.contains(key) && !shown.contains(key) && *key != "effects";
    notes(entry, &Vec::from_iter(keys.filter(is_left)))
}

pub(super) fn catalog(book: &Rulebook) -> Vec<Section> {
    fn cells<T>(first: &'static str) -> impl Fn(&Entry<T>) -> Vec<String> {
        move |entry| vec![key(entry, first), rest(entry, &[first])]
    }
    let priced = |shelf: &Sources, title| section(shelf, title, &["id", "price", "notes"], cells("price"));
    let noted =
        |shelf: &Sources, title| section(shelf, title, &["id", "notes"], |entry| vec![rest(entry, &[])]);
    let mut sections = vec![
        priced(&book.weapons, "Weapons"),
        priced(&book.armor, "Armor"),
        priced(&book.shields, "Shields"),
        priced(&book.gear, "Gear"),
        priced(&book.features, "Features"),
        section(&book.stats, "Stats", &["id", "value", "notes"], cells("value")),
        section(&book.degrees, "Degrees of success", &["id", "when", "notes"], cells("when")),
        section(&book.wound_levels, "Wound levels", &["id", "from", "notes"], cells("from")),
        noted(&book.postures, "Postures"),
        noted(&book.modifiers, "Modifiers for everyone"),
        section(&book.lifestyles, "Lifestyles", &["id", "a day", "food", "shelter", "notes"], |entry| {
            let costs = [entry.food + entry.shelter, entry.food, entry.shelter].map(|cost| cost.to_string());
            costs.into_iter().chain([entry.note.clone()]).collect()
        }),
        section(&book.coins.shelf, "Coins", &["id", "worth"], |entry| vec![entry.item.to_string()]),
        rules_section(&book.rules, &book.about),
    ];
    sections.extend(book.language.sections(&book.words.terms));
    sections.retain(|section| !section.entries.is_empty());
    sections
}
