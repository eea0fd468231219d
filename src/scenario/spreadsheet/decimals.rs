//! A sheet's decimal mark, and numbers that a comma has split in two.

use std::ops::Range;

use super::{
    columns::{Columns, NOTES, Use},
    layout::Record,
    settings::SheetSettings,
};
use crate::{
    error::{Error, Result},
    scenario::number::{self, DecimalMark},
};

/// Words that mark a cell as money in most games.
const USUAL_COINS: [&str; 16] = [
    "gp", "sp", "cp", "pp", "ep", "gold", "silver", "copper", "coin", "coins", "mark", "marks", "bit",
    "bits", "cr", "credits",
];

/// Where the numbers of a cell stand, if it is an amount such as "1,200 sp" and no formula or name.
fn numbers(text: &str) -> Vec<Range<usize>> {
    let first = text.chars().find(|c| c.is_alphanumeric());
    if !first.is_some_and(|c| c.is_ascii_digit()) || text.contains(['(', '[', '{', '"']) {
        return Vec::new();
    }
    let mut found = number::find_all(text);
    found.retain(|span| !text[..span.start].ends_with(|c: char| c.is_alphabetic() || c == '.'));
    found
}

pub(super) struct Decimals<'a> {
    mark: Option<DecimalMark>,
    /// Whether "1,200" is twelve hundred although the mark is not known.
    commas_part_thousands: bool,
    settings: &'a SheetSettings,
}

impl<'a> Decimals<'a> {
    /// The mark is the one that the scenario names, or else the only one that the sheet's own `cells` show.
    pub fn new<'c>(
        settings: &'a SheetSettings,
        separator: Option<u8>,
        cells: impl Iterator<Item = &'c str>,
    ) -> Result<Self> {
        let (mut point, mut comma) = (false, false);
        for text in cells.filter(|text| text.contains(['.', ','])) {
            for span in numbers(text) {
                let [as_point, as_comma] = number::readings(&text[span]).map(|reading| reading.is_some());
                (point, comma) = (point | (as_point && !as_comma), comma | (as_comma && !as_point));
            }
        }
        let is_parted_by_commas = separator == Some(b',');
        let shown = (point != comma && !is_parted_by_commas).then_some(if point {
            DecimalMark::Point
        } else {
            DecimalMark::Comma
        });
        Ok(Self {
            mark: settings.decimal_mark()?.or(shown),
            commas_part_thousands: is_parted_by_commas && !comma,
            settings,
        })
    }

    /// The cell with its numbers as a scenario would write them.
    pub fn plain(&self, text: &str) -> Result<String> {
        // With an exponent, a number has no thousands.
        if text.contains(['e', 'E']) && text.replace(',', ".").parse::<f64>().is_ok() {
            return Ok(text.replace(',', "."));
        }
        let (mut plain, mut at) = (String::new(), 0);
        for span in numbers(text) {
            let written = &text[span.clone()];
            let value = match (number::readings(written), self.mark) {
                ([None, None], _) => continue,
                (_, Some(mark)) => mark.read(written).ok_or_else(|| {
                    Error::new(format!(
                        "`{written}` does not have the decimal mark that the scenario gives this sheet"
                    ))
                    .advise("mend the cell, or `decimal_mark`")
                })?,
                ([Some(point), Some(comma)], None)
                    if point != comma && !(self.commas_part_thousands && point > comma) =>
                {
                    return Err(self.ambiguity(written, point, comma));
                }
                ([point, comma], None) => point.or(comma).unwrap_or_default(),
            };
            // An amount that reads the same in a scenario is kept as the designer wrote it.
            let is_bare = text.trim_start_matches(['+', '-']) == written;
            if number::read(written) != Some(value) || is_bare {
                plain += &text[at..span.start];
                plain += &number::write(value);
                at = span.end;
            }
        }
        Ok(plain + &text[at..])
    }

    fn ambiguity(&self, written: &str, point: f64, comma: f64) -> Error {
        Error::new(format!("`{written}` is ambiguous: its mark could part thousands or decimals")).advise(
            format!(
                "if it is {point}: {}; if it is {comma}, the same with `decimal_mark = \",\"`",
                self.settings.how_to_set("decimal_mark = \".\"")
            ),
        )
    }
}

/// In a file parted by commas, refuses a number such as `1,200 sp` that had no quotes and so became two cells.
pub(super) fn check_unsplit(columns: &Columns, records: &[Record]) -> Result<()> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let parts = |text: &str| {
        let (number, word) =
            text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
        (number.split('.').next().unwrap_or_default().len(), word.trim().to_lowercase())
    };
    let is_money = |text: &str| matches!(parts(text), (1.., coin) if USUAL_COINS.contains(&&*coin));
    let header = &columns.header;
    let usual_width = records.iter().map(|each| each.row.width).min().unwrap_or(0).max(header.row.width);
    let keyed = (0..columns.subheading()).filter(|&column| matches!(columns.use_of(column), Use::Key(_)));
    Error::gather(keyed.flat_map(|column| {
        let next =
            || records.iter().map(move |each| each.row.text(column + 1)).filter(|text| !text.is_empty());
        let is_of_notes = NOTES.contains(&&*header.row.text(column + 1).to_lowercase());
        let is_of_money =
            columns.holds_money(column + 1) || !is_of_notes && next().count() > 1 && next().all(is_money);
        records.iter().map(move |Record { row, .. }| {
            let (first, second) = (row.text(column), row.text(column + 1));
            if !is_digits(first) || first.len() > 3 {
                return Ok(());
            }
            let (digits, word) = parts(second);
            let is_group = digits == 3 && (word.is_empty() || is_money(second));
            let is_too_wide = row.width > usual_width
                || row.cells.len() > header.headings.len()
                    && *columns.use_of(row.cells.len() - 1) == Use::Unheaded;
            let is_split = columns.holds_money(column)
                && (is_money(second) && !is_of_money || is_group && is_of_notes || digits > 0 && is_too_wide)
                || is_group && (second.starts_with('0') || is_too_wide && is_of_notes);
            if !is_split {
                return Ok(());
            }
            Err(Error::new(format!(
                "row {}: `{first},{second}` looks like one number that its comma has split in two",
                row.number
            ))
            .advise(format!(
                "put it in quotes, as \"{first},{second}\"; if it is two cells, write the first as {first}.0"
            )))
        })
    }))
}
