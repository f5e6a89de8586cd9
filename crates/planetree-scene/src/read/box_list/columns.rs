//! Which cell of a row holds what.

use super::numbers;
use crate::text::quoted;

const AXES: [char; 3] = ['x', 'y', 'z'];
/// With an axis before or after them, these name a lower and an upper bound.
const SIDES: [&[&str]; 2] = [
    &["min", "minimum", "lo", "low", "lower", "start", "from"],
    &["max", "maximum", "hi", "high", "upper", "end", "to"],
];
/// Headers of the name column, the best first.
const NAMES: [&str; 6] = ["name", "label", "object", "part", "item", "id"];
/// Headers of tables that hold something else than a lower corner and then an upper one.
const OTHER_LAYOUTS: [&str; 18] = [
    "w", "h", "cx", "dx", "sx", "hx", "width", "height", "length", "size", "half", "extent",
    "center", "centre", "radius", "left", "right", "top",
];

/// The positions of a row's cells.
#[derive(Clone, Debug)]
pub(super) struct Columns {
    /// For the lower and the upper corner, the cell of each axis.
    pub bounds: [Vec<usize>; 2],
    pub name: Option<usize>,
    /// The number of cells in a full row.
    pub width: usize,
    /// False if the name column is only inferred, so that a number in it is more likely a mistake.
    pub from_header: bool,
}

/// "min x" and the like.
pub(super) fn bound_name(side: usize, axis: usize) -> String {
    format!("{} {}", SIDES[side][0], AXES[axis])
}

/// Lower case, with no punctuation, unit in brackets, or prefix such as `bbox_`.
fn simplified(header: &str) -> String {
    let header = header.split(['(', '[']).next().unwrap_or(header);
    let letters: String = header.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
    let prefixes = ["aabb", "bbox", "bounds", "box"];
    prefixes.iter().find_map(|prefix| letters.strip_prefix(prefix)).unwrap_or(&letters).to_owned()
}

/// The side and axis that each header names, if it names a bound.
fn named_bounds(headers: &[String]) -> Vec<Option<(usize, usize)>> {
    let headers: Vec<_> = headers.iter().map(|header| simplified(header)).collect();
    // Corners are numbered either 0 and 1, or 1 and 2.
    let corners = if headers.iter().any(|header| header == "x0") { ["0", "1"] } else { ["1", "2"] };
    let bound = |header: &String| {
        AXES.iter().enumerate().find_map(|(axis, &letter)| {
            let words = [header.strip_prefix(letter), header.strip_suffix(letter)];
            let names_side = |side: usize| {
                words.iter().flatten().any(|w| SIDES[side].contains(w) || *w == corners[side])
            };
            (0..2).find(|&side| names_side(side)).map(|side| (side, axis))
        })
    };
    headers.iter().map(bound).collect()
}

/// How many of the cells name a bound.
pub(super) fn count_bound_names(cells: &[String]) -> usize {
    named_bounds(cells).iter().flatten().count()
}

/// Refuses an unknown header that suggests positions and sizes, or names only some bounds.
pub(super) fn check_unknown_header(headers: &[String]) -> Result<(), String> {
    let suspect = headers.iter().zip(named_bounds(headers)).find(|(header, bound)| {
        let header = simplified(header);
        let hints = |word: &&str| header == *word || (word.len() > 3 && header.contains(word));
        bound.is_some() || OTHER_LAYOUTS.iter().any(hints)
    });
    suspect.map_or(Ok(()), |(header, _)| {
        Err(format!(
            "the header has {}, but a box list gives two corners, in columns such as \
             min_x, min_y, min_z, max_x, max_y, max_z",
            quoted(header)
        ))
    })
}

impl Columns {
    pub fn from_header(headers: &[String]) -> Result<Self, String> {
        let named = named_bounds(headers);
        let dimensions = if named.iter().flatten().any(|&(_, axis)| axis == 2) { 3 } else { 2 };
        let find = |side, axis| {
            let mut found = (0..named.len()).filter(|&at| named[at] == Some((side, axis)));
            match (found.next(), found.next()) {
                (Some(at), None) => Ok(at),
                (None, _) => {
                    Err(format!("the header has no column for {}", bound_name(side, axis)))
                }
                _ => Err(format!("the header has two columns for {}", bound_name(side, axis))),
            }
        };
        let corner = |side| (0..dimensions).map(|axis| find(side, axis)).collect::<Result<_, _>>();
        let simple: Vec<_> = headers.iter().map(|header| simplified(header)).collect();
        let name = (NAMES.iter().find_map(|name| simple.iter().position(|header| header == name)))
            .or_else(|| simple.iter().position(|header| header.ends_with("name")));
        Ok(Self { bounds: [corner(0)?, corner(1)?], name, width: headers.len(), from_header: true })
    }

    /// Four or six numbers, the lower corner first, with perhaps a name before or after them.
    pub fn from_first_row(cells: &[String]) -> Result<Self, String> {
        let is_text = |cell: &String| numbers::parse(cell).is_none();
        let start = usize::from(cells.len() % 2 == 1 && is_text(&cells[0]));
        let name_is_last = start == 0 && cells.len() % 2 == 1 && cells.last().is_some_and(is_text);
        let count = cells.len() - start - usize::from(name_is_last);
        if count != 4 && count != 6 {
            return Err(format!(
                "expected 6 numbers (4 in 2D) and perhaps a name, found {} values; put a name \
                 with spaces in quotes, and add a header if there are other columns",
                cells.len()
            ));
        }
        let middle = start + count / 2;
        Ok(Self {
            bounds: [(start..middle).collect(), (middle..start + count).collect()],
            name: Some(if start == 1 { 0 } else { count }),
            width: count + 1,
            from_header: false,
        })
    }

    /// Puts the bounds in the order that they have in `other`, a header with other cells besides.
    pub fn reorder_like(&mut self, other: &Self) {
        let first = self.bounds[0][0];
        let positions = other.bounds.concat();
        let rank = |at: &usize| first + positions.iter().filter(|&before| before < at).count();
        self.bounds = other.bounds.each_ref().map(|corner| corner.iter().map(rank).collect());
    }

    pub fn dimensions(&self) -> usize {
        self.bounds[0].len()
    }

    /// Refuses a row whose cells may have slipped into other columns.
    ///
    /// With `keeps_gaps`, an empty cell keeps its place, so a short row only lacks its last cells.
    pub fn check_width(&self, cells: &[&str], keeps_gaps: bool) -> Result<(), String> {
        let name_is_last = self.name == Some(self.width - 1);
        let required = self.width - usize::from(name_is_last);
        let extra_number = !self.from_header
            && name_is_last
            && cells.get(required).is_some_and(|cell| numbers::parse(cell).is_some());
        let least = if keeps_gaps { 2 } else { required };
        if (least..=self.width).contains(&cells.len()) && !extra_number {
            return Ok(());
        }
        let (model, expected) =
            if self.from_header { ("header", self.width) } else { ("first row", required) };
        Err(format!("expected {expected} values as in the {model}, found {}", cells.len()))
    }
}
