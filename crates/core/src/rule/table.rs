//! The outcome for each of the 512 ways to fill a cell and its eight neighbours.

/// Bit n of each set stands for n live neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Counts {
    pub birth: u16,
    pub survival: u16,
}

impl Counts {
    pub const LIFE: Self = Self { birth: 1 << 3, survival: 1 << 2 | 1 << 3 };

    pub const fn lives(self, is_alive: bool, neighbours: u32) -> bool {
        (if is_alive { self.survival } else { self.birth }) >> neighbours & 1 == 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Neighbourhood {
    Moore,
    VonNeumann,
    /// Without the north-east and south-west corners.
    Hexagonal,
}

impl Neighbourhood {
    /// The neighbours' bits in an index of a [`Table`].
    pub const fn mask(self) -> usize {
        match self {
            Self::Moore => 0b111_101_111,
            Self::VonNeumann => 0b010_101_010,
            Self::Hexagonal => 0b110_101_011,
        }
    }

    pub const fn neighbours(self) -> u32 {
        self.mask().count_ones()
    }
}

/// An index holds the nine cells in reading order, with the north-west one in its highest bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Table([u64; 8]);

impl Table {
    pub const CENTRE: usize = 0b000_010_000;
    pub const FULL: usize = 0b111_111_111;

    pub const fn constant(value: bool) -> Self {
        Self([if value { u64::MAX } else { 0 }; 8])
    }

    pub fn from_fn(outcome: impl Fn(usize) -> bool) -> Self {
        Self(std::array::from_fn(|word| (0..64).map(|bit| u64::from(outcome(64 * word + bit)) << bit).sum()))
    }

    pub const fn of_counts(counts: Counts, neighbourhood: Neighbourhood) -> Self {
        let mut words = [0; 8];
        let mut cells = 0;
        while cells <= Self::FULL {
            let lives = counts.lives(cells & Self::CENTRE != 0, (cells & neighbourhood.mask()).count_ones());
            words[cells / 64] |= (lives as u64) << (cells % 64);
            cells += 1;
        }
        Self(words)
    }

    pub fn get(&self, cells: usize) -> bool {
        self.0[cells / 64] >> (cells % 64) & 1 == 1
    }

    /// The counts that give this table, if any do.
    pub fn counts(&self, neighbourhood: Neighbourhood) -> Option<Counts> {
        // The plane asks at every step, so each count is tried on all its entries at once.
        const MOORE: [[Table; 9]; 2] = Table::of_each_count(Neighbourhood::Moore);
        const VON_NEUMANN: [[Table; 9]; 2] = Table::of_each_count(Neighbourhood::VonNeumann);
        const HEXAGONAL: [[Table; 9]; 2] = Table::of_each_count(Neighbourhood::Hexagonal);
        let by_count = match neighbourhood {
            Neighbourhood::Moore => &MOORE,
            Neighbourhood::VonNeumann => &VON_NEUMANN,
            Neighbourhood::Hexagonal => &HEXAGONAL,
        };
        let mut sets = [0; 2];
        for (set, tables) in sets.iter_mut().zip(by_count) {
            for (count, entries) in tables.iter().enumerate() {
                let own = std::array::from_fn(|word| self.0[word] & entries.0[word]);
                if own != [0; 8] {
                    (own == entries.0).then_some(())?;
                    *set |= 1 << count;
                }
            }
        }
        Some(Counts { birth: sets[0], survival: sets[1] })
    }

    /// The entries with each number of live neighbours: for a dead cell, and then for a live one.
    const fn of_each_count(neighbourhood: Neighbourhood) -> [[Self; 9]; 2] {
        let mut tables = [[Self::constant(false); 9]; 2];
        let mut count = 0;
        while count < 9 {
            tables[0][count] = Self::of_counts(Counts { birth: 1 << count, survival: 0 }, neighbourhood);
            tables[1][count] = Self::of_counts(Counts { birth: 0, survival: 1 << count }, neighbourhood);
            count += 1;
        }
        tables
    }
}
