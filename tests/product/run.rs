use std::fs;

use crate::common::{DUEL, Desk, number};

/// The least work that writes a report.
const ODDS: &str = "[odds.luck]\nrolls = \"2d6\"\n";

#[test]
fn a_run_writes_tables_charts_and_a_page_that_stands_alone() {
    let desk = Desk::with(&format!("{DUEL}[odds.pools]\nrolls = \"3k2..4k2\"\ntn = [15, 20]"));
    let json = desk.json("run s.toml --trials 5000 --seed 9");
    let (files, duel) = (desk.list("reports/s"), &json["reports"][0]["result"]);
    assert_eq!(*duel, desk.json("duel s.toml --trials 5000 --seed 9"));
    assert_eq!(files.len(), json["files"].as_array().unwrap().len() + 1);
    let ending = |end: &str| {
        let name =
            files.iter().find(|name| name.ends_with(end)).unwrap_or_else(|| panic!("no {end} in {files:?}"));
        fs::read(desk.path("reports/s").join(name)).unwrap()
    };
    assert!(
        ["curves", "heatmap", "damage", "rounds"]
            .iter()
            .all(|chart| ending(&format!("{chart}.png")).starts_with(b"\x89PNG"))
    );
    assert!(
        ["sides", "chances"].iter().all(|table| ending(&format!("{table}.parquet")).starts_with(b"PAR1"))
    );

    // The histograms agree with the figures.
    let rows = |end: &str| -> Vec<Vec<f64>> {
        let csv = String::from_utf8(ending(end)).unwrap();
        let rows = csv.lines().filter_map(|line| line.strip_prefix("raider,"));
        rows.map(|row| row.split(',').map(|cell| cell.parse().unwrap()).collect()).collect()
    };
    let mean: f64 = rows("damage.csv").iter().map(|row| row[0] * row[1]).sum();
    assert!((mean - number(&duel["sides"][1]["wounds_per_hit"]["value"])).abs() < 1e-9);
    assert!(
        (rows("rounds.csv").last().unwrap()[1] - number(&duel["sides"][1]["win_rate"]["value"])).abs()
            < 1e-12
    );

    let page = desk.read("reports/s/index.html");
    let order =
        ["raider wins", "<img alt=\"", "<table", "Round 1", "duelwright run s.toml --trials 5000 --seed 9"];
    assert!(order.map(|words| page.find(words).unwrap_or_else(|| panic!("no {words}"))).is_sorted());
    let links = page.split(" src=\"").skip(1).chain(page.split(" href=\"").skip(1));
    assert!(links.into_iter().all(|link| link.starts_with("data:") || link.starts_with('#')));
}

#[test]
fn names_stay_text_and_files_stay_in_the_folder_and_apart() {
    let name = "../../<script>alert(1)</script>";
    let fighters = format!("[fighters.\"{name}\"]\nposture = \"full-defense\"\n");
    let fights =
        ["../../x", "X"].map(|fight| format!("[fights.\"{fight}\"]\nsides = [\"{name}\", \"{name}\"]\n"));
    let desk = Desk::with(&format!("title = \"</title><script>\"\n{fighters}{}", fights.concat()));
    assert!(desk.out("run s.toml --trials 10 --out a/b/c").contains(name));
    assert_eq!([desk.list(""), desk.list("a"), desk.list("a/b")].concat(), ["a", "s.toml", "b", "c"]);
    assert_eq!(desk.list("a/b/c").iter().filter(|file| file.ends_with("sides.csv")).count(), 2);
    let page = desk.read("a/b/c/index.html");
    assert!(page.contains("../../&lt;script&gt;alert(1)&lt;/script&gt;") && page.contains("../../x"));
    assert_eq!(page.matches("<script").count(), 1);
}

#[test]
fn only_our_own_files_are_replaced_or_removed() {
    let desk = Desk::with(ODDS);
    desk.write("out/notes.txt", "mine");
    desk.out("run s.toml --out out");
    let (first, page) = (desk.list("out"), desk.read("out/index.html"));
    desk.out("run s.toml --out out --threads 7");
    assert_eq!((desk.list("out"), desk.read("out/index.html")), (first, page));

    desk.write("out/odds-luck-chances.csv", "edited");
    desk.out("run s.toml --out out");
    let ours = ["odds-luck-2-chances.csv", "odds-luck-2-chances.parquet", "odds-luck-2-curves.png"];
    assert_eq!(
        desk.list("out"),
        [&[".duelwright", "index.html", "notes.txt"][..], &ours, &["odds-luck-chances.csv"]].concat()
    );
    assert_eq!(
        ["out/notes.txt", "out/odds-luck-chances.csv"].map(|file| desk.read(file)),
        ["mine", "edited"]
    );
    let permissions = |file| fs::metadata(desk.path(file)).unwrap().permissions();
    assert_eq!(permissions("out/index.html"), permissions("out/notes.txt"));
}

#[test]
fn a_run_that_cannot_finish_is_refused_before_the_work() {
    let desk = Desk::with(DUEL);
    desk.write("site/index.html", "mine");
    desk.write("bad.toml", format!("{DUEL}{}", ODDS.replace("2d6", "5k")));
    desk.write("empty.toml", "");
    desk.refuses("run s.toml --trials 1e12 --out site", &["index.html", "--out"]);
    desk.refuses("run s.toml --trials 1e12 --out s.toml/inside", &["cannot write"]);
    desk.refuses("run bad.toml --trials 1e12", &["bad.toml:14", "5k"]);
    desk.refuses("run empty.toml", &["asks for nothing"]);
    assert_eq!((desk.list("site").len(), &*desk.read("site/index.html")), (1, "mine"));
    assert!(!desk.path("reports").exists());
}

#[test]
fn the_page_holds_its_rules_and_a_scenario_that_gives_its_figures() {
    let desk = Desk::with("extends = 'base.toml'\n[rules]\nwounds_per_level = 'earth * 3'");
    desk.write("base.toml", format!("spreadsheets = {{ weapons = 'w.csv' }}\n{DUEL}"));
    desk.write("w.csv", "id,damage\nshort-sword,3k3\n");
    let json = desk.json("run s.toml --trials 500 --set fighters.raider.raises=1");
    let page = desk.read("reports/s/index.html");
    assert!(page.contains(">wounds_per_level</th><td>earth * 3<"));

    let scenario = page.rsplit_once("<pre>").unwrap().1.split_once("</pre>").unwrap().0;
    desk.write("again.toml", scenario.replace("&quot;", "\""));
    assert_eq!(desk.json("duel again.toml --trials 500"), json["reports"][0]["result"]);

    // The explorer reads this, and works nothing out.
    let chance = number(&desk.json("odds 5k3 --tn 25")["rolls"][0]["success"][0]["chance"]);
    let row = page.lines().find(|line| line.contains(">5k3</th>")).unwrap();
    assert!(
        row.split("<td").nth(5).unwrap().contains(&format!("data-full=\"{:.2}%", 100.0 * chance)),
        "{row}"
    );
}

#[test]
fn what_belongs_to_the_whole_fight_is_printed_once() {
    let desk = Desk::with(DUEL);
    let out = desk.out("duel s.toml --engine exact");
    assert_eq!(["Rounds", "Draws", "5.02"].map(|words| out.matches(words).count()), [1; 3], "{out}");
    assert!(desk.out("duel s.toml --engine exact --format csv").contains(",draw_rate,"));
}

#[test]
fn one_scenario_never_removes_the_report_of_another() {
    let desk = Desk::new();
    desk.write("north/rules.toml", ODDS);
    desk.write("south/rules.toml", ODDS.replace("luck", "doom"));
    desk.out("run north/rules.toml");
    let north = || (desk.list("reports/rules"), desk.read("reports/rules/index.html"));
    let before = north();
    for _ in 0..2 {
        assert_eq!(desk.json("run south/rules.toml")["folder"], "reports/rules-2");
    }
    desk.refuses("run south/rules.toml --out reports/rules", &["report of another scenario", "--out"]);
    assert!(north() == before);

    // Without a scenario in the manifest, the page says whose it is.
    let manifest = desk.read("reports/rules/.duelwright");
    desk.write("reports/rules/.duelwright", manifest.replace("scenario ../../north/rules.toml\n", ""));
    assert_ne!(desk.read("reports/rules/.duelwright"), manifest);
    assert_eq!(desk.json("run south/rules.toml")["folder"], "reports/rules-2");
    assert_eq!(desk.json("run north/rules.toml")["folder"], "reports/rules");

    for part in ["north", "reports"] {
        fs::create_dir_all(desk.path("moved")).unwrap();
        fs::rename(desk.path(part), desk.path("moved").join(part)).unwrap();
    }
    desk.out("run ./moved/north/rules.toml --out moved/reports/rules");
}

#[test]
fn the_tour_opens_with_a_price_verdict_and_has_a_check_and_a_tn_chart() {
    let desk = Desk::with(include_str!("../../scenarios/tour.toml"));
    // One duel for each weapon, so that pricing is quick.
    let json =
        desk.json("run s.toml --trials 100 --set gauntlet.wielders=legionary --set gauntlet.foes=raider");
    assert_eq!([&json["reports"][0]["kind"], &json["reports"][1]["kind"]], ["price", "check"]);
    assert!(desk.path("reports/s/odds-a-growing-hero-curves.png").is_file());
}
