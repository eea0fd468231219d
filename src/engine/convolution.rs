//! Sums of products over blocks of states, a tile at a time, which the compiler keeps in vector registers.
//!
//! Each sum is taken in one fixed order, whatever the tile, so that every processor gives the same bits.

use std::ops::Range;

use super::registers::Registers;

/// The zeros that weights need at each end: one less than the widest tile.
pub(super) const MARGIN: usize = 11;

/// The way in which the target's wounds run through a block.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// They are the rows; otherwise the columns.
    pub down: bool,
    /// How many wounds the attacker may have.
    pub others: usize,
}

/// The share of what stands at one number of wounds that goes to another.
#[derive(Clone, Copy)]
pub(super) struct Weights<'a> {
    /// For each distance from `first` up, between two margins.
    pub padded: &'a [f64],
    pub first: isize,
}

/// What the sums are added to.
#[derive(Clone, Copy)]
pub(super) enum Onto<'a> {
    Zero,
    /// What the block holds.
    Block,
    /// The same in each row.
    Row(&'a [f64]),
}

/// Sets each state of a block to the weighted sum of those in the sources that differ only in the target's wounds.
pub(super) struct Convolution<'a, S> {
    pub layout: Layout,
    pub weights: Weights<'a>,
    /// Each starts with a block, and has the target's wounds there.
    pub sources: S,
    /// The target's, in the block.
    pub wounds: Range<usize>,
    pub onto: Onto<'a>,
}

impl<'a, S: Iterator<Item = (&'a [f64], Range<usize>)> + Clone> Convolution<'a, S> {
    #[inline(always)]
    pub fn apply(&self, block: &mut [f64], registers: Registers) {
        let (others, wounds) = (self.layout.others, self.wounds.len());
        match self.layout.down {
            true => self.cover::<true>(block, [wounds, others], registers),
            false => self.cover::<false>(block, [others, wounds], registers),
        }
    }

    /// The tiles are as large as the registers allow. Narrow ones are slower, so sixteen columns are two eights.
    #[inline(always)]
    fn cover<const DOWN: bool>(&self, block: &mut [f64], shape: [usize; 2], registers: Registers) {
        let mut column = 0;
        while column < shape[1] {
            column += match (shape[1] - column, registers) {
                (12..16 | 17.., Registers::Many) => self.strip::<DOWN, 6, 2, 12>(block, shape, column),
                (12..16 | 17.., Registers::Few) => self.strip::<DOWN, 3, 2, 12>(block, shape, column),
                (8.., Registers::Many) => self.strip::<DOWN, 8, 4, 8>(block, shape, column),
                (8.., Registers::Few) => self.strip::<DOWN, 4, 2, 8>(block, shape, column),
                (4.., _) => self.strip::<DOWN, 4, 2, 4>(block, shape, column),
                _ => self.strip::<DOWN, 4, 2, 1>(block, shape, column),
            };
        }
    }

    /// In tiles of `ROWS` rows while they fit, and then of `FEWER`. Returns its width.
    #[inline(always)]
    fn strip<const DOWN: bool, const ROWS: usize, const FEWER: usize, const COLUMNS: usize>(
        &self,
        block: &mut [f64],
        [rows, columns]: [usize; 2],
        column: usize,
    ) -> usize {
        let mut row = 0;
        while row + ROWS <= rows {
            self.tile::<DOWN, ROWS, COLUMNS>(block, columns, row, column);
            row += ROWS;
        }
        while row + FEWER <= rows {
            self.tile::<DOWN, FEWER, COLUMNS>(block, columns, row, column);
            row += FEWER;
        }
        for row in row..rows {
            self.tile::<DOWN, 1, COLUMNS>(block, columns, row, column);
        }
        COLUMNS
    }

    #[inline(always)]
    fn tile<const DOWN: bool, const ROWS: usize, const COLUMNS: usize>(
        &self,
        block: &mut [f64],
        columns: usize,
        row: usize,
        column: usize,
    ) {
        let Weights { padded, first } = self.weights;
        let (place, span) = if DOWN { (row, ROWS) } else { (column, COLUMNS) };
        let mut sums = [[0.0; COLUMNS]; ROWS];
        match self.onto {
            Onto::Zero => {}
            Onto::Row(values) => sums = [*run_at(values, column); ROWS],
            Onto::Block => {
                for (nth, sums) in sums.iter_mut().enumerate() {
                    *sums = *run_at(block, (row + nth) * columns + column);
                }
            }
        }
        for (source, from) in self.sources.clone() {
            // The place in the source from which the first weight leads to the tile's first place.
            let origin = (self.wounds.start + place) as isize - from.start as isize - first;
            let start = (origin + 1 - (padded.len() - 2 * MARGIN) as isize).max(0);
            let end = (origin + span as isize).min(from.len() as isize);
            if start >= end {
                continue;
            }
            let (start, count) = (start as usize, (end - start) as usize);
            let weights = &padded[(origin + 1 + MARGIN as isize - end) as usize..][..count + span - 1];
            if DOWN {
                let mut at = start * columns + column;
                for weights in weights.array_windows::<ROWS>().rev() {
                    add_products(&mut sums, *weights, run_at(source, at));
                    at += columns;
                }
            } else {
                let mut sources = [source; ROWS];
                for (nth, source) in sources.iter_mut().enumerate() {
                    *source = &source[(row + nth) * from.len() + start..][..count];
                }
                for (at, weights) in (0..count).zip(weights.array_windows::<COLUMNS>().rev()) {
                    let mut values = [0.0; ROWS];
                    for nth in 0..ROWS {
                        values[nth] = sources[nth][at];
                    }
                    add_products(&mut sums, values, weights);
                }
            }
        }
        for (nth, sums) in sums.iter().enumerate() {
            block[(row + nth) * columns + column..][..COLUMNS].copy_from_slice(sums);
        }
    }
}

#[inline(always)]
pub(super) fn run_at<const N: usize>(values: &[f64], at: usize) -> &[f64; N] {
    values[at..at + N].try_into().expect("the range has that length")
}

#[inline(always)]
fn add_products<const ROWS: usize, const COLUMNS: usize>(
    sums: &mut [[f64; COLUMNS]; ROWS],
    down: [f64; ROWS],
    across: &[f64; COLUMNS],
) {
    for row in 0..ROWS {
        for column in 0..COLUMNS {
            sums[row][column] += down[row] * across[column];
        }
    }
}

/// For each of the attacker's wounds, the sums of the block along the target's, under four weightings at once.
#[inline(always)]
pub(super) fn project(block: &[f64], layout: Layout, weights: &[[f64; 4]], sums: &mut Vec<[f64; 4]>) {
    let [by_other, by_target] = if layout.down { [1, layout.others] } else { [weights.len(), 1] };
    sums.clear();
    for first in (0..layout.others).step_by(4) {
        // Past the last of them, the last is summed again.
        let mut starts = [0; 4];
        for (nth, start) in starts.iter_mut().enumerate() {
            *start = (first + nth).min(layout.others - 1) * by_other;
        }
        let mut tile = [[0.0; 4]; 4];
        for (nth, weights) in weights.iter().enumerate() {
            let at = |lane: usize| block[starts[lane] + nth * by_target];
            add_products(&mut tile, [at(0), at(1), at(2), at(3)], weights);
        }
        sums.extend_from_slice(&tile);
    }
    sums.truncate(layout.others);
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::engine::random::stream;

    #[test]
    fn every_shape_of_tile_gives_the_plain_sums() {
        let mut random = stream(1, 0);
        for round in 0..600 {
            let [others, from, to, spread] = [(); 4].map(|()| random.random_range(1..30_usize));
            let [from_start, to_start] = [(); 2].map(|()| random.random_range(0..30_usize));
            let (first, down) = (random.random_range(-30..30_i64) as isize, random.random());
            // Whole numbers add up exactly, in any order.
            let mut numbers =
                |count| Vec::from_iter((0..count).map(|_| f64::from(random.random_range(1..99))));
            let sources = [0, 1].map(|nth| (numbers(others * from), from_start + nth * from));
            let (before, weights) = (numbers(others * to), numbers(spread));
            let row = numbers(if down { others } else { to });
            let at = |other: usize, place: usize, width: usize| {
                if down { place * others + other } else { other * width + place }
            };
            let (onto, mut due) = match round % 3 {
                0 => (Onto::Zero, vec![0.0; before.len()]),
                1 => (Onto::Block, before.clone()),
                _ => (Onto::Row(&row), row.repeat(before.len() / row.len())),
            };
            for (source, start) in &sources {
                for nth in 0..others * from * to {
                    let (other, here, there) = (nth % others, nth / others % from, nth / others / from);
                    let nth = (to_start + there) as isize - (start + here) as isize - first;
                    due[at(other, there, to)] +=
                        source[at(other, here, from)] * weights.get(nth as usize).unwrap_or(&0.0);
                }
            }
            let padded = [&[0.0; MARGIN], &weights[..], &[0.0; MARGIN]].concat();
            let (layout, weights) = (Layout { down, others }, Weights { padded: &padded, first });
            let sources = sources.iter().map(|(source, start)| (&source[..], *start..start + from));
            let convolution = Convolution { layout, weights, sources, wounds: to_start..to_start + to, onto };
            for registers in [Registers::Few, Registers::Many] {
                let mut found = before.clone();
                convolution.apply(&mut found, registers);
                assert_eq!(found, due);
            }
        }
    }
}
