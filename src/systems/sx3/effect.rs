//! The one vocabulary in which classes, advantages, items and house rules change a fight or a roll.

use std::sync::Arc;

use indexmap::IndexMap;

use super::words::{Formula, Known, Name, Vocabulary};
use crate::{
    dice::Pool,
    engine::program::Renewal,
    error::{Error, Result},
    scenario::{
        Many, Node, Value,
        shelf::{COMMON_KEYS, Entry},
    },
    systems::language::{self, Giver, Rule},
};

/// What an effect changes. Amounts under one key add up; a switch is on when their sum is not 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Key {
    Attack,
    AttackTn,
    Damage,
    FreeRaises,
    RerollDice,
    DropDamageDice,
    IgnoresArmor,
    IgnoresCarapace,
    PenetrationLost,
    Piercing,
    DoublesArmorUpTo,
    DoublesProtection,
    StoppedByCarapace,
    Inflicts,
    Incurs,
    RerollMiss,
    RerollHit,
    ExtraAttacks,
    Starts,
    Initiative,
    MovesUp,
    Tn,
    Armor,
    ArmorLost,
    Carapace,
    Soak,
    WoundPenalty,
    IgnoresWounds,
    Encumbrance,
    NoFate,
    FreeDraw,
    CanQuickdraw,
    CannotLoad,
    WaterForMoving,
    Skill,
    SkillCap,
    RaiseLimit,
    WoundLevelsTaken,
    StaminaForWounds,
    StaminaForHealing,
    CannotDie,
    FatePoints,
    NeverSurprised,
    NegatesEncumbrance,
    LeadsFromRank,
    Gold,
    Roll,
    RollTn,
    RollSkill,
    RollFreeRaises,
    RollRerollDice,
    OpponentFreeRaises,
}

/// When a key is looked at, which decides what its formulas may use and what spends its `uses`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Timing {
    /// As the owner attacks.
    Attack,
    /// When the key's own event happens.
    Event,
    /// Whenever it is needed.
    Any,
    /// Once, before the fight.
    Sheet,
    /// On a roll that is not an attack.
    Roll,
}

pub(super) const KEYS: [(&str, Key, Timing); 52] = [
    ("attack", Key::Attack, Timing::Attack),
    ("attack_tn", Key::AttackTn, Timing::Attack),
    ("damage", Key::Damage, Timing::Attack),
    ("free_raises", Key::FreeRaises, Timing::Attack),
    ("reroll_dice", Key::RerollDice, Timing::Attack),
    ("drop_damage_dice", Key::DropDamageDice, Timing::Attack),
    ("ignores_armor", Key::IgnoresArmor, Timing::Attack),
    ("ignores_carapace", Key::IgnoresCarapace, Timing::Attack),
    ("penetration_lost", Key::PenetrationLost, Timing::Attack),
    ("piercing", Key::Piercing, Timing::Attack),
    ("doubles_armor_up_to", Key::DoublesArmorUpTo, Timing::Attack),
    ("doubles_protection", Key::DoublesProtection, Timing::Attack),
    ("stopped_by_carapace", Key::StoppedByCarapace, Timing::Attack),
    ("inflicts", Key::Inflicts, Timing::Attack),
    ("incurs", Key::Incurs, Timing::Attack),
    ("reroll_miss", Key::RerollMiss, Timing::Event),
    ("reroll_hit", Key::RerollHit, Timing::Event),
    ("extra_attacks", Key::ExtraAttacks, Timing::Event),
    ("starts", Key::Starts, Timing::Event),
    ("initiative", Key::Initiative, Timing::Any),
    ("moves_up", Key::MovesUp, Timing::Any),
    ("tn", Key::Tn, Timing::Any),
    ("armor", Key::Armor, Timing::Any),
    ("armor_lost", Key::ArmorLost, Timing::Any),
    ("carapace", Key::Carapace, Timing::Any),
    ("soak", Key::Soak, Timing::Any),
    ("wound_penalty", Key::WoundPenalty, Timing::Any),
    ("ignores_wounds", Key::IgnoresWounds, Timing::Any),
    ("encumbrance", Key::Encumbrance, Timing::Any),
    ("no_fate", Key::NoFate, Timing::Any),
    ("free_draw", Key::FreeDraw, Timing::Any),
    ("can_quickdraw", Key::CanQuickdraw, Timing::Any),
    ("cannot_load", Key::CannotLoad, Timing::Any),
    ("water_for_moving", Key::WaterForMoving, Timing::Any),
    ("skill", Key::Skill, Timing::Sheet),
    ("skill_cap", Key::SkillCap, Timing::Sheet),
    ("raise_limit", Key::RaiseLimit, Timing::Sheet),
    ("wound_levels_taken", Key::WoundLevelsTaken, Timing::Sheet),
    ("stamina_for_wounds", Key::StaminaForWounds, Timing::Sheet),
    ("stamina_for_healing", Key::StaminaForHealing, Timing::Sheet),
    ("cannot_die", Key::CannotDie, Timing::Sheet),
    ("fate_points", Key::FatePoints, Timing::Sheet),
    ("never_surprised", Key::NeverSurprised, Timing::Sheet),
    ("negates_encumbrance", Key::NegatesEncumbrance, Timing::Sheet),
    ("leads_from_rank", Key::LeadsFromRank, Timing::Sheet),
    ("gold", Key::Gold, Timing::Sheet),
    ("roll", Key::Roll, Timing::Roll),
    ("roll_tn", Key::RollTn, Timing::Roll),
    ("roll_skill", Key::RollSkill, Timing::Roll),
    ("roll_free_raises", Key::RollFreeRaises, Timing::Roll),
    ("roll_reroll_dice", Key::RollRerollDice, Timing::Roll),
    ("opponent_free_raises", Key::OpponentFreeRaises, Timing::Roll),
];

impl Key {
    pub fn timing(self) -> Timing {
        KEYS[self as usize].2
    }

    fn takes_dice(self) -> bool {
        matches!(self, Self::Attack | Self::Damage | Self::Initiative | Self::Roll)
    }

    pub fn names_a_state(self) -> bool {
        matches!(self, Self::Starts | Self::Incurs | Self::Inflicts)
    }
}

#[derive(Debug)]
pub(super) struct Effect {
    pub when: Option<Formula>,
    /// Multiplies every amount.
    pub times: Option<Formula>,
    /// How often it works, until it is renewed.
    pub uses: Option<Formula>,
    pub per: Renewal,
    pub changes: Vec<(Key, Amount)>,
    /// Its trigger, and what it resists or is immune to.
    pub rules: Vec<Arc<Rule<Name>>>,
    /// As it was written.
    pub node: Node,
}

#[derive(Debug)]
pub(super) enum Amount {
    Bonus(Pool, Option<Formula>),
    State(usize),
}

pub(super) type Effects = Arc<[Effect]>;

/// Whose effects are being read. What comes and goes in a fight cannot change what is fixed before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bearer {
    Fighter,
    Weapon,
    State,
    Condition,
}

impl Effect {
    /// Reads the effects of the entry under the dotted `key`.
    pub fn read_all(nodes: &Many<Node>, key: &str, bearer: Bearer, words: &Vocabulary) -> Result<Vec<Self>> {
        let read = |(at, node)| Self::read(node, &format!("{key}.effects.{}", at + 1), bearer, words);
        Error::gather(nodes.iter().enumerate().map(read))
    }

    /// A condition's `effects`, and those that its own keys make: one of amounts that always hold, and one trigger.
    pub fn of_condition(entry: &Entry<()>, words: &Vocabulary) -> Result<Vec<Self>> {
        let (mut amounts, mut trigger) = (entry.node.clone(), entry.node.clone());
        let listed: Many<Node> =
            amounts.remove("effects").map(|node| node.read()).transpose()?.unwrap_or_default();
        let trigger_keys = language::rule_keys(&entry.node, words);
        for key in entry.node.table()?.keys().map(String::as_str) {
            let is_trigger = trigger_keys.contains(&key) && language::LISTED_TRIGGER_KEYS.contains(&key);
            if is_trigger || COMMON_KEYS.contains(&key) || language::CONDITION_KEYS.contains(&key) {
                amounts.remove(key);
            }
            if !is_trigger {
                trigger.remove(key);
            }
        }
        let own =
            [amounts, trigger].into_iter().filter(|node| node.table().is_ok_and(|keys| !keys.is_empty()));
        Self::read_all(&Many(own.chain(listed.0).collect()), &entry.key, Bearer::Condition, words)
    }

    pub fn read(node: &Node, key: &str, bearer: Bearer, words: &Vocabulary) -> Result<Self> {
        let giver = if bearer == Bearer::Condition { Giver::Condition } else { Giver::Other };
        let rule_keys = language::rule_keys(node, words);
        let is_trigger = rule_keys.contains(&"on");
        match is_trigger {
            true => language::allow_only_a_trigger(node)?,
            false => node.allow_only(
                &[&["when", "times", "uses", "per"], &KEYS.map(|each| each.0)[..], &rule_keys].concat(),
            )?,
        }
        let mut rules = language::read_effect(node, key, giver, words)?;
        if is_trigger {
            return Ok(Self {
                when: None,
                times: None,
                uses: None,
                per: Renewal::Fight,
                changes: Vec::new(),
                rules,
                node: node.clone(),
            });
        }
        let mut given: Vec<_> =
            KEYS.iter().filter_map(|&(name, key, _)| Some((name, key, node.get(name)?))).collect();
        for (_, changed, id) in
            given.extract_if(.., |(_, changed, id)| names_a_condition(*changed, id, words))
        {
            rules.extend(language::read_effect(&applying(node, changed, id)?, key, giver, words)?);
        }
        if !given.is_empty() || rules.is_empty() {
            Self::check(node, &given, bearer)?;
        }
        let known = |key: Key| match key.timing() {
            Timing::Sheet => Known::OnSheet,
            _ if key == Key::Starts => Known::AsRoundOpens,
            _ => Known::InRound,
        };
        let earliest = given.iter().map(|each| known(each.1)).min().unwrap_or(Known::InRound);
        let formula = |name: &str, known| {
            node.get(name).map(|node| words.formula(node, &format!("{key}.{name}"), known)).transpose()
        };
        let changes = given.iter().map(|&(name, changed, node)| {
            Ok((changed, Amount::read(node, changed, &format!("{key}.{name}"), known(changed), words)?))
        });
        Ok(Self {
            when: formula("when", earliest)?,
            times: formula("times", earliest)?,
            uses: formula("uses", Known::OnSheet)?.filter(|_| !given.is_empty()),
            per: Self::per(node)?,
            changes: Error::gather(changes)?,
            rules,
            node: node.clone(),
        })
    }

    fn per(node: &Node) -> Result<Renewal> {
        let Some(per) = node.get("per") else { return Ok(Renewal::Fight) };
        match per.read()? {
            _ if node.get("uses").is_none() => {
                Err(Error::new("`per` needs `uses`").advise("add `uses = 1`").at(&per.place))
            }
            Renewal::Turn | Renewal::Round => Err(per.not_a("\"fight\", \"rest\", \"day\" or \"never\"")),
            renewal => Ok(renewal),
        }
    }

    /// Refuses what would be accepted and then do nothing.
    fn check(node: &Node, given: &[(&str, Key, &Node)], bearer: Bearer) -> Result<()> {
        let refuse = |cause: String, advice: &str, node: &Node| {
            Err(Error::new(cause).advise(advice).at(&node.key_place))
        };
        if given.is_empty() {
            return refuse(
                "this effect changes nothing".into(),
                "add a key such as `damage = \"+1k0\"`",
                node,
            );
        }
        for &(name, key, value) in given {
            if key.timing() == Timing::Sheet && bearer != Bearer::Fighter {
                let cause =
                    format!("`{name}` is fixed before the fight, so a weapon or a state cannot change it");
                return refuse(cause, "put it in an advantage, or in the fighter's own `effects`", value);
            }
            let Some(uses) = node.get("uses") else { continue };
            if matches!(bearer, Bearer::State | Bearer::Condition) {
                return refuse(
                    "a state's effect cannot have `uses`".into(),
                    "limit the state with `lasts`",
                    uses,
                );
            }
            match key.timing() {
                Timing::Attack => {}
                Timing::Event if given.len() == 1 => {}
                Timing::Event => {
                    return refuse(
                        format!("`{name}` spends its own `uses`"),
                        "give it an effect of its own",
                        value,
                    );
                }
                _ => {
                    let advice =
                        "put it in a state with `lasts`, and give `uses` to an effect that `starts` it";
                    return refuse(format!("nothing spends the `uses` of `{name}`"), advice, value);
                }
            }
        }
        Ok(())
    }

    pub fn amount(&self, key: Key) -> Option<&Amount> {
        self.changes.iter().find(|(each, _)| *each == key).map(|(_, amount)| amount)
    }

    pub fn state(&self, key: Key) -> Option<usize> {
        match self.amount(key)? {
            Amount::State(state) => Some(*state),
            Amount::Bonus(..) => None,
        }
    }

    pub fn acts_at(&self, timing: Timing) -> bool {
        self.changes.iter().any(|(key, _)| key.timing() == timing)
    }

    pub fn bears_on_a_fight(&self) -> bool {
        !self.rules.is_empty()
            || self.changes.iter().any(|&(key, _)| {
                key.timing() != Timing::Roll && !matches!(key, Key::Gold | Key::StaminaForHealing)
            })
    }

    /// The formulas that are worked out only if `when` holds.
    pub fn amounts(&self) -> impl Iterator<Item = &Formula> {
        let flats = self.changes.iter().filter_map(|(_, amount)| match amount {
            Amount::Bonus(_, flat) => flat.as_ref(),
            Amount::State(_) => None,
        });
        flats.chain(&self.times).chain(&self.uses)
    }
}

fn names_a_condition(key: Key, id: &Node, words: &Vocabulary) -> bool {
    key.names_a_state() && id.read::<String>().is_ok_and(|id| words.terms.conditions.position(&id).is_some())
}

/// `inflicts`, `incurs` or `starts` with a condition is short for a trigger, which has the effect's `when` and `uses`.
fn applying(effect: &Node, key: Key, condition: &Node) -> Result<Node> {
    let node = |value| Node::new(value, &condition.place);
    let text = |text: &str| node(Value::Text(text.into()));
    let (moments, whom): (&[&str], _) = match key {
        Key::Inflicts => (&["hit"], "foe"),
        Key::Incurs => (&["hit", "miss"], "self"),
        _ => (&["round-start"], "self"),
    };
    let step = [("apply".to_owned(), condition.clone()), ("to".to_owned(), text(whom))];
    let mut trigger = IndexMap::from([
        ("on".to_owned(), node(Value::List(moments.iter().map(|moment| text(moment)).collect()))),
        ("do".to_owned(), node(Value::Table(step.into()))),
    ]);
    trigger.extend(
        ["when", "uses"].into_iter().filter_map(|key| Some((key.to_owned(), effect.get(key)?.clone()))),
    );
    if key == Key::Starts {
        let when = effect.get("when").map_or(Ok("1".into()), Node::read::<String>)?;
        let id = condition.read::<String>()?.replace(['-', ' '], "_");
        trigger.insert("when".into(), text(&format!("{id} == 0 && ({when})")));
    }
    Ok(node(Value::Table(trigger)))
}

impl Amount {
    fn read(node: &Node, changed: Key, key: &str, known: Known, words: &Vocabulary) -> Result<Self> {
        if changed.names_a_state() {
            return words.states.find(&node.read()?).map(Self::State);
        }
        let (pool, flat) = Formula::read_bonus(node, key, &words.dice, &|text| words.name(text, known))?;
        match pool {
            None => Ok(Self::Bonus(Pool::default(), Some(flat))),
            Some(_) if !changed.takes_dice() => Err(node.not_a("a number or a formula")),
            Some(pool) => Ok(Self::Bonus(pool, Some(flat).filter(|flat| flat.constant() != Some(0)))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_of_keys_is_in_the_order_of_the_enum() {
        for (at, (name, key, _)) in KEYS.into_iter().enumerate() {
            assert_eq!(key as usize, at, "{name}");
        }
    }
}
