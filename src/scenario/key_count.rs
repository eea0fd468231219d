//! The limit on how much a scenario may hold, over all its files.

use super::{Node, Value};
use crate::error::{Error, Result};

/// Each takes a kilobyte or two by the time that a game has read it.
const MOST_KEYS_IN_ALL: usize = 500_000;

/// Counts the keys of a scenario as it is read.
#[derive(Default)]
pub(crate) struct KeyCount(pub(super) usize);

impl KeyCount {
    pub fn add(&mut self, node: &Node) -> Result<()> {
        fn count(node: &Node) -> usize {
            1 + match &node.value {
                Value::List(items) => items.iter().map(count).sum(),
                Value::Table(table) => table.values().map(count).sum(),
                _ => 0,
            }
        }
        self.0 += count(node);
        self.check()
    }

    pub fn check(&self) -> Result<()> {
        if self.0 <= MOST_KEYS_IN_ALL {
            return Ok(());
        }
        Err(Error::new(format!("a scenario can have {MOST_KEYS_IN_ALL} keys and cells in all"))
            .advise("take in fewer entries, or leave out some columns"))
    }
}
