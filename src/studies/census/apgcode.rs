//! An object's canonical apgcode: of all its phases and orientations, the shortest code, and then the first in order.

use teem_core::rule::{Block, Table};
use teem_engines::isolation::{Cell, bounds_of};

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
        let codes = views.map(|(cells, map)| self.layers(cells, map));
        let best = codes.min_by(|a, b| a.len().cmp(&b.len()).then_with(|| a.cmp(b))).unwrap_or_default();
        match phases {
            _ if moves => format!("xq{}_{best}", phases.len()),
            [only] => format!("xs{}_{best}", only.len()),
            _ => format!("xp{}_{best}", phases.len()),
        }
    }

    /// Catagolue writes a live cell as 1 and a dying one as 2, 6, 10... from the last state back, a bit to a layer.
    fn layers(&self, cells: &[Cell], map: Symmetry) -> String {
        let turned = |&cell: &Cell| {
            let (x, y) = apply(map, (cell.x, cell.y));
            Cell { x, y, ..cell }
        };
        let cells: Vec<_> = cells.iter().map(turned).collect();
        let value = |cell: &Cell| if cell.state == 1 { 1 } else { 4 * (self.states - u16::from(cell.state)) - 2 };
        let bounds = bounds_of(&cells);
        let layers = cells.iter().map(value).max().map_or(0, u16::ilog2) + 1;
        let layer = |bit: u32| {
            let mut strips = vec![vec![0; bounds.width() as usize]; (bounds.height() as usize).div_ceil(5)];
            for cell in cells.iter().filter(|cell| value(cell) >> bit & 1 == 1) {
                let x = (i64::from(cell.x) - bounds.left) as usize;
                let y = (i64::from(cell.y) - bounds.top) as usize;
                strips[y / 5][x] |= 1 << (y % 5);
            }
            let text = strips.iter().map(|columns| strip(columns)).collect::<Vec<_>>().join("z");
            Some(text.trim_end_matches('z')).filter(|text| !text.is_empty()).unwrap_or("0").to_owned()
        };
        (0..layers).map(layer).collect::<Vec<_>>().join("_")
    }
}

/// Columns of five cells, a digit each, with runs of empty ones shortened.
fn strip(columns: &[u8]) -> String {
    const LONGEST_GAP: usize = 39;
    let mut text = String::new();
    let mut gap = 0;
    for &column in columns {
        if column == 0 {
            gap += 1;
            continue;
        }
        while gap > 0 {
            let length = gap.min(LONGEST_GAP);
            match length {
                1..=3 => text.push(['0', 'w', 'x'][length - 1]),
                _ => text.extend(['y', DIGITS[length - 4].into()]),
            }
            gap -= length;
        }
        text.push(DIGITS[usize::from(column)].into());
    }
    text
}
