//! Who wins, how fast, and how badly hurt?

use super::{
    day,
    estimate::{Estimate, MeanAndSpread, effective_count},
    fighters::{Census, Fighter, derive_from_sides, supplies},
    settings::{Engine, Progress, Settings},
};
use crate::{
    engine::{
        batches::{Blows, GROUPS, Sample, Trials},
        chain::Patience,
        day::Onset,
        interpreter::{self, Method},
        kernel::Kernel,
        quantities::Wounds,
        rolled::{self, Playable},
        rules::Combatant,
        story::Story,
        tables::Tables,
        tally::Tally,
    },
    error::Result,
    systems::Matchup,
};

/// How a fight turns out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Duel {
    /// The engine that ran, which is never [`Engine::Auto`].
    pub engine: Engine,
    /// None when the answer is exact.
    pub seed: Option<u64>,
    /// None when the answer is exact.
    pub trials: Option<u64>,
    /// How often both sides still stand at the round limit.
    pub draw_rate: Estimate,
    /// The mean length of a fight, counting the round in which it ends.
    pub rounds: Estimate,
    /// The first side, then the second.
    pub sides: [Side; 2],
    /// Whole numbers when sampled; when exact, the chances and expected numbers of one fight.
    pub(crate) tally: Tally<f64>,
    /// Whether the tally has only the fighters' mean amounts, and not their spread.
    pub(crate) has_only_means: bool,
    /// For each written rule, how often it fires for each side in a fight.
    pub(crate) firings: Vec<(String, [Estimate; 2])>,
    /// Given if an exact answer was sought and not found. It follows "because".
    pub(crate) why_sampled: Option<String>,
}

/// How a fight turns out for one side.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Side {
    /// The side's fighters: "astrid", or "bandit,bandit".
    pub name: String,
    /// How often this side wins.
    pub win_rate: Estimate,
    /// How often any of this side falls, whoever wins.
    pub fall_rate: Estimate,
    /// How often this side loses a life, whoever wins.
    pub death_rate: Estimate,
    /// How often everyone on this side dies.
    pub all_die_rate: Estimate,
    /// The share of this side's attacks that hit; none if it never attacks.
    pub hit_rate: Option<Estimate>,
    /// The mean wounds that a hit deals, counting those beyond what the foe has left; none if it never hits.
    pub wounds_per_hit: Option<Estimate>,
    /// The mean wounds that this side ends with when it wins, summed over a party; none if it never wins.
    pub wounds_when_winning: Option<Estimate>,
    /// Each of the side's fighters, in their order.
    pub fighters: Vec<Fighter>,
}

pub(crate) fn duel(matchup: &Matchup, settings: &Settings, progress: &dyn Progress) -> Result<Duel> {
    settings.validate()?;
    let kernel = Kernel::chosen()?;
    let trials =
        Trials { seed: settings.seed, count: settings.trials, advance: &|fights| progress.advance(fights) };
    let rules = match &matchup.rules {
        Playable::Rolled(fight) if settings.engine != Engine::Exact => {
            progress.start(settings.trials);
            // Rolling every die is the fastest path that such a fight allows, so the two engines are one.
            let engine = if settings.engine == Engine::Dice { Engine::Dice } else { Engine::Simulate };
            return Ok(Duel::sampled(matchup, engine, settings.seed, &rolled::sample(&**fight, trials)?));
        }
        Playable::Day(plan) => {
            let tally = day::play(plan, Onset::Morning, settings, progress)?;
            return Ok(Duel::of_tally(&matchup.rules, &matchup.sides, settings, &tally.whole));
        }
        fight => fight.described()?,
    };
    if settings.engine == Engine::Dice {
        progress.start(settings.trials);
        let sample = interpreter::sample(rules, Method::Dice, trials)?;
        return Ok(Duel::sampled(matchup, Engine::Dice, settings.seed, &sample));
    }
    let patience = match settings.engine {
        Engine::Exact => Patience::Long,
        Engine::Simulate => Patience::Trials(settings.trials),
        // An exact answer is worth more than a small sample.
        _ => Patience::Trials(settings.trials.max(Settings::default().trials)),
    };
    let tables = Tables::new(rules, patience)?;
    let why_sampled = tables.why_sampled().filter(|_| settings.engine == Engine::Auto);
    if settings.engine == Engine::Exact || settings.engine == Engine::Auto && why_sampled.is_none() {
        return Ok(Duel::exact(matchup, tables.exact()?));
    }
    progress.start(settings.trials);
    let sample = tables.simulate(kernel, trials)?;
    Ok(Duel { why_sampled, ..Duel::sampled(matchup, Engine::Simulate, settings.seed, &sample) })
}

/// One fight, die by die.
pub(crate) fn replay(matchup: &Matchup, seed: u64) -> Result<Story> {
    match &matchup.rules {
        Playable::Rolled(fight) => Ok(rolled::narrate(&**fight, seed)),
        fight => interpreter::narrate(fight.described()?, seed),
    }
}

impl Duel {
    fn exact(matchup: &Matchup, tally: Tally<f64>) -> Self {
        Figures { rules: &matchup.rules, tally, is_exact: true, blows: None }.into_duel(&matchup.sides)
    }

    /// Of sampled fights, or days, whose blows were not counted in groups.
    pub(super) fn of_tally(
        rules: &Playable,
        names: &[String; 2],
        settings: &Settings,
        tally: &Tally<u64>,
    ) -> Self {
        let engine = if settings.engine == Engine::Dice { Engine::Dice } else { Engine::Simulate };
        let figures = Figures { rules, tally: tally.to_floats(), is_exact: false, blows: None };
        Self { engine, seed: Some(settings.seed), trials: Some(tally.fights), ..figures.into_duel(names) }
    }

    fn sampled(matchup: &Matchup, engine: Engine, seed: u64, sample: &Sample) -> Self {
        let figures = Figures {
            rules: &matchup.rules,
            tally: sample.tally.to_floats(),
            is_exact: false,
            blows: Some(&sample.blows),
        };
        Self {
            engine,
            seed: Some(seed),
            trials: Some(sample.tally.fights),
            ..figures.into_duel(&matchup.sides)
        }
    }
}

/// Turns a tally into estimates.
struct Figures<'a> {
    rules: &'a Playable,
    tally: Tally<f64>,
    is_exact: bool,
    blows: Option<&'a [[Blows; GROUPS]; 2]>,
}

impl Figures<'_> {
    fn into_duel(mut self, names: &[String; 2]) -> Duel {
        let is_plain = self.tally.fighters.is_empty();
        if is_plain {
            derive_from_sides(&mut self.tally);
        }
        let (roster, rate) = (self.rules.roster(), |fights| self.rate(fights));
        let blows = self.blows.filter(|_| is_plain);
        let census = Census { roster, tally: &self.tally, is_exact: self.is_exact, blows, rate: &rate };
        let fighters = |side: usize| {
            let own = (0..roster.len()).filter(|&who| roster[who].side == side);
            own.map(|who| census.fighter(who, supplies(self.rules, who))).collect()
        };
        Duel {
            engine: Engine::Exact,
            seed: None,
            trials: None,
            draw_rate: self.rate(self.tally.draws),
            rounds: self.rounds(),
            sides: [0, 1].map(|side| Side {
                name: names[side].clone(),
                win_rate: self.rate(self.tally.sides[side].wins_by_round.total()),
                fall_rate: self.rate(self.tally.sides[side].falls),
                death_rate: self.rate(self.tally.sides[side].deaths),
                all_die_rate: self.rate(self.tally.sides[side].all_dead),
                hit_rate: self.hit_rate(side),
                wounds_per_hit: self.wounds_per_hit(side),
                wounds_when_winning: self.wounds_when_winning(side),
                fighters: fighters(side),
            }),
            has_only_means: is_plain || self.is_exact,
            firings: self.firings(),
            why_sampled: None,
            tally: self.tally,
        }
    }

    fn rate(&self, fights: f64) -> Estimate {
        match self.is_exact {
            false => Estimate::rate(fights, self.tally.fights),
            // As a share of what was followed to its end, so that a certain result is exactly 1.
            true => {
                let [first, second] = self.tally.sides.each_ref().map(|side| side.wins_by_round.total());
                Estimate::exact((fights / (first + second + self.tally.draws)).min(1.0))
            }
        }
    }

    /// The mean of something that each fight has at most one of.
    fn mean(&self, moments: &MeanAndSpread, bounds: [f64; 2]) -> Estimate {
        match self.is_exact {
            false => Estimate::mean(moments, moments.count, bounds),
            true => Estimate::exact(moments.mean),
        }
    }

    fn rounds(&self) -> Estimate {
        let limit = self.rules.round_limit();
        let wins = self.tally.sides.iter().flat_map(|side| side.wins_by_round.iter());
        let lengths = wins.chain(self.tally.draws_by_round(limit).iter()).collect();
        self.mean(&MeanAndSpread::of(&lengths).expect("every fight is won or drawn"), [1.0, limit.into()])
    }

    fn firings(&self) -> Vec<(String, [Estimate; 2])> {
        let labels = self.rules.described().map_or(&[][..], |rules| &rules.program().labels);
        let mean = |side: usize, label: usize| {
            let mut fights = self.tally.sides[side].firings.get(label).cloned().unwrap_or_default();
            if self.is_exact {
                return Estimate::exact(fights.total());
            }
            fights.add(0, self.tally.fights - fights.total());
            let moments = MeanAndSpread::of(&fights).expect("some fight was played");
            self.mean(&moments, [0.0, 2.0 * moments.ends[1] + 1.0])
        };
        labels
            .iter()
            .enumerate()
            .map(|(label, name)| (name.clone(), [0, 1].map(|side| mean(side, label))))
            .collect()
    }

    fn hit_rate(&self, side: usize) -> Option<Estimate> {
        let counts = &self.tally.sides[side];
        let rate =
            (counts.attacks > 0.0).then(|| (counts.hits_by_wounds.total() / counts.attacks).min(1.0))?;
        let Some(blows) = self.blows else { return self.is_exact.then(|| Estimate::exact(rate)) };
        let groups = blows[side].map(|group| (group.hits as f64, group.attacks as f64));
        Some(Estimate::rate_worth(rate, effective_count(groups, rate * (1.0 - rate))))
    }

    fn wounds_per_hit(&self, side: usize) -> Option<Estimate> {
        let moments = MeanAndSpread::of(&self.tally.sides[side].hits_by_wounds)?;
        let Some(blows) = self.blows else { return self.is_exact.then(|| Estimate::exact(moments.mean)) };
        let groups = blows[side].map(|group| (group.wounds as f64, group.hits as f64));
        // Damage has no upper bound, so a blow that fells the whole other side stands in for one.
        let most = self.sum(1 - side, |foe| foe.beaten_at).max(2.0 * moments.ends[1]);
        Some(Estimate::mean(&moments, effective_count(groups, moments.variance), [0.0, most]))
    }

    fn wounds_when_winning(&self, side: usize) -> Option<Estimate> {
        let moments = MeanAndSpread::of(&self.tally.sides[side].wins_by_wounds)?;
        let least = self.sum(side, Combatant::least_wounds);
        let most = self.sum(side, |fighter| fighter.beaten_at).max(moments.ends[1]);
        Some(self.mean(&moments, [least, most]))
    }

    fn sum(&self, side: usize, wounds: impl Fn(&Combatant) -> Wounds) -> f64 {
        let party = self.rules.roster().iter().filter(|fighter| fighter.side == side);
        party.map(|fighter| f64::from(wounds(fighter).0)).sum()
    }
}
