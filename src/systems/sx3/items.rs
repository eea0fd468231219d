//! Weapons, ammunition, armor and shields, and the qualities and upgrades that any of them can have.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    effect::{Bearer, Effect, Effects},
    quantities::{Dice, Silver},
    words::Vocabulary,
};
use crate::{
    error::{Error, Result},
    scenario::{
        Many, Node, Spanned, Value, Within,
        fights::Feet,
        names,
        shelf::{Entry, Shelf},
    },
};

pub(super) type Figure = Within<-1000, 1000>;

/// An entry that is some plain keys, `T`, and a list of effects.
pub(super) struct Affecting<T> {
    pub plain: T,
    pub effects: Effects,
}

impl<T: serde::de::DeserializeOwned> Affecting<T> {
    pub fn read(entry: &Entry<()>, bearer: Bearer, words: &Vocabulary) -> Result<Self> {
        let plain = entry.read_apart_from(&["effects"])?;
        Ok(Self { plain, effects: effects_of(&entry.node, &entry.key, bearer, words)?.into() })
    }
}

impl<T> std::ops::Deref for Affecting<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.plain
    }
}

pub(super) fn effects_of(node: &Node, key: &str, bearer: Bearer, words: &Vocabulary) -> Result<Vec<Effect>> {
    let nodes = node.get("effects").map_or(Ok(Many::default()), Node::read)?;
    Effect::read_all(&nodes, key, bearer, words)
}

/// For an entry that has nothing but effects.
#[derive(Deserialize)]
pub(super) struct Bare {}

pub(super) struct Weapon {
    /// The default comes first.
    pub modes: Vec<Mode>,
}

/// One way to use a weapon.
pub(super) struct Mode {
    pub name: String,
    pub stats: Stats,
    /// The wielder uses the best of these.
    pub skills: Vec<usize>,
    /// The skill by which Carapace knows this weapon.
    pub group: usize,
    pub traits: Vec<usize>,
    pub ammunition: Option<usize>,
    pub effects: Effects,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Stats {
    skill: Spanned<Many<Spanned<String>>>,
    group: Option<Spanned<String>>,
    #[serde(default)]
    traits: Many<Spanned<String>>,
    ammunition: Option<Spanned<String>>,
    pub damage: Dice,
    pub price: Option<Silver>,
    #[serde(default)]
    pub rare: bool,
    hands: Option<Within<1, 2>>,
    pub min_strength: Option<Figure>,
    pub min_stamina: Option<Figure>,
    pub max_strength: Option<Within<0, 1000>>,
    /// A weapon with a range is a missile weapon.
    pub range: Option<Feet>,
    pub shots: Option<Within<1, 1000>>,
    #[serde(default)]
    pub aims: bool,
    pub reload: Option<Reload>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
pub(super) struct Reload {
    pub actions: Within<1, 100>,
    pub tn: Figure,
}

impl Weapon {
    /// Effects that are common enough to stand among a weapon's own keys.
    pub const SHORTHAND: [&str; 2] = ["ignores_armor", "ignores_carapace"];
    const OF_MODES: [&str; 2] = ["modes", "default_mode"];

    pub fn read(entry: &Entry<()>, ammunition: &Shelf<()>, words: &Vocabulary) -> Result<Self> {
        let mode = |name: Option<String>, node: &Node, key: &str, others: &[&str]| {
            let stats: Stats =
                Entry::read_node_apart_from(node, &[&Self::SHORTHAND, &["effects"][..], others].concat())?;
            let name = name.unwrap_or_else(|| stats.grip().into());
            Mode::read(name, stats, node, key, ammunition, words)
        };
        let default_name = entry.node.get("default_mode").map(Node::read).transpose()?;
        let mut modes = vec![mode(default_name, &entry.node, &entry.key, &Self::OF_MODES)?];
        let Some(others) = entry.node.get("modes") else { return Ok(Self { modes }) };
        let mut base = entry.node.clone();
        Self::OF_MODES.iter().for_each(|key| _ = base.remove(key));
        for (name, changes) in others.table()? {
            changes.table()?;
            if let Some(nested) = changes.get("modes").or(changes.get("default_mode")) {
                return Err(Error::new("a mode cannot have modes of its own").at(&nested.key_place));
            }
            if modes.iter().any(|other| names::fold(&other.name) == names::fold(name)) {
                return Err(Error::new(format!("this weapon already has a mode `{name}`"))
                    .advise(
                        "the weapon's own keys are its first mode; `default_mode` gives that one its name",
                    )
                    .at(&changes.key_place));
            }
            let mut node = base.clone();
            node.overlay(changes.clone());
            modes.push(mode(Some(name.clone()), &node, &format!("{}.modes.{name}", entry.key), &[])?);
        }
        Ok(Self { modes })
    }

    pub fn mode(&self, name: &Spanned<String>) -> Result<usize> {
        let known = || self.modes.iter().map(|mode| mode.name.as_str());
        names::position(name, known())
            .or_else(|| (names::fold(name) == names::fold(self.modes[0].stats.grip())).then_some(0))
            .ok_or_else(|| {
                Error::new(format!("this weapon has no mode `{}`", name.value))
                    .advise(format!("its modes are: {}", Vec::from_iter(known()).join(", ")))
                    .at(&name.place)
            })
    }
}

impl Mode {
    fn read(
        name: String,
        stats: Stats,
        node: &Node,
        key: &str,
        arrows: &Shelf<()>,
        words: &Vocabulary,
    ) -> Result<Self> {
        let skills: Vec<_> = Error::gather(stats.skill.iter().map(|skill| words.skills.find(skill)))?;
        let first =
            *skills.first().ok_or_else(|| Error::new("a weapon needs a skill").at(&stats.skill.place))?;
        let group = stats.group.as_ref().map_or(Ok(first), |group| words.skills.find(group))?;
        let traits = stats.traits.iter().chain(&words.skills[group].weapon_traits);
        let traits: indexmap::IndexSet<_> = Error::gather(traits.map(|name| words.weapon_traits.find(name)))?;
        let for_missiles =
            ["shots", "aims", "reload", "ammunition"].into_iter().find_map(|key| node.get(key));
        if let Some(given) = for_missiles.filter(|_| stats.range.is_none()) {
            return Err(Error::new("only a missile weapon can have this")
                .advise("give it a `range`")
                .at(&given.key_place));
        }
        let mut effects = effects_of(node, key, Bearer::Weapon, words)?;
        let shorthand: IndexMap<_, _> = Weapon::SHORTHAND
            .iter()
            .filter_map(|&key| Some((key.to_owned(), node.get(key)?.clone())))
            .collect();
        if !shorthand.is_empty() {
            effects.push(Effect::read(
                &Node::new(Value::Table(shorthand), &node.place),
                key,
                Bearer::Weapon,
                words,
            )?);
        }
        let ammunition = stats.ammunition.as_ref().map(|name| arrows.find(name)).transpose()?;
        Ok(Self {
            name,
            stats,
            skills,
            group,
            traits: Vec::from_iter(traits),
            ammunition,
            effects: effects.into(),
        })
    }

    pub fn is_missile(&self) -> bool {
        self.stats.range.is_some()
    }
}

impl Stats {
    pub fn is_two_handed(&self) -> bool {
        self.hands == Some(Within(2))
    }

    fn grip(&self) -> &'static str {
        if self.is_two_handed() { "two-handed" } else { "one-handed" }
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Ammunition {
    pub damage: Dice,
    pub price: Option<Silver>,
    /// How many the price buys.
    pub per: Option<Within<1, 1000>>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Armor {
    pub category: String,
    /// Two pieces cannot be worn in one slot. A suit has none written.
    pub slot: String,
    pub tn: Figure,
    pub tn_vs_piercing: Option<Figure>,
    pub tn_mounted: Option<Figure>,
    pub encumbrance: Within<0, 1000>,
    pub encumbrance_mounted: Option<Within<0, 1000>>,
    pub carapace: Within<0, 1000>,
    /// The weapon groups that its Carapace works against; all of them if none is given.
    pub carapace_vs: Option<Many<Spanned<String>>>,
    pub smashed_by_raises: Option<Within<0, 20>>,
    pub price: Option<Silver>,
    pub rare: bool,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Shield {
    pub tn: Figure,
    pub tn_vs_missiles: Option<Figure>,
    pub encumbrance: Within<0, 1000>,
    /// Can be strapped to an arm whose hand is busy.
    pub straps: bool,
    pub price: Option<Silver>,
    pub rare: bool,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Quality {
    /// None for a priceless one.
    pub price_times: Option<Spanned<f64>>,
    pub upgrade_points: Figure,
    #[serde(default)]
    pub or_more: bool,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Upgrade {
    pub points: Figure,
    /// Any item, if none is given.
    pub fits: Option<Many<ItemKind>>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub(super) enum ItemKind {
    Weapon,
    Armor,
    Shield,
}

impl ItemKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Weapon => "weapon",
            Self::Armor => "armor",
            Self::Shield => "shield",
        }
    }
}
