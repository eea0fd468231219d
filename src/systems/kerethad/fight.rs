//! Two sides ready to fight, played through the engines' seam for fights that can only be rolled.

use rand::Rng;

use super::{
    fighter::Fighter,
    round::{Bout, Table},
    rulebook::{Rulebook, Rules},
    state::{State, Who},
    turn::ENGAGED,
    words::{Location, Word},
};
use crate::{
    engine::{
        quantities::Wounds,
        random::Random,
        rolled::Rolled,
        rules::{Combatant, Status},
        story::{Event, Happening, Health, Story},
        tally::Tally,
    },
    error::{Error, Result},
    systems::{Setup, matchup::number_copies},
};

pub(super) struct KerethadFight {
    pub rules: Rules,
    pub roster: Vec<Combatant>,
    /// By [`Combatant::kind`], each with whether they are surprised.
    kinds: Vec<(Fighter, bool)>,
    distance: i32,
}

impl KerethadFight {
    pub fn new(book: &Rulebook, setup: &Setup) -> Result<Self> {
        let members = || (0..2).flat_map(|side| setup.sides[side].iter().map(move |member| (side, member)));
        let kinds: Vec<(Fighter, bool)> = Error::gather(
            members().map(|(_, member)| Ok((Fighter::read(&member.sheet, book)?, member.surprised))),
        )?;
        let mut roster: Vec<Combatant> = Vec::new();
        for (kind, (side, member)) in members().enumerate() {
            let (name, fighter) = (&member.sheet.name, &kinds[kind].0);
            for _ in 0..member.count {
                roster.push(Combatant {
                    name: name.clone(),
                    side,
                    kind,
                    starting_wounds: Wounds(0),
                    starting_status: Status::default(),
                    // No total beats a fighter, but by this one some location has a major wound.
                    beaten_at: Wounds(2 * fighter.hit_points.iter().sum::<i32>() as u32),
                    dead_at: None,
                    bands: vec![Wounds(0)],
                    targeting: setup.targeting[side].unwrap_or(fighter.targeting),
                    plays_perfectly: false,
                });
            }
        }
        number_copies(&mut roster);
        Ok(Self { rules: book.rules.clone(), roster, kinds, distance: setup.distance.unwrap_or(0) as i32 })
    }

    /// Everyone as the fight begins.
    pub fn fresh(&self) -> Vec<State<'_>> {
        let fresh = |&Combatant { side, kind, .. }: &Combatant| {
            let (sheet, surprised) = &self.kinds[kind];
            State::fresh(sheet, side, side as i32 * self.distance, *surprised, self.distance > ENGAGED)
        };
        self.roster.iter().map(fresh).collect()
    }
}

impl Rolled for KerethadFight {
    fn roster(&self) -> &[Combatant] {
        &self.roster
    }

    fn round_limit(&self) -> u32 {
        self.rules.round_limit.0 as u32
    }

    fn why_only_rolled(&self) -> &'static str {
        "a Kerethad fight has too many states to list: seven hit locations a fighter, action points and special effects"
    }

    fn play(&self, fights: u64, random: &mut Random, tally: &mut Tally<u64>) {
        let mut bout = Bout::new(self, Silent(random.clone()), tally);
        (0..fights).for_each(|_| _ = bout.play());
        *random = bout.table.0;
    }

    fn narrate(&self, random: &mut Random) -> Story {
        let mut tally = Tally::default();
        let table = Narrator { dice: Silent(random.clone()), events: Vec::new() };
        let mut bout = Bout::new(self, table, &mut tally);
        let ending = bout.play();
        let health = |(state, fighter): (&State, &Combatant)| Health {
            name: fighter.name.clone(),
            wounds: Wounds(state.wounds),
            condition: condition(state),
        };
        let fighters = bout.all.iter().zip(&self.roster).map(health).collect();
        let event = |(round, who, what): (u32, Who, _)| Event {
            rule: String::new(),
            round,
            who: self.roster[who as usize].name.clone(),
            what,
        };
        Story { events: bout.table.events.into_iter().map(event).collect(), ending, fighters }
    }
}

fn condition(state: &State) -> String {
    let mut words = Vec::from_iter(state.out.map(|out| out.name().to_owned()));
    words.extend(state.bleeding.then(|| "bleeding".into()));
    words.push(state.fatigue.name().into());
    for (at, location) in Location::ALL.iter().enumerate() {
        let (left, most) = (state.hit_points[at], state.sheet.hit_points[at]);
        words.extend((left < most).then(|| format!("{} at {left} of {most}", location.name())));
    }
    words.join(", ")
}

struct Silent(Random);

impl Table for Silent {
    const LISTENS: bool = false;

    /// No face is likelier than another by more than one part in 10^13.
    #[inline]
    fn roll(&mut self, sides: i32) -> i32 {
        ((u128::from(self.0.next_u64()) * sides as u128) >> 64) as i32 + 1
    }

    fn hear(&mut self, _: u32, _: Who, _: Happening) {}
}

struct Narrator {
    dice: Silent,
    events: Vec<(u32, Who, Happening)>,
}

impl Table for Narrator {
    const LISTENS: bool = true;

    fn roll(&mut self, sides: i32) -> i32 {
        self.dice.roll(sides)
    }

    fn hear(&mut self, round: u32, who: Who, what: Happening) {
        self.events.push((round, who, what));
    }
}
