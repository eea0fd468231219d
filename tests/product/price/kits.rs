//! One purse across kinds.

use serde_json::{Value, json};

use super::{
    BRIEF, item, small,
    verdicts::{arms, sound},
};
use crate::common::{Desk, number};

/// With `arms`, far more kits than are all played. The maul leaves no hand for a shield.
fn armory() -> String {
    let armor = (1..=5).map(|nth| {
        format!("armor.a{nth} = {{ defense = {nth}, initiative = -{nth}, price = {} }}\n", 12 * nth * nth)
    });
    let rest = "weapons.maul = { damage = '2d8', hands = 2, price = 60 }\n\
        shields.targe = { defense = 1, price = 9 }\nshields.kite = { defense = 3, attack = -1, price = 35 }\n\
        shields.door = { reduction = 2, attack = -2, price = 50 }\n";
    arms(sound) + &String::from_iter(armor) + rest
}

fn rows<'a>(found: &'a Value, table: &str) -> &'a [Value] {
    found[table].as_array().unwrap()
}

#[test]
fn the_search_finds_what_playing_every_kit_finds() {
    let desk = Desk::with(&armory());
    let found = desk.json("kits s.toml");
    assert!(
        found["exhaustive"] == false && number(&found["kits_played"]) < 300.0,
        "{}",
        found["kits_played"]
    );

    // Every kit as a fighter of its own, priced and played apart from `kits`.
    let of_kind = |kind: &str| {
        let items = rows(&found, "items").iter().filter(|item| item["kind"] == kind);
        let items = items.map(|item| (item["id"].as_str().unwrap(), number(&item["price"])));
        Vec::from_iter(items.chain((kind != "weapons").then_some(("", 0.0))))
    };
    let (mut kits, mut text) = (Vec::new(), armory());
    for weapon in of_kind("weapons") {
        for armor in of_kind("armor") {
            for shield in
                of_kind("shields").into_iter().filter(|shield| shield.0.is_empty() || weapon.0 != "maul")
            {
                let keys = [("weapon", weapon.0), ("armor", armor.0), ("shield", shield.0)];
                let keys =
                    keys.iter().filter(|(_, id)| !id.is_empty()).map(|(key, id)| format!("{key} = '{id}'"));
                let nth = kits.len();
                text += &format!("fighters.k{nth} = {{ {} }}\n", Vec::from_iter(keys).join(", "));
                kits.push(([weapon.0, armor.0, shield.0], weapon.1 + armor.1 + shield.1));
            }
        }
    }
    desk.write("all.toml", text);
    let all = duelwright::Scenario::load(desk.path("all.toml"), &[]).unwrap();
    let scores = Vec::from_iter((0..kits.len()).map(|nth| {
        let duel = all.duel([&format!("k{nth}"), "hero"], &duelwright::Settings::default()).unwrap();
        duel.sides[0].win_rate.value + duel.draw_rate.value / 2.0
    }));
    let best = |purse: f64, with: Option<&str>| {
        let able = kits
            .iter()
            .zip(&scores)
            .filter(|((ids, cost), _)| *cost <= purse && with.is_none_or(|id| ids.contains(&id)));
        able.map(|(_, &score)| score).reduce(f64::max)
    };

    let purses = Vec::from_iter(rows(&found, "purses").iter().map(|row| number(&row["purse"])));
    for (row, &purse) in rows(&found, "purses").iter().zip(&purses) {
        let truth = best(purse, None).unwrap();
        assert!(
            number(&row["cost"]) <= purse && (number(&row["score"]["value"]) - truth).abs() < 1e-9,
            "{row}: {truth}"
        );
    }
    let odds = |score: f64| score / (1.0 - score);
    for found in rows(&found, "items") {
        let times = purses
            .iter()
            .filter_map(|&purse| Some(odds(best(purse, None)?) / odds(best(purse, found["id"].as_str())?)));
        let times = times.reduce(f64::min).unwrap();
        let behind = times / (1.0 + times) - 0.5;
        assert!((number(&found["behind"]) - behind).abs() < 0.01, "{found}: {behind}");
    }
}

#[test]
fn must_buys_and_traps_are_found_across_kinds() {
    let more = "shields.aegis = { defense = 6, price = 2 }\narmor.gilded = { defense = 1, price = 280 }\n";
    let desk = Desk::with(&(armory() + more));
    let found = desk.json("kits s.toml");
    assert_eq!([&item(&found, "aegis")["role"], &item(&found, "gilded")["role"]], ["must-buy", "trap"]);
    assert_eq!(rows(&found, "items").iter().filter(|item| item["role"] == "must-buy").count(), 1);
    // A point of defense adds as much from a shield as from armor.
    assert_eq!(item(&found, "targe")["adds"], item(&found, "gilded")["adds"]);

    let one = desk.json("kits s.toml --purse 7");
    assert_eq!((rows(&one, "purses").len(), &one["purses"][0]["items"]), (1, &json!(["w0", "aegis"])));
    assert_eq!(item(&one, "gilded")["role"], "unrated");
    desk.refuses("kits s.toml --purse 1", &["no purse can buy"]);
    desk.refuses("kits s.toml --purse lots", &["not an amount of money"]);
}

#[test]
fn a_kit_can_be_of_a_finer_make() {
    let desk = small("");
    let found = desk.json(&format!("kits s.toml {BRIEF} --purse 20 --purse '30 gp' --chart kits.svg"));
    let [poor, rich] = [0, 1].map(|nth| &found["purses"][nth]);
    let is_plain = |row: &Value| {
        let prices = row["items"]
            .as_array()
            .unwrap()
            .iter()
            .map(|id| number(&item(&found, id.as_str().unwrap())["price"]));
        prices.sum::<f64>() == number(&row["cost"])
    };
    assert!(is_plain(poor) && !is_plain(rich) && rich["purse"] == 300.0, "{poor} {rich}");
    assert!(desk.read("kits.svg").contains(rich["kit"].as_str().unwrap()));
}

#[test]
fn a_kit_holds_a_potion_only_where_it_is_tried_over_days() {
    let desk = Desk::with(
        "goods.minor-healing-potion.price = 1
        fighters.hero = { traits = { agility = 3, stamina = 3, willpower = 3 }, skills = { sword = 3 }, weapon = 'short-sword' }
        fighters.thug = { skills = { sword = 2 }, weapon = 'short-sword' }
        gauntlet = { wielders = 'hero', foes = 'thug' }",
    );
    let best =
        |flags: &str| desk.json(&format!("kits s.toml --purse 3 {flags}"))["purses"][0]["items"].to_string();
    assert!(best("--set gauntlet.fights=4 --trials 1500").contains("minor-healing-potion"));
    assert!(!best("").contains("potion"));
}
