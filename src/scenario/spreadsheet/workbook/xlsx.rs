//! The number formats of an .xlsx file's cells.

use std::{collections::HashMap, rc::Rc};

use super::{
    appearance::{CellAppearance, Position, SheetAppearance},
    format,
    xml::{self, Archive, attribute},
};
use crate::{
    error::Result,
    scenario::spreadsheet::grid::{MOST_CELLS, MOST_ROWS, too_large},
};

/// Also says whether the file asks for its formulas to be worked out when it is opened.
pub(super) fn appearance(bytes: &[u8], sheet: &str) -> Result<(SheetAppearance, bool)> {
    let mut archive = xml::open(bytes)?;
    let (mut link, mut awaits_working_out) = (None::<String>, false);
    let book = linked(&mut archive, "", |_, kind| kind.ends_with("/officeDocument"))?;
    xml::elements(&mut archive, &book, |name, element| {
        if name == b"sheet" && attribute::<String>(element, "name").as_deref() == Some(sheet) {
            link = attribute(element, "id");
        }
        awaits_working_out |=
            xml::attributes(element, "fullCalcOnLoad").any(|value| value == "1" || value == "true");
        Ok(())
    })?;
    let part = linked(&mut archive, &book, |id, _| Some(id) == link.as_deref())?;
    let styles = linked(&mut archive, &book, |_, kind| kind.ends_with("/styles"))?;
    let formats = formats(&mut archive, &styles)?;

    // A row or a cell that does not say where it is follows the one before.
    let (mut looks, mut next_row, mut next, mut cell) = (SheetAppearance::default(), 0_u32, (0, 0_u32), None);
    let (mut filled_rows, mut last_filled) = (0, None);
    xml::elements(&mut archive, &part, |name, element| {
        match name {
            b"row" => {
                next = (attribute(element, "r").map_or(next_row, |row: u32| row.saturating_sub(1)), 0);
                next_row = next.0.saturating_add(1);
            }
            b"c" => {
                let at = attribute(element, "r").and_then(|name: String| position(&name)).unwrap_or(next);
                next = (at.0, at.1.saturating_add(1));
                cell = formats
                    .get(attribute(element, "s").unwrap_or(0_usize))
                    .cloned()
                    .flatten()
                    .map(|format| (at, format));
            }
            b"v" => {
                looks.cells.extend(cell.take().map(|(at, format)| (at, CellAppearance::Format(format))));
                filled_rows += usize::from(last_filled.replace(next.0) != Some(next.0));
            }
            _ => {}
        }
        if looks.cells.len() > MOST_CELLS || filled_rows > MOST_ROWS + 1 { Err(too_large()) } else { Ok(()) }
    })?;
    Ok((looks, awaits_working_out))
}

/// The part to which the part `from` has a link whose id and kind are `wanted`.
fn linked(archive: &mut Archive, from: &str, wanted: impl Fn(&str, &str) -> bool) -> Result<String> {
    let (folder, file) = from.split_at(from.rfind('/').map_or(0, |slash| slash + 1));
    let mut part = String::new();
    xml::elements(archive, &format!("{folder}_rels/{file}.rels"), |_, element| {
        let [id, kind, target] =
            ["Id", "Type", "Target"].map(|name| attribute::<String>(element, name).unwrap_or_default());
        if wanted(&id, &kind) {
            part = target.strip_prefix('/').map_or_else(|| format!("{folder}{target}"), String::from);
        }
        Ok(())
    })?;
    Ok(part)
}

/// The number format of each style.
fn formats(archive: &mut Archive, styles: &str) -> Result<Vec<Option<Rc<str>>>> {
    let (mut codes, mut formats, mut is_of_cells) = (HashMap::<u32, Rc<str>>::new(), Vec::new(), false);
    xml::elements(archive, styles, |name, element| {
        let id = attribute(element, "numFmtId").unwrap_or(0);
        match name {
            b"numFmt" => codes.extend(attribute(element, "formatCode").map(|code: String| (id, code.into()))),
            b"cellXfs" | b"cellStyleXfs" => is_of_cells = name == b"cellXfs",
            b"xf" if is_of_cells => {
                formats.push(codes.get(&id).cloned().or_else(|| format::built_in(id).map(Rc::from)))
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(formats)
}

/// Of a name such as "AB12".
fn position(name: &str) -> Option<Position> {
    let (letters, row) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let add = |column: u32, letter: char| column.checked_mul(26)?.checked_add(letter.to_digit(36)? - 9);
    Some((row.parse::<u32>().ok()?.checked_sub(1)?, letters.chars().try_fold(0, add)?.checked_sub(1)?))
}
