//! One fighter's sheet as a form, with its points and what is not legal in it.

use maud::{Markup, html};

use super::{clauses, context::Screen};
use crate::{
    report::text::visible,
    scenario::{Node, Value, names::fold, shelf::COMMON_KEYS},
    systems::{Account, Sheet},
    workbench::{
        edit::{self, Edit},
        fields::{Allowed, Field, adder, label, new_entry},
        limits::MOST,
    },
};

/// The keys that stand in plain sight, if the game has them. The others are under "More".
const FIRST: [&str; 7] = ["weapon", "shield", "race", "class", "armor", "advantages", "features"];
/// A table of no more figures than this shows them all. A longer one shows those that the fighter has.
const FEW: usize = 10;

pub(super) fn chosen(screen: &Screen) -> Option<Sheet> {
    let sheets = || screen.scenario.sheets();
    sheets().find(|sheet| Some(&*sheet.name) == screen.chosen("fighter")).or_else(|| sheets().next())
}

pub(super) fn card(screen: &Screen) -> Markup {
    let sheet = chosen(screen);
    let names = screen.scenario.sheets().take(MOST).map(|sheet| (sheet.name.clone(), sheet.name));
    let copy = sheet.as_ref().map_or("{}".into(), |sheet| {
        let mut copy = sheet.node.clone();
        COMMON_KEYS.iter().for_each(|key| _ = copy.remove(key));
        copy.to_string()
    });
    html! {
        section.card {
            h2 { "Fighters" }
            @if let Some(sheet) = &sheet {
                (screen.picker("Fighter", "fighter", &sheet.name, names))
                @if let Ok(account) = screen.scenario.system().account(sheet) { (points(&account)) }
                (form(screen, sheet))
            }
            (new_entry("fighter", "fighters", &copy, "fighter"))
        }
    }
}

fn points(account: &Account) -> Markup {
    let (spent, allowed, is_legal) =
        (account.points_spent, account.points_allowed, account.problems.is_empty());
    html! {
        div.points.illegal[!is_legal] {
            p {
                @if allowed > 0 { span { strong { (spent) } " of " (allowed) " points" } }
                span class={ "verdict " (if is_legal { "fair" } else { "overpriced" }) } {
                    (if is_legal { "Legal" } else { "Not legal" })
                }
            }
            @if allowed > 0 {
                div.bar aria-hidden="true" { span style={ "width:" ((100 * spent / allowed).clamp(0, 100)) "%" } {} }
            }
            @if !is_legal { ul { @for problem in &account.problems { li { (visible(problem)) } } } }
        }
    }
}

fn form(screen: &Screen, sheet: &Sheet) -> Markup {
    let schema = &screen.schema;
    let keys = Allowed::by(schema, &schema["definitions"]["fighters"]).keys.into_iter();
    let keys = keys
        .filter(|(key, _)| !COMMON_KEYS.contains(key))
        .map(|(key, part)| (key, Allowed::by(schema, part)));
    let (tables, keys): (Vec<_>, Vec<_>) = keys.partition(|(_, allowed)| allowed.is_only("object"));
    let field = |(key, allowed): &(&str, Allowed)| {
        Field { keys: &["fighters", &sheet.name, key], name: &label(key), value: sheet.node.get(key) }
            .labelled(allowed)
    };
    html! {
        @for (key, allowed) in tables.iter().filter(|(_, allowed)| !allowed.keys.is_empty()) {
            (figures(screen, sheet, key, allowed))
        }
        div.fields { @for each in FIRST.iter().filter_map(|first| keys.iter().find(|(key, _)| key == first)) { (field(each)) } }
        @for list in clauses::LISTS { (clauses::form(screen, sheet, list)) }
        details {
            summary { "More" }
            div.fields {
                @for each in keys.iter().filter(|(key, allowed)| !FIRST.contains(key) && !allowed.is_nested()) { (field(each)) }
            }
            @if screen.owns("fighters", &sheet.name) {
                button.danger type="button" data-edits=(Edit::remove(&["fighters", &sheet.name]).alone()) {
                    "Remove " (visible(&sheet.name))
                }
            }
        }
    }
}

/// Traits, skills and the like.
fn figures(screen: &Screen, sheet: &Sheet, table: &str, allowed: &Allowed) -> Markup {
    let mut all = allowed.keys.clone();
    // The schema offers some keys in several spellings.
    let mut seen = std::collections::HashSet::new();
    all.retain(|(key, _)| seen.insert(fold(key)));
    let given = |key: &str| sheet.node.get(table).and_then(|table| edit::get(table, key));
    let is_short = all.len() <= FEW;
    let (shown, others): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|(key, _)| is_short || given(key).is_some());
    let usual = if is_short { worked_out(screen, sheet) } else { Vec::new() };
    let usual = |key: &str| usual.iter().find(|(name, _)| *name == fold(key)).map(|(_, figure)| figure);
    let add =
        |&(key, _): &(&str, _)| (label(key), Edit::set(&["fighters", &sheet.name, table, key], 1).alone());
    html! {
        fieldset {
            legend { (label(table)) }
            div.figures {
                @for (key, part) in shown.into_iter().take(MOST) {
                    (Field { keys: &["fighters", &sheet.name, table, key], name: &label(key), value: given(key).or(usual(key)) }
                        .labelled(&Allowed::by(&screen.schema, part)))
                }
                @if !others.is_empty() { (adder(&format!("Add to {}", label(table)), others.iter().map(add))) }
            }
        }
    }
}

/// The figures that `sheet` lists as "Agility 2, Strength 3", by folded name. They stand for those that are left out.
fn worked_out(screen: &Screen, sheet: &Sheet) -> Vec<(String, Node)> {
    let listings = screen.scenario.system().figures(sheet).unwrap_or_default();
    let row = listings.first().and_then(|listing| listing.rows.first());
    let figure = |words: &str| {
        let (name, figure) = words.rsplit_once(' ')?;
        Some((fold(name), Node::new(Value::Integer(figure.parse().ok()?), &sheet.node.place)))
    };
    row.into_iter().flatten().flat_map(|cell| cell.split(", ")).filter_map(figure).collect()
}
