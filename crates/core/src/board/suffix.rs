//! Golly's suffixes, which name a bounded grid after a rule: `B3/S23:T100,80`.

use super::{Axis, Edges, Grid, Shape, Size};
use crate::error::{Error, Result, quoted};
use crate::rule::Rule;
use std::fmt;
use std::str::FromStr;

/// The length of the patch that a soup fills in a tube.
const TUBE_PATCH: u64 = 4096;

/// A rule, with the board that its suffix names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GridRule {
    pub rule: Rule,
    pub grid: Option<Grid>,
}

/// One side in a suffix, such as `30*+1`.
#[derive(Clone, Copy, Default)]
struct Side {
    length: u64,
    is_twisted: bool,
    shift: i64,
}

impl Side {
    fn parse(text: &str) -> Option<Self> {
        let (length, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let (length, is_twisted) = length.strip_suffix('*').map_or((length, false), |length| (length, true));
        let length = if length.is_empty() { 0 } else { length.parse().ok()? };
        Some(Self { length, is_twisted, shift: if shift.is_empty() { 0 } else { shift.parse().ok()? } })
    }
}

impl Grid {
    /// Reads what follows the colon of a rule. `None` is the plane.
    pub fn from_suffix(suffix: &str) -> Result<Option<Self>> {
        let refuse = |cause: &str| Error::invalid(format!("grid {} {cause}", quoted(suffix.trim())));
        let unknown = || refuse("is not one of Golly's: write P, T, K, C or S and then its sides, as in :T100,80");
        let text = suffix.replace(char::is_whitespace, "").to_ascii_uppercase();
        let Some(letter) = text.chars().next() else { return Ok(None) };
        let sides = text.strip_prefix(['P', 'T', 'K', 'C', 'S']).ok_or_else(unknown)?;
        let (x, y) = sides.split_once(',').unwrap_or((sides, ""));
        let x = Side::parse(x).ok_or_else(unknown)?;
        let y = if y.is_empty() {
            Side { length: x.length, ..Side::default() }
        } else {
            Side::parse(y).ok_or_else(unknown)?
        };
        let (axis, shift) = if y.shift == 0 { (Axis::X, x.shift) } else { (Axis::Y, y.shift) };
        let twisted_axis = if x.is_twisted { Axis::X } else { Axis::Y };
        let shape = match letter {
            _ if x.shift != 0 && y.shift != 0 => {
                return Err(refuse("has a shift on both sides, but only one can have it"));
            }
            'K' if x.is_twisted && y.is_twisted => {
                return Err(refuse("is twisted both ways: that is a cross-surface, :C"));
            }
            'K' if shift != 0 && axis != twisted_axis => {
                return Err(refuse("has its shift on the side with no twist (*)"));
            }
            'P' | 'T' | 'C' | 'S' if x.is_twisted || y.is_twisted => {
                return Err(refuse("has a twist (*), which only :K can have"));
            }
            'P' | 'C' | 'S' if shift != 0 => return Err(refuse("has a shift, which only :T and :K can have")),
            'P' | 'T' if shift == 0 => match (x.length, y.length) {
                (0, 0) => return Ok(None),
                (0, _) => Shape::Tube(Axis::X),
                (_, 0) => Shape::Tube(Axis::Y),
                _ => Shape::Plain,
            },
            _ if x.length == 0 || y.length == 0 => {
                return Err(refuse("has an infinite side, which only :P and :T with no shift can have"));
            }
            'S' if x.length != y.length => return Err(refuse("is a sphere, which must be square")),
            'T' => Shape::Shifted(axis, shift),
            'K' => Shape::Klein(twisted_axis, shift),
            'C' => Shape::CrossSurface,
            _ => Shape::Sphere,
        };
        let [width, height] = [x, y].map(|side| if side.length == 0 { TUBE_PATCH } else { side.length });
        let edges = if letter == 'P' { Edges::Dead } else { Edges::Wrap };
        Ok(Some(Self { shape, ..Self::new(Size::new(width, height)?, edges) }.reduced()))
    }

    /// With its colon, or empty for the plane.
    pub fn suffix(self) -> String {
        let (width, height) = (self.size.width(), self.size.height());
        let marked = |letter: char, axis: Axis, mark: &str| match axis {
            Axis::X => format!(":{letter}{width}{mark},{height}"),
            Axis::Y => format!(":{letter}{width},{height}{mark}"),
        };
        let letter = if self.edges == Edges::Dead { 'P' } else { 'T' };
        match self.shape {
            _ if self.is_plane() => String::new(),
            Shape::Plain => format!(":{letter}{width},{height}"),
            Shape::Tube(Axis::X) => format!(":{letter}0,{height}"),
            Shape::Tube(Axis::Y) => format!(":{letter}{width},0"),
            Shape::Shifted(axis, shift) => marked('T', axis, &format!("{shift:+}")),
            Shape::Klein(axis, shift) => marked('K', axis, if shift == 0 { "*" } else { "*+1" }),
            Shape::CrossSurface => format!(":C{width},{height}"),
            Shape::Sphere => format!(":S{width}"),
        }
    }
}

impl From<Rule> for GridRule {
    fn from(rule: Rule) -> Self {
        Self { rule, grid: None }
    }
}

impl FromStr for GridRule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (rule, suffix) = text.split_once(':').unwrap_or((text, ""));
        Ok(Self { rule: rule.parse()?, grid: Grid::from_suffix(suffix)? })
    }
}

impl fmt::Display for GridRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.rule, self.grid.map(Grid::suffix).unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suffixes_print_as_in_golly() {
        for (text, canonical) in [
            ("t20", ":T20,20"),
            ("P7,9", ":P7,9"),
            ("T0,0", ""),
            ("T,30", ":T0,30"),
            ("p5,0", ":P5,0"),
            ("T30-35,20", ":T30-5,20"),
            ("T30,20+20", ":T30,20"),
            ("K30,20", ":K30,20*"),
            ("K30*+3,20", ":K30*+1,20"),
            ("K31*+1,20", ":K31*,20"),
            ("C9", ":C9,9"),
            ("S9", ":S9"),
        ] {
            assert_eq!(Grid::from_suffix(text).unwrap().map(Grid::suffix).unwrap_or_default(), canonical);
        }
    }

    #[test]
    fn impossible_grids_name_their_cause() {
        for (text, cause) in [
            ("T30+1,20+1", "both sides"),
            ("K30*,20*", "cross-surface"),
            ("K30+1,20", "no twist"),
            ("T30*,20", "only :K"),
            ("P30+1,20", "only :T and :K"),
            ("T0,20+1", "infinite side"),
            ("S9,8", "square"),
            ("X9", "not one of Golly's"),
            ("T9,9,9", "not one of Golly's"),
            ("T2000000000,9", "out of range"),
        ] {
            let message = Grid::from_suffix(text).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
