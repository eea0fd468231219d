//! Answers the interpreter's requests by chance, and so plays whole fights.

use rand::Rng;

use super::{AttackId, Carried, Interpreter, Party, Presence, Request, Resolution, RollId};
use crate::{
    engine::{
        batches::{self, Sample, Sampler, Trials},
        order::TurnOrder,
        party,
        quantities::Who,
        random::{Random, stream},
        record::Record,
        recorder::Recorder,
        rules::Rules,
        solver::Perfect,
        story::{Event, Happening, Health, Story, Thrown},
        tally::{Ending, Tally},
    },
    error::Result,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Method {
    /// The reference: rolls every die, and asks the game about every wound and round.
    Dice,
    /// Draws each roll's total from its exact distribution, and asks the game once for each band of wounds.
    Tables,
}

impl Method {
    pub fn resolution(self) -> Resolution {
        if self == Self::Dice { Resolution::Full } else { Resolution::Bands }
    }
}

pub(crate) fn sample(rules: &dyn Rules, method: Method, trials: Trials) -> Result<Sample> {
    let perfect = Perfect::if_played(rules)?;
    batches::sample(trials, || Player::new(rules, method.resolution(), perfect.as_ref()))
}

pub(crate) fn narrate(rules: &dyn Rules, seed: u64) -> Result<Story> {
    let perfect = Perfect::if_played(rules)?;
    let mut player = Player::new(rules, Resolution::Narrated, perfect.as_ref());
    player.begin(None);
    let ending = player.fight(&mut stream(seed, 0), &mut Tally::default())?;
    Ok(Story { fighters: player.health(rules.roster().len()), events: player.take_events(), ending })
}

pub(crate) struct Player<'a> {
    pub interpreter: Interpreter<'a>,
    /// Plays the fights of a day's step, where it can.
    plain: Option<party::Player<'a>>,
    order: TurnOrder,
    recorder: Recorder<'a>,
    /// Takes the blows that are struck between fights.
    unread: Tally<u64>,
}

impl<'a> Player<'a> {
    fn new(rules: &'a dyn Rules, resolution: Resolution, perfect: Option<&'a Perfect>) -> Self {
        Self {
            interpreter: Interpreter::new(rules, resolution, perfect),
            plain: None,
            order: TurnOrder::new(rules.roster().len()),
            recorder: Recorder::new(rules),
            unread: Tally::default(),
        }
    }

    pub fn for_a_day(rules: &'a dyn Rules, resolution: Resolution) -> Self {
        let plain =
            (resolution == Resolution::Bands && party::can_play(rules)).then(|| party::Player::new(rules));
        Self { plain, ..Self::new(rules, resolution, None) }
    }

    /// Everyone starts afresh, apart from a party that comes from an earlier step of its day.
    pub fn begin(&mut self, party: Option<(&Party, &[Carried])>) {
        self.interpreter.memo.limit();
        match party {
            Some((party, carried)) => self.interpreter.begin_with(party, carried),
            None => self.interpreter.begin(),
        }
        self.recorder.begin_fight(|who| self.interpreter.status(who));
    }

    /// Plays the fight that has been begun.
    pub fn fight(&mut self, random: &mut Random, tally: &mut Tally<u64>) -> Result<Ending> {
        if let Some(plain) = &mut self.plain {
            return self.interpreter.hand_over(plain, random, tally);
        }
        let round_limit = self.interpreter.rules.round_limit();
        let winner = loop {
            match self.play_on(random, tally)? {
                Request::FightOver(winner) => {
                    tally.early_draws.add(self.interpreter.state.round.into(), winner.is_none().into());
                    break winner;
                }
                _ if self.interpreter.state.round == round_limit => break None,
                _ => self.interpreter.begin_round(self.interpreter.state.round + 1),
            }
        };
        let state = &self.interpreter.state;
        let ending = Ending { winner, round: state.round };
        let ends = |who: usize| (state.fighters[who].wounds, state.fighters[who].presence == Presence::Dead);
        self.recorder.end_fight(tally, ending, ends, |who| self.interpreter.status(who));
        Ok(ending)
    }

    /// Plays the rest that has been begun, or what follows the fight that has been won.
    pub fn pass_time(&mut self, party: &Party, random: &mut Random) -> Result<()> {
        match self.interpreter.program.occasion.renews() {
            Some(_) => self.interpreter.begin_rest(party),
            None => self.interpreter.begin_aftermath(party),
        }
        let mut unread = std::mem::take(&mut self.unread);
        self.play_on(random, &mut unread)?;
        self.unread = unread;
        Ok(())
    }

    /// Of each fighter, since the step began.
    pub fn records(&self) -> &[Record] {
        self.plain.as_ref().map_or(&self.recorder.records, party::Player::records)
    }

    /// Those that have been narrated since the last were taken.
    pub fn take_events(&mut self) -> Vec<Event> {
        self.interpreter
            .narration
            .as_mut()
            .map_or(Vec::new(), |narration| std::mem::take(&mut narration.events))
    }

    /// Of the first so many fighters.
    pub fn health(&self, fighters: usize) -> Vec<Health> {
        (0..fighters as Who).map(|who| self.interpreter.health_of(who)).collect()
    }

    /// Answers every request until the round or the fight is over, and gives which.
    fn play_on(&mut self, random: &mut Random, tally: &mut Tally<u64>) -> Result<Request> {
        loop {
            match self.interpreter.run(random)? {
                Request::Total(roll) | Request::Reaches(roll, _) => {
                    self.interpreter.state.answer[0] = self.throw(roll, "", random);
                }
                Request::Attack(attack) => self.interpreter.state.answer = self.throw_attack(attack, random),
                Request::Order { by_initiative } => self.put_in_order(by_initiative, random)?,
                Request::Wound { who, amount, by, is_hit } => {
                    let change = self.interpreter.change_wounds(who, amount);
                    self.recorder.wound(who.into(), by.into(), change);
                    if is_hit {
                        tally.sides[self.interpreter.combatant(by).side].hits_by_wounds.add(amount as u64, 1);
                    }
                }
                over @ (Request::RoundOver | Request::FightOver(_)) => {
                    self.recorder.add(&self.interpreter.counts, tally);
                    self.interpreter.counts.clear();
                    return Ok(over);
                }
            }
        }
    }

    #[inline]
    fn throw(&mut self, id: RollId, reasons: &str, random: &mut Random) -> i64 {
        let known = self.interpreter.memo.roll(id);
        match (self.interpreter.memo.resolution, &mut self.interpreter.narration) {
            (Resolution::Bands, _) => known.draw(random.next_u32()),
            (_, None) => known.roll.roll(random),
            (_, Some(narration)) => {
                let dice = Thrown {
                    roll: known.roll.clone(),
                    shown: known.roll.roll_shown(random),
                    reasons: reasons.into(),
                };
                narration.dice.insert(dice).shown.total
            }
        }
    }

    /// What the first handful shows, and the margin.
    #[inline]
    fn throw_attack(&mut self, id: AttackId, random: &mut Random) -> [i64; 2] {
        let attack = &self.interpreter.memo.attacks[id as usize];
        if self.interpreter.narration.is_none() {
            let (parts, sign) = (attack.parts, if attack.takes_first_away { -1 } else { 1 });
            let first = if attack.reads_natural { self.throw(parts[0], "", random) } else { 0 };
            return [sign * first, first + self.throw(parts[1], "", random)];
        }
        let ([roll, against], [reasons, against_reasons]) =
            ([attack.roll, attack.against], attack.reasons.clone());
        let reads_natural = attack.reads_natural;
        let total = self.throw(roll, &reasons, random);
        let dice = self.interpreter.narration.as_mut().and_then(|narration| narration.dice.take());
        let natural = dice.as_ref().filter(|_| reads_natural).map_or(0, |dice| dice.shown.first_handful());
        let margin = total - self.throw(against, &against_reasons, random);
        if let Some(narration) = &mut self.interpreter.narration {
            narration.against = std::mem::replace(&mut narration.dice, dice);
        }
        [natural, margin]
    }

    fn put_in_order(&mut self, by_initiative: bool, random: &mut Random) -> Result<()> {
        self.order.begin(random);
        for at in 0..self.interpreter.state.drawn.len() {
            let who = self.interpreter.state.drawn[at];
            let (total, moves_up) =
                if by_initiative { self.throw_initiative(who, random)? } else { (0, false) };
            self.order.add(who.into(), total as i32, random.next_u32(), moves_up);
        }
        self.order.settle();
        self.interpreter
            .state
            .drawn
            .iter_mut()
            .zip(self.order.iter())
            .for_each(|(place, who)| *place = who as Who);
        Ok(())
    }

    #[inline]
    fn throw_initiative(&mut self, who: Who, random: &mut Random) -> Result<(i64, bool)> {
        let id = self.interpreter.initiative(who)? as usize;
        let initiative = &self.interpreter.memo.initiatives[id];
        let (roll, moves_up) = (initiative.roll, initiative.moves_up);
        let total = self.throw(roll, "", random);
        if let Some(dice) = self.interpreter.narration.as_mut().and_then(|narration| narration.dice.take()) {
            let dice = Thrown { reasons: self.interpreter.memo.initiatives[id].reasons.clone(), ..dice };
            self.interpreter.tell(who, "", Happening::Initiative { dice, moves_up });
        }
        Ok((total, moves_up))
    }
}

impl Sampler for Player<'_> {
    const BATCH: u64 = 4096;

    fn play(&mut self, fights: u64, random: &mut Random) -> Result<Tally<u64>> {
        let mut tally = Tally::default();
        for _ in 0..fights {
            self.begin(None);
            self.fight(random, &mut tally)?;
        }
        Ok(tally)
    }
}
