//! A scenario that loads a designer's table as it is. Each guess is tried before it is written.

use std::path::{Component, Path, PathBuf};

use super::{
    coins::Coins,
    part::Part,
    tables::{self, Role, Table},
};
use crate::{
    error::{Error, Nature, Result},
    scenario::{self, Node, quoted, spreadsheet::formats, toml_key},
    systems::Scenario,
};

const CUSTOM: &str = "custom";
/// Each try finds up to a hundred rows that cannot be read.
const MOST_TRIES: usize = 12;

pub(crate) struct Draft {
    pub system: &'static str,
    pub text: String,
    /// The guesses, in short.
    pub summary: Vec<String>,
    /// The kind of item that can be priced, or else what must be done first.
    pub next: Result<&'static str, String>,
}

/// For a scenario at `path`. With no `system`, Roll & Keep damage means Sx3, and any other a game of one's own.
pub(crate) fn from_table(source: &Path, path: &Path, system: Option<&'static str>) -> Result<Draft> {
    let within = |error: Error| error.within(format!("cannot read {}", source.display()));
    let sheets =
        formats::tables(source, &scenario::read_bytes(source).map_err(within)?, &tables::has_a_table)
            .map_err(within)?;
    let mut found: Vec<(Option<&str>, Table)> = Vec::new();
    for (sheet, grid) in &sheets {
        found.extend(
            tables::find(&grid.rows).map_err(within)?.into_iter().map(|table| (sheet.as_deref(), table)),
        );
    }
    // A workbook's other sheets may hold anything.
    let is_of_items = |table: &Table| {
        [Role::Price, Role::Damage, Role::Defense].iter().any(|&role| table.column(role).is_some())
    };
    if found.iter().any(|(_, table)| is_of_items(table)) {
        found.retain(|(_, table)| is_of_items(table));
    }
    if found.is_empty() {
        return Err(Error::new(format!("found no table in {}", source.display())).advise(
            "it needs a row of headings, and under it a row for each item, with its name and its figures",
        ));
    }
    let damages = || {
        found
            .iter()
            .flat_map(|(_, table)| table.records.iter().map(|record| table.cell(record, Role::Damage)))
    };
    let is_pool = |cell: &&str| {
        cell.split_once(['k', 'K'])
            .is_some_and(|(rolled, _)| rolled.trim_start_matches('+').parse::<u8>().is_ok())
    };
    let has_pools =
        damages().filter(is_pool).count() * 2 > damages().filter(|cell| tables::has_digits(cell)).count();
    let system = system.unwrap_or(if has_pools { "sx3" } else { CUSTOM });

    let (mut parts, stem) = (Vec::new(), source.file_stem().unwrap_or_default().to_string_lossy());
    for (sheet, table) in &found {
        for (kind, records) in table.by_kind(sheet.unwrap_or(&stem)) {
            let kind = if kind == "gear" && ["sx3", "kerethad"].contains(&system) { "goods" } else { kind };
            parts.push(Part::guess(kind, table, records, *sheet, system == CUSTOM));
        }
    }
    let file = relative(source, path)
        .map_err(|error| Error::new(format!("cannot write {}: {error}", path.display())))?;
    let mut coins = Coins::default();
    parts.iter().filter(|_| system == CUSTOM).for_each(|part| part.note_coins(&mut coins));
    let rules = if system == CUSTOM { stand_in_rules(&parts, &coins) } else { String::new() };
    let top = format!("format = 1\nsystem = \"{system}\"\n");
    let load = |text: &str| Scenario::examine(scenario::load_text(path, text, &[])?, &[], |_| Ok(()));
    let mut unmended = None;
    for part in &mut parts {
        let kind = part.kind;
        let is_refused = |key: &str| {
            let error = load(&format!("{top}[{kind}.item]\n{} = 0", toml_key(key))).err();
            error
                .iter()
                .flat_map(Error::mistakes)
                .any(|mistake| mistake.nature == Nature::Unknown(key.into()))
        };
        part.keep_keys(|key| system == CUSTOM || !is_refused(key));
        let tried = mend(part, |part| load(&format!("{top}{}{rules}", part.to_toml(&file, false))).map(drop));
        unmended = unmended.or(tried.err());
    }
    let lines = parts
        .iter()
        .map(|part| part.to_toml(&file, parts.iter().filter(|other| other.kind == part.kind).count() > 1));
    let mut text = format!(
        "# Guessed from the table, which is read afresh by every command and is never changed. Correct what is wrong here.\n{top}\n{}{rules}",
        Vec::from_iter(lines).join("\n")
    );
    let loaded = unmended.map_or_else(|| load(&text), Err);
    if system == CUSTOM {
        text += &fighters(
            loaded.as_ref().ok().map(Scenario::root),
            parts.iter().any(|part| part.mentions("ranged")),
        );
    }
    let is_rated = |part: &&Part| {
        part.gives("price")
            && (system != CUSTOM || ["damage", "defense", "reduction"].iter().any(|key| part.gives(key)))
    };
    let next = match (
        loaded.and_then(|_| load(&text)),
        parts
            .iter()
            .filter(is_rated)
            .map(|part| part.kind)
            .max_by_key(|kind| ["armor", "weapons"].iter().position(|each| each == kind)),
    ) {
        (Err(error), _) => Err(format!("it does not load yet:\n\n{error}")),
        (_, None) => Err(
            "no column was found for the price, or none for damage or defense. Name them under `columns`."
                .into(),
        ),
        (_, Some(kind)) => Ok(kind),
    };
    Ok(Draft {
        system,
        summary: parts.iter().flat_map(Part::summary).chain(coins.summary()).collect(),
        text,
        next,
    })
}

/// Skips the rows that `load` finds fault with. If that would be most rows, the fault is
/// in the guesses: then none is skipped, and the first mistakes are given back.
fn mend(part: &mut Part, load: impl Fn(&Part) -> Result<()>) -> Result<()> {
    let (skipped, mut first) = (part.skipped.clone(), None);
    for _ in 0..MOST_TRIES {
        let Err(error) = load(part) else { return Ok(()) };
        let mistakes =
            || error.mistakes().iter().filter_map(|mistake| Some((mistake, mistake.place.as_ref()?)));
        let mistakes = || mistakes().filter(|(_, place)| formats::is_spreadsheet(place.source.name.as_ref()));
        let before = part.skipped.len();
        for (mistake, place) in mistakes() {
            if let Ok(at) = part.records.binary_search_by_key(&place.line(), |record| record.row.number) {
                part.skipped
                    .entry(part.table.cell(&part.records[at], Role::Name))
                    .or_insert_with(|| mistake.cause().into());
            }
        }
        first.get_or_insert(error);
        if part.skipped.len() == before || part.taken().count() * 2 < part.records.len() {
            break;
        }
    }
    part.skipped = skipped;
    first.map_or_else(|| load(part), Err)
}

fn stand_in_rules(parts: &[Part], coins: &Coins) -> String {
    let rules = include_str!("rules.toml").replace("COIN", &quoted(coins.everyday()));
    let degrees = match parts.iter().any(|part| part.mentions("wider_critical")) {
        true => include_str!("wide-criticals.toml"),
        false => include_str!("criticals.toml"),
    };
    format!("{}\n{}\n{degrees}", coins.to_toml(), rules.trim_end())
}

/// Two fighters, armed from the table if it has a weapon for one hand: with the one of middling price.
fn fighters(root: Option<&Node>, has_ranged: bool) -> String {
    let usual = |kind: &str, is_fit: &dyn Fn(&Node) -> bool| {
        let price = |item: &Node| item.get("price").and_then(|price| price.read::<f64>().ok());
        let entries = root?.get(kind)?.table().ok()?.iter();
        let mut fit = Vec::from_iter(entries.filter(|(_, item)| is_fit(item)));
        fit.sort_by(|one, other| price(one.1).unwrap_or(0.0).total_cmp(&price(other.1).unwrap_or(0.0)));
        fit.get(fit.len() / 2).map(|(id, _)| quoted(id))
    };
    let is_plain = |item: &Node| {
        let has_two_hands =
            item.get("hands").is_some_and(|hands| hands.read::<i64>().is_ok_and(|hands| hands > 1));
        item.get("damage").is_some()
            && !has_two_hands
            && ["ranged", "harmless"].iter().all(|key| item.get(key).is_none())
    };
    let distances =
        if has_ranged { "situations.start = { near.distance = 0, far.distance = 60 }\n" } else { "" };
    let mut own = String::new();
    let mut or_own = |usual: Option<String>, key: &str, figures: &str| {
        usual.unwrap_or_else(|| {
            own += &format!("\n[{key}s.stand-in-{key}]\n{figures}\nprovenance = \"placeholder\"\n");
            format!("\"stand-in-{key}\"")
        })
    };
    let weapon = or_own(usual("weapons", &is_plain), "weapon", "damage = \"1d8\"");
    let shield = or_own(usual("shields", &|_| true), "shield", "defense = 2");
    format!(
        "\n# These two try each item, against each other and against themselves.\n\
         # A weapon for two hands costs them the shield.\n\
         [fighters.strong]\nstats = {{ strength = 3, dexterity = 1 }}\nweapon = {weapon}\nshield = {shield}\n\n\
         [fighters.nimble]\nlike = \"strong\"\nstats = {{ strength = 1, dexterity = 3 }}\n\n\
         [gauntlet]\nwielders = [\"strong\", \"nimble\"]\n{distances}{own}"
    )
}

/// The way to `file` from the folder of `scenario`.
fn relative(file: &Path, scenario: &Path) -> std::io::Result<String> {
    let folder = |path: &Path| scenario::store::canonical(&path.with_file_name("."));
    let (to, from) = (folder(file)?.join(file.file_name().unwrap_or_default()), folder(scenario)?);
    let shared = to.components().zip(from.components()).take_while(|(one, other)| one == other).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let path =
        if shared <= 1 { to.clone() } else { PathBuf::from_iter(up.chain(to.components().skip(shared))) };
    Ok(path.to_string_lossy().into())
}
