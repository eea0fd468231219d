//! Samples a duel in many lanes at once. Every kernel gives the same counts.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod counts;
mod generators;
mod lanes;
mod outcomes;
mod planes;
mod routes;
mod steps;
mod transitions;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
mod v128;
mod vector;

use lanes::{Lanes, Play};
pub(crate) use steps::Steps;

use super::{
    batches::{self, Sample, Sampler, Trials},
    random::Random,
    tally::Tally,
};
use crate::error::{Error, Result};

const VARIABLE: &str = "DUELWRIGHT_SIMD";
const NAMES: [&str; 4] = ["scalar", "v128", "avx2", "avx512"];

/// Code that this processor is known to run.
#[derive(Clone, Copy)]
pub(crate) struct Kernel {
    pub name: &'static str,
    play: Play,
}

impl Kernel {
    /// The fastest, unless the environment names another.
    pub fn chosen() -> Result<Self> {
        Self::named(&std::env::var_os(VARIABLE).unwrap_or_default().to_string_lossy(), &Self::available())
    }

    /// From the slowest to the fastest.
    pub fn available() -> Vec<Self> {
        let plays: [Option<Play>; _] = [
            Some(Lanes::play::<vector::Portable>),
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
            v128::kernel(),
            #[cfg(target_arch = "x86_64")]
            avx2::kernel(),
            #[cfg(target_arch = "x86_64")]
            avx512::kernel(),
        ];
        NAMES.into_iter().zip(plays).filter_map(|(name, play)| Some(Self { name, play: play? })).collect()
    }

    /// Those available, and those that would otherwise be tested only on other processors.
    #[cfg(test)]
    pub fn testable() -> Vec<Self> {
        let mut kernels = Self::available();
        kernels.push(Self { name: "arrays as wide as AVX-512", play: Lanes::play::<[u16; 32]> });
        #[cfg(target_arch = "x86_64")]
        kernels.extend(avx512::older_kernel().map(|play| Self { name: "older AVX-512", play }));
        kernels
    }

    fn named(name: &str, available: &[Self]) -> Result<Self> {
        let name = name.trim().to_lowercase();
        available.iter().rfind(|kernel| name.is_empty() || kernel.name == name).copied().ok_or_else(|| {
            let fault = if NAMES.contains(&&*name) { "this processor cannot run" } else { "is not a kernel" };
            let names = Vec::from_iter(available.iter().map(|kernel| kernel.name)).join(", ");
            Error::new(format!("{VARIABLE} is `{name}`, which {fault}"))
                .advise(format!("unset it, or set it to one of: {names}"))
        })
    }

    pub fn sample(self, steps: &Steps, trials: Trials) -> Result<Sample> {
        batches::sample(trials, || Player { kernel: self, steps })
    }
}

struct Player<'a> {
    kernel: Kernel,
    steps: &'a Steps,
}

impl Sampler for Player<'_> {
    const BATCH: u64 = 1 << 19;

    fn play(&mut self, fights: u64, random: &mut Random) -> Result<Tally<u64>> {
        let mut lanes = Lanes::new(self.steps, random);
        (self.kernel.play)(&mut lanes, self.steps, fights);
        Ok(lanes.counts.tally(self.steps))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{
        random::stream,
        tests::{assert_agrees, exact, simulate, trials},
        toy::{Sheet, Toy},
    };

    #[test]
    fn every_kernel_gives_the_same_counts_of_exactly_the_fights_asked_for() {
        let heavy = |side| Sheet {
            damage: "1d250",
            luck: 3,
            levels: Vec::from_iter((0..9).map(|nth| 60 * nth)),
            ..Sheet::plain(side)
        };
        let toys = (0..48).map(|seed| Toy::random([1, 1], &mut stream(seed, 3)));
        let toys = toys.chain([Toy::new([0, 1].map(heavy), 20)]);
        let mut kinds = std::collections::BTreeSet::new();
        for (toy, count) in toys.zip([20_011, 1, 31, 33, 8192, 8200].repeat(9)) {
            let steps = Steps::new(&toy.graph()).unwrap();
            let sample = |kernel: Kernel| kernel.sample(&steps, trials(count, count)).unwrap();
            let plain = sample(Kernel::available()[0]);
            assert_eq!(plain.tally.fights, count);
            for kernel in Kernel::testable() {
                assert_eq!(sample(kernel), plain, "{}", kernel.name);
            }
            if steps.is_long() {
                assert_agrees(&plain, &exact(&toy), &toy);
            }
            kinds.insert((steps.routes.small.is_some(), steps.is_long()));
        }
        assert!(kinds.len() >= 3, "routes in registers and in memory are tried, and long tables: {kinds:?}");
    }

    #[test]
    fn blows_too_rare_for_sixteen_bits_come_as_often_as_they_should() {
        let sheet = |side| Sheet { damage: "17d2-16", levels: vec![0, 200], ..Sheet::plain(side) };
        let toy = Toy::new([0, 1].map(sheet), 100);
        let sides = simulate(&toy, trials(1, 100_000)).tally.sides;
        let hits = || sides.iter().flat_map(|side| side.hits_by_wounds.iter());
        let due = hits().map(|(_, count)| count).sum::<u64>() as f64 / 2_f64.powi(16);
        let found: u64 = hits().filter(|(wounds, _)| [1, 18].contains(wounds)).map(|(_, count)| count).sum();
        assert!(due > 50.0 && (found as f64 - due).abs() < 4.0 * due.sqrt(), "{found}, not {due}");
    }

    #[test]
    fn the_longest_fights_fit_a_kernel_and_are_counted_in_their_own_rounds() {
        let sheet = |side| Sheet { skill: -4, damage: "1d2", levels: vec![0, 330], ..Sheet::plain(side) };
        for round_limit in [2048, 2700, 4096, 10_000] {
            let toy = Toy::new([0, 1].map(sheet), round_limit);
            let steps = Steps::new(&toy.graph()).expect("it fits");
            let sample = Kernel::chosen().unwrap().sample(&steps, trials(1, 1000)).unwrap();
            let rounds = sample.tally.sides.iter().flat_map(|side| side.wins_by_round.iter());
            let rounds = rounds.map(|(round, wins)| round * wins).sum::<u64>()
                + sample.tally.draws * u64::from(round_limit);
            // Both attack in every round, but the loser perhaps not in the last.
            let attacks: u64 = sample.tally.sides.iter().map(|side| side.attacks).sum();
            assert!(
                (2 * rounds - 1000..=2 * rounds).contains(&attacks),
                "{attacks} attacks in {rounds} rounds"
            );
        }
    }

    #[test]
    fn a_kernel_that_is_unknown_or_missing_is_refused() {
        let portable = &Kernel::available()[..1];
        let refusal = |name| Kernel::named(name, portable).err().unwrap().to_string();
        assert!(refusal("avx512").contains("cannot run") && refusal("sse").contains("not a kernel"));
        assert_eq!(Kernel::named(" Scalar", &Kernel::available()).unwrap().name, "scalar");
        let all = Kernel::available();
        assert_eq!(Kernel::named("", &all).unwrap().name, all[all.len() - 1].name);
    }
}
