//! Mixes of foes that meet a difficulty, and each foe's threat.

use serde_json::{Value, json};

use super::{
    Chart, Detail, Passage, Report, Table, Unit,
    chart::{Axis, Dot, Scatter},
};
use crate::{
    analysis::{
        encounter::{Bounded, Encounters, Proposal, Question},
        estimate::Estimate,
    },
    scenario::difficulties::Limits,
    systems::side_name,
};

pub(crate) fn report(question: &Question, found: &Encounters, seed: u64, detail: Detail) -> Report {
    let party = side_name(&question.party);
    let name = question.after.as_ref().map_or(party.clone(), |(day, _)| format!("{party}, after {day}"));
    let mut report = Report::new("encounter", &name);
    report.findings.extend([finding(question, found, &name), meaning(question)]);
    report.findings.extend(misleading(question, found));
    report.method(found.engine, Some(seed), Some(found.trials), "fresh fights for each mix");
    report.notes.push(format!(
        "The search tried {} mixes. A threat is how many of the weakest foe one foe is worth, in a fight of its own kind \
         that this party wins half the time.",
        found.tried.len()
    ));

    let limits = |[lose, fall]: Limits| json!({ "lose": lose, "fall": fall });
    let target = &question.target;
    let easier = target.easier.as_ref().map(|(_, easier)| limits(*easier));
    report.set("party", party);
    report.set("day", question.after.as_ref().map(|(day, _)| day.as_str()));
    report.set("target", json!({ "name": target.name, "at_most": limits(target.limits), "over": easier }));
    let proposals = mixes(question, &found.proposals);
    report.set("proposals", records(question, &found.proposals));
    report.set("misleading", found.misleading.as_ref().map(|pair| records(question, pair)));
    report.tables.push(proposals);
    report.add(threats(question, found));

    let steps = found.proposals.iter().filter(|each| each.is_on_target).map(|each| step(question, each));
    let lines = Vec::from_iter(steps);
    if !lines.is_empty() {
        report.passages.push(Passage { heading: "As steps of a day".into(), lines, is_code: true });
    }
    if detail == Detail::Full {
        report.charts.push(chart(question, found));
    }
    report
}

fn finding(question: &Question, found: &Encounters, party: &str) -> String {
    let (target, count) = (&question.target.name, found.proposals.len());
    let Some(first) = found.proposals.first() else { return "No mix of these foes could be tried.".into() };
    if first.is_on_target {
        let mixes = if count == 1 { "1 mix is".into() } else { format!("{count} mixes are") };
        return format!(
            "{mixes} {target} for {party}. The smallest is {}: {}.",
            question.name(&first.mix),
            danger(first)
        );
    }
    let positions = found.proposals.iter().map(|each| question.target.position(each.danger.values()));
    let advice = match () {
        () if positions.clone().any(|at| (0.0..=1.0).contains(&at)) => {
            "more --trials may settle those that are near"
        }
        () if positions.clone().all(|at| at < 0.0)
            && found.proposals.iter().any(|each| each.mix.size() == question.most_foes) =>
        {
            "allow more with --most, or add a stronger foe"
        }
        () => "add a weaker kind of foe, so that the steps are smaller",
    };
    format!("No mix that was tried is surely {target} for {party}. The nearest are below; {advice}.")
}

fn danger(Proposal { danger, .. }: &Proposal) -> String {
    let [lose, fall] = [danger.lose, danger.fall].map(|rate| Unit::Chance.brief(rate));
    format!("the party loses {lose} of fights, and someone falls in {fall}")
}

fn meaning(question: &Question) -> String {
    let percent = |limits: Limits| limits.map(|limit| format!("{}%", (limit * 1e6).round() / 1e4));
    let [lose, fall] = percent(question.target.limits);
    let floor = question.target.easier.as_ref().map_or(String::new(), |(name, limits)| {
        let [lose, fall] = percent(*limits);
        format!("; and either figure is over its limit for {name}, {lose} or {fall}")
    });
    format!(
        "Here \"{}\" means that the party loses {lose} at most, and someone falls in {fall} at most{floor}.",
        question.target.name
    )
}

fn misleading(question: &Question, found: &Encounters) -> Option<String> {
    let Some([safer, worse]) = &found.misleading else {
        let rated = found.threats.iter().filter(|each| each.units.and_then(Bounded::known).is_some());
        return (rated.count() > 1)
            .then(|| "Among the mixes tried, adding threats up never clearly misled.".into());
    };
    let told = |each: &Proposal| {
        format!("{} (threat {:.1})", question.name(&each.mix), each.threat.unwrap_or_default())
    };
    Some(format!(
        "Adding threats up can mislead. Against {}, {}. Yet against {}, {}.",
        told(safer),
        danger(safer),
        told(worse),
        danger(worse)
    ))
}

fn mixes(question: &Question, mixes: &[Proposal]) -> Table {
    let names = Vec::from_iter(mixes.iter().map(|each| question.name(&each.mix)));
    Table::new("proposals", "")
        .plain("name", "Foes", names.iter().map(String::as_str))
        .estimates("lose_rate", "Party loses", Unit::Chance, mixes.iter().map(|each| each.danger.lose))
        .briefly()
        .estimates("fall_rate", "Someone falls", Unit::Chance, mixes.iter().map(|each| each.danger.fall))
        .briefly()
        .estimates("death_rate", "Someone dies", Unit::Chance, mixes.iter().map(|each| each.danger.death))
        .briefly()
        .numbers("threat", "Threat", Unit::Decimals(1), mixes.iter().map(|each| each.threat))
        .plain("on_target", "", mixes.iter().map(|each| each.is_on_target))
}

fn records(question: &Question, proposals: &[Proposal]) -> Vec<Value> {
    let mut records = mixes(question, proposals).records();
    for (record, each) in records.iter_mut().zip(proposals) {
        let squads = question.side(&each.mix).into_iter();
        record["foes"] =
            squads.map(|squad| json!({ "fighter": squad.sheet.name, "count": squad.count })).collect();
    }
    records
}

fn threats(question: &Question, found: &Encounters) -> Table {
    let words = |figure: Option<Bounded>| match figure {
        Some(Bounded::About(value)) => format!("{value:.1}"),
        Some(Bounded::Under(value)) => format!("under {value:.1}"),
        Some(Bounded::Over(value)) => format!("over {value:.1}"),
        None => "–".into(),
    };
    let (counts, units) =
        (found.threats.iter().map(|each| Some(each.even_count)), found.threats.iter().map(|each| each.units));
    let [counts_told, units_told] =
        [Vec::from_iter(counts.clone().map(words)), Vec::from_iter(units.clone().map(words))];
    Table::new("threats", "Each foe's threat to this party")
        .plain("name", "Foe", question.foes.iter().map(|sheet| sheet.name.as_str()))
        .numbers("threat", "", Unit::Decimals(1), units.map(|units| units?.known()))
        .numbers("even_count", "", Unit::Decimals(1), counts.map(|count| count?.known()))
        .plain("threat_in_words", "Threat", units_told.iter().map(String::as_str))
        .plain("even_count_in_words", "How many make an even fight", counts_told.iter().map(String::as_str))
}

fn step(question: &Question, proposal: &Proposal) -> String {
    let squads = question.side(&proposal.mix).into_iter().map(|squad| {
        let name = crate::scenario::quoted(&squad.sheet.name);
        if squad.count == 1 { name } else { format!("{{ fighter = {name}, count = {} }}", squad.count) }
    });
    let distance = question.distance.map_or(String::new(), |feet| format!(", distance = {feet}"));
    format!("{{ foes = [{}]{distance} }},", Vec::from_iter(squads).join(", "))
}

/// Danger against the sum of threats. If threats added up, the dots would lie on one curve.
fn chart(question: &Question, found: &Encounters) -> Chart {
    let dot = |each: &Proposal, group: &str, is_named: bool| Dot {
        name: if is_named { question.name(&each.mix) } else { String::new() },
        group: group.into(),
        x: Estimate::exact(each.threat.unwrap_or(each.mix.size() as f64)),
        y: Estimate::exact(each.danger.fall.value),
    };
    let has_threats = found.tried.iter().any(|each| each.threat.is_some());
    let is_shown = |each: &&Proposal| each.threat.is_some() == has_threats;
    let named = || found.proposals.iter().chain(found.misleading.iter().flatten());
    let misleading = found
        .misleading
        .iter()
        .flatten()
        .filter(|each| found.proposals.iter().all(|own| own.mix != each.mix));
    let others = found.tried.iter().filter(|each| named().all(|own| own.mix != each.mix));
    let proposed = if found.proposals.iter().any(|each| each.is_on_target) { "Proposed" } else { "Nearest" };
    let dots = (found.proposals.iter().filter(is_shown).map(|each| dot(each, proposed, true)))
        .chain(misleading.map(|each| dot(each, "Where the sum misleads", true)))
        .chain(others.filter(is_shown).map(|each| dot(each, "Other mixes, roughly measured", false)));
    let target = &question.target;
    let limits = target.easier.iter().cloned().chain([(target.name.clone(), target.limits)]);
    Chart {
        name: "threat".into(),
        title: "Danger against the sum of threats".into(),
        finding: "Each dot is a mix of foes. If threats added up, all would lie on one curve.".into(),
        x: Axis::new(if has_threats { "Sum of threats" } else { "Foes" }, Unit::Decimals(1)).spanning([0.0]),
        y: Axis::new("Chance that someone falls", Unit::Chance)
            .spanning([0.0, 1.0])
            .marked(limits.map(|(name, [_, fall])| (fall, format!("limit for {name}")))),
        plot: Box::new(Scatter { dots: dots.collect(), lines: Vec::new() }),
    }
}
