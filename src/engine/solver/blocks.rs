//! The values of the nodes that are still needed, side by side so that they stay in the processor's caches.

use rustc_hash::FxHashMap;

/// The values in one cache line. Each block starts on a line and is padded to the end of one.
pub(super) const LINE: usize = 8;

/// Where a block starts, in lines.
#[derive(Clone, Copy, Default)]
pub(super) struct Place(u32);

impl Place {
    #[inline(always)]
    pub fn start(self) -> usize {
        self.0 as usize * LINE
    }
}

/// Gives out places, and takes back those whose values are done with.
#[derive(Default)]
pub(super) struct Places {
    lines: usize,
    /// By the lines that they hold.
    free: FxHashMap<usize, Vec<Place>>,
}

impl Places {
    pub fn take(&mut self, states: usize) -> Place {
        let lines = states.div_ceil(LINE);
        self.free.get_mut(&lines).and_then(Vec::pop).unwrap_or_else(|| {
            self.lines += lines;
            Place(u32::try_from(self.lines - lines).expect("larger games are refused"))
        })
    }

    pub fn give_back(&mut self, place: Place, states: usize) {
        self.free.entry(states.div_ceil(LINE)).or_default().push(place);
    }

    /// How many values all the places hold.
    pub fn room(&self) -> usize {
        self.lines * LINE
    }
}

#[derive(Default)]
pub(super) struct Blocks(Vec<f64>);

impl Blocks {
    /// At least `room` values, left over from earlier work.
    pub fn all(&mut self, room: usize) -> &mut [f64] {
        self.0.resize(self.0.len().max(room + LINE), 0.0);
        let skipped = self.0.as_ptr().addr().wrapping_neg() / size_of::<f64>() % LINE;
        &mut self.0[skipped..]
    }
}

/// One block to write, and a way to read any other meanwhile.
#[inline(always)]
pub(super) fn single_out<'a>(
    all: &'a mut [f64],
    place: Place,
    states: usize,
) -> (&'a mut [f64], impl Fn(Place) -> &'a [f64] + Copy) {
    let (before, rest) = all.split_at_mut(place.start());
    let (block, after) = rest.split_at_mut(states);
    let (before, after) = (&*before, &*after);
    let from = move |other: Place| match other.start().checked_sub(before.len() + states) {
        Some(start) => &after[start..],
        None => &before[other.start()..],
    };
    (block, from)
}
