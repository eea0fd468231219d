//! What the narrator has told, and has noted to tell once a blow is settled.

use crate::engine::{
    quantities::Wounds,
    story::{Event, Thrown},
};

#[derive(Default)]
pub(super) struct Narration {
    pub events: Vec<Event>,
    /// The roll that was last made and is not yet told; for an attack, the target's is beside it.
    pub dice: Option<Thrown>,
    pub against: Option<Thrown>,
    /// Of the game's test that is being rolled.
    pub words: String,
    /// One for each of the state's blows that has been opened, as far as anything is to be said of it.
    pub blows: Vec<Told>,
    /// The rule that heals, and its roll.
    pub healing: (String, Option<Thrown>),
    pub wounds_before: Wounds,
}

#[derive(Default)]
pub(super) struct Told {
    pub rule: String,
    pub dice: Option<Thrown>,
    pub reduction: i64,
    /// What the dice and the armor alone come to.
    pub plain: Option<i64>,
}

impl Narration {
    pub fn told(&mut self, blows: usize) -> &mut Told {
        self.blows.resize_with(blows, Told::default);
        &mut self.blows[blows - 1]
    }

    /// A blow has been closed.
    pub fn keep_blows(&mut self, blows: usize) {
        self.blows.truncate(blows);
    }
}
