//! A sheet, read against its rulebook.

use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    rulebook::{Rulebook, Sources},
    source::Source,
    words::{Figure, Formula, Known, Name, Thrown, Word},
};
use crate::{
    engine::{program::Slot, targeting::Targeting},
    error::{Error, Place, Result},
    scenario::{Many, Node, Spanned, Value, Within, names, shelf::Entry},
    systems::{Sheet, language::SheetRules},
};

const MOST_HIT_POINTS: i64 = 100_000;

type Id = Spanned<String>;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct SheetKeys {
    stats: IndexMap<Id, Node>,
    weapon: Option<Id>,
    sidearm: Option<Id>,
    armor: Option<Id>,
    shield: Option<Id>,
    gear: Many<Id>,
    features: Many<Id>,
    posture: Option<Id>,
    tactics: Option<Node>,
    targeting: Targeting,
    /// Read as the fighter enters a fight.
    #[allow(dead_code)]
    wounds: Option<crate::scenario::questions::SomeWounds>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct PostureTacticKeys {
    when: Option<Node>,
    posture: Id,
    /// A line with this is the rule language's to read. It is here so that a misspelling of it is recognised.
    #[allow(dead_code)]
    action: Option<Node>,
}

/// When a source counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Holds {
    Always,
    /// With a place in [`Fighter::arms`].
    InHand(usize),
    /// A shield that some weapon leaves no hand for, with a bit for each place in [`Fighter::arms`] that does leave one.
    Beside(u16),
    /// A weapon that is not on the sheet, during an attack that a rule makes with it.
    AttackingWith(usize),
    /// With its place among the rulebook's conditions, and the slot of its value.
    InCondition {
        at: usize,
        slot: Slot,
    },
    InPosture(usize),
    /// Counted from 1.
    AtLevel(usize),
}

pub(super) struct Fighter {
    pub name: String,
    pub place: Place,
    /// For each stat, the sheet's value in place of the rulebook's.
    pub written: Vec<Option<i64>>,
    /// For each stat, its final value if nothing in a fight can change that.
    pub fixed: Vec<Option<i64>>,
    pub sources: Vec<(Holds, Arc<Source>)>,
    /// The weapons in the order in which they are used. The last is bare hands.
    pub arms: Vec<Option<usize>>,
    /// Whether the first weapon leaves a hand for any shield, and the sidearm can be held at all.
    pub has_hands: bool,
    pub hit_points: i64,
    pub dead_at: i64,
    /// The wounds at which each wound level starts.
    pub levels: Vec<i64>,
    pub posture: usize,
    pub tactics: Vec<(Option<Formula>, usize)>,
    pub rules: SheetRules<Name>,
    pub plays_perfectly: bool,
    pub targeting: Targeting,
}

impl Fighter {
    pub fn read(sheet: &Sheet, book: &Rulebook) -> Result<Self> {
        book.check_complete()?;
        let keys: SheetKeys = Entry::read_node_apart_from(&sheet.node, &["effects", "counters"])?;
        let (rules, tactics) =
            SheetRules::read(&sheet.node, &format!("fighters.{}", sheet.name), &book.language, &book.words)?;
        let mut arms: Vec<_> =
            Error::gather(keys.weapon.iter().chain(&keys.sidearm).map(|id| book.weapons.find(id).map(Some)))?;
        arms.push(book.weapons.position("unarmed"));
        let shield = keys.shield.as_ref().map(|id| book.shields.find(id)).transpose()?;
        let hands = |shelf: &Sources, at: Option<usize>| at.map_or(0, |at| shelf[at].hands.unwrap_or(1));
        let bare = arms.len() - 1;
        let busy = |at: usize| if at == bare { 0 } else { hands(&book.weapons, arms[at]) };
        let leaves = |at: usize, wanted: i64| busy(at) + wanted <= book.plain.hands.0;
        let suits_shield = |at: usize| leaves(at, hands(&book.shields, shield));
        let shield_holds = match (0..=bare).all(suits_shield) {
            true => Holds::Always,
            false => Holds::Beside((0..=bare).map(|at| u16::from(suits_shield(at)) << at).sum()),
        };
        let mut fighter = Self {
            name: sheet.name.clone(),
            place: sheet.node.key_place.clone(),
            written: written(&keys, book)?,
            fixed: vec![None; book.words.stats.len()],
            sources: sources(sheet, &keys, &arms, shield_holds, book)?,
            has_hands: suits_shield(0) && (0..bare).all(|at| leaves(at, 0)),
            arms,
            hit_points: 0,
            dead_at: 0,
            levels: Vec::new(),
            posture: keys.posture.as_ref().map_or(Ok(0), |id| book.postures.find(id))?,
            tactics: Vec::new(),
            rules,
            plays_perfectly: false,
            targeting: keys.targeting,
        };
        fighter.add_weapons_of_rules(book);
        tactics.iter().try_for_each(|tactics| fighter.read_tactics(tactics, book))?;
        fighter.fix(book)?;
        Ok(fighter)
    }

    /// The weapons that the fighter's rules attack with, and those that their rules do in turn.
    fn add_weapons_of_rules(&mut self, book: &Rulebook) {
        let shared = book.language.triggers.entries().iter().map(|trigger| &trigger.item);
        let own = self.sources.iter().flat_map(|(_, source)| source.rules());
        let mut waiting = Vec::from_iter(
            shared.chain(own).chain(self.rules.actions()).flat_map(|rule| rule.script.weapons()),
        );
        while let Some(weapon) = waiting.pop().map(|number| usize::from(number) - 1) {
            let holds = Holds::AttackingWith(weapon);
            if !self.arms.contains(&Some(weapon)) && self.sources.iter().all(|(each, _)| *each != holds) {
                waiting.extend(book.weapons[weapon].rules().flat_map(|rule| rule.script.weapons()));
                self.sources.push((holds, book.weapons[weapon].item.clone()));
            }
        }
    }

    fn read_tactics(&mut self, node: &Node, book: &Rulebook) -> Result<()> {
        if let Value::Text(text) = &node.value {
            self.plays_perfectly = names::fold(text) == "optimal";
            return self
                .plays_perfectly
                .then_some(())
                .ok_or_else(|| node.not_a("a list of tactics, or \"optimal\""));
        }
        let key = format!("fighters.{}.tactics.when", self.name);
        self.tactics = Error::gather(node.read::<Many<PostureTacticKeys>>()?.iter().map(|line| {
            let when = line.when.as_ref().map(|when| book.words.formula(when, &key, Known::Choosing));
            Ok((when.transpose()?, book.postures.find(&line.posture)?))
        }))?;
        Ok(())
    }

    /// Works out all that is settled before the fight.
    fn fix(&mut self, book: &Rulebook) -> Result<()> {
        for stat in order(book, &[self])? {
            self.fixed[stat] = self.settled(stat, book, false)?;
        }
        let refuse = |cause: String, advice: &str| {
            Error::new(format!("{}'s {cause}", self.name)).advise(advice).at(&self.place)
        };
        let unsettled = |what: &str| {
            refuse(
                format!("`{what}` could change during a fight"),
                "it cannot turn on the round, wounds, a posture, a counter, a condition, the foe or the weapon in hand",
            )
        };
        let figure = |figure: Figure| {
            self.fixed[figure as usize].ok_or_else(|| unsettled(Figure::KEYS[figure as usize]))
        };
        let (hit_points, dead_at) = (figure(Figure::HitPoints)?, figure(Figure::DeadAt)?);
        if !(1..=MOST_HIT_POINTS).contains(&hit_points) {
            return Err(refuse(
                format!("`hit_points` come to {hit_points}"),
                &format!("give from 1 to {MOST_HIT_POINTS}"),
            ));
        }
        if dead_at < hit_points {
            return Err(refuse(format!("`dead_at` comes to {dead_at}"), "give no less than `hit_points`"));
        }
        let mut levels = Vec::new();
        for level in book.wound_levels.entries() {
            let key = format!("{}.from", level.key);
            let from = self.fixed_value(&level.from)?.ok_or_else(|| unsettled(&key))?;
            if levels.last().is_some_and(|&before| from < before) {
                return Err(refuse(
                    format!("`{key}` is under that of the level before"),
                    "list the lightest level first",
                ));
            }
            levels.push(from);
        }
        (self.hit_points, self.dead_at, self.levels) = (hit_points, dead_at, levels);
        // Those three stay as the opening load made them. All else follows the load as spent weapons are dropped.
        if self.fixed[Figure::Shots as usize] != Some(0) {
            let kept = [Figure::HitPoints as usize, Figure::DeadAt as usize];
            for stat in order(book, &[self])?.into_iter().filter(|stat| !kept.contains(stat)) {
                self.fixed[stat] = self.settled(stat, book, true)?;
            }
        }
        Ok(())
    }

    fn settled(&self, stat: usize, book: &Rulebook, drops_weapons: bool) -> Result<Option<i64>> {
        let base = self.written[stat]
            .map_or_else(|| self.fixed_value(&book.stat(stat).value), |value| Ok(Some(value)));
        let Some(mut sum) = base? else { return Ok(None) };
        for (holds, source) in &self.sources {
            let always = match holds {
                Holds::Always => true,
                Holds::InHand(_) => book.stat(stat).carried && !drops_weapons,
                Holds::Beside(_) => book.stat(stat).carried,
                _ => false,
            };
            for (when, amount) in source.changes(stat) {
                let applies =
                    if always { when.map_or(Ok(Some(1)), |when| self.fixed_value(when))? } else { None };
                match applies.map(|applies| if applies == 0 { Ok(Some(0)) } else { self.fixed_value(amount) })
                {
                    Some(Ok(Some(amount))) => sum += amount,
                    Some(Err(error)) => return Err(error),
                    _ => return Ok(None),
                }
            }
        }
        Ok(Some(sum))
    }

    pub fn fixed_name(&self, name: &Name) -> Option<i64> {
        match name.word {
            Word::Stat(stat) if !name.of_foe => self.fixed[stat],
            _ => None,
        }
    }

    fn fixed_value(&self, formula: &Formula) -> Result<Option<i64>> {
        let is_fixed = !formula.mentions(|name| self.fixed_name(name).is_none());
        is_fixed.then(|| formula.value(|name| self.fixed_name(name).unwrap_or(0))).transpose()
    }

    /// Every formula that may be worked out for this fighter during a fight.
    pub fn formulas<'a>(&'a self, book: &'a Rulebook) -> impl Iterator<Item = &'a Formula> {
        let own = self.sources.iter().flat_map(|(_, source)| source.formulas());
        book.formulas().chain(own).chain(self.tactics.iter().filter_map(|(when, _)| when.as_ref()))
    }

    /// Whether a weapon is left to change to from this place in [`Self::arms`].
    pub fn has_sidearm_at(&self, arm: u16) -> bool {
        usize::from(arm) + 2 < self.arms.len()
    }

    pub fn wound_level(&self, wounds: i64) -> usize {
        self.levels.partition_point(|&from| from <= wounds)
    }
}

fn written(keys: &SheetKeys, book: &Rulebook) -> Result<Vec<Option<i64>>> {
    let mut written = vec![None; book.words.stats.len()];
    Error::gather::<_, ()>(keys.stats.iter().map(|(name, node)| {
        let stat = names::position(name, book.words.stat_names()).ok_or_else(|| {
            let error = names::unknown("stat", name, book.words.stat_names()).at(&name.place);
            match names::position(name, Thrown::KEYS.into_iter()) {
                Some(_) => error
                    .advise(format!("to add to this roll, write: effects = {{ {} = {node} }}", name.value)),
                None => error,
            }
        })?;
        let value = match node.value {
            Value::Switch(switch) => switch.into(),
            _ => node.read::<Within<-1_000_000, 1_000_000>>()?.0,
        };
        match written[stat].replace(value) {
            Some(_) => {
                Err(Error::new(format!("`{}` is given twice", book.words.stats[stat])).at(&name.place))
            }
            None => Ok(()),
        }
    }))?;
    Ok(written)
}

fn sources(
    sheet: &Sheet,
    keys: &SheetKeys,
    arms: &[Option<usize>],
    shield_holds: Holds,
    book: &Rulebook,
) -> Result<Vec<(Holds, Arc<Source>)>> {
    let held = arms
        .iter()
        .enumerate()
        .filter_map(|(at, arm)| Some((Holds::InHand(at), book.weapons[(*arm)?].item.clone())));
    let owned = [
        (Holds::Always, &book.armor, keys.armor.as_slice()),
        (shield_holds, &book.shields, keys.shield.as_slice()),
        (Holds::Always, &book.gear, &keys.gear[..]),
        (Holds::Always, &book.features, &keys.features[..]),
    ];
    let owned: Vec<_> = Error::gather(owned.into_iter().flat_map(|(holds, shelf, ids)| {
        ids.iter().map(move |id| Ok((holds, shelf[shelf.find(id)?].item.clone())))
    }))?;
    let own = Arc::new(Source::of_sheet(&sheet.name, &sheet.node, &book.words)?);
    let always = [own].into_iter().chain(book.modifiers.entries().iter().map(|each| each.item.clone()));
    let postures = book
        .postures
        .entries()
        .iter()
        .enumerate()
        .map(|(at, each)| (Holds::InPosture(at), each.item.clone()));
    let levels =
        (1..).zip(book.wound_levels.entries()).map(|(at, each)| (Holds::AtLevel(at), each.source.clone()));
    let conditions = book.conditions.entries().iter().enumerate();
    let conditions = conditions.map(|(at, each)| {
        (Holds::InCondition { at, slot: book.words.terms.condition_slot(at) }, each.item.clone())
    });
    Ok(held
        .chain(owned)
        .chain(always.map(|source| (Holds::Always, source)))
        .chain(postures)
        .chain(levels)
        .chain(conditions)
        .collect())
}

/// The stats, each after all that it is worked out from for any of these fighters.
pub(super) fn order(book: &Rulebook, fighters: &[&Fighter]) -> Result<Vec<usize>> {
    let count = book.words.stats.len();
    let needs = Vec::from_iter((0..count).map(|stat| {
        let sources = fighters.iter().flat_map(|fighter| &fighter.sources);
        let changes = sources.flat_map(|(_, source)| source.changes(stat));
        let formulas = changes.flat_map(|(when, amount)| when.into_iter().chain([amount]));
        Vec::from_iter(formulas.chain([&book.stat(stat).value]))
    }));
    let (mut order, mut is_done) = (Vec::new(), vec![false; count]);
    let waits = |formula: &Formula, is_done: &[bool]| {
        formula.mentions(|name| matches!(name.word, Word::Stat(stat) if !is_done[stat]))
    };
    loop {
        let before = order.len();
        for stat in 0..count {
            if !is_done[stat] && !needs[stat].iter().any(|formula| waits(formula, &is_done)) {
                is_done[stat] = true;
                order.push(stat);
            }
        }
        if order.len() == before {
            break;
        }
    }
    let Some(mut stat) = is_done.iter().position(|done| !done) else { return Ok(order) };
    // Following what is waited for long enough ends inside the circle.
    let needing = |stat: usize, other: usize| {
        needs[stat]
            .iter()
            .find(|formula| !is_done[other] && formula.mentions(|name| name.word == Word::Stat(other)))
    };
    let step = |stat| {
        (0..count).find_map(|other| Some((other, needing(stat, other)?))).expect("it waits for some stat")
    };
    (0..count).for_each(|_| stat = step(stat).0);
    Err(step(stat)
        .1
        .fault(&format!("makes `{}` depend on itself", book.words.stats[stat]))
        .advise("keep the plain value in one stat, and the changed value in another"))
}
