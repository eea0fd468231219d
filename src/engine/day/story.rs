//! One day, picked from many and told step by step.

use std::cmp::Reverse;

use super::{Day, sampling::Walker};
use crate::{
    engine::{
        interpreter::Resolution,
        random::stream,
        story::{Event, Health},
        tally::{Ending, Tally},
    },
    error::Result,
};

/// Which of [`Luck::DAYS`] days is told, when they are put in order from the worst to the best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Luck {
    /// The middle one.
    #[default]
    Typical,
    Lucky,
    Disastrous,
}

impl Luck {
    pub const DAYS: u64 = 101;
    pub const ALL: [Self; 3] = [Self::Typical, Self::Lucky, Self::Disastrous];

    pub fn word(self) -> &'static str {
        ["typical", "lucky", "disastrous"][self as usize]
    }
}

/// One step of a day.
pub(crate) struct Chapter {
    /// None for a rest.
    pub fight: Option<(Vec<Event>, Ending)>,
    /// What is done in the rest, or after the fight.
    pub afterwards: Vec<Event>,
    /// How the step leaves the party, and what it has left of each of [`Day::stores`].
    pub party: Vec<Health>,
    pub stores: Vec<u64>,
}

impl Day {
    /// A day is better for more steps got through, then for fewer who fall, and then for fewer wounds at its end.
    pub fn narrate(&self, luck: Luck, seed: u64) -> Result<Vec<Chapter>> {
        let mut walker = Walker::new(self, Resolution::Narrated, 0..self.steps.len());
        let mut days = Vec::new();
        for nth in 0..Luck::DAYS {
            let chapters = self.tell(&mut walker, seed, nth)?;
            let passed = chapters.iter().filter(|chapter| chapter.goes_on()).count();
            let fallen = walker.records.iter().filter(|record| record.fell).count();
            days.push((passed, Reverse(fallen), Reverse(walker.wounds().sum::<u64>()), nth));
        }
        days.sort_unstable();
        let place = match luck {
            Luck::Disastrous => 0,
            Luck::Typical => days.len() / 2,
            Luck::Lucky => days.len() - 1,
        };
        self.tell(&mut walker, seed, days[place].3)
    }

    fn tell(&self, walker: &mut Walker, seed: u64, nth: u64) -> Result<Vec<Chapter>> {
        walker.deal(stream(seed, nth));
        walker.begin(None);
        let mut chapters: Vec<Chapter> = Vec::new();
        while chapters.len() < self.steps.len() && chapters.last().is_none_or(Chapter::goes_on) {
            let at = chapters.len();
            let ending = walker.fight(at, &mut Tally::default())?;
            let fight = ending.map(|ending| (walker.players[at].take_events(), ending));
            walker.finish(at, ending.is_none_or(|ending| ending.winner == Some(0)))?;
            let (stores, player) = (walker.stores().collect(), &mut walker.players[at]);
            let party = player.health(self.party.len());
            chapters.push(Chapter { fight, afterwards: player.take_events(), party, stores });
        }
        Ok(chapters)
    }
}

impl Chapter {
    pub fn goes_on(&self) -> bool {
        self.fight.as_ref().is_none_or(|(_, ending)| ending.winner == Some(0))
    }
}
