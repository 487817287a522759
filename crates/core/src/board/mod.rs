//! What the layers exchange: places, packed cells, soups, counts and frames.
//!
//! Coordinates are Golly's: y grows downwards, and a bounded board is centred on the origin.
//!
//! Cells are kept as bit planes. Plane 0 says whether a cell is occupied, that is, not in state 0. The upper planes
//! hold the bits of its state less one. Planes that are left out are empty. Only the rule knows what a state means.

mod bitmap;
mod caption;
mod cells;
mod chance;
mod content;
mod copy;
mod frame;
mod grid;
mod hints;
mod soup;
mod square;
mod states;
mod suffix;
mod summary;
mod survey;
mod threefry;
mod topology;
mod tree;

pub use crate::rect::Rect;
pub use bitmap::{Bitmap, bit_range, set_bits, word_at};
pub use caption::Caption;
pub use cells::{Cells, Run, state_of};
pub use chance::Chance;
pub use content::{Content, Stored};
pub use copy::BoardCopy;
pub use frame::{AGE_PLANES, Frame, OLDEST, Shading, Tally, View};
pub use grid::{Axis, Grid, Shape};
pub use hints::{prefer_large_pages, prefetch};
pub use soup::Soup;
pub use square::{EMPTY, Id, LEAF_LEVEL, Leaf, Rows};
pub use states::{append_states, gather, planes_of_states, spread};
pub use suffix::GridRule;
pub use summary::{Bounds, Measures, Summary};
pub use survey::Survey;
pub use topology::{Edges, Size};
pub use tree::{Extent, Future, Nodes, SharedStore, Sharer, Store, Tree};
