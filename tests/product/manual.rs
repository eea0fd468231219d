//! Follows every page of the manual as a reader would, each in a folder that holds only a copy of `scenarios/`.
//! The pages are `README.md`, `CONTRIBUTING.md` and all of `docs/`. `MANUAL_PAGE=dice.md` follows just one.
//!
//! Every line of an `sh` block is run, and so is every `$` line of a `console` block. The lines under a `$` line must
//! be in what it prints, in that order. Spacing and line breaks do not count, and `...` tells the reader of a gap.
//! Any other block fails unless a comment on the line above it says what to do:
//!
//! | Comment | What is done with the block |
//! |---|---|
//! | `<!-- exit 1 -->` | Its commands must end with this status, in place of 0. |
//! | `<!-- slow -->` | Its commands are run only by the ignored test, which is for a release build. |
//! | `<!-- save FILE -->`, `<!-- append FILE -->` | It is written to the file, which a later command must read. |
//! | `<!-- load -->`, `<!-- load over FILE -->` | It is loaded as a scenario, alone or extending that file. |
//! | `<!-- part of FILE -->` | Its lines must be in that file. |
//! | `<!-- rolls -->` | Each line is given to `odds`. |
//! | `<!-- workflow -->` | The `duelwright check` commands in it are run, as slow ones. |
//! | `<!-- not run: REASON -->` | Nothing. |
//!
//! A command in a sentence or a table must have flags that exist. The ignored test also runs it, if it is complete.

use std::{
    collections::BTreeSet,
    env, fs,
    panic::catch_unwind,
    path::{Path, PathBuf},
};

use crate::common::{Desk, Outcome};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Each page's path from the root of the repository, and its text.
fn pages() -> Vec<(PathBuf, String)> {
    let paths =
        ["README.md", "CONTRIBUTING.md"].map(PathBuf::from).into_iter().chain(files_under("docs".as_ref()));
    let pages = paths.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    pages.map(|path| (path.clone(), read(&path))).collect()
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(Path::new(ROOT).join(folder)).unwrap().map(Result::unwrap) {
        let path = folder.join(entry.file_name());
        files.extend(if entry.path().is_dir() { files_under(&path) } else { vec![path] });
    }
    files.sort();
    files
}

fn read(path: &Path) -> String {
    fs::read_to_string(Path::new(ROOT).join(path)).unwrap()
}

/// A fenced block, and the words of the comment above it.
struct Block<'a> {
    language: &'a str,
    comment: Vec<&'a str>,
    lines: Vec<&'a str>,
}

/// A page's fenced blocks, and all of its other lines.
fn parse(page: &str) -> (Vec<Block<'_>>, String) {
    let (mut blocks, mut prose) = (Vec::new(), String::new());
    let mut lines = page.lines().map(str::trim);
    let mut above = "";
    while let Some(line) = lines.next() {
        if let Some(fence) = ["```", "~~~"].into_iter().find(|fence| line.starts_with(fence)) {
            let comment = above.strip_prefix("<!--").and_then(|rest| rest.strip_suffix("-->")).unwrap_or("");
            blocks.push(Block {
                language: &line[fence.len()..],
                comment: comment.split_whitespace().collect(),
                lines: lines.by_ref().take_while(|line| *line != fence).collect(),
            });
        } else {
            prose.extend([line, "\n"]);
        }
        above = line;
    }
    (blocks, prose)
}

fn code_spans(prose: &str) -> impl Iterator<Item = &str> {
    prose.split('`').skip(1).step_by(2)
}

fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The first of `shown` that does not come in `text` after those before it.
fn first_missing<'a>(text: &str, shown: &[&'a str]) -> Option<&'a str> {
    let text = single_spaced(text);
    let mut rest = text.as_str();
    let mut lines = shown.iter().copied().filter(|line| *line != "...");
    lines.find(|line| rest.split_once(&single_spaced(line)).map(|(_, after)| rest = after).is_none())
}

/// The arguments of a command as a desk takes them, and the file that `>` sends its output to.
fn arguments(typed: &str) -> (String, Option<&str>) {
    let Some(words) = typed.strip_prefix("duelwright ") else {
        panic!("`{typed}` is not a duelwright command");
    };
    let words = words.split(" # ").next().unwrap().trim();
    let redirected = words.rsplit_once(" > ").filter(|(_, file)| !file.contains('"'));
    let (words, file) = redirected.map_or((words, None), |(words, file)| (words, Some(file)));
    // The pages use double quotes, which every shell takes, and a desk groups words by single ones.
    (words.replace('"', "'"), file)
}

/// Someone who does all that a page says.
struct Reader {
    desk: Desk,
    runs_slow_commands: bool,
    /// Files that have been saved, and that no command has read since.
    unread: BTreeSet<String>,
}

impl Reader {
    fn follow(page: &str, runs_slow_commands: bool) -> Desk {
        let mut reader = Self { desk: Desk::new(), runs_slow_commands, unread: BTreeSet::new() };
        for path in files_under("scenarios".as_ref()) {
            reader.desk.write(path.to_str().unwrap(), fs::read(Path::new(ROOT).join(&path)).unwrap());
        }
        let (blocks, prose) = parse(page);
        blocks.iter().for_each(|block| reader.follow_block(block));
        assert!(reader.unread.is_empty(), "no command reads {:?}", reader.unread);
        for span in code_spans(&prose).map(single_spaced).filter(|span| span.starts_with("duelwright ")) {
            reader.try_inline(&span);
        }
        reader.desk
    }

    fn follow_block(&mut self, Block { language, comment, lines }: &Block) {
        let text = lines.join("\n") + "\n";
        match (*language, comment.as_slice()) {
            (_, ["not", "run:", _, ..]) => {}
            ("sh" | "console", []) => self.run_block(language, lines, 0, false),
            ("sh" | "console", ["slow"]) => self.run_block(language, lines, 0, true),
            ("sh" | "console", ["exit", exit]) => {
                self.run_block(language, lines, exit.parse().unwrap(), false)
            }
            ("toml" | "csv", ["save", file]) => self.save(file, &text),
            ("toml" | "csv", ["append", file]) => {
                self.save(file, &format!("{}\n{text}", self.desk.read(file)))
            }
            ("toml", ["load"]) => self.load(&text),
            ("toml", ["load", "over", file]) => self.load(&format!("extends = '{file}'\n{text}")),
            (_, ["part", "of", file]) => {
                let found = self.desk.read(file);
                assert_eq!(first_missing(&found, lines), None, "{file} is not as the page shows:\n{found}");
            }
            ("text", ["rolls"]) => lines.iter().for_each(|roll| _ = self.desk.out(&format!("odds '{roll}'"))),
            ("yaml", ["workflow"]) => {
                let commands = lines
                    .iter()
                    .filter_map(|line| line[line.find("duelwright check")?..].split(" | ").next());
                self.run_block("sh", &Vec::from_iter(commands), 0, true);
            }
            _ => panic!("nothing says what to do with this `{language}` block:\n{text}"),
        }
    }

    fn save(&mut self, file: &str, text: &str) {
        self.desk.write(file, text);
        self.unread.insert(file.into());
    }

    /// Marks as read each file that `text` names, and each that those name in turn.
    fn note_files_in(&mut self, text: &str) {
        let words = text.split([' ', '\n', '"', '\'', '=']);
        for file in words.filter(|word| word.ends_with(".toml") || word.ends_with(".csv")) {
            self.unread.remove(file);
            let Ok(contents) = fs::read_to_string(self.desk.path(file)) else { continue };
            let keys = contents.lines().filter(|line| !line.starts_with('#') && !line.contains(file));
            self.note_files_in(&Vec::from_iter(keys).join("\n"));
        }
    }

    fn load(&mut self, scenario: &str) {
        self.desk.write("snippet.toml", scenario);
        self.note_files_in(scenario);
        // Every command reads the rules, fighters and checks, but only `run` tries all of these tables.
        let has_questions =
            ["[odds", "[sweeps", "[tournaments", "[prices"].iter().any(|it| scenario.contains(it));
        self.desk.out("catalog rules --scenario snippet.toml");
        if has_questions && self.runs_slow_commands {
            self.desk.out("run snippet.toml --trials 1000");
        }
    }

    fn run_block(&mut self, language: &str, lines: &[&str], exit: i32, is_slow: bool) {
        assert!(!lines.is_empty(), "a block has no commands");
        for exchange in lines.chunk_by(|_, next| language == "console" && !next.starts_with('$')) {
            let typed = exchange[0].trim_start_matches("$ ");
            self.note_files_in(&arguments(typed).0);
            if is_slow && !self.runs_slow_commands {
                self.check_flags(typed);
            } else {
                self.run(typed, &exchange[1..], exit);
            }
        }
    }

    fn run(&self, typed: &str, shown: &[&str], exit: i32) {
        let (words, output_file) = arguments(typed);
        let Outcome { status, out, err } = self.desk.run(&words);
        assert_eq!(status, Some(exit), "`{typed}` ended otherwise than the page says:\n{out}{err}");
        if let Some(line) = first_missing(&format!("{out}\n{err}"), shown) {
            panic!("`{typed}` does not print `{line}` where the page shows it:\n{out}{err}");
        }
        if let Some(chart) = words.split_whitespace().skip_while(|word| *word != "--chart").nth(1) {
            assert!(self.desk.path(chart).is_file(), "`{typed}` drew no chart");
        }
        if let Some(file) = output_file {
            self.desk.write(file, out);
        }
    }

    /// The words before `--help` are still parsed, so an unknown command or flag is refused.
    fn check_flags(&self, typed: &str) {
        let Outcome { status, err, .. } = self.desk.run(&format!("{} --help", arguments(typed).0));
        assert_eq!(status, Some(0), "`{typed}` has a command or a flag that does not exist:\n{err}");
    }

    fn try_inline(&self, typed: &str) {
        let typed = typed.split(" \\| ").next().unwrap();
        self.check_flags(typed);
        let words = arguments(typed).0;
        let words = Vec::from_iter(words.split(' '));
        let is_placeholder = |word: &&str| word.chars().all(|letter| letter.is_ascii_uppercase());
        let is_readers_own = |pair: &[&str]| {
            pair[0] != "--out" && pair[1].ends_with(".toml") && !self.desk.path(pair[1]).exists()
        };
        let is_complete =
            words.len() > 1 && !words.iter().any(is_placeholder) && !words.windows(2).any(is_readers_own);
        let never_ends = words[0] == "open" || words.contains(&"--watch");
        if self.runs_slow_commands && is_complete && !never_ends {
            let Outcome { status, err, .. } = self.desk.run(&arguments(typed).0);
            assert_eq!(status, Some(0), "`{typed}` failed:\n{err}");
        }
    }
}

/// Files that a page promises in its prose.
const PROMISED: [(&str, &str); 3] = [
    ("tutorial.md", "reports/scenario/index.html"),
    ("how-to-chart-tns.md", "reports/party/odds-sneaking-curves.png"),
    ("how-to-chart-tns.md", "reports/party/odds-sneaking-heatmap.png"),
];

fn follow_every_page(runs_slow_commands: bool) {
    let only = env::var("MANUAL_PAGE").ok();
    let mut pages = pages();
    pages.retain(|(path, _)| only.as_ref().is_none_or(|name| path.ends_with(name)));
    assert!(!pages.is_empty(), "there is no page {only:?}");
    let fails = |(path, text): &&(PathBuf, String)| {
        println!("{}", path.display());
        let follow = || {
            let desk = Reader::follow(text, runs_slow_commands);
            for (_, file) in PROMISED.iter().filter(|(page, _)| path.ends_with(page)) {
                assert!(desk.path(file).is_file(), "{file} was not written");
            }
        };
        catch_unwind(follow).is_err()
    };
    let failed = Vec::from_iter(pages.iter().filter(fails).map(|(path, _)| path));
    assert!(failed.is_empty(), "these pages do not work, for the reasons above: {failed:?}");
}

#[test]
fn every_page_works() {
    follow_every_page(false);
}

#[test]
#[ignore = "searches for builds and prices whole lists, which is too slow for a debug build"]
fn every_page_works_with_its_slow_commands() {
    follow_every_page(true);
}

/// Where the links and pictures of a page lead, leaving out other sites.
fn links(page: &str) -> Vec<String> {
    let outside_code = String::from_iter(parse(page).1.split('`').step_by(2));
    let targets = outside_code.split("](").skip(1).filter_map(|rest| rest.split(')').next());
    targets.filter(|target| !target.starts_with("https://")).map(String::from).collect()
}

/// The anchors that GitHub and GitLab give to a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|sign: char| !sign.is_alphanumeric() && !"-_".contains(sign), "")
    };
    parse(page).1.lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

fn broken_links(path: &Path, page: &str) -> Vec<String> {
    let is_broken = |link: &String| {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        let target = Path::new(ROOT).join(path).with_file_name(file);
        let has_anchor = |text: &str| anchors(text).iter().any(|each| each == anchor);
        match (file, anchor) {
            ("", _) => !has_anchor(page),
            (_, "") => !target.exists(),
            _ => !fs::read_to_string(target).is_ok_and(|text| has_anchor(&text)),
        }
    };
    links(page).into_iter().filter(is_broken).collect()
}

#[test]
fn every_link_leads_somewhere() {
    let changelog = ("CHANGELOG.md".into(), read("CHANGELOG.md".as_ref()));
    let pages = pages().into_iter().chain([changelog]);
    let broken = pages.map(|(path, text)| (broken_links(&path, &text), path));
    assert_eq!(Vec::from_iter(broken.filter(|(links, _)| !links.is_empty())), []);
}

#[test]
fn the_index_lists_every_page() {
    let listed = links(&read("docs/README.md".as_ref()));
    for (path, _) in pages().iter().filter(|(path, _)| !path.ends_with("README.md")) {
        let link = path.strip_prefix("docs").map_or_else(|_| Path::new("..").join(path), PathBuf::from);
        assert!(listed.iter().any(|each| Path::new(each) == link), "docs/README.md does not list {link:?}");
    }
}

#[test]
fn the_files_that_contributors_are_sent_to_exist() {
    let prose = parse(&read("CONTRIBUTING.md".as_ref())).1;
    let words = code_spans(&prose).filter_map(|span| span.split(' ').next());
    let paths = Vec::from_iter(words.filter(|word| word.contains('/')));
    assert!(!paths.is_empty());
    assert_eq!(
        Vec::from_iter(paths.into_iter().filter(|path| !Path::new(ROOT).join(path).exists())),
        [""; 0]
    );
}

#[test]
fn a_link_to_no_file_or_no_heading_is_found() {
    let page =
        "# A `b`, c\n[1](#a-b-c) [2](#d) [3](dice.md#dice) [4](dice.md#d) [5](no.md) [6](../scenarios)";
    assert_eq!(broken_links("docs/new.md".as_ref(), page), ["#d", "dice.md#d", "no.md"]);
}

#[test]
fn a_page_that_is_wrong_or_untested_fails() {
    for (page, complaint) in [
        ("```console\n$ duelwright odds 5k3 --tn 15\n99.9%\n```", "does not print `99.9%`"),
        ("<!-- exit 1 -->\n```sh\nduelwright odds 5k3\n```", "ended otherwise than the page says"),
        ("<!-- slow -->\n```sh\nduelwright odds 5k3 --target 15\n```", "does not exist"),
        ("Run `duelwright odds 5k3 --target 15`.", "does not exist"),
        ("```sh\ncargo test\n```", "is not a duelwright command"),
        ("```toml\n[rules]\n```", "nothing says what to do"),
        ("<!-- not run: -->\n```sh\ncargo test\n```", "nothing says what to do"),
        ("<!-- save s.toml -->\n```toml\n[rules]\n```", "no command reads"),
        ("<!-- load -->\n```toml\n[rules]\nsaok = 1\n```", "saok"),
        ("<!-- part of scenarios/tour.toml -->\n```toml\nformat = 2\n```", "is not as the page shows"),
    ] {
        let Err(panic) = catch_unwind(|| Reader::follow(page, false)) else { panic!("this passed:\n{page}") };
        let message = panic.downcast_ref::<String>().unwrap();
        assert!(message.contains(complaint), "{page}\n{message}");
    }
}
