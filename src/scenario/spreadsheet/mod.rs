//! A spreadsheet as one section of a scenario: a row is an entry, and a column is a key.

pub(crate) mod cell;
pub(crate) mod columns;
mod decimals;
mod entries;
pub(crate) mod formats;
pub(crate) mod grid;
pub(crate) mod layout;
mod separated;
mod settings;
pub(crate) mod words;
mod workbook;

use std::{collections::HashMap, path::Path};

use indexmap::IndexMap;

pub(crate) use self::settings::SheetSettings;
use self::{
    columns::Columns,
    entries::SheetReader,
    grid::Row,
    layout::Record,
    settings::{By, Repeats},
};
use super::{Many, Node, Value, key_count::KeyCount, names};
use crate::error::{Error, Result};

/// The entries of `section` in the `bytes` of the file at `path`.
pub(crate) fn read(
    path: &Path,
    bytes: &[u8],
    settings: &SheetSettings,
    section: &str,
    key_count: &mut KeyCount,
) -> Result<Node> {
    let name = path.display().to_string();
    let has_headings = |rows: &[Row]| Columns::find(rows, settings, section).is_some();
    let grid = formats::read(path, bytes, settings.sheet.as_deref(), section, &has_headings)
        .map_err(|error| error.within(format!("cannot read {name}")))?;
    let columns = Columns::find(&grid.rows, settings, section)
        .ok_or_else(|| Columns::not_found(&grid.rows, settings, &name))?;
    let header = &columns.header;
    columns
        .check(settings)
        .map_err(|error| error.within(format_args!("{name}, row {}", header.row.number)))?;
    let all =
        header.records(table_rows(&columns, settings)?, columns.id).map_err(|error| error.within(&name))?;
    let records = taken(all, &columns, settings)?;
    if records.is_empty() {
        return Err(Error::new(format!(
            "{name} gives no {section} under its headings in row {}",
            header.row.number
        ))
        .advise(
            "give each entry a row with a name and at least one more cell, and check any `rows` and `skip`",
        ));
    }
    if grid.separator == Some(b',') {
        decimals::check_unsplit(&columns, &records).map_err(|error| error.within(&name))?;
    }
    let sheet = SheetReader::new(name, &columns, &records, settings, grid.separator)?;
    let mut entries = Vec::new();
    Error::gather::<_, ()>(records.iter().enumerate().map(|(at, Record { row, .. })| {
        key_count.check()?;
        let (id, entry) = sheet.entry(at, row.number)?;
        key_count.add(&entry)?;
        entries.push((row.number, id, entry));
        Ok(())
    }))?;
    Ok(Node::new(Value::Table(by_name(entries, settings)?), &sheet.place(&(0..0))))
}

/// The rows under the headings, as far as the one that `until` names.
fn table_rows<'a>(columns: &Columns<'a>, settings: &SheetSettings) -> Result<&'a [Row]> {
    let rows = columns.header.below;
    let Some(until) = &settings.until else { return Ok(rows) };
    let last = names::fold(until);
    let end = rows.iter().position(|row| row.filled().any(|(_, text)| names::fold(text) == last));
    let missing = || Error::new(format!("no cell under the headings is `{}`", **until)).at(&until.place);
    Ok(&rows[..end.ok_or_else(missing)?])
}

/// Those that `rows` asks for, less those in `skip`.
fn taken<'a>(
    mut records: Vec<Record<'a>>,
    columns: &Columns,
    settings: &SheetSettings,
) -> Result<Vec<Record<'a>>> {
    let text = |record: &Record<'a>, column: usize| {
        if column == columns.subheading() { record.subheading } else { record.row.text(column) }
    };
    let mut is_taken = vec![true; records.len()];
    let mut filter = |values: &By<Many<Node>>, wanted: bool| {
        Error::gather::<_, ()>(values.iter().map(|(label, values)| {
            let column = columns.called(label)?;
            let cells = Vec::from_iter(records.iter().map(|record| words::comparable(text(record, column))));
            let mut is_found: HashMap<_, _> =
                values.iter().map(|value| (words::comparable(&plainly(value)), false)).collect();
            for (cell, is_taken) in cells.iter().zip(&mut is_taken) {
                *is_taken &= is_found.get_mut(cell).map(|is_found| *is_found = true).is_some() == wanted;
            }
            // A misspelt value would quietly take or leave the wrong rows.
            Error::gather::<_, ()>(
                values.iter().filter(|value| !is_found[&words::comparable(&plainly(value))]).map(|value| {
                    let known =
                        indexmap::IndexSet::<_>::from_iter(records.iter().map(|record| text(record, column)));
                    Err(names::unknown("value", &plainly(value), known)
                        .within(format_args!("column `{}`", **label))
                        .at(&value.place))
                }),
            )
        }))
    };
    let (rows, skip) = (filter(&settings.rows, true), filter(&settings.skip, false));
    Error::any_of([rows.as_ref().err(), skip.as_ref().err()])?;
    let mut is_taken = is_taken.into_iter();
    records.retain(|_| is_taken.next() == Some(true));
    Ok(records)
}

fn plainly(value: &Node) -> String {
    value.read().unwrap_or_else(|_| value.to_string())
}

/// Each entry comes with the number of its row.
fn by_name(entries: Vec<(usize, String, Node)>, settings: &SheetSettings) -> Result<IndexMap<String, Node>> {
    let written = std::collections::HashSet::<_>::from_iter(entries.iter().map(|(_, id, _)| names::fold(id)));
    // For each name, its first row, its place in the table, and the last number that it was given.
    let (mut table, mut firsts) = (IndexMap::new(), HashMap::new());
    Error::gather::<_, ()>(entries.into_iter().map(|(row, id, entry)| {
        let (first, at, count) = firsts.entry(names::fold(&id)).or_insert((row, table.len(), 1));
        match settings.repeated_names {
            _ if *first == row => _ = table.insert(id, entry),
            Some(Repeats::First) => {}
            Some(Repeats::Last) => table[*at] = entry,
            Some(Repeats::Number) => {
                *count += 1;
                while written.contains(&names::fold(&format!("{id} {count}"))) {
                    *count += 1;
                }
                table.insert(format!("{id} {count}"), entry);
            }
            None => {
                let how = settings.how_to_set("repeated_names = \"number\"");
                return Err(Error::new(format!("rows {first} and {row} are both `{id}`"))
                    .advise(format!(
                        "to call the second `{id} 2`: {how}; \"first\" or \"last\" keeps only that row"
                    ))
                    .at(&entry.place));
            }
        }
        Ok(())
    }))?;
    Ok(table)
}
