//! One item in depth: what each of its properties adds, and what would make it fair.

use super::{Comparison, Measurements, Question, Rates};
use crate::{analysis::estimate::Estimate, error::Result};

pub(crate) struct Explanation {
    pub id: String,
    /// The ways of using it that are best in some duel, each with how many.
    pub ways: Vec<(String, usize)>,
    /// The most valuable first.
    pub properties: Vec<Property>,
    /// Only for an item that is overpriced or underpriced: damage that would make its price fair, the smallest
    /// change first.
    pub damages: Option<Vec<Damage>>,
}

pub(crate) struct Property {
    pub name: String,
    /// The item against a copy that lacks the property.
    pub adds: Comparison,
    /// That copy's strength.
    pub strength_without: f64,
}

pub(crate) struct Damage {
    pub damage: String,
    /// Against the reference.
    pub gain: Estimate,
    pub strength: Estimate,
    pub fair_price: Estimate,
}

impl Rates<'_> {
    pub(super) fn explain(&self, at: usize) -> Result<Explanation> {
        let Measurements { question, settings, progress, records, reference: usual, .. } = self.measured;
        let Question { scorer, gauntlet, wares, id: kind, reference, .. } = question;
        let (ware, record) = (&wares[at], &records[at]);
        let mut ways = indexmap::IndexMap::new();
        record.iter().flatten().for_each(|best| *ways.entry(best.way.clone()).or_insert(0) += 1);
        let mut explanation = Explanation {
            id: ware.id.clone(),
            ways: Vec::from_iter(ways),
            properties: Vec::new(),
            damages: None,
        };
        if !ware.bears_on_a_fight {
            return Ok(explanation);
        }

        let shop = scorer.scenario.system().shop();
        let mut variants = shop.variants(kind, ware, reference.map(|at| &wares[at]))?;
        let unfair = ware.price.filter(|_| self.ground(at).verdict().is_unfair());
        if unfair.is_none() {
            variants.damages.clear();
        }
        let changed = scorer.changed(variants.keys)?;
        let copies = changed.scenario.system().shop().wares(kind, &gauntlet.duels[0].wielder)?;
        let played = |named: Vec<(String, String)>| -> Result<Vec<_>> {
            let found = named
                .into_iter()
                .filter_map(|(name, id)| Some((name, copies.iter().find(|copy| copy.id == id)?)));
            let (names, copies): (Vec<_>, Vec<_>) = found.unzip();
            let records = gauntlet.records(&copies, &changed, settings, *progress)?;
            Ok(names.into_iter().zip(records).collect())
        };

        let properties = played(variants.properties)?.into_iter().filter_map(|(name, without)| {
            let strength_without = Comparison::of(&without, usual, &gauntlet.all())?.strength.value;
            Some(Property {
                name,
                adds: Comparison::of(record, &without, &gauntlet.all())?,
                strength_without,
            })
        });
        explanation.properties = properties.collect();
        explanation
            .properties
            .sort_by(|one, other| other.adds.strength.value.total_cmp(&one.adds.strength.value));

        if let Some(price) = unfair.filter(|_| !variants.damages.is_empty()) {
            let damages = played(variants.damages)?.into_iter().filter_map(|(damage, record)| {
                let ([strength, on_scale], found) =
                    (self.measured.ranges(&record)?, Comparison::of(&record, usual, &gauntlet.all())?);
                let fair_price = self.fair_range(on_scale)?;
                let is_fair = self.miss_of(price, fair_price.value).abs() <= 1.0;
                is_fair.then_some(Damage { damage, gain: found.gain, strength, fair_price })
            });
            explanation.damages = Some(damages.collect());
        }
        Ok(explanation)
    }
}
