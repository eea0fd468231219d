use super::*;
use crate::systems::{Setup, Sheet};

/// Few wounds make for quick fights.
const SCENARIO: &str = r#"
[rules]
wounds_per_level = "earth"
character_points = 21

[fighters.foe]
traits = { agility = 3, reflexes = 3, strength = 3, stamina = 3, willpower = 3 }
skills = { sword = 3, defense = 2 }
weapon = "scimitar"
armor = "jazerant"
"#;

/// Leaves Agility, Reflexes, two skills and the shield's worth of choices.
const FIXED: &str = r#"
class = "northman-warrior"
race = "nosuv"
traits = { intelligence = 2, awareness = 2, strength = 2, perception = 2, stamina = 3, willpower = 3, fate = 2 }
weapon = { name = "spear" }
armor = []
shield = "none"
advantages = []
posture = "standard"
"#;

#[test]
fn listing_and_climbing_both_find_the_best_of_a_small_space() {
    let scenario = Scenario::read(Node::parse("scenario", SCENARIO).unwrap().into()).unwrap();
    let (foe, fixed) = (scenario.sheets().next().unwrap(), Node::parse("fixed", FIXED).unwrap());
    let settings = Settings { engine: Engine::Exact, ..Settings::default() };

    // The same space, written out without the workshop.
    let mut sheets = Vec::new();
    for nth in 0..144 {
        let [agility, reflexes, spear, defense] =
            [2 + nth % 4, 2 + nth / 4 % 4, 1 + nth / 16 % 3, 1 + nth / 48];
        let own = format!(
            "traits = {{ agility = {agility}, reflexes = {reflexes} }}
            skills = {{ spear = {spear}, defense = {defense} }}\nraises = 'best'"
        );
        let mut sheet = Sheet { name: "build".into(), node: fixed.clone() };
        sheet.node.remove("shield");
        sheet.node.overlay(Node::parse("own", &own).unwrap());
        if scenario.system().account(&sheet).unwrap().problems.is_empty() {
            sheets.push(sheet);
        }
    }
    let score = |sheet: &Sheet, foe: &Sheet| {
        Outcome::of(&scenario.prepare(None, &Setup::duel(sheet, foe)).unwrap(), &settings).unwrap().score
    };
    let mut scores = Vec::from_iter(sheets.iter().map(|sheet| score(sheet, &foe).value));
    scores.sort_by(|one, other| other.total_cmp(one));

    let foes = [Spanned { value: foe.name, place: foe.node.place }];
    let problem = Problem::new(&scenario, &fixed, &foes, None).unwrap();
    let listed = optimize(&problem, Growth::Never, 3, &settings, &()).unwrap();
    assert!(listed.is_exhaustive && listed.tried == scores.len() && scores.len() > 50, "{}", listed.tried);
    assert_eq!(Vec::from_iter(listed.builds.iter().map(|each| each.score.value)), scores[..3]);

    let climbed = optimize_among(&problem, None, false, 1, &settings, &()).unwrap();
    assert!(!climbed.is_exhaustive);
    assert_eq!(climbed.builds[0].score.value, scores[0]);

    // Once the foes have grown, no build of the space clearly beats them.
    let grown = optimize(&problem, Growth::Always, 1, &settings, &()).unwrap();
    let mean = |sheet| Foe::mean(&grown.foes, grown.foes.iter().map(|foe| score(sheet, &foe.sheet))).value;
    let best = sheets.iter().map(mean).fold(0.0, f64::max);
    assert!(
        (0.49..=CLEAR_WIN).contains(&best) && (best - grown.builds[0].score.value).abs() < 1e-9,
        "{best}"
    );
}

#[test]
fn what_is_useless_is_given_back_and_spent_again() {
    let scenario = Scenario::read(Node::parse("scenario", SCENARIO).unwrap().into()).unwrap();
    let fixed = Node::parse("fixed", &FIXED.replace("advantages = []", "")).unwrap();
    let problem = Problem::new(&scenario, &fixed, &[], None).unwrap();
    let settings = Settings { trials: 5_000, ..Settings::default() };
    let mut board =
        Scoreboard::new(&problem, vec![scenario.sheets().next().unwrap().into()], Scoring::plain(&settings));

    let slots = problem.workshop.slots();
    let has = |picks: &Picks, feature: &str| problem.workshop.build(picks).features.contains(&feature.into());
    let mut picks = vec![0; slots.len()];
    for feature in ["Sidhe Quick-Blade", "Great Destiny", "Wealthy 1", "Dwaur Oath-Weapon"] {
        let takers = (0..slots.len()).filter(|&at| slots[at].choices.len() > 1);
        picks = takers.map(|at| picks::with(&picks, at, 1)).find(|picks| has(picks, feature)).unwrap();
    }
    assert_eq!(problem.account(&picks).unwrap().points_spent, 19);
    let trimmed = trim(&board, picks.clone()).unwrap();
    assert!(has(&trimmed, "Dwaur Oath-Weapon") && problem.account(&trimmed).unwrap().points_spent == 5);

    let before = board.best_of(&[trimmed]).unwrap().unwrap().1;
    let (filled, after) = tidy(&mut board, picks).unwrap();
    assert!(
        problem.is_legal(&filled) && problem.account(&filled).unwrap().points_spent >= 19 && after > before
    );
}
