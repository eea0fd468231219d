//! One attack in Kerethad: the rolls, the defence, and where the damage goes.
//!
//! The attacker rolls. The defender sees how that fell, and may spend an Action Point to answer it. Whoever has the
//! better level of success picks special effects, one for each level of their lead. Then the damage goes through the
//! parry and the armor to one hit location.
//!
//! For example, an attacker with 60% rolls 35, a success. The defender parries at 50% and rolls 80, a failure. The
//! attacker leads by one level and picks one effect, and the parry stops none of the damage.

use super::{
    d100::{Rating, Throw, excess},
    damage::Damage,
    fighter::Defense,
    kit::{FIST, MAIN, OFF, SHOT},
    policy::Picks,
    round::{Bout, Table, tell},
    rulebook::Rules,
    state::{State, Who},
    words::{Characteristic, Effect, Grade, Location, Size, Skill, Trait, Word, stepped},
};
use crate::engine::{quantities::Wounds, record::Amount, story::Happening};

#[derive(Clone, Copy)]
pub(super) struct Attack<'a> {
    pub who: Who,
    pub foe: Who,
    pub hand: usize,
    pub grade: Grade,
    pub size: Size,
    pub modifier: &'a Damage,
    /// The target has chosen to strike back instead of defending.
    pub is_unopposed: bool,
    pub at_long_range: bool,
    /// Whether Choose Location needs no critical.
    pub can_aim: bool,
}

impl<'a> Attack<'a> {
    #[inline]
    pub fn plain(me: &State<'a>, who: Who, foe: Who, hand: usize) -> Self {
        let (grade, size, modifier) = (me.footing(), me.hands[hand].size, &me.sheet.modifiers[0]);
        Self {
            who,
            foe,
            hand,
            grade,
            size,
            modifier,
            is_unopposed: false,
            at_long_range: false,
            can_aim: true,
        }
    }

    pub fn charge(me: &State<'a>, who: Who, foe: Who, hand: usize) -> Self {
        let plain = Self::plain(me, who, foe, hand);
        let modifier = &me.sheet.modifiers[1 + usize::from(me.mounted)];
        Self { grade: plain.grade.max(Grade::Hard), size: stepped(plain.size, 1), modifier, ..plain }
    }

    pub fn shot(
        me: &State<'a>,
        who: Who,
        (target, foe): (&State, Who),
        metres: i32,
        is_in_melee: bool,
        rules: &Rules,
    ) -> Self {
        let (plain, range) = (Self::plain(me, who, foe, SHOT), me.sheet.kit.quiver.range);
        let grades =
            [(me.prone, Grade::Herculean), (target.prone, Grade::Formidable), (is_in_melee, Grade::Hard)];
        let at_long_range = metres > range.effective;
        let grade = grades.iter().find(|(holds, _)| *holds).map_or(plain.grade, |&(_, grade)| grade);
        let passed = rules.distance_penalties.iter().filter(|beyond| i64::from(metres) > beyond.0).count();
        Self {
            grade: grade.max(stepped(Grade::Standard, passed as i32)),
            size: stepped(plain.size, -i32::from(at_long_range)),
            at_long_range,
            can_aim: metres <= range.close && (target.unaware || !target.has_moved),
            ..plain
        }
    }

    pub fn is_ranged(&self) -> bool {
        self.hand == SHOT
    }
}

/// How much of a blow gets past a parry or a passive block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Passes {
    Nothing,
    Half,
    All,
}

/// An attack and the answer to it, before any special effect.
pub(super) struct Exchange<'a> {
    pub attack: Attack<'a>,
    pub strike: Throw,
    pub answer: Throw,
    /// The hand that parried, well or badly.
    pub parry: Option<usize>,
    /// Whether it succeeded and was not evaded.
    pub lands: bool,
    pub passes: Passes,
}

impl<'a, T: Table> Bout<'a, T> {
    pub fn attack(&mut self, attack: Attack<'a>) {
        let Attack { who, foe, hand, .. } = attack;
        let (arm, side) = (self[who].arm(hand), self[who].side);
        self[who].wield(hand);
        self.tally.sides[side].attacks += 1;
        let strike = self.throw(self[who].rating(arm.skill, attack.grade, 0));
        let exchange = self.defend(attack, strike);
        let is_ambush = std::mem::take(&mut self[foe].ambushed) & exchange.lands;
        let lead = exchange.strike.lead(exchange.answer) + i32::from(is_ambush);
        let picks = if lead == 0 { Picks::default() } else { self.pick_effects(&exchange, lead) };
        if exchange.lands {
            let dealt = self.land(&exchange, &picks);
            self.tally.sides[side].hits_by_wounds.add(dealt as u64, 1);
            self.records[who as usize].add(Amount::DamageDealt, dealt as u64);
        }
        if (picks.taken - Effect::OF_THE_BLOW).any() && self.winner.is_none() {
            self.resolve(&exchange, &picks);
        }
    }

    /// The defender knows how the attack fell before choosing whether to answer it.
    fn defend(&mut self, attack: Attack<'a>, mut strike: Throw) -> Exchange<'a> {
        let Attack { who, foe, hand, .. } = attack;
        let guard = &self[foe];
        let may_answer = (guard.points > 0) & guard.can_react() & !attack.is_unopposed;
        let is_worth_it = strike.succeeds() | guard.sheet.parries_misses;
        let chosen = if may_answer & is_worth_it { self.choose_defense(&attack, strike) } else { None };
        let over = chosen.map_or(0, |(_, skill)| excess(strike.skill, skill));
        strike = strike.less(over);
        if T::LISTENS {
            let words = format!("attacks {} with the {}", self.name(foe), self[who].arm(hand).name);
            self.announce(who, "attack", words, strike);
        }
        let (lands, passes) = (strike.succeeds(), Passes::All);
        let mut exchange = Exchange { attack, strike, answer: Throw::NONE, parry: None, lands, passes };
        let Some((parry, skill)) = chosen else { return exchange };
        self[foe].points -= 1;
        let answer = self.throw(Some(skill)).less(over);
        (exchange.answer, exchange.parry) = (answer, parry);
        if let Some(hand) = parry {
            let name = &self[foe].arm(hand).name;
            self.announce(foe, "parry", format_args!("parries with the {name}"), answer);
            self[foe].wield(hand);
            if answer.succeeds() {
                exchange.passes = self.passes(&attack, hand, true);
            }
        } else {
            self.announce(foe, "evade", "dives aside", answer);
            self[foe].fall();
            exchange.lands = strike.beats(answer);
        }
        exchange
    }

    /// The hand that parries, or none to evade, and the skill for it.
    fn choose_defense(&self, attack: &Attack, strike: Throw) -> Option<(Option<usize>, i32)> {
        let (me, guard) = (&self[attack.who], &self[attack.foe]);
        let is_ridden_down = me.mounted & !guard.mounted & !attack.is_ranged();
        let grade = guard.footing().max(if is_ridden_down { Grade::Hard } else { Grade::Standard });
        guard.sheet.defense.iter().find_map(|defense| match defense {
            Defense::Parry => {
                let hand = self.parrying_hand(attack)?;
                let is_crowded = me.inside == Some(attack.foe)
                    && self.outreaches((attack.foe, hand), (attack.who, attack.hand));
                Some((Some(hand), guard.rating(guard.arm(hand).skill, grade, i32::from(is_crowded))?))
            }
            Defense::Evade => {
                let rating: Rating = guard.rating(Skill::Evade, grade, 0);
                Some((None, rating.filter(|_| strike.succeeds())?))
            }
        })
    }

    /// The item that stops most. Of two that stop as much it is the weapon, so that a shield goes on warding.
    fn parrying_hand(&self, attack: &Attack) -> Option<usize> {
        let guard = &self[attack.foe];
        let serves = |hand: usize| {
            let traits = guard.arm(hand).traits;
            let can_meet =
                if attack.is_ranged() { traits.has(Trait::RangedParry) } else { !traits.has(Trait::Stealth) };
            guard.can_use(hand) & !traits.has(Trait::Offensive) & can_meet
        };
        match (serves(MAIN), serves(OFF)) {
            (true, true) => {
                let by =
                    |hand| (self.passes(attack, hand, true), !guard.arm(hand).traits.has(Trait::Entrapping));
                Some(if by(OFF) < by(MAIN) { OFF } else { MAIN })
            }
            (true, false) => Some(MAIN),
            (false, true) => Some(OFF),
            (false, false) => {
                let is_free = |hand: usize, arm| !guard.can_use(hand) && !guard.disabled().has(arm);
                let is_two_handed = guard.can_use(MAIN) && guard.arm(MAIN).needs == Location::ARMS;
                let has_free_arm =
                    is_free(MAIN, Location::RightArm) || is_free(OFF, Location::LeftArm) && !is_two_handed;
                (has_free_arm && serves(FIST)).then_some(FIST)
            }
        }
    }

    /// What gets past the item in a defender's hand, when it parries or only wards.
    #[inline(always)]
    pub fn passes(&self, attack: &Attack, hand: usize, is_parry: bool) -> Passes {
        let (guard, weapon) = (&self[attack.foe], self[attack.who].arm(attack.hand));
        let item = guard.arm(hand);
        let turns_aside = is_parry & (item.traits.has(Trait::Defensive) | item.traits.has(Trait::Entrapping));
        let wraps_round = is_parry & item.is_shield & weapon.traits.has(Trait::Flexible);
        let blow = (attack.size as i32 - i32::from(turns_aside)).max(0);
        let block = (guard.hands[hand].size as i32 - i32::from(wraps_round)).max(0);
        match (blow - block).clamp(0, 2) {
            0 => Passes::Nothing,
            1 => Passes::Half,
            _ => Passes::All,
        }
    }

    pub fn roll_damage(&mut self, damage: &Damage, maximized: usize) -> i32 {
        damage.total(maximized, |sides| self.table.roll(sides))
    }

    /// Rolls damage and location for an attack that hits, and returns the wounds dealt.
    fn land(&mut self, exchange: &Exchange<'a>, picks: &Picks) -> i32 {
        let (attack, has) = (&exchange.attack, |effect: Effect| picks.taken.has(effect));
        let Attack { who, foe, hand, .. } = *attack;
        let (arm, half) = (self[who].arm(hand), self.rules.halved_damage);
        let mut dice = self.roll_damage(&arm.damage, picks.maximized);
        if has(Effect::Impale) {
            dice = dice.max(self.roll_damage(&arm.damage, picks.maximized));
        }
        let bonus = if arm.adds_modifier { self.roll_damage(attack.modifier, 0) } else { 0 };
        let rolled = (dice + bonus).max(0);
        let force = if attack.at_long_range { half.half(rolled) } else { rolled };
        if let Some(parry) = exchange.parry.filter(|_| picks.are_attackers && has(Effect::DamageWeapon)) {
            self.damage_weapon(foe, parry, force);
            return 0;
        }

        let location = self.locate(attack, picks);
        let lessened = |damage: i32, passes: Passes| match passes {
            Passes::Nothing => 0,
            Passes::Half => half.half(damage),
            Passes::All => damage,
        };
        let parried = match () {
            () if has(Effect::CircumventParry) => force,
            () if has(Effect::EnhanceParry) => 0,
            () => lessened(force, exchange.passes),
        };
        let blocked = match self[foe].warded().has(location) {
            true => lessened(parried, self.passes(attack, self[foe].sheet.kit.ward.0, false)),
            false => parried,
        };
        let dealt = self.pierce(foe, location, blocked, picks);
        if T::LISTENS {
            let roll = arm.damage_with(attack.modifier);
            let steps = [
                (force, "at long range"),
                (parried, "after the parry"),
                (blocked, "after the passive block"),
                (dealt, "after armor"),
            ];
            let mut words =
                format!("hits {}'s {}: {roll} comes to {rolled}", self.name(foe), location.name());
            steps.iter().fold(rolled, |before, &(after, why)| {
                words.extend((after != before).then(|| format!(", {after} {why}")));
                after
            });
            let (total, dealt) = (rolled.into(), Some(Wounds(dealt as u32)));
            self.table.hear(
                self.round,
                who,
                Happening::Told { kind: "damage", words, roll, total, tn: None, dealt },
            );
        }
        self.hurt(foe, location, dealt);
        if picks.taken.any() | (force > self[foe].sheet.of(Characteristic::Siz)) {
            self.after_blow(exchange, picks, location, force, dealt);
        }
        if dealt > 0 {
            if T::LISTENS || self[foe].hit_points[location as usize] <= 0 {
                self.weigh_wound(foe, location, exchange.strike);
            }
            if has(Effect::Impale) && self[foe].out.is_none() {
                self.lodge(exchange, location);
            }
        }
        dealt
    }

    fn locate(&mut self, attack: &Attack, picks: &Picks) -> Location {
        if picks.taken.has(Effect::ChooseLocation) {
            return self.softest(attack, Location::BODY);
        }
        let rolled = Location::of_d20(self.table.roll(20));
        if !picks.taken.has(Effect::Marksman) {
            return rolled;
        }
        let mut near = rolled.adjoining();
        near.add(rolled);
        let chosen = self.softest(attack, near);
        tell!(self, attack.who, "rolls the {}, and takes the {}", rolled.name(), chosen.name());
        chosen
    }

    /// What is left of a blow after the armor on a location.
    fn pierce(&mut self, who: Who, location: Location, damage: i32, picks: &Picks) -> i32 {
        let (me, at) = (&mut self[who], location as usize);
        let (worn, natural) = (me.worn[at], me.natural[at]);
        let counts = [
            picks.bypassed < 1 + usize::from(worn < natural),
            picks.bypassed < 1 + usize::from(worn >= natural),
        ];
        let layers = [worn * i32::from(counts[0]), natural * i32::from(counts[1])];
        let armor = layers[0] + layers[1];
        let beyond = (damage - armor).max(0);
        if !picks.taken.has(Effect::Sunder) {
            return beyond;
        }
        me.worn[at] -= beyond.min(layers[0]);
        me.natural[at] -= (beyond - layers[0]).clamp(0, layers[1]);
        if beyond.min(armor) > 0 {
            tell!(
                self,
                who,
                "has {} armor points left on the {}",
                self[who].armor(location),
                location.name()
            );
        }
        (beyond - armor).max(0)
    }
}
