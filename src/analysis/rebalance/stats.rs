//! A change of stats, for an item that no price can help or whose price is pinned.

use super::proposal::{Pin, Proposal, key};
use crate::{
    analysis::price::{Comparison, Ground, Rates, Record, Verdict},
    error::Result,
    scenario::{Node, Value},
    systems::wares::{Scale, Tag, node, table},
};

/// The furthest that one number is moved.
const MOST_STEPS: i64 = 10;
/// Five points of an even fight, which is enough for an item to be worth some price.
const USEFUL: f64 = 0.2;

/// Whether an item is too dear, and worse than going without in a third of the duels or on the whole.
pub(super) fn is_beyond_price(rates: &Rates, at: usize) -> bool {
    let ground = rates.ground(at);
    let is_dear = matches!(ground, Ground::Rate(Verdict::Overpriced) | Ground::Doubt(Verdict::Overpriced));
    ground == Ground::Useless || is_dear && is_a_hindrance(rates, &rates.measured.records[at])
}

fn is_a_hindrance(rates: &Rates, record: &Record) -> bool {
    let (question, without) = (rates.measured.question, &rates.measured.reference);
    let gains = Vec::from_iter((0..record.len()).filter_map(|duel| Comparison::of(record, without, &[duel])));
    let worse = gains.iter().filter(|found| found.gain.high < -0.005).count();
    question.reference.is_none() && question.kind.scale == Scale::Logarithmic && 3 * worse >= gains.len()
}

/// Gives each such item the smallest change of one stat that makes its price fair, or failing that, makes it useful.
pub(super) fn mend(rates: &Rates, proposal: &mut Proposal) -> Result<()> {
    let (measured, question) = (rates.measured, rates.measured.question);
    for at in question.listed() {
        let (ware, key) = (&question.wares[at], key(question, at));
        let Some((tag, price)) = ware.tag.as_ref().zip(rates.prices[at]) else { continue };
        let is_wanted = match proposal.pin(tag) {
            Some(Pin::Whole) => false,
            Some(Pin::Price) => rates.ground(at).is_off(),
            None => is_beyond_price(rates, at),
        };
        if !is_wanted || proposal.hopeless.contains(&key) {
            continue;
        }
        let (mut fair, mut useful) = (None, None);
        for changes in adjustments(rates, at, tag)? {
            let keys = table([(&tag.entry[0], table([(&tag.entry[1], changes)]))]);
            // A number that the game does not allow is no candidate.
            let Ok(changed) = question.scorer.changed(keys.clone()).and_then(|scorer| question.under(scorer))
            else {
                continue;
            };
            let Some(copy) = changed.wares.iter().find(|copy| copy.id == ware.id) else { continue };
            let record = changed
                .gauntlet
                .records(&[copy], &changed.scorer, &measured.settings, measured.progress)?
                .remove(0);
            let Some(found) = Comparison::of(&record, &measured.reference, &question.gauntlet.all()) else {
                continue;
            };
            let strength = found.strength.value;
            if is_a_hindrance(rates, &record) {
                continue;
            } else if rates.worth(strength).is_some_and(|worth| rates.miss_of(price, worth).abs() <= 1.0) {
                fair = Some(keys);
                break;
            } else if strength >= USEFUL && proposal.pin(tag).is_none() {
                useful.get_or_insert(keys);
            }
        }
        match fair.or(useful) {
            Some(keys) => proposal.restate(key, keys)?,
            None => _ = proposal.hopeless.insert(key),
        }
    }
    Ok(())
}

/// Keys to lay over an item's entry, each changing one stat. The smallest changes come first.
fn adjustments(rates: &Rates, at: usize, tag: &Tag) -> Result<Vec<Node>> {
    let question = rates.measured.question;
    let mut sized = Vec::new();
    for key in question.kind.adjustable.iter() {
        let Some(Node { value: Value::Integer(own), .. }) = tag.node.get(key) else { continue };
        let steps = (1..=MOST_STEPS).flat_map(|size| [-size, size]);
        // A bonus does not become a penalty.
        for step in steps.filter(|step| own.saturating_add(*step).signum() * own.signum() >= 0) {
            sized.push((step.abs(), table([(key, node(Value::Integer(own.saturating_add(step))))])));
        }
    }
    let variants =
        question.scorer.scenario.system().shop().variants(&question.id, &question.wares[at], None)?;
    let mode = &question.wares[at].id[question.wares[at].entry.len()..];
    for (nth, (_, id)) in (2..).zip(&variants.damages) {
        let copy = variants.keys.get(&tag.entry[0]).and_then(|copies| copies.get(id.strip_suffix(mode)?));
        sized.extend(copy.and_then(|copy| copy.beyond(&tag.node)).map(|changes| (nth / 2, changes)));
    }
    sized.sort_by_key(|(size, _)| *size);
    Ok(sized.into_iter().map(|(_, changes)| changes).collect())
}
