//! The grammar of rolls and formulas. From the loosest to the tightest: `or`, `and`, `not`, a comparison, `+ -`,
//! `* / %`, a sign or `!`, `**`, and then an operand, which `if` and `let` also are.

mod arithmetic;
mod calls;
mod conditions;
mod definitions;
mod dice;
pub(super) mod pools;
mod sense;
mod tokens;

use std::{cell::RefCell, ops::Range};

use rustc_hash::FxHashSet;
use winnow::{LocatingSlice, error::ErrMode};

use self::tokens::Stop;
pub(crate) use self::{definitions::Definitions, tokens::looks_like_dice};
use super::{
    Expr, Result, RollError,
    cache::Cache,
    limits::{DEEPEST_TREE, MOST_CHARACTERS},
};

/// A name as it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Word {
    pub text: String,
    pub span: Range<usize>,
}

type Tree = Expr<Word>;

/// Text that has been read, with the scenario's own dice and functions written out.
#[derive(Clone)]
pub(crate) struct Parsed {
    pub tree: Tree,
    /// Where dice first stand.
    pub dice: Option<Range<usize>>,
    /// Why it makes no sense as a roll, though it may as a change to one, like `+1k0`.
    pub objection: Option<RollError>,
    /// Why it makes no sense as a condition.
    pub as_condition: Option<RollError>,
}

/// For each text, its tree, and whether the game knew each word that the grammar asked about.
type Texts = Cache<String, (Parsed, Vec<(String, bool)>)>;

/// `knows` tells the game's names, to which a keyword gives way.
///
/// Each text is parsed once, as its scenario loads. An analysis that edits a sheet thousands of times gets the same
/// tree back for the sheet's formulas.
pub(crate) fn parse(text: &str, definitions: &Definitions, knows: &dyn Fn(&str) -> bool) -> Result<Parsed> {
    if let Some((parsed, asked)) = definitions.texts.get(text).as_deref()
        && asked.iter().all(|(word, is_known)| knows(word) == *is_known)
    {
        return Ok(parsed.clone());
    }
    let asked = RefCell::new(Vec::new());
    let noting = |word: &str| {
        let is_known = knows(word);
        asked.borrow_mut().push((word.to_owned(), is_known));
        is_known
    };
    let parsed = Grammar::new(text, definitions, &noting, "").read()?;
    pools::check(&parsed.tree)?;
    let bytes = 2 * text.len() + parsed.tree.size() * size_of::<Tree>();
    definitions.texts.keep(text.into(), (parsed.clone(), asked.into_inner()), bytes);
    Ok(parsed)
}

impl Parsed {
    pub fn roll(self) -> Result<Tree> {
        self.objection.map_or(Ok(self.tree), Err)
    }
}

struct Grammar<'a> {
    text: &'a str,
    definitions: &'a Definitions,
    knows: &'a dyn Fn(&str) -> bool,
    /// Goes before the labels of a definition, so that they cannot be taken for its caller's.
    prefix: &'a str,
    state: RefCell<State>,
}

#[derive(Default)]
struct State {
    /// What each name from a `let`, or of a parameter, stands for.
    scope: Vec<(String, Tree)>,
    depth: usize,
    /// The nodes that writing out names and functions has added.
    nodes: usize,
    /// Where the sum that is being read starts.
    sum: usize,
    /// Where a sign after dice was found to compare totals, so that no brackets are tried twice.
    compares_totals: FxHashSet<usize>,
    counts: Vec<conditions::Counted>,
    dice: Option<Range<usize>>,
    objection: Option<RollError>,
}

impl<'a> Grammar<'a> {
    fn new(
        text: &'a str,
        definitions: &'a Definitions,
        knows: &'a dyn Fn(&str) -> bool,
        prefix: &'a str,
    ) -> Self {
        Self { text, definitions, knows, prefix, state: RefCell::default() }
    }

    fn read(self) -> Result<Parsed> {
        if let Some((past, letter)) = self.text.char_indices().nth(MOST_CHARACTERS) {
            let cause =
                format!("this is too long: a roll or a formula can have {MOST_CHARACTERS} characters");
            let advice = "give parts of it names under [dice] in a scenario";
            return Err(RollError::new(cause, advice).at(past..past + letter.len_utf8()));
        }
        let input = &mut LocatingSlice::new(self.text);
        let tree = self.formula(input).and_then(|tree| tokens::end(input).map(|()| tree));
        let tree = tree.map_err(|stop| match stop {
            ErrMode::Cut(Stop(Some(error))) => *error,
            _ => tokens::unexpected(input, "a number, dice or a name"),
        })?;
        if depth(&tree, 0) > DEEPEST_TREE {
            return Err(calls::too_large());
        }
        let as_condition = self.as_condition(&tree, 0..self.text.len());
        let State { dice, objection, .. } = self.state.into_inner();
        Ok(Parsed { tree, dice, objection, as_condition })
    }

    fn note_dice(&self, span: Range<usize>) {
        self.state.borrow_mut().dice.get_or_insert(span);
    }
}

/// Looks no further than the limit.
fn depth(tree: &Tree, above: usize) -> usize {
    let mut deepest = above;
    if above <= DEEPEST_TREE {
        tree.each_child(&mut |child| deepest = deepest.max(depth(child, above + 1)));
    }
    deepest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_parsed_again_only_where_it_may_mean_something_else() {
        let mut definitions = Definitions::default();
        definitions.define("bonus", "2").unwrap();
        let text = "bonus + df";
        let read = |definitions: &Definitions, is_a_name: bool| {
            let tree = parse(text, definitions, &|word| is_a_name && word == "df").unwrap().tree;
            (tree, definitions.texts.get(text).unwrap())
        };
        let (first, again) = (read(&definitions, false), read(&definitions, false));
        assert!(first.0.has_dice() && std::sync::Arc::ptr_eq(&first.1, &again.1));
        assert!(!read(&definitions, true).0.has_dice(), "the game's name is no Fate die");

        let mut others = Definitions::default();
        others.define("bonus", "3").unwrap();
        assert_ne!(read(&others, false).0, first.0);
    }
}
