//! Going through a field's groups, and putting together those that are pieces of one object.

use super::field::{Field, Group, Position, could_be_an_object};
use super::identify::{Identifier, Object};
use super::neighbours::{Label, Neighbour, Neighbours};
use crate::simulation::Facts;
use std::rc::Rc;
use teem_core::board::{Edges, Grid, Rect};
use teem_engines::isolation::MOST_CELLS;

/// Hears of an object and the corner of its group: with 1 when it is found, and -1 if it turns out to be part of another.
pub(super) type Tally<'a> = &'a mut dyn FnMut(&Object, (i64, i64), i64);

pub(super) struct Scan<'a> {
    field: Field,
    identifier: Identifier,
    neighbours: Neighbours,
    tally: Tally<'a>,
}

impl<'a> Scan<'a> {
    pub fn new(field: Field, facts: &Facts, tally: Tally<'a>) -> Self {
        Self {
            field,
            identifier: Identifier::new(&facts.rule, facts.generation.bit(0)),
            neighbours: Neighbours::default(),
            tally,
        }
    }

    /// Goes through the groups that touch `within`, or all of them, and returns how many are unclassified.
    pub fn take(&mut self, within: Option<Rect>, go_on: &dyn Fn() -> bool) -> Option<u64> {
        let mut restless = Vec::new();
        let mut reaching = Vec::new();
        let mut oversized = 0;
        for rect in within.map_or_else(|| self.field.blocks(), |rect| vec![rect]) {
            go_on().then_some(())?;
            for seed in self.field.occupied_in(rect) {
                if self.field.is_seen(seed) {
                    continue;
                }
                match self.field.group_at(seed).ok().filter(|group| !group.positions().any(|at| self.field.is_seen(at)))
                {
                    Some(group) => {
                        group.positions().for_each(|position| self.field.mark_seen(position));
                        match objects_in(&mut self.identifier, self.field.grid, &group) {
                            Some(objects) => {
                                report(self.tally, &objects, &group, 1);
                                reaching.extend(self.may_meet_another(&group, &objects).then_some(seed));
                            }
                            None => restless.push(seed),
                        }
                    }
                    None => {
                        self.field.mark_group_seen(seed, go_on)?;
                        oversized += 1;
                    }
                }
            }
        }
        for &seed in &restless {
            go_on().then_some(())?;
            self.try_with_neighbours(seed);
        }
        for seed in reaching {
            go_on().then_some(())?;
            self.try_with_those_it_meets(seed);
        }
        Some(oversized + restless.iter().filter(|&&seed| self.field.state(seed) != 0).count() as u64)
    }

    /// If the group at `seed` is a piece of an object, counts that object and takes it off the field.
    fn try_with_neighbours(&mut self, seed: Position) {
        /// How far to look, and whether to take in spaceships, which are mostly just passing.
        const ATTEMPTS: [(i64, bool); 5] = [(4, true), (4, false), (8, false), (16, false), (24, false)];
        if self.field.state(seed) == 0 {
            return;
        }
        self.neighbours.forget_if_full();
        for (reach, with_spaceships) in ATTEMPTS {
            let Some((labels, bounds)) = self.assemble(seed, reach, with_spaceships) else { return };
            if labels.len() == 1 || self.neighbours.failures.contains(&labels) {
                continue;
            }
            let members = labels.iter().map(|&label| &self.neighbours.known[label as usize]);
            let Some(whole) = self.field.joined(members.map(|member| &member.group), bounds) else { return };
            let Some(objects) = objects_in(&mut self.identifier, self.field.grid, &whole) else {
                self.neighbours.failures.insert(labels);
                continue;
            };
            return self.count_as_one(&labels, &whole, &objects);
        }
    }

    /// Counts the `objects` of some groups together in place of their own, and takes the groups off the field.
    fn count_as_one(&mut self, labels: &[Label], whole: &Group, objects: &[Object]) {
        for &label in labels {
            let Neighbour { group, objects } = &self.neighbours.known[label as usize];
            let was_counted = group.positions().all(|position| self.field.is_seen(position));
            if let Some(pieces) = objects.as_ref().filter(|_| was_counted) {
                report(self.tally, pieces, group, -1);
            }
        }
        // Only whole groups go, so what is known of the others still holds.
        whole.positions().for_each(|position| self.field.erase(position));
        report(self.tally, objects, whole, 1);
    }

    /// A quick test, which nearly all groups fail.
    fn may_meet_another(&self, group: &Group, objects: &[Object]) -> bool {
        let outline = outline_of(group, objects).filter(|&outline| outline != group.bounds);
        outline.is_some_and(|outline| self.field.population_in(reach_of(group, outline)) > group.cells.len())
    }

    /// Two oscillators can each last alone, and still change each other's sparks. They are then one object.
    fn try_with_those_it_meets(&mut self, seed: Position) {
        if self.field.state(seed) == 0 {
            return;
        }
        self.neighbours.forget_if_full();
        let Some((labels, bounds)) = self.those_that_meet(seed).filter(|(labels, _)| labels.len() > 1) else { return };
        let members = labels.iter().map(|&label| &self.neighbours.known[label as usize]);
        let apart: usize = members.clone().flat_map(|member| &member.objects).map(|objects| objects.len()).sum();
        let Some(whole) = self.field.joined(members.map(|member| &member.group), bounds) else { return };
        let together = objects_in(&mut self.identifier, self.field.grid, &whole);
        if let Some(objects) = together.filter(|objects| objects.len() < apart) {
            self.count_as_one(&labels, &whole, &objects);
        }
    }

    /// The group at `seed`, those whose outlines share a neighbour with its own, and so on, with their bounds.
    fn those_that_meet(&mut self, seed: Position) -> Option<(Vec<Label>, Rect)> {
        let mut members = vec![self.label_at(seed)?];
        let mut bounds = self.neighbours.known[members[0] as usize].group.bounds;
        let mut searched = 0;
        while let Some(&member) = members.get(searched) {
            let Neighbour { group, objects } = &self.neighbours.known[member as usize];
            let outline = outline_of(group, objects.as_ref()?)?;
            for position in self.field.occupied_in(reach_of(group, outline)) {
                let Some(label) = self.label_at(position).filter(|label| !members.contains(label)) else { continue };
                let Neighbour { group, objects } = &self.neighbours.known[label as usize];
                let other = objects.as_ref().and_then(|objects| outline_of(group, objects));
                if other.is_some_and(|other| other.intersection(outline.grown(2)).is_some()) {
                    bounds = Some(bounds.union(group.bounds)).filter(|&bounds| could_be_an_object(bounds))?;
                    members.push(label);
                }
            }
            searched += 1;
        }
        Some((members, bounds))
    }

    /// The group at `seed`, those within `reach` of it, and so on from each that is no object by itself: their labels
    /// in order, and their bounds. `None` if they are too large for an object.
    fn assemble(&mut self, seed: Position, reach: i64, with_spaceships: bool) -> Option<(Vec<Label>, Rect)> {
        let first = self.label_at(seed)?;
        let first_group = &self.neighbours.known[first as usize].group;
        let mut bounds = first_group.bounds;
        let mut cells = first_group.cells.len();
        let mut members = vec![first];
        let mut met = vec![first];
        let mut unsearched = vec![bounds];
        while let Some(searched) = unsearched.pop() {
            let mut last = (i64::MIN, i64::MIN);
            for position in self.field.occupied_in(searched.grown(reach)) {
                // Cells that share a neighbour are in one group.
                let (x, y) = std::mem::replace(&mut last, position);
                if x.abs_diff(position.0) <= 2 && y.abs_diff(position.1) <= 2 {
                    continue;
                }
                let label = self.label_at(position)?;
                let Err(place) = met.binary_search(&label) else { continue };
                met.insert(place, label);
                let Neighbour { group, objects } = &self.neighbours.known[label as usize];
                cells += group.cells.len();
                (cells <= MOST_CELLS).then_some(())?;
                match objects {
                    None => unsearched.push(group.bounds),
                    Some(objects) if !with_spaceships && objects.iter().any(|object| object.moves) => continue,
                    Some(_) => {}
                }
                bounds = Some(bounds.union(group.bounds)).filter(|&bounds| could_be_an_object(bounds))?;
                members.push(label);
            }
        }
        members.sort_unstable();
        Some((members, bounds))
    }

    fn label_at(&mut self, position: Position) -> Option<Label> {
        self.neighbours
            .label_at(position, &self.field, |group| objects_in(&mut self.identifier, self.field.grid, group))
    }
}

/// Round all the phases of a group's objects, unless one of them moves.
fn outline_of(group: &Group, objects: &[Object]) -> Option<Rect> {
    let (left, top) = group.corner();
    let mut outlines = objects.iter().map(|object| (!object.moves).then(|| object.outline.moved(left, top)));
    outlines.try_fold(group.bounds, |all, outline| Some(all.union(outline?)))
}

/// Where the cells lie of any group that can meet this one, and swells no more than it does.
fn reach_of(Group { bounds, .. }: &Group, outline: Rect) -> Rect {
    let swelling = (bounds.left - outline.left)
        .max(bounds.top - outline.top)
        .max(outline.right - bounds.right)
        .max(outline.bottom - bounds.bottom);
    outline.grown(2 + swelling)
}

fn report(tally: Tally<'_>, objects: &[Object], group: &Group, change: i64) {
    objects.iter().for_each(|object| tally(object, group.corner(), change));
}

/// What a group consists of, if the board leaves that room to go through its phases.
fn objects_in(identifier: &mut Identifier, grid: Grid, group: &Group) -> Option<Rc<[Object]>> {
    let (left, top) = group.corner();
    let has_room = |object: &Object| match grid.edges {
        Edges::Dead => grid.bounds().encloses(object.outline.moved(left, top)),
        Edges::Wrap => {
            object.outline.width() + 2 <= grid.bounds().width() && object.outline.height() + 2 <= grid.bounds().height()
        }
        _ => true,
    };
    identifier.objects_in(&group.cells).filter(|objects| objects.iter().all(has_room))
}
