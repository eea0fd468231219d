//! Checks as continuous integration reads them: JUnit XML, and GitHub's annotations.

use std::{cmp::Reverse, io, path::Path};

use quick_xml::{
    Writer,
    events::{BytesDecl, BytesText, Event},
};

use super::{
    baseline_remarks, location, loss, remedy, without_baseline,
    words::{complaints, sentence, some_of},
};
use crate::{
    analysis::check::{Purpose, Review, Verdict},
    report::{files::Output, text::visible},
};

pub(crate) const JUNIT: Output = Output { flag: "--junit", ending: "xml", mark: "<testsuite" };

/// GitHub shows this many errors of a step, and drops the rest without a word.
const MOST_ANNOTATIONS: usize = 10;

/// A check, or anything else that can fail a run.
struct Case {
    name: String,
    file: String,
    line: Option<usize>,
    verdict: Verdict,
    /// What is wrong; or if it passed, what was found. Never empty.
    lines: Vec<String>,
}

fn cases(review: &Review) -> Vec<Case> {
    let checks = review.checks.iter().map(|check| {
        let ((file, line), verdict) = (location(review, check), check.verdict());
        let lines = match verdict {
            Verdict::Passed => check.results.iter().map(sentence).collect(),
            Verdict::Drifted => [complaints(check), vec![remedy([review])]].concat(),
            _ => complaints(check),
        };
        Case { name: check.name.clone(), file, line, verdict, lines }
    });
    let lost = loss(review).map(|sentence| Case {
        name: "accepted results".into(),
        file: review.suite.path.display().to_string(),
        line: None,
        verdict: Verdict::Drifted,
        lines: vec![sentence],
    });
    checks.chain(lost).collect()
}

/// One scenario's cases.
struct Suite {
    name: String,
    class: String,
    cases: Vec<Case>,
}

type Xml = Writer<Vec<u8>>;

/// A suite for each file and a case for each check. An undecided check is an error, as it neither passed nor failed.
pub(crate) fn junit(reviews: &[Review]) -> String {
    let suites = Vec::from_iter(reviews.iter().map(|review| Suite {
        name: visible(&review.suite.path.to_string_lossy()),
        class: visible(&class_name(&review.suite.path)),
        cases: cases(review),
    }));
    let verdicts = |suite: &Suite| Vec::from_iter(suite.cases.iter().map(|case| case.verdict));
    document(&Vec::from_iter(suites.iter().flat_map(verdicts)), |xml| {
        suites.iter().try_for_each(|suite| {
            group(xml, "testsuite", &suite.name, &verdicts(suite), |xml| {
                suite.cases.iter().try_for_each(|case| test_case(xml, case, &suite.class))
            })
        })
    })
}

/// The JUnit file of a run that gave no verdicts: one case, whose error says why.
pub(crate) fn unfinished(why: &str) -> String {
    let (verdicts, lines) = ([Verdict::Undecided], Vec::from_iter(why.lines().map(String::from)));
    document(&verdicts, |xml| {
        group(xml, "testsuite", "duelwright", &verdicts, |xml| {
            xml.create_element("testcase")
                .with_attributes([("name", "check"), ("classname", "duelwright")])
                .write_inner_content(|xml| outcome(xml, "error", Some("unfinished"), &lines))
                .map(drop)
        })
    })
}

fn document(verdicts: &[Verdict], suites: impl FnOnce(&mut Xml) -> io::Result<()>) -> String {
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))
        .and_then(|()| group(&mut xml, "testsuites", "duelwright", verdicts, suites))
        .expect("XML can be written to memory");
    String::from_utf8(xml.into_inner()).expect("only text was written") + "\n"
}

/// An element that counts the verdicts of the cases inside it.
fn group(
    xml: &mut Xml,
    tag: &str,
    name: &str,
    verdicts: &[Verdict],
    inside: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    let failures = verdicts.iter().filter(|&&verdict| verdict > Verdict::Undecided).count();
    let errors = verdicts.iter().filter(|&&verdict| verdict == Verdict::Undecided).count();
    let [tests, failures, errors] = [verdicts.len(), failures, errors].map(|count| count.to_string());
    xml.create_element(tag)
        .with_attributes([("name", name), ("tests", &*tests), ("failures", &*failures), ("errors", &*errors)])
        .write_inner_content(inside)
        .map(drop)
}

fn test_case(xml: &mut Xml, case: &Case, class: &str) -> io::Result<()> {
    let (name, file, line) =
        (visible(&case.name), visible(&case.file), case.line.map(|line| line.to_string()));
    let (tag, fault) = match case.verdict {
        Verdict::Passed => ("system-out", None),
        Verdict::Undecided => ("error", Some(case.verdict.word())),
        Verdict::Drifted | Verdict::Failed => ("failure", Some(case.verdict.word())),
    };
    xml.create_element("testcase")
        .with_attributes([("name", &*name), ("classname", class), ("file", &*file)])
        .with_attributes(line.as_deref().map(|line| ("line", line)))
        .write_inner_content(|xml| outcome(xml, tag, fault, &case.lines))
        .map(drop)
}

/// A `fault` is the element's type, and makes the first line its message.
fn outcome(xml: &mut Xml, tag: &str, fault: Option<&str>, lines: &[String]) -> io::Result<()> {
    let lines = Vec::from_iter(lines.iter().map(|line| visible(line)));
    let message = lines.first().map_or("", String::as_str);
    xml.create_element(tag)
        .with_attributes(fault.into_iter().flat_map(|fault| [("type", fault), ("message", message)]))
        .write_text_content(BytesText::new(&lines.join("\n")))
        .map(drop)
}

/// `rules/v1.2.toml` is `rules.v1_2`, since Jenkins takes what follows the last dot for the class, as in Java.
fn class_name(scenario: &Path) -> String {
    let path = plain_path(&scenario.with_extension("").to_string_lossy());
    let parts = path.split('/').filter(|part| !["", ".."].contains(part));
    Vec::from_iter(parts.map(|part| part.replace('.', "_"))).join(".")
}

/// Workflow commands, one a line, that mark each check that did not pass where it is written, the worst first.
pub(crate) fn annotations(reviews: &[Review], purpose: Purpose) -> String {
    let data = |text: &str| visible(text).replace('%', "%25");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    // GitHub knows a file only by its plain path from the repository's root.
    let file = |path: &str| property(&plain_path(path));
    let mut shown =
        Vec::from_iter(reviews.iter().flat_map(cases).filter(|case| case.verdict != Verdict::Passed));
    shown.sort_by_key(|case| Reverse(case.verdict));
    let rest =
        if shown.len() > MOST_ANNOTATIONS { shown.split_off(MOST_ANNOTATIONS - 1) } else { Vec::new() };

    let mut commands = String::new();
    for case in shown {
        let line = case.line.map_or(String::new(), |line| format!(",line={line}"));
        let title = property(&format!("Check {}: {}", case.verdict.word(), case.name));
        let message = Vec::from_iter(case.lines.iter().map(|line| data(line))).join("%0A");
        commands += &format!("::error file={}{line},title={title}::{message}\n", file(&case.file));
    }
    if !rest.is_empty() {
        let (count, names) = (rest.len(), data(&some_of(rest.into_iter().map(|case| case.name).collect())));
        commands += &format!("::error title={count} more checks did not pass::See the report for {names}.\n");
    }
    commands
        .extend(without_baseline(reviews, purpose).map(|remark| format!("::notice::{}\n", data(&remark))));
    for review in reviews {
        for remark in baseline_remarks(review, purpose) {
            let path = file(&review.suite.path.to_string_lossy());
            commands += &format!("::notice file={path}::{}\n", data(&remark));
        }
    }
    commands
}

/// Without `.`, and without a `..` that follows a folder.
fn plain_path(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(std::path::is_separator) {
        match part {
            "." => {}
            ".." if parts.last().is_some_and(|last| !["", ".."].contains(last)) => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
