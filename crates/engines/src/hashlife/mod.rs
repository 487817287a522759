//! HashLife (Gosper, 1984): the future of a square's middle depends on that square alone, so it is
//! worked out once for each distinct square, from the futures of squares half as wide.
//!
//! A step can be paused at any node, for a deadline or for lack of memory. Taking it up again costs
//! little, since the remembered futures lead straight back to where it stopped. `step` has the recursion, and says
//! how threads share it.

mod block;
mod states;
mod step;
mod team;
#[cfg(test)]
mod tests;

use super::cpu::CpuConfig;
use super::world::SLICE;
use step::{Order, Outcome};
use team::Team;
use teem_core::board::{Bitmap, EMPTY, Id, LEAF_LEVEL, Leaf, Rows, Store, Tree};
use teem_core::error::{Error, Remedy, Result};
use teem_core::numbers::in_units;
use teem_core::platform::Instant;
use teem_core::platform::memory::{SMALL_BYTES, room_to_grow};
use teem_core::rule::{Rule, Transition};

pub struct HashLife {
    pub tree: Tree,
    team: Team,
    /// Whether the cells are those of an odd generation.
    pub odd: bool,
    pub most_bytes: u64,
    /// The part of that which a packed board is using.
    pub lent_bytes: u64,
    /// A second root and its level, where a later generation is built up while the tree keeps its cells.
    draft: (Id, u32),
    /// How often garbage has been collected for the step that is under way.
    collections: u32,
    /// The size at which the system is next asked how much room it has.
    checked_up_to: u64,
    /// The size that it then had room for.
    room_in_the_system: u64,
}

/// A step that needs more collections than this keeps losing the futures that it needs, and may never end.
const MOST_COLLECTIONS: u32 = 64;

impl HashLife {
    pub fn new(tree: Tree, rule: &Rule, cpu: CpuConfig, most_bytes: u64) -> Self {
        Self {
            tree,
            team: Team::new(cpu, rule, most_bytes),
            odd: false,
            most_bytes: most_bytes.min(Store::MOST_BYTES),
            lent_bytes: 0,
            draft: (EMPTY, 0),
            collections: 0,
            checked_up_to: SMALL_BYTES,
            room_in_the_system: u64::MAX,
        }
    }

    /// A node's future reaches half way to its middle, which is right only if cells see no further than their block.
    pub fn can_run(rule: &Rule) -> bool {
        !matches!(rule.transition(), Transition::Count(_))
    }

    /// Those that a large step is shared among.
    pub fn threads(&self) -> usize {
        self.team.threads()
    }

    pub fn set_rule(&mut self, rule: &Rule) {
        self.team.set_rule(rule);
        self.tree.store.forget_futures();
    }

    fn allowed_bytes(&self) -> u64 {
        self.most_bytes.saturating_sub(self.lent_bytes + self.team.own_bytes()).min(self.room_in_the_system)
    }

    /// There may be less room than there was at the start, as when a graphics driver has been loaded since.
    fn follow_the_system(&mut self) {
        let used = self.tree.store.size_in_bytes();
        if used >= self.checked_up_to {
            self.checked_up_to = used + used / 4;
            self.room_in_the_system = used + room_to_grow(used) / 8 * 7;
        }
    }

    pub fn bytes_left(&self) -> u64 {
        self.allowed_bytes().saturating_sub(self.tree.store.size_in_bytes())
    }

    /// Drops the nodes that edits and other engines leave behind, if there are more than `tolerated` bytes in all.
    pub fn tidy(&mut self, tolerated: u64) -> Result<()> {
        self.follow_the_system();
        if self.tree.store.size_in_bytes() > tolerated.min(self.allowed_bytes()) {
            self.make_room(Vec::new())
        } else {
            Ok(())
        }
    }

    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.advance_while(generations, &mut || true).map(drop)
    }

    /// Says whether it got there. `go_on` is asked every moment, and can stop it short.
    pub fn advance_while(&mut self, generations: u64, go_on: &mut dyn FnMut() -> bool) -> Result<bool> {
        for exponent in (0..u64::BITS).filter(|bit| generations >> bit & 1 == 1) {
            while !self.step(exponent, Some(Instant::now() + SLICE))? {
                if !go_on() {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Replaces the cells in the rectangle of some bit planes. It fails once they have outgrown the memory.
    pub fn write(&mut self, planes: &[Bitmap]) -> Result<()> {
        self.tree.write(planes);
        self.tidy(u64::MAX)
    }

    /// Makes the draft a copy of the cells, which costs nothing.
    pub fn start_draft(&mut self) {
        self.draft = (self.tree.root, self.tree.level);
    }

    /// Runs `work` with the draft in place of the cells.
    pub fn on_draft<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.swap_draft();
        let result = work(self);
        self.swap_draft();
        result
    }

    /// How many blocks of 64 by 64 cells differ between the draft and the tree.
    pub fn blocks_changed_in_draft(&mut self) -> u64 {
        fn count(store: &Store, one: Id, other: Id, level: u32) -> u64 {
            if one == other || level == LEAF_LEVEL + 1 {
                return u64::from(one != other);
            }
            store
                .children(one)
                .into_iter()
                .zip(store.children(other))
                .map(|(one, other)| count(store, one, other, level - 1))
                .sum()
        }
        let level = self.tree.level.max(self.draft.1);
        self.tree.grow_to(level);
        self.on_draft(|hashlife| hashlife.tree.grow_to(level));
        count(&self.tree.store, self.tree.root, self.draft.0, level)
    }

    /// Makes the draft the cells.
    pub fn accept_draft(&mut self) {
        self.swap_draft();
        self.drop_draft();
    }

    pub fn drop_draft(&mut self) {
        self.draft = (EMPTY, 0);
    }

    fn swap_draft(&mut self) {
        std::mem::swap(&mut self.draft.0, &mut self.tree.root);
        std::mem::swap(&mut self.draft.1, &mut self.tree.level);
    }

    /// Advances by 2^`exponent` generations and returns `true`, or returns `false` at the deadline with the cells unchanged.
    pub fn step(&mut self, exponent: u32, deadline: Option<Instant>) -> Result<bool> {
        loop {
            self.follow_the_system();
            // The cells must lie within the middle quarter, so that nothing can leave the middle half.
            self.tree.shrink();
            self.tree.grow_to((self.tree.level + 2).max(exponent + 3));
            let level = self.tree.level;
            let order = Order {
                root: self.tree.root,
                level,
                exponent,
                odd: self.odd && self.team.alternates(),
                deadline,
                most_bytes: self.allowed_bytes().min(self.checked_up_to),
                most_nodes: u64::MAX,
            };
            let Outcome { future, in_use, .. } = self.team.work(&mut self.tree.store, order);
            if let Ok(future) = future {
                self.tree.root = future;
                self.tree.level = level - 1;
                self.odd ^= exponent == 0;
                self.collections = 0;
                return Ok(true);
            }
            if self.bytes_left() == 0 {
                self.collections += 1;
                let made_room =
                    if self.collections > MOST_COLLECTIONS { Err(self.outgrown()) } else { self.make_room(in_use) };
                made_room.inspect_err(|_| self.collections = 0)?;
            }
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Ok(false);
            }
        }
    }

    /// Keeps the nodes that a paused step is using, so that it always gets further.
    fn make_room(&mut self, mut roots: Vec<Id>) -> Result<()> {
        roots.extend([self.draft.0, self.tree.root]);
        for (keep_futures, eighths) in [(true, 4), (false, 7)] {
            self.tree.store.collect_garbage(&mut roots, keep_futures);
            // The lists have shrunk, and will ask for their memory again.
            self.checked_up_to = SMALL_BYTES;
            self.follow_the_system();
            self.draft.0 = roots[roots.len() - 2];
            self.tree.root = roots[roots.len() - 1];
            if self.tree.store.size_in_bytes() <= self.allowed_bytes() / 8 * eighths {
                return Ok(());
            }
        }
        Err(self.outgrown())
    }

    fn outgrown(&self) -> Error {
        let allowed = in_units(self.most_bytes.min(self.room_in_the_system));
        Error::memory(format!("the pattern has outgrown {allowed} of memory")).with(Remedy::MoreMemory)
    }
}

/// Steps the blocks of any rule but Life.
trait Planes: Send {
    /// The middle of each plane of a block. Those that are left out of `block` are empty.
    fn step(&mut self, block: &mut dyn Iterator<Item = Rows>, generations: u32, odd: bool) -> &[Leaf];
}
