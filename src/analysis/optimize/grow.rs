//! A search whose foes grow: the best builds found become the next foes, until those are not clearly beaten.
//!
//! This is the double oracle method of game theory, with the search as its oracle.

use super::{
    climb::Climb,
    picks::{Picks, starts},
    rivals::Rivals,
    scoreboard::Scoreboard,
    tidy::tidy,
};
use crate::{analysis::settings::Progress, error::Result};

/// A build that scores more than this against the foes has clearly beaten them.
pub(crate) const CLEAR_WIN: f64 = 0.55;
/// The search goes on past a smaller win, so that scoring afresh seldom turns that into a clear one.
const WORTH_FOLLOWING: f64 = CLEAR_WIN - 0.01;
const MOST_GENERATIONS: usize = 14;
/// Every class gets a step in this many generations. Later, only so many of the best do.
const OPEN_GENERATIONS: usize = 3;
const LEADING_CLASSES: usize = 2;

/// Gives the scoreboard of the last foes, and how many generations there were.
pub(super) fn grow<'a>(
    board: Scoreboard<'a>,
    listing: Option<&[Picks]>,
    progress: &dyn Progress,
) -> Result<(Scoreboard<'a>, usize)> {
    let (problem, scoring) = (board.problem, board.scoring);
    let (mut climb, mut rivals) = (Climb::new(board), Rivals::default());
    progress.start(MOST_GENERATIONS as u64);
    let mut generation = 1;
    loop {
        let (best, score) = match listing {
            Some(builds) => climb.board.best_of(builds)?.ok_or_else(|| problem.dead_end())?,
            None => search(&mut climb, generation)?,
        };
        progress.advance(1);
        let may_stop = generation >= if listing.is_some() { 2 } else { OPEN_GENERATIONS };
        if may_stop && score <= WORTH_FOLLOWING || generation == MOST_GENERATIONS {
            break;
        }
        if !rivals.admit(problem, best, scoring)? && may_stop {
            break;
        }
        let carried = [climb.best_of_each_class(), rivals.builds.clone()].concat();
        climb.face(rivals.strongest(problem));
        climb.board.score(&carried, &())?;
        generation += 1;
    }
    Ok((climb.board, generation))
}

/// The best build that a few steps find against the present foes, and its score.
fn search(climb: &mut Climb, generation: usize) -> Result<(Picks, f64)> {
    let problem = climb.board.problem;
    let mut leaders = if generation == 1 { starts(problem) } else { climb.best_of_each_class() };
    if generation > OPEN_GENERATIONS {
        leaders.truncate(LEADING_CLASSES);
    }
    leaders.iter().try_for_each(|leader| climb.step(leader))?;
    climb.follow_leaders(1, &())?;
    let best = |climb: &mut Climb| {
        let picks = climb.board.top(1).pop().ok_or_else(|| problem.dead_end())?;
        tidy(&mut climb.board, picks)
    };
    let found = best(climb)?;
    if generation < OPEN_GENERATIONS || found.1 > WORTH_FOLLOWING {
        return Ok(found);
    }
    // Before the foes are called unbeaten, look harder.
    climb.leap()?;
    climb.follow_leaders(3, &())?;
    best(climb)
}
