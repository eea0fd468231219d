//! A fighter's tactics and effects as forms. Each is a list of clauses: a few keys, and `when` they hold.

use maud::{Markup, html};

use super::context::Screen;
use crate::{
    scenario::{Node, Value, names::fold},
    systems::Sheet,
    workbench::{
        edit::{self, Edit},
        fields::{Allowed, Field, label, members},
    },
};

/// Each list's key, what one of its clauses is called, and how they are read.
pub(super) const LISTS: [(&str, &str, &str); 2] = [
    ("tactics", "tactic", "Each round, the first that holds is followed."),
    ("effects", "effect", "Each counts while it holds."),
];
const MOST_CLAUSES: usize = 30;
const WHEN: &str = "when";

/// Nothing if the game's fighters have no such list.
pub(super) fn form(screen: &Screen, sheet: &Sheet, (key, noun, reading): (&str, &str, &str)) -> Markup {
    let allowed = Allowed::by(&screen.schema, &screen.schema["definitions"]["fighters"]["properties"][key]);
    if allowed.keys.is_empty() {
        return html! {};
    }
    let given = sheet.node.get(key);
    let list = List { screen, keys: ["fighters", &sheet.name, key], noun, allowed };
    // An edit goes to the fighter's own table in the open file, and would hide a list that is written elsewhere.
    let is_here = |given: &Node| {
        let own =
            screen.scenario.root().get("fighters").and_then(|all| edit::get(all, &sheet.name)?.get(key));
        own.is_some() && given.place.source.name == screen.work.name
    };
    let clauses = members(given);
    html! {
        details {
            summary { (label(key)) @if !clauses.is_empty() { " (" (clauses.len()) ")" } }
            @match given {
                Some(given) if !is_here(given) => {
                    p.empty { "These come from another fighter or file. Change them there." }
                }
                Some(Node { value: Value::Text(word), .. }) => {
                    button.chip type="button" data-edits=(Edit::remove(&list.keys).alone())
                        aria-label={ "Remove " (label(word)) " " (key) } { (label(word)) }
                }
                _ => {
                    p.reading { (reading) " With no When, it always holds." }
                    ol.steps {
                        @for (index, clause) in clauses.iter().enumerate().take(MOST_CLAUSES) { (list.clause(index, Some(clause))) }
                        @if clauses.len() < MOST_CLAUSES { (list.clause(clauses.len(), None)) }
                    }
                }
            }
        }
    }
}

struct List<'a> {
    screen: &'a Screen<'a>,
    keys: [&'a str; 3],
    noun: &'a str,
    allowed: Allowed<'a>,
}

impl List<'_> {
    /// The menu only shows a key's field. The key is written once it has a value, so the scenario stays sound.
    fn clause(&self, index: usize, clause: Option<&Node>) -> Markup {
        let (schema, index_key) = (&self.screen.schema, edit::index_key(index));
        let keys = [self.keys[0], self.keys[1], self.keys[2], &index_key];
        let (name, choice) = (format!("{} {}", self.noun, index + 1), keys.join("."));
        let given = |key: &str| clause.and_then(|clause| edit::get(clause, key));

        let mut all = self.allowed.keys.clone();
        let mut seen = std::collections::HashSet::new();
        // A clause cannot start with its condition, which alone would do nothing.
        all.retain(|(key, _)| seen.insert(fold(key)) && (*key != WHEN || clause.is_some()));
        all.sort_by_key(|(key, _)| *key != WHEN);
        let (shown, mut others): (Vec<_>, Vec<_>) = all.into_iter().partition(|&(key, _)| {
            key == WHEN || given(key).is_some() || Some(key) == self.screen.chosen(&choice)
        });
        others.retain(|(_, part)| !Allowed::by(schema, part).is_nested());
        html! {
            li {
                div.fields role="group" aria-label=(label(&name)) {
                    @for (key, part) in shown {
                        (Field { keys: &[&keys[..], &[key]].concat(), name: &label(key), value: given(key) }
                            .labelled(&Allowed::by(schema, part)))
                    }
                    select.add data-choice=(choice) aria-label={ "Add to " (name) } {
                        option value="" selected { "Add…" }
                        @for (key, _) in others { option value=(key) { (label(key)) } }
                    }
                }
                @if clause.is_some() {
                    button type="button" data-edits=(Edit::remove(&keys).alone()) aria-label={ "Remove " (name) } { "×" }
                }
            }
        }
    }
}
