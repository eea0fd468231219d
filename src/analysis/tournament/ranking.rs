//! What a table of scores says about the field as a whole.

use std::collections::VecDeque;

/// A sure win counts as this much short of sure, so that the unbeaten have a place on the scale.
const DOUBT: f64 = 1e-4;

/// The Bradley–Terry strengths that fit the scores best, in log odds about a mean of zero. They are found by
/// Newman's iteration (2023).
pub(super) fn strengths(count: usize, score: impl Fn(usize, usize) -> f64) -> Vec<f64> {
    let row = |one| Vec::from_iter((0..count).map(|other| DOUBT + (1.0 - 2.0 * DOUBT) * score(one, other)));
    let scores = Vec::from_iter((0..count).map(row));
    let mut odds = vec![1.0; count];
    for _ in 0..20_000 {
        let mut moved = 0_f64;
        for one in 0..count {
            let (mut won, mut lost) = (0.0, 0.0);
            for other in (0..count).filter(|&other| other != one) {
                let both = odds[one] + odds[other];
                won += scores[one][other] * odds[other] / both;
                lost += (1.0 - scores[one][other]) / both;
            }
            moved = moved.max((won / lost / odds[one] - 1.0).abs());
            odds[one] = won / lost;
        }
        if moved < 1e-12 {
            break;
        }
    }
    let mean = odds.iter().map(|&odds| libm::log(odds)).sum::<f64>() / count as f64;
    odds.iter().map(|&odds| libm::log(odds) - mean).collect()
}

/// Every ring of three in which each beats the next. Where ties leave none of three, the shortest longer ring.
pub(super) fn cycles(beats: &[Vec<bool>]) -> impl Iterator<Item = Vec<usize>> {
    let count = beats.len();
    let pairs =
        (0..count).flat_map(move |a| (a + 1..count).filter(move |&b| beats[a][b]).map(move |b| (a, b)));
    let thirds = move |(a, b): (usize, usize)| {
        (a + 1..count).filter(move |&c| beats[b][c] && beats[c][a]).map(move |c| vec![a, b, c])
    };
    let mut threes = pairs.flat_map(thirds).peekable();
    let starts = 0..if threes.peek().is_none() { count } else { 0 };
    threes.chain(starts.filter_map(|start| shortest_ring(beats, start)).min_by_key(Vec::len))
}

fn shortest_ring(beats: &[Vec<bool>], start: usize) -> Option<Vec<usize>> {
    let mut beaten_by = vec![None; beats.len()];
    let mut waiting = VecDeque::from([start]);
    while let Some(one) = waiting.pop_front() {
        if beats[one][start] {
            let mut ring = Vec::from_iter(std::iter::successors(Some(one), |&each| beaten_by[each]));
            ring.reverse();
            return Some(ring);
        }
        for other in 0..beats.len() {
            if beats[one][other] && beaten_by[other].is_none() {
                beaten_by[other] = Some(one);
                waiting.push_back(other);
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chance(lead: f64) -> f64 {
        1.0 / (1.0 + libm::exp(-lead))
    }

    #[test]
    fn the_strengths_behind_a_table_are_recovered() {
        let hidden = [1.5, -0.25, 0.0, -2.0, 0.75];
        let found = strengths(5, |one, other| chance(hidden[one] - hidden[other]));
        assert!(found.iter().zip(hidden).all(|(found, hidden)| (found - hidden).abs() < 0.003), "{found:?}");
    }

    #[test]
    fn each_is_expected_to_score_what_it_scored_even_in_a_pecking_order() {
        for count in [2, 7, 40] {
            let found = strengths(count, |one, other| f64::from(one > other));
            for one in 0..count {
                let expected: f64 = (0..count).map(|other| chance(found[one] - found[other])).sum();
                assert!((expected - 0.5 - one as f64).abs() < 2.0 * DOUBT * count as f64, "{found:?}");
            }
        }
    }

    #[test]
    fn rings_are_found_of_three_or_failing_that_of_more() {
        let rings = |wins: &[(usize, usize)]| {
            let beats = Vec::from_iter((0..4).map(|a| (0..4).map(|b| wins.contains(&(a, b))).collect()));
            Vec::from_iter(cycles(&beats))
        };
        assert_eq!(rings(&[(0, 2), (2, 1), (1, 0), (3, 0), (3, 1), (3, 2)]), [[0, 2, 1]]);
        assert_eq!(rings(&[(0, 1), (1, 2), (2, 3), (3, 0)]), [[0, 1, 2, 3]]);
        assert!(rings(&[(0, 1), (1, 2), (0, 2)]).is_empty());
    }
}
