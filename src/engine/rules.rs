//! The seam between games and engines: a game describes its round once, as answers to a few questions.
//!
//! Every engine plays a round in the same order:
//!
//! 1. Each standing fighter takes a target and a [`Stance`], all at once, from the state as the round opens.
//! 2. Each rolls [`Initiative`].
//! 3. In that order each takes [`Action`]s until none is offered. Wounds count at once, a beaten fighter does
//!    not act, and a beaten target is replaced before the next action.
//! 4. [`Rules::after_round`] moves each fighter's clocks on.
//!
//! The fight ends as soon as a side has nobody standing, or as a draw after the round limit.
//!
//! That is the plain round. A designer's own triggers and actions, the [`Program`], come in at its moments.

use std::ops::Range;

use super::{
    program::{Program, Readings, Renewal, Slot},
    quantities::{Tn, Wounds},
    targeting::Targeting,
};
use crate::{
    dice::Roll,
    error::{Error, Result},
};

/// A turn with more actions than this is taken to be one that never ends.
pub(crate) const MOST_ACTIONS: usize = 200;

pub(crate) fn endless_turn(fighter: &Combatant) -> Error {
    Error::new(format!("{} takes more than {MOST_ACTIONS} actions in one turn", fighter.name))
        .advise("give fewer attacks a round")
}

/// A fight as its game describes it. Every answer is a pure function of the question.
pub(crate) trait Rules: Send + Sync {
    /// Everyone in the fight: the first side's fighters, then the second's.
    fn roster(&self) -> &[Combatant];

    fn round_limit(&self) -> u32;

    /// Every round after this one gets the same answers as this one.
    fn last_distinct_round(&self) -> u32;

    /// What perfect play can be denied, such as "Full Attack". [`Choice::uses`] has a bit for each.
    fn options(&self) -> &[&'static str];

    /// Never empty.
    fn stances(&self, scene: &Scene, play: Play) -> Result<Menu<Stance>>;

    fn initiative(&self, scene: &Scene) -> Result<Initiative>;

    /// Empty once the turn is over. Each action changes the status, so that a turn always ends.
    fn actions(&self, scene: &Scene, play: Play) -> Result<Menu<Action>>;

    /// What a [`Graded`] attack that was offered in this scene comes to. A game that offers none is never asked.
    fn grade(&self, _scene: &Scene, _fall: Fall) -> Result<Grade> {
        Ok(Grade::default())
    }

    fn after_round(&self, who: usize, status: Status) -> Result<Status>;

    /// The designer's rules for this fight. The next five questions are asked only if there are any.
    fn program(&self) -> &Program {
        static NONE: std::sync::LazyLock<Program> = std::sync::LazyLock::new(Program::default);
        &NONE
    }

    /// The value of one of the game's names that the program uses.
    fn word(&self, _scene: &Scene, _word: u32) -> Result<i64> {
        Ok(0)
    }

    /// One plain attack that a rule calls for, which is no part of the usual turn. None if the fighter cannot make one.
    fn attack(&self, _scene: &Scene) -> Result<Option<Action>> {
        Ok(None)
    }

    /// The fighter's status once a rule has begun, or ended, a condition that the game keeps itself.
    fn switched(&self, scene: &Scene, _condition: u16, _on: bool) -> Result<Status> {
        Ok(scene.me.status)
    }

    /// Whether the fighter is free to take one of the program's actions in this turn.
    fn may_act(&self, _status: Status) -> bool {
        true
    }

    /// The status of a fighter whose turn has gone on something else.
    fn having_acted(&self, status: Status) -> Status {
        status
    }

    /// What the fighter can use up, of what the game keeps in its status.
    fn supplies(&self, _who: usize) -> Vec<Supply> {
        Vec::new()
    }

    /// How much of one of those is gone.
    fn spent(&self, _who: usize, _status: Status, _supply: usize) -> u32 {
        0
    }

    /// The fighter's starting status, less what is spent in `status` of all that `renewal` does not bring back.
    /// `status` may be from another step of the same day.
    fn renewed(&self, who: usize, _status: Status, _renewal: Renewal) -> Status {
        self.roster()[who].starting_status
    }

    /// A [`Deed::Test`] that the fighter makes in the rest that these rules are for.
    fn resting(&self, _scene: &Scene) -> Result<Option<Action>> {
        Ok(None)
    }

    /// Sentences on what is legal, sways the fight, and is more often an oversight than meant.
    fn cautions(&self) -> Vec<String> {
        Vec::new()
    }

    /// The game's word for being this badly hurt, such as "Down".
    fn condition(&self, who: usize, wounds: Wounds) -> String;
}

/// All that a game remembers of a fighter besides wounds: posture, clocks, things spent, ground covered.
/// Engines copy and compare it, and never look inside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Status(pub [u16; 24]);

/// What stays the same about a fighter for a whole fight.
#[derive(Clone, Debug)]
pub(crate) struct Combatant {
    /// Unique in the fight.
    pub name: String,
    /// 0 or 1.
    pub side: usize,
    /// Fighters of one kind are copies: the rules give the same answers for them and against them.
    pub kind: usize,
    /// Under `beaten_at`.
    pub starting_wounds: Wounds,
    pub starting_status: Status,
    pub beaten_at: Wounds,
    /// At least `beaten_at`; none for a fighter who cannot die.
    pub dead_at: Option<Wounds>,
    /// Where each band of wounds starts: ascending, under `beaten_at`, and with `starting_wounds` among them. The
    /// first is the least that healing can leave; in a plain fight it is `starting_wounds`.
    /// The rules answer alike for all wounds in one band.
    pub bands: Vec<Wounds>,
    pub targeting: Targeting,
    /// Plays the equilibrium policy instead of the written choices.
    pub plays_perfectly: bool,
}

impl Combatant {
    /// The wounds that no healing takes away.
    #[inline]
    pub fn least_wounds(&self) -> Wounds {
        self.bands[0]
    }

    #[inline]
    pub fn band_of(&self, wounds: Wounds) -> u32 {
        self.bands.partition_point(|&start| start <= wounds) as u32 - 1
    }

    /// The wounds in a band.
    #[inline]
    pub fn band(&self, band: u32) -> Range<usize> {
        let end = self.bands.get(band as usize + 1).unwrap_or(&self.beaten_at);
        self.bands[band as usize].0 as usize..end.0 as usize
    }

    /// The further wounds that beat this fighter, from the start.
    pub fn span(&self) -> usize {
        self.since_start(self.beaten_at)
    }

    pub fn since_start(&self, wounds: Wounds) -> usize {
        (wounds.0 - self.starting_wounds.0) as usize
    }

    pub fn is_dead(&self, wounds: Wounds) -> bool {
        self.dead_at.is_some_and(|dead_at| wounds >= dead_at)
    }
}

/// Something that a fighter has a stock of, and uses up: potions, spells, re-rolls.
#[derive(Clone, Debug)]
pub(crate) struct Supply {
    pub name: String,
    pub start: u32,
    pub renews: Renewal,
    pub kept: Kept,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kept {
    InRow(Slot),
    /// Under a number of the game's, which [`Rules::spent`] takes.
    InStatus(usize),
}

/// A fighter at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Standing<'a> {
    /// The place in the roster.
    pub who: usize,
    pub wounds: Wounds,
    pub status: Status,
    pub readings: Readings<'a>,
}

impl Standing<'_> {
    /// In a fight with no program.
    pub fn plain(who: usize, wounds: Wounds, status: Status) -> Self {
        Self { who, wounds, status, readings: Readings::default() }
    }
}

/// What a question to the rules is about: one fighter, facing their target.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scene<'a> {
    /// Counted from 1.
    pub round: u32,
    pub me: Standing<'a>,
    pub foe: Standing<'a>,
    /// Whether to fill in `words` and `reasons`, which are otherwise left empty to save time.
    pub narrated: bool,
}

/// Which choices to offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Play {
    /// Only the one that the fighter's sheet makes.
    Written,
    /// Every one that the game allows, for the solver to pick from.
    Open,
}

/// The choices on offer, plainest first. Under [`Play::Open`] at least one uses no option.
#[derive(Clone, Debug)]
pub(crate) struct Menu<T> {
    pub offers: Vec<(Choice, T)>,
    /// The place in `offers` of what the sheet would choose.
    pub written: usize,
}

/// How a choice is known to the solver and to its readers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Choice {
    /// The game's name for a stance or a kind of action.
    pub name: &'static str,
    /// How far an action is pushed: in Roll & Keep, the raises declared.
    pub stake: u8,
    /// A bit for each of [`Rules::options`] that this choice takes.
    pub uses: u8,
}

#[derive(Clone, Debug)]
pub(crate) struct Stance {
    pub then: Status,
    /// Follows the fighter's name: "takes Full Attack".
    pub words: String,
}

/// The highest total acts first, and ties are broken by lot.
#[derive(Clone, Debug)]
pub(crate) struct Initiative {
    pub roll: Roll,
    /// Once the order is known, and going from first to last, each fighter who has this changes places with the
    /// one just ahead, unless that one has it too.
    pub moves_up: bool,
    pub reasons: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Action {
    pub deed: Deed,
    /// Follows the fighter's name: "attacks with a spear". An action without words is not narrated.
    pub words: String,
}

#[derive(Clone, Debug)]
pub(crate) enum Deed {
    /// Needs no roll: moving, aiming, drawing a weapon.
    Plain {
        then: Status,
    },
    /// A roll that changes only the roller.
    Test {
        roll: Roll,
        tn: Tn,
        passed: Status,
        failed: Status,
    },
    Attack(Box<Attack>),
    Graded(Box<Graded>),
}

/// An attack whose result turns on how the dice fall, and not only on whether they reach a number.
#[derive(Clone, Debug)]
pub(crate) struct Graded {
    pub roll: Roll,
    /// The target's roll, or a plain number.
    pub against: Roll,
    /// If not, [`Fall::natural`] may be given as 0, which leaves far fewer falls to list.
    pub reads_natural: bool,
    /// The attacker's status afterwards.
    pub then: Status,
    /// For each of the two rolls.
    pub reasons: [String; 2],
}

/// How a [`Graded`] attack fell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Fall {
    /// What the first handful of the attacker's dice shows, whether it is added or taken away.
    pub natural: i64,
    /// The attacker's total less the target's.
    pub margin: i64,
    /// Given if a rule has made it a hit or a miss, whatever the dice say.
    pub hits: Option<bool>,
}

#[derive(Clone, Debug)]
pub(crate) struct Grade {
    /// Such as "critical"; empty for a plain hit or miss.
    pub name: String,
    /// Its place among the game's degrees.
    pub degree: Option<u16>,
    /// None for a miss.
    pub damage: Option<Damage>,
    /// Rolled, and added to the damage's reduction.
    pub reduction_dice: Option<Roll>,
    /// How many times the damage's dice were rolled, as those that a rule adds will be.
    pub dice_times: i64,
    /// For the damage and its reduction.
    pub reasons: [String; 2],
}

impl Default for Grade {
    fn default() -> Self {
        let (name, reasons) = Default::default();
        Self { name, degree: None, damage: None, reduction_dice: None, dice_times: 1, reasons }
    }
}

impl Grade {
    /// The damage as one roll, with the reduction's dice taken off it.
    pub fn net_damage(self) -> Option<Damage> {
        let Some(dice) = &self.reduction_dice else { return self.damage };
        self.damage.map(|damage| Damage { roll: damage.roll.minus_roll(dice), ..damage })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Attack {
    pub roll: Roll,
    pub tn: Tn,
    pub damage: Damage,
    /// The attacker's status afterwards.
    pub then: Status,
    /// If given, a miss is rolled again, the second roll stands, and this takes the place of `then`.
    pub reroll_miss: Option<Status>,
    /// The same for a hit.
    pub reroll_hit: Option<Status>,
    /// The target's status after a hit, where a hit changes it.
    pub foe_if_hit: Option<Status>,
    /// As in [`Reading::Weapon`](super::program::Reading::Weapon).
    pub weapon: u16,
    pub reasons: Reasons,
}

/// A hit deals the roll's total less the reduction, and never under `least`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Damage {
    pub roll: Roll,
    pub reduction: i64,
    pub least: Wounds,
}

impl Damage {
    pub fn wounds(&self, total: i64) -> Wounds {
        Wounds(total.saturating_sub(self.reduction).clamp(self.least.0.into(), u32::MAX.into()) as u32)
    }

    /// The mean total less the reduction, with the few totals that fall short made up to the least.
    pub fn mean_wounds(&self) -> f64 {
        let (totals, floor) = (self.roll.distribution(), self.reduction.saturating_add(self.least.0.into()));
        if totals.max() <= floor {
            return self.least.0.into();
        }
        let short = totals.iter().take_while(|&(total, _)| total < floor);
        let made_up: f64 = short.map(|(total, chance)| chance * (floor as f64 - total as f64)).sum();
        totals.mean() - self.reduction as f64 + made_up
    }
}

/// Where each figure of an attack came from: "Agility 3k3, Sword +3k0".
#[derive(Clone, Debug, Default)]
pub(crate) struct Reasons {
    pub roll: String,
    pub tn: String,
    pub damage: String,
    pub reduction: String,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mean_wounds_are_the_sum_over_every_total() {
        for (roll, reduction) in
            [("5k3", 0), ("5k3", 17), ("2k1+4", -3), ("2k1", 60), ("2d6", 11), ("2d6", 40)]
        {
            let damage = Damage { roll: Roll::parse(roll, false).unwrap(), reduction, least: Wounds(1) };
            let totals = damage.roll.distribution();
            let sum: f64 =
                totals.iter().map(|(total, chance)| chance * f64::from(damage.wounds(total).0)).sum();
            assert!((damage.mean_wounds() - sum).abs() < 1e-12, "{roll} less {reduction}");
        }
    }
}
