//! One kind of item as a grid, with its verdicts.

use indexmap::IndexMap;
use maud::{Markup, html};

use super::context::{Screen, answer, command, hint};
use crate::{
    error::Result,
    report::text::visible,
    scenario::{Node, Value, quoted, shelf::COMMON_KEYS},
    systems::{Section, Sheet},
    workbench::{
        fields::{Field, label, new_entry},
        limits::MOST,
        mistakes,
    },
};

const MOST_COLUMNS: usize = 4;
const VIEWS: [(&str, &str); 3] = [("all", "Prices"), ("item", "Reasons"), ("rebalance", "Rebalance")];

struct Row {
    id: String,
    name: String,
    /// None for what is no entry of the rulebook, such as a rank in a trait.
    keys: Option<Node>,
}

pub(super) fn screen(screen: &Screen) -> [Markup; 2] {
    priced(screen).unwrap_or_else(|error| [html! { (import()) }, mistakes::list(&error, &screen.work.name)])
}

fn priced(screen: &Screen) -> Result<[Markup; 2]> {
    let system = screen.scenario.system();
    let stock = system.shop().stock()?;
    let kinds = Vec::from_iter(stock.kinds.ids());
    let (Some(kind), Some(buyer)) = (screen.one_of("kind", &kinds), stock.fighters.entries().first()) else {
        return Ok([import(), hint("This game has nothing to price yet.")]);
    };
    let wares = system.shop().wares(kind, &Sheet::from(buyer))?;
    let catalog = system.catalog();
    let shown = &wares[..wares.len().min(MOST)];
    let held = |section: &&Section| {
        shown.iter().filter(|ware| section.entries.iter().any(|entry| entry.id == ware.id)).count()
    };
    let section = catalog.iter().rev().max_by_key(held).filter(|section| held(section) > 0);
    let keys = |id: &str| {
        let section = section?;
        let entry = section.entries.iter().find(|entry| entry.id == id)?;
        Node::parse("", &entry.toml).ok()?.remove(section.listing.id)?.remove(id)
    };
    let rows = Vec::from_iter(shown.iter().map(|ware| Row {
        id: ware.id.clone(),
        name: ware.name.clone(),
        keys: keys(&ware.id),
    }));
    let item = screen.one_of("item", &Vec::from_iter(rows.iter().map(|row| &*row.id)));
    let view = screen.one_of("prices", &VIEWS.map(|(view, _)| view)).unwrap_or_default();

    let section = section.map_or("", |section| section.listing.id);
    let forms = html! {
        section.card {
            h2 { "Items" }
            (screen.picker("Kind", "kind", kind, kinds.iter().map(|kind| (kind, label(kind)))))
            (grid(section, &rows, item.filter(|_| view == "item")))
            @if wares.len() > MOST { p.hint { "The other " (wares.len() - MOST) " are priced too, and are edited in their own file." } }
            @if let Some(like) = item.filter(|_| !section.is_empty()) {
                (new_entry("item", section, &format!("{{ like = {} }}", quoted(like)), "item"))
            }
        }
        (import())
    };
    let (file, kind) = ([&*screen.work.name], format!("--kind={kind}"));
    let answers = html! {
        div.toolbar { (screen.picker("Result", "prices", view, VIEWS)) }
        @if let ("item", Some(item)) = (view, item) {
            (answer("reasons", "Reasons", &command("price", &[&kind, &format!("--item={item}")], &file)))
        } @else if view == "rebalance" {
            section.answer id="rebalance" aria-label="Rebalance" data-ask=(command("rebalance", &[&kind], &file)) data-once {}
        }
        // It fills the grid's verdicts, and so is asked even while it is out of sight.
        section.answer id="prices" aria-label="Prices" data-ask=(command("price", &[&kind], &file)) hidden[view != "all"] {}
    };
    Ok([forms, answers])
}

fn import() -> Markup {
    html! {
        label.card.drop {
            strong { "Drop a spreadsheet here" } " or choose one: CSV, Excel or ODS"
            input type="file" data-open accept=".csv,.tsv,.xlsx,.xlsm,.xls,.ods";
        }
    }
}

/// The price, and then the plain keys that most rows have.
fn columns(rows: &[Row]) -> Vec<&str> {
    let is_plain = |node: &Node| match &node.value {
        Value::List(members) => members.iter().all(|member| member.table().is_err()),
        other => !matches!(other, Value::Table(_)),
    };
    let mut counts = IndexMap::<&str, usize>::new();
    for (key, _) in rows
        .iter()
        .flat_map(|row| &row.keys)
        .flat_map(Node::table)
        .flatten()
        .filter(|(_, node)| is_plain(node))
    {
        *counts.entry(key).or_default() += 1;
    }
    counts.retain(|key, _| !COMMON_KEYS.contains(key));
    counts.sort_by_cached_key(|&key, &count| (key != "price", key != "damage", std::cmp::Reverse(count)));
    counts.into_keys().take(MOST_COLUMNS).collect()
}

fn grid(section: &str, rows: &[Row], open: Option<&str>) -> Markup {
    let columns = columns(rows);
    html! {
        div.wide { table.grid {
            thead { tr {
                th scope="col" { "Item" }
                th scope="col" { "Verdict" }
                @for column in &columns { th scope="col" { (label(column)) } }
            } }
            tbody {
                @for row in rows { tr.open[open == Some(&*row.id)] {
                    th scope="row" { (visible(&row.name)) }
                    td data-fill=(row.id) data-from="prices" {}
                    @for column in &columns { td data-column=(column) {
                        @if let Some(keys) = &row.keys {
                            (Field { keys: &[section, &row.id, column], name: &format!("{} of {}", label(column), visible(&row.name)), value: keys.get(column) }.text())
                        }
                    } }
                } }
            }
        } }
    }
}
