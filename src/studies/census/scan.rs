//! Going through a field's groups, and putting together those that are pieces of one object.

use super::field::{Field, Group};
use super::identify::{Identifier, Object};
use super::isolation::MOST_CELLS;
use crate::simulation::Facts;
use std::collections::HashSet;
use std::rc::Rc;
use teem_core::board::{Edges, Rect};

/// Hears of an object and the corner of its group: with 1 when it is found, and -1 if it turns out to be part of another.
pub(super) type Tally<'a> = &'a mut dyn FnMut(&Object, (i64, i64), i64);

pub(super) struct Scan<'a> {
    field: Field,
    identifier: Identifier,
    tally: Tally<'a>,
}

impl<'a> Scan<'a> {
    pub fn new(field: Field, facts: &Facts, tally: Tally<'a>) -> Self {
        Self { field, identifier: Identifier::new(&facts.rule, facts.generation.bit(0)), tally }
    }

    /// Goes through the groups that touch `within`, or all of them, and returns how many are unclassified.
    pub fn take(&mut self, within: Option<Rect>, go_on: &dyn Fn() -> bool) -> Option<u64> {
        let mut restless = Vec::new();
        let mut oversized = 0;
        for rect in within.map_or_else(|| self.field.blocks(), |rect| vec![rect]) {
            go_on().then_some(())?;
            for seed in self.field.occupied_in(rect) {
                if self.field.is_seen(seed) {
                    continue;
                }
                match self.field.group_at(seed).filter(|group| !group.positions().any(|at| self.field.is_seen(at))) {
                    Some(group) => {
                        group.positions().for_each(|position| self.field.mark_seen(position));
                        match self.objects_in(&group) {
                            Some(objects) => self.report(&objects, &group, 1),
                            None => restless.push(seed),
                        }
                    }
                    None => {
                        self.field.mark_group_seen(seed);
                        oversized += 1;
                    }
                }
            }
        }
        for &seed in &restless {
            go_on().then_some(())?;
            self.try_with_neighbours(seed);
        }
        Some(oversized + restless.iter().filter(|&&seed| self.field.state(seed) != 0).count() as u64)
    }

    fn report(&mut self, objects: &[Object], group: &Group, change: i64) {
        objects.iter().for_each(|object| (self.tally)(object, group.corner, change));
    }

    /// What a group consists of, if the board leaves that room to go through its phases.
    fn objects_in(&mut self, group: &Group) -> Option<Rc<[Object]>> {
        let grid = self.field.grid;
        let (left, top) = group.corner;
        let has_room = |object: &Object| match grid.edges {
            Edges::Dead => grid.bounds().encloses(object.outline.moved(left, top)),
            Edges::Wrap => {
                object.outline.width() + 2 <= grid.bounds().width()
                    && object.outline.height() + 2 <= grid.bounds().height()
            }
            _ => true,
        };
        self.identifier.objects_in(&group.cells).filter(|objects| objects.iter().all(has_room))
    }

    /// If the group at `seed` is a piece of an object, counts that object and takes it off the field.
    fn try_with_neighbours(&mut self, seed: (i64, i64)) {
        /// How far to look, and whether to take in spaceships, which are mostly just passing.
        const ATTEMPTS: [(i64, bool); 5] = [(4, true), (4, false), (8, false), (16, false), (24, false)];
        if self.field.state(seed) == 0 {
            return;
        }
        for (reach, with_spaceships) in ATTEMPTS {
            let Some(groups) = self.assemble(seed, reach, with_spaceships) else { return };
            let Some(whole) = self.field.joined(&groups) else { return };
            if let Some(objects) = self.objects_in(&whole) {
                for group in &groups {
                    let was_counted = group.positions().all(|position| self.field.is_seen(position));
                    if let Some(pieces) = self.objects_in(group).filter(|_| was_counted) {
                        self.report(&pieces, group, -1);
                    }
                }
                whole.positions().for_each(|position| self.field.erase(position));
                return self.report(&objects, &whole, 1);
            }
        }
    }

    /// The group at `seed`, those within `reach` of it, and so on from each that is no object by itself.
    fn assemble(&mut self, seed: (i64, i64), reach: i64, with_spaceships: bool) -> Option<Vec<Group>> {
        let mut groups = vec![self.field.group_at(seed)?];
        let mut met: HashSet<_> = groups[0].positions().collect();
        let mut unsearched = vec![groups[0].bounds()];
        while let Some(bounds) = unsearched.pop() {
            for position in self.field.occupied_in(bounds.grown(reach)) {
                if !met.contains(&position) {
                    let group = self.field.group_at(position)?;
                    met.extend(group.positions());
                    (met.len() <= MOST_CELLS).then_some(())?;
                    match self.objects_in(&group) {
                        None => unsearched.push(group.bounds()),
                        Some(objects) if !with_spaceships && objects.iter().any(|object| object.moves) => continue,
                        Some(_) => {}
                    }
                    groups.push(group);
                }
            }
        }
        Some(groups)
    }
}
