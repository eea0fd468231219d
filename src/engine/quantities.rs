//! The numbers that every part of the engine speaks of.

/// Damage taken. In the plain round it only grows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Wounds(pub u32);

/// A target number: a roll succeeds on this total or more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Tn(pub i64);

/// A place in the roster.
pub(crate) type Who = u16;
