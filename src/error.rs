//! What went wrong, where, and what to do about it.

use std::{fmt, ops::Range, sync::Arc};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Looking stops here: nobody reads more, and each suggestion searches every known name.
const MOST_MISTAKES: usize = 100;

/// A named text that an error can quote: a file, or a value typed on the command line.
#[derive(Debug, PartialEq)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
    /// What else to try for a mistake within each of these stretches.
    pub advice: Vec<(Range<usize>, String)>,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Self {
        Self { name: name.into(), text: text.into(), advice: Vec::new() }
    }
}

/// A stretch of a [`Source`], in bytes.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub source: Arc<Source>,
    pub span: Range<usize>,
}

impl Place {
    /// The whole of a text that stands alone.
    pub fn whole(name: &str, text: &str) -> Self {
        Self { source: Arc::new(Source::new(name, text)), span: 0..text.len() }
    }

    /// A part of the `text` that is written here, or all of this place if escapes hide where that is.
    pub fn part(&self, text: &str, part: Range<usize>) -> Self {
        let start = self.source.text[self.span.clone()].find(text).map(|at| self.span.start + at);
        let span = start.map_or(self.span.clone(), |start| start + part.start..start + part.end);
        Self { source: self.source.clone(), span }
    }

    pub fn holds(&self, part: &Self) -> bool {
        self.span.start <= part.span.start
            && part.span.end <= self.span.end
            && Arc::ptr_eq(&self.source, &part.source)
    }

    /// Whether it was typed on the command line.
    pub fn is_after_a_flag(&self) -> bool {
        self.source.name.starts_with("--")
    }

    fn advice(&self) -> Option<&String> {
        let is_here =
            |(span, _): &&(Range<usize>, _)| span.start <= self.span.start && self.span.end <= span.end;
        self.source.advice.iter().find(is_here).map(|(_, advice)| advice)
    }

    /// The line on which the stretch starts, counted from 1.
    pub fn line(&self) -> usize {
        self.source.text.as_bytes()[..self.span.start].iter().filter(|&&byte| byte == b'\n').count() + 1
    }
}

/// One or more mistakes in the input. It displays each with its place, its cause and advice.
#[derive(Clone, Debug)]
pub struct Error(Vec<Mistake>);

#[derive(Clone, Debug)]
pub(crate) struct Mistake {
    cause: String,
    advice: Option<String>,
    pub place: Option<Place>,
    pub nature: Nature,
}

/// How far a mistake depends on the rest of its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Nature {
    /// Wrong whatever else is written.
    Malformed,
    /// Wrong unless something has this name.
    Unknown(String),
    /// Wrong given the other keys.
    Unfitting,
}

impl Mistake {
    pub fn cause(&self) -> &str {
        &self.cause
    }

    #[cfg(any(feature = "report", target_family = "wasm"))]
    pub fn advice(&self) -> Option<&str> {
        self.advice.as_deref()
    }

    fn repeats(&self, other: &Self) -> bool {
        let is_same = |one: &Place, other: &Place| {
            one.span == other.span && (Arc::ptr_eq(&one.source, &other.source) || one.source == other.source)
        };
        self.cause == other.cause
            && match (&self.place, &other.place) {
                (Some(one), Some(other)) => is_same(one, other),
                (one, other) => one.is_none() && other.is_none(),
            }
    }
}

impl Error {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self(vec![Mistake { cause: cause.into(), advice: None, place: None, nature: Nature::Unfitting }])
    }

    /// Gives a nature to the mistakes that have only the usual one.
    pub(crate) fn being(mut self, nature: Nature) -> Self {
        for mistake in self.0.iter_mut().filter(|mistake| mistake.nature == Nature::Unfitting) {
            mistake.nature = nature.clone();
        }
        self
    }

    /// Says what to do about it.
    pub(crate) fn advise(mut self, advice: impl Into<String>) -> Self {
        self.0[0].advice = Some(advice.into());
        self
    }

    /// What went wrong first, without its place.
    pub(crate) fn cause(&self) -> &str {
        &self.0[0].cause
    }

    /// Whether the first mistake is about this very place, and not about something inside it.
    pub(crate) fn is_at(&self, place: &Place) -> bool {
        let own = self.0[0].place.as_ref();
        own.is_some_and(|own| Arc::ptr_eq(&own.source, &place.source) && own.span == place.span)
    }

    /// Gives a place to the mistakes that have none, so the innermost place wins.
    pub(crate) fn at(mut self, place: &Place) -> Self {
        for mistake in &mut self.0 {
            mistake.place.get_or_insert_with(|| place.clone());
        }
        self
    }

    /// Puts what was being done before each cause.
    pub(crate) fn within(mut self, subject: impl fmt::Display) -> Self {
        for mistake in &mut self.0 {
            mistake.cause = format!("{subject}: {}", mistake.cause);
        }
        self
    }

    /// The mistakes of several steps that were tried side by side.
    pub(crate) fn any_of<'a>(errors: impl IntoIterator<Item = Option<&'a Self>>) -> Result<()> {
        Self::gather(errors.into_iter().flatten().map(|error| Err::<(), _>(error.clone())))
    }

    /// Every value, or every mistake: a designer should not have to find them one run at a time.
    pub(crate) fn gather<T, C: FromIterator<T>>(results: impl IntoIterator<Item = Result<T>>) -> Result<C> {
        let mut all = Self(Vec::new());
        let values = results.into_iter().map_while(|result| {
            let value = result.map_err(|error| all.add(error.0)).ok();
            (!all.is_full()).then_some(value)
        });
        let values = values.flatten().collect();
        if all.0.is_empty() { Ok(values) } else { Err(all) }
    }

    pub(crate) fn mistakes(&self) -> &[Mistake] {
        &self.0
    }

    /// Takes in those that are new, while there is room.
    pub(crate) fn add(&mut self, mistakes: impl IntoIterator<Item = Mistake>) {
        for mistake in mistakes {
            if !self.is_full() && !self.0.iter().any(|known| known.repeats(&mistake)) {
                self.0.push(mistake);
            }
        }
    }

    pub(crate) fn is_full(&self) -> bool {
        self.0.len() > MOST_MISTAKES
    }

    /// File by file, from the top down.
    pub(crate) fn in_order(mut self) -> Self {
        self.0.sort_by_cached_key(|mistake| {
            mistake.place.as_ref().map(|place| (place.source.name.clone(), place.span.start))
        });
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reports = self.0.iter().take(MOST_MISTAKES).map(|mistake| {
            let snippet = mistake.place.as_ref().map(|Place { source, span }| {
                Snippet::source(&source.text)
                    .path(&source.name)
                    .annotation(AnnotationKind::Primary.span(span.clone()))
            });
            let advice = mistake
                .place
                .as_ref()
                .and_then(Place::advice)
                .filter(|more| mistake.advice.as_ref() != Some(more));
            let advice = mistake.advice.iter().chain(advice).map(|advice| Level::HELP.message(advice));
            let report = Level::ERROR.primary_title(&mistake.cause).elements(snippet).elements(advice);
            Renderer::plain().render(&[report])
        });
        let more = self.is_full().then(|| format!("There are more mistakes than these {MOST_MISTAKES}."));
        f.write_str(&Vec::from_iter(reports.chain(more)).join("\n\n"))
    }
}

impl std::error::Error for Error {}
