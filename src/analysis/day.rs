//! How does a party get through a day?

use super::{
    duel::{Duel, Side},
    estimate::{Estimate, MeanAndSpread},
    fighters::Fighter,
    settings::{Engine, Progress, Settings},
};
use crate::{
    engine::{
        batches::Trials,
        day::{self, DayTally, Onset},
        histogram::Histogram,
        interpreter::Method,
        rolled::Playable,
    },
    error::{Error, Result},
    systems::Matchup,
};

/// A day takes the time of several party fights.
const USUAL_DAYS: u64 = 100_000;

/// How a day turns out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Day {
    /// [`Engine::Simulate`] or [`Engine::Dice`].
    pub engine: Engine,
    /// The same seed gives the same answer.
    pub seed: u64,
    /// The days that were played.
    pub trials: u64,
    /// How often the party wins every fight.
    pub win_rate: Estimate,
    /// How often a day ends in a fight that is drawn.
    pub draw_rate: Estimate,
    /// How often any of the party falls.
    pub fall_rate: Estimate,
    /// How often any of the party dies.
    pub death_rate: Estimate,
    /// The mean rounds of all a day's fights together.
    pub rounds: Estimate,
    /// The party, over the whole day.
    pub fighters: Vec<Fighter>,
    /// In their order.
    pub fights: Vec<DayFight>,
    /// The party after each step, rests included; none if no day got through it.
    pub(crate) states: Vec<Option<State>>,
}

/// One fight of a day.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DayFight {
    /// The foes, as in "ogre + 2 × wolf".
    pub name: String,
    /// How often the party wins this fight and all before it.
    pub win_rate: Estimate,
    /// How often the day ends here.
    pub end_rate: Estimate,
    /// Of the days that get this far; none if none did.
    pub when_reached: Option<Reached>,
}

/// How a fight turns out when the party gets to it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reached {
    /// How often the party wins.
    pub win_rate: Estimate,
    /// How often it is a draw.
    pub draw_rate: Estimate,
    /// How often any of the party falls in it.
    pub fall_rate: Estimate,
    /// Its mean length.
    pub rounds: Estimate,
    /// The party's fighters, then the foes.
    pub fighters: [Vec<Fighter>; 2],
}

/// How the party stands, in the days that go on.
#[derive(Clone, Debug)]
pub(crate) struct State {
    pub wounds: Vec<Spread>,
    pub party_wounds: Spread,
    /// What is left of each of the day's stores.
    pub stores: Vec<Spread>,
}

/// A mean, and the values between which eight days in ten or more lie.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spread {
    pub mean: f64,
    pub ends: [f64; 2],
}

impl Spread {
    pub fn fixed(value: u32) -> Self {
        Self { mean: value.into(), ends: [value.into(); 2] }
    }

    fn of(days: &Histogram<u64>) -> Option<Self> {
        let days = days.to_floats();
        Some(Self {
            mean: MeanAndSpread::of(&days)?.mean,
            ends: [0.1, 0.9].map(|share| days.quantile(share) as f64),
        })
    }
}

pub(crate) fn day(matchup: &Matchup, settings: &Settings, progress: &dyn Progress) -> Result<Day> {
    let plan = matchup.rules.day().expect("only a day is asked about");
    let trials = if settings.may_take_fewer { settings.trials.min(USUAL_DAYS) } else { settings.trials };
    let settings = Settings { trials, ..*settings };
    let tally = play(plan, Onset::Morning, &settings, progress)?;
    let whole = Duel::of_tally(&matchup.rules, &matchup.sides, &settings, &tally.whole);
    let rate = |days: u64| Estimate::rate(days as f64, trials as f64);
    let steps = || plan.steps.iter().zip(&tally.steps);
    let fights = steps().filter(|(step, _)| step.is_fight()).map(|(step, tally)| {
        let (played, won) = (tally.fight.fights, tally.fight.sides[0].wins_by_round.total());
        let reached = || {
            let rules = Playable::Described(step.stage.rules.clone());
            let duel = Duel::of_tally(&rules, &matchup.sides, &settings, &tally.fight);
            let Side { win_rate, fall_rate, .. } = duel.sides[0];
            let fighters = duel.sides.map(|side| side.fighters);
            Reached { win_rate, draw_rate: duel.draw_rate, fall_rate, rounds: duel.rounds, fighters }
        };
        let name = step.stage.name.clone();
        DayFight {
            name,
            win_rate: rate(won),
            end_rate: rate(played - won),
            when_reached: (played > 0).then(reached),
        }
    });
    let states = tally.steps.iter().map(|tally| {
        Some(State {
            party_wounds: Spread::of(&tally.party_wounds)?,
            wounds: tally.wounds.iter().map(Spread::of).collect::<Option<_>>()?,
            stores: tally.stores.iter().map(Spread::of).collect::<Option<_>>()?,
        })
    });
    let [Side { win_rate, fall_rate, death_rate, fighters, .. }, _] = whole.sides;
    Ok(Day {
        engine: whole.engine,
        seed: settings.seed,
        draw_rate: whole.draw_rate,
        rounds: whole.rounds,
        fights: fights.collect(),
        states: states.collect(),
        trials,
        win_rate,
        fall_rate,
        death_rate,
        fighters,
    })
}

pub(super) fn play(
    day: &day::Day,
    onset: Onset,
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<DayTally> {
    let method = method(settings)?;
    progress.start(settings.trials);
    let trials =
        Trials { seed: settings.seed, count: settings.trials, advance: &|days| progress.advance(days) };
    day.sample(method, onset, trials)
}

pub(super) fn method(settings: &Settings) -> Result<Method> {
    settings.validate()?;
    match settings.engine {
        Engine::Exact => Err(Error::new("a day has too many states for an exact answer")
            .advise("use `--engine simulate`, or `--engine auto` to be exact wherever that is quick")),
        Engine::Dice => Ok(Method::Dice),
        _ => Ok(Method::Tables),
    }
}
