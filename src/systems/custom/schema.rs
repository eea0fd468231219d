//! The keys of a designer's own game, for an editor.

use super::{
    coins::CoinKeys,
    fighter::{PostureTacticKeys, SheetKeys},
    rulebook::{HELD, LifestyleKeys, OWNED, Plain, Rulebook, StatKeys},
    source::Effect,
    words::{Figure, Thrown},
};
use crate::{
    scenario::{
        Node,
        schema::{Outline, Shape},
    },
    systems::language,
};

/// Gives the keys of a sheet.
pub(super) fn outline(book: &Rulebook, outline: &mut Outline) -> Shape {
    let formula = Shape::formula();
    // A file may add stats, so any key can be one.
    let stats = Shape::table().with(book.words.stat_names(), &formula).with_others(&formula);
    let amounts = stats.clone().with(Thrown::KEYS, &formula).with([Effect::INDIRECT], &formula);
    let amounts = language::effect_keys(
        amounts.with(["foe"], &Shape::table().with(["defense", "reduction"], &formula)),
    );
    let effects = outline.define("effect", amounts.clone().with(["when"], &formula)).many();
    let source = |own: &[&str]| amounts.clone().with(["effects"], &effects).with(own, &Shape::of::<Node>());

    outline.rules(
        language::rules_keys(Shape::of::<Plain>())
            .with(["starting_money"], &Shape::of::<Node>())
            .with(Thrown::KEYS.into_iter().chain(Figure::KEYS).chain(["hits"]), &formula),
    );
    let stat = Outline::entry(&book.stats, Shape::of::<StatKeys>().with(["value"], &formula));
    outline.shelf_of(&book.stats, formula.clone().or(stat));
    outline.shelf(&book.degrees, source(&["when", "hits", "damage_dice"]));
    outline.shelf(&book.wound_levels, source(&["from"]));
    outline.shelf(&book.postures, source(&[]));
    outline.shelf(&book.modifiers, source(&["requires"]));
    [&book.weapons, &book.shields].into_iter().for_each(|shelf| outline.shelf(shelf, source(&HELD)));
    [&book.armor, &book.gear, &book.features]
        .into_iter()
        .for_each(|shelf| outline.shelf(shelf, source(&OWNED)));
    outline.shelf(&book.conditions, language::condition_keys(source(&[])));
    book.language.outline(&book.words.terms, &[], outline);
    outline.shelf(&book.lifestyles, Shape::of::<LifestyleKeys>());
    let coin = Outline::entry(&book.coins.shelf, Shape::of::<CoinKeys>());
    outline.shelf_of(&book.coins.shelf, Shape::of::<f64>().or(coin));

    let line = Shape::table().with(Shape::of::<PostureTacticKeys>().keys(), &formula);
    language::sheet_keys(Shape::of::<SheetKeys>(), &book.words.terms)
        .with(["stats"], &stats)
        .with(["effects"], &effects)
        .with(["tactics"], &Shape::words(["optimal"]).or(language::tactics_line(line).many()))
}
