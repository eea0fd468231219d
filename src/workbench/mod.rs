//! The workbench's side of its page. The page sends a message with the whole scenario in it, and gets a reply with
//! the HTML to show, so nothing is kept here, and the server and the WebAssembly workers only pass messages on.

mod edit;
mod fields;
mod headline;
mod import;
mod limits;
mod mistakes;
mod screens;
#[cfg(feature = "report")]
pub(crate) mod server;
#[cfg(target_family = "wasm")]
mod wasm;
mod work;

use std::sync::Arc;

use maud::{PreEscaped, html};
use serde::Deserialize;
use serde_json::{Value, json};

use self::{edit::Edit, limits::bounded, screens::Choices, work::Work};
use crate::{
    cli::{
        init::STARTERS,
        request::{Request, Watcher, answer},
    },
    error::{Error, Result},
};

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
enum Message {
    Starters,
    /// The forms of one tab, with an empty place for each answer that says what to ask.
    Screen {
        work: Work,
        choices: Choices,
    },
    Ask {
        work: Work,
        words: Vec<String>,
    },
    Edit {
        work: Work,
        edits: Vec<Edit>,
    },
    /// Takes in a spreadsheet that is among the work's other files.
    Import {
        work: Work,
        table: String,
    },
}

/// Both are JSON. A message that fails gets `{ "error": HTML }`.
fn reply(message: &[u8], watcher: Arc<dyn Watcher>) -> String {
    let message = serde_json::from_slice(message)
        .map_err(|error| Error::new(format!("this is not a scenario that the workbench can read: {error}")));
    let reply = message.and_then(|message| match message {
        Message::Starters => Ok(starters()),
        Message::Screen { work, choices } => Ok(screens::screen(&work, &choices)),
        Message::Ask { work, words } => ask(&work, &words, watcher),
        Message::Edit { work, edits } => Ok(json!({ "text": edit::apply(&work, &edits)? })),
        Message::Import { work, table } => import::import(work, &table),
    });
    reply.unwrap_or_else(|error| json!({ "error": bounded(mistakes::list(&error, "")) })).to_string()
}

fn starters() -> Value {
    let starter = |&(system, text): &(&str, &str)| {
        let label = match system {
            "custom" => "Your own game (d20)".into(),
            game => fields::label(game),
        };
        json!({ "label": label, "text": text })
    };
    let tour = json!({ "label": "A tour of Sx3", "text": include_str!("../../scenarios/tour.toml") });
    STARTERS.iter().map(starter).chain([tour]).collect()
}

fn ask(work: &Work, words: &[String], watcher: Arc<dyn Watcher>) -> Result<Value> {
    let answer = answer(&Request::new(words).reading(work.files()?).watched_by(watcher))?;
    let command = words.first().map_or("", String::as_str);
    if command == "run" {
        return Ok(json!({ "printed": answer.printed, "page": answer.html }));
    }
    let html = html! { (headline::headline(command, words, &answer.json)) (PreEscaped(&answer.html)) };
    let attachments = answer.attachments.into_iter().map(|file| (file.name, file.text));
    Ok(json!({
        "html": bounded(html),
        "fills": headline::fills(command, &answer.json),
        "printed": answer.printed,
        "attachments": Value::from_iter(attachments),
    }))
}
