//! A day: fights and rests that one party goes through in turn, until a fight is not won.
//!
//! Each step has [`Rules`] of its own, with the party as its first side, and is played by the interpreter. Steps can
//! number a fighter's counters differently, so the day keeps its own list of those that outlast a fight.

mod sampling;
mod story;

use std::sync::Arc;

use indexmap::IndexMap;

pub(crate) use self::{
    sampling::{DayTally, Onset},
    story::{Chapter, Luck},
};
use super::{
    interpreter::{Carried, Member, Party, Presence},
    program::{Counter, Renewal},
    quantities::Who,
    record,
    rules::{Combatant, Kept, Rules, Supply},
};

pub(crate) struct Day {
    pub party: Vec<Combatant>,
    pub steps: Vec<Step>,
    /// For each of the party, what they can use up in any step. Those of one name are one.
    pub supplies: Vec<Vec<Stock>>,
    /// By [`Party::values`]: whose it is, and what.
    counters: Vec<(usize, Counter)>,
}

/// A step as a game has prepared it.
#[derive(Clone)]
pub(crate) struct Stage {
    /// The foes, or the kind of rest.
    pub name: String,
    pub rules: Arc<dyn Rules>,
}

pub(crate) struct Step {
    pub stage: Stage,
    carried: Vec<Carried>,
    /// For each of the party, the place in [`Day::supplies`] of each of the step's supplies.
    supplies: Vec<Vec<usize>>,
}

pub(crate) struct Stock {
    pub name: String,
    /// The parts of it that outlast a fight.
    parts: Vec<(Part, u32)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    /// A place in [`Party::values`].
    Value(usize),
    /// As in [`Kept::InStatus`].
    Status(usize),
}

impl Stock {
    /// What there is of it in the morning; 0 if every fight brings it back.
    pub fn start(&self) -> u32 {
        self.parts.iter().map(|(_, start)| start).sum()
    }

    fn add(&mut self, supply: &Supply, part: Option<Part>) {
        let is_new = |part: &Part| self.parts.iter().all(|(known, _)| known != part);
        let part = part.filter(is_new).filter(|_| supply.renews > Renewal::Fight);
        self.parts.extend(part.map(|part| (part, supply.start)));
    }
}

impl Step {
    pub fn is_fight(&self) -> bool {
        self.renews().is_none()
    }

    fn renews(&self) -> Option<Renewal> {
        self.stage.rules.program().occasion.renews()
    }
}

impl Day {
    /// `names` are the party's, and there is at least one stage.
    pub fn new(names: &[String], stages: impl IntoIterator<Item = Stage>) -> Self {
        let (mut counters, mut steps) = (IndexMap::new(), Vec::new());
        let mut stocks = Vec::from_iter(names.iter().map(|_| Vec::<Stock>::new()));
        for stage in stages {
            let (rules, mut carried, mut supplies) = (&*stage.rules, Vec::new(), Vec::new());
            for (who, stocks) in stocks.iter_mut().enumerate() {
                let row = rules
                    .program()
                    .kinds
                    .get(rules.roster()[who].kind)
                    .map_or(&[][..], |kind| &kind.counters);
                let (own, mut alike) = (carried.len(), IndexMap::<_, usize>::new());
                for (slot, counter) in (0..).zip(row).filter(|(_, counter)| counter.renews > Renewal::Fight) {
                    let nth = *alike
                        .entry((&counter.name, counter.origin))
                        .and_modify(|nth| *nth += 1)
                        .or_default();
                    let entry = counters.entry((who, counter.name.clone(), counter.origin, nth));
                    carried.push(Carried { who: who as Who, slot, value: entry.index() });
                    entry.or_insert_with(|| (who, counter.clone()));
                }
                let places = record::supplies(rules, who).into_iter().map(|supply| {
                    let at = stocks.iter().position(|stock| stock.name == supply.name).unwrap_or_else(|| {
                        stocks.push(Stock { name: supply.name.clone(), parts: Vec::new() });
                        stocks.len() - 1
                    });
                    let part = match supply.kept {
                        Kept::InStatus(nth) => Some(Part::Status(nth)),
                        Kept::InRow(slot) => carried[own..]
                            .iter()
                            .find(|each| each.slot == slot)
                            .map(|each| Part::Value(each.value)),
                    };
                    stocks[at].add(&supply, part);
                    at
                });
                supplies.push(places.collect());
            }
            steps.push(Step { stage, carried, supplies });
        }
        let party = names.iter().zip(steps[0].stage.rules.roster());
        Self {
            party: party.map(|(name, each)| Combatant { name: name.clone(), ..each.clone() }).collect(),
            counters: counters.into_values().collect(),
            supplies: stocks,
            steps,
        }
    }

    /// The most rounds that all its fights can take.
    pub fn round_limit(&self) -> u32 {
        self.steps.iter().filter(|step| step.is_fight()).map(|step| step.stage.rules.round_limit()).sum()
    }

    /// The names of the supplies that outlast a fight, each with what the whole party has of it in the morning.
    pub fn stores(&self) -> IndexMap<&str, u32> {
        let mut stores = IndexMap::new();
        for stock in self.supplies.iter().flatten().filter(|stock| stock.start() > 0) {
            *stores.entry(stock.name.as_str()).or_default() += stock.start();
        }
        stores
    }

    fn morning(&self) -> Party {
        let members = self.party.iter().map(|each| Member {
            wounds: each.starting_wounds,
            presence: Presence::Standing,
            status: each.starting_status,
        });
        Party {
            members: members.collect(),
            values: self.counters.iter().map(|(_, each)| each.start).collect(),
        }
    }

    fn left(&self, party: &Party, who: usize, stock: &Stock) -> u32 {
        let each = stock.parts.iter().map(|&(part, start)| match part {
            Part::Value(at) => (party.values[at] - self.counters[at].1.least) as u32,
            Part::Status(nth) => {
                start.saturating_sub(self.steps[0].stage.rules.spent(who, party.members[who].status, nth))
            }
        });
        each.sum()
    }

    /// A rest renews those of the day's counters that its own rules do not have, too.
    fn renew(&self, step: &Step, party: &mut Party) {
        for (at, (who, counter)) in self.counters.iter().enumerate() {
            if Some(counter.renews) <= step.renews()
                && party.members[*who].presence != Presence::Dead
                && step.carried.iter().all(|each| each.value != at)
            {
                party.values[at] = counter.start;
            }
        }
    }
}
