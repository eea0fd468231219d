//! One fight, told die by die.

use super::{
    Passage, Report, Table,
    duel::{fighters, side_names},
    table::Layout,
};
use crate::{
    engine::{
        quantities::Wounds,
        story::{Event, Happening, Health, Story, Thrown},
    },
    systems::Matchup,
};

pub(crate) fn report(matchup: &Matchup, story: &Story, seed: u64) -> Report {
    let mut report = Report::new("replay", &matchup.name);
    let round = story.ending.round;
    let ending = match story.ending.winner {
        Some(side) => {
            let verb = if fighters(matchup, side) > 1 { "win" } else { "wins" };
            format!("{} {verb} in round {round}", side_names(matchup)[side])
        }
        None if round < matchup.rules.round_limit() => {
            format!("both sides fall in round {round}, so it is a draw")
        }
        None => format!("both sides still stand after round {round}, so it is a draw"),
    };
    report.findings.push(format!("In this one fight, {ending}."));
    let passage = |heading: String, lines: Vec<String>| Passage { heading, lines, is_code: false };
    for events in story.events.chunk_by(|one, next| one.round == next.round) {
        report
            .passages
            .push(passage(format!("Round {}", events[0].round), events.iter().map(line).collect()));
    }
    report.passages.push(passage("At the end".into(), story.fighters.iter().map(health).collect()));
    let shows_dice = story.events.iter().any(|event| matches!(event.what, Happening::Initiative { .. }));
    let key = if shows_dice { "Dice after a | were not kept. " } else { "" };
    report.notes.push(format!("{key}This is seed {seed}; another seed gives another fight."));

    report.set("engine", "dice");
    report.set("seed", seed);
    report.set("fight", matchup.name.as_str());
    report.set("winner", story.ending.winner.map(|side| matchup.sides[side].as_str()));
    report.set("rounds", round);
    report.add(events(&Vec::from_iter(&story.events)));
    let fighters = story.fighters.iter();
    let table = Table::new("fighters", "")
        .plain("name", "", fighters.clone().map(|fighter| fighter.name.as_str()))
        .plain("wounds", "", fighters.clone().map(|fighter| fighter.wounds.0))
        .plain("condition", "", fighters.map(|fighter| fighter.condition.as_str()));
    report.add(table.layout(Layout::Unseen));
    report
}

pub(super) fn events(events: &[&Event]) -> Table {
    let parts = events.iter().map(|event| match &event.what {
        Happening::Plain { .. } => ("action", None, None, None),
        Happening::Told { kind, tn, dealt, .. } => (*kind, None, *tn, dealt.map(|dealt| dealt.0)),
        Happening::Initiative { dice, .. } => ("initiative", Some(dice), None, None),
        Happening::Test { dice, tn, .. } => ("test", Some(dice), Some(tn.0), None),
        Happening::Attack { dice, tn, .. } => ("attack", Some(dice), Some(tn.0), None),
        Happening::Graded { dice, against, .. } => ("attack", Some(dice), Some(against.shown.total), None),
        Happening::Damage { dice, dealt, .. } => ("damage", Some(dice), None, Some(dealt.0)),
        Happening::Hurt { dice, dealt, .. } => ("damage", dice.as_ref(), None, Some(dealt.0)),
        Happening::Healed { dice, healed, .. } => ("healing", dice.as_ref(), None, Some(healed.0)),
        Happening::Rolled { dice, .. } => ("roll", Some(dice), None, None),
    });
    let rolls = events.iter().zip(parts.clone()).map(|(event, (_, dice, ..))| match &event.what {
        Happening::Told { roll, total, .. } => Some((roll.clone(), *total)),
        _ => dice.map(|dice| (dice.roll.to_string(), dice.shown.total)),
    });
    Table::new("events", "")
        .plain("round", "", events.iter().map(|event| event.round))
        .plain("fighter", "", events.iter().map(|event| event.who.as_str()))
        .plain("kind", "", parts.clone().map(|(kind, ..)| kind))
        .plain("roll", "", rolls.clone().map(|roll| roll.map(|(roll, _)| roll)))
        .plain("dice", "", parts.clone().map(|(_, dice, ..)| dice.map(|dice| dice.shown.to_string())))
        .plain("total", "", rolls.map(|roll| roll.map(|(_, total)| total)))
        .plain("tn", "", parts.clone().map(|(.., tn, _)| tn))
        .plain("wounds", "", parts.map(|(.., wounds)| wounds))
        .plain("text", "", events.iter().copied().map(line))
        .plain(
            "rule",
            "",
            events.iter().map(|event| Some(event.rule.as_str()).filter(|rule| !rule.is_empty())),
        )
        .layout(Layout::Unseen)
}

pub(super) fn line(Event { who, rule, what, .. }: &Event) -> String {
    if rule.is_empty() { sentence(who, what) } else { format!("[{rule}] {}", sentence(who, what)) }
}

fn sentence(who: &str, what: &Happening) -> String {
    let rolled =
        |dice: &Option<Thrown>| dice.as_ref().map_or_else(String::new, |dice| format!(": {}", thrown(dice)));
    match what {
        Happening::Plain { words } | Happening::Told { words, .. } => format!("{who} {words}."),
        Happening::Initiative { dice, moves_up } => {
            let moves = if *moves_up { ", and may move up a place" } else { "" };
            format!("{who} rolls initiative: {}{moves}.", thrown(dice))
        }
        Happening::Test { words, dice, tn, passed } => {
            let outcome = if *passed { "Success" } else { "Failure" };
            format!("{who} {words}: {} against TN {}. {outcome}.", thrown(dice), tn.0)
        }
        Happening::Attack { words, target, dice, tn, tn_reasons, hit, rerolled } => {
            let (outcome, again) = (
                if *hit { "A hit" } else { "A miss" },
                if *rerolled { ", but it is rolled again" } else { "" },
            );
            let tn = format!("{target}'s TN {}{}", tn.0, aside(tn_reasons));
            format!("{who} {words}: {} against {tn}. {outcome}{again}.", thrown(dice))
        }
        Happening::Graded { words, target, dice, against, hit, degree } => {
            let outcome = format!("{}{}", if *hit { "A hit" } else { "A miss" }, aside(degree));
            format!("{who} {words}: {} against {target}'s {}. {outcome}.", thrown(dice), thrown(against))
        }
        Happening::Damage { dice, reduction, reduction_reasons, by_rules, dealt, target } => {
            let less = match reduction {
                0 => String::new(),
                1.. => format!(", less {reduction}{}", aside(reduction_reasons)),
                _ => format!(", plus {}{}", reduction.unsigned_abs(), aside(reduction_reasons)),
            };
            let changed = if *by_rules { ", and then as above" } else { "" };
            format!("{who} deals {}: {}{less}{changed}. {}", wounds(*dealt), thrown(dice), health(target))
        }
        Happening::Hurt { dice, kind, dealt, target } => {
            let kind = aside(kind.as_deref().unwrap_or_default());
            format!("{who} takes {}{kind}{}. {}", wounds(*dealt), rolled(dice), health(target))
        }
        Happening::Healed { dice, healed, target } => {
            format!("{who} is healed of {}{}. {}", wounds(*healed), rolled(dice), health(target))
        }
        Happening::Rolled { words, dice } if words.is_empty() => format!("{who} rolls: {}.", thrown(dice)),
        Happening::Rolled { words, dice } => format!("{who} {words}: {}.", thrown(dice)),
    }
}

fn thrown(Thrown { roll, shown, reasons }: &Thrown) -> String {
    if roll.has_dice() {
        format!("{roll}{} falls {shown} = {}", aside(reasons), shown.total)
    } else {
        format!("{}{}", shown.total, aside(reasons))
    }
}

fn aside(words: &str) -> String {
    if words.is_empty() { String::new() } else { format!(" ({words})") }
}

pub(super) fn health(fighter: &Health) -> String {
    format!("{} has {}{}.", fighter.name, wounds(fighter.wounds), aside(&fighter.condition))
}

fn wounds(Wounds(count): Wounds) -> String {
    format!("{count} wound{}", if count == 1 { "" } else { "s" })
}
