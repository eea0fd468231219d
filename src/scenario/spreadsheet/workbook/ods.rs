//! The merged cells of an .ods file, and the text that its numbers show.

use std::collections::HashMap;

use calamine::Dimensions;
use quick_xml::events::{BytesStart, Event};

use super::{
    appearance::{CellAppearance, Position, SheetAppearance},
    xml::{self, attribute, attributes},
};
use crate::{
    error::Result,
    scenario::spreadsheet::grid::{MOST_CELLS, MOST_COLUMNS, too_large},
};

/// Of every sheet, by its name.
pub(super) fn appearance(bytes: &[u8]) -> Result<HashMap<String, SheetAppearance>> {
    let mut reader = Reader::default();
    xml::walk(&mut xml::open(bytes)?, "content.xml", |event| reader.take(event))?;
    Ok(reader.sheets)
}

#[derive(Default)]
struct Reader {
    sheets: HashMap<String, SheetAppearance>,
    /// The cells of the sheets that are done.
    cells_before: u64,
    name: String,
    looks: SheetAppearance,
    /// The rows and columns that hold this sheet's values.
    extent: Position,
    at: Position,
    /// How many rows and columns the cell at hand stands for.
    repeats: Position,
    kinds: Vec<String>,
    has_formula: bool,
    has_paragraph: bool,
    shown: String,
    is_in_comment: bool,
}

fn count(element: &BytesStart, name: &str) -> u32 {
    attribute(element, name).unwrap_or(1).max(1)
}

impl Reader {
    fn take(&mut self, event: &Event) -> Result<()> {
        match event {
            Event::Start(element) => self.start(element),
            Event::Text(text) if !self.is_in_comment => self.shown += &String::from_utf8_lossy(text),
            Event::GeneralRef(entity) if !self.is_in_comment => {
                self.shown.extend(entity.resolve_char_ref().ok().flatten())
            }
            Event::End(element) => match element.local_name().as_ref() {
                b"table" => {
                    self.cells_before += area(std::mem::take(&mut self.extent));
                    self.sheets.insert(std::mem::take(&mut self.name), std::mem::take(&mut self.looks));
                }
                b"table-row" => self.at = (self.at.0.saturating_add(self.repeats.0), 0),
                b"table-cell" | b"covered-table-cell" => self.end_cell()?,
                b"annotation" => self.is_in_comment = false,
                _ => {}
            },
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, element: &BytesStart) {
        match element.local_name().as_ref() {
            b"table" => (self.name, self.at) = (attribute(element, "name").unwrap_or_default(), (0, 0)),
            b"table-row" => self.repeats.0 = count(element, "number-rows-repeated"),
            b"table-cell" | b"covered-table-cell" => {
                self.repeats.1 = count(element, "number-columns-repeated");
                self.kinds = attributes(element, "value-type").collect();
                self.has_formula = attributes(element, "formula").next().is_some();
                (self.has_paragraph, self.shown) = (false, String::new());
                let [down, across] =
                    ["number-rows-spanned", "number-columns-spanned"].map(|name| count(element, name) - 1);
                if down > 0 || across > 0 {
                    let end = (self.at.0.saturating_add(down), self.at.1.saturating_add(across));
                    self.looks.merged.push(Dimensions { start: self.at, end });
                }
            }
            b"annotation" => self.is_in_comment = true,
            b"p" if !self.is_in_comment => self.has_paragraph = true,
            b"s" if !self.is_in_comment => self.shown.push(' '),
            _ => {}
        }
    }

    fn end_cell(&mut self) -> Result<()> {
        let (start, end) =
            (self.at, (self.at.0.saturating_add(self.repeats.0), self.at.1.saturating_add(self.repeats.1)));
        self.at.1 = end.1;
        if self.kinds.is_empty() && !self.has_formula {
            return Ok(());
        }
        self.extent = (self.extent.0.max(end.0), self.extent.1.max(end.1));
        if self.cells_before + area(self.extent) > MOST_CELLS as u64 || end.1 as usize > MOST_COLUMNS {
            return Err(too_large());
        }
        let is = |kinds: &[&str]| self.kinds.iter().any(|kind| kinds.contains(&&**kind));
        let shown = self.shown.trim();
        let look = if is(&["error"]) {
            CellAppearance::Error(shown.into())
        } else if self.kinds.is_empty() && !self.has_paragraph {
            // A formula whose result is empty text has no kind either, but has its empty paragraph.
            CellAppearance::NeverWorkedOut
        } else if is(&["float", "percentage", "currency"]) && !shown.is_empty() {
            CellAppearance::Shown(shown.into())
        } else {
            return Ok(());
        };
        for row in start.0..end.0 {
            self.looks.cells.extend((start.1..end.1).map(|column| ((row, column), look.clone())));
        }
        Ok(())
    }
}

fn area((rows, columns): Position) -> u64 {
    u64::from(rows) * u64::from(columns)
}
