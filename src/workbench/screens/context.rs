//! What every tab is drawn from, and the parts that they all use.

use std::collections::BTreeMap;

use maud::{Markup, html};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    report::text::visible,
    systems::Scenario,
    workbench::{limits::MOST, work::Work},
};

/// Enough for an interval of a third of a point, and few enough to follow each edit.
pub(super) const TRIALS: &str = "--trials=100000";

/// What the designer has chosen to look at.
#[derive(Deserialize)]
pub(in crate::workbench) struct Choices(BTreeMap<String, String>);

pub(super) struct Screen<'a> {
    pub work: &'a Work,
    pub choices: &'a Choices,
    pub scenario: &'a Scenario,
    pub schema: Value,
}

impl Screen<'_> {
    pub fn chosen(&self, choice: &str) -> Option<&str> {
        self.choices.0.get(choice).map(String::as_str)
    }

    /// The one that is chosen, or else the first.
    pub fn one_of<'b>(&self, choice: &str, all: &[&'b str]) -> Option<&'b str> {
        all.iter().find(|&&each| Some(each) == self.chosen(choice)).or(all.first()).copied()
    }

    pub fn ids(&self, section: &str) -> Vec<&str> {
        let entries = self.scenario.root().get(section).and_then(|entries| entries.table().ok());
        entries.into_iter().flat_map(|entries| entries.keys()).map(String::as_str).take(MOST).collect()
    }

    /// Whether the file that is being edited is the one that has this entry.
    pub fn owns(&self, section: &str, id: &str) -> bool {
        let entry = self.scenario.root().get(section).and_then(|entries| entries.get(id));
        entry.is_some_and(|entry| entry.key_place.source.name == self.work.name)
    }

    /// A row of buttons, of which one is pressed. Each is its value and its words.
    pub fn picker(
        &self,
        name: &str,
        choice: &str,
        now: &str,
        all: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Markup {
        html! {
            div.picker role="group" aria-label=(name) {
                @for (value, words) in all {
                    button type="button" aria-pressed=(value.as_ref() == now)
                        data-choose=(json!({ choice: value.as_ref() }).to_string()) { (visible(words.as_ref())) }
                }
            }
        }
    }
}

/// The words of a command. Nothing among its `arguments` can pass for a flag.
pub(super) fn command(name: &str, flags: &[&str], arguments: &[&str]) -> String {
    json!([&[name], flags, &["--"], arguments].concat()).to_string()
}

pub(super) fn answer(id: &str, title: &str, command: &str) -> Markup {
    html! { section.answer id=(id) aria-label=(title) data-ask=(command) {} }
}

pub(super) fn hint(words: &str) -> Markup {
    html! { p.empty { (words) } }
}
