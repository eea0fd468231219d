//! What the workbench puts before a report: the one figure that was asked for, and what can be done about it.

use maud::{Markup, html};
use serde_json::{Value, json};

use super::edit::{self, Edit};
use crate::{
    analysis::estimate::Estimate,
    report::{Unit, text::visible},
    scenario::quoted,
};

/// A check that is made from a result allows this many percentage points each way.
const LEEWAY: f64 = 5.0;

pub(super) fn headline(command: &str, words: &[String], report: &Value) -> Markup {
    match command {
        "duel" => duel(words.last(), report).unwrap_or_else(|| html! {}),
        "day" => day(report).unwrap_or_else(|| html! {}),
        "rebalance" => changes(report),
        _ => html! {},
    }
}

fn each<'a>(report: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> {
    report[key].as_array().into_iter().flatten()
}

fn words(record: &Value, key: &str) -> String {
    visible(record[key].as_str().unwrap_or_default())
}

fn estimate(figure: &Value) -> Option<Estimate> {
    Some(Estimate {
        value: figure["value"].as_f64()?,
        low: figure["low"].as_f64()?,
        high: figure["high"].as_f64()?,
    })
}

fn duel(last_word: Option<&String>, report: &Value) -> Option<Markup> {
    let sides = [&report["sides"][0], &report["sides"][1]];
    let wins = [estimate(&sides[0]["win_rate"])?, estimate(&sides[1]["win_rate"])?];
    let fight = report["fight"].as_str()?;
    let subject = match last_word.is_some_and(|word| word == fight) {
        true => format!("fight = {}", quoted(fight)),
        false => format!(
            "sides = [{}, {}]",
            quoted(sides[0]["name"].as_str()?),
            quoted(sides[1]["name"].as_str()?)
        ),
    };
    Some(
        html! { (figures(&[0, 1].map(|side| (wins[side], words(sides[side], "label"))))) (check(fight, &subject, wins[0])) },
    )
}

fn day(report: &Value) -> Option<Markup> {
    let (name, finished) = (report["day"].as_str()?, estimate(&report["win_rate"])?);
    let check = check(name, &format!("day = {}", quoted(name)), finished);
    Some(html! { (figures(&[(finished, "finish the day".into())])) (check) })
}

/// Chances in large type, over a bar that they share.
fn figures(chances: &[(Estimate, String)]) -> Markup {
    html! {
        div.versus {
            @for (chance, label) in chances { p { span.figure { (Unit::Chance.brief(*chance)) } span { (label) } } }
            div.bar aria-hidden="true" { @for (chance, _) in chances { span style={ "width:" (chance.value * 100.0) "%" } {} } }
        }
    }
}

/// `subject` is the check's key that says who fights.
fn check(name: &str, subject: &str, wins: Estimate) -> Markup {
    let [least, most] = [-LEEWAY, LEEWAY].map(|way| ((wins.value * 100.0).round() + way).clamp(0.0, 100.0));
    let keys = format!(
        "{{ {subject}, metric = \"win_rate\", between = [{:.2}, {:.2}] }}",
        least / 100.0,
        most / 100.0
    );
    html! {
        button.keep type="button"
            data-edits=(Edit::set(&["checks", &format!("{name}-holds")], keys).alone())
            data-choose=(json!({ "tab": "rules" }).to_string()) {
            "Make this a check: " (least) "% to " (most) "%"
        }
    }
}

fn changes(report: &Value) -> Markup {
    let accept = |change: &Value| {
        Vec::from_iter(
            each(change, "set").filter_map(Value::as_str).map(|toml| Edit::Lay { toml: toml.into() }),
        )
    };
    html! {
        ul.changes {
            @for change in each(report, "changes") {
                li {
                    div {
                        strong { (words(change, "name")) } ": " (words(change, "change"))
                        p.hint { (words(change, "reason")) }
                    }
                    button type="button" data-edits=(edit::all(&accept(change))) data-done="Accepted"
                        aria-label={ "Accept the change to " (words(change, "name")) } { "Accept" }
                }
            }
        }
    }
}

/// What goes into the forms' own cells, by their `data-fill`.
pub(super) fn fills(command: &str, report: &Value) -> Value {
    let verdict = |item: &Value| {
        let (id, verdict) = (item["id"].as_str().unwrap_or_default(), words(item, "verdict"));
        let button = html! {
            button class={ "verdict " (verdict) } type="button" title=(words(item, "in_words"))
                aria-label={ (verdict) ": see the reasons for " (words(item, "name")) }
                data-choose=(json!({ "item": id, "prices": "item" }).to_string()) { (verdict) }
        };
        (id.to_owned(), button.into_string())
    };
    each(report, "items").filter(|_| command == "price").map(verdict).collect()
}
