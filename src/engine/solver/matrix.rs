//! Zero-sum games in which both sides choose at once.
//!
//! An equilibrium mixes equally many choices of each side, so that the other's are all as good (Shapley and Snow).
//! Such sets are tried from the smallest up, and each mix is judged by what it guarantees in the whole game. So
//! rounding cannot mislead, as it does the simplex method among near ties.

/// Values this close count as equal, and the earlier, plainer choice is taken.
pub(super) const TIE: f64 = 1e-12;

/// A game, with the room to solve it. The first side picks a row and wants the payoff high; the second a column.
#[derive(Default)]
pub(super) struct Matrix {
    /// Row by row.
    pub payoffs: Vec<f64>,
    /// Once solved, the choices that each side takes, in order, with their chances.
    pub mixes: [Vec<(usize, f64)>; 2],
    shape: [usize; 2],
    /// Each side's choices that no other is sure to match.
    useful: [Vec<usize>; 2],
    /// The sets being tried, as places in `useful`.
    sets: [Vec<usize>; 2],
}

impl Matrix {
    /// The game's value.
    pub fn solve(&mut self, shape: [usize; 2]) -> f64 {
        let mut sure = [f64::MIN; 2];
        // One game is usually much like the last, and mixes the same choices.
        if self.shape != shape || !self.try_sets(&mut sure) {
            self.shape = shape;
            self.search(&mut sure);
        }
        sure[0].midpoint(-sure[1])
    }

    /// What `side` gains, which the other loses.
    #[inline]
    fn gain(&self, side: usize, mine: usize, theirs: usize) -> f64 {
        if side == 0 {
            self.payoffs[mine * self.shape[1] + theirs]
        } else {
            -self.payoffs[theirs * self.shape[1] + mine]
        }
    }

    fn find_useful(&mut self) {
        for (useful, count) in self.useful.iter_mut().zip(self.shape) {
            useful.clear();
            useful.extend(0..count);
        }
        while let Some((side, place)) = (0..2).find_map(|side| Some((side, self.needless(side)?))) {
            self.useful[side].remove(place);
        }
    }

    fn needless(&self, side: usize) -> Option<usize> {
        let (mine, theirs) = (&self.useful[side], &self.useful[1 - side]);
        let matches =
            |one, other| theirs.iter().all(|&foe| self.gain(side, one, foe) >= self.gain(side, other, foe));
        mine.iter().rposition(|&other| mine.iter().any(|&one| one != other && matches(one, other)))
    }

    fn search(&mut self, sure: &mut [f64; 2]) {
        self.find_useful();
        for size in 1..=self.useful[0].len().min(self.useful[1].len()) {
            for set in &mut self.sets {
                set.clear();
                set.extend(0..size);
            }
            loop {
                if self.try_sets(sure) {
                    return;
                }
                if !(0..2).any(|side| next_set(&mut self.sets[side], self.useful[side].len())) {
                    break;
                }
            }
        }
    }

    /// Whether each side is now sure of the game's value.
    fn try_sets(&mut self, sure: &mut [f64; 2]) -> bool {
        self.try_mix(0, &mut sure[0]);
        self.try_mix(1, &mut sure[1]);
        sure[0] + sure[1] >= -TIE
    }

    /// Takes the mix of `side`'s set that leaves the other's all as good, if it makes sure of more than `best`.
    #[inline(always)]
    fn try_mix(&mut self, side: usize, best: &mut f64) {
        let size = self.sets[side].len();
        let choice = |side: usize, place: usize| self.useful[side][self.sets[side][place]];
        let gain = |mine, theirs| self.gain(side, choice(side, mine), choice(1 - side, theirs));
        let edge = |mine, theirs| gain(mine, theirs) - gain(mine, 0);
        if size == 2 {
            let mut mix = [(choice(side, 0), edge(1, 1).abs()), (choice(side, 1), edge(0, 1).abs())];
            return self.judge(side, &mut mix, best);
        }
        let mut equations = vec![1.0; size + 1];
        for theirs in 1..size {
            equations.extend((0..size).map(|mine| edge(mine, theirs)).chain([0.0]));
        }
        eliminate(&mut equations, size);
        let mix = (0..size).map(|mine| (choice(side, mine), equations[mine * (size + 1) + size].max(0.0)));
        self.judge(side, &mut Vec::from_iter(mix), best);
    }

    /// `mix` has some choices, with weights that need not sum to 1.
    #[inline(always)]
    fn judge(&mut self, side: usize, mix: &mut [(usize, f64)], best: &mut f64) {
        let total: f64 = mix.iter().map(|&(_, weight)| weight).sum();
        if !total.is_normal() {
            return;
        }
        mix.iter_mut().for_each(|(_, weight)| *weight /= total);
        let mut sure = f64::MAX;
        for theirs in 0..self.shape[1 - side] {
            sure = sure.min(mix.iter().map(|&(mine, chance)| chance * self.gain(side, mine, theirs)).sum());
        }
        if sure > *best {
            *best = sure;
            self.mixes[side].clear();
            self.mixes[side].extend_from_slice(mix);
        }
    }
}

/// Moves on to the next ascending set of numbers under `count`. After the last it goes back to the first, and says no.
fn next_set(set: &mut [usize], count: usize) -> bool {
    let movable = (0..set.len()).rfind(|&place| set[place] + set.len() - place < count);
    let (from, first) = movable.map_or((0, 0), |place| (place, set[place] + 1));
    set[from..].iter_mut().zip(first..).for_each(|(member, number)| *member = number);
    movable.is_some()
}

/// Gauss-Jordan elimination, which leaves the answers in the last column, or no numbers if there are none.
fn eliminate(equations: &mut [f64], size: usize) {
    let width = size + 1;
    for row in 0..size {
        let weight = |other: usize| equations[other * width + row].abs();
        let largest = (row..size).max_by(|&one, &other| weight(one).total_cmp(&weight(other))).unwrap_or(row);
        (0..width).for_each(|column| equations.swap(row * width + column, largest * width + column));
        let pivot = equations[row * width + row];
        equations[row * width..][..width].iter_mut().for_each(|entry| *entry /= pivot);
        for other in (0..size).filter(|&other| other != row) {
            let factor = equations[other * width + row];
            (0..width).for_each(|column| {
                equations[other * width + column] -= factor * equations[row * width + column]
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::engine::random::stream;

    #[test]
    fn weighted_rock_paper_scissors_has_its_known_answer() {
        let mut game =
            Matrix { payoffs: vec![0.0, -1.0, 2.0, 1.0, 0.0, -1.0, -2.0, 1.0, 0.0], ..Matrix::default() };
        assert!(game.solve([3, 3]).abs() < 1e-14);
        for mix in game.mixes {
            assert_eq!(mix.len(), 3);
            assert!(mix.iter().all(|&(choice, chance)| (chance - [0.25, 0.5, 0.25][choice]).abs() < 1e-14));
        }
    }

    #[test]
    fn neither_side_gains_by_straying_even_among_near_ties() {
        let (mut random, mut game) = (stream(5, 0), Matrix::default());
        for _ in 0..3000 {
            let [rows, columns] = [(); 2].map(|()| random.random_range(1..=6));
            let blur = 10_f64.powi(-random.random_range(0..18));
            let payoff = |_| f64::from(random.random_range(0..3)) / 4.0 + blur * random.random::<f64>() / 2.0;
            game.payoffs = (0..rows * columns).map(payoff).collect();
            let value = game.solve([rows, columns]);
            let at = |row: usize, column: usize| game.payoffs[row * columns + column];
            for row in 0..rows {
                let paid: f64 = game.mixes[1].iter().map(|&(column, chance)| at(row, column) * chance).sum();
                assert!(paid < value + 1e-9, "{paid} {value} {:?}", game.payoffs);
            }
            for column in 0..columns {
                let paid: f64 = game.mixes[0].iter().map(|&(row, chance)| at(row, column) * chance).sum();
                assert!(paid > value - 1e-9, "{paid} {value} {:?}", game.payoffs);
            }
        }
    }
}
