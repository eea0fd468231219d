//! The rows and cells of a sheet, whatever file they came from.

use crate::error::Error;

pub(super) const MOST_COLUMNS: usize = 1000;
pub(super) const MOST_ROWS: usize = 100_000;
pub(super) const MOST_CELLS: usize = 2_000_000;

#[derive(Default)]
pub(crate) struct Grid {
    pub rows: Vec<Row>,
    /// In a text file.
    pub separator: Option<u8>,
}

/// A row that is not empty. Its last cell is not empty either.
pub(crate) struct Row {
    /// Counted from 1, as a spreadsheet shows it.
    pub number: usize,
    pub cells: Vec<Cell>,
    /// With any empty cells at its end.
    pub width: usize,
}

#[derive(Clone, Default)]
pub(crate) struct Cell {
    /// Trimmed.
    pub text: String,
    pub kind: CellKind,
    /// Whether it is a copy, being merged with the cell to its left or with the one above.
    pub from_left: bool,
    pub from_above: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum CellKind {
    #[default]
    Typed,
    /// A workbook's number, whose decimal mark is in no doubt.
    Number,
    /// Refused if it is ever used, with this advice. The text says what it holds.
    Unusable(&'static str),
}

impl Cell {
    pub fn new(text: &str, kind: CellKind) -> Self {
        let is_unseen = |c: char| c.is_whitespace() || "\u{200b}\u{feff}\u{200e}\u{200f}".contains(c);
        Self { text: text.trim_matches(is_unseen).replace('\u{a0}', " "), kind, ..Self::default() }
    }

    pub fn is_typed(&self) -> bool {
        self.kind == CellKind::Typed
    }
}

impl Row {
    /// None if it has nothing of its own.
    pub fn new(number: usize, mut cells: Vec<Cell>) -> Option<Self> {
        let width = cells.len();
        cells.truncate(cells.iter().rposition(|cell| !cell.text.is_empty())? + 1);
        let is_own = |cell: &Cell| !cell.text.is_empty() && !cell.from_above && !cell.from_left;
        cells.iter().any(is_own).then_some(Self { number, cells, width })
    }

    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    /// The cells that are not empty, with their columns. One that is merged across several counts once.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        let cells =
            self.cells.iter().enumerate().filter(|(_, cell)| !cell.text.is_empty() && !cell.from_left);
        cells.map(|(column, cell)| (column, &*cell.text))
    }
}

pub(super) fn damaged(error: impl std::fmt::Display) -> Error {
    Error::new(format!("it is not a sound workbook ({error})"))
        .advise("save it again as .xlsx, with no password")
}

pub(super) fn too_large() -> Error {
    Error::new(format!(
        "a sheet can have {MOST_ROWS} rows, {MOST_COLUMNS} columns and {MOST_CELLS} cells at most"
    ))
    .advise("keep only the rows and columns that are in use")
}

/// Says whether some rows have a row of headings among them.
pub(crate) type HasHeadings<'a> = &'a dyn Fn(&[Row]) -> bool;
