//! Which wounds and rounds a fight's formulas can tell apart, and whether any of those breaks a formula.

use std::collections::BTreeSet;

use super::{
    fighter::Fighter,
    memory::{Count, Memory},
    rulebook::Rulebook,
    source::Source,
    tactics::Posture,
    view::{Side, View},
    words::{Fact, Formula, Name, Word},
};
use crate::{engine::quantities::Wounds, error::Result};

pub(super) struct Situations<'a> {
    pub book: &'a Rulebook,
    pub kinds: &'a [(usize, Fighter)],
    pub states: &'a [(usize, Source)],
    pub starting_distance: i64,
}

impl<'a> Situations<'a> {
    /// Every formula that may be worked out for a fighter during the fight, with the source that it belongs to.
    pub fn formulas(
        &self,
        fighter: &'a Fighter,
    ) -> impl Iterator<Item = (&'a Formula, Option<&'a Source>)> + use<'a> {
        let (book, states) = (self.book, self.states);
        let conditions = book.conditions.entries().iter().map(|condition| &condition.item);
        let sources = fighter.all_sources().chain(states.iter().map(|(_, source)| source)).chain(conditions);
        let of_effects = sources.flat_map(|source| {
            let formulas = source.effects.iter().flat_map(|effect| effect.amounts().chain(&effect.when));
            formulas.map(move |formula| (formula, Some(source)))
        });
        let others = (book.rules.formulas().into_iter())
            .chain(fighter.tactics.conditions.iter().flatten())
            .chain(states.iter().flat_map(|(state, _)| book.states[*state].formulas()));
        of_effects.chain(others.map(|formula| (formula, None)))
    }

    /// Where the answers for `owner` may change as a name grows, or none if that may be anywhere.
    fn steps(&self, owner: &'a Fighter, is_it: impl Fn(&Name) -> bool) -> Option<Vec<i64>> {
        let (view, mut steps) = (View::alone(self.book, owner), Vec::new());
        for (formula, source) in self.formulas(owner).filter(|(formula, _)| formula.mentions(&is_it)) {
            let fixed = |name: &Name| {
                let is_fixed = matches!(name.word, Word::Skill(_) | Word::Fact(Fact::Rank | Fact::Level | Fact::WoundsPerLevel))
                    // Water can be lowered inside the formula for movement.
                    || matches!(name.word, Word::Trait(which) if which != super::traits::Trait::WATER);
                (is_fixed && !name.of_foe).then(|| view.lookup(name, source))
            };
            steps.extend(formula.steps(&is_it, fixed)?);
        }
        Some(steps)
    }

    pub fn bands(&self, kind: usize) -> Vec<Wounds> {
        let (side, fighter) = &self.kinds[kind];
        let standing =
            fighter.fixed.starting_wounds..fighter.wounds_to_reach(self.book.rules.plain.defeat_at);
        let mut starts =
            BTreeSet::from_iter(standing.clone().step_by(fighter.fixed.wounds_per_level as usize));
        let foes = self.kinds.iter().filter(|(other, _)| other != side).map(|(_, foe)| (foe, true));
        for (owner, of_foe) in foes.chain([(fighter, false)]) {
            match self.steps(owner, |name| name.is(Fact::Wounds) && name.of_foe == of_foe) {
                Some(steps) => starts.extend(steps.into_iter().filter(|step| standing.contains(step))),
                None => starts.extend(standing.clone()),
            }
        }
        starts.into_iter().map(|wounds| Wounds(wounds as u32)).collect()
    }

    pub fn last_distinct_round(&self) -> u32 {
        let limit = self.book.rules.plain.round_limit.0;
        let steps = self.kinds.iter().map(|(_, fighter)| self.steps(fighter, |name| name.is(Fact::Round)));
        steps
            .flat_map(|steps| steps.unwrap_or_else(|| vec![limit]))
            .filter(|&step| step <= limit)
            .fold(1, i64::max) as u32
    }

    /// Tries the formulas that divide by a name over the rounds, wounds and postures of the fight, so that a
    /// division by zero is found now, and not in one trial of a million.
    pub fn probe(&self) -> Result<()> {
        const ROUNDS_TRIED: i64 = 100;
        for (side, me) in self.kinds {
            if !self.formulas(me).any(|(formula, _)| formula.may_divide_by_zero()) {
                continue;
            }
            for (_, foe) in self.kinds.iter().filter(|(other, _)| other != side) {
                let standing = |fighter: &Fighter| {
                    fighter.fixed.starting_wounds..fighter.wounds_to_reach(self.book.rules.plain.defeat_at)
                };
                let levels =
                    |fighter: &Fighter| standing(fighter).step_by(fighter.fixed.wounds_per_level as usize);
                let rounds = 1..=self.book.rules.plain.round_limit.0.min(ROUNDS_TRIED);
                let by_level = rounds.flat_map(|round| {
                    levels(me).flat_map(move |own| levels(foe).map(move |other| (round, own, other)))
                });
                let by_own_wound = standing(me).map(|own| (1, own, foe.fixed.starting_wounds));
                let by_foes_wound = standing(foe).map(|other| (1, me.fixed.starting_wounds, other));
                for (round, own, other) in by_level.chain(by_own_wound).chain(by_foes_wound) {
                    for posture in Posture::ALL {
                        let memory = Memory::default().with(Count::Posture, posture as i64);
                        let view = View {
                            states: self.states,
                            starting_distance: self.starting_distance,
                            round,
                            me: Side::new(me, own, memory),
                            foe: Side::new(foe, other, memory),
                            ..View::alone(self.book, me)
                        };
                        Self::try_all(&view).map_err(|error| error.within(format!("for {}", me.name)))?;
                    }
                }
            }
        }
        Ok(())
    }

    fn try_all(view: &View) -> Result<()> {
        view.plan_in_force()?;
        view.book.rules.formulas().into_iter().try_for_each(|formula| view.value(formula).map(drop))?;
        for source in view.sources() {
            for (effect, slot) in source.slotted() {
                if view.times(source, effect, slot)? != 0 {
                    effect
                        .amounts()
                        .try_for_each(|formula| view.value_for(formula, Some(source)).map(drop))?;
                }
            }
        }
        Ok(())
    }
}
