//! The number formats of an .xls file's cells. The file is a run of records, each with a kind and a length.

use std::{
    collections::HashMap,
    io::{Cursor, Read},
    rc::Rc,
};

use super::{
    appearance::{CellAppearance, SheetAppearance},
    format,
};
use crate::{error::Result, scenario::spreadsheet::grid::damaged};

const FORMULA: u16 = 0x0006;
const END_OF_SHEET: u16 = 0x000A;
const SHEET: u16 = 0x0085;
const SHORT_NUMBERS: u16 = 0x00BD;
const STYLE: u16 = 0x00E0;
const NUMBER: u16 = 0x0203;
const SHORT_NUMBER: u16 = 0x027E;
const FORMAT: u16 = 0x041E;

/// The saved result of a formula that gives empty text, or that its writer could not work out.
const NO_RESULT: [u8; 8] = [3, 0, 0, 0, 0, 0, 0xFF, 0xFF];
/// The tokens for + - * and /. A formula that ends in one gives a number.
const ARITHMETIC: std::ops::RangeInclusive<u8> = 3..=6;

fn word(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let next = move || {
        let (kind, (body, rest)) =
            (word(stream, 0)?, stream.get(4..)?.split_at_checked(word(stream, 2)?.into())?);
        stream = rest;
        Some((kind, body))
    };
    std::iter::from_fn(next).take_while(|(kind, _)| *kind != END_OF_SHEET)
}

/// A format's number and its code, which has one byte to a letter or two.
fn format_code(body: &[u8]) -> Option<(u16, Rc<str>)> {
    let text = body.get(5..)?;
    let code: String = match body[4] & 1 {
        0 => text.iter().copied().map(char::from).collect(),
        _ => encoding_rs::UTF_16LE.decode(text).0.into(),
    };
    Some((word(body, 0)?, code.into()))
}

/// Of the sheet with this place among all of the file's.
pub(super) fn appearance(bytes: &[u8], sheet: usize) -> Result<SheetAppearance> {
    let mut stream = Vec::new();
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(damaged)?;
    file.open_stream("Workbook").and_then(|mut book| book.read_to_end(&mut stream)).map_err(damaged)?;
    let of_kind = |wanted| records(&stream).filter(move |(kind, _)| *kind == wanted).map(|(_, body)| body);
    let codes = HashMap::<_, _>::from_iter(of_kind(FORMAT).filter_map(format_code));
    let formats = Vec::from_iter(of_kind(STYLE).map(|body| {
        let id = word(body, 2)?;
        codes.get(&id).cloned().or_else(|| format::built_in(id.into()).map(Rc::from))
    }));
    let start = of_kind(SHEET).nth(sheet).and_then(|body| Some(u32::from_le_bytes(*body.first_chunk()?)));
    let cells =
        start.and_then(|start| stream.get(start as usize..)).ok_or_else(|| damaged("a sheet is missing"))?;

    let mut looks = SheetAppearance::default();
    for (kind, body) in records(cells) {
        let Some((row, column)) = word(body, 0).map(u32::from).zip(word(body, 2).map(u32::from)) else {
            continue;
        };
        let count = match kind {
            FORMULA if is_never_worked_out(body) => {
                looks.cells.insert((row, column), CellAppearance::NeverWorkedOut);
                0
            }
            FORMULA | NUMBER | SHORT_NUMBER => 1,
            SHORT_NUMBERS => body.len().saturating_sub(6) / 6,
            _ => 0,
        };
        for nth in 0..count {
            let format = word(body, 4 + 6 * nth).and_then(|style| formats.get(usize::from(style))?.clone());
            looks
                .cells
                .extend(format.map(|format| ((row, column + nth as u32), CellAppearance::Format(format))));
        }
    }
    Ok(looks)
}

fn is_never_worked_out(formula: &[u8]) -> bool {
    formula.get(6..14) == Some(&NO_RESULT) && formula.last().is_some_and(|token| ARITHMETIC.contains(token))
}
