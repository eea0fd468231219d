//! The verbs that a step can have, and the keys that go with each.

use std::ops::RangeInclusive;

use crate::{
    error::{Error, Result},
    scenario::{Node, names},
};

/// Each verb, with the other keys that its step can have. Any step can have `when`.
pub(super) const VERBS: [(&str, &[&str]); 23] = [
    ("roll", &["as"]),
    ("calculate", &["as"]),
    ("if", &["then", "else"]),
    ("test", &["by", "against", "passed", "failed"]),
    ("repeat", &["do"]),
    ("each", &["up_to", "where", "prefer", "do"]),
    ("use", &[]),
    ("add", &["to", "type", "after_armor"]),
    ("subtract", &["from"]),
    ("set", &["to"]),
    ("damage", &["to", "type"]),
    ("heal", &["to"]),
    ("apply", &["to", "value", "lasts"]),
    ("remove", &["from"]),
    ("attack", &["with"]),
    ("outcome", &[]),
    ("reroll", &[]),
    ("cancel", &[]),
    ("end_turn", &[]),
    ("lose_turn", &[]),
    ("flee", &[]),
    ("defeat", &[]),
    ("kill", &[]),
];

/// The step's one verb and its value. Any key that does not go with that verb is refused.
pub(super) fn verb_of(node: &Node) -> Result<(&'static str, &Node)> {
    let mut verbs = VERBS.iter().filter_map(|&(verb, keys)| Some((verb, keys, node.get(verb)?)));
    let Some((verb, keys, value)) = verbs.next() else {
        let first =
            node.table()?.iter().find(|(key, _)| VERBS.iter().all(|(_, keys)| !keys.contains(&key.as_str())));
        let known = VERBS.iter().map(|verb| verb.0);
        return Err(match first.filter(|(key, _)| *key != "when") {
            Some((key, value)) => names::unknown("step", key, known).at(&value.key_place),
            None => Error::new("this step does nothing")
                .advise(format!("give it one of: {}", Vec::from_iter(known).join(", ")))
                .at(&node.place),
        });
    };
    if let Some((second, _, value)) = verbs.next() {
        return Err(Error::new(format!("one step cannot both `{verb}` and `{second}`"))
            .advise(format!("make a list of two steps: [{{ {verb} = … }}, {{ {second} = … }}]"))
            .at(&value.key_place));
    }
    let is_table = verb == "roll" && node.get("as").is_none();
    let rows = node.table()?.keys().map(String::as_str).filter(|key| is_table && row(key).is_some());
    node.allow_only(&Vec::from_iter([verb, "when"].into_iter().chain(keys.iter().copied()).chain(rows)))?;
    Ok((verb, value))
}

pub(super) fn needed<'n>(node: &'n Node, key: &str, example: &str) -> Result<&'n Node> {
    node.get(key).ok_or_else(|| {
        Error::new(format!("`{key}` is missing"))
            .advise(format!("add it, as in: {key} = {example}"))
            .at(&node.place)
    })
}

/// The totals of a row of a table: `4`, `1-3`, `"7+"` or `"3-"`.
pub(super) fn row(key: &str) -> Option<RangeInclusive<i64>> {
    let number = |text: &str| text.trim().parse::<i64>().ok();
    if let Some(least) = key.strip_suffix('+') {
        return Some(number(least)?..=i64::MAX);
    }
    if let Some(most) = key.strip_suffix('-') {
        return Some(i64::MIN..=number(most)?);
    }
    let dash = key.char_indices().skip(1).find(|&(_, letter)| "-–".contains(letter));
    match dash {
        Some((at, dash)) => Some(number(&key[..at])?..=number(&key[at + dash.len_utf8()..])?),
        None => number(key).map(|total| total..=total),
    }
}
