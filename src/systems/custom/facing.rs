//! One fighter facing another at one moment: every stat of both, and the rolls that follow from them.

use super::{
    fighter::{Fighter, Holds},
    rulebook::{Degree, Rulebook},
    source::Effect,
    words::{Fact, Figure, Formula, Name, Thrown, Word},
};
use crate::{
    dice::Roll,
    engine::{
        program::{Reading, Readings},
        quantities::Wounds,
        rules::{Damage, Fall, Grade, Status},
    },
    error::{Error, Result},
};

pub(super) const ME: usize = 0;
pub(super) const FOE: usize = 1;

/// What is remembered of a fighter besides wounds.
#[derive(Clone, Copy, Default)]
pub(super) struct Memory {
    /// A place in [`Fighter::arms`].
    pub arm: u16,
    /// A bit for each place in [`Fighter::arms`] whose weapon is spent for good, and no longer carried.
    pub dropped: u16,
    /// How far from their side's starting point.
    pub covered: u16,
    pub fired: u16,
    pub turns_loading: u16,
    /// The rest is forgotten as a round ends.
    pub posture: Option<u16>,
    pub attacks: u16,
    pub moved: bool,
    pub done: bool,
    pub surprised: bool,
}

impl From<Memory> for Status {
    fn from(memory: Memory) -> Self {
        let Memory { arm, dropped, covered, fired, turns_loading, posture, attacks, moved, done, surprised } =
            memory;
        let posture = posture.map_or(0, |posture| posture + 1);
        let slots = [
            arm,
            dropped,
            covered,
            fired,
            turns_loading,
            posture,
            attacks,
            moved.into(),
            done.into(),
            surprised.into(),
        ];
        Self(std::array::from_fn(|at| slots.get(at).copied().unwrap_or(0)))
    }
}

impl From<Status> for Memory {
    fn from(
        Status([arm, dropped, covered, fired, turns_loading, posture, attacks, moved, done, surprised, ..]): Status,
    ) -> Self {
        let [moved, done, surprised] = [moved, done, surprised].map(|flag| flag != 0);
        Self {
            arm,
            dropped,
            covered,
            fired,
            turns_loading,
            posture: posture.checked_sub(1),
            attacks,
            moved,
            done,
            surprised,
        }
    }
}

pub(super) struct Side<'a> {
    pub fighter: &'a Fighter,
    pub memory: Memory,
    wounds: i64,
    stats: Vec<i64>,
    readings: Readings<'a>,
    /// The weapon that a rule's attack is being made with, in place of the one in hand.
    pub attacking_with: Option<usize>,
}

impl<'a> Side<'a> {
    pub fn new(fighter: &'a Fighter, wounds: Wounds, memory: Memory, readings: Readings<'a>) -> Self {
        let attacking_with = (readings.get(Reading::Weapon) as usize).checked_sub(1);
        let attacking_with =
            attacking_with.filter(|&weapon| fighter.arms[usize::from(memory.arm)] != Some(weapon));
        let stats = fighter.fixed.iter().map(|value| value.unwrap_or(0)).collect();
        Self { fighter, memory, wounds: wounds.0.into(), stats, readings, attacking_with }
    }

    fn has(&self, holds: Holds) -> bool {
        match holds {
            Holds::Always => true,
            Holds::InHand(arm) if self.attacking_with.is_some() => {
                self.fighter.arms.iter().position(|&weapon| weapon == self.attacking_with) == Some(arm)
            }
            Holds::InHand(arm) => arm == usize::from(self.memory.arm),
            Holds::AttackingWith(weapon) => self.attacking_with == Some(weapon),
            Holds::InCondition { slot, .. } => self.readings.get(Reading::Value(slot)) > 0,
            Holds::Beside(arms) => arms >> self.memory.arm & 1 != 0,
            Holds::InPosture(posture) => self.memory.posture == Some(posture as u16),
            Holds::AtLevel(level) => level == self.fighter.wound_level(self.wounds),
        }
    }

    fn carries(&self, holds: Holds) -> bool {
        match holds {
            Holds::InHand(arm) => self.memory.dropped >> arm & 1 == 0,
            Holds::Beside(_) => true,
            _ => self.has(holds),
        }
    }

    pub fn weapon(&self) -> Option<usize> {
        self.attacking_with.or(self.fighter.arms[usize::from(self.memory.arm)])
    }
}

pub(super) struct Facing<'a> {
    pub book: &'a Rulebook,
    pub sides: [Side<'a>; 2],
    pub distance: i64,
    /// As happens when a fighter has run past one foe to reach another.
    pub foe_is_behind: bool,
    round: i64,
    fall: Fall,
    pub narrated: bool,
}

/// A roll, and where its terms came from if the moment is narrated.
#[derive(Default)]
pub(super) struct Sum {
    pub roll: Roll,
    terms: Vec<String>,
}

impl Sum {
    fn add(&mut self, name: Option<&str>, roll: &Roll) {
        self.roll = std::mem::take(&mut self.roll).plus_roll(roll);
        if let Some(name) = name.filter(|_| *roll != Roll::default()) {
            let sign = if self.terms.is_empty() || roll.to_string().starts_with('-') { "" } else { "+" };
            self.terms.push(format!("{name} {sign}{roll}"));
        }
    }

    pub fn reasons(&self) -> String {
        self.terms.join(", ")
    }
}

impl<'a> Facing<'a> {
    /// `order` has each stat after those that it needs.
    pub fn new(
        book: &'a Rulebook,
        order: &[usize],
        round: u32,
        start: i64,
        sides: [Side<'a>; 2],
    ) -> Result<Self> {
        let ahead = start - sides.iter().map(|side| i64::from(side.memory.covered)).sum::<i64>();
        let mut facing = Self {
            book,
            sides,
            distance: ahead.abs(),
            foe_is_behind: ahead < 0,
            round: round.into(),
            fall: Fall::default(),
            narrated: false,
        };
        for &stat in order {
            for who in [ME, FOE] {
                if facing.sides[who].fighter.fixed[stat].is_none() {
                    facing.sides[who].stats[stat] = facing.work_out(who, stat, |_, _| {})?;
                }
            }
        }
        Ok(facing)
    }

    /// A stat's value. `tell` hears of its base, and then of each source that adds to it.
    pub fn work_out(&self, who: usize, stat: usize, mut tell: impl FnMut(Option<&str>, i64)) -> Result<i64> {
        let (side, rule) = (&self.sides[who], self.book.stat(stat));
        let mut sum = side.fighter.written[stat].map_or_else(|| self.value(who, &rule.value), Ok)?;
        tell(None, sum);
        for (holds, source) in &side.fighter.sources {
            if side.has(*holds) || rule.carried && side.carries(*holds) {
                for (when, amount) in source.changes(stat) {
                    if self.holds(who, when)? {
                        let amount = self.value(who, amount)?;
                        tell(Some(&source.name), amount);
                        sum += amount;
                    }
                }
            }
        }
        Ok(sum)
    }

    pub fn lookup(&self, who: usize, name: &Name) -> i64 {
        let side = &self.sides[who ^ usize::from(name.of_foe)];
        match name.word {
            Word::Stat(stat) => side.stats[stat],
            Word::Weapon(weapon) => (side.weapon() == Some(weapon)).into(),
            Word::Posture(posture) => side.has(Holds::InPosture(posture)).into(),
            Word::Counts(holds) => side.has(holds).into(),
            Word::Reading(reading) => side.readings.get(reading),
            Word::Fact(Fact::Round) => self.round,
            Word::Fact(Fact::Distance) => self.distance,
            Word::Fact(Fact::Wounds) => side.wounds,
            Word::Fact(Fact::WoundLevel) => side.fighter.wound_level(side.wounds) as i64,
            Word::Fact(Fact::Surprised) => side.memory.surprised.into(),
            Word::Fact(Fact::HasSidearm) => side.fighter.has_sidearm_at(side.memory.arm).into(),
            Word::Fact(Fact::Natural) => self.fall.natural,
            Word::Fact(Fact::Margin) => self.fall.margin,
        }
    }

    pub fn value(&self, who: usize, formula: &Formula) -> Result<i64> {
        formula.value(|name| self.lookup(who, name))
    }

    pub fn holds(&self, who: usize, when: Option<&Formula>) -> Result<bool> {
        when.map_or(Ok(true), |when| Ok(self.value(who, when)? != 0))
    }

    pub fn figure(&self, who: usize, figure: Figure) -> i64 {
        self.sides[who].stats[figure as usize]
    }

    /// The rule, and all that adds to it.
    pub fn roll(&self, who: usize, rolled: Thrown) -> Result<Sum> {
        let (side, mut sum) = (&self.sides[who], Sum::default());
        let is_harmless = rolled == Thrown::Damage && self.figure(who, Figure::Harmless) > 0;
        if !is_harmless {
            let rule = self.book.rolls[rolled as usize].roll(|name| self.lookup(who, name))?;
            if self.narrated && rule != Roll::default() {
                sum.terms.push(self.book.wording(Thrown::KEYS[rolled as usize]));
            }
            sum.roll = rule;
        }
        for (holds, source) in side.fighter.sources.iter().filter(|(holds, _)| side.has(*holds)) {
            let is_bonus = matches!(holds, Holds::Always | Holds::Beside(_) | Holds::InCondition { .. });
            let is_stopped = is_harmless && (!is_bonus || self.book.plain.harmless_stops_bonuses);
            let effects = source.effects.iter().filter(|effect| !is_stopped || effect.is_indirect);
            self.add_amounts(&mut sum, who, &source.name, effects, rolled, |effect| &effect.rolls)?;
        }
        let attacker = &self.sides[1 - who];
        for (_, source) in attacker.fighter.sources.iter().filter(|(holds, _)| attacker.has(*holds)) {
            self.add_amounts(&mut sum, 1 - who, &source.name, &source.effects, rolled, |effect| {
                &effect.foes_rolls
            })?;
        }
        self.book.rolls[rolled as usize].check_total(&sum.roll)?;
        Ok(sum)
    }

    fn add_amounts<'e>(
        &self,
        sum: &mut Sum,
        who: usize,
        source: &str,
        effects: impl IntoIterator<Item = &'e Effect>,
        rolled: Thrown,
        amounts: fn(&Effect) -> &[(Thrown, Formula)],
    ) -> Result<()> {
        for effect in effects {
            for (_, throw) in amounts(effect).iter().filter(|(each, _)| *each == rolled) {
                if self.holds(who, effect.when.as_ref())? {
                    sum.add(self.narrated.then_some(source), &throw.roll(|name| self.lookup(who, name))?);
                }
            }
        }
        Ok(())
    }

    /// What an attack that fell so comes to.
    pub fn grade(mut self, fall: Fall) -> Result<Grade> {
        self.fall = fall;
        let mut reached = None;
        for (at, each) in self.book.degrees.entries().iter().enumerate() {
            let is_open = reached.is_none() && fall.hits.is_none_or(|hits| hits == each.hits);
            if is_open && self.holds(ME, Some(&each.when))? {
                reached = Some(at);
            }
        }
        let degree: Option<&Degree> = reached.map(|at| &self.book.degrees[at].item);
        let name =
            degree.filter(|_| self.narrated).map_or_else(String::new, |degree| degree.source.name.clone());
        let plain = Grade { name: name.clone(), degree: reached.map(|at| at as u16), ..Grade::default() };
        if !fall
            .hits
            .or(degree.map(|degree| degree.hits))
            .map_or_else(|| self.holds(ME, Some(&self.book.hits)), Ok)?
        {
            return Ok(plain);
        }
        let (mut damage, mut reduction) =
            (self.roll(ME, Thrown::Damage)?, self.roll(FOE, Thrown::Reduction)?);
        let is_harmless = self.figure(ME, Figure::Harmless) > 0;
        if let Some(degree) = degree.filter(|_| !is_harmless) {
            let (dice, flat) = damage.roll.dice_and_flat();
            if degree.damage_dice == 0 {
                damage = Sum::default();
                damage.add(self.narrated.then_some("without dice"), &Roll::default().plus(flat));
            }
            (1..degree.damage_dice).for_each(|_| damage.add(self.narrated.then_some(&name), &dice));
        }
        if let Some(Degree { source, .. }) = degree {
            let effects = source.effects.iter().filter(|effect| !is_harmless || effect.is_indirect);
            let name = &source.name;
            self.add_amounts(&mut damage, ME, name, effects.clone(), Thrown::Damage, |effect| &effect.rolls)?;
            self.add_amounts(&mut reduction, ME, name, effects.clone(), Thrown::Reduction, |effect| {
                &effect.rolls
            })?;
            self.add_amounts(&mut reduction, ME, name, effects, Thrown::Reduction, |effect| {
                &effect.foes_rolls
            })?;
        }
        if is_harmless && !damage.roll.has_dice() && damage.roll.dice_and_flat().1 <= 0 {
            // A rolled reduction can fall under zero, and must not turn nothing into wounds.
            reduction = Sum::default();
        }
        let (dice, flat) = reduction.roll.dice_and_flat();
        let reasons = [damage.reasons(), reduction.reasons()];
        self.book.rolls[Thrown::Damage as usize].check_total(&damage.roll.clone().minus_roll(&dice))?;
        let least = if is_harmless { 0 } else { self.figure(ME, Figure::LeastDamage).max(0) };
        let damage = Damage {
            roll: damage.roll,
            // Without dice, armor that is more than pierced is only gone.
            reduction: if dice.has_dice() { flat } else { flat.max(0) },
            least: Wounds(least as u32),
        };
        let dice_times = degree.map_or(1, |degree| degree.damage_dice);
        Ok(Grade {
            damage: Some(damage),
            reduction_dice: Some(dice).filter(Roll::has_dice),
            dice_times,
            reasons,
            ..plain
        })
    }

    /// Why the fighter cannot go into a fight like this, if there is a reason.
    pub fn unmet(&self) -> Result<Option<Error>> {
        let (side, hands) = (&self.sides[ME], self.book.plain.hands.0);
        let Fighter { name, place, .. } = side.fighter;
        if !side.fighter.has_hands {
            let error = Error::new(format!("{name} has {hands} hands, and holds more than they can"));
            return Ok(Some(error.advise("take the shield away, or choose a smaller weapon").at(place)));
        }
        for (_, source) in side.fighter.sources.iter().filter(|(holds, _)| side.has(*holds)) {
            if let Some((formula, text)) = &source.requires
                && !self.holds(ME, Some(formula))?
            {
                let cause = format!("{name} does not meet what {} requires: {}", source.name, text.value);
                return Ok(Some(Error::new(cause).advise("change the sheet's stats or its gear").at(place)));
            }
        }
        Ok(None)
    }
}
