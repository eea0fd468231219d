//! How prices are written.

use crate::{
    analysis::estimate::Estimate,
    systems::wares::{Kind, Scale},
};

/// How the prices of one kind are written.
#[derive(Clone)]
pub(crate) struct Money {
    pub unit: String,
    /// For a price that is asked, and for a fair one.
    pub decimals: [usize; 2],
}

impl Money {
    pub fn new(kind: &Kind, mut prices: impl Iterator<Item = f64>) -> Self {
        let asked = if prices.all(|price| price.fract() == 0.0) { 0 } else { 2 };
        Self { unit: kind.unit.clone(), decimals: [asked, asked.max((kind.scale == Scale::Linear).into())] }
    }

    /// "15 sp".
    pub fn asked(&self, price: f64) -> String {
        let unit = if price.abs() == 1.0 && self.unit == "points" { "point" } else { &self.unit };
        format!("{} {unit}", rounded(price, 2, f64::round))
    }

    /// "about 13 sp (8 to 23)". The range is rounded outwards.
    pub fn fair(&self, Estimate { value, low, high }: Estimate) -> String {
        // What is worth under one coin is not worth nothing.
        let decimals = if value.abs() < 1.0 { 2 } else { self.decimals[1] };
        // More than three figures would claim too much.
        let to = |price: f64, round| match libm::log10(price.abs()).floor() {
            power @ 2.0.. => {
                rounded(price / libm::pow(10.0, power - 2.0), 0, round) * libm::pow(10.0, power - 2.0)
            }
            1.0.. => rounded(price, decimals.min(1), round),
            _ => rounded(price, decimals, round),
        };
        let range = format!(" ({} to {})", to(low, f64::floor), to(high, f64::ceil));
        format!("about {} {}{}", to(value, f64::round), self.unit, if low < high { &range } else { "" })
    }

    /// "about 13 sp".
    pub fn about(&self, price: f64) -> String {
        self.fair(Estimate::exact(price))
    }
}

pub(crate) fn rounded(value: f64, decimals: usize, round: fn(f64) -> f64) -> f64 {
    let scale = 10_f64.powi(decimals as i32);
    // Adding zero turns -0 into 0.
    round(value * scale) / scale + 0.0
}
