//! Which prices of one kind to change, and to what. No duel is played here.

use std::collections::BTreeSet;

use super::{
    proposal::{Proposal, key},
    stats,
};
use crate::{
    analysis::price::{Measurements, Rates},
    systems::wares::Scale,
};

/// The round price that is nearest to a ware's fair one.
pub(super) fn target(rates: &Rates, at: usize) -> Option<f64> {
    let question = rates.measured.question;
    let (ware, fair) = (&question.wares[at], rates.fair(at)?);
    let (lot, price) = (ware.tag.as_ref()?.lot, ware.price?);
    match question.kind.scale {
        Scale::Logarithmic => (fair > 0.0).then(|| round_price(fair / lot) * lot),
        Scale::Linear => {
            // What costs goes on costing, what pays goes on paying, and each level comes to more than the last.
            let sign = if price < 0.0 { -1.0 } else { 1.0 };
            let level = |other: usize| {
                let is_a_level =
                    question.wares.get(other).is_some_and(|its| its.listed && its.entry == ware.entry);
                is_a_level.then(|| rates.prices[other])?.map(f64::abs)
            };
            let least = at.checked_sub(1).and_then(level).unwrap_or(0.0) + 1.0;
            let most = level(at + 1).map_or(f64::INFINITY, |next| next - 1.0);
            Some(sign * (sign * fair).round().min(most).max(least))
        }
    }
}

/// A price that a rulebook would print: 3, 12, 35 or 800, but not 37 or 812.
fn round_price(price: f64) -> f64 {
    const DIGITS: [u32; 15] = [10, 12, 15, 20, 25, 30, 35, 40, 45, 50, 60, 70, 80, 90, 100];
    let price = price.max(0.01);
    let power = libm::log10(price).floor() as i32;
    let digits = DIGITS.into_iter().filter(|digits| power > 0 || digits % 10 == 0);
    // Through text, so that 0.3 is the number that is written so.
    let prices =
        digits.map(|digits| format!("{digits}e{}", power - 1).parse::<f64>().expect("it is a number"));
    let distance = |round: &f64| libm::log(round / price).abs();
    prices.min_by(|one, other| distance(one).total_cmp(&distance(other))).expect("there are digits")
}

/// Moves the worst price to the fair one and looks again, since each move shifts the going rate a little; and then
/// takes back each move that the later ones made needless. Gives a price for every ware.
pub(super) fn settle(measured: &Measurements, proposal: &mut Proposal) -> Vec<Option<f64>> {
    let question = measured.question;
    let mut rates = measured.rates();
    let open = Vec::from_iter(question.listed().filter(|&at| {
        let waits_for_stats =
            stats::is_beyond_price(&rates, at) && !proposal.hopeless.contains(&key(question, at));
        proposal.may_reprice(question, at) && !waits_for_stats
    }));
    let mut moved = BTreeSet::from_iter(
        open.iter().copied().filter(|&at| proposal.moved.contains_key(&key(question, at))),
    );
    rates = follow(measured, rates.prices, &moved);

    let size = |rates: &Rates, at: usize| rates.miss(at).map_or(0.0, f64::abs);
    loop {
        let is_curable =
            |at: &usize| target(&rates, *at).is_some_and(|price| Some(price) != rates.prices[*at]);
        let off = open.iter().copied().filter(|at| !moved.contains(at) && rates.ground(*at).is_off());
        let worst =
            off.filter(is_curable).max_by(|&one, &other| size(&rates, one).total_cmp(&size(&rates, other)));
        let Some(worst) = worst else { break };
        moved.insert(worst);
        rates = follow(measured, rates.prices, &moved);
    }

    let faults =
        |rates: &Rates| BTreeSet::from_iter((0..rates.prices.len()).filter(|&at| rates.ground(at).is_off()));
    for at in moved.clone() {
        let first = proposal.first_price(question, at);
        let is_for_the_kits = proposal.moved.get(&key(question, at)).is_some_and(Option::is_some);
        let is_far =
            first.zip(rates.fair(at)).is_some_and(|(first, fair)| rates.miss_of(first, fair).abs() > 2.0);
        if is_for_the_kits || is_far {
            continue;
        }
        let (mut prices, mut fewer) = (rates.prices.clone(), moved.clone());
        prices[at] = first;
        fewer.remove(&at);
        let other = follow(measured, prices, &fewer);
        if !other.ground(at).is_off() && faults(&other).is_subset(&faults(&rates)) {
            (rates, moved) = (other, fewer);
            proposal.moved.remove(&key(question, at));
        }
    }
    moved.into_iter().for_each(|at| _ = proposal.moved.entry(key(question, at)).or_insert(None));
    rates.prices
}

/// Puts each of the `moved` at its target, until the targets stand still.
fn follow<'a>(measured: &'a Measurements, prices: Vec<Option<f64>>, moved: &BTreeSet<usize>) -> Rates<'a> {
    const MOST_ROUNDS: usize = 12;
    let mut rates = measured.rates_at(prices);
    for _ in 0..MOST_ROUNDS {
        let mut prices = rates.prices.clone();
        moved.iter().for_each(|&at| prices[at] = target(&rates, at).or(prices[at]));
        if prices == rates.prices {
            break;
        }
        rates = measured.rates_at(prices);
    }
    rates
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prices_are_rounded_as_a_rulebook_would() {
        let rounded = [0.0001, 0.31, 1.4, 1.5, 9.7, 13.0, 37.0, 156.0, 812.0, 9700.0].map(round_price);
        assert_eq!(rounded, [0.01, 0.3, 1.0, 2.0, 10.0, 12.0, 35.0, 150.0, 800.0, 10_000.0]);
    }
}
