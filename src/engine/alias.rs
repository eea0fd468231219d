//! Walker's alias method: any distribution is drawn with one 32-bit word and one look-up.

use std::sync::Arc;

use crate::dice::Distribution;

/// Each outcome's chance is a whole number of 2⁻³².
///
/// A word's low bits pick a slot, and its high bits choose between that slot's own outcome and its alias.
/// An entry has the alias in the same low bits and the threshold above them, offset to compare as signed.
/// Cheap to clone.
#[derive(Clone, Debug)]
pub(crate) struct Alias(Arc<[u32]>);

impl Alias {
    /// `chances` sum to 1. The slots are the least power of two that holds them, and at least two.
    pub fn new(chances: &[f64]) -> Self {
        let mut weights = whole_weights(chances);
        weights.resize(chances.len().next_power_of_two().max(2), 0);
        Self(entries(weights, u32::BITS).into())
    }

    /// The least total, and a table of how far above it a total lies.
    pub fn of_totals(totals: &Distribution) -> (i64, Self) {
        let least = totals.min();
        let mut chances = vec![0.0; (totals.max() - least) as usize + 1];
        totals.iter().for_each(|(total, chance)| chances[(total - least) as usize] += chance);
        (least, Self::new(&chances))
    }

    #[inline]
    pub fn draw(&self, word: u32) -> u32 {
        let low = self.0.len() as u32 - 1;
        choose(self.0[(word & low) as usize], word, low)
    }

    pub fn entries(&self) -> &[u32] {
        &self.0
    }
}

/// A slot's own outcome or its alias, given the entry that the word's `low` bits have picked.
#[inline(always)]
pub(super) fn choose(entry: u32, word: u32, low: u32) -> u32 {
    std::hint::select_unpredictable(entry as i32 > (word | low) as i32, word, entry) & low
}

/// For words of so many bits. The weights sum to the number of such words, and number a smaller power of two.
pub(super) fn entries(mut weights: Vec<u64>, bits: u32) -> Vec<u32> {
    let slots = weights.len();
    let full = (1 << bits) / slots as u64;
    let entry = |kept: u64, alias: usize| (kept * slots as u64) as u32 ^ 1 << (bits - 1) | alias as u32;
    let mut entries: Vec<u32> = (0..slots).map(|slot| entry(0, slot)).collect();
    let (mut light, mut heavy) = (Vec::with_capacity(slots), Vec::with_capacity(slots));
    for (slot, &weight) in weights.iter().enumerate() {
        if weight < full { light.push(slot) } else { heavy.push(slot) }
    }
    while let (Some(slot), Some(&donor)) = (light.pop(), heavy.last()) {
        entries[slot] = entry(weights[slot], donor);
        weights[donor] -= full - weights[slot];
        if weights[donor] < full {
            light.extend(heavy.pop());
        }
    }
    entries
}

/// Weights that sum to 2³². The running total is what is rounded, so that errors do not add up.
fn whole_weights(chances: &[f64]) -> Vec<u64> {
    let total: f64 = chances.iter().sum();
    let (mut sum, mut given) = (0.0, 0);
    let weight = |chance: &f64| {
        sum += chance;
        let due = (sum / total * (1_u64 << 32) as f64 + 0.5) as u64;
        due - std::mem::replace(&mut given, due)
    };
    chances.iter().map(weight).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of all 2³² words draw each outcome, found by bisection within each slot.
    fn words_for_each(alias: &Alias) -> Vec<u64> {
        let slots = alias.0.len() as u32;
        let mut words = vec![0; slots as usize];
        for slot in 0..slots {
            let draw = |step: u64| alias.draw((step as u32 * slots) ^ 1 << 31 | slot);
            let steps = (1 << 32) / u64::from(slots);
            let (mut own, mut end) = (0, steps);
            while own < end {
                let middle = own.midpoint(end);
                if draw(middle) == slot { own = middle + 1 } else { end = middle }
            }
            words[slot as usize] += own;
            words[draw(steps - 1) as usize] += steps - own;
        }
        words
    }

    #[test]
    fn every_chance_is_kept_to_32_bits() {
        let halving = Vec::from_iter((1..=60).map(|power| 0.5_f64.powi(power)));
        for chances in
            [&[1.0][..], &[0.0, 1.0, 0.0], &[0.25; 4], &[0.1, 0.0, 0.6, 0.3 - 1e-9, 1e-9], &halving]
        {
            for (outcome, words) in words_for_each(&Alias::new(chances)).into_iter().enumerate() {
                let due = chances.get(outcome).unwrap_or(&0.0) * 2_f64.powi(32);
                assert!((words as f64 - due).abs() <= 1.0 && (due > 0.0 || words == 0), "{chances:?}");
            }
        }
    }
}
