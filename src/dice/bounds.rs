//! What a tree can come to at least and at most, without working out its chances. Bounds may be too wide, never too
//! narrow, and are infinite where dice explode.

use super::{
    Expr, Op,
    expr::Label,
    handful::{Dice, Explosion, Kind},
    limits::MOST_DICE,
    query::Query,
    term::Keep,
};

pub(super) type Bounds = [f64; 2];

const ANY: Bounds = [f64::NEG_INFINITY, f64::INFINITY];

fn hull(one: Bounds, other: Bounds) -> Bounds {
    [one[0].min(other[0]), one[1].max(other[1])]
}

fn product(one: Bounds, other: Bounds) -> Bounds {
    let times = |a: f64, b: f64| if a == 0.0 || b == 0.0 { 0.0 } else { a * b };
    let by = |a: f64| hull([times(a, other[0]); 2], [times(a, other[1]); 2]);
    hull(by(one[0]), by(one[1]))
}

/// The dice of a pool.
#[derive(Clone, Copy)]
pub(super) struct PoolBounds {
    pub value: Bounds,
    count: Bounds,
    total: Bounds,
}

#[derive(Default)]
pub(super) struct Bounder {
    named: Vec<(Label, PoolBounds)>,
}

impl Bounder {
    pub fn total<N>(&mut self, expr: &Expr<N>) -> Bounds {
        match expr {
            Expr::Number(number) => [*number as f64; 2],
            Expr::Name(_) => ANY,
            Expr::Binary(op, _) if op.is_condition() => [0.0, 1.0],
            Expr::Binary(op, sides) => arithmetic(*op, self.total(&sides[0]), self.total(&sides[1])),
            Expr::Abs(inner) => {
                let [low, high] = self.total(inner);
                [low.max(-high).max(0.0), high.max(-low)]
            }
            Expr::If(parts) => hull(self.total(&parts[1]), self.total(&parts[2])),
            Expr::Dice(dice) => {
                let kept = self.kept(dice);
                match (&dice.handful.successes, &dice.handful.failures) {
                    (None, _) => kept.total,
                    (_, None) => [0.0, kept.count[1]],
                    _ => [-kept.count[1], kept.count[1]],
                }
            }
            Expr::Let(label, parts) => {
                let pool = self.pool(&parts[0]);
                self.named.push((label.clone(), pool));
                let total = self.total(&parts[1]);
                self.named.pop();
                total
            }
            Expr::Rolled(_) => self.pool(expr).total,
            Expr::Ask(pool, query) => {
                let pool = self.pool(pool);
                match &**query {
                    Query::Highest(nth) | Query::Lowest(nth) => match self.total(nth) {
                        [least, most] if least >= 1.0 && most <= pool.count[0] => pool.value,
                        _ => hull(pool.value, [0.0; 2]),
                    },
                    Query::Symbol(_) => [0.0, f64::INFINITY],
                    _ => [0.0, pool.count[1]],
                }
            }
        }
    }

    fn pool<N>(&mut self, expr: &Expr<N>) -> PoolBounds {
        let one = |value| PoolBounds { value, count: [1.0; 2], total: value };
        match expr {
            Expr::Dice(dice) if dice.handful.successes.is_none() => self.kept(dice),
            Expr::Binary(Op::Add, sides) => {
                let [a, b] = [self.pool(&sides[0]), self.pool(&sides[1])];
                let sum = |a, b| arithmetic(Op::Add, a, b);
                PoolBounds {
                    value: hull(a.value, b.value),
                    count: sum(a.count, b.count),
                    total: sum(a.total, b.total),
                }
            }
            Expr::Rolled(label) => {
                let unknown = PoolBounds { value: ANY, count: [0.0, ANY[1]], total: ANY };
                self.named.iter().rfind(|(each, _)| each == label).map_or(unknown, |named| named.1)
            }
            _ => one(self.total(expr)),
        }
    }

    pub fn kept<N>(&mut self, Dice { kind, handful }: &Dice<Expr<N>>) -> PoolBounds {
        let mut count = self.total(&handful.count).map(|count| count.clamp(0.0, MOST_DICE as f64));
        let mut value = match kind {
            Kind::Listed(members) | Kind::Group(members) => {
                members.iter().map(|member| self.total(member)).reduce(hull).unwrap_or(ANY)
            }
            Kind::Joined(pool) => {
                let pool = self.pool(pool);
                count = pool.count;
                pool.value
            }
            _ => [1.0, self.total(&handful.sides)[1].max(1.0)],
        };
        if let Kind::Group(rolls) = kind {
            count = [rolls.len() as f64; 2];
        }
        match handful.explosion {
            Some(Explosion::Compounds) => value = hull(value, product(value, [1.0, ANY[1]])),
            Some(Explosion::Penetrates) => (value[0], count[1]) = (value[0] - 1.0, ANY[1]),
            Some(Explosion::AddsDie) => count[1] = ANY[1],
            None => {}
        }
        let mut dice = |number| self.total(number).map(|number| number.clamp(0.0, 1e9));
        count = match &handful.keep {
            None => count,
            Some(Keep::Highest { kept, .. } | Keep::Lowest { kept }) => {
                arithmetic(Op::Min, count, dice(kept))
            }
            Some(Keep::AllBut { highest, lowest }) => {
                let dropped = arithmetic(Op::Add, dice(highest), dice(lowest));
                arithmetic(Op::Subtract, count, dropped).map(|count| count.max(0.0))
            }
        };
        PoolBounds { value, count, total: product(value, count) }
    }

    /// The most dice that one roll throws, before any explode.
    pub fn throws<N>(&mut self, expr: &Expr<N>) -> f64 {
        let mut throws = 0.0;
        let Expr::Dice(dice) = expr else {
            expr.each_child(&mut |child| throws += self.throws(child));
            return throws;
        };
        let members = dice.kind.members().iter().map(|member| self.throws(member));
        let each =
            if matches!(dice.kind, Kind::Listed(_)) { members.fold(0.0, f64::max) } else { members.sum() };
        dice.handful.numbers().for_each(|number| throws += self.throws(number));
        throws + self.total(&dice.handful.count)[1].clamp(0.0, MOST_DICE as f64) * each.max(1.0)
    }
}

fn arithmetic(op: Op, a: Bounds, b: Bounds) -> Bounds {
    let size = |bounds: Bounds| bounds[1].max(-bounds[0]);
    match op {
        Op::Add => [a[0] + b[0], a[1] + b[1]],
        Op::Subtract => [a[0] - b[1], a[1] - b[0]],
        Op::Multiply => product(a, b),
        Op::Min => [a[0].min(b[0]), a[1].min(b[1])],
        Op::Max => [a[0].max(b[0]), a[1].max(b[1])],
        Op::Remainder => [(b[0] + 1.0).min(0.0), (b[1] - 1.0).max(0.0)],
        Op::Power if a[0] >= 0.0 => [0.0, libm::pow(a[1], b[1].max(0.0)).max(1.0)],
        Op::Power => ANY,
        _ if b[0] == b[1] && b[0] > 0.0 => a.map(|end| match op {
            Op::CeilDivide => (end / b[0]).ceil(),
            Op::RoundDivide => (end / b[0] + 0.5).floor(),
            _ => (end / b[0]).floor(),
        }),
        _ if a[0] >= 0.0 && b[0] >= 0.0 => [0.0, a[1]],
        _ => [-size(a), size(a)],
    }
}
