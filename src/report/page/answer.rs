//! One report as a part of a page, with its charts and tables as files to download.

use maud::{Markup, html};
use serde_json::Value;

use super::{paragraphs, passage, picture, table};
use crate::{
    report::{
        Chart, Report, Table, stand_ins,
        text::{slug, visible},
    },
    scenario::provenance::StandIn,
};

/// A longer table is cut short on the page, and is whole in its file.
const MOST_ROWS: usize = 300;
const MOST_TOOLTIPS: usize = 5_000;

/// A chart as SVG, or a table as CSV.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Attachment {
    /// A name for its file, such as `duel-rounds.svg`.
    pub name: String,
    pub text: String,
}

pub(crate) fn render(report: &Report, rests_on: &[StandIn]) -> (String, Vec<Attachment>) {
    let mut files: Vec<Attachment> = Vec::new();
    let mut attach = |name: &str, ending: &str, text: String| {
        let stem = format!("{}-{}", report.kind, slug(name));
        let is_taken = files.iter().any(|file| file.name == format!("{stem}.{ending}"));
        let name =
            if is_taken { format!("{stem}-{}.{ending}", files.len()) } else { format!("{stem}.{ending}") };
        files.push(Attachment { name: name.clone(), text });
        name
    };
    let charts = Vec::from_iter(report.charts.iter().map(|chart| {
        let svg = chart.svg();
        figure(chart, &attach(&chart.name, "svg", svg.clone()), &svg)
    }));
    let tables = Vec::from_iter(
        report.tables.iter().map(|each| captioned(each, &attach(each.name, "csv", each.csv()))),
    );
    let markup = html! {
        div.findings { (paragraphs(&report.findings)) }
        @if let Some(caveat) = stand_ins::sentence(rests_on) { p.caveat { (visible(&caveat)) } }
        div.evidence {
            @for chart in charts.iter().take(1) { (chart) }
            @for table in &tables { (table) }
            @for chart in charts.iter().skip(1) { (chart) }
            @for each in &report.passages { div.passage { (passage(each)) } }
            div.notes { (paragraphs(&report.notes)) }
        }
    };
    (markup.into_string(), files)
}

fn figure(chart: &Chart, file: &str, svg: &str) -> Markup {
    let tooltips = chart.tooltips().into_iter().take(MOST_TOOLTIPS);
    let tooltips = Value::from_iter(tooltips.map(|((across, down), words)| {
        Value::from_iter([
            (across.round() as i64).into(),
            (down.round() as i64).into(),
            Value::from(visible(&words)),
        ])
    }));
    html! {
        figure {
            div.chart tabindex="0" data-tooltips=(tooltips.to_string()) { (picture(chart, svg)) }
            div.downloads { (download(file, "SVG", &chart.title)) (download(&file.replace(".svg", ".png"), "PNG", &chart.title)) }
        }
    }
}

fn captioned(whole: &Table, file: &str) -> Markup {
    let Some(mut cells) = whole.cells() else { return html! {} };
    let hidden = cells.rows.len().saturating_sub(MOST_ROWS);
    cells.rows.truncate(MOST_ROWS);
    html! {
        div.table {
            div.caption {
                @if !whole.caption.is_empty() { h3 { (visible(&whole.caption)) } }
                div.downloads { (download(file, "CSV", whole.name)) }
            }
            (table::table(&cells))
            @if hidden > 0 { p.notes { "The CSV has " (hidden) " more rows." } }
        }
    }
}

fn download(file: &str, format: &str, what: &str) -> Markup {
    html! { button type="button" data-download=(file) aria-label={ "Download as " (format) ": " (visible(what)) } { (format) } }
}
