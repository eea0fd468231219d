//! What a kit costs, and what a purse buys.

use crate::{
    error::{Error, Place, Result},
    scenario::{Node, Spanned, names, number, provenance::StandIn},
    systems::{
        Scenario, Sheet,
        market::{Coin, Figures, Item, Lifestyle, Load, Prices, Purchase},
        money::read_money,
    },
};

const MOST_OF_AN_ITEM: u32 = 10_000;
const MOST_MONEY: f64 = 1e9;
/// Money is divided in whole millionths, since 0.3 / 0.1 is under 3 in floating point.
const PARTS: f64 = 1e6;

/// As it was typed.
pub(crate) struct Request {
    pub fighter: Option<String>,
    pub items: Vec<String>,
    pub purse: Option<String>,
    pub lifestyle: Option<String>,
}

pub(crate) struct Quote {
    pub prices: Prices,
    /// The one by which days of living are counted.
    pub lifestyle: Option<Lifestyle>,
    /// The kit that was asked about.
    pub kit: Option<Kit>,
    /// Every fighter's, if nothing was asked.
    pub kits: Vec<Kit>,
    pub purse: Option<f64>,
    /// What the purse holds once the kit is paid for; under 0 if it falls short.
    pub left: Option<f64>,
    /// The price list, or the part of it that the purse can pay for.
    pub for_sale: Vec<Item>,
    /// Whether coins and lifestyles are part of the answer.
    pub is_about_money: bool,
    pub tables: Vec<Figures>,
}

pub(crate) struct Kit {
    pub bearer: String,
    pub load: Load,
    /// Of the lines that have a price.
    pub cost: f64,
}

pub(crate) fn quote(scenario: &Scenario, request: &Request) -> Result<Quote> {
    let market = scenario.system().market();
    let prices = market.prices()?;
    let lifestyle = lifestyle(&prices, request.lifestyle.as_deref())?;
    let purse = request.purse.as_deref().map(|text| purse(&prices.coins, text)).transpose()?;
    let bearer = match &request.fighter {
        Some(name) => {
            scenario.sheet(&Spanned { value: name.clone(), place: Place::whole("--fighter", name) })?
        }
        None => Sheet { name: "an ordinary person".into(), node: Node::empty(&Place::whole("market", "")) },
    };
    let added: Vec<_> = Error::gather(request.items.iter().map(|typed| line(&prices, typed)))?;
    let (added, stand_ins): (Vec<_>, Vec<_>) = added.into_iter().unzip();
    let kit_of = |sheet: &Sheet| -> Result<Kit> {
        let mut load = market.load(sheet, &added)?;
        load.stand_ins.extend(stand_ins.iter().flatten().cloned());
        load.lines.iter_mut().for_each(|line| line.price = line.price.map(tidy));
        let cost = tidy(load.lines.iter().filter_map(|line| line.price).sum());
        Ok(Kit { bearer: sheet.name.clone(), load, cost })
    };

    let has_kit = request.fighter.is_some() || !added.is_empty();
    let is_overview = !has_kit && purse.is_none();
    let kit = has_kit.then(|| kit_of(&bearer)).transpose()?;
    let kits =
        scenario.sheets().filter(|_| is_overview).map(|sheet| kit_of(&sheet)).collect::<Result<_>>()?;
    let left = purse.map(|purse| tidy(purse - kit.as_ref().map_or(0.0, |kit| kit.cost)));
    let is_listed =
        |item: &&Item| item.price.is_some_and(|price| left.map_or(is_overview, |left| price <= left));
    let for_sale = prices.items.iter().filter(is_listed).cloned().collect();
    let tables = match is_overview || request.fighter.is_some() {
        true => market.tables(&bearer, lifestyle.as_ref())?,
        false => Vec::new(),
    };
    let is_about_money = is_overview || purse.is_some();
    Ok(Quote { prices, lifestyle, kit, kits, purse, left, for_sale, is_about_money, tables })
}

impl Quote {
    /// The days of living that this much money is worth; none if living is free.
    pub fn days(&self, money: f64) -> Option<f64> {
        let a_day = self.lifestyle.as_ref().map(|lifestyle| parts(lifestyle.a_day))?;
        (a_day > 0.0).then(|| parts(money) / a_day)
    }

    /// How many whole times the rest of the purse pays this price; none if it is free.
    pub fn can_buy(&self, price: f64) -> Option<f64> {
        self.left.filter(|_| parts(price) > 0.0).map(|left| (parts(left.max(0.0)) / parts(price)).floor())
    }

    pub fn sells_for(&self, price: f64) -> Option<f64> {
        self.prices.resale.map(|share| tidy(price * share))
    }

    /// An amount counted out from the largest coin down; none if the coins do not come to it in that way.
    pub fn counted_out(&self, money: f64) -> Option<Vec<(f64, &Coin)>> {
        let mut coins = Vec::from_iter(self.prices.coins.iter().filter(|coin| parts(coin.worth) > 0.0));
        coins.sort_by(|one, other| other.worth.total_cmp(&one.worth));
        let (mut rest, mut counted) = (parts(money), Vec::new());
        for coin in coins {
            let count = (rest / parts(coin.worth)).floor();
            rest -= count * parts(coin.worth);
            counted.extend((count > 0.0).then_some((count, coin)));
        }
        (rest == 0.0).then_some(counted)
    }

    /// Those behind the figures that are shown.
    pub fn stand_ins(&self) -> Vec<StandIn> {
        let lifestyles = self.prices.lifestyles.iter().filter(|_| self.is_about_money).chain(&self.lifestyle);
        let of_kits = self.kit.iter().chain(&self.kits).flat_map(|kit| &kit.load.stand_ins);
        let all = (lifestyles.flat_map(|lifestyle| &lifestyle.stand_in))
            .chain(of_kits)
            .chain(self.for_sale.iter().flat_map(|item| &item.stand_in))
            .chain(self.tables.iter().flat_map(|table| &table.stand_ins));
        all.cloned().collect()
    }
}

fn parts(money: f64) -> f64 {
    (money * PARTS).round()
}

/// Without the dust that sums of tenths leave. Adding zero turns -0 into 0.
pub(crate) fn tidy(money: f64) -> f64 {
    parts(money) / PARTS + 0.0
}

/// The one that is named, or else the first that costs anything.
fn lifestyle(prices: &Prices, name: Option<&str>) -> Result<Option<Lifestyle>> {
    let (all, ids) = (&prices.lifestyles, || prices.lifestyles.iter().map(|each| each.id.as_str()));
    let Some(name) = name else { return Ok(all.iter().find(|each| each.a_day > 0.0).cloned()) };
    let unknown = || names::unknown("lifestyle", name, ids()).at(&Place::whole("--lifestyle", name));
    Ok(Some(all[names::position(name, ids()).ok_or_else(unknown)?].clone()))
}

fn is_called(typed: &str, name: &str) -> bool {
    names::fold(typed) == names::fold(name)
}

pub(crate) fn purse(coins: &[Coin], text: &str) -> Result<f64> {
    let worth = |typed: &str| Coin::worth_of(coins, typed);
    read_money(text, worth).filter(|money| *money <= MOST_MONEY).map(tidy).ok_or_else(|| {
        let ids = Vec::from_iter(coins.iter().map(|coin| coin.id.as_str())).join(", ");
        let unreadable = Error::new("this is not an amount of money from 0 to a thousand million")
            .advise(format!("give a number such as 1200 or 2.5, or numbers with coins: {ids}"));
        number::doubt(text)
            .map_or(unreadable, |doubt| doubt.within("this is not an amount of money"))
            .at(&Place::whole("--purse", text))
    })
}

/// An item as it is typed: `rope`, `torch*6` or `fine short-sword`.
fn line(prices: &Prices, typed: &str) -> Result<(Purchase, Option<StandIn>)> {
    let place = Place::whole("--item", typed);
    let (name, count) = typed.rsplit_once('*').unwrap_or((typed, "1"));
    let count =
        count.trim().parse().ok().filter(|count| (1..=MOST_OF_AN_ITEM).contains(count)).ok_or_else(|| {
            Error::new(format!("a count is a whole number from 1 to {MOST_OF_AN_ITEM}"))
                .advise("write it after the name, as in torch*6")
                .at(&place)
        })?;
    let items = || prices.items.iter();
    let find = |name: &str| {
        let by_name = || items().find(|item| item.names.iter().any(|other| is_called(name, other)));
        items().find(|item| is_called(name, &item.id)).or_else(by_name)
    };
    let folded = names::fold(name);
    let of_quality = || {
        let mut qualities = prices.qualities.iter();
        qualities.find_map(|(id, times)| {
            Some((find(folded.strip_prefix(&names::fold(id))?)?, format!("{id} "), *times))
        })
    };
    let found = find(name).map(|item| (item, String::new(), Some(1.0))).or_else(of_quality);
    let unknown = || names::unknown("item", name.trim(), items().map(|item| item.id.as_str())).at(&place);
    let (item, quality, times) = found.ok_or_else(unknown)?;
    let lot = item.lot.as_ref().map_or_else(String::new, |lot| format!(" ({lot})"));
    let many = if count == 1 { String::new() } else { format!(" × {count}") };
    let line = Purchase {
        name: format!("{quality}{}{lot}{many}", item.id),
        entry: Some((item.kind, item.id.clone())),
        price: item.price.zip(times).map(|(price, times)| price * times * f64::from(count)),
        weight: item.weight.map(|weight| tidy(weight * f64::from(count))),
    };
    Ok((line, item.stand_in.clone()))
}
