//! A fighter's part in a round: the posture, then the actions.

use super::{
    effect::Key,
    items::Reload,
    memory::{Clock, Count, Flag, Memory},
    quantities::RAISE,
    strike::Strike,
    tactics::{Action as Intent, Posture},
    traits::Trait,
    view::View,
};
use crate::{
    engine::{
        quantities::Tn,
        rules::{Action, Choice, Deed, Menu, Play, Stance},
    },
    error::Result,
};

/// What perfect play can be denied, and a bit for each.
pub(super) const OPTIONS: [&str; 4] = ["Full Attack", "Full Defense", "raises", "Fate"];
const POSTURE_USES: [u8; 3] = [0, 1, 2];
const USES_RAISES: u8 = 4;
pub(super) const USES_FATE: u8 = 8;

fn only(action: Option<Action>) -> Menu<Action> {
    let choice = Choice { name: "act", ..Choice::default() };
    Menu { offers: Vec::from_iter(action.map(|action| (choice, action))), written: 0 }
}

impl View<'_> {
    pub fn action(&self, deed: Deed, words: impl FnOnce() -> String) -> Action {
        Action { deed, words: if self.narrated { words() } else { String::new() } }
    }

    /// An action that needs no roll and ends the turn.
    fn spend_action(&self, then: Memory, words: impl FnOnce() -> String) -> Option<Menu<Action>> {
        Some(only(Some(self.action(Deed::Plain { then: then.set(Flag::Acted, true).0 }, words))))
    }

    fn weapon_name(&self) -> String {
        self.book.weapons[self.me.arm.weapon].name.clone()
    }

    /// The place in the fighter's plans of the first that holds.
    pub fn plan_in_force(&self) -> Result<usize> {
        for (at, when) in self.me.fighter.tactics.conditions.iter().enumerate() {
            let drink = self.me.fighter.tactics.plans[at + 1].drink;
            let may_follow =
                drink.is_none_or(|good| self.me.fighter.potions.may_take(good, self.me.readings));
            if may_follow && when.as_ref().map_or(Ok(1), |when| self.value(when))? != 0 {
                return Ok(at + 1);
            }
        }
        Ok(0)
    }

    pub fn stances(&self, play: Play) -> Result<Menu<Stance>> {
        let choice = |posture: Posture| Choice {
            name: posture.name(),
            stake: 0,
            uses: POSTURE_USES[posture as usize],
        };
        if self.me.memory.is(Flag::Surprised) {
            let stance = Stance {
                then: self.me.memory.0,
                words: if self.narrated { "is caught unaware".into() } else { String::new() },
            };
            return Ok(Menu { offers: vec![(choice(Posture::Standard), stance)], written: 0 });
        }
        let at = self.plan_in_force()?;
        let plan = &self.me.fighter.tactics.plans[at];
        let mut memory = self.me.memory.with(Count::Orders, at as i64);
        for held in self.held(Key::Starts)? {
            let is_off =
                |&state: &usize| self.slot_of(state).is_some_and(|slot| memory.clock(slot) == Clock::Off);
            if let Some(state) =
                held.effect.state(Key::Starts).filter(is_off).filter(|&state| plan.hold != Some(state))
            {
                memory = self.begin(memory.spending(held.slot), state)?;
            }
        }
        let aims = self.remembering(memory).wants_to_aim()?;
        let postures =
            if play == Play::Open { &Posture::ALL[..] } else { std::slice::from_ref(&plan.posture) };
        let offers = postures.iter().map(|&posture| {
            let then = memory
                .with(Count::Posture, posture as i64)
                .set(Flag::Aiming, aims && posture != Posture::FullDefense);
            (
                choice(posture),
                Stance {
                    then: then.0,
                    words: if self.narrated { self.stance_words(then) } else { String::new() },
                },
            )
        });
        Ok(Menu {
            offers: offers.collect(),
            written: if play == Play::Open { plan.posture as usize } else { 0 },
        })
    }

    fn stance_words(&self, memory: Memory) -> String {
        let states =
            self.states.iter().enumerate().filter_map(|(slot, (_, state))| match memory.clock(slot) {
                Clock::Rounds(1) => Some(format!("{}, last round", state.name)),
                Clock::Rounds(rounds) => Some(format!("{}, {rounds} rounds left", state.name)),
                Clock::Lasting => Some(state.name.clone()),
                Clock::Off | Clock::Threatened => None,
            });
        let states = Vec::from_iter(states).join("; ");
        let posture = match memory.posture() {
            Posture::Standard => "takes the standard posture".into(),
            other => format!("takes {}", other.name()),
        };
        if states.is_empty() { posture } else { format!("{posture} ({states})") }
    }

    fn is_in_reach(&self) -> bool {
        self.distance() <= self.me.arm.mode(self.book).stats.range.map_or(0, |range| range.0)
    }

    fn is_ready(&self) -> bool {
        self.is_in_reach() && self.me.memory.count(Count::Loading) == 0 && self.me.shots_left() > 0
    }

    fn wants_to_aim(&self) -> Result<bool> {
        let (plan, memory) = (self.me.plan(), &self.me.memory);
        Ok(memory.count(Count::RoundsAimed) < plan.aim
            && plan.drink.is_none()
            && self.me.arm.mode(self.book).stats.aims
            && memory.count(Count::Loading) == 0
            && (self.is_in_reach() && plan.action != Intent::Close || plan.action == Intent::Stand)
            && !self.wants_to_change()?)
    }

    /// Whether to put the first weapon away, for the sidearm or for bare hands.
    fn wants_to_change(&self) -> Result<bool> {
        let (kit, memory) = (&self.me.fighter.kit, &self.me.memory);
        if memory.is(Flag::OnSidearm) {
            return Ok(false);
        }
        let first = self.holding(&kit.first);
        let is_missile = kit.first.mode(self.book).is_missile();
        let is_spent =
            first.me.shots_left() <= 0 || memory.count(Count::Loading) > 0 && first.is_on(Key::CannotLoad)?;
        Ok(match self.me.plan().action {
            Intent::Change => true,
            Intent::Shoot => is_spent,
            _ => is_spent || is_missile && self.distance() == 0 && kit.sidearm.is_some(),
        })
    }

    pub fn actions(&self, play: Play) -> Result<Menu<Action>> {
        let memory = &self.me.memory;
        if let Some(resistance) = self.resistance()? {
            return Ok(only(Some(resistance)));
        }
        if memory.is(Flag::Surprised) {
            return Ok(only(None));
        }
        if !memory.is(Flag::Acted) && memory.posture() != Posture::FullDefense {
            let menu = match memory.count(Count::AttacksMade) {
                0 => self.first_action(play)?,
                _ if self.is_ready() => Some(self.attacks(play)?),
                _ => None,
            };
            if let Some(menu) = menu {
                return Ok(menu);
            }
        }
        Ok(only(self.early_end(false)?))
    }

    fn first_action(&self, play: Play) -> Result<Option<Menu<Action>>> {
        let (mut memory, plan, core) = (self.me.memory, self.me.plan(), &self.book.core);
        if let Some(ending) = self.early_end(true)? {
            return Ok(Some(only(Some(ending))));
        }
        if memory.is(Flag::Aiming) {
            return Ok(self.spend_action(memory.plus(Count::RoundsAimed, 1), || "aims".into()));
        }
        if self.wants_to_change()? {
            memory = [Count::Loading, Count::RoundsAimed, Count::ShotsMade]
                .into_iter()
                .fold(memory, |memory, count| memory.with(count, 0));
            memory = memory.set(Flag::OnSidearm, true).set(Flag::Sheathed, true);
        }
        let armed = self.remembering(memory.set(Flag::Sheathed, false));
        let will_attack = armed.is_in_reach() && (plan.action != Intent::Close || self.distance() == 0);
        let is_quick =
            |skill: usize| will_attack && plan.action != Intent::Ready && self.me.fighter.skills[skill] > 0;
        let quickly = |skill| armed.using(Some(skill), Trait::REFLEXES).attacks(play).map(Some);

        if memory.is(Flag::Sheathed) && !armed.is_on(Key::FreeDraw)? {
            if is_quick(core.quickdraw) && armed.is_on(Key::CanQuickdraw)? {
                return quickly(core.quickdraw);
            }
            return Ok(self.spend_action(armed.me.memory, || format!("readies the {}", armed.weapon_name())));
        }
        if !will_attack && plan.action != Intent::Stand {
            return armed.close();
        }
        if memory.count(Count::Loading) > 0 {
            let draws_arrows =
                armed.me.arm.ammunition.is_some() && armed.me.arm.mode(self.book).stats.reload.is_none();
            return if draws_arrows && plan.aim == 0 && is_quick(core.quickshot) {
                quickly(core.quickshot)
            } else {
                armed.load()
            };
        }
        will_attack.then(|| armed.attacks(play)).transpose()
    }

    fn close(&self) -> Result<Option<Menu<Action>>> {
        let pace =
            self.shifted(&self.book.rules.movement, Trait::WATER, self.total(Key::WaterForMoving)?)?.max(0);
        let range =
            self.me.arm.mode(self.book).stats.range.filter(|_| self.me.plan().action != Intent::Close);
        let feet = pace.min(self.distance() - range.map_or(0, |range| range.0));
        let forward = feet * self.foe_ahead().signum();
        let then = self.me.memory.plus(Count::FeetCovered, forward).with(Count::RoundsAimed, 0);
        Ok(self.spend_action(then, || format!("closes {feet} feet, to {}", self.distance() - feet)))
    }

    fn load(&self) -> Result<Option<Menu<Action>>> {
        let memory = self.me.memory;
        match self.me.arm.mode(self.book).stats.reload {
            Some(reload) if memory.count(Count::Loading) == reload.actions.0 => {
                self.start_loading(reload).map(Some)
            }
            Some(_) => Ok(self.spend_action(memory.plus(Count::Loading, -1), || "goes on loading".into())),
            None => Ok(self.spend_action(memory.plus(Count::Loading, -1), || "draws an arrow".into())),
        }
    }

    /// The roll comes with the first action, which a failure wastes. It takes the raises that are quickest on average.
    fn start_loading(&self, reload: Reload) -> Result<Menu<Action>> {
        let made = self.using(self.me.skill, Trait::STRENGTH).skill_roll()?;
        let tn = |raises| reload.tn.0 + made.tn.flat + RAISE * raises;
        let totals = made.roll.distribution();
        let actions = |raises: i64| 1.0 / totals.at_least(tn(raises)) - raises as f64;
        let raises = (0..=self.raise_limit()?.min(reload.actions.0 - 1))
            .min_by(|&a, &b| actions(a).total_cmp(&actions(b)))
            .unwrap_or(0);
        let failed = self.me.memory.set(Flag::Acted, true);
        let passed = failed.plus(Count::Loading, -1 - raises);
        let deed = Deed::Test { tn: Tn(tn(raises)), roll: made.roll, passed: passed.0, failed: failed.0 };
        Ok(only(Some(self.action(deed, || {
            format!("starts to load, to take {} of {} actions", reload.actions.0 - raises, reload.actions.0)
        }))))
    }

    /// What the attacker remembers after the attack in hand: `then`, with the weapon emptied.
    fn after_attack(&self, then: Memory) -> Memory {
        let mode = self.me.arm.mode(self.book);
        let arrow = self.me.arm.ammunition.map(|_| self.book.rules.plain.arrow_actions.0);
        let loading = mode.stats.reload.map(|reload| reload.actions.0).or(arrow).unwrap_or(0);
        then.with(Count::Loading, loading)
            .with(Count::RoundsAimed, 0)
            .plus(Count::ShotsMade, self.me.arm.shots.is_some().into())
    }

    /// The attack with the weapon whose turn it is, as written or in every way that it can be made.
    fn attacks(&self, play: Play) -> Result<Menu<Action>> {
        let made = self.me.memory.count(Count::AttacksMade);
        let extras = self.held(Key::ExtraAttacks)?;
        let extra = extras.iter().map(|held| held.flat).sum::<i64>().clamp(0, MOST_EXTRA_ATTACKS);
        let mut then = self.me.memory.plus(Count::AttacksMade, 1);
        if made >= extra + i64::from(self.me.has_two_weapons()) {
            then = extras.iter().fold(then, |then, held| then.spending(held.slot));
            then = then.set(Flag::Acted, true).with(Count::AttacksMade, 0);
        }
        // Extra attacks follow the first directly, so the second weapon's comes last.
        let second =
            self.me.fighter.kit.second.as_ref().filter(|_| made > extra && self.me.has_two_weapons());
        let view = second.map_or(*self, |second| self.holding(second));
        let then = view.after_attack(then);
        let has_fate = made == 0 && view.me.fate_points() > 0 && !view.is_on(Key::NoFate)?;
        let plans_fate = has_fate && view.me.plan().spend_fate;

        let mut menu = Menu { offers: Vec::new(), written: 0 };
        for spends in
            [false, true].into_iter().filter(|&spends| spends == plans_fate || play == Play::Open && has_fate)
        {
            let mut view = view;
            view.me.memory = view.me.memory.set(Flag::SpentFate, spends);
            let strike = Strike::new(view, then.plus(Count::FateSpent, spends.into()))?;
            let written = (spends == plans_fate).then(|| strike.written_stake()).transpose()?;
            let mut stakes = if play == Play::Open { strike.stakes().collect() } else { Vec::new() };
            stakes.extend(written.filter(|written| !stakes.contains(written)));
            for stake in stakes {
                if written == Some(stake) {
                    menu.written = menu.offers.len();
                }
                let uses = if stake > 0 { USES_RAISES } else { 0 } | if spends { USES_FATE } else { 0 };
                let action = view.action(Deed::Attack(Box::new(strike.at(stake)?)), || view.attack_words());
                menu.offers.push((Choice { name: "attack", stake: stake as u8, uses }, action));
            }
        }
        Ok(menu)
    }

    /// An attack that a rule calls for: with the weapon in hand, and no raises.
    pub fn plain_attack(&self) -> Result<Option<Action>> {
        if !self.is_ready() {
            return Ok(None);
        }
        let attack = Strike::new(*self, self.after_attack(self.me.memory))?.at(0)?;
        Ok(Some(self.action(Deed::Attack(Box::new(attack)), || self.attack_words())))
    }

    fn attack_words(&self) -> String {
        if self.me.arm.weapon == self.book.core.unarmed {
            return if self.me.fighter.block.attack.is_some() { "attacks" } else { "attacks unarmed" }.into();
        }
        let from =
            if self.distance() > 0 { format!(" from {} feet", self.distance()) } else { String::new() };
        format!("attacks with the {}{from}", self.weapon_name())
    }
}

/// Far more than any game gives, and few enough to keep a round short.
const MOST_EXTRA_ATTACKS: i64 = 100;
