//! Hashes that are long enough to stand for what they were made from.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::graph::Graph;

/// With 128 bits, no two things that differ will share one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Fingerprint([u64; 2]);

impl Fingerprint {
    pub fn of(value: impl Hash) -> Self {
        let mut hasher = Fingerprinter::default();
        value.hash(&mut hasher);
        hasher.fingerprint()
    }
}

/// Gathers bytes and hashes them in one go, which is much quicker than a few at a time.
#[derive(Default)]
pub(crate) struct Fingerprinter(Vec<u8>);

impl Fingerprinter {
    pub fn fingerprint(&self) -> Fingerprint {
        let mut hasher = DefaultHasher::new();
        hasher.write(&self.0);
        Fingerprint([0, 1].map(|half| {
            hasher.write_u8(half);
            hasher.finish()
        }))
    }
}

impl Hasher for Fingerprinter {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        self.fingerprint().0[0]
    }
}

impl Graph {
    /// Of all that the exact engine reads, since duels that differ on paper often play alike.
    pub fn fingerprint(&self) -> Fingerprint {
        let mut hasher = Fingerprinter::default();
        let fighters = self.fighters.each_ref().map(|each| (&each.bands, each.beaten_at, each.dead_at));
        let openings = Vec::from_iter(self.openings.iter().map(|opening| opening.node));
        let written = Vec::from_iter(self.menus.iter().map(|menu| menu.written));
        (fighters, self.round_limit, openings, written, &self.nodes).hash(&mut hasher);
        for damage_table in &self.damage_tables {
            Vec::from_iter(damage_table.iter().map(|(wounds, chance)| (wounds, chance.to_bits())))
                .hash(&mut hasher);
        }
        hasher.fingerprint()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use crate::engine::{
        exact,
        random::stream,
        solver::Strategies,
        tables::small_graph,
        toy::{Sheet, Toy},
    };

    #[test]
    fn duels_that_differ_have_other_fingerprints() {
        let (mut seen, plain) = (HashSet::new(), Sheet::plain(0));
        let near = [
            Sheet { mortal: false, ..plain.clone() },
            Sheet { soak: 1, ..plain.clone() },
            Sheet { speed: 1, ..plain.clone() },
            Sheet { damage: "1d6", ..plain.clone() },
            Sheet { levels: vec![0, 4, 8, 13], ..plain.clone() },
            plain,
        ];
        let near = near
            .iter()
            .flat_map(|sheet| [3, 4].map(|limit| Toy::new([sheet.clone(), Sheet::plain(1)], limit)));
        let toys = Vec::from_iter(near.chain((0..10).map(|seed| Toy::random([1, 1], &mut stream(seed, 9)))));
        for toy in toys.iter().chain(&toys) {
            let graph = small_graph(toy).unwrap().unwrap();
            seen.insert(graph.fingerprint());
            let tally = exact::play(&graph, Strategies::WRITTEN, &mut |_| {});
            assert!((exact::score(&graph, exact::NEGLIGIBLE) - tally.score()).abs() < 1e-10);
        }
        assert_eq!(seen.len(), toys.len());
    }
}
