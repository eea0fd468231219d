//! A day as a form: a party, and its fights and rests in order.

use maud::{Markup, html};

use super::{
    context::Screen,
    sides::{Side, side, squads, written},
};
use crate::{
    report::text::visible,
    scenario::{Node, quoted, toml_key},
    workbench::{
        edit::Edit,
        fields::{adder, label, list, members},
    },
};

const MOST_STEPS: usize = 30;

pub(super) fn are_played(screen: &Screen) -> bool {
    screen.schema["properties"].get("days").is_some()
}

pub(super) fn of_two_fights([party, foes]: &[Side; 2]) -> String {
    format!(
        "{{ party = {}, steps = [{{ foes = {foes} }}, {{ foes = {foes} }}] }}",
        written(party),
        foes = written(foes)
    )
}

pub(super) fn form(screen: &Screen, name: &str, day: &Node) -> Markup {
    let steps = members(day.get("steps"));
    // Puts a step in the place of the one `at`, or at the end, or with none takes that one out.
    let with = |at: usize, step: Option<String>| {
        let mut steps = Vec::from_iter(steps.iter().map(Node::to_string));
        steps.splice(at..steps.len().min(at + 1), step);
        Edit::set(&["days", name, "steps"], list(steps))
    };
    let with_foes = |at: usize, foes: &Side| {
        let others = steps[at].table().into_iter().flatten().filter(|(key, _)| *key != "foes");
        let others = String::from_iter(others.map(|(key, node)| format!(", {} = {node}", toml_key(key))));
        with(at, Some(format!("{{ foes = {}{others} }}", written(foes))))
    };
    let rests = screen.schema["properties"]["rests"]["properties"].as_object().into_iter().flatten();
    let rests =
        rests.map(|(rest, _)| (format!("Rest: {}", visible(rest)), format!("{{ rest = {} }}", quoted(rest))));
    let fights = screen.scenario.sheets().map(|foe| {
        (format!("Fight: {}", visible(&foe.name)), format!("{{ foes = [{}] }}", quoted(&foe.name)))
    });
    html! {
        (squads(screen, "party", &side(day.get("party")), &|party| Edit::set(&["days", name, "party"], written(party))))
        ol.steps {
            @for (at, step) in steps.iter().enumerate().take(MOST_STEPS) {
                li {
                    @if let Some(foes) = step.get("foes") {
                        (squads(screen, &format!("foes of step {}", at + 1), &side(Some(foes)), &|foes| with_foes(at, foes)))
                    } @else {
                        span { @for (key, node) in step.table().into_iter().flatten() {
                            (label(key)) ": " (visible(&node.read::<String>().unwrap_or_else(|_| node.to_string()))) " "
                        } }
                    }
                    button type="button" data-edits=(with(at, None).alone()) aria-label={ "Remove step " (at + 1) } { "×" }
                }
            }
        }
        (adder("Add a step", rests.chain(fights).map(|(words, step)| (words, with(steps.len(), Some(step)).alone()))))
    }
}
