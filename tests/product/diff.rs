use serde_json::json;

use crate::{
    check::{ONE_DUEL, desk, exits, says},
    common::{DUEL, Desk, number},
};

const HOUSE_RULE: &str = "--set rules.wound_penalty_on_damage=true";

#[test]
fn a_diff_gives_keys_then_moves_then_flips() {
    let desk = desk("between = [0.44, 0.445]");
    let out = exits(&desk, &format!("diff s.toml {HOUSE_RULE} --chart c.svg"), 0);
    let order =
        ["rules.wound_penalty_on_damage false true", "Results that moved", "even, from passed to failed"];
    assert!(order.map(|words| out.find(words).unwrap_or_else(|| panic!("no {words} in {out}"))).is_sorted());
    says(&desk.read("c.svg"), &["Before", "After", "win rate of legionary"]);

    let diff = desk.json(&format!("diff s.toml {HOUSE_RULE}"));
    let results = diff["results"].as_array().unwrap();
    let wins = results.iter().find(|result| result["measure"] == "win rate of legionary").unwrap();
    for (version, flags) in [("old", ""), ("new", HOUSE_RULE)] {
        assert_eq!(
            wins[version],
            desk.json(&format!("duel s.toml --engine exact {flags}"))["sides"][0]["win_rate"]
        );
    }
    let chances = results.iter().filter(|result| result["unit"] == "chance");
    assert!(chances.map(|result| -number(&result["change"]["value"]).abs()).is_sorted());
    assert_eq!(results.len(), 5, "the check repeats one of the fight's results");

    desk.write("new.toml", desk.read("s.toml") + "[rules]\nwound_penalty_on_damage = true");
    assert_eq!(desk.json("diff s.toml new.toml"), diff);
}

#[test]
fn a_sampled_change_has_an_interval_around_the_exact_one() {
    let desk = Desk::with(DUEL);
    let change = |flags: &str| {
        let diff = desk.json(&format!("diff s.toml {HOUSE_RULE} {flags}"));
        let mut results = diff["results"].as_array().unwrap().iter();
        results.find(|result| result["measure"] == "win rate of legionary").unwrap()["change"].clone()
    };
    let (exact, sampled) = (number(&change("")["value"]), change("--engine simulate --trials 100000"));
    let [low, high] = ["low", "high"].map(|end| number(&sampled[end]));
    assert!(low < exact && exact < high && high - low < 0.014, "{exact} {sampled}");
}

#[test]
fn a_change_that_does_nothing_is_no_difference() {
    let desk = Desk::with(DUEL);
    for flags in ["", "--engine simulate --trials 5000"] {
        let out = exits(&desk, &format!("diff s.toml --set weapons.spear.price=9 {flags}"), 0);
        says(&out, &["1 key changed, 0 of 5 results moved", "There is no difference"]);
    }
    says(&exits(&desk, "diff s.toml --set rules.round_limit=100", 0), &["0 keys changed"]);
    desk.refuses("diff s.toml", &["nothing to compare"]);
}

#[test]
fn rolls_and_what_only_one_version_has_are_reported() {
    let desk = Desk::with("[odds.big]\nrolls = \"12k4\"\n[odds.gone]\nrolls = \"2d6\"");
    desk.write("new.toml", "[rules]\nten_dice_rule = true\n[odds.big]\nrolls = \"12k4\"\n[fighters.nobody]");
    let diff = desk.json("diff s.toml new.toml");
    assert_eq!((&diff["only_old"], &diff["results"][0]["moved"]), (&json!(["odds gone"]), &json!(true)));
    let keys = Vec::from_iter(diff["keys"].as_array().unwrap().iter().map(|row| &row["key"]));
    assert_eq!(keys, ["rules.ten_dice_rule", "odds.gone", "fighters.nobody"]);
    desk.write("empty.toml", "");
    says(&exits(&desk, "diff s.toml empty.toml --chart c.png", 0), &["no fight, roll or bound in common"]);
}

#[test]
fn a_price_verdict_that_flips_is_reported() {
    let gilded =
        "[shields.gilded]\nlike = \"buckler\"\nprice = \"3000 sp\"\n[prices.arms]\nkind = \"shields\"";
    let desk = Desk::with(&format!("{DUEL}{ONE_DUEL}{gilded}"));
    let out = exits(&desk, "diff s.toml --set shields.gilded.price=0.5", 0);
    says(&out, &["arms: gilded was overpriced and dominated, and is now underpriced"]);
}

#[test]
fn a_sampled_fight_with_no_clear_change_is_named_beside_those_that_moved() {
    let fights = "[fights.one]\nsides = ['legionary', 'raider']\n\
        [fights.many]\nsides = [['legionary', 'legionary'], ['raider', 'raider']]";
    let desk = Desk::with(&format!("{DUEL}\n{fights}"));
    let out = exits(&desk, &format!("diff s.toml {HOUSE_RULE} --trials 30"), 0);
    says(&out, &["The largest move is in one", "No clear change in many"]);
}
