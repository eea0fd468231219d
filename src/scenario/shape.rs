//! The parts from which a JSON Schema is put together.

use schemars::{
    JsonSchema, Schema, SchemaGenerator, generate::SchemaSettings, transform::RecursiveTransform,
};
use serde_json::{Value, json};

use super::{Many, Node, Spanned, Within, names::Named};

/// What one value may look like.
#[derive(Clone)]
pub(crate) struct Shape(pub(super) Value);

impl Shape {
    pub fn of<T: JsonSchema>() -> Self {
        let mut settings = SchemaSettings::draft07().with_transform(RecursiveTransform(as_it_is_read));
        (settings.inline_subschemas, settings.meta_schema) = (true, None);
        Self(settings.into_generator().into_root_schema_for::<T>().into())
    }

    /// Stands for a shape that is written once, under `definitions`.
    pub(super) fn link(name: &str) -> Self {
        Self(json!({ "$ref": format!("#/definitions/{name}") }))
    }

    pub fn text() -> Self {
        Self::of::<String>()
    }

    pub fn formula() -> Self {
        Self(json!({ "type": ["string", "integer", "boolean"] }))
    }

    pub fn words<W: ToString>(words: impl IntoIterator<Item = W>) -> Self {
        Self(
            json!({ "type": "string", "enum": Vec::from_iter(words.into_iter().map(|word| word.to_string())) }),
        )
    }

    /// A table that has no keys yet, and takes none but those that it is given.
    pub fn table() -> Self {
        Self(json!({ "type": "object", "properties": {}, "additionalProperties": false }))
    }

    pub fn with<K: AsRef<str>>(mut self, keys: impl IntoIterator<Item = K>, value: &Self) -> Self {
        keys.into_iter().for_each(|key| self.0["properties"][key.as_ref()] = value.0.clone());
        self
    }

    /// For the keys that the designer names.
    pub fn with_others(mut self, value: &Self) -> Self {
        self.0["additionalProperties"] = value.0.clone();
        self
    }

    pub fn or(self, other: Self) -> Self {
        Self(json!({ "anyOf": [self.0, other.0] }))
    }

    /// A list, or one value that stands for a list of one.
    pub fn many(self) -> Self {
        let list = Self(json!({ "type": "array", "items": self.0 }));
        self.or(list)
    }

    /// Offers the `ids` of each key beside whatever it takes already, as a file may add its own.
    pub fn offering(mut self, ids: impl Fn(&str) -> Vec<String>) -> Self {
        for (key, value) in self.0["properties"].as_object_mut().into_iter().flatten() {
            let Some(ids) = Some(ids(key)).filter(|ids| !ids.is_empty()).map(Self::words) else { continue };
            let takes_a_list =
                value["anyOf"].as_array().into_iter().flatten().any(|form| form["type"] == "array");
            *value = if takes_a_list { ids.many() } else { ids }.or(Self(value.take())).0;
        }
        self
    }

    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.0["properties"].as_object().into_iter().flat_map(|keys| keys.keys())
    }
}

impl From<Shape> for Schema {
    fn from(shape: Shape) -> Self {
        shape.0.try_into().expect("a shape is a schema")
    }
}

impl From<Schema> for Shape {
    fn from(schema: Schema) -> Self {
        Self(schema.into())
    }
}

/// No key is needed, since it may come from `extends`, `like` or the rulebook, and no unknown one is taken.
fn as_it_is_read(schema: &mut Schema) {
    // The last three are words for programmers.
    for key in ["required", "title", "description", "format"] {
        schema.remove(key);
    }
    if schema.get("type").is_some_and(|kind| kind == "object" || kind[0] == "object") {
        schema.ensure_object().entry("additionalProperties").or_insert(false.into());
    }
}

/// Gives the shape of a type that reads itself from a node.
macro_rules! shape {
    ([$($generics:tt)*] $type:ty => $shape:expr) => {
        impl<$($generics)*> schemars::JsonSchema for $type {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                $shape.into()
            }
        }
    };
    ($type:ty => $shape:expr) => {
        shape!([] $type => $shape);
    };
}
pub(crate) use shape;

shape!([const LEAST: i64, const MOST: i64] Within<LEAST, MOST> => {
    Shape(json!({ "type": "integer", "minimum": LEAST, "maximum": MOST }))
});
shape!([T: JsonSchema] Spanned<T> => Shape::of::<T>());
shape!([T: JsonSchema] Many<T> => Shape::of::<T>().many());
shape!([T: JsonSchema] Named<T> => Shape::table().with_others(&Shape::of::<T>()));
shape!(Node => Shape(json!({})));

/// The keys of a sheet that a situation changes, where any may be `"none"`.
pub(super) const CHANGES: &str = "changes-to-a-sheet";
/// The engines have the list, so a game's outline defines it.
pub(crate) const TARGETING: &str = "targeting";

pub(super) fn changes_to_a_sheet(_: &mut SchemaGenerator) -> Schema {
    Shape::link(CHANGES).into()
}

pub(super) fn dice(_: &mut SchemaGenerator) -> Schema {
    Shape::table().with_others(&Shape::text().or(Shape::of::<i64>()).many()).into()
}

pub(super) fn targetings(_: &mut SchemaGenerator) -> Schema {
    Shape::link(TARGETING).many().into()
}
