//! A CSV file, parted by commas, semicolons or tabs.

use super::grid::{Cell, CellKind, Grid, HasHeadings, MOST_CELLS, MOST_ROWS, Row, too_large};
use crate::error::{Error, Result};

/// The first wins a tie, being the least likely to stand in a cell's own text.
pub(super) const SEPARATORS: [u8; 3] = *b"\t;,";
/// The reader lets an unclosed quotation mark swallow the rest of a file, and so this last line too.
const END: &str = "end";

/// Of the separators that give a row of headings, takes the one that is on the most lines.
pub(super) fn read(text: &str, has_headings: HasHeadings) -> Result<Grid> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n") + "\n" + END;
    let mut separators = SEPARATORS;
    separators.sort_by_cached_key(|&each| {
        std::cmp::Reverse(text.lines().filter(|line| line.contains(char::from(each))).count())
    });
    let mut commonest = None;
    for separator in separators {
        let (rows, stray_quote) = split(&text, separator)?;
        let is_it = has_headings(&rows);
        let grid = stray_quote.map_or(Ok(Grid { rows, separator: Some(separator) }), Err);
        if is_it {
            return grid;
        }
        commonest.get_or_insert(grid);
    }
    commonest.unwrap_or_else(|| Ok(Grid::default()))
}

/// The rows, and the error for the first quotation mark that takes in other cells.
fn split(text: &str, separator: u8) -> Result<(Vec<Row>, Option<Error>)> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true);
    let text = &without_spaces_before_quotes(text, char::from(separator));
    let (mut reader, mut record) = (reader.from_reader(text.as_bytes()), csv::StringRecord::new());
    let (mut rows, mut stray_quote, mut cells, mut widest) = (Vec::<Row>::new(), None, 0, 0);
    while reader.read_record(&mut record).map_err(|error| Error::new(error.to_string()))? {
        let (line, start) = record.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        let written = &text[start..reader.position().byte() as usize];
        let number = line + written.bytes().take_while(|&byte| byte == b'\n').count();
        if start + written.len() == text.len() && record == [END][..] {
            break;
        }
        if stray_quote.is_none() && written.contains('"') {
            let is_last = start + written.len() == text.len();
            stray_quote = quote_fault(&record, written, char::from(separator), widest, is_last)
                .map(|fault| Error::new(format!("row {number} opens a quotation mark that {fault}")))
                .map(|error| error.advise("close it at the end of its cell, or take it out"));
        }
        if record.iter().all(str::is_empty) {
            continue;
        }
        cells += record.len();
        if cells > MOST_CELLS || rows.len() > MOST_ROWS {
            return Err(too_large());
        }
        rows.extend(Row::new(number, record.iter().map(|text| Cell::new(text, CellKind::Typed)).collect()));
        widest = widest.max(rows.last().map_or(0, |row| row.cells.len()));
    }
    Ok((rows, stray_quote))
}

/// People type `a, "b, c"`, and the reader knows a quoted cell only by its very first character.
fn without_spaces_before_quotes(text: &str, separator: char) -> String {
    let (mut kept, mut is_quoted) = (String::with_capacity(text.len()), false);
    let mut pieces = text.split('"').peekable();
    while let Some(piece) = pieces.next() {
        let trimmed = piece.trim_end_matches(' ');
        let starts_a_cell = trimmed.ends_with([separator, '\n']) || piece.is_empty();
        kept += if !is_quoted && starts_a_cell { trimmed } else { piece };
        is_quoted = !is_quoted && starts_a_cell;
        kept.extend(pieces.peek().map(|_| '"'));
    }
    kept
}

fn quote_fault(
    record: &csv::StringRecord,
    written: &str,
    separator: char,
    columns: usize,
    is_last: bool,
) -> Option<&'static str> {
    // Prose has a space after its commas.
    let is_a_row = |line: &str| {
        let parts = line.split(separator).skip(1);
        columns > 1 && parts.filter(|part| !part.starts_with(' ')).count() >= (columns - 1).min(2)
    };
    let mut rest = written;
    let is_unclosed = |cell: &&str| match rest.split_once(&format!("\"{}\"", cell.replace('"', "\"\""))) {
        Some((_, after)) => {
            rest = after;
            false
        }
        None => true,
    };
    if is_last {
        Some("is never closed")
    } else if record.iter().filter(|cell| cell.contains([separator, '\n'])).find(is_unclosed).is_some() {
        Some("is not closed where its cell ends")
    } else {
        let takes_in_rows = |cell: &str| cell.lines().skip(1).any(is_a_row);
        record.iter().any(takes_in_rows).then_some("takes in the rows below it")
    }
}
