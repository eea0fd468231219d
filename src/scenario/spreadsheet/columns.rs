//! Which key each column gives.

use super::{
    grid::{MOST_COLUMNS, Row},
    layout::{Header, SUBHEADING},
    settings::SheetSettings,
};
use crate::{
    error::{Error, Result},
    scenario::{Spanned, names, overrides::MOST_KEYS, toml_key},
};

/// Headings whose cells are kept as an entry's `note`.
pub(crate) const NOTES: [&str; 7] =
    ["note", "notes", "comment", "comments", "description", "remark", "remarks"];
/// The keys that hold money.
const MONEY: [&str; 3] = ["price", "food", "shelter"];

/// Every row holds a copy of each heading.
const LONGEST_HEADING: usize = 200;
/// How far below a title its table's headings are looked for.
const MOST_TITLE_ROWS: usize = 20;

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Use {
    /// A cell here is a mistake.
    Unheaded,
    Ignored,
    Id,
    Note,
    /// Its cells hold only words, which give keys.
    Words,
    /// Dotted.
    Key(String),
}

pub(super) struct Columns<'a> {
    pub header: Header<'a>,
    /// One for each column, and a last one for the subheading.
    pub uses: Vec<Use>,
    pub id: usize,
}

fn key_of(heading: &str) -> String {
    let words = |part: &str| Vec::from_iter(part.split([' ', '-']).filter(|word| !word.is_empty())).join("_");
    let heading = heading.to_lowercase();
    let key = Vec::from_iter(heading.trim_end_matches([':', '.']).split(['.', ':']).map(words)).join(".");
    match coin_in(&heading) {
        Some((key, _)) if MONEY.contains(&key) => key.into(),
        _ => key,
    }
}

/// The two parts of a heading such as "Cost (gp)" or "Price in gp".
pub(crate) fn coin_in(heading: &str) -> Option<(&str, &str)> {
    let bracketed = || heading.strip_suffix([')', ']'])?.rsplit_once(['(', '[']);
    let (before, coin) = bracketed().or_else(|| heading.rsplit_once(" in "))?;
    let coin = coin.strip_prefix("in ").unwrap_or(coin).trim();
    let is_a_coin = !coin.contains(|c: char| c.is_ascii_digit() || "/,".contains(c))
        && !["", "each", "ea", "ea."].contains(&&*coin.to_lowercase())
        && !coin.starts_with("per ");
    is_a_coin.then_some((before.trim(), coin))
}

fn use_of(key: &str) -> Use {
    match key {
        "" => Use::Unheaded,
        _ if key.starts_with('#') => Use::Ignored,
        _ if NOTES.contains(&key) => Use::Note,
        _ => Use::Key(key.into()),
    }
}

fn stated_use(key: &str) -> Use {
    match &*key_of(key) {
        "" | "ignore" => Use::Ignored,
        "words" => Use::Words,
        key => use_of(key),
    }
}

impl<'a> Columns<'a> {
    /// Those of the first row that has a heading for names and all the headings that the scenario speaks of.
    pub fn find(rows: &'a [Row], settings: &SheetSettings, section: &str) -> Option<Self> {
        // A column that is left out need not be there, but it helps to tell one table of a sheet from another.
        let has_all = |columns: &Self| settings.columns.keys().all(|label| columns.called(label).is_ok());
        Self::first(rows, settings, section, &has_all)
            .or_else(|| Self::first(rows, settings, section, &|columns| columns.missing(settings).is_none()))
    }

    fn first(
        rows: &'a [Row],
        settings: &SheetSettings,
        section: &str,
        fits: &dyn Fn(&Self) -> bool,
    ) -> Option<Self> {
        let at = |at: usize| Self::of(Header::at(rows, at)?, settings, section).filter(fits);
        let (first, mut found) = (0..rows.len()).find_map(|row| Some((row, at(row)?)))?;
        // A title may look like headings: "Weapon, armor and gear list". Then wider ones follow before any figure.
        for row in (first + 1..rows.len()).take(MOST_TITLE_ROWS) {
            let is_figure = |(_, text): (usize, &str)| text.contains(|c: char| c.is_ascii_digit());
            match at(row) {
                _ if rows[row].filled().skip(1).any(is_figure)
                    && rows[row].width >= found.header.row.width.max(3) =>
                {
                    break;
                }
                Some(wider)
                    if rows[row].filled().count() > found.header.row.filled().count()
                        && !rows[row].filled().any(is_figure) =>
                {
                    found = wider
                }
                _ => {}
            }
        }
        Some(found)
    }

    fn of(header: Header<'a>, settings: &SheetSettings, section: &str) -> Option<Self> {
        let named = settings
            .columns
            .keys()
            .filter_map(|label| names::fold(label).strip_prefix("column")?.parse().ok());
        let count = named.fold(header.headings.len(), usize::max).min(MOST_COLUMNS + 1);
        let stated =
            |column| settings.columns.iter().rev().find(|(label, _)| header.is_called(column, label));
        let mut uses = Vec::from_iter((0..count).map(|column| match stated(column) {
            Some((_, key)) => stated_use(key),
            None => use_of(&key_of(header.headings.get(column).map_or("", |heading| heading))),
        }));
        let with = |key: &str, must_be_stated: bool| {
            let is_it = |each: &Use| matches!(each, Use::Key(own) if names::fold(own) == names::fold(key));
            (0..count).find(|&column| is_it(&uses[column]) && (!must_be_stated || stated(column).is_some()))
        };
        let usual = || {
            ["id", "name", section.trim_end_matches('s'), section]
                .into_iter()
                .find_map(|key| with(key, false))
        };
        let id = with("id", true)
            .or_else(|| with("name", true).filter(|_| with("id", false).is_none()))
            .or_else(usual)?;
        uses[id] = Use::Id;
        let is_real = (0..count).any(|column| header.is_called(column, SUBHEADING));
        let subheading =
            settings.columns.iter().find(|(label, _)| !is_real && names::fold(label) == SUBHEADING);
        uses.push(subheading.map_or(Use::Ignored, |(_, key)| stated_use(key)));
        Some(Self { header, uses, id })
    }

    /// A heading that the scenario gives a use, and that is not here.
    fn missing<'s>(&self, settings: &'s SheetSettings) -> Option<&'s Spanned<String>> {
        let used = settings.columns.iter().filter(|(_, key)| stated_use(key) != Use::Ignored);
        used.map(|(label, _)| label).find(|label| self.called(label).is_err())
    }

    /// Why [`Self::find`] found none.
    pub fn not_found(rows: &'a [Row], settings: &SheetSettings, name: &str) -> Error {
        let headers = (0..rows.len().min(MOST_TITLE_ROWS * 5)).filter_map(|at| Header::at(rows, at));
        let has = |header: &Header, label: &str| {
            header.headings.iter().any(|each| names::fold(each) == names::fold(label))
        };
        let known = |header: &Header| settings.columns.keys().filter(|label| has(header, label)).count();
        let likeliest = headers.rev().max_by_key(|header| (known(header), header.row.filled().count()));
        let none = Error::new(format!("{name} has no row of headings with one for names"));
        let Some(header) = likeliest else {
            return none
                .advise("head one column `id` or `name`, and each of the others with a key such as `price`");
        };
        let line = format!(
            "{} = \"name\"",
            toml_key(&header.label(header.row.filled().next().map_or(0, |(at, _)| at)))
        );
        let columns = Self { uses: vec![Use::Ignored; header.headings.len() + 1], header, id: 0 };
        match columns.missing(settings).and_then(|label| columns.called(label).err()) {
            Some(error) => error.within(name),
            None => none
                .advise(format!("say which column has the names: {}", settings.how_to_add("columns", &line))),
        }
    }

    /// The place of the subheading among the columns.
    pub fn subheading(&self) -> usize {
        self.uses.len() - 1
    }

    /// The column that a scenario names by its heading or its place.
    pub fn called(&self, label: &Spanned<String>) -> Result<usize> {
        let by_heading = (0..self.subheading()).find(|&column| self.header.is_called(column, label));
        let found = by_heading.or_else(|| (names::fold(label) == SUBHEADING).then(|| self.subheading()));
        let known = self.header.headings.iter().map(String::as_str).filter(|heading| !heading.is_empty());
        found.ok_or_else(|| names::unknown("heading", label, known).at(&label.place))
    }

    pub fn use_of(&self, column: usize) -> &Use {
        self.uses[..self.subheading()].get(column).unwrap_or(&Use::Unheaded)
    }

    pub fn holds_money(&self, column: usize) -> bool {
        matches!(&self.uses.get(column), Some(Use::Key(key)) if MONEY.contains(&&**key))
    }

    /// The coin that a heading gives to the bare numbers below it.
    pub fn coin(&self, column: usize) -> Option<&str> {
        Some(coin_in(self.header.headings.get(column).filter(|_| self.holds_money(column))?)?.1)
    }

    pub fn check(&self, settings: &SheetSettings) -> Result<()> {
        let keys = self.uses.iter().enumerate();
        let keys = Vec::from_iter(
            keys.filter_map(|(at, each)| if let Use::Key(key) = each { Some((at, key)) } else { None }),
        );
        let is_too_long =
            |key: &str| key.chars().count() > LONGEST_HEADING || key.split('.').count() > MOST_KEYS;
        if self.subheading() > MOST_COLUMNS || keys.iter().any(|(_, key)| is_too_long(key)) {
            return Err(Error::new(format!(
                "a sheet can have {MOST_COLUMNS} columns, and a heading {LONGEST_HEADING} characters and {MOST_KEYS} keys"
            )));
        }
        let inside =
            |outer: &str, inner: &str| inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('.'));
        for (nth, &(at, key)) in keys.iter().enumerate() {
            let clashes =
                |(_, other): &&(usize, &String)| *other == key || inside(other, key) || inside(key, other);
            if let Some((first, _)) = keys[..nth].iter().find(clashes) {
                let line = format!("{} = \"ignore\"", toml_key(&self.header.label(at)));
                return Err(Error::new(format!("columns {} and {} both give `{key}`", first + 1, at + 1))
                    .advise(format!("leave one out: {}", settings.how_to_add("columns", &line))));
            }
        }
        Ok(())
    }
}
