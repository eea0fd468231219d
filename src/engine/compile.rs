//! Lists every situation that a duel can reach, and makes tables of them.

use rustc_hash::FxHashMap;

use super::{
    answers::{Answers, Blow, FighterState, FxIndexSet, Outcome, Question},
    graph::{Branch, Event, Fork, Graph, Hit, Node, NodeId, Opening, Phase, Situation, by_side},
    rules::{Combatant, MOST_ACTIONS, Play, Rules, endless_turn},
};
use crate::error::{Error, Result};

/// An offer's place must fit in a byte, and leave one value spare.
const MOST_OFFERS: usize = 255;

/// Why a fight has no tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Untabled {
    Party,
    /// It has triggers or actions that a designer wrote.
    Ruled,
    /// With the number of situations found before the search was given up.
    TooLarge(usize),
}

impl Untabled {
    pub fn describe(self, rules: &dyn Rules) -> String {
        match self {
            Self::Party => {
                let digits = rules
                    .roster()
                    .iter()
                    .map(|fighter| libm::log10(fighter.span() as f64))
                    .sum::<f64>()
                    .floor();
                let fighters = rules.roster().len();
                format!(
                    "only one against one is solved, and the wounds of these {fighters} make about 10^{digits} states"
                )
            }
            Self::Ruled => "it is played under triggers, actions or counters".into(),
            Self::TooLarge(found) => format!("the count was given up after {found} situations"),
        }
    }
}

pub(crate) fn compile(rules: &dyn Rules, plays: [Play; 2]) -> Result<Result<Graph, Untabled>> {
    let Ok(fighters) = <&[Combatant; 2]>::try_from(rules.roster()) else {
        return Ok(Err(Untabled::Party));
    };
    if !rules.program().is_empty() {
        return Ok(Err(Untabled::Ruled));
    }
    let mut compiler = Compiler {
        fighters,
        last_distinct_round: rules.last_distinct_round().min(rules.round_limit()).max(1),
        answers: Answers::new(rules, plays),
        nodes: FxIndexSet::default(),
        openings: FxIndexSet::default(),
        known: FxHashMap::default(),
        // Written play has a scalar loop to fall back on, so its search is given up sooner.
        links_left: if plays == [Play::Written; 2] { 600_000 } else { 20_000_000 },
    };
    match compiler.search() {
        Ok(openings) => Ok(Ok(compiler.finish(openings, rules.round_limit()))),
        Err(Stop::TooLarge) => Ok(Err(Untabled::TooLarge(compiler.known.len()))),
        Err(Stop::Failed(error)) => Err(error),
    }
}

enum Stop {
    TooLarge,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

struct Compiler<'a> {
    fighters: &'a [Combatant; 2],
    last_distinct_round: u32,
    answers: Answers<'a>,
    /// Situations with the same future share a node.
    nodes: FxIndexSet<Node>,
    openings: FxIndexSet<Situation>,
    known: FxHashMap<Situation, NodeId>,
    /// How many more steps from one situation to the next may be followed, which bounds time and memory.
    links_left: usize,
}

impl Compiler<'_> {
    fn search(&mut self) -> Result<Vec<Opening>, Stop> {
        let states = [0, 1].map(|side| self.answers.start(side));
        self.openings.insert(Situation { round: 1, phase: Phase::Stances, states });
        let mut openings = Vec::new();
        while let Some(&situation) = self.openings.get_index(openings.len()) {
            openings.push(Opening { round: situation.round, node: self.visit(situation, 0)? });
        }
        Ok(openings)
    }

    fn finish(mut self, openings: Vec<Opening>, round_limit: u32) -> Graph {
        let nodes = Vec::from_iter(self.nodes);
        self.known.retain(
            |_, id| matches!(&nodes[*id as usize].event, Event::Fork(fork) if fork.menus != [None; 2]),
        );
        self.known.shrink_to_fit();
        Graph {
            fighters: self.fighters.clone(),
            round_limit,
            last_distinct_round: self.last_distinct_round,
            nodes,
            openings,
            menus: Vec::from_iter(self.answers.menus),
            damage_tables: self.answers.damage_tables,
            decisions: self.known,
            statuses: self.answers.statuses,
        }
    }

    /// `taken` counts the actions of this turn so far.
    fn visit(&mut self, situation: Situation, taken: usize) -> Result<NodeId, Stop> {
        self.links_left = self.links_left.checked_sub(1).ok_or(Stop::TooLarge)?;
        if let Some(&id) = self.known.get(&situation) {
            return Ok(id);
        }
        let id = match situation.phase {
            Phase::Stances => self.stances(situation)?,
            Phase::Turn { side, .. } if taken > MOST_ACTIONS => {
                return Err(endless_turn(&self.fighters[usize::from(side)]).into());
            }
            Phase::Turn { side, leads } => self.turn(situation, side, leads, taken)?,
        };
        self.known.insert(situation, id);
        Ok(id)
    }

    fn stances(&mut self, situation: Situation) -> Result<NodeId, Stop> {
        let first = self.answers.stances(&question(situation, 0))?;
        let second = self.answers.stances(&question(situation, 1))?;
        let mut branches = Vec::new();
        for (row, &one) in numbered(&first.each)? {
            for (column, &other) in numbered(&second.each)? {
                let mut then = situation;
                [then.states[0].status, then.states[1].status] = [one, other];
                for (chance, to) in self.initiative(then)? {
                    branches.push(Branch { offers: [row, column], chance, missed_by: None, to });
                }
            }
        }
        Ok(self.fork(situation, [first.menu, second.menu], branches))
    }

    fn initiative(&mut self, situation: Situation) -> Result<Vec<(f64, NodeId)>, Stop> {
        let first = self.answers.initiative(&question(situation, 0))?;
        let second = self.answers.initiative(&question(situation, 1))?;
        let chances = [first.leads(&second), second.leads(&first)];
        let mut orders = Vec::new();
        for (side, chance) in (0..).zip(chances).filter(|&(_, chance)| chance > 0.0) {
            let to = self.visit(Situation { phase: Phase::Turn { side, leads: true }, ..situation }, 0)?;
            orders.push((chance / (chances[0] + chances[1]), to));
        }
        Ok(match orders[..] {
            [(_, one), (_, other)] if one == other => vec![(1.0, one)],
            _ => orders,
        })
    }

    fn turn(&mut self, situation: Situation, side: u8, leads: bool, taken: usize) -> Result<NodeId, Stop> {
        let me = usize::from(side);
        let actions = self.answers.actions(&question(situation, me))?;
        if actions.each.is_empty() {
            let phase = Phase::Turn { side: 1 - side, leads: false };
            return if leads {
                self.visit(Situation { phase, ..situation }, 0)
            } else {
                self.end_round(situation)
            };
        }
        let mut branches = Vec::new();
        for (offer, outcomes) in numbered(&actions.each)? {
            for &Outcome { chance, blow, statuses } in outcomes {
                let mut then = situation;
                [then.states[me].status, then.states[1 - me].status] = statuses;
                let to = match blow {
                    Blow::Hit(damage_table) => self.hit(then, 1 - me, damage_table, taken + 1)?,
                    Blow::Miss | Blow::None => self.visit(then, taken + 1)?,
                };
                let missed_by = (blow == Blow::Miss).then_some(side);
                branches.push(Branch { offers: by_side(me, [offer, 0]), chance, missed_by, to });
            }
        }
        Ok(self.fork(situation, by_side(me, [actions.menu, None]), branches))
    }

    fn hit(
        &mut self,
        situation: Situation,
        target: usize,
        damage_table: u32,
        taken: usize,
    ) -> Result<NodeId, Stop> {
        let bands = situation.states[target].band..self.fighters[target].bands.len() as u32;
        let next = bands.map(|band| {
            let mut then = situation;
            then.states[target].band = band;
            self.visit(then, taken)
        });
        let next = next.collect::<Result<_, _>>()?;
        Ok(self.add(situation, Event::Hit(Hit { target, damage_table, next })))
    }

    fn end_round(&mut self, situation: Situation) -> Result<NodeId, Stop> {
        let [first, second] = situation.states;
        let states = [self.answers.after_round(0, first)?, self.answers.after_round(1, second)?];
        let round = (situation.round + 1).min(self.last_distinct_round);
        let (opening, _) = self.openings.insert_full(Situation { round, phase: Phase::Stances, states });
        Ok(self.add(situation, Event::NextRound(opening as u32)))
    }

    fn fork(&mut self, situation: Situation, menus: [Option<u32>; 2], branches: Vec<Branch>) -> NodeId {
        if let [Branch { missed_by: None, to, .. }] = branches[..] {
            return to;
        }
        let opens_round = situation.phase == Phase::Stances;
        self.add(situation, Event::Fork(Fork { menus, opens_round, branches: branches.into() }))
    }

    fn add(&mut self, situation: Situation, event: Event) -> NodeId {
        self.nodes
            .insert_full(Node { bands: situation.states.map(|state: FighterState| state.band), event })
            .0 as NodeId
    }
}

fn question(situation: Situation, side: usize) -> Question {
    Question { round: situation.round, who: [side, 1 - side], states: by_side(side, situation.states) }
}

fn numbered<T>(offers: &[T]) -> Result<impl Iterator<Item = (u8, &T)>, Stop> {
    if offers.len() > MOST_OFFERS { Err(Stop::TooLarge) } else { Ok((0..=u8::MAX).zip(offers)) }
}
