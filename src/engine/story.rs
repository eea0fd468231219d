//! One fight, told step by step.

use super::{
    quantities::{Tn, Wounds},
    tally::Ending,
};
use crate::dice::{Roll, Shown};

pub(crate) struct Story {
    pub events: Vec<Event>,
    pub ending: Ending,
    /// How each fighter ends, in the roster's order.
    pub fighters: Vec<Health>,
}

pub(crate) struct Event {
    pub round: u32,
    /// The name of the fighter who does it.
    pub who: String,
    /// The written rule that is behind it; empty for the game's plain round.
    pub rule: String,
    pub what: Happening,
}

/// All `words` follow the fighter's name.
pub(crate) enum Happening {
    /// A stance, or a deed that needs no roll.
    Plain {
        words: String,
    },
    /// A roll that a game has put into words itself, with its figures for those who read them as data.
    Told {
        kind: &'static str,
        words: String,
        /// In notation.
        roll: String,
        total: i64,
        tn: Option<i64>,
        dealt: Option<Wounds>,
    },
    Initiative {
        dice: Thrown,
        moves_up: bool,
    },
    Test {
        words: String,
        dice: Thrown,
        tn: Tn,
        passed: bool,
    },
    /// One attack roll. If it is `rerolled`, the next event is the roll that stands.
    Attack {
        words: String,
        target: String,
        dice: Thrown,
        tn: Tn,
        tn_reasons: String,
        hit: bool,
        rerolled: bool,
    },
    /// An attack with degrees of success, against a number or a roll.
    Graded {
        words: String,
        target: String,
        dice: Thrown,
        against: Thrown,
        hit: bool,
        /// May be empty.
        degree: String,
    },
    /// Follows each hit that stands.
    Damage {
        dice: Thrown,
        reduction: i64,
        reduction_reasons: String,
        /// Whether rules have made it other than the dice less the reduction.
        by_rules: bool,
        dealt: Wounds,
        /// The target afterwards.
        target: Health,
    },
    /// Damage that a rule deals, told of the one who takes it.
    Hurt {
        dice: Option<Thrown>,
        /// Its type.
        kind: Option<String>,
        dealt: Wounds,
        target: Health,
    },
    Healed {
        dice: Option<Thrown>,
        healed: Wounds,
        target: Health,
    },
    /// Any other roll of a rule. `words` say what came of it, and may be empty.
    Rolled {
        words: String,
        dice: Thrown,
    },
}

/// A roll as it fell.
pub(crate) struct Thrown {
    pub roll: Roll,
    pub shown: Shown,
    /// Where the roll came from; may be empty.
    pub reasons: String,
}

pub(crate) struct Health {
    pub name: String,
    pub wounds: Wounds,
    /// The game's word for being this badly hurt.
    pub condition: String,
}
