//! The rows of one table that are of one kind, and the lines of a scenario that take them in.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};

use super::{
    coins::{self, Coins},
    meanings::{self, Meanings, NOTHING},
    tables::{Role, Table, words_of},
};
use crate::{
    scenario::{
        names::fold,
        quoted,
        spreadsheet::{columns::coin_in, layout::Record, words::comparable},
        toml_key,
    },
    systems::money::amounts,
};

const IGNORE: &str = "ignore";

pub(super) struct Part<'a> {
    pub kind: &'static str,
    pub table: &'a Table<'a>,
    pub records: Vec<Record<'a>>,
    sheet: Option<&'a str>,
    /// For each column, its key and the meanings of its words.
    columns: Vec<(String, Meanings)>,
    /// The names of the rows that cannot be read, each with the reason.
    pub skipped: IndexMap<&'a str, String>,
}

/// Fit to stand in a comment.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

impl<'a> Part<'a> {
    /// A built-in game is offered every heading as a key, and [`Self::keep_keys`] is for those that it refuses.
    pub fn guess(
        kind: &'static str,
        table: &'a Table<'a>,
        records: Vec<Record<'a>>,
        sheet: Option<&'a str>,
        is_custom: bool,
    ) -> Self {
        let price = |record: &Record<'a>| Some(amounts(table.cell(record, Role::Price))?.first()?.0);
        let columns = (0..table.roles.len()).map(|column| {
            let role = table.role_for(column, kind);
            let cells =
                Vec::from_iter(records.iter().map(|record| (table.text(record, column), price(record))));
            let (label, ignored) = (table.label(column), (IGNORE.to_owned(), Meanings::new()));
            let key = match role {
                Role::Name => return ("name".into(), Meanings::new()),
                Role::Note => return ("note".into(), Meanings::new()),
                _ if is_custom => {
                    let guess = meanings::guess(role, &label, kind, &cells);
                    return guess.map_or(ignored, |(key, meanings)| (key.into(), meanings));
                }
                _ if table.is_subheading(column)
                    || cells.iter().all(|(cell, _)| !cell.contains(char::is_alphanumeric)) =>
                {
                    return ignored;
                }
                Role::Price => "price".into(),
                Role::Damage => "damage".into(),
                Role::Properties => "traits".into(),
                _ if ["id", "name"].contains(&&*fold(&label)) || label.starts_with('#') => return ignored,
                _ => words_of(&label).join("_"),
            };
            (key, meanings::plain(role, &cells))
        });
        let mut part =
            Self { kind, table, sheet, columns: columns.collect(), records, skipped: IndexMap::new() };
        // The scenario itself understands only a coin in brackets.
        if let Some((column, coin)) =
            part.coin_in_heading().filter(|&(column, _)| coin_in(&table.label(column)).is_none())
            && part.prices().all(|price| !price.contains(char::is_alphabetic))
        {
            part.columns[column].1.insert("#".into(), quoted(&format!("# {coin}")));
        }
        let nameless = part.records.iter().any(|record| table.cell(record, Role::Name).is_empty());
        part.skipped.extend(nameless.then(|| ("", "it has no name".into())));
        part
    }

    fn prices(&self) -> impl Iterator<Item = &'a str> {
        self.records.iter().map(|record| self.table.cell(record, Role::Price))
    }

    fn coin_in_heading(&self) -> Option<(usize, String)> {
        let column = self.table.column(Role::Price)?;
        let heading = self.table.label(column);
        let named = || words_of(&heading).into_iter().find(|word| coins::is_usual(word));
        Some((column, coin_in(&heading).map(|(_, coin)| coin.into()).or_else(named)?))
    }

    pub fn note_coins(&self, coins: &mut Coins) {
        let coin = self.coin_in_heading().map_or_else(String::new, |(_, coin)| coin);
        for price in self.prices() {
            coins.note(&if price.contains(char::is_alphabetic) {
                price.into()
            } else {
                format!("{price} {coin}")
            });
        }
    }

    pub fn gives(&self, key: &str) -> bool {
        self.columns.iter().any(|(own, _)| own == key)
    }

    pub fn mentions(&self, stat: &str) -> bool {
        self.columns.iter().flat_map(|(_, meanings)| meanings.values()).any(|meaning| meaning.contains(stat))
    }

    pub fn keep_keys(&mut self, is_known: impl Fn(&str) -> bool) {
        for column in self.columns.iter_mut().filter(|(key, _)| key != IGNORE && !is_known(key)) {
            *column = (IGNORE.into(), Meanings::new());
        }
    }

    /// The rows that are not skipped.
    pub fn taken(&self) -> impl Iterator<Item = &Record<'a>> {
        let skipped = HashSet::<_>::from_iter(self.skipped.keys().map(|name| comparable(name)));
        self.records
            .iter()
            .filter(move |record| !skipped.contains(&comparable(self.table.cell(record, Role::Name))))
    }

    /// The column and the values that tell these rows from the rest of the table.
    fn filter(&self) -> Option<(usize, IndexSet<&'a str>)> {
        let own = HashSet::<_>::from_iter(self.records.iter().map(|record| record.row.number));
        let others =
            Vec::from_iter(self.table.records.iter().filter(|record| !own.contains(&record.row.number)));
        let values =
            |column| IndexSet::from_iter(self.records.iter().map(|record| self.table.text(record, column)));
        let tells = |&column: &usize| {
            let own = HashSet::<_>::from_iter(values(column).into_iter().map(comparable));
            others.iter().all(|record| !own.contains(&comparable(self.table.text(record, column))))
        };
        let names = self.table.column(Role::Name).filter(|_| !others.is_empty())?;
        let column =
            self.table.categories().chain([names]).chain(0..self.columns.len()).find(tells).unwrap_or(names);
        Some((column, values(column)))
    }

    fn decimal_mark(&self) -> Option<(&'a str, char)> {
        let cells = self
            .table
            .records
            .iter()
            .flat_map(|record| &record.row.cells)
            .filter(|cell| cell.is_typed())
            .map(|cell| &*cell.text);
        let column = self.table.column(Role::Price)?;
        let is_typed = |record: &&Record| record.row.cells.get(column).is_some_and(|cell| cell.is_typed());
        coins::decimal_mark(self.records.iter().filter(is_typed).map(|record| record.row.text(column)), cells)
    }

    fn has_repeats(&self) -> bool {
        let mut seen = HashSet::new();
        !self.taken().all(|record| seen.insert(fold(self.table.cell(record, Role::Name))))
    }

    /// `is_one_of_several` is for a kind that other tables give too.
    pub fn to_toml(&self, file: &str, is_one_of_several: bool) -> String {
        let (table, key) = (self.table, format!("spreadsheets.{}", self.kind));
        let mut lines = vec![
            if is_one_of_several { format!("[[{key}]]") } else { format!("[{key}]") },
            format!("file = {}", quoted(file)),
        ];
        lines.extend(self.sheet.map(|sheet| format!("sheet = {}", quoted(sheet))));
        lines.extend(
            table.until.map(|until| format!("until = {}    # Another table starts there.", quoted(until))),
        );
        lines.extend(self.decimal_mark().map(|(open, mark)| {
            format!("decimal_mark = \"{mark}\"    # A guess, which decides what {open} is.")
        }));
        lines.extend(
            self.has_repeats().then(|| {
                "repeated_names = \"number\"    # Or keep only the \"first\" or the \"last\".".into()
            }),
        );
        if let Some((column, values)) = self.filter() {
            let values = Vec::from_iter(values.into_iter().map(quoted)).join(", ");
            lines.push(format!(
                "rows.{} = [{values}]    # Only these rows are taken.",
                toml_key(&table.label(column))
            ));
        }
        if let Some(names) = table.column(Role::Name).filter(|_| !self.skipped.is_empty()) {
            lines.push(format!("# These could not be read. Say what their words mean, and take them out of this list.\nskip.{} = [", toml_key(&table.label(names))));
            lines.extend(
                self.skipped.iter().map(|(name, why)| format!("  {},    # {}", quoted(name), one_line(why))),
            );
            lines.push("]".into());
        }
        lines.push(format!("\n# Each heading's key. \"ignore\" leaves a column out, and \"words\" is for one that lists properties.\n[{key}.columns]"));
        let listed = || {
            self.columns
                .iter()
                .enumerate()
                .filter(|&(column, (key, _))| !table.is_subheading(column) || key != IGNORE)
        };
        lines.extend(
            listed()
                .map(|(column, (key, _))| format!("{} = {}", toml_key(&table.label(column)), quoted(key))),
        );
        for (nth, (column, (_, meanings))) in
            listed().filter(|(_, (_, meanings))| !meanings.is_empty()).enumerate()
        {
            let help = "# What a word in a column means: a value, some keys, or \"\" if it is not played. # is any number or dice.\n";
            lines.push(format!(
                "\n{}[{key}.words_in.{}]",
                if nth == 0 { help } else { "" },
                toml_key(&table.label(column))
            ));
            lines
                .extend(meanings.iter().map(|(phrase, meaning)| format!("{} = {meaning}", toml_key(phrase))));
        }
        lines.join("\n") + "\n"
    }

    /// What the designer should know of the guesses without opening the file.
    pub fn summary(&self) -> Vec<String> {
        const MOST_LISTED: usize = 12;
        let list = |title: &str, mut items: Vec<String>| {
            if items.len() > MOST_LISTED {
                items[MOST_LISTED - 1] = format!("and {} more", items.len() - MOST_LISTED + 1);
                items.truncate(MOST_LISTED);
            }
            (!items.is_empty()).then(|| format!("  {title}: {}", items.join(", ")))
        };
        let columns = || {
            self.columns
                .iter()
                .enumerate()
                .map(|(column, (key, meanings))| (column, self.table.label(column), key, meanings))
        };
        let read = columns().filter(|(_, _, key, _)| *key != IGNORE).map(|(_, label, key, _)| {
            format!("{label} as {}", if key == "note" { "a note (not played)" } else { key })
        });
        let is_filled = |column| {
            !self.table.is_subheading(column)
                && self
                    .records
                    .iter()
                    .any(|record| self.table.text(record, column).contains(char::is_alphanumeric))
        };
        let left_out = columns()
            .filter(|&(column, _, key, _)| key == IGNORE && is_filled(column))
            .map(|(_, label, ..)| label);
        let words = columns()
            .filter(|&(column, ..)| {
                ![Role::Category, Role::Unknown, Role::Price].contains(&self.table.roles[column])
            })
            .flat_map(|(.., meanings)| meanings);
        let unplayed = words.clone().filter(|(phrase, meaning)| {
            *meaning == NOTHING && phrase.contains(char::is_alphabetic) && !phrase.contains('+')
                || *meaning == "\"#1\""
        });
        let unplayed = unplayed.map(|(phrase, meaning)| {
            if meaning == NOTHING { phrase.clone() } else { format!("the second roll of {phrase}") }
        });
        let sums = columns()
            .filter(|(_, _, key, _)| *key == "defense")
            .flat_map(|(.., meanings)| meanings)
            .filter(|(phrase, meaning)| meaning.contains(" - ") || phrase.starts_with('-'));
        let from = self.sheet.map_or_else(String::new, |sheet| format!(", from the sheet {sheet}"));
        let lines = [
            Some(format!(
                "{}: {} of the table's {} rows{from}",
                self.kind,
                self.taken().count(),
                self.table.records.len()
            )),
            list("Read", read.collect()),
            list(
                "Added to a defense of 10 + dexterity",
                sums.map(|(phrase, meaning)| format!("\"{phrase}\" as {meaning}")).collect(),
            ),
            list("Left out", left_out.collect()),
            list("Not played", unplayed.collect()),
            self.decimal_mark().map(|(open, mark)| {
                format!("  The decimal mark is taken to be \"{mark}\", which decides what {open} is.")
            }),
            self.has_repeats().then(|| "  Rows that have the same name are numbered.".into()),
        ];
        let skipped = self.skipped.iter().take(MOST_LISTED).map(|(name, why)| {
            if name.is_empty() {
                format!("  Skipped a row: {why}")
            } else {
                format!("  Skipped `{name}`: {why}")
            }
        });
        let more = (self.skipped.len() > MOST_LISTED).then(|| {
            format!("  Skipped {} more, which the scenario lists.", self.skipped.len() - MOST_LISTED)
        });
        lines.into_iter().flatten().chain(skipped).chain(more).collect()
    }
}
