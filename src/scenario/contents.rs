//! One file's bytes or text, with a limit on its size and advice when it cannot be read.

use std::{io, path::Path};

use super::store;
use crate::error::{Error, Result};

const MOST_BYTES: u64 = 16 << 20;

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let bytes = store::read(path, MOST_BYTES + 1).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => Error::new("there is no such file").advise("check its name and folder"),
        _ => Error::new(error.to_string()),
    })?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(Error::new(format!("it is over the limit of {} MB", MOST_BYTES >> 20)));
    }
    Ok(bytes)
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    decode(&read_bytes(path)?)
}

pub(super) fn decode(bytes: &[u8]) -> Result<String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (text, _, true) => {
            let line = text.lines().take_while(|line| !line.contains('\u{FFFD}')).count() + 1;
            Err(Error::new(format!("line {line} is not UTF-8 text")).advise("save the file as UTF-8"))
        }
    }
}
