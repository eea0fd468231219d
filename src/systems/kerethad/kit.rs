//! What a fighter holds, wears and carries, and what it weighs.

use super::{
    containers::{self, Packable, Sort},
    damage::Damage,
    fighter::SheetKeys,
    rulebook::{ARROWS, Missile, Price, Range, Rulebook, Things, UNARMED, Weapon},
    words::{Effect, Location, Reach, Set, Size, Skill, Trait, Word},
};
use crate::{
    error::{Error, Result},
    scenario::{
        Spanned, Within, names,
        provenance::{Provenance, StandIn},
        shelf::Entry,
    },
};

/// The places in [`Kit::arms`].
pub(super) const MAIN: usize = 0;
pub(super) const OFF: usize = 1;
pub(super) const FIST: usize = 2;
pub(super) const SHOT: usize = 3;

const METRES_ON_FOOT: i32 = 6;

/// The value of each is the grades that it adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Burden {
    Unburdened,
    Burdened,
    Overloaded,
}

impl Burden {
    pub const ALL: [Self; 3] = [Self::Unburdened, Self::Burdened, Self::Overloaded];

    pub fn of(things: Things, strength: i32) -> Self {
        Self::ALL[(things.0 / (2 * strength)).min(2) as usize]
    }

    /// Metres in a move on foot.
    pub fn movement(self) -> i32 {
        match self {
            Self::Unburdened => METRES_ON_FOOT,
            Self::Burdened => METRES_ON_FOOT - 2,
            Self::Overloaded => METRES_ON_FOOT / 2,
        }
    }
}

/// Anything to attack or parry with.
#[derive(Clone)]
pub(super) struct Arm {
    pub name: String,
    pub skill: Skill,
    pub damage: Damage,
    pub adds_modifier: bool,
    pub size: Size,
    pub impale_size: Size,
    pub reach: Reach,
    pub effects: Set<Effect>,
    pub traits: Set<Trait>,
    pub is_shield: bool,
    pub armor_points: i32,
    /// 0 for what cannot be dropped or broken.
    pub hit_points: i32,
    /// The arms that it takes.
    pub needs: Set<Location>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Quiver {
    pub range: Range,
    pub load: i32,
    pub clip: i32,
    pub shots: i32,
    /// The hand whose own weapon is the missile.
    pub thrown_from: Option<usize>,
    /// What each shot takes off the load: the weapon itself, if it is thrown.
    pub thrown_weight: Things,
}

/// Something on a sheet, for its account.
pub(super) struct Possession {
    pub name: String,
    pub things: Things,
    pub price: Option<f64>,
}

pub(super) struct Kit {
    /// A place that is not `filled` has a copy of the fist.
    pub arms: [Arm; 4],
    pub filled: [bool; 4],
    pub quiver: Quiver,
    /// The hand that blocks passively, and what it covers.
    pub ward: (usize, Set<Location>),
    pub worn: [i32; 7],
    /// Each at its own weight, as if nothing were packed.
    pub lines: Vec<Possession>,
    pub packable: Vec<Packable>,
    /// What the containers take off.
    pub packed: Vec<Possession>,
    pub things: Things,
    pub burden: Burden,
    pub armor_penalty: i32,
    pub load_penalty: i32,
    pub stand_ins: Vec<StandIn>,
}

fn refuse<T, U>(cause: impl Into<String>, advice: &str, key: &Spanned<U>) -> Result<T> {
    Err(Error::new(cause).advise(advice).at(&key.place))
}

impl Kit {
    /// `more` is added to the weight, and may be under zero.
    pub fn read(keys: &SheetKeys, strength: i32, more: Things, book: &Rulebook) -> Result<Self> {
        let fist = &book.weapons[book.weapons.position(UNARMED).expect("it is built in")];
        let mut kit = Self {
            arms: std::array::from_fn(|_| Arm::melee(fist, Set::NONE, false)),
            filled: [false, false, true, false],
            quiver: Quiver::default(),
            ward: (OFF, Set::NONE),
            worn: [0; 7],
            lines: Vec::new(),
            packable: Vec::new(),
            packed: Vec::new(),
            things: Things(0),
            burden: Burden::Unburdened,
            armor_penalty: 0,
            load_penalty: 0,
            stand_ins: Vec::new(),
        };
        let held = kit.fill_hands(keys, book)?;
        kit.stand_ins.extend(fist.stand_in().filter(|_| !kit.filled[MAIN]));
        kit.fill_quiver(keys, held, book)?;
        kit.set_ward(keys, held)?;
        kit.dress(keys, book)?;
        kit.pack(keys, book)?;
        kit.weigh(strength, more)?;
        Ok(kit)
    }

    fn list<T>(&mut self, entry: &Entry<T>, name: String, things: Things, price: Option<Price>, count: i32) {
        let price = price.map(|price| price.0 * f64::from(count));
        self.lines.push(Possession { name, things: Things(things.0 * count), price });
        self.stand_ins.extend(entry.stand_in());
    }

    fn fill_hands<'a>(&mut self, keys: &SheetKeys, book: &'a Rulebook) -> Result<[Option<&'a Weapon>; 2]> {
        if let (Some(_), Some(second)) = (&keys.shield, &keys.off_hand) {
            return refuse("the off hand already holds a shield", "take off one of the two", second);
        }
        let off = keys.shield.as_ref().map(|name| (name, &book.shields));
        let off = off.or(keys.off_hand.as_ref().map(|name| (name, &book.weapons)));
        let mut held: [Option<&Weapon>; 2] = [None; 2];
        for (hand, given) in [(MAIN, keys.weapon.as_ref().map(|name| (name, &book.weapons))), (OFF, off)] {
            let Some((name, shelf)) = given else { continue };
            let weapon = &shelf[shelf.find(name)?];
            if hand == OFF && (weapon.is_two_handed() || held[MAIN].is_some_and(Weapon::is_two_handed)) {
                let cause = format!("there is no hand left for the {}", weapon.name);
                return refuse(cause, "a two-handed weapon takes both", name);
            }
            if weapon.traits.has(Trait::Mount) && !keys.mounted {
                let cause = format!("the {} must be used from a mount", weapon.name);
                return refuse(cause, "add `mounted = true`", name);
            }
            if weapon.id == UNARMED {
                continue;
            }
            let needs = match hand {
                _ if weapon.is_two_handed() => Location::ARMS,
                MAIN => Set::of([Location::RightArm]),
                _ => Set::of([Location::LeftArm]),
            };
            self.arms[hand] = Arm::melee(weapon, needs, hand == OFF && keys.shield.is_some());
            self.list(weapon, weapon.name.clone(), weapon.weight(), weapon.price, 1);
            (self.filled[hand], held[hand]) = (true, Some(&weapon.item));
        }
        Ok(held)
    }

    fn fill_quiver(&mut self, keys: &SheetKeys, held: [Option<&Weapon>; 2], book: &Rulebook) -> Result<()> {
        let (mut name, mut thrown_from) = (keys.missile.as_ref(), None);
        if let Some(throws) = keys.throws.as_ref().filter(|throws| throws.value) {
            let is_thrown = |&hand: &usize| held[hand].is_some_and(|weapon| weapon.traits.has(Trait::Thrown));
            thrown_from = [OFF, MAIN].into_iter().find(is_thrown);
            let Some(weapon) = thrown_from.and_then(|hand| held[hand]) else {
                return refuse("no weapon in hand has the Thrown trait", "give one, or a `missile`", throws);
            };
            if name.is_some() {
                return refuse("this fighter already has a `missile`", "take off one of the two", throws);
            }
            name = weapon.missile.as_ref();
        }
        if let (None, Some(shots)) = (&keys.missile, &keys.shots) {
            return refuse("there is nothing to shoot with", "add a `missile`", shots);
        }
        let Some(name) = name else { return Ok(()) };
        let missile = &book.missiles[book.missiles.find(name)?];
        let number = |given: Option<i64>| given.unwrap_or(1) as i32;
        let shots = keys.shots.as_ref().map(|shots| shots.0).or(missile.shots.map(|shots| shots.0));
        let shots = if thrown_from.is_some() { 1 } else { number(shots) };
        let (load, clip) = (number(missile.load.map(|load| load.0)), number(missile.clip.map(|clip| clip.0)));
        let thrown_weight = match thrown_from.and_then(|hand| held[hand]) {
            Some(weapon) => weapon.weight(),
            None if missile.shots.is_none() => missile.weight(),
            None => Things(0),
        };
        self.quiver = Quiver { range: missile.range, load, clip, shots, thrown_from, thrown_weight };
        (self.arms[SHOT], self.filled[SHOT]) = (Arm::missile(missile), true);
        match (thrown_from, missile.shots) {
            (Some(hand), _) => {
                self.arms[SHOT].needs = self.arms[hand].needs;
                self.stand_ins.extend(missile.stand_in());
            }
            (None, None) => self.list(missile, missile.name.clone(), missile.weight(), missile.price, shots),
            (None, Some(Within(bundle))) => {
                self.list(missile, missile.name.clone(), missile.weight(), missile.price, 1);
                let count = (shots as u32).div_ceil(bundle as u32) as i32;
                self.lines.push(Possession {
                    name: format!("{shots} shots"),
                    things: Things(2 * count),
                    price: None,
                });
                let good =
                    book.goods.position(missile.ammunition.as_ref().map_or(ARROWS, |name| &name.value));
                self.packable.extend(good.map(|good| Packable {
                    sort: Sort::Shots(good),
                    each: Things(2),
                    count,
                }));
            }
        }
        Ok(())
    }

    fn set_ward(&mut self, keys: &SheetKeys, held: [Option<&Weapon>; 2]) -> Result<()> {
        use Location::*;
        let hand = if held[OFF].is_some() { OFF } else { MAIN };
        let most = held[hand].map_or(0, |item| match item.covers {
            Some(Within(covers)) if item.traits.has(Trait::PassiveBlock) => covers as usize,
            _ => 1,
        });
        let Some(ward) = &keys.ward else {
            let usual = [LeftArm, Chest, Abdomen, Head, LeftLeg, RightLeg, RightArm];
            self.ward = (OFF, Set::of(usual.into_iter().take(if hand == OFF { most } else { 0 })));
            return Ok(());
        };
        let count = ward.iter().count();
        if count > most {
            let cause = format!("this lists {count} locations, and what is held covers {most}");
            return refuse(cause, "list fewer, or hold a larger shield", ward);
        }
        // The body is a tree, so its joined parts have one joint fewer than they have locations.
        let joints: usize = ward.iter().map(|each| (each.adjoining() & ward.value).iter().count()).sum();
        if joints / 2 + 1 < count {
            let advice = "the head, arms and abdomen adjoin the chest, and the legs adjoin the abdomen";
            return refuse("these locations do not adjoin", advice, ward);
        }
        self.ward = (hand, ward.value);
        Ok(())
    }

    fn dress(&mut self, keys: &SheetKeys, book: &Rulebook) -> Result<()> {
        let (mut pieces, mut tenths) = (indexmap::IndexMap::<usize, Set<Location>>::new(), 0);
        for (&location, name) in Location::ALL.iter().zip(&keys.armor.0) {
            let Some(at) = name.as_ref().map(|name| book.armor.find(name)).transpose()? else { continue };
            pieces.entry(at).or_default().add(location);
            self.worn[location as usize] = book.armor[at].armor_points.0 as i32;
            tenths += book.armor[at].penalty.0;
        }
        self.armor_penalty = (tenths + 9) / 10;
        for (at, covered) in pieces {
            let armor = &book.armor[at];
            let is_guessed = armor.built_in && armor.stand_in().is_some();
            self.stand_ins.extend(
                Provenance::Placeholder.stand_in("armor's penalty and rigidity").filter(|_| is_guessed),
            );
            let place = if covered == Location::BODY { "full suit".into() } else { covered.names() };
            let things = if keys.armor_trained.unwrap_or(true) { Things(0) } else { armor.things };
            self.list(
                armor,
                format!("{} ({place})", armor.name),
                things,
                armor.price,
                covered.iter().count() as i32,
            );
        }
        Ok(())
    }

    fn pack(&mut self, keys: &SheetKeys, book: &Rulebook) -> Result<()> {
        let carried = |name: &str| format!("{name} (carried)");
        for name in &keys.carries {
            let mut sort = Sort::Other;
            let melee = [&book.weapons, &book.shields].map(|shelf| shelf.position(name).map(|at| &shelf[at]));
            if let Some(item) = melee[0].or(melee[1]) {
                self.list(item, carried(&item.name), item.weight(), item.price, 1);
            } else if let Some(item) = book.missiles.position(name).map(|at| &book.missiles[at]) {
                self.list(item, carried(&item.name), item.weight(), item.price, 1);
            } else if let Some(item) = book.armor.position(name).map(|at| &book.armor[at]) {
                self.list(item, carried(&item.name), item.things, item.price, 7);
            } else if let Some(at) = book.goods.position(name) {
                let item = &book.goods[at];
                sort = Sort::Good(at);
                let Some(things) = item.things else {
                    return refuse(format!("`{}` has no weight", item.id), "give its entry `things`", name);
                };
                self.list(item, item.name.clone(), things, item.price, 1);
            } else {
                let arms = book.weapons.ids().chain(book.shields.ids()).chain(book.missiles.ids());
                let known = book.goods.ids().chain(book.armor.ids()).chain(arms);
                return Err(names::unknown("item", name, known).at(&name.place));
            }
            self.packable.extend(self.lines.last().map(|line| Packable {
                sort,
                each: line.things,
                count: 1,
            }));
        }
        let coins = keys.coins.0 as i32;
        let loose = [
            (coins > 0, format!("{coins} coins"), Things(coins / 50)),
            (keys.things.0 > 0, "other things".into(), keys.things),
        ];
        let loose = loose.into_iter().filter(|(is_there, ..)| *is_there);
        self.lines.extend(loose.map(|(_, name, things)| Possession { name, things, price: None }));
        self.packable.push(Packable { sort: Sort::Other, each: Things(1), count: coins / 50 });
        self.packed = containers::pack(&self.packable, book);
        Ok(())
    }

    fn weigh(&mut self, strength: i32, more: Things) -> Result<()> {
        let halves = self.lines.iter().chain(&self.packed).map(|line| i64::from(line.things.0));
        self.things = Things((halves.sum::<i64>() + i64::from(more.0)).try_into().unwrap_or(i32::MAX));
        let (halves, easy) = (self.things.0, 2 * strength);
        if halves > 3 * easy {
            let cause = format!("{} Things are more than STR {strength} can carry", self.things);
            return Err(Error::new(cause).advise(format!("carry at most {}", 3 * strength)));
        }
        self.burden = Burden::of(self.things, strength);
        self.load_penalty = ((halves - easy).max(0) + 1) / 2;
        Ok(())
    }
}

impl Arm {
    /// In notation.
    pub fn damage_with(&self, modifier: &Damage) -> String {
        match self.adds_modifier && !modifier.dice().is_empty() {
            true => format!("{}+{modifier}", self.damage).replace("+-", "-"),
            false => self.damage.to_string(),
        }
    }

    fn melee(weapon: &Entry<Weapon>, needs: Set<Location>, is_shield: bool) -> Self {
        Self {
            name: weapon.name.clone(),
            skill: if weapon.natural { Skill::Unarmed } else { Skill::CombatStyle },
            damage: weapon.damage,
            adds_modifier: true,
            size: weapon.size,
            impale_size: weapon.size,
            reach: weapon.reach,
            effects: weapon.special_effects,
            traits: weapon.traits,
            is_shield,
            armor_points: weapon.armor_points.unwrap_or_default().0 as i32,
            hit_points: weapon.hit_points.unwrap_or_default().0 as i32,
            needs,
        }
    }

    fn missile(missile: &Entry<Missile>) -> Self {
        Self {
            name: missile.name.clone(),
            skill: Skill::CombatStyle,
            damage: missile.damage,
            adds_modifier: missile.damage_modifier,
            size: missile.force,
            impale_size: missile.impale_size.unwrap_or(Size::Small),
            reach: Reach::Touch,
            effects: missile.special_effects,
            traits: Set::NONE,
            is_shield: false,
            armor_points: missile.armor_points.unwrap_or_default().0 as i32,
            hit_points: missile.hit_points.unwrap_or_default().0 as i32,
            needs: if missile.hands == Some(Within(2)) {
                Location::ARMS
            } else {
                Set::of([Location::RightArm])
            },
        }
    }
}
