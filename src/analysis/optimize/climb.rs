//! The search of a space that is too large to list.
//!
//! One change at a time gets nowhere on a full budget, where every gain must be paid for by a loss. So a step
//! measures what each change is worth whatever it costs, plans how best to spend the whole budget at those
//! worths, and tries the plans. The next step sets out from the best build that no step has set out from.
//!
//! Worths do not quite add up, least of all where much must go to pay for one thing. So a leap insists on such a thing.

use std::collections::{HashMap, HashSet};

use super::{
    foes::Foe,
    guess::{guess_far, guess_sums},
    knapsack::{Worths, propose},
    picks::{Picks, choice_of, plainest, starts, with},
    scoreboard::{Scoreboard, Tried},
};
use crate::{
    analysis::settings::Progress,
    error::Result,
    systems::workshop::{Choice, Role, Slot},
};

/// After two steps in each class, how many of the best get a third, if the second added this much in log odds.
const THIRD_STEPS: usize = 3;
const RISING: f64 = 0.3;
/// Then come these runs of later steps, with a leap between each and the next.
const LATER_STEPS: [usize; 4] = [2, 3, 2, 1];
/// How many choices a leap tries.
const LEAPS: usize = 5;
/// The most steps of a run that go to classes other than the best.
const STEPS_ASIDE: usize = 2;
/// A choice that was this much worse than the one now taken, in log odds, is not measured again.
const HOPELESS: f64 = 0.6;

pub(super) struct Climb<'a> {
    pub board: Scoreboard<'a>,
    slots: &'a [Slot],
    /// The latest worths in each class.
    worths: HashMap<Option<usize>, Worths>,
    /// The scores of the builds that steps have set out from. Builds of one score are the same in a fight.
    left: HashSet<u64>,
}

/// Searches against the scoreboard's foes.
pub(super) fn climb<'a>(board: Scoreboard<'a>, progress: &dyn Progress) -> Result<Scoreboard<'a>> {
    let starts = starts(board.problem);
    progress.start((2 * starts.len() + THIRD_STEPS + LATER_STEPS.iter().sum::<usize>()) as u64);
    let mut climb = Climb::new(board);
    let slots = climb.slots;
    for start in starts {
        climb.step(&start)?;
        progress.advance(1);
    }
    let mut rising = Vec::new();
    for leader in climb.leaders(&[Role::Class]) {
        let class = choice_of(Role::Class, slots, &leader);
        let before = climb.best_in(class);
        climb.step(&leader)?;
        rising.extend((climb.best_in(class) > before + RISING).then_some(class));
        progress.advance(1);
    }
    for leader in climb.leaders(&[Role::Class]).into_iter().take(THIRD_STEPS) {
        if rising.contains(&choice_of(Role::Class, slots, &leader)) {
            climb.step(&leader)?;
        }
        progress.advance(1);
    }
    for (run, count) in LATER_STEPS.into_iter().enumerate() {
        if run > 0 {
            climb.leap()?;
        }
        climb.follow_leaders(count, progress)?;
    }
    Ok(climb.board)
}

pub(super) fn log_odds(score: f64) -> f64 {
    libm::log((score + 1e-4) / (1.0 - score + 1e-4))
}

impl<'a> Climb<'a> {
    pub fn new(board: Scoreboard<'a>) -> Self {
        Self { slots: board.problem.workshop.slots(), board, worths: HashMap::new(), left: HashSet::new() }
    }

    /// Goes on against other foes.
    pub fn face(&mut self, foes: Vec<Foe>) {
        self.board.face(foes);
        self.left.clear();
    }

    /// Among builds that are alike in these roles, the best. The best first.
    fn bests(&self, roles: &[Role]) -> Vec<&Tried> {
        let mut seen = HashSet::new();
        let kind = |picks| Vec::from_iter(roles.iter().map(|&role| choice_of(role, self.slots, picks)));
        self.board.ranked().into_iter().filter(|tried| seen.insert(kind(&tried.picks))).collect()
    }

    pub fn best_of_each_class(&self) -> Vec<Picks> {
        self.bests(&[Role::Class]).into_iter().map(|tried| tried.picks.clone()).collect()
    }

    /// Those of the bests that no step has set out from.
    fn leaders(&self, roles: &[Role]) -> Vec<Picks> {
        let fresh = self.bests(roles).into_iter().filter(|tried| !self.left.contains(&tried.score.to_bits()));
        fresh.map(|tried| tried.picks.clone()).collect()
    }

    /// In log odds.
    fn best_in(&self, class: Option<usize>) -> f64 {
        let mut ranked = self.board.ranked().into_iter();
        log_odds(
            ranked
                .find(|tried| choice_of(Role::Class, self.slots, &tried.picks) == class)
                .map_or(0.0, |tried| tried.score),
        )
    }

    pub fn follow_leaders(&mut self, steps: usize, progress: &dyn Progress) -> Result<()> {
        let (slots, mut aside) = (self.slots, 0);
        let class = |picks: &Picks| choice_of(Role::Class, slots, picks);
        for _ in 0..steps {
            let best = self.board.ranked().first().and_then(|tried| class(&tried.picks));
            let mut leaders = self.leaders(&[Role::Class, Role::Style]).into_iter();
            let Some(leader) = leaders.find(|each| aside < STEPS_ASIDE || class(each) == best) else {
                break;
            };
            aside += usize::from(class(&leader) != best);
            self.step(&leader)?;
            progress.advance(1);
        }
        Ok(())
    }

    pub fn step(&mut self, here: &Picks) -> Result<()> {
        let Some(worths) = self.measure(here)? else { return Ok(()) };
        let mut plans = propose(self.board.problem, here, &worths);
        // Costs do not quite add up, so on a small budget every plan may overspend.
        if plans.is_empty() {
            plans.push(plainest(self.slots, here));
        }
        self.board.score(&plans, &())?;
        self.worths.insert(choice_of(Role::Class, self.slots, here), worths);
        Ok(())
    }

    /// Plans around each of the choices that would add most to the best build, and steps from the best plan.
    pub fn leap(&mut self) -> Result<()> {
        let Some(here) = self.board.ranked().first().map(|tried| tried.picks.clone()) else { return Ok(()) };
        let Some(worths) = self.measure(&here)? else { return Ok(()) };
        let best_of = |(at, worths): (usize, &Vec<Option<f64>>)| {
            let known = worths.iter().enumerate().filter_map(|(choice, worth)| Some(((*worth)?, at, choice)));
            known.max_by(|one, other| one.0.total_cmp(&other.0)).filter(|&(.., choice)| choice != here[at])
        };
        let mut gains = Vec::from_iter(worths.iter().enumerate().filter_map(best_of));
        gains.sort_by(|one, other| other.0.total_cmp(&one.0));
        let mut plans = Vec::new();
        for (worth, at, choice) in gains.into_iter().take(LEAPS) {
            let mut worths = worths.clone();
            worths[at].fill(None);
            worths[at][choice] = Some(worth);
            plans.extend(propose(self.board.problem, &here, &worths));
        }
        let scored = self.board.score(&plans, &())?.into_iter().zip(&plans);
        let fresh = scored.filter_map(|(score, plan)| {
            Some((score.filter(|score| !self.left.contains(&score.to_bits()))?, plan))
        });
        fresh.max_by(|one, other| one.0.total_cmp(&other.0)).map_or(Ok(()), |(_, plan)| self.step(plan))
    }

    /// What each change would add to a build, unless no budget would allow that build.
    fn measure(&mut self, here: &Picks) -> Result<Option<Worths>> {
        let Some(score) = self.board.score(std::slice::from_ref(here), &())?[0] else { return Ok(None) };
        self.left.insert(score.to_bits());
        let earlier = self.worths.get(&choice_of(Role::Class, self.slots, here));
        let mut worths = Vec::from_iter(self.slots.iter().map(|slot| vec![None; slot.choices.len()]));
        let mut changes = Vec::new();
        // A large budget is many steps from where a search sets out, so far choices are guessed from the next steps.
        let looks_far = self.board.problem.workshop.outgrows_champions();
        let is_guide = |choice: &Choice| looks_far && !choice.ranks.is_empty();
        for (at, slot) in self.slots.iter().enumerate().filter(|(_, slot)| slot.role != Role::Class) {
            for (choice, each) in slot.choices.iter().enumerate() {
                let was = || earlier.and_then(|all| Some(all[at][choice]? - all[at][here[at]]?));
                if slot.role == Role::Means || choice == here[at] {
                    worths[at][choice] = Some(0.0);
                } else if each.made_of.is_empty() && each.is_near(&slot.choices[here[at]]) {
                    // The parts of sums are always measured, since the others are guessed from them.
                    let has_sums = slot.choices.last().is_some_and(|last| !last.made_of.is_empty());
                    worths[at][choice] = was().filter(|&was| was < -HOPELESS && !has_sums && !is_guide(each));
                    changes.extend(worths[at][choice].is_none().then_some((at, choice)));
                }
            }
        }
        let builds = Vec::from_iter(changes.iter().map(|&(slot, choice)| with(here, slot, choice)));
        for ((slot, choice), changed) in changes.into_iter().zip(self.board.score(&builds, &())?) {
            worths[slot][choice] = changed.map(|changed| log_odds(changed) - log_odds(score));
        }
        for (at, slot) in self.slots.iter().enumerate() {
            guess_sums(slot, here[at], &mut worths[at]);
            if looks_far {
                guess_far(slot, here[at], &mut worths[at]);
            }
        }
        Ok(Some(worths))
    }
}
