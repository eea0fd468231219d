//! What is perfect play, and what is each option worth?

mod census;
mod tactics;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

use self::{census::Census, tactics::Trial};
pub(crate) use self::{
    census::{Cell, Map},
    tactics::Tactics,
};
use super::settings::Progress;
use crate::{
    engine::{
        exact,
        graph::{Event, Graph, by_side},
        rules::Play,
        solver::{self, Perfect, Strategies, Tolerance},
    },
    error::Result,
    systems::{Matchup, Scenario, Setup, TacticsWords},
};

/// A *score* is a side's wins plus half the draws.
pub(crate) struct Solution {
    pub matchup: Matchup,
    pub words: TacticsWords,
    /// The first side's score when both play perfectly.
    pub value: f64,
    pub draw_rate: f64,
    pub sides: [Side; 2],
}

pub(crate) struct Side {
    /// When both play perfectly.
    pub score: f64,
    pub map: Map,
    /// Those that this side can use.
    pub options: Vec<Worth>,
    /// Scored against the best reply to them.
    pub tactics: Tactics,
    /// None if the sheet plays perfectly.
    pub written: Option<Written>,
}

/// How a side does when it plays as its sheet says.
pub(crate) struct Written {
    pub against_perfect_play: f64,
    pub against_best_reply: f64,
    /// The foe's best reply.
    pub reply: Map,
    /// The foe's, scored against the sheet.
    pub reply_tactics: Tactics,
}

pub(crate) struct Worth {
    pub option: &'static str,
    /// The score that is lost without it, when the foe knows that.
    pub loss: f64,
    /// How often perfect play takes it, of the times that it could.
    pub used: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Never,
    Hardly,
    Sometimes,
    NearlyAlways,
    Always,
}

impl Worth {
    pub fn verdict(&self) -> Verdict {
        match (self.loss, self.used) {
            (..2e-4, ..1e-4) => Verdict::Never,
            (..1e-3, _) => Verdict::Hardly,
            (_, 0.9995..) => Verdict::Always,
            (_, 0.95..) => Verdict::NearlyAlways,
            _ => Verdict::Sometimes,
        }
    }
}

/// `sides` are as the command line gives them.
pub(crate) fn solve(scenario: &Scenario, sides: &[String], progress: &dyn Progress) -> Result<Solution> {
    let (name, setup) = scenario.asked(sides)?;
    let matchup = scenario.prepare(name, &setup)?;
    progress.start(1 + 2 * (matchup.rules.options().len() as u64 + 2));
    let perfect = Perfect::new(matchup.rules.described()?)?;
    let census = Census::take(&perfect);
    progress.advance(1);
    let study =
        Study { scenario, setup: &setup, matchup: &matchup, perfect: &perfect, census: &census, progress };
    let (first, second) = rayon::join(|| study.side(0), || study.side(1));
    let (words, sides) = (scenario.system().tactics_words(), [first?, second?]);
    Ok(Solution { matchup, words, value: perfect.value, draw_rate: census.draw_rate, sides })
}

/// A side's score in a fight of this value.
fn score(side: usize, value: f64) -> f64 {
    if side == 0 { value } else { 1.0 - value }
}

struct Study<'a> {
    scenario: &'a Scenario,
    setup: &'a Setup,
    matchup: &'a Matchup,
    perfect: &'a Perfect,
    census: &'a Census,
    progress: &'a dyn Progress,
}

impl Study<'_> {
    fn side(&self, side: usize) -> Result<Side> {
        let tactics = || self.done(self.trial(side, Play::Open).shorten(self.perfect, self.census));
        let ((tactics, written), options) =
            rayon::join(|| (tactics(), self.done(self.written(side))), || self.options(side));
        let (score, map) = (score(side, self.perfect.value), self.census.map(side));
        Ok(Side { score, map, options: options?, tactics: tactics?, written: written? })
    }

    fn options(&self, side: usize) -> Result<Vec<Worth>> {
        let graph = &self.perfect.graph;
        let offered = options_offered(graph, side);
        let worth = |(bit, &option): (usize, &&'static str)| {
            if offered & 1 << bit == 0 {
                return Ok(None);
            }
            let without = solver::value(graph, by_side(side, [1 << bit, 0]), Tolerance::COARSE)?;
            let loss = (score(side, self.perfect.value) - score(side, without)).max(0.0);
            Ok(Some(Worth { option, loss, used: self.census.used(side, bit) }))
        };
        let options = self.matchup.rules.options().par_iter().enumerate();
        let worths: Vec<_> = options.map(|option| self.done(worth(option))).collect();
        worths.into_iter().filter_map(Result::transpose).collect()
    }

    fn written(&self, side: usize) -> Result<Option<Written>> {
        let Perfect { graph, policy, .. } = self.perfect;
        if graph.fighters[side].plays_perfectly {
            return Ok(None);
        }
        let tally = exact::play(graph, Strategies(by_side(side, [None, Some(policy)])), &mut |_| {});
        let game = solver::game(self.matchup.rules.described()?, by_side(side, [Play::Written, Play::Open]))?;
        let reply = Perfect::of(game, Tolerance::FINE)?;
        let census = Census::take(&reply);
        Ok(Some(Written {
            against_perfect_play: score(side, tally.score()).clamp(0.0, 1.0),
            against_best_reply: score(side, reply.value),
            reply: census.map(1 - side),
            reply_tactics: self.trial(1 - side, Play::Written).shorten(&reply, &census)?,
        }))
    }

    fn trial(&self, side: usize, foe: Play) -> Trial<'_> {
        Trial { scenario: self.scenario, setup: self.setup, side, foe }
    }

    fn done<T>(&self, work: T) -> T {
        self.progress.advance(1);
        work
    }
}

/// A bit for each option that a side is ever offered.
fn options_offered(graph: &Graph, side: usize) -> u8 {
    let choices = graph.nodes.iter().flat_map(|node| match &node.event {
        Event::Fork(fork) => graph.choices(fork, side),
        _ => &[],
    });
    choices.fold(0, |offered, choice| offered | choice.uses)
}
