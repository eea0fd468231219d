//! The duels that prices rest on, and how a ware fares in each.
//!
//! A *gauntlet* is a fixed set of duels: every wielder against every foe, in every mix of situations. One wielder, two
//! foes and three armors make six. A *ware* is anything with a price, and the wielder takes it into each duel in turn.

use indexmap::IndexMap;

use super::{Scorer, session};
use crate::{
    analysis::{
        estimate::Estimate,
        scores,
        settings::{Engine, Progress, Settings},
    },
    error::{Error, Result},
    scenario::{
        Many, Node, Spanned, Value, Within,
        gauntlet::{GauntletKeys, Situation, Situations},
        names,
        shelf::Shelf,
    },
    systems::{
        Scenario, Setup, Sheet,
        day::{Contest, DaySetup, StepSetup},
        wares::Ware,
    },
};

const MOST_DUELS: usize = 1000;

/// As the value of a key in a situation, takes that key off the sheet.
const NONE: &str = "none";

pub(crate) struct Gauntlet {
    pub duels: Vec<GauntletDuel>,
    /// The wielders, foes and situations that only some duels have.
    pub parts: IndexMap<String, Vec<usize>>,
    /// The parts that a range spans.
    pub slices: Vec<usize>,
    /// How many duels share what lasts a session. It is 1 where they are days.
    pub session: usize,
}

#[derive(Clone)]
pub(crate) struct GauntletDuel {
    pub wielder: Sheet,
    meets: Meets,
    parts: Vec<String>,
}

#[derive(Clone)]
enum Meets {
    /// So many times in a row.
    Foe { sheet: Sheet, distance: Option<i64>, fights: usize },
    /// The wielder is the member of its party with this place.
    Day(DaySetup, usize),
}

/// A ware's best score in one duel.
#[derive(Clone)]
pub(crate) struct Best {
    pub score: Estimate,
    /// How it was used.
    pub way: String,
    pub engine: Engine,
}

/// For each duel; none where the wielder may not use the ware.
pub(crate) type Record = Vec<Option<Best>>;

impl Gauntlet {
    /// `usual` is the game's gauntlet, which names its own `fighters`.
    pub fn new(
        own: &GauntletKeys,
        usual: &GauntletKeys,
        fighters: &Shelf<()>,
        scenario: &Scenario,
    ) -> Result<Self> {
        if let Some(days) = &own.days {
            return Self::of_days(own, days, scenario);
        }
        type Names = Option<Spanned<Many<Spanned<String>>>>;
        let sheets = |own: &Names, usual: &Names| -> Result<Vec<Sheet>> {
            let Some(own) = own else {
                let names = usual.iter().flat_map(|names| names.iter());
                return names.map(|name| Ok(Sheet::from(&fighters[fighters.find(name)?]))).collect();
            };
            own.first().ok_or_else(|| Error::new("name at least one fighter").at(&own.place))?;
            Error::gather(own.iter().map(|name| scenario.sheet(name)))
        };
        let (wielders, foes) = (sheets(&own.wielders, &usual.wielders)?, sheets(&own.foes, &usual.foes)?);
        // Fighters whom a designer names fight as they are written, unless situations are asked for.
        let has_usual_situations = match own.situations {
            None => own.wielders.is_none() && own.foes.is_none(),
            Some(ref situations) => matches!(situations, Situations::Default),
        };
        let chosen = if has_usual_situations { usual } else { own };
        let groups = if let Some(Situations::Own(groups)) = &chosen.situations { &groups[..] } else { &[] };
        let sizes = groups.iter().map(|group| group.len());
        let count = sizes.fold(wielders.len() * foes.len(), usize::saturating_mul);
        if count > MOST_DUELS {
            return Err(Error::new(format!(
                "this gauntlet has {count} duels, and the limit is {MOST_DUELS}"
            ))
            .advise("every wielder meets every foe in every mix of situations: leave some out"));
        }

        let (mut duels, fights) =
            (Vec::new(), own.fights.or(usual.fights).map_or(1, |fights| fights.0 as usize));
        for (wielder, foe) in wielders.iter().flat_map(|wielder| foes.iter().map(move |foe| (wielder, foe))) {
            let parts = vec![format!("as {}", wielder.name), format!("vs {}", foe.name)];
            let meets = Meets::Foe { sheet: foe.clone(), distance: None, fights };
            duels.push(GauntletDuel { wielder: wielder.clone(), meets, parts });
        }
        let mut names =
            Vec::from_iter((0..2).flat_map(|nth| duels.iter().map(move |duel| duel.parts[nth].clone())));
        for group in groups {
            group.first().ok_or_else(|| Error::new("this group has no situations").at(&group.place))?;
            let mut mixed = Vec::new();
            for (name, situation) in group.iter() {
                if names.contains(name) {
                    let cause = format!("two situations are called `{}`", **name);
                    return Err(Error::new(cause).advise("rename one").at(&name.place));
                }
                names.push(name.value.clone());
                for mut duel in duels.iter().cloned() {
                    let Meets::Foe { sheet: foe, distance, .. } = &mut duel.meets else { continue };
                    for (sheet, own) in [(&mut duel.wielder, &situation.wielder), (foe, &situation.foe)] {
                        situation.both.iter().chain(own).try_for_each(|keys| lay(keys, sheet))?;
                    }
                    *distance = situation.distance.map(|feet| feet.0).or(*distance);
                    duel.parts.push(name.value.clone());
                    mixed.push(duel);
                }
            }
            duels = mixed;
        }
        Self::of_duels(
            duels,
            &names,
            own.slices.as_ref().or(chosen.slices.as_ref()),
            own.session.or(usual.session),
            scenario,
        )
    }

    /// Each wielder goes through each of the scenario's days that has them; with none named, its party's first does.
    fn of_days(
        own: &GauntletKeys,
        days: &Spanned<Many<Spanned<String>>>,
        scenario: &Scenario,
    ) -> Result<Self> {
        if own.foes.is_some() || own.situations.is_some() || own.fights.is_some() || own.session.is_some() {
            return Err(Error::new("`days` already say whom the wielder meets, and how")
                .advise("keep `days`, or else `foes`, `situations`, `fights` and `session`")
                .at(&days.place));
        }
        days.first().ok_or_else(|| Error::new("name at least one day").at(&days.place))?;
        let wielders: Vec<_> =
            Error::gather(own.wielders.iter().flat_map(|all| all.iter()).map(|name| scenario.sheet(name)))?;
        let mut duels = Vec::new();
        for asked in days.iter() {
            let (name, day) = scenario.day_called(Some(asked)).map_err(|error| error.at(&asked.place))?;
            let place =
                |wielder: &Sheet| day.party.iter().position(|member| member.sheet.name == wielder.name);
            let places =
                if wielders.is_empty() { vec![0] } else { wielders.iter().filter_map(place).collect() };
            places.first().ok_or_else(|| Error::new("no wielder is in this day's party").at(&asked.place))?;
            duels.extend(places.into_iter().map(|at| GauntletDuel {
                wielder: day.party[at].sheet.clone(),
                parts: vec![format!("as {}", day.party[at].sheet.name), name.to_owned()],
                meets: Meets::Day(day.clone(), at),
            }));
        }
        let names =
            Vec::from_iter((0..2).flat_map(|nth| duels.iter().map(move |duel| duel.parts[nth].clone())));
        Self::of_duels(duels, &names, own.slices.as_ref(), None, scenario)
    }

    fn of_duels(
        duels: Vec<GauntletDuel>,
        names: &[String],
        slices: Option<&Many<Spanned<String>>>,
        session: Option<Within<1, 20>>,
        scenario: &Scenario,
    ) -> Result<Self> {
        Error::gather::<_, ()>(
            duels.iter().map(|duel| scenario.prepare_contest(None, &duel.contest(&duel.wielder)).map(drop)),
        )?;

        let having =
            |name: &String| Vec::from_iter((0..duels.len()).filter(|&at| duels[at].parts.contains(name)));
        let mut parts: IndexMap<_, _> = names.iter().map(|name| (name.clone(), having(name))).collect();
        parts.retain(|_, some| some.len() < duels.len());
        let known = || parts.keys().map(String::as_str);
        let find = |name: &Spanned<String>| {
            names::position(name, known())
                .ok_or_else(|| names::unknown("slice", name, known()).at(&name.place))
        };
        let slices = match slices {
            Some(slices) => Error::gather(slices.iter().map(find))?,
            None => Vec::from_iter(0..parts.len()),
        };
        let session = session.filter(|_| !duels[0].is_a_day()).map_or(1, |fights| fights.0 as usize);
        Ok(Self { duels, parts, slices, session })
    }

    pub fn is_of_days(&self) -> bool {
        self.duels[0].is_a_day()
    }

    /// The name of a supply that a ware brings, of which these duels give the wielder a full one every time.
    pub fn fresh_supply(&self, ware: &Ware, scenario: &Scenario) -> Result<Option<String>> {
        let mut ways =
            self.duels.iter().filter_map(|duel| Some((duel, (ware.equip)(&duel.wielder).pop()?.1)));
        let Some((duel, sheet)) = ways.next().filter(|_| !self.is_of_days()) else { return Ok(None) };
        let [with, without] =
            [&sheet, &duel.wielder].map(|sheet| scenario.prepare_contest(None, &duel.contest(sheet)));
        Ok(session::added_supply(&with?, &without?).map(|(_, supply)| supply.name))
    }

    pub fn all(&self) -> Vec<usize> {
        Vec::from_iter(0..self.duels.len())
    }

    /// The duels of the situation with this name. Where a designer's own duels have none so named, they are those
    /// that are like the game's: at a distance if it is, and with all that it switches on for the wielder.
    pub fn duels_for(&self, name: &str, usual: &GauntletKeys) -> Vec<usize> {
        let groups = if let Some(Situations::Own(groups)) = &usual.situations { &groups[..] } else { &[] };
        let model = groups.iter().flat_map(|group| group.iter()).find(|(its, _)| its.value == name);
        let is_like = |duel: &GauntletDuel, model: &Situation| {
            let is_on = |node: &Node| matches!(node.value, Value::Switch(true));
            let mut keys = model.wielder.iter().flat_map(|keys| keys.table().into_iter().flatten());
            (model.distance.is_none() || matches!(duel.meets, Meets::Foe { distance: Some(1..), .. }))
                && keys.all(|(key, value)| !is_on(value) || duel.wielder.node.get(key).is_some_and(is_on))
        };
        let is_named =
            |duel: &GauntletDuel| duel.parts.iter().any(|part| names::fold(part) == names::fold(name));
        let has_named = self.duels.iter().any(is_named);
        let fits = |duel: &GauntletDuel| {
            if has_named { is_named(duel) } else { model.is_some_and(|(_, model)| is_like(duel, model)) }
        };
        Vec::from_iter((0..self.duels.len()).filter(|&at| fits(&self.duels[at])))
    }

    /// Plays each ware through every duel, in every way that it can be used.
    pub fn records(
        &self,
        wares: &[&Ware],
        scorer: &Scorer,
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<Vec<Record>> {
        let count = self.duels.len();
        let bests = scores::in_parallel(wares.len() * count, progress, |nth| {
            let (ware, duel) = (wares[nth / count], &self.duels[nth % count]);
            let mut best: Option<Best> = None;
            for (way, sheet) in (ware.equip)(&duel.wielder) {
                let (score, engine) = self
                    .score(ware, duel, &sheet, scorer, settings)
                    .map_err(|error| error.within(format!("{} ({})", ware.name, duel.parts.join(", "))))?;
                if best.as_ref().is_none_or(|best| score.value > best.score.value + scores::ROUNDING) {
                    best = Some(Best { score, way, engine });
                }
            }
            Ok(best)
        })?;
        Ok(bests.chunks(count).map(<[_]>::to_vec).collect())
    }

    fn score(
        &self,
        ware: &Ware,
        duel: &GauntletDuel,
        sheet: &Sheet,
        scorer: &Scorer,
        settings: &Settings,
    ) -> Result<(Estimate, Engine)> {
        let with = duel.contest(sheet);
        let (score, engine) = scorer.score(&with, settings)?;
        if !ware.lasts_a_session || self.session == 1 {
            return Ok((score, engine));
        }
        let without = duel.contest(&duel.wielder);
        let (share, bare) =
            (scorer.share(&with, &without, self.session)?, scorer.score(&without, settings)?.0);
        let [value, low, high] = [(score.value, bare.value), (score.low, bare.low), (score.high, bare.high)]
            .map(|(full, bare)| bare + share * (full - bare));
        Ok((Estimate { value, low, high }, engine))
    }
}

impl GauntletDuel {
    fn is_a_day(&self) -> bool {
        !matches!(self.meets, Meets::Foe { fights: 1, .. })
    }

    fn contest(&self, wielder: &Sheet) -> Contest {
        match &self.meets {
            &Meets::Foe { ref sheet, distance, fights } => {
                let setup = Setup { distance, ..Setup::duel(wielder, sheet) };
                if fights == 1 {
                    return Contest::Fight(setup);
                }
                Contest::Day(DaySetup {
                    party: setup.sides[0].clone(),
                    steps: vec![StepSetup::Fight(setup); fights],
                })
            }
            Meets::Day(day, at) => {
                // Copies of the wielder share one sheet.
                let (mut party, name) = (day.party.clone(), &day.party[*at].sheet.name);
                party
                    .iter_mut()
                    .filter(|member| member.sheet.name == *name)
                    .for_each(|member| member.sheet = wielder.clone());
                let mut contest = Contest::Day(day.clone());
                contest.replace_first_side(party);
                contest
            }
        }
    }
}

fn lay(keys: &Node, sheet: &mut Sheet) -> Result<()> {
    let mut keys = keys.clone();
    for (key, value) in keys.table()?.clone() {
        if matches!(&value.value, Value::Text(text) if names::fold(text) == NONE) {
            keys.remove(&key);
            sheet.node.remove(&key);
        }
    }
    sheet.node.overlay(keys);
    Ok(())
}
