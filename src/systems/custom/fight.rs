//! Answers the engines' questions ([`Rules`]) for a game that a designer has written as formulas.
//!
//! Each answer puts the two fighters in a [`Facing`], and works out the formulas there. The engines ask only once for
//! each band of wounds and each distinct round, so this also finds where the formulas can tell those apart.
//!
//! For example, with 20 hit points and `attack = "1d20 + 3 - 2 * (wounds >= 10)"`, the bands start at 0 and at 10 wounds.
//! The engines then ask about two attacks, and not twenty.

use std::{collections::BTreeSet, sync::Arc};

use indexmap::IndexMap;

use super::{
    facing::{FOE, Facing, ME, Memory, Side},
    fighter::{self, Fighter},
    program,
    rulebook::Rulebook,
    words::{Fact, Figure, Name, Thrown},
};
use crate::{
    engine::{
        program::{Occasion, Program, Readings},
        quantities::Wounds,
        rules::{
            Action, Choice, Combatant, Deed, Fall, Grade, Graded, Initiative, Menu, Play, Rules, Scene,
            Stance, Standing, Status,
        },
    },
    error::{Error, Result},
    systems::{
        Setup,
        matchup::{number_copies, start_wounded},
    },
};

pub(super) struct CustomFight {
    book: Arc<Rulebook>,
    /// One of each kind, with its side.
    kinds: Vec<(usize, Fighter)>,
    roster: Vec<Combatant>,
    /// Of the stats.
    order: Vec<usize>,
    starting_distance: i64,
    last_distinct_round: u32,
    reads_natural: bool,
    program: Program,
    /// The names that the program asks about.
    words: Vec<Name>,
}

/// A fighter facing a copy as a fight opens, with one of their weapons in hand.
pub(super) fn opening<'a>(book: &'a Rulebook, fighter: &'a Fighter, arm: usize) -> Result<Facing<'a>> {
    opening_with(book, fighter, arm, Readings::default())
}

pub(super) fn opening_with<'a>(
    book: &'a Rulebook,
    fighter: &'a Fighter,
    arm: usize,
    readings: Readings<'a>,
) -> Result<Facing<'a>> {
    let memory = Memory { arm: arm as u16, posture: Some(fighter.posture as u16), ..Memory::default() };
    let sides = [ME, FOE].map(|_| Side::new(fighter, Wounds(0), memory, readings));
    Facing::new(book, &fighter::order(book, &[fighter])?, 1, book.plain.starting_distance.0, sides)
}

/// Why a fighter cannot go into a fight so equipped, if there is a reason.
pub(super) fn unmet(book: &Rulebook, fighter: &Fighter) -> Result<Option<Error>> {
    let arms = 0..(fighter.arms.len() - 1).max(1);
    arms.map(|arm| opening(book, fighter, arm)?.unmet()).find_map(Result::transpose).transpose()
}

impl CustomFight {
    pub fn new(book: &Arc<Rulebook>, setup: &Setup, occasion: Occasion) -> Result<Self> {
        let members = || (0..2).flat_map(|side| setup.sides[side].iter().map(move |member| (side, member)));
        let sheets: IndexMap<_, _> =
            members().map(|(side, member)| ((side, &member.sheet.name), &member.sheet)).collect();
        let kinds: Vec<_> = Error::gather(sheets.iter().map(|(&(side, _), sheet)| {
            let fighter = Fighter::read(sheet, book)?;
            unmet(book, &fighter)?.map_or(Ok((side, fighter)), Err)
        }))?;
        let fighters = Vec::from_iter(kinds.iter().map(|(_, fighter)| fighter));
        let mut formulas = fighters.iter().flat_map(|fighter| fighter.formulas(book));
        let reads_natural = formulas.any(|formula| formula.mentions(|name| name.is(Fact::Natural)));
        drop(formulas);
        let bound = program::bind(book, &fighters, occasion)?;
        let mut fight = Self {
            program: bound.program,
            words: bound.words,
            book: book.clone(),
            order: fighter::order(book, &fighters)?,
            kinds,
            roster: Vec::new(),
            starting_distance: setup.distance.unwrap_or(book.plain.starting_distance.0),
            last_distinct_round: 1,
            reads_natural,
        };
        for (side, member) in members() {
            let kind = sheets.get_index_of(&(side, &member.sheet.name)).unwrap_or_default();
            let fighter = &fight.kinds[kind].1;
            let mut combatant = Combatant {
                name: fighter.name.clone(),
                side,
                kind,
                starting_wounds: Wounds(0),
                starting_status: Memory { surprised: member.surprised, ..Memory::default() }.into(),
                beaten_at: Wounds(fighter.hit_points as u32),
                dead_at: Some(Wounds(fighter.dead_at as u32))
                    .filter(|&dead_at| bound.most_wounds[kind].is_none_or(|most| dead_at <= most)),
                bands: fight.bands(kind),
                targeting: setup.targeting[side].unwrap_or(fighter.targeting),
                plays_perfectly: fighter.plays_perfectly,
            };
            start_wounded(
                &mut combatant,
                &member.sheet,
                occasion.is_in_a_day() || !fight.program.is_empty(),
            )?;
            fight.roster.extend(std::iter::repeat_n(combatant, member.count));
        }
        number_copies(&mut fight.roster);
        let limit = book.plain.round_limit.0;
        let steps = fight.kinds.iter().map(|(_, fighter)| fight.steps(fighter, |name| name.is(Fact::Round)));
        let steps = steps.flat_map(|steps| steps.unwrap_or_else(|| vec![limit]));
        fight.last_distinct_round = steps.filter(|&step| step <= limit).fold(1, i64::max) as u32;
        Ok(fight)
    }

    /// Where the answers for `owner` may change as a name grows, or none if that may be anywhere.
    fn steps(&self, owner: &Fighter, is_it: impl Fn(&Name) -> bool) -> Option<Vec<i64>> {
        let steps =
            owner.formulas(&self.book).map(|formula| formula.steps(&is_it, |name| owner.fixed_name(name)));
        Some(steps.collect::<Option<Vec<_>>>()?.concat())
    }

    fn bands(&self, kind: usize) -> Vec<Wounds> {
        let (side, fighter) = &self.kinds[kind];
        let standing = 0..fighter.hit_points;
        let mut starts = BTreeSet::from_iter(fighter.levels.iter().copied().chain([0]));
        let foes = self.kinds.iter().filter(|(other, _)| other != side).map(|(_, foe)| (foe, true));
        for (owner, of_foe) in foes.chain([(fighter, false)]) {
            match self.steps(owner, |name| name.is(Fact::Wounds) && name.of_foe == of_foe) {
                Some(steps) => starts.extend(steps),
                None => starts.extend(standing.clone()),
            }
        }
        starts.range(standing).map(|&wounds| Wounds(wounds as u32)).collect()
    }

    fn fighter(&self, who: usize) -> &Fighter {
        &self.kinds[self.roster[who].kind].1
    }

    fn facing<'a>(&'a self, scene: &Scene<'a>) -> Result<Facing<'a>> {
        let sides = [scene.me, scene.foe].map(|Standing { who, wounds, status, readings }| {
            Side::new(self.fighter(who), wounds, status.into(), readings)
        });
        let mut facing = Facing::new(&self.book, &self.order, scene.round, self.starting_distance, sides)?;
        facing.narrated = scene.narrated;
        Ok(facing)
    }

    fn weapon_name(&self, weapon: Option<usize>) -> &str {
        weapon.map_or("no weapon", |weapon| &self.book.weapons[weapon].name)
    }

    /// A turn changes weapon if it must, then reloads, or else moves as far as is needed and attacks.
    fn next_action(&self, facing: &Facing) -> Result<Option<Action>> {
        let (Side { fighter, memory, .. }, distance) = (&facing.sides[ME], facing.distance);
        let (memory, figure) = (*memory, |figure| facing.figure(ME, figure));
        let said = |words: &dyn Fn() -> String| if facing.narrated { words() } else { String::new() };
        let plain = |then: Memory, words: &dyn Fn() -> String| {
            Ok(Some(Action { deed: Deed::Plain { then: then.into() }, words: said(words) }))
        };
        if memory.surprised {
            return plain(Memory { done: true, ..memory }, &|| "is surprised, and loses the turn".into());
        }
        let (is_missile, shots, reload) =
            (figure(Figure::Missile) != 0, figure(Figure::Shots), figure(Figure::Reload));
        let is_empty = (1..=memory.fired.into()).contains(&shots);
        let is_engaged =
            facing.figure(FOE, Figure::Missile) == 0 && distance <= facing.figure(FOE, Figure::Reach);
        let wants_sidearm = is_missile && is_engaged && fighter.has_sidearm_at(memory.arm);
        let is_spent = is_empty && reload <= 0;
        if let Some(&next) = fighter.arms.get(usize::from(memory.arm) + 1)
            && (wants_sidearm || is_spent)
        {
            let dropped = memory.dropped | u16::from(is_spent) << memory.arm;
            let then = Memory { arm: memory.arm + 1, dropped, fired: 0, turns_loading: 0, ..memory };
            return plain(then, &|| format!("changes to {}", self.weapon_name(next)));
        }
        if is_empty && is_missile {
            let turns_loading = memory.turns_loading + 1;
            return match (reload <= 0 || memory.attacks > 0, i64::from(turns_loading) < reload) {
                (true, _) => Ok(None),
                (_, true) => plain(Memory { turns_loading, done: true, ..memory }, &|| "is reloading".into()),
                _ => plain(Memory { turns_loading: 0, fired: 0, done: true, ..memory }, &|| "reloads".into()),
            };
        }
        let gap = distance - figure(if is_missile { Figure::Range } else { Figure::Reach }).max(0);
        if gap > 0 {
            let step = gap.min(figure(Figure::Movement));
            if memory.moved || step <= 0 {
                return Ok(None);
            }
            let covered = i64::from(memory.covered) + if facing.foe_is_behind { -step } else { step };
            let then = Memory { covered: covered as u16, moved: true, ..memory };
            return plain(then, &|| format!("closes {step}, to {}", distance - step));
        }
        if i64::from(memory.attacks) >= figure(Figure::Attacks) {
            return Ok(None);
        }
        self.strike(facing, Memory { attacks: memory.attacks + 1, ..memory }).map(Some)
    }

    /// `then` is what the attacker will remember, apart from the shot that is fired.
    fn strike(&self, facing: &Facing, then: Memory) -> Result<Action> {
        let figure = |figure| facing.figure(ME, figure);
        let is_counted = figure(Figure::Missile) != 0 && figure(Figure::Shots) > 0;
        let fired =
            then.fired.saturating_add((is_counted && facing.sides[ME].attacking_with.is_none()).into());
        let (attack, defense) = (facing.roll(ME, Thrown::Attack)?, facing.roll(FOE, Thrown::Defense)?);
        let graded = Graded {
            reasons: [attack.reasons(), defense.reasons()],
            roll: attack.roll,
            against: defense.roll,
            reads_natural: self.reads_natural,
            then: Memory { fired, ..then }.into(),
        };
        let words =
            facing.narrated.then(|| format!("attacks with {}", self.weapon_name(facing.sides[ME].weapon())));
        Ok(Action { deed: Deed::Graded(graded.into()), words: words.unwrap_or_default() })
    }
}

impl Rules for CustomFight {
    fn roster(&self) -> &[Combatant] {
        &self.roster
    }

    fn round_limit(&self) -> u32 {
        self.book.plain.round_limit.0 as u32
    }

    fn last_distinct_round(&self) -> u32 {
        self.last_distinct_round
    }

    fn options(&self) -> &[&'static str] {
        &self.book.posture_names[1..]
    }

    fn stances(&self, scene: &Scene, play: Play) -> Result<Menu<Stance>> {
        let (fighter, names) = (self.fighter(scene.me.who), &self.book.posture_names);
        let mut written = fighter.posture;
        if !fighter.tactics.is_empty() {
            let facing = self.facing(scene)?;
            for (when, posture) in &fighter.tactics {
                if facing.holds(ME, when.as_ref())? {
                    written = *posture;
                    break;
                }
            }
        }
        let offer = |posture: usize| {
            let then = Memory { posture: Some(posture as u16), ..scene.me.status.into() }.into();
            let words =
                (scene.narrated && posture > 0).then(|| format!("takes the posture {}", names[posture]));
            let choice = Choice { name: names[posture], stake: 0, uses: ((1_u16 << posture) >> 1) as u8 };
            (choice, Stance { then, words: words.unwrap_or_default() })
        };
        Ok(match play {
            Play::Written => Menu { offers: vec![offer(written)], written: 0 },
            Play::Open => Menu { offers: (0..names.len()).map(offer).collect(), written },
        })
    }

    fn initiative(&self, scene: &Scene) -> Result<Initiative> {
        let sum = self.facing(scene)?.roll(ME, Thrown::Initiative)?;
        Ok(Initiative { reasons: sum.reasons(), roll: sum.roll, moves_up: false })
    }

    fn actions(&self, scene: &Scene, _: Play) -> Result<Menu<Action>> {
        let is_done = Memory::from(scene.me.status).done;
        let action = if is_done { None } else { self.next_action(&self.facing(scene)?)? };
        Ok(Menu {
            offers: action.map(|action| (Choice::default(), action)).into_iter().collect(),
            written: 0,
        })
    }

    fn grade(&self, scene: &Scene, fall: Fall) -> Result<Grade> {
        self.facing(scene)?.grade(fall)
    }

    fn after_round(&self, _: usize, status: Status) -> Result<Status> {
        let Memory { arm, dropped, covered, fired, turns_loading, .. } = status.into();
        Ok(Memory { arm, dropped, covered, fired, turns_loading, ..Memory::default() }.into())
    }

    fn program(&self) -> &Program {
        &self.program
    }

    fn word(&self, scene: &Scene, word: u32) -> Result<i64> {
        let name = &self.words[word as usize];
        let fixed = self.fighter(scene.me.who).fixed_name(name);
        fixed.map_or_else(|| Ok(self.facing(scene)?.lookup(ME, name)), Ok)
    }

    fn attack(&self, scene: &Scene) -> Result<Option<Action>> {
        let facing = self.facing(scene)?;
        let (side, figure) = (&facing.sides[ME], |figure| facing.figure(ME, figure));
        let is_missile = figure(Figure::Missile) != 0;
        let is_empty =
            side.attacking_with.is_none() && (1..=side.memory.fired.into()).contains(&figure(Figure::Shots));
        let is_near =
            facing.distance <= figure(if is_missile { Figure::Range } else { Figure::Reach }).max(0);
        (is_near && !(is_missile && is_empty)).then(|| self.strike(&facing, side.memory)).transpose()
    }

    fn may_act(&self, status: Status) -> bool {
        !Memory::from(status).surprised
    }

    fn having_acted(&self, status: Status) -> Status {
        Memory { done: true, ..status.into() }.into()
    }

    fn condition(&self, who: usize, wounds: Wounds) -> String {
        let (fighter, wounds) = (self.fighter(who), i64::from(wounds.0));
        match fighter.wound_level(wounds) {
            _ if wounds >= fighter.dead_at => "dead".into(),
            _ if wounds >= fighter.hit_points => "beaten".into(),
            0 => format!("{} of {} left", fighter.hit_points - wounds, fighter.hit_points),
            level => self.book.wound_levels[level - 1].name.clone(),
        }
    }
}
