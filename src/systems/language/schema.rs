//! The keys of the rule language, for an editor.

use super::{
    Language, Terms,
    rests::{REST_RULE_KEYS, RestKeys},
    rule::{ActionKeys, CommonKeys},
    terms::{ConditionKeys, CounterKeys, TestKeys},
    verbs::VERBS,
};
use crate::{
    engine::program::Moment,
    scenario::{
        Node,
        schema::{Outline, Shape},
    },
};

/// Of a step, or a list of them. Rows of a table can have any number for a key.
fn steps() -> Shape {
    let any = Shape::of::<Node>();
    let keys = VERBS.iter().flat_map(|(verb, keys)| keys.iter().chain([verb])).chain(&["when"]);
    Shape::table().with(keys, &any).with_others(&any).many()
}

fn with_trigger(keys: Shape) -> Shape {
    keys.with(["on"], &Shape::words(Moment::NAMES.map(|moment| moment.0)).many())
        .with(["do"], &steps())
        .with(["when", "uses"], &Shape::formula())
        .with(["spend"], &Shape::of::<Node>())
        .with(["per"], &Shape::of::<crate::engine::program::Renewal>())
        .with(["order"], &Shape::of::<i64>())
        .with(["even_if_down"], &Shape::of::<bool>())
        .with(["name"], &Shape::text())
}

/// Adds what an effect can say in the rule language.
pub(in crate::systems) fn effect_keys(keys: Shape) -> Shape {
    let any = Shape::of::<Node>();
    with_trigger(keys).with(super::rule::TRAIT_KEYS, &any)
}

pub(in crate::systems) fn condition_keys(effect: Shape) -> Shape {
    effect.with(Shape::of::<ConditionKeys>().keys(), &Shape::of::<Node>())
}

pub(in crate::systems) fn rules_keys(keys: Shape) -> Shape {
    keys.with(["actions", "most_wounds", "beaten_when"], &Shape::formula())
        .with(["initiative_once"], &Shape::of::<bool>())
        .with(["damage_types"], &Shape::text().many())
}

pub(in crate::systems) fn sheet_keys(keys: Shape, terms: &Terms) -> Shape {
    let number = Shape::of::<i64>();
    keys.with(["counters"], &Shape::table().with(terms.counters.ids(), &number).with_others(&number))
}

pub(in crate::systems) fn tactics_line(keys: Shape) -> Shape {
    keys.with(["action"], &Shape::text())
}

impl<G> Language<G> {
    /// All the sections but `conditions`, which have the game's own effects.
    pub fn outline(&self, terms: &Terms, rest_keys: &[&str], outline: &mut Outline) {
        let rest = Shape::of::<RestKeys>().with(REST_RULE_KEYS.iter().chain(rest_keys), &Shape::of::<Node>());
        outline.shelf(&terms.rests, rest.with(["do"], &steps()));
        outline.shelf(&terms.counters, Shape::of::<CounterKeys>());
        outline.shelf(&terms.tests, Shape::of::<TestKeys>());
        outline.shelf(&self.triggers, with_trigger(Shape::table()));
        let action = Shape::of::<ActionKeys>().with(Shape::of::<CommonKeys>().keys(), &Shape::of::<Node>());
        outline.shelf(&self.actions, action.with(["do"], &steps()));
    }
}
