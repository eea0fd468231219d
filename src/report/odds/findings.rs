//! The sentence that answers a question about rolls.

use crate::{
    analysis::odds::{Odds, Reading, RollOdds},
    report::{Unit, text::listed},
    scenario::questions::View,
};

/// "TN 15", as what a roll is to come to.
pub(super) fn target(odds: &Odds, tn: i64) -> String {
    match odds.view {
        View::AtLeast => odds.tn_name(tn).map_or(format!("TN {tn}"), |name| format!("TN {tn} ({name})")),
        View::AtMost => format!("{tn} or less"),
        View::Exactly => format!("exactly {tn}"),
    }
}

pub(super) fn finding(odds: &Odds, rolls: &[&RollOdds]) -> String {
    let own_tns = rolls.iter().map(|roll| roll.own_tn).collect::<Option<Vec<_>>>();
    let are_conditions =
        own_tns.is_some() && rolls.iter().all(|roll| matches!(roll.reading, Reading::Notation { .. }));
    match own_tns {
        Some(_) if are_conditions && rolls.len() > 1 => compared("success", rolls, |roll| roll.chance(1)),
        Some(tns) => {
            let succeeds = |(roll, tn): (&&RollOdds, i64)| {
                let own = if are_conditions { String::new() } else { format!(" (TN {tn})") };
                format!("{} succeeds {} of the time{own}.", roll.name, Unit::Chance.brief(roll.chance(tn)))
            };
            Vec::from_iter(rolls.iter().zip(tns).map(succeeds)).join(" ")
        }
        None => {
            let tn = odds.main_tn();
            let (target, chance) = (target(odds, tn), |roll: &RollOdds| roll.chance_in(odds.view, tn));
            let [roll] = rolls else { return compared(&target, rolls, chance) };
            let (name, chance) = (&roll.name, Unit::Chance.brief(chance(roll)));
            match odds.view {
                View::AtLeast => format!("{name} reaches {target} {chance} of the time."),
                _ => format!("{name} comes to {target} in {chance} of rolls."),
            }
        }
    }
}

fn compared(target: &str, rolls: &[&RollOdds], chance: impl Fn(&RollOdds) -> crate::Estimate) -> String {
    let with = |roll: &RollOdds| format!("{} with {}", Unit::Chance.brief(chance(roll)), roll.name);
    let mut ranked = rolls.to_vec();
    ranked.sort_by(|one, other| {
        let merit = |roll: &RollOdds| (chance(roll).value, roll.mean.value);
        merit(one).partial_cmp(&merit(other)).expect("chances and means are numbers")
    });
    match ranked[..] {
        [worst, _, _, .., best] => {
            format!("The chance of {target} runs from {} to {}.", with(worst), with(best))
        }
        _ => format!("The chance of {target} is {}.", listed(rolls.iter().map(|roll| with(roll)))),
    }
}

pub(super) fn outcome_finding(odds: &Odds) -> String {
    let [roll] = &odds.rolls[..] else {
        let last = &odds.outcomes[odds.outcomes.len() - 1];
        return compared(&format!("\"{}\"", last.name), &Vec::from_iter(&odds.rolls), |roll| {
            roll.chance_of(last.totals.clone())
        });
    };
    let shares = odds.outcomes.iter().map(|outcome| {
        format!("\"{}\" {}", outcome.name, Unit::Chance.brief(roll.chance_of(outcome.totals.clone())))
    });
    format!("{} gives {} of the time.", roll.name, listed(shares))
}
