//! One generation of some of a batch's rows. Their extra words mean that no word is a special case.

use crate::simd::Simd;
use teem_core::rule::Kernel;
use teem_core::rule::circuit::{Circuit, Sum, add_three};
use teem_core::rule::diagram::{BATCH, Diagram, Slots};

/// Writes the next generation of an even number of rows. It may spoil their extra words.
pub(super) struct Rows<'a, S: Simd> {
    pub simd: S,
    pub slots: &'a mut Option<Box<Slots<S::Word>>>,
    /// The rows, and one more on either side.
    pub source: &'a [S::Word],
    pub target: &'a mut [S::Word],
    pub pitch: usize,
}

impl<S: Simd> Kernel<S> for Rows<'_, S> {
    type Output = ();

    #[inline(always)]
    fn with_sums<C: Circuit<S>>(self, circuit: C) {
        let Self { simd, source, target, pitch, .. } = self;
        let words = pitch - 2;
        let mut paired = 0;
        if C::IS_SMALL {
            for pair in 0..words / 2 {
                walk::<S, C, 2>(simd, &circuit, source, target, pitch, 2 * pair);
            }
            paired = words / 2 * 2;
        }
        for word in paired..words {
            walk::<S, C, 1>(simd, &circuit, source, target, pitch, word);
        }
    }

    #[inline(always)]
    fn with_diagram(self, diagram: &Diagram) {
        let Self { simd, slots, source, target, pitch } = self;
        let slots = slots.get_or_insert_with(|| Slots::new(simd));
        if target.len() - 2 >= BATCH {
            run_through::<S, BATCH>(simd, diagram, slots, source, target, pitch);
        } else {
            run_through::<S, 4>(simd, diagram, slots, source, target, pitch);
        }
    }
}

/// Walks `WIDTH` words down the rows, with the sums of the rows above in registers. `west` is the word before them.
#[inline(always)]
fn walk<S: Simd, C: Circuit<S>, const WIDTH: usize>(
    simd: S,
    circuit: &C,
    source: &[S::Word],
    target: &mut [S::Word],
    pitch: usize,
    west: usize,
) {
    assert!(west + WIDTH + 2 <= pitch && source.len() == target.len() + 2 * pitch);
    let pairs = target.len() / (2 * pitch);
    // SAFETY: by the assertion, the words and those beside them lie within a row, and `source` has two more
    // rows than the `2 * pairs` that are written.
    unsafe {
        let source = source.as_ptr().add(west + 1);
        let target = target.as_mut_ptr().add(west + 1);
        let sum = std::convert::identity(
            #[inline(always)]
            |row: usize, word: usize| {
                let centre = source.add(row * pitch + word);
                let [west, centre, east] = [*centre.sub(1), *centre, *centre.add(1)];
                // Two words side by side put their common pair last, to share its gates.
                if word == 0 { add_three(simd, west, centre, east) } else { add_three(simd, east, west, centre) }
            },
        );
        let mut above = [[Sum([simd.splat(0); 2]); 2]; WIDTH];
        for (word, above) in above.iter_mut().enumerate() {
            *above = [sum(0, word), sum(1, word)];
        }
        for pair in 0..pairs {
            let row = 2 * pair;
            let mut next = [[simd.splat(0); 2]; WIDTH];
            for (word, above) in above.iter_mut().enumerate() {
                let below = [sum(row + 2, word), sum(row + 3, word)];
                let cells = [*source.add((row + 1) * pitch + word), *source.add((row + 2) * pitch + word)];
                next[word] = circuit.next_pair(simd, [above[0], above[1], below[0], below[1]], cells);
                *above = below;
            }
            for (word, &[upper, lower]) in next.iter().enumerate() {
                *target.add(row * pitch + word) = upper;
                *target.add((row + 1) * pitch + word) = lower;
            }
        }
    }
}

/// Takes the rows as one run of words, `N` at a time.
#[inline(always)]
fn run_through<S: Simd, const N: usize>(
    simd: S,
    diagram: &Diagram,
    slots: &mut Slots<S::Word>,
    source: &[S::Word],
    target: &mut [S::Word],
    pitch: usize,
) {
    let words = target.len() - 2;
    for west in (0..words).step_by(N) {
        let west = west.min(words - N);
        let cells =
            |row: usize, column: usize| *source[row * pitch + west + column..].first_chunk().expect("N words remain");
        target[west + 1..][..N].copy_from_slice(&diagram.apply::<S, N>(simd, slots, cells));
    }
}
