//! Who beats whom?

mod field;
mod ranking;

pub(crate) use field::Field;

use super::{
    estimate::Estimate,
    scores::{Outcome, ROUNDING, in_parallel},
    settings::{Engine, Progress, Settings},
};
use crate::error::Result;

/// How many rings are kept, of however many there are.
const MOST_CYCLES: usize = 10;

/// Entrants are known by their place in [`Self::standings`].
pub(crate) struct Tournament {
    pub engine: Engine,
    /// The strongest first.
    pub standings: Vec<Standing>,
    /// Rings in which each beats the next and the last beats the first, the most marked first.
    pub cycles: Vec<Vec<usize>>,
    pub cycle_count: usize,
    /// The pairing that the strengths foretell worst, with the score that they foretell for its first entrant.
    pub surprise: ([usize; 2], f64),
    results: Results,
}

pub(crate) struct Standing {
    pub name: String,
    /// One more than the number whose mean score is clearly higher, so equals share a rank.
    pub rank: usize,
    /// On a Bradley–Terry scale: the difference of two is the log odds of the one beating the other.
    pub strength: f64,
    /// Wins plus half the draws, averaged over all the others.
    pub score: Estimate,
    /// How many of the others it clearly beats.
    pub beats: usize,
    /// Against how many foes, itself included, no entrant clearly does better.
    pub best_against: usize,
    /// Its place in the field.
    entrant: usize,
}

/// How a pairing came out for one of the two. There can be 180,000, so no more is kept.
#[derive(Clone, Copy)]
struct Pairing {
    engine: Engine,
    /// Wins plus half the draws.
    score: Estimate,
    draw_rate: Estimate,
}

/// Each pairing, by places in the field.
struct Results {
    pairs: Vec<[usize; 2]>,
    pairings: Vec<Pairing>,
}

impl Results {
    fn play(field: &Field, settings: &Settings, progress: &dyn Progress) -> Result<Self> {
        let pairs = field.pairs();
        let pairings = in_parallel(pairs.len(), progress, |nth| {
            let matchup = field.matchup(pairs[nth])?;
            let outcome = Outcome::of(&matchup, settings).map_err(|error| error.within(&matchup.name))?;
            Ok(Pairing { engine: outcome.engine, score: outcome.score, draw_rate: outcome.draw_rate })
        })?;
        Ok(Self { pairs, pairings })
    }

    fn pairing(&self, one: usize, other: usize) -> Pairing {
        let (earlier, later) = (one.min(other), one.max(other));
        let at = later * (later - 1) / 2 + earlier;
        let found = self.pairings[at];
        if self.pairs[at][0] == one { found } else { Pairing { score: found.score.complement(), ..found } }
    }

    /// A mirror match is even, so it is not played.
    fn score(&self, one: usize, other: usize) -> Estimate {
        if one == other { Estimate::exact(0.5) } else { self.pairing(one, other).score }
    }

    fn is_clearly_over(&self, one: Estimate, other: Estimate) -> bool {
        one.minus(other).among(self.pairs.len()).low > 0.0
    }
}

pub(crate) fn tournament(field: &Field, settings: &Settings, progress: &dyn Progress) -> Result<Tournament> {
    let results = Results::play(field, settings, progress)?;
    let count = field.entrants.len();

    let strengths = ranking::strengths(count, |one, other| results.score(one, other).value);
    let mut standings = Vec::from_iter((0..count).map(|entrant| {
        let others = (0..count).filter(|&other| other != entrant);
        Standing {
            name: field.entrants[entrant].name.clone(),
            rank: 1,
            strength: strengths[entrant],
            score: Estimate::average(others.map(|other| results.score(entrant, other))),
            beats: 0,
            best_against: 0,
            entrant,
        }
    }));
    // With everyone meeting everyone, the order of the strengths is that of the mean scores.
    let means = Vec::from_iter(standings.iter().map(|standing| standing.score));
    for standing in &mut standings {
        standing.rank += means.iter().filter(|&&mean| results.is_clearly_over(mean, standing.score)).count();
    }
    standings.sort_by_cached_key(|standing| {
        (standing.rank, means.iter().filter(|mean| mean.value > standing.score.value + ROUNDING).count())
    });

    let order = Vec::from_iter(standings.iter().map(|standing| standing.entrant));
    let score = |one: usize, other: usize| results.score(order[one], order[other]);
    let wins = |one, other| results.is_clearly_over(score(one, other), Estimate::exact(0.5));
    let beats =
        Vec::from_iter((0..count).map(|one| Vec::from_iter((0..count).map(|other| wins(one, other)))));
    for (standing, foes) in standings.iter_mut().zip(&beats) {
        standing.beats = foes.iter().filter(|&&is_beaten| is_beaten).count();
    }
    for foe in 0..count {
        let best = (0..count).map(|one| score(one, foe)).max_by(|a, b| a.value.total_cmp(&b.value));
        for (one, standing) in standings.iter_mut().enumerate() {
            standing.best_against +=
                usize::from(!best.is_some_and(|best| results.is_clearly_over(best, score(one, foe))));
        }
    }

    let (mut cycles, mut cycle_count) = (Vec::<(f64, Vec<usize>)>::new(), 0);
    for ring in ranking::cycles(&beats) {
        let weakest = links(&ring).map(|[one, next]| score(one, next).value).fold(1.0, f64::min);
        cycles.insert(cycles.partition_point(|kept| kept.0 >= weakest), (weakest, ring));
        cycles.truncate(MOST_CYCLES);
        cycle_count += 1;
    }
    let foretold =
        |[one, other]: [usize; 2]| 1.0 / (1.0 + libm::exp(strengths[order[other]] - strengths[order[one]]));
    let miss = |pair: [usize; 2]| (foretold(pair) - score(pair[0], pair[1]).value).abs();
    let worst =
        pairings(count).fold([0, 1], |worst, pair| if miss(pair) > miss(worst) { pair } else { worst });
    Ok(Tournament {
        engine: Engine::of_all(results.pairings.iter().map(|pairing| pairing.engine)),
        cycles: cycles.into_iter().map(|(_, ring)| ring).collect(),
        cycle_count,
        surprise: (worst, foretold(worst)),
        standings,
        results,
    })
}

/// Each of a ring with the one that it beats.
pub(crate) fn links(ring: &[usize]) -> impl Iterator<Item = [usize; 2]> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&one, &next)| [one, next])
}

/// Every two of `count` once, the earlier first.
pub(crate) fn pairings(count: usize) -> impl Iterator<Item = [usize; 2]> + Clone {
    (0..count).flat_map(move |one| (one + 1..count).map(move |other| [one, other]))
}

impl Tournament {
    pub fn draw_rate(&self, one: usize, other: usize) -> Estimate {
        self.results.pairing(self.standings[one].entrant, self.standings[other].entrant).draw_rate
    }

    /// The wins plus half the draws of `one` against `other`, who may be the same.
    pub fn score(&self, one: usize, other: usize) -> Estimate {
        self.results.score(self.standings[one].entrant, self.standings[other].entrant)
    }
}
