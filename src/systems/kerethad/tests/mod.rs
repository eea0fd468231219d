//! Fights with scripted dice. A script lists every die in order as `sides:face`, and must be used up exactly.

mod effects;
mod figures;
mod rounds;
mod traits;

use std::collections::VecDeque;

use super::{
    fight::KerethadFight,
    fighter::Fighter,
    round::{Bout, Table},
    rulebook::Rulebook,
    state::Who,
    words::Location,
};
use crate::{
    engine::story::Happening,
    error::Result,
    scenario::Node,
    systems::{Member, Setup, Sheet},
};

const A: Who = 0;
const B: Who = 1;

/// No damage modifier; 5 hit points in the head and legs, 6 in the abdomen, 7 in the chest and 4 in the arms.
const PLAIN: &str = "
    skills = { combat-style = 60, unarmed = 60, athletics = 50, brawn = 50, endurance = 50, evade = 50 }
    weapon = 'broadsword'
    special_effects = []
    defense = []";

#[derive(Default)]
struct Script(VecDeque<(i32, i32)>);

impl Table for Script {
    const LISTENS: bool = true;

    fn roll(&mut self, sides: i32) -> i32 {
        let (wanted, face) = self.0.pop_front().unwrap_or_else(|| panic!("the script lacks a d{sides}"));
        assert_eq!(sides, wanted, "the wrong die is rolled for the {face}");
        face
    }

    fn hear(&mut self, _: u32, who: Who, what: Happening) {
        if let Happening::Plain { words } | Happening::Told { words, .. } = what {
            println!("{who} {words}");
        }
    }
}

/// Keys are parted by semicolons.
fn keys(text: &str) -> Node {
    Node::parse("test", &text.replace(';', "\n")).unwrap()
}

fn sheet(own: &str) -> Sheet {
    let mut node = keys(PLAIN);
    node.overlay(keys(own));
    Sheet { name: "someone".into(), node }
}

fn fighter(own: &str) -> Result<Fighter> {
    Fighter::read(&sheet(own), &Rulebook::read(&keys(""))?)
}

type Scene = Bout<'static, Script>;

fn duel(a: &str, b: &str) -> Scene {
    scene("", a, b, |_| {})
}

fn apart(metres: i64, a: &str, b: &str) -> Scene {
    scene("", a, b, |setup| setup.distance = Some(metres))
}

/// Everyone has two action points, and faces the first foe.
fn scene(rulebook: &str, a: &str, b: &str, arrange: impl Fn(&mut Setup)) -> Scene {
    let mut setup = Setup::duel(&sheet(a), &sheet(b));
    arrange(&mut setup);
    let fight = KerethadFight::new(&Rulebook::read(&keys(rulebook)).unwrap(), &setup).unwrap();
    let mut bout = Bout::new(Box::leak(Box::new(fight)), Script::default(), Box::leak(Box::default()));
    bout.begin();
    for who in 0..bout.all.len() as Who {
        (bout[who].points, bout[who].target) = (2, bout.standing[1 - bout[who].side][0]);
    }
    bout
}

fn surprise_b(setup: &mut Setup) {
    setup.sides[1].iter_mut().for_each(|Member { surprised, .. }| *surprised = true);
}

impl Scene {
    #[track_caller]
    fn with(mut self, script: &str, step: impl FnOnce(&mut Self)) -> Self {
        let die = |die: &str| {
            die.split_once(':').map(|(sides, face)| (sides.parse().unwrap(), face.parse().unwrap()))
        };
        self.table.0 = script.split_whitespace().map(|each| die(each).unwrap()).collect();
        step(&mut self);
        assert!(self.table.0.is_empty(), "dice are left over: {:?}", self.table.0);
        self
    }

    /// One turn, with a point to spend.
    #[track_caller]
    fn turn(self, who: Who, script: &str) -> Self {
        self.with(script, |scene| {
            scene[who].points = scene[who].points.max(1);
            scene.take_turn(who);
        })
    }

    fn lost(&self, who: Who, location: Location) -> i32 {
        self[who].sheet.hit_points[location as usize] - self[who].hit_points[location as usize]
    }
}
