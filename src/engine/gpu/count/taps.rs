//! The cells by which a weighted count differs from the counts above it.

use bytemuck::{Pod, Zeroable};
use teem_core::board::set_bits;
use teem_core::rule::CompiledCount;

const TAPS_IN_A_GROUP: usize = 7;

/// The even columns of a word of cells.
const EVEN: u32 = 0x5555_5555;

/// Mirrored by `RECURRENCE` in `shaders/count.wgsl`.
#[derive(Clone, Copy)]
pub(super) enum Recurrence {
    /// It leaves the top and bottom of a shape that has no holes.
    FromTheRowAbove = 0,
    /// For checkerboards and triangles.
    FromTwoRowsUp = 1,
    /// For Gaussian weights, which rise and fall evenly.
    BySlope = 2,
}

/// Mirrors `Tap` in `shaders/count.wgsl`. One that is all zeros counts for no cell.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Tap {
    x: i32,
    y: i32,
    plane: i32,
    cells: u32,
}

/// Mirrors `Group` in `shaders/count.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Group {
    taps: [Tap; TAPS_IN_A_GROUP],
    subtracts: u32,
    doubles: u32,
}

/// The bits in what a cell counts, or 0 if the live cells are what counts.
pub(super) fn value_bits(rule: &CompiledCount) -> usize {
    if rule.values.is_some() { 4 } else { 0 }
}

/// The recurrence with the fewest groups, and those. There is at least one.
pub(super) fn groups_of(rule: &CompiledCount) -> (Recurrence, Vec<Group>) {
    let choices = [Recurrence::FromTwoRowsUp, Recurrence::FromTheRowAbove, Recurrence::BySlope];
    let choices = choices.into_iter().take(if rule.is_triangular { 1 } else { choices.len() });
    let plans = choices.map(|recurrence| (recurrence, grouped(taps_by_place(rule, recurrence))));
    plans.min_by_key(|(_, groups)| groups.len()).expect("there are choices")
}

/// For each power of two, the taps that are added at that worth and those that are taken away.
fn taps_by_place(rule: &CompiledCount, recurrence: Recurrence) -> Vec<[Vec<Tap>; 2]> {
    // What the counts of this row and the two above are multiplied by, to leave only the taps.
    let factors = match recurrence {
        Recurrence::FromTheRowAbove => [1, -1, 0],
        Recurrence::FromTwoRowsUp => [1, 0, -1],
        Recurrence::BySlope => [1, -2, 1],
    };
    let orientations: &[_] = if rule.is_triangular { &[(false, EVEN), (true, !EVEN)] } else { &[(false, u32::MAX)] };
    let planes = if value_bits(rule) == 0 { 0..=0 } else { 1..=value_bits(rule) };
    let mut places = vec![<[Vec<Tap>; 2]>::default()];
    for (x, y) in rule.square().union(rule.square().moved(0, -2)).positions() {
        for &(upside_down, cells) in orientations {
            let weight: i32 = (0..).zip(factors).map(|(up, factor)| factor * rule.weight(x, y + up, upside_down)).sum();
            for bit in set_bits(weight.unsigned_abs().into()) {
                for (place, plane) in (bit..).zip(planes.clone()) {
                    places.resize_with(places.len().max(place + 1), Default::default);
                    places[place][usize::from(weight < 0)].push(Tap {
                        x: x as i32,
                        y: y as i32,
                        plane: plane as i32,
                        cells,
                    });
                }
            }
        }
    }
    places
}

/// The highest place comes first, and the sum so far is doubled at each next one.
fn grouped(places: Vec<[Vec<Tap>; 2]>) -> Vec<Group> {
    let mut groups = Vec::new();
    for signs in places.iter().rev() {
        let first = groups.len();
        for (taps, subtracts) in signs.iter().zip([0, u32::MAX]) {
            for some in taps.chunks(TAPS_IN_A_GROUP) {
                let mut group = Group { subtracts, ..Group::zeroed() };
                group.taps[..some.len()].copy_from_slice(some);
                groups.push(group);
            }
        }
        groups.resize(groups.len().max(first + 1), Group::zeroed());
        groups[first].doubles = u32::from(first > 0);
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::wgsl::testing::Scalars;

    /// It goes by the first field, as the test does in WGSL.
    impl Scalars for Tap {
        const SCALAR: naga::Scalar = naga::Scalar::I32;
    }
    use teem_core::rule::{Rule, Transition};

    #[test]
    fn structs_mirror_the_shaders() {
        crate::gpu::assert_mirrors!(Tap { x, y, plane, cells }, "Tap" in "count.wgsl");
        crate::gpu::assert_mirrors!(Group { taps, subtracts, doubles }, "Group" in "count.wgsl");
    }

    #[test]
    fn no_named_shape_has_taps_for_the_square_of_its_range() {
        for letter in "MNC2BD+X*#HA3LG".chars() {
            let rule: Rule = format!("R50,C0,S2,B3,N{letter}").parse().unwrap();
            let Transition::Count(count) = rule.transition() else { panic!("{rule} is no count") };
            let taps = TAPS_IN_A_GROUP * groups_of(&CompiledCount::of(count)).1.len();
            assert!(taps <= 16 * 101, "{rule} has {taps}");
        }
    }
}
