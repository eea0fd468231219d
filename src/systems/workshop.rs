//! The characters that a game lets a player make, as choices that can be searched.

use super::Sheet;
use crate::scenario::Node;

/// A build takes one choice from each slot. It need not be legal: `System::account` judges that.
pub(crate) trait Workshop: Sync {
    fn slots(&self) -> &[Slot];

    fn build(&self, picks: &[usize]) -> Build;

    /// Whom the builds meet when nobody else is named.
    fn champions(&self) -> &[Sheet];

    /// Whether the builds have more to spend, or a higher Rank, than the champions were made to test.
    fn outgrows_champions(&self) -> bool;

    /// The Rank of every build.
    fn rank(&self) -> i64;

    /// What the builds rest on that the game's text leaves open, in sentences.
    fn rulings(&self) -> Vec<String>;

    /// What is left out of the search, in sentences.
    fn limits(&self) -> &'static str;
}

pub(crate) struct Build {
    pub sheet: Node,
    /// What a player would say it has: "Berserker", "Stamina 4".
    pub features: Vec<String>,
}

pub(crate) struct Slot {
    /// One or more. The first is the least that can be taken.
    pub choices: Vec<Choice>,
    /// A middling choice, from which a search sets out.
    pub start: usize,
    pub role: Role,
    /// The slot whose choice decides what these cost. That slot's own costs depend on no other.
    pub priced_by: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// Changes the worth and the cost of everything, so each choice is searched apart. One slot at most.
    Class,
    /// Changes the worth of much else, so the search keeps several choices in view. One slot at most.
    Style,
    Plain,
    /// Changes only what can be afforded.
    Means,
}

#[derive(Default)]
pub(crate) struct Choice {
    pub name: String,
    /// What a class is for, if no fight plays that: "spells".
    pub unplayed: Option<&'static str>,
    /// Whether it starts a state that lasts some rounds, which multiplies the situations of a fight.
    pub starts_timed_state: bool,
    /// Where it stands among choices that are steps on some scales. Only the next steps are measured.
    pub ranks: Vec<i64>,
    /// The choices that it is the sum of, if it is; its worth is then guessed from theirs.
    pub made_of: Vec<usize>,
}

impl Choice {
    /// Whether it is within one rank on each scale, and all in the same direction.
    pub fn is_near(&self, other: &Self) -> bool {
        let steps = || self.ranks.iter().zip(&other.ranks).map(|(mine, theirs)| mine - theirs);
        steps().all(|step| (0..=1).contains(&step)) || steps().all(|step| (-1..=0).contains(&step))
    }
}

/// What a character may spend. What is not given is left to the game's rules.
#[derive(Clone, Copy, Default)]
pub(crate) struct Budget {
    /// Those of creation and of experience together.
    pub points: Option<i64>,
    /// In the everyday coin.
    pub money: Option<f64>,
}
