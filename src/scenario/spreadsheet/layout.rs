//! Where a table stands in a sheet: its headings, its subheadings and its rows of entries.

use super::{
    grid::{CellKind, Row},
    separated::SEPARATORS,
};
use crate::{
    error::{Error, Result},
    scenario::names::fold,
};

/// The heading of a column that the sheet does not have, which holds the subheading above each row.
pub(crate) const SUBHEADING: &str = "subheading";

/// The names of rows that sum up the others.
const TOTALS: [&str; 7] = ["total", "totals", "subtotal", "grandtotal", "sum", "average", "mean"];

pub(crate) struct Header<'a> {
    pub row: &'a Row,
    /// Empty where a column has none.
    pub headings: Vec<String>,
    /// A cell that stands alone on the row above, or else nothing.
    title: &'a str,
    /// The rest of the sheet.
    pub below: &'a [Row],
}

/// A row that stands for an entry.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    pub row: &'a Row,
    pub subheading: &'a str,
}

fn has_digits(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

impl<'a> Header<'a> {
    /// None if the row at this place cannot be one: headings are several, and are not figures or dates.
    pub fn at(rows: &'a [Row], at: usize) -> Option<Self> {
        let row = &rows[at];
        let is_text = |&(column, text): &(usize, &str)| {
            row.cells[column].kind == CellKind::Typed
                && text.contains(|c: char| c.is_alphabetic() || c == '#')
        };
        if row.filled().count() < 2 || row.filled().filter(is_text).count() * 2 <= row.filled().count() {
            return None;
        }
        let one_line = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
        let own =
            row.cells.iter().map(|cell| if cell.from_left { String::new() } else { one_line(&cell.text) });
        let above =
            rows[..at].last().filter(|above| above.number + 1 == row.number && above.filled().count() == 1);
        let title = above.and_then(|above| above.filled().next()).map_or("", |(_, text)| text);
        let mut header = Self { row, title, headings: own.collect(), below: &rows[at + 1..] };
        // A second row, of units or of the parts of a merged heading, has no name and no figures.
        let first = row.filled().next()?.0;
        let is_more = |next: &&Row| {
            next.number == row.number + 1
                && next.cells.get(first).is_some_and(|cell| cell.text.is_empty() || cell.from_above)
                && next.filled().all(|(column, text)| !has_digits(text) && !row.text(column).is_empty())
                && (next.filled().count() > 1 || next.filled().all(|(_, text)| text.len() <= 5))
                && !next
                    .filled()
                    .any(|(column, _)| !next.cells[column].from_above && is_of_names(rows, at + 2, column))
        };
        if let Some(next) = header.below.first().filter(is_more) {
            for (column, text) in next.filled().filter(|&(column, _)| !next.cells[column].from_above) {
                let text = text.trim_matches(['(', ')', '[', ']']);
                if text.contains(|c| !"-–—".contains(c)) {
                    header.headings[column] = one_line(&format!("{} ({text})", row.text(column)));
                }
            }
            header.below = &header.below[1..];
        }
        Some(header)
    }

    /// What a scenario calls a column: its heading, or else its place.
    pub fn label(&self, column: usize) -> String {
        let heading = self.headings.get(column).filter(|heading| {
            !heading.is_empty()
                && self.headings.iter().filter(|other| fold(other) == fold(heading)).count() == 1
        });
        heading.cloned().unwrap_or_else(|| format!("column {}", column + 1))
    }

    /// Whether `label` names this column.
    pub fn is_called(&self, column: usize, label: &str) -> bool {
        let label = fold(label);
        self.headings.get(column).is_some_and(|heading| !heading.is_empty() && fold(heading) == label)
            || label == format!("column{}", column + 1)
    }

    /// Whether a row gives these headings again, perhaps with a subheading in place of the one for names.
    pub fn is_repeated_by(&self, row: &Row, names: usize) -> bool {
        let mut others = row.filled().filter(|&(column, _)| column != names).peekable();
        others.peek().is_some() && others.all(|(column, text)| fold(text) == fold(self.row.text(column)))
    }

    /// The entries among `rows`, whose names are in the column `names`.
    pub fn records(&self, rows: &'a [Row], names: usize) -> Result<Vec<Record<'a>>> {
        // Where each part of a list has its own row of headings, the first part's name heads the names.
        let is_renamed =
            |row: &Row| self.is_repeated_by(row, names) && row.text(names) != self.row.text(names);
        let (mut records, mut subheading) =
            (Vec::new(), if rows.iter().any(is_renamed) { self.row.text(names) } else { self.title });
        for row in rows {
            let mut filled = row.filled();
            let Some((column, first)) = filled.next() else { continue };
            if column == 0 && first.starts_with("# ") || TOTALS.contains(&fold(first).trim_end_matches(':')) {
                continue;
            }
            if self.is_repeated_by(row, names) {
                subheading =
                    Some(row.text(names)).filter(|&text| text != self.row.text(names)).unwrap_or(subheading);
            } else if filled.next().is_some() || column > names && row.cells.len() == column + 1 {
                records.push(Record { row, subheading });
            } else if self.is_a_whole_row(first) {
                return Err(Error::new(format!("row {} has all its cells in one", row.number))
                    .advise("part them as the other rows do, with no quotation marks round the whole row"));
            } else {
                subheading = first;
            }
        }
        Ok(records)
    }

    fn is_a_whole_row(&self, text: &str) -> bool {
        let is_parted_by = |separator: u8| {
            let parts = Vec::from_iter(text.split(char::from(separator)).skip(1));
            let is_figure = |part: &&str| part.trim_start().starts_with(|c: char| c.is_ascii_digit());
            let tight = parts.iter().filter(|part| !part.starts_with(' ')).count();
            parts.iter().any(is_figure) && (parts.len() + 1 == self.headings.len() || tight >= 2)
        };
        SEPARATORS.into_iter().any(is_parted_by)
    }
}

/// Whether the next few rows have only words in this column, as they would not under a unit.
fn is_of_names(rows: &[Row], from: usize, column: usize) -> bool {
    let mut below =
        rows.iter().skip(from).take(5).map(|row| row.text(column)).filter(|text| !text.is_empty()).peekable();
    below.peek().is_some() && below.all(|text| !has_digits(text) && text.contains(char::is_alphabetic))
}
