//! House rules and rulings, what they move, and the checks that they must keep.

use maud::{Markup, html};

use super::context::{Screen, TRIALS, answer, command, hint};
use crate::{
    report::text::visible,
    scenario::Node,
    workbench::{
        edit::{self, Edit},
        fields::{Allowed, Field, label},
        work::BEFORE,
    },
};

macro_rules! recipes {
    ($($name:literal)*) => {
        [$(($name, include_str!(concat!("../../../scenarios/house-rules/", $name, ".toml")))),*]
    };
}

/// Sx3's. Each starts with a comment that says what it does.
const COOKBOOK: [(&str, &str); 12] = recipes!(
    "armor-wear" "bleeding" "cleave" "criticals" "fumbles" "last-stand" "momentum" "morale" "riposte" "second-wind"
    "stunning-blows" "turn-the-blade"
);
const SINCE: [(&str, &str); 2] = [("last", "By the last change"), ("opened", "Since it was opened")];

pub(super) fn screen(screen: &Screen) -> [Markup; 2] {
    let (work, since) =
        (screen.work, screen.one_of("since", &SINCE.map(|(since, _)| since)).unwrap_or_default());
    let system = screen.schema["properties"]["system"]["enum"][0].as_str();
    let forms = html! {
        @if system == Some("sx3") {
            section.card { h2 { "Cookbook" } @for (name, toml) in COOKBOOK { (recipe(screen, name, toml)) } }
        }
        section.card { h2 { "Rules and rulings" } (rules(screen)) }
    };
    let answers = html! {
        div.toolbar { h2 { "What moved" } (screen.picker("Compare", "since", since, SINCE)) }
        @if work.before.as_ref().is_some_and(|before| *before != work.text) {
            (answer("moved", "What moved", &command("diff", &[TRIALS], &[BEFORE, &work.name])))
        } @else {
            (hint("Switch a rule on, or change one, to see what it moves."))
        }
        div.toolbar { h2 { "Checks" } }
        @if screen.scenario.questions().checks.is_empty() {
            (hint("A check is a result that must stay true. Make one from any fight."))
        } @else {
            (answer("checks", "Checks", &command("check", &[], &[&work.name])))
        }
    };
    [forms, answers]
}

fn recipe(screen: &Screen, name: &str, toml: &str) -> Markup {
    let recipe = Node::parse(name, toml).expect("the cookbook is sound");
    let sections = recipe.table().into_iter().flatten();
    let entries = Vec::from_iter(sections.flat_map(|(section, entries)| {
        entries.table().into_iter().flatten().map(move |(id, _)| [section.as_str(), id])
    }));
    let has = |[section, id]: &[&str; 2]| {
        screen.scenario.root().get(section).and_then(|all| edit::get(all, id)).is_some()
    };
    let is_on = entries.iter().all(has);
    // A rule that another file brings, or a name that the designer has used for something else, is left alone.
    let is_fixed = if is_on {
        !entries.iter().all(|[section, id]| screen.owns(section, id))
    } else {
        entries.iter().any(has)
    };
    let edits = match is_on {
        true => entries.iter().map(|keys| Edit::remove(keys)).collect(),
        false => vec![Edit::Append { toml: toml.into() }],
    };
    html! {
        label.rule {
            span { strong { (label(name)) } span.hint { (toml.lines().next().unwrap_or_default().trim_start_matches("# ")) } }
            input type="checkbox" role="switch" aria-label=(label(name)) data-edits=(edit::all(&edits)) checked[is_on] disabled[is_fixed];
        }
    }
}

fn rules(screen: &Screen) -> Markup {
    let (catalog, schema) = (screen.scenario.system().catalog(), &screen.schema);
    let rules = catalog.iter().filter(|section| section.listing.id == "rules");
    html! {
        @for (rule, row) in rules.flat_map(|section| section.entries.iter().zip(&section.listing.rows)) {
            @let value = Node::parse("", &rule.toml).ok().and_then(|mut file| file.remove("rules")?.remove(&rule.id));
            @let allowed = Allowed::by(schema, &schema["properties"]["rules"]["properties"][&rule.id]);
            label.rule {
                span { strong { (label(&rule.id)) } @if let Some(meaning) = row.get(2) { span.hint { (visible(meaning)) } } }
                (Field { keys: &["rules", &rule.id], name: &label(&rule.id), value: value.as_ref() }.control(&allowed))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_page_offers_the_whole_cookbook() {
        let files = std::fs::read_dir("scenarios/house-rules").unwrap();
        let mut files = Vec::from_iter(files.map(|file| file.unwrap().file_name().into_string().unwrap()));
        files.sort();
        assert_eq!(files, super::COOKBOOK.map(|(name, _)| format!("{name}.toml")));
    }
}
