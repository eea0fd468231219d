//! `sweep`, and `tune`, which reads a sweep.

use serde_json::{Value, json};

use crate::common::{DUEL, Desk, number};

fn wins(desk: &Desk, line: &str) -> f64 {
    number(&desk.json(&format!("duel s.toml {line}"))["sides"][0]["win_rate"]["value"])
}

fn column<'a>(rows: &'a Value, key: &str) -> Vec<&'a str> {
    rows.as_array().unwrap().iter().map(|row| row[key].as_str().unwrap()).collect()
}

#[test]
fn each_cell_is_the_duel_with_those_keys_set() {
    let desk = Desk::with(DUEL);
    let grid =
        desk.json("sweep s.toml --vary weapons.battle-axe.damage=2k2..3k2 --vary rules.soak=0,stamina,6");
    assert_eq!(grid["cells"].as_array().unwrap().len(), 6);
    for cell in grid["cells"].as_array().unwrap() {
        let [damage, soak] = ["value", "second_value"].map(|key| cell[key].as_str().unwrap());
        let line = format!("--engine exact --set weapons.battle-axe.damage={damage} --set rules.soak={soak}");
        assert!((number(&cell["win_rate"]["value"]) - wins(&desk, &line)).abs() < 1e-12);
        assert_eq!(cell["verdict"] == "no difference", (damage, soak) == ("3k2", "stamina"));
    }
}

#[test]
fn a_change_that_does_nothing_is_no_difference_on_any_engine() {
    let desk = Desk::with(DUEL);
    for engine in ["exact", "simulate --trials 2000", "dice --trials 300"] {
        let line = format!("sweep s.toml --vary fighters.raider.skills.lore=0..3 --engine {engine}");
        assert!(desk.out(&line).replace('\n', " ").contains("makes no difference"));
        assert_eq!(column(&desk.json(&line)["cells"], "verdict"), ["no difference"; 4]);
    }
}

#[test]
fn the_interval_on_a_sampled_change_holds_the_exact_one() {
    let desk = Desk::with(DUEL);
    let line = "sweep s.toml --vary fighters.raider.skills.hafted=1..5";
    let (exact, sampled) = (desk.json(line), desk.json(&format!("{line} --engine simulate --trials 20000")));
    assert_eq!(column(&sampled["cells"], "verdict"), ["higher", "higher", "no difference", "lower", "lower"]);
    for at in 0..5 {
        let [low, high] = ["low", "high"].map(|end| number(&sampled["cells"][at]["change"][end]));
        assert!((low..high).contains(&number(&exact["cells"][at]["change"]["value"])) && high - low < 0.056);
    }
}

#[test]
fn run_does_a_scenarios_sweeps_and_tournaments() {
    let tables = "[sweeps.soak]\nsides = ['raider', 'legionary']\nmetric = 'rounds'\nvary.rules.soak = '1..2'
        [tournaments.arms]\nfighters = 'raider'\nvary = { weapon = ['mace', 'spear'] }";
    let desk = Desk::with(&format!("{DUEL}{tables}"));
    desk.out("run s.toml --out out --trials 1000");
    for file in ["sweep-soak-curve.png", "sweep-soak-cells.csv", "tournament-arms-scores.png"] {
        assert!(desk.path("out").join(file).exists(), "{file}");
    }
    assert_eq!(desk.json("sweep s.toml")["fight"], "raider vs legionary");
    assert_eq!(column(&desk.json("tournament s.toml arms")["standings"], "name"), ["spear", "mace"]);
}

#[test]
fn a_head_count_is_bracketed_by_whole_steps() {
    let desk = Desk::with(&format!("{DUEL}[fighters.thug]\nskills = {{ hafted = 1 }}\nweapon = 'mace'"));
    let tuned = desk.json("tune s.toml legionary thug --vary count.thug --target 30% --trials 1000");
    let [fewer, more] = column(&tuned["brackets"][0], "value")[..] else { panic!("{tuned}") };
    let against = |count: &str| wins(&desk, &format!("legionary thug*{count} --trials 1000"));
    assert!(against(fewer) > 0.3 && against(more) < 0.3 && tuned["monotone"] == true);
    assert_eq!(fewer.parse::<u8>().unwrap() + 1, more.parse::<u8>().unwrap());
}

#[test]
fn tuning_says_when_a_target_is_met_missed_or_met_twice() {
    let desk = Desk::with(&format!("{DUEL}[fighters.twin]\nlike = 'legionary'"));
    let even = desk.json("tune s.toml legionary twin --vary fighters.twin.skills.sword=1..5");
    assert_eq!((&even["closest"]["value"], &even["reached"]), (&json!("3"), &json!(true)));
    assert_eq!(desk.json("tune s.toml --vary rules.soak=0..3 --target 0.99")["reached"], false);
    // A few raises pay against an easy foe, and many do not.
    let easy = "--set fighters.legionary.skills.sword=8 --set fighters.raider.traits.reflexes=2";
    assert_eq!(
        desk.json(&format!("tune s.toml {easy} --vary fighters.legionary.raises=0..8"))["monotone"],
        false
    );
}

#[test]
fn mistakes_are_refused() {
    let desk = Desk::with(DUEL);
    desk.refuses("sweep s.toml", &["nothing to vary"]);
    desk.refuses("sweep s.toml --vary rules.saok=1..3", &["did you mean `soak`"]);
    desk.refuses("sweep s.toml --vary rules.soak=1..200 --vary rules.round_limit=1..99", &["limit of 10000"]);
    desk.refuses("sweep s.toml --vary rules.soak=1 --vary rules.soak=2", &["varied twice"]);
    desk.refuses(
        "sweep s.toml --vary fighters.raider.traits.agility=2,0,3",
        &["agility = 0", "from 1 to 20"],
    );
    desk.refuses("sweep s.toml raider raider --vary count.legionary=1..2", &["not in this fight"]);
    desk.refuses("tune s.toml --vary rules.soak=1..3 --target 70", &["70%"]);
    desk.refuses("tune s.toml --vary rules.soak", &["KEY=VALUES"]);
}

#[test]
fn gear_that_is_named_only_by_a_value_a_rule_or_a_like_is_in_every_cell() {
    let desk = Desk::with(
        "system = 'custom'
        rules = { attack = '1d20', defense = 9, damage = 0, hit_points = 12, initiative = '1d20' }
        fighters = { bare = {}, lizard = { weapon = 'claw', features = ['tailed'] } }
        features.tailed.effects = [{ on = 'turn-end', do = { attack = 'foe', with = 'barb' } }]
        [weapons]
        unarmed.damage = '2d4'
        claw.damage = '1d4'
        fang = { damage = '1d6', also_called = 'tooth' }
        tail.damage = '1d2'
        barb.like = 'tail'
        idle.damage = '1d12'",
    );
    let found =
        desk.json("sweep s.toml --vary fighters.lizard.weapon=claw,tooth --vary weapons.tail.damage=1d2,1d8");
    for cell in found["cells"].as_array().unwrap() {
        let [weapon, damage] = ["value", "second_value"].map(|key| cell[key].as_str().unwrap());
        let line = format!(
            "--engine exact --set fighters.lizard.weapon={weapon} --set weapons.tail.damage={damage}"
        );
        assert_eq!(number(&cell["win_rate"]["value"]), wins(&desk, &line));
    }
}
