//! How a run ends.

use num_bigint::{BigInt, BigUint};
use teem_core::numbers::grouped;

/// `since` is the first generation of the final state or cycle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Running,
    Extinct {
        since: BigUint,
    },
    Still {
        since: BigUint,
    },
    Cycle {
        since: BigUint,
        period: u64,
    },
    Spaceship {
        since: BigUint,
        period: u64,
        displacement: (BigInt, BigInt),
    },
    /// Ash of this period, with spaceships flying away from it.
    Settled {
        since: BigUint,
        period: u64,
    },
}

impl Outcome {
    /// The words of JSON and CSV, which are kept for good.
    pub const KINDS: [&str; 6] = ["running", "extinct", "still", "cycle", "spaceship", "settled"];

    pub fn kind(&self) -> &'static str {
        let [running, extinct, still, cycle, spaceship, settled] = Self::KINDS;
        match self {
            Self::Running => running,
            Self::Extinct { .. } => extinct,
            Self::Still { .. } => still,
            Self::Cycle { .. } => cycle,
            Self::Spaceship { .. } => spaceship,
            Self::Settled { .. } => settled,
        }
    }

    pub fn period(&self) -> Option<u64> {
        match *self {
            Self::Running => None,
            Self::Extinct { .. } | Self::Still { .. } => Some(1),
            Self::Cycle { period, .. } | Self::Spaceship { period, .. } | Self::Settled { period, .. } => Some(period),
        }
    }

    pub fn displacement(&self) -> Option<&(BigInt, BigInt)> {
        if let Self::Spaceship { displacement, .. } = self { Some(displacement) } else { None }
    }

    pub fn since(&self) -> Option<&BigUint> {
        match self {
            Self::Running => None,
            Self::Extinct { since }
            | Self::Still { since }
            | Self::Cycle { since, .. }
            | Self::Spaceship { since, .. }
            | Self::Settled { since, .. } => Some(since),
        }
    }
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Running => write!(f, "Still changing, with no repeat"),
            Self::Extinct { since } => write!(f, "Died out at generation {}", grouped(since)),
            Self::Still { since } => write!(f, "Stopped changing at generation {}", grouped(since)),
            Self::Spaceship { since, period, displacement: (dx, dy) } => {
                write!(
                    f,
                    "A spaceship since generation {}: it moves ({dx}, {dy}) with period {}",
                    grouped(since),
                    grouped(period)
                )
            }
            Self::Settled { since, period } => {
                write!(
                    f,
                    "Settled at generation {}: ash of period {period}, and spaceships flying away",
                    grouped(since)
                )
            }
            Self::Cycle { since, period } => {
                write!(f, "Repeats with period {} since generation {}", grouped(period), grouped(since))
            }
        }
    }
}
