//! All that the analyses and the commands may ask of a game.

use std::sync::Arc;

use super::{
    Account, Listing, Section,
    skill_roll::SkillRoll,
    wares::Shop,
    workshop::{Budget, Workshop},
};
use crate::{
    dice::Roll,
    engine::{rolled::Playable, targeting::Targeting},
    error::{Error, Place, Result},
    scenario::{
        Node,
        provenance::StandIn,
        schema::{Outline, Shape},
        shelf::Shelf,
    },
};

/// A value of a scenario's `system` key.
pub(crate) struct Game {
    pub name: &'static str,
    /// The tables of a scenario that belong to it.
    pub sections: &'static [&'static [&'static str]],
    pub read: Reader,
}

/// Reads a whole scenario's rulebook, given its fighters.
type Reader = fn(&Node, &Shelf<()>) -> Result<Arc<dyn System>>;

pub(crate) trait System: Send + Sync {
    fn fight(&self, setup: &Setup) -> Result<Playable>;

    fn days(&self) -> Result<&dyn super::day::Days> {
        Err(Error::new("this game has no rules for what lasts from one fight to the next")
            .advise("days are for Sx3, Senteia and games of your own"))
    }

    /// What such a fight uses that is not from the game's text.
    fn stand_ins(&self, setup: &Setup) -> Result<Vec<StandIn>>;

    fn ten_dice_rule(&self) -> bool {
        false
    }

    /// The game's words for some TNs, lowest first.
    fn tn_names(&self) -> Vec<(i64, String)> {
        Vec::new()
    }

    /// The rolls and the TNs of the table that players of this game keep at hand.
    fn usual_odds(&self) -> Option<(&'static str, &'static str)> {
        None
    }

    /// What a raise adds to a TN: the usual step from one TN to the next.
    fn raise(&self) -> i64 {
        5
    }

    /// Reads a roll that is made from a sheet, which stands alone at `place`.
    fn sheet_roll(&self, place: &Place) -> Result<Question> {
        Err(Error::new("this system has no rolls that are made from a sheet")
            .advise("write the dice themselves, such as 1d20+5; `sheet` shows a fighter's")
            .at(place))
    }

    /// None if the text is not a roll against a skill. Mistakes point to `place`.
    fn skill_roll(&self, _text: &str, _place: &Place) -> Result<Option<SkillRoll>> {
        Ok(None)
    }

    /// Where each of a fighter's numbers comes from.
    fn figures(&self, sheet: &Sheet) -> Result<Vec<Listing>>;

    fn account(&self, sheet: &Sheet) -> Result<Account>;

    fn catalog(&self) -> Vec<Section>;

    /// Adds the game's sections to a JSON Schema, and gives the keys of a sheet.
    fn outline(&self, outline: &mut Outline) -> Shape;

    fn shop(&self) -> &dyn Shop;

    fn market(&self) -> &dyn super::market::Market;

    /// Every id that a key of a sheet can take; none if the key does not name an entry of the catalog.
    fn ids_for(&self, _key: &str) -> Vec<String> {
        Vec::new()
    }

    /// Makes the rest of a copy of `template` follow from its `changed` keys, and says in a sentence how.
    fn refit(&self, _template: &Sheet, _copy: &mut Sheet, _changed: &[&str]) -> Result<Option<&'static str>> {
        Ok(None)
    }

    /// The characters that can be made, all with the `fixed` keys.
    fn workshop(&self, _fixed: &Node) -> Result<Box<dyn Workshop + '_>> {
        Err(no_characters())
    }

    /// The sections of a scenario that give a character this budget, and whatever else the `fixed` keys need.
    fn allowing(&self, _budget: Budget, _fixed: &Node) -> Result<Node> {
        Err(no_characters())
    }

    fn tactics_words(&self) -> TacticsWords {
        TacticsWords {
            round: "round",
            wounds: "wounds",
            foe_wounds: "foe.wounds",
            stance: "posture",
            stake: None,
        }
    }

    /// The keys of a tactics line that keeps a habit.
    fn tactics_keys(&self, _sheet: &Sheet, _habit: &Habit) -> Result<String> {
        Err(Error::new("this system has no tactics lines"))
    }
}

fn no_characters() -> Error {
    Error::new("this game has no rules for making characters, so there are no builds to search")
        .advise("to compare sheets of your own, use `tournament` with --vary")
}

/// A fighter's keys. An analysis may change them, and the game reads them afresh.
#[derive(Clone, Debug)]
pub(crate) struct Sheet {
    pub name: String,
    pub node: Node,
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub sheet: Sheet,
    /// How many copies fight.
    pub count: usize,
    pub surprised: bool,
}

/// Who fights, and how they meet. What is not given is left to the game's rules and the sheets.
#[derive(Clone, Debug)]
pub(crate) struct Setup {
    pub sides: [Vec<Member>; 2],
    pub distance: Option<i64>,
    pub targeting: [Option<Targeting>; 2],
}

impl Setup {
    pub fn duel(first: &Sheet, second: &Sheet) -> Self {
        let side = |sheet: &Sheet| vec![Member { sheet: sheet.clone(), count: 1, surprised: false }];
        Self { sides: [side(first), side(second)], distance: None, targeting: [None; 2] }
    }
}

/// A roll whose odds are asked for.
#[derive(Clone, Debug)]
pub(crate) struct Question {
    /// Whatever changes its TN is folded into its total.
    pub roll: Roll,
    /// The TN that the rules set, if they set one.
    pub tn: Option<i64>,
    /// Where its numbers come from; empty for plain notation.
    pub reasons: String,
}

/// The names by which a tactics line's formula knows where a fight stands.
pub(crate) struct TacticsWords {
    pub round: &'static str,
    pub wounds: &'static str,
    pub foe_wounds: &'static str,
    /// The game's word for a stance, and its plural for a stake if it has any.
    pub stance: &'static str,
    pub stake: Option<&'static str>,
}

/// How to spend a round, in the terms of the engines' choices.
pub(crate) struct Habit {
    pub stance: &'static str,
    /// None for whatever gives the most expected wounds.
    pub stake: Option<u8>,
    /// A bit for each option that its actions take when they can.
    pub uses: u8,
}
