//! History, Super and Investigator, which each add states to a two-state rule.

use super::{CENTRE, Looks, Offset, StateTree, diagram};
use crate::rule::{Block, Table};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Marks {
    History,
    Super,
    Investigator,
}

/// Bit n stands for state n.
type States = u32;

const fn set_of<const N: usize>(states: [u8; N]) -> States {
    let mut set = 0;
    let mut index = 0;
    while index < N {
        set |= 1 << states[index];
        index += 1;
    }
    set
}

const ODD: States = 0xaaaa_aaaa;

/// Under Super, a birth among these alone gives a cell that leaves no trail.
const TRAILLESS: States = set_of([7, 13, 15, 17, 19, 21, 23, 25]);

const INVESTIGATORS_LIVE: States = set_of([1, 2, 4, 6, 8, 10, 12, 15, 16]);
const KILLERS: States = set_of([2, 3, 6, 7, 14, 16]);
const FORCERS: States = set_of([8, 9, 12, 13, 14]);
const BARRENS: States = set_of([15, 16]);

/// What matters of the cells so far.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Summary {
    centre: u8,
    /// Those that count as alive, as an index of a [`Table`].
    live: usize,
    beside: States,
}

impl Marks {
    pub const ALL: [Self; 3] = [Self::History, Self::Super, Self::Investigator];

    /// The state of History and Super that kills the live cells beside it.
    pub const BOUNDARY: u8 = 6;

    pub fn states(self) -> u16 {
        match self {
            Self::History => 7,
            Self::Super => 26,
            Self::Investigator => 21,
        }
    }

    /// Whether the odd states are alive, and the even ones dead.
    pub fn go_by_parity(self) -> bool {
        self != Self::Investigator
    }

    /// `base` does not alternate.
    pub(in crate::rule) fn tree(self, base: &Block) -> StateTree {
        let table = base.table_of_kept_cells(base.has_b0(), base.has_b0());
        let neighbours = (0..9).filter(|place| base.neighbourhood.mask() >> (8 - place) & 1 == 1);
        let order: Vec<Offset> = [CENTRE].into_iter().chain(neighbours.map(|at| [at % 3 - 1, at / 3 - 1])).collect();
        let bits: Vec<usize> = order.iter().map(|[x, y]| 1 << (4 - 3 * y - x)).collect();
        let alike = least_alike(&table, &bits);
        let take = |summary: &Summary, place: usize, state: u8| {
            let centre = if place == 0 { state } else { summary.centre };
            let bit = if self.live_beside(centre) >> state & 1 == 1 { bits[place] } else { 0 };
            let beside = if place == 0 { 0 } else { self.reduced(centre, summary.beside | 1 << state) };
            Summary { centre, live: alike[place][&(summary.live | bit)], beside }
        };
        let finish = |summary: &Summary| self.next_state(summary.centre, summary.beside, table.get(summary.live));
        diagram::fold(self.states(), order, take, finish)
    }

    /// The states that the base rule takes for live ones, when it steps a cell in state `centre`.
    pub(super) fn live_beside(self, centre: u8) -> States {
        match (self, centre) {
            (Self::Investigator, 0) => INVESTIGATORS_LIVE | set_of([17, 19]),
            (Self::Investigator, _) => INVESTIGATORS_LIVE | set_of([18, 20]),
            _ => ODD,
        }
    }

    /// `beside` has the states of the cell's neighbours, and `lives` is what the base rule says.
    pub(super) fn next_state(self, centre: u8, beside: States, lives: bool) -> u8 {
        let is_beside = |states: States| beside & states != 0;
        let is_at_a_boundary = is_beside(1 << Self::BOUNDARY);
        let is_odd = centre % 2 == 1;
        match (self, centre) {
            (Self::Investigator, 0) => {
                u8::from(is_beside(FORCERS) || lives && (!is_beside(BARRENS) || is_beside(1 << 1)))
            }
            (Self::Investigator, 1) => u8::from(lives && !is_beside(KILLERS)),
            (Self::Investigator, 6 | 10 | 12 | 19) => centre + 1,
            (Self::Investigator, 7 | 11 | 13 | 20) => centre - 1,
            (Self::Investigator, _) | (_, Self::BOUNDARY) => centre,
            (_, 7 | 8 | 13..) if is_at_a_boundary => 0,
            _ if is_odd && lives && !is_at_a_boundary => centre,
            (_, 5) => 4,
            (_, ..13) if is_odd => centre + 1,
            _ if is_odd => 0,
            (_, 4 | 8) if lives => centre - 1,
            (Self::Super, _) if lives => newborn(beside & ODD),
            _ if lives => 1,
            (_, 14) => 0,
            (_, 16) if is_beside(ODD | 1 << 14) => 14,
            (_, 24) if is_beside(ODD | set_of([14, 18])) => 18,
            (_, 18) if is_beside(1 << 22) => 22,
            (_, 20) if is_beside(1 << 18) => 18,
            (_, 22) if is_beside(1 << 20) => 20,
            _ => centre,
        }
    }

    /// The least set that acts like `beside`, whatever is added to it. Without this there would be millions of summaries.
    fn reduced(self, centre: u8, beside: States) -> States {
        let boundary = beside & 1 << Self::BOUNDARY;
        let signals = match (self, centre) {
            (Self::Investigator, 0) => return beside & (FORCERS | BARRENS | 1 << 1),
            (Self::Investigator, 1) => return beside & KILLERS,
            (Self::Investigator, _) => return 0,
            (Self::History, _) | (_, 4 | 6 | 8) => return boundary,
            _ if centre % 2 == 1 => return boundary,
            (_, 16) => set_of([14]),
            (_, 24) => set_of([14, 18]),
            (_, 18) => set_of([22]),
            (_, 20 | 22) => 1 << (centre - 2),
            _ => 0,
        };
        let live = match beside & ODD {
            live if live.count_ones() <= 1 => live,
            live if live & !TRAILLESS == 0 => set_of([7, 13]),
            live if newborn(live) == 1 => set_of([1]),
            live => live,
        };
        boundary | beside & signals | live
    }

    pub(in crate::rule) fn looks(self) -> Looks {
        let alive = ("alive", [150, 226, 208]);
        let shared = [
            alive,
            ("once alive", [30, 52, 120]),
            ("marked, alive", [255, 250, 232]),
            ("marked, dead", [214, 64, 69]),
            ("start, alive", [250, 208, 72]),
            ("boundary", [112, 116, 128]),
        ];
        Looks::of(self.states(), if self.go_by_parity() { &shared } else { &shared[..1] })
    }
}

/// Under Super, the state that is born among some live ones.
fn newborn(live: States) -> u8 {
    let largest = live.checked_ilog2().unwrap_or(0) as u8;
    let others = live & !(1 << largest);
    let inherits = match largest {
        9 | 11 => others & !(1 << 7) == 0,
        13.. => others & !(1 << 3) == 0,
        _ => false,
    };
    match () {
        () if inherits => largest,
        () if live & !TRAILLESS == 0 => 13,
        () => 1,
    }
}

/// For each number of cells that are known, from one on, and each way for them to be alive: the least such way that
/// has the same outcomes. `bits` are the cells' places in the table's index.
fn least_alike(table: &Table, bits: &[usize]) -> Vec<FxHashMap<usize, usize>> {
    let subsets = |mask: usize| (0..=Table::FULL).filter(move |cells| cells & !mask == 0);
    let after = |count: usize| {
        let (known, unknown) = bits.split_at(count);
        let mut first_with = FxHashMap::default();
        let least = |cells: usize| {
            let outcomes: Vec<_> = subsets(unknown.iter().sum()).map(|rest| table.get(cells | rest)).collect();
            (cells, *first_with.entry(outcomes).or_insert(cells))
        };
        subsets(known.iter().sum()).map(least).collect()
    };
    (1..=bits.len()).map(after).collect()
}
