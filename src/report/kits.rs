//! The best kit for each purse, and where each item stands among them.

use super::{
    Chart, Detail, Report, Table, Unit,
    chart::{Axis, CaptionedBars},
    check::words::some_of,
    figures,
    text::listed,
};
use crate::analysis::{
    kits::{Bought, KitItem, KitRole, Kits},
    settings::Engine,
};

pub(crate) fn report(kits: &Kits, detail: Detail) -> Report {
    let mut report = Report::new("kits", "the best for each purse");
    report.set("unit", kits.money.unit.as_str());
    report.set("duels", kits.duels);
    report.set("kits_played", kits.played);
    report.set("exhaustive", kits.is_exhaustive);
    report.findings = findings(kits);
    report.add(purses(kits));
    report.add(items(kits));
    if detail == Detail::Full {
        report.charts.push(chart(kits, &report.findings));
    }
    let search = match kits.is_exhaustive {
        true => "Every kit that a purse can buy was played.".into(),
        false => format!(
            "The {} most promising kits were played, so a slightly better one may exist.",
            figures::count(kits.played as u64)
        ),
    };
    report.notes.extend([
        format!(
            "A kit has at most one each of {}, with one upgrade on each at most. A score is wins plus half the draws, over {}. {search}",
            listed(kits.kinds.clone()),
            if kits.duels == 1 { "one duel".into() } else { format!("{} duels", kits.duels) },
        ),
        "\"Adds\" is the points of win chance that an item adds to the plainest kit. \"Behind\" is how far the best kit with \
         it trails the best of all, at the purse where that is least, in points of an even fight. A trap trails by over 10 \
         at every purse. Without a must-buy, two thirds of the purses lose over 5."
            .into(),
    ]);
    let sampled = |number| (kits.engine != Engine::Exact).then_some(number);
    report.method(kits.engine, sampled(kits.settings.seed), sampled(kits.settings.trials), "fights a duel");
    report
}

fn contents(kit: &Bought) -> String {
    let names = Vec::from_iter(kit.pieces.iter().flatten().map(|(_, name)| name.as_str()));
    if names.is_empty() { "nothing".into() } else { names.join(", ") }
}

fn findings(kits: &Kits) -> Vec<String> {
    let ends = [kits.purses.first(), kits.purses.last().filter(|_| kits.purses.len() > 1)];
    let ends = ends.into_iter().flatten().map(|(purse, kit)| {
        format!(
            "For {}, the best kit is {}, which scores {}.",
            kits.money.asked(*purse),
            contents(kit),
            Unit::Chance.brief(kit.score)
        )
    });
    let roles = [KitRole::MustBuy, KitRole::Trap].map(|role| {
        let names =
            Vec::from_iter(kits.items.iter().filter(|item| item.role == role).map(|item| item.name.clone()));
        match names.len() {
            0 => format!("Nothing is a {}.", role.name()),
            1 => format!("{} is a {}.", names[0], role.name()),
            count => format!("{count} items are {}s: {}.", role.name(), some_of(names)),
        }
    });
    roles.into_iter().chain(ends).collect()
}

fn purses(kits: &Kits) -> Table {
    let (each, money) = (|| kits.purses.iter(), Unit::Decimals(kits.money.decimals[0]));
    let has_fractions = each().any(|(purse, _)| purse.fract() != 0.0);
    let ids = Vec::from_iter(
        each().map(|(_, kit)| Vec::from_iter(kit.pieces.iter().flatten().map(|(id, _)| id.clone()))),
    );
    Table::new("purses", format!("The best kit for each purse, in {}", kits.money.unit))
        .numbers(
            "purse",
            "Purse",
            if has_fractions { Unit::Decimals(2) } else { money },
            each().map(|(purse, _)| *purse),
        )
        .plain("kit", "Kit", each().map(|(_, kit)| contents(kit)))
        .lists("items", "", ids.iter().map(Vec::as_slice))
        .numbers("cost", "Cost", money, each().map(|(_, kit)| kit.cost))
        .estimates("score", "Score", Unit::Chance, each().map(|(_, kit)| kit.score))
}

fn items(kits: &Kits) -> Table {
    let behind = |item: &KitItem| item.nearest.as_ref().map_or(f64::INFINITY, |nearest| nearest.behind);
    let mut items = Vec::from_iter(&kits.items);
    items.sort_by(|one, other| behind(one).total_cmp(&behind(other)).then(other.chosen.cmp(&one.chosen)));
    let (each, money) = (|| items.iter(), Unit::Decimals(kits.money.decimals[0]));
    let nearest = || each().map(|item| item.nearest.as_ref());
    Table::new("items", "Every item on one scale")
        .plain("id", "Item", each().map(|item| item.id.as_str()))
        .plain("name", "", each().map(|item| item.name.as_str()))
        .plain("kind", "", each().map(|item| item.kind.as_str()))
        .numbers("price", "Price", money, each().map(|item| item.price))
        .numbers("adds", "Adds", Unit::Points, each().map(|item| item.adds))
        .numbers("behind", "Behind", Unit::Points, nearest().map(|nearest| Some(nearest?.behind)))
        .numbers("best_purse", "At purse", money, nearest().map(|nearest| Some(nearest?.purse)))
        .plain("best_kit", "", nearest().map(|nearest| Some(contents(&nearest?.kit))))
        .estimates("best_score", "", Unit::Chance, nearest().map(|nearest| Some(nearest?.kit.score)))
        .plain("chosen", "Best kits", each().map(|item| item.chosen as u64))
        .plain("role", "Role", each().map(|item| item.role.name()))
}

fn chart(kits: &Kits, findings: &[String]) -> Chart {
    let steps = kits.purses.chunk_by(|(_, one), (_, next)| one.pieces == next.pieces).map(|same| {
        let (purse, kit) = &same[0];
        (
            kits.money.asked(*purse),
            format!("{}: {}", contents(kit), Unit::Chance.brief(kit.score)),
            kit.score.value,
        )
    });
    Chart {
        name: "chart".into(),
        title: "The best kit as the purse grows".into(),
        finding: findings[0].clone(),
        x: Axis::new("Wins plus half the draws", Unit::Chance).spanning([1.0]),
        y: Axis::of_names("Purse"),
        plot: Box::new(CaptionedBars(steps.collect())),
    }
}
