//! What there is to choose. All of it is read from the rulebook, so a scenario's own entries are searched too.

use indexmap::IndexSet;

use crate::{
    error::Result,
    scenario::{Node, Spanned, Value, shelf::Shelf},
    systems::{
        sx3::{
            build::Build,
            character::Chooses,
            effect::{Amount, Effect, Key},
            items::{ItemKind, Mode},
            points::{MOST_RANKS_BOUGHT, TRAIT_COST},
            rulebook::Rulebook,
            sheet::SheetKeys,
            traits::{Trait, Traits},
            words::Word,
        },
        workshop::{Choice, Role, Slot},
    },
};

const HIGHEST_TRAIT: i64 = 10;
/// About how many Traits a fighter shares the points among.
const TRAITS_RAISED: i64 = 6;
/// The most sets of upgrades for one item. The smaller sets come first.
const MOST_SETS: usize = 200;

/// What one choice does to a sheet.
#[derive(Clone)]
pub(super) enum Pick {
    Nothing,
    Class(usize),
    Race(usize),
    Rank(i64),
    Traits(Vec<(Trait, i64)>),
    /// In a skill, or with none in the weapon's.
    Trained(Option<usize>, Training),
    /// A skill whose rank is fixed.
    Skill(usize, i64),
    /// With its level.
    Advantage(usize, usize),
    /// With its mode.
    Weapon(usize, usize),
    Ammunition(usize),
    Armor(usize),
    Shield(usize),
    /// For the item of the slot before.
    Upgrades(Vec<usize>),
    FullAttack,
}

#[derive(Clone, Copy)]
pub(super) enum Training {
    /// Ranks beyond those that the class gives, which is how a new character's are capped.
    By(i64),
    /// The rank reached, which is how an experienced character's are.
    To(i64),
}

impl Training {
    pub fn rank(self, given: i64) -> i64 {
        match self {
            Self::By(ranks) => given + ranks,
            Self::To(rank) => given.max(rank),
        }
    }
}

struct SlotList<'a> {
    book: &'a Rulebook,
    keys: &'a SheetKeys,
    fixed: Node,
    slots: Vec<Slot>,
    picks: Vec<Vec<Pick>>,
}

/// The slots, what their choices do, and what remains of `fixed` to be laid over every sheet.
pub(super) fn lay_out(
    book: &Rulebook,
    keys: &SheetKeys,
    fixed: Node,
) -> Result<(Vec<Slot>, Vec<Vec<Pick>>, Node)> {
    let mut list = SlotList { book, keys, fixed, slots: Vec::new(), picks: Vec::new() };
    let race = list.kin()?;
    let rank = keys.rank.as_ref().map_or(book.rules.plain.rank(), |rank| rank.0);
    if rank > 1 {
        list.add(Role::Plain, None, [Pick::Rank(rank)]);
    }
    list.traits(race)?;
    list.skills()?;
    list.advantages(race);
    list.weapon()?;
    list.protection()?;
    if keys.posture.is_none() && keys.tactics.is_none() {
        list.add(Role::Plain, None, [Pick::Nothing, Pick::FullAttack]);
    }
    Ok((list.slots, list.picks, list.fixed))
}

/// The places on a shelf: all, or only that of a fixed name.
fn among<T>(shelf: &Shelf<T>, name: Option<&Spanned<String>>) -> Result<Vec<usize>> {
    name.map_or_else(|| Ok((0..shelf.entries().len()).collect()), |name| Ok(vec![shelf.find(name)?]))
}

fn matters(effects: &[Effect]) -> bool {
    effects.iter().any(Effect::bears_on_a_fight)
}

/// Whether a rule, a class or an advantage reads this skill in a fight, as a house rule may.
fn is_in_a_formula(skill: usize, book: &Rulebook) -> bool {
    let effects = (book.modifiers.entries().iter().flat_map(|each| each.effects.iter()))
        .chain(book.classes.entries().iter().flat_map(|each| each.keys.effects.iter()))
        .chain(book.advantages.entries().iter().flat_map(|each| each.keys.effects.iter()))
        .filter(|effect| effect.bears_on_a_fight());
    // Riding counts only for those who are mounted.
    book.words.skills[skill].id != "riding"
        && (effects.flat_map(|effect| effect.amounts().chain(&effect.when)))
            .chain(book.rules.formulas())
            .chain([&book.rules.wounds_per_level])
            .any(|formula| formula.mentions(|name| matches!(name.word, Word::Skill(it) if it == skill)))
}

impl SlotList<'_> {
    fn add(&mut self, role: Role, priced_by: Option<usize>, picks: impl IntoIterator<Item = Pick>) -> usize {
        let picks = Vec::from_iter(picks);
        let choice = |pick: &Pick| match pick {
            Pick::Class(at) => {
                let class = &self.book.classes[*at];
                let unplayed = (!class.casts.is_empty()).then_some("spells");
                let mut changes = class.keys.effects.iter().flat_map(|effect| &effect.changes);
                let starts_timed_state = changes.any(|(_, amount)| matches!(amount, Amount::State(_)));
                Choice { name: class.name.clone(), unplayed, starts_timed_state, ..Choice::default() }
            }
            Pick::Trained(_, Training::To(rank)) => Choice { ranks: vec![*rank], ..Choice::default() },
            Pick::Traits(ranks) => {
                Choice { ranks: ranks.iter().map(|each| each.1).collect(), ..Choice::default() }
            }
            Pick::Upgrades(set) if set.len() > 1 => {
                let alone = |&one: &usize| {
                    picks.iter().position(|pick| matches!(pick, Pick::Upgrades(set) if *set == [one]))
                };
                Choice { made_of: set.iter().filter_map(alone).collect(), ..Choice::default() }
            }
            _ => Choice::default(),
        };
        // A fair fighter shows what each choice is worth better than one who loses whatever is chosen.
        let rules = &self.book.rules.plain;
        let fair_trait =
            (Traits::USUAL + rules.points() / (TRAITS_RAISED * TRAIT_COST)).clamp(3, HIGHEST_TRAIT);
        let fair_skill = MOST_RANKS_BOUGHT + rules.experience_points.0 / 4;
        let middling = |pick: &Pick| match pick {
            Pick::Traits(ranks) => {
                ranks.iter().filter(|&&(which, rank)| which != Trait::FATE && rank == fair_trait).count()
                    as i64
            }
            Pick::Trained(_, Training::By(ranks)) => *ranks,
            Pick::Trained(_, Training::To(rank)) => -(rank - fair_skill).abs(),
            Pick::Weapon(at, mode) => {
                let stats = &self.book.weapons[*at].modes[*mode].stats;
                let is_plain = !stats.is_two_handed() && stats.range.is_none();
                i64::from(is_plain) * (stats.damage.pool.rolled + 3 * stats.damage.pool.kept)
            }
            _ => 0,
        };
        let start = (0..picks.len()).min_by_key(|&at| -middling(&picks[at])).unwrap_or(0);
        self.slots.push(Slot { choices: picks.iter().map(choice).collect(), start, role, priced_by });
        self.picks.push(picks);
        self.slots.len() - 1
    }

    /// Adds the class and the race, and gives the race's slot.
    fn kin(&mut self) -> Result<usize> {
        let book = self.book;
        self.add(
            Role::Class,
            None,
            among(&book.classes, self.keys.class.as_ref())?.into_iter().map(Pick::Class),
        );
        let role = if book.races.entries().iter().any(|race| matters(&race.effects)) {
            Role::Plain
        } else {
            Role::Means
        };
        Ok(self.add(role, None, among(&book.races, self.keys.race.as_ref())?.into_iter().map(Pick::Race)))
    }

    /// The two Traits of a Ring are one slot, since it takes both to raise it.
    fn traits(&mut self, race: usize) -> Result<()> {
        let given = Build::read_traits(self.keys)?;
        let ranks = |which: Trait| match self.keys.traits.keys().any(|name| Trait::named(name) == Some(which))
        {
            true => given.get(which)..=given.get(which),
            false => Traits::USUAL..=HIGHEST_TRAIT,
        };
        for ring in Vec::from_iter(Trait::all()).chunks(2) {
            let sets = ring.iter().fold(vec![Vec::new()], |sets, &which| {
                let with = |set: Vec<_>| ranks(which).map(move |rank| [&set[..], &[(which, rank)]].concat());
                sets.into_iter().flat_map(with).collect()
            });
            self.add(Role::Plain, Some(race), sets.into_iter().map(Pick::Traits));
        }
        Ok(())
    }

    fn skills(&mut self) -> Result<()> {
        let (book, skills) = (self.book, &self.book.words.skills);
        let named = [Some("defense"), self.keys.mounted.then_some("riding")];
        let mut useful =
            IndexSet::<_>::from_iter(named.into_iter().flatten().filter_map(|id| skills.position(id)));
        useful.extend((0..skills.entries().len()).filter(|&skill| is_in_a_formula(skill, book)));
        useful.insert(book.core.quickshot);
        useful.extend(self.keys.sheathed.then_some(book.core.quickdraw));
        let rules = &book.rules.plain;
        let trainings = match rules.experience_points.0 > 0 && rules.highest_skill.0 > MOST_RANKS_BOUGHT {
            true => Vec::from_iter((0..=rules.highest_skill.0).map(Training::To)),
            false => Vec::from_iter((0..=MOST_RANKS_BOUGHT).map(Training::By)),
        };
        for skill in useful.into_iter().map(Some).chain([None]) {
            self.add(Role::Plain, None, trainings.iter().map(|&training| Pick::Trained(skill, training)));
        }
        for (name, rank) in &self.keys.skills {
            self.add(Role::Plain, None, [Pick::Skill(skills.find(name)?, rank.0)]);
        }
        self.fixed.remove("skills");
        Ok(())
    }

    fn advantages(&mut self, race: usize) {
        if self.fixed.get("advantages").is_some() {
            return;
        }
        for (at, advantage) in self.book.advantages.entries().iter().enumerate() {
            let keys = &advantage.keys;
            let role = if matters(&keys.effects) { Role::Plain } else { Role::Means };
            let pays = keys.effects.iter().any(|effect| effect.amount(Key::Gold).is_some());
            // One that has no cost is not for sale, and a grudge would only be against the gauntlet.
            if (role == Role::Plain || pays) && !keys.cost.is_empty() && keys.chooses != Some(Chooses::Foe) {
                let levels = (1..=keys.cost.len()).map(|level| Pick::Advantage(at, level));
                self.add(role, Some(race), [Pick::Nothing].into_iter().chain(levels));
            }
        }
    }

    fn weapon(&mut self) -> Result<()> {
        let (book, held) = (self.book, self.keys.weapon.as_ref());
        let mode = self.keys.mode.as_ref().or(held.and_then(|held| held.mode.as_ref()));
        let lasts = |mode: &Mode| mode.stats.shots.is_none() && mode.stats.reload.is_none();
        let mut arms = Vec::new();
        for at in among(&book.weapons, held.map(|held| &held.name))? {
            let weapon = &book.weapons[at];
            match mode.map(|mode| weapon.mode(mode)) {
                Some(Err(error)) if held.is_some() => return Err(error),
                Some(found) => arms.extend(found.map(|mode| (at, mode))),
                None => {
                    let is_offered =
                        |&mode: &usize| lasts(&weapon.modes[mode]) || held.is_some() && mode == 0;
                    arms.extend((0..weapon.modes.len()).filter(is_offered).map(|mode| (at, mode)));
                }
            }
        }
        if let Some(mode) = mode.filter(|_| arms.is_empty()) {
            book.weapons[book.core.unarmed].mode(mode)?;
        }
        self.fixed.remove("mode");
        let shoots = arms.iter().any(|&(at, mode)| book.weapons[at].modes[mode].ammunition.is_some());
        let slot = self.add(Role::Style, None, arms.into_iter().map(|(at, mode)| Pick::Weapon(at, mode)));
        self.upgrades("weapon", ItemKind::Weapon, slot);
        if shoots && self.keys.ammunition.is_none() {
            self.add(Role::Plain, None, (0..book.ammunition.entries().len()).map(Pick::Ammunition));
        }
        Ok(())
    }

    fn protection(&mut self) -> Result<()> {
        let book = self.book;
        let mut places: Vec<Vec<Pick>> = Vec::new();
        match &self.keys.armor[..] {
            [suit] if self.is_bare_name("armor") => {
                places.push(vec![Pick::Armor(book.armor.find(&suit.name)?)])
            }
            _ if self.fixed.get("armor").is_some() => {}
            _ => {
                let pieces = || book.armor.entries().iter().enumerate();
                for place in IndexSet::<_>::from_iter(pieces().map(|(_, piece)| &piece.slot)) {
                    let fitting =
                        pieces().filter(|(_, piece)| piece.slot == *place).map(|(at, _)| Pick::Armor(at));
                    places.push([Pick::Nothing].into_iter().chain(fitting).collect());
                }
            }
        }
        for picks in places {
            let slot = self.add(Role::Plain, None, picks);
            self.upgrades("armor", ItemKind::Armor, slot);
        }
        let held = self.keys.shield.as_ref().map(|held| &held.name);
        if held.is_some_and(|name| name.eq_ignore_ascii_case("none")) {
            self.fixed.remove("shield");
            return Ok(());
        }
        let shields = among(&book.shields, held)?.into_iter().map(Pick::Shield);
        let slot =
            self.add(Role::Plain, None, held.is_none().then_some(Pick::Nothing).into_iter().chain(shields));
        self.upgrades("shield", ItemKind::Shield, slot);
        Ok(())
    }

    fn is_bare_name(&self, key: &str) -> bool {
        self.fixed.get(key).is_some_and(|node| matches!(node.value, Value::Text(_)))
    }

    /// An item that is fixed by its name alone can still be upgraded. One that is written out stays as it is.
    fn upgrades(&mut self, key: &str, kind: ItemKind, item: usize) {
        if self.is_bare_name(key) {
            self.fixed.remove(key);
        } else if self.fixed.get(key).is_some() {
            return;
        }
        let upgrades = &self.book.upgrades;
        let for_sale = self.book.qualities.entries().iter().filter(|quality| quality.price_times.is_some());
        let most = for_sale.map(|quality| quality.upgrade_points.0).max().unwrap_or(0);
        let is_offered = |&at: &usize| {
            let upgrade = &upgrades[at];
            upgrade.points.0 > 0
                && matters(&upgrade.effects)
                && upgrade.fits.as_ref().is_none_or(|fits| fits.contains(&kind))
        };
        let (mut sets, mut next) = (vec![Vec::new()], 0);
        while let Some(set) = sets.get(next).filter(|_| sets.len() < MOST_SETS).cloned() {
            let later = (set.last().map_or(0, |last| last + 1)..upgrades.entries().len()).filter(is_offered);
            let larger = later.map(|at| [&set[..], &[at]].concat());
            sets.extend(
                larger.filter(|set| set.iter().map(|&at| upgrades[at].points.0).sum::<i64>() <= most),
            );
            next += 1;
        }
        self.add(Role::Plain, Some(item), sets.into_iter().map(Pick::Upgrades));
    }
}
