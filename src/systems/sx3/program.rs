//! Hands the rules that Sx3's fighters have, and their potions, to the rule language.

use std::sync::Arc;

use super::{
    fighter::Fighter,
    situations::Situations,
    source::Source,
    traits::Trait,
    view::View,
    words::{Fact, Name, Word},
};
use crate::{
    engine::{
        program::{Moment, Moments, Occasion, Reading, Renewal},
        quantities::Wounds,
    },
    error::Result,
    systems::language::{self, Bearer, Bound, Held, Remedy},
};

pub(super) fn bind(fight: &Situations, occasion: Occasion) -> Result<Bound<Name>> {
    let book = fight.book;
    let mut carried = fight.kinds.iter().flat_map(|(_, fighter)| &fighter.potions.carried);
    let has_salves = occasion.is_in_a_day() && carried.any(|&(good, _)| book.goods.goods[good].salve);
    let bearers = Vec::from_iter(fight.kinds.iter().map(|(_, fighter)| {
        let view = View::alone(book, fighter);
        let (actions, between_fights) = remedies(fight, fighter, occasion);
        let reads = reads(fight, fighter, !between_fights.is_empty());
        let held = held(fight, fighter).into_iter().chain(between_fights).collect();
        Bearer {
            name: &fighter.name,
            sheet: &fighter.rules,
            fixed: Box::new(move |name, level| fixed(&view, name, level)),
            counters: fighter.potions.counters(view.me.trait_rank(Trait::EARTH), &book.goods, has_salves),
            actions,
            reads,
            beaten_at: Wounds(fighter.wounds_to_reach(book.rules.plain.defeat_at) as u32),
            held,
        }
    }));
    language::bind(&book.language, &book.words.terms, &bearers, occasion)
}

fn fixed(view: &View, name: &Name, level: i64) -> Option<i64> {
    match name.word {
        Word::Fact(Fact::Level) => Some(level),
        Word::Trait(_)
        | Word::Skill(_)
        | Word::Race(_)
        | Word::Class(_)
        | Word::Fact(
            Fact::Rank
            | Fact::WoundsPerLevel
            | Fact::NaturalHealing
            | Fact::Mounted
            | Fact::Armored
            | Fact::Shielded,
        ) => Some(view.lookup(name, None)),
        _ => None,
    }
}

fn held(fight: &Situations, fighter: &Fighter) -> Vec<Held<Name>> {
    let mut held = Vec::new();
    let mut add = |source: &Source, only_while: Option<Word>, condition| {
        held.extend(source.effects.iter().flat_map(|effect| &effect.rules).map(|rule| Held {
            only_while: only_while.clone().map(|word| Name { of_foe: false, word }),
            level: source.level,
            condition,
            ..Held::always(rule, &source.name)
        }));
    };
    for (at, arm) in fighter.kit.arms().enumerate() {
        arm.sources.iter().for_each(|source| add(source, Some(Word::Arm(at)), None));
    }
    fighter.sources.iter().for_each(|source| add(source, None, None));
    fight.states.iter().for_each(|(at, source)| add(source, Some(Word::State(*at)), None));
    fight.book.conditions.entries().iter().enumerate().for_each(|(at, source)| add(source, None, Some(at)));
    held
}

/// What the fighter's potions and salves give: actions, and triggers for the time between fights.
fn remedies(fight: &Situations, fighter: &Fighter, occasion: Occasion) -> (Vec<Held<Name>>, Vec<Held<Name>>) {
    let (goods, own) = (&fight.book.goods.goods, |word| Name { of_foe: false, word });
    let (mut actions, mut triggers) = (Vec::new(), Vec::new());
    let mut carried = Vec::from_iter(fighter.potions.carried.iter().filter(|&&(_, doses)| doses > 0));
    // Only the strongest aid to a night's healing is taken, so the weaker are asked about while it is still there.
    carried.sort_by_key(|&&(good, _)| (goods[good].heals.map(|heals| heals.0), good));
    for &(good, _) in carried {
        let (potion, Some([allowance, doses])) = (&goods[good], fighter.potions.slots(good)) else {
            continue;
        };
        let remedy = Remedy { name: &potion.name, place: &fighter.place, allowance, doses };
        let held = |rule, only_while: Option<Word>| Held {
            only_while: only_while.map(own),
            ..Held::always(&Arc::new(rule), &potion.name)
        };
        let is_drunk = fighter.tactics.plans.iter().any(|plan| plan.drink == Some(good));
        if let Some(levels) = potion.heals_levels.map(|levels| levels.0) {
            let drunk = |moments| remedy.taken(moments, levels * fighter.fixed.wounds_per_level, false);
            if is_drunk {
                actions.push(held(drunk(Moments::default()), Some(Word::Drinks(good))));
                triggers.push(held(drunk(Moments::only(Moment::Regrouped)), Some(Word::Thirsts(good))));
            }
            triggers.extend(
                potion
                    .salve
                    .then(|| held(remedy.applied(levels, own(Word::Fact(Fact::WoundsPerLevel))), None)),
            );
        }
        if let Some(heals) = potion.heals.filter(|_| occasion.renews() == Some(Renewal::Day)) {
            let taken = remedy.taken(Moments::only(Moment::Rest), heals.0, potion.salve);
            triggers.push(held(taken, Some(Word::Recovers(good))));
        }
    }
    triggers.retain(|held| occasion.allows(held.rule.script.moments));
    (actions, triggers)
}

fn reads(fight: &Situations, fighter: &Fighter, has_remedies: bool) -> Vec<Reading> {
    let is_read = |name: &Name| matches!(name.word, Word::Reading(_) | Word::Potion(_));
    let formulas =
        fight.formulas(fighter).map(|(formula, _)| formula).filter(|formula| formula.mentions(is_read));
    let names = Vec::from_iter(formulas.flat_map(|formula| formula.names()));
    let named = names
        .iter()
        .filter_map(|name| if let Word::Reading(reading) = name.word { Some(reading) } else { None });
    let conditions =
        (0..fight.book.conditions.entries().len()).map(|at| fight.book.words.terms.condition_slot(at));
    // Potions that nothing drinks or asks about leave a fight as plain as it was.
    let are_used = has_remedies
        || fighter.tactics.plans.iter().any(|plan| plan.drink.is_some())
        || fight.asks_about_potions();
    let potions = fighter
        .potions
        .carried
        .iter()
        .filter(|_| are_used)
        .filter_map(|&(good, _)| fighter.potions.slots(good));
    named.chain(conditions.chain(potions.flatten()).map(Reading::Value)).chain([Reading::Weapon]).collect()
}

impl Situations<'_> {
    fn asks_about_potions(&self) -> bool {
        let is_potion = |name: &Name| matches!(name.word, Word::Potion(_));
        let mut fighters = self.kinds.iter().map(|(_, fighter)| fighter);
        fighters.clone().any(|fighter| !fighter.potions.carried.is_empty())
            && (self.book.language.triggers.entries().iter().any(|rule| rule.own_names().any(is_potion))
                || fighters.any(|fighter| {
                    self.formulas(fighter).any(|(formula, _)| formula.mentions(is_potion))
                        || fighter.rules.own_names().any(is_potion)
                        || held(self, fighter).iter().any(|held| held.rule.own_names().any(is_potion))
                }))
    }
}
