//! One side of a fight, or the party of a day, as a form.

use maud::{Markup, html};

use super::context::Screen;
use crate::{
    report::text::visible,
    scenario::{Node, questions::Squad, quoted},
    workbench::{
        edit::Edit,
        fields::{adder, list, members},
        limits::MOST,
    },
};

/// Fighters, each with how many of them there are.
pub(super) type Side = Vec<(String, usize)>;

pub(super) fn side(node: Option<&Node>) -> Side {
    let mut side = Side::new();
    for squad in members(node).iter().filter_map(|squad| squad.read::<Squad>().ok()) {
        match side.last_mut() {
            Some((last, count)) if *last == squad.fighter.value => *count += squad.count,
            _ => side.push((squad.fighter.value, squad.count)),
        }
    }
    side
}

pub(super) fn written(side: &Side) -> String {
    list(side.iter().filter(|(_, count)| *count > 0).map(|(name, count)| match count {
        1 => quoted(name),
        _ => format!("{{ fighter = {}, count = {count} }}", quoted(name)),
    }))
}

/// `change` gives the edit that puts another side in this one's place.
pub(super) fn squads(screen: &Screen, what: &str, side: &Side, change: &dyn Fn(&Side) -> Edit) -> Markup {
    let fighters = Vec::from_iter(screen.scenario.sheets().take(MOST).map(|sheet| sheet.name));
    let with = |at: usize, name: &str, count: usize| {
        let mut side = side.clone();
        side.splice(at..side.len().min(at + 1), [(name.to_owned(), count)]);
        change(&side).alone()
    };
    let size: usize = side.iter().map(|(_, count)| count).sum();
    html! {
        div.side role="group" aria-label=(what) {
            @for (at, (name, count)) in side.iter().enumerate().take(20) {
                div.squad {
                    select data-edit aria-label={ "Fighter " (at + 1) ", " (what) } {
                        @if !fighters.contains(name) { option value="" selected { (visible(name)) } }
                        @for other in &fighters { option value=(with(at, other, *count)) selected[other == name] { (visible(other)) } }
                    }
                    button type="button" data-edits=(with(at, name, count - 1)) disabled[size == 1]
                        aria-label={ "One " (visible(name)) " fewer, " (what) } { "−" }
                    span.count { (count) }
                    button type="button" data-edits=(with(at, name, count + 1))
                        aria-label={ "One " (visible(name)) " more, " (what) } { "+" }
                }
            }
            (adder(&format!("Add to the {what}"), fighters.iter().map(|name| (visible(name), with(side.len(), name, 1)))))
        }
    }
}
