//! Making a character, as choices that can be searched.

mod builder;
mod slots;

use self::{builder::SheetBuilder, slots::Pick};
use super::{rulebook::Rulebook, sheet::SheetKeys};
use crate::{
    error::{Place, Result},
    scenario::{self, Node, Value},
    systems::{
        Sheet,
        workshop::{self, Budget, Build, Slot},
    },
};

/// The most points at which the champions still tell the best builds apart.
const CHAMPIONS_SUIT: i64 = 40;

pub(super) struct Workshop<'a> {
    book: &'a Rulebook,
    slots: Vec<Slot>,
    /// What each choice of each slot does to a sheet.
    picks: Vec<Vec<Pick>>,
    /// The keys that every build has, apart from those that only narrow a slot.
    fixed: Node,
    champions: Vec<Sheet>,
    /// The Rank, if it was fixed.
    given_rank: Option<i64>,
}

impl<'a> Workshop<'a> {
    pub fn new(book: &'a Rulebook, fixed: &Node) -> Result<Self> {
        let keys: SheetKeys = fixed.read_apart_from(&["effects"])?;
        let (slots, picks, fixed) = slots::lay_out(book, &keys, fixed.clone())?;
        let champions = Node::parse("built-in champions", include_str!("../rulebook/champions.toml"))?;
        let sheet = |(name, node): (&String, &Node)| Sheet { name: name.clone(), node: node.clone() };
        let champions = champions.table()?.iter().map(sheet).collect();
        Ok(Self { book, slots, picks, fixed, champions, given_rank: keys.rank.map(|rank| rank.0) })
    }
}

impl workshop::Workshop for Workshop<'_> {
    fn slots(&self) -> &[Slot] {
        &self.slots
    }

    fn build(&self, picks: &[usize]) -> Build {
        let mut builder = SheetBuilder::new(self.book, &self.fixed.place);
        self.picks.iter().zip(picks).for_each(|(slot, &pick)| builder.take(&slot[pick]));
        let mut build = builder.finish();
        build.sheet.overlay(self.fixed.clone());
        build
    }

    fn champions(&self) -> &[Sheet] {
        &self.champions
    }

    fn outgrows_champions(&self) -> bool {
        self.book.rules.plain.points() > CHAMPIONS_SUIT || self.rank() > 1
    }

    fn rank(&self) -> i64 {
        self.given_rank.unwrap_or(self.book.rules.plain.rank())
    }

    fn rulings(&self) -> Vec<String> {
        let rules = &self.book.rules.plain;
        let (experience, step) = (rules.experience_points.0, rules.points_per_rank.0);
        let mut rulings = Vec::new();
        if experience > 0 {
            rulings.push(format!(
                "The game does not price experience. By a ruling, points past a new character's {} buy at the same \
                 prices, and raise a skill as far as {} (rules.highest_skill).",
                rules.character_points.0, rules.highest_skill.0
            ));
        }
        match self.given_rank {
            Some(rank @ 2..) => {
                rulings.push(format!("The game gives Rank no price, so Rank {rank} was given free, as asked."))
            }
            None if experience > 0 && step > 0 => rulings.push(format!(
                "The game gives Rank no price. By a ruling, every {step} points of experience bring a Rank free \
                 (rules.points_per_rank); --rank gives another."
            )),
            _ => {}
        }
        rulings
    }

    fn limits(&self) -> &'static str {
        "Unless they are fixed, builds take no disadvantage, mount, second weapon or tactics lines, and no weapon \
         that is thrown or needs reloading. No item takes an upgrade twice."
    }
}

/// The house rules under which a character has this budget, and can be of a Rank that is fixed.
pub(super) fn allowing(budget: Budget, fixed: &Node, book: &Rulebook) -> Result<Node> {
    let place = Place::whole("the budget", "");
    let mut rules = Node::empty(&place);
    let mut set = |keys: &[&str], value| {
        let keys = Vec::from_iter(keys.iter().map(|&key| key.to_owned()));
        scenario::put(&mut rules, &keys, Node::new(value, &place), &place)
    };
    let plain = &book.rules.plain;
    let mut experience = plain.experience_points.0;
    if let Some(points) = budget.points {
        experience = (points - plain.character_points.0).max(0);
        set(&["rules", "character_points"], Value::Integer(points - experience))?;
        if experience.max(plain.experience_points.0) > 0 {
            set(&["rules", "experience_points"], Value::Integer(experience))?;
        }
    }
    let keys: SheetKeys = fixed.read_apart_from(&["effects"])?;
    if let Some(rank) = keys.rank.filter(|rank| rank.0 > plain.rank_at(experience)) {
        set(&["rules", "starting_rank"], Value::Integer(rank.0))?;
        set(&["rules", "points_per_rank"], Value::Integer(0))?;
    }
    if let Some(silver) = budget.money {
        book.classes
            .ids()
            .try_for_each(|id| set(&["classes", id, "purse"], Value::Text(format!("{silver} sp"))))?;
    }
    Ok(rules)
}
