//! The game's answers, each asked for once and then known by a number.

use std::{
    cell::OnceCell,
    hash::{Hash, Hasher},
    ops::Range,
    rc::Rc,
};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{
    dice::{Distribution, Roll},
    engine::{
        alias::Alias,
        answers::{FxIndexSet, Statuses},
        program::{Fact, Name, Reading, Readings},
        quantities::{Tn, Who, Wounds},
        rules::{Action, Damage, Deed, Fall, Grade, Menu, Play, Reasons, Rules, Scene, Standing, Status},
    },
    error::Result,
};

pub(crate) type StatusId = u32;
pub(crate) type RollId = u32;
pub(crate) type AttackId = u32;
pub(crate) type GradeId = u32;
pub(crate) type InitiativeId = u32;

/// How finely questions are told apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Resolution {
    /// By the bands of wounds and the rounds that the game says it can tell apart.
    Bands,
    /// By every wound and round, which takes nothing on trust.
    Full,
    /// Likewise, and the answers come with their words.
    Narrated,
}

/// A fighter and the other party.
#[derive(Clone, Copy)]
pub(super) struct Question {
    pub who: [Who; 2],
    pub key: Key,
}

/// All that an answer can turn on. A status's number also tells the fighter's side and kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Key {
    pub round: u32,
    pub statuses: [StatusId; 2],
    pub wounds: [Wounds; 2],
    pub readings: [u32; 2],
}

/// In four words. Hashed as arrays, a key took a fifth of a fight's time.
impl Hash for Key {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let word = |[low, high]: [u32; 2]| u64::from(low) | u64::from(high) << 32;
        let wounds = [self.wounds[0].0, self.wounds[1].0];
        (self.round, word(self.statuses), word(wounds), word(self.readings)).hash(hasher);
    }
}

/// A stance or an action.
pub(super) struct Offer {
    pub deed: Offered,
    pub words: String,
}

#[derive(Clone, Copy)]
pub(super) enum Offered {
    Plain(StatusId),
    Test { roll: RollId, tn: i64, passed: StatusId, failed: StatusId },
    Attack(AttackId),
}

/// Places in [`Memo::offers`], and the one that the sheet would choose.
#[derive(Clone)]
pub(super) struct Offers {
    pub all: Range<usize>,
    pub written: usize,
}

pub(crate) struct KnownRoll {
    pub roll: Roll,
    totals: OnceCell<Distribution>,
    /// With the least total, for which its first outcome stands.
    alias: OnceCell<(i64, Alias)>,
}

pub(crate) struct KnownInitiative {
    pub roll: RollId,
    pub moves_up: bool,
    pub reasons: String,
}

pub(crate) struct KnownAttack {
    pub roll: RollId,
    /// The target's roll, or a plain number.
    pub against: RollId,
    /// The first handful, if anything reads it, and all the rest less the target's roll.
    pub parts: [RollId; 2],
    pub reads_natural: bool,
    pub takes_first_away: bool,
    pub(super) question: Question,
    pub(super) then: StatusId,
    /// The attacker's status if a miss, or a hit, is rolled again.
    pub(super) rerolls: [Option<StatusId>; 2],
    pub(super) foe_if_hit: Option<StatusId>,
    pub(super) weapon: u16,
    /// What a miss and a hit come to, if the dice matter no further.
    pub(super) outcomes: Option<[GradeId; 2]>,
    /// What each fall comes to otherwise, as far as it has been asked.
    grades: FxHashMap<FallKey, GradeId>,
    pub(super) words: String,
    pub(super) reasons: [String; 2],
}

/// A [`Fall`] in few bytes, since a party's attacks fall in so many ways that looking them up is bound by memory.
type FallKey = (u32, Option<bool>);

/// None for figures too large to be worth remembering.
#[inline]
fn fall_key(Fall { natural, margin, hits }: Fall) -> Option<FallKey> {
    let short = |figure: i64| i16::try_from(figure).ok().map(|figure| u32::from(figure.cast_unsigned()));
    Some((short(natural)? << 16 | short(margin)?, hits))
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct KnownGrade {
    pub degree: Option<u16>,
    /// None for a miss.
    pub damage: Option<KnownDamage>,
    pub name: String,
    /// For the damage and its reduction.
    pub reasons: [String; 2],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct KnownDamage {
    pub roll: RollId,
    pub reduction: i64,
    pub reduction_dice: Option<RollId>,
    pub least: Wounds,
    /// How many times the dice that a rule adds are rolled.
    pub dice_times: i64,
}

pub(crate) struct Memo<'a> {
    rules: &'a dyn Rules,
    pub(super) resolution: Resolution,
    play: Play,
    reads_natural: bool,
    statuses: Statuses,
    readings: FxIndexSet<Box<[(Reading, i32)]>>,
    rolls: IndexMap<Roll, KnownRoll, FxBuildHasher>,
    pub(super) offers: Vec<Offer>,
    pub initiatives: Vec<KnownInitiative>,
    pub attacks: Vec<KnownAttack>,
    pub(super) grades: FxIndexSet<KnownGrade>,
    stances_at: FxHashMap<Key, Offers>,
    actions_at: FxHashMap<Key, Offers>,
    attack_at: FxHashMap<Key, Option<AttackId>>,
    resting_at: FxHashMap<Key, Option<usize>>,
    initiative_at: FxHashMap<Key, InitiativeId>,
    word_at: FxHashMap<(Key, u32), i64>,
    /// In all the attacks.
    falls_graded: usize,
    after_rounds: FxHashMap<StatusId, StatusId>,
    /// The names in each of the rules' formulas, by its address; none if it has no dice.
    pub(super) names_in_rolls: FxHashMap<usize, Option<Rc<[&'a Name<u32>]>>>,
    /// The roll that a rule's formula makes: by the formula's address, the times that its dice are rolled, and its names' values.
    pub(super) formula_rolls: FxHashMap<Box<[i64]>, RollId>,
}

impl KnownRoll {
    pub fn totals(&self) -> &Distribution {
        self.totals.get_or_init(|| self.roll.distribution())
    }

    #[inline]
    pub fn draw(&self, word: u32) -> i64 {
        let (least, alias) = self.alias.get_or_init(|| Alias::of_totals(self.totals()));
        least + i64::from(alias.draw(word))
    }
}

impl<'a> Memo<'a> {
    /// With `is_open`, every choice is offered, and not only the sheet's.
    pub fn new(rules: &'a dyn Rules, resolution: Resolution, is_open: bool) -> Self {
        let is_natural = |name: &Name<u32>| name.is(Fact::Natural);
        Self {
            reads_natural: rules.program().all_formulas().any(|(formula, _)| formula.mentions(is_natural)),
            play: if is_open { Play::Open } else { Play::Written },
            statuses: Statuses::default(),
            readings: FxIndexSet::from_iter([Box::default()]),
            rolls: IndexMap::default(),
            offers: Vec::new(),
            initiatives: Vec::new(),
            attacks: Vec::new(),
            grades: FxIndexSet::default(),
            stances_at: FxHashMap::default(),
            actions_at: FxHashMap::default(),
            attack_at: FxHashMap::default(),
            resting_at: FxHashMap::default(),
            initiative_at: FxHashMap::default(),
            word_at: FxHashMap::default(),
            falls_graded: 0,
            after_rounds: FxHashMap::default(),
            names_in_rolls: FxHashMap::default(),
            formula_rolls: FxHashMap::default(),
            rules,
            resolution,
        }
    }

    /// Forgets everything once there is too much. That costs time and changes no result, but only between fights.
    pub fn limit(&mut self) {
        const MOST_ANSWERS: usize = 300_000;
        let small = self.resting_at.len() + self.word_at.len() + self.falls_graded + self.formula_rolls.len();
        if self.offers.len() + 4 * self.attacks.len() + 16 * self.rolls.len() + small / 4 > MOST_ANSWERS {
            *self = Self::new(self.rules, self.resolution, self.play == Play::Open);
        }
    }

    pub(super) fn number(&mut self, who: Who, status: Status) -> StatusId {
        self.statuses.number(&self.rules.roster()[usize::from(who)], status)
    }

    pub(super) fn status(&self, id: StatusId) -> Status {
        self.statuses.get(id)
    }

    pub(super) fn number_readings(&mut self, readings: &[(Reading, i32)]) -> u32 {
        self.readings.get_index_of(readings).unwrap_or_else(|| self.readings.insert_full(readings.into()).0)
            as u32
    }

    pub(super) fn number_roll(&mut self, roll: Roll) -> RollId {
        let entry = self.rolls.entry(roll);
        let id = entry.index();
        entry.or_insert_with_key(|roll| KnownRoll {
            roll: roll.clone(),
            totals: OnceCell::new(),
            alias: OnceCell::new(),
        });
        id as RollId
    }

    #[inline]
    pub fn roll(&self, id: RollId) -> &KnownRoll {
        &self.rolls[id as usize]
    }

    pub(super) fn scene(&self, &Question { who, key }: &Question) -> Scene<'_> {
        let [me, foe] = [0, 1].map(|place| Standing {
            who: who[place].into(),
            wounds: key.wounds[place],
            status: self.statuses.get(key.statuses[place]),
            readings: Readings(&self.readings[key.readings[place] as usize]),
        });
        Scene { round: key.round, me, foe, narrated: self.resolution == Resolution::Narrated }
    }

    #[inline]
    pub(super) fn stances(&mut self, question: &Question) -> Result<Offers> {
        if let Some(offers) = self.stances_at.get(&question.key) {
            return Ok(offers.clone());
        }
        let menu = self.rules.stances(&self.scene(question), self.play)?;
        let offers = self.keep(menu, |memo, stance| Offer {
            deed: Offered::Plain(memo.number(question.who[0], stance.then)),
            words: stance.words,
        });
        self.stances_at.insert(question.key, offers.clone());
        Ok(offers)
    }

    /// None once the turn is over.
    #[inline]
    pub(super) fn actions(&mut self, question: &Question) -> Result<Offers> {
        if let Some(offers) = self.actions_at.get(&question.key) {
            return Ok(offers.clone());
        }
        let menu = self.rules.actions(&self.scene(question), self.play)?;
        let offers = self.keep(menu, |memo, action| memo.offer(question, action));
        self.actions_at.insert(question.key, offers.clone());
        Ok(offers)
    }

    /// An attack that a rule calls for, if one can be made.
    #[inline]
    pub(super) fn attack(&mut self, question: &Question) -> Result<Option<AttackId>> {
        if let Some(&attack) = self.attack_at.get(&question.key) {
            return Ok(attack);
        }
        let offer = self.rules.attack(&self.scene(question))?.map(|action| self.offer(question, action).deed);
        let attack = if let Some(Offered::Attack(attack)) = offer { Some(attack) } else { None };
        self.attack_at.insert(question.key, attack);
        Ok(attack)
    }

    #[inline]
    pub(super) fn initiative(&mut self, question: &Question) -> Result<InitiativeId> {
        if let Some(&id) = self.initiative_at.get(&question.key) {
            return Ok(id);
        }
        let (asked, id) = (self.rules.initiative(&self.scene(question))?, self.initiatives.len() as u32);
        let roll = self.number_roll(asked.roll);
        self.initiatives.push(KnownInitiative { roll, moves_up: asked.moves_up, reasons: asked.reasons });
        self.initiative_at.insert(question.key, id);
        Ok(id)
    }

    /// The game's own roll in a rest, as a place in the offers.
    pub(super) fn resting(&mut self, question: &Question) -> Result<Option<usize>> {
        if let Some(&offer) = self.resting_at.get(&question.key) {
            return Ok(offer);
        }
        let offer = self.rules.resting(&self.scene(question))?.map(|action| self.offer(question, action));
        let place = offer.as_ref().map(|_| self.offers.len());
        self.offers.extend(offer);
        self.resting_at.insert(question.key, place);
        Ok(place)
    }

    /// The value of one of the game's own names.
    #[inline]
    pub(super) fn word(&mut self, question: &Question, word: u32) -> Result<i64> {
        if let Some(&value) = self.word_at.get(&(question.key, word)) {
            return Ok(value);
        }
        let value = self.rules.word(&self.scene(question), word)?;
        self.word_at.insert((question.key, word), value);
        Ok(value)
    }

    #[inline]
    pub(super) fn after_round(&mut self, who: Who, status: StatusId) -> Result<StatusId> {
        if let Some(&then) = self.after_rounds.get(&status) {
            return Ok(then);
        }
        let then = self.rules.after_round(who.into(), self.statuses.get(status))?;
        let then = self.number(who, then);
        self.after_rounds.insert(status, then);
        Ok(then)
    }

    /// What an attack comes to. Falls that come to the same have the same number.
    #[inline]
    pub fn grade(&mut self, attack: AttackId, fall: Fall) -> Result<GradeId> {
        let known = &self.attacks[attack as usize];
        if let Some(outcomes) = known.outcomes {
            return Ok(outcomes[usize::from(fall.hits.unwrap_or(fall.margin >= 0))]);
        }
        let key = fall_key(fall);
        if let Some(&grade) = key.and_then(|key| known.grades.get(&key)) {
            return Ok(grade);
        }
        let grade = self.rules.grade(&self.scene(&known.question), fall)?;
        let grade = self.number_grade(grade);
        self.attacks[attack as usize].grades.extend(key.map(|key| (key, grade)));
        self.falls_graded += 1;
        Ok(grade)
    }

    fn number_grade(&mut self, grade: Grade) -> GradeId {
        let Grade { name, degree, damage, reduction_dice, dice_times, reasons } = grade;
        let damage = damage.map(|Damage { roll, reduction, least }| KnownDamage {
            roll: self.number_roll(roll),
            reduction_dice: reduction_dice.map(|dice| self.number_roll(dice)),
            reduction,
            least,
            dice_times,
        });
        self.grades.insert_full(KnownGrade { degree, damage, name, reasons }).0 as GradeId
    }

    fn keep<T>(&mut self, menu: Menu<T>, offer: impl Fn(&mut Self, T) -> Offer) -> Offers {
        let first = self.offers.len();
        for (_, each) in menu.offers {
            let offer = offer(self, each);
            self.offers.push(offer);
        }
        Offers { all: first..self.offers.len(), written: first + menu.written }
    }

    fn offer(&mut self, question: &Question, Action { deed, words }: Action) -> Offer {
        let [me, foe] = question.who;
        let deed = match deed {
            Deed::Plain { then } => Offered::Plain(self.number(me, then)),
            Deed::Test { roll, tn: Tn(tn), passed, failed } => Offered::Test {
                roll: self.number_roll(roll),
                tn,
                passed: self.number(me, passed),
                failed: self.number(me, failed),
            },
            Deed::Graded(attack) => {
                let rolls = [attack.roll, attack.against];
                let known = self.know(question, rolls, attack.reads_natural, attack.then, &words);
                self.add(KnownAttack { reasons: attack.reasons, ..known })
            }
            Deed::Attack(attack) => {
                let Reasons { roll, tn, damage, reduction } = attack.reasons;
                let hit =
                    Grade { damage: Some(attack.damage), reasons: [damage, reduction], ..Grade::default() };
                let rolls = [attack.roll, Roll::default().plus(attack.tn.0)];
                let known = KnownAttack {
                    rerolls: [attack.reroll_miss, attack.reroll_hit]
                        .map(|then| then.map(|then| self.number(me, then))),
                    foe_if_hit: attack.foe_if_hit.map(|status| self.number(foe, status)),
                    weapon: attack.weapon,
                    outcomes: Some([Grade::default(), hit].map(|grade| self.number_grade(grade))),
                    reasons: [roll, tn],
                    ..self.know(question, rolls, false, attack.then, &words)
                };
                self.add(known)
            }
        };
        Offer { deed, words }
    }

    /// What every attack has.
    fn know(
        &mut self,
        question: &Question,
        [roll, against]: [Roll; 2],
        reads_natural: bool,
        then: Status,
        words: &str,
    ) -> KnownAttack {
        let [first, rest] = match reads_natural || self.reads_natural {
            true => roll.first_and_rest(),
            false => [Roll::default(), roll.clone()],
        };
        KnownAttack {
            reads_natural: first.has_dice(),
            takes_first_away: first.takes_first_away(),
            parts: [first, rest.minus_roll(&against)].map(|part| self.number_roll(part)),
            roll: self.number_roll(roll),
            against: self.number_roll(against),
            question: *question,
            then: self.number(question.who[0], then),
            rerolls: [None; 2],
            foe_if_hit: None,
            weapon: 0,
            outcomes: None,
            grades: FxHashMap::default(),
            words: words.into(),
            reasons: Default::default(),
        }
    }

    fn add(&mut self, attack: KnownAttack) -> Offered {
        self.attacks.push(attack);
        Offered::Attack(self.attacks.len() as AttackId - 1)
    }
}
