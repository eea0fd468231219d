//! A chapter to print, as Markdown or as a page.

use maud::{Markup, html};

use super::{
    page::document,
    text::{markdown, visible},
};
use crate::analysis::chapter::{Cell, Chapter, Part, Row};

const STYLE: &str = "\
body { max-width: 50rem; margin: 0 auto; padding: 1rem; color: #1d232a; font: 1rem/1.4 Georgia, serif; }
h2 { margin: 2rem 0 0.5rem; break-after: avoid; }
table { width: 100%; border-collapse: collapse; font-size: 0.9rem; }
th, td { padding: 0.2rem 0.5rem; text-align: left; vertical-align: top; }
thead th { border-bottom: 2px solid; }
tbody th { font-weight: normal; }
tbody tr { break-inside: avoid; border-bottom: 1px solid #d5d9de; }
td:not(:last-child) { white-space: nowrap; }
ins { font-weight: bold; text-decoration: none; background: #fdf0c2; }
del { display: block; color: #55606b; font-size: 0.85em; }
@media print { body { max-width: none; padding: 0; font-size: 10pt; } }
";

/// What a reader must know before the tables.
fn preface(chapter: &Chapter) -> Vec<&'static str> {
    let mut rows = chapter.parts.iter().flat_map(|part| &part.rows);
    let has_changes = rows.any(|row| row.is_new || row.cells.iter().any(|cell| cell.was.is_some()));
    let sentences = [
        (
            has_changes,
            "What is new or changed in this edition is in bold, and what it replaces is struck out.",
        ),
        (
            chapter.has_stand_ins,
            "Some entries are not from the game's own text: they are borrowed, or stand in for what it lacks.",
        ),
    ];
    sentences.into_iter().filter_map(|(is_so, sentence)| is_so.then_some(sentence)).collect()
}

/// A run of a cell's words, by how it stands to the earlier edition.
enum Run {
    Kept(String),
    New(String),
    Old(String),
}

/// The runs of each cell of a row.
fn cells(row: &Row) -> Vec<Vec<Run>> {
    let marked = |run: fn(String) -> Run, words: &str| {
        Some(words.trim()).filter(|words| !words.is_empty()).map(|words| run(words.into()))
    };
    let cell = |(nth, Cell { words, was }): (usize, &Cell)| match was {
        Some(was) => marked(Run::New, words).into_iter().chain(marked(Run::Old, was)).collect(),
        None if nth == 0 && row.is_new => Vec::from_iter(marked(Run::New, &format!("{words} (new)"))),
        None => vec![Run::Kept(words.clone())],
    };
    row.cells.iter().enumerate().map(cell).collect()
}

fn markdown_cell(runs: Vec<Run>) -> String {
    let runs = runs.iter().map(|run| match run {
        Run::Kept(words) => markdown(words),
        Run::New(words) => format!("**{}**", markdown(words)),
        Run::Old(words) => format!("~~{}~~", markdown(words)),
    });
    Vec::from_iter(runs).join(" ")
}

fn html_cell(runs: &[Run]) -> Markup {
    html! {
        @for (nth, run) in runs.iter().enumerate() {
            @if nth > 0 { " " }
            @match run {
                Run::Kept(words) => { (visible(words)) }
                Run::New(words) => { ins { (visible(words)) } }
                Run::Old(words) => { del { (visible(words)) } }
            }
        }
    }
}

pub(crate) fn as_markdown(chapter: &Chapter) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let part = |Part { title, headings, rows }: &Part| {
        let head = line(headings.iter().map(|words| markdown(words)).collect())
            + &line(vec!["---".into(); headings.len()]);
        let rows = rows.iter().map(|row| line(cells(row).into_iter().map(markdown_cell).collect()));
        format!("\n## {}\n\n{head}{}", markdown(title), String::from_iter(rows))
    };
    let preface = String::from_iter(preface(chapter).iter().map(|sentence| format!("\n{sentence}\n")));
    format!("# {}\n{preface}{}", markdown(&chapter.title), String::from_iter(chapter.parts.iter().map(part)))
}

pub(crate) fn as_page(chapter: &Chapter) -> String {
    let body = html! {
        h1 { (visible(&chapter.title)) }
        @for sentence in preface(chapter) { p { (sentence) } }
        @for part in &chapter.parts { (html_part(part)) }
    };
    document(&chapter.title, STYLE, body)
}

/// Each row has a line to itself, so that two editions can be compared as text.
fn html_part(Part { title, headings, rows }: &Part) -> Markup {
    html! {
        h2 { (visible(title)) }
        table {
            thead { tr { @for words in headings { th scope="col" { (visible(words)) } } } } "\n"
            tbody {
                @for row in rows {
                    tr {
                        @for (nth, runs) in cells(row).iter().enumerate() {
                            @if nth == 0 { th scope="row" { (html_cell(runs)) } } @else { td { (html_cell(runs)) } }
                        }
                    } "\n"
                }
            }
        }
    }
}
