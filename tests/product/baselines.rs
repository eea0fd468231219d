use std::{fs, process::Stdio, thread, time::Duration};

use serde_json::{Value, json};

use crate::{
    check::{desk, duel_check, exits, json, says},
    common::{DUEL, Desk},
};

const WIDE: &str = "between = [0.2, 0.8]";
const HOUSE_RULE: &str = "[rules]\nwound_penalty_on_damage = true\n";

#[test]
fn drift_fails_inside_the_bound_until_it_is_accepted() {
    let desk = desk(WIDE);
    says(&exits(&desk, "check s.toml --accept", 0), &["Accepted 1 result in s.baseline"]);
    exits(&desk, "check s.toml", 0);
    desk.write("s.toml", desk.read("s.toml") + HOUSE_RULE);
    let out = exits(&desk, "check s.toml", 1);
    says(
        &out,
        &["DRIFTED even", "from the accepted 44.26%", "tolerance is 1 point", "check s.toml --accept"],
    );
    exits(&desk, "run s.toml --trials 100", 1);
    exits(&desk, "check s.toml --set checks.even.tolerance=0.2", 0);
    says(&exits(&desk, "check s.toml --accept", 0), &["Moved: even (win_rate) from 44.26%"]);
    exits(&desk, "check s.toml", 0);
    assert_eq!(desk.list(""), ["reports", "s.baseline", "s.toml"]);
}

#[test]
fn nothing_broken_or_undecided_is_accepted() {
    let desk = desk(WIDE);
    exits(&desk, "check s.toml --accept", 0);
    let accepted = desk.read("s.baseline");
    says(
        &exits(&desk, "check s.toml --accept --engine simulate --trials 5000", 3),
        &["too rough", "a larger `tolerance`", "not written"],
    );
    desk.write("s.toml", format!("{DUEL}{}{HOUSE_RULE}", duel_check("even", "at_least = 0.7")));
    says(&exits(&desk, "check s.toml --accept", 1), &["FAILED even", "cannot be accepted"]);
    assert_eq!(desk.read("s.baseline"), accepted);
}

#[test]
fn another_seed_or_engine_does_not_break_a_baseline() {
    let desk = desk(WIDE);
    exits(&desk, "check s.toml --accept --engine simulate --seed 5", 0);
    for flags in ["", "--engine simulate --seed 6", "--engine simulate --seed 7"] {
        exits(&desk, &format!("check s.toml {flags}"), 0);
    }
    desk.write("s.toml", desk.read("s.toml") + HOUSE_RULE);
    exits(&desk, "check s.toml --engine simulate", 1);
}

#[test]
fn a_renamed_check_fails_until_it_is_accepted_again() {
    let desk = desk(WIDE);
    says(&exits(&desk, "run s.toml --trials 100", 0), &["There is no baseline for s.toml"]);
    exits(&desk, "check s.toml --accept", 0);
    desk.write("s.toml", desk.read("s.toml") + &duel_check("added", WIDE));
    says(&exits(&desk, "check s.toml", 0), &["not yet accepted in s.baseline: added (win_rate)"]);

    desk.write("s.toml", format!("{DUEL}{}{HOUSE_RULE}", duel_check("fair", WIDE)));
    let out = exits(&desk, "check s.toml --junit j.xml", 1);
    says(&out, &["no longer checked", "still in s.baseline: even (win_rate)", "check s.toml --accept"]);
    says(&desk.read("j.xml"), &["failures=\"1\"", "even (win_rate)"]);
    says(&desk.run("check s.toml --github").err, &["::error file=s.toml,"]);
    exits(&desk, "run s.toml --trials 100", 1);
    assert_eq!(json(&desk, "check s.toml --accept", 0)["baselines"][0]["vanished"][0], "even (win_rate)");
    assert!(!exits(&desk, "check s.toml", 0).contains("even"));
}

#[test]
fn a_baseline_that_has_lost_its_scenario_or_all_its_checks_is_an_error() {
    let desk = desk(WIDE);
    exits(&desk, "check s.toml --accept", 0);
    fs::rename(desk.path("s.toml"), desk.path("renamed.toml")).unwrap();
    desk.refuses("check .", &["s.baseline has no scenario"]);
    desk.write("s.toml", DUEL);
    desk.refuses("run s.toml", &["has a baseline but nothing to check"]);
}

#[test]
fn a_damaged_or_newer_baseline_is_an_error_and_is_left_alone() {
    let desk = desk(WIDE);
    exits(&desk, "check s.toml --accept", 0);
    let whole = desk.read("s.baseline");
    let line = whole.lines().nth(3).unwrap();
    for (text, words) in [
        (String::new(), "damaged"),
        (whole[..whole.len() - 8].into(), "damaged"),
        (whole.replace(line, &format!("{line}\n{line}")), "twice"),
        (whole.replace(line, &format!("<<<<<<< HEAD\n{line}")), "damaged"),
        (whole.replace("0.442568", "\"high\""), "damaged"),
        (whole.replace("0.442568", "nan"), "damaged"),
        (whole.replace("format = 1", "format = 2\nmore = true"), "format 2"),
    ] {
        desk.write("s.baseline", &text);
        desk.refuses("check s.toml", &["s.baseline", words]);
        desk.refuses("check s.toml --accept", &["s.baseline", words]);
        assert_eq!(desk.read("s.baseline"), text);
    }
    desk.write("s.baseline", format!("\u{feff}{}", whole.replace('\n', "\r\n")));
    exits(&desk, "check s.toml", 0);
}

#[test]
fn a_run_killed_while_accepting_leaves_the_old_baseline_whole() {
    let desk = desk(WIDE);
    exits(&desk, "check s.toml --accept", 0);
    let old = desk.read("s.baseline");
    desk.write("s.toml", format!("{DUEL}{}{HOUSE_RULE}", duel_check("even", WIDE)));
    let endless =
        "check s.toml --accept --engine dice --trials 1e12 --threads 1 --set checks.even.tolerance=1e-6";
    let mut child = desk.command(endless).stderr(Stdio::null()).spawn().unwrap();
    thread::sleep(Duration::from_millis(300));
    assert!(child.try_wait().unwrap().is_none());
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(desk.read("s.baseline"), old);

    // The old file is never written to, so there is no moment at which a kill could leave it in part.
    fs::hard_link(desk.path("s.baseline"), desk.path("same-file")).unwrap();
    exits(&desk, "check s.toml --accept", 0);
    assert!(desk.read("same-file") == old && desk.read("s.baseline") != old);
}

#[test]
fn a_baseline_of_format_1_is_read_for_ever() {
    let desk = Desk::with(include_str!("../data/format-1/duel.toml"));
    desk.write("s.baseline", include_str!("../data/format-1/duel.baseline"));
    let checked: Value = serde_json::from_str(&desk.run("check s.toml --format json").out).unwrap();
    assert_eq!(checked["baselines"][0]["vanished"], json!([]));
    // The figures follow from the rules, while a price verdict may change with the method.
    for result in checked["results"].as_array().unwrap() {
        let is_same = result["accepted"].is_number() && result["verdict"] == "passed";
        assert!(is_same || result["accepted_rating"].is_string(), "{result}");
    }
    says(&exits(&desk, "check s.toml --set rules.wound_penalty_on_damage=true", 1), &["DRIFTED even"]);
}
