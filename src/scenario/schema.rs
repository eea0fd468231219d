//! The JSON Schema of a scenario file, made from the types that read it.

use indexmap::IndexMap;
use serde_json::Value;

pub(crate) use super::shape::{Shape, TARGETING, shape};
use super::{
    Many, Node, Within,
    checks::{self, Check, Entrants},
    fights::{Counted, Sides, Squad},
    files::FORMAT,
    gauntlet::{Situation, Situations},
    provenance::Provenance,
    questions::{Questions, TnText},
    shape::CHANGES,
    shelf::Shelf,
    spreadsheet::SheetSettings,
    variation::Variations,
};

shape!(Check => Shape::of::<checks::Keys>());
shape!(super::days::Step => Shape::of::<super::days::StepKeys>());
shape!(Entrants => Shape::text().many());
shape!(Squad => Shape::text().or(Shape::of::<Counted>()));
shape!(Sides => Shape::of::<[Many<Squad>; 2]>());
shape!(TnText => Shape::text().or(Shape::of::<Many<i64>>()));
shape!(Variations => Shape::table().with_others(&Shape::of::<Node>()));
shape!(Situations => {
    Shape::words(["default"]).or(Shape::of::<IndexMap<String, IndexMap<String, Situation>>>())
});

/// One game's schema, as it is put together.
pub(crate) struct Outline {
    sections: Vec<(&'static str, Shape)>,
    definitions: serde_json::Map<String, Value>,
}

impl Outline {
    /// `game` adds its sections, and gives the keys of a fighter's sheet.
    pub fn whole(system: &str, fighters: &Shelf<()>, game: impl FnOnce(&mut Self) -> Shape) -> Value {
        let mut outline = Self { sections: Vec::new(), definitions: serde_json::Map::new() };
        let sheet = game(&mut outline);
        outline.define(CHANGES, Shape::table().with(sheet.keys(), &Shape::of::<Node>()));
        outline.shelf(fighters, sheet);

        let files = Shape::text().or(Shape::of::<SheetSettings>()).many();
        let top = Shape::of::<Questions>()
            .with(["format"], &Shape::of::<Within<FORMAT, FORMAT>>())
            .with(["system"], &Shape::words([system]))
            .with(["extends"], &Shape::text().many())
            .with(["spreadsheets"], &Shape::table().with_others(&files));
        let Shape(mut top) = outline.sections.iter().fold(top, |top, (name, shape)| top.with([name], shape));
        top["$schema"] = "http://json-schema.org/draft-07/schema#".into();
        top["title"] = format!("A Duelwright scenario for the system {system}").into();
        top["definitions"] = outline.definitions.into();
        top
    }

    /// Writes a large shape once, and gives what stands for it.
    pub fn define(&mut self, name: &str, shape: Shape) -> Shape {
        self.definitions.insert(name.into(), shape.0);
        Shape::link(name)
    }

    pub fn rules(&mut self, keys: Shape) {
        self.sections.push(("rules", keys));
    }

    /// A section whose entries have these keys, and those of every entry.
    pub fn shelf<T>(&mut self, shelf: &Shelf<T>, keys: Shape) {
        self.shelf_of(shelf, Self::entry(shelf, keys));
    }

    /// The same for entries of any shape.
    pub fn shelf_of<T>(&mut self, shelf: &Shelf<T>, entry: Shape) {
        let entry = self.define(shelf.section, entry);
        self.sections.push((shelf.section, Shape::table().with(shelf.ids(), &entry).with_others(&entry)));
    }

    pub fn entry<T>(shelf: &Shelf<T>, keys: Shape) -> Shape {
        keys.with(["name", "note", "like"], &Shape::text())
            .with(["also_called"], &Shape::text().many())
            .with([Provenance::KEY], &Shape::of::<Provenance>())
            .offering(|key| shelf.ids().filter(|_| key == "like").map(String::from).collect())
    }
}
