//! What perfect play chooses, in every state and round.

use std::ops::Range;

use crate::engine::{
    graph::{Fork, Graph, NodeId},
    random::{Random, pick},
};

/// In place of an offer, where the choice is left to chance.
pub(super) const MIXED: u8 = u8::MAX;

/// One side's choices at one node in one round.
#[derive(Clone, Copy, Default)]
pub(crate) struct NodePolicy<Offers = Vec<u8>, Shares = Vec<Share>> {
    /// For each state.
    pub(super) offers: Offers,
    /// In the order of their states.
    pub(super) shares: Shares,
}

/// As a policy holds it.
type Kept<'a> = NodePolicy<&'a [u8], &'a [Share]>;

/// Where one is kept: a place in [`Policy::pages`], and its part of that page.
#[derive(Clone, Default)]
struct Where(u32, NodePolicy<Range<u32>, Range<u32>>);

/// A page is begun when the last holds this many bytes, so that a large policy is never copied to grow.
const PAGE: usize = 1 << 18;

/// How often an offer is taken in a state where play is mixed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Share {
    pub state: u32,
    pub offer: u8,
    pub chance: f64,
}

pub(crate) struct Policy {
    /// Every plan, end to end.
    pages: Vec<NodePolicy>,
    /// For each node and side, from the last round down, each plan with the last round in which it holds.
    plans: Vec<[Vec<(u32, Where)>; 2]>,
    /// The end of each of those lists, which is quicker to reach here.
    earliest: Vec<[Where; 2]>,
    pub(super) bytes: usize,
}

impl NodePolicy {
    fn bytes(&self) -> usize {
        self.offers.len() + size_of_val(&self.shares[..])
    }
}

impl Policy {
    pub(super) fn new(graph: &Graph) -> Self {
        let nodes = graph.nodes.len();
        let (plans, earliest) = (vec![Default::default(); nodes], vec![Default::default(); nodes]);
        Self { pages: vec![NodePolicy::default()], plans, earliest, bytes: 0 }
    }

    /// Rounds must come from the last down.
    pub(super) fn note(&mut self, id: NodeId, side: usize, round: u32, plan: &NodePolicy) {
        let later = self.kept(&self.earliest[id as usize][side]);
        if later.offers != plan.offers || later.shares != plan.shares {
            let place = self.keep(plan);
            self.plans[id as usize][side].push((round, place.clone()));
            self.earliest[id as usize][side] = place;
        }
    }

    fn keep(&mut self, plan: &NodePolicy) -> Where {
        let last = self.pages.len() - 1;
        let page = &mut self.pages[last];
        let (offers, shares) =
            (append(&mut page.offers, &plan.offers), append(&mut page.shares, &plan.shares));
        if page.bytes() >= PAGE {
            // A copy has no spare room.
            let full = page.clone();
            page.offers.clear();
            page.shares.clear();
            self.pages.insert(last, full);
        }
        self.bytes += size_of::<(u32, Where)>() + plan.bytes();
        Where(last as u32, NodePolicy { offers, shares })
    }

    pub(super) fn plan(&self, id: NodeId, side: usize, round: u32) -> Kept<'_> {
        let plans = &self.plans[id as usize][side];
        self.kept(&plans[plans.partition_point(|&(last, _)| last >= round) - 1].1)
    }

    #[inline]
    fn kept(&self, Where(page, NodePolicy { offers, shares }): &Where) -> Kept<'_> {
        let page = &self.pages[*page as usize];
        NodePolicy {
            offers: &page.offers[offers.start as usize..offers.end as usize],
            shares: &page.shares[shares.start as usize..shares.end as usize],
        }
    }
}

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
        shares[pick(shares.iter().map(|share| share.chance), random)].offer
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
