//! Plays any fight, step by step: the game's plain round, with the designer's rules at each of its moments.
//!
//! The interpreter rolls no dice. It runs until chance must speak, and hands back a [`Request`]. The samplers answer
//! that with one outcome, and the [chain](super::chain) with every outcome in turn. So that either can, all that is left to do
//! is data in the [`State`]: a stack of tasks, of which the last is done first.
//!
//! For example, a turn begins as the tasks `[EndTurn, Fire(turn-end), BeginActions, Fire(turn-start)]`. A trigger that fires
//! pushes its own steps on top, so it is settled, with all that it sets off, before the turn goes on.

mod attack;
mod between;
mod conditions;
mod damage;
mod memo;
mod narration;
mod notes;
mod round;
mod sampling;
mod state;
mod steps;
mod triggers;
mod turn;
mod values;

pub(crate) use self::{
    between::{Carried, Member, Party},
    memo::{AttackId, Memo, Resolution, RollId},
    sampling::{Method, Player, narrate, sample},
    state::{Blow, Presence, State},
};
use self::{notes::Narration, state::Task};
use super::{
    program::{Kind, Moments, Program},
    quantities::Who,
    random::Random,
    recorder::Occurrence,
    rules::{Combatant, Rules, Status},
    solver::Perfect,
};
use crate::error::Result;

/// What the interpreter needs before it can go on. Numbers are answered in [`State::answer`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Request {
    Total(RollId),
    /// A total, of which it matters only whether it reaches this number.
    Reaches(RollId, i64),
    /// What the first handful of an attack shows, and its margin.
    Attack(AttackId),
    /// The fighters of [`State::drawn`] put in order: by initiative, or else by lot.
    Order {
        by_initiative: bool,
    },
    /// A change to a fighter's wounds, which heals if it is under 0. `is_hit` holds for the damage of an attack.
    Wound {
        who: Who,
        amount: i64,
        by: Who,
        is_hit: bool,
    },
    RoundOver,
    FightOver(Option<usize>),
}

pub(crate) struct Interpreter<'a> {
    pub state: State,
    pub memo: Memo<'a>,
    /// Since the caller last emptied it.
    pub counts: Vec<Occurrence>,
    rules: &'a dyn Rules,
    roster: &'a [Combatant],
    program: &'a Program,
    /// For each fighter. Without a program, all share one that has nothing.
    kinds: Vec<&'a Kind>,
    /// Of each fighter's row.
    width: usize,
    /// Given only when a fighter plays perfectly.
    perfect: Option<&'a Perfect>,
    narration: Option<Narration>,
    /// The moments at which some condition's time goes down.
    clocks: Moments,
    /// Each side's weakest fighter, where known.
    weakest: [Option<Who>; 2],
    /// Each fighter's readings as the memo numbers them, where known.
    readings: Vec<Option<u32>>,
    /// Done in this turn, so that a turn that never ends is found.
    actions_taken: usize,
    rules_begun: usize,
    steps_taken: usize,
    /// After this one, the game answers alike for every round.
    last_distinct_round: u32,
    /// Those chosen in this round, until everyone has chosen.
    stances: Vec<(Who, memo::StatusId)>,
    scratch: Scratch,
}

/// Room to work in, kept between uses.
#[derive(Default)]
struct Scratch {
    readings: Vec<(super::program::Reading, i32)>,
    key: Vec<i64>,
}

impl<'a> Interpreter<'a> {
    pub fn new(rules: &'a dyn Rules, resolution: Resolution, perfect: Option<&'a Perfect>) -> Self {
        static NO_RULES: std::sync::LazyLock<Kind> = std::sync::LazyLock::new(Kind::default);
        let (roster, program) = (rules.roster(), rules.program());
        let kinds =
            Vec::from_iter(roster.iter().map(|each| program.kinds.get(each.kind).unwrap_or(&NO_RULES)));
        Self {
            state: State::default(),
            memo: Memo::new(rules, resolution, perfect.is_some()),
            counts: Vec::new(),
            width: kinds.iter().map(|kind| kind.counters.len()).max().unwrap_or(0),
            narration: (resolution == Resolution::Narrated).then(Narration::default),
            clocks: program
                .conditions
                .iter()
                .fold(Moments::default(), |all, each| all.and(Moments::only(each.until))),
            weakest: [None; 2],
            readings: vec![None; roster.len()],
            actions_taken: 0,
            rules_begun: 0,
            steps_taken: 0,
            last_distinct_round: rules.last_distinct_round().max(1),
            stances: Vec::new(),
            scratch: Scratch::default(),
            rules,
            roster,
            program,
            kinds,
            perfect,
        }
    }

    /// Goes on from a state that was put aside.
    pub fn resume(&mut self, state: &State) {
        self.state.copy_from(state);
        self.weakest = [None; 2];
        self.reset_limits();
        self.readings.fill(None);
    }

    /// `random` picks among several targets, and among the choices of perfect play.
    pub fn run(&mut self, random: &mut Random) -> Result<Request> {
        loop {
            if let Some(winner) = self.state.outcome() {
                return Ok(Request::FightOver(winner));
            }
            let Some(task) = self.state.tasks.pop() else { return Ok(Request::RoundOver) };
            if let Some(request) = self.perform(task, random)? {
                return Ok(request);
            }
        }
    }

    #[inline(always)]
    fn perform(&mut self, task: Task, random: &mut Random) -> Result<Option<Request>> {
        match task {
            Task::OpenFight => return Ok(self.open_fight(random)),
            Task::OpenRound => return Ok(self.open_round(random)),
            Task::FireDrawn(moment) => self.fire_drawn(moment),
            Task::Stances => return self.take_stances(random),
            Task::Turns => self.begin_turns(),
            Task::Turn(place) => self.begin_turn(place, random),
            Task::BeginActions => self.begin_actions(random)?,
            Task::ChooseAction => self.choose_action(random)?,
            Task::UsualAction => return self.take_usual_action(random),
            Task::Tested { who, tn, passed, failed } => self.finish_test(who, tn, passed, failed),
            Task::Renew(who) => self.renew_by_rest(who),
            Task::Rest(who) => return self.roll_in_rest(who),
            Task::CountDown(who, moment) => self.count_down(who, moment),
            Task::EndRound => self.end_round(),
            Task::CloseRound => self.close_round()?,
            Task::Fire(firing) => self.fire(firing)?,
            Task::Step(frame) => return self.begin_step(frame, random),
            Task::Rolled(frame) => return self.finish_step(frame, random),
            Task::EndRule { named, .. } => self.state.named.truncate(named.into()),
            Task::Settled => self.state.unsettled -= 1,
            Task::RollAttack { is_usual } => return self.roll_declared_attack(is_usual, random),
            Task::AttackRolled { may_reroll } => return self.read_attack(may_reroll),
            Task::SettleAttack => return self.settle_attack(),
            Task::DamageRolled => self.read_damage(),
            Task::RollReduction => return Ok(self.roll_reduction()),
            Task::Reduce => self.reduce()?,
            Task::Wound => return Ok(Some(self.wound())),
            Task::Wounded => self.note_wounded(),
            Task::Healed(who) => self.note_healed(who),
            Task::Collapse(who) => self.lose_conditions(who),
            Task::CloseBlow => self.close_blow(),
        }
        Ok(None)
    }

    /// Puts everyone as a fight finds them.
    pub fn begin(&mut self) {
        let state = &mut self.state;
        state.clear();
        for (who, (fighter, kind)) in (0..).zip(self.roster.iter().zip(&self.kinds)) {
            state.enter(who, fighter, self.memo.number(who, fighter.starting_status));
            state.values.extend(kind.counters.iter().map(|counter| counter.start));
            state.values.resize(self.width * (usize::from(who) + 1), 0);
        }
        state.tasks.extend([Task::OpenRound, Task::OpenFight]);
        self.weakest = [None; 2];
        self.readings.fill(None);
        self.reset_limits();
    }

    fn reset_limits(&mut self) {
        (self.actions_taken, self.rules_begun, self.steps_taken) = (0, 0, 0);
    }

    /// Follows [`Request::RoundOver`].
    pub fn begin_round(&mut self, round: u32) {
        self.state.round = round;
        self.state.tasks.push(Task::OpenRound);
    }

    fn status(&self, who: usize) -> Status {
        self.memo.status(self.state.fighters[who].status)
    }

    fn kind(&self, who: Who) -> &'a Kind {
        self.kinds[usize::from(who)]
    }

    fn combatant(&self, who: Who) -> &'a Combatant {
        &self.roster[usize::from(who)]
    }
}
