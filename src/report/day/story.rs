//! One day, told die by die.

use serde_json::json;

use super::course::step_names;
use crate::{
    engine::day::{Chapter, Day, Luck},
    report::{
        Passage, Report,
        replay::{events, health, line},
        text::listed,
    },
};

pub(crate) fn report(name: &str, day: &Day, chapters: &[Chapter], luck: Luck, seed: u64) -> Report {
    let mut report = Report::new("replay", name);
    let (names, stores) = (step_names(day), day.stores());
    let is_finished = chapters.iter().all(Chapter::goes_on);
    let fights = chapters.iter().filter_map(|chapter| chapter.fight.as_ref());
    let ending = match fights.clone().next_back() {
        Some((_, ending)) if !is_finished => {
            let verb = if ending.winner.is_some() { "loses" } else { "draws" };
            format!("{verb} fight {} ({})", fights.count(), day.steps[chapters.len() - 1].stage.name)
        }
        _ => "wins every fight".into(),
    };
    report.findings.push(format!("In this {} day, the party {ending}.", luck.word()));

    let mut tell = |heading: String, lines: Vec<String>| {
        report.passages.push(Passage { heading, lines, is_code: false })
    };
    for (chapter, step) in chapters.iter().zip(&names) {
        let rounds =
            chapter.fight.iter().flat_map(|(events, _)| events.chunk_by(|one, next| one.round == next.round));
        rounds.for_each(|events| {
            tell(format!("{step}, round {}", events[0].round), events.iter().map(line).collect())
        });
        let left = stores
            .iter()
            .zip(&chapter.stores)
            .map(|((name, start), left)| format!("{left} of {start} {name}"));
        let left = (!stores.is_empty()).then(|| format!("The party has {}.", listed(left)));
        let lines = chapter.afterwards.iter().map(line).chain(chapter.party.iter().map(health)).chain(left);
        tell(
            if chapter.fight.is_some() { format!("{step}, afterwards") } else { step.clone() },
            lines.collect(),
        );
    }
    let which = match luck {
        Luck::Typical => "middle one",
        Luck::Lucky => "best",
        Luck::Disastrous => "worst",
    };
    report.notes.push(format!(
        "Dice after a | were not kept. This is the {which} of {} days from seed {seed}; --luck picks a typical, a \
         lucky or a disastrous one.",
        Luck::DAYS
    ));

    let rows = Vec::from_iter((1_u32..).zip(chapters).flat_map(|(step, chapter)| {
        let during =
            chapter.fight.iter().flat_map(|(events, _)| events).map(move |event| (step, true, event));
        during.chain(chapter.afterwards.iter().map(move |event| (step, false, event)))
    }));
    let table = events(&Vec::from_iter(rows.iter().map(|row| row.2)))
        .plain("step", "", rows.iter().map(|row| row.0))
        .plain("in_fight", "", rows.iter().map(|row| row.1));
    let steps = chapters.iter().zip(&day.steps).map(|(chapter, step)| {
        let party = chapter.party.iter();
        let party = party
            .map(|each| json!({ "name": each.name, "wounds": each.wounds.0, "condition": each.condition }));
        json!({
            "name": step.stage.name,
            "kind": if step.is_fight() { "fight" } else { "rest" },
            "rounds": chapter.fight.as_ref().map(|(_, ending)| ending.round),
            "fighters": Vec::from_iter(party),
        })
    });
    report.set("engine", "dice");
    report.set("seed", seed);
    report.set("day", name);
    report.set("luck", luck.word());
    report.set("finished", is_finished);
    report.set("steps", Vec::from_iter(steps));
    report.add(table);
    report
}
