//! The tabs. Each is forms on one side, and on the other an empty place for each answer, which says what to ask.
//!
//! The page's script knows no tab. It acts on these attributes:
//!
//! | Attribute | On | Means |
//! |---|---|---|
//! | `data-keys` | a field | What is typed goes to these keys of the scenario. |
//! | `data-edits`, `data-edit` | a button, a menu | Make these edits, or those of the option. |
//! | `data-section` | a form | Add an entry to this section. |
//! | `data-choice`, `data-choose` | a field or a menu, a button | Change what is shown, and not the scenario. |
//! | `data-ask` | an answer | Ask this whenever it or the scenario changes; with `data-once`, only when told to. |

mod clauses;
mod context;
mod days;
mod dice;
mod fighter;
mod fights;
mod items;
mod rules;
mod sides;

use maud::html;
use serde_json::{Value, json};

pub(super) use self::context::Choices;
use self::context::Screen;
use super::{limits::bounded, mistakes, work::Work};

pub(super) fn screen(work: &Work, choices: &Choices) -> Value {
    let scenario = match work.load() {
        Ok(scenario) => scenario,
        Err(error) => {
            let (list, marks) = (mistakes::list(&error, &work.name), mistakes::marks(&error, &work.name));
            return json!({ "mistakes": bounded(list), "marks": bounded(marks) });
        }
    };
    let screen = Screen { work, choices, schema: scenario.schema(), scenario: &scenario };
    let [forms, answers] = match screen.chosen("tab") {
        Some("dice") => dice::screen(&screen),
        Some("items") => items::screen(&screen),
        Some("rules") => rules::screen(&screen),
        Some("text") => [html! {}, fights::outcome(&screen)],
        _ => fights::screen(&screen),
    };
    json!({ "forms": bounded(forms), "answers": bounded(answers) })
}
