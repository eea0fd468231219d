//! Answers kept by fingerprint for as long as the program runs, in bounded memory.

use std::{
    collections::HashMap,
    sync::{LazyLock, Mutex, MutexGuard, PoisonError},
};

use crate::{engine::fingerprint::Fingerprint, error::Result};

/// Keeps the latest `MOST` answers at least, and never twice as many.
pub(super) struct Memo<T, const MOST: usize = 50_000>(LazyLock<Mutex<Generations<T>>>);

/// When the newer is full, the older is dropped and it takes that place. An answer that is used moves to the newer.
type Generations<T> = [HashMap<Fingerprint, T>; 2];

impl<T: Copy, const MOST: usize> Memo<T, MOST> {
    pub const fn new() -> Self {
        Self(LazyLock::new(Mutex::default))
    }

    /// `work` is done, without the lock, if its answer is not known. An error is not kept.
    pub fn recall(&self, key: Fingerprint, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let known = self.lock().iter().find_map(|generation| generation.get(&key)).copied();
        let value = known.map_or_else(work, Ok)?;
        let [newer, older] = &mut *self.lock();
        if newer.len() == MOST && !newer.contains_key(&key) {
            *older = std::mem::take(newer);
        }
        newer.insert(key, value);
        Ok(value)
    }

    fn lock(&self) -> MutexGuard<'_, Generations<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_in_use_is_kept_and_the_rest_is_forgotten() {
        let (memo, mut worked) = (Memo::<u32, 10>::new(), Vec::new());
        for asked in (1..100).flat_map(|nth| [0, nth]).chain([99, 1]) {
            let work = || {
                worked.push(asked);
                Ok(asked)
            };
            assert_eq!(memo.recall(Fingerprint::of(asked), work).unwrap(), asked);
            assert!(memo.lock().iter().all(|generation| generation.len() <= 10));
        }
        assert_eq!(worked, Vec::from_iter((0..100).chain([1])));
    }
}
