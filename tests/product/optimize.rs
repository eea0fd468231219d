use serde_json::Value;

use crate::common::{Desk, number};

/// Few wounds make for quick fights.
const FOE: &str = r#"
[rules]
wounds_per_level = "earth"

[fighters.foe]
traits = { agility = 4, reflexes = 4, strength = 3, stamina = 3, willpower = 3 }
skills = { sword = 4, defense = 3 }
weapon = "scimitar"
"#;

const NARROW: &str =
    "--against foe --fix class=northman-warrior --fix weapon=spear --fix armor=[] --trials 1000";

#[test]
fn every_build_is_legal_within_its_budget_and_scores_what_it_says() {
    let desk = Desk::with(FOE);
    let found = desk.json(&format!("optimize s.toml {NARROW} --points 12 --money 120 --top 2"));
    let builds = found["builds"].as_array().unwrap();
    assert_eq!((builds.len(), &found["exhaustive"]), (2, &Value::Bool(false)));
    let sheets = builds.iter().map(|build| build["sheet"].as_str().unwrap());
    let rules = found["rules"].as_str().unwrap();
    desk.write("pasted.toml", format!("extends = 's.toml'\n{rules}{}", String::from_iter(sheets)));
    for build in builds {
        let name = build["name"].as_str().unwrap();
        assert!(number(&build["points"]) <= 12.0 && number(&build["money"]) <= 120.0, "{build}");
        assert_eq!(desk.json(&format!("sheet pasted.toml {name}"))["legal"], true);
        let duel = desk.json(&format!("duel pasted.toml {name} foe --engine exact"));
        let wins = number(&duel["sides"][0]["win_rate"]["value"]);
        assert!((wins - number(&build["win_rate"]["value"])).abs() < 1e-12);
    }
}

#[test]
fn a_broken_house_rule_is_found_on_any_number_of_threads() {
    let desk = Desk::with(&format!("{FOE}[advantages.doom]\ncost = 3\neffects = [{{ attack = '+3k3' }}]"));
    let line = format!("optimize s.toml {NARROW} --fix shield=none --points 3 --money 0 --top 1 --threads");
    let found = desk.out(&format!("{line} 1"));
    assert!(found.contains("advantages = [\"doom\"]"), "{found}");
    assert_eq!(found, desk.out(&format!("{line} 3")));
}

#[test]
fn mistakes_are_refused() {
    let desk = Desk::with(FOE);
    desk.refuses("optimize --fix class=beserker", &["did you mean `berserker`"]);
    desk.refuses("optimize --fix wepon=spear", &["did you mean `weapon`"]);
    desk.refuses("optimize --fix advantages=lucky", &["did you mean `luck`"]);
    desk.refuses("optimize s.toml --against fo", &["unknown fighter"]);
    desk.refuses("optimize --points -1", &["--points"]);
    desk.refuses(&format!("optimize s.toml {NARROW} --fix skills.spear=9"), &["no legal build", "Spear"]);
    desk.refuses("optimize --rank 11", &["--rank", "10"]);
    desk.refuses("optimize --rank 2 --fix rank=3", &["--rank too"]);
    desk.refuses("optimize --grow --no-grow", &["--no-grow"]);
    desk.refuses("classes --fix class=berserker", &["not two classes"]);
    desk.refuses("classes --points 40,-1", &["--points"]);
    desk.refuses("classes --set system=kerethad", &["no rules for making characters"]);
}

#[test]
fn experience_pays_for_skills_and_brings_rank() {
    // The class gives Sword 1, so Sword 7 costs 6 points, of which 4 are past a new character's cap.
    let desk = Desk::with("[fighters.a]\nclass = 'berserker'\ntraits.willpower = 3\nskills.sword = 7");
    let problems = |rank: u8, rules: &str| {
        let sets = String::from_iter(rules.split_whitespace().map(|rule| format!(" --set rules.{rule}")));
        desk.json(&format!("sheet s.toml a --set fighters.a.rank={rank}{sets}"))["problems"].to_string()
    };
    for (rank, rules, problem) in [
        (1, "character_points=200", "3 at most in a new character"),
        (1, "experience_points=3", "cost 4 points of experience"),
        (1, "experience_points=4", "[]"),
        (1, "experience_points=4 character_points=1", "1 over the 5 allowed"),
        (1, "experience_points=4 highest_skill=6", "6 at most"),
        (3, "experience_points=79", "Rank 2, not Rank 3"),
        (3, "experience_points=80", "[]"),
        (3, "experience_points=80 points_per_rank=0", "Rank 1, not Rank 3"),
        (3, "experience_points=40 starting_rank=2", "[]"),
    ] {
        let problems = problems(rank, rules);
        assert!(problems.contains(problem), "{rules}: {problems}");
    }
    let sheet = desk.out("sheet s.toml a --set rules.experience_points=60");
    assert!(sheet.contains("legal experienced character, and costs 6 of 100 points"), "{sheet}");
}

/// Leaves Traits, skills and advantages to search.
const CLUB: &str = "--fix 'weapon={name=\"heavy-club\"}' --fix armor=[] --fix shield=none --fix race=dwaur \
    --fix posture=standard --trials 1000 --engine simulate";

fn texts(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|text| text.as_str().unwrap()).collect()
}

#[test]
fn a_rank_can_be_fixed_and_the_sheets_are_legal_with_it() {
    let desk = Desk::with(FOE);
    let line = format!("optimize s.toml {CLUB} --against foe --fix class=berserker --points 4 --top 1");
    let found = desk.json(&format!("{line} --fix rank=4"));
    assert_eq!(found["builds"], desk.json(&format!("{line} --rank 4"))["builds"]);
    let (sheet, rules) = (found["builds"][0]["sheet"].as_str().unwrap(), found["rules"].as_str().unwrap());
    assert!(sheet.contains("rank = 4") && found["generations"].is_null(), "{found}");
    desk.write("pasted.toml", format!("extends = 's.toml'\n{rules}{sheet}"));
    assert_eq!(desk.json("sheet pasted.toml build-1")["legal"], true);
}

#[test]
fn an_experienced_build_spends_its_points_on_what_works_against_foes_of_its_own_kind() {
    let desk = Desk::with("rules.wounds_per_level = 'earth'");
    let found =
        desk.json(&format!("optimize s.toml {CLUB} --fix class=northman-warrior --points 120 --top 1"));
    let best = &found["builds"][0];
    let (sheet, rules) = (best["sheet"].as_str().unwrap(), found["rules"].as_str().unwrap());
    assert!(found["rank"] == 3 && found["rulings"].to_string().contains("points_per_rank"), "{found}");
    assert!(found["settled"] == true && number(&best["score"]["value"]) < 0.6, "{found}");
    assert!((113.0..=120.0).contains(&number(&best["points"])), "{best}");
    let is_trained = |feature: &&str| (4..=10).any(|rank| *feature == format!("Hafted {rank}"));
    assert!(texts(&found["shared"]).iter().any(is_trained), "{sheet}");
    for useless in ["quick-blade", "hands-of-stone", "great-destiny", "wealthy", "intelligence", "awareness"]
    {
        assert!(!sheet.contains(useless), "{sheet}");
    }

    let foes = texts(&found["foes"]).concat();
    desk.write("pasted.toml", format!("extends = 's.toml'\n{rules}{sheet}{foes}"));
    let mut score = 0.0;
    for foe in found["shares"].as_array().unwrap() {
        let name = foe["foe"].as_str().unwrap();
        assert_eq!(desk.json(&format!("sheet pasted.toml {name}"))["legal"], true);
        let duel = desk.json(&format!("duel pasted.toml build-1 {name} --engine simulate --trials 1000"));
        score += number(&foe["share"]) * number(&duel["sides"][0]["win_rate"]["value"]);
    }
    assert!((score - number(&best["win_rate"]["value"])).abs() < 1e-12);
}

#[test]
fn a_skill_that_a_house_rule_reads_is_searched() {
    let desk = Desk::with(FOE);
    let line =
        format!("optimize s.toml {CLUB} --against foe --fix class=berserker --fix advantages=[] --points 2");
    let found = desk.json(&format!("{line} --top 1 --set rules.soak=lore*20"));
    assert!(texts(&found["shared"]).contains(&"Lore 2"), "{found}");
}

#[test]
fn classes_are_compared_at_each_budget_and_a_broken_one_is_found() {
    let desk = Desk::with(
        "rules.wounds_per_level = 'earth'\nclasses.berserker.effects = [{ attack = '+4k4', tn = 20 }]",
    );
    let line = format!("classes s.toml {CLUB} --fix advantages=[] --points 8,0 --chart c.svg");
    let found = desk.json(&line);
    assert!(desk.read("c.svg").contains("Ecomancer (no spells)"));
    let rows = |table: &str| found[table].as_array().unwrap().iter();
    assert_eq!(Vec::from_iter(rows("budgets").map(|each| number(&each["budget"]))), [0.0, 8.0]);
    for budget in rows("budgets") {
        let here = |row: &&Value| row["budget"] == budget["budget"];
        let champions = Vec::from_iter(rows("champions").filter(here));
        assert_eq!((champions.len(), &budget["balanced"]), (6, &Value::Bool(false)));
        assert!(champions[0]["class"] == "Berserker" && champions[0]["verdict"] == "too strong", "{found}");
        let sheets = String::from_iter(champions.iter().map(|each| each["sheet"].as_str().unwrap()));
        desk.write(
            "pasted.toml",
            format!("extends = 's.toml'\n{}{sheets}", budget["rules"].as_str().unwrap()),
        );
        for champion in champions {
            let (name, class) = (champion["name"].as_str().unwrap(), &champion["class"]);
            assert_eq!(desk.json(&format!("sheet pasted.toml {name}"))["legal"], true);
            assert_eq!(champion["verdict"] == "unrated", class == "Ecomancer");
            assert_eq!(champion["least"].is_null(), budget["settled"] == true);
            if let Some((least, most)) = champion["least"].as_f64().zip(champion["most"].as_f64()) {
                assert!((least..=most).contains(&number(&champion["score"]["value"])), "{champion}");
                assert!(champion["verdict"] != "too strong" || least > 0.6, "{champion}");
                assert!(champion["verdict"] != "too weak" || most < 0.4, "{champion}");
            }
            let counts = |duel: &&Value| {
                duel["class"] == *class && duel["foe"] != *class && duel["foe"] != "Ecomancer"
            };
            let scores = Vec::from_iter(
                rows("duels").filter(here).filter(counts).map(|duel| number(&duel["score"]["value"])),
            );
            let mean = scores.iter().sum::<f64>() / scores.len() as f64;
            assert!((mean - number(&champion["score"]["value"])).abs() < 1e-12, "{champion}");
        }
        let [foe, me] =
            ["sidhe-warden", "hand-of-atanidare"].map(|class| format!("{class}-{}", budget["budget"]));
        let duel = desk.json(&format!("duel pasted.toml {me} {foe} --engine exact"));
        let exact =
            number(&duel["sides"][0]["win_rate"]["value"]) + number(&duel["draw_rate"]["value"]) / 2.0;
        let is_it = |duel: &&Value| duel["class"] == "Hand of Atanidare" && duel["foe"] == "Sidhe Warden";
        let told = number(&rows("duels").filter(here).find(is_it).unwrap()["score"]["value"]);
        assert!((told - exact).abs() < 0.06, "{told} against {exact}");
    }
}
