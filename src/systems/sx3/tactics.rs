//! What a fighter means to do in a round, and the priority list that decides it.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use super::{
    sheet::SheetKeys,
    words::{Formula, Known, Vocabulary},
};
use crate::{
    error::{Error, Result},
    scenario::{Many, Node, Spanned, Value, Within},
};

/// More than any roll could meet.
pub(super) const MOST_RAISES: i64 = 50;

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Posture {
    #[default]
    Standard,
    FullAttack,
    FullDefense,
}

impl Posture {
    pub const ALL: [Self; 3] = [Self::Standard, Self::FullAttack, Self::FullDefense];

    pub fn name(self) -> &'static str {
        ["Standard", "Full Attack", "Full Defense"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Raises {
    Declared(i64),
    /// Whatever gives the most expected wounds.
    Best,
}

impl<'de> Deserialize<'de> for Raises {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Node::read_with(deserializer, |node| match &node.value {
            Value::Integer(count @ 0..=MOST_RAISES) => Ok(Self::Declared(*count)),
            Value::Text(text) if text.trim().eq_ignore_ascii_case("best") => Ok(Self::Best),
            _ => Err(node.not_a(&format!("a number of raises from 0 to {MOST_RAISES}, or \"best\""))),
        })
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub(super) enum FreeRaises {
    #[default]
    Accuracy,
    Damage,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Action {
    /// Draws, loads and closes as needed, and changes to a sidearm when the foe arrives.
    #[default]
    Attack,
    /// The same, but keeps shooting at a foe who has arrived.
    Shoot,
    /// Changes to the sidearm now.
    Change,
    /// Moves toward the foe even when in range.
    Close,
    /// The same as `Attack`, but stands instead of closing.
    Stand,
    /// Draws or loads in the slow way instead of by Quickdraw or Quickshot.
    Ready,
}

/// As a line of tactics writes each [`Action`].
pub(super) const ACTIONS: [&str; 6] = ["attack", "shoot", "change", "close", "stand", "ready"];

/// All that a fighter's tactics settle for one round.
#[derive(Clone, Copy, Debug)]
pub(super) struct Orders {
    pub posture: Posture,
    pub raises: Raises,
    pub free_raises: FreeRaises,
    pub action: Action,
    /// Rounds to aim before each shot.
    pub aim: i64,
    /// Smashes armor open when that can be done.
    pub smash: bool,
    pub spend_fate: bool,
    /// A state not to start.
    pub hold: Option<usize>,
    /// A state to end early.
    pub end: Option<usize>,
    /// A good to drink in place of attacking.
    pub drink: Option<usize>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct TacticKeys {
    when: Option<Node>,
    posture: Option<Posture>,
    raises: Option<Spanned<Raises>>,
    free_raises: Option<FreeRaises>,
    action: Option<Action>,
    aim: Option<Spanned<Within<0, 20>>>,
    smash: Option<bool>,
    spend_fate: Option<bool>,
    hold: Option<Spanned<String>>,
    end: Option<Spanned<String>>,
    drink: Option<Spanned<String>>,
}

#[derive(Clone)]
pub(super) struct Tactics {
    /// The sheet's own plan, then one for each line.
    pub plans: Vec<Orders>,
    /// When each line holds; always, if it has no condition.
    pub conditions: Vec<Option<Formula>>,
    pub optimal: bool,
    /// What the plans ask of the fighter, to be checked once the fighter is known.
    pub raises: Vec<Spanned<Raises>>,
    pub aims: Vec<Spanned<Within<0, 20>>>,
    pub ends: Vec<Spanned<usize>>,
}

impl Tactics {
    const MOST_LINES: usize = 1000;

    /// `lines` are the sheet's `tactics`, less those that the rule language follows.
    pub fn read(sheet: &SheetKeys, lines: Option<&Node>, key: &str, words: &Vocabulary) -> Result<Self> {
        let mut tactics = Self {
            plans: vec![],
            conditions: vec![],
            optimal: false,
            raises: vec![],
            aims: vec![],
            ends: vec![],
        };
        let usual = Orders {
            posture: Posture::default(),
            raises: Raises::Declared(0),
            free_raises: FreeRaises::default(),
            action: Action::default(),
            aim: 0,
            smash: false,
            spend_fate: false,
            hold: None,
            end: None,
            drink: None,
        };
        let SheetKeys { posture, free_raises, action, smash, .. } = *sheet;
        let own = TacticKeys {
            posture,
            free_raises,
            action,
            smash,
            raises: sheet.raises.clone(),
            aim: sheet.aim.clone(),
            ..TacticKeys::default()
        };
        tactics.add(&own, usual, words)?;

        let Some(node) = lines else { return Ok(tactics) };
        if let Value::Text(text) = &node.value {
            tactics.optimal = text.trim().eq_ignore_ascii_case("optimal");
            return if tactics.optimal {
                Ok(tactics)
            } else {
                Err(node.not_a("a list of lines, or \"optimal\""))
            };
        }
        let lines: Many<TacticKeys> = node.read()?;
        if lines.len() > Self::MOST_LINES {
            return Err(Error::new(format!("tactics can have {} lines at most", Self::MOST_LINES))
                .at(&node.key_place));
        }
        tactics.conditions = Error::gather(lines.iter().enumerate().map(|(at, line)| {
            tactics.add(line, tactics.plans[0], words)?;
            let key = format!("{key}.tactics.{}.when", at + 1);
            line.when.as_ref().map(|when| words.formula(when, &key, Known::AsRoundOpens)).transpose()
        }))?;
        Ok(tactics)
    }

    fn drink(id: &Spanned<String>, line: &TacticKeys, words: &Vocabulary) -> Result<usize> {
        let (good, refuse) = (words.goods.remedy(id)?, |cause: &str, advice: &str| {
            Err(Error::new(cause).advise(advice).at(&id.place))
        });
        match line.posture {
            _ if words.goods.goods[good].heals_levels.is_none() => refuse(
                "this helps only with a night's healing",
                "name a healing potion, such as minor-healing-potion",
            ),
            Some(Posture::FullDefense) => {
                refuse("Full Defense leaves no action to drink with", "take the posture away")
            }
            _ => Ok(good),
        }
    }

    fn add(&mut self, line: &TacticKeys, under: Orders, words: &Vocabulary) -> Result<()> {
        let state =
            |name: &Option<Spanned<String>>| name.as_ref().map(|name| words.states.find(name)).transpose();
        let drink = line.drink.as_ref().map(|id| Self::drink(id, line, words)).transpose()?;
        // Full Defense leaves no action to drink with.
        let usual = Some(under.posture).filter(|&posture| drink.is_none() || posture != Posture::FullDefense);
        let plan = Orders {
            drink,
            posture: line.posture.or(usual).unwrap_or_default(),
            raises: line.raises.as_ref().map_or(under.raises, |raises| raises.value),
            free_raises: line.free_raises.unwrap_or(under.free_raises),
            action: line.action.unwrap_or(under.action),
            aim: line.aim.as_ref().map_or(under.aim, |rounds| rounds.0),
            smash: line.smash.unwrap_or(under.smash),
            spend_fate: line.spend_fate.unwrap_or(under.spend_fate),
            hold: state(&line.hold)?,
            end: state(&line.end)?,
        };
        self.raises.extend(line.raises.clone());
        self.aims.extend(line.aim.clone());
        self.ends.extend(
            plan.end.zip(line.end.as_ref()).map(|(value, name)| Spanned { value, place: name.place.clone() }),
        );
        self.plans.push(plan);
        Ok(())
    }
}
