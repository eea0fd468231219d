//! One fighter's figure, as checks, sweeps and `tune` ask for it.

use super::{
    duel::{Duel, duel},
    estimate::{Estimate, MeanAndSpread},
    fighters::{bounds, spread, supplies},
    settings::{Engine, Settings},
};
use crate::{
    engine::{histogram::Histogram, record::Amount},
    error::{Error, Result},
    scenario::{
        metric::{Measure, Metric},
        names,
    },
    systems::Matchup,
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Own {
    pub estimate: Estimate,
    /// Of the trials that have the figure; of an exact one, just its value.
    pub moments: MeanAndSpread,
    /// The least and the most that it could be.
    pub bounds: [f64; 2],
}

/// The fighter's place in the roster, and the amount if it is one. None if the measure is a side's.
pub(crate) fn find(matchup: &Matchup, measure: &Measure) -> Result<Option<(usize, Option<Amount>)>> {
    let Some(of) = &measure.of else { return Ok(None) };
    let place = |kind: &str, name: &str, known: Vec<String>| {
        let known = known.iter().map(String::as_str);
        names::position(name, known.clone()).ok_or_else(|| names::unknown(kind, name, known).at(&of.place))
    };
    let fighter =
        |name| place("fighter", name, matchup.rules.roster().iter().map(|each| each.name.clone()).collect());
    let amount = match measure.metric {
        Metric::DamageDealt => Some(Amount::DamageDealt),
        Metric::DamageTaken => Some(Amount::DamageTaken),
        Metric::HealingReceived => Some(Amount::HealingReceived),
        Metric::HealingGiven => Some(Amount::HealingGiven),
        Metric::Spent => {
            let (name, supply) = of.rsplit_once('.').ok_or_else(|| {
                Error::new("this does not say what is spent")
                    .advise("add it, as in astrid.luck")
                    .at(&of.place)
            })?;
            let who = fighter(name)?;
            let known = supplies(&matchup.rules, who).into_iter().map(|(name, _)| name).collect();
            return Ok(Some((who, Some(Amount::Spent(place("supply", supply, known)?)))));
        }
        _ => None,
    };
    Ok(Some((fighter(of)?, amount)))
}

/// Plays a match-up, by an engine that counts what is asked for.
pub(crate) fn measured(
    matchup: &Matchup,
    measure: &Measure,
    settings: &Settings,
) -> Result<(Duel, Option<Own>)> {
    let Some((who, amount)) = find(matchup, measure)? else {
        return Ok((duel(matchup, settings, &())?, None));
    };
    let is_in_status = matches!(amount, Some(Amount::Spent(nth)) if supplies(&matchup.rules, who)[nth].1);
    let needs_dice = is_in_status && matchup.rules.roster().len() == 2;
    if needs_dice && settings.engine == Engine::Exact {
        return Err(
            Error::new("the exact engine does not count what is spent of this").advise("use `--engine auto`")
        );
    }
    let by_dice = Settings { engine: Engine::Dice, ..*settings };
    let mut played = duel(matchup, if needs_dice { &by_dice } else { settings }, &())?;
    // A check needs the spread of an amount, which the kernels do not count.
    if amount.is_some() && played.has_only_means && played.engine != Engine::Exact {
        played = duel(matchup, &by_dice, &())?;
    }
    let own = own(&played, matchup, measure.metric, who, amount)?;
    Ok((played, Some(own)))
}

fn own(duel: &Duel, matchup: &Matchup, metric: Metric, who: usize, amount: Option<Amount>) -> Result<Own> {
    let fighter = duel.sides.iter().flat_map(|side| &side.fighters).nth(who).expect("everyone has figures");
    let (tally, counts) = (&duel.tally, &duel.tally.fighters[who]);
    let rate = |fights: f64| Histogram::from_iter([(0, tally.fights - fights), (1, fights)]);
    let (estimate, values) = match (metric, amount) {
        (_, Some(amount)) => (fighter.amount(amount), spread(tally, who, amount)),
        (Metric::DeathRate, _) => (Some(fighter.death_rate), rate(counts.deaths)),
        (Metric::FallRate, _) => (Some(fighter.fall_rate), rate(counts.falls)),
        (Metric::FleeRate, _) => (Some(fighter.flee_rate), rate(counts.flights)),
        _ => (fighter.wounds_when_winning, counts.wins_by_wounds.clone()),
    };
    let (Some(estimate), Some(mut moments)) = (estimate, MeanAndSpread::of(&values)) else {
        return Err(Error::new(format!(
            "{}'s side never won, so there are no wounds in a win to measure",
            fighter.name
        ))
        .advise("measure damage_taken, or fall_rate"));
    };
    if duel.engine == Engine::Exact {
        moments =
            MeanAndSpread { count: 1.0, mean: estimate.value, variance: 0.0, ends: [estimate.value; 2] };
    }
    let bounds =
        if metric.is_rate() { [0.0, 1.0] } else { bounds(&moments, &matchup.rules.roster()[who], amount) };
    Ok(Own { estimate, moments, bounds })
}
