//! Kerethad, a d100 game of parries, hit locations and special effects. Only its equipment chapter is known, so
//! its combat rules and tables are stand-ins from open rules: see `orc/NOTICE.md` and `docs/kerethad.md`.
//!
//! Its round does not fit the engines' description of one, so it is only rolled.

// The rulebook.
mod d100;
mod damage;
mod rulebook;
mod words;

// A sheet.
mod containers;
mod fighter;
mod kit;

// A fight.
mod effects;
mod exchange;
mod fight;
mod policy;
mod round;
mod state;
mod turn;
mod wounds;

// What a designer asks.
mod describe;
mod market;
mod odds;
mod pricing;
mod schema;
#[cfg(test)]
mod tests;
mod trade;

use std::sync::Arc;

use self::{fight::KerethadFight, fighter::Fighter, rulebook::Rulebook, words::Effect};
use super::{Account, Game, Listing, Section, Setup, Sheet, System, skill_roll::SkillRoll, wares::Shop};
use crate::{
    engine::rolled::Playable,
    error::{Place, Result},
    scenario::{
        Node,
        provenance::{Provenance, StandIn},
        schema::{Outline, Shape},
        shelf::Shelf,
    },
};

pub(super) struct Kerethad {
    book: Arc<Rulebook>,
    fighters: Shelf<()>,
}

impl Kerethad {
    pub const GAME: Game = Game {
        name: "kerethad",
        sections: &[&rulebook::SECTIONS],
        read: |scenario, fighters| Ok(Arc::new(Self::read(scenario, fighters)?)),
    };

    fn read(scenario: &Node, fighters: &Shelf<()>) -> Result<Self> {
        Ok(Self { book: Arc::new(Rulebook::read(scenario)?), fighters: fighters.clone() })
    }

    /// No other game writes a roll as `skill 60`, so it needs no scenario.
    pub fn published_skill_roll(text: &str, place: &Place) -> Result<Option<SkillRoll>> {
        if !odds::is_skill_roll(text) || text.contains(':') {
            return Ok(None);
        }
        let nobody = Shelf::gather("fighters", "fighter", None, None)?;
        Self::read(&Node::empty(place), &nobody)?.skill_roll(text, place)
    }
}

impl System for Kerethad {
    fn fight(&self, setup: &Setup) -> Result<Playable> {
        Ok(Playable::Rolled(Arc::new(KerethadFight::new(&self.book, setup)?)))
    }

    fn stand_ins(&self, setup: &Setup) -> Result<Vec<StandIn>> {
        let mut used = Vec::from_iter(Provenance::Borrowed.stand_in("all combat rules"));
        let (mut follows_the_usual_policy, mut shoots) = (false, false);
        for member in setup.sides.iter().flatten() {
            let fighter = Fighter::read(&member.sheet, &self.book)?;
            follows_the_usual_policy |= !fighter.has_own_policy;
            shoots |= fighter.kit.filled[kit::SHOT] && setup.distance.unwrap_or(0) > turn::ENGAGED.into();
            let guesses = [
                ("mounts", fighter.mounted),
                ("reach ratings", self.book.rules.reach_gap.0 > 0),
                ("Pin Weapon", fighter.policy.wanted.contains(&Effect::PinWeapon)),
            ];
            let guesses = guesses.into_iter().filter(|&(_, is_used)| is_used);
            used.extend(guesses.filter_map(|(name, _)| Provenance::Placeholder.stand_in(name)));
            used.extend(fighter.kit.stand_ins);
        }
        let (keys, about) = &self.book.rule_keys;
        let rules = keys.table()?.keys().zip(about);
        let rules = rules.filter(|(key, _)| *key != "special_effects" || follows_the_usual_policy);
        let rules = rules.filter(|(key, _)| *key != "distance_penalties" || shoots);
        let rules = rules.filter(|(key, _)| !trade::RULES.contains(&key.as_str()));
        used.extend(rules.filter_map(|(key, about)| about.provenance.stand_in(&format!("rules.{key}"))));
        Ok(used)
    }

    fn skill_roll(&self, text: &str, place: &Place) -> Result<Option<SkillRoll>> {
        let is_one = odds::is_skill_roll(text) || text.contains(':');
        is_one.then(|| odds::read(text, place, &self.book, &self.fighters)).transpose()
    }

    fn figures(&self, sheet: &Sheet) -> Result<Vec<Listing>> {
        Ok(describe::figures(&Fighter::read(sheet, &self.book)?))
    }

    fn account(&self, sheet: &Sheet) -> Result<Account> {
        Ok(describe::account(&Fighter::read(sheet, &self.book)?))
    }

    fn catalog(&self) -> Vec<Section> {
        describe::catalog(&self.book)
    }

    fn outline(&self, outline: &mut Outline) -> Shape {
        schema::outline(&self.book, outline)
    }

    fn shop(&self) -> &dyn Shop {
        self
    }

    fn market(&self) -> &dyn super::market::Market {
        self
    }

    fn ids_for(&self, key: &str) -> Vec<String> {
        let book = &self.book;
        match key {
            "weapon" | "off_hand" => book.weapons.ids().map(String::from).collect(),
            "shield" => book.shields.ids().map(String::from).collect(),
            "missile" => book.missiles.ids().map(String::from).collect(),
            "armor" => book.armor.ids().map(String::from).collect(),
            _ => Vec::new(),
        }
    }

    fn refit(&self, _: &Sheet, copy: &mut Sheet, changed: &[&str]) -> Result<Option<&'static str>> {
        let weapon = copy.node.get("weapon").filter(|_| changed.contains(&"weapon"));
        let is_asked_for = changed.iter().any(|key| ["shield", "off_hand", "ward", "throws"].contains(key));
        let Some(weapon) = weapon.filter(|_| !is_asked_for).map(Node::read::<String>).transpose()? else {
            return Ok(None);
        };
        let refitted = pricing::equipped(copy, "weapon", &weapon, &self.book);
        let has_less = refitted.node.table()?.len() < copy.node.table()?.len();
        if !has_less || Fighter::read(copy, &self.book).is_ok() {
            return Ok(None);
        }
        *copy = refitted;
        Ok(Some("A copy goes without the shield, second weapon or throw that its weapon does not allow."))
    }
}
