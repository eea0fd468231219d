//! The game's answers in the form that the party loop draws from. Each is made when it is first needed.

use std::rc::Rc;

use super::pairs::{ByPair, Pair, State};
use crate::{
    engine::{
        alias::Alias,
        answers::{Answers, Blow, FighterState, FxIndexSet, InitiativeOdds, Outcome, Question},
        quantities::Who,
        rules::{Play, Rules, Status},
    },
    error::{Error, Result},
};

/// In place of an action.
pub(super) const TURN_IS_OVER: u32 = u32::MAX - 1;
/// A hit or a miss, each of which may be rolled again.
const MOST_BRANCHES: usize = 4;

pub(super) struct Tables<'a> {
    answers: Answers<'a>,
    /// Of a [`State`], for its band.
    band_bits: u32,
    stances: ByPair,
    initiatives: ByPair,
    actions: ByPair,
    /// By the status's number.
    after_rounds: Vec<Option<State>>,
    /// By the address of the answer, which [`Answers`] keeps.
    rolls: FxIndexSet<*const InitiativeOdds>,
    pub known_initiatives: Vec<Initiative>,
    /// With the damage's place in [`Answers::damage_tables`].
    distinct_actions: FxIndexSet<(Branches, Option<u32>)>,
    pub known_actions: Vec<Action>,
}

pub(super) struct Initiative {
    least: i32,
    above_least: Alias,
    pub moves_up: bool,
}

pub(super) struct Action {
    branches: Branches,
    least_wounds: u32,
    further_wounds: Alias,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Branches {
    /// Of all 32-bit words, how many take the first branch, the first two, and the first three.
    up_to: [u64; MOST_BRANCHES - 1],
    each: [Branch; MOST_BRANCHES],
}

/// One way for an action to turn out.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Branch {
    /// The actor's and the target's states afterwards, in the first band.
    pub statuses: [State; 2],
    /// Each is 1 or 0.
    pub attacks: u32,
    pub hits: u32,
}

impl Initiative {
    #[inline(always)]
    pub fn draw(&self, word: u32) -> i32 {
        self.least + self.above_least.draw(word).cast_signed()
    }
}

impl Action {
    /// With the wounds that it deals. They are drawn for a miss too, which is quicker than asking first.
    #[inline(always)]
    pub fn draw(&self, word: u64) -> (&Branch, u32) {
        let passed = self.branches.up_to.iter().map(|&up_to| usize::from(word >> 32 >= up_to));
        let branch = &self.branches.each[passed.sum::<usize>()];
        (branch, (self.least_wounds + self.further_wounds.draw(word as u32)) & branch.hits.wrapping_neg())
    }
}

/// Those who are asked about, in the order of a [`Pair`].
type Asked = [Who; 2];

impl<'a> Tables<'a> {
    pub fn new(rules: &'a dyn Rules) -> Self {
        let most_bands = rules.roster().iter().map(|fighter| fighter.bands.len()).max().unwrap_or(1);
        Self {
            answers: Answers::new(rules, [Play::Written; 2]),
            band_bits: most_bands.next_power_of_two().ilog2(),
            stances: ByPair::default(),
            initiatives: ByPair::default(),
            actions: ByPair::default(),
            after_rounds: Vec::new(),
            rolls: FxIndexSet::default(),
            known_initiatives: Vec::new(),
            distinct_actions: FxIndexSet::default(),
            known_actions: Vec::new(),
        }
    }

    pub fn is_full(&self) -> bool {
        self.answers.count() > 100_000
    }

    /// The bits of a state that are its band.
    #[inline(always)]
    pub fn band_mask(&self) -> u32 {
        (1 << self.band_bits) - 1
    }

    /// In the first band.
    pub fn state(&mut self, who: usize, status: Status) -> Result<State> {
        let number = self.answers.number(who, status);
        self.state_of(number)
    }

    fn state_of(&self, status: u32) -> Result<State> {
        status.checked_mul(1 << self.band_bits).filter(|&state| state < 1 << 31).ok_or_else(|| {
            Error::new("this fight has too many situations for tables").advise("use `--engine dice`")
        })
    }

    pub fn status(&self, state: State) -> Status {
        self.answers.statuses.get(state >> self.band_bits)
    }

    /// The fighter's state once the stance is taken.
    #[inline(always)]
    pub fn stance(&mut self, who: Asked, pair: Pair) -> Result<State> {
        self.stances
            .quickly(pair)
            .map_or_else(|| self.find(who, pair, |it| &mut it.stances, Self::ask_stance), Ok)
    }

    /// A place in `known_initiatives`.
    #[inline(always)]
    pub fn initiative(&mut self, who: Asked, pair: Pair) -> Result<u32> {
        let find = |tables: &mut Self| tables.find(who, pair, |it| &mut it.initiatives, Self::ask_initiative);
        self.initiatives.quickly(pair).map_or_else(|| find(self), Ok)
    }

    /// A place in `known_actions`, or [`TURN_IS_OVER`].
    #[inline(always)]
    pub fn action(&mut self, who: Asked, pair: Pair) -> Result<u32> {
        self.actions
            .quickly(pair)
            .map_or_else(|| self.find(who, pair, |it| &mut it.actions, Self::ask_action), Ok)
    }

    #[inline(always)]
    pub fn after_round(&mut self, who: Who, state: State) -> Result<State> {
        let known = self.after_rounds.get((state >> self.band_bits) as usize).copied().flatten();
        Ok(known.map_or_else(|| self.ask_after_round(who, state), Ok)? | state & self.band_mask())
    }

    #[cold]
    #[inline(never)]
    fn find(
        &mut self,
        who: Asked,
        pair: Pair,
        table: fn(&mut Self) -> &mut ByPair,
        ask: fn(&mut Self, &Question) -> Result<u32>,
    ) -> Result<u32> {
        if let Some(known) = table(self).get(pair) {
            return Ok(known);
        }
        let states = [pair.me, pair.foe].map(|state| self.unpack(state));
        let answer = ask(self, &Question { round: pair.round + 1, who: who.map(usize::from), states })?;
        table(self).insert(pair, answer);
        Ok(answer)
    }

    fn unpack(&self, state: State) -> FighterState {
        FighterState { status: state >> self.band_bits, band: state & self.band_mask() }
    }

    fn ask_stance(&mut self, question: &Question) -> Result<State> {
        let status = self.answers.stances(question)?.each[0];
        Ok(self.state_of(status)? | question.states[0].band)
    }

    fn ask_initiative(&mut self, question: &Question) -> Result<u32> {
        let roll = self.answers.initiative(question)?;
        let (place, is_new) = self.rolls.insert_full(Rc::as_ptr(&roll));
        if is_new {
            let (least, above_least) = Alias::of_totals(&roll.totals);
            self.known_initiatives.push(Initiative {
                least: least as i32,
                above_least,
                moves_up: roll.moves_up,
            });
        }
        Ok(place as u32)
    }

    fn ask_action(&mut self, question: &Question) -> Result<u32> {
        let offers = self.answers.actions(question)?;
        let Some(outcomes) = offers.each.first() else { return Ok(TURN_IS_OVER) };
        let mut branches = Branches { up_to: [1 << 32; _], each: Default::default() };
        let (mut so_far, mut damage) = (0.0, None);
        for (nth, &Outcome { chance, blow, statuses }) in outcomes.iter().enumerate() {
            if let Blow::Hit(damage_table) = blow {
                damage = Some(damage_table);
            }
            branches.each[nth] = Branch {
                statuses: [self.state_of(statuses[0])?, self.state_of(statuses[1])?],
                attacks: (blow != Blow::None).into(),
                hits: matches!(blow, Blow::Hit(_)).into(),
            };
            so_far += chance;
            if nth + 1 < outcomes.len() {
                branches.up_to[nth] = (so_far * (1_u64 << 32) as f64).round() as u64;
            }
        }
        let (place, is_new) = self.distinct_actions.insert_full((branches, damage));
        if is_new {
            let damage = damage.map(|damage_table| &self.answers.damage_tables[damage_table as usize]);
            self.known_actions.push(Action {
                branches,
                least_wounds: damage.map_or(0, |damage| damage.least() as u32),
                further_wounds: damage
                    .map_or_else(|| Alias::new(&[1.0]), |damage| damage.above_least().clone()),
            });
        }
        Ok(place as u32)
    }

    #[cold]
    #[inline(never)]
    fn ask_after_round(&mut self, who: Who, state: State) -> Result<State> {
        let before = self.unpack(state);
        let status = self.answers.after_round(who.into(), before)?.status;
        let after = self.state_of(status)?;
        self.after_rounds.resize(self.after_rounds.len().max(before.status as usize + 1), None);
        self.after_rounds[before.status as usize] = Some(after);
        Ok(after)
    }
}
