//! Perfect play, cut down to a few lines that a designer can paste into a sheet.
//!
//! Each habit is held for one round from every state, which shows what it would lose there. Lines are put on the
//! list while they save enough of that. That is only a guide, so the game then reads each list, and it is scored.

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};

use super::{
    census::{Census, ROUNDS},
    score,
};
use crate::{
    engine::{
        exact::sum,
        graph::{Event, Fork, Graph, by_side},
        rules::{Choice, Play},
        solver::{self, Perfect, Tolerance},
    },
    error::Result,
    scenario,
    systems::{Habit, Scenario, Setup},
};

const MOST_LINES: usize = 4;
/// What a line must add to the score to be worth reading, and what each of its conditions must.
const LINE_COST: f64 = 0.001;
const CONDITION_COST: f64 = 0.0005;
/// A choice that perfect play makes less often than this is not made a habit.
const RARE: f64 = 0.02;

pub(crate) struct Tactics {
    /// The key and its value, as they stand in a sheet.
    pub text: String,
    pub score: f64,
}

/// Tries lists of tactics for one side, against a foe who replies at best or as written.
pub(super) struct Trial<'a> {
    pub scenario: &'a Scenario,
    pub setup: &'a Setup,
    pub side: usize,
    pub foe: Play,
}

#[derive(Clone)]
struct HabitRule {
    /// The rounds, own levels and foe's levels in which it holds.
    when: [Range<usize>; 3],
    habit: usize,
}

impl Trial<'_> {
    pub fn shorten(&self, perfect: &Perfect, census: &Census) -> Result<Tactics> {
        let habits = habits(&perfect.graph, census, self.side);
        let losses = habits.iter().map(|habit| self.losses(perfect, census, habit));
        let lines = self.fit(census, &losses.collect::<Result<Vec<_>>>()?);
        let written = lines.iter().map(|line| self.write(census, line, &habits[line.habit]));
        let written = written.collect::<Result<Vec<_>>>()?;
        // Each line overrides those found before it, so it stands above them.
        let list = |count: usize| self.score(written[..count].iter().rev());
        (2..=written.len()).try_fold(list(1)?, |best, count| {
            let longer = list(count)?;
            Ok(if longer.score > best.score + LINE_COST { longer } else { best })
        })
    }

    /// By round and cell, what is lost by holding a habit for one round.
    fn losses(&self, perfect: &Perfect, census: &Census, habit: &Habit) -> Result<Vec<Vec<f64>>> {
        let (graph, side) = (&perfect.graph, self.side);
        let strayed = perfect.values_after_straying(side, &|fork| follow(graph, fork, side, habit))?;
        let openings: IndexMap<_, _> =
            graph.openings.iter().map(|opening| opening.node).zip(0_usize..).collect();
        let mut losses = vec![vec![0.0; census.cell_count()]; ROUNDS];
        for (&(round, node), visits) in &census.visits {
            let values = perfect.values[openings[&node]].iter().zip(&strayed[openings[&node]]);
            let lost = values
                .zip(visits)
                .map(|((&best, &held), visits)| visits * (score(side, best) - score(side, held)));
            census.gather(graph, node, &Vec::from_iter(lost), &mut losses[round]);
        }
        Ok(losses)
    }

    /// A line that always holds, and then the most useful exceptions.
    fn fit(&self, census: &Census, losses: &[Vec<Vec<f64>>]) -> Vec<HabitRule> {
        let whole = self.whole(census);
        let spots = |[rounds, own, foe]: &[Range<usize>; 3]| {
            let cells =
                own.clone().flat_map(|own| foe.clone().map(move |foe| census.cell(self.side, own, foe)));
            Vec::from_iter(cells.flat_map(|cell| rounds.clone().map(move |round| (round, cell))))
        };
        let mut held = vec![vec![0.0; census.cell_count()]; ROUNDS];
        let mut lines: Vec<HabitRule> = Vec::new();
        while lines.len() < MOST_LINES {
            let mut best = (if lines.is_empty() { f64::MIN } else { LINE_COST }, None);
            for when in if lines.is_empty() { vec![whole.clone()] } else { conditions(&whole) } {
                let cost =
                    CONDITION_COST * when.iter().zip(&whole).filter(|(part, all)| part != all).count() as f64;
                let spots = spots(&when);
                for (habit, losses) in losses.iter().enumerate() {
                    let saved: f64 =
                        spots.iter().map(|&(round, cell)| held[round][cell] - losses[round][cell]).sum();
                    if saved - cost > best.0 {
                        best = (saved - cost, Some(HabitRule { when: when.clone(), habit }));
                    }
                }
            }
            let Some(line) = best.1 else { break };
            for (round, cell) in spots(&line.when) {
                held[round][cell] = losses[line.habit][round][cell];
            }
            lines.push(line);
        }
        lines
    }

    fn whole(&self, census: &Census) -> [Range<usize>; 3] {
        [0..ROUNDS, 0..census.levels[self.side].len(), 0..census.levels[1 - self.side].len()]
    }

    fn write(&self, census: &Census, line: &HabitRule, habit: &Habit) -> Result<String> {
        let (system, whole) = (self.scenario.system(), self.whole(census));
        let words = system.tactics_words();
        let [own, foe] = by_side(self.side, census.levels.each_ref());
        let start =
            |axis: usize, step: usize| if axis == 0 { step + 1 } else { [own, foe][axis - 1][step].start };
        let conditions = [words.round, words.wounds, words.foe_wounds].into_iter().enumerate();
        let conditions =
            conditions.filter(|&(axis, _)| line.when[axis] != whole[axis]).map(|(axis, name)| {
                match line.when[axis] {
                    Range { start: 0, end } => format!("{name} < {}", start(axis, end)),
                    Range { start: first, .. } => format!("{name} >= {}", start(axis, first)),
                }
            });
        let keys = system.tactics_keys(&self.setup.sides[self.side][0].sheet, habit)?;
        Ok(match Vec::from_iter(conditions).join(" && ") {
            always if always.is_empty() => format!("{{ {keys} }}"),
            when => format!("{{ when = \"{when}\", {keys} }}"),
        })
    }

    fn score<'b>(&self, lines: impl Iterator<Item = &'b String>) -> Result<Tactics> {
        let text = format!("tactics = [\n{}]", String::from_iter(lines.map(|line| format!("  {line},\n"))));
        let mut setup = self.setup.clone();
        scenario::apply(&mut setup.sides[self.side][0].sheet.node, &text)?;
        let rules = self.scenario.prepare(None, &setup)?.rules;
        let game = solver::game(rules.described()?, by_side(self.side, [Play::Written, self.foe]))?;
        Ok(Tactics { text, score: score(self.side, solver::value(&game, [0; 2], Tolerance::COARSE)?) })
    }
}

/// Every way to keep all, the start or the end of each range.
fn conditions(whole: &[Range<usize>; 3]) -> Vec<[Range<usize>; 3]> {
    let [rounds, own, foe] = whole.each_ref().map(|all| {
        let parts = (1..all.end).flat_map(|cut| [0..cut, cut..all.end]);
        Vec::from_iter([all.clone()].into_iter().chain(parts))
    });
    let wounds = own.iter().flat_map(|own| foe.iter().map(move |foe| (own, foe)));
    wounds
        .flat_map(|(own, foe)| rounds.iter().map(|rounds| [rounds.clone(), own.clone(), foe.clone()]))
        .collect()
}

/// The habits worth trying, plainest first: what perfect play often does, and staking by rule of thumb.
fn habits(graph: &Graph, census: &Census, side: usize) -> Vec<Habit> {
    let choosing = &census.sides[side];
    let rounds: f64 = choosing.stances.values().map(|cells| sum(cells)).sum();
    let acts: f64 = choosing.actions.values().map(|cells| sum(cells)).sum();
    let stances =
        choosing.stances.iter().enumerate().filter(|(at, (_, cells))| *at == 0 || sum(cells) > RARE * rounds);
    let often =
        choosing.actions.iter().filter(|(_, cells)| sum(cells) > RARE * acts).map(|(action, _)| action);

    let staked = graph.menus.iter().flat_map(|menu| &menu.offers).filter(|choice| choice.stake > 0);
    let staking = staked.map(|choice| choice.uses).reduce(|one, other| one & other).unwrap_or(0);
    let mut ways = IndexSet::from([(0, Some(0))]);
    for action in often {
        ways.extend([Some(action.stake), None].map(|stake| (action.uses | staking, stake)));
    }
    ways.sort_by_key(|&(uses, stake)| (uses.count_ones(), stake.is_none(), stake));
    let stances = Vec::from_iter(stances.map(|(_, (&name, _))| name));
    let stances = if stances.is_empty() { vec![""] } else { stances };
    let habit = |stance| ways.iter().map(move |&(uses, stake)| Habit { stance, stake, uses });
    stances.into_iter().flat_map(habit).collect()
}

/// The offer that comes nearest to a habit.
fn follow(graph: &Graph, fork: &Fork, side: usize, habit: &Habit) -> u8 {
    let offers = (0..=u8::MAX).zip(graph.choices(fork, side));
    if fork.opens_round {
        return offers
            .into_iter()
            .find(|(_, choice)| choice.name == habit.stance)
            .map_or(0, |(offer, _)| offer);
    }
    let merit = |offer: u8, choice: &Choice| match habit.stake {
        Some(_) => f64::from(choice.stake),
        None => fork.after(by_side(side, [offer, 0])).iter().fold(0.0, |wounds, branch| {
            let Event::Hit(hit) = &graph.node(branch.to).event else { return wounds };
            wounds + branch.chance * graph.damage_tables[hit.damage_table as usize].mean()
        }),
    };
    let fitting = offers.filter(|(_, choice)| {
        choice.uses & !habit.uses == 0 && choice.stake <= habit.stake.unwrap_or(u8::MAX)
    });
    let ranked = fitting.map(|(offer, choice)| (merit(offer, choice), choice.uses.count_ones(), offer));
    ranked.max_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1))).map_or(0, |best| best.2)
}
