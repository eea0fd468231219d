//! How dangerous a fight may be, in the two figures that a referee goes by.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Spanned,
    names::{self, Named},
};
use crate::error::{Error, Result};

/// No game's text gives these; they are a place to start.
const BUILT_IN: [(&str, Limits); 5] = [
    ("trivial", [0.002, 0.03]),
    ("easy", [0.01, 0.15]),
    ("medium", [0.05, 0.4]),
    ("hard", [0.2, 0.75]),
    ("deadly", [0.5, 1.0]),
];

/// The chance that the party does not win, and the chance that any of it falls.
pub(crate) type Limits = [f64; 2];

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub(crate) struct DifficultyKeys {
    lose: Option<Spanned<f64>>,
    fall: Option<Spanned<f64>>,
}

/// A fight has this difficulty if it is within both of its limits, and past either of the next easier one's.
#[derive(Clone, Debug)]
pub(crate) struct Difficulty {
    pub name: String,
    pub limits: Limits,
    /// The hardest of those whose limits are both lower, or one lower and one the same.
    pub easier: Option<(String, Limits)>,
}

pub(super) fn all(own: &Named<Spanned<DifficultyKeys>>) -> Result<Vec<(String, Limits)>> {
    let mut all = Vec::from(BUILT_IN.map(|(name, limits)| (name.to_owned(), limits)));
    Error::gather::<_, ()>(own.iter().map(|(name, keys)| {
        let known = names::position(name, all.iter().map(|each| each.0.as_str()));
        let read = |at: usize, key: &str, given: &Option<Spanned<f64>>| match given {
            Some(chance) if is_limit(chance.value) => Ok(chance.value),
            Some(chance) => Err(Error::new(format!("`{key}` is a chance over 0, and up to 1"))
                .advise("write 20% as 0.2")
                .at(&chance.place)),
            None => known.map(|known| all[known].1[at]).ok_or_else(|| {
                Error::new(format!("`{key}` is missing"))
                    .advise("a new difficulty needs `lose` and `fall`")
                    .at(&keys.place)
            }),
        };
        let limits = [read(0, "lose", &keys.lose)?, read(1, "fall", &keys.fall)?];
        match known {
            Some(at) => all[at].1 = limits,
            None => all.push((name.clone(), limits)),
        }
        Ok(())
    }))?;
    Ok(all)
}

pub(super) fn find(all: &[(String, Limits)], text: &str) -> Result<Difficulty> {
    let known = || all.iter().map(|each| each.0.as_str());
    let (name, limits) = match names::position(text, known()) {
        Some(at) => all[at].clone(),
        None if !text.contains(|letter: char| letter.is_ascii_digit()) => {
            Err(names::unknown("difficulty", text, known()))?
        }
        None => ("on target".into(), typed(text)?),
    };
    let easier =
        all.iter().filter(|(_, each)| each[0] <= limits[0] && each[1] <= limits[1] && *each != limits);
    let easier = easier.max_by(|one, other| (one.1[0] + one.1[1]).total_cmp(&(other.1[0] + other.1[1])));
    Ok(Difficulty { name, limits, easier: easier.cloned() })
}

fn is_limit(chance: f64) -> bool {
    chance > 0.0 && chance <= 1.0
}

fn typed(text: &str) -> Result<Limits> {
    let chance = |part: &str| {
        let (number, whole) = part.trim().strip_suffix('%').map_or((part, 1.0), |number| (number, 100.0));
        number.trim().parse::<f64>().ok().map(|number| number / whole).filter(|&chance| is_limit(chance))
    };
    let limits =
        text.split(',').map(chance).collect::<Option<Vec<_>>>().and_then(|limits| limits.try_into().ok());
    limits.ok_or_else(|| {
        Error::new(format!("`{text}` is not a difficulty")).advise(
            "give a name such as hard, or the most chance to lose and that someone falls, as in 20%,75%",
        )
    })
}

impl Difficulty {
    /// Where a fight stands between the easier difficulty, at 0, and this one's limits, at 1. Its worse figure counts.
    pub fn position(&self, danger: Limits) -> f64 {
        let floor = self.easier.as_ref().map_or([0.0; 2], |easier| easier.1);
        // Where the two difficulties share a limit, that figure can only be over it or not count.
        let position = |at: usize| (danger[at] - floor[at]) / (self.limits[at] - floor[at]).max(1e-9);
        position(0).max(position(1))
    }

    pub fn holds(&self, danger: Limits) -> bool {
        let position = self.position(danger);
        position <= 1.0 && (position > 0.0 || self.easier.is_none())
    }
}
