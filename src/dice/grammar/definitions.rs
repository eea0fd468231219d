//! A scenario's own dice and functions. Each is read once, and written out wherever it is used.

use std::{
    convert::Infallible,
    sync::{Arc, LazyLock},
};

use indexmap::IndexMap;
use winnow::{
    LocatingSlice, Parser,
    combinator::{delimited, opt, separated, terminated},
};

use super::{
    Grammar, Parsed, Texts, Tree, Word,
    calls::{FUNCTIONS, rounded},
    tokens::{Read, end, looks_like_dice, mistake, sign, word},
};
use crate::dice::{Expr, Op, Result, RollError};

/// Cheap to clone.
#[derive(Clone)]
pub(crate) struct Definitions {
    entries: Arc<IndexMap<String, Definition>>,
    /// What has been read under these entries.
    pub(super) texts: Arc<Texts>,
}

impl Default for Definitions {
    fn default() -> Self {
        static WITHOUT_ENTRIES: LazyLock<Arc<Texts>> = LazyLock::new(Arc::default);
        Self { entries: Arc::default(), texts: WITHOUT_ENTRIES.clone() }
    }
}

#[derive(Clone)]
struct Definition {
    /// As it was written: `attack(bonus, armor)`.
    heading: String,
    /// The names by which the body knows them.
    parameters: Vec<String>,
    body: Tree,
    objection: Option<RollError>,
}

/// The name and the parameters of `attack(bonus, armor)`, in lower case.
fn heading(text: &str) -> Result<(String, Vec<String>)> {
    let lower = text.to_lowercase();
    let parameters = opt(delimited(sign("("), separated(1.., word, sign(",")), sign(")")));
    let read: Read<(_, Option<Vec<_>>)> =
        terminated((word, parameters), end).parse_next(&mut LocatingSlice::new(&lower));
    let refuse = |why: &str| {
        let advice = "write a word with _ for its gaps, as in `wild_die`, or for a function `\"attack(bonus, armor)\"`";
        Err(RollError::new(format!("`{text}` cannot name dice or a function: {why}"), advice))
    };
    let Ok((name, parameters)) = read else { return refuse("a roll could not use it") };
    let words = [vec![name], parameters.unwrap_or_default()].concat();
    let is_taken = |word: &&str| {
        looks_like_dice(word)
            || word.contains('.')
            || ["df", "if", "then", "else", "let", "in", "not", "and", "or"].contains(word)
    };
    if words.iter().any(is_taken) || name == "d" || FUNCTIONS.iter().any(|(each, _)| *each == name) {
        return refuse("a word of it has a meaning already");
    }
    if (1..words.len()).any(|at| words[1..at].contains(&words[at])) {
        return refuse("two parameters have one name");
    }
    Ok((name.into(), words[1..].iter().map(|&word| word.into()).collect()))
}

impl Definitions {
    pub fn has(&self, name: &str) -> bool {
        !self.entries.is_empty() && self.entries.contains_key(&name.to_lowercase())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.entries.keys().map(String::as_str)
    }

    /// The name in a heading, if the heading is sound.
    pub fn name_in(written: &str) -> Result<String> {
        Ok(heading(written)?.0)
    }

    /// Adds an entry that may use those before it, and gives the other names that it uses.
    pub fn define(&mut self, written: &str, text: &str) -> Result<Vec<Word>> {
        let (name, parameters) = heading(written)?;
        let prefix = format!("{name}.");
        let grammar = Grammar::new(text, self, &|_| false, &prefix);
        // No game's name has a space.
        let stand_in = |parameter: &String| format!(" {parameter}");
        let meaning = |parameter: &String| {
            (parameter.clone(), Expr::Name(Word { text: stand_in(parameter), span: 0..0 }))
        };
        grammar.state.borrow_mut().scope.extend(parameters.iter().map(meaning));
        let Parsed { tree, objection, .. } = grammar.read()?;
        let (parameters, mut others) = (Vec::from_iter(parameters.iter().map(stand_in)), Vec::new());
        tree.each(&mut |part| match part {
            Expr::Name(word) if !parameters.contains(&word.text) => others.push(word.clone()),
            _ => {}
        });
        let definition = Definition {
            heading: written.into(),
            parameters,
            body: rounded(tree, Op::FloorDivide),
            objection,
        };
        self.add(name, definition).map(|()| others)
    }

    /// Adds an entry that is one die.
    pub fn define_die(&mut self, written: &str, body: Tree) -> Result<()> {
        let (name, parameters) = heading(written)?;
        if !parameters.is_empty() {
            return Err(RollError::new(
                "a list of faces takes no parameters",
                "write the die as text: \"d{0, 1, bonus}\"",
            ));
        }
        self.add(name, Definition { heading: written.into(), parameters, body, objection: None })
    }

    fn add(&mut self, name: String, definition: Definition) -> Result<()> {
        if let Some(earlier) = self.entries.get(&name) {
            let advice = format!("to replace it, write its key as it stands there: `{}`", earlier.heading);
            return Err(RollError::new(format!("`{name}` is defined twice"), advice));
        }
        Arc::make_mut(&mut self.entries).insert(name, definition);
        self.texts = Arc::default();
        Ok(())
    }
}

impl Grammar<'_> {
    /// An argument that is a roll is rolled once, however often the function uses it.
    pub(super) fn defined(&self, call: &Word, arguments: Vec<Tree>) -> Read<Tree> {
        let name = call.text.to_lowercase();
        let Definition { heading, parameters, body, objection } = &self.definitions.entries[&name];
        if arguments.len() != parameters.len() {
            return mistake(
                format!("`{name}` is not given what it takes"),
                format!("write `{heading}`"),
                call.span.clone(),
            );
        }
        let mut rolls = Vec::new();
        let meanings = Vec::from_iter(parameters.iter().zip(arguments).map(|(parameter, argument)| {
            if !argument.throws_dice() {
                return argument;
            }
            let label: Arc<str> = format!("{name}.{}", parameter.trim_start()).into();
            rolls.push((label.clone(), argument));
            Expr::Rolled(label)
        }));
        let meaning =
            |word: &Word| parameters.iter().position(|each| *each == word.text).map(|at| &meanings[at]);
        let mut nodes = 0;
        body.each(&mut |part| {
            nodes += if let Expr::Name(word) = part { meaning(word).map_or(1, Expr::size) } else { 1 };
        });
        self.grow(nodes)?;
        let Ok(tree) = body.rename::<_, Infallible>(&|word| {
            Ok(meaning(word)
                .cloned()
                .unwrap_or_else(|| Expr::Name(Word { span: call.span.clone(), ..word.clone() })))
        });
        if body.has_dice() {
            self.note_dice(call.span.clone());
        }
        if let Some(objection) = objection.clone() {
            self.state
                .borrow_mut()
                .objection
                .get_or_insert(RollError { span: Some(call.span.clone()), ..objection });
        }
        let tree = rounded(tree, Op::FloorDivide);
        Ok(rolls.into_iter().rfold(tree, |body, (label, roll)| Expr::Let(label, Box::new([roll, body]))))
    }
}
