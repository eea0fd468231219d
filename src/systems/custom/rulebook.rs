//! A designer's rulebook: the built-in layers with a scenario's laid over them.

use std::sync::{Arc, Mutex, PoisonError};

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    coins::{Coins, money_keys},
    source::Source,
    words::{Figure, Formula, Known, Name, Thrown, Vocabulary},
};
use crate::{
    error::{Error, Nature, Result},
    scenario::{
        Node, Value, Within,
        fights::Feet,
        provenance::About,
        shelf::{Entry, Shelf},
    },
    systems::{
        language::{self, Language},
        listing,
    },
};

/// The tables of a scenario that belong to the game.
pub(super) const SECTIONS: [&str; 13] = [
    "rules",
    "stats",
    "degrees",
    "wound_levels",
    "postures",
    "modifiers",
    "weapons",
    "armor",
    "shields",
    "gear",
    "features",
    "lifestyles",
    "coins",
];

/// No default would do for these.
const NEEDED: [(&str, &str); 3] = [("attack", "\"1d20 + 5\""), ("defense", "14"), ("hit_points", "20")];
/// The solver has a bit for each but the first.
const MOST_POSTURES: usize = 9;

/// The keys of its own that an item has, besides its amounts.
pub(super) const OWNED: [&str; 2] = ["price", "requires"];
pub(super) const HELD: [&str; 3] = ["price", "requires", "hands"];

pub(super) type Sources = Shelf<Arc<Source>>;

pub(super) struct Rulebook {
    pub words: Vocabulary,
    pub rules: Node,
    /// Of each key of `rules`.
    pub about: Vec<About>,
    pub plain: Plain,
    /// In the order of [`Thrown`].
    pub rolls: Vec<Formula>,
    pub hits: Formula,
    /// In the order of [`Figure`].
    figures: Vec<Stat>,
    pub stats: Shelf<Stat>,
    pub degrees: Shelf<Degree>,
    pub wound_levels: Shelf<WoundLevel>,
    pub postures: Sources,
    pub posture_names: Vec<&'static str>,
    pub modifiers: Sources,
    pub weapons: Sources,
    pub armor: Sources,
    pub shields: Sources,
    pub gear: Sources,
    pub features: Sources,
    /// In the order of the language's own list.
    pub conditions: Sources,
    pub language: Language<Name>,
    pub lifestyles: Shelf<Lifestyle>,
    pub coins: Coins,
    /// The scenario's, who make the usual gauntlet.
    pub fighters: Shelf<()>,
}

/// The rules that are not formulas.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Plain {
    pub hands: Within<0, 100>,
    pub harmless_stops_bonuses: bool,
    pub round_limit: Within<1, 10_000>,
    pub starting_distance: Feet,
    pub coin: String,
    pub starting_money: Option<Within<0, 1_000_000_000>>,
    pub sell_percent: Option<Within<0, 100>>,
}

pub(super) struct Stat {
    pub value: Formula,
    /// Whether a weapon adds to it even when it is not in hand.
    pub carried: bool,
}

pub(super) struct Degree {
    pub when: Formula,
    pub hits: bool,
    pub damage_dice: i64,
    pub source: Source,
}

pub(super) struct WoundLevel {
    pub from: Formula,
    pub source: Arc<Source>,
}

/// What a day costs.
pub(super) struct Lifestyle {
    pub food: f64,
    pub shelter: f64,
}

impl Rulebook {
    pub fn read(built_in: &Node, scenario: &Node, fighters: &Shelf<()>) -> Result<Self> {
        let (mut rules, about) = About::rules(built_in, scenario)?;
        let coins = Shelf::gather("coins", "coin", None, scenario.get("coins").map(spelt_out).as_ref())?;
        let coins = Coins::read(&coins, &rules.get("coin").map_or(Ok(String::new()), Node::read)?)?;
        coins.count(&mut rules, &["starting_money"])?;
        let shelf = |section, kind| {
            let own = scenario.get(section).map(|own| coins.counted(own, money_keys(section))).transpose()?;
            Shelf::gather(section, kind, built_in.get(section), own.as_ref())
        };
        let [lower, upper] = [built_in, scenario].map(|layer| layer.get("stats").map(spelt_out));
        let stats = Shelf::gather("stats", "stat", lower.as_ref(), upper.as_ref())?;
        let (weapons, postures) = (shelf("weapons", "weapon")?, shelf("postures", "posture")?);
        if let Some(extra) = postures.entries().get(MOST_POSTURES) {
            return Err(Error::new(format!("a game can have {MOST_POSTURES} postures at most"))
                .at(&extra.node.key_place));
        }
        let degrees = shelf("degrees", "degree")?;
        let words = Vocabulary::new(&stats, &weapons, &postures, &degrees, scenario)?;
        let sources = |shelf: &Shelf<()>, own: &[&str]| {
            shelf.read(|entry| Source::read(entry, own, &words).map(Arc::new))
        };

        let zero = Node::new(Value::Integer(0), &rules.place);
        let rule = |key: &str| (rules.get(key).unwrap_or(&zero), format!("rules.{key}"));
        let plain =
            rules.read_apart_from(&[&Thrown::KEYS[..], &Figure::KEYS, &["hits"], &language::RULES].concat());
        let rolls: Result<Vec<_>> = Error::gather(Thrown::ALL.map(|roll| {
            let (node, key) = rule(Thrown::KEYS[roll as usize]);
            words.roll(node, &key, roll.known())
        }));
        let figures: Result<Vec<_>> = Error::gather(Figure::KEYS.map(rule).map(|(node, key)| {
            Ok(Stat { value: words.formula(node, &key, Known::InRound)?, carried: false })
        }));
        let hits = words.formula(rule("hits").0, "rules.hits", Known::OnHit);
        let stats = stats.read(|entry| Stat::read(entry, &words));
        let language = Language::read(scenario, &words);
        let degrees = degrees.read(|entry| Degree::read(entry, &words));
        let wound_levels =
            shelf("wound_levels", "wound level")?.read(|entry| WoundLevel::read(entry, &words));
        let lifestyles = shelf("lifestyles", "lifestyle")?.read(Lifestyle::read);
        let all = [
            sources(&postures, &[]),
            sources(&shelf("modifiers", "modifier")?, &["requires"]),
            sources(&weapons, &HELD),
            sources(&shelf("armor", "armor")?, &OWNED),
            sources(&shelf("shields", "shield")?, &HELD),
            sources(&shelf("gear", "gear")?, &OWNED),
            sources(&shelf("features", "feature")?, &OWNED),
            sources(&shelf("conditions", "condition")?, &language::CONDITION_KEYS),
        ];
        let errors = [
            plain.as_ref().err(),
            rolls.as_ref().err(),
            figures.as_ref().err(),
            hits.as_ref().err(),
            stats.as_ref().err(),
            degrees.as_ref().err(),
            wound_levels.as_ref().err(),
            lifestyles.as_ref().err(),
            language.as_ref().err(),
        ];
        Error::any_of(errors.into_iter().chain(all.iter().map(|each| each.as_ref().err())))?;
        let posture_names = postures.entries().iter().map(|posture| lasting(&posture.name)).collect();
        let [postures, modifiers, weapons, armor, shields, gear, features, conditions] = all;
        let book = Self {
            plain: plain?,
            rolls: rolls?,
            figures: figures?,
            hits: hits?,
            stats: stats?,
            degrees: degrees?,
            wound_levels: wound_levels?,
            lifestyles: lifestyles?,
            postures: postures?,
            modifiers: modifiers?,
            weapons: weapons?,
            armor: armor?,
            shields: shields?,
            gear: gear?,
            features: features?,
            conditions: conditions?,
            language: language?,
            fighters: fighters.clone(),
            coins,
            posture_names,
            about,
            rules,
            words,
        };
        super::degrees::check_reached(&book)?;
        Ok(book)
    }

    /// A rulebook can be listed without these, but nobody can fight.
    pub fn check_complete(&self) -> Result<()> {
        Error::gather(NEEDED.iter().filter(|(key, _)| self.rules.get(key).is_none()).map(|(key, example)| {
            Err::<(), _>(
                Error::new(format!("this game has no `rules.{key}`"))
                    .advise(format!("under [rules], add a line such as: {key} = {example}"))
                    .being(Nature::Unknown((*key).into())),
            )
        }))
    }

    /// A rule or a stat as the rulebook writes it.
    pub fn wording(&self, key: &str) -> String {
        let stat = || self.stats[self.stats.position(key)?].node.get("value");
        self.rules.get(key).or_else(stat).map_or_else(String::new, listing::plainly)
    }

    pub fn stat(&self, at: usize) -> &Stat {
        self.figures.get(at).unwrap_or_else(|| &self.stats[at - self.figures.len()].item)
    }

    /// Those that are the same for everyone.
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let stats = (0..self.words.stats.len()).map(|at| &self.stat(at).value);
        let degrees =
            self.degrees.entries().iter().flat_map(|degree| degree.source.formulas().chain([&degree.when]));
        self.rolls.iter().chain([&self.hits]).chain(stats).chain(degrees)
    }

    /// The shelf whose ids a key of a sheet takes.
    pub fn shelf_for(&self, key: &str) -> Option<&Sources> {
        Some(match key {
            "weapon" | "sidearm" => &self.weapons,
            "armor" => &self.armor,
            "shield" => &self.shields,
            "gear" => &self.gear,
            "features" => &self.features,
            _ => return None,
        })
    }
}

/// `strength = 2` is short for `strength = { value = 2 }`.
fn spelt_out(stats: &Node) -> Node {
    let mut stats = stats.clone();
    if let Value::Table(table) = &mut stats.value {
        for stat in table.values_mut().filter(|stat| stat.table().is_err()) {
            stat.value = Value::Table([("value".to_owned(), stat.clone())].into());
        }
    }
    stats
}

/// The engines know a choice by a name that outlives any rulebook. Each distinct name is kept once.
fn lasting(name: &str) -> &'static str {
    static NAMES: Mutex<Vec<&str>> = Mutex::new(Vec::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let at = names.iter().position(|each| *each == name).unwrap_or_else(|| {
        names.push(name.to_owned().leak());
        names.len() - 1
    });
    names[at]
}

fn needed(entry: &Entry<()>, key: &str, words: &Vocabulary, known: Known) -> Result<Formula> {
    let missing = || {
        Error::new(format!("`{key}` is missing"))
            .advise(format!("add `{key} = …` here"))
            .at(&entry.node.place)
    };
    words.formula(entry.node.get(key).ok_or_else(missing)?, &format!("{}.{key}", entry.key), known)
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct StatKeys {
    #[serde(default)]
    carried: bool,
}

impl Stat {
    fn read(entry: &Entry<()>, words: &Vocabulary) -> Result<Self> {
        let StatKeys { carried } = entry.read_apart_from(&["value"])?;
        Ok(Self { value: needed(entry, "value", words, Known::InRound)?, carried })
    }
}

impl Degree {
    fn read(entry: &Entry<()>, words: &Vocabulary) -> Result<Self> {
        let source = Source::read(entry, &["when", "hits", "damage_dice"], words)?;
        if let Some(rule) = source.rules().next() {
            return Err(Error::new("a degree cannot have a trigger or a type of damage")
                .advise(format!("write a trigger with: when = \"degree.{}\"", entry.id.replace('-', "_")))
                .at(&rule.script.place));
        }
        if !source.effects.iter().all(|effect| effect.waits_for_a_hit()) {
            return Err(Error::new(
                "a degree comes after the attack roll, so it can add only to `damage` and `reduction`",
            )
            .at(&entry.node.place));
        }
        let dice = entry.node.get("damage_dice").map(Node::read::<Within<0, 10>>).transpose()?;
        Ok(Self {
            when: needed(entry, "when", words, Known::OnHit)?,
            hits: entry.node.get("hits").map_or(Ok(true), Node::read)?,
            damage_dice: dice.map_or(1, |dice| dice.0),
            source,
        })
    }
}

impl WoundLevel {
    fn read(entry: &Entry<()>, words: &Vocabulary) -> Result<Self> {
        let source = Arc::new(Source::read(entry, &["from"], words)?);
        Ok(Self { from: needed(entry, "from", words, Known::InRound)?, source })
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct LifestyleKeys {
    food: Node,
    shelter: Node,
}

impl Lifestyle {
    fn read(entry: &Entry<()>) -> Result<Self> {
        let LifestyleKeys { food, shelter } = entry.read_apart_from(&[])?;
        Ok(Self { food: food.read()?, shelter: shelter.read()? })
    }
}
