//! The chance of each number of wounds that a hit deals.

use std::sync::OnceLock;

use super::{
    alias::Alias,
    convolution::{MARGIN, Weights},
    quantities::Wounds,
    rules::Damage,
};

#[derive(Debug)]
pub(crate) struct DamageTable {
    least: u32,
    /// From `least` up, between two margins of zeros.
    padded: Vec<f64>,
    reversed: Vec<f64>,
    at_least: Vec<f64>,
    mean: f64,
    alias: OnceLock<Alias>,
}

impl DamageTable {
    /// Of a hit that deals one of several damages, each with its share of all hits.
    pub fn new(mix: &[(&Damage, f64)]) -> Self {
        let rolled =
            Vec::from_iter(mix.iter().map(|&(damage, share)| (damage, damage.roll.distribution(), share)));
        let (least, most) = rolled.iter().fold((u32::MAX, 0), |(least, most), (damage, totals, _)| {
            (least.min(damage.wounds(totals.min()).0), most.max(damage.wounds(totals.max()).0))
        });
        let mut at_least = vec![0.0; (most - least) as usize + 1];
        for (damage, totals, share) in &rolled {
            for (total, chance) in totals.iter() {
                at_least[(damage.wounds(total).0 - least) as usize] += share * chance;
            }
        }
        let padded = [&[0.0; MARGIN], &at_least[..], &[0.0; MARGIN]].concat();
        for place in (1..at_least.len()).rev() {
            at_least[place - 1] += at_least[place];
        }
        at_least[0] = 1.0;
        let mean = f64::from(least) + at_least[1..].iter().sum::<f64>();
        let reversed = padded.iter().rev().copied().collect();
        Self { least, padded, reversed, at_least, mean, alias: OnceLock::new() }
    }

    pub fn least(&self) -> usize {
        self.least as usize
    }

    pub fn most(&self) -> usize {
        self.least() + self.at_least.len() - 1
    }

    /// From the wounds before a hit to those after it.
    pub(super) fn forward(&self) -> Weights<'_> {
        Weights { padded: &self.padded, first: self.least() as isize }
    }

    pub(super) fn backward(&self) -> Weights<'_> {
        Weights { padded: &self.reversed, first: -(self.most() as isize) }
    }

    fn chances(&self) -> &[f64] {
        &self.padded[MARGIN..][..self.at_least.len()]
    }

    /// Each number of wounds with its chance, ascending.
    pub fn iter(&self) -> impl Iterator<Item = (usize, f64)> {
        (self.least()..).zip(self.chances().iter().copied())
    }

    pub fn mean(&self) -> f64 {
        self.mean
    }

    #[inline]
    pub fn at_least(&self, wounds: usize) -> f64 {
        self.at_least.get(wounds.saturating_sub(self.least())).copied().unwrap_or(0.0)
    }

    /// Draws how many more wounds than the least a hit deals.
    #[inline]
    pub fn above_least(&self) -> &Alias {
        self.alias.get_or_init(|| Alias::new(self.chances()))
    }

    #[inline]
    pub fn draw(&self, word: u32) -> Wounds {
        Wounds(self.least + self.above_least().draw(word))
    }
}
