//! A new edition: the fewest and smallest changes after which nothing rated is over- or underpriced.
//!
//! Prices are settled kind by kind, stats are changed where no price can help, and then the kits are asked for any
//! trap or must-buy that a fair price would cure. Each of those can upset the others, so they are repeated until
//! none has anything to add. That is also why the result needs no second rebalancing.

mod account;
mod keys;
mod proposal;
mod settle;
mod stats;

pub(crate) use self::account::{Change, Edition};
use self::proposal::Proposal;
use super::{
    kits::{KitRole, Kits, kits},
    price::{Measurements, Question, Scorer},
    settings::{Progress, Settings},
};
use crate::{error::Result, systems::Scenario};

/// What the command line asks for.
#[derive(Default)]
pub(crate) struct Request {
    /// All that the game sells, if none is given.
    pub kinds: Vec<String>,
    /// Items that stay as they are.
    pub pins: Vec<String>,
    /// Items whose price stays, and whose stats may change.
    pub price_pins: Vec<String>,
}

/// Far more than any list has been seen to need. What is still wrong after them is reported.
const MOST_PASSES: usize = 16;
/// After this many, a price that only moves between two round figures is left at either.
const PASSES_FOR_ROUNDING: usize = 6;

pub(crate) fn rebalance(
    scenario: &Scenario,
    request: &Request,
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Edition> {
    let original = Scorer::new(scenario)?;
    let mut proposal = Proposal::new(&original, request)?;
    let mut last_kits = None;
    for pass in 0..MOST_PASSES {
        let (keys, choices) = (proposal.keys.to_string(), proposal.choices());
        for kind in proposal.kinds.clone() {
            let question = Question::of_all(&proposal.scorer, &kind)?;
            let measured = Measurements::play(&question, settings, progress)?;
            let prices = settle::settle(&measured, &mut proposal);
            proposal.reprice(&question, &prices)?;
            stats::mend(&measured.rates_at(prices), &mut proposal)?;
        }
        last_kits = None;
        if proposal.choices() != choices || proposal.keys.to_string() != keys && pass < PASSES_FOR_ROUNDING {
            continue;
        } else if !proposal.has_kits {
            break;
        }
        let found = kits(&proposal.scorer, &[], settings, progress)?;
        let is_cured = cure(&found, &mut proposal, settings, progress)?;
        last_kits = Some(found);
        if !is_cured {
            break;
        }
    }
    Edition::verify(&original, &proposal, last_kits.as_ref(), settings, progress)
}

/// Marks each trap and must-buy that would be neither at its fair price, and says whether there was any.
fn cure(kits: &Kits, proposal: &mut Proposal, settings: &Settings, progress: &dyn Progress) -> Result<bool> {
    let choices = proposal.choices();
    for kind in proposal.kinds.clone() {
        let question = Question::of_all(&proposal.scorer, &kind)?;
        let measured = Measurements::play(&question, settings, progress)?;
        let rates = measured.rates();
        let faulty = kits
            .items
            .iter()
            .filter(|item| item.kind == kind && matches!(item.role, KitRole::Trap | KitRole::MustBuy));
        for item in faulty {
            let Some(at) = question.wares.iter().position(|ware| ware.id == item.id) else { continue };
            let price = settle::target(&rates, at).filter(|_| proposal.may_reprice(&question, at));
            if price.is_some_and(|price| {
                matches!(kits.role_at(item, price), KitRole::BestBuy | KitRole::Playable)
            }) {
                proposal.moved.entry(proposal::key(&question, at)).or_insert(Some(item.role));
            }
        }
    }
    Ok(proposal.choices() != choices)
}
