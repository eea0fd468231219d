//! Hands the rules that a game's fighters have to the rule language.

use super::{
    fighter::{Fighter, Holds},
    rulebook::Rulebook,
    words::{Name, Word},
};
use crate::{
    engine::{
        program::{Occasion, Reading},
        quantities::Wounds,
    },
    error::Result,
    systems::language::{self, Bearer, Bound, Held},
};

/// `fighters` has one of each kind.
pub(super) fn bind(book: &Rulebook, fighters: &[&Fighter], occasion: Occasion) -> Result<Bound<Name>> {
    let bearers = Vec::from_iter(fighters.iter().map(|fighter| Bearer {
        name: &fighter.name,
        sheet: &fighter.rules,
        held: held(fighter),
        fixed: Box::new(|name, _| fighter.fixed_name(name)),
        counters: Vec::new(),
        actions: Vec::new(),
        reads: reads(book, fighter),
        beaten_at: Wounds(fighter.hit_points as u32),
    }));
    language::bind(&book.language, &book.words.terms, &bearers, occasion)
}

fn held(fighter: &Fighter) -> Vec<Held<Name>> {
    let each = fighter.sources.iter().flat_map(|(holds, source)| {
        let (only_while, condition) = match *holds {
            Holds::Always => (None, None),
            Holds::InCondition { at, .. } => (None, Some(at)),
            _ => (Some(Name { word: Word::Counts(*holds), of_foe: false }), None),
        };
        source.rules().map(move |rule| Held { only_while, condition, ..Held::always(rule, &source.name) })
    });
    each.collect()
}

fn reads(book: &Rulebook, fighter: &Fighter) -> Vec<Reading> {
    let is_reading = |name: &Name| matches!(name.word, Word::Reading(_));
    let names = fighter
        .formulas(book)
        .filter(|formula| formula.mentions(is_reading))
        .flat_map(|formula| formula.names());
    let named =
        names.filter_map(|name| if let Word::Reading(reading) = name.word { Some(reading) } else { None });
    let conditions = fighter.sources.iter().filter_map(|(holds, source)| match *holds {
        Holds::InCondition { slot, .. } if source.formulas().next().is_some() => Some(Reading::Value(slot)),
        _ => None,
    });
    named.chain(conditions).chain([Reading::Weapon]).collect()
}
