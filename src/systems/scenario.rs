//! A scenario: a game, its house rules, its fighters and what is asked of them.

use std::{cell::LazyCell, path::Path, sync::Arc};

use indexmap::IndexMap;

use super::{
    Game, Matchup, Member, Question, Roller, Section, Setup, Sheet, System, custom::Custom,
    kerethad::Kerethad, sx3::Sx3,
};
use crate::{
    engine::targeting::Targeting,
    error::{Error, Place, Result},
    scenario::{
        self, Node, Spanned, misspelt, names,
        provenance::StandIns,
        questions::{Fight, LARGEST_SIDE, Questions, Squad},
        shelf::Shelf,
        survey,
    },
};

/// The first is the default.
pub(super) const SYSTEMS: &[Game] = &[Sx3::GAME, Kerethad::GAME, Custom::GAME, Custom::SENTEIA];

pub(super) fn game_called(name: &str) -> Result<&'static Game> {
    let systems = || SYSTEMS.iter().map(|game| game.name);
    Ok(&SYSTEMS[names::position(name, systems()).ok_or_else(|| names::unknown("system", name, systems()))?])
}

pub(super) fn game_of(root: &Node) -> Result<&'static Game> {
    match root.get("system").map(Node::read::<Spanned<String>>).transpose()? {
        Some(name) => game_called(&name).map_err(|error| error.at(&name.place)),
        None => Ok(&SYSTEMS[0]),
    }
}

/// Each entry's keys, under its id and under each of its other names.
fn by_every_name(section: &Section) -> IndexMap<String, Node> {
    let named = section.entries.iter().filter_map(|entry| {
        let keys = Node::parse("", &entry.toml).ok()?.remove(section.listing.id)?.remove(&entry.id)?;
        Some([&entry.id].into_iter().chain(&entry.names).map(move |name| (name.clone(), keys.clone())))
    });
    named.flatten().collect()
}

/// A scenario file that has been read and found sound.
#[derive(Clone)]
pub struct Scenario {
    root: Arc<Node>,
    questions: Questions,
    fighters: Shelf<()>,
    system: Arc<dyn System>,
    /// Hears of the stand-ins in every fight that is prepared.
    stand_ins: StandIns,
}

impl Scenario {
    /// Reads a file and whatever it extends. Each override is a `KEY=VALUE`, as `--set` takes it.
    ///
    /// # Errors
    /// The file's mistakes, each with its line and what to do about it.
    pub fn load(path: impl AsRef<Path>, overrides: &[String]) -> Result<Self> {
        Self::examine(scenario::load(path.as_ref(), overrides)?, overrides, |_| Ok(()))
    }

    /// The game as published, with no fighters.
    pub(crate) fn built_in(overrides: &[String]) -> Result<Self> {
        Self::examine(scenario::load_text(Path::new("--set"), "", overrides)?, overrides, |_| Ok(()))
    }

    /// Reads what a designer wrote. If that is unsound, finds all its mistakes, and those that `further` would meet.
    pub(crate) fn examine(
        mut root: Node,
        overrides: &[String],
        further: impl Fn(&Self) -> Result<()>,
    ) -> Result<Self> {
        let applied = Error::gather::<_, ()>(
            overrides
                .iter()
                .filter(|setting| !scenario::is_about_spreadsheets(setting))
                .map(|setting| scenario::apply(&mut root, setting)),
        );
        scenario::number::check_damage(&root)?;
        let root = Arc::new(root);
        let scenario = Self::read(root.clone())
            .and_then(|scenario| scenario.refuse_misspelt().map(|()| scenario))
            .map_err(|first| survey::all_mistakes(root, first, |rest| further(&Self::read(rest)?)));
        Error::any_of([applied.as_ref().err(), scenario.as_ref().err()])?;
        scenario
    }

    /// A scenario that is made from this one, and whose fights count towards the same result.
    pub(crate) fn reread(&self, root: Node) -> Result<Self> {
        Ok(Self::read(root.into())?.noting(&self.stand_ins))
    }

    /// From now on, adds to this list the stand-ins that its fights rest on.
    pub(crate) fn noting(self, stand_ins: &StandIns) -> Self {
        Self { stand_ins: stand_ins.clone(), ..self }
    }

    pub(crate) fn read(root: Arc<Node>) -> Result<Self> {
        let game = game_of(&root)?;
        let questions =
            root.read_apart_from(&[&["system", "fighters"], &game.sections.concat()[..]].concat());
        let fighters = Shelf::gather("fighters", "fighter", None, root.get("fighters"))?;
        let system = (game.read)(&root, &fighters);
        Error::any_of([questions.as_ref().err(), system.as_ref().err()])?;
        let scenario =
            Self { questions: questions?, system: system?, fighters, root, stand_ins: StandIns::default() };

        let mirrors =
            scenario.sheets().map(|sheet| scenario.system.fight(&Setup::duel(&sheet, &sheet)).map(drop));
        let fights =
            scenario.questions.fights.iter().map(|(name, fight)| scenario.named(name, fight).map(drop));
        let checks = scenario.questions.checks.values().map(|check| scenario.try_check(check));
        Error::gather::<_, ()>(
            mirrors
                .chain(fights)
                .chain([scenario.days().map(drop), scenario.questions.difficulties().map(drop)])
                .chain(checks),
        )?;
        // The fights that were only tried are no part of any result.
        Ok(scenario.noting(&StandIns::default()))
    }

    /// Refuses a new entry whose id is a slip for one that is there already.
    pub(crate) fn refuse_misspelt(&self) -> Result<()> {
        let (game, empty) = (game_of(&self.root)?, Node::empty(&Place::whole("", "")));
        let catalog = LazyCell::new(|| {
            let nobody = Shelf::gather("fighters", "fighter", None, None);
            nobody
                .and_then(|nobody| (game.read)(&empty, &nobody))
                .map_or(Vec::new(), |system| system.catalog())
        });
        let shelves = game.sections.iter().copied().flatten().copied().filter(|&section| section != "rules");
        misspelt::refuse(&self.root, &Vec::from_iter(shelves.chain(["fighters", "dice"])), |id| {
            let section = (id != "fighters").then(|| catalog.iter().find(|section| section.listing.id == id));
            section.flatten().map(by_every_name).unwrap_or_default()
        })
    }

    pub(crate) fn system(&self) -> &dyn System {
        &*self.system
    }

    pub(crate) fn questions(&self) -> &Questions {
        &self.questions
    }

    /// Every key of the scenario, with `extends` and `--set` worked in.
    pub(crate) fn root(&self) -> &Node {
        &self.root
    }

    pub(crate) fn sheets(&self) -> impl Iterator<Item = Sheet> {
        self.fighters.entries().iter().map(Sheet::from)
    }

    pub(crate) fn sheet(&self, name: &Spanned<String>) -> Result<Sheet> {
        Ok(Sheet::from(&self.fighters[self.fighters.find(name)?]))
    }

    /// The fight that the command line asks for: two sides, the name of a fight, or nothing for the first.
    pub(crate) fn matchup(&self, sides: &[String]) -> Result<Matchup> {
        let (name, setup) = self.asked(sides)?;
        self.prepare(name, &setup)
    }

    /// The same as [`Self::matchup`], before the game has read it, and its name if it has one.
    pub(crate) fn asked(&self, sides: &[String]) -> Result<(Option<&str>, Setup)> {
        let fights = &self.questions.fights;
        let named = |at: usize| -> Result<_> {
            Ok((fights.keys().nth(at).map(String::as_str), self.setup(&fights[at])?))
        };
        match sides {
            [] if !fights.is_empty() => named(0),
            [] => match &Vec::from_iter(self.sheets().take(2))[..] {
                [first, second] => Ok((None, Setup::duel(first, second))),
                _ => {
                    Err(Error::new("a fight needs two sides, and this scenario has fewer than two fighters")
                        .advise("add a `[fighters.NAME]` table, or name one fighter twice"))
                }
            },
            [name] => match names::position(name, fights.keys().map(String::as_str)) {
                Some(at) => named(at),
                None if self.questions.days.find("day", name).is_ok() => {
                    Err(Error::new(format!("`{name}` is a day, and not a fight"))
                        .advise("play it with `duelwright day`"))
                }
                None if self.fighters.position(name).is_some() => {
                    Err(Error::new(format!("`{name}` needs a foe")).advise("name two sides, or one fight"))
                }
                None => Err(names::unknown("fight", name, fights.keys().map(String::as_str))),
            },
            [first, second] => {
                let sides = [self.typed_side(first)?, self.typed_side(second)?];
                Ok((None, Setup { sides, distance: None, targeting: [None; 2] }))
            }
            _ => {
                Err(Error::new("a fight has two sides")
                    .advise("join allies with commas and no spaces: a b,c,c"))
            }
        }
    }

    /// The file's fights, or else that of its first two fighters, or else none.
    pub(crate) fn fights(&self) -> Result<Vec<Matchup>> {
        if self.questions.fights.is_empty() && self.has_fights() {
            return Ok(vec![self.matchup(&[])?]);
        }
        self.questions.fights.iter().map(|(name, fight)| self.named(name, fight)).collect()
    }

    pub(crate) fn has_fights(&self) -> bool {
        !self.questions.fights.is_empty()
            || self.questions.days.is_empty() && self.fighters.entries().len() >= 2
    }

    fn named(&self, name: &str, fight: &Fight) -> Result<Matchup> {
        self.prepare(Some(name), &self.setup(fight)?)
    }

    /// Has the game read the sheets of a setup.
    pub(crate) fn prepare(&self, name: Option<&str>, setup: &Setup) -> Result<Matchup> {
        let sides = setup.sides.each_ref().map(|side| {
            let names = side.iter().flat_map(|member| std::iter::repeat_n(&*member.sheet.name, member.count));
            Vec::from_iter(names).join(",")
        });
        let name = name.map_or_else(|| sides.join(" vs "), str::to_owned);
        let rules = self.system.fight(setup)?;
        self.note_stand_ins(setup)?;
        Ok(Matchup { name, sides, rules })
    }

    pub(super) fn note_stand_ins(&self, setup: &Setup) -> Result<()> {
        self.stand_ins.note(self.system.stand_ins(setup)?);
        Ok(())
    }

    pub(crate) fn setup(&self, fight: &Fight) -> Result<Setup> {
        let [first, second] =
            fight.sides.0.each_ref().map(|side| self.side(side).map_err(|error| error.at(&side.place)));
        Error::any_of([first.as_ref().err(), second.as_ref().err()])?;
        let mut sides = [first?, second?];
        for name in &fight.surprised {
            let name = Spanned { value: self.sheet(name)?.name, place: name.place.clone() };
            let mut caught =
                sides.iter_mut().flatten().filter(|member| member.sheet.name == *name).peekable();
            caught
                .peek()
                .ok_or_else(|| Error::new(format!("`{}` is not in this fight", *name)).at(&name.place))?;
            caught.for_each(|member| member.surprised = true);
        }
        self.wound(&mut Vec::from_iter(sides.iter_mut().flatten()), &fight.wounds, "this fight")?;
        let targeting = match &fight.targeting {
            None => [None; 2],
            Some(given) => match given.iter().map(Node::read).collect::<Result<Vec<Targeting>>>()?[..] {
                [both] => [Some(both); 2],
                [first, second] => [Some(first), Some(second)],
                _ => Err(Error::new("give one targeting for both sides, or one for each").at(&given.place))?,
            },
        };
        Ok(Setup { sides, distance: fight.distance.map(|feet| feet.0), targeting })
    }

    pub(super) fn side(&self, squads: &[Squad]) -> Result<Vec<Member>> {
        let size = squads.iter().map(|squad| squad.count).fold(0, usize::saturating_add);
        if !(1..=LARGEST_SIDE as usize).contains(&size) {
            return Err(Error::new(format!("a side has from 1 to {LARGEST_SIDE} fighters, not {size}")));
        }
        Error::gather(squads.iter().map(|squad| {
            Ok(Member { sheet: self.sheet(&squad.fighter)?, count: squad.count, surprised: false })
        }))
    }

    /// A side as it is typed: `a,b,b` or `a,b*2`.
    pub(crate) fn typed_side(&self, text: &str) -> Result<Vec<Member>> {
        let whole = Place::whole("command line", text);
        let is_name = |name: &str| self.fighters.position(name).is_some();
        let squad = |part: &str| {
            let counted = part.rsplit_once('*').filter(|_| !is_name(part));
            let counted = counted.and_then(|(name, count)| Some((name, count.trim().parse().ok()?)));
            let (name, count) = counted.filter(|&(_, count)| count > 0).unwrap_or((part, 1));
            Squad {
                fighter: Spanned { value: name.to_owned(), place: whole.part(name, 0..name.len()) },
                count,
            }
        };
        self.side(&if is_name(text) { vec![squad(text)] } else { text.split(',').map(squad).collect() })
    }

    /// Plain notation under this scenario's rules, or a roll from a sheet: `astrid: agility + stealth`.
    pub(crate) fn roll_at(&self, text: &str, place: &Place) -> Result<Question> {
        Roller::Of(self).roll(text, place)
    }
}

impl From<&scenario::shelf::Entry<()>> for Sheet {
    fn from(entry: &scenario::shelf::Entry<()>) -> Self {
        Self { name: entry.id.clone(), node: entry.node.clone() }
    }
}
