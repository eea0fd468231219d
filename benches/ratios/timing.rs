//! Runs programs, and measures their time and memory.

use std::{
    process::{Command, Stdio},
    time::{Duration, Instant},
};

pub const BASELINE: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/plain_duel");

/// How many duels the baseline plays in the time that `work` says it took. The two run by turns, since a shared
/// machine's speed drifts, and the best of each is taken.
pub fn in_duels(runs: usize, threads: usize, mut work: impl FnMut() -> f64) -> f64 {
    const TRIALS: u32 = 400_000;
    let baseline = || cost(1, Command::new(BASELINE).args([TRIALS.to_string(), threads.to_string()]));
    let (mut theirs, mut ours) = (baseline(), f64::INFINITY);
    for _ in 0..runs {
        ours = ours.min(work());
        theirs = theirs.min(baseline());
    }
    ours / theirs * f64::from(TRIALS)
}

/// The same for one of the product's commands on one thread, with its peak memory.
pub fn in_duels_with_memory(runs: usize, line: &str) -> (f64, String) {
    let mut peak = String::new();
    let duels = in_duels(runs, 1, || {
        let seconds;
        (seconds, peak) = cost_and_memory(&mut product(&format!("{line} --threads 1")));
        seconds
    });
    (duels, peak)
}

/// How many times a second thread speeds one of the product's commands, and the baseline.
pub fn print_gain(line: &str) {
    let mut best = [[f64::INFINITY; 2]; 2];
    for (at, threads) in ["1", "2"].into_iter().enumerate().cycle().take(10) {
        best[0][at] = best[0][at].min(cost(1, product(line).args(["--threads", threads])));
        best[1][at] = best[1][at].min(cost(1, Command::new(BASELINE).args(["400000", threads])));
    }
    let [ours, theirs] = best.map(|[one, two]| one / two);
    println!("  two threads speed this {ours:.2} times, and the baseline {theirs:.2}");
}

/// The least of a few runs, as other work on the machine can only add time.
pub fn seconds(runs: usize, mut work: impl FnMut()) -> f64 {
    let once = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    (0..runs).map(once).fold(f64::INFINITY, f64::min)
}

pub fn output(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

pub fn product(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_duelwright"));
    command.args(line.split(' '));
    command
}

/// Of the whole process.
pub fn cost(runs: usize, command: &mut Command) -> f64 {
    seconds(runs, || drop(output(command)))
}

/// The time of one run, and its peak memory in MB where the system tells it.
pub fn cost_and_memory(command: &mut Command) -> (f64, String) {
    let (start, mut peak) = (Instant::now(), "unknown".to_owned());
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        if let Some(line) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
            peak = format!("{:.0}", line.trim_end_matches("kB").trim().parse::<f64>().unwrap() / 1024.0);
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    assert!(child.wait().unwrap().success(), "{command:?}");
    (start.elapsed().as_secs_f64(), peak)
}
