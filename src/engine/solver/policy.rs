//! What perfect play chooses, in every state and round.

use std::ops::Range;

use crate::engine::{
    batches::{self, Random},
    graph::{Fork, Graph, NodeId},
};

/// In place of an offer, where the choice is left to chance.
pub(super) const MIXED: u8 = u8::MAX;

/// One side's choices at one node in one round.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Plan<Offers = Vec<u8>, Shares = Vec<Share>> {
    /// For each state.
    pub(super) offers: Offers,
    /// In the order of their states.
    pub(super) shares: Shares,
}

/// A plan in a policy, and where it is kept there.
type Kept<'a> = Plan<&'a [u8], &'a [Share]>;
type Where = Plan<Range<u32>, Range<u32>>;

/// How often an offer is taken in a state where play is mixed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Share {
    pub state: u32,
    pub offer: u8,
    pub chance: f64,
}

pub(crate) struct Policy {
    /// Every plan, end to end.
    all: Plan,
    /// For each node and side, from the last round down, each plan with the last round in which it holds.
    plans: Vec<[Vec<(u32, Where)>; 2]>,
    /// The end of each of those lists, which is quicker to reach here.
    earliest: Vec<[Where; 2]>,
    count: usize,
}

impl Policy {
    pub(super) fn new(graph: &Graph) -> Self {
        let (plans, earliest) =
            (vec![Default::default(); graph.nodes.len()], vec![Default::default(); graph.nodes.len()]);
        Self { all: Plan::default(), plans, earliest, count: 0 }
    }

    pub(super) fn bytes(&self) -> usize {
        self.count * size_of::<(u32, Where)>() + self.all.offers.len() + size_of_val(&self.all.shares[..])
    }

    /// Rounds must come from the last down.
    pub(super) fn note(&mut self, id: NodeId, side: usize, round: u32, plan: &Plan) {
        let later = self.kept(&self.earliest[id as usize][side]);
        if later.offers != plan.offers || later.shares != plan.shares {
            let place = Plan {
                offers: append(&mut self.all.offers, &plan.offers),
                shares: append(&mut self.all.shares, &plan.shares),
            };
            self.plans[id as usize][side].push((round, place.clone()));
            self.earliest[id as usize][side] = place;
            self.count += 1;
        }
    }

    fn plan(&self, id: NodeId, side: usize, round: u32) -> Kept<'_> {
        let plans = &self.plans[id as usize][side];
        self.kept(&plans[plans.partition_point(|&(last, _)| last >= round) - 1].1)
    }

    #[inline]
    fn kept(&self, Plan { offers, shares }: &Where) -> Kept<'_> {
        Plan {
            offers: &self.all.offers[offers.start as usize..offers.end as usize],
            shares: &self.all.shares[shares.start as usize..shares.end as usize],
        }
    }
}

/// A policy is refused long before 32 bits would not do.
fn append<T: Copy>(all: &mut Vec<T>, more: &[T]) -> Range<u32> {
    all.extend_from_slice(more);
    (all.len() - more.len()) as u32..all.len() as u32
}

/// For each side, the policy that it follows, or none for the choices of its sheet.
#[derive(Clone, Copy)]
pub(crate) struct Strategies<'a>(pub [Option<&'a Policy>; 2]);

impl<'a> Strategies<'a> {
    pub const WRITTEN: Self = Self([None; 2]);

    #[inline]
    pub fn pick(self, graph: &Graph, id: NodeId, fork: &Fork, side: usize, round: u32) -> Pick<'a> {
        match (fork.menus[side], self.0[side]) {
            (None, _) => Pick::Always(0),
            (Some(menu), None) => Pick::Always(graph.menus[menu as usize].written as u8),
            (Some(_), Some(policy)) => Pick::Planned(policy.plan(id, side, round)),
        }
    }
}

/// How one side chooses at a fork.
#[derive(Clone, Copy)]
pub(crate) enum Pick<'a> {
    Always(u8),
    Planned(Kept<'a>),
}

impl Pick<'_> {
    #[inline]
    pub fn draw(self, state: impl FnOnce() -> usize, random: &mut Random) -> u8 {
        let plan = match self {
            Self::Always(offer) => return offer,
            Self::Planned(plan) => plan,
        };
        let state = state();
        if plan.offers[state] != MIXED {
            return plan.offers[state];
        }
        let before = |state: usize| plan.shares.partition_point(|share| (share.state as usize) < state);
        let shares = &plan.shares[before(state)..before(state + 1)];
        shares[batches::pick(shares.iter().map(|share| share.chance), random)].offer
    }

    /// Shares the chance of each state among the offers that are taken.
    #[inline]
    pub fn split(self, block: &[f64], mut take: impl FnMut(u8, &[f64])) {
        let plan = match self {
            Self::Always(offer) => return take(offer, block),
            Self::Planned(plan) => plan,
        };
        let pure = plan.offers.iter().enumerate().filter(|&(_, &offer)| offer != MIXED);
        let pure = pure.map(|(state, &offer)| (state, offer, 1.0));
        let mixed = plan.shares.iter().map(|share| (share.state as usize, share.offer, share.chance));
        let mut parts: Vec<(u8, Vec<f64>)> = Vec::new();
        for (state, offer, chance) in pure.chain(mixed).filter(|&(state, ..)| block[state] > 0.0) {
            let part = parts.iter().position(|part| part.0 == offer).unwrap_or_else(|| {
                parts.push((offer, vec![0.0; block.len()]));
                parts.len() - 1
            });
            parts[part].1[state] = block[state] * chance;
        }
        parts.iter().for_each(|(offer, part)| take(*offer, part));
    }
}
