//! Who fights whom, and who wins.

use maud::{Markup, html};
use serde_json::json;

use super::{
    context::{Screen, TRIALS, answer, command, hint},
    days, fighter,
    sides::{Side, side, squads, written},
};
use crate::{
    report::text::visible,
    workbench::{
        edit::Edit,
        fields::{Allowed, Field, list, members, new_entry},
    },
};

/// What the first two fighters' meeting is called once it is edited, in a file that has no fights.
const UNNAMED: &str = "duel";
const VIEWS: [(&str, &str); 3] = [("outcome", "Who wins"), ("replay", "Replay"), ("sheet", "Sheet")];

/// The fight or the day that is chosen.
fn chosen<'a>(screen: &'a Screen) -> Option<&'a str> {
    screen.one_of("fight", &[screen.ids("fights"), screen.ids("days")].concat())
}

fn is_day(screen: &Screen, name: &str) -> bool {
    !screen.ids("fights").contains(&name) && screen.ids("days").contains(&name)
}

fn arguments<'a>(screen: &'a Screen) -> Vec<&'a str> {
    [&*screen.work.name].into_iter().chain(chosen(screen)).collect()
}

pub(super) fn outcome(screen: &Screen) -> Markup {
    match chosen(screen) {
        Some(day) if is_day(screen, day) => {
            answer("outcome", "The day", &command("day", &[TRIALS], &arguments(screen)))
        }
        _ if !screen.scenario.has_fights() => hint("Add two fighters to see who wins."),
        _ => answer("outcome", "Who wins", &command("duel", &["--engine=auto", TRIALS], &arguments(screen))),
    }
}

pub(super) fn screen(screen: &Screen) -> [Markup; 2] {
    let view = screen.one_of("result", &VIEWS.map(|(view, _)| view)).unwrap_or_default();
    let seed = screen.chosen("seed").and_then(|seed| seed.parse::<u32>().ok()).map_or(1, u64::from);
    let answers = html! {
        div.toolbar {
            (screen.picker("Result", "result", view, VIEWS))
            @if view == "replay" {
                button type="button" data-choose=(json!({ "seed": (seed + 1).to_string() }).to_string()) { "Roll again" }
            }
        }
        @match (view, fighter::chosen(screen)) {
            ("replay", Some(_)) => { (answer("replay", "Replay", &command("replay", &[&format!("--seed={seed}")], &arguments(screen)))) }
            ("sheet", Some(sheet)) => { (answer("sheet", "Sheet", &command("sheet", &[], &[&screen.work.name, &sheet.name]))) }
            _ => { (outcome(screen)) }
        }
    };
    [html! { (card(screen)) (fighter::card(screen)) }, answers]
}

fn card(screen: &Screen) -> Markup {
    let fighters = Vec::from_iter(screen.scenario.sheets().take(2).map(|sheet| vec![(sheet.name, 1)]));
    let (Some(first), Some(second)) = (fighters.first(), fighters.last()) else { return html! {} };
    let name = chosen(screen).unwrap_or(UNNAMED);
    let all = [screen.ids("fights"), screen.ids("days")].concat();
    let section = if is_day(screen, name) { "days" } else { "fights" };
    let node = screen.scenario.root().get(section).and_then(|all| all.get(name));
    let sides = match members(node.and_then(|fight| fight.get("sides"))) {
        [first, second] => [side(Some(first)), side(Some(second))],
        _ => [first.clone(), second.clone()],
    };
    let change = |nth: usize, side: &Side| {
        let sides = sides.iter().enumerate().map(|(at, old)| written(if at == nth { side } else { old }));
        Edit::set(&["fights", name, "sides"], list(sides))
    };
    html! {
        section.card {
            h2 { "Sides" }
            @if all.len() > 1 { (screen.picker("Fight", "fight", name, all.iter().map(|name| (name, name)))) }
            @if let ("days", Some(day)) = (section, node) {
                (days::form(screen, name, day))
            } @else {
                (squads(screen, "first side", &sides[0], &|side| change(0, side)))
                p.against { "against" }
                (squads(screen, "second side", &sides[1], &|side| change(1, side)))
            }
            details {
                summary { "Other fights" @if days::are_played(screen) { " and days" } }
                @if let ("fights", Some(fight)) = (section, node) {
                    (Field { keys: &["fights", name, "distance"], name: "Distance at the start", value: fight.get("distance") }
                        .labelled(&Allowed::by(&screen.schema, &json!({ "type": "integer", "minimum": 0 }))))
                }
                (new_entry("fight", "fights", &format!("{{ sides = {} }}", list(sides.iter().map(written))), "fight"))
                @if days::are_played(screen) { (new_entry("day", "days", &days::of_two_fights(&sides), "fight")) }
                @if screen.owns(section, name) {
                    button.danger type="button" data-edits=(Edit::remove(&[section, name]).alone()) { "Remove " (visible(name)) }
                }
            }
        }
    }
}
