//! All that differs between one moment of a fight and another, and all that is left to do.

use std::ops::{Index, IndexMut};

use super::memo::{AttackId, GradeId, StatusId};
use crate::engine::{
    program::{BlockId, DamageType, MOST_DAMAGE_TYPES, Moment, RuleId, Slot},
    quantities::{Who, Wounds},
    rules::Combatant,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct State {
    /// Counted from 1.
    pub round: u32,
    pub fighters: Vec<Fighter>,
    /// Each fighter's row of counters and conditions, one after another.
    pub values: Vec<i32>,
    /// The answer to the last request. It is put back to 0 when it is read, so that states which are alike are equal.
    pub answer: [i64; 2],
    /// Those whom a request is to put in order.
    pub drawn: Vec<Who>,
    /// The attacks and the damage that are being settled, the latest last.
    pub blows: Vec<Blow>,
    /// Each side's fighters who stand, in the roster's order.
    pub(super) standing: [Vec<Who>; 2],
    pub(super) order: Vec<Who>,
    pub(super) turn: Option<Turn>,
    pub(super) tasks: Vec<Task>,
    /// The rolls that the rules in progress have named.
    pub(super) named: Vec<i64>,
    /// The fight cannot end while any blow, or any rule that takes in several fighters, is unsettled.
    pub(super) unsettled: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fighter {
    pub wounds: Wounds,
    /// The wounds that the game is asked about.
    pub(super) asked_wounds: Wounds,
    pub presence: Presence,
    pub(super) status: StatusId,
    pub(super) target: Who,
    /// As in [`Reading::Weapon`](crate::engine::program::Reading::Weapon).
    pub(super) weapon: u16,
    pub(super) loses_turn: bool,
    pub(super) has_fallen: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Presence {
    Standing,
    /// Felled by wounds, which healing can undo.
    Down,
    /// Put out of the fight by a rule.
    Beaten,
    Fled,
    Dead,
    /// Down or dead since an earlier fight of the day.
    Absent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Turn {
    pub who: Who,
    /// It is the first turn of the round.
    pub leads: bool,
    pub actions_left: i32,
    /// A bit for each line of tactics whose action costs nothing and has been taken.
    pub free_actions_taken: u64,
    pub usual_turn_taken: bool,
    pub is_over: bool,
}

/// An attack with its damage, or damage that a rule deals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Blow {
    pub(super) by: Who,
    pub(super) on: Who,
    /// Given once the attack is rolled.
    pub attack: Option<AttackId>,
    pub(super) grade: Option<GradeId>,
    pub natural: i64,
    pub margin: i64,
    /// What rules have added to the margin. It outlasts a second roll.
    pub bonus: i64,
    /// An outcome that a rule has put in place of the dice's.
    pub(super) forced: Option<bool>,
    pub(super) is_cancelled: bool,
    /// Before armor while it is being rolled, and then what the target takes.
    pub damage: i64,
    /// The damage of each type that gets past armor.
    pub by_type: [i32; MOST_DAMAGE_TYPES + 1],
    pub(super) kind: DamageType,
    pub(super) weapon_before: u16,
}

/// A place in a rule that is being carried out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Frame {
    pub rule: RuleId,
    pub block: BlockId,
    pub step: u16,
    pub owner: Who,
    pub other: Who,
    /// Where its named rolls start.
    pub named: u16,
}

/// A moment, for one fighter's triggers from the `next` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Firing {
    pub moment: Moment,
    pub owner: Who,
    pub other: Who,
    /// The condition that starts or ends.
    pub condition: Option<Slot>,
    pub next: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Task {
    OpenFight,
    OpenRound,
    FireDrawn(Moment),
    Stances,
    Turns,
    /// With a place in the order.
    Turn(u16),
    BeginActions,
    ChooseAction,
    UsualAction,
    Tested {
        who: Who,
        tn: i64,
        passed: StatusId,
        failed: StatusId,
    },
    CountDown(Who, Moment),
    EndRound,
    CloseRound,
    Renew(Who),
    Rest(Who),

    Fire(Firing),
    Step(Frame),
    /// The step's amount has been rolled.
    Rolled(Frame),
    EndRule {
        rule: RuleId,
        named: u16,
    },
    Settled,

    RollAttack {
        is_usual: bool,
    },
    AttackRolled {
        may_reroll: bool,
    },
    SettleAttack,
    DamageRolled,
    RollReduction,
    Reduce,
    Wound,
    Wounded,
    Healed(Who),
    Collapse(Who),
    CloseBlow,
}

impl State {
    /// Keeps the room that the lists have.
    pub(super) fn clear(&mut self) {
        self.copy_from(&Self { round: 1, ..Self::default() });
    }

    /// As `clone`, but into the room that the lists have.
    pub fn copy_from(&mut self, other: &Self) {
        let Self {
            round,
            fighters,
            values,
            answer,
            drawn,
            blows,
            standing,
            order,
            turn,
            tasks,
            named,
            unsettled,
        } = other;
        (self.round, self.answer, self.turn, self.unsettled) = (*round, *answer, *turn, *unsettled);
        self.fighters.clone_from(fighters);
        self.values.clone_from(values);
        self.drawn.clone_from(drawn);
        self.blows.clone_from(blows);
        self.standing.clone_from(standing);
        self.order.clone_from(order);
        self.tasks.clone_from(tasks);
        self.named.clone_from(named);
    }

    pub(super) fn enter(&mut self, who: Who, combatant: &Combatant, status: StatusId) {
        let (wounds, presence) = (combatant.starting_wounds, Presence::Standing);
        self.fighters.push(Fighter {
            wounds,
            asked_wounds: wounds,
            presence,
            status,
            target: who,
            weapon: 0,
            loses_turn: false,
            has_fallen: false,
        });
        self.standing[combatant.side].push(who);
    }

    /// If the fight is over, the side that has won it, or none for a draw.
    #[inline]
    pub(super) fn outcome(&self) -> Option<Option<usize>> {
        let is_over = self.unsettled == 0 && (self.standing[0].is_empty() || self.standing[1].is_empty());
        is_over.then(|| self.standing.iter().position(|side| !side.is_empty()))
    }

    #[inline]
    pub(super) fn stands(&self, who: Who) -> bool {
        self[who].presence == Presence::Standing
    }

    #[inline]
    pub(super) fn take_answer(&mut self) -> [i64; 2] {
        std::mem::take(&mut self.answer)
    }

    #[inline]
    pub(super) fn blow(&self) -> &Blow {
        self.blows.last().expect("only the moments of a blow ask about one")
    }

    #[inline]
    pub(super) fn blow_mut(&mut self) -> &mut Blow {
        self.blows.last_mut().expect("only the moments of a blow change one")
    }

    /// The blow whose damage the last request was for, if it was for any.
    pub fn blow_being_taken(&mut self) -> Option<&mut Blow> {
        self.blows.last_mut().filter(|_| self.tasks.last() == Some(&Task::Wounded))
    }

    #[inline]
    pub(super) fn turn_mut(&mut self) -> &mut Turn {
        self.turn.as_mut().expect("actions are taken only in a turn")
    }

    /// Keeps the fight from ending until all that is pushed after this has been done.
    pub(super) fn hold_open(&mut self) {
        self.unsettled += 1;
        self.tasks.push(Task::Settled);
    }
}

impl Index<Who> for State {
    type Output = Fighter;

    #[inline]
    fn index(&self, who: Who) -> &Fighter {
        &self.fighters[usize::from(who)]
    }
}

impl IndexMut<Who> for State {
    #[inline]
    fn index_mut(&mut self, who: Who) -> &mut Fighter {
        &mut self.fighters[usize::from(who)]
    }
}
