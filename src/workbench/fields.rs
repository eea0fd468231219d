//! A form's control for any key of a scenario, chosen by what the game's JSON Schema allows there.

use indexmap::IndexSet;
use maud::{Markup, html};
use serde_json::{Value as Json, json};

use super::{edit::Edit, limits::MOST};
use crate::{
    report::text::visible,
    scenario::{Node, Value, names, quoted, spreadsheet::cell},
};

/// `second_weapon` as "Second weapon".
pub(super) fn label(key: &str) -> String {
    let words = visible(&key.replace(['_', '-'], " "));
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The members of a list, for which one value can stand.
pub(super) fn members(node: Option<&Node>) -> &[Node] {
    match node {
        Some(Node { value: Value::List(members), .. }) => members,
        one => one.map_or(&[], std::slice::from_ref),
    }
}

pub(super) fn list(members: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(members).join(", "))
}

/// All that a part of the schema allows.
#[derive(Default)]
pub(super) struct Allowed<'a> {
    pub words: IndexSet<&'a str>,
    types: IndexSet<&'a str>,
    /// Some text is allowed that is not among the words.
    is_open: bool,
    range: [Option<i64>; 2],
    pub keys: Vec<(&'a str, &'a Json)>,
}

impl<'a> Allowed<'a> {
    pub fn by(schema: &'a Json, part: &'a Json) -> Self {
        let mut allowed = Self::default();
        allowed.add(schema, part, 0);
        allowed
    }

    fn add(&mut self, schema: &'a Json, part: &'a Json, depth: usize) {
        let each = |key: &str| match &part[key] {
            Json::Array(all) => &all[..],
            Json::Null => &[],
            one => std::slice::from_ref(one),
        };
        let linked = part["$ref"].as_str().and_then(|link| schema.pointer(&link[1..]));
        // A definition can hold itself.
        for inner in
            each("anyOf").iter().chain(each("oneOf")).chain(each("items")).chain(linked).filter(|_| depth < 8)
        {
            self.add(schema, inner, depth + 1);
        }
        let words = Vec::from_iter(each("enum").iter().chain(each("const")).filter_map(Json::as_str));
        self.is_open |= words.is_empty() && each("type").iter().any(|kind| kind == "string");
        self.words.extend(words);
        self.types.extend(each("type").iter().filter_map(Json::as_str).filter(|&kind| kind != "null"));
        self.range = [self.range[0].or(part["minimum"].as_i64()), self.range[1].or(part["maximum"].as_i64())];
        self.keys
            .extend(part["properties"].as_object().into_iter().flatten().map(|(key, part)| (&**key, part)));
    }

    pub fn is_only(&self, kind: &str) -> bool {
        self.types.len() == 1 && self.types.contains(kind)
    }

    /// A list of words, each of which can be added or taken away.
    pub fn is_a_set(&self) -> bool {
        self.types.contains("array") && self.words.len() > 1
    }

    /// Rules and the like, which are easier to write as text.
    pub fn is_nested(&self) -> bool {
        self.types.contains("object")
            && self.words.len() <= 1
            && !self.is_open
            && !self.types.contains("integer")
    }
}

/// Where a control writes, and what a screen reader calls it.
pub(super) struct Field<'a> {
    pub keys: &'a [&'a str],
    pub name: &'a str,
    pub value: Option<&'a Node>,
}

impl Field<'_> {
    fn written(&self) -> String {
        self.value.map_or(String::new(), |value| cell::write(self.keys[self.keys.len() - 1], value))
    }

    pub fn labelled(&self, allowed: &Allowed) -> Markup {
        html! {
            @if allowed.is_a_set() {
                div.field.set role="group" aria-label=(self.name) { span { (self.name) } (self.set(allowed)) }
            } @else {
                label.field { span { (self.name) } (self.control(allowed)) }
            }
        }
    }

    pub fn control(&self, allowed: &Allowed) -> Markup {
        let (keys, value) = (json!(self.keys).to_string(), self.value.map(|node| &node.value));
        match value {
            None | Some(Value::Switch(_)) if allowed.is_only("boolean") => html! {
                input type="checkbox" role="switch" data-keys=(keys) aria-label=(self.name)
                    checked[matches!(value, Some(Value::Switch(true)))];
            },
            None | Some(Value::Text(_)) if allowed.words.len() > 1 && !allowed.types.contains("integer") => {
                self.menu(allowed)
            }
            None | Some(Value::Integer(_)) if allowed.is_only("integer") => self.number(allowed),
            Some(Value::Integer(_)) if self.keys.len() > 3 => self.number(allowed),
            _ => self.text(),
        }
    }

    pub fn text(&self) -> Markup {
        html! {
            input type="text" data-keys=(json!(self.keys).to_string()) aria-label=(self.name) value=(self.written())
                spellcheck="false" autocomplete="off" autocapitalize="off";
        }
    }

    fn number(&self, allowed: &Allowed) -> Markup {
        html! {
            input type="number" data-keys=(json!(self.keys).to_string()) aria-label=(self.name) value=(self.written())
                min=[allowed.range[0]] max=[allowed.range[1]];
        }
    }

    fn menu(&self, allowed: &Allowed) -> Markup {
        let now = self.value.and_then(|node| node.read::<String>().ok());
        let words = Vec::from_iter(allowed.words.iter().copied().take(MOST));
        let at = now.as_ref().and_then(|now| names::position(now, words.iter().copied()));
        let set = |word: &str| Edit::set(self.keys, quoted(word)).alone();
        html! {
            select data-edit aria-label=(self.name) {
                option value=(Edit::remove(self.keys).alone()) selected[now.is_none()] { "–" }
                @if let (Some(now), None) = (&now, at) { option value=(set(now)) selected { (label(now)) } }
                @for (nth, word) in words.iter().enumerate() {
                    option value=(set(word)) selected[at == Some(nth)] { (label(word)) }
                }
            }
        }
    }

    fn set(&self, allowed: &Allowed) -> Markup {
        let members = members(self.value);
        let name = |member: &Node| {
            member.get("name").unwrap_or(member).read::<String>().unwrap_or_else(|_| member.to_string())
        };
        let without = |gone: usize| {
            let kept = members.iter().enumerate().filter(|&(at, _)| at != gone);
            Edit::set(self.keys, list(kept.map(|(_, member)| member.to_string()))).alone()
        };
        let with = |word: &str| {
            Edit::set(self.keys, list(members.iter().map(Node::to_string).chain([quoted(word)]))).alone()
        };
        html! {
            div.chips {
                @for (at, member) in members.iter().enumerate().take(MOST) {
                    button.chip type="button" data-edits=(without(at)) aria-label={ "Remove " (label(&name(member))) } {
                        (label(&name(member)))
                    }
                }
                (adder(&format!("Add to {}", self.name), allowed.words.iter().map(|word| (label(word), with(word)))))
            }
        }
    }
}

/// A menu of things to add, each with its edits.
pub(super) fn adder(name: &str, options: impl Iterator<Item = (String, String)>) -> Markup {
    html! {
        select.add data-edit aria-label=(name) {
            option value="" selected { "Add…" }
            @for (words, edits) in options.take(MOST) { option value=(edits) { (words) } }
        }
    }
}

/// Makes an entry under the name that is typed, and then chooses it.
pub(super) fn new_entry(what: &str, section: &str, toml: &str, choice: &str) -> Markup {
    html! {
        form.new data-section=(section) data-toml=(toml) data-chooses=(choice) {
            input type="text" name="entry" required placeholder={ "New " (what) } aria-label={ "Name of a new " (what) } autocomplete="off";
            button aria-label={ "Add the " (what) } { "Add" }
        }
    }
}
