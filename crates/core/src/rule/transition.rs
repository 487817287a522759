//! What a generation does, apart from any notation. Many families share one kind of transition.

use super::{Block, StateTree, WeightedCount};

/// An engine learns each kind once, and then runs every family that has it.
#[derive(Clone, Copy, Debug)]
pub enum Transition<'a> {
    Block(&'a Block),
    Count(&'a WeightedCount),
    States(&'a StateTree),
}
