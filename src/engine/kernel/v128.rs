//! The kernel for 128-bit vectors, written once for SSE 4.2, NEON and WebAssembly.

#[cfg(target_arch = "aarch64")]
use fearless_simd::Neon as Instructions;
#[cfg(target_arch = "x86_64")]
use fearless_simd::Sse4_2 as Instructions;
#[cfg(target_arch = "wasm32")]
use fearless_simd::WasmSimd128 as Instructions;
use fearless_simd::{Level, i16x8, mask16x8, prelude::*, u8x16, u16x8};

use super::{
    lanes::{Lanes, Play},
    routes::{Routes, Small},
    vector::Vector,
};

/// None if this processor cannot run it.
pub(super) fn kernel() -> Option<Play> {
    #[cfg(target_arch = "x86_64")]
    Level::new().as_sse4_2()?;
    #[cfg(target_arch = "aarch64")]
    Level::new().as_neon()?;
    #[cfg(target_arch = "wasm32")]
    Level::new().as_wasm_simd128()?;
    Some(|lanes: &mut Lanes, steps, fights| {
        simd().vectorize(
            #[inline(always)]
            || lanes.play::<Register>(steps, fights),
        )
    })
}

#[inline(always)]
#[allow(unused_unsafe, reason = "WebAssembly's instructions are known when the code is compiled")]
fn simd() -> Instructions {
    // SAFETY: only the kernel calls this, and it is handed out only where the processor has these instructions.
    unsafe { Instructions::assume_supported() }
}

#[derive(Clone, Copy)]
struct Register(u16x8<Instructions>);

impl Register {
    #[inline(always)]
    fn signed(self) -> i16x8<Instructions> {
        self.0.bitcast()
    }
}

/// Implements operations that are one of the library's each.
macro_rules! operations {
    ($($name:ident: $operation:ident),* $(,)?) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            Self(simd().$operation(self.0, other.0))
        }
    )*};
}

impl Vector for Register {
    const LANES: usize = 8;
    const COUNTS_BITS: bool = false;
    type Mask = mask16x8<Instructions>;

    operations! {
        and: and_u16x8,
        or: or_u16x8,
        xor: xor_u16x8,
        add: add_u16x8,
        subtract: saturating_sub_u16x8,
        times: mul_u16x8,
    }

    #[inline(always)]
    fn splat(number: u32) -> Self {
        Self(simd().splat_u16x8(number as u16))
    }

    #[inline(always)]
    fn load(numbers: &[u16]) -> Self {
        Self(u16x8::from_slice(simd(), &numbers[..Self::LANES]))
    }

    #[inline(always)]
    fn store(self, numbers: &mut [u16]) {
        self.0.store_slice(&mut numbers[..Self::LANES]);
    }

    #[inline(always)]
    fn store_chosen(self, chosen: Self::Mask, numbers: &mut [u16]) -> usize {
        Self(simd().compress_u16x8(self.0, chosen)).store(numbers);
        Self::bits(chosen).count_ones() as usize
    }

    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        Self(self.0 << bits)
    }

    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        Self(self.0 >> bits)
    }

    #[inline(always)]
    fn scale(self, other: Self) -> Self {
        let (first, last) = simd().widening_mul_u16x8(self.0, other.0);
        Self(simd().unzip_high_u16x8(first.bitcast(), last.bitcast()))
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        Self(simd().min_i16x8(self.signed(), other.signed()).bitcast())
    }

    #[inline(always)]
    fn exceeds(self, other: Self) -> Self::Mask {
        simd().simd_gt_i16x8(self.signed(), other.signed())
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self::Mask {
        simd().simd_eq_u16x8(self.0, other.0)
    }

    #[inline(always)]
    fn bits(mask: Self::Mask) -> u32 {
        simd().to_bitmask_mask16x8(mask) as u32
    }

    #[inline(always)]
    fn either(one: Self::Mask, other: Self::Mask) -> Self::Mask {
        one | other
    }

    #[inline(always)]
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self {
        Self(simd().select_u16x8(mask, yes.0, no.0))
    }

    #[inline(always)]
    fn follow(routes: &Routes, rows: &mut [u16], columns: &[u16]) {
        let Some([starts, successors]) = &routes.small else { return routes.follow(rows, columns) };
        for (rows, columns) in rows.as_chunks_mut::<16>().0.iter_mut().zip(columns.as_chunks::<16>().0) {
            let steps = look_up(successors, look_up(starts, narrow(rows)) + narrow(columns));
            let (first, last) = simd().widen_u8x16(steps);
            Self(first).store(rows);
            Self(last).store(&mut rows[8..]);
        }
    }
}

#[inline(always)]
fn narrow(numbers: &[u16; 16]) -> u8x16<Instructions> {
    simd().saturating_narrow_u16x8(Register::load(numbers).0, Register::load(&numbers[8..]).0)
}

/// Sixteen entries at a time. A shuffle gives zero for a place outside its sixteen.
#[inline(always)]
fn look_up(table: &Small, mut places: u8x16<Instructions>) -> u8x16<Instructions> {
    let mut found = simd().splat_u8x16(0);
    for entries in table.bytes.as_chunks::<16>().0 {
        found |= simd().swizzle_dyn_precise_u8x16(u8x16::from_slice(simd(), entries), places);
        places -= simd().splat_u8x16(16);
    }
    found
}
