//! Moving all of a tree's cells, without visiting them one by one.

use super::{EMPTY, Id, LEAF_LEVEL, Nodes, Store, Tree};
use num_bigint::BigInt;
use std::collections::HashMap;

impl Tree {
    pub fn translate(&mut self, dx: &BigInt, dy: &BigInt) {
        self.translate_within(dx, dy, u64::MAX);
    }

    /// A move can multiply the distinct squares. If they pass `most_bytes`, it spoils the tree and returns `false`.
    pub fn translate_within(&mut self, dx: &BigInt, dy: &BigInt, most_bytes: u64) -> bool {
        if dx.bits() == 0 && dy.bits() == 0 {
            return true;
        }
        // With this much room, nothing is moved past the root's edge.
        self.grow_to(self.level.max(dx.bits().max(dy.bits()) as u32 + 1) + 1);
        let side = BigInt::from(1) << self.level;
        // The new root is a window on four squares, one of which is the old root.
        let mut squares = [EMPTY; 4];
        squares[usize::from(*dx > BigInt::ZERO) + 2 * usize::from(*dy > BigInt::ZERO)] = self.root;
        let offset = [dx, dy].map(|distance| (&side - distance) % &side);
        let mut window = Window { store: &mut self.store, offset, known: HashMap::new(), most_bytes };
        self.root = window.onto(squares, self.level);
        let fits = window.fits();
        self.shrink();
        fits
    }

    /// Moves the cells so that their bounds begin at the origin, and returns where they began.
    pub fn move_to_origin(&mut self) -> (BigInt, BigInt) {
        self.move_near_origin([true; 2], false)
    }

    /// The same, along only some axes. If it `keeps_parity`, the move is an even number of steps, and may go one too far.
    pub fn move_near_origin(&mut self, axes: [bool; 2], keeps_parity: bool) -> (BigInt, BigInt) {
        let [x, y, ..] = self.extent().unwrap_or_default().0;
        let (x, y) = (x * u8::from(axes[0]), y * u8::from(axes[1]));
        let x = &x + u8::from(keeps_parity && (&x + &y).bit(0));
        self.translate(&-&x, &-&y);
        (x, y)
    }
}

struct Window<'a> {
    store: &'a mut Store,
    /// At each level, the window's corner lies at this offset modulo the side.
    offset: [BigInt; 2],
    known: HashMap<[Id; 4], Id>,
    most_bytes: u64,
}

impl Window<'_> {
    fn fits(&self) -> bool {
        self.store.size_in_bytes() + 48 * self.known.len() as u64 <= self.most_bytes
    }

    fn onto(&mut self, mut squares: [Id; 4], level: u32) -> Id {
        // Squares outside the window are emptied, so that equal windows share one cache entry.
        for (offset, unseen) in self.offset.iter().zip([[1, 3], [2, 3]]) {
            if offset.trailing_zeros().is_none_or(|zeros| zeros >= level.into()) {
                unseen.into_iter().for_each(|square| squares[square] = EMPTY);
            }
        }
        if squares == [EMPTY; 4] || !self.fits() {
            return EMPTY;
        }
        if let Some(&known) = self.known.get(&squares) {
            return known;
        }
        let bits = |offset: &BigInt, range: std::ops::Range<u32>| {
            range.rev().fold(0, |sum, bit| 2 * sum + usize::from(offset.bit(bit.into())))
        };
        let window = if level == LEAF_LEVEL {
            let [x, y] = self.offset.each_ref().map(|offset| bits(offset, 0..LEAF_LEVEL));
            let block = self.store.join(squares);
            self.store.add_part_of_block(&self.store.block(block).collect::<Vec<_>>(), x, y)
        } else {
            let [x, y] = self.offset.each_ref().map(|offset| bits(offset, level - 1..level));
            let children = squares.map(|square| self.store.children(square));
            let at = |x: usize, y: usize| children[x / 2 + y / 2 * 2][x % 2 + y % 2 * 2];
            let quarters = [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)];
            let quarters =
                quarters.map(|(x, y)| self.onto([at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)], level - 1));
            self.store.join(quarters)
        };
        self.known.insert(squares, window);
        window
    }
}
