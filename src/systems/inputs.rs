//! Which parts of a scenario a fight depends on, so that work is not spent on gear that nobody in it carries.
//!
//! A rulebook may list thousands of items, and a duel uses half a dozen. A fight's *fingerprint* covers its sheets, the gear
//! that they name, and everything in the scenario that is not gear. Change the mace's damage, and a duel of sword against
//! spear keeps its fingerprint; change `rules.soak`, or add an item, and every fight gets a new one.

use std::{
    collections::{BTreeSet, HashMap},
    hash::{Hash, Hasher},
};

use super::{
    Scenario, Setup,
    day::{Contest, StepSetup},
    scenario::game_of,
};
use crate::{
    engine::fingerprint::{Fingerprint, Fingerprinter},
    error::Result,
    scenario::{Node, Value, misspelt, names::fold, shelf::Shelf},
};

/// What a fighter without a weapon uses, in every game.
const UNARMED: &str = "unarmed";

/// An entry of a rulebook that bears on a fight only if a sheet, a rule or other such gear has its name as a value.
pub(crate) struct Gear<'a> {
    section: &'static str,
    /// Its id, and then its other names.
    names: Vec<&'a str>,
    /// With `like` worked in.
    node: &'a Node,
    built_in: bool,
}

impl<T> Shelf<T> {
    pub(super) fn gear(&self) -> Vec<Gear<'_>> {
        Vec::from_iter(self.entries().iter().map(|entry| Gear {
            section: self.section,
            names:
                [&entry.id, &entry.name].into_iter().chain(&entry.also_called).map(|name| &**name).collect(),
            node: &entry.node,
            built_in: entry.built_in,
        }))
    }
}

/// A scenario, digested so that a fingerprint takes time in proportion to its own fight.
pub(crate) struct Inputs {
    /// Of all that every fight depends on.
    shared: Fingerprint,
    by_name: HashMap<String, Vec<usize>>,
    /// For each piece of gear: the fingerprint of its keys but the price, and the gear that they name.
    gear: Vec<(Fingerprint, Vec<usize>)>,
}

impl Inputs {
    pub fn of(scenario: &Scenario) -> Result<Self> {
        let all = scenario.system().shop().gear();
        let mut inputs = Self { shared: Fingerprint::default(), by_name: HashMap::new(), gear: Vec::new() };
        let mut shared = Fingerprinter::default();
        for (at, gear) in all.iter().enumerate() {
            // One item's name can hide another's, so all names count in every fight.
            (gear.section, &gear.names).hash(&mut shared);
            for name in BTreeSet::from_iter(gear.names.iter().map(|name| fold(name))) {
                inputs.by_name.entry(name).or_default().push(at);
            }
        }
        for gear in &all {
            let (mut own, mut named) = (Fingerprinter::default(), Vec::new());
            for (key, node) in gear.node.table()?.iter().filter(|(key, _)| *key != "price") {
                key.hash(&mut own);
                inputs.read(node, &mut own, &mut named);
            }
            inputs.gear.push((own.fingerprint(), named));
        }
        let mut in_every_fight = inputs.by_name.get(UNARMED).cloned().unwrap_or_default();
        let (root, gear_sections) =
            (scenario.root(), BTreeSet::from_iter(all.iter().map(|gear| gear.section)));
        let rulebook = game_of(root)?.sections.concat();
        for (key, node) in root.table()?.iter().filter(|(key, _)| !gear_sections.contains(key.as_str())) {
            let mut named = Vec::new();
            key.hash(&mut shared);
            inputs.read(node, &mut shared, &mut named);
            // What the scenario's fighters carry counts only when they fight.
            if rulebook.contains(&key.as_str()) {
                in_every_fight.extend(named);
            }
        }
        inputs.shared = inputs.with_gear(shared, in_every_fight);
        Ok(inputs)
    }

    /// Contests with one fingerprint play alike, even in different scenarios.
    pub fn fingerprint(&self, contest: &Contest) -> Fingerprint {
        let (mut hasher, mut named) = (Fingerprinter::default(), Vec::new());
        (self.shared, matches!(contest, Contest::Day(_))).hash(&mut hasher);
        let mut fight = |Setup { sides, distance, targeting }: &Setup, hasher: &mut Fingerprinter| {
            (distance, targeting.map(|way| way.map(|way| way as u8))).hash(hasher);
            for side in sides {
                side.len().hash(hasher);
                for member in side {
                    (&member.sheet.name, member.count, member.surprised).hash(hasher);
                    self.read(&member.sheet.node, hasher, &mut named);
                }
            }
        };
        match contest {
            Contest::Fight(setup) => fight(setup, &mut hasher),
            Contest::Day(day) => day.steps.iter().for_each(|step| {
                std::mem::discriminant(step).hash(&mut hasher);
                match step {
                    StepSetup::Fight(setup) => fight(setup, &mut hasher),
                    StepSetup::Rest(rest) => rest.kind.hash(&mut hasher),
                }
            }),
        }
        self.with_gear(hasher, named)
    }

    /// Hashes a value, and adds the gear that any text in it names.
    fn read(&self, node: &Node, hasher: &mut impl Hasher, named: &mut Vec<usize>) {
        std::mem::discriminant(&node.value).hash(hasher);
        match &node.value {
            Value::Text(text) => {
                text.hash(hasher);
                named.extend(self.by_name.get(&fold(text)).into_iter().flatten());
            }
            Value::Integer(number) => number.hash(hasher),
            Value::Float(number) => number.to_bits().hash(hasher),
            Value::Switch(switch) => switch.hash(hasher),
            Value::List(items) => {
                items.len().hash(hasher);
                items.iter().for_each(|item| self.read(item, hasher, named));
            }
            Value::Table(table) => {
                table.len().hash(hasher);
                for (key, node) in table {
                    key.hash(hasher);
                    self.read(node, hasher, named);
                }
            }
        }
    }

    /// Finishes a fingerprint with this gear, and all that it names in turn.
    fn with_gear(&self, mut hasher: Fingerprinter, mut waiting: Vec<usize>) -> Fingerprint {
        let mut seen = BTreeSet::new();
        while let Some(at) = waiting.pop() {
            if seen.insert(at) {
                (at, self.gear[at].0).hash(&mut hasher);
                waiting.extend(&self.gear[at].1);
            }
        }
        hasher.fingerprint()
    }
}

impl Scenario {
    /// For a contest whose result is known already, and which therefore is not prepared.
    pub(crate) fn note_stand_ins_of(&self, contest: &Contest) -> Result<()> {
        match contest {
            Contest::Fight(setup) => self.note_stand_ins(setup),
            Contest::Day(day) => day.steps.iter().try_for_each(|step| match step {
                StepSetup::Fight(setup) => self.note_stand_ins(setup),
                StepSetup::Rest(_) => Ok(()),
            }),
        }
    }

    /// Its keys, less the gear of its own that neither they nor `also` mention by any word.
    pub(crate) fn without_idle_gear(&self, also: &Node) -> Node {
        let root = self.root().clone();
        let mut idle = self.system().shop().gear();
        idle.retain(|gear| !gear.built_in && gear.names.iter().all(|name| fold(name) != UNARMED));
        let mut words = misspelt::mentions(also);
        words.extend(misspelt::mentions(&without(root.clone(), &idle)));
        loop {
            let is_mentioned = |gear: &mut Gear| gear.names.iter().any(|name| words.contains(&fold(name)));
            let used = Vec::from_iter(idle.extract_if(.., is_mentioned));
            if used.is_empty() {
                return without(root, &idle);
            }
            let written = used.iter().filter_map(|gear| root.get(gear.section)?.get(gear.names[0]));
            words.extend(written.flat_map(misspelt::mentions));
        }
    }
}

fn without(mut root: Node, gear: &[Gear]) -> Node {
    let gone = BTreeSet::from_iter(gear.iter().map(|gear| (gear.section, gear.names[0])));
    if let Value::Table(sections) = &mut root.value {
        for (section, node) in sections {
            if let Value::Table(entries) = &mut node.value {
                entries.retain(|id, _| !gone.contains(&(section.as_str(), id.as_str())));
            }
        }
    }
    root
}
