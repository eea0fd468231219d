//! Where each outcome leads: a row says where a list starts, and a column of that list holds the next step.

/// Both lengths are powers of two, and both first entries are zero.
pub(super) struct Routes {
    starts: Vec<u16>,
    successors: Vec<u16>,
    /// The same two, if both are small.
    pub small: Option<[Small; 2]>,
}

const SMALL: usize = 128;

/// A table that fits in registers, and whose entries fit in bytes.
#[repr(C, align(64))]
pub(super) struct Small {
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    pub numbers: [u16; SMALL],
    pub bytes: [u8; SMALL],
}

impl Small {
    fn new(entries: &[u16]) -> Option<Self> {
        let numbers: [u16; SMALL] = entries.try_into().ok()?;
        Some(Self { numbers, bytes: numbers.map(|entry| entry as u8) })
    }
}

impl Routes {
    /// None if 16 bits cannot tell the rows apart, or the columns.
    pub fn new(mut starts: Vec<u16>, mut successors: Vec<u16>) -> Option<Self> {
        for entries in [&mut starts, &mut successors] {
            entries.resize(entries.len().next_power_of_two().max(SMALL), 0);
        }
        let small = Small::new(&starts).zip(Small::new(&successors)).map(Into::into);
        (starts.len().max(successors.len()) <= 1 << u16::BITS).then_some(Self { starts, successors, small })
    }

    /// Replaces each row with the step in its column. A column past the end of its list may give anything.
    #[inline(always)]
    pub fn follow(&self, rows: &mut [u16], columns: &[u16]) {
        // Knowing this, the compiler drops the bounds checks.
        assert!(!self.starts.is_empty() && !self.successors.is_empty());
        let at = |entries: &[u16], place: usize| entries[place & (entries.len() - 1)];
        for (row, &column) in rows.iter_mut().zip(columns) {
            *row = at(&self.successors, usize::from(at(&self.starts, (*row).into())) + usize::from(column));
        }
    }
}
