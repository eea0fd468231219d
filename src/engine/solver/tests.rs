//! The solver against known answers, a brute force, and the other engines.

use std::collections::HashMap;

use super::*;
use crate::engine::{
    interpreter::{self, Method},
    quantities::{Tn, Wounds},
    random::stream,
    rules::*,
    tests::{assert_agrees, exact, simulate, trials},
    toy::{Sheet, Toy, roll},
};

/// One round in which the first side strikes high or low, and the second guards high or low.
struct Feint(Toy);

impl Rules for Feint {
    fn roster(&self) -> &[Combatant] {
        self.0.roster()
    }

    fn round_limit(&self) -> u32 {
        1
    }

    fn last_distinct_round(&self) -> u32 {
        1
    }

    fn options(&self) -> &[&'static str] {
        &["low"]
    }

    fn stances(&self, _: &Scene, _: Play) -> Result<Menu<Stance>> {
        let offer = |(low, name)| {
            (
                Choice { name, stake: 0, uses: low },
                Stance { then: Status([1 + u16::from(low); 24]), words: name.into() },
            )
        };
        Ok(Menu { offers: (0..).zip(["high", "low"]).map(offer).collect(), written: 0 })
    }

    fn initiative(&self, scene: &Scene) -> Result<Initiative> {
        self.0.initiative(scene)
    }

    fn actions(&self, scene: &Scene, _: Play) -> Result<Menu<Action>> {
        let tn = match (scene.me.who, scene.me.status.0[0], scene.foe.status.0[0]) {
            (1, ..) | (_, 0, _) => return Ok(Menu { offers: Vec::new(), written: 0 }),
            (_, 1, 2) => 2,
            (_, 2, 1) => 8,
            _ => 11,
        };
        let attack = Attack {
            roll: roll("1d10"),
            tn: Tn(tn),
            weapon: 0,
            damage: Damage { roll: roll("99"), reduction: 0, least: Wounds(0) },
            then: Status::default(),
            reroll_miss: None,
            reroll_hit: None,
            foe_if_hit: None,
            reasons: Reasons::default(),
        };
        let action = Action { deed: Deed::Attack(attack.into()), words: String::new() };
        Ok(Menu { offers: vec![(Choice::default(), action)], written: 0 })
    }

    fn after_round(&self, _: usize, _: Status) -> Result<Status> {
        Ok(Status::default())
    }

    fn condition(&self, _: usize, _: Wounds) -> String {
        String::new()
    }
}

#[test]
fn a_feint_has_its_known_mixed_equilibrium() {
    // An unguarded blow wins 9 times in 10 high and 3 low. So the striker goes high 1 time in 4, the guard goes
    // high 3 in 4, and 0.9 / 4 of the fights are won, the rest drawn.
    let feint = Feint(Toy::even().with_perfect([true; 2]));
    let perfect = Perfect::new(&feint).unwrap();
    assert!((perfect.value - (0.5 + 0.225 / 2.0)).abs() < 1e-14);
    let mut high = [0.0; 2];
    crate::engine::exact::play(&perfect.graph, perfect.strategies(), &mut |taken| {
        for side in (0..2).filter(|&side| taken.fork.opens_round && taken.offers[side] == 0) {
            high[side] += taken.chances[0];
        }
    });
    assert!((high[0] - 0.25).abs() < 1e-14 && (high[1] - 0.75).abs() < 1e-14, "{high:?}");
    assert_eq!(value(&perfect.graph, [1, 0], Tolerance::NONE).unwrap(), 0.5);
    assert!((value(&perfect.graph, [0, 1], Tolerance::NONE).unwrap() - 0.65).abs() < 1e-14);
    let wins = interpreter::sample(&feint, Method::Dice, trials(1, 20_000)).unwrap().tally.sides[0]
        .wins_by_round
        .total();
    assert!((4250..4750).contains(&wins), "{wins}");
}

/// Plays out every line of a duel from the rules alone, with no tables.
struct BruteForce<'a> {
    rules: &'a Toy,
    known: HashMap<(u32, [Standing<'static>; 2]), f64>,
    mixed: usize,
}

impl BruteForce<'_> {
    fn round(&mut self, round: u32, both: [Standing<'static>; 2]) -> f64 {
        if round > self.rules.round_limit() {
            return 0.5;
        }
        if let Some(&value) = self.known.get(&(round, both)) {
            return value;
        }
        let scene = |both: [Standing<'static>; 2], me: usize| Scene {
            round,
            me: both[me],
            foe: both[1 - me],
            narrated: false,
        };
        let stances = [0, 1].map(|side| self.rules.stances(&scene(both, side), Play::Open).unwrap().offers);
        let payoffs = [0, 1, 2].map(|row| {
            [0, 1, 2].map(|column| {
                let mut both = both;
                [both[0].status, both[1].status] = [stances[0][row].1.then, stances[1][column].1.then];
                let [mine, theirs] =
                    [0, 1].map(|side| self.rules.initiative(&scene(both, side)).unwrap().roll);
                let margin = mine.minus_roll(&theirs).distribution();
                let leads = (margin.at_least(0) + margin.at_least(1)) / 2.0;
                leads * self.turn(round, both, &[0, 1]) + (1.0 - leads) * self.turn(round, both, &[1, 0])
            })
        });
        let against = |mix: [f64; 3]| {
            (0..3).map(|column| (0..3).map(|row| mix[row] * payoffs[row][column]).sum()).fold(1.0, f64::min)
        };
        let value = peak(|p| peak(|q| against([p, (1.0 - p) * q, (1.0 - p) * (1.0 - q)])));
        let pure = payoffs.iter().map(|row| row.iter().copied().fold(1.0, f64::min)).fold(0.0, f64::max);
        self.mixed += usize::from(value > pure + 1e-6);
        self.known.insert((round, both), value);
        value
    }

    fn turn(&mut self, round: u32, both: [Standing<'static>; 2], order: &[usize]) -> f64 {
        let Some(&me) = order.first() else {
            let rested = |one: Standing<'static>| Standing {
                status: self.rules.after_round(one.who, one.status).unwrap(),
                ..one
            };
            return self.round(round + 1, both.map(rested));
        };
        let scene = Scene { round, me: both[me], foe: both[1 - me], narrated: false };
        let values = self.rules.actions(&scene, Play::Open).unwrap().offers.into_iter().map(|(_, action)| {
            let Deed::Attack(attack) = action.deed else { panic!("plain fighters only attack") };
            let mut after = both;
            after[me].status = attack.then;
            let hits = attack.roll.distribution().at_least(attack.tn.0);
            let mut value = (1.0 - hits) * self.turn(round, after, order);
            for (total, chance) in attack.damage.roll.distribution().iter() {
                after[1 - me].wounds.0 = both[1 - me].wounds.0 + attack.damage.wounds(total).0;
                let beaten = after[1 - me].wounds >= self.rules.roster()[1 - me].beaten_at;
                value +=
                    hits * chance * if beaten { (1 - me) as f64 } else { self.turn(round, after, order) };
            }
            value
        });
        let best = values.reduce(if me == 0 { f64::max } else { f64::min });
        best.unwrap_or_else(|| self.turn(round, both, &order[1..]))
    }
}

/// The greatest value of a concave function between 0 and 1.
fn peak(height: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..65 {
        let third = (high - low) / 3.0;
        if height(low + third) < height(high - third) { low += third } else { high -= third }
    }
    height(low)
}

#[test]
fn two_rounds_are_solved_as_by_brute_force() {
    let first = Sheet { damage: "1d4", levels: vec![0, 3, 7], speed: 1, ..Sheet::plain(0) };
    let second = Sheet { damage: "2d3", levels: vec![0, 2, 5, 6], skill: 0, ..Sheet::plain(1) };
    let rules = Toy::new([first, second], 2);
    let mut brute = BruteForce { rules: &rules, known: HashMap::new(), mixed: 0 };
    let due = brute.round(1, [0, 1].map(|who| Standing::plain(who, Wounds(0), Status::default())));
    let found = Perfect::new(&rules).unwrap().value;
    assert!(brute.mixed > 0 && (found - due).abs() < 1e-9, "{found}, not {due}; {} mixed", brute.mixed);
}

#[test]
fn perfect_play_keeps_its_promises_in_random_duels() {
    for seed in 0..4 {
        let toy = Toy::random([1, 1], &mut stream(seed, 7));
        let worth = Perfect::new(&toy).unwrap().value;
        assert!((worth + Perfect::new(&toy.swapped()).unwrap().value - 1.0).abs() < 1e-7);
        let score = |perfect| exact(&toy.with_perfect(perfect)).score();
        assert!((score([true, true]) - worth).abs() < 1e-7);
        let reply =
            value(&game(&toy, [Play::Open, Play::Written]).unwrap(), [0; 2], Tolerance::FINE).unwrap();
        let ascending = [score([false, true]), worth, score([true, false]), reply];
        assert!(ascending.is_sorted_by(|low, high| *low < high + 1e-7), "{ascending:?}");
    }
}

#[test]
fn skipping_the_rounds_that_have_settled_changes_nothing_that_is_shown() {
    for seed in 0..6 {
        let random = &mut stream(seed, 9);
        let toy =
            Toy::new([0, 1].map(|side| Sheet { luck: 0, attacks: 1, ..Sheet::random(side, random) }), 100);
        let graph = game(&toy, [Play::Open; 2]).unwrap();
        let [truth, fine, coarse] = [Tolerance::NONE, Tolerance::FINE, Tolerance::COARSE]
            .map(|tolerance| value(&graph, [seed as u8, 0], tolerance).unwrap());
        assert!((fine - truth).abs() < 1e-7 && (coarse - truth).abs() < 2e-4, "{truth} {fine} {coarse}");
    }
    assert!((Perfect::new(&Toy::even()).unwrap().value - 0.5).abs() < 1e-9);
}

#[test]
fn leaving_out_the_offers_that_cannot_be_best_changes_no_value_and_no_action() {
    let mut actions_compared = 0;
    for seed in 0..12 {
        let random = &mut stream(seed, 11);
        let toy = Toy::new([0, 1].map(|side| Sheet { attacks: 1, ..Sheet::random(side, random) }), 25);
        let graph = game(&toy, [Play::Open; 2]).unwrap();
        let allowed = Allowed::all(&graph);
        let [mut pruned, mut whole] = [(); 2].map(|()| Induction::new(&allowed, Some(Policy::new(&graph))));
        pruned.run(Tolerance::NONE).unwrap();
        for round in (1..=graph.round_limit).rev() {
            whole.one_round().unwrap();
            for (nth, _) in graph.openings.iter().enumerate().filter(|(_, opening)| opening.round == round) {
                let mut pairs = pruned.values[nth].iter().zip(&whole.values[nth]);
                assert!(pairs.all(|(one, other)| (one - other).abs() < 1e-12), "seed {seed}");
            }
            for (_, &id) in graph.decisions.iter().filter(|(situation, _)| situation.round == round) {
                let Event::Fork(fork @ Fork { opens_round: false, .. }) = &graph.node(id).event else {
                    continue;
                };
                let side = usize::from(fork.menus[0].is_none());
                let [one, other] = [(&pruned, round), (&whole, 1)]
                    .map(|(found, round)| found.policy.as_ref().unwrap().plan(id, side, round).offers);
                assert_eq!(one, other, "seed {seed}");
                actions_compared += 1;
            }
        }
    }
    assert!(actions_compared > 100);
}

#[test]
fn every_engine_plays_the_same_perfect_game() {
    for (seed, perfect) in (0..).zip([[true, true], [true, false], [false, true]].repeat(2)) {
        let toy = Toy::random([1, 1], &mut stream(seed, 8)).with_perfect(perfect);
        let truth = exact(&toy);
        assert_agrees(&simulate(&toy, trials(seed, 20_000)), &truth, &toy);
        assert_agrees(&interpreter::sample(&toy, Method::Dice, trials(seed, 2000)).unwrap(), &truth, &toy);
    }
}

#[test]
fn a_party_cannot_play_perfectly() {
    let toy = Toy::new([Sheet { perfect: true, ..Sheet::plain(0) }, Sheet::plain(1), Sheet::plain(1)], 5);
    assert!(interpreter::narrate(&toy, 1).err().unwrap().to_string().contains("only for duels"));
}
