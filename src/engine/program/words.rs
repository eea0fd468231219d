//! The names that the formulas of a rule can use.

/// 0 is damage of no type, and the rulebook's types follow.
pub(crate) type DamageType = u8;
/// A place in a fighter's row of numbers.
pub(crate) type Slot = u16;

/// `G` is the type of the game's own names.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Name<G> {
    /// About the other party, and not the rule's owner.
    pub of_other: bool,
    pub word: Word<G>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Word<G> {
    Reading(Reading),
    Fact(Fact),
    /// How much of the damage is of this type.
    DamageOf(DamageType),
    /// Whether the attack has this degree, by its place in the game's list.
    Degree(u16),
    /// Whether the rule with this [`Script::id`](super::Script::id) is being carried out, for anyone.
    During(u16),
    /// A roll to which an earlier step gave a name.
    Named(u16),
    Game(G),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fact {
    Round,
    Wounds,
    /// The further wounds that would fell the fighter.
    Health,
    Down,
    OwnTurn,
    ActionsLeft,
    Natural,
    Margin,
    Damage,
    ByAttack,
}

/// What a game's own formulas can read of the program, as well as the rules' formulas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Reading {
    /// A counter, or the value of a condition.
    Value(Slot),
    /// The others of the fighter's side who stand.
    Allies,
    Foes,
    /// Those of them for whom this slot is not 0.
    AlliesWith(Slot),
    FoesWith(Slot),
    /// The game's number for the weapon of the attack in hand, or 0 for whichever is held.
    Weapon,
    /// The fights that are still to come in the day, after any that is being fought.
    FightsLeft,
    /// Whether the rest with this place among the rulebook's is being taken.
    Resting(u16),
}

/// A fighter's readings at one moment. Any that is not listed is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Readings<'a>(pub &'a [(Reading, i32)]);

impl Readings<'_> {
    pub fn get(self, reading: Reading) -> i64 {
        self.0.iter().find(|(each, _)| *each == reading).map_or(0, |&(_, value)| value.into())
    }
}

impl<G> Name<G> {
    pub fn is(&self, fact: Fact) -> bool {
        matches!(self.word, Word::Fact(own) if own == fact)
    }
}

impl<G> Word<G> {
    /// The same word among another game's names, or else the game's own name.
    pub fn shared<H>(&self) -> Result<Word<H>, &G> {
        Ok(match *self {
            Self::Reading(reading) => Word::Reading(reading),
            Self::Fact(fact) => Word::Fact(fact),
            Self::DamageOf(kind) => Word::DamageOf(kind),
            Self::Degree(degree) => Word::Degree(degree),
            Self::During(rule) => Word::During(rule),
            Self::Named(roll) => Word::Named(roll),
            Self::Game(ref name) => return Err(name),
        })
    }
}
