//! Lists a duel's chain, by running the interpreter and answering each of its requests in every way.
//!
//! All the rolls between one change of wounds and the next are folded into one fork. Of its outcomes, those that differ
//! only in the size of a wound become one node: the 12 faces of a damage die are one step, and not 12.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{
    Amounts, Branch, Chain, CountsId, Event, Node, NodeId, Wound, band_of,
    classes::{self, BlowClasses},
};
use crate::{
    engine::{
        answers::{FxIndexSet, InitiativeOdds},
        batches::Trials,
        interpreter::{self, AttackId, Interpreter, Method, Presence, Request, Resolution, State},
        quantities::{Who, Wounds},
        random::{Random, stream},
        record,
        recorder::Occurrence,
        rules::{Combatant, Fall, Rules},
    },
    error::{Error, Result},
};

/// Rolls and wounds that can follow one another within a round. Each takes room on the stack.
const DEEPEST: usize = 300;

/// How long to go on before a duel is found too large to list.
#[derive(Clone, Copy)]
pub(crate) enum Patience {
    /// About as long as this many trials would take.
    Trials(u64),
    /// Some seconds, and under a gigabyte.
    Long,
}

const MOST_WORK: u64 = 400_000_000;

impl Patience {
    fn work(self, rules: &dyn Rules) -> Result<u64> {
        const FIGHTS_TRIED: u64 = 16;
        /// What a round of a sampled duel costs, in the units of [`Lister::work_left`].
        const ROUND: u64 = 20;
        let Self::Trials(trials) = self else { return Ok(MOST_WORK) };
        let tried = Trials { seed: 0, count: FIGHTS_TRIED, advance: &|_| {} };
        let tally = interpreter::sample(rules, Method::Tables, tried)?.tally;
        let won = tally.sides.iter().flat_map(|side| side.wins_by_round.iter());
        let rounds = won.map(|(round, fights)| round * fights).sum::<u64>()
            + tally.draws * u64::from(rules.round_limit());
        Ok((trials.saturating_mul(ROUND * rounds) / FIGHTS_TRIED).min(MOST_WORK))
    }
}

/// Why a fight under written rules has no chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unlisted {
    /// With the number of situations found before the search was given up.
    TooLarge(usize),
    TooDeep,
}

impl Unlisted {
    pub fn describe(self) -> String {
        match self {
            Self::TooLarge(found) => format!("its rules make over {found} situations"),
            Self::TooDeep => format!("its rules can make over {DEEPEST} rolls in one round"),
        }
    }
}

pub(crate) fn list(
    rules: &dyn Rules,
    fighters: &[Combatant; 2],
    patience: Patience,
) -> Result<Result<Chain, Unlisted>> {
    let interpreter = Interpreter::new(rules, Resolution::Bands, None);
    let mut lister = Lister {
        bands: [0, 1].map(|side| classes::bands(rules, &interpreter, side)),
        last_distinct_round: classes::last_distinct_round(rules),
        classes: BlowClasses::new(rules.program()),
        random: stream(0, 0),
        nodes: FxIndexSet::default(),
        openings: FxIndexSet::default(),
        before_wounds: FxIndexSet::default(),
        after_wounds: FxHashMap::default(),
        rolls: FxHashMap::default(),
        counts: FxIndexSet::from_iter([Vec::new()]),
        joined: FxHashMap::default(),
        amounts: FxIndexSet::default(),
        work_left: patience.work(rules)? as usize,
        interpreter,
    };
    let openings = match lister.search() {
        Ok(openings) => openings,
        Err(Stop::Unlisted(why)) => return Ok(Err(why)),
        Err(Stop::Failed(error)) => return Err(error),
    };
    let amounts = lister.amounts.into_iter().map(|amounts| Amounts {
        chances: amounts.into_iter().map(|(amount, chance)| (amount, f64::from_bits(chance))).collect(),
    });
    Ok(Ok(Chain {
        fighters: fighters.clone(),
        round_limit: rules.round_limit(),
        supplies: (0..2).map(|who| record::supplies(rules, who)).collect(),
        bands: lister.bands,
        nodes: Vec::from_iter(lister.nodes),
        counts: Vec::from_iter(lister.counts),
        amounts: amounts.collect(),
        openings,
    }))
}

enum Stop {
    Unlisted(Unlisted),
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Where a run of rolls comes out.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Exit {
    Node(NodeId),
    /// With a place in [`Lister::before_wounds`], and the wound's size.
    Wound(u32, i64),
}

/// What is counted on the way to each exit, with the chance of both.
type Outcomes = IndexMap<(CountsId, Exit), f64, FxBuildHasher>;
type SharedOutcomes = Rc<[((CountsId, Exit), f64)]>;

/// A state that waits for a wound, whose wound it is, whose doing, and whether by an attack.
type BeforeWound = (State, Who, (Who, bool));

struct Lister<'a> {
    interpreter: Interpreter<'a>,
    bands: [Vec<u32>; 2],
    last_distinct_round: u32,
    classes: BlowClasses,
    /// In a duel there is one target, so nothing is drawn from this.
    random: Random,
    /// Situations with the same future share a node.
    nodes: FxIndexSet<Node>,
    openings: FxIndexSet<State>,
    before_wounds: FxIndexSet<BeforeWound>,
    /// By the place in `before_wounds`, and the band that the wound leads to.
    after_wounds: FxHashMap<(u32, u32), NodeId>,
    rolls: FxHashMap<(State, Request), SharedOutcomes>,
    counts: FxIndexSet<Vec<Occurrence>>,
    joined: FxHashMap<[CountsId; 2], CountsId>,
    /// Each size of a wound, with the bits of its chance.
    amounts: FxIndexSet<Vec<(i64, u64)>>,
    /// Bounds time and memory. Adding one outcome to a list counts 1.
    work_left: usize,
}

/// What it costs to run the interpreter to its next request, and to keep a state.
const RUN: usize = 12;
const KEPT_STATE: usize = 300;

impl Lister<'_> {
    fn search(&mut self) -> Result<Vec<NodeId>, Stop> {
        self.interpreter.begin();
        self.openings.insert(self.interpreter.state.clone());
        let mut openings = Vec::new();
        while let Some(state) = self.openings.get_index(openings.len()) {
            self.interpreter.resume(state);
            openings.push(self.node_from_here(0)?);
        }
        Ok(openings)
    }

    fn spend(&mut self, work: usize) -> Result<(), Stop> {
        let found = || Stop::Unlisted(Unlisted::TooLarge(self.rolls.len() + self.before_wounds.len()));
        self.work_left = self.work_left.checked_sub(work).ok_or_else(found)?;
        Ok(())
    }

    fn bands_now(&self) -> [u32; 2] {
        [0, 1].map(|side| band_of(&self.bands[side], self.interpreter.state.fighters[side].wounds.0.into()))
    }

    fn add(&mut self, bands: [u32; 2], event: Event) -> NodeId {
        self.nodes.insert_full(Node { bands, event }).0 as NodeId
    }

    /// The node for all that follows from the interpreter's state.
    fn node_from_here(&mut self, depth: usize) -> Result<NodeId, Stop> {
        let (bands, mut outcomes) = (self.bands_now(), Outcomes::default());
        self.follow(1.0, &mut outcomes, depth)?;
        let mut branches = Vec::new();
        let mut wounds = IndexMap::<_, Vec<_>, FxBuildHasher>::default();
        for ((counts, exit), chance) in outcomes {
            match exit {
                Exit::Node(to) => branches.push(Branch { chance: chance.to_bits(), counts, to }),
                Exit::Wound(before, amount) => {
                    wounds.entry((counts, before)).or_default().push((amount, chance))
                }
            }
        }
        for ((counts, before), amounts) in wounds {
            let chance: f64 = amounts.iter().map(|(_, chance)| chance).sum();
            let to = self.wound(bands, before, amounts, chance, depth)?;
            branches.push(Branch { chance: chance.to_bits(), counts, to });
        }
        Ok(match branches[..] {
            [Branch { counts: 0, to, .. }] => to,
            _ => self.add(bands, Event::Fork(branches.into())),
        })
    }

    fn wound(
        &mut self,
        bands: [u32; 2],
        before: u32,
        mut amounts: Vec<(i64, f64)>,
        chance: f64,
        depth: usize,
    ) -> Result<NodeId, Stop> {
        amounts.sort_unstable_by_key(|&(amount, _)| amount);
        let (_, who, (by, is_hit)) = self.before_wounds[before as usize];
        let (side, starts) = (usize::from(who), &self.bands[usize::from(who)]);
        let [least, past] = [0, 1].map(|end| i64::from(starts[bands[side] as usize + end]));
        let reach = |amount: i64| band_of(starts, least + amount)..=band_of(starts, past - 1 + amount);
        let first_band = *reach(amounts[0].0).start();
        let mut reached = Vec::from_iter(amounts.iter().flat_map(|&(amount, _)| reach(amount)));
        reached.sort_unstable();
        reached.dedup();
        self.spend(4 * (amounts.len() + reached.len()))?;
        let mut next = Vec::new();
        for band in reached {
            next.resize((band - first_band) as usize, None);
            next.push(Some(self.after_wound(before, band, depth)?));
        }
        let shares = amounts.into_iter().map(|(amount, share)| (amount, (share / chance).to_bits()));
        let amounts = self.amounts.insert_full(shares.collect()).0 as u32;
        let wound = Wound { side, by: by.into(), is_hit, amounts, first_band, next: next.into() };
        Ok(self.add(bands, Event::Wound(wound)))
    }

    fn after_wound(&mut self, before: u32, band: u32, depth: usize) -> Result<NodeId, Stop> {
        if let Some(&id) = self.after_wounds.get(&(before, band)) {
            return Ok(id);
        }
        let (state, who, _) = &self.before_wounds[before as usize];
        self.interpreter.resume(state);
        self.interpreter.set_wounds(*who, Wounds(self.bands[usize::from(*who)][band as usize]));
        self.spend(KEPT_STATE / 4)?;
        let id = self.node_from_here(depth + 1)?;
        self.after_wounds.insert((before, band), id);
        Ok(id)
    }

    /// Runs the interpreter on from its state, which has this chance, and adds where that comes out.
    fn follow(&mut self, chance: f64, outcomes: &mut Outcomes, depth: usize) -> Result<(), Stop> {
        if depth > DEEPEST {
            return Err(Stop::Unlisted(Unlisted::TooDeep));
        }
        self.spend(RUN)?;
        let request = self.interpreter.run(&mut self.random)?;
        let counts = self.number_counts();
        let exit = match request {
            Request::FightOver(winner) => {
                let dead =
                    [0, 1].map(|side| self.interpreter.state.fighters[side].presence == Presence::Dead);
                Exit::Node(self.add(self.bands_now(), Event::End { winner, dead }))
            }
            Request::RoundOver => {
                self.interpreter
                    .begin_round((self.interpreter.state.round + 1).min(self.last_distinct_round));
                let opening = self.number_opening()?;
                Exit::Node(self.add(self.bands_now(), Event::NextRound(opening)))
            }
            Request::Wound { who, amount, by, is_hit } => {
                Exit::Wound(self.number_before_wound(who, (by, is_hit))?, amount)
            }
            _ => {
                let after = self.roll(request, depth + 1)?;
                self.spend(after.len())?;
                for &((later, exit), share) in after.iter() {
                    *outcomes.entry((self.join(counts, later), exit)).or_default() += chance * share;
                }
                return Ok(());
            }
        };
        *outcomes.entry((counts, exit)).or_default() += chance;
        Ok(())
    }

    /// All that can come of a request for dice.
    fn roll(&mut self, request: Request, depth: usize) -> Result<SharedOutcomes, Stop> {
        let key = (self.interpreter.state.clone(), request);
        if let Some(known) = self.rolls.get(&key) {
            return Ok(known.clone());
        }
        self.spend(KEPT_STATE)?;
        let mut outcomes = Outcomes::default();
        for (answer, chance) in self.answers(request)?.into_iter().filter(|&(_, chance)| chance > 0.0) {
            self.interpreter.resume(&key.0);
            match request {
                Request::Order { .. } => self.interpreter.state.drawn.rotate_left(answer[0] as usize),
                _ => self.interpreter.state.answer = answer,
            }
            self.follow(chance, &mut outcomes, depth)?;
        }
        let outcomes = Rc::from_iter(outcomes);
        self.rolls.insert(key, Rc::clone(&outcomes));
        Ok(outcomes)
    }

    /// One answer from each class, with the class's chance. An order is answered by the place of whoever goes first.
    fn answers(&mut self, request: Request) -> Result<Vec<([i64; 2], f64)>, Stop> {
        Ok(match (request, &self.interpreter.state.drawn[..]) {
            (Request::Total(roll), _) => self
                .interpreter
                .memo
                .roll(roll)
                .totals()
                .iter()
                .map(|(total, chance)| ([total, 0], chance))
                .collect(),
            (Request::Reaches(roll, tn), _) => {
                let chance = self.interpreter.memo.roll(roll).totals().at_least(tn);
                vec![([tn, 0], chance), ([tn - 1, 0], 1.0 - chance)]
            }
            (Request::Attack(attack), _) => self.falls(attack)?,
            (Request::Order { by_initiative: true }, &[first, second]) => {
                let (first, second) = (self.odds(first)?, self.odds(second)?);
                let chances = [first.leads(&second), second.leads(&first)];
                (0..)
                    .zip(chances)
                    .map(|(place, chance)| ([place, 0], chance / (chances[0] + chances[1])))
                    .collect()
            }
            (_, drawn) => {
                (0..drawn.len()).map(|place| ([place as i64, 0], 1.0 / drawn.len() as f64)).collect()
            }
        })
    }

    fn odds(&mut self, who: Who) -> Result<InitiativeOdds> {
        let id = self.interpreter.initiative(who)?;
        let initiative = &self.interpreter.memo.initiatives[id as usize];
        Ok(InitiativeOdds {
            totals: self.interpreter.memo.roll(initiative.roll).totals().clone(),
            moves_up: initiative.moves_up,
        })
    }

    fn falls(&mut self, attack: AttackId) -> Result<Vec<([i64; 2], f64)>, Stop> {
        let known = &self.interpreter.memo.attacks[attack as usize];
        let sign = if known.takes_first_away { -1 } else { 1 };
        let [firsts, rests] = known.parts.map(|part| self.interpreter.memo.roll(part).totals().clone());
        self.spend(firsts.iter().count() * rests.iter().count())?;
        let mut classes = IndexMap::<_, ([i64; 2], f64), FxBuildHasher>::default();
        for (first, chance) in firsts.iter() {
            for (rest, share) in rests.iter() {
                let (natural, margin) = (sign * first, first + rest);
                let grade = self.interpreter.memo.grade(attack, Fall { natural, margin, hits: None })?;
                let class = (
                    grade,
                    self.classes.natural.standing_for(natural),
                    self.classes.margin.standing_for(margin),
                );
                classes.entry(class).or_insert(([natural, margin], 0.0)).1 += chance * share;
            }
        }
        Ok(classes.into_values().collect())
    }

    fn number_opening(&mut self) -> Result<u32, Stop> {
        if let Some(known) = self.openings.get_index_of(&self.interpreter.state) {
            return Ok(known as u32);
        }
        self.spend(KEPT_STATE)?;
        Ok(self.openings.insert_full(self.interpreter.state.clone()).0 as u32)
    }

    fn number_before_wound(&mut self, who: Who, cause: (Who, bool)) -> Result<u32, Stop> {
        if let Some(blow) = self.interpreter.state.blow_being_taken() {
            self.classes.forget(blow);
        }
        let key = (std::mem::take(&mut self.interpreter.state), who, cause);
        let known = self.before_wounds.get_index_of(&key);
        let number = known.unwrap_or_else(|| self.before_wounds.insert_full(key.clone()).0);
        self.interpreter.state = key.0;
        self.spend(if known.is_none() { KEPT_STATE } else { 0 })?;
        Ok(number as u32)
    }

    fn number_counts(&mut self) -> CountsId {
        let counts = &mut self.interpreter.counts;
        counts.sort_unstable();
        let number =
            self.counts.get_index_of(counts).unwrap_or_else(|| self.counts.insert_full(counts.clone()).0);
        counts.clear();
        number as CountsId
    }

    fn join(&mut self, first: CountsId, second: CountsId) -> CountsId {
        if first == 0 || second == 0 {
            return first + second;
        }
        *self.joined.entry([first, second]).or_insert_with(|| {
            let mut both = [first, second].map(|id| &self.counts[id as usize][..]).concat();
            both.sort_unstable();
            self.counts.insert_full(both).0 as CountsId
        })
    }
}
