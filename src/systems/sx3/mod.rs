//! Sx3 (Swords, Sorcery & Sandals), a Roll & Keep game.
//!
//! A rulebook is read, a sheet is read against it, and a [`view::View`] answers for one moment of a fight.

// The rulebook.
mod character;
mod effect;
mod goods;
mod house;
mod items;
mod quantities;
mod rulebook;
mod state;
mod traits;
mod words;

// A sheet.
mod build;
mod fighter;
mod kit;
mod potions;
mod refit;
mod sheet;
mod source;
mod tactics;

// A fight, or a roll.
mod clocks;
mod day;
mod defense;
mod fight;
mod figures;
mod memory;
mod program;
mod rolls;
mod situations;
mod strike;
mod sum;
mod turn;
mod view;

// What a designer reads.
mod account;
mod catalog;
mod describe;
mod market;
mod outfit;
mod points;
mod pricing;
mod schema;
mod workshop;

use std::sync::Arc;

use self::{
    fight::Sx3Fight,
    fighter::Fighter,
    memory::{Count, Memory},
    quantities::RAISE,
    rulebook::Rulebook,
    tactics::Posture,
    view::View,
};
use super::{
    Account, Game, Habit, Listing, Question, Section, Setup, Sheet, System, TacticsWords,
    wares::Shop,
    workshop::{Budget, Workshop},
};
use crate::{
    engine::{
        program::Readings,
        rolled::Playable,
        rules::{Play, Rules, Scene, Standing},
    },
    error::{Place, Result},
    scenario::{
        Node,
        provenance::StandIn,
        schema::{Outline, Shape},
    },
};

pub(super) struct Sx3(Arc<Rulebook>);

impl Sx3 {
    pub const GAME: Game = Game {
        name: "sx3",
        sections: &[&rulebook::SECTIONS, &super::language::SECTIONS],
        read: |scenario, fighters| Ok(Arc::new(Self(Arc::new(Rulebook::read(scenario, fighters)?)))),
    };

    /// The source's words for some TNs, and what a raise adds to a TN.
    pub fn scale() -> (Vec<(i64, String)>, i64) {
        let names = ["Mundane", "Easy", "Average", "Hard", "Very Hard", "Heroic"];
        ((1..).map(|step| step * RAISE).zip(names.map(String::from)).collect(), RAISE)
    }
}

impl System for Sx3 {
    fn fight(&self, setup: &Setup) -> Result<Playable> {
        Ok(Playable::Described(Arc::new(Sx3Fight::new(&self.0, setup)?)))
    }

    fn days(&self) -> Result<&dyn super::day::Days> {
        Ok(self)
    }

    fn stand_ins(&self, setup: &Setup) -> Result<Vec<StandIn>> {
        let distance = setup.distance.unwrap_or(self.0.rules.plain.starting_distance.0);
        Ok(self.0.rules.stand_in("movement").filter(|_| distance > 0).into_iter().collect())
    }

    fn ten_dice_rule(&self) -> bool {
        self.0.rules.plain.ten_dice_rule
    }

    fn tn_names(&self) -> Vec<(i64, String)> {
        Self::scale().0
    }

    fn usual_odds(&self) -> Option<(&'static str, &'static str)> {
        Some(("2k1..10k5", "5..50:5"))
    }

    fn raise(&self) -> i64 {
        RAISE
    }

    fn sheet_roll(&self, place: &Place) -> Result<Question> {
        rolls::read(place, &self.0)
    }

    fn figures(&self, sheet: &Sheet) -> Result<Vec<Listing>> {
        let fight = Sx3Fight::new(
            &self.0,
            &Setup { distance: Some(0), ..Setup::duel(sheet, &Fighter::empty_sheet()?) },
        )?;
        let readings = [0, 1].map(|kind| fight.program().opening_readings(kind));
        let [me, foe] = [0, 1].map(|who| Standing {
            readings: Readings(&readings[who]),
            who,
            wounds: fight.roster()[who].starting_wounds,
            status: fight.roster()[who].starting_status,
        });
        let view = fight.view(&Scene { round: 1, me, foe, narrated: true });
        let mut listings =
            describe::listings(&view.remembering(Memory(view.stances(Play::Written)?.offers[0].1.then)))?;
        listings.extend(super::language::rules_of_first(fight.program()));
        Ok(listings)
    }

    fn account(&self, sheet: &Sheet) -> Result<Account> {
        account::account(&Fighter::read(sheet, &self.0)?, &self.0)
    }

    fn catalog(&self) -> Vec<Section> {
        catalog::sections(&self.0)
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
        refit::ids_for(key, &self.0)
    }

    fn refit(&self, template: &Sheet, copy: &mut Sheet, changed: &[&str]) -> Result<Option<&'static str>> {
        refit::refit(template, copy, changed, &self.0)
    }

    fn workshop(&self, fixed: &Node) -> Result<Box<dyn Workshop + '_>> {
        Ok(Box::new(workshop::Workshop::new(&self.0, fixed)?))
    }

    fn allowing(&self, budget: Budget, fixed: &Node) -> Result<Node> {
        workshop::allowing(budget, fixed, &self.0)
    }

    fn tactics_words(&self) -> TacticsWords {
        TacticsWords {
            round: "round",
            wounds: "wounds",
            foe_wounds: "foe.wounds",
            stance: "posture",
            stake: Some("raises"),
        }
    }

    fn tactics_keys(&self, sheet: &Sheet, habit: &Habit) -> Result<String> {
        let posture =
            Posture::ALL.into_iter().find(|posture| posture.name() == habit.stance).unwrap_or_default();
        let keys = format!("posture = \"{}\"", posture.name().to_lowercase().replace(' ', "-"));
        if posture == Posture::FullDefense {
            return Ok(keys);
        }
        let fate = if habit.uses & turn::USES_FATE != 0 { ", spend_fate = true" } else { "" };
        let Some(stake) = habit.stake.map(i64::from) else {
            return Ok(format!("{keys}, raises = \"best\"{fate}"));
        };
        let fighter = Fighter::read(sheet, &self.0)?;
        let view = View::alone(&self.0, &fighter)
            .remembering(Memory::default().with(Count::Posture, posture as i64));
        let (limit, free) = (view.raise_limit()?, view.free_raises()?.flat);
        let (declared, spent) = if stake <= limit { (stake, "accuracy") } else { (stake - free, "damage") };
        Ok(format!("{keys}, raises = {}, free_raises = \"{spent}\"{fate}", declared.clamp(0, limit)))
    }
}
