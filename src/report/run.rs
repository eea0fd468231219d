//! What `run` prints: every report's findings, and where the rest was written.

use std::path::Path;

use serde_json::{Map, Value};

use super::{Passage, Report, RunInfo, Table, table::Layout};

/// `written` is the folder, its page, and the names of all its files. With none, the report holds the page itself.
pub(crate) fn report(
    info: &RunInfo,
    reports: &[Report],
    written: Option<(&Path, &str, Vec<String>)>,
) -> Report {
    let mut run = Report::new("run", &info.title);
    run.status = reports.iter().map(|report| report.status).max().unwrap_or_default();
    let passage = |report: &Report| Passage {
        heading: report.heading(),
        lines: report.findings.clone(),
        is_code: false,
    };
    run.passages = reports.iter().map(passage).collect();

    let rows = || {
        reports
            .iter()
            .flat_map(|report| report.findings.iter().map(move |finding| (report, finding.as_str())))
    };
    let findings = Table::new("findings", "")
        .plain("kind", "", rows().map(|(report, _)| report.kind))
        .plain("name", "", rows().map(|(report, _)| report.name.as_str()))
        .plain("finding", "", rows().map(|(_, finding)| finding));
    run.tables.push(findings.layout(Layout::Unseen));

    let json = |report: &Report| {
        let mut json = Map::from_iter([
            ("kind".into(), report.kind.into()),
            ("name".into(), report.name.as_str().into()),
        ]);
        json.insert("findings".into(), report.findings.clone().into());
        json.insert("result".into(), report.json().into());
        Value::Object(json)
    };
    run.set("title", info.title.as_str());
    if let Some((folder, page, files)) = written {
        run.notes.push(format!("Wrote {} files. Open {}", files.len(), folder.join(page).display()));
        run.set("folder", folder.to_string_lossy());
        run.set("files", files);
    } else {
        run.page = Some(super::page::render(info, reports));
    }
    run.set("reports", Vec::from_iter(reports.iter().map(json)));
    run
}
