//! How the best builds found become the next foes.

use super::{Foe, Problem, picks::Picks, scoring::Scoring};
use crate::error::Result;

/// Every foe multiplies the work, so there are no more than this, and none with a smaller share.
const MOST_FOES: usize = 4;
const LEAST_SHARE: f64 = 0.03;
/// Enough to find the shares of a dozen builds to a small part of a percent.
const ITERATIONS: usize = 5_000;

/// The best build of each generation so far, and how they do against each other.
#[derive(Default)]
pub(super) struct Rivals {
    pub builds: Vec<Picks>,
    /// The score of each against each, less a half.
    leads: Vec<Vec<f64>>,
}

impl Rivals {
    /// False if it was among them already.
    pub fn admit(&mut self, problem: &Problem, picks: Picks, scoring: Scoring) -> Result<bool> {
        if self.builds.contains(&picks) {
            return Ok(false);
        }
        let earlier = Vec::from_iter(self.builds.iter());
        let scores = scoring.scores(problem, &earlier, &[Foe::of(problem, &picks)], &())?;
        let leads = Vec::from_iter(scores.iter().map(|score| score[0] - 0.5));
        self.leads.iter_mut().zip(&leads).for_each(|(row, &lead)| row.push(lead));
        self.leads.push(leads.iter().map(|lead| -lead).chain([0.0]).collect());
        self.builds.push(picks);
        Ok(true)
    }

    /// The mix of them that none of them beats. The latest alone would not do: where builds beat each other in a
    /// ring, the search would go round it for ever.
    pub fn strongest(&self, problem: &Problem) -> Vec<Foe> {
        let mut shares = Vec::from_iter(equilibrium(&self.leads).into_iter().enumerate());
        shares.sort_by(|one, other| other.1.total_cmp(&one.1));
        let foe = |(at, weight): (usize, f64)| {
            let mut foe = Foe { weight, ..Foe::of(problem, &self.builds[at]) };
            foe.sheet.name = format!("rival-{}", at + 1);
            foe
        };
        shares.into_iter().take(MOST_FOES).filter(|&(_, share)| share >= LEAST_SHARE).map(foe).collect()
    }
}

/// The shares in a Nash equilibrium of a symmetric zero-sum game, by regret matching (the "plus" kind).
fn equilibrium(leads: &[Vec<f64>]) -> Vec<f64> {
    let count = leads.len();
    let shares_of = |weights: &[f64]| {
        let total: f64 = weights.iter().sum();
        Vec::from_iter(
            weights.iter().map(|weight| if total > 0.0 { weight / total } else { 1.0 / count as f64 }),
        )
    };
    let (mut regrets, mut sums) = ([vec![0.0; count], vec![0.0; count]], vec![0.0; count]);
    for nth in 0..2 * ITERATIONS {
        // The two players take turns, which converges far sooner than moving together.
        let (mine, theirs) = (shares_of(&regrets[nth % 2]), shares_of(&regrets[1 - nth % 2]));
        let dot = |one: &[f64], other: &[f64]| one.iter().zip(other).map(|(a, b)| a * b).sum::<f64>();
        let gains = Vec::from_iter(leads.iter().map(|row| dot(row, &theirs)));
        let expected = dot(&mine, &gains);
        for at in 0..count {
            regrets[nth % 2][at] = (regrets[nth % 2][at] + gains[at] - expected).max(0.0);
            sums[at] += nth as f64 * theirs[at];
        }
    }
    shares_of(&sums)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ring_is_shared_out_and_the_beaten_get_nothing() {
        // In a ring of three, each share goes as the margin between the other two. The fourth loses to all.
        let leads =
            [[0.0, 0.1, -0.2, 0.1], [-0.1, 0.0, 0.3, 0.1], [0.2, -0.3, 0.0, 0.1], [-0.1, -0.1, -0.1, 0.0]];
        let shares = equilibrium(&leads.map(Vec::from));
        for (share, right) in shares.iter().zip([3.0 / 6.0, 2.0 / 6.0, 1.0 / 6.0, 0.0]) {
            assert!((share - right).abs() < 2e-3, "{shares:?}");
        }
        assert_eq!(equilibrium(&[vec![0.0]]), [1.0]);
    }
}
