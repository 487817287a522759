//! The families of rules. Each is one file, and one name in the list at the end of this one.

mod birth_survival;
mod hensel;
mod isotropic;
mod larger;
mod life_like;
mod map;
mod marked;
mod tabled;
mod wolfram;

pub(super) use life_like::LifeLike;
pub(super) use marked::Marked;
pub(super) use tabled::Tabled;

use super::{Looks, Transition};
use isotropic::Isotropic;
use larger::Larger;
use map::Map;
use rand::rngs::StdRng;
use std::fmt::Display;
use wolfram::Wolfram;

/// A rule of some family. It displays as Golly spells it.
pub(super) trait Family: Display {
    /// Reads a rule string that has no spaces, or gives `None` if that is not a rule of this family.
    /// An error completes a sentence that begins with the rule.
    fn parse(text: &str) -> Option<Result<Self, String>>
    where
        Self: Sized;

    /// Rules that between them cover the family's special cases. Every engine is tested on them.
    fn samples(random: &mut StdRng) -> Vec<Self>
    where
        Self: Sized;

    /// How far a cell sees.
    fn range(&self) -> u32;

    fn states(&self) -> u16;

    fn transition(&self) -> Transition<'_>;

    /// Whether empty space is alive at odd generations, and dead at even ones.
    fn alternates(&self) -> bool {
        matches!(self.transition(), Transition::Block(block) if block.alternates())
    }

    /// If its states are more than steps of decay.
    fn looks(&self) -> Option<&Looks> {
        None
    }
}

macro_rules! families {
    ($($family:ident),*) => {
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub(super) enum AnyFamily {
            $($family($family)),*
        }

        impl AnyFamily {
            pub fn family(&self) -> &dyn Family {
                match self {
                    $(Self::$family(rule) => rule),*
                }
            }

            /// Asks each family in turn.
            pub fn parse(text: &str) -> Option<Result<Self, String>> {
                $(if let Some(parsed) = $family::parse(text) {
                    return Some(parsed.map(Self::$family));
                })*
                None
            }

            pub fn samples(random: &mut StdRng) -> Vec<Self> {
                let mut samples = Vec::new();
                $(samples.extend($family::samples(random).into_iter().map(Self::$family));)*
                samples
            }
        }
    };
}

// The notation of the last two is the loosest, and would take some of the others' spellings for mistakes.
families!(Marked, Map, Larger, Wolfram, Tabled, LifeLike, Isotropic);
