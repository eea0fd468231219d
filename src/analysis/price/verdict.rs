//! From strengths and prices to fair prices and verdicts.

use super::{
    LeftOut, Measurements,
    fit::{self, GoingRate, LEEWAY, Point, median},
    strength::{self, NoWorse},
};
use crate::{analysis::estimate::Estimate, systems::wares::Scale};

/// What is stronger by this much, which is five points of an even fight, is clearly so.
const CLEARLY: f64 = 0.2;
/// Going without is as good as what adds less strength than this, which is half a point of an even fight.
const SLIGHT: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Overpriced,
    Fair,
    Underpriced,
    Unrated,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        ["overpriced", "fair", "underpriced", "unrated"][self as usize]
    }

    pub fn is_unfair(self) -> bool {
        matches!(self, Self::Overpriced | Self::Underpriced)
    }
}

/// What a verdict rests on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ground {
    LeftOut(LeftOut),
    /// Its price against the fair one.
    Rate(Verdict),
    /// It is off the fair price this way, but no further than is usual in a loose list.
    Doubt(Verdict),
    /// It is clearly stronger than this many others, which is most of them, and no dearer.
    MustBuy(usize),
    /// It is no better than going without.
    Useless,
    /// There is no going rate, but something as good costs under half as much.
    Undercut,
    /// It would be overpriced, but it is worth this much in the situation that it is meant for.
    AtHome(f64),
    /// It would be overpriced, but these duels lack the situation that it is meant for.
    Untried,
    NoRate,
    NoPrice,
}

impl Ground {
    /// Whether `price` would condemn it, or could not clear it.
    pub fn is_off(self) -> bool {
        self.verdict().is_unfair() || matches!(self, Self::Doubt(_))
    }

    pub fn verdict(self) -> Verdict {
        match self {
            Self::Rate(verdict) => verdict,
            Self::MustBuy(_) => Verdict::Underpriced,
            Self::Useless | Self::Undercut => Verdict::Overpriced,
            Self::AtHome(_) => Verdict::Fair,
            Self::LeftOut(_) | Self::Doubt(_) | Self::Untried | Self::NoRate | Self::NoPrice => {
                Verdict::Unrated
            }
        }
    }
}

/// Measured wares under one list of prices.
pub(crate) struct Rates<'a> {
    pub measured: &'a Measurements<'a>,
    /// For each ware.
    pub prices: Vec<Option<f64>>,
    /// For each must-buy, how many it beats.
    must_buys: Vec<Option<usize>>,
    pub(super) line: Option<GoingRate>,
    /// The listed wares that compete, cheapest first, with their prices.
    offers: Vec<(usize, f64)>,
}

impl Measurements<'_> {
    /// Under the rulebook's prices.
    pub fn rates(&self) -> Rates<'_> {
        self.rates_at(self.question.wares.iter().map(|ware| ware.price).collect())
    }

    pub fn rates_at(&self, prices: Vec<Option<f64>>) -> Rates<'_> {
        let competing = self.question.listed().filter(|&at| self.competes(at));
        let mut offers = Vec::from_iter(competing.filter_map(|at| Some((at, prices[at]?))));
        offers.sort_by(|one, other| one.1.total_cmp(&other.1));
        let mut rates =
            Rates { measured: self, must_buys: self.must_buys(&prices), prices, line: None, offers };
        let scale = self.question.kind.scale;
        let sound = rates
            .points()
            .filter(|&(at, (strength, _))| rates.must_buys[at].is_none() && !self.is_useless(strength));
        rates.line = GoingRate::through(&Vec::from_iter(sound.map(|(_, point)| point)), scale);
        rates
    }

    pub(super) fn is_useless(&self, strength: f64) -> bool {
        let (kind, reference) = (&self.question.kind, self.question.reference);
        let least = if kind.many_purposes { 0.0 } else { SLIGHT };
        reference.is_none() && kind.scale == Scale::Logarithmic && strength < least
    }

    /// A must-buy needs no line. It is in the stronger half and the cheaper half, and it clearly beats two thirds of
    /// the rest at no more cost. Those that are as good a buy do not count, so must-buys cannot shelter each other.
    fn must_buys(&self, prices: &[Option<f64>]) -> Vec<Option<usize>> {
        let point = |at: usize| Some((self.strength(at), prices[at].filter(|_| self.competes(at))?));
        let points = Vec::from_iter((0..prices.len()).filter_map(point));
        let middle =
            median(points.iter().map(|point| point.0)).zip(median(points.iter().map(|point| point.1)));
        let beaten = |at: usize| {
            let ((strength, price), middle) = (point(at)?, middle?);
            let is_money = self.question.kind.scale == Scale::Logarithmic;
            if !is_money || strength < middle.0 || price > middle.1 || self.is_useless(strength) {
                return None;
            }
            let rest = points.iter().filter(|other| other.0 < strength - CLEARLY || other.1 > price);
            let beaten =
                rest.clone().filter(|other| other.0 < strength - CLEARLY && other.1 >= price).count();
            (beaten > 0 && 3 * beaten >= 2 * rest.count()).then_some(beaten)
        };
        (0..prices.len()).map(beaten).collect()
    }
}

impl Rates<'_> {
    /// The wares that are rated and are not free.
    fn points(&self) -> impl Iterator<Item = (usize, Point)> {
        let price = |at: usize| self.prices[at].filter(|&price| price != 0.0);
        self.measured.counted().filter_map(move |at| Some((at, (self.measured.strength(at), price(at)?))))
    }

    /// Of price with strength, over all that is rated; none if that is too little to say.
    pub(super) fn correlation(&self) -> Option<f64> {
        let points = Vec::from_iter(self.points().map(|(_, point)| point));
        (points.len() >= fit::FEWEST).then(|| fit::correlation(&points, self.measured.question.kind.scale))
    }

    /// Whether a ware is well outside the strengths that the line was drawn through.
    pub(super) fn is_projected(&self, at: usize) -> bool {
        let others = self.points().filter(|&(other, _)| other != at && self.must_buys[other].is_none());
        let gaps = Vec::from_iter(others.map(|(_, (strength, _))| self.measured.strength(at) - strength));
        gaps.iter().all(|&gap| gap > CLEARLY) || gaps.iter().all(|&gap| gap < -CLEARLY)
    }

    /// The fair price of this much strength.
    pub fn worth(&self, strength: f64) -> Option<f64> {
        match self.measured.is_useless(strength) {
            true => Some(0.0),
            false => {
                self.line.filter(|_| !self.measured.is_too_weak(strength)).map(|line| line.price(strength))
            }
        }
    }

    pub fn fair(&self, at: usize) -> Option<f64> {
        self.worth(self.measured.strength(at)).filter(|_| self.measured.competes(at))
    }

    /// The same for a strength with a range.
    pub(super) fn fair_range(&self, strength: Estimate) -> Option<Estimate> {
        let value = self.worth(strength.value)?;
        let end = |end: f64| self.worth(end).or(self.line.map(|line| line.price(end)));
        Some(strength::range(value, [strength.low, strength.high].into_iter().filter_map(end)))
    }

    /// How far a ware's price is over its fair one, or under it, where 1 is as far as a fair price may be.
    pub fn miss(&self, at: usize) -> Option<f64> {
        Some(self.miss_of(self.prices[at]?, self.fair(at)?))
    }

    pub fn miss_of(&self, price: f64, fair: f64) -> f64 {
        fit::miss(price, fair, self.measured.question.kind.scale)
    }

    /// The cheaper wares that may be no worse in any duel, cheapest first.
    pub(super) fn rivals(&self, at: usize) -> impl Iterator<Item = (usize, NoWorse)> {
        let Measurements { question, records, .. } = self.measured;
        let own = self.prices[at].filter(|_| question.wares[at].listed && self.measured.competes(at));
        let cheaper = self.offers.iter().take_while(move |(_, price)| own.is_some_and(|own| *price < own));
        cheaper.filter_map(move |&(rival, _)| Some((rival, NoWorse::of(&records[rival], &records[at])?)))
    }

    /// Those on which it depends whether a ware is outclassed: none if one outclasses it for certain.
    pub(super) fn doubtful_rivals(&self, at: usize) -> Vec<usize> {
        let doubtful = self.rivals(at).map(|(rival, how)| (how != NoWorse::ForCertain).then_some(rival));
        doubtful.collect::<Option<_>>().unwrap_or_default()
    }

    /// Whether a ware's verdict is the same at both ends of the interval of its strength.
    pub(super) fn has_sure_verdict(&self, at: usize) -> bool {
        let strength = self.measured.wholes[at].map_or(Estimate::exact(0.0), |whole| whole.strength);
        let verdict_at = |end: f64| self.ground_if_stronger(at, end - strength.value).verdict();
        [strength.low, strength.high].map(verdict_at) == [verdict_at(strength.value); 2]
    }

    /// Whether more trials would change neither its verdict nor whether it is outclassed.
    pub(super) fn is_settled(&self, at: usize) -> bool {
        self.has_sure_verdict(at) && self.doubtful_rivals(at).is_empty()
    }

    pub fn ground(&self, at: usize) -> Ground {
        self.ground_if_stronger(at, 0.0)
    }

    /// For a ware that is stronger by `shift` than it was found to be.
    fn ground_if_stronger(&self, at: usize, shift: f64) -> Ground {
        let ground = self.general_ground(at, self.measured.strength(at) + shift);
        let is_dear = ground.verdict() == Verdict::Overpriced || ground == Ground::Doubt(Verdict::Overpriced);
        let Some(purpose) = self.measured.question.purposes.get(&at).filter(|_| is_dear) else {
            return ground;
        };
        let at_home = self.measured.at_home[at].and_then(|strength| self.worth(strength + shift));
        match self.prices[at].zip(at_home) {
            _ if purpose.duels.is_empty() => Ground::Untried,
            Some((price, worth)) if self.miss_of(price, worth) <= 1.0 => Ground::AtHome(worth),
            _ => ground,
        }
    }

    fn general_ground(&self, at: usize, strength: f64) -> Ground {
        let measured = self.measured;
        if let Some(why) = measured.left_out[at].filter(|_| !measured.competes(at)) {
            return Ground::LeftOut(why);
        } else if measured.is_too_weak(strength) {
            return Ground::LeftOut(LeftOut::TooWeak);
        }
        let Some(price) = self.prices[at] else { return Ground::NoPrice };
        if measured.is_useless(strength) {
            return if price > 0.0 { Ground::Useless } else { Ground::Rate(Verdict::Fair) };
        } else if let Some(beaten) = self.must_buys[at] {
            return Ground::MustBuy(beaten);
        }
        let Some(line) = self.line else {
            let undercuts = |(rival, how): (usize, NoWorse)| {
                let is_far_cheaper = self.prices[rival].is_some_and(|its| its * LEEWAY < price);
                how >= NoWorse::AsFound && is_far_cheaper && self.must_buys[rival].is_none()
            };
            return if self.rivals(at).any(undercuts) { Ground::Undercut } else { Ground::NoRate };
        };
        let miss = self.miss_of(price, line.price(strength));
        let way = if miss > 0.0 { Verdict::Overpriced } else { Verdict::Underpriced };
        match miss.abs() {
            ..=1.0 => Ground::Rate(Verdict::Fair),
            size if size > line.sure_miss() => Ground::Rate(way),
            _ => Ground::Doubt(way),
        }
    }
}
