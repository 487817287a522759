//! An object's canonical apgcode: of all its phases and orientations, the shortest code, and then the first in order.

use teem_core::rule::{Block, Table};
use teem_engines::isolation::Cell;

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// A linear map: `[a, b, c, d]` takes `(x, y)` to `(ax + by, cx + dy)`.
type Symmetry = [i16; 4];

fn apply([a, b, c, d]: Symmetry, (x, y): (i16, i16)) -> (i16, i16) {
    (a * x + b * y, c * x + d * y)
}

/// As offsets.
pub(super) fn neighbours_in(block: &Block) -> Vec<(i16, i16)> {
    let places = (0..9).filter(|place| block.neighbourhood.mask() >> (8 - place) & 1 == 1);
    places.map(|place: i16| (place % 3 - 1, place / 3 - 1)).collect()
}

pub(super) struct Encoder {
    /// The turns and flips under which the rule stays the same: 8 for Life, 12 for a hexagonal rule.
    symmetries: Vec<Symmetry>,
    states: u16,
    alternates: bool,
}

impl Encoder {
    pub fn new(block: &Block) -> Self {
        let neighbours = neighbours_in(block);
        let bit = |(x, y): (i16, i16)| 1usize << (4 - x - 3 * y);
        let keeps_the_rule = |&map: &Symmetry| {
            let mapped = |cells: usize| {
                let live = neighbours.iter().filter(|&&offset| cells & bit(offset) != 0);
                live.fold(cells & Table::CENTRE, |mapped, &offset| mapped | bit(apply(map, offset)))
            };
            (map[0] * map[3] - map[1] * map[2]).abs() == 1
                && neighbours.iter().all(|&offset| neighbours.contains(&apply(map, offset)))
                && (0..=Table::FULL).all(|cells| block.table.get(cells) == block.table.get(mapped(cells)))
        };
        let maps = (0..81).map(|number: i16| [1, 3, 9, 27].map(|unit| number / unit % 3 - 1));
        Self {
            symmetries: maps.filter(keeps_the_rule).collect(),
            states: block.states(),
            alternates: block.alternates(),
        }
    }

    /// `phases` are one whole period, and begin with an even generation or an `odd` one.
    pub fn apgcode(&self, phases: &[Vec<Cell>], odd: bool, moves: bool) -> String {
        // Where the background flashes, only even generations show the true cells.
        let (skipped, stride) = if self.alternates { (usize::from(odd), 2) } else { (0, 1) };
        let views = phases
            .iter()
            .skip(skipped)
            .step_by(stride)
            .flat_map(|cells| self.symmetries.iter().map(move |&map| (cells, map)));
        // An object of a long period has thousands of views, so they share their memory.
        let mut columns = Vec::new();
        let mut code = String::new();
        let mut best = String::new();
        for (cells, map) in views {
            self.spell(cells, map, &mut columns, &mut code);
            if best.is_empty() || (code.len(), &code) < (best.len(), &best) {
                std::mem::swap(&mut code, &mut best);
            }
        }
        match phases {
            _ if moves => format!("xq{}_{best}", phases.len()),
            [only] => format!("xs{}_{best}", only.len()),
            _ => format!("xp{}_{best}", phases.len()),
        }
    }

    /// Replaces `code`. Catagolue writes a live cell as 1 and a dying one as 2, 6, 10... from the last state back, a
    /// bit to a layer.
    fn spell(&self, cells: &[Cell], map: Symmetry, columns: &mut Vec<u8>, code: &mut String) {
        let value = |cell: &Cell| if cell.state == 1 { 1 } else { 4 * (self.states - u16::from(cell.state)) - 2 };
        let [mut left, mut top] = [i16::MAX; 2];
        let [mut right, mut bottom] = [i16::MIN; 2];
        let mut all_values = 0;
        for cell in cells {
            let (x, y) = apply(map, (cell.x, cell.y));
            (left, right) = (left.min(x), right.max(x));
            (top, bottom) = (top.min(y), bottom.max(y));
            all_values |= value(cell);
        }
        let [width, height] =
            [right.saturating_sub(left), bottom.saturating_sub(top)].map(|span| span.max(0) as usize + 1);
        code.clear();
        for layer in 0..=all_values.max(1).ilog2() {
            columns.clear();
            columns.resize(width * height.div_ceil(5), 0);
            for cell in cells.iter().filter(|cell| value(cell) >> layer & 1 == 1) {
                let (x, y) = apply(map, (cell.x, cell.y));
                let [x, y] = [x - left, y - top].map(|distance| distance as usize);
                columns[y / 5 * width + x] |= 1 << (y % 5);
            }
            if layer > 0 {
                code.push('_');
            }
            spell_layer(columns, width, code);
        }
    }
}

/// Strips of five rows, from the top to the last that has cells.
fn spell_layer(columns: &[u8], width: usize, code: &mut String) {
    let Some(last) = columns.iter().rposition(|&column| column != 0) else { return code.push('0') };
    for (index, strip) in columns[..=last].chunks(width).enumerate() {
        if index > 0 {
            code.push('z');
        }
        spell_strip(strip, code);
    }
}

/// Columns of five cells, a digit each, with runs of empty ones shortened.
fn spell_strip(columns: &[u8], code: &mut String) {
    const LONGEST_GAP: usize = 39;
    let mut gap = 0;
    for &column in columns {
        if column == 0 {
            gap += 1;
            continue;
        }
        while gap > 0 {
            let length = gap.min(LONGEST_GAP);
            match length {
                1..=3 => code.push(['0', 'w', 'x'][length - 1]),
                _ => code.extend(['y', DIGITS[length - 4].into()]),
            }
            gap -= length;
        }
        code.push(DIGITS[usize::from(column)].into());
    }
}
