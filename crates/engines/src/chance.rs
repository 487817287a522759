//! Noise and asynchronous updating, on any engine. The engine makes each generation, and the host then amends it.

use crate::simd::{Simd, with_simd};
use crate::{Aging, Engine};
use teem_core::board::{Bitmap, Chance, Rect, Soup};
use teem_core::error::Result;
use teem_core::rule::Rule;

/// The words that are drawn at once. Their rounds go on until all are decided, so more would waste some,
/// but one vector of them alone would leave the processor waiting for each result.
const AT_ONCE: usize = 32;

/// Advances a whole board from a generation for as long as `go_on` allows, and returns how far that was.
/// `go_on` hears how many are done.
pub(crate) fn advance(
    engine: &mut dyn Engine,
    board: Rect,
    (rule, chance): (&Rule, Chance),
    first: u64,
    go_on: impl Fn(u64) -> bool,
) -> Result<u64> {
    let mut drawn = Bitmap::new(board);
    let mut before = (chance.update_probability < 1.0).then(|| engine.read(board)).transpose()?;
    let mut done = 0;
    while go_on(done) {
        let generation = first.wrapping_add(done);
        engine.set_parity(generation % 2 == 1);
        engine.advance(1, Aging::Skip)?;
        let mut after = engine.read(board)?;
        if let Some(before) = &before {
            with_simd!(SimdLevel::best(), draw(chance.updated(generation), &mut drawn));
            // Where the background flashes, a cell that stays as it is differs from it the other way.
            let flash = if rule.alternates() { u64::MAX } else { 0 };
            for (after, before) in after.iter_mut().zip(before) {
                after.combine(before, |after, before| after ^ before ^ flash);
                after.combine(&drawn, |changed, updated| changed & updated);
                after.combine(before, |changed, before| changed ^ before ^ flash);
                after.clear_beyond_its_rect();
            }
        }
        if chance.noise > 0.0 {
            with_simd!(SimdLevel::best(), draw(chance.flipped(generation), &mut drawn));
            after[0].combine(&drawn, |cells, flipped| cells ^ flipped);
        }
        engine.write(&after)?;
        before = before.and(Some(after));
        done += 1;
    }
    Ok(done)
}

/// Replaces a bitmap's cells with a soup's. A narrow board fills the lanes with several rows.
fn draw<S: Simd>(simd: S, soup: Soup, bitmap: &mut Bitmap) {
    let mut places = bitmap.rect().blocks(6, 0).positions();
    simd.run(
        #[inline(always)]
        || {
            for words in bitmap.words_mut().chunks_mut(AT_ONCE) {
                let [mut columns, mut rows] = [[0; AT_ONCE]; 2];
                for (lane, (column, row)) in places.by_ref().take(AT_ONCE).enumerate() {
                    columns[lane] = column as u32;
                    rows[lane] = row as u32;
                }
                words.copy_from_slice(&soup.words_at(columns, rows)[..words.len()]);
            }
        },
    );
    bitmap.clear_beyond_its_rect();
}
