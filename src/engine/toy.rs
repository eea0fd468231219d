//! A small game for the engines' tests, which uses everything that the seam offers.

use rand::RngExt;

use super::{
    compile::compile,
    graph::Graph,
    quantities::{Tn, Wounds},
    random::Random,
    rules::*,
    targeting::Targeting,
};
use crate::{dice::Roll, error::Result};

const STANCES: [&str; 3] = ["steady", "wild", "guarded"];
const WILD: u16 = 1;
const GUARDED: u16 = 2;

// The places in a status.
const STANCE: usize = 0;
const ACTIONS_TAKEN: usize = 1;
const REROLLS_USED: usize = 2;
const SHIELD_BROKEN: usize = 3;
const TESTED: usize = 4;
const FROZEN: usize = 5;

#[derive(Clone, Debug)]
pub(crate) struct Sheet {
    pub side: usize,
    pub skill: i64,
    pub damage: &'static str,
    pub soak: i64,
    pub least: u32,
    pub speed: i64,
    pub moves_up: bool,
    /// The start of each band of wounds, and then the wounds that beat the fighter.
    pub levels: Vec<u32>,
    pub mortal: bool,
    /// The written stance in each band, going round.
    pub stances: Vec<u16>,
    pub stake: u8,
    pub attacks: u16,
    pub luck: u16,
    pub unluck: u16,
    /// Harder to hit until hit once.
    pub shield: bool,
    /// Must pass a test each round before attacking.
    pub nervous: bool,
    /// Deals more in the first round, and only winds up in the second.
    pub charges: bool,
    pub targeting: Targeting,
    pub perfect: bool,
}

impl Sheet {
    pub fn plain(side: usize) -> Self {
        Self {
            side,
            skill: 1,
            damage: "1d6!",
            soak: 0,
            least: 1,
            speed: 0,
            moves_up: false,
            levels: vec![0, 4, 8, 12],
            mortal: true,
            stances: vec![0],
            stake: 0,
            attacks: 1,
            luck: 0,
            unluck: 0,
            shield: false,
            nervous: false,
            charges: false,
            targeting: Targeting::Focus,
            perfect: false,
        }
    }

    pub fn random(side: usize, random: &mut Random) -> Self {
        let levels = [&[0, 4, 8, 12][..], &[0, 1, 7, 13], &[5, 10, 15], &[0, 9], &[0, 6, 12, 18, 21]];
        let targetings = [Targeting::Focus, Targeting::Spread, Targeting::Weakest, Targeting::Random];
        Self {
            side,
            skill: random.random_range(-1..4),
            damage: ["1d6!", "2d4", "3k1", "3", "1d4+4"][random.random_range(0..5)],
            soak: random.random_range(0..3),
            least: random.random_range(0..2),
            speed: random.random_range(0..3),
            moves_up: random.random_bool(0.2),
            levels: levels[random.random_range(0..5)].to_vec(),
            mortal: random.random_bool(0.8),
            stances: (0..random.random_range(1..4))
                .map(|_| [0, 0, 1, 1, 2][random.random_range(0..5)])
                .collect(),
            stake: random.random_range(0..3),
            attacks: 1 + u16::from(random.random_bool(0.3)),
            luck: [0, 0, 1, 2][random.random_range(0..4)],
            unluck: u16::from(random.random_bool(0.2)),
            shield: random.random_bool(0.3),
            nervous: random.random_bool(0.3),
            charges: random.random_bool(0.3),
            targeting: targetings[random.random_range(0..4)],
            perfect: false,
        }
    }
}

pub(crate) struct Toy {
    pub sheets: Vec<Sheet>,
    roster: Vec<Combatant>,
    round_limit: u32,
}

impl Toy {
    pub fn new(sheets: impl Into<Vec<Sheet>>, round_limit: u32) -> Self {
        let sheets: Vec<Sheet> = sheets.into();
        let roster = sheets.iter().enumerate().map(|(who, sheet)| {
            let (&beaten_at, bands) = sheet.levels.split_last().unwrap();
            Combatant {
                name: format!("fighter {who}"),
                side: sheet.side,
                kind: who,
                starting_wounds: Wounds(bands[0]),
                starting_status: Status::default(),
                beaten_at: Wounds(beaten_at),
                dead_at: sheet.mortal.then_some(Wounds(beaten_at + 3)),
                bands: bands.iter().copied().map(Wounds).collect(),
                targeting: sheet.targeting,
                plays_perfectly: sheet.perfect,
            }
        });
        Self { roster: roster.collect(), sheets, round_limit }
    }

    pub fn even() -> Self {
        Self::new([Sheet::plain(0), Sheet::plain(1)], 50)
    }

    pub fn random(sizes: [usize; 2], random: &mut Random) -> Self {
        let sides = (0..2).flat_map(|side| std::iter::repeat_n(side, sizes[side]));
        let sheets = Vec::from_iter(sides.map(|side| Sheet::random(side, random)));
        Self::new(sheets, [1, 4, 9, 20][random.random_range(0..4)])
    }

    /// The same duel with its sides changed over.
    pub fn swapped(&self) -> Self {
        Self::new([0, 1].map(|side| Sheet { side, ..self.sheets[1 - side].clone() }), self.round_limit)
    }

    pub fn with_perfect(&self, perfect: [bool; 2]) -> Self {
        Self::new(
            [0, 1].map(|side| Sheet { perfect: perfect[side], ..self.sheets[side].clone() }),
            self.round_limit,
        )
    }

    pub fn graph(&self) -> Graph {
        compile(self, [Play::Written; 2]).unwrap().unwrap()
    }

    fn penalty(&self, fighter: &Standing) -> i64 {
        self.sheets[fighter.who].levels.iter().filter(|&&level| level <= fighter.wounds.0).count() as i64 - 1
    }

    fn attack(&self, scene: &Scene, stake: u8) -> Deed {
        let Scene { me, foe, .. } = scene;
        let (mine, theirs) = (&self.sheets[me.who], &self.sheets[foe.who]);
        let shielded = theirs.shield && foe.status.0[SHIELD_BROKEN] == 0;
        let exposure = [[0, -2, 3], [-2, -5, 4]][usize::from(me.status.0[STANCE] == WILD)];
        let then = with(me.status, ACTIONS_TAKEN, me.status.0[ACTIONS_TAKEN] + 1);
        let used = me.status.0[REROLLS_USED];
        let charge = if mine.charges && scene.round == 1 { 2 } else { 0 };
        Deed::Attack(Box::new(Attack {
            roll: roll("2d6").plus(mine.skill - self.penalty(me)),
            tn: Tn(7
                + exposure[usize::from(foe.status.0[STANCE])]
                + 2 * i64::from(stake)
                + i64::from(shielded)),
            damage: Damage {
                roll: roll(mine.damage).plus(2 * i64::from(stake) + charge),
                reduction: theirs.soak,
                least: Wounds(mine.least),
            },
            then,
            reroll_miss: (used < mine.luck).then(|| with(then, REROLLS_USED, used + 1)),
            reroll_hit: (used < mine.unluck).then(|| with(then, REROLLS_USED, used + 1)),
            foe_if_hit: shielded.then(|| with(foe.status, SHIELD_BROKEN, 1)),
            weapon: 0,
            reasons: Reasons::default(),
        }))
    }
}

pub(crate) fn roll(text: &str) -> Roll {
    Roll::parse(text, false).unwrap()
}

fn with(mut status: Status, place: usize, value: u16) -> Status {
    status.0[place] = value;
    status
}

fn menu<T>(play: Play, written: usize, offer: impl Fn(usize) -> (Choice, T)) -> Menu<T> {
    match play {
        Play::Written => Menu { offers: vec![offer(written)], written: 0 },
        Play::Open => Menu { offers: (0..3).map(offer).collect(), written },
    }
}

impl Rules for Toy {
    fn roster(&self) -> &[Combatant] {
        &self.roster
    }

    fn round_limit(&self) -> u32 {
        self.round_limit
    }

    fn last_distinct_round(&self) -> u32 {
        if self.sheets.iter().any(|sheet| sheet.charges) { 3 } else { 1 }
    }

    fn options(&self) -> &[&'static str] {
        &["wild", "guarded", "stakes"]
    }

    fn stances(&self, scene: &Scene, play: Play) -> Result<Menu<Stance>> {
        let stances = &self.sheets[scene.me.who].stances;
        Ok(menu(play, stances[self.penalty(&scene.me) as usize % stances.len()].into(), |stance| {
            let choice = Choice { name: STANCES[stance], stake: 0, uses: stance as u8 };
            (choice, Stance { then: with(scene.me.status, STANCE, stance as u16), words: "stands".into() })
        }))
    }

    fn initiative(&self, scene: &Scene) -> Result<Initiative> {
        let sheet = &self.sheets[scene.me.who];
        let roll = roll("1d4").plus(sheet.speed - self.penalty(&scene.me));
        Ok(Initiative { roll, moves_up: sheet.moves_up, reasons: String::new() })
    }

    fn actions(&self, scene: &Scene, play: Play) -> Result<Menu<Action>> {
        let (sheet, status) = (&self.sheets[scene.me.who], scene.me.status);
        let only = |deed| Menu {
            offers: vec![(Choice::default(), Action { deed, words: "waits".into() })],
            written: 0,
        };
        Ok(
            if status.0[STANCE] == GUARDED
                || status.0[FROZEN] == 1
                || status.0[ACTIONS_TAKEN] == sheet.attacks
            {
                Menu { offers: Vec::new(), written: 0 }
            } else if sheet.charges && scene.round == 2 {
                only(Deed::Plain { then: with(status, FROZEN, 1) })
            } else if sheet.nervous && status.0[TESTED] == 0 {
                let (passed, failed) = (with(status, TESTED, 1), with(status, FROZEN, 1));
                only(Deed::Test { roll: roll("1d6"), tn: Tn(2 + self.penalty(&scene.me)), passed, failed })
            } else {
                menu(play, sheet.stake.into(), |stake| {
                    let choice =
                        Choice { name: "attack", stake: stake as u8, uses: if stake > 0 { 4 } else { 0 } };
                    (choice, Action { deed: self.attack(scene, stake as u8), words: "attacks".into() })
                })
            },
        )
    }

    fn after_round(&self, _: usize, status: Status) -> Result<Status> {
        Ok([STANCE, ACTIONS_TAKEN, TESTED, FROZEN]
            .into_iter()
            .fold(status, |status, place| with(status, place, 0)))
    }

    fn condition(&self, _: usize, wounds: Wounds) -> String {
        format!("hurt {}", wounds.0)
    }
}
