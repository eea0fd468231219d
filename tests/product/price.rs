//! Is it overpriced?

mod chapter;
mod kits;
mod rebalance;
mod saves;
mod verdicts;

use serde_json::{Value, json};

use crate::common::{DUEL, Desk, number};

/// Short fights, for what does not turn on the figures.
const BRIEF: &str = "--set rules.wounds_per_level=3 --set rules.round_limit=8";

/// Two duels, which are the two slices.
const SMALL: &str = r#"
[gauntlet]
wielders = "legionary"
foes = "raider"
rulings = {}
situations.armor = { bare = { both = { armor = "none" } }, clad = {} }
"#;

/// A spear without its parry.
const PIKE: &str = "[weapons.pike]\nlike = 'spear'\ntraits = ['first-strike', 'counters-mounts']\n";

fn small(more: &str) -> Desk {
    Desk::with(&format!("{DUEL}{SMALL}{more}"))
}

fn items(prices: &Value) -> &[Value] {
    prices["items"].as_array().unwrap()
}

#[track_caller]
fn item<'a>(prices: &'a Value, id: &str) -> &'a Value {
    items(prices).iter().find(|item| item["id"] == id).unwrap_or_else(|| panic!("no {id}"))
}

fn is_dominated(item: &Value, by: &str) -> bool {
    item["dominated_by"].as_array().unwrap().contains(&json!(by))
}

#[track_caller]
fn near(figure: &Value, wanted: f64, within: f64) {
    assert!((number(figure) - wanted).abs() <= within, "{figure} is not {wanted}");
}

/// The duels on foot and hand to hand of the game's gauntlets.
const ON_FOOT: &str = r#"
[gauntlet]
rulings = {}
unrated = "pike"
situations.shields = { bucklers = { both = { shield = "buckler" } }, none = { both = { shield = "none" } } }

[gauntlet.situations.armor]
unarmored = { both = { armor = "none" } }
jazerant = { both = { armor = "jazerant" } }
chain = { both = { armor = "chain-mail" } }
plate = { both = { armor = "dwaur-plate-and-chain" } }
"#;

// The scores of the next three tests were first worked out by a separate program.

#[test]
#[cfg_attr(debug_assertions, ignore = "a whole gauntlet needs --release")]
fn the_published_weapons_get_their_known_verdicts() {
    let prices = Desk::with(&format!("{PIKE}{ON_FOOT}")).json("price s.toml");
    near(&item(&prices, "spear")["strength"]["value"], 1.03, 0.005);
    near(&item(&prices, "pike")["strength"]["value"], 0.27, 0.005);
    assert_eq!(
        (&prices["format"], &prices["engine"], &prices["duels"]),
        (&json!(1), &json!("exact"), &json!(16))
    );
    for (id, verdict, fair) in [
        ("spear", "underpriced", 160.0),
        ("sidhe-battle-blade", "overpriced", 19.0),
        ("longsword", "overpriced", 13.0),
    ] {
        assert_eq!(item(&prices, id)["verdict"], verdict);
        near(&item(&prices, id)["fair_price"]["value"], fair, fair / 4.0);
    }
    for (id, by) in [("longsword", "bastard-sword"), ("heavy-club", "battle-axe")] {
        assert!(is_dominated(item(&prices, id), by) && item(&prices, id)["same_skill"] == by, "{id}");
    }
    for id in ["knife", "wooden-practice-sword"] {
        assert!(item(&prices, id)["verdict"] == "unrated" && item(&prices, id)["fair_price"].is_null());
    }
    // A plain hand axe does as well as the longsword, so no finer make is worth naming.
    let longsword = item(&prices, "longsword");
    assert!(longsword["by_quality"].is_null() && longsword["unit"] == "sp");
    assert!(longsword["reason"].as_str().unwrap().contains("if you can find it for sale"));
}

/// The mean of an item's scores in the situations where nobody shoots or rides.
fn in_melee(prices: &Value, id: &str) -> Value {
    let rows = prices["situations"].as_array().unwrap().iter().filter(|row| row["id"] == id);
    let rows =
        rows.filter(|row| ["swords", "axes", "maces", "spears"].iter().any(|name| row["situation"] == *name));
    json!(rows.map(|row| number(&row["score"]["value"])).sum::<f64>() / 3.0)
}

#[test]
#[cfg_attr(debug_assertions, ignore = "a whole gauntlet needs --release")]
fn armor_is_tried_against_arrows_and_on_riders() {
    let prices = Desk::new().json("price --kind armor --set gauntlet.rulings={}");
    near(&in_melee(&prices, "heavy-chain-shirt"), 0.24, 0.01);
    assert_eq!(item(&prices, "heavy-chain-shirt")["verdict"], "overpriced");
    assert_eq!(item(&prices, "riding-armor")["in_words"], "fair for riding");
    assert!(!is_dominated(item(&prices, "riding-armor"), "jazerant"));
}

#[test]
#[cfg_attr(debug_assertions, ignore = "a whole gauntlet needs --release")]
fn the_buckler_is_underpriced_and_dearer_shields_are_worse() {
    let line = "price --kind shields --set gauntlet.rulings={}";
    let prices = Desk::new().json(line);
    for (id, score) in
        [("buckler", 0.77), ("medium-shield", 0.5), ("large-steel-shield", 0.5), ("praetean-scutum", 0.44)]
    {
        near(&in_melee(&prices, id), score, 0.01);
        assert_eq!(is_dominated(item(&prices, id), "buckler"), id != "buckler");
    }
    assert_eq!(item(&prices, "buckler")["verdict"], "underpriced");
    assert_eq!(item(&prices, "medium-shield")["in_words"], "outclassed by the buckler");
    assert!(Desk::new().out(line).contains("Dearer shields are worse than cheaper ones"));
}

#[test]
fn no_number_of_free_raises_balances_full_attack_for_all() {
    let desk = Desk::with(include_str!("../../scenarios/sx3-balance.toml"));
    for raises in 0..=4 {
        let [novice, veteran] = ["novice", "veteran"].map(|who| {
            let line = format!("duel s.toml {who}-full-attack --set rules.full_attack_free_raises={raises}");
            number(&desk.json(&format!("{line} --engine exact"))["sides"][0]["win_rate"]["value"])
        });
        assert!((novice - 0.5).abs().max((veteran - 0.5).abs()) > 0.15, "{raises}: {novice} and {veteran}");
        assert!(raises != 2 || (novice > 0.5 && veteran < 0.5));
    }
}

#[test]
fn a_copy_is_judged_by_its_price_and_moves_no_other_score() {
    let plain = small("").json(&format!("price s.toml {BRIEF}"));
    let [dear, cheap] = [3000, 2].map(|price| {
        small(&format!("[weapons.copy]\nlike = 'scimitar'\nprice = {price}"))
            .json(&format!("price s.toml {BRIEF}"))
    });
    assert!(item(&dear, "copy")["verdict"] == "overpriced" && is_dominated(item(&dear, "copy"), "scimitar"));
    assert!(
        item(&cheap, "copy")["verdict"] == "underpriced" && is_dominated(item(&cheap, "scimitar"), "copy")
    );
    let fair = number(&item(&dear, "copy")["fair_price"]["value"]);
    near(&item(&cheap, "copy")["fair_price"]["value"], fair, fair / 10.0);
    assert_eq!(item(&dear, "copy")["strength"], item(&plain, "scimitar")["strength"]);
    for before in items(&plain) {
        let after = item(&dear, before["id"].as_str().unwrap());
        assert_eq!([&before["score"], &before["strength"]], [&after["score"], &after["strength"]]);
    }
}

#[test]
fn a_score_is_that_of_the_duel_with_the_best_mode() {
    let gauntlet = "[gauntlet]\nwielders = 'legionary'\nfoes = 'raider'\nrulings = {}";
    let desk = Desk::with(&format!("{DUEL}{gauntlet}"));
    let prices = desk.json(&format!("price s.toml {BRIEF}"));
    for (id, keys) in [
        ("bastard-sword", "{weapon=\"bastard-sword\",mode=\"two-handed\"}"),
        ("mace", "{weapon=\"mace\",skills={hafted=3}}"),
    ] {
        let duel = desk.json(&format!("duel s.toml --engine exact {BRIEF} --set fighters.legionary={keys}"));
        let score =
            number(&duel["sides"][0]["win_rate"]["value"]) + number(&duel["draw_rate"]["value"]) / 2.0;
        near(&item(&prices, id)["score"]["value"], score, 1e-9);
    }
}

#[test]
fn sampled_comparisons_have_intervals_and_nothing_is_no_difference() {
    let desk = small("[weapons.gilded]\nlike = 'short-sword'\nprice = 900\ntraits = ['counters-mounts']");
    let exact = desk.json(&format!("price s.toml {BRIEF}"));
    let line = format!("price s.toml {BRIEF} --engine simulate --trials 4000");
    let sampled = desk.json(&line);
    assert_eq!((&sampled["engine"], &sampled["trials"]), (&json!("simulate"), &json!(4000)));
    let covers = |found: &&Value| {
        let truth = number(&item(&exact, found["id"].as_str().unwrap())["gain"]["value"]);
        let [low, high] = ["low", "high"].map(|end| number(&found["gain"][end]));
        low < truth && truth < high && high - low < 0.07
    };
    assert_eq!(items(&sampled).iter().filter(covers).count(), items(&exact).len());
    assert!(items(&exact).iter().all(|item| item["settled"] == true));
    assert!(items(&sampled).iter().any(|item| item["settled"] == false));
    let gilded = item(&sampled, "gilded");
    assert!(gilded["gain"]["value"] == 0.0 && is_dominated(gilded, "short-sword"));
    assert!(gilded["reason"].as_str().unwrap().contains("no different from Short Sword"));
    assert!(desk.out(&format!("{line} --item gilded")).contains("no difference"));
    assert_eq!(desk.out(&format!("{line} --threads 1")), desk.out(&format!("{line} --threads 3")));
}

#[test]
fn a_property_adds_what_a_copy_without_it_lacks() {
    let [spear, pike] =
        ["spear", "pike"].map(|id| small(PIKE).json(&format!("price s.toml {BRIEF} --item {id}")));
    let [with, without] = [&spear, &pike].map(|told| number(&told["items"][0]["strength"]["value"]));
    let parry = &spear["properties"][0];
    assert!(parry["property"] == "parry" && with > without + 0.1, "{parry}");
    near(&parry["adds"]["value"], with - without, 1e-9);
}

#[test]
fn the_price_or_the_damage_that_is_offered_is_fair() {
    let desk = small("[weapons.falchion]\nlike = 'short-sword'\nprice = 400");
    let line = format!("price s.toml {BRIEF} --item Falchion");
    let told = desk.json(&line);
    assert_eq!(item(&told, "falchion")["verdict"], "overpriced");
    let offers =
        [("price", &told["items"][0]["fair_price"]["value"]), ("damage", &told["damages"][0]["damage"])];
    for (key, value) in offers {
        let changed = desk.json(&format!("{line} --set weapons.falchion.{key}={value}"));
        assert_eq!(item(&changed, "falchion")["verdict"], "fair", "{key} {value}");
    }
}

#[test]
fn what_cannot_be_rated_says_why() {
    let desk = small(
        "[weapons.maul]\nlike = 'warhammer'\nmin_strength = 5\n[weapons.draft]\nskill = 'sword'\ndamage = '3k2'",
    );
    let prices = desk.json(&format!("price s.toml {BRIEF} --set gauntlet.unrated=longsword"));
    for (id, words) in [("maul", "needs Strength 5"), ("draft", "has no price"), ("longsword", "purpose")] {
        assert_eq!(item(&prices, id)["verdict"], "unrated");
        assert!(item(&prices, id)["reason"].as_str().unwrap().contains(words), "{id}");
    }
    assert!(item(&prices, "maul")["strength"].is_null() && item(&prices, "draft")["fair_price"].is_object());
}

#[test]
fn every_kind_is_priced_in_its_own_unit() {
    let desk = small("kinds = ['advantages', 'disadvantages', 'traits', 'skills']");
    for (kind, id, price, unit, sign) in [
        ("missiles", "sidhe-warbow", 500.0, "sp", 1.0),
        ("arrows", "signal-arrow", 1.0, "sp", -1.0),
        ("upgrades", "attack-1k0", 60.0, "sp", 1.0),
        ("advantages", "luck-2", 6.0, "points", 1.0),
        ("disadvantages", "missing-eye", -3.0, "points", -1.0),
        ("traits", "earth", 16.0, "points", 1.0),
        ("skills", "defense", 1.0, "points", 1.0),
    ] {
        // Earth needs the game's own formula for wounds.
        let brief = BRIEF.replace("=3", "=earth") + " --set rules.arrow_actions=1 --set rules.movement=20";
        let prices = desk.json(&format!("price s.toml {brief} --kind {kind}"));
        let (found, strength) = (item(&prices, id), number(&item(&prices, id)["strength"]["value"]));
        assert_eq!(
            (&prices["kind"], number(&found["price"]), &found["unit"]),
            (&json!(kind), price, &json!(unit))
        );
        assert!(strength * sign > 0.01, "{found}");
        if kind == "advantages" {
            for (id, words) in [("read-lips", "no effect in a fight"), ("hands-of-stone", "no difference")] {
                let idle = item(&prices, id);
                assert!(
                    idle["verdict"] == "unrated" && idle["reason"].as_str().unwrap().contains(words),
                    "{idle}"
                );
            }
        }
    }
}

#[test]
fn a_scenario_can_ask_for_prices_and_their_pictures() {
    let desk = small("[prices.arms]\n[prices.spear]\nitem = 'spear'");
    desk.out(&format!("run s.toml {BRIEF} --trials 1000"));
    let files = desk.list("reports/s");
    for name in
        ["arms-chart.png", "arms-scores.png", "arms-situations.png", "arms-items.csv", "spear-properties.png"]
    {
        assert!(files.contains(&format!("price-{name}")), "{name} in {files:?}");
    }
    assert!(desk.read("reports/s/index.html").contains("Worked out exactly"));
    desk.out(&format!("price s.toml {BRIEF} --kind shields --chart bars.svg"));
    assert!(desk.read("bars.svg").contains("no shield"));
}

#[test]
fn mistakes_are_refused_with_their_place() {
    let desk = small("");
    desk.refuses("price --kind wepons", &["unknown kind", "`weapons`"]);
    desk.refuses("price --item longswrod", &["unknown item", "`longsword`"]);
    desk.refuses("price --kind armor --item spear", &["of the kind `weapons`"]);
    desk.refuses("price s.toml --kind arrows", &["`legionary` may not use the reference"]);
    for (setting, words) in [
        ("foes=raidr", "did you mean `raider`"),
        ("foes=[]", "at least one fighter"),
        ("wielder=raider", "did you mean `wielders`"),
        ("slices=bear", "unknown slice"),
        ("reference=jazerant", "unknown item"),
        ("kinds=spells", "unknown kind"),
        ("situations=usual", "groups of situations"),
        ("meant_for.clod=spear", "did you mean `clad`"),
        ("rulings.carapace=per-dye", "did you mean `per-die`"),
        ("situations.more={}", "no situations"),
        ("situations.more.bare={}", "two situations"),
        ("situations.armor.clad.foe.armour=jazerant", "did you mean `armor`"),
        ("situations.armor.clad.foe=3", "expected a table"),
    ] {
        desk.refuses(&format!("price s.toml --set gauntlet.{setting}"), &[words]);
    }
}
