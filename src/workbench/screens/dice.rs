//! Rolls, and their chances.

use maud::{Markup, html};
use serde_json::{Map, Value};

use super::context::{Screen, answer, command, hint};

/// As many as a chart has colours.
const MOST_ROLLS: usize = 7;
const VIEWS: [(&str, &str); 3] = [("at-least", "At least"), ("exactly", "Exactly"), ("at-most", "At most")];

pub(super) fn screen(screen: &Screen) -> [Markup; 2] {
    let usual = screen.scenario.system().usual_odds();
    let first = if usual.is_some() { "5k3" } else { "2d6+1" };
    let typed =
        |nth: usize| screen.chosen(&format!("roll{nth}")).unwrap_or(if nth == 0 { first } else { "" });
    let rolls = Vec::from_iter((0..MOST_ROLLS).map(|nth| typed(nth).trim()).filter(|roll| !roll.is_empty()));
    let boxes =
        (0..MOST_ROLLS).rfind(|&nth| !typed(nth).is_empty()).map_or(1, |last| MOST_ROLLS.min(last + 2));
    let tn = screen.chosen("tn").unwrap_or_default();
    let view = screen.one_of("view", &VIEWS.map(|(view, _)| view)).unwrap_or_default();
    let (pools, tns) = usual.unwrap_or(("1k1..10k5", "5..50:5"));

    let forms = html! {
        section.card {
            h2 { "Roll" }
            @for nth in 0..boxes {
                input.roll type="text" data-choice={ "roll" (nth) } value=(typed(nth)) aria-label={ "Roll " (nth + 1) }
                    placeholder=(if nth == 0 { "Type a roll" } else { "Compare with…" })
                    spellcheck="false" autocomplete="off" autocapitalize="off";
            }
            label.field {
                span { "Target numbers" }
                input type="text" data-choice="tn" value=(tn) placeholder="15, or 5..40:5" autocomplete="off";
            }
            (screen.picker("Chance of rolling", "view", view, VIEWS))
        }
        section.card {
            h2 { "Try" }
            div.chips {
                (example("TN against pool", &[pools], tns))
                (example("A growing hero", &["3k2", "5k3", "7k4", "10k5"], ""))
                (example("2d6 or d12", &["2d6", "1d12"], ""))
                (example("Advantage", &["1d20", "2d20kh1", "2d20kl1"], ""))
                (example("4d6, drop one", &["4d6kh3"], ""))
            }
        }
    };
    let mut flags = vec![format!("--scenario={}", screen.work.name)];
    flags.extend((view != VIEWS[0].0).then(|| format!("--view={view}")));
    flags.extend((!tn.trim().is_empty()).then(|| format!("--tn={}", tn.trim())));
    let flags = Vec::from_iter(flags.iter().map(String::as_str));
    match rolls.is_empty() {
        true => [forms, hint("Type a roll, such as 2d6+1 or 5k3.")],
        false => [forms, answer("odds", "Chances", &command("odds", &flags, &rolls))],
    }
}

fn example(name: &str, rolls: &[&str], tn: &str) -> Markup {
    let roll = |nth: usize| (format!("roll{nth}"), rolls.get(nth).copied().unwrap_or_default().into());
    let choices = Map::from_iter((0..MOST_ROLLS).map(roll).chain([("tn".into(), tn.into())]));
    html! { button type="button" data-choose=(Value::from(choices).to_string()) { (name) } }
}
