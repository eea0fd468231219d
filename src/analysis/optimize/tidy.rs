//! Gives back what a build bought to no purpose, and spends the points that it has left.

use rayon::prelude::*;

use super::{
    picks::{Picks, with},
    scoreboard::Scoreboard,
};
use crate::{
    error::Result,
    systems::workshop::{Role, Slot},
};

/// A purchase is useless if so many fights against each foe end just the same without it. Most purchases
/// show their use in the first few.
const FIGHTS: [u64; 2] = [50, 3_000];

/// A legal build trimmed and then filled, with its score.
pub(super) fn tidy(board: &mut Scoreboard, picks: Picks) -> Result<(Picks, f64)> {
    let (problem, mut picks) = (board.problem, trim(board, picks)?);
    loop {
        let points =
            |picks: &Picks| problem.excess(picks).filter(|cost| cost.is_legal()).map(|cost| cost.points);
        let now = points(&picks);
        let is_next = |slot: &Slot, from: usize, to: usize| {
            slot.role == Role::Plain
                && slot.choices[to].made_of.is_empty()
                && slot.choices[to].is_near(&slot.choices[from])
        };
        let dearer = changes(board, &picks, is_next).into_par_iter().filter(|changed| points(changed) > now);
        let builds = [vec![picks.clone()], dearer.collect()].concat();
        let (best, score) = board.best_of(&builds)?.ok_or_else(|| problem.dead_end())?;
        if best == picks {
            return Ok((picks, score));
        }
        picks = best;
    }
}

/// A legal build without the purchases that change nothing against the scoreboard's foes.
pub(super) fn trim(board: &Scoreboard, mut picks: Picks) -> Result<Picks> {
    let problem = board.problem;
    let endings = |picks: &Picks, foe, fights| {
        Ok(board.scoring.tally(&problem.matchup(picks, foe)?, fights)?.sides.map(|side| side.wins_by_round))
    };
    let is_less = |slot: &Slot, from: usize, to: usize| {
        let (had, has) = (&slot.choices[from], &slot.choices[to]);
        let is_part = |part: &usize| had.made_of.is_empty() || had.made_of.contains(part);
        let is_within =
            if has.made_of.is_empty() { to == 0 || is_part(&to) } else { has.made_of.iter().all(is_part) };
        matches!(slot.role, Role::Plain | Role::Means)
            && to < from
            && (to == 0 || has.is_near(had))
            && is_within
    };
    while let Some(now) = problem.excess(&picks) {
        let mut cheaper = changes(board, &picks, is_less);
        cheaper.retain(|changed| {
            let saving = problem.excess(changed).filter(|cost| cost.is_legal()).map(|cost| now - cost);
            // Points count first, since giving back unspent wealth saves points and leaves less money.
            saving.is_some_and(|it| it.points > 0 || (it.points == 0 && it.money > 0.0))
        });
        for (foe, fights) in
            FIGHTS.into_iter().flat_map(|fights| board.foes.iter().map(move |foe| (foe, fights)))
        {
            if !cheaper.is_empty() {
                let before = endings(&picks, foe, fights)?;
                let alike = cheaper
                    .into_par_iter()
                    .map(|each| Ok((endings(&each, foe, fights)? == before).then_some(each)));
                cheaper = alike.filter_map(Result::transpose).collect::<Result<_>>()?;
            }
        }
        let Some(first) = cheaper.into_iter().next() else { break };
        picks = first;
    }
    Ok(picks)
}

/// The builds that differ in one slot, where `wanted` holds of the slot, the choice now taken and the other.
fn changes(board: &Scoreboard, picks: &Picks, wanted: impl Fn(&Slot, usize, usize) -> bool) -> Vec<Picks> {
    let slots = board.problem.workshop.slots();
    let all = slots.iter().enumerate().flat_map(|(at, slot)| (0..slot.choices.len()).map(move |to| (at, to)));
    all.filter(|&(at, to)| to != picks[at] && wanted(&slots[at], picks[at], to))
        .map(|(at, to)| with(picks, at, to))
        .collect()
}
