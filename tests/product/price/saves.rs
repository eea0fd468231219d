//! Duels are remembered from one question to the next, and sampled no more than their verdicts need.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use duelwright::{Request, answer};

use super::{
    BRIEF, SMALL, item, items,
    verdicts::{GAME, arms, sound},
};
use crate::common::{DUEL, Desk, number};

/// Prices a scenario after each change in turn, in this process, and holds each answer against that of a new process.
fn never_stale(scenario: &str, flags: &str, changes: &[&str]) {
    let desk = Desk::with(scenario);
    let files = Arc::new(BTreeMap::from([(PathBuf::from("s.toml"), scenario.as_bytes().to_vec())]));
    let (mut line, mut before) = (format!("price s.toml --format json {flags}"), String::new());
    let mut ask = |line: &str, moves: bool| {
        let printed = answer(&Request::new(line.split(' ')).reading(files.clone())).unwrap().printed;
        assert_eq!(printed, desk.out(line), "{line}");
        assert_eq!(printed != before, moves, "{line}");
        before = printed;
    };
    ask(&line, true);
    ask(&line, false);
    for change in changes {
        line += &format!(" {change}");
        ask(&line, true);
    }
}

#[test]
fn no_change_to_sx3_gets_a_remembered_answer() {
    let changes = [
        "--set weapons.mace.damage=4k2",
        "--set weapons.mace.price=900",
        "--set weapons.battle-axe.damage=2k2",
        "--set armor.partial-armor.tn=1",
        "--set fighters.raider.traits.agility=4",
        "--set weapon_traits.parry.effects=[]",
        "--set rules.soak=0",
    ];
    never_stale(&format!("{DUEL}{SMALL}"), BRIEF, &changes);
}

#[test]
fn nor_does_a_change_to_gear_that_no_sheet_names() {
    let more = "weapons.unarmed = { damage = '1d2' }
        weapons.tail = { damage = '1d4' }
        weapons.barb = { like = 'tail' }
        fighters.brawler = {}
        fighters.lizard = { weapon = 'w1', features = ['tailed'] }
        features.tailed.effects = [{ on = 'turn-end', do = { attack = 'foe', with = 'barb' } }]";
    let scenario = format!("{GAME}weapons.w1.damage = '1d4'\nweapons.w6.damage = '1d8'\n{more}");
    let changes = ["--set weapons.tail.damage=1d12", "--set weapons.unarmed.damage=2d6"];
    never_stale(&scenario, "--kind weapons", &changes);
}

#[test]
fn nor_do_other_dice_or_changes_to_kerethad() {
    let changes = ["--seed 2", "--set armor.ring-mail.armor_points=1", "--set weapons.great-axe.damage=1d4"];
    never_stale("system = 'kerethad'", "--kind shields --trials 100", &changes);
}

#[test]
fn stopping_early_gives_the_exact_verdicts_on_any_threads() {
    let rough = |nth: i32| (sound(nth) * [1.0, 0.2, 1.9, 0.55, 6.0][nth as usize % 5]).round();
    let desk = Desk::with(&(arms(rough) + "weapons.twin = { like = 'w2', price = 400 }"));
    let (exact, sampled) =
        (desk.json("price s.toml"), desk.json("price s.toml --engine simulate --threads 1"));
    assert_eq!(sampled, desk.json("price s.toml --engine simulate --threads 3"));
    assert_eq!([&sampled["fewest_trials"], &sampled["trials"]], [25_000, 100_000]);
    assert!(desk.json("price s.toml --engine simulate --trials 100000")["fewest_trials"].is_null());
    assert_eq!(item(&sampled, "twin")["fair_price"], item(&sampled, "w2")["fair_price"]);
    let settled = items(&sampled).iter().zip(items(&exact)).filter(|(found, _)| found["settled"] == true);
    assert!(settled.clone().count() > 12, "{sampled}");
    for (found, truth) in settled {
        assert_eq!(found["verdict"], truth["verdict"], "{found}");
        assert!(
            (number(&found["score"]["value"]) - number(&truth["score"]["value"])).abs() < 0.012,
            "{found}"
        );
    }
}
