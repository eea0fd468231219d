//! The rule language, in fights small enough to work out on paper.

use duelwright::{Duel, Engine};

use crate::common::{exactly, figures, is_near, load, scenario, settings};

/// `a` always acts first, and each hit deals 1. Everyone has 10 hit points; `a` always hits, and `b` never does.
const GAME: &str = "
system = 'custom'
[stats]
quick = 0
skill = 0
[rules]
initiative = 'quick'
attack = 'skill'
defense = 5
damage = 1
hit_points = 10
damage_types = ['fire', 'cold']
";

fn text(rules: &str, a: &str, b: &str) -> String {
    format!(
        "{GAME}{rules}\n[fighters.a]\nstats = {{ quick = 1, skill = 5 }}\n{a}\n[fighters.b]\n{b}\n[fights.f]\nsides = ['a', 'b']"
    )
}

/// The same on every engine, as nothing is left to chance.
#[track_caller]
fn ends(rules: &str, a: &str, b: &str) -> Duel {
    let scenario = scenario(&text(rules, a, b));
    let [exact, dice] =
        [Engine::Exact, Engine::Dice].map(|engine| scenario.fight("f", &settings(engine, 3)).unwrap());
    assert_eq!(figures(&exact).map(|figure| figure.value), figures(&dice).map(|figure| figure.value));
    exact
}

/// The round in which `a` wins.
#[track_caller]
fn wins_in(rules: &str, a: &str, b: &str) -> f64 {
    let duel = ends(rules, a, b);
    assert_eq!(duel.sides[0].win_rate.value, 1.0);
    duel.rounds.value
}

#[test]
fn damage_is_halved_doubled_and_dropped_by_its_type() {
    let flame = "effects = [{ damage_type = 'fire', damage = 2 }, { on = 'damage-roll', do = { add = 1, to = 'damage', type = 'cold' } }]";
    assert_eq!(wins_in("", flame, ""), 3.0);
    assert_eq!(wins_in("", flame, "effects = { resists = 'fire' }"), 5.0);
    assert_eq!(wins_in("", flame, "effects = { vulnerable = 'fire' }"), 2.0);
    assert_eq!(wins_in("", flame, "effects = { immune = 'fire' }"), 10.0);
    assert_eq!(wins_in("", flame, "effects = { when = 'wounds >= 4', immune = 'fire' }"), 7.0);
}

#[test]
fn damage_is_changed_before_armor_or_after_it() {
    let armored = "effects = { reduction = 2 }";
    let with = |step: &str| format!("effects = [{{ damage = 2 }}, {{ on = 'damage-roll', do = {step} }}]");
    assert_eq!(wins_in("", &with("{ set = 'damage', to = 'damage * 2' }"), armored), 3.0);
    assert_eq!(
        wins_in("", &with("{ add = 1, to = 'damage', after_armor = true }"), "effects = { reduction = 9 }"),
        10.0
    );
    let capped = "effects = { on = 'about-to-take-damage', do = { set = 'damage', to = 'min(damage, 2)' } }";
    assert_eq!(wins_in("", "effects = { damage = 50 }", capped), 5.0);
    assert_eq!(wins_in("", "effects = { damage = 2, foe.reduction = -1 }", armored), 5.0);
}

#[test]
fn a_counter_is_renewed_at_its_time_and_keeps_to_its_bounds() {
    let blocks = "effects = { on = 'about-to-be-hit', spend = 'guard', do = { outcome = 'miss' } }";
    let twice = "effects = { attacks = 1 }";
    assert_eq!(wins_in("[counters.guard]\nstart = 4", twice, blocks), 7.0);
    assert_eq!(wins_in("[counters.guard]\nstart = 1\nrenews = 'round'", twice, blocks), 10.0);
    assert_eq!(wins_in("[counters.guard]", twice, &format!("{blocks}\ncounters.guard = 2")), 6.0);
    let grows = "effects = [{ damage = 'rage' }, { on = 'hit', do = { add = 1, to = 'rage' } }]";
    assert_eq!(wins_in("[counters.rage]\nmost = 1", grows, ""), 6.0);
    assert_eq!(wins_in("[counters.rage]\nmost = 9", grows, ""), 4.0);
}

#[test]
fn a_condition_lasts_stacks_and_can_be_warded_off() {
    let rules = |keys: &str| {
        format!("[conditions.poison]\non = 'turn-start'\ndo = {{ damage = 'poison', to = 'self' }}\n{keys}")
    };
    let venom =
        |uses| format!("effects = {{ on = 'hit', uses = {uses}, do = {{ apply = 'poison', to = 'foe' }} }}");
    assert_eq!(wins_in(&rules(""), &venom(1), ""), 5.0);
    assert_eq!(wins_in(&rules("lasts = 2"), &venom(1), ""), 8.0);
    assert_eq!(wins_in(&rules("lasts = 2\nuntil = 'turn-start'"), &venom(1), ""), 9.0);
    assert_eq!(wins_in(&rules("stacks = 'add'"), &venom(9), ""), 4.0);
    assert_eq!(wins_in(&rules("stacks = 'add'\nmost = 1"), &venom(9), ""), 5.0);
    assert_eq!(wins_in(&rules("end = { test = '1d6', against = 1 }"), &venom(1), ""), 9.0);
    assert_eq!(wins_in(&rules(""), &venom(1), "effects = { immune = 'poison' }"), 10.0);
}

#[test]
fn actions_are_paid_for_out_of_the_turn() {
    let rules = "actions = 3\n[actions.smash]\ncost = 2\ndo = { damage = 3, to = 'foe' }\n\
                 [actions.jab]\ndo = { attack = 'foe' }\n[actions.glare]\ncost = 0\ndo = { damage = 1, to = 'foe' }";
    let with = |actions: &[&str]| {
        let lines = Vec::from_iter(actions.iter().map(|action| format!("{{ action = '{action}' }}")));
        wins_in(rules, &format!("tactics = [{}]", lines.join(", ")), "")
    };
    assert_eq!(
        [with(&["smash"]), with(&["jab", "smash"]), with(&["glare", "smash"]), with(&["glare"])],
        [3.0, 4.0, 2.0, 5.0]
    );
}

#[test]
fn a_turn_is_lost_once_however_often_it_is_taken_away() {
    let stuns = "effects = { on = 'is-hit', uses = 2, do = [{ lose_turn = 'foe' }, { lose_turn = 'foe' }] }";
    assert_eq!(wins_in("", "", stuns), 12.0);
}

#[test]
fn defeat_by_a_counter_and_flight_are_not_death() {
    let scares = "effects = { on = 'hit', do = { add = 2, to = 'foe.fear' } }";
    let flees = "effects = { on = 'turn-start', when = 'wounds >= 4', do = { flee = 'self' } }";
    for (duel, round) in
        [(ends("beaten_when = 'fear >= 5'\n[counters.fear]", scares, ""), 3.0), (ends("", "", flees), 4.0)]
    {
        assert_eq!(
            [duel.sides[0].win_rate, duel.rounds, duel.sides[1].death_rate].map(|figure| figure.value),
            [1.0, round, 0.0]
        );
    }
}

#[test]
fn a_blow_is_settled_before_the_fight_ends() {
    let duel = ends("", "", "effects = { on = 'falls', do = { damage = 99, to = 'foe' } }");
    assert_eq!(figures(&duel).map(|figure| figure.value), [0.0, 0.0, 1.0, 10.0, 1.0, 1.0]);
    let rises = "stats.dead_at = 99\neffects = { on = 'falls', uses = 1, do = { heal = 3 } }";
    assert_eq!(wins_in("", "", rises), 13.0);
}

#[test]
fn rules_that_come_to_all_at_once_favour_nobody() {
    let rules = "[triggers.duel-of-wills]\non = 'round-start'\ndo = { kill = 'foe' }";
    assert_eq!(exactly(&text(rules, "", ""))[..3], [0.5, 0.5, 0.0]);
}

#[test]
fn chance_is_as_worked_on_paper() {
    // One round. A d6 kills on 5 or 6; on 3 or 4 it does if a d4 then reaches 4, which makes 1/3 + 1/12.
    let rules = "round_limit = 1\n[triggers.doom]\non = 'hit'\n[triggers.doom.do]\nroll = '1d6'\n'5+' = { kill = 'foe' }\n\
                 3-4 = { test = '1d4', by = 'foe', against = 4, passed = { damage = 9, to = 'foe' } }";
    assert!((exactly(&text(rules, "", ""))[0] - 5.0 / 12.0).abs() < 1e-15);
    // A d10 hits a defense of 5 in 6 of 10, and a miss is rolled again.
    let lucky = "effects = [{ attack = '1d10 - 5', damage = 9 }, { on = 'about-to-miss', do = { reroll = 'attack' } }]";
    assert!((exactly(&text("round_limit = 1", lucky, ""))[0] - 0.84).abs() < 1e-15);
}

#[test]
fn an_action_reaches_allies_and_several_foes() {
    let rules = "[actions.blast]\ndo = { each = 'foe', up_to = 2, do = { damage = 5, to = 'target' } }\n\
                 [actions.mend]\ntarget = 'ally'\nwhere = 'target.wounds > 0'\nuses = 3\ndo = { heal = 1, to = 'target' }\n\
                 [fighters.medic]\ntactics = { action = 'mend' }\n[fighters.mage]\nlike = 'a'\ntactics = { action = 'blast' }";
    let scenario = scenario(&text(rules, "", ""));
    let rounds = |sides| scenario.duel(sides, &settings(Engine::Simulate, 5)).unwrap().rounds.value;
    assert_eq!(
        [rounds(["mage", "b,b"]), rounds(["mage", "b,b,b"]), rounds(["a", "b,medic"])],
        [2.0, 4.0, 23.0]
    );
}

#[test]
fn rules_that_never_stop_are_named() {
    let rules = "[triggers.ping]\non = 'miss'\ndo = { attack = 'foe' }";
    for engine in [Engine::Dice, Engine::Auto] {
        let error = scenario(&text(rules, "", "")).fight("f", &settings(engine, 10)).unwrap_err().to_string();
        assert!(
            error.contains("without end: `ping`, then `ping`") && error.contains("scenario.toml:"),
            "{error}"
        );
    }
}

#[test]
fn a_stat_keeps_a_name_that_the_language_also_has() {
    let old = "system = 'custom'\nstats = { on = 1, immune = 2, health = 3, allies = 1, actions = 0 }\n\
               rules = { attack = 1, defense = 0, damage = 'on + immune + health + allies', hit_points = 18 }\n\
               weapons.w = { on = 1, immune = 1 }\nfighters.a.weapon = 'w'\nfighters.b.stats.attacks = 0\nfights.f.sides = ['a', 'b']";
    assert_eq!(exactly(old)[3], 2.0);
}

#[test]
fn a_potion_takes_the_turn_and_no_more_than_earth_are_drunk() {
    // The post deals 5 wounds a round and acts first. Earth 2 gives 8 wounds a level, so 40 beat the drinker.
    let fight = |doses: u32| {
        exactly(&format!(
            "rules.soak = 0\nrules.defeat_at = 'down'\n[fighters.post]\nattack = '1k1+99'\ndamage = '0k0+5'\ntn = 999\n\
             effects = {{ initiative = 99, drop_damage_dice = 9 }}\n[fighters.drinker]\npotions.minor-healing-potion = {doses}\n\
             tactics = {{ when = 'wound_level >= 1', drink = 'minor-healing-potion' }}\n[fights.f]\nsides = ['post', 'drinker']"
        ))[3]
    };
    assert_eq!([0, 1, 2, 3].map(|doses| (fight(doses) * 1e6).round() / 1e6), [8.0, 10.0, 12.0, 12.0]);
}

/// Each is a rule of another kind. Any few of them must play alike on every engine.
const MIX: [&str; 14] = [
    "on = 'hit', when = 'damage >= 4', do = { apply = 'bleed', to = 'foe' }",
    "on = 'is-missed', when = 'margin <= -3 and own_turn == 0', uses = 1, per = 'round', do = { attack = 'foe' }",
    "on = 'turn-start', when = 'wounds >= 6', uses = 2, do = { heal = '1d4' }",
    "on = 'about-to-be-hit', spend = 'luck', do = { subtract = '1d4', from = 'margin' }",
    "on = 'about-to-miss', spend = 'luck', do = { reroll = 'attack' }",
    "on = 'damage-roll', when = 'natural >= 9', do = { add = '1d4', to = 'damage', type = 'fire' }",
    "on = 'damaged', when = 'by_attack and damage.fire > 1', do = { damage = 'damage / 2', to = 'foe' }",
    "on = 'about-to-take-damage', when = 'damage >= health', do = { test = '1d6', against = 5, passed = { set = 'damage', to = 0 } }",
    "on = 'falls', uses = 1, do = { heal = '1d6 - 2' }",
    "on = 'round-end', when = 'round >= 3', do = { damage = 1, to = 'self' }",
    "on = 'round-start', when = 'foe.health <= 4', do = { roll = '1d4', 1 = { lose_turn = 'foe' }, 2 = { flee = 'foe' } }",
    "on = 'about-to-attack', when = 'wounds > foe.wounds', do = { add = 2, to = 'margin' }",
    "on = 'about-to-be-attacked', uses = 1, do = { if = '1d2 == 1', then = { cancel = 'attack' } }",
    "resists = 'fire', reduction = '1d2'",
];

#[test]
fn any_mix_of_rules_plays_alike_on_every_engine() {
    let game = "system = 'custom'\n[rules]\ninitiative = '1d4'\nattack = '1d10'\ndefense = 5\ndamage = '1d6'\nhit_points = 12\n\
                dead_at = 15\nround_limit = 12\ndamage_types = 'fire'\n[degrees.critical]\nwhen = 'natural == 10'\ndamage_dice = 2\n\
                [counters.luck]\nstart = 1\n[conditions.bleed]\nlasts = 2\ndefense = -1\non = 'turn-end'\ndo = { damage = '1d2', to = 'self' }";
    for seed in 0..28_usize {
        let picks = |side: usize| {
            let picked =
                (0..3).map(|nth| MIX[(seed + side * (1 + seed / 3) + nth * (3 + seed / 14 * 2)) % MIX.len()]);
            Vec::from_iter(picked.map(|rule| format!("{{ {rule} }}"))).join(", ")
        };
        let text =
            format!("{game}\n[fighters.a]\neffects = [{}]\n[fighters.b]\neffects = [{}]", picks(0), picks(1));
        let once = if seed % 2 == 0 { "rules.initiative_once=true" } else { "rules.most_wounds=14" };
        let scenario = load(&text, &[once]).unwrap_or_else(|error| panic!("{error}"));
        let all = |engine, trials| {
            let duel = scenario.duel(["a", "b"], &settings(engine, trials)).unwrap();
            let blows = duel
                .sides
                .iter()
                .flat_map(|side| [side.hit_rate, side.wounds_per_hit, side.wounds_when_winning]);
            Vec::from_iter(figures(&duel).into_iter().chain(blows.map(Option::unwrap)))
        };
        let exact = all(Engine::Exact, 1);
        assert!((exact[0].value + exact[1].value + exact[2].value - 1.0).abs() < 1e-9);
        // A sample this large walks the exact engine's tables, and a small one is interpreted.
        let walked = (seed % 14 == 0).then_some((Engine::Simulate, 1_000_000));
        for (engine, trials) in [(Engine::Dice, 6000), (Engine::Simulate, 6000)].into_iter().chain(walked) {
            for (at, (found, due)) in all(engine, trials).into_iter().zip(&exact).enumerate() {
                assert!(
                    is_near(found, due.value),
                    "{engine:?}, figure {at}: {found:?}, not {}\n{text}",
                    due.value
                );
            }
        }
    }
}

#[test]
fn in_sx3_a_state_and_a_condition_can_each_be_named_in_the_others_words() {
    let fight = |rules: &str, effect: &str| {
        exactly(&format!(
            "{rules}\n[fighters.a]\nskills.hand-to-hand = 3\neffects = {effect}\n[fighters.b]\nskills.hand-to-hand = 3\n\
             [fights.f]\nsides = ['a', 'b']"
        ))[0]
    };
    let [state, condition] =
        ["states", "conditions"].map(|table| format!("[{table}.exposed]\neffects = {{ tn = -4 }}"));
    let [key, trigger] =
        ["{ inflicts = 'exposed' }", "{ on = 'hit', do = { apply = 'exposed', to = 'foe' } }"];
    let plain = fight(&state, key);
    assert!(plain > 0.52);
    for found in [fight(&state, trigger), fight(&condition, key), fight(&condition, trigger)] {
        assert!((found - plain).abs() < 1e-9, "{found}, not {plain}");
    }
}

#[test]
fn a_condition_from_ones_own_turn_can_last_through_the_next() {
    let mighty = "[conditions.mighty]\nuntil = 'turn-end'\ndamage = 4";
    let with = |lasts: &str| {
        format!(
            "effects = {{ on = 'hit', when = 'round == 1', do = {{ apply = 'mighty', to = 'self'{lasts} }} }}"
        )
    };
    assert_eq!(wins_in(mighty, &with(""), ""), 10.0);
    assert_eq!(wins_in(mighty, &with(", lasts = '1 + own_turn'"), ""), 6.0);
}
