//! One fight from start to end: initiative, rounds, action points and fatigue.

use std::{
    cmp::Reverse,
    fmt,
    ops::{Index, IndexMut},
};

use super::{
    d100::{Rating, Throw, excess},
    fight::KerethadFight,
    rulebook::Rules,
    state::{Out, State, Who},
    words::{Characteristic, Fatigue, Skill, Word, stepped},
};
use crate::engine::{
    quantities::Wounds,
    record::{Amount, Record},
    story::Happening,
    tally::{Ending, Tally},
};

/// Where the dice come from, and who hears of them.
pub(super) trait Table {
    /// If not, no words are made.
    const LISTENS: bool;

    fn roll(&mut self, sides: i32) -> i32;

    fn hear(&mut self, round: u32, who: Who, what: Happening);
}

/// Tells what a fighter does, in words that follow their name.
macro_rules! tell {
    ($bout:ident, $who:expr, $($words:tt)+) => {
        if T::LISTENS {
            let words = format!($($words)+);
            $bout.table.hear($bout.round, $who, $crate::engine::story::Happening::Plain { words });
        }
    };
}
pub(super) use tell;

/// Plays one fight after another in the same memory.
pub(super) struct Bout<'a, T> {
    fight: &'a KerethadFight,
    pub rules: &'a Rules,
    pub table: T,
    pub tally: &'a mut Tally<u64>,
    fresh: Vec<State<'a>>,
    pub all: Vec<State<'a>>,
    pub records: Vec<Record>,
    order: Vec<Who>,
    /// Each side's fighters who are still in the fight, in the roster's order.
    pub standing: [Vec<Who>; 2],
    /// The first round in which anyone rolls against fatigue.
    shortest_wind: u32,
    pub round: u32,
    pub winner: Option<usize>,
}

impl<'a, T> Index<Who> for Bout<'a, T> {
    type Output = State<'a>;

    #[inline]
    fn index(&self, who: Who) -> &State<'a> {
        &self.all[who as usize]
    }
}

impl<T> IndexMut<Who> for Bout<'_, T> {
    #[inline]
    fn index_mut(&mut self, who: Who) -> &mut Self::Output {
        &mut self.all[who as usize]
    }
}

impl<'a, T: Table> Bout<'a, T> {
    pub fn new(fight: &'a KerethadFight, table: T, tally: &'a mut Tally<u64>) -> Self {
        let (fresh, room) = (fight.fresh(), || Vec::with_capacity(fight.roster.len()));
        let (all, order, standing) = (fresh.clone(), room(), [room(), room()]);
        let shortest_wind =
            fresh.iter().filter_map(|state| state.sheet.wind(state.burden)).min().unwrap_or(u32::MAX);
        Self {
            fight,
            shortest_wind,
            rules: &fight.rules,
            table,
            tally,
            records: vec![Record::new(0); fresh.len()],
            fresh,
            all,
            order,
            standing,
            round: 1,
            winner: None,
        }
    }

    pub fn play(&mut self) -> Ending {
        self.begin();
        self.roll_initiative();
        loop {
            self.play_round();
            if self.winner.is_some() || i64::from(self.round) == self.rules.round_limit.0 {
                break;
            }
            self.round += 1;
        }
        let (ending, all) = (Ending { winner: self.winner, round: self.round }, &self.all);
        let is_dead = |who: usize| all[who].out == Some(Out::Dead);
        let (roster, wounds) = (&self.fight.roster, |who: usize| Wounds(all[who].wounds));
        for (record, state) in self.records.iter_mut().zip(all) {
            record.fell = state.out.is_some();
            record.add(Amount::DamageTaken, state.wounds.into());
        }
        self.tally.record(roster, wounds, is_dead, ending);
        self.tally.record_fighters(roster, &self.records, wounds, is_dead, ending);
        ending
    }

    pub fn begin(&mut self) {
        self.all.copy_from_slice(&self.fresh);
        self.records.iter_mut().for_each(Record::clear);
        (self.round, self.winner) = (1, None);
        self.order.clear();
        self.standing.iter_mut().for_each(Vec::clear);
        for (who, state) in (0..).zip(&self.all) {
            self.order.push(who);
            self.standing[state.side].push(who);
        }
    }

    fn roll_initiative(&mut self) {
        /// Large enough for a roll-off to need no second try.
        const LOTS: i32 = i32::MAX - 1;
        for who in 0..self.all.len() as Who {
            let (die, bonus) = (self.table.roll(10), self[who].initiative);
            (self[who].initiative, self[who].lot) = (die + bonus, self.table.roll(LOTS));
            if T::LISTENS {
                let bonus = bonus + self[who].fatigue.initiative();
                let words = format!("rolls initiative: 1d10{bonus:+} falls [{die}] = {}", die + bonus);
                let (roll, total) = (format!("1d10{bonus:+}"), (die + bonus).into());
                self.table.hear(
                    1,
                    who,
                    Happening::Told { kind: "initiative", words, roll, total, tn: None, dealt: None },
                );
            }
        }
    }

    pub fn play_round(&mut self) {
        if self.round == 1 {
            self.sort();
        }
        if self.each_standing(Self::open_round) {
            self.sort();
        }
        while self.winner.is_none() && self.all.iter().any(|state| state.points > 0) {
            // Points are held for parries while anyone acts. When nobody does, the turn passes in dithering.
            if !self.each_standing(Self::take_turn) {
                self.all.iter_mut().for_each(|state| state.points = (state.points - 1).max(0));
            }
        }
        let is_eventful = self.round == 1 || self.round >= self.shortest_wind;
        if is_eventful && self.each_standing(Self::close_round) {
            self.sort();
        }
    }

    fn sort(&mut self) {
        let all = &self.all;
        self.order.sort_unstable_by_key(|&who| {
            let state = &all[who as usize];
            Reverse((
                state.initiative + state.fatigue.initiative(),
                state.sheet.of(Characteristic::Dex),
                state.lot,
            ))
        });
    }

    /// In the order of initiative, until a side has won. True if any step says so.
    #[inline]
    fn each_standing(&mut self, step: impl Fn(&mut Self, Who) -> bool) -> bool {
        let mut any = false;
        for place in 0..self.order.len() {
            let who = self.order[place];
            if self.winner.is_none() && self[who].out.is_none() {
                any |= step(self, who);
            }
        }
        any
    }

    /// Whether the fighter tires.
    fn open_round(&mut self, who: Who) -> bool {
        self[who].target = if self.all.len() == 2 { 1 - who } else { self.pick_target(who) };
        let bleeds = self[who].bleeding;
        if bleeds {
            tell!(self, who, "bleeds");
            self.tire(who);
        }
        let me = &mut self[who];
        if me.out.is_none() {
            me.points = (me.sheet.action_points + me.fatigue.action_points()).max(0);
        }
        bleeds
    }

    /// Whether the fighter tires.
    fn close_round(&mut self, who: Who) -> bool {
        let me = &mut self[who];
        (me.surprised, me.ambushed, me.unaware) = (false, false, false);
        let is_due = self[who]
            .sheet
            .wind(self[who].burden)
            .is_some_and(|rounds| self.round >= rounds && self.round.is_multiple_of(rounds));
        let tires = is_due
            && !self
                .test(who, self[who].best(&[Skill::Endurance]), "rolls Endurance against fatigue")
                .succeeds();
        if tires {
            self.tire(who);
        }
        tires
    }

    fn tire(&mut self, who: Who) {
        self[who].fatigue = stepped(self[who].fatigue, 1);
        match self[who].fatigue {
            Fatigue::Incapacitated => self.put_out(who, Out::Incapacitated),
            level => tell!(self, who, "is now {}", level.name()),
        }
    }

    pub fn pick_target(&mut self, who: Who) -> Who {
        let side = self[who].side;
        let sides = [side, 1 - side].map(|side| &self.standing[side][..]);
        let health = |foe: Who| self.all[foe as usize].hit_points.iter().sum::<i32>();
        let draw = |count: u32| self.table.roll(count as i32) as u32 - 1;
        self.fight.roster[who as usize].targeting.pick(who, sides, &mut None, health, draw)
    }

    pub fn put_out(&mut self, who: Who, why: Out) {
        tell!(self, who, "is {}", why.name());
        let side = self[who].side;
        (self[who].out, self[who].points) = (Some(why), 0);
        self.standing[side].retain(|&ally| ally != who);
        if self.standing[side].is_empty() {
            self.winner.get_or_insert(1 - side);
        } else {
            self.all.iter_mut().for_each(|state| state.slip(|holder| holder == who));
        }
    }

    pub fn name(&self, who: Who) -> &'a str {
        &self.fight.roster[who as usize].name
    }

    /// Rolls a d100 that nobody has heard of yet.
    #[inline]
    pub fn throw(&mut self, rating: Rating) -> Throw {
        rating.map_or(Throw::NONE, |skill| Throw::new(skill, self.table.roll(100)))
    }

    #[inline]
    pub fn announce(&mut self, who: Who, kind: &'static str, words: impl fmt::Display, throw: Throw) {
        if !T::LISTENS {
            return;
        }
        let Throw { skill, die, level, .. } = throw;
        let what = match die {
            0 => Happening::Plain { words: format!("{words}: it is Hopeless") },
            _ => Happening::Told {
                kind,
                words: format!("{words}: {die} against {skill}%, a {}", level.name()),
                roll: "1d100".into(),
                total: die.into(),
                tn: Some(skill.into()),
                dealt: None,
            },
        };
        self.table.hear(self.round, who, what);
    }

    pub fn test(&mut self, who: Who, rating: Rating, words: impl fmt::Display) -> Throw {
        let throw = self.throw(rating);
        self.announce(who, "test", words, throw);
        throw
    }

    /// Whether a fighter holds out against a die that was rolled earlier.
    pub fn resists(&mut self, who: Who, rating: Rating, against: Throw, what: &str) -> bool {
        let excess = excess(rating.unwrap_or(0), against.full_skill);
        let (rating, against) = (rating.map(|skill| (skill - excess).max(0)), against.less(excess));
        let die = against.die;
        self.test(who, rating, format_args!("must beat the {die} to resist {what}")).withstands(against)
    }

    /// Whether a fighter wins an opposed roll in which each side uses the best of `skills`.
    pub fn overcomes(&mut self, who: Who, foe: Who, skills: &[Skill], words: &str) -> bool {
        let ratings = [self[who].best(skills), self[foe].best(skills)];
        let excess = excess(ratings[0].unwrap_or(0), ratings[1].unwrap_or(0));
        let [own, other] = ratings.map(|rating| rating.map(|skill| (skill - excess).max(0)));
        let own = self.test(who, own, format_args!("tries to {words}"));
        let wins = own.succeeds() && own.beats(self.test(foe, other, "opposes it"));
        tell!(self, who, "{} to {words}", if wins { "manages" } else { "fails" });
        wins
    }
}
