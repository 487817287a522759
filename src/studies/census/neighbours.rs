//! The groups round the one in hand. On a young soup each is met by dozens of its neighbours, so it is worked out once.

use super::field::{Field, Group, Position};
use super::identify::Object;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// Of 16 KiB each. With their groups they take some 30 MB.
const MOST_BLOCKS: usize = 1024;

/// A group's place in the list.
pub(super) type Label = u32;

const UNKNOWN: Label = Label::MAX;
const OVERSIZED: Label = Label::MAX - 1;

pub(super) struct Neighbour {
    pub group: Group,
    /// What it is when alone.
    pub objects: Option<Rc<[Object]>>,
}

#[derive(Default)]
pub(super) struct Neighbours {
    pub known: Vec<Neighbour>,
    /// For each block of 64 by 64 positions, the label of each.
    labels: FxHashMap<Position, Box<[Label]>>,
    /// The sets of groups that have been run together, and were no object.
    pub failures: FxHashSet<Vec<Label>>,
}

impl Neighbours {
    /// Labels mean nothing afterwards.
    pub fn forget_if_full(&mut self) {
        if self.labels.len() > MOST_BLOCKS {
            *self = Self::default();
        }
    }

    /// The group at an occupied position, unless it is too large for an object.
    #[inline]
    pub fn label_at(
        &mut self,
        position: Position,
        field: &Field,
        identify: impl FnOnce(&Group) -> Option<Rc<[Object]>>,
    ) -> Option<Label> {
        let mut label = *self.slot(position);
        if label == UNKNOWN {
            label = self.add(position, field, identify);
        }
        (label != OVERSIZED).then_some(label)
    }

    fn add(
        &mut self,
        position: Position,
        field: &Field,
        identify: impl FnOnce(&Group) -> Option<Rc<[Object]>>,
    ) -> Label {
        match field.group_at(position) {
            Ok(group) => {
                let label = self.known.len() as Label;
                group.positions().for_each(|position| *self.slot(position) = label);
                self.known.push(Neighbour { objects: identify(&group), group });
                label
            }
            Err(positions) => {
                positions.into_iter().for_each(|position| *self.slot(position) = OVERSIZED);
                OVERSIZED
            }
        }
    }

    #[inline]
    fn slot(&mut self, (x, y): Position) -> &mut Label {
        let block = self.labels.entry((x >> 6, y >> 6)).or_insert_with(|| vec![UNKNOWN; 64 * 64].into());
        &mut block[(64 * (y & 63) + (x & 63)) as usize]
    }
}
