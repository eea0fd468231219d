//! The fights behind some figures, each played once however many figures need it.

use std::{hash::Hasher, sync::Arc};

use fnv::FnvHasher;
use indexmap::IndexMap;
use serde_json::json;

use super::confidence::Scatter;
use crate::{
    analysis::{
        duel::Duel,
        estimate::{Estimate, MeanAndSpread},
        measure::{Own, measured},
        scores::{Measure, Metric, Outcome},
        settings::{Engine, Settings},
        tournament::Field,
    },
    error::Result,
    systems::{
        Matchup, Member, Scenario, Setup, Sheet,
        day::{Contest, StepSetup},
    },
};

/// One metric, summed over some fights with a weight for each.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Figure {
    pub metric: Metric,
    /// No two are of the same fight.
    pub terms: Vec<Term>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Term {
    /// A place in [`Bouts`].
    pub bout: usize,
    /// Whose wins and deaths count.
    pub side: usize,
    pub weight: f64,
}

impl Figure {
    /// With its 95% interval, from the outcome of each bout.
    pub fn estimate(&self, outcomes: &[Outcome]) -> Estimate {
        let parts = |sign: f64| {
            let terms = self.terms.iter().filter(move |term| term.weight * sign > 0.0);
            let part = |term: &Term| {
                let outcome = outcomes[term.bout];
                if term.side == 0 { outcome } else { outcome.reversed() }.get(self.metric)
            };
            Vec::from_iter(terms.map(part))
        };
        // A figure is the mean of some fights, or one such mean less another.
        match [parts(1.0), parts(-1.0)].map(|parts| (!parts.is_empty()).then(|| Estimate::average(parts))) {
            [Some(more), Some(less)] => more.minus(less),
            [more, _] => more.unwrap_or(Estimate::exact(0.0)),
        }
    }
}

#[derive(Default)]
pub(crate) struct Bouts<'a>(IndexMap<Key, (&'a Scenario, Bout)>);

/// Tells one fight from another.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    file: usize,
    /// Who fights and how they meet. The fight's dice follow from this.
    label: String,
    /// Fingerprints of the sheets of two entrants, since two tournaments can give one name to different sheets.
    sheets: Option<[u64; 2]>,
    /// A fighter's figure, which is played for apart from the sides'.
    own: Option<String>,
}

enum Bout {
    Contest(Contest, Measure),
    /// Two places among a tournament's entrants, whose sheets are not copied for each of their many duels.
    Pairing(Arc<[Sheet]>, [usize; 2]),
}

impl<'a> Bouts<'a> {
    /// The place of the fight or the day, which is that of its like if there is one.
    pub fn add(&mut self, file: usize, scenario: &'a Scenario, contest: Contest, measure: &Measure) -> usize {
        let label = match &contest {
            Contest::Fight(setup) => label(setup),
            Contest::Day(day) => {
                let steps = day.steps.iter().map(|step| match step {
                    StepSetup::Fight(setup) => label(setup),
                    StepSetup::Rest(rest) => rest.kind.to_string(),
                });
                json!(Vec::from_iter(steps)).to_string()
            }
        };
        let key = Key { file, label, sheets: None, own: measure.of_a_fighter() };
        self.0.insert_full(key, (scenario, Bout::Contest(contest, measure.clone()))).0
    }

    /// Each entrant's name, and its metric averaged over all the others.
    pub fn add_field(
        &mut self,
        file: usize,
        scenario: &'a Scenario,
        field: &Field,
        metric: Metric,
    ) -> Vec<(String, Figure)> {
        let entrants = Arc::<[Sheet]>::from(&field.entrants[..]);
        let sheets = Vec::from_iter(entrants.iter().map(|sheet| hash(&[sheet.node.to_string().as_bytes()])));
        let mut figures = vec![Figure { metric, terms: Vec::new() }; entrants.len()];
        for pair in field.pairs() {
            let label = json!(pair.map(|entrant| &entrants[entrant].name)).to_string();
            let key = Key { file, label, sheets: Some(pair.map(|entrant| sheets[entrant])), own: None };
            let (bout, _) = self.0.insert_full(key, (scenario, Bout::Pairing(entrants.clone(), pair)));
            for (side, entrant) in pair.into_iter().enumerate() {
                figures[entrant].terms.push(Term { bout, side, weight: 1.0 / (entrants.len() - 1) as f64 });
            }
        }
        entrants.iter().map(|sheet| sheet.name.clone()).zip(figures).collect()
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn outcome(&self, bout: usize, settings: &Settings) -> Result<Outcome> {
        self.measure(bout, settings).map(|(.., outcome)| outcome)
    }

    /// Plays one batch. Each batch of each fight has dice of its own, whatever else is checked.
    pub(super) fn play(&self, bout: usize, batch: u64, settings: &Settings) -> Result<Played> {
        let (key, _) = self.0.get_index(bout).expect("the bout was added");
        let seed = seed(settings.seed, batch, &key.label);
        let (matchup, duel, own, outcome) = self.measure(bout, &Settings { seed, ..*settings })?;
        let exact = (duel.engine == Engine::Exact).then_some(outcome);
        Ok(Played { exact, ..Played::of(&duel, own, matchup.rules.round_limit()) })
    }

    fn measure(&self, bout: usize, settings: &Settings) -> Result<(Matchup, Duel, Option<Own>, Outcome)> {
        let (matchup, measure) = match &self.0[bout] {
            (scenario, Bout::Contest(contest, measure)) => {
                (scenario.prepare_contest(None, contest)?, measure)
            }
            (scenario, Bout::Pairing(entrants, [first, second])) => (
                scenario.prepare(None, &Setup::duel(&entrants[*first], &entrants[*second]))?,
                &Measure::default(),
            ),
        };
        let (duel, own) =
            measured(&matchup, measure, settings).map_err(|error| error.within(&matchup.name))?;
        let outcome = Outcome::from(&duel).with(measure, own);
        Ok((matchup, duel, own, outcome))
    }
}

fn label(setup: &Setup) -> String {
    let member = |member: &Member| (member.sheet.name.clone(), member.count, member.surprised);
    let sides = setup.sides.each_ref().map(|side| Vec::from_iter(side.iter().map(member)));
    let targeting = setup.targeting.map(|targeting| targeting.map(|targeting| targeting as u8));
    let mut label = json!([sides, setup.distance, targeting]).to_string();
    for (at, member) in setup.sides.iter().flatten().enumerate() {
        label.extend(member.sheet.node.get("wounds").map(|wounds| format!(" {at} has {wounds}")));
    }
    label
}

fn seed(of_run: u64, batch: u64, label: &str) -> u64 {
    hash(&[&of_run.to_le_bytes(), &batch.to_le_bytes(), label.as_bytes()])
}

/// FNV-1a of plain bytes. The standard hasher, and the bytes that `Hash` feeds one, may change with any Rust release.
fn hash(parts: &[&[u8]]) -> u64 {
    let mut hasher = FnvHasher::default();
    parts.iter().for_each(|part| hasher.write(part));
    hasher.finish()
}

/// Sums over the trials of one fight so far. An exact answer counts as one trial.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Played {
    /// None when sampled.
    pub exact: Option<Outcome>,
    pub trials: f64,
    pub wins: [f64; 2],
    pub deaths: [f64; 2],
    pub falls: [f64; 2],
    pub draws: f64,
    pub rounds: f64,
    pub squared_rounds: f64,
    pub round_limit: f64,
    /// Of one fighter's figure, if the fight was played for one.
    pub own: Option<Sums>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sums {
    /// The trials that have the figure.
    count: f64,
    sum: f64,
    squares: f64,
    /// The most that it could be. The least is 0.
    most: f64,
}

impl Played {
    fn of(duel: &Duel, own: Option<Own>, round_limit: u32) -> Self {
        let tally = &duel.tally;
        let wins = tally.sides.iter().flat_map(|side| side.wins_by_round.iter());
        let lengths = Vec::from_iter(wins.chain(tally.draws_by_round(round_limit).iter()));
        let sum = |power| lengths.iter().map(|&(round, fights)| (round as f64).powi(power) * fights).sum();
        Self {
            exact: None,
            own: own.map(|Own { moments: MeanAndSpread { count, mean, variance, .. }, bounds, .. }| Sums {
                count,
                sum: count * mean,
                squares: count * (variance + mean * mean),
                most: bounds[1],
            }),
            falls: tally.sides.each_ref().map(|side| side.falls),
            trials: tally.fights,
            wins: tally.sides.each_ref().map(|side| side.wins_by_round.total()),
            deaths: tally.sides.each_ref().map(|side| side.deaths),
            draws: tally.draws,
            rounds: sum(1),
            squared_rounds: sum(2),
            round_limit: round_limit.into(),
        }
    }

    pub fn and(self, earlier: Self) -> Self {
        Self {
            trials: self.trials + earlier.trials,
            wins: [0, 1].map(|side| self.wins[side] + earlier.wins[side]),
            deaths: [0, 1].map(|side| self.deaths[side] + earlier.deaths[side]),
            falls: [0, 1].map(|side| self.falls[side] + earlier.falls[side]),
            own: self.own.map(|own| {
                let Sums { count, sum, squares, most } = earlier.own.unwrap_or_default();
                Sums {
                    count: own.count + count,
                    sum: own.sum + sum,
                    squares: own.squares + squares,
                    most: own.most.max(most),
                }
            }),
            draws: self.draws + earlier.draws,
            rounds: self.rounds + earlier.rounds,
            squared_rounds: self.squared_rounds + earlier.squared_rounds,
            ..self
        }
    }

    /// What a term adds to its figure, between the least and the most that it could; and if sampled, how it varies.
    pub fn share(&self, metric: Metric, term: Term) -> (Estimate, Option<Scatter>) {
        let rate = |count: f64| (count, count, [0.0, 1.0]);
        let (sum, squares, ends) = match (self.own, metric) {
            (Some(own), _) => (own.sum, own.squares, [0.0, own.most]),
            (_, Metric::WinRate) => rate(self.wins[term.side]),
            (_, Metric::DeathRate) => rate(self.deaths[term.side]),
            (_, Metric::FallRate) => rate(self.falls[term.side]),
            (_, Metric::DrawRate) => rate(self.draws),
            _ => (self.rounds, self.squared_rounds, [1.0, self.round_limit]),
        };
        let count = self.own.map_or(self.trials, |own| own.count);
        let mean = (sum / count).clamp(ends[0], ends[1]);
        if self.exact.is_some() {
            return (Estimate::exact(term.weight * mean), None);
        }
        // A figure that only some trials have moves that much further with each of them.
        let rarity = self.trials / count;
        let deviation = (rarity * (squares - sum * mean).max(0.0) / (count - 1.0).max(1.0)).sqrt();
        let [one, other] = ends.map(|end| term.weight * end);
        (
            Estimate { value: term.weight * mean, low: one.min(other), high: one.max(other) },
            Some(Scatter { deviation: term.weight.abs() * deviation, span: rarity * (one - other).abs() }),
        )
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_seed_of_a_batch_is_the_same_whatever_compiled_it() {
        // From the definition of FNV-1a, worked apart from this code.
        assert_eq!(super::seed(7, 2, r#"["a","b"]"#), 0x7be0_fd41_0138_88ef);
    }
}
