//! Whether upkeep pays for itself.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::fmt;

use serde::Serialize;

use crate::{Edit, Figure, Times};

/// When a tree takes less time in all than its [baseline](crate::Contender::baseline).
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Verdict {
    /// If the queries are boxes.
    pub query: Payoff,
    /// If the queries are rays.
    pub ray: Payoff,
}

/// The mixes of queries and edits in which upkeep saves time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "pays", content = "queries_per_edit", rename_all = "snake_case")]
pub enum Payoff {
    /// Edits or queries are faster, and neither is slower.
    Always,
    /// Edits are slower and queries faster: it pays from this many queries per edit.
    From(f64),
    /// Edits are faster and queries slower: it pays up to this many queries per edit.
    UpTo(f64),
    /// Edits or queries are slower, and neither is faster.
    Never,
    /// Neither differs by more than noise.
    Tie,
}

impl Verdict {
    pub(crate) fn new(edit: Edit, tree: &Times, baseline: &Times) -> Self {
        let extra = tree.of_edit(edit).excess_over(baseline.of_edit(edit));
        Self {
            query: Payoff::new(extra, baseline.query.excess_over(tree.query)),
            ray: Payoff::new(extra, baseline.ray.excess_over(tree.ray)),
        }
    }
}

impl Payoff {
    /// With `q` queries per edit, upkeep gains `q * saved_per_query - extra_per_edit`.
    fn new(extra_per_edit: f64, saved_per_query: f64) -> Self {
        match (extra_per_edit.total_cmp(&0.0), saved_per_query.total_cmp(&0.0)) {
            (Equal, Equal) => Self::Tie,
            (Greater, Greater) => Self::From(extra_per_edit / saved_per_query),
            (Less, Less) => Self::UpTo(extra_per_edit / saved_per_query),
            (Less, _) | (_, Greater) => Self::Always,
            (Greater, _) | (_, Less) => Self::Never,
        }
    }
}

impl fmt::Display for Payoff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Always => f.pad("always"),
            Self::From(queries) => f.pad(&format!("from {}", Figure(queries))),
            Self::UpTo(queries) => f.pad(&format!("up to {}", Figure(queries))),
            Self::Never => f.pad("never"),
            Self::Tie => f.pad("a tie"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Timing;

    #[test]
    fn every_mix_of_gain_and_loss_has_its_word() {
        let words = [-30.0, 0.0, 30.0]
            .map(|extra| [-20.0, 0.0, 20.0].map(|saved| Payoff::new(extra, saved).to_string()));
        let expected = [
            ["up to 1.5", "always", "always"],
            ["never", "a tie", "always"],
            ["never", "never", "from 1.5"],
        ];
        assert_eq!(words, expected);
    }

    #[test]
    fn the_edit_that_shaped_the_tree_is_the_one_weighed() {
        let times = |nanoseconds: [f64; 4]| {
            let [insert, moved, query, ray] = nanoseconds.map(|time| Timing::of(vec![time]));
            Times { insert, moved, query, ray }
        };
        let (tree, baseline) =
            (times([300.0, 90.0, 50.0, 700.0]), times([100.0, 80.0, 150.0, 500.0]));
        let verdict = |edit| Verdict::new(edit, &tree, &baseline);
        assert_eq!(verdict(Edit::Insert), Verdict { query: Payoff::From(2.0), ray: Payoff::Never });
        assert_eq!(verdict(Edit::Move).query, Payoff::From(0.1));
    }
}
