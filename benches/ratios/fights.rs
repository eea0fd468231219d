//! Parties, duels under written rules, and long fights.

use super::{
    DUEL,
    timing::{cost, in_duels, print_gain, product},
};

const FIFTH: &str = "scenarios/games/fifth.toml";
const SX3: &str = "tests/data/proving-sx3.toml";
const FOUR: &str = "guard,slasher,fencer,bandit";

pub fn all() {
    println!("\nOne sampled fight, in baseline duels on 1 thread");
    print_gain(&row("the benchmark duel", DUEL, 50_000_000));
    print_gain(&row("Sx3, 4 against 4", &format!("{SX3} {FOUR} {FOUR}"), 500_000));
    row("Sx3, 4 against 4 guards", &format!("{SX3} guard*4 guard*4"), 500_000);
    row("Sx3, 40 against 40 guards", &format!("{SX3} guard*40 guard*40"), 20_000);
    row("Fifth, 4 against 3", &format!("{FIFTH} fighter,rogue,cleric,wizard troll,troll,ogre"), 50_000);
    row("Fifth, fighter against knight", &format!("{FIFTH} fighter knight"), 10_000_000);
    row("Sx3, with bleeding and riposte", &format!("{} guard slasher", with_house_rules()), 10_000_000);

    // No blow gets through, so every fight goes to the limit.
    for limit in [200, 2047, 2048, 10_000] {
        let keys = format!(
            "--set rules.round_limit={limit} --set rules.defense=1000 --set degrees.critical.hits=false"
        );
        let fight = format!("scenarios/d20.toml knight reaver {keys}");
        row(&format!("a stalemate of {limit} rounds"), &fight, 100_000_000 / limit);
    }
}

/// Gives the command that it timed.
fn row(name: &str, fight: &str, trials: u32) -> String {
    let line = format!("duel {fight} --engine simulate --trials {trials}");
    let duels = in_duels(3, 1, || cost(1, product(&line).args(["--threads", "1"])));
    println!("  {name:<40}{:>12.3}", duels / f64::from(trials));
    line
}

fn with_house_rules() -> &'static str {
    const FILE: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/house-rules.toml");
    let files = [SX3, "scenarios/house-rules/bleeding.toml", "scenarios/house-rules/riposte.toml"];
    let files = files.map(|file| format!("'{}/{file}'", env!("CARGO_MANIFEST_DIR")));
    std::fs::write(FILE, format!("extends = [{}]", files.join(", "))).unwrap();
    FILE
}
