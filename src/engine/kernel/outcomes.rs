//! Draws a step's outcome with 16 random bits, and yet gives each outcome its whole chance.
//!
//! A *common* table holds each chance rounded down to a whole number of 2⁻¹⁶. What that leaves over, under 2⁻¹⁶ for each
//! outcome, goes to one outcome, which stands for a second draw from a *rare* table of the remainders.

use rand::RngExt;

use crate::engine::{alias, random::Random};

const WORDS: u64 = 1 << u16::BITS;

/// The two tables of one step.
pub(super) struct Outcomes {
    /// As the entries of an alias table, in 16 bits.
    pub common: Vec<u16>,
    /// For each outcome, its remainder and all those before it. Drawing is slower than from an alias table, but it
    /// is rare, and a short sample would feel the time to make one.
    rare: Vec<f64>,
}

impl Outcomes {
    /// `chances` sum to 1, and number a power of two under 2¹⁶. `again` has none, and stands for the second draw.
    pub fn new(chances: &[f64], again: usize) -> Self {
        let (mut weights, mut rare, mut left_over) = (vec![0; chances.len()], vec![0.0; chances.len()], 0.0);
        for (nth, chance) in chances.iter().enumerate() {
            let words = chance * WORDS as f64;
            weights[nth] = u64::from(words as u32);
            left_over += words - f64::from(words as u32);
            rare[nth] = left_over;
        }
        weights[again] = WORDS - weights.iter().sum::<u64>();
        Self {
            common: alias::entries(weights, u16::BITS).into_iter().map(|entry| entry as u16).collect(),
            rare,
        }
    }

    #[inline(always)]
    pub fn draw_rare(&self, random: &mut Random) -> u16 {
        // The draw is over zero and no more than the total, so it falls on an outcome that has a remainder.
        let draw = (1.0 - random.random::<f64>()) * self.rare[self.rare.len() - 1];
        self.rare.partition_point(|&up_to| up_to < draw) as u16
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_two_draws_together_give_every_chance() {
        let halving = Vec::from_iter((0..64).map(|power| if power == 0 { 0.0 } else { 0.5_f64.powi(power) }));
        let thirds = Vec::from_iter((0..16).map(|nth| if nth % 5 == 1 { 1.0 / 3.0 } else { 0.0 }));
        for chances in [&[0.0, 1.0][..], &[0.0, 0.1, 0.9 - 1e-9, 1e-9], &halving, &thirds] {
            let (Outcomes { common, rare }, low) = (Outcomes::new(chances, 0), chances.len() as u16 - 1);
            let mut found = vec![0.0; chances.len()];
            for word in 0..=u16::MAX {
                let entry = common[usize::from(word & low)];
                let outcome = if entry as i16 > (word | low) as i16 { word } else { entry } & low;
                found[usize::from(outcome)] += 1.0 / WORDS as f64;
            }
            let again = std::mem::take(&mut found[0]);
            for nth in (1..chances.len()).filter(|_| again > 0.0) {
                found[nth] += again * (rare[nth] - rare[nth - 1]) / rare[rare.len() - 1];
            }
            assert!(found.iter().zip(chances).all(|(found, due)| (found - due).abs() < 1e-15), "{found:?}");
        }
    }
}
