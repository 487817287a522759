//! Every board that the user has seen, as a recipe rather than a copy.
//!
//! Life is deterministic, so a starting board and the edits since, each at its generation, fix any
//! later board. Undo, step back and reset replay that recipe, and work on a board of any size.
//! Keyframes and patches only make them quicker.

use super::change::Change;
use crate::simulation::Snapshot;
use num_bigint::BigUint;
use std::collections::{HashSet, VecDeque};
use std::sync::{Arc, Weak};
use teem_core::board::{Cells, OLDEST, Rect};

/// The bytes that edits may take, and that keyframes may take besides.
const USUAL_BUDGET: usize = 256 << 20;

/// What all the boards that come from one start share. The window keeps a view and a plot for each.
pub struct Run {
    /// That of its file or pattern.
    pub title: Option<String>,
    /// Where its cells began, if it began as a pattern.
    pub cells: Option<Rect>,
}

#[derive(Clone)]
pub struct Start {
    pub snapshot: Snapshot,
    pub run: Arc<Run>,
    /// What the board has lost on its way into the window.
    pub warning: Option<String>,
}

impl Start {
    pub fn new(mut snapshot: Snapshot, title: Option<String>) -> Self {
        let warning = snapshot.facts.chance.take().map(|chance| {
            format!("This checkpoint has {chance}. The window leaves that out, and goes on by the rule alone.")
        });
        Self { run: Arc::new(Run { title, cells: snapshot.content.pattern_bounds() }), snapshot, warning }
    }
}

impl From<Snapshot> for Start {
    fn from(snapshot: Snapshot) -> Self {
        Self::new(snapshot, None)
    }
}

/// A board: what was last done to it, and how far it has run since.
#[derive(Clone)]
pub struct Moment {
    pub origin: Arc<Origin>,
    pub generation: BigUint,
}

/// Tells a moment again, without keeping its history in memory.
pub struct Bookmark(Weak<Origin>, BigUint);

impl Bookmark {
    pub fn is_at(&self, moment: &Moment) -> bool {
        self.0.as_ptr() == Arc::as_ptr(&moment.origin) && self.1 == moment.generation
    }
}

pub struct Origin {
    pub cause: Cause,
    pub run: Arc<Run>,
    /// The board that an edit was made on.
    pub before: Option<Moment>,
}

pub enum Cause {
    Start(Snapshot),
    /// Only a small drawing has a patch.
    Edit(Change, Option<Patch>),
}

/// The cells that were in a rectangle before an edit covered it.
pub struct Patch {
    pub rect: Rect,
    pub cells: Cells,
}

/// A copy of the board, from which a replay can begin.
pub struct Keyframe {
    moment: Moment,
    snapshot: Snapshot,
}

impl Drop for Origin {
    /// A long drawing is a long chain, which would overflow the stack if it dropped recursively.
    fn drop(&mut self) {
        let mut next = self.before.take();
        while let Some(mut origin) = next.and_then(|moment| Arc::into_inner(moment.origin)) {
            next = origin.before.take();
        }
    }
}

impl Origin {
    fn size_in_bytes(&self) -> usize {
        let cells = match &self.cause {
            Cause::Start(snapshot) => snapshot.content.size_in_bytes(),
            Cause::Edit(change, patch) => {
                let painted = if let Change::Paint { cells, .. } = change { cells.size_in_bytes() } else { 0 };
                painted + patch.as_ref().map_or(0, |patch| patch.cells.size_in_bytes())
            }
        };
        size_of::<Self>() + cells
    }
}

impl Moment {
    pub fn start(Start { snapshot, run, .. }: Start) -> Self {
        let generation = snapshot.facts.generation.clone();
        Self { origin: Arc::new(Origin { cause: Cause::Start(snapshot), run, before: None }), generation }
    }

    /// This board with a change made to it.
    pub fn edited(&self, change: Change, patch: Option<Patch>) -> Self {
        let origin =
            Origin { cause: Cause::Edit(change, patch), run: self.origin.run.clone(), before: Some(self.clone()) };
        Self { origin: origin.into(), generation: self.generation.clone() }
    }

    pub fn at(&self, generation: BigUint) -> Self {
        Self { origin: self.origin.clone(), generation }
    }

    pub fn bookmark(&self) -> Bookmark {
        Bookmark(Arc::downgrade(&self.origin), self.generation.clone())
    }

    pub fn shares_origin(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.origin, &other.origin)
    }

    pub fn is(&self, other: &Self) -> bool {
        self.shares_origin(other) && self.generation == other.generation
    }

    /// This moment, then the one just before each earlier edit.
    pub fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |moment| moment.origin.before.as_ref())
    }

    /// The generation of the last edit, or of the start.
    pub fn origin_generation(&self) -> &BigUint {
        match (&self.origin.before, &self.origin.cause) {
            (Some(before), _) => &before.generation,
            (None, Cause::Start(snapshot)) => &snapshot.facts.generation,
            (None, Cause::Edit(..)) => unreachable!("every edit has a board before it"),
        }
    }

    pub fn first_generation(&self) -> &BigUint {
        self.lineage().last().expect("a lineage includes its own moment").origin_generation()
    }

    /// The board at another generation of this run, with the edits made by then.
    pub fn in_same_run(&self, generation: &BigUint) -> Option<Self> {
        self.lineage()
            .find(|moment| moment.origin_generation() <= generation)
            .map(|moment| moment.at(generation.clone()))
    }
}

/// How to reach a moment: from a snapshot or else from the present, to each leg's generation in turn.
/// Every leg but the first begins with its edit.
pub struct Route {
    pub snapshot: Option<Snapshot>,
    pub legs: Vec<Moment>,
}

impl Route {
    pub fn to(target: &Moment, present: Option<&Moment>, keyframes: &VecDeque<Keyframe>) -> Self {
        let mut legs = Vec::new();
        for moment in target.lineage() {
            legs.push(moment.clone());
            let leads_here = |known: &Moment| known.shares_origin(moment) && known.generation <= moment.generation;
            // A keyframe has no ages, so it must lie far enough back for them to come right again.
            let is_usable = |keyframe: &&Keyframe| {
                leads_here(&keyframe.moment) && &keyframe.moment.generation + OLDEST <= target.generation
            };
            let keyframe = keyframes.iter().filter(is_usable).max_by_key(|keyframe| &keyframe.moment.generation);
            let present_is_nearest = present.is_some_and(|present| {
                leads_here(present) && keyframe.is_none_or(|keyframe| keyframe.moment.generation <= present.generation)
            });
            let snapshot = if present_is_nearest {
                None
            } else if let Some(keyframe) = keyframe {
                Some(keyframe.snapshot.clone())
            } else if let Cause::Start(snapshot) = &moment.origin.cause {
                Some(snapshot.clone())
            } else {
                continue;
            };
            legs.reverse();
            return Self { snapshot, legs };
        }
        unreachable!("every lineage ends at a start")
    }
}

pub struct History {
    pub present: Moment,
    pub undo: VecDeque<Moment>,
    pub redo: Vec<Moment>,
    pub keyframes: VecDeque<Keyframe>,
    /// In bytes.
    pub budget: usize,
    /// An upper bound on the bytes that edits and starts take.
    estimate: usize,
}

impl History {
    pub fn new(present: Moment, undo: VecDeque<Moment>, redo: Vec<Moment>) -> Self {
        let mut history = Self { present, undo, redo, keyframes: VecDeque::new(), budget: USUAL_BUDGET, estimate: 0 };
        history.recount();
        history
    }

    /// Lets undo come back to the present.
    pub fn mark(&mut self) {
        self.undo.push_back(self.present.clone());
        self.redo.clear();
    }

    pub fn begin(&mut self, start: Start) {
        self.present = Moment::start(start);
        self.estimate += self.present.origin.size_in_bytes();
    }

    pub fn record(&mut self, change: Change, patch: Option<Patch>) {
        self.present = self.present.edited(change, patch);
        self.estimate += self.present.origin.size_in_bytes();
    }

    pub fn add_keyframe(&mut self, snapshot: Snapshot) {
        const MOST_KEYFRAMES: usize = 256;
        self.keyframes.push_back(Keyframe { moment: self.present.clone(), snapshot });
        while self.keyframes.len() > MOST_KEYFRAMES
            || self.keyframes.iter().map(|keyframe| keyframe.snapshot.content.size_in_bytes()).sum::<usize>()
                > self.budget
        {
            self.keyframes.pop_front();
        }
    }

    /// Forgets the oldest undo steps until the rest fit. Returns `false` if the present's own edits do not.
    pub fn trim(&mut self) -> bool {
        // Each round forgets one part in so many.
        const PARTS: usize = 4;
        while self.estimate > self.budget {
            self.recount();
            if self.estimate <= self.budget {
                break;
            }
            if self.undo.is_empty() {
                return false;
            }
            self.undo.drain(..self.undo.len().div_ceil(PARTS));
        }
        true
    }

    /// Makes the estimate exact, and drops the keyframes of boards that can no longer be reached.
    fn recount(&mut self) {
        let mut counted = HashSet::new();
        self.estimate = 0;
        for moment in self.undo.iter().chain(&self.redo).chain([&self.present]) {
            let uncounted = moment.lineage().take_while(|moment| counted.insert(Arc::as_ptr(&moment.origin)));
            self.estimate += uncounted.map(|moment| moment.origin.size_in_bytes()).sum::<usize>();
        }
        self.keyframes.retain(|keyframe| counted.contains(&Arc::as_ptr(&keyframe.moment.origin)));
        // The board that the present began with has to stay, however large.
        self.estimate -= self.present.lineage().last().map_or(0, |start| start.origin.size_in_bytes());
    }

    /// The patches that turn the present into `target`, latest first, if only small drawings lie between them.
    pub fn patches_back_to(&self, target: &Moment) -> Option<Vec<&Patch>> {
        let mut patches = Vec::new();
        for moment in self.present.lineage().take_while(|moment| moment.generation == target.generation) {
            match &moment.origin.cause {
                _ if moment.shares_origin(target) => return Some(patches),
                Cause::Edit(_, Some(patch)) => patches.push(patch),
                _ => break,
            }
        }
        None
    }
}
