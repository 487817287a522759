//! What the CPU engine makes of scanned rows: surveys and bitmaps.

use super::tiles::RowSink;
use std::sync::Mutex;
use teem_core::board::{Bitmap, Survey};

impl RowSink for Survey {
    #[inline(always)]
    fn take_row(&mut self, x: i64, y: i64, cells: &[u64]) {
        *self = self.merge(Self::of_row(x, y, cells));
    }
}

impl RowSink for &Mutex<Bitmap> {
    fn take_row(&mut self, _: i64, y: i64, cells: &[u64]) {
        self.lock().expect("no holder panics").row_mut(y).copy_from_slice(cells);
    }
}
