//! What a finer make of a cheap item would do in place of a dear one.

use std::collections::{HashMap, HashSet};

use super::{Comparison, Measurements, Question, item::Substitute};
use crate::error::Result;

impl Measurements<'_> {
    /// For each of these wares, the cheapest finer make that is as strong, if that costs less than any plain item
    /// that is. Only what nothing as cheap outdoes is improved, and a make is played only while it could still serve.
    pub(super) fn by_quality(&self, wanted: HashSet<usize>) -> Result<HashMap<usize, Substitute>> {
        let Question { scorer, gauntlet, wares, id, .. } = self.question;
        let figures =
            |at: usize| Some((at, self.strength(at), wares[at].price.filter(|_| wares[at].listed)?));
        let rated = Vec::from_iter(self.counted().filter_map(figures));
        let is_outdone =
            |strength: f64, price: f64| rated.iter().any(|other| other.1 > strength && other.2 <= price);
        let bases = rated.iter().filter(|&&(_, strength, price)| !is_outdone(strength, price));
        let makes = bases.flat_map(|&(at, ..)| scorer.scenario.system().shop().finer(id, &wares[at]));
        let mut makes = Vec::from_iter(makes.filter_map(|make| Some((make.price?, make))));
        makes.sort_by(|one, other| one.0.total_cmp(&other.0));

        let plain_price = |strength: f64| {
            rated
                .iter()
                .filter(|plain| plain.1 >= strength)
                .map(|plain| plain.2)
                .fold(f64::INFINITY, f64::min)
        };
        let wanted = rated.iter().filter(|(at, ..)| wanted.contains(at));
        let mut wanted =
            Vec::from_iter(wanted.map(|&(at, strength, _)| (at, strength, plain_price(strength))));
        let mut found = HashMap::new();
        for (price, make) in makes {
            wanted.retain(|(at, _, plain_price)| price < *plain_price && !found.contains_key(at));
            if wanted.is_empty() {
                break;
            }
            let record = &gauntlet.records(&[&make], scorer, &self.settings, self.progress)?[0];
            let Some(reached) = Comparison::of(record, &self.reference, &gauntlet.all()) else { continue };
            let served = wanted.iter().filter(|(_, strength, _)| reached.strength.value >= *strength);
            found.extend(served.map(|(at, ..)| (*at, Substitute { name: make.name.clone(), price })));
        }
        Ok(found)
    }
}
