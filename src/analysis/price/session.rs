//! The worth of something that lasts a whole session, such as Luck, among things that work in every fight.
//!
//! A single duel would credit it with a full supply each time. Instead the supply is shared among the session's fights: each
//! takes what it needs of what is left. The ware keeps that share of its gain, as every use is taken to be worth the same.

use crate::{
    analysis::fighters::spread,
    engine::{
        batches::Trials,
        interpreter::{self, Method},
        program::Renewal,
        record::{self, Amount},
        rules::Supply,
    },
    error::Result,
    systems::Matchup,
};

/// These show how much of a supply a fight takes. That varies so little that the share is good to about 1%.
pub(crate) const FIGHTS_SAMPLED: u64 = 1500;

/// A supply that outlasts a fight, which the first fighter has with a ware and not without; and its place among theirs.
pub(super) fn added_supply(with: &Matchup, without: &Matchup) -> Option<(usize, Supply)> {
    let [with, without] = [with, without]
        .map(|each| each.rules.described().map_or(Vec::new(), |rules| record::supplies(rules, 0)));
    let is_added =
        |supply: &Supply| supply.renews > Renewal::Fight && without.iter().all(|own| own.name != supply.name);
    with.into_iter().enumerate().find(|(_, supply)| is_added(supply))
}

/// What the mean fight of a session uses of the ware's supply, over what a fight with a full supply uses.
pub(super) fn share(with: &Matchup, without: &Matchup, fights: usize) -> Result<f64> {
    let Some((nth, supply)) = added_supply(with, without) else { return Ok(1.0) };
    // Always the same dice, so that a price list that is otherwise exact does not move with the seed.
    let trials = Trials { seed: 1, count: FIGHTS_SAMPLED, advance: &|_| {} };
    let tally = interpreter::sample(with.rules.described()?, Method::Tables, trials)?.tally.to_floats();
    let needs = spread(&tally, 0, Amount::Spent(nth));
    let needs = Vec::from_iter(needs.iter().map(|(uses, count)| (uses as usize, count / tally.fights)));
    Ok(share_of(&needs, supply.start as usize, fights))
}

/// `needs` has the chance of each number of uses in a fight that starts with the whole `supply`.
fn share_of(needs: &[(usize, f64)], supply: usize, fights: usize) -> f64 {
    let most = supply.min(fights * needs.last().map_or(0, |&(uses, _)| uses));
    let mut used = vec![0.0; most + 1];
    used[0] = 1.0;
    for _ in 0..fights {
        let before = std::mem::replace(&mut used, vec![0.0; most + 1]);
        for (so_far, chance) in before.into_iter().enumerate() {
            needs.iter().for_each(|&(uses, share)| used[(so_far + uses).min(most)] += chance * share);
        }
    }
    let mean = |(uses, chance): (usize, f64)| uses as f64 * chance;
    let alone: f64 = needs.iter().copied().map(mean).sum();
    if alone > 0.0 {
        used.into_iter().enumerate().map(mean).sum::<f64>() / (fights as f64 * alone)
    } else {
        1.0
    }
}

#[cfg(test)]
mod tests {
    use super::share_of;

    #[test]
    fn a_supply_goes_as_far_as_the_fights_let_it() {
        // One use, wanted in half the fights, is made in seven sessions of three fights in eight.
        assert!((share_of(&[(0, 0.5), (1, 0.5)], 1, 3) - 0.875 / 1.5).abs() < 1e-12);
        assert_eq!(
            [share_of(&[(2, 1.0)], 2, 4), share_of(&[(2, 1.0)], 9, 4), share_of(&[(0, 1.0)], 1, 4)],
            [0.25, 1.0, 1.0]
        );
    }
}
