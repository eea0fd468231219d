//! A game that a designer writes in TOML, and Senteia, which is one such rulebook.
//!
//! Everything is a stat or one of five rolls, and everything that a fighter has adds to those.

mod coins;
mod degrees;
mod describe;
mod facing;
mod fight;
mod fighter;
mod market;
mod program;
mod rulebook;
mod schema;
mod shop;
mod source;
mod words;

use std::sync::Arc;

use self::{fight::CustomFight, fighter::Fighter, rulebook::Rulebook};
use super::{
    Account, Game, Habit, Listing, Section, Setup, Sheet, System,
    wares::{Shop, text},
};
use crate::{
    engine::{program::Occasion, rules::Rules},
    engine::{program::Readings, rolled::Playable},
    error::Result,
    scenario::Spanned,
    scenario::{
        Node,
        provenance::StandIn,
        schema::{Outline, Shape},
        shelf::{Entry, Shelf},
    },
    systems::day::{Days, Rest},
};

pub(super) struct Custom(Arc<Rulebook>);

impl Custom {
    pub const GAME: Game = Game {
        name: "custom",
        sections: &[&rulebook::SECTIONS, &super::language::SECTIONS],
        read: |scenario, fighters| Self::read("", scenario, fighters),
    };

    pub const SENTEIA: Game = Game {
        name: "senteia",
        read: |scenario, fighters| Self::read(include_str!("rulebook/senteia.toml"), scenario, fighters),
        ..Self::GAME
    };

    fn read(embedded: &str, scenario: &Node, fighters: &Shelf<()>) -> Result<Arc<dyn System>> {
        let mut built_in = Node::parse("built-in defaults", include_str!("rulebook/defaults.toml"))?;
        built_in.overlay(Node::parse("built-in rulebook", embedded)?);
        Ok(Arc::new(Self(Arc::new(Rulebook::read(&built_in, scenario, fighters)?))))
    }
}

impl Days for Custom {
    fn rest(&self, name: &Spanned<String>) -> Result<Rest> {
        self.0.words.terms.rest(name)
    }

    fn step(&self, setup: &Setup, occasion: Occasion) -> Result<Arc<dyn Rules>> {
        Ok(Arc::new(CustomFight::new(&self.0, setup, occasion)?))
    }
}

impl System for Custom {
    fn fight(&self, setup: &Setup) -> Result<Playable> {
        Ok(Playable::Described(Arc::new(CustomFight::new(&self.0, setup, Occasion::Alone)?)))
    }

    fn days(&self) -> Result<&dyn Days> {
        Ok(self)
    }

    fn stand_ins(&self, setup: &Setup) -> Result<Vec<StandIn>> {
        let book = &self.0;
        let rules = book.rules.table()?.keys().zip(&book.about);
        let mut used = Vec::from_iter(
            rules.filter_map(|(key, about)| about.provenance.stand_in(&format!("rules.{key}"))),
        );
        used.extend(book.degrees.entries().iter().filter_map(Entry::stand_in));
        for member in setup.sides.iter().flatten() {
            let fighter = Fighter::read(&member.sheet, book)?;
            let written = &fighter.written[words::Figure::KEYS.len()..];
            let stats = book.stats.entries().iter().zip(written).filter(|(_, written)| written.is_none());
            used.extend(stats.filter_map(|(stat, _)| stat.stand_in()));
            used.extend(fighter.sources.iter().filter_map(|(_, source)| source.stand_in.clone()));
        }
        Ok(used)
    }

    fn figures(&self, sheet: &Sheet) -> Result<Vec<Listing>> {
        let fighter = Fighter::read(sheet, &self.0)?;
        let program = program::bind(&self.0, &[&fighter], Occasion::Alone)?.program;
        let mut listings = describe::figures(&fighter, Readings(&program.opening_readings(0)), &self.0)?;
        listings.extend(super::language::rules_of_first(&program));
        Ok(listings)
    }

    fn account(&self, sheet: &Sheet) -> Result<Account> {
        Ok(describe::account(&Fighter::read(sheet, &self.0)?, &self.0))
    }

    fn catalog(&self) -> Vec<Section> {
        describe::catalog(&self.0)
    }

    fn outline(&self, outline: &mut Outline) -> Shape {
        schema::outline(&self.0, outline)
    }

    fn shop(&self) -> &dyn Shop {
        self
    }

    fn market(&self) -> &dyn super::market::Market {
        self
    }

    fn ids_for(&self, key: &str) -> Vec<String> {
        self.0.shelf_for(key).into_iter().flat_map(Shelf::ids).map(String::from).collect()
    }

    fn refit(&self, _: &Sheet, copy: &mut Sheet, changed: &[&str]) -> Result<Option<&'static str>> {
        let is_freed =
            changed.contains(&"weapon") && !changed.contains(&"shield") && shop::free_a_hand(copy, &self.0);
        Ok(is_freed.then_some("A weapon that leaves no hand for the shield is used without it."))
    }

    fn tactics_keys(&self, _: &Sheet, habit: &Habit) -> Result<String> {
        let posture = self.0.posture_names.iter().position(|&name| name == habit.stance).unwrap_or(0);
        Ok(format!("posture = {}", text(&self.0.postures[posture].id)))
    }
}
