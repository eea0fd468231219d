//! From verdicts to a new edition.

use serde_json::{Value, json};

use super::{
    BRIEF, item, items, small,
    verdicts::{arms, sound, with_verdict},
};
use crate::common::{DUEL, Desk, number};

fn changed(edition: &Value) -> Vec<&str> {
    edition["changes"].as_array().unwrap().iter().map(|change| change["id"].as_str().unwrap()).collect()
}

fn why_not(edition: &Value, id: &str) -> String {
    let fault = edition["not_cured"].as_array().unwrap().iter().find(|fault| fault["id"] == id);
    fault.unwrap_or_else(|| panic!("{id} is not among {}", edition["not_cured"]))["why"].to_string()
}

#[track_caller]
fn is_balanced(prices: &Value) {
    assert_eq!([with_verdict(prices, "overpriced"), with_verdict(prices, "underpriced")].concat(), [""; 0]);
}

/// Balances the weapons of `s.toml`. Then, for each seed, puts three prices out by ten times and rebalances again.
fn recovers_from_three_slips(desk: &Desk, flags: &str, seeds: std::ops::Range<u64>) {
    desk.out(&format!("rebalance s.toml --kind weapons {flags} --out balanced.toml"));
    let balanced = desk.json("price balanced.toml");
    is_balanced(&balanced);
    assert_eq!(changed(&desk.json("rebalance balanced.toml --kind weapons")), [""; 0]);
    for seed in seeds {
        let mut state = seed;
        let mut draw = |count: usize| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) as usize % count
        };
        // A mode has no key of its own name, and these duels cannot condemn what is meant for riders.
        let is_apt = |item: &&Value| {
            item["verdict"] == "fair" && item["id"] != "small-club-paired" && item["id"] != "cavalry-sword"
        };
        let mut rated = Vec::from_iter(items(&balanced).iter().filter(is_apt));
        let slips = [(); 3].map(|()| (rated.swap_remove(draw(rated.len())), [10.0, 0.1][draw(2)]));
        let set = slips.map(|(item, times)| {
            format!(
                "--set weapons.{}.price={:.2}",
                item["id"].as_str().unwrap(),
                number(&item["price"]) * times
            )
        });
        let edition = desk.json(&format!("rebalance balanced.toml --kind weapons {}", set.join(" ")));
        for (item, _) in slips {
            let change =
                edition["changes"].as_array().unwrap().iter().find(|change| change["id"] == item["id"]);
            let times =
                change.map_or(0.0, |change| number(&change["price"])) / number(&item["fair_price"]["value"]);
            assert!(
                (0.5..=2.0).contains(&times),
                "seed {seed}: {} is at {times} times its fair price",
                item["id"]
            );
        }
        assert!(changed(&edition).len() <= 5, "seed {seed}: {set:?} moved {:?}", changed(&edition));
    }
}

#[test]
fn three_slips_in_a_game_of_ones_own_are_put_right() {
    let rough = |nth: i32| (sound(nth) * [1.0, 0.6, 1.5, 0.8, 3.0][nth as usize % 5]).round();
    recovers_from_three_slips(&Desk::with(&arms(rough)), "", 0..20);
}

#[test]
fn three_slips_in_sx3_are_put_right() {
    let gauntlet = "[gauntlet]\nwielders = 'legionary'\nfoes = 'raider'\nrulings = {}";
    recovers_from_three_slips(
        &Desk::with(&format!("{DUEL}{gauntlet}")),
        "--set rules.wounds_per_level=6 --set rules.round_limit=8",
        0..3,
    );
}

#[test]
#[cfg_attr(debug_assertions, ignore = "a whole gauntlet needs --release")]
fn the_second_edition_of_sx3_has_no_mispriced_melee_weapon() {
    let desk = Desk::with(include_str!("../../../scenarios/sx3-second-edition.toml"));
    is_balanced(&desk.json("price s.toml --set gauntlet.rulings={}"));
}

#[test]
fn only_what_is_wrong_changes_and_it_goes_to_a_round_price() {
    let list = arms(|nth| {
        sound(nth) * [(9, 30.0), (4, 0.05)].iter().find(|slip| slip.0 == nth).map_or(1.0, |slip| slip.1)
    });
    let desk = Desk::new();
    desk.write("old/s.toml", list + "weapons.twin = { like = 'w9', attack = 30 }\n");
    std::fs::create_dir(desk.path("new")).unwrap();
    let line = "rebalance old/s.toml --pin twin --set rules.hit_points=20 --out new/s.toml --chart moves.svg";
    let edition = desk.json(line);
    assert_eq!(changed(&edition), ["w4", "w9"]);

    let (file, prices) = (desk.read("new/s.toml"), desk.json("price new/s.toml"));
    assert!(file.contains("extends = \"../old/s.toml\"") && file.contains("It was overpriced."), "{file}");
    assert!(file.contains("hit_points = 20") && desk.read("moves.svg").contains("w9"));
    // The twin took its price from w9, and keeps it.
    assert_eq!(item(&prices, "twin")["price"], json!(30.0 * sound(9)));
    for id in ["w4", "w9"] {
        let [price, fair] =
            [&item(&prices, id)["price"], &item(&prices, id)["fair_price"]["value"]].map(number);
        assert!(
            libm::log(price / fair).abs() < 0.15 && [10.0, 12.0, 15.0, 35.0, 40.0, 45.0].contains(&price),
            "{id}: {price}"
        );
    }
    desk.refuses(line, &["replaces nothing"]);
    assert_eq!(desk.read("new/s.toml"), file);
    desk.refuses("rebalance old/s.toml --pin twim", &["unknown item", "`twin`"]);
    desk.refuses("rebalance old/s.toml --kind wepons", &["unknown kind"]);
}

#[test]
fn a_pin_holds_and_a_pinned_price_gets_other_stats() {
    let desk = Desk::with(&arms(|nth| if nth == 5 { sound(13) } else { sound(nth) }));
    let pinned = desk.json("rebalance s.toml --pin w5");
    assert!(!changed(&pinned).contains(&"w5") && why_not(&pinned, "w5").contains("pinned"));

    let edition = desk.json("rebalance s.toml --pin-price w5 --out new.toml");
    assert_eq!(changed(&edition), ["w5"]);
    let prices = desk.json("price new.toml");
    is_balanced(&prices);
    assert!(item(&prices, "w5")["price"] == sound(13) && number(&item(&prices, "w5")["gain"]["value"]) > 0.0);
}

#[test]
fn armor_that_is_worse_than_none_gets_other_stats() {
    let armor = (1..=4).map(|nth| format!("armor.a{nth} = {{ defense = {nth}, price = {} }}\n", 10 << nth));
    let lead = "armor.lead = { defense = 3, attack = -4, price = 40 }\narmor.curse = { effects = [{ attack = -2 }], price = 5 }\n";
    let desk = Desk::with(&(arms(sound) + &String::from_iter(armor) + lead));
    let edition = desk.json("rebalance s.toml --kind armor --out new.toml");
    assert_eq!(changed(&edition), ["lead"]);
    assert!(why_not(&edition, "curse").contains("no better than no armor"));
    let prices = desk.json("price new.toml --kind armor");
    assert!(item(&prices, "lead")["verdict"] == "fair" && item(&prices, "lead")["price"] == 40.0);
    assert_eq!(changed(&desk.json("rebalance new.toml --kind armor")), [""; 0]);
}

#[test]
fn character_points_are_rebalanced_too() {
    let (desk, brief) = (small(""), BRIEF.replace("=3", "=earth"));
    let kinds = "--kind advantages --kind disadvantages --kind skills --kind traits";
    let edition = desk.json(&format!("rebalance s.toml {brief} {kinds} --pin spear --out new.toml"));
    assert!(changed(&edition).len() > 3);
    for kind in ["advantages", "disadvantages", "skills", "traits"] {
        let prices = desk.json(&format!("price new.toml --kind {kind}"));
        [with_verdict(&prices, "overpriced"), with_verdict(&prices, "underpriced")]
            .concat()
            .iter()
            .for_each(|id| _ = why_not(&edition, id));
        for change in edition["changes"].as_array().unwrap().iter().filter(|change| change["kind"] == kind) {
            assert_eq!(item(&prices, change["id"].as_str().unwrap())["price"], change["price"]);
        }
        if kind == "advantages" {
            let levels = ["luck", "luck-2", "luck-3"].map(|id| number(&item(&prices, id)["price"]));
            assert!(levels.is_sorted_by(|lower, higher| lower < higher), "{levels:?}");
        } else if kind == "skills" {
            let [sword, hafted, spear] =
                ["sword", "hafted", "spear"].map(|id| number(&item(&prices, id)["price"]));
            assert!(sword > 1.0 && hafted == sword && spear == 1.0);
        }
    }
    assert_eq!(changed(&desk.json(&format!("rebalance new.toml {kinds} --pin spear"))), [""; 0]);
}
