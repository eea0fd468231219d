//! Samples a duel in many lanes at once. Every kernel gives the same counts, and all `unsafe` code is here.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod counts;
mod drafts;
mod lanes;
mod routes;
mod steps;
mod vector;

use lanes::Lanes;
pub(crate) use steps::Steps;

use super::{
    batches::{self, Random, Sample, Sampler, Trials},
    tally::Tally,
};
use crate::error::{Error, Result};

const VARIABLE: &str = "DUELWRIGHT_SIMD";
const NAMES: [&str; 3] = ["scalar", "avx2", "avx512"];

/// Code that this processor is known to run.
#[derive(Clone, Copy)]
pub(crate) struct Kernel {
    pub name: &'static str,
    play: fn(&mut Lanes, &Steps, u64),
}

impl Kernel {
    /// The fastest, unless the environment names another.
    pub fn chosen() -> Result<Self> {
        Self::named(&std::env::var_os(VARIABLE).unwrap_or_default().to_string_lossy(), &Self::available())
    }

    /// From the slowest to the fastest.
    pub fn available() -> Vec<Self> {
        let portable = Self { name: NAMES[0], play: Lanes::play::<vector::Portable> };
        #[cfg(target_arch = "x86_64")]
        let others = [avx2::kernel(NAMES[1]), avx512::kernel(NAMES[2])];
        #[cfg(not(target_arch = "x86_64"))]
        let others = [None];
        [portable].into_iter().chain(others.into_iter().flatten()).collect()
    }

    /// Those available, and those that would otherwise be tested only on other processors.
    #[cfg(test)]
    pub fn testable() -> Vec<Self> {
        let mut kernels = Self::available();
        kernels.push(Self { name: "arrays as wide as AVX-512", play: Lanes::play::<[u32; 16]> });
        #[cfg(target_arch = "x86_64")]
        kernels.extend(avx512::without_vbmi2("AVX-512 without VBMI2"));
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

/// How much the processor can keep in its vector registers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Registers {
    Few,
    /// 32, of eight floats each.
    Many,
}

/// Does `work`, with whatever is inlined into it compiled for wider vectors where the processor has them.
/// Rust never reorders or fuses sums of floats, so the bits are the same either way.
#[inline(always)]
pub(crate) fn widely<T>(work: impl FnOnce(Registers) -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512vl") {
        #[target_feature(enable = "avx512vl")]
        fn with_avx512<T>(work: impl FnOnce(Registers) -> T) -> T {
            work(Registers::Many)
        }
        // SAFETY: the processor has AVX-512.
        return unsafe { with_avx512(work) };
    }
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(work: impl FnOnce(Registers) -> T) -> T {
            work(Registers::Few)
        }
        // SAFETY: the processor has AVX2.
        return unsafe { with_avx2(work) };
    }
    work(Registers::Few)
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
    use crate::engine::{batches::stream, tests::trials, toy::Toy};

    #[test]
    fn every_kernel_gives_the_same_counts_of_exactly_the_fights_asked_for() {
        let mut small = Vec::new();
        for (seed, count) in (0..).zip([1, 31, 33, 8192, 8200, 20_011].repeat(8)) {
            let steps = Steps::new(&Toy::random([1, 1], &mut stream(seed, 3)).graph()).unwrap();
            let sample = |kernel: Kernel| kernel.sample(&steps, trials(seed, count)).unwrap();
            let plain = sample(Kernel::available()[0]);
            assert_eq!(plain.tally.fights, count);
            for kernel in Kernel::testable() {
                assert_eq!(sample(kernel), plain, "{}", kernel.name);
            }
            small.push(steps.routes.small().is_some());
        }
        assert!(
            small.contains(&true) && small.contains(&false),
            "routes in registers and in memory are both tried"
        );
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
