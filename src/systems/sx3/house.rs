//! The keys under `[rules]`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    quantities::Dice,
    words::{Formula, Known, Vocabulary},
};
use crate::{
    error::{Error, Result},
    scenario::{
        Node, Within,
        fights::Feet,
        provenance::{About, StandIn},
    },
};

pub(super) struct HouseRules {
    pub plain: Plain,
    pub tn_to_be_hit: Formula,
    pub full_attack_free_raises: Formula,
    pub full_defense_face: Formula,
    pub soak: Formula,
    pub wounds_per_level: Formula,
    pub movement: Formula,
    pub node: Node,
    /// Of each key of `node`.
    pub about: Vec<About>,
}

/// The rules that are not formulas.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Plain {
    pub ten_dice_rule: bool,
    pub damage_explodes: DamageExplodes,
    pub minimum_dice: Within<0, 10>,
    pub defeat_at: DefeatAt,
    pub round_limit: Within<1, 10_000>,
    pub flat_footed_keeps: FlatFootedKeeps,
    pub full_defense_blocks: FullDefenseBlocks,
    pub carapace: Carapace,
    pub wound_penalty_on_damage: bool,
    pub fate_point: Dice,
    pub starting_distance: Feet,
    pub arrow_actions: Within<0, 10>,
    pub character_points: Within<0, 10_000>,
    pub experience_points: Within<0, 10_000>,
    pub highest_skill: Within<1, 20>,
    pub starting_rank: Within<1, HIGHEST_RANK>,
    pub points_per_rank: Within<0, 10_000>,
}

const HIGHEST_RANK: i64 = 10;

impl Plain {
    /// All that a character has to spend.
    pub fn points(&self) -> i64 {
        self.character_points.0 + self.experience_points.0
    }

    /// The Rank that a character has reached with this much experience.
    pub fn rank_at(&self, experience: i64) -> i64 {
        (self.starting_rank.0 + experience.checked_div(self.points_per_rank.0).unwrap_or(0)).min(HIGHEST_RANK)
    }

    pub fn rank(&self) -> i64 {
        self.rank_at(self.experience_points.0)
    }
}

#[derive(Clone, Copy, Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub(super) enum DamageExplodes {
    Skilled,
    Always,
    Never,
}

/// Each is the number of wound levels that must be filled.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum DefeatAt {
    Down = 5,
    Out = 6,
    Dead = 8,
}

#[derive(Clone, Copy, Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub(super) enum FlatFootedKeeps {
    Everything,
    Armor,
}

#[derive(Clone, Copy, Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub(super) enum FullDefenseBlocks {
    AtOrBelow,
    Below,
}

#[derive(Clone, Copy, Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Carapace {
    Total,
    PerDie,
    IgnoreLowDice,
}

impl HouseRules {
    pub const FORMULAS: [&str; 6] = [
        "tn_to_be_hit",
        "full_attack_free_raises",
        "full_defense_face",
        "soak",
        "wounds_per_level",
        "movement",
    ];

    pub fn read(built_in: &Node, scenario: &Node, words: &Vocabulary) -> Result<Self> {
        let (node, about) = About::rules(built_in, scenario)?;
        let formula = |key: &str, known| {
            let given = node.get(key).ok_or_else(|| Error::new(format!("`rules.{key}` is missing")))?;
            words.formula(given, &format!("rules.{key}"), known)
        };
        Ok(Self {
            plain: node.read_apart_from(&[&Self::FORMULAS[..], &crate::systems::language::RULES].concat())?,
            tn_to_be_hit: formula("tn_to_be_hit", Known::InRound)?,
            full_attack_free_raises: formula("full_attack_free_raises", Known::InRound)?,
            full_defense_face: formula("full_defense_face", Known::InRound)?,
            soak: formula("soak", Known::InRound)?,
            wounds_per_level: formula("wounds_per_level", Known::OnSheet)?,
            movement: formula("movement", Known::InRound)?,
            node,
            about,
        })
    }

    pub fn stand_in(&self, key: &str) -> Option<StandIn> {
        self.about[self.node.table().ok()?.get_index_of(key)?].provenance.stand_in(&format!("rules.{key}"))
    }

    /// Those that are worked out during a fight.
    pub fn formulas(&self) -> [&Formula; 5] {
        [
            &self.tn_to_be_hit,
            &self.full_attack_free_raises,
            &self.full_defense_face,
            &self.soak,
            &self.movement,
        ]
    }
}
