//! Two sides, ready to fight.

use std::collections::HashMap;

use super::{Member, Scenario, Setup, Sheet};
use crate::{
    engine::{quantities::Wounds, rolled::Playable, rules::Combatant},
    error::{Error, Result},
    scenario::{
        Node, Value,
        questions::{SomeWounds, StartingWounds},
    },
};

#[derive(Clone)]
pub(crate) struct Matchup {
    /// The fight's name in its scenario, or "a vs b".
    pub name: String,
    /// Each side's fighters as a designer types them: "astrid", or "bandit,bandit".
    pub sides: [String; 2],
    pub rules: Playable,
}

/// "astrid + 3 × bandit".
pub(crate) fn side_name(side: &[Member]) -> String {
    let squad = |copies: &[Member]| match copies.iter().map(|member| member.count).sum() {
        1_usize => copies[0].sheet.name.clone(),
        count => format!("{count} × {}", copies[0].sheet.name),
    };
    Vec::from_iter(side.chunk_by(|one, next| one.sheet.name == next.sheet.name).map(squad)).join(" + ")
}

pub(super) fn number_copies(roster: &mut [Combatant]) {
    let names = numbered(roster.iter().map(|each| each.name.clone()).collect());
    roster.iter_mut().zip(names).for_each(|(each, name)| each.name = name);
}

/// Makes "bandit 1" and "bandit 2" of two bandits.
pub(super) fn numbered(mut names: Vec<String>) -> Vec<String> {
    let mut counts: HashMap<String, usize> = HashMap::new();
    names.iter().for_each(|name| *counts.entry(name.clone()).or_default() += 1);
    let mut last: HashMap<String, usize> = HashMap::new();
    for copy in names.iter_mut().filter(|name| counts[*name] > 1) {
        let number = last.entry(copy.clone()).or_default();
        let name = std::mem::take(copy);
        while copy.is_empty() || counts.contains_key(copy) {
            *number += 1;
            *copy = format!("{name} {number}");
        }
    }
    names
}

/// Adds the `wounds` of a sheet to those that the fighter always has. Unless they `may_heal`, fewer cannot come about.
pub(super) fn start_wounded(fighter: &mut Combatant, sheet: &Sheet, may_heal: bool) -> Result<()> {
    let Some(given) = sheet.node.get("wounds") else { return Ok(()) };
    let (more, most) = (given.read::<SomeWounds>()?.0, fighter.span() - 1);
    if more as usize > most {
        return Err(Error::new(format!("{} would be beaten before the fight began", sheet.name))
            .advise(format!("give {most} wounds or fewer"))
            .at(&given.place));
    }
    let start = Wounds(fighter.starting_wounds.0 + more as u32);
    fighter.starting_wounds = start;
    fighter.bands.retain(|&band| band > start || may_heal && band < start);
    fighter.bands.insert(fighter.bands.partition_point(|&band| band < start), start);
    Ok(())
}

impl Setup {
    /// A stand-in is caught unaware just as those whose place it takes.
    pub fn replace_first_side(&mut self, mut side: Vec<Member>) {
        let first = &self.sides[0];
        for member in &mut side {
            member.surprised = first.iter().all(|each| each.surprised)
                || first.iter().any(|each| each.surprised && each.sheet.name == member.sheet.name);
        }
        self.sides[0] = side;
    }
}

impl Scenario {
    /// Writes `wounds` on the sheets of those who are named. `group` is what they are all called.
    pub(super) fn wound(
        &self,
        members: &mut [&mut Member],
        wounds: &StartingWounds,
        group: &str,
    ) -> Result<()> {
        Error::gather(wounds.iter().map(|(name, count)| {
            let id = self.sheet(name)?.name;
            let mut named = members.iter_mut().filter(|member| member.sheet.name == id).peekable();
            named.peek().ok_or_else(|| Error::new(format!("`{id}` is not in {group}")).at(&name.place))?;
            let key = [("wounds".to_owned(), Node::new(Value::Integer(count.0), &count.place))];
            let key = Node::new(Value::Table(key.into()), &count.place);
            named.for_each(|member| {
                let (place, key_place) =
                    (member.sheet.node.place.clone(), member.sheet.node.key_place.clone());
                member.sheet.node.overlay(Node { place, key_place, ..key.clone() })
            });
            Ok(())
        }))
    }
}
