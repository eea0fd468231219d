//! Whom a fighter attacks.

use super::quantities::Who;

/// How a fighter picks a target, at the start of each round and again when that target is beaten.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Targeting {
    /// The first foe still standing, in the order of the side's list.
    #[default]
    Focus,
    /// The nth standing ally takes the nth standing foe, going round the foes again when they run out.
    Spread,
    /// The foe who can take the fewest further wounds; of equals, the first.
    Weakest,
    /// Any standing foe, with equal chances.
    Random,
}

impl Targeting {
    /// `allies` and `foes` are those who stand, in the roster's order, and there is at least one foe.
    /// `weakest` remembers that foe, which keeps a round's work linear in the fighters. The caller forgets it
    /// whenever a foe's `health` or presence changes. `draw` gives a random number under the one that it is given.
    #[inline]
    pub fn pick<Health: Ord>(
        self,
        who: Who,
        [allies, foes]: [&[Who]; 2],
        weakest: &mut Option<Who>,
        health: impl Fn(Who) -> Health,
        draw: impl FnOnce(u32) -> u32,
    ) -> Who {
        match self {
            Self::Focus => foes[0],
            _ if foes.len() == 1 => foes[0],
            Self::Spread => foes[allies.partition_point(|&ally| ally < who) % foes.len()],
            Self::Random => foes[draw(foes.len() as u32) as usize],
            Self::Weakest => *weakest.get_or_insert_with(|| {
                foes.iter().copied().min_by_key(|&foe| health(foe)).unwrap_or(foes[0])
            }),
        }
    }
}
