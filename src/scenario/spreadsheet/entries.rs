//! Rows as entries, each of whose values knows its cell.

use std::{ops::Range, sync::Arc};

use indexmap::IndexMap;

use super::{
    cell,
    columns::{Columns, NOTES, Use},
    decimals::Decimals,
    grid::CellKind,
    layout::{Record, SUBHEADING},
    settings::SheetSettings,
    words::{self, Words},
};
use crate::{
    error::{Error, Place, Result, Source},
    scenario::{Node, Value, names, number, toml_key},
};

/// Only a hundred mistakes are shown, so a long sheet needs advice only for its first odd cells.
const MOST_ADVICE: usize = 5000;

/// A cell that is in use.
pub(super) struct Placed<'a> {
    column: usize,
    role: &'a Use,
    text: &'a str,
    kind: CellKind,
    span: Range<usize>,
}

/// The sheet written out as text, a row to a line, so that a message can point at a heading or a cell.
pub(super) struct SheetReader<'a> {
    source: Arc<Source>,
    headings: Vec<Range<usize>>,
    /// For each record.
    cells: Vec<Vec<Placed<'a>>>,
    columns: &'a Columns<'a>,
    settings: &'a SheetSettings,
    /// For each column.
    words: Vec<Words<'a>>,
    decimals: Decimals<'a>,
}

fn cells_in_use<'a>(columns: &'a Columns, words: &[Words], record: &Record<'a>) -> Vec<Placed<'a>> {
    let placed = |column, role, text, kind| Placed { column, role, text, kind, span: 0..0 };
    let last = columns.subheading();
    let cells = record.row.cells.iter().enumerate().filter_map(|(column, cell)| {
        let role = columns.use_of(column);
        let is_spill = cell.from_left && matches!(role, Use::Unheaded | Use::Note);
        (!is_spill).then(|| placed(column, role, &*cell.text, cell.kind))
    });
    let empty = (record.row.cells.len()..last)
        .map(|column| placed(column, &columns.uses[column], "", CellKind::Typed));
    let all =
        cells.chain(empty).chain([placed(last, &columns.uses[last], record.subheading, CellKind::Typed)]);
    let is_in_use = |each: &Placed| match each.role {
        Use::Ignored => false,
        Use::Key(_) | Use::Words => !each.text.is_empty() || words[each.column].has_one_for_nothing(),
        _ => !each.text.is_empty(),
    };
    all.filter(is_in_use).collect()
}

impl<'a> SheetReader<'a> {
    pub fn new(
        name: String,
        columns: &'a Columns,
        records: &[Record<'a>],
        settings: &'a SheetSettings,
        separator: Option<u8>,
    ) -> Result<Self> {
        let mut source =
            Source { name, text: "\n".repeat(columns.header.row.number - 1), advice: Vec::new() };
        let write = |source: &mut Source, piece: &str, after: &str| {
            let span = source.text.len()..source.text.len() + piece.len();
            source.text += &(piece.replace(['\n', '\r'], " ") + after);
            span
        };
        let mut headings = Vec::new();
        for column in 0..columns.uses.len() {
            let is_subheading = column == columns.subheading();
            let label = if is_subheading { SUBHEADING.into() } else { columns.header.label(column) };
            let is_shown = !is_subheading || columns.uses[column] != Use::Ignored;
            headings.push(if is_shown { write(&mut source, &label, " | ") } else { 0..0 });
            source.advice.push((headings[column].clone(), how_to_adapt(&label, settings)));
        }
        let own: Vec<_> = Error::gather(
            settings.words_in.iter().map(|(label, words)| Ok((columns.called(label)?, words))),
        )?;
        let words: Vec<_> = Error::gather((0..columns.uses.len()).map(|column| {
            Words::new(
                own.iter()
                    .filter(|(each, _)| *each == column)
                    .map(|(_, words)| *words)
                    .chain([&settings.words]),
            )
        }))?;
        let (mut line, mut cells) = (columns.header.row.number, Vec::new());
        for record in records {
            source.text += &"\n".repeat(record.row.number - line);
            line = record.row.number;
            let mut row = cells_in_use(columns, &words, record);
            for each in &mut row {
                if let Use::Key(key) = each.role {
                    write(&mut source, key, " = ");
                }
                each.span = write(&mut source, each.text, " | ");
                let is_plain = matches!(each.role, Use::Key(_)) && source.advice.len() < MOST_ADVICE;
                let remark = cell::remark(each.text).filter(|remark| {
                    is_plain && !(columns.holds_money(each.column) && remark.len() < each.text.len())
                });
                source.advice.extend(remark.map(|remark| (each.span.clone(), how_to_drop(remark, settings))));
            }
            cells.push(row);
        }
        let typed = cells
            .iter()
            .flatten()
            .filter(|each| each.kind == CellKind::Typed && matches!(each.role, Use::Key(_)));
        let decimals = Decimals::new(settings, separator, typed.map(|each| each.text))?;
        Ok(Self { source: Arc::new(source), headings, cells, columns, settings, words, decimals })
    }

    pub fn place(&self, span: &Range<usize>) -> Place {
        Place { source: self.source.clone(), span: span.clone() }
    }

    /// The id and the keys of the record at this place, which is on row `number`.
    pub fn entry(&self, at: usize, number: usize) -> Result<(String, Node)> {
        let cells = &self.cells[at];
        let Some(id) = cells.iter().find(|each| *each.role == Use::Id) else {
            let label = self.columns.header.label(self.columns.id);
            let skip = self.settings.how_to_add("skip", &format!("{} = \"\"", toml_key(&label)));
            let error = Error::new(format!("row {number} has no `{label}`"))
                .advise(format!("give it one; or, to leave out such rows: {skip}"));
            return Err(cells.first().map_or(error.clone(), |first| error.at(&self.place(&first.span))));
        };
        let mut entry = Node::empty(&self.place(&id.span));
        Error::gather::<_, ()>(cells.iter().map(|each| {
            let within = |error: Error| {
                error.at(&self.place(&each.span)).within(format!("row {number}, column {}", each.column + 1))
            };
            self.add(each, &mut entry).map_err(within)
        }))?;
        let notes = Vec::from_iter(
            cells
                .iter()
                .filter(|each| *each.role == Use::Note && !matches!(each.kind, CellKind::Unusable(_))),
        );
        if let Some(first) = notes.first() {
            let text = Vec::from_iter(notes.iter().map(|each| cell::unguarded(each.text))).join(" ");
            let note = Node::new(Value::Text(text), &self.place(&first.span));
            entry.overlay(Node::new(Value::Table([(NOTES[0].to_owned(), note)].into()), &entry.place));
        }
        Ok((Vec::from_iter(cell::unguarded(id.text).split_whitespace()).join(" "), entry))
    }

    fn add(&self, each: &Placed, entry: &mut Node) -> Result<()> {
        let (place, text) = (self.place(&each.span), cell::unguarded(each.text));
        let key = match (each.role, each.kind) {
            (Use::Note | Use::Ignored, _) => return Ok(()),
            (Use::Unheaded, _) => {
                let skip = self
                    .settings
                    .how_to_add("columns", &format!("\"column {}\" = \"ignore\"", each.column + 1));
                return Err(Error::new("this cell has no heading").advise(format!(
                    "in a CSV file, put a cell that holds a separator in quotes; or, to leave the column out: {skip}"
                )));
            }
            (_, CellKind::Unusable(advice)) => {
                return Err(Error::new(format!("this cell holds {text}")).advise(advice));
            }
            (Use::Id, _) => return Ok(()),
            (Use::Words, _) => None,
            (Use::Key(key), _) => Some(key),
        };
        let give = |entry: &mut Node, key: &str, value: Node| {
            let key_place = self.place(&self.headings[each.column]);
            let nested = key.rsplit('.').fold(value, |inner, key| {
                let inner = Node { key_place: key_place.clone(), ..inner };
                Node::new(Value::Table([(key.to_owned(), inner)].into()), &entry.place)
            });
            join(entry, nested, "")
        };
        if key.is_some_and(|key| key == "name") {
            return give(entry, "name", Node::new(Value::Text(text.into()), &place));
        }
        let plain = |text: &str| {
            if each.kind == CellKind::Number { Ok(text.to_owned()) } else { self.decimals.plain(text) }
        };
        let said = self.words[each.column].look_up(&cell::straightened(text), key.is_none());
        for (keys, figures) in said.keys {
            let figures: Vec<_> = figures.iter().map(|figure| plain(figure)).collect::<Result<_>>()?;
            for (key, value) in keys.table()? {
                give(entry, key, filled(value, &figures, &place)?)?;
            }
        }
        let Some(key) = key else {
            let Some(word) =
                words::items(&said.rest).into_iter().find(|item| item.contains(char::is_alphanumeric))
            else {
                return Ok(());
            };
            return Err(Error::new(format!("the scenario does not say what `{word}` means"))
                .advise(how_to_drop(word, self.settings)));
        };
        if said.rest.is_empty() {
            return Ok(());
        }
        if let Some(remark) = cell::remark_after_dice(&said.rest) {
            return Err(Error::new(format!("`{remark}` is no part of a roll"))
                .advise(how_to_drop(remark, self.settings)));
        }
        // A sum that the scenario's words have made is meant as one.
        if cell::straightened(text).contains(&said.rest) {
            cell::check_is_no_sum(&said.rest)?;
        }
        let mut value = cell::read(&plain(&said.rest)?, &place)?;
        if let Some(coin) = self.columns.coin(each.column)
            && let Ok(amount) = value.read::<f64>()
        {
            value.value = Value::Text(format!("{} {coin}", number::write(amount)));
        }
        give(entry, key, value)
    }
}

/// For a heading that the game does not know.
fn how_to_adapt(label: &str, settings: &SheetSettings) -> String {
    let how = |key: &str| {
        let line = format!("{} = \"{key}\"", toml_key(label));
        match settings.columns.keys().any(|each| names::fold(each) == names::fold(label)) {
            true => format!("in the spreadsheet's `columns`, set `{line}`"),
            false => settings.how_to_add("columns", &line),
        }
    };
    match label.to_lowercase().starts_with("cost") {
        true => format!("if this column holds prices: {}", how("price")),
        false => format!(
            "to leave this column out: {}; a key in place of \"ignore\" says what it holds",
            how("ignore")
        ),
    }
}

fn how_to_drop(remark: &str, settings: &SheetSettings) -> String {
    let how = settings.how_to_add("words", &format!("{} = \"\"", toml_key(&words::phrase_for(remark))));
    format!(
        "if `{remark}` means nothing here: {how}; a value, or keys such as {{ hands = 2 }}, can stand in place of \"\""
    )
}

/// A word's meaning with the `figures` that were found in the cell at `place`.
fn filled(meaning: &Node, figures: &[String], place: &Place) -> Result<Node> {
    let inner = |node| filled(node, figures, place);
    let value = match &meaning.value {
        Value::Text(text) if !figures.is_empty() && text.contains('#') => {
            let text = words::filled(text, figures);
            let number = text.parse::<f64>().is_ok().then(|| cell::read(&text, place)).transpose()?;
            let node = number.unwrap_or_else(|| Node::new(Value::Text(text), place));
            return Ok(Node { key_place: meaning.key_place.clone(), ..node });
        }
        Value::List(items) => Value::List(items.iter().map(inner).collect::<Result<_>>()?),
        Value::Table(table) => Value::Table(
            table
                .iter()
                .map(|(key, node)| Ok((key.clone(), inner(node)?)))
                .collect::<Result<IndexMap<_, _>>>()?,
        ),
        other => other.clone(),
    };
    Ok(Node { value, place: meaning.place.clone(), key_place: meaning.key_place.clone() })
}

/// Puts what another cell or word of the row gives into `own`, which is the value of `key`. Lists grow.
fn join(own: &mut Node, more: Node, key: &str) -> Result<()> {
    let items = |node: Node| if let Value::List(items) = node.value { items } else { vec![node] };
    if let (Value::Table(table), Value::Table(more)) = (&mut own.value, &more.value) {
        for (key, node) in more.clone() {
            match table.get_mut(&key) {
                Some(own) => join(own, node, &key)?,
                None => _ = table.insert(key, node),
            }
        }
    } else if matches!(own.value, Value::List(_)) || matches!(more.value, Value::List(_)) {
        own.value = Value::List([items(own.clone()), items(more)].concat());
    } else if own.to_string() != more.to_string() {
        return Err(Error::new(format!("this row gives `{key}` twice, as {own} and as {more}")).advise(
            format!("change what one word means; if `{key}` is a list, write the word's value in [brackets]"),
        ));
    }
    Ok(())
}
