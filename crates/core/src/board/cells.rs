//! A set of cells that costs memory only where cells are.

use super::{Bitmap, Rect, Survey, bit_range};
use crate::error::Result;
use crate::rule::{MOST_PLANES, Rule};

/// Cells side by side in one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub x: i64,
    pub y: i64,
    pub length: i64,
}

impl Run {
    /// The runs among the 64 cells from `(x, y)` on.
    pub fn in_word((x, y, mut bits): (i64, i64, u64)) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            (bits != 0).then(|| {
                let start = bits.trailing_zeros();
                let length = (bits >> start).trailing_ones();
                bits &= u64::MAX.unbounded_shl(start + length);
                Self { x: x + i64::from(start), y, length: length.into() }
            })
        })
    }
}

/// The state of the cell whose bit in each plane is given.
pub fn state_of(planes: impl Iterator<Item = bool>) -> u8 {
    planes.zip(0usize..).map(|(bit, plane)| u8::from(bit) << plane.saturating_sub(1)).sum()
}

/// Consecutive words of one row.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Span {
    x: i64,
    y: i64,
    /// Where its words begin in `Cells::words`. They end where the next span's begin.
    start: usize,
}

/// Packed words, aligned as in a [`Bitmap`] and added in reading order, with the empty ones left out.
/// Where a method says nothing of states or planes, it speaks of the occupied cells.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cells {
    spans: Vec<Span>,
    words: Vec<u64>,
    /// The position of the last word.
    last: (i64, i64),
    /// The upper planes, up to the last that has any cells.
    upper: Vec<Self>,
}

impl Cells {
    /// Adds cells to the word at `(x, y)`, which is the last one or comes after it.
    #[inline]
    pub fn push_word(&mut self, x: i64, y: i64, bits: u64) {
        match self.words.last_mut() {
            Some(word) if self.last == (x, y) => *word |= bits,
            Some(_) if self.last == (x - 64, y) => self.words.push(bits),
            _ => {
                self.spans.push(Span { x, y, start: self.words.len() });
                self.words.push(bits);
            }
        }
        self.last = (x, y);
    }

    /// Adds a run that comes after all earlier ones in reading order.
    #[inline]
    pub fn push(&mut self, Run { x, y, length }: Run) {
        let mut word = x & !63;
        while word < x + length {
            self.push_word(word, y, bit_range(x - word, x + length - word));
            word += 64;
        }
    }

    /// As [`Cells::push`], for a state other than 0.
    #[inline]
    pub fn push_state(&mut self, run: Run, state: u8) {
        self.push(run);
        for bit in (0..u8::BITS - (state - 1).leading_zeros()).filter(|bit| (state - 1) >> bit & 1 == 1) {
            self.plane_mut(1 + bit as usize).push(run);
        }
    }

    pub(super) fn plane_mut(&mut self, plane: usize) -> &mut Self {
        let Some(index) = plane.checked_sub(1) else { return self };
        self.upper.resize_with(self.upper.len().max(plane), Self::default);
        &mut self.upper[index]
    }

    pub fn planes(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.upper)
    }

    /// Adds the cells of some bit planes, which lie below all earlier ones.
    pub fn append(&mut self, planes: &[Bitmap]) {
        for (plane, bitmap) in planes.iter().enumerate() {
            bitmap.live_words().for_each(|(x, y, bits)| self.plane_mut(plane).push_word(x, y, bits));
        }
    }

    pub fn size_in_bytes(&self) -> usize {
        self.planes().map(|plane| size_of_val(&plane.spans[..]) + size_of_val(&plane.words[..])).sum()
    }

    /// How many aligned squares of 64 by 64 cells it touches.
    pub fn occupied_blocks(&self) -> u64 {
        let mut count = 0;
        let mut band = Vec::new();
        for (index, span) in self.spans.iter().enumerate() {
            band.push((span.x >> 6, (span.x >> 6) + self.words_of(index).len() as i64));
            if self.spans.get(index + 1).is_none_or(|next| next.y >> 6 != span.y >> 6) {
                band.sort_unstable();
                let mut covered = i64::MIN;
                for (start, end) in band.drain(..) {
                    count += (end - start.max(covered)).max(0) as u64;
                    covered = covered.max(end);
                }
            }
        }
        count
    }

    fn words_of(&self, span: usize) -> &[u64] {
        &self.words[self.spans[span].start..self.spans.get(span + 1).map_or(self.words.len(), |next| next.start)]
    }

    /// Every word as `(x, y, bits)`, in reading order.
    pub fn words(&self) -> impl Iterator<Item = (i64, i64, u64)> + '_ {
        self.words_from(i64::MIN)
    }

    fn words_from(&self, top: i64) -> impl Iterator<Item = (i64, i64, u64)> + '_ {
        let first = self.spans.partition_point(|span| span.y < top);
        (first..).zip(&self.spans[first..]).flat_map(|(index, span)| {
            (span.x..).step_by(64).zip(self.words_of(index)).map(|(x, &bits)| (x, span.y, bits))
        })
    }

    /// Runs of cells in one state, with that state.
    pub fn state_runs(&self) -> impl Iterator<Item = (Run, u8)> + '_ {
        let mut upper: Vec<_> = self.upper.iter().map(|plane| plane.words().peekable()).collect();
        self.words().flat_map(move |(x, y, mut left)| {
            let mut planes = [0; MOST_PLANES];
            let count = 1 + upper.len();
            planes[0] = left;
            for (bits, words) in planes[1..].iter_mut().zip(&mut upper) {
                *bits = words.next_if(|word| (word.0, word.1) == (x, y)).map_or(0, |word| word.2);
            }
            std::iter::from_fn(move || {
                let start = (left != 0).then(|| left.trailing_zeros())?;
                let rest = planes[..count].iter().map(|bits| bits >> start);
                let alike = rest.clone().map(|bits| if bits & 1 == 1 { bits } else { !bits }.trailing_ones());
                let length = alike.fold(u64::BITS, u32::min);
                left &= u64::MAX.unbounded_shl(start + length);
                Some((
                    Run { x: x + i64::from(start), y, length: length.into() },
                    state_of(rest.map(|bits| bits & 1 == 1)),
                ))
            })
        })
    }

    /// Fails if a cell has a state that `rule` lacks.
    pub fn check_states(&self, rule: &Rule) -> Result<()> {
        rule.check_state(self.highest_state())
    }

    pub fn has_state(&self, wanted: u8) -> bool {
        self.state_runs().any(|(_, state)| state == wanted)
    }

    pub fn highest_state(&self) -> u8 {
        if self.upper.is_empty() { 1 } else { self.state_runs().map(|(_, state)| state).max().unwrap_or(1) }
    }

    pub fn survey(&self) -> Survey {
        Survey::of_planes(self.planes().map(|plane| plane.words().collect()))
    }

    pub fn runs(&self) -> impl Iterator<Item = Run> + '_ {
        self.words().flat_map(Run::in_word)
    }

    pub fn positions(&self) -> impl Iterator<Item = (i64, i64)> + '_ {
        self.runs().flat_map(|run| (run.x..run.x + run.length).map(move |x| (x, run.y)))
    }

    pub fn bounds(&self) -> Option<Rect> {
        self.words().map(|(x, y, bits)| Survey::word_bounds(x, y, bits)).reduce(Rect::union)
    }

    pub fn moved(&self, dx: i64, dy: i64) -> Self {
        let mut moved = Self { upper: self.upper.iter().map(|plane| plane.moved(dx, dy)).collect(), ..Self::default() };
        for (x, y, bits) in self.words() {
            let start = (x + dx) & !63;
            let spread = u128::from(bits) << ((x + dx) & 63);
            for (x, half) in [(start, spread as u64), (start + 64, (spread >> 64) as u64)] {
                if half != 0 {
                    moved.push_word(x, y + dy, half);
                }
            }
        }
        moved
    }

    /// Moves every cell by `map`, such as a turn or a flip.
    pub fn mapped(&self, map: impl Fn(i64, i64) -> (i64, i64)) -> Self {
        let mut planes = self.planes().map(|plane| plane.positions().map(|(x, y)| map(x, y)).collect::<Self>());
        let occupied = planes.next().unwrap_or_default();
        Self { upper: planes.collect(), ..occupied }
    }

    /// Adds to some bit planes the cells that fall inside them when moved by `(dx, dy)`.
    pub fn draw(&self, planes: &mut [Bitmap], dx: i64, dy: i64) {
        for (bitmap, cells) in planes.iter_mut().zip(self.planes()) {
            let source = bitmap.rect().moved(-dx, -dy);
            for (x, y, bits) in cells.words_from(source.top).take_while(|word| word.1 < source.bottom) {
                bitmap.add_word(x + dx, y + dy, bits);
            }
        }
    }
}

impl FromIterator<(i64, i64)> for Cells {
    /// Collects `(x, y)` positions in any order.
    fn from_iter<I: IntoIterator<Item = (i64, i64)>>(positions: I) -> Self {
        let mut positions: Vec<_> = positions.into_iter().collect();
        positions.sort_unstable_by_key(|&(x, y)| (y, x));
        let mut cells = Self::default();
        positions.into_iter().for_each(|(x, y)| cells.push(Run { x, y, length: 1 }));
        cells
    }
}
