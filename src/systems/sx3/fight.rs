//! An Sx3 fight as the engines see it.

use std::sync::Arc;

use super::{
    effect::Key,
    fighter::Fighter,
    figures::WORST_PENALTY,
    house::DefeatAt,
    memory::{FREE_SLOTS, Flag, Memory},
    program,
    rulebook::Rulebook,
    situations::Situations,
    source::Source,
    tactics::Posture,
    turn::OPTIONS,
    view::{Side, View},
    words::Name,
};
use crate::{
    engine::{
        program::{Occasion, Program, Reading, Renewal},
        quantities::Wounds,
        rules::{Action, Combatant, Initiative, Menu, Play, Rules, Scene, Stance, Standing, Status, Supply},
    },
    error::{Error, Result},
    systems::{
        Setup,
        matchup::{number_copies, start_wounded},
    },
};

pub(super) struct Sx3Fight {
    book: Arc<Rulebook>,
    /// One of each kind, with its side.
    kinds: Vec<(usize, Fighter)>,
    roster: Vec<Combatant>,
    states: Vec<(usize, Source)>,
    starting_distance: i64,
    last_distinct_round: u32,
    program: Program,
    /// The names that the program asks about.
    words: Vec<Name>,
}

impl Sx3Fight {
    pub fn new(book: &Arc<Rulebook>, setup: &Setup) -> Result<Self> {
        Self::on(book, setup, Occasion::Alone)
    }

    pub fn on(book: &Arc<Rulebook>, setup: &Setup, occasion: Occasion) -> Result<Self> {
        let members = Vec::from_iter(
            (0..2).flat_map(|side| setup.sides[side].iter().map(move |member| (side, member))),
        );
        let sheets: indexmap::IndexMap<_, _> =
            members.iter().map(|(side, member)| ((*side, &member.sheet.name), &member.sheet)).collect();
        let mut kinds: Vec<_> =
            Error::gather(sheets.iter().map(|(&(side, _), sheet)| Ok((side, Fighter::read(sheet, book)?))))?;
        follow_leaders(&mut kinds);
        let states = states_in_play(&kinds, book)?;
        let starting_distance = setup.distance.unwrap_or(book.rules.plain.starting_distance.0);
        let situations = Situations { book, kinds: &kinds, states: &states, starting_distance };
        situations.probe()?;
        let bound = program::bind(&situations, occasion)?;
        let bands = Vec::from_iter((0..kinds.len()).map(|kind| situations.bands(kind)));

        let mut roster = Vec::new();
        for (side, member) in members {
            let kind = sheets.get_index_of(&(side, &member.sheet.name)).unwrap_or_default();
            let fighter = &kinds[kind].1;
            let surprised = member.surprised && !fighter.fixed.never_surprised;
            let wounds = |level| Wounds(fighter.wounds_to_reach(level) as u32);
            let mut combatant = Combatant {
                name: fighter.name.clone(),
                side,
                kind,
                starting_wounds: Wounds(fighter.fixed.starting_wounds as u32),
                starting_status: Memory::default()
                    .set(Flag::Surprised, surprised)
                    .set(Flag::Sheathed, surprised || fighter.sheathed)
                    .0,
                beaten_at: wounds(book.rules.plain.defeat_at),
                dead_at: Some(wounds(DefeatAt::Dead)).filter(|&dead_at| {
                    !fighter.fixed.cannot_die && bound.most_wounds[kind].is_none_or(|most| dead_at <= most)
                }),
                bands: bands[kind].clone(),
                targeting: setup.targeting[side].unwrap_or(fighter.targeting),
                plays_perfectly: fighter.tactics.optimal,
            };
            start_wounded(
                &mut combatant,
                &member.sheet,
                occasion.is_in_a_day() || !bound.program.is_empty(),
            )?;
            roster.extend(std::iter::repeat_n(combatant, member.count));
        }
        number_copies(&mut roster);
        let last_distinct_round = situations.last_distinct_round();
        let (program, words) = (bound.program, bound.words);
        Ok(Self {
            book: book.clone(),
            kinds,
            roster,
            states,
            starting_distance,
            last_distinct_round,
            program,
            words,
        })
    }

    fn fighter(&self, who: usize) -> &Fighter {
        &self.kinds[self.roster[who].kind].1
    }

    pub fn view<'a>(&'a self, scene: &Scene<'a>) -> View<'a> {
        let side = |&Standing { who, wounds, status, readings }: &Standing<'a>| Side {
            readings,
            ..Side::new(self.fighter(who), wounds.0.into(), Memory(status))
        };
        View {
            book: &self.book,
            states: &self.states,
            round: scene.round.into(),
            starting_distance: self.starting_distance,
            me: side(&scene.me),
            foe: side(&scene.foe),
            narrated: scene.narrated,
            rounds_unused: 0,
        }
    }
}

/// A follower gains a rank in the skill that an ally leads them in.
fn follow_leaders(kinds: &mut [(usize, Fighter)]) {
    let leads = |(side, leader): &(usize, Fighter)| {
        let skill = leader.kit.first.skill;
        (1..=leader.skills[skill]).contains(&leader.fixed.leads_from_rank).then_some((
            *side,
            skill,
            leader.skills[skill],
        ))
    };
    let leaders = Vec::from_iter(kinds.iter().filter_map(leads));
    for (side, follower) in kinds {
        let skill = follower.kit.first.skill;
        if leaders
            .iter()
            .any(|&(own, led, rank)| (own, led) == (*side, skill) && rank > follower.skills[skill])
        {
            follower.skills[skill] += 1;
        }
    }
}

/// The states that anyone's effects can begin, and those that they lead to.
fn states_in_play(kinds: &[(usize, Fighter)], book: &Rulebook) -> Result<Vec<(usize, Source)>> {
    let named = |source: &Source| {
        let keys = [Key::Starts, Key::Incurs, Key::Inflicts];
        let rules = source.effects.iter().flat_map(|effect| &effect.rules);
        let by_keys = source.effects.iter().flat_map(|effect| keys.map(|key| effect.state(key))).flatten();
        Vec::from_iter(by_keys.chain(rules.flat_map(|rule| rule.script.switched_on()).map(usize::from)))
    };
    let conditions = book.conditions.entries().iter().map(|condition| &condition.item);
    let mut waiting = Vec::from_iter(
        kinds.iter().flat_map(|(_, fighter)| fighter.all_sources()).chain(conditions).flat_map(named),
    );
    let shared = book.language.triggers.entries().iter().map(|trigger| &trigger.item);
    let rules = shared.chain(kinds.iter().flat_map(|(_, fighter)| fighter.rules.actions()));
    waiting.extend(rules.flat_map(|rule| rule.script.switched_on()).map(usize::from));
    let mut states: Vec<(usize, Source)> = Vec::new();
    while let Some(at) = waiting.pop() {
        if states.iter().all(|(known, _)| *known != at) {
            let source = Source::new(&book.states[at], &book.states[at].effects);
            waiting.extend(named(&source).into_iter().chain(book.states[at].then));
            states.push((at, source));
        }
    }
    states.sort_by_key(|(at, _)| *at);
    match kinds.iter().find(|(_, fighter)| fighter.use_slots + states.len() > FREE_SLOTS) {
        None => Ok(states),
        Some((_, fighter)) => Err(Error::new(format!("{} has too much to keep count of", fighter.name))
            .advise(format!(
                "a fight's states and one fighter's effects with `uses` can come to {FREE_SLOTS} at most"
            ))
            .at(&fighter.place)),
    }
}

impl Rules for Sx3Fight {
    fn roster(&self) -> &[Combatant] {
        &self.roster
    }

    fn round_limit(&self) -> u32 {
        self.book.rules.plain.round_limit.0 as u32
    }

    fn last_distinct_round(&self) -> u32 {
        self.last_distinct_round
    }

    fn options(&self) -> &[&'static str] {
        &OPTIONS
    }

    fn stances(&self, scene: &Scene, play: Play) -> Result<Menu<Stance>> {
        self.view(scene).stances(play)
    }

    fn initiative(&self, scene: &Scene) -> Result<Initiative> {
        self.view(scene).initiative()
    }

    fn actions(&self, scene: &Scene, play: Play) -> Result<Menu<Action>> {
        self.view(scene).actions(play)
    }

    fn after_round(&self, who: usize, status: Status) -> Result<Status> {
        let me = Standing::plain(who, Wounds(0), status);
        Ok(self.view(&Scene { round: 1, me, foe: me, narrated: false }).after_round()?.0)
    }

    fn program(&self) -> &Program {
        &self.program
    }

    /// During an attack, the weapon in hand is the one that it is made with.
    fn word(&self, scene: &Scene, word: u32) -> Result<i64> {
        let view = self.view(scene);
        let arm = (scene.me.readings.get(Reading::Weapon) as usize).checked_sub(1);
        let view =
            arm.and_then(|at| view.me.fighter.kit.arms().nth(at)).map_or(view, |arm| view.holding(arm));
        Ok(view.lookup(&self.words[word as usize], None))
    }

    fn attack(&self, scene: &Scene) -> Result<Option<Action>> {
        self.view(scene).plain_attack()
    }

    fn switched(&self, scene: &Scene, state: u16, on: bool) -> Result<Status> {
        let (view, state) = (self.view(scene), state.into());
        Ok(if on { view.begin(view.me.memory, state) } else { view.end(view.me.memory, state) }?.0)
    }

    fn may_act(&self, status: Status) -> bool {
        !Memory(status).is(Flag::Surprised) && Memory(status).posture() != Posture::FullDefense
    }

    fn having_acted(&self, status: Status) -> Status {
        Memory(status).set(Flag::Acted, true).0
    }

    fn supplies(&self, who: usize) -> Vec<Supply> {
        self.fighter(who).supplies(&self.book)
    }

    fn spent(&self, who: usize, status: Status, supply: usize) -> u32 {
        self.fighter(who).spent(Memory(status), supply)
    }

    fn renewed(&self, who: usize, status: Status, renewal: Renewal) -> Status {
        self.fighter(who).renewed(Memory(status), Memory(self.roster[who].starting_status), renewal).0
    }

    fn resting(&self, scene: &Scene) -> Result<Option<Action>> {
        let Occasion::Rest { kind, .. } = self.program.occasion else { return Ok(None) };
        self.view(scene).focus(&self.book.rests[usize::from(kind)])
    }

    fn cautions(&self) -> Vec<String> {
        let views = self.kinds.iter().map(|(_, fighter)| View::alone(&self.book, fighter));
        let unskilled =
            views.filter(|view| view.me.fighter.block.attack.is_none() && view.me.rank_in_skill() == 0);
        let caution = |view: View| {
            format!("{} has no {} skill, and so fights unskilled.", view.me.fighter.name, view.skill_name())
        };
        let lacking = self.kinds.iter().flat_map(|(_, fighter)| {
            let drunk = fighter.tactics.plans.iter().filter_map(|plan| plan.drink);
            drunk.filter(|&good| fighter.potions.slots(good).is_none()).map(|good| {
                format!(
                    "{}'s tactics drink {}, and they carry none.",
                    fighter.name, self.book.goods.goods[good].name
                )
            })
        });
        indexmap::IndexSet::<String>::from_iter(unskilled.map(caution).chain(lacking)).into_iter().collect()
    }

    fn condition(&self, who: usize, wounds: Wounds) -> String {
        let fighter = self.fighter(who);
        match i64::from(wounds.0) / fighter.fixed.wounds_per_level {
            level @ ..=WORST_PENALTY => format!("wound level {level}"),
            level if level == DefeatAt::Down as i64 => "Down".into(),
            level if level < DefeatAt::Dead as i64 || fighter.fixed.cannot_die => "Out".into(),
            _ => "Dead".into(),
        }
    }
}
