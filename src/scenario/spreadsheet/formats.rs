//! Tells the kinds of spreadsheet file apart, and finds the sheet that is wanted.

use std::path::Path;

use super::{
    grid::{Grid, HasHeadings},
    separated,
    workbook::Workbook,
};
use crate::{
    error::{Error, Result},
    scenario::{contents, names},
};

const TEXT_FILES: [&str; 4] = ["csv", "tsv", "tab", "txt"];
const WORKBOOKS: [&str; 4] = ["xlsx", "xlsm", "xls", "ods"];

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(crate) fn is_workbook(path: &Path) -> bool {
    WORKBOOKS.contains(&&*extension(path))
}

pub(crate) fn is_spreadsheet(path: &Path) -> bool {
    is_workbook(path) || TEXT_FILES.contains(&&*extension(path))
}

/// Each sheet that is not hidden and has headings, with its name. A text file is one sheet with no name.
pub(crate) fn tables(
    path: &Path,
    bytes: &[u8],
    has_headings: HasHeadings,
) -> Result<Vec<(Option<String>, Grid)>> {
    let sheets = if is_workbook(path) {
        Workbook::open(&extension(path), bytes)?.visible_sheets()?
    } else {
        vec![(None, text_file(path, bytes, has_headings)?)]
    };
    Ok(sheets.into_iter().filter(|(_, grid)| has_headings(&grid.rows)).collect())
}

/// A workbook's sheet is the one named, or else the one called `section`, or else the only one with headings.
pub(super) fn read(
    path: &Path,
    bytes: &[u8],
    sheet: Option<&str>,
    section: &str,
    has_headings: HasHeadings,
) -> Result<Grid> {
    if !is_workbook(path) {
        return match sheet {
            Some(_) => Err(Error::new("only a workbook has sheets").advise("take `sheet` away")),
            None => text_file(path, bytes, has_headings),
        };
    }
    let mut book = Workbook::open(&extension(path), bytes)?;
    let sheets = book.sheet_names();
    let known = || sheets.iter().map(String::as_str);
    match (names::position(sheet.unwrap_or(section), known()), sheet) {
        (Some(at), _) => book.sheet(&sheets[at]),
        (None, Some(sheet)) => Err(names::unknown("sheet", sheet, known())),
        (None, None) => {
            let (mut tables, others): (Vec<_>, Vec<_>) =
                book.visible_sheets()?.into_iter().partition(|(_, grid)| has_headings(&grid.rows));
            if tables.len() > 1 {
                let names = Vec::from_iter(tables.into_iter().filter_map(|(name, _)| name)).join(", ");
                return Err(Error::new(format!("it has several sheets: {names}")).advise(format!(
                    "call one `{section}`, or write {section} = {{ file = \"…\", sheet = \"…\" }}"
                )));
            }
            let fullest = || others.into_iter().max_by_key(|(_, grid)| grid.rows.len());
            Ok(tables.pop().or_else(fullest).unwrap_or_default().1)
        }
    }
}

fn text_file(path: &Path, bytes: &[u8], has_headings: HasHeadings) -> Result<Grid> {
    if !is_spreadsheet(path) {
        return Err(Error::new("it is not a kind of spreadsheet that can be read")
            .advise("save it as .csv, .xlsx, .xls or .ods"));
    }
    separated::read(&contents::decode(bytes)?, has_headings)
}
