//! Each foe's threat as one number, and where adding such numbers up goes wrong.

use super::{
    Proposal,
    arena::Mix,
    search::{STUDY, Search},
};
use crate::{error::Result, scenario::questions::LARGEST_SIDE};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Threat {
    /// How many copies beat the party half the time.
    pub even_count: Bounded,
    /// The weakest foe's count over this one's. None if no foe has a count to measure by.
    pub units: Option<Bounded>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Bounded {
    About(f64),
    Under(f64),
    Over(f64),
}

impl Bounded {
    pub fn known(self) -> Option<f64> {
        if let Self::About(value) = self { Some(value) } else { None }
    }
}

pub(super) fn threats(search: &mut Search) -> Result<Vec<Threat>> {
    let counts: Vec<_> =
        (0..search.arena.question.foes.len()).map(|kind| even_count(search, kind)).collect::<Result<_>>()?;
    let weakest = counts.iter().filter_map(|count| count.known()).reduce(f64::max);
    let units = |count| {
        weakest.map(|weakest| match count {
            Bounded::About(count) => Bounded::About(weakest / count),
            Bounded::Under(count) => Bounded::Over(weakest / count),
            Bounded::Over(count) => Bounded::Under(weakest / count),
        })
    };
    Ok(counts.into_iter().map(|even_count| Threat { even_count, units: units(even_count) }).collect())
}

fn even_count(search: &mut Search, kind: usize) -> Result<Bounded> {
    let (question, most) = (search.arena.question, LARGEST_SIDE as usize);
    let pure =
        search.tried.iter().filter(|(mix, danger)| mix.size() == mix.0[kind] && danger.lose.value < 0.5);
    let guess = pure.map(|(mix, _)| mix.size()).max().unwrap_or(0) + 1;
    let over = match search.least(guess, most, |count| question.only(kind, count), |[lose, _]| lose >= 0.5)? {
        None => return Ok(Bounded::Over(most as f64)),
        Some(1) => return Ok(Bounded::Under(1.0)),
        Some(count) => count,
    };
    // Between two counts, the log of the odds is taken to rise in a straight line with the log of the count.
    let mut log_odds = |count| {
        let least = 0.5 / STUDY as f64;
        let lose = search.danger(&question.only(kind, count), STUDY)?.lose.value.clamp(least, 1.0 - least);
        Result::<f64>::Ok(libm::log(lose / (1.0 - lose)))
    };
    let (before, after) = (log_odds(over - 1)?, log_odds(over)?);
    let share = if after > before { (before / (before - after)).clamp(-0.5, 1.5) } else { 0.5 };
    let [fewer, more] = [over - 1, over].map(|count| count as f64);
    Ok(Bounded::About(fewer * libm::pow(more / fewer, share)))
}

pub(super) fn sum(threats: &[Threat], mix: &Mix) -> Option<f64> {
    let present = threats.iter().zip(&mix.0).filter(|(_, count)| **count > 0);
    present.map(|(threat, &count)| Some(threat.units?.known()? * count as f64)).sum()
}

/// Of the pairs whose first has no less threat than their second, that whose second is surest to be the more dangerous.
pub(super) fn most_misleading(tried: &[Proposal]) -> Option<[&Mix; 2]> {
    let pairs = tried.iter().flat_map(|safer| tried.iter().map(move |worse| [safer, worse]));
    let pairs = pairs.filter(|[safer, worse]| worse.threat.is_some() && safer.threat >= worse.threat);
    let gap = |[safer, worse]: &[&Proposal; 2]| {
        let ([_, most], [least, _]) = (safer.danger.ends(), worse.danger.ends());
        least[0] - most[0] + least[1] - most[1]
    };
    let pair = pairs
        .filter(|[safer, worse]| safer.mix != worse.mix)
        .max_by(|one, other| gap(one).total_cmp(&gap(other)))?;
    Some(pair.map(|each| &each.mix))
}
