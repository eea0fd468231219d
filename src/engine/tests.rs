//! The engines against each other, and against sums done by hand.

use super::{
    batches::{GROUPS, Sample, Trials},
    chain::Patience,
    histogram::Histogram,
    interpreter::{self, Method},
    kernel::{Kernel, Steps},
    party,
    random::stream,
    solver::Strategies,
    story::Happening,
    tables::Tables,
    tally::Tally,
    targeting::Targeting,
    toy::{Sheet, Toy},
    walk,
};

pub(super) fn trials(seed: u64, count: u64) -> Trials<'static> {
    Trials { seed, count, advance: &|_| {} }
}

pub(super) fn exact(toy: &Toy) -> Tally<f64> {
    Tables::new(toy, Patience::Long).unwrap().exact().unwrap()
}

pub(super) fn simulate(toy: &Toy, trials: Trials) -> Sample {
    Tables::new(toy, Patience::Long).unwrap().simulate(Kernel::chosen().unwrap(), trials).unwrap()
}

/// Every count that a fight adds at most one to, as a share of the fights.
fn rates(tally: &Tally<f64>) -> Vec<f64> {
    let mut counts = vec![tally.draws];
    for side in &tally.sides {
        counts.extend([side.deaths, side.all_dead, side.wins_by_round.total()]);
        for histogram in [&side.wins_by_round, &side.wins_by_wounds] {
            counts.extend((0..25).map(|most| up_to(histogram, most)));
        }
    }
    counts.iter().map(|count| count / tally.fights).collect()
}

fn up_to(histogram: &Histogram<f64>, most: u64) -> f64 {
    histogram.iter().filter(|&(value, _)| value <= most).map(|(_, count)| count).sum()
}

/// Asserts that a sample is within five standard errors of the truth, widened where that is sampled too.
pub(super) fn assert_agrees(sample: &Sample, truth: &Tally<f64>, toy: &Toy) {
    let tally = sample.tally.to_floats();
    let share = 1.0 / tally.fights + if truth.fights > 1.0 { 1.0 / truth.fights } else { 0.0 };
    for (place, (found, due)) in rates(&tally).into_iter().zip(rates(truth)).enumerate() {
        let allowed = 5.0 * ((due * (1.0 - due)).max(0.0) * share).sqrt() + 12.0 * share;
        assert!((found - due).abs() < allowed, "rate {place} is {found}, not {due}: {:?}", toy.sheets);
    }
    for (groups, due) in sample.blows.iter().zip(&truth.sides) {
        let wounds = due.hits_by_wounds.iter().map(|(wounds, count)| wounds as f64 * count).sum();
        for (place, due) in [due.attacks, due.hits_by_wounds.total(), wounds].into_iter().enumerate() {
            let groups =
                groups.map(|blows| [blows.attacks as f64, blows.hits as f64, blows.wounds as f64][place]);
            let total: f64 = groups.iter().sum();
            let squares: f64 = groups.iter().map(|group| (group - total / GROUPS as f64).powi(2)).sum();
            let allowed = 7.0 * (squares / tally.fights * share).sqrt() + 100.0 * share;
            let (found, due) = (total / tally.fights, due / truth.fights);
            assert!((found - due).abs() < allowed, "blows {place}: {found}, not {due}: {:?}", toy.sheets);
        }
    }
}

#[test]
fn one_round_of_deadly_blows_is_as_worked_by_hand() {
    // 2d6 + 1 reaches 7 in 26 of 36 throws. The quicker fighter leads with 1d4 + 1 against 1d4 in 10 of 16, and
    // ties in 3. Any hit beats, and 1d4 + 1 kills on 3 or 4.
    let deadly = |side, speed| Sheet { speed, damage: "1d4+1", levels: vec![0, 1], ..Sheet::plain(side) };
    let tally = exact(&Toy::new([deadly(0, 1), deadly(1, 0)], 1));
    let (hits, leads) = (26.0 / 36.0, 11.5 / 16.0);
    let attacks = leads + (1.0 - leads) * (1.0 - hits);
    let found =
        [tally.sides[0].attacks, tally.sides[0].wins_by_round.total(), tally.sides[1].deaths, tally.draws];
    let due = [attacks, attacks * hits, attacks * hits / 2.0, (1.0 - hits) * (1.0 - hits)];
    assert!(found.iter().zip(due).all(|(found, due)| (found - due).abs() < 1e-14), "{found:?} {due:?}");
}

#[test]
fn every_sampler_agrees_with_the_exact_engine_on_random_duels() {
    for seed in 0..30 {
        let toy = Toy::random([1, 1], &mut stream(seed, 1));
        let (truth, graph) = (exact(&toy), toy.graph());
        assert!(Steps::new(&graph).is_some());
        assert_agrees(&interpreter::sample(&toy, Method::Dice, trials(seed, 2000)).unwrap(), &truth, &toy);
        assert_agrees(&interpreter::sample(&toy, Method::Tables, trials(seed, 8000)).unwrap(), &truth, &toy);
        assert_agrees(&party::sample(&toy, trials(seed, 8000)).unwrap(), &truth, &toy);
        assert_agrees(&walk::sample(&graph, Strategies::WRITTEN, trials(seed, 8000)).unwrap(), &truth, &toy);
        assert_agrees(&simulate(&toy, trials(seed, 100_000)), &truth, &toy);
    }
}

#[test]
fn exact_chances_sum_to_one_and_swap_with_the_sides() {
    for seed in 0..100 {
        let toy = Toy::random([1, 1], &mut stream(seed, 2));
        let (tally, mut swapped) = (exact(&toy), exact(&toy.swapped()));
        swapped.sides.reverse();
        let wins: f64 = tally.sides.iter().map(|side| side.wins_by_round.total()).sum();
        assert!((wins + tally.draws - 1.0).abs() < 1e-12, "{:?}", toy.sheets);
        assert!(rates(&tally).iter().zip(rates(&swapped)).all(|(one, other)| (one - other).abs() < 1e-12));
    }
}

#[test]
fn threads_change_no_count_and_seeds_do() {
    let (duel, brawl) = (Toy::even(), Toy::random([2, 3], &mut stream(4, 4)));
    let samples = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            let rolled = interpreter::sample(&brawl, Method::Dice, trials(seed, 203)).unwrap();
            [simulate(&duel, trials(seed, 50_003)), simulate(&brawl, trials(seed, 2003)), rolled]
        })
    };
    let alone = samples(1, 1);
    assert!(samples(2, 1) == alone && samples(7, 1) == alone);
    assert!(samples(1, 2).iter().zip(&alone).all(|(one, other)| one != other));
}

#[test]
fn parties_fight_alike_by_tables_and_by_dice() {
    for (seed, sizes) in (0..).zip([[1, 2], [2, 2], [3, 2], [4, 4], [2, 1], [1, 3]]) {
        let toy = Toy::random(sizes, &mut stream(seed, 5));
        let tables = simulate(&toy, trials(seed, 20_000)).tally.to_floats();
        assert_agrees(&interpreter::sample(&toy, Method::Dice, trials(seed, 2000)).unwrap(), &tables, &toy);
    }
}

#[test]
fn each_targeting_picks_whom_it_says() {
    let targets = |targeting, seed| {
        let hunter = Sheet { targeting, damage: "1", ..Sheet::plain(0) };
        let prey = |beaten_at| Sheet { stances: vec![2], levels: vec![0, beaten_at], ..Sheet::plain(1) };
        let toy = Toy::new([hunter.clone(), hunter, prey(20), prey(30), prey(10)], 1);
        let events = interpreter::narrate(&toy, seed).unwrap().events.into_iter();
        let mut targets = Vec::from_iter(events.filter_map(|event| match event.what {
            Happening::Attack { target, .. } => Some(target),
            _ => None,
        }));
        targets.sort();
        targets
    };
    assert_eq!(targets(Targeting::Focus, 1), ["fighter 2", "fighter 2"]);
    assert_eq!(targets(Targeting::Spread, 1), ["fighter 2", "fighter 3"]);
    assert_eq!(targets(Targeting::Weakest, 1), ["fighter 4", "fighter 4"]);
    let by_lot =
        std::collections::BTreeSet::from_iter((0..20).flat_map(|seed| targets(Targeting::Random, seed)));
    assert_eq!(by_lot.len(), 3);
}

#[test]
fn fighters_who_never_attack_draw() {
    let toy = Toy::new([0, 1].map(|side| Sheet { stances: vec![2], ..Sheet::plain(side) }), 100);
    assert_eq!(exact(&toy).draws, 1.0);
    assert_eq!(simulate(&toy, trials(1, 500)).tally.draws, 500);
}

#[test]
fn duels_on_either_side_of_the_lanes_limits_are_right() {
    let giant =
        |side, damage, beaten_at| Sheet { damage, levels: vec![0, 7, beaten_at], ..Sheet::plain(side) };
    for (damage, beaten_at, limit, fits) in [
        ("1d254-1", 768, 10, true),
        ("1d254-1", 769, 10, false),
        ("1d600", 100, 10, false),
        ("1", 9, 16_383, true),
        ("1", 9, 16_384, false),
    ] {
        let toy = Toy::new([giant(0, damage, 16), giant(1, "1d3", beaten_at)], limit);
        assert_eq!(Steps::new(&toy.graph()).is_some(), fits, "{damage} {beaten_at} {limit}");
        assert_agrees(&simulate(&toy, trials(1, 10_000)), &exact(&toy), &toy);
    }
}

#[test]
fn every_wound_falls_in_its_own_band_however_wide() {
    // Blows of one wound that seldom miss visit every total, and the stance changes with the band.
    for width in [1, 63, 64, 67, 192, 500] {
        let sheet = |side, skill| Sheet {
            skill,
            damage: "1",
            levels: vec![0, width, 2 * width],
            stances: vec![2, 0],
            ..Sheet::plain(side)
        };
        let hammer = Sheet { stances: vec![0], levels: vec![0, 1], ..sheet(0, 20) };
        let toy = Toy::new([hammer, sheet(1, 20)], 2000);
        let tally = Kernel::chosen()
            .unwrap()
            .sample(&Steps::new(&toy.graph()).unwrap(), trials(1, 64))
            .unwrap()
            .tally;
        let due = exact(&toy).sides[1].wins_by_round.iter().map(|(round, _)| round).collect::<Vec<_>>();
        let found = Vec::from_iter(tally.sides[1].wins_by_round.iter().map(|(round, _)| round));
        assert!(found == due && !found.is_empty(), "{width}: {found:?}, not {due:?}");
    }
}

#[test]
fn too_many_states_are_refused_with_their_count() {
    let huge = Toy::new([0, 1].map(|side| Sheet { levels: vec![0, 1_000_000], ..Sheet::plain(side) }), 5);
    for (toy, count) in
        [(huge, "000000000000 states"), (Toy::random([2, 2], &mut stream(1, 6)), "10^4 states")]
    {
        let tables = Tables::new(&toy, Patience::Long).unwrap();
        let refusal = tables.exact().unwrap_err().to_string();
        assert!(
            tables.why_sampled().is_some() && refusal.contains(count) && refusal.contains("simulate"),
            "{refusal}"
        );
    }
}

#[test]
fn a_duel_with_too_many_situations_is_still_simulated() {
    let toy = Toy::new([0, 1].map(|side| Sheet { luck: 400, ..Sheet::plain(side) }), 8);
    let tables = Tables::new(&toy, Patience::Long).unwrap();
    assert!(tables.exact().unwrap_err().to_string().contains("situations"));
    let sample = tables.simulate(Kernel::chosen().unwrap(), trials(1, 2000)).unwrap();
    assert_agrees(
        &interpreter::sample(&toy, Method::Dice, trials(2, 2000)).unwrap(),
        &sample.tally.to_floats(),
        &toy,
    );
}

#[test]
fn a_turn_that_never_ends_is_an_error_on_every_engine() {
    let toy =
        Toy::new([Sheet { attacks: 1000, damage: "0", least: 0, ..Sheet::plain(0) }, Sheet::plain(1)], 5);
    let errors = [
        interpreter::sample(&toy, Method::Dice, trials(1, 9)).err(),
        interpreter::sample(&toy, Method::Tables, trials(1, 9)).err(),
        party::sample(&toy, trials(1, 9)).err(),
        Tables::new(&toy, Patience::Long).err(),
    ];
    assert!(errors.iter().all(|error| error.as_ref().unwrap().to_string().contains("actions in one turn")));
}
