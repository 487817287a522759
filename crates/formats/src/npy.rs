//! NumPy's arrays: a byte for each cell's state, in rows from the top.

use npyz::{AutoSerialize, WriteOptions, WriterBuilder};
use std::io::{self, Write};
use teem_core::board::{Bitmap, Rect};

/// `read` gives the bit planes of a part of `rect`.
pub fn write(out: &mut dyn Write, rect: Rect, mut read: impl FnMut(Rect) -> io::Result<Vec<Bitmap>>) -> io::Result<()> {
    let shape = [rect.height() as u64, rect.width() as u64];
    let out =
        WriteOptions::new_header_only().dtype(u8::default_dtype()).shape(&shape).writer(out).write_header_only()?;
    for piece in rect.intersection(rect).into_iter().flat_map(Rect::bands).flat_map(|band| band.pieces(1 << 27)) {
        let planes = read(piece)?;
        for (x, y) in piece.rows().flat_map(|y| piece.columns().step_by(64).map(move |x| (x, y))) {
            let mut states = [0u8; 64];
            for (index, plane) in planes.iter().enumerate() {
                let mut bits = plane.word(x, y);
                let worth = 1 << index.saturating_sub(1);
                while bits != 0 {
                    states[bits.trailing_zeros() as usize] += worth;
                    bits &= bits - 1;
                }
            }
            out.write_all(&states[..(piece.right - x).min(64) as usize])?;
        }
    }
    Ok(())
}
