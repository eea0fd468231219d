//! The zipped XML of which .xlsx and .ods files are made.

use std::io::{BufReader, Cursor};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use crate::{
    error::{Error, Result},
    scenario::spreadsheet::grid::damaged,
};

const MOST_UNPACKED: u128 = 256 << 20;

pub(super) type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub(super) fn open(bytes: &[u8]) -> Result<Archive<'_>> {
    let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if archive.decompressed_size().is_some_and(|size| size > MOST_UNPACKED) {
        return Err(Error::new(format!("unpacked, it is over the limit of {} MB", MOST_UNPACKED >> 20)));
    }
    Ok(archive)
}

/// Shows each event of one part to `visit`. A part that is not there has none.
pub(super) fn walk(
    archive: &mut Archive,
    part: &str,
    mut visit: impl FnMut(&Event) -> Result<()>,
) -> Result<()> {
    let name = archive.file_names().find(|name| name.replace('\\', "/").eq_ignore_ascii_case(part));
    let Some(name) = name.map(String::from) else { return Ok(()) };
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(archive.by_name(&name).map_err(damaged)?));
    reader.config_mut().expand_empty_elements = true;
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Eof => return Ok(()),
            event => visit(&event)?,
        }
    }
}

/// The same for the start of each element, with its name.
pub(super) fn elements(
    archive: &mut Archive,
    part: &str,
    mut visit: impl FnMut(&[u8], &BytesStart) -> Result<()>,
) -> Result<()> {
    walk(archive, part, |event| match event {
        Event::Start(element) => visit(element.local_name().as_ref(), element),
        _ => Ok(()),
    })
}

/// The values of the attributes with this name, under any prefix.
pub(super) fn attributes<'a>(element: &'a BytesStart, name: &'a str) -> impl Iterator<Item = String> + 'a {
    let named =
        element.attributes().flatten().filter(move |each| each.key.local_name().as_ref() == name.as_bytes());
    named.filter_map(|each| {
        Some(quick_xml::escape::unescape(str::from_utf8(&each.value).ok()?).ok()?.into_owned())
    })
}

pub(super) fn attribute<T: std::str::FromStr>(element: &BytesStart, name: &str) -> Option<T> {
    attributes(element, name).next()?.parse().ok()
}
