//! What a fighter does with a turn: the first thing here that applies.

use super::{
    exchange::Attack,
    kit::{Burden, FIST, MAIN, OFF, SHOT},
    round::{Bout, Table, tell},
    state::{Grasp, Who},
    words::{Effect, Location, Set, Skill, Trait},
};

/// Fighters this many metres apart, or fewer, can reach each other.
pub(super) const ENGAGED: i32 = 2;
/// A charge is made at a run, which is this many times as fast as a walk.
const RUN: i32 = 3;

impl<T: Table> Bout<'_, T> {
    /// Whether the fighter spends a point, and does not hold it.
    pub fn take_turn(&mut self, who: Who) -> bool {
        let me = &mut self[who];
        (me.unaware, me.is_warding, me.has_moved) = (false, true, false);
        let (can_act, may_attack) =
            (me.points > 0 && !(me.stunned & Location::VITAL).any(), me.reeling_turns == 0 && !me.surprised);
        // A clock that starts in this turn, as a parry can make one, must not lose a turn at once.
        let clocks = (me.reeling_turns, me.blind_turns, me.stunned);
        if self.all.len() > 2 && self[self[who].target].out.is_some() {
            self[who].target = self.pick_target(who);
        }
        let mut acts = false;
        if can_act {
            self[who].points -= 1;
            acts = self.act(who, self[who].target, may_attack);
            self[who].points += i32::from(!acts);
        }
        if clocks != (0, 0, Set::NONE) {
            self[who].tick(clocks.0 > 0, clocks.1 > 0, clocks.2);
        }
        acts
    }

    fn act(&mut self, who: Who, foe: Who, may_attack: bool) -> bool {
        let me = &self[who];
        let is_troubled = me.prone
            | me.snare.is_some()
            | me.entangled.any()
            | me.gripped_by.is_some()
            | !matches!(me.hands[MAIN].grasp, Grasp::Held | Grasp::Gone)
            | !matches!(me.hands[OFF].grasp, Grasp::Held | Grasp::Gone)
            | (me.hands[SHOT].grasp != Grasp::Gone);
        if is_troubled && self.recover(who, foe, may_attack) {
            return true;
        }
        if self.gap(who, foe) > ENGAGED {
            return self.act_from_afar(who, foe, may_attack);
        }
        if !may_attack {
            return false;
        }
        let hand = self[who].striking_hand(&self[foe]);
        if self.is_held_at_bay(who, foe, hand) {
            if self.overcomes(who, foe, &[Skill::Evade], "get inside the longer weapon") {
                self[who].inside = Some(foe);
            }
        } else {
            self[who].position = self[foe].position;
            self.attack(Attack::plain(&self[who], who, foe, hand));
        }
        true
    }

    pub fn gap(&self, who: Who, foe: Who) -> i32 {
        (self[who].position - self[foe].position).abs()
    }

    /// Whether `long` outreaches `short` by enough to matter.
    pub fn outreaches(&self, (long, long_hand): (Who, usize), (short, short_hand): (Who, usize)) -> bool {
        let gap = self[long].hands[long_hand].reach as i64 - self[short].hands[short_hand].reach as i64;
        (self.rules.reach_gap.0 > 0) & (gap >= self.rules.reach_gap.0)
    }

    fn is_held_at_bay(&self, who: Who, foe: Who, hand: usize) -> bool {
        let guard = &self[foe];
        let longest = [MAIN, OFF, FIST].map(|hand| guard.hands[hand].reach as i64);
        // Nearly always, nothing that the foe holds is long enough, and there is no need to ask which is in use.
        longest[0].max(longest[1]).max(longest[2]) - self[who].hands[hand].reach as i64
            >= self.rules.reach_gap.0
            && self.outreaches((foe, guard.striking_hand(&self[who])), (who, hand))
            && self[who].inside != Some(foe)
            && guard.can_react()
            && !guard.surprised
    }

    /// Deals with whatever is in the way of fighting. False if nothing can or need be done.
    #[inline(never)]
    fn recover(&mut self, who: Who, foe: Who, may_attack: bool) -> bool {
        let is_engaged = self.gap(who, foe) <= ENGAGED;
        if let Some((victim, throw)) = self[who].snare.take()
            && may_attack
            && self[victim].entangled_by.is_some_and(|(holder, _)| holder == who)
            && self[victim].out.is_none()
            && !self[victim].prone
        {
            tell!(self, who, "hauls on the entangled {}", self.name(victim));
            self.trip(victim, throw, false);
            return true;
        }
        if self[who].prone && self[who].can_stand() {
            if is_engaged && self[foe].can_react() {
                self[who].prone = !self.overcomes(who, foe, &[Skill::Brawn, Skill::Athletics], "stand up");
            } else {
                tell!(self, who, "stands up");
                self[who].prone = false;
            }
            return true;
        }
        if self.struggle(who, is_engaged) {
            return true;
        }
        let me = &mut self[who];
        let has_nothing_to_throw =
            me.sheet.kit.quiver.thrown_from.is_some_and(|hand| me.hands[hand].grasp == Grasp::Gone);
        let is_spent = me.shots == 0 || has_nothing_to_throw || (me.arm(SHOT).needs & me.useless).any();
        if is_engaged || is_spent {
            me.hands[SHOT].grasp = Grasp::Gone;
        }
        [MAIN, OFF, SHOT].into_iter().any(|hand| self.ready(who, hand, may_attack))
    }

    fn struggle(&mut self, who: Who, is_engaged: bool) -> bool {
        let me = &self[who];
        let stops_me = me.arm(MAIN).needs | if is_engaged { Set::NONE } else { Location::LEGS };
        if let Some((holder, _)) = me.entangled_by.filter(|_| (me.entangled & stops_me).any()) {
            if self.overcomes(who, holder, &[Skill::Brawn], "get untangled") {
                (self[who].entangled, self[who].entangled_by) = (Set::NONE, None);
            }
            return true;
        }
        let would_leave = || !is_engaged || me.sheet.policy.wanted.contains(&Effect::Withdraw);
        let Some(holder) = me.gripped_by.filter(|_| would_leave()) else { return false };
        if self.overcomes(who, holder, &[Skill::Brawn, Skill::Unarmed], "break the grip") {
            self[who].gripped_by = None;
        }
        true
    }

    /// Works at getting an item back into a hand that can use it.
    fn ready(&mut self, who: Who, hand: usize, may_attack: bool) -> bool {
        let (arm, me) = (self[who].arm(hand), &self[who]);
        if (arm.needs & me.disabled()).any() {
            return false;
        }
        self[who].hands[hand].grasp = match me.hands[hand].grasp {
            Grasp::Sheathed if me.hands[SHOT].grasp == Grasp::Gone => {
                tell!(self, who, "readies the {}", arm.name);
                Grasp::Held
            }
            Grasp::Dropped(1) => {
                tell!(self, who, "has the {} in hand again", arm.name);
                Grasp::Held
            }
            Grasp::Dropped(actions) => {
                tell!(self, who, "goes for the dropped {}", arm.name);
                Grasp::Dropped(actions - 1)
            }
            Grasp::Pinned(holder) => {
                match self.overcomes(who, holder, &[Skill::CombatStyle], "free the pinned weapon") {
                    true => Grasp::Held,
                    false => Grasp::Pinned(holder),
                }
            }
            Grasp::Lodged(victim, location) if may_attack => {
                self.pull_out(who, hand, victim, location);
                return true;
            }
            _ => return false,
        };
        true
    }

    #[inline(never)]
    fn act_from_afar(&mut self, who: Who, foe: Who, may_attack: bool) -> bool {
        let (me, gap) = (&self[who], self.gap(who, foe));
        if me.can_use(SHOT) {
            let quiver = &me.sheet.kit.quiver;
            if me.reload_turns > 0 {
                tell!(self, who, "reloads");
                self[who].reload_turns -= 1;
                return true;
            }
            // A last shot is not wasted at long range by one who can still walk.
            let waits = me.shots == 1 && me.movement() > 0;
            if gap <= if waits { quiver.range.effective } else { quiver.range.long } {
                if may_attack {
                    self.shoot(who, foe);
                }
                return may_attack;
            }
        } else if self.can_charge(who, foe) && may_attack {
            self.charge(who, foe);
            return true;
        } else if me.can_use(MAIN)
            && me.arm(MAIN).traits.has(Trait::Set)
            && !me.prone
            && self.means_to_charge(foe, who)
        {
            let was_braced = std::mem::replace(&mut self[who].braced, true);
            if !was_braced {
                tell!(self, who, "sets the {} against a charge", self[who].arm(MAIN).name);
            }
            return !was_braced;
        }
        let metres = self[who].movement().min(gap);
        if metres > 0 {
            self.advance(who, foe, metres);
            tell!(self, who, "moves {metres} m, to {} m from {}", gap - metres, self.name(foe));
        }
        metres > 0
    }

    fn advance(&mut self, who: Who, foe: Who, metres: i32) {
        let way = (self[foe].position - self[who].position).signum();
        let me = &mut self[who];
        (me.position, me.has_moved, me.braced) = (me.position + way * metres, true, false);
    }

    /// Puts more ground between a fighter and a foe.
    pub fn drive_back(&mut self, who: Who, foe: Who, metres: i32) {
        let way = match (self[who].position - self[foe].position).signum() {
            0 => 2 * self[who].side as i32 - 1,
            way => way,
        };
        self[who].position += way * metres;
        if self.gap(who, foe) > ENGAGED {
            for (one, other) in [(who, foe), (foe, who)] {
                self[one].inside.take_if(|inside| *inside == other);
                self[one].gripped_by.take_if(|holder| *holder == other);
            }
        }
    }

    fn can_charge(&self, who: Who, foe: Who) -> bool {
        let me = &self[who];
        let can_run = me.mounted || me.burden != Burden::Overloaded;
        me.sheet.charges && can_run && self.gap(who, foe) <= RUN * me.movement()
    }

    fn means_to_charge(&self, who: Who, foe: Who) -> bool {
        self[who].target == foe && !self[who].can_use(SHOT) && self.can_charge(who, foe)
    }

    fn charge(&mut self, who: Who, foe: Who) {
        tell!(self, who, "charges {} m", self.gap(who, foe));
        self.advance(who, foe, self.gap(who, foe));
        let hand = self[who].striking_hand(&self[foe]);
        let mut charge = Attack::charge(&self[who], who, foe, hand);
        let guard = &self[foe];
        let may_strike =
            guard.points > 0 && guard.reeling_turns == 0 && !(guard.stunned & Location::VITAL).any();
        if !(guard.braced && guard.can_use(MAIN) && may_strike) {
            return self.attack(charge);
        }
        let mut reply = Attack::plain(guard, foe, who, MAIN);
        reply.modifier = std::cmp::max_by_key(reply.modifier, charge.modifier, |damage| damage.heft());
        let is_longer = self[who].hands[hand].reach > guard.hands[MAIN].reach;
        self[foe].points -= 1;
        charge.is_unopposed = true;
        for attack in if is_longer { [charge, reply] } else { [reply, charge] } {
            let [me, foe] = [&self[attack.who], &self[attack.foe]];
            if me.out.is_none() && foe.out.is_none() && me.can_use(attack.hand) && me.reeling_turns == 0 {
                self.attack(attack);
            }
        }
        self[foe].braced = false;
    }

    fn shoot(&mut self, who: Who, foe: Who) {
        let (quiver, gap, mark) = (&self[who].sheet.kit.quiver, self.gap(who, foe), &self[foe]);
        let is_in_melee =
            mark.target != who && self.gap(foe, mark.target) <= ENGAGED && self[mark.target].out.is_none();
        let attack = Attack::shot(&self[who], who, (mark, foe), gap, is_in_melee, self.rules);
        let me = &mut self[who];
        (me.shots, me.in_clip) = (me.shots - 1, me.in_clip - 1);
        if me.in_clip == 0 {
            (me.in_clip, me.reload_turns) = (quiver.clip, quiver.load);
        }
        if let Some(hand) = quiver.thrown_from {
            me.hands[hand].grasp = Grasp::Gone;
        }
        self.attack(attack);
        self[who].shed(quiver.thrown_weight);
        if self[who].shots == 0 {
            self[who].hands[SHOT].grasp = Grasp::Gone;
        }
    }
}
