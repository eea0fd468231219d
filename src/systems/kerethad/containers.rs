//! Packing: what goes into a backpack, a sack, a pouch or a quiver adds nothing to its weight.

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::{
    kit::Possession,
    rulebook::{Good, Rulebook, Things},
};

/// Some like items that could be packed.
#[derive(Clone, Copy)]
pub(super) struct Packable {
    pub sort: Sort,
    pub each: Things,
    pub count: i32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Sort {
    /// With its place among the rulebook's goods.
    Good(usize),
    /// The same, for the shots of the weapon in use, which must stay within reach.
    Shots(usize),
    Other,
}

/// A line for each kind of container in use, whose weight is under zero by what has gone into it.
///
/// The largest container is filled first, and with the heaviest items first. Containers that are left empty then go into
/// what room remains; one that holds anything is never put inside another.
pub(super) fn pack(items: &[Packable], book: &Rulebook) -> Vec<Possession> {
    let mut counts = IndexMap::<_, i32>::new();
    for item in items {
        let count = counts.entry((item.sort, item.each.0)).or_default();
        *count = count.saturating_add(item.count);
    }
    let items = counts.into_iter().map(|((sort, each), count)| Packable { sort, each: Things(each), count });
    let as_container = |item: &Packable| match item.sort {
        Sort::Good(good) => book.goods[good].holds.map(|room| (good, room)),
        _ => None,
    };
    let (mut empty, mut loose): (Vec<_>, Vec<_>) = items.partition(|item| as_container(item).is_some());
    empty.sort_by_key(|item| {
        as_container(item).map(|(good, room)| (book.goods[good].ammunition_only, Reverse(room)))
    });
    // Ammunition has containers of its own, so other things have first claim on the rest.
    let kinds = Vec::from_iter(empty.iter().filter_map(as_container));
    let has_own = |item: &Packable| match item.sort {
        Sort::Good(ammunition) => {
            kinds.iter().any(|&(good, _)| is_made_for(&book.goods[good], ammunition, book))
        }
        _ => false,
    };
    loose.sort_by_cached_key(|item| (has_own(item), Reverse(item.each)));

    let mut packed = IndexMap::<usize, i32>::new();
    // Fills one container, and gives the room that is left.
    let mut fill = |good: usize, mut room: Things, items: &mut [Packable]| {
        for item in
            items.iter_mut().filter(|item| item.each.0 > 0 && takes(&book.goods[good], item.sort, book))
        {
            let count = item.count.min(room.0 / item.each.0);
            (item.count, room.0) = (item.count - count, room.0 - count * item.each.0);
            let total = packed.entry(good).or_default();
            *total = total.saturating_add(count * item.each.0);
        }
        room
    };
    let mut in_use = Vec::new();
    for (containers, &(good, holds)) in empty.iter_mut().zip(&kinds) {
        while containers.count > 0 {
            let room = fill(good, holds, &mut loose);
            if room == holds {
                break;
            }
            containers.count -= 1;
            in_use.push((good, room));
        }
    }
    for (good, room) in in_use {
        fill(good, room, &mut empty);
    }
    for (at, &(good, holds)) in kinds.iter().enumerate() {
        while empty[at].count > 0 {
            empty[at].count -= 1;
            if fill(good, holds, &mut empty) == holds {
                empty[at].count += 1;
                break;
            }
        }
    }

    let line = |(good, halves): (usize, i32)| Possession {
        name: format!("packed in the {}", book.goods[good].name),
        things: Things(-halves),
        price: Some(0.0),
    };
    packed.into_iter().filter(|&(_, halves)| halves > 0).map(line).collect()
}

fn is_made_for(container: &Good, ammunition: usize, book: &Rulebook) -> bool {
    container.ammunition.iter().any(|name| book.goods.position(name) == Some(ammunition))
}

fn takes(container: &Good, sort: Sort, book: &Rulebook) -> bool {
    match sort {
        Sort::Shots(good) => is_made_for(container, good, book),
        Sort::Good(good) if container.ammunition_only => is_made_for(container, good, book),
        _ => !container.ammunition_only,
    }
}
