//! The families of rules. Each is one file, and one name in the list at the end of this one.

mod birth_survival;
mod hensel;
mod isotropic;
mod life_like;
mod map;

pub(super) use life_like::LifeLike;

use super::Transition;
use isotropic::Isotropic;
use map::Map;
use rand::rngs::StdRng;
use std::fmt::Display;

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

families!(Map, LifeLike, Isotropic);
