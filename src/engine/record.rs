//! What happens to each fighter: in one fight, and counted over many.

use super::{
    histogram::{Count, Histogram},
    quantities::Wounds,
    rules::{Kept, Rules, Supply},
};

/// Something that adds up for a fighter as a fight goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Amount {
    /// To the other side. Like what is taken, it counts wounds beyond those that the target had left.
    DamageDealt,
    DamageTaken,
    /// The wounds that were in fact taken away.
    HealingReceived,
    HealingGiven,
    /// With a place among the fighter's supplies.
    Spent(usize),
}

impl Amount {
    /// Whose amounts a change to `who`'s wounds adds to, and which.
    #[inline]
    pub fn of_wound(who: usize, by: usize, by_foe: bool, heals: bool) -> impl Iterator<Item = (usize, Self)> {
        let [own, others] = if heals {
            [Self::HealingReceived, Self::HealingGiven]
        } else {
            [Self::DamageTaken, Self::DamageDealt]
        };
        [(who, own)].into_iter().chain((heals || by_foe).then_some((by, others)))
    }

    #[inline]
    pub fn place(self) -> usize {
        match self {
            Self::DamageDealt => 0,
            Self::DamageTaken => 1,
            Self::HealingReceived => 2,
            Self::HealingGiven => 3,
            Self::Spent(supply) => 4 + supply,
        }
    }
}

/// Those of the fighter's row, and then the game's own.
pub(crate) fn supplies(rules: &dyn Rules, who: usize) -> Vec<Supply> {
    let kind = rules.program().kinds.get(rules.roster()[who].kind);
    let row = (0..).zip(kind.into_iter().flat_map(|kind| &kind.counters));
    let in_row = row.filter(|(_, counter)| counter.is_supply()).map(|(slot, counter)| Supply {
        name: counter.supply.clone().unwrap_or_default(),
        start: (counter.start - counter.least) as u32,
        renews: counter.renews,
        kept: Kept::InRow(slot),
    });
    in_row.chain(rules.supplies(who)).collect()
}

/// One fighter in one fight, or in one day.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    /// At any time, even if they stood up again.
    pub fell: bool,
    pub fled: bool,
    /// By [`Amount::place`].
    pub amounts: Vec<u64>,
}

impl Record {
    pub fn new(supplies: usize) -> Self {
        Self { amounts: vec![0; Amount::Spent(supplies).place()], ..Self::default() }
    }

    #[inline]
    pub fn add(&mut self, amount: Amount, more: u64) {
        self.amounts[amount.place()] += more;
    }

    #[inline]
    pub fn clear(&mut self) {
        (self.fell, self.fled) = (false, false);
        self.amounts.fill(0);
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct FighterTally<N: Count> {
    pub falls: N,
    pub flights: N,
    pub deaths: N,
    /// The side's wins, by the wounds that this fighter ended with.
    pub wins_by_wounds: Histogram<N>,
    /// By [`Amount::place`], the fights by how much it came to, if to anything. An exact tally has only the expected
    /// amount, under 1. Amounts that never came to anything may be missing from the end.
    pub amounts: Vec<Histogram<N>>,
}

impl<N: Count> FighterTally<N> {
    #[inline]
    pub fn amount(&mut self, amount: Amount) -> &mut Histogram<N> {
        self.at(amount.place())
    }

    #[inline]
    fn at(&mut self, place: usize) -> &mut Histogram<N> {
        if self.amounts.len() <= place {
            self.amounts.resize(place + 1, Histogram::default());
        }
        &mut self.amounts[place]
    }
}

impl FighterTally<u64> {
    /// Adding 0 to a count is quicker than asking whether to add 1.
    #[inline]
    pub fn record(&mut self, record: &Record, is_dead: bool, wounds: Wounds, has_won: bool) {
        self.falls += u64::from(record.fell);
        self.flights += u64::from(record.fled);
        self.deaths += u64::from(is_dead);
        self.wins_by_wounds.add(u64::from(wounds.0) * u64::from(has_won), has_won.into());
        self.at(record.amounts.len() - 1);
        for (fights, &amount) in self.amounts.iter_mut().zip(&record.amounts) {
            fights.add(amount, (amount > 0).into());
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.falls += other.falls;
        self.flights += other.flights;
        self.deaths += other.deaths;
        self.wins_by_wounds.merge(&other.wins_by_wounds);
        other.amounts.iter().enumerate().for_each(|(place, fights)| self.at(place).merge(fights));
    }

    pub fn to_floats(&self) -> FighterTally<f64> {
        FighterTally {
            falls: self.falls as f64,
            flights: self.flights as f64,
            deaths: self.deaths as f64,
            wins_by_wounds: self.wins_by_wounds.to_floats(),
            amounts: self.amounts.iter().map(Histogram::to_floats).collect(),
        }
    }
}
