//! The keys of an Sx3 scenario, for an editor.

use super::{
    character::{AdvantageKeys, ClassKeys, Race, Skill},
    effect::KEYS,
    goods::{Good, Lifestyle},
    house::{HouseRules, Plain},
    items::{Ammunition, Armor, Quality, Shield, Stats, Upgrade, Weapon},
    quantities::{Dice, Silver},
    rulebook::Rulebook,
    sheet::{Rank, SheetKeys, TraitRank},
    state::StateKeys,
    tactics::{MOST_RAISES, Raises, TacticKeys},
    traits::Trait,
};
use crate::{
    scenario::{
        Within,
        schema::{Outline, Shape, shape},
    },
    systems::language,
};

shape!(Dice => Shape::text());
shape!(Silver => Shape::text().or(Shape::of::<f64>()));
shape!(Trait => Shape::words(Trait::all().map(Trait::id)));
shape!(Raises => Shape::of::<Within<0, MOST_RAISES>>().or(Shape::words(["best"])));

/// Gives the keys of a sheet.
pub(super) fn outline(book: &Rulebook, outline: &mut Outline) -> Shape {
    let formula = Shape::formula();
    let effect =
        Shape::table().with(["when", "times", "uses"], &formula).with(KEYS.map(|key| key.0), &formula);
    let effect = language::effect_keys(effect);
    let effects = outline.define("effect", effect.clone()).many();
    let affecting = |keys: Shape| keys.with(["effects"], &effects);
    let mode = affecting(Shape::of::<Stats>()).with(Weapon::SHORTHAND, &formula);
    let modes = Shape::table().with_others(&Outline::entry(&book.weapons, mode.clone()));

    outline.rules(language::rules_keys(Shape::of::<Plain>()).with(HouseRules::FORMULAS, &formula));
    outline.shelf(&book.weapons, mode.with(["modes"], &modes).with(["default_mode"], &Shape::text()));
    outline.shelf(&book.weapon_traits, affecting(Shape::table()));
    outline.shelf(&book.ammunition, affecting(Shape::of::<Ammunition>()));
    outline.shelf(&book.armor, affecting(Shape::of::<Armor>()));
    outline.shelf(&book.shields, affecting(Shape::of::<Shield>()));
    outline.shelf(&book.qualities, Shape::of::<Quality>());
    outline.shelf(&book.upgrades, affecting(Shape::of::<Upgrade>()));
    outline.shelf(&book.words.skills, Shape::of::<Skill>());
    outline.shelf(&book.races, affecting(Shape::of::<Race>()));
    outline.shelf(&book.classes, affecting(Shape::of::<ClassKeys>()));
    outline.shelf(&book.advantages, affecting(Shape::of::<AdvantageKeys>()));
    outline.shelf(&book.disadvantages, affecting(Shape::of::<AdvantageKeys>()));
    outline.shelf(&book.states, affecting(Shape::of::<StateKeys>()));
    outline.shelf(&book.modifiers, affecting(Shape::table()));
    outline.shelf(&book.conditions, language::condition_keys(affecting(effect)));
    book.language.outline(&book.words.terms, &super::day::RestKeys::KEYS, outline);
    outline.shelf(&book.goods.goods, Shape::of::<Good>());
    outline.shelf(&book.goods.lifestyles, Shape::of::<Lifestyle>());

    let rank = outline.define("rank", Shape::of::<Rank>());
    affecting(language::sheet_keys(Shape::of::<SheetKeys>(), &book.words.terms))
        .with(["traits"], &Shape::table().with(Trait::all().map(Trait::id), &Shape::of::<TraitRank>()))
        .with(["skills"], &Shape::table().with(book.words.skills.ids(), &rank).with_others(&rank))
        .with(
            ["tactics"],
            &Shape::words(["optimal"]).or(language::tactics_line(Shape::of::<TacticKeys>()).many()),
        )
}
