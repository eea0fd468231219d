//! The random numbers of a kernel: many xoshiro128++ generators, side by side.

use rand::Rng;

use crate::engine::random::Random;

/// As many as the widest kernel keeps in registers.
const COUNT: usize = 16;

/// The four words of each.
#[repr(C, align(64))]
pub(super) struct Generators([[u32; COUNT]; 4]);

impl Generators {
    pub fn new(random: &mut Random) -> Self {
        Self([(); 4].map(|()| [(); COUNT].map(|()| random.next_u32())))
    }

    /// They take turns to give a word, low half first. The compiler makes vectors of this by itself.
    #[inline(always)]
    pub fn fill(&mut self, halves: &mut [u16]) {
        let [mut first, mut second, mut third, mut fourth] = self.0;
        for turn in halves.as_chunks_mut::<2>().0.as_chunks_mut::<COUNT>().0 {
            for nth in 0..COUNT {
                let (a, b, c, d) = (first[nth], second[nth], third[nth], fourth[nth]);
                let word = a.wrapping_add(d).rotate_left(7).wrapping_add(a);
                turn[nth] = [word as u16, (word >> 16) as u16];
                let (c, d) = (c ^ a, d ^ b);
                (first[nth], second[nth], third[nth], fourth[nth]) =
                    (a ^ d, b ^ c, c ^ b << 9, d.rotate_left(11));
            }
        }
        self.0 = [first, second, third, fourth];
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_xoshiro::Xoshiro128PlusPlus;

    use super::*;
    use crate::engine::random::stream;

    #[test]
    fn each_draws_what_rand_xoshiro_would() {
        let mut generators = Generators::new(&mut stream(1, 0));
        let seed = generators.0.map(|words| words[5].to_le_bytes());
        let mut reference = Xoshiro128PlusPlus::from_seed(seed.as_flattened().try_into().unwrap());
        let mut turns = [[0; 2 * COUNT]; 10];
        for _ in 0..10 {
            generators.fill(turns.as_flattened_mut());
            for turn in turns {
                assert_eq!(u32::from(turn[10]) | u32::from(turn[11]) << 16, reference.next_u32());
            }
        }
    }
}
