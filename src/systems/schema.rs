//! The JSON Schema of each game's scenarios. A file's `system` may come from `extends`, so one could not serve all.

use serde_json::Value;

use super::{System, scenario::game_called};
use crate::{
    engine::targeting::Targeting,
    error::{Place, Result},
    scenario::{
        Node,
        schema::{Outline, Shape, TARGETING, shape},
        shelf::Shelf,
    },
};

shape!(Targeting => Shape::words(["focus", "spread", "weakest", "random"]));

pub(crate) fn schema(system: &str) -> Result<Value> {
    let (game, fighters) = (game_called(system)?, Shelf::gather("fighters", "fighter", None, None)?);
    let system = (game.read)(&Node::empty(&Place::whole("", "")), &fighters)?;
    Ok(outline(game.name, &*system, &fighters))
}

#[cfg(any(feature = "report", target_family = "wasm"))]
impl super::Scenario {
    /// The same with this scenario's own entries and stats.
    pub(crate) fn schema(&self) -> Value {
        let name = self.root().get("system").and_then(|name| name.read::<String>().ok());
        let game = name.and_then(|name| game_called(&name).ok()).unwrap_or(&super::scenario::SYSTEMS[0]);
        let nobody = Shelf::gather("fighters", "fighter", None, None).expect("an empty shelf is sound");
        outline(game.name, self.system(), &nobody)
    }
}

fn outline(game: &str, system: &dyn System, fighters: &Shelf<()>) -> Value {
    Outline::whole(game, fighters, |outline| {
        outline.define(TARGETING, Shape::of::<Targeting>());
        system.outline(outline).offering(|key| system.ids_for(key))
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::json;

    use super::*;
    use crate::{
        scenario::names::fold,
        systems::{Scenario, scenario::SYSTEMS},
    };

    /// Like no name, so that the reader lists all that it knows.
    const ODD: &str = "§§§";

    /// Puts a value at some place in a file.
    type Wrap<'a> = &'a dyn Fn(Value) -> Value;

    /// For each closed table or list of words, a file with an odd key or word there, and what the schema allows.
    fn probes(whole: &Value, shape: &Value, wrap: Wrap, found: &mut Vec<(Value, Vec<String>)>) {
        if let Some(link) = shape["$ref"].as_str() {
            return probes(whole, whole.pointer(&link[1..]).unwrap(), wrap, found);
        }
        for form in shape["anyOf"].as_array().into_iter().flatten() {
            probes(whole, form, wrap, found);
        }
        let words = shape["enum"].as_array().into_iter().flatten();
        let words = words.chain(
            shape["oneOf"]
                .as_array()
                .into_iter()
                .flatten()
                .flat_map(|form| form["enum"].as_array().into_iter().flatten().chain(form.get("const"))),
        );
        let words = Vec::from_iter(words.filter_map(Value::as_str).map(String::from));
        found.extend((!words.is_empty()).then(|| (wrap(ODD.into()), words)));
        if let Some(item) = shape.get("items") {
            let count = shape["minItems"].as_u64().unwrap_or(1) as usize;
            probes(whole, item, &|value| wrap(vec![value; count].into()), found);
        }
        let keys = shape["properties"].as_object().cloned().unwrap_or_default();
        let mut enter = |key: &str, shape| probes(whole, shape, &|value| wrap(json!({ key: value })), found);
        match &shape["additionalProperties"] {
            Value::Bool(false) => {
                keys.iter().for_each(|(key, shape)| enter(key, shape));
                found.push((wrap(json!({ ODD: 1 })), keys.keys().cloned().collect()));
            }
            // A built-in entry has all the keys that it needs.
            entry if entry.get("$ref").is_some() => enter(keys.keys().next().map_or("own", |id| id), entry),
            entry if entry.is_object() => enter("own", entry),
            _ => {}
        }
    }

    #[test]
    fn the_schema_and_the_reader_know_the_same_keys_and_words() {
        for game in SYSTEMS {
            let (whole, mut found) = (schema(game.name).unwrap(), Vec::new());
            probes(&whole, &whole, &|value| value, &mut found);
            let mut compared = 0;
            for (file, allowed) in found {
                let needed = if game.name == "custom" {
                    "rules = { attack = 1, defense = 1, hit_points = 1 }"
                } else {
                    ""
                };
                let mut root = Node::parse("base", &format!("system = '{}'\n{needed}", game.name)).unwrap();
                root.overlay(Node::parse("probe", &toml::to_string(&file).unwrap()).unwrap());
                let message =
                    Scenario::read(root.into()).err().map(|error| error.to_string()).unwrap_or_default();
                let told = message
                    .split_once(&format!("`{ODD}`"))
                    .and_then(|(_, rest)| rest.split_once("choose from: "));
                let Some((_, known)) = told.filter(|_| file.get("system").is_none()) else { continue };
                let mut known = BTreeSet::from_iter(known.lines().next().unwrap().split(", ").map(fold));
                let allowed = BTreeSet::from_iter(allowed.iter().map(|word| fold(word)));
                if file.get(ODD).is_some() {
                    // These are taken off as a file is loaded.
                    known.extend(["format", "extends", "spreadsheets"].map(String::from));
                }
                let is_cut_short = known.remove("…");
                assert!(
                    known == allowed || is_cut_short && known.is_subset(&allowed),
                    "{file}: {known:?} {allowed:?}"
                );
                compared += 1;
            }
            assert!(compared > 20, "{}: {compared}", game.name);
        }
    }
}
