//! Reads the steps that change something: a number, a condition, or an attack.

use super::Reader;
use crate::{
    engine::program::{Cell, Change, DamageType, Moment, Moments, Step, Verb, Whom},
    error::{Error, Result},
    scenario::{Node, Spanned, names},
    systems::language::{
        formulas::{Formula, Scope},
        verbs::needed,
    },
};

impl<G: Clone> Reader<'_, G> {
    pub(super) fn damage_type(&self, node: &Node) -> Result<Option<DamageType>> {
        let kind = |node: &Node| {
            self.scope
                .game
                .terms()
                .damage_type(&node.read::<String>()?)
                .map_err(|error| error.at(&node.place))
        };
        node.get("type").map(kind).transpose()
    }

    /// The number that `named` names in this step.
    pub(super) fn cell(&self, step: &Node, named: &Node, change: Change) -> Result<Cell> {
        let (name, terms) = (named.read::<String>()?, self.scope.game.terms());
        let require =
            |allowed, what: &str| self.scope.require(allowed, what).map_err(|error| error.at(&named.place));
        let kind = self.damage_type(step)?;
        let after_armor = step.get("after_armor").map_or(Ok(kind.is_some()), Node::read)?;
        if let Some(extra) =
            step.get("type").or(step.get("after_armor")).filter(|_| name != "damage" || !after_armor)
        {
            return Err(Error::new("this key is only for damage that is added after armor")
                .advise("take the key away")
                .at(&extra.key_place));
        }
        match &*name {
            "damage" if after_armor => {
                require(Moments::only(Moment::DamageRoll), "damage cannot be added after armor")
                    .map(|()| Cell::DamageAfterArmor(kind))
            }
            "damage" => {
                require(Moments::DAMAGE_IN_DOUBT, "the damage cannot be changed").map(|()| Cell::Damage)
            }
            "margin" if change == Change::Set => {
                require(Moments::IN_DOUBT, "the margin cannot be set").map(|()| Cell::Margin)
            }
            "margin" => require(Moments::DECLARED.and(Moments::IN_DOUBT), "the margin cannot be changed")
                .map(|()| Cell::Margin),
            "actions_left" => Ok(Cell::ActionsLeft),
            _ => {
                let (of_other, id) = self.scope.party_of(&name).map_err(|error| error.at(&named.place))?;
                let refuse =
                    |cause: String, advice: &str| Err(Error::new(cause).advise(advice).at(&named.place));
                if ["wounds", "health"].contains(&id) {
                    return refuse(format!("`{id}` is not a counter"), "use a step with `damage` or `heal`");
                }
                if self.scope.game.own_name(id).is_ok() {
                    let advice = "add a counter with another name, and an effect or a stat that uses it";
                    return refuse(format!("`{id}` is not a counter, so no step can change it"), advice);
                }
                if terms.conditions.position(id).is_some() && change != Change::Subtract {
                    return refuse(
                        format!("`{id}` is a condition"),
                        "use `apply`, with a `value`; or `subtract`, or `remove`",
                    );
                }
                let slot = terms.find_slot(&Spanned { value: id.into(), place: named.place.clone() })?;
                Ok(Cell::Slot(if of_other { Whom::Other } else { Whom::Owner }, slot))
            }
        }
    }

    /// The rulebook's conditions come first.
    pub(super) fn own_condition(&self, id: &Node) -> Option<(u16, String)> {
        let (game, id) = (self.scope.game, id.read::<String>().ok()?);
        game.own_condition(&id).filter(|_| game.terms().conditions.position(&id).is_none())
    }

    pub(super) fn switch(&self, node: &Node, verb: &str, id: &Node) -> Result<Step> {
        let (on, (condition, name)) = (verb == "apply", self.own_condition(id).unwrap_or_default());
        let key = if on { "to" } else { "from" };
        node.allow_only(&[verb, key, "when"])?;
        let whom = self.whom(needed(node, key, "\"foe\"")?)?;
        Ok(Step { amount: None, verb: Verb::Switch { condition, name, on, whom } })
    }

    pub(super) fn apply(&mut self, node: &Node, id: &Spanned<String>) -> Result<Step> {
        let terms = self.scope.game.terms();
        let at = terms.conditions.find(id)?;
        let (keys, to) =
            (&terms.conditions[at], self.whom(needed(node, "to", "\"foe\", or to = \"self\"")?)?);
        let key = format!("{}.lasts", keys.key);
        let bearers = Scope { is_reversed: to == Whom::Other, ..Scope::outside(self.scope.game) };
        let lasts = match (node.get("lasts"), &keys.lasts, keys.counts()) {
            (Some(lasts), ..) => Some(self.formula(lasts, "lasts")?),
            (_, Some(lasts), _) => Some(self.keep(bearers.formula(lasts, &key)?)),
            (.., Some(_)) => Some(self.keep(Formula::number(1, &id.place, &key))),
            _ => None,
        };
        let amount = node.get("value").map(|value| self.roll(value, "value")).transpose()?;
        Ok(Step { amount, verb: Verb::Apply { condition: terms.condition_slot(at), to, lasts } })
    }

    pub(super) fn attack(&self, node: &Node, whom: &Node) -> Result<Verb> {
        let anew = match &*whom.read::<String>()? {
            "next-foe" => true,
            "foe" => self.has_own_target || self.scope.is_friendly,
            "target" => self.has_own_target,
            other => {
                return Err(names::unknown("target", other, ["foe", "target", "next-foe"]).at(&whom.place));
            }
        };
        let weapon = node.get("with").map_or(Ok(0), |with| self.scope.game.weapon(&with.read()?))?;
        Ok(Verb::Attack { weapon, anew })
    }

    pub(super) fn change_of_attack(&self, verb: &str, value: &Node) -> Result<Verb> {
        let word = value.read::<String>().unwrap_or_default();
        let (verb, allowed, what) = match (verb, &*word) {
            ("outcome", "hit" | "miss") => {
                (Verb::Outcome(word == "hit"), Moments::IN_DOUBT, "the outcome cannot be changed")
            }
            ("outcome", _) => return Err(value.not_a("\"hit\" or \"miss\"")),
            ("reroll", "attack") => (Verb::Reroll, Moments::IN_DOUBT, "the attack cannot be rolled again"),
            (_, "attack") => (Verb::Cancel, Moments::DECLARED, "the attack cannot be cancelled"),
            _ => return Err(value.not_a("\"attack\"")),
        };
        self.scope.require(allowed, what).map_err(|error| error.at(&value.key_place))?;
        Ok(verb)
    }
}
