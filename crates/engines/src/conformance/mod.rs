//! One suite that holds every engine to the reference, cell for cell. An engine joins with one line, and a family of
//! rules joins by its samples.
//!
//! Cramped configurations put the seams of a huge board into a small one. The suite is public so that engines in
//! other crates can join it.

pub mod bounded;
pub mod plane;
pub mod sleep;
mod twins;
pub mod view_ages;

pub use twins::{Start, Twins, first_wrong_cell, grid};

/// Makes a module of tests for each `name: configurations;`, where those are [`Start`]s.
#[macro_export]
macro_rules! enrol_engines {
    ($($name:ident: $configurations:expr;)*) => {$(
        mod $name {
            use super::*;
            $crate::enrol_engines!(@each $configurations; soups_and_digests_are_pinned, awkward_sizes, random_rules,
                every_family_of_rule, twisted_grids, regions, frames_and_ages);
        }
    )*};
    (@each $configurations:expr; $($check:ident),*) => {$(
        #[test]
        fn $check() {
            for start in $configurations {
                $crate::conformance::bounded::$check(&start);
            }
        }
    )*};
}

#[cfg(test)]
mod tests;
