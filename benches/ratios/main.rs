//! Prints the product's speed as ratios to a plain program for one duel, which is built and timed in the same run.
//!
//! Words after `--` choose the parts to run, by their names in `PARTS`.

mod dice;
mod fights;
mod prices;
mod timing;

use std::process::Command;

use duelwright::{Engine, Scenario, Settings};
use timing::{BASELINE, cost, cost_and_memory, in_duels, in_duels_with_memory, output, product, seconds};

const DUEL: &str = "benches/baseline/duel.toml";
const FIGHTS: &str = "benches/fights.toml";
const WEAPONS: &str =
    "short-sword,longsword,bastard-sword,scimitar,cavalry-sword,battle-axe,hand-axe,mace,heavy-club,spear";

fn baseline_rate(threads: usize) -> f64 {
    const TRIALS: u32 = 1_000_000;
    f64::from(TRIALS) / cost(5, Command::new(BASELINE).args([TRIALS.to_string(), threads.to_string()]))
}

fn kernels() {
    const TRIALS: u32 = 30_000_000;
    println!("\nThe whole `duel` process, in times the baseline on 1 and on 2 threads");
    for (name, fight) in
        [("benchmark duel", DUEL.to_owned()), ("rage and tactics", format!("{FIGHTS} berserker tactician"))]
    {
        for kernel in ["scalar", "v128", "avx2", "avx512"] {
            let run = |options: String| {
                let mut command = product(&format!("duel {fight} {options}"));
                command.env("DUELWRIGHT_SIMD", kernel);
                command
            };
            if !run("--trials 1".into()).output().unwrap().status.success() {
                println!("  {name:<18}{kernel:<8}not on this processor");
                continue;
            }
            let runs = if kernel == "scalar" || fight != DUEL { 3 } else { 20 };
            let [one, two] = [1, 2].map(|threads| {
                let mut command = run(format!("--trials {TRIALS} --threads {threads}"));
                f64::from(TRIALS) / in_duels(runs, threads, || cost(1, &mut command))
            });
            println!("  {name:<18}{kernel:<8}{one:>6.1}{two:>7.1}");
        }
    }
}

fn trials() {
    println!("\nThe `duel` process on 2 threads: nanoseconds a duel, and peak MB");
    for trials in [1e6, 1e7, 1e8, 1e9] {
        let mut command = product(&format!("duel {DUEL} --threads 2 --trials {trials}"));
        let seconds = cost(if trials < 1e8 { 10 } else { 1 }, &mut command);
        println!("  {trials:<12e}{:>8.1}{:>8}", 1e9 * seconds / trials, cost_and_memory(&mut command).1);
    }
}

/// Both fighters of each duel attack once a round, and the last round is cut short about half the time.
fn own_game() {
    const TRIALS: u32 = 30_000_000;
    let per_attack = |file: &str, sides: [&str; 2]| {
        let rounds =
            Scenario::load(file, &[]).unwrap().duel(sides, &Settings::default()).unwrap().rounds.value;
        let line = format!("duel {file} {} --trials {TRIALS} --threads 1", sides.join(" "));
        cost(3, &mut product(&line)) / (2.0 * rounds - 0.5)
    };
    let ratio =
        per_attack("scenarios/d20.toml", ["knight", "reaver"]) / per_attack(DUEL, ["legionary", "raider"]);
    println!("\nThe time of an attack in a d20 duel, over that in the benchmark duel{ratio:>7.2}");
}

fn exact() {
    println!(
        "\nBaseline duels on 1 thread: exact inside the process, and the whole `solve` process with its MB"
    );
    for earth in [2, 3, 4, 6, 10] {
        let keys = ["legionary", "raider"]
            .map(|name| format!("fighters.{name}.traits={{stamina={earth},willpower={earth}}}"));
        let (scenario, mut settings) = (Scenario::load(DUEL, &keys).unwrap(), Settings::default());
        settings.engine = Engine::Exact;
        let exact = in_duels(2, 1, || {
            seconds(10, || drop(scenario.duel(["legionary", "raider"], &settings).unwrap()))
        });
        let line = format!("solve {DUEL} --set {}", keys.join(" --set "));
        let (solve, peak) = in_duels_with_memory(if earth <= 3 { 5 } else { 1 }, &line);
        println!("  Earth {earth:<4}{exact:>10.0}{solve:>12.0}{peak:>8}");
    }
}

fn commands() {
    println!("\nBaseline duels on 1 thread: whole processes");
    for line in ["odds 5k3", "odds 1k1..10k10 --tn 5..60:5", "odds 30k15"] {
        let duels = in_duels(3, 1, || cost(20, &mut product(&format!("{line} --threads 1"))));
        println!("  {line:<40}{duels:>12.0}");
    }
}

/// The same table as `odds 1k1..10k10 --tn 5..60:5`, whose one figure here shows that the two agree.
fn icepool() {
    const TABLE: &str = "import icepool
die = icepool.d10.explode(depth=15)
pools = {(r, k): die.highest(r, k) for r in range(1, 11) for k in range(1, r + 1)}
table = {(pool, tn): float(total.probability('>=', tn)) for pool, total in pools.items() for tn in range(5, 61, 5)}
print(f'icepool {icepool.__version__}, which gives 5k3 at TN 15 as {table[(5, 3), 15]:.9f}', end='')";
    let (mut python, mut said) = (Command::new("python3"), None);
    python.args(["-c", TABLE]);
    let duels =
        in_duels(1, 1, || seconds(1, || said = python.output().ok().filter(|ran| ran.status.success())));
    match said {
        Some(said) => println!("  {}: {duels:.0}", String::from_utf8_lossy(&said.stdout)),
        None => println!("  icepool is not installed: pip install icepool"),
    }
}

fn analyses() {
    println!("\nWhole processes on 1 thread: baseline duels, and peak MB");
    let field = format!("--vary weapon={WEAPONS} --vary traits.strength=3,4 --vary skills.defense=0..4");
    let tour = format!("run scenarios/tour.toml --out {}/tour", env!("CARGO_TARGET_TMPDIR"));
    for (name, runs, line) in [
        ("run, of the tour", 3, tour),
        ("tournament, of 100 fighters", 1, format!("tournament {DUEL} legionary {field}")),
        ("optimize", 1, "optimize".into()),
        (
            "encounter, Sx3",
            2,
            "encounter scenarios/evening.toml --party astrid,bors,cass,nico --from bandit,wolf,ogre".into(),
        ),
        (
            "encounter, Sx3, after a day",
            2,
            "encounter scenarios/evening.toml --day evening --from bandit,wolf,ogre".into(),
        ),
        (
            "encounter, Fifth",
            2,
            "encounter scenarios/games/fifth.toml --party fighter,rogue,cleric,wizard --from orc,wolf,ogre"
                .into(),
        ),
        ("day, of three fights", 2, "day scenarios/evening.toml".into()),
    ] {
        let (duels, peak) = in_duels_with_memory(runs, &line);
        println!("  {name:<40}{duels:>12.0}{peak:>8}");
    }
}

/// A hundred different duels: ten weapons against the same ten, in other armor.
fn checks() {
    const FILE: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/checks.toml");
    let mut file = std::fs::read_to_string(DUEL).unwrap();
    for weapon in WEAPONS.split(',') {
        for model in ["legionary", "raider"] {
            file += &format!("[fighters.{model}-{weapon}]\nlike = '{model}'\nweapon = '{weapon}'\n");
            file += "skills = { sword = 3, hafted = 3, spear = 3 }\n";
        }
        for other in WEAPONS.split(',') {
            let sides = format!("['legionary-{weapon}', 'raider-{other}']");
            file += &format!("[checks.{weapon}-{other}]\nsides = {sides}\nbetween = [0.01, 0.99]\n");
        }
    }
    std::fs::write(FILE, file).unwrap();
    let duels = in_duels(3, 1, || cost(1, product("check --threads 1").arg(FILE)));
    println!("  {:<40}{duels:>12.0}", "check, of 100 duels");
}

fn kerethad() {
    const FILE: &str = "scenarios/kerethad.toml";
    const BASELINE_ATTACKS: f64 = 9.5;
    const REPLAYS: u32 = 400;
    const TRIALS: u32 = 1_000_000;
    let stories = (0..REPLAYS).flat_map(|seed| output(&mut product(&format!("replay {FILE} --seed {seed}"))));
    let attacks = String::from_utf8(stories.collect()).unwrap().matches(" attacks ").count() as f64;
    let duels =
        in_duels(3, 1, || cost(1, &mut product(&format!("duel {FILE} --threads 1 --trials {TRIALS}"))));
    let rate = attacks / f64::from(REPLAYS) * f64::from(TRIALS) / (duels * BASELINE_ATTACKS);
    println!("\nKerethad, on 1 thread");
    println!("  attacks a second, over the baseline's   {rate:>12.2}");
}

/// The rolls of `odds`, and the same from icepool.
fn dice() {
    commands();
    icepool();
    dice::questions();
}

const PARTS: [(&str, fn()); 10] = [
    ("kernels", kernels),
    ("trials", trials),
    ("own-game", own_game),
    ("fights", fights::all),
    ("exact", exact),
    ("dice", dice),
    ("analyses", analyses),
    ("prices", prices::all),
    ("checks", checks),
    ("kerethad", kerethad),
];

fn main() {
    if std::env::args().nth(1).is_some_and(|arg| arg == dice::ANSWER) {
        return dice::answer(std::env::args().skip(2));
    }
    // `cargo test --benches` runs this too, without the flag and without optimisation.
    if !std::env::args().any(|arg| arg == "--bench") {
        return;
    }
    let chosen = Vec::from_iter(std::env::args().skip(1).filter(|arg| !arg.starts_with('-')));
    let names = PARTS.map(|(name, _)| name);
    assert!(chosen.iter().all(|name| names.contains(&name.as_str())), "choose from {names:?}");
    let build =
        ["-O", "-C", "target-cpu=native", "--edition=2024", "benches/baseline/plain_duel.rs", "-o", BASELINE];
    output(Command::new("rustc").args(build));
    let baseline = [1, 2].map(baseline_rate);
    println!("The baseline plays {:.0} duels a second on 1 thread, and {:.0} on 2", baseline[0], baseline[1]);
    for (_, part) in
        PARTS.iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|each| each == name))
    {
        part();
    }
}
