//! The recursion that works out a node's future, on one thread or as one of many.
//!
//! Every thread starts from the root. A thread claims each large node before it works on it, and puts off those that
//! others have claimed until it has done the rest. It then goes into such a node too, and steals whichever of its parts
//! are still unclaimed. So no thread waits, and the store is all the queue that there is. Only the smallest nodes can be
//! worked out twice, with the same result. Chess programs share a search in this way (Weill's ABDADA, 1996).

use super::block::BlockStepper;
use teem_core::board::{EMPTY, Future, Id, LEAF_LEVEL, Nodes, Sharer, Store, set_bits};
use teem_core::platform::Instant;
use teem_core::platform::threads::let_others_run;

/// A node below this level is not worth a claim.
const LOWEST_CLAIMED_LEVEL: u32 = LEAF_LEVEL + 2;

const NODES_BETWEEN_CLOCKS: u64 = 1024;

/// The recursion has been cut short.
pub(super) struct Paused;

/// What a thread is asked to do.
#[derive(Clone, Copy)]
pub(super) struct Order {
    pub root: Id,
    pub level: u32,
    pub exponent: u32,
    /// Parts of a step last an even number of generations, so all begin with the same parity.
    pub odd: bool,
    /// It pauses at any of these three.
    pub deadline: Option<Instant>,
    pub most_bytes: u64,
    pub most_nodes: u64,
}

pub(super) struct Outcome {
    pub future: Result<Id, Paused>,
    /// The nodes that a paused recursion was using.
    pub in_use: Vec<Id>,
    /// How many futures it worked out.
    pub nodes: u64,
}

/// A store that one thread has to itself, or its way into one that is shared.
pub(super) trait Access: Nodes {
    const IS_SHARED: bool;

    fn has_room(&mut self, most_bytes: u64) -> bool;
    fn claim(&self, id: Id, step: u32) -> bool;
}

impl Access for Store {
    const IS_SHARED: bool = false;

    #[inline(always)]
    fn has_room(&mut self, most_bytes: u64) -> bool {
        self.size_in_bytes() < most_bytes
    }

    fn claim(&self, _: Id, _: u32) -> bool {
        true
    }
}

impl Access for Sharer<'_> {
    const IS_SHARED: bool = true;

    #[inline(always)]
    fn has_room(&mut self, _: u64) -> bool {
        Sharer::has_room(self)
    }

    #[inline(always)]
    fn claim(&self, id: Id, step: u32) -> bool {
        Sharer::claim(self, id, step)
    }
}

/// Threads that go through a node's parts from opposite corners meet the least.
pub(super) fn run(store: &mut impl Access, blocks: &mut BlockStepper, order: Order, goes_backwards: bool) -> Outcome {
    let mut step = Step { store, blocks, order, goes_backwards, nodes: 0, in_use: Vec::new() };
    let future = step.future(order.root, order.level);
    Outcome { future, in_use: step.in_use, nodes: step.nodes }
}

struct Step<'a, A> {
    store: &'a mut A,
    blocks: &'a mut BlockStepper,
    order: Order,
    goes_backwards: bool,
    nodes: u64,
    /// Filled as a paused recursion unwinds.
    in_use: Vec<Id>,
}

impl<A: Access> Step<'_, A> {
    /// The number under which a future is remembered: as far on as the step and the node's size allow.
    #[inline(always)]
    fn step_at(&self, level: u32) -> u32 {
        2 * (self.order.exponent.min(level - 2) + 1) + u32::from(self.order.odd)
    }

    #[inline(always)]
    fn future(&mut self, id: Id, level: u32) -> Result<Id, Paused> {
        let known = self.store.future(id);
        let step = self.step_at(level);
        if known.step == step || id == EMPTY {
            return Ok(known.id);
        }
        let future = self.work_out(id, level)?;
        self.store.set_future(id, Future { id: future, step });
        Ok(future)
    }

    fn must_pause(&mut self) -> bool {
        let Order { deadline, most_bytes, most_nodes, .. } = self.order;
        self.nodes += 1;
        let is_late = || {
            let_others_run();
            self.nodes >= most_nodes || deadline.is_some_and(|deadline| Instant::now() >= deadline)
        };
        (self.nodes.is_multiple_of(NODES_BETWEEN_CLOCKS) && is_late()) || !self.store.has_room(most_bytes)
    }

    fn work_out(&mut self, id: Id, level: u32) -> Result<Id, Paused> {
        if self.must_pause() {
            return Err(Paused);
        }
        let Order { exponent, odd, .. } = self.order;
        if level == LEAF_LEVEL + 1 {
            return Ok(self.blocks.step(self.store, id, 1 << exponent.min(level - 2), odd));
        }

        // Nine overlapping squares of half the width, in reading order.
        let [nw, ne, sw, se] = self.store.children(id);
        let a = self.store.children(nw);
        let b = self.store.children(ne);
        let c = self.store.children(sw);
        let d = self.store.children(se);
        let [north, west, middle, east, south] = self.join_all([
            [a[1], b[0], a[3], b[2]],
            [a[2], a[3], c[0], c[1]],
            [a[3], b[2], c[1], d[0]],
            [b[2], b[3], d[0], d[1]],
            [c[1], d[0], c[3], d[2]],
        ]);
        let nine = [nw, north, ne, west, middle, east, sw, south, se];
        let f = self.futures(nine, level - 1)?;
        let four = self.join_all([
            [f[0], f[1], f[3], f[4]],
            [f[1], f[2], f[4], f[5]],
            [f[3], f[4], f[6], f[7]],
            [f[4], f[5], f[7], f[8]],
        ]);
        let quarters = if exponent >= level - 2 {
            self.futures(four, level - 1).inspect_err(|_| self.in_use.extend(nine.into_iter().chain(f)))?
        } else {
            four.map(|square| self.store.centre(square, level - 1))
        };
        Ok(self.store.join(quarters))
    }

    #[inline(always)]
    fn join_all<const N: usize>(&mut self, squares: [[Id; 4]; N]) -> [Id; N] {
        squares.iter().for_each(|&children| self.store.expect(children));
        let mut ids = [EMPTY; N];
        for (id, children) in ids.iter_mut().zip(squares) {
            *id = self.store.join(children);
        }
        ids
    }

    #[inline(always)]
    fn futures<const N: usize>(&mut self, squares: [Id; N], level: u32) -> Result<[Id; N], Paused> {
        let mut futures = [EMPTY; N];
        match self.fill_in(&mut futures, &squares, level) {
            // A shared store must be asked for room before each few additions.
            Ok(()) if !A::IS_SHARED || self.store.has_room(self.order.most_bytes) => Ok(futures),
            _ => {
                self.in_use.extend(squares.into_iter().chain(futures));
                Err(Paused)
            }
        }
    }

    #[inline(always)]
    fn fill_in<const N: usize>(&mut self, futures: &mut [Id; N], squares: &[Id; N], level: u32) -> Result<(), Paused> {
        let claims = A::IS_SHARED && level >= LOWEST_CLAIMED_LEVEL;
        let mut put_off = 0;
        for turn in 0..N {
            let index = if A::IS_SHARED && self.goes_backwards { N - 1 - turn } else { turn };
            if claims && squares[index] != EMPTY && !self.store.claim(squares[index], self.step_at(level)) {
                put_off |= 1 << index;
            } else {
                futures[index] = self.future(squares[index], level)?;
            }
        }
        for index in set_bits(put_off) {
            futures[index] = self.future(squares[index], level)?;
        }
        Ok(())
    }
}
