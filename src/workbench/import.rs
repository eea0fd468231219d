//! Takes in a spreadsheet that was dropped on the page, with the guesses of `init --from`.

use serde_json::{Value, json};

use super::{
    edit::{self, Edit},
    work::Work,
};
use crate::{
    cli::init::draft::from_table,
    error::{Error, Result},
    scenario::store::Access,
};

/// Adds it to the scenario if it fits that game. If not, gives a whole new scenario, which the designer may refuse.
pub(super) fn import(work: Work, table: &str) -> Result<Value> {
    let draft =
        Access::Only(work.files()?).during(|| from_table(table.as_ref(), work.name.as_ref(), None))?;
    let kind = draft.next.map_err(|why| Error::new(format!("{table} cannot be taken in as it is: {why}")))?;
    let mut sheets = edit::parse("guesses", &draft.text)?;
    sheets.retain(|key, _| key == "spreadsheets");
    let sections = sheets.get("spreadsheets").and_then(|sheets| sheets.as_table_like()).into_iter();
    let sections = sections.flat_map(|sheets| sheets.iter()).map(|(section, _)| section);
    let mut edits = Vec::from_iter(sections.map(|section| Edit::remove(&["spreadsheets", section])));
    edits.push(Edit::Append { toml: sheets.to_string().trim_start().into() });

    // Roll & Keep damage would load in any game, and mean something else there.
    let is_sx3 = |system: Option<String>| system.is_none_or(|system| system.eq_ignore_ascii_case("sx3"));
    let joined = edit::apply(&work, &edits).ok().map(|text| Work { text, ..work }).filter(|joined| {
        joined.load().is_ok_and(|scenario| {
            is_sx3(scenario.root().get("system").and_then(|system| system.read().ok()))
                == (draft.system == "sx3")
        })
    });
    let is_new = joined.is_none();
    let text = joined.map_or(draft.text, |joined| joined.text);
    Ok(json!({ "text": text, "isNew": is_new, "kind": kind, "guesses": draft.summary }))
}
