//! A board's shape: its size, and which cells lie across each edge.

use super::{Edges, Rect, Size, Tree};
use crate::error::{Error, Remedy, Result, Setting};
use crate::rule::{Rule, Transition};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    X,
    Y,
}

/// How Golly's other grids differ from a torus or a rectangle with dead edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Plain,
    /// There are no edges along this axis.
    Tube(Axis),
    /// Crossing the bottom or right edge moves a cell so far along this axis.
    Shifted(Axis, i64),
    /// Crossing an edge reverses this axis, and then takes so much off it.
    Klein(Axis, i64),
    CrossSurface,
    Sphere,
}

/// A board. Where it has no edges, its size is that of the patch that a soup fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub size: Size,
    pub edges: Edges,
    pub shape: Shape,
    /// How far below the origin a bounded board is centred. Only a [strip](Grid::strip) is.
    pub(super) descent: i64,
}

impl Grid {
    pub const fn new(size: Size, edges: Edges) -> Self {
        Self { size, edges, shape: Shape::Plain, descent: 0 }
    }

    /// A board like this one that has only some rows, where they lie. It is for an engine, and has no spelling.
    pub fn strip(self, rows: Range<i64>) -> Result<Self> {
        let size = Size::new(self.size.width(), (rows.end - rows.start) as u64)?;
        Ok(Self { size, descent: rows.start - size.centred().top, ..self })
    }

    pub fn bounds(self) -> Rect {
        let patch = self.size.centred();
        let plane = Rect::PLANE;
        match self.shape {
            Shape::Tube(Axis::X) => Rect::spanning(plane.columns(), patch.rows()),
            Shape::Tube(Axis::Y) => Rect::spanning(patch.columns(), plane.rows()),
            _ if self.is_plane() => plane,
            _ => patch.moved(0, self.descent),
        }
    }

    /// The same kind of board in another size, as far as that kind can have it.
    pub fn resized(self, size: Size) -> Self {
        let shape = match self.shape {
            Shape::Sphere if size.width() != size.height() => Shape::Plain,
            shape => shape,
        };
        Self { size, shape, ..self }.reduced()
    }

    /// Brings a shift within its side, as Golly does.
    pub(super) fn reduced(self) -> Self {
        let side = |axis| (if axis == Axis::X { self.size.width() } else { self.size.height() }) as i64;
        let shape = match self.shape {
            Shape::Shifted(axis, shift) if shift % side(axis) == 0 => Shape::Plain,
            Shape::Shifted(axis, shift) => Shape::Shifted(axis, shift % side(axis)),
            Shape::Klein(axis, shift) => Shape::Klein(axis, i64::from(shift % side(axis) != 0 && side(axis) % 2 == 0)),
            shape => shape,
        };
        Self { shape, ..self }
    }

    /// Fails if the rule cannot run on it.
    pub fn check_suits(self, rule: &Rule) -> Result<()> {
        let least = 2 * u64::from(rule.range());
        let error = match rule.transition() {
            Transition::States(tree) if tree.fills_empty_space() && self.is_endless() => {
                Error::invalid(format!("{rule} makes cells in empty space, and so needs a board with edges all round"))
                    .with(Remedy::Change(Setting::Edges))
            }
            Transition::Count(_) if self.shape != Shape::Plain => Error::invalid(format!(
                "{rule} cannot run on {}: Larger than Life has only the plane, and :T and :P with two sides and no shift",
                self.suffix()
            )),
            Transition::Count(_) if !self.is_plane() && self.size.width().min(self.size.height()) < least => {
                Error::invalid(format!("a {} board is too small for {rule}: a side must be twice its range", self.size))
                    .with(Remedy::BoardOfAtLeast(format!("{least}x{least}")))
            }
            _ => return Ok(()),
        };
        Err(error)
    }

    /// So many generations in words: as cell updates, where a generation has a fixed number of them.
    pub fn describe_rate(self, generations: f64) -> String {
        let (count, unit) =
            if self.is_endless() { (1.0, "generations") } else { (self.bounds().area() as f64, "cell updates") };
        format!("{} {unit}", crate::numbers::in_words(generations * count))
    }

    /// Its width and height, in words.
    pub fn sides(self) -> String {
        match self.shape {
            Shape::Tube(Axis::X) => format!("{}-high", self.size.height()),
            Shape::Tube(Axis::Y) => format!("{}-wide", self.size.width()),
            _ => self.size.to_string(),
        }
    }

    pub fn is_plane(self) -> bool {
        self.edges == Edges::Infinite
    }

    /// Whether it is the plane or a tube, whose cells are kept in a tree.
    pub fn is_endless(self) -> bool {
        self.is_plane() || matches!(self.shape, Shape::Tube(_))
    }

    /// Whether it has no end along x, and along y.
    pub fn endless_axes(self) -> [bool; 2] {
        [Axis::X, Axis::Y].map(|axis| self.is_plane() || self.shape == Shape::Tube(axis))
    }

    /// The part of a rectangle that lies along the endless axes, with the whole of the others.
    pub fn across(self, rect: Rect) -> Rect {
        let [along_x, along_y] = self.endless_axes().map(|is_endless| if is_endless { rect } else { self.bounds() });
        Rect::spanning(along_x.columns(), along_y.rows())
    }

    /// Whether it is endless, and all of a tree's cells lie on it.
    pub fn holds(self, tree: &Tree) -> bool {
        self.is_endless() && tree.extent().is_none_or(|extent| self.bounds().encloses(extent.clamped()))
    }

    /// Whether its edges are joined in some other way than a torus's.
    pub fn is_twisted(self) -> bool {
        !matches!(self.shape, Shape::Plain | Shape::Tube(_))
    }

    /// For a position just beyond a joined edge, the place in the board's outline of the cell that stands there.
    pub fn outline_index_beyond(self, x: i64, y: i64) -> usize {
        let (x, y) = self.cell_at(x, y).expect("the edges are joined");
        self.bounds().outline_index(x, y)
    }

    /// The cell that stands at a position on a bounded board or next to it, unless that is always dead.
    pub fn cell_at(self, x: i64, y: i64) -> Option<(i64, i64)> {
        let bounds = self.bounds();
        if bounds.contains(x, y) {
            return Some((x, y));
        } else if self.edges != Edges::Wrap {
            return None;
        }
        let x = x - bounds.left;
        let y = y - bounds.top;
        let width = bounds.width();
        let height = bounds.height();
        let east = x.div_euclid(width);
        let south = y.div_euclid(height);
        let (x, y) = match self.shape {
            Shape::Shifted(Axis::X, shift) => (x + south * shift, y),
            Shape::Shifted(Axis::Y, shift) => (x, y + east * shift),
            Shape::Klein(Axis::X, shift) if south != 0 => (-1 - shift - x, y),
            Shape::Klein(Axis::Y, shift) if east != 0 => (x, -1 - shift - y),
            Shape::CrossSurface | Shape::Sphere if east != 0 && south != 0 => (x - east, y - south),
            Shape::CrossSurface if south != 0 => (-1 - x, y),
            Shape::CrossSurface => (x, -1 - y),
            Shape::Sphere => (y - south, x - east),
            _ => (x, y),
        };
        Some((bounds.left + x.rem_euclid(width), bounds.top + y.rem_euclid(height)))
    }
}
