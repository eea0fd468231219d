//! The rules' answers as plain chances and small numbers, each worked out once.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{
    damage_table::DamageTable,
    rules::{
        Attack, Choice, Combatant, Damage, Deed, Fall, Graded, Menu, Play, Rules, Scene, Standing, Status,
    },
};
use crate::{
    dice::{Distribution, Roll},
    error::{Error, Result},
};

pub(crate) type FxIndexSet<T> = IndexSet<T, FxBuildHasher>;

/// All that the rules can tell about a fighter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FighterState {
    /// A place in [`Statuses`], which also tells the fighter's side and kind.
    pub status: u32,
    pub band: u32,
}

/// Numbers each status that a kind of fighter is found in.
#[derive(Default)]
pub(crate) struct Statuses(FxIndexSet<(usize, usize, Status)>);

impl Statuses {
    pub fn number(&mut self, fighter: &Combatant, status: Status) -> u32 {
        self.0.insert_full((fighter.side, fighter.kind, status)).0 as u32
    }

    pub fn find(&self, fighter: &Combatant, status: Status) -> Option<u32> {
        self.0.get_index_of(&(fighter.side, fighter.kind, status)).map(|place| place as u32)
    }

    pub fn get(&self, number: u32) -> Status {
        self.0[number as usize].2
    }
}

/// A fighter and their target, in that order.
#[derive(Clone, Copy)]
pub(crate) struct Question {
    /// No later than the last distinct round.
    pub round: u32,
    pub who: [usize; 2],
    pub states: [FighterState; 2],
}

/// Two or more choices.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Choices {
    pub offers: Vec<Choice>,
    pub written: usize,
}

/// What follows from each choice.
pub(crate) struct Offers<T> {
    /// A place in [`Answers::menus`]; none if there is nothing to choose between.
    pub menu: Option<u32>,
    pub each: Vec<T>,
}

/// One way for an action to turn out.
#[derive(Clone, Copy)]
pub(crate) struct Outcome {
    pub chance: f64,
    pub blow: Blow,
    /// The actor's and the target's afterwards.
    pub statuses: [u32; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Blow {
    None,
    Miss,
    /// With a place in [`Answers::damage_tables`].
    Hit(u32),
}

/// A fighter's initiative.
pub(crate) struct InitiativeOdds {
    pub totals: Distribution,
    pub moves_up: bool,
}

impl InitiativeOdds {
    /// The chance of acting before the only other fighter.
    pub fn leads(&self, other: &Self) -> f64 {
        if self.moves_up != other.moves_up {
            return f64::from(self.moves_up);
        }
        let beats = |total: i64| self.totals.at_least(total) + self.totals.at_least(total.saturating_add(1));
        other.totals.iter().map(|(total, chance)| chance * beats(total) / 2.0).sum()
    }
}

type Known<T> = FxHashMap<(u32, [FighterState; 2]), Rc<T>>;

pub(crate) struct Answers<'a> {
    rules: &'a dyn Rules,
    /// For each side.
    plays: [Play; 2],
    pub statuses: Statuses,
    pub menus: FxIndexSet<Choices>,
    pub damage_tables: Vec<DamageTable>,
    /// Places in `damage_tables`: of one damage, and of several with the bits of their shares.
    plain_damages: FxHashMap<Damage, usize>,
    mixed_damages: FxHashMap<Vec<(Damage, u64)>, usize>,
    stances: Known<Offers<u32>>,
    initiatives: Known<InitiativeOdds>,
    initiative_odds: FxHashMap<(Roll, bool), Rc<InitiativeOdds>>,
    actions: Known<Offers<Vec<Outcome>>>,
    after_rounds: FxHashMap<u32, u32>,
}

impl<'a> Answers<'a> {
    pub fn new(rules: &'a dyn Rules, plays: [Play; 2]) -> Self {
        Self {
            rules,
            plays,
            statuses: Statuses::default(),
            menus: FxIndexSet::default(),
            damage_tables: Vec::new(),
            plain_damages: FxHashMap::default(),
            mixed_damages: FxHashMap::default(),
            stances: Known::default(),
            initiatives: Known::default(),
            initiative_odds: FxHashMap::default(),
            actions: Known::default(),
            after_rounds: FxHashMap::default(),
        }
    }

    /// How many lists of actions are remembered.
    pub fn count(&self) -> usize {
        self.actions.len()
    }

    pub fn start(&mut self, who: usize) -> FighterState {
        FighterState { status: self.number(who, self.rules.roster()[who].starting_status), band: 0 }
    }

    /// The status that each stance leads to.
    #[inline]
    pub fn stances(&mut self, question: &Question) -> Result<Rc<Offers<u32>>> {
        self.recall(question, |answers| &mut answers.stances, Self::ask_stances)
    }

    #[inline]
    pub fn initiative(&mut self, question: &Question) -> Result<Rc<InitiativeOdds>> {
        self.recall(question, |answers| &mut answers.initiatives, Self::ask_initiative)
    }

    /// No offers once the turn is over.
    #[inline]
    pub fn actions(&mut self, question: &Question) -> Result<Rc<Offers<Vec<Outcome>>>> {
        self.recall(question, |answers| &mut answers.actions, Self::ask_actions)
    }

    #[inline]
    pub fn after_round(&mut self, who: usize, state: FighterState) -> Result<FighterState> {
        if let Some(&status) = self.after_rounds.get(&state.status) {
            return Ok(FighterState { status, ..state });
        }
        let status = self.number(who, self.rules.after_round(who, self.statuses.get(state.status))?);
        self.after_rounds.insert(state.status, status);
        Ok(FighterState { status, ..state })
    }

    #[inline]
    fn recall<T>(
        &mut self,
        question: &Question,
        known: impl Fn(&mut Self) -> &mut Known<T>,
        ask: impl Fn(&mut Self, &Question) -> Result<Rc<T>>,
    ) -> Result<Rc<T>> {
        let key = (question.round, question.states);
        if let Some(answer) = known(self).get(&key) {
            return Ok(answer.clone());
        }
        let answer = ask(self, question)?;
        known(self).insert(key, answer.clone());
        Ok(answer)
    }

    #[cold]
    fn ask_stances(&mut self, question: &Question) -> Result<Rc<Offers<u32>>> {
        let menu = self.rules.stances(&self.scene(question), self.play(question))?;
        self.offers(question, menu, |answers, stance| Ok(answers.number(question.who[0], stance.then)))
    }

    #[cold]
    fn ask_initiative(&mut self, question: &Question) -> Result<Rc<InitiativeOdds>> {
        let initiative = self.rules.initiative(&self.scene(question))?;
        let odds = self.initiative_odds.entry((initiative.roll, initiative.moves_up)).or_insert_with_key(
            |(roll, up)| Rc::new(InitiativeOdds { totals: roll.distribution(), moves_up: *up }),
        );
        Ok(odds.clone())
    }

    #[cold]
    fn ask_actions(&mut self, question: &Question) -> Result<Rc<Offers<Vec<Outcome>>>> {
        let menu = self.rules.actions(&self.scene(question), self.play(question))?;
        self.offers(question, menu, |answers, action| answers.outcomes(question, action.deed))
    }

    fn offers<T, U>(
        &mut self,
        question: &Question,
        Menu { mut offers, written }: Menu<T>,
        answer: impl Fn(&mut Self, T) -> Result<U>,
    ) -> Result<Rc<Offers<U>>> {
        if self.play(question) == Play::Written && offers.len() > 1 {
            offers = vec![offers.swap_remove(written)];
        }
        let choices = || Choices { offers: offers.iter().map(|offer| offer.0).collect(), written };
        let menu = (offers.len() > 1).then(|| self.menus.insert_full(choices()).0 as u32);
        let each = offers.into_iter().map(|offer| answer(self, offer.1)).collect::<Result<_>>()?;
        Ok(Rc::new(Offers { menu, each }))
    }

    fn outcomes(&mut self, question: &Question, deed: Deed) -> Result<Vec<Outcome>> {
        let (ways, foe_if_hit) = match deed {
            Deed::Plain { then } => (vec![(1.0, Blow::None, then)], None),
            Deed::Test { roll, tn, passed, failed } => {
                let chance = roll.distribution().at_least(tn.0);
                (vec![(chance, Blow::None, passed), (1.0 - chance, Blow::None, failed)], None)
            }
            Deed::Attack(attack) => (self.ways_of(&attack), attack.foe_if_hit),
            Deed::Graded(attack) => (self.ways_of_graded(question, &attack)?, None),
        };
        let foe = question.states[1].status;
        let foe_if_hit = foe_if_hit.map_or(foe, |status| self.number(question.who[1], status));
        let outcome = |(chance, blow, then)| {
            let foe = if matches!(blow, Blow::Hit(_)) { foe_if_hit } else { foe };
            Outcome { chance, blow, statuses: [self.number(question.who[0], then), foe] }
        };
        Ok(ways.into_iter().filter(|way| way.0 > 0.0).map(outcome).collect())
    }

    /// Every degree of success goes into one damage table, so that degrees cost the engines nothing.
    fn ways_of_graded(&mut self, question: &Question, attack: &Graded) -> Result<Vec<(f64, Blow, Status)>> {
        const MOST_FALLS: usize = 200_000;
        let [first, rest] = if attack.reads_natural {
            attack.roll.first_and_rest()
        } else {
            [Roll::default(), attack.roll.clone()]
        };
        let (naturals, others) = (first.distribution(), rest.minus_roll(&attack.against).distribution());
        if naturals.iter().count().saturating_mul(others.iter().count()) > MOST_FALLS {
            return Err(Error::new(format!(
                "{} against {} can fall in too many ways to list",
                attack.roll, attack.against
            ))
            .advise("use `--engine dice`"));
        }
        let (scene, mut misses) = (self.scene(question), 0.0);
        let mut hits = IndexMap::<_, f64, FxBuildHasher>::default();
        for (added, chance) in naturals.iter() {
            let natural = if first.takes_first_away() { -added } else { added };
            for (other, other_chance) in others.iter().filter(|other| chance * other.1 > 0.0) {
                let damage = self
                    .rules
                    .grade(&scene, Fall { natural, margin: added + other, hits: None })?
                    .net_damage();
                *damage.map_or(&mut misses, |damage| hits.entry(damage).or_default()) +=
                    chance * other_chance;
            }
        }
        let hit: f64 = hits.values().sum();
        let mut ways = vec![(misses / (hit + misses), Blow::Miss, attack.then)];
        if !hits.is_empty() {
            let mix = hits.into_iter().map(|(damage, chance)| (damage, (chance / hit).to_bits())).collect();
            let damage_table = self.mixed_damages.entry(mix).or_insert_with_key(|mix| {
                let mix = mix.iter().map(|(damage, share)| (damage, f64::from_bits(*share)));
                self.damage_tables.push(DamageTable::new(&Vec::from_iter(mix)));
                self.damage_tables.len() - 1
            });
            ways.push((hit / (hit + misses), Blow::Hit(*damage_table as u32), attack.then));
        }
        Ok(ways)
    }

    fn ways_of(&mut self, attack: &Attack) -> Vec<(f64, Blow, Status)> {
        let damage_table = self.plain_damages.get(&attack.damage).copied().unwrap_or_else(|| {
            self.plain_damages.insert(attack.damage.clone(), self.damage_tables.len());
            self.damage_tables.push(DamageTable::new(&[(&attack.damage, 1.0)]));
            self.damage_tables.len() - 1
        });
        let hits = attack.roll.distribution().at_least(attack.tn.0);
        let one_roll = [(hits, Blow::Hit(damage_table as u32)), (1.0 - hits, Blow::Miss)];
        let mut ways = Vec::new();
        for ((chance, blow), reroll) in one_roll.into_iter().zip([attack.reroll_hit, attack.reroll_miss]) {
            match reroll {
                Some(then) => ways.extend(one_roll.map(|(again, blow)| (chance * again, blow, then))),
                None => ways.push((chance, blow, attack.then)),
            }
        }
        ways
    }

    pub fn number(&mut self, who: usize, status: Status) -> u32 {
        self.statuses.number(&self.rules.roster()[who], status)
    }

    fn play(&self, question: &Question) -> Play {
        self.plays[self.rules.roster()[question.who[0]].side]
    }

    fn scene(&self, question: &Question) -> Scene<'static> {
        let [me, foe] = [0, 1].map(|place| {
            let (who, state) = (question.who[place], question.states[place]);
            let wounds = self.rules.roster()[who].bands[state.band as usize];
            Standing::plain(who, wounds, self.statuses.get(state.status))
        });
        Scene { round: question.round, me, foe, narrated: false }
    }
}
