//! Pricing: from cold, after a save, on two threads, and at ten times the size.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use super::timing::{in_duels, in_duels_with_memory, print_gain, product};

const FOLDER: &str = env!("CARGO_TARGET_TMPDIR");

pub fn all() {
    println!("\nPrices, on 1 thread: baseline duels, and peak MB");
    row("price --kind weapons", 3, "price --kind weapons");
    after_a_save();
    row("the same in Kerethad", 1, "price scenarios/kerethad.toml --kind weapons");
    for count in [30, 300, 3000] {
        row(&format!("price, of {count} weapons"), 1, &format!("price {}", armory(count)));
    }
    for count in [30, 3000] {
        let line = format!("sweep {} --vary weapons.w1.attack=-50..49", armory(count));
        row(&format!("sweep, beside {count} weapons"), 2, &line);
    }
    for count in [60, 600] {
        let line = format!("tournament {} knight --vary weapon=all", armory(count));
        row(&format!("tournament, of {count} fighters"), 1, &line);
    }

    print_gain("price --kind weapons");
}

fn row(name: &str, runs: usize, line: &str) {
    let (duels, peak) = in_duels_with_memory(runs, line);
    println!("  {name:<40}{duels:>12.0}{peak:>8}");
}

/// Writes a small d20 game with this many weapons, no two of which play alike, and gives its path.
fn armory(count: usize) -> String {
    let mut game = "system = 'custom'
rules = { initiative = '1d20', attack = '1d100', defense = 50, damage = 0, hit_points = 30 }
fighters = { knight.weapon = 'w0', raider.weapon = 'w1' }
"
    .to_owned();
    for nth in 0..count {
        let (sides, bonus, attack) = (4 + nth % 10, nth / 10 % 6, nth / 60);
        let price = (sides + 2 * bonus + attack / 4).pow(2) * (2 + nth % 7) / 4;
        game += &format!(
            "weapons.w{nth} = {{ damage = '1d{sides} + {bonus}', attack = {attack}, price = {price} }}\n"
        );
    }
    let path = format!("{FOLDER}/armory-{count}.toml");
    std::fs::write(&path, game).unwrap();
    path
}

/// The processor time of `run --watch`, from the save of one weapon's damage until it waits again.
fn after_a_save() {
    let file = format!("{FOLDER}/watched.toml");
    let save = |rolled: u32| {
        std::fs::write(&file, format!("prices.all.kind = 'weapons'\nweapons.mace.damage = '{rolled}k2'\n"))
            .unwrap()
    };
    save(2);
    let mut command = product(&format!("run {file} --watch --threads 1 --out {FOLDER}/watched"));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut lines, id) = (BufReader::new(child.stderr.take().unwrap()).lines(), child.id());
    let mut when_done = || {
        lines.find(|line| line.as_ref().unwrap().starts_with("Waiting")).unwrap().unwrap();
        processor_seconds(id)
    };
    if let Some(mut before) = when_done() {
        let mut rolled = 2;
        let duels = in_duels(4, 1, || {
            rolled += 1;
            save(rolled);
            let now = when_done().unwrap();
            now - std::mem::replace(&mut before, now)
        });
        println!("  {:<40}{duels:>12.0}", "again, after one weapon is saved");
    }
    child.kill().unwrap();
    child.wait().unwrap();
}

/// Of all a process's threads so far. Only Linux tells it.
fn processor_seconds(id: u32) -> Option<f64> {
    let nanoseconds = |thread: std::io::Result<std::fs::DirEntry>| {
        let figures = std::fs::read_to_string(thread.ok()?.path().join("schedstat")).ok()?;
        figures.split(' ').next()?.parse::<f64>().ok()
    };
    Some(std::fs::read_dir(format!("/proc/{id}/task")).ok()?.map(nanoseconds).sum::<Option<f64>>()? / 1e9)
}
