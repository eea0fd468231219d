//! The AVX-512 kernel.

use std::arch::x86_64::*;

use super::{
    lanes::{Lanes, Play},
    routes::{Routes, Small},
    steps::Steps,
    vector::{Vector, intrinsics, moves},
};

/// None if this processor cannot run it.
pub(super) fn kernel() -> Option<Play> {
    #[target_feature(enable = "avx512bw,avx512vbmi,avx512vbmi2,avx512bitalg,popcnt")]
    fn play(lanes: &mut Lanes, steps: &Steps, fights: u64) {
        lanes.play::<Register<true>>(steps, fights);
    }

    let older = older_kernel()?;
    let is_newer = is_x86_feature_detected!("avx512vbmi")
        && is_x86_feature_detected!("avx512vbmi2")
        && is_x86_feature_detected!("avx512bitalg");
    // SAFETY: this one is handed out only where the processor has those three, and what the older one needs.
    let newer: Play = |lanes, steps, fights| unsafe { play(lanes, steps, fights) };
    Some(if is_newer { newer } else { older })
}

/// For the first processors with AVX-512, which cannot compress 16-bit lanes, count their bits or look up bytes.
pub(super) fn older_kernel() -> Option<Play> {
    #[target_feature(enable = "avx512bw,popcnt")]
    fn play(lanes: &mut Lanes, steps: &Steps, fights: u64) {
        lanes.play::<Register<false>>(steps, fights);
    }

    let runs = is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("popcnt");
    // SAFETY: the kernel is handed out only where the processor has both features.
    runs.then_some(|lanes, steps, fights| unsafe { play(lanes, steps, fights) })
}

#[derive(Clone, Copy)]
struct Register<const NEWER: bool>(__m512i);

// SAFETY: every intrinsic here needs AVX-512 BW, or the three further features where `NEWER` is asked first. The type is private, and only
// the functions above use it.
impl<const NEWER: bool> Vector for Register<NEWER> {
    const LANES: usize = 32;
    const COUNTS_BITS: bool = NEWER;
    type Mask = __mmask32;

    moves!();
    intrinsics! {
        and: _mm512_and_si512,
        or: _mm512_or_si512,
        xor: _mm512_xor_si512,
        add: _mm512_add_epi16,
        subtract: _mm512_subs_epu16,
        least: _mm512_min_epi16,
        times: _mm512_mullo_epi16,
        scale: _mm512_mulhi_epu16,
    }

    #[inline(always)]
    fn splat(number: u32) -> Self {
        Self(unsafe { _mm512_set1_epi16(number as i16) })
    }

    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        Self(unsafe { _mm512_sll_epi16(self.0, _mm_cvtsi32_si128(bits as i32)) })
    }

    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        Self(unsafe { _mm512_srl_epi16(self.0, _mm_cvtsi32_si128(bits as i32)) })
    }

    #[inline(always)]
    fn store_chosen(self, chosen: Self::Mask, numbers: &mut [u16]) -> usize {
        if NEWER {
            // Compressing straight to memory is very slow on some processors.
            Self(unsafe { _mm512_maskz_compress_epi16(chosen, self.0) }).store(numbers);
        } else {
            let parts = unsafe { [_mm512_castsi512_si256(self.0), _mm512_extracti64x4_epi64::<1>(self.0)] };
            let places = [0, (chosen as u16).count_ones() as usize];
            for nth in 0..2 {
                let room = numbers[places[nth]..][..16].as_mut_ptr();
                // SAFETY: the slice has been checked to hold sixteen numbers.
                unsafe {
                    let words = _mm512_cvtepu16_epi32(parts[nth]);
                    let kept = _mm512_maskz_compress_epi32((chosen >> (16 * nth)) as u16, words);
                    _mm256_storeu_si256(room.cast(), _mm512_cvtepi32_epi16(kept));
                }
            }
        }
        chosen.count_ones() as usize
    }

    #[inline(always)]
    fn store_few(self, chosen: Self::Mask, numbers: &mut [u16]) -> usize {
        if !NEWER || chosen.count_ones() > 16 {
            return self.store_chosen(chosen, numbers);
        }
        // A store that straddles cache lines is slow, and half a register straddles half as often.
        let room = numbers[..16].as_mut_ptr();
        // SAFETY: the slice has been checked to hold sixteen numbers.
        unsafe {
            _mm256_storeu_si256(
                room.cast(),
                _mm512_castsi512_si256(_mm512_maskz_compress_epi16(chosen, self.0)),
            )
        };
        chosen.count_ones() as usize
    }

    #[inline(always)]
    fn count_bits(self) -> Self {
        assert!(NEWER, "older processors do not count blows by planes");
        Self(unsafe { _mm512_popcnt_epi16(self.0) })
    }

    #[inline(always)]
    fn exceeds(self, other: Self) -> Self::Mask {
        unsafe { _mm512_cmpgt_epi16_mask(self.0, other.0) }
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self::Mask {
        unsafe { _mm512_cmpeq_epi16_mask(self.0, other.0) }
    }

    #[inline(always)]
    fn bits(mask: Self::Mask) -> u32 {
        mask
    }

    #[inline(always)]
    fn either(one: Self::Mask, other: Self::Mask) -> Self::Mask {
        one | other
    }

    #[inline(always)]
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self {
        Self(unsafe { _mm512_mask_blend_epi16(mask, no.0, yes.0) })
    }

    #[inline(always)]
    fn follow(routes: &Routes, rows: &mut [u16], columns: &[u16]) {
        let Some([starts, successors]) = &routes.small else { return routes.follow(rows, columns) };
        for (rows, columns) in rows.as_chunks_mut::<32>().0.iter_mut().zip(columns.as_chunks::<32>().0) {
            Self::load(rows).look_up(starts).add(Self::load(columns)).look_up(successors).store(rows);
        }
    }
}

impl<const NEWER: bool> Register<NEWER> {
    #[inline(always)]
    fn look_up(self, table: &Small) -> Self {
        let Small { numbers, bytes } = table;
        // SAFETY: as above, and each load is of one whole half of `bytes`.
        Self(unsafe {
            if NEWER {
                // A place's high byte is zero, and so is the first entry, which it finds.
                let (low, high) = (bytes.as_ptr().cast(), bytes[64..].as_ptr().cast());
                _mm512_permutex2var_epi8(_mm512_loadu_si512(low), self.0, _mm512_loadu_si512(high))
            } else {
                let low =
                    _mm512_permutex2var_epi16(Self::load(numbers).0, self.0, Self::load(&numbers[32..]).0);
                let high = _mm512_permutex2var_epi16(
                    Self::load(&numbers[64..]).0,
                    self.0,
                    Self::load(&numbers[96..]).0,
                );
                _mm512_mask_blend_epi16(_mm512_test_epi16_mask(self.0, Self::splat(64).0), low, high)
            }
        })
    }
}
