//! What happens in a fight that results count, besides how it ends.

use super::{
    program::Slot,
    quantities::{Who, Wounds},
    record::{self, Amount, Record},
    rules::{Combatant, Kept, Rules, Status, Supply},
    tally::{Ending, Tally},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Occurrence {
    Attack {
        by: Who,
    },
    /// With a place in the program's labels.
    Fired {
        label: u32,
        by: Who,
    },
    /// For the first time in the fight.
    Fell(Who),
    Fled(Who),
    Spent {
        by: Who,
        slot: Slot,
        amount: u32,
    },
}

/// The place among a fighter's supplies of the one in this slot, if the slot holds one.
pub(crate) fn supply_in(supplies: &[Supply], slot: Slot) -> Option<usize> {
    supplies.iter().position(|supply| supply.kept == Kept::InRow(slot))
}

/// Adds the counts of sampled fights to a tally.
pub(crate) struct Recorder<'a> {
    rules: &'a dyn Rules,
    roster: &'a [Combatant],
    /// For each fighter.
    supplies: Vec<Vec<Supply>>,
    in_status: Vec<InStatus>,
    /// In the fight in hand: for each label and side, and for each fighter.
    fired: Vec<[u64; 2]>,
    pub records: Vec<Record>,
}

/// A supply that the game keeps itself.
struct InStatus {
    who: usize,
    /// Among the fighter's supplies, and as the game numbers it.
    place: usize,
    number: usize,
    spent_before: u32,
}

impl<'a> Recorder<'a> {
    pub fn new(rules: &'a dyn Rules) -> Self {
        let supplies = Vec::from_iter((0..rules.roster().len()).map(|who| record::supplies(rules, who)));
        let in_status = supplies.iter().enumerate().flat_map(|(who, supplies)| {
            supplies.iter().enumerate().filter_map(move |(place, supply)| match supply.kept {
                Kept::InStatus(number) => Some(InStatus { who, place, number, spent_before: 0 }),
                Kept::InRow(_) => None,
            })
        });
        Self {
            in_status: in_status.collect(),
            records: supplies.iter().map(|supplies| Record::new(supplies.len())).collect(),
            fired: vec![[0; 2]; rules.program().labels.len()],
            roster: rules.roster(),
            rules,
            supplies,
        }
    }

    /// Given each fighter's status as the fight begins.
    #[inline]
    pub fn begin_fight(&mut self, status: impl Fn(usize) -> Status) {
        self.fired.fill([0; 2]);
        self.records.iter_mut().for_each(Record::clear);
        for supply in &mut self.in_status {
            supply.spent_before = self.rules.spent(supply.who, status(supply.who), supply.number);
        }
    }

    #[inline]
    pub fn add(&mut self, counts: &[Occurrence], tally: &mut Tally<u64>) {
        let side = |who: Who| self.roster[usize::from(who)].side;
        for count in counts {
            match *count {
                Occurrence::Attack { by } => tally.sides[side(by)].attacks += 1,
                Occurrence::Fired { label, by } => self.fired[label as usize][side(by)] += 1,
                Occurrence::Fell(who) => self.records[usize::from(who)].fell = true,
                Occurrence::Fled(who) => self.records[usize::from(who)].fled = true,
                Occurrence::Spent { by, slot, amount } => {
                    if let Some(supply) = supply_in(&self.supplies[usize::from(by)], slot) {
                        self.records[usize::from(by)].add(Amount::Spent(supply), amount.into());
                    }
                }
            }
        }
    }

    /// `change` is the damage, or under 0 the wounds that were in fact healed.
    #[inline]
    pub fn wound(&mut self, who: usize, by: usize, change: i64) {
        let by_foe = self.roster[who].side != self.roster[by].side;
        for (who, amount) in Amount::of_wound(who, by, by_foe, change < 0) {
            self.records[who].add(amount, change.unsigned_abs());
        }
    }

    /// Given each fighter's wounds and whether they are dead, and their status, as the fight ends.
    #[inline]
    pub fn end_fight(
        &mut self,
        tally: &mut Tally<u64>,
        ending: Ending,
        ends: impl Fn(usize) -> (Wounds, bool),
        status: impl Fn(usize) -> Status,
    ) {
        for &InStatus { who, place, number, spent_before } in &self.in_status {
            let spent = self.rules.spent(who, status(who), number).saturating_sub(spent_before);
            self.records[who].add(Amount::Spent(place), spent.into());
        }
        for (label, sides) in self.fired.iter().enumerate() {
            for (side, &times) in sides.iter().enumerate() {
                tally.sides[side].firings(label).add(times, (times > 0).into());
            }
        }
        let (wounds, is_dead) = (|who| ends(who).0, |who| ends(who).1);
        tally.record(self.roster, wounds, is_dead, ending);
        tally.record_fighters(self.roster, &self.records, wounds, is_dead, ending);
        tally.has_every_supply = true;
    }
}
