//! Draws a step's outcome with 16 random bits, and yet gives each outcome its whole chance.
//!
//! A *common* table holds each chance rounded down to a whole number of 2⁻¹⁶. What that leaves over, about one part
//! in a thousand, goes to one outcome, which stands for a second draw from a *rare* table of the remainders.

use rand::Rng;

use crate::engine::{
    alias::{self, Alias},
    batches::Random,
};

const LOTS: u64 = 1 << u16::BITS;

/// The two tables of one step.
pub(super) struct Outcomes {
    /// As the entries of an [`Alias`], in 16 bits.
    pub common: Vec<u16>,
    /// None if nothing is left over.
    rare: Option<Alias>,
}

impl Outcomes {
    /// `chances` sum to 1, and number a power of two under 2¹⁶. `again` has none, and stands for the second draw.
    pub fn new(chances: &[f64], again: usize) -> Self {
        let lots = Vec::from_iter(chances.iter().map(|chance| chance * LOTS as f64));
        let mut weights = Vec::from_iter(lots.iter().map(|&lots| lots as u64));
        weights[again] = LOTS - weights.iter().sum::<u64>();
        let rare =
            (weights[again] > 0).then(|| Alias::new(&Vec::from_iter(lots.iter().map(|lots| lots.fract()))));
        Self {
            common: alias::entries(weights, u16::BITS).into_iter().map(|entry| entry as u16).collect(),
            rare,
        }
    }

    #[inline(always)]
    pub fn draw_rare(&self, random: &mut Random) -> u16 {
        self.rare
            .as_ref()
            .expect("a second draw has a chance only if some is left over")
            .draw(random.next_u32()) as u16
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_two_draws_together_give_every_chance_to_36_bits() {
        let halving = Vec::from_iter((0..64).map(|power| if power == 0 { 0.0 } else { 0.5_f64.powi(power) }));
        let thirds = Vec::from_iter((0..16).map(|nth| if nth % 5 == 1 { 1.0 / 3.0 } else { 0.0 }));
        for chances in [&[0.0, 1.0][..], &[0.0, 0.1, 0.9 - 1e-9, 1e-9], &halving, &thirds] {
            let (Outcomes { common, rare }, low) = (Outcomes::new(chances, 0), chances.len() as u16 - 1);
            let mut found = vec![0.0; chances.len()];
            for lot in 0..=u16::MAX {
                let entry = common[usize::from(lot & low)];
                let outcome = if entry as i16 > (lot | low) as i16 { lot } else { entry } & low;
                found[usize::from(outcome)] += 1.0 / LOTS as f64;
            }
            let again = std::mem::take(&mut found[0]);
            assert_eq!(again > 0.0, rare.is_some());
            for (found, words) in found.iter_mut().zip(rare.iter().flat_map(alias::tests::words_for_each)) {
                *found += again * words as f64 / 2_f64.powi(32);
            }
            assert!(found.iter().zip(chances).all(|(found, due)| (found - due).abs() < 2_f64.powi(-36)));
        }
    }
}
