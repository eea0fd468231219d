//! A sheet read against the rulebook, with all that is fixed before a fight worked out.

use super::{
    build::Build,
    effect::{Bearer, Key},
    house::DefeatAt,
    items::effects_of,
    kit::Kit,
    potions::Potions,
    quantities::Dice,
    rulebook::Rulebook,
    sheet::{MOST_WOUNDS_PER_LEVEL, SheetKeys},
    source::Source,
    tactics::{Raises, Tactics},
    traits::Trait,
    view::View,
    words::Name,
};
use crate::{
    engine::targeting::Targeting,
    error::{Error, Place, Result},
    scenario::{Node, shelf::Entry},
    systems::{Sheet, language::SheetRules},
};

#[derive(Clone)]
pub(super) struct Fighter {
    pub name: String,
    pub place: Place,
    pub build: Build,
    pub kit: Kit,
    pub block: StatBlock,
    pub tactics: Tactics,
    pub rules: SheetRules<Name>,
    pub potions: Potions,
    pub targeting: Targeting,
    pub mounted: bool,
    pub off_hand: bool,
    pub sheathed: bool,
    /// Everything with effects, apart from weapons and states.
    pub sources: Vec<Source>,
    /// How many effects count their uses.
    pub use_slots: usize,
    /// Each skill's rank for all purposes.
    pub skills: Vec<i64>,
    pub fixed: Fixed,
}

/// Final figures that take the place of those that a sheet would give.
#[derive(Clone, Copy, Default)]
pub(super) struct StatBlock {
    pub attack: Option<Dice>,
    pub damage: Option<Dice>,
    pub tn: Option<i64>,
    /// The part of `tn` that is armor.
    pub armor_tn: i64,
    pub carapace: i64,
    pub soak: Option<i64>,
    pub has_wounds: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Fixed {
    pub wounds_per_level: i64,
    pub starting_wounds: i64,
    pub natural_healing: i64,
    pub cannot_die: bool,
    pub fate_points: i64,
    pub never_surprised: bool,
    pub armor_encumbrance: i64,
    /// The least rank of a skill in which this fighter leads; 0 for one who does not.
    pub leads_from_rank: i64,
}

impl Fighter {
    pub fn read(sheet: &Sheet, book: &Rulebook) -> Result<Self> {
        let key = format!("fighters.{}", sheet.name);
        let keys: SheetKeys = Entry::read_node_apart_from(&sheet.node, &["effects"])?;
        let traits = Build::read_traits(&keys)?;
        let kit = Kit::read(&keys, &traits, book);
        let wielded = kit.as_ref().map_or(0, |kit| kit.first.skill);
        let build = Build::read(&keys, traits, wielded, book);
        let (rules, lines) = SheetRules::read(&sheet.node, &key, &book.language, &book.words)?;
        let tactics = Tactics::read(&keys, lines.as_ref(), &key, &book.words);
        let potions = Potions::read(&keys.potions, &book.words);
        let own = effects_of(&sheet.node, &key, Bearer::Fighter, &book.words);
        Error::any_of([
            kit.as_ref().err(),
            build.as_ref().err(),
            tactics.as_ref().err(),
            own.as_ref().err(),
            potions.as_ref().err(),
        ])?;
        let (mut kit, build) = (kit?, build?);

        let mut sources = build.sources(&keys, wielded, book)?;
        sources.push(Source::called("", "Own effects", own?.into()));
        sources.append(&mut kit.sources);
        sources.extend(book.modifiers.entries().iter().map(|each| Source::new(each, &each.effects)));
        let mut use_slots = 0;
        for source in sources.iter_mut().chain(kit.arms_mut().flat_map(|arm| &mut arm.sources)) {
            source.first_use = use_slots;
            use_slots += source.effects.iter().filter(|effect| effect.uses.is_some()).count();
        }
        let mut fighter = Self {
            name: sheet.name.clone(),
            place: sheet.node.key_place.clone(),
            skills: build.skills.clone(),
            block: StatBlock::read(&keys)?,
            tactics: tactics?,
            potions: potions?,
            rules,
            targeting: keys.targeting,
            mounted: keys.mounted,
            off_hand: keys.off_hand,
            sheathed: keys.sheathed,
            fixed: Fixed::default(),
            build,
            kit,
            sources,
            use_slots,
        };
        fighter.settle_skills(book)?;
        fighter.fixed =
            fighter.settle(&keys, book).map_err(|error| error.within(format!("for {}", sheet.name)))?;
        fighter.check_tactics(book)?;
        Ok(fighter)
    }

    /// The sheet of one who stands opposite a fighter who has no foe. It has its own wounds, as the house
    /// formula need not work for a sheet that is in no scenario.
    pub fn empty_sheet() -> Result<Sheet> {
        Ok(Sheet { name: String::new(), node: Node::parse("an empty sheet", "wounds_per_level = 1")? })
    }

    fn settle_skills(&mut self, book: &Rulebook) -> Result<()> {
        for key in [Key::Skill, Key::SkillCap] {
            let view = View::alone(book, self);
            if !self.sources.iter().any(|source| source.changes(key)) {
                continue;
            }
            let ranks = self.skills.iter().enumerate().map(|(skill, &rank)| {
                let amounts =
                    view.using(Some(skill), Trait::AGILITY).held(key)?.into_iter().map(|held| held.flat);
                Ok(if key == Key::Skill { rank + amounts.sum::<i64>() } else { amounts.fold(rank, i64::min) }
                    .max(0))
            });
            self.skills = ranks.collect::<Result<_>>()?;
        }
        for arm in self.kit.arms_mut() {
            let best = arm.mode(book).skills.iter().min_by_key(|&&skill| -self.skills[skill]);
            arm.skill = best.copied().unwrap_or(arm.skill);
        }
        if let Some(Dice { pool, .. }) = self.block.attack {
            self.skills[self.kit.first.skill] = (pool.rolled - pool.kept).max(1);
        }
        Ok(())
    }

    fn settle(&self, keys: &SheetKeys, book: &Rulebook) -> Result<Fixed> {
        let view = View::alone(book, self);
        let formula = &book.rules.wounds_per_level;
        let wounds_per_level = match keys.wounds_per_level {
            Some(given) => given.0,
            None => view.shifted(formula, Trait::STAMINA, view.total(Key::StaminaForWounds)?)?,
        };
        if !(1..=MOST_WOUNDS_PER_LEVEL).contains(&wounds_per_level) {
            return Err(formula.fault(&format!(
                "gives {wounds_per_level} wounds a level, but must give from 1 to {MOST_WOUNDS_PER_LEVEL}"
            )));
        }
        let levels_taken = view.total(Key::WoundLevelsTaken)?.max(0);
        if levels_taken >= book.rules.plain.defeat_at as i64 {
            return Err(Error::new("`wound_levels_taken` leaves no wounds to fight with").at(&self.place));
        }
        let worn = self.kit.armor.iter().map(|&at| &book.armor[at]);
        let worn = worn
            .map(|armor| armor.encumbrance_mounted.filter(|_| self.mounted).unwrap_or(armor.encumbrance).0);
        Ok(Fixed {
            wounds_per_level,
            starting_wounds: levels_taken * wounds_per_level,
            natural_healing: view.natural_healing()?,
            cannot_die: view.is_on(Key::CannotDie)?,
            fate_points: (self.build.traits.get(Trait::FATE) + view.total(Key::FatePoints)?).max(0),
            never_surprised: view.is_on(Key::NeverSurprised)?,
            armor_encumbrance: if view.is_on(Key::NegatesEncumbrance)? { 0 } else { worn.sum() },
            leads_from_rank: view.total(Key::LeadsFromRank)?,
        })
    }

    fn check_tactics(&self, book: &Rulebook) -> Result<()> {
        let view = View::alone(book, self);
        let limits = self.kit.arms().filter(|arm| !std::ptr::eq(*arm, &self.kit.bare_hands));
        let limit = limits
            .map(|arm| view.holding(arm).raise_limit())
            .try_fold(0, |most, limit| limit.map(|limit| limit.max(most)))?;
        let skill = &book.words.skills[self.kit.first.skill].name;
        let raises = self.tactics.raises.iter().map(|raises| match raises.value {
            Raises::Declared(count) if count > limit => {
                let advice = match limit {
                    0 => format!("the unskilled declare none: give the fighter {skill} skill, or no raises"),
                    _ => format!("the limit is the higher of {skill} skill and Fate; declare {limit} or fewer, or \"best\""),
                };
                Err(Error::new(format!("{} cannot declare {count} raises", self.name)).advise(advice).at(&raises.place))
            }
            _ => Ok(()),
        });
        let rank = self.skills[self.kit.first.skill];
        let aims = self.tactics.aims.iter().map(|rounds| match rounds.0 {
            0 => Ok(()),
            _ if !self.kit.first.mode(book).stats.aims => {
                Err(Error::new("only a bow or a crossbow can be aimed").at(&rounds.place))
            }
            count if count > rank => Err(Error::new(format!("{} cannot aim for {count} rounds", self.name))
                .advise(format!("the limit is the {skill} skill, which is {rank}"))
                .at(&rounds.place)),
            _ => Ok(()),
        });
        let ends = self.tactics.ends.iter().map(|state| match book.states[state.value].end {
            Some(_) => Ok(()),
            None => Err(Error::new("this state cannot be ended early")
                .advise("give the state an `end` roll")
                .at(&state.place)),
        });
        Error::gather(raises.chain(aims).chain(ends))
    }

    pub fn wounds_to_reach(&self, level: DefeatAt) -> i64 {
        level as i64 * self.fixed.wounds_per_level
    }

    /// Everything with effects, whichever weapon is in hand.
    pub fn all_sources(&self) -> impl Iterator<Item = &Source> {
        self.sources.iter().chain(self.kit.arms().flat_map(|arm| &arm.sources))
    }
}

impl StatBlock {
    fn read(keys: &SheetKeys) -> Result<Self> {
        let refuse =
            |place: &Place, cause: &str, advice: &str| Err(Error::new(cause).advise(advice).at(place));
        const FINAL: &str =
            "a stat block gives final figures: keep the figure or the item; to add to an item, use `effects`";
        if let Some(dice) = keys.attack.as_ref().or(keys.damage.as_ref()) {
            if keys.weapon.is_some() || keys.second_weapon.is_some() || keys.sidearm.is_some() {
                return refuse(&dice.place, "this figure would hide the fighter's weapon", FINAL);
            }
            if keys.attack.is_none() || keys.damage.is_none() {
                return refuse(&dice.place, "a stat block needs both `attack` and `damage`", "add the other");
            }
        }
        if let Some(tn) = keys.tn.as_ref().filter(|_| !keys.armor.is_empty() || keys.shield.is_some()) {
            return refuse(&tn.place, "this figure would hide the fighter's armor or shield", FINAL);
        }
        if let Some(part) =
            keys.armor_tn.as_ref().filter(|part| keys.tn.as_ref().is_none_or(|tn| tn.0 < part.0))
        {
            return refuse(
                &part.place,
                "`armor_tn` is a part of `tn`",
                "give a `tn` that is at least as high",
            );
        }
        Ok(Self {
            attack: keys.attack.as_ref().map(|dice| dice.value),
            damage: keys.damage.as_ref().map(|dice| dice.value),
            tn: keys.tn.as_ref().map(|tn| tn.0),
            armor_tn: keys.armor_tn.as_ref().map_or(0, |part| part.0),
            carapace: keys.carapace.as_ref().map_or(0, |carapace| carapace.0),
            soak: keys.soak.map(|soak| soak.0),
            has_wounds: keys.wounds_per_level.is_some(),
        })
    }

    pub fn is_given(&self) -> bool {
        self.attack.is_some()
            || self.tn.is_some()
            || self.soak.is_some()
            || self.carapace > 0
            || self.has_wounds
    }
}
