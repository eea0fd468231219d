//! The moments of a fight at which a trigger can fire, and those at which a counter is renewed.

/// Each is named from the side of the trigger's owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Moment {
    FightStart,
    RoundStart,
    TurnStart,
    TurnEnd,
    RoundEnd,
    // An attack and its damage, in the order in which they come.
    AboutToAttack,
    AboutToBeAttacked,
    AboutToMiss,
    AboutToBeMissed,
    AboutToHit,
    AboutToBeHit,
    DamageRoll,
    AboutToTakeDamage,
    Damaged,
    DealsDamage,
    Falls,
    Fells,
    AllyFalls,
    Hit,
    IsHit,
    Miss,
    IsMissed,
    ConditionStarts,
    ConditionEnds,
    // Between the fights of a day.
    FightWon,
    Rest,
    RestEnd,
    /// Follows everyone's `FightWon`, and comes again for as long as a rule fires. Only a game's own rules listen.
    Regrouped,
    /// The owner's wounds or row have changed. Only the rule of defeat listens.
    Changed,
}

impl Moment {
    pub const COUNT: usize = Self::Changed as usize + 1;

    /// As a designer writes them.
    pub const NAMES: [(&str, Self); 27] = [
        ("fight-start", Self::FightStart),
        ("round-start", Self::RoundStart),
        ("turn-start", Self::TurnStart),
        ("turn-end", Self::TurnEnd),
        ("round-end", Self::RoundEnd),
        ("about-to-attack", Self::AboutToAttack),
        ("about-to-be-attacked", Self::AboutToBeAttacked),
        ("about-to-miss", Self::AboutToMiss),
        ("about-to-be-missed", Self::AboutToBeMissed),
        ("about-to-hit", Self::AboutToHit),
        ("about-to-be-hit", Self::AboutToBeHit),
        ("damage-roll", Self::DamageRoll),
        ("about-to-take-damage", Self::AboutToTakeDamage),
        ("damaged", Self::Damaged),
        ("deals-damage", Self::DealsDamage),
        ("falls", Self::Falls),
        ("fells", Self::Fells),
        ("ally-falls", Self::AllyFalls),
        ("hit", Self::Hit),
        ("is-hit", Self::IsHit),
        ("miss", Self::Miss),
        ("is-missed", Self::IsMissed),
        ("condition-starts", Self::ConditionStarts),
        ("condition-ends", Self::ConditionEnds),
        ("fight-won", Self::FightWon),
        ("rest", Self::Rest),
        ("rest-end", Self::RestEnd),
    ];

    pub fn all() -> impl Iterator<Item = Self> {
        Self::NAMES.into_iter().map(|(_, moment)| moment).chain([Self::Regrouped, Self::Changed])
    }
}

/// A set of moments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Moments(u32);

impl Moments {
    /// They come with time, and not with something that someone does.
    pub const OF_TIME: Self = Self::between(Moment::FightStart, Moment::RoundEnd);
    /// Before the attack is rolled.
    pub const DECLARED: Self = Self::between(Moment::AboutToAttack, Moment::AboutToBeAttacked);
    /// The attack is rolled, and its outcome can still change.
    pub const IN_DOUBT: Self = Self::between(Moment::AboutToMiss, Moment::AboutToBeHit);
    /// The damage can still change.
    pub const DAMAGE_IN_DOUBT: Self = Self::between(Moment::DamageRoll, Moment::AboutToTakeDamage);
    /// The damage has been taken. An exact answer keeps a blow's figures past that point only for rules at these moments.
    pub const AFTER_DAMAGE: Self = Self::until(Moment::Damaged, Moment::Miss);
    pub const WITH_DAMAGE: Self = Self::DAMAGE_IN_DOUBT.and(Self::AFTER_DAMAGE);
    pub const WITH_DICE: Self = Self::until(Moment::AboutToMiss, Moment::ConditionStarts);
    pub const OF_CONDITIONS: Self = Self::between(Moment::ConditionStarts, Moment::ConditionEnds);
    pub const BETWEEN_FIGHTS: Self = Self::between(Moment::FightWon, Moment::Regrouped);

    pub const fn between(first: Moment, last: Moment) -> Self {
        Self((2 << last as u32) - (1 << first as u32))
    }

    /// Without `past`, so that a moment which is added at the end of a group is in that group's set.
    const fn until(first: Moment, past: Moment) -> Self {
        Self((1 << past as u32) - (1 << first as u32))
    }

    pub const fn only(moment: Moment) -> Self {
        Self::between(moment, moment)
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub fn has(self, moment: Moment) -> bool {
        self.0 >> moment as u32 & 1 != 0
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether there is at least one moment, and all are among `allowed`.
    pub fn are_among(self, allowed: Self) -> bool {
        self.0 != 0 && self.0 & !allowed.0 == 0
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        Moment::NAMES.into_iter().filter(move |&(_, moment)| self.has(moment)).map(|(name, _)| name)
    }
}

/// From the most often to the least.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Renewal {
    /// As the owner's own turn starts.
    Turn,
    Round,
    #[default]
    Fight,
    Rest,
    Day,
    Never,
}
