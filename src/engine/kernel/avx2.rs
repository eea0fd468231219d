//! The AVX2 kernel.

use std::arch::x86_64::*;

use super::{
    lanes::{Lanes, Play},
    routes::{Routes, Small},
    steps::Steps,
    vector::{Vector, intrinsics, moves},
};

/// None if this processor cannot run it.
pub(super) fn kernel() -> Option<Play> {
    #[target_feature(enable = "avx2,popcnt")]
    fn play(lanes: &mut Lanes, steps: &Steps, fights: u64) {
        lanes.play::<Register>(steps, fights);
    }

    let runs = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt");
    // SAFETY: the kernel is handed out only where the processor has both features.
    runs.then_some(|lanes, steps, fights| unsafe { play(lanes, steps, fights) })
}

/// For each choice among eight lanes, the places of their bytes.
static ORDERS: [u128; 256] = {
    let (mut orders, mut chosen) = ([0; 256], 1_usize);
    while chosen < 256 {
        orders[chosen] =
            orders[chosen & (chosen - 1)] << 16 | (0x0100 + 0x0202 * chosen.trailing_zeros() as u128);
        chosen += 1;
    }
    orders
};

#[derive(Clone, Copy)]
struct Register(__m256i);

// SAFETY: every intrinsic here needs AVX2. The type is private, and only `play` above uses it.
impl Vector for Register {
    const LANES: usize = 16;
    const COUNTS_BITS: bool = false;
    type Mask = __m256i;

    moves!();
    intrinsics! {
        and: _mm256_and_si256,
        or: _mm256_or_si256,
        xor: _mm256_xor_si256,
        add: _mm256_add_epi16,
        subtract: _mm256_subs_epu16,
        least: _mm256_min_epi16,
        times: _mm256_mullo_epi16,
        scale: _mm256_mulhi_epu16,
    }

    #[inline(always)]
    fn splat(number: u32) -> Self {
        Self(unsafe { _mm256_set1_epi16(number as i16) })
    }

    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        Self(unsafe { _mm256_sll_epi16(self.0, _mm_cvtsi32_si128(bits as i32)) })
    }

    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        Self(unsafe { _mm256_srl_epi16(self.0, _mm_cvtsi32_si128(bits as i32)) })
    }

    #[inline(always)]
    fn store_chosen(self, chosen: Self::Mask, numbers: &mut [u16]) -> usize {
        let chosen = unsafe { _mm256_movemask_epi8(_mm256_packs_epi16(chosen, _mm256_setzero_si256())) };
        let (low, high) = (chosen as u8, (chosen >> 16) as u8);
        let numbers = numbers[..16].as_mut_ptr();
        // SAFETY: an order is sixteen bytes. Each store is of eight numbers, and starts no later than the ninth.
        unsafe {
            let order = |chosen: u8| (&raw const ORDERS[usize::from(chosen)]).cast();
            let kept = _mm256_shuffle_epi8(self.0, _mm256_loadu2_m128i(order(high), order(low)));
            _mm_storeu_si128(numbers.cast(), _mm256_castsi256_si128(kept));
            _mm_storeu_si128(
                numbers.add(low.count_ones() as usize).cast(),
                _mm256_extracti128_si256::<1>(kept),
            );
        }
        chosen.count_ones() as usize
    }

    #[inline(always)]
    fn exceeds(self, other: Self) -> Self::Mask {
        unsafe { _mm256_cmpgt_epi16(self.0, other.0) }
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self::Mask {
        unsafe { _mm256_cmpeq_epi16(self.0, other.0) }
    }

    #[inline(always)]
    fn bits(mask: Self::Mask) -> u32 {
        unsafe {
            _mm_movemask_epi8(_mm_packs_epi16(
                _mm256_castsi256_si128(mask),
                _mm256_extracti128_si256::<1>(mask),
            )) as u32
        }
    }

    #[inline(always)]
    fn either(one: Self::Mask, other: Self::Mask) -> Self::Mask {
        unsafe { _mm256_or_si256(one, other) }
    }

    #[inline(always)]
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self {
        Self(unsafe { _mm256_blendv_epi8(no.0, yes.0, mask) })
    }

    #[inline(always)]
    fn follow(routes: &Routes, rows: &mut [u16], columns: &[u16]) {
        let Some([starts, successors]) = &routes.small else { return routes.follow(rows, columns) };
        let (starts, successors) = (Bytes::new(starts), Bytes::new(successors));
        for (rows, columns) in rows.as_chunks_mut::<32>().0.iter_mut().zip(columns.as_chunks::<32>().0) {
            unsafe {
                let steps =
                    successors.look_up(_mm256_add_epi8(starts.look_up(narrow(rows)), narrow(columns)));
                Self(_mm256_unpacklo_epi8(steps, _mm256_setzero_si256())).store(rows);
                Self(_mm256_unpackhi_epi8(steps, _mm256_setzero_si256())).store(&mut rows[16..]);
            }
        }
    }
}

/// In the order that unpacking undoes.
#[inline(always)]
fn narrow(numbers: &[u16; 32]) -> __m256i {
    // SAFETY: as above.
    unsafe { _mm256_packus_epi16(Register::load(numbers).0, Register::load(&numbers[16..]).0) }
}

/// A small table in rows of sixteen, each as its difference from the row before.
struct Bytes([__m256i; 8]);

// SAFETY: as above, and each load is of one whole row.
impl Bytes {
    #[inline(always)]
    fn new(table: &Small) -> Self {
        unsafe {
            let (mut rows, mut before) = ([_mm256_setzero_si256(); 8], _mm256_setzero_si256());
            for (difference, bytes) in rows.iter_mut().zip(table.bytes.as_chunks::<16>().0) {
                let row = _mm256_broadcastsi128_si256(_mm_loadu_si128(bytes.as_ptr().cast()));
                *difference = _mm256_xor_si256(row, std::mem::replace(&mut before, row));
            }
            Self(rows)
        }
    }

    /// A shuffle gives zero for a negative place, so only the differences up to a place's own row add up.
    #[inline(always)]
    fn look_up(&self, mut places: __m256i) -> __m256i {
        unsafe {
            let mut found = _mm256_setzero_si256();
            for difference in self.0 {
                found = _mm256_xor_si256(found, _mm256_shuffle_epi8(difference, places));
                places = _mm256_sub_epi8(places, _mm256_set1_epi8(16));
            }
            found
        }
    }
}
