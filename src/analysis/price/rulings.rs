//! Whether a verdict holds under the other values of the rulings that bear on it.

use std::collections::HashMap;

use super::{Ground, Item, Measurements, Rates, item::Flip};
use crate::{error::Result, scenario::Node, systems::wares::table};

/// Under another ruling no score is shown, so the first sample can be a sixteenth of the whole.
const STAGES: u32 = 3;

impl Measurements<'_> {
    /// Prices the kind again under each other value, one at a time, and notes each verdict that differs.
    pub fn try_rulings(&self, items: &mut [Item]) -> Result<()> {
        for (rule, value) in &self.question.rulings {
            self.try_ruling(rule, value, items)
                .map_err(|error| error.within(format!("with rules.{rule} = {value}")))?;
        }
        Ok(())
    }

    fn try_ruling(&self, rule: &str, value: &Node, items: &mut [Item]) -> Result<()> {
        let keys = table([("rules", table([(rule, value.clone())]))]);
        let question = self.question.under(self.question.scorer.changed(keys)?.for_verdicts_only())?;
        // What more trials could undo is not the ruling's doing.
        let firm =
            question.listed().zip(&*items).filter(|(_, item)| item.is_settled && is_rated(item.ground));
        let verdicts = HashMap::<_, _>::from_iter(firm.map(|(at, item)| (at, item.verdict)));
        let differs =
            |rates: &Rates, at| verdicts.get(&at).is_some_and(|&own| own != rates.ground(at).verdict());
        // A verdict that looks the same on a quarter of the trials will hardly be surely different on all of them.
        let open = |rates: &Rates, at, stages_left| {
            let is_unsure = stages_left > 1 && verdicts.contains_key(&at) && !rates.has_sure_verdict(at);
            Vec::from_iter((is_unsure || differs(rates, at)).then_some(at))
        };
        let measured = Measurements::play_in_stages(&question, &self.settings, self.progress, STAGES, open)?;
        let rates = measured.rates();
        for (at, item) in question.listed().zip(items) {
            let ground = rates.ground(at);
            // Only with no going rate does a verdict turn on being outclassed.
            let is_sure =
                if rates.line.is_some() { rates.has_sure_verdict(at) } else { rates.is_settled(at) };
            if differs(&rates, at) && is_rated(ground) && is_sure {
                item.flips.push(Flip {
                    rule: rule.into(),
                    value: value.to_string(),
                    verdict: ground.verdict(),
                    fair_price: if let Ground::AtHome(worth) = ground { Some(worth) } else { rates.fair(at) },
                });
            }
        }
        Ok(())
    }
}

fn is_rated(ground: Ground) -> bool {
    !matches!(ground, Ground::LeftOut(_) | Ground::Untried)
}
