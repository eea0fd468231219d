//! Rolls and TNs as a designer lists them: `2k1..10k10`, `15,20`, `5..60:5`.

use indexmap::IndexSet;

use crate::{
    error::{Error, Place, Result},
    scenario::Spanned,
    systems::{self, Roller, Scenario, skill_roll::SkillRoll},
};

const MOST_ROLLS: usize = 1_000;
const MOST_TNS: usize = 1_000;
const MOST_CELLS: usize = 100_000;
const LARGEST_TN: u64 = 1_000_000_000_000;

/// What one table of odds is about.
pub(crate) enum Asked {
    Totals(Question),
    /// Rolls against a skill, which the game has already worked out.
    Skills(Vec<SkillRoll>),
}

impl Asked {
    /// Rolls and TNs from the command line.
    pub fn typed(roller: Roller, rolls: &[String], tns: Option<&str>) -> Result<Self> {
        let placed =
            |name: &str, text: &str| Spanned { value: text.to_string(), place: Place::whole(name, text) };
        let rolls: Vec<_> = rolls.iter().map(|text| placed("roll", text)).collect();
        Self::read(roller, &rolls, tns.map(|text| placed("--tn", text)).as_ref())
    }

    /// One of a scenario's tables of odds, by its name there.
    pub fn in_file(scenario: &Scenario, name: &str) -> Result<Self> {
        let table = &scenario.questions().odds[name];
        Self::read(Roller::Of(scenario), &table.rolls, table.tn.as_ref().map(|tns| &tns.0))
            .map_err(|error| error.within(format_args!("odds `{name}`")))
    }

    fn read(roller: Roller, rolls: &[Spanned<String>], tns: Option<&Spanned<String>>) -> Result<Self> {
        Ok(match roller.skill_rolls(rolls, tns.map(|tns| &tns.place))? {
            Some(rolls) => Self::Skills(rolls),
            None => Self::Totals(Question::read(roller, rolls, tns)?),
        })
    }
}

pub(crate) struct Question {
    /// Each with its name. Never empty.
    pub(super) rolls: Vec<(String, systems::Question)>,
    /// None to let the rolls suggest them.
    pub(super) tns: Option<Vec<i64>>,
    pub(super) tn_names: Vec<(i64, String)>,
    pub(super) raise: Option<i64>,
}

impl Question {
    pub fn read(roller: Roller, rolls: &[Spanned<String>], tns: Option<&Spanned<String>>) -> Result<Self> {
        let (lists, tns) = (
            rolls.iter().map(|text| pools(text).map_err(|error| error.at(&text.place))),
            tns.map(|text| read_tns(text, &text.place)).transpose()?,
        );
        let lists: Vec<_> = Error::gather(lists)?;
        let count: usize = lists.iter().map(Vec::len).sum();
        if count == 0 {
            return Err(Error::new("there is no roll").advise("give at least one, such as 5k3"));
        }
        if count > MOST_ROLLS || count * tns.as_ref().map_or(1, Vec::len) > MOST_CELLS {
            let advice = format!("ask for at most {MOST_ROLLS} rolls, and {MOST_CELLS} chances in all");
            return Err(Error::new("this table is too large").advise(advice).at(&rolls[0].place));
        }
        // A range is one mistake, however many of its pools share it.
        let read = |(names, text): (Vec<String>, &Spanned<String>)| -> Result<Vec<_>> {
            names.into_iter().map(|name| roller.roll(&name, &text.place).map(|roll| (name, roll))).collect()
        };
        let rolls = Error::gather::<_, Vec<_>>(lists.into_iter().zip(rolls).map(read))?.concat();
        // The game's scale would mislead about other dice: 15 is no average task for 2d6.
        let are_pools = rolls.iter().all(|(_, asked)| asked.roll.is_pool());
        let (tn_names, raise) = if are_pools { roller.scale() } else { Default::default() };
        Ok(Self { rolls, tns, tn_names, raise: Some(raise).filter(|&raise| raise > 0) })
    }
}

/// The pools of a range: every count of rolled dice between its ends with every count of kept dice between them,
/// where no more are kept than rolled. What follows the last pool follows each. Any other text is one roll.
fn pools(text: &str) -> Result<Vec<String>> {
    let Some((first, last)) = text.split_once("..").filter(|_| !text.contains(':')) else {
        return Ok(vec![text.into()]);
    };
    let mistake = |cause: &str, advice: &str| Error::new(cause).advise(advice);
    let (Some((least, before)), Some((most, after))) = (pool(first), pool(last)) else {
        return Err(mistake(
            "this is not a range of pools",
            "write it as 2k1..10k10, or list the rolls one by one",
        ));
    };
    if !before.is_empty() && !before.replace(' ', "").eq_ignore_ascii_case(&after.replace(' ', "")) {
        return Err(mistake(
            "the ends of this range differ in more than their dice",
            "write it as 2k1..5k5e+2",
        ));
    }
    let kept =
        |rolled: u16| (least[1]..=most[1].min(rolled)).map(move |kept| format!("{rolled}k{kept}{after}"));
    let pools: Vec<_> = (least[0]..=most[0]).flat_map(kept).take(MOST_ROLLS + 1).collect();
    if pools.is_empty() {
        return Err(mistake(
            "this range holds no pool",
            "put the fewest rolled and kept dice first: 2k1..10k10",
        ));
    }
    Ok(pools)
}

/// The dice rolled and kept, and what follows them.
fn pool(text: &str) -> Option<([u16; 2], &str)> {
    let (rolled, rest) = text.split_once(['k', 'K'])?;
    let rest = rest.trim();
    let (kept, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    Some(([rolled.trim().parse().ok()?, kept.parse().ok()?], after))
}

fn read_tns(text: &str, place: &Place) -> Result<Vec<i64>> {
    let (mut tns, mut start) = (IndexSet::new(), 0);
    let place = |span| place.part(text, span);
    for item in text.split(',') {
        tns.extend(
            tn_range(item).map_err(|error| error.at(&place(start..start + item.len())))?.take(MOST_TNS + 1),
        );
        if tns.len() > MOST_TNS {
            let advice = format!("ask for at most {MOST_TNS}; a range takes a step, as in 5..60:5");
            return Err(Error::new("there are too many TNs").advise(advice).at(&place(0..text.len())));
        }
        start += item.len() + 1;
    }
    Ok(tns.into_iter().collect())
}

fn tn_range(text: &str) -> Result<impl Iterator<Item = i64>> {
    let number = |text: &str| match text.trim().replace('−', "-").parse::<i64>() {
        Ok(number) if number.unsigned_abs() <= LARGEST_TN => Ok(number),
        Ok(_) => {
            Err(Error::new("this number is too large").advise(format!("use a number up to {LARGEST_TN}")))
        }
        Err(_) => {
            Err(Error::new("this is not a TN").advise("give whole numbers, as in 15 or 15,20 or 5..60:5"))
        }
    };
    let (first, rest) = text.split_once("..").unwrap_or((text, text));
    let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
    let (first, last, step) = (number(first)?, number(last)?, number(step)?);
    if first > last || step < 1 {
        return Err(Error::new("this range does not rise")
            .advise("go from low to high in steps of 1 or more: 5..60:5"));
    }
    Ok((first..=last).step_by(usize::try_from(step).unwrap_or(usize::MAX)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_holds_the_pools_between_its_ends() {
        assert_eq!(pools("1k1..10k10").unwrap().len(), 55);
        assert_eq!(pools("2K2 .. 4k3").unwrap(), ["2k2", "3k2", "3k3", "4k2", "4k3"]);
        assert_eq!(pools("5k3..6k3e+2").unwrap(), ["5k3e+2", "6k3e+2"]);
        assert_eq!(pools("../a: agility").unwrap(), ["../a: agility"]);
        for wrong in ["5k3..2k1", "5k3..6k2", "1d6..3d6", "2k1e..5k5", "2k1..", "1k1..99999999k9"] {
            assert!(pools(wrong).is_err(), "{wrong}");
        }
    }

    #[test]
    fn tns_are_lists_of_numbers_and_ranges() {
        let read_tns = |text| read_tns(text, &Place::whole("", text));
        assert_eq!(read_tns("20, -2..0,5..16:5,10").unwrap(), [20, -2, -1, 0, 5, 10, 15]);
        for wrong in ["", "15,", "1 5", "1.5", "9..5", "5..9:0", "5:2", "1..1001", "-9223372036854775808"] {
            assert!(read_tns(wrong).is_err(), "{wrong}");
        }
    }
}
