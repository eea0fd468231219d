//! Written rules as a designer meets them: in the cookbook, in reports, and in every command.

use std::fs;

use crate::common::{DUEL, Desk, number};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn house_rule(name: &str) -> String {
    fs::read_to_string(format!("{ROOT}/scenarios/house-rules/{name}.toml")).unwrap()
}

#[test]
fn each_rule_of_the_cookbook_is_its_file_and_fires_and_changes_the_fight() {
    let page = include_str!("../../docs/cookbook.md");
    let files = fs::read_dir(format!("{ROOT}/scenarios/house-rules")).unwrap();
    let files = Vec::from_iter(files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()));
    assert_eq!((files.len(), page.matches("<!-- load -->\n```toml").count()), (12, 12));
    let fight = "duel s.toml legionary,raider raider,legionary --trials 3000";
    let plain = Desk::with(DUEL).json(fight)["rounds"].clone();
    for file in files {
        let (_, rule) = file.split_once("\n\n").unwrap();
        assert!(page.contains(&format!("```toml\n{rule}```")), "the cookbook lacks:\n{rule}");
        let duel = Desk::with(&format!("{DUEL}{rule}")).json(fight);
        let rules = duel["rules"].as_array().unwrap();
        assert!(
            !rules.is_empty() && rules.iter().all(|rule| number(&rule["times"][0]["value"]) > 0.0),
            "{duel}"
        );
        assert_ne!(duel["rounds"], plain, "{rule}");
    }
}

#[test]
fn duel_counts_each_rule_and_says_which_never_fired() {
    let rules = "[triggers.greeting]\non = 'fight-start'\ndo = { heal = 1 }\n\
                 [triggers.unheard-of]\non = 'hit'\nwhen = 'margin > 5000'\ndo = { heal = 1 }";
    let desk = Desk::with(&format!("{DUEL}{rules}"));
    for engine in ["exact", "dice --trials 500"] {
        let rules = &desk.json(&format!("duel s.toml --engine {engine}"))["rules"];
        assert_eq!((&rules[0]["name"], &rules[1]["name"]), (&"greeting".into(), &"unheard-of".into()));
        assert!((number(&rules[0]["times"][1]["value"]) - 1.0).abs() < 1e-9);
    }
    assert!(desk.out("duel s.toml").contains("The rule `unheard-of` never fired"));
}

#[test]
fn a_duel_that_cannot_be_listed_says_why_it_is_sampled() {
    let chain = "[triggers.flurry]\non = 'miss'\ndo = { if = '1d6 == 6', then = { attack = 'foe' } }";
    let desk = Desk::with(&format!("{DUEL}{chain}"));
    let printed = desk.out("duel s.toml --engine auto --trials 1000").replace('\n', " ");
    assert!(printed.contains("is sampled") && printed.contains("its rules"), "{printed}");
    desk.refuses("solve s.toml", &["perfect play is not known", "triggers"]);
}

#[test]
fn replay_names_the_rule_behind_each_event() {
    let desk = Desk::with(&format!("{DUEL}{}", house_rule("bleeding")));
    let events = (1..6).flat_map(|seed| {
        desk.json(&format!("replay s.toml --seed {seed}"))["events"].as_array().unwrap().clone()
    });
    let bled = Vec::from_iter(events.filter(|event| event["rule"] == "bleed"));
    assert!(!bled.is_empty());
    for event in bled {
        assert!([2.0, 4.0, 6.0].contains(&number(&event["wounds"])), "{event}");
        assert!(event["text"].as_str().unwrap().starts_with("[bleed] "), "{event}");
    }
}

#[test]
fn every_command_works_on_a_game_of_written_rules() {
    let desk = Desk::new();
    desk.write("fifth.toml", include_str!("../../scenarios/games/fifth.toml"));
    let own = "extends = 'fifth.toml'\n[checks.even]\nsides = ['fighter', 'knight']\nbetween = [0.70, 0.715]\n\
               [gauntlet]\nwielders = ['orc']\nfoes = ['skeleton', 'zombie']\n[fights.f]\nsides = ['orc', 'zombie']";
    desk.write("s.toml", own);
    desk.write(
        "t.toml",
        "extends = 's.toml'\n[features.undead-fortitude]\nwhen = 'damage >= health and round == 1'",
    );
    desk.out("check s.toml");
    assert!(desk.out("price s.toml --kind weapons").contains("greataxe"));
    assert!(desk.out("diff s.toml t.toml").contains("orc"));
    assert!(desk.out("tournament s.toml orc wolf zombie ghoul").contains("ghoul"));
    assert!(desk.out("sweep s.toml orc zombie --vary fighters.zombie.stats.con_save=0..4:2").contains('%'));
    assert!(
        desk.out("tune s.toml orc zombie --vary fighters.zombie.stats.hit_points=20..60 --target 0.5")
            .contains("hit_points")
    );
    assert!(desk.out("catalog conditions --scenario s.toml").contains("paralyzed"));
    assert!(desk.out("sheet s.toml wolf").contains("1d20"));
}

#[test]
fn sheet_says_whose_armor_a_weapon_lowers() {
    let game = "system = 'custom'\nrules = { attack = 'd20', defense = 9, hit_points = 9 }\n\
                weapons.pick.reduction = -3\nfighters.a.weapon = 'pick'";
    let printed = Desk::with(game).out("sheet s.toml a").split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        printed.contains("lowers a's own armor") && printed.contains("`foe.reduction = -3`"),
        "{printed}"
    );
}
