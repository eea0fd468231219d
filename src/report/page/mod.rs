//! Reports as HTML: one page that stands alone and loads nothing, or one answer for the workbench.

pub(crate) mod answer;
mod table;

use base64::{Engine, prelude::BASE64_STANDARD};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Chart, Passage, Report, RunInfo, Table, stand_ins, text::visible};

pub(crate) fn render(info: &RunInfo, reports: &[Report]) -> String {
    let body = html! {
        main {
            h1 { (visible(&info.title)) }
            (paragraphs(stand_ins::sentence(&info.stand_ins).as_slice()))
            h2 { "Findings" }
            dl {
                @for (place, report) in reports.iter().enumerate() {
                    dt { a href={ "#report-" (place) } { (visible(&report.heading())) } }
                    @for finding in &report.findings { dd { (visible(finding)) } }
                }
            }
            @for (place, report) in reports.iter().enumerate() { (section(place, report)) }
            (method(info))
        }
        script type="module" { (PreEscaped(include_str!("script.js"))) }
    };
    document(&info.title, include_str!("style.css"), body)
}

pub(super) fn document(title: &str, style: &'static str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (visible(title)) }
                style { (PreEscaped(style)) }
            }
            body { (body) }
        }
    };
    page.into_string() + "\n"
}

fn section(place: usize, report: &Report) -> Markup {
    html! {
        section id={ "report-" (place) } {
            h2 { (visible(&report.heading())) }
            (paragraphs(&report.findings))
            @for chart in &report.charts { figure { (picture(chart, &chart.svg())) } }
            @for table in &report.tables {
                @if let Some(cells) = table.cells() { (heading(&table.caption)) (table::table(&cells)) }
            }
            @for each in &report.passages { (passage(each)) }
            footer { (paragraphs(&report.notes)) }
        }
    }
}

fn method(info: &RunInfo) -> Markup {
    html! {
        h2 { "How this was made" }
        p {
            "By duelwright " (env!("CARGO_PKG_VERSION")) ", with seed " (info.seed)
            ". The same scenario and this command give the same figures again:"
        }
        pre { (visible(&info.command)) }
        details {
            summary { "The rules in force" }
            @if let Some(rules) = info.rules.as_ref().and_then(Table::cells) { (table::table(&rules)) }
        }
        details {
            summary { "The scenario, with all that it takes in" }
            (code(info.scenario.lines()))
        }
    }
}

fn paragraphs(texts: &[String]) -> Markup {
    html! { @for text in texts { p { (visible(text)) } } }
}

fn picture(chart: &Chart, svg: &str) -> Markup {
    html! { img alt=(visible(&chart.alt_text())) src={ "data:image/svg+xml;base64," (BASE64_STANDARD.encode(svg)) }; }
}

fn passage(passage: &Passage) -> Markup {
    html! {
        (heading(&passage.heading))
        @if passage.is_code {
            (code(passage.lines.iter().map(String::as_str)))
        } @else {
            ul { @for line in &passage.lines { li { (visible(line)) } } }
        }
    }
}

fn code<'a>(lines: impl Iterator<Item = &'a str>) -> Markup {
    html! { pre { (Vec::from_iter(lines.map(visible)).join("\n")) } }
}

fn heading(words: &str) -> Markup {
    html! { @if !words.is_empty() { h3 { (visible(words)) } } }
}
