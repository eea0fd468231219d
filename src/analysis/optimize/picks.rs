//! A build as one choice from each slot, and what it costs.

use std::ops::{Add, Sub};

use super::Problem;
use crate::{
    error::Result,
    systems::{
        Account, Sheet,
        workshop::{Role, Slot},
    },
};

/// A choice from each slot.
pub(super) type Picks = Vec<usize>;

impl Problem<'_> {
    pub(super) fn sheet(&self, picks: &[usize]) -> Sheet {
        Sheet { name: "a build".into(), node: self.workshop.build(picks).sheet }
    }

    pub(super) fn account(&self, picks: &[usize]) -> Result<Account> {
        self.scenario.system().account(&self.sheet(picks))
    }

    /// None for a build that no budget would allow, or that cannot fight at all.
    pub(super) fn excess(&self, picks: &[usize]) -> Option<Excess> {
        self.excess_of(&self.sheet(picks))
    }

    pub(super) fn excess_of(&self, sheet: &Sheet) -> Option<Excess> {
        let account = self.scenario.system().account(sheet).ok()?;
        let (spent, purse) = (account.money_spent?, account.money_allowed.unwrap_or(f64::MAX));
        let points = account.points_spent - account.points_allowed;
        // Without a limit, money is left out of the reckoning.
        let limit = Some(self.money.unwrap_or(purse).min(purse)).filter(|&limit| limit < f64::MAX);
        // Each overspending is one of the account's problems.
        let faults = account.problems.len() as i64 - i64::from(points > 0) - i64::from(spent > purse);
        Some(Excess { points, money: limit.map_or(0.0, |limit| spent - limit), faults })
    }

    pub(super) fn is_legal(&self, picks: &[usize]) -> bool {
        self.excess(picks).is_some_and(Excess::is_legal)
    }
}

/// How far a build is over its budget, and how many other rules it breaks; or a change in those.
#[derive(Clone, Copy, Default)]
pub(super) struct Excess {
    pub points: i64,
    pub money: f64,
    pub faults: i64,
}

impl Excess {
    pub fn is_legal(self) -> bool {
        self.points <= 0 && self.money <= 0.0 && self.faults == 0
    }
}

impl Add for Excess {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            points: self.points + other.points,
            money: self.money + other.money,
            faults: self.faults + other.faults,
        }
    }
}

impl Sub for Excess {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + Self { points: -other.points, money: -other.money, faults: -other.faults }
    }
}

/// A middling build of each class, which need not be legal.
pub(super) fn starts(problem: &Problem) -> Vec<Picks> {
    let slots = problem.workshop.slots();
    let mut starts = vec![Picks::from_iter(slots.iter().map(|slot| slot.start))];
    if let Some(at) = slots.iter().position(|slot| slot.role == Role::Class) {
        starts = (0..slots[at].choices.len()).map(|choice| with(&starts[0], at, choice)).collect();
    }
    // The middling build may be one that the fixed keys rule out.
    starts
        .into_iter()
        .map(|start| if problem.excess(&start).is_some() { start } else { plainest(slots, &start) })
        .collect()
}

/// The least of everything, in the same class.
pub(super) fn plainest(slots: &[Slot], picks: &Picks) -> Picks {
    slots.iter().zip(picks).map(|(slot, &pick)| if slot.role == Role::Class { pick } else { 0 }).collect()
}

pub(super) fn with(picks: &Picks, slot: usize, choice: usize) -> Picks {
    let mut picks = picks.clone();
    picks[slot] = choice;
    picks
}

/// A build's choice in the slot of this role.
pub(super) fn choice_of(role: Role, slots: &[Slot], picks: &Picks) -> Option<usize> {
    slots.iter().position(|slot| slot.role == role).map(|at| picks[at])
}
