//! Samples a fight of any size that has no written rules.
//!
//! A party has too many states to list, as a duel's are listed. But each answer of the game turns on only two fighters:
//! one, and their target. So a fighter's status and band of wounds are kept as one small number, and each pair of such
//! numbers leads to a ready table. An attack is then one look-up and one random word: half of the word picks a hit or
//! a miss, and the other half the damage.
//!
//! For example, if a guard is in state 8 and a slasher in state 19, cell (8, 19) may say "hits with chance 0.61, deals
//! damage from the third table, and leaves the guard in state 24". Cell (24, 19) then says that the turn is over.

mod pairs;
mod tables;

use std::rc::Rc;

use rand::{Rng, RngExt};

use self::{
    pairs::{Pair, State},
    tables::{TURN_IS_OVER, Tables},
};
use super::{
    batches::{self, Sample, Sampler, Trials},
    order::TurnOrder,
    quantities::{Who, Wounds},
    random::Random,
    record::{Amount, Record},
    recorder::Recorder,
    rules::{Combatant, MOST_ACTIONS, Rules, Status, endless_turn},
    tally::{Ending, Tally},
    targeting::Targeting,
};
use crate::error::Result;

/// Wounds under this find their band in a table, and others by a search.
const TABLED_WOUNDS: u32 = 4096;

pub(crate) fn can_play(rules: &dyn Rules) -> bool {
    rules.program().is_empty()
        && rules
            .roster()
            .iter()
            .all(|each| !each.plays_perfectly && each.bands.len() <= TABLED_WOUNDS as usize)
}

pub(crate) fn sample(rules: &dyn Rules, trials: Trials) -> Result<Sample> {
    batches::sample(trials, || Player::new(rules))
}

pub(crate) struct Player<'a> {
    rules: &'a dyn Rules,
    roster: &'a [Combatant],
    round_limit: u32,
    last_distinct_round: u32,
    tables: Tables<'a>,
    /// For each fighter, once the tables have numbered it.
    starting_states: Vec<State>,
    fighters: Vec<Fighter>,
    standing: Standing,
    order: TurnOrder,
    recorder: Recorder<'a>,
}

struct Fighter {
    state: State,
    /// While the others have still to choose a stance.
    chosen: State,
    wounds: u64,
    wounds_before: u64,
    dealt: u64,
    beaten_at: u64,
    side: usize,
    target: Who,
    targeting: Targeting,
    stands: bool,
    took_part: bool,
    /// By wounds.
    bands: Rc<[u16]>,
}

/// Those who stand, in the roster's order, and so the first side's before the second's.
#[derive(Default)]
struct Standing {
    all: Vec<Who>,
    of_first_side: usize,
    /// For each side, where known.
    weakest: [Option<Who>; 2],
}

impl Standing {
    /// The place in `all` of the side's first.
    #[inline(always)]
    fn start(&self, side: usize) -> usize {
        side * self.of_first_side
    }

    #[inline(always)]
    fn winner(&self) -> Option<usize> {
        (self.of_first_side == 0 || self.of_first_side == self.all.len())
            .then_some((self.of_first_side == 0).into())
    }

    #[inline(always)]
    fn remove(&mut self, who: Who, side: usize) {
        // Every later fighter moves down, by steps that do not depend on where the gap is.
        for at in 1..self.all.len() {
            let (here, next) = (self.all[at - 1], self.all[at]);
            self.all[at - 1] = std::hint::select_unpredictable(here < who, here, next);
        }
        self.all.pop();
        self.of_first_side -= 1 - side;
    }

    #[inline(always)]
    fn pick_target(&mut self, who: Who, fighters: &[Fighter], random: &mut Random) -> Who {
        let Fighter { side, targeting, .. } = fighters[usize::from(who)];
        if targeting == Targeting::Focus {
            return self.all[self.start(1 - side)];
        }
        let sides: [_; 2] = self.all.split_at(self.of_first_side).into();
        let health =
            |foe: Who| (fighters[usize::from(foe)].beaten_at - fighters[usize::from(foe)].wounds) as u32;
        let draw = |count| random.random_range(0..count);
        targeting.pick(who, [sides[side], sides[1 - side]], &mut self.weakest[1 - side], health, draw)
    }
}

impl Fighter {
    #[inline(always)]
    fn band(&self, combatant: impl FnOnce() -> u32) -> u32 {
        self.bands.get(self.wounds as usize).map_or_else(combatant, |&band| band.into())
    }

    fn wounds(&self) -> Wounds {
        Wounds(self.wounds.min(u32::MAX.into()) as u32)
    }
}

impl<'a> Player<'a> {
    pub fn new(rules: &'a dyn Rules) -> Self {
        let roster = rules.roster();
        let mut fighters: Vec<Fighter> = Vec::with_capacity(roster.len());
        for (who, each) in roster.iter().enumerate() {
            let band = |wounds: u32| each.band_of(Wounds(wounds).max(each.least_wounds())) as u16;
            let bands = match who.checked_sub(1).filter(|&before| roster[before].kind == each.kind) {
                Some(before) if roster[before].bands == each.bands => fighters[before].bands.clone(),
                _ => (0..each.beaten_at.0.min(TABLED_WOUNDS)).map(band).collect(),
            };
            fighters.push(Fighter {
                state: 0,
                chosen: 0,
                wounds: 0,
                wounds_before: 0,
                dealt: 0,
                beaten_at: each.beaten_at.0.into(),
                side: each.side,
                target: 0,
                targeting: each.targeting,
                stands: true,
                took_part: true,
                bands,
            });
        }
        Self {
            round_limit: rules.round_limit(),
            last_distinct_round: rules.last_distinct_round().max(1),
            tables: Tables::new(rules),
            starting_states: Vec::new(),
            standing: Standing::default(),
            order: TurnOrder::new(roster.len()),
            recorder: Recorder::new(rules),
            rules,
            roster,
            fighters,
        }
    }

    /// Puts everyone as a fight finds them.
    #[inline]
    pub fn begin(&mut self) -> Result<()> {
        // Forgetting costs time and changes no result.
        if self.tables.is_full() {
            (self.tables, self.starting_states) = (Tables::new(self.rules), Vec::new());
        }
        for (who, each) in self.roster.iter().enumerate().skip(self.starting_states.len()) {
            let state = self.tables.state(who, each.starting_status)?;
            self.starting_states.push(state | each.band_of(each.starting_wounds));
        }
        for ((fighter, each), &state) in self.fighters.iter_mut().zip(self.roster).zip(&self.starting_states)
        {
            let wounds = each.starting_wounds.0.into();
            (fighter.state, fighter.wounds, fighter.wounds_before) = (state, wounds, wounds);
            (fighter.dealt, fighter.stands, fighter.took_part) = (0, true, true);
        }
        Ok(())
    }

    /// Follows [`Self::begin`], for a fighter who comes from an earlier step of a day.
    pub fn enter(&mut self, who: usize, wounds: Wounds, status: Status, stands: bool) -> Result<()> {
        let fighter = &mut self.fighters[who];
        fighter.state = self.tables.state(who, status)? | self.roster[who].band_of(wounds);
        (fighter.wounds, fighter.wounds_before) = (wounds.0.into(), wounds.0.into());
        (fighter.stands, fighter.took_part) = (stands, stands);
        Ok(())
    }

    /// As the fight has left a fighter.
    pub fn fighter(&self, who: usize) -> (Wounds, Status) {
        (self.fighters[who].wounds(), self.tables.status(self.fighters[who].state))
    }

    /// Of each fighter, in the last fight.
    pub fn records(&self) -> &[Record] {
        &self.recorder.records
    }

    /// Plays the fight that has been begun.
    #[inline]
    pub fn fight(&mut self, random: &mut Random, tally: &mut Tally<u64>) -> Result<Ending> {
        self.recorder.begin_fight(|who| self.tables.status(self.fighters[who].state));
        let standing = &mut self.standing;
        standing.all.clear();
        (standing.of_first_side, standing.weakest) = (0, [None; 2]);
        for (who, fighter) in (0..).zip(&self.fighters).filter(|(_, fighter)| fighter.stands) {
            standing.all.push(who);
            standing.of_first_side += 1 - fighter.side;
        }
        // A copy can stay in registers.
        let mut own = random.clone();
        let ending = self.rounds(&mut own, tally)?;
        *random = own;

        for (record, fighter) in self.recorder.records.iter_mut().zip(&self.fighters) {
            record.fell = fighter.took_part & !fighter.stands;
            record.add(Amount::DamageDealt, fighter.dealt);
            record.add(Amount::DamageTaken, fighter.wounds - fighter.wounds_before);
        }
        let (fighters, roster) = (&self.fighters, self.roster);
        let ends = |who: usize| {
            let wounds = fighters[who].wounds();
            (wounds, fighters[who].took_part & roster[who].is_dead(wounds))
        };
        self.recorder.end_fight(tally, ending, ends, |who| self.tables.status(fighters[who].state));
        Ok(ending)
    }

    #[inline(always)]
    fn rounds(&mut self, random: &mut Random, tally: &mut Tally<u64>) -> Result<Ending> {
        for round in 1..=self.round_limit {
            let distinct = round.min(self.last_distinct_round) - 1;
            if self.standing.winner().is_none() {
                self.open_round(distinct, random)?;
                self.take_turns(distinct, random, tally)?;
            }
            if let winner @ Some(_) = self.standing.winner() {
                return Ok(Ending { winner, round });
            }
            for &who in &self.standing.all {
                let state = &mut self.fighters[usize::from(who)].state;
                *state = self.tables.after_round(who, *state)?;
            }
        }
        Ok(Ending { winner: None, round: self.round_limit })
    }

    /// Everyone takes a target and a stance, all at once, and then rolls initiative.
    #[inline(always)]
    fn open_round(&mut self, round: u32, random: &mut Random) -> Result<()> {
        let Self { fighters, standing, tables, order, .. } = self;
        let fighters = &mut fighters[..];
        for place in 0..standing.all.len() {
            let who = standing.all[place];
            let target = standing.pick_target(who, fighters, random);
            let (foe, me) = (fighters[usize::from(target)].state, &mut fighters[usize::from(who)]);
            (me.target, me.chosen) =
                (target, tables.stance([who, target], Pair { round, me: me.state, foe })?);
        }
        order.begin(random);
        for &who in &standing.all {
            let me = &mut fighters[usize::from(who)];
            me.state = me.chosen;
            let (me, target) = (me.chosen, me.target);
            let pair = Pair { round, me, foe: fighters[usize::from(target)].chosen };
            let (known, word) = (tables.initiative([who, target], pair)?, random.next_u64());
            let initiative = &tables.known_initiatives[known as usize];
            order.add(who.into(), initiative.draw(word as u32), (word >> 32) as u32, initiative.moves_up);
        }
        order.settle();
        Ok(())
    }

    /// Until the round ends, or the fight does.
    #[inline(always)]
    fn take_turns(&mut self, round: u32, random: &mut Random, tally: &mut Tally<u64>) -> Result<()> {
        let Self { fighters, standing, tables, order, roster, .. } = self;
        let (fighters, band_mask) = (&mut fighters[..], tables.band_mask());
        for who in order.iter() {
            let Fighter { stands, side, targeting, mut target, mut state, .. } = fighters[who];
            if !stands {
                continue;
            }
            if targeting == Targeting::Focus || !fighters[usize::from(target)].stands {
                target = standing.pick_target(who as Who, fighters, random);
            }
            let (counts, mut dealt) = (&mut tally.sides[side], 0);
            for taken in 0.. {
                let foe = &mut fighters[usize::from(target)];
                let action =
                    tables.action([who as Who, target], Pair { round, me: state, foe: foe.state })?;
                if action == TURN_IS_OVER {
                    break;
                }
                if taken == MOST_ACTIONS {
                    return Err(endless_turn(&roster[who]));
                }
                let (branch, wounds) = tables.known_actions[action as usize].draw(random.next_u64());
                counts.attacks += u64::from(branch.attacks);
                counts.hits_by_wounds.add(wounds.into(), branch.hits.into());
                dealt += u64::from(wounds);
                foe.wounds += u64::from(wounds);
                standing.weakest = [None; 2];
                state = branch.statuses[0] | state & band_mask;
                if foe.wounds < foe.beaten_at {
                    foe.state =
                        branch.statuses[1] | foe.band(|| roster[usize::from(target)].band_of(foe.wounds()));
                    continue;
                }
                (foe.state, foe.stands) = (branch.statuses[1], false);
                standing.remove(target, 1 - side);
                if standing.winner().is_some() {
                    (fighters[who].state, fighters[who].dealt) = (state, fighters[who].dealt + dealt);
                    return Ok(());
                }
                target = standing.pick_target(who as Who, fighters, random);
            }
            (fighters[who].state, fighters[who].dealt) = (state, fighters[who].dealt + dealt);
        }
        Ok(())
    }
}

impl Sampler for Player<'_> {
    const BATCH: u64 = 4096;

    fn play(&mut self, fights: u64, random: &mut Random) -> Result<Tally<u64>> {
        let mut tally = Tally::default();
        for _ in 0..fights {
            self.begin()?;
            self.fight(random, &mut tally)?;
        }
        Ok(tally)
    }
}
