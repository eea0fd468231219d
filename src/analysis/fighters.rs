//! What happens to each fighter.

use super::estimate::{Estimate, MeanAndSpread, mean_of_groups};
use crate::engine::{
    batches::{Blows, GROUPS},
    histogram::Histogram,
    record::{self, Amount, FighterTally},
    rolled::Playable,
    rules::{Combatant, Kept},
    tally::Tally,
};

/// How a fight, or a day, turns out for one fighter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fighter {
    /// Copies are numbered: "bandit 2".
    pub name: String,
    /// How often they are put out of a fight other than by fleeing, even if they stand up again.
    pub fall_rate: Estimate,
    /// How often they flee.
    pub flee_rate: Estimate,
    /// How often they die.
    pub death_rate: Estimate,
    /// The mean wounds that they end with when their side wins; none if it never does.
    pub wounds_when_winning: Option<Estimate>,
    /// The mean wounds that they deal to foes, counting those beyond what the foe has left.
    pub damage_dealt: Estimate,
    /// The mean wounds that they take, counted in the same way.
    pub damage_taken: Estimate,
    /// The mean wounds that they are healed of.
    pub healing_received: Estimate,
    /// The mean wounds that they heal, their own included.
    pub healing_given: Estimate,
    /// Each thing that they can use up, with the mean amount that they do; none where the engine does not count it.
    pub spent: Vec<(String, Option<Estimate>)>,
}

impl Fighter {
    pub(crate) fn amount(&self, amount: Amount) -> Option<Estimate> {
        match amount {
            Amount::DamageDealt => Some(self.damage_dealt),
            Amount::DamageTaken => Some(self.damage_taken),
            Amount::HealingReceived => Some(self.healing_received),
            Amount::HealingGiven => Some(self.healing_given),
            Amount::Spent(supply) => self.spent[supply].1,
        }
    }
}

/// The name of each of a fighter's supplies, and whether the game keeps it in its status, where tables do not count it.
pub(crate) fn supplies(rules: &Playable, who: usize) -> Vec<(String, bool)> {
    match rules {
        Playable::Described(rules) => {
            let each = record::supplies(&**rules, who).into_iter();
            each.map(|each| (each.name, matches!(each.kept, Kept::InStatus(_)))).collect()
        }
        Playable::Day(day) => day.supplies[who].iter().map(|stock| (stock.name.clone(), false)).collect(),
        Playable::Rolled(_) => Vec::new(),
    }
}

/// Turns a tally into estimates for each fighter.
pub(super) struct Census<'a> {
    pub roster: &'a [Combatant],
    pub tally: &'a Tally<f64>,
    pub is_exact: bool,
    /// Given for a plain duel that was sampled, whose tally has only each fighter's mean damage.
    pub blows: Option<&'a [[Blows; GROUPS]; 2]>,
    pub rate: &'a dyn Fn(f64) -> Estimate,
}

/// In a plain duel the loser falls, nobody heals, and all damage comes from hits. So the fastest engines count only
/// the sides, and each fighter's figures follow. Their amounts are then means, as in an exact tally.
pub(super) fn derive_from_sides(tally: &mut Tally<f64>) {
    let dealt = tally
        .sides
        .each_ref()
        .map(|side| side.hits_by_wounds.iter().map(|(wounds, hits)| wounds as f64 * hits).sum::<f64>());
    for side in 0..2 {
        tally.sides[side].falls = tally.sides[1 - side].wins_by_round.total();
        let own = &tally.sides[side];
        let mut fighter = FighterTally {
            falls: own.falls,
            deaths: own.deaths,
            wins_by_wounds: own.wins_by_wounds.clone(),
            ..FighterTally::default()
        };
        fighter.amount(Amount::DamageDealt).add(1, dealt[side]);
        fighter.amount(Amount::DamageTaken).add(1, dealt[1 - side]);
        tally.fighters.push(fighter);
    }
}

/// The fights by how much of an amount a fighter had in each, with those that had none.
pub(crate) fn spread(tally: &Tally<f64>, who: usize, amount: Amount) -> Histogram<f64> {
    let mut fights = tally.fighters[who].amounts.get(amount.place()).cloned().unwrap_or_default();
    fights.add(0, (tally.fights - fights.total()).max(0.0));
    fights
}

/// Amounts have no upper bound, so the larger of a fall and twice the most that was seen stands in for one.
pub(crate) fn bounds(moments: &MeanAndSpread, fighter: &Combatant, amount: Option<Amount>) -> [f64; 2] {
    let usual = if let Some(Amount::Spent(_)) = amount { 1 } else { fighter.beaten_at.0 };
    [0.0, (2.0 * moments.ends[1]).max(usual.into())]
}

impl Census<'_> {
    pub fn fighter(&self, who: usize, supplies: Vec<(String, bool)>) -> Fighter {
        let (own, amount) = (&self.tally.fighters[who], |amount| self.amount(who, amount));
        let spent = supplies.into_iter().enumerate().map(|(nth, (name, is_in_status))| {
            (name, (self.tally.has_every_supply || !is_in_status).then(|| amount(Amount::Spent(nth))))
        });
        Fighter {
            name: self.roster[who].name.clone(),
            fall_rate: (self.rate)(own.falls),
            flee_rate: if self.blows.is_some() { Estimate::exact(0.0) } else { (self.rate)(own.flights) },
            death_rate: (self.rate)(own.deaths),
            wounds_when_winning: MeanAndSpread::of(&own.wins_by_wounds)
                .map(|moments| self.mean(who, &moments, None)),
            damage_dealt: amount(Amount::DamageDealt),
            damage_taken: amount(Amount::DamageTaken),
            healing_received: amount(Amount::HealingReceived),
            healing_given: amount(Amount::HealingGiven),
            spent: spent.collect(),
        }
    }

    fn amount(&self, who: usize, amount: Amount) -> Estimate {
        if let Some(blows) = self.blows {
            let dealer = match amount {
                Amount::DamageDealt => who,
                Amount::DamageTaken => 1 - who,
                _ => return Estimate::exact(0.0),
            };
            let groups = blows[dealer].map(|group| (group.wounds as f64, group.fights as f64));
            return mean_of_groups(groups, self.roster[1 - dealer].beaten_at.0.into());
        }
        if self.is_exact {
            return Estimate::exact(
                self.tally.fighters[who].amounts.get(amount.place()).map_or(0.0, Histogram::total),
            );
        }
        let moments = MeanAndSpread::of(&spread(self.tally, who, amount)).expect("some fight was played");
        self.mean(who, &moments, Some(amount))
    }

    fn mean(&self, who: usize, moments: &MeanAndSpread, amount: Option<Amount>) -> Estimate {
        match self.is_exact {
            true => Estimate::exact(moments.mean),
            false => Estimate::mean(moments, moments.count, bounds(moments, &self.roster[who], amount)),
        }
    }
}
