//! Choices, written out as a sheet.

use indexmap::IndexMap;

use super::slots::{Pick, Training};
use crate::{
    error::Place,
    scenario::{Node, Value, shelf::Entry},
    systems::{
        sx3::{
            items::Mode,
            rulebook::Rulebook,
            traits::{Trait, Traits},
        },
        workshop::Build,
    },
};

pub(super) struct SheetBuilder<'a> {
    book: &'a Rulebook,
    place: &'a Place,
    keys: IndexMap<String, Node>,
    features: Vec<String>,
    class: usize,
    traits: Traits,
    /// Each skill, or with none the weapon's.
    trained: Vec<(Option<usize>, Training)>,
    fixed_skills: Vec<(usize, i64)>,
    advantages: Vec<Node>,
    mode: &'a Mode,
    /// Each with the key that it goes under.
    items: Vec<(&'static str, Node)>,
    /// The name of the last item, if the slot before gave one.
    in_hand: Option<&'a str>,
}

impl<'a> SheetBuilder<'a> {
    pub fn new(book: &'a Rulebook, place: &'a Place) -> Self {
        Self {
            book,
            place,
            keys: IndexMap::new(),
            features: Vec::new(),
            class: 0,
            traits: Traits::usual(),
            trained: Vec::new(),
            fixed_skills: Vec::new(),
            advantages: Vec::new(),
            mode: &book.weapons[book.core.unarmed].modes[0],
            items: Vec::new(),
            in_hand: None,
        }
    }

    pub fn take(&mut self, pick: &Pick) {
        let (book, in_hand) = (self.book, self.in_hand.take());
        match *pick {
            Pick::Class(at) => {
                self.class = at;
                self.name("class", &book.classes[at]);
            }
            Pick::Race(at) => self.name("race", &book.races[at]),
            Pick::Traits(ref ranks) => ranks.iter().for_each(|&(which, rank)| self.set_trait(which, rank)),
            Pick::Rank(rank) => {
                self.keys.insert("rank".into(), self.node(Value::Integer(rank)));
                self.features.push(format!("Rank {rank}"));
            }
            Pick::Trained(skill, training) => self.trained.push((skill, training)),
            Pick::Skill(skill, rank) => self.fixed_skills.push((skill, rank)),
            Pick::Advantage(at, level) => self.advantage(at, level),
            Pick::Weapon(at, mode) => self.weapon(at, mode),
            Pick::Ammunition(at) if self.mode.ammunition.is_some() => {
                self.name("ammunition", &book.ammunition[at])
            }
            Pick::Armor(at) => self.item("armor", &book.armor[at]),
            Pick::Shield(at) if book.shields[at].straps || !self.mode.stats.is_two_handed() => {
                self.item("shield", &book.shields[at]);
            }
            Pick::Upgrades(ref set) => {
                in_hand.filter(|_| !set.is_empty()).into_iter().for_each(|item| self.upgrade(item, set))
            }
            Pick::FullAttack => {
                self.keys.insert("posture".into(), self.text("full-attack"));
                self.features.push("Full Attack".into());
            }
            Pick::Nothing | Pick::Ammunition(_) | Pick::Shield(_) => {}
        }
    }

    fn node(&self, value: Value) -> Node {
        Node::new(value, self.place)
    }

    fn text(&self, text: &str) -> Node {
        self.node(Value::Text(text.into()))
    }

    fn table<'k>(&self, keys: impl IntoIterator<Item = (&'k str, Node)>) -> Node {
        self.node(Value::Table(keys.into_iter().map(|(key, node)| (key.into(), node)).collect()))
    }

    fn name<T>(&mut self, key: &str, entry: &Entry<T>) {
        self.keys.insert(key.into(), self.text(&entry.id));
        self.features.push(entry.name.clone());
    }

    fn set_trait(&mut self, which: Trait, rank: i64) {
        self.traits = self.traits.shifted(which, rank - self.traits.get(which));
    }

    fn advantage(&mut self, at: usize, level: usize) {
        let advantage = &self.book.advantages[at];
        let name = self.text(&advantage.id);
        self.advantages.push(match level {
            1 => name,
            _ => self.table([("name", name), ("level", self.node(Value::Integer(level as i64)))]),
        });
        let has_levels = advantage.keys.cost.len() > 1;
        self.features.push(if has_levels {
            format!("{} {level}", advantage.name)
        } else {
            advantage.name.clone()
        });
    }

    fn weapon(&mut self, at: usize, mode: usize) {
        let weapon = &self.book.weapons[at];
        self.mode = &weapon.modes[mode];
        self.item("weapon", weapon);
        if mode > 0 {
            self.items.insert(0, ("mode", self.text(&self.mode.name)));
        }
        if at == self.book.core.unarmed {
            self.in_hand = None;
        }
        let stats = &self.mode.stats;
        for (least, which) in [(stats.min_strength, Trait::STRENGTH), (stats.min_stamina, Trait::STAMINA)] {
            if let Some(least) = least.filter(|least| least.0 > self.traits.get(which)) {
                self.set_trait(which, least.0);
            }
        }
    }

    fn item<T>(&mut self, key: &'static str, entry: &'a Entry<T>) {
        self.items.push((key, self.text(&entry.id)));
        self.features.push(entry.name.clone());
        self.in_hand = Some(&entry.name);
    }

    /// Makes the last item of the cheapest quality that allows these.
    fn upgrade(&mut self, item: &str, set: &[usize]) {
        let upgrades = || set.iter().map(|&at| &self.book.upgrades[at]);
        let points: i64 = upgrades().map(|upgrade| upgrade.points.0).sum();
        let enough =
            self.book.qualities.entries().iter().filter(|quality| quality.upgrade_points.0 >= points);
        let priced = enough.filter_map(|quality| Some((quality.price_times.as_ref()?.value, quality)));
        let cheapest = priced.min_by(|one, other| one.0.total_cmp(&other.0));
        let Some(((_, quality), (key, name))) = cheapest.zip(self.items.pop()) else { return };
        let ids = self.node(Value::List(upgrades().map(|upgrade| self.text(&upgrade.id)).collect()));
        let features = Vec::from_iter(upgrades().map(|upgrade| format!("{} {item}", upgrade.name)));
        self.items.push((
            key,
            self.table([("name", name), ("quality", self.text(&quality.id)), ("upgrades", ids)]),
        ));
        self.features.extend(features);
    }

    pub fn finish(mut self) -> Build {
        let (book, skills) = (self.book, &self.book.words.skills);
        let traits = Trait::all().map(|which| (which.id(), which.name(), self.traits.get(which)));
        let traits = Vec::from_iter(traits.filter(|&(.., rank)| rank != Traits::USUAL));
        self.ranks("traits", traits);

        let given = |skill| {
            book.classes[self.class].skills.iter().filter(|grant| grant.contains(&skill)).count() as i64
        };
        let wielded = self.mode.skills.iter().copied().min_by_key(|&skill| -given(skill));
        let is_of_use = |skill| skill != book.core.quickshot || self.mode.ammunition.is_some();
        let trained = self.trained.iter().rev().filter_map(|&(skill, training)| {
            let skill = skill.or(wielded).filter(|&skill| is_of_use(skill))?;
            Some((skill, training.rank(given(skill))))
        });
        let ranks = trained.chain(self.fixed_skills.clone());
        let ranks = IndexMap::<_, _>::from_iter(ranks).into_iter().filter(|&(_, rank)| rank > 0);
        self.ranks(
            "skills",
            ranks.map(|(at, rank)| (&*skills[at].id, skills[at].name.clone(), rank)).collect(),
        );

        for key in ["weapon", "mode", "armor", "shield"] {
            let mut items =
                Vec::from_iter(self.items.extract_if(.., |item| item.0 == key).map(|item| item.1));
            let node = if items.len() > 1 { Some(self.node(Value::List(items))) } else { items.pop() };
            self.keys.extend(node.map(|node| (key.to_owned(), node)));
        }
        if !self.advantages.is_empty() {
            let list = Value::List(std::mem::take(&mut self.advantages));
            self.keys.insert("advantages".into(), self.node(list));
        }
        let posture = self.keys.shift_remove_entry("posture");
        self.keys.extend(posture);
        self.keys.insert("raises".into(), self.text("best"));
        Build { sheet: Node::new(Value::Table(self.keys), self.place), features: self.features }
    }

    /// Writes a table of ranks, each given as an id, a name and a rank.
    fn ranks(&mut self, key: &str, ranks: Vec<(&str, String, i64)>) {
        if !ranks.is_empty() {
            let table = self.table(ranks.iter().map(|&(id, _, rank)| (id, self.node(Value::Integer(rank)))));
            self.keys.insert(key.into(), table);
        }
        self.features.extend(ranks.iter().map(|(_, name, rank)| format!("{name} {rank}")));
    }
}
