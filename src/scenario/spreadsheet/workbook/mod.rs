//! A workbook's cells as its designer sees them.
//!
//! calamine gives the values. It tells nothing of number formats, nor of merged cells in an .ods file, so each kind
//! of file is read once more for its [`SheetAppearance`].

mod appearance;
mod format;
mod ods;
mod xls;
mod xlsx;
mod xml;

use std::{
    collections::{BTreeMap, HashMap},
    io::Cursor,
};

use calamine::{Data, Dimensions, Ods, Reader, SheetType, SheetVisible, Sheets, Xls, Xlsx};

use self::appearance::{CellAppearance, Position, SheetAppearance};
use super::grid::{Cell, CellKind, Grid, MOST_CELLS, MOST_COLUMNS, MOST_ROWS, Row, damaged, too_large};
use crate::error::Result;

pub(super) struct Workbook<'a> {
    sheets: Sheets<Cursor<&'a [u8]>>,
    bytes: &'a [u8],
    /// Of an .ods file, by sheet.
    looks: HashMap<String, SheetAppearance>,
}

impl<'a> Workbook<'a> {
    pub fn open(extension: &str, bytes: &'a [u8]) -> Result<Self> {
        let (file, mut looks) = (Cursor::new(bytes), HashMap::new());
        let sheets = match extension {
            "xls" => Sheets::Xls(Xls::new(file).map_err(damaged)?),
            "ods" => {
                // This comes first because it keeps to the limits, and calamine spreads out every sheet at once.
                looks = ods::appearance(bytes)?;
                Sheets::Ods(Ods::new(file).map_err(damaged)?)
            }
            _ => {
                xml::open(bytes)?;
                Sheets::Xlsx(Xlsx::new(file).map_err(damaged)?)
            }
        };
        Ok(Self { sheets, bytes, looks })
    }

    fn worksheets(&self) -> impl Iterator<Item = &calamine::Sheet> {
        self.sheets.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet)
    }

    pub fn sheet_names(&self) -> Vec<String> {
        self.worksheets().map(|sheet| sheet.name.clone()).collect()
    }

    pub fn visible_sheets(&mut self) -> Result<Vec<(Option<String>, Grid)>> {
        let visible = self.worksheets().filter(|sheet| sheet.visible == SheetVisible::Visible);
        let mut cells = 0;
        let names = Vec::from_iter(visible.map(|sheet| sheet.name.clone()));
        let read = |name: String| {
            let grid = self.sheet(&name)?;
            cells += grid.rows.iter().map(|row| row.width).sum::<usize>();
            if cells > MOST_CELLS {
                return Err(too_large().advise("name the sheet to read, with `sheet`"));
            }
            Ok((Some(name), grid))
        };
        names.into_iter().map(read).collect()
    }

    pub fn sheet(&mut self, name: &str) -> Result<Grid> {
        let mut placed = Placed::default();
        let looks = match &mut self.sheets {
            Sheets::Xlsx(book) => {
                let (looks, awaits_working_out) = xlsx::appearance(self.bytes, name)?;
                let merged = book.merge_cells_by_sheet_name(name).map_err(damaged)?;
                let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
                while let Some(cell) = cells.next_cell_with_formula().map_err(damaged)? {
                    let value = Data::from(cell.value);
                    // Programs that cannot work formulas out save nothing, or 0 with a request to do so on opening.
                    let is_unknown = value == Data::Empty || awaits_working_out && value == Data::Float(0.0);
                    let unknown =
                        (cell.formula.is_some() && is_unknown).then_some(&CellAppearance::NeverWorkedOut);
                    placed.put(cell.pos, seen(&value, unknown.or(looks.cells.get(&cell.pos))))?;
                }
                return placed.into_grid(&merged);
            }
            Sheets::Xls(book) => {
                let merged = book.merge_cells_by_sheet_name(name).map_err(damaged)?;
                let at = book.sheet_names().iter().position(|each| each == name).unwrap_or_default();
                SheetAppearance { merged, ..xls::appearance(self.bytes, at)? }
            }
            _ => self.looks.remove(name).unwrap_or_default(),
        };
        let values = self.sheets.worksheet_range(name).map_err(damaged)?;
        let (top, left) = values.start().unwrap_or_default();
        for (row, column, value) in values.used_cells() {
            let at = (top + row as u32, left + column as u32);
            placed.put(at, seen(value, looks.cells.get(&at)))?;
        }
        for (&at, look) in looks
            .cells
            .iter()
            .filter(|(_, look)| matches!(look, CellAppearance::Error(_) | CellAppearance::NeverWorkedOut))
        {
            placed.put(at, seen(&Data::Empty, Some(look)))?;
        }
        placed.into_grid(&looks.merged)
    }
}

fn seen(value: &Data, look: Option<&CellAppearance>) -> Cell {
    let unusable = |holds: &str, advice| Cell::new(holds, CellKind::Unusable(advice));
    let number = |number: f64| {
        let (shown, format) = match look {
            Some(CellAppearance::Format(format)) => (format::apply(format, number), &**format),
            Some(CellAppearance::Shown(shown)) => (format::as_shown(shown, number), &**shown),
            _ => (format::apply("General", number), ""),
        };
        let unread = || {
            unusable(
                &format!("a number in the format `{format}`"),
                "give it a plain format, or type it as text",
            )
        };
        shown.map_or_else(unread, |text| Cell::new(&text, CellKind::Number))
    };
    match (value, look) {
        (_, Some(CellAppearance::NeverWorkedOut)) => unusable(
            "a formula that was never worked out",
            "open the file in a spreadsheet program, have it recalculate, and save it",
        ),
        (_, Some(CellAppearance::Error(error))) => {
            unusable(&format!("the error {error}"), "mend its formula")
        }
        (Data::Error(error), _) => unusable(&format!("the error {error}"), "mend its formula"),
        (Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_), _) => {
            unusable("a date or a time", "format the cell as text, and type it again")
        }
        (Data::Float(value), _) => number(*value),
        (Data::Int(value), _) => number(*value as f64),
        (other, _) => Cell::new(&other.to_string(), CellKind::Typed),
    }
}

/// Cells by row, kept within the limits.
#[derive(Default)]
struct Placed {
    rows: BTreeMap<u32, Vec<Cell>>,
    cells: usize,
}

impl Placed {
    fn put(&mut self, (row, column): Position, cell: Cell) -> Result<()> {
        if cell.text.is_empty() {
            return Ok(());
        }
        let (count, column) = (self.rows.len(), column as usize);
        let line = self.rows.entry(row).or_default();
        self.cells += (column + 1).saturating_sub(line.len()).max(1);
        if column >= MOST_COLUMNS
            || self.cells > MOST_CELLS
            || count > MOST_ROWS + 1
            || row as usize > MOST_CELLS
        {
            return Err(too_large());
        }
        line.resize(line.len().max(column + 1), Cell::default());
        line[column] = cell;
        Ok(())
    }

    fn into_grid(mut self, merged: &[Dimensions]) -> Result<Grid> {
        let width = self.rows.values().map(Vec::len).max().unwrap_or(0) as u32;
        for &Dimensions { start, end } in merged.iter().filter(|each| each.start.0 <= each.end.0) {
            let first = self.rows.get(&start.0).and_then(|row| row.get(start.1 as usize));
            let Some(first) = first.filter(|cell| !cell.text.is_empty()).cloned() else { continue };
            for row in Vec::from_iter(self.rows.range(start.0..=end.0).map(|(&row, _)| row)) {
                for column in (start.1..=end.1.min(width - 1)).filter(|&column| (row, column) != start) {
                    let copy =
                        Cell { from_left: column > start.1, from_above: row > start.0, ..first.clone() };
                    self.put((row, column), copy)?;
                }
            }
        }
        let rows = self.rows.into_iter().filter_map(|(row, cells)| Row::new(row as usize + 1, cells));
        Ok(Grid { rows: rows.collect(), separator: None })
    }
}
