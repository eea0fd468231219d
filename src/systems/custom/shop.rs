//! The game's items as wares. The usual gauntlet is the scenario's first fighter against its first few.

use indexmap::IndexSet;

use super::{
    Custom,
    facing::ME,
    fight::{opening, unmet},
    fighter::Fighter,
    rulebook::{Rulebook, Sources},
    words::Figure,
};
use crate::{
    error::{Error, Result},
    scenario::{Many, Node, Value, shelf::COMMON_KEYS},
    systems::{
        Sheet,
        inputs::Gear,
        listing,
        wares::{Shop, Stock, Variants, Ware, node, table, text},
    },
};

const MOST_FOES: usize = 4;

/// Each kind, with its key on a sheet.
const KINDS: [(&str, &str); 5] = [
    ("weapons", "weapon"),
    ("armor", "armor"),
    ("shields", "shield"),
    ("gear", "gear"),
    ("features", "features"),
];

impl Custom {
    fn shelf(&self, kind: &str) -> (&'static str, &Sources) {
        let found = KINDS.into_iter().find(|(each, _)| *each == kind);
        found
            .and_then(|(_, key)| Some((key, self.0.shelf_for(key)?)))
            .expect("every kind of the stock has a shelf")
    }
}

/// Takes away a shield that the weapon leaves no hand for, and says whether it did.
pub(super) fn free_a_hand(sheet: &mut Sheet, book: &Rulebook) -> bool {
    Fighter::read(sheet, book).is_ok_and(|fighter| !fighter.has_hands)
        && sheet.node.remove("shield").is_some()
}

/// How near a fighter must come with one weapon, and how fast they get there.
#[derive(Clone, Copy)]
struct Reach {
    melee: i64,
    range: i64,
    movement: i64,
}

impl Reach {
    /// None if the fighter may not use the weapon.
    fn of(fighter: &Sheet, weapon: &str, book: &Rulebook) -> Option<Self> {
        let mut sheet = fighter.clone();
        sheet.node.overlay(table([("weapon", text(weapon))]));
        sheet.node.remove("shield");
        let fighter =
            Fighter::read(&sheet, book).ok().filter(|read| matches!(unmet(book, read), Ok(None)))?;
        let facing = opening(book, &fighter, 0).ok()?;
        let [melee, range, movement] =
            [Figure::Reach, Figure::Range, Figure::Movement].map(|figure| facing.figure(ME, figure).max(0));
        Some(Self { melee, range, movement })
    }
}

/// The situations in which this game's weapons, and all else, are meant to work: at each distance that favours
/// some weapon, and under fire if anything shoots.
fn situations(book: &Rulebook, fighters: &[Sheet]) -> [Option<Node>; 2] {
    /// The greatest distance that a fight can start at.
    const FURTHEST: i64 = 10_000;
    let arms = book.weapons.ids().filter_map(|id| Some((id, Reach::of(&fighters[0], id, book)?)));
    let mut arms = Vec::from_iter(arms);
    arms.sort_by_key(|(_, reach)| reach.range);
    let Some(longest) = arms.iter().map(|(_, reach)| *reach).max_by_key(|reach| reach.melee) else {
        return [None, None];
    };
    let apart = |distance: i64| ("distance", node(Value::Integer(distance.min(FURTHEST))));
    let under_fire = |reach: Reach| apart(reach.range.min(3 * reach.movement + longest.melee));
    let missiles = Vec::from_iter(arms.iter().filter(|(_, reach)| reach.range > longest.melee));

    // From here the longest weapon strikes in its first turn, and no other does.
    let closing = (arms.iter().any(|(_, reach)| reach.melee < longest.melee))
        .then(|| ("closing", table([apart(longest.movement + longest.melee)])));
    let at_range =
        missiles.get(missiles.len() / 2).map(|(_, reach)| ("at range", table([under_fire(*reach)])));
    let is_for_all = |id: &str| fighters.iter().all(|foe| Reach::of(foe, id, book).is_some());
    let shot_at = missiles.iter().rev().find(|(id, _)| is_for_all(id)).map(|(id, reach)| {
        let foe = table([("weapon", text(id)), ("shield", text("none"))]);
        ("missiles", table([("foe", foe), under_fire(*reach)]))
    });
    [Vec::from_iter(closing.into_iter().chain(at_range)), Vec::from_iter(shot_at)].map(|others| {
        others.first()?;
        let mut group = table([("usual start", table([]))]);
        others.into_iter().for_each(|other| group.overlay(table([other])));
        Some(table([("range", group)]))
    })
}

impl Shop for Custom {
    fn stock(&self) -> Result<Stock> {
        let book = &self.0;
        let foes = Vec::from_iter(book.fighters.entries().iter().take(MOST_FOES));
        let wielder = foes.first().ok_or_else(|| {
            Error::new("prices rest on duels, and this game has no fighters")
                .advise("name a scenario with a `[fighters.NAME]` table; the first fighter tries each item")
        })?;
        let first_weapon = book.weapons.ids().next().map(text);
        let situations = situations(book, &Vec::from_iter(foes.iter().copied().map(Sheet::from)));
        let mut kinds = table([]);
        let names = node(Value::List(foes.iter().map(|foe| text(&foe.id)).collect()));
        let usual = table([("wielders", text(&wielder.id)), ("foes", names)]);
        for (kind, key) in KINDS {
            let mut gauntlet = usual.clone();
            if let Some(reference) =
                wielder.node.get(key).or(first_weapon.as_ref()).filter(|_| key == "weapon")
            {
                gauntlet.overlay(table([("reference", reference.clone())]));
            }
            if let Some(situations) = &situations[usize::from(key != "weapon")] {
                gauntlet.overlay(table([("situations", situations.clone())]));
            }
            // One of a list is tried beside the others, so nothing is taken off.
            let keys = Vec::from_iter((key != "gear" && key != "features").then(|| text(key)));
            let entry = table([
                ("peers", text(kind)),
                ("unit", text(&book.plain.coin)),
                ("scale", text("logarithmic")),
                (
                    "nothing",
                    text(&if keys.is_empty() { "going without".into() } else { format!("no {key}") }),
                ),
                ("many_purposes", node(Value::Switch(keys.is_empty()))),
                ("keys", node(Value::List(keys))),
                ("in_kit", node(Value::Switch(key != "features"))),
                ("adjustable", whole_numbers(self.shelf(kind).1)),
                ("unmeasured", text("other wielders and other foes, which a [gauntlet] can add")),
                ("gauntlet", gauntlet),
            ]);
            kinds.overlay(table([(kind, entry)]));
        }
        let mut kit = usual;
        situations
            .into_iter()
            .flatten()
            .for_each(|situations| kit.overlay(table([("situations", situations)])));
        Ok(Stock {
            fighters: book.fighters.clone(),
            ..Stock::read(&table([("kinds", kinds), ("kit", kit)]))?
        })
    }

    fn wares(&self, kind: &str, _: &Sheet) -> Result<Vec<Ware>> {
        let (key, shelf) = self.shelf(kind);
        if shelf.entries().is_empty() {
            return Err(Error::new(format!("this game has no {kind} to price"))
                .advise(format!("add a [{kind}.NAME] table")));
        }
        let wares = shelf.entries().iter().map(|entry| {
            let (book, id) = (self.0.clone(), entry.id.clone());
            let at = shelf.position(&id);
            let is_it = move |book: &Rulebook, name: &str| {
                book.shelf_for(key).is_some_and(|shelf| shelf.position(name) == at)
            };
            let equip = move |wielder: &Sheet| {
                let mut value = text(&id);
                if key == "gear" || key == "features" {
                    let own: Many<Node> =
                        wielder.node.get(key).and_then(|own| own.read().ok()).unwrap_or_default();
                    // A second copy would not show what the first is worth.
                    if own.iter().any(|own| own.read::<String>().is_ok_and(|own| is_it(&book, &own))) {
                        return Vec::new();
                    }
                    value = node(Value::List(own.0.into_iter().chain([value]).collect()));
                }
                let mut sheet = wielder.clone();
                sheet.node.overlay(table([(key, value)]));
                if key == "weapon" {
                    free_a_hand(&mut sheet, &book);
                }
                // Any other mistake is told when the duel is prepared.
                let is_barred = matches!(
                    Fighter::read(&sheet, &book).and_then(|fighter| unmet(&book, &fighter)),
                    Ok(Some(_))
                );
                if is_barred { Vec::new() } else { vec![(String::new(), sheet)] }
            };
            let mut ware = Ware::of(entry, entry.price, Box::new(equip));
            ware.needs.extend(entry.requires.iter().map(|(_, text)| text.value.clone()));
            ware.bears_on_a_fight = key == "weapon" || !entry.changes_nothing();
            ware
        });
        Ok(wares.collect())
    }

    fn gear(&self) -> Vec<Gear<'_>> {
        KINDS.iter().flat_map(|(kind, _)| self.shelf(kind).1.gear()).collect()
    }

    fn finer(&self, _: &str, _: &Ware) -> Vec<Ware> {
        Vec::new()
    }

    fn chapter(&self) -> &'static str {
        include_str!("rulebook/chapter.toml")
    }

    fn variants(&self, kind: &str, ware: &Ware, _: Option<&Ware>) -> Result<Variants> {
        let mut variants = Variants { keys: table([]), properties: Vec::new(), damages: Vec::new() };
        let shelf = self.shelf(kind).1;
        let Some(at) = shelf.position(&ware.entry) else { return Ok(variants) };
        let mut item = shelf[at].node.clone();
        COMMON_KEYS.iter().for_each(|key| _ = item.remove(key));
        for (key, value) in
            item.table()?.iter().filter(|(key, _)| !["price", "requires", "damage"].contains(&key.as_str()))
        {
            let (id, mut copy) =
                (format!("{}, variant {}", ware.entry, variants.properties.len() + 1), item.clone());
            copy.remove(key);
            variants.keys.overlay(table([(shelf.section, table([(&id, copy)]))]));
            let effects = value.read::<Many<Node>>().ok().filter(|_| key == "effects");
            let effects =
                effects.map(|effects| Vec::from_iter(effects.0.into_iter().map(listing::effect)).join("; "));
            variants.properties.push((effects.unwrap_or_else(|| listing::phrase(key, value)), id));
        }
        let damage = item.get("damage").and_then(|damage| damage.read::<String>().ok());
        for damage in damage.iter().flat_map(|damage| other_damages(damage)) {
            let (id, mut copy) =
                (format!("{}, damage variant {}", ware.entry, variants.damages.len() + 1), item.clone());
            copy.overlay(table([("damage", text(&damage))]));
            variants.keys.overlay(table([(shelf.section, table([(&id, copy)]))]));
            variants.damages.push((damage, id));
        }
        Ok(variants)
    }
}

/// The keys of these items that hold a whole number, and that add to a stat or a roll.
fn whole_numbers(shelf: &Sources) -> Node {
    let keys = shelf.entries().iter().flat_map(|entry| entry.node.table().into_iter().flatten());
    let keys = keys.filter(|(key, value)| {
        matches!(value.value, Value::Integer(_)) && !["price", "hands"].contains(&key.as_str())
    });
    node(Value::List(
        IndexSet::<&String>::from_iter(keys.map(|(key, _)| key)).into_iter().map(|key| text(key)).collect(),
    ))
}

/// For damage that starts with plain dice, the usual dice of a table in their place. The nearest in mean come first.
fn other_damages(damage: &str) -> Vec<String> {
    const MOST: usize = 10;
    let (dice, rest) = damage.split_at(
        damage.find(|letter: char| !letter.is_ascii_digit() && letter != 'd').unwrap_or(damage.len()),
    );
    let Some((count, sides)) = dice.split_once('d') else { return Vec::new() };
    let (Ok(count), Ok(sides)) =
        (if count.is_empty() { Ok(1) } else { count.parse::<u16>() }, sides.parse::<u16>())
    else {
        return Vec::new();
    };
    let (count, sides) = (i64::from(count), i64::from(sides));
    let counts = (count - 1..=count + 2).filter(|&count| count > 0);
    let mut others = Vec::from_iter(counts.flat_map(|count| [4, 6, 8, 10, 12].map(|sides| (count, sides))));
    others.retain(|&other| other != (count, sides));
    others.sort_by_key(|&(its_count, its_sides)| {
        ((its_count * (its_sides + 1) - count * (sides + 1)).abs(), its_count != count)
    });
    // Whatever follows the dice, such as a keep or a target, may not fit other dice.
    let is_plain = rest.trim_start().is_empty() || rest.trim_start().starts_with(['+', '-']);
    others
        .into_iter()
        .filter(|_| is_plain)
        .take(MOST)
        .map(|(count, sides)| format!("{count}d{sides}{rest}"))
        .collect()
}
