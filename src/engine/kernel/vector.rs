//! The few operations that a kernel needs, and their plainly right version.

use std::array::from_fn;

use super::routes::Routes;

/// The fights in flight.
pub(super) const LANES: usize = 256;
/// The most lanes that any vector has.
pub(super) const WIDEST: usize = 32;

/// Some 16-bit numbers side by side. Arithmetic wraps.
pub(super) trait Vector: Copy {
    const LANES: usize;
    /// Whether `count_bits` is quick.
    const COUNTS_BITS: bool;
    /// A yes or no for each lane.
    type Mask: Copy;

    fn splat(number: u32) -> Self;
    fn load(numbers: &[u16]) -> Self;
    fn store(self, numbers: &mut [u16]);
    /// Stores the chosen lanes in order and counts them. It may overwrite `LANES` numbers in all.
    fn store_chosen(self, chosen: Self::Mask, numbers: &mut [u16]) -> usize;

    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn shift_up(self, bits: u32) -> Self;
    fn shift_down(self, bits: u32) -> Self;
    fn add(self, other: Self) -> Self;
    /// Stops at zero.
    fn subtract(self, other: Self) -> Self;
    /// The low half of each product, and the high half.
    fn times(self, other: Self) -> Self;
    fn scale(self, other: Self) -> Self;

    /// These two read the numbers as signed.
    fn least(self, other: Self) -> Self;
    fn exceeds(self, other: Self) -> Self::Mask;
    fn equals(self, other: Self) -> Self::Mask;
    /// A bit for each lane, from the lowest up.
    fn bits(mask: Self::Mask) -> u32;
    fn either(one: Self::Mask, other: Self::Mask) -> Self::Mask;
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;

    /// As `store_chosen`, for when few lanes are usually chosen.
    #[inline(always)]
    fn store_few(self, chosen: Self::Mask, numbers: &mut [u16]) -> usize {
        self.store_chosen(chosen, numbers)
    }

    /// Plain loads are about as fast as the gather instructions at their best, and far faster on many processors.
    #[inline(always)]
    fn gather(number: impl Fn(usize) -> u16) -> Self {
        let mut numbers = [0; WIDEST];
        for (lane, place) in numbers[..Self::LANES].iter_mut().enumerate() {
            *place = number(lane);
        }
        Self::load(&numbers)
    }

    #[inline(always)]
    fn count_bits(self) -> Self {
        let mut numbers = [0; WIDEST];
        self.store(&mut numbers);
        Self::gather(|lane| numbers[lane].count_ones() as u16)
    }

    #[inline(always)]
    fn total(self) -> u64 {
        let mut numbers = [0; WIDEST];
        self.store(&mut numbers);
        numbers.into_iter().map(u64::from).sum()
    }

    /// As [`Routes::follow`], for a whole number of the widest vectors.
    #[inline(always)]
    fn follow(routes: &Routes, rows: &mut [u16], columns: &[u16]) {
        routes.follow(rows, columns);
    }
}

/// Compilers keep this in one SSE2 or NEON register.
pub(super) type Portable = [u16; 8];

/// Implements operations that do the same in each lane of an array.
macro_rules! lane_by_lane {
    ($($name:ident: $operation:expr),* $(,)?) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            let operation: fn(u16, u16) -> u16 = $operation;
            from_fn(|lane| operation(self[lane], other[lane]))
        }
    )*};
}

impl<const N: usize> Vector for [u16; N] {
    const LANES: usize = N;
    /// It never is, but so the tests' widest arrays take the same path as AVX-512.
    const COUNTS_BITS: bool = N == WIDEST;
    /// Every bit of a lane is set for yes.
    type Mask = Self;

    lane_by_lane! {
        and: |one, other| one & other,
        or: |one, other| one | other,
        xor: |one, other| one ^ other,
        add: u16::wrapping_add,
        subtract: u16::saturating_sub,
        times: u16::wrapping_mul,
        scale: |one, other| ((u32::from(one) * u32::from(other)) >> 16) as u16,
        least: |one, other| (one as i16).min(other as i16) as u16,
        exceeds: |one, other| u16::from(one as i16 > other as i16).wrapping_neg(),
        equals: |one, other| u16::from(one == other).wrapping_neg(),
    }

    #[inline(always)]
    fn splat(number: u32) -> Self {
        [number as u16; N]
    }

    #[inline(always)]
    fn load(numbers: &[u16]) -> Self {
        numbers[..N].try_into().expect("the range has that length")
    }

    #[inline(always)]
    fn store(self, numbers: &mut [u16]) {
        numbers[..N].copy_from_slice(&self);
    }

    #[inline(always)]
    fn store_chosen(self, chosen: Self, numbers: &mut [u16]) -> usize {
        let (numbers, mut count) = (&mut numbers[..N], 0);
        for lane in 0..N {
            numbers[count] = self[lane];
            count += usize::from(chosen[lane] & 1);
        }
        count
    }

    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        from_fn(|lane| self[lane] << bits)
    }

    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        from_fn(|lane| self[lane] >> bits)
    }

    #[inline(always)]
    fn bits(mask: Self) -> u32 {
        mask.iter().rfold(0, |bits, &lane| bits << 1 | u32::from(lane & 1))
    }

    #[inline(always)]
    fn either(one: Self, other: Self) -> Self {
        one.or(other)
    }

    #[inline(always)]
    fn select(mask: Self, yes: Self, no: Self) -> Self {
        no.xor(yes.xor(no).and(mask))
    }
}

/// Implements operations that are one intrinsic each, for a newtype over a register.
#[cfg(target_arch = "x86_64")]
macro_rules! intrinsics {
    ($($name:ident: $intrinsic:ident),* $(,)?) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            // SAFETY: the newtype is used only where the processor has its features.
            Self(unsafe { $intrinsic(self.0, other.0) })
        }
    )*};
}

/// Implements the load and the store, for a newtype over a register.
#[cfg(target_arch = "x86_64")]
macro_rules! moves {
    () => {
        #[inline(always)]
        fn load(numbers: &[u16]) -> Self {
            // SAFETY: the slice has been checked to hold a whole register, for which any bits are valid.
            Self(unsafe { std::ptr::read_unaligned(numbers[..Self::LANES].as_ptr().cast()) })
        }

        #[inline(always)]
        fn store(self, numbers: &mut [u16]) {
            // SAFETY: the slice has been checked to hold a whole register.
            unsafe { std::ptr::write_unaligned(numbers[..Self::LANES].as_mut_ptr().cast(), self.0) }
        }
    };
}

#[cfg(target_arch = "x86_64")]
pub(super) use {intrinsics, moves};
