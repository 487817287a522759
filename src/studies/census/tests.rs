use super::*;
use crate::simulation::Setup;
use std::sync::Arc;
use teem_core::board::{Cells, Rect, Size};
use teem_formats::Pattern;

fn census(simulation: &mut Simulation) -> Census {
    Sample::of(simulation).unwrap().census(&|| true).unwrap()
}

/// As `3 block, 1 xs9_..., 2 unclassified`.
fn listing(simulation: &mut Simulation) -> String {
    let Census { entries, unclassified_groups, .. } = census(simulation);
    let known = entries.iter().map(|entry| format!("{} {}", entry.count, entry.name.unwrap_or(&entry.apgcode)));
    let unknown = (unclassified_groups > 0).then(|| format!("{unclassified_groups} unclassified"));
    known.chain(unknown).collect::<Vec<_>>().join(", ")
}

fn start(rule: &str, cells: &str) -> Simulation {
    Setup::new().pattern(format!("x = 0, y = 0, rule = {rule}\n{cells}!").parse().unwrap()).start().unwrap()
}

fn assert_always(simulation: &mut Simulation, generations: u64, expected: &str) {
    for generation in 0..generations {
        assert_eq!(listing(simulation), expected, "generation {generation} of {}", simulation.facts().grid_rule());
        simulation.advance(1).unwrap();
    }
}

fn decode(apgcode: &str) -> Arc<Cells> {
    apgcode.parse::<Pattern>().unwrap().cells
}

#[test]
fn every_named_object_gets_its_own_code_in_any_phase_and_orientation() {
    let mut simulation = start("B3/S23", "b");
    for (index, (apgcode, name)) in names::NAMES.iter().enumerate() {
        let cells = decode(apgcode).mapped(|x, y| [(x, y), (-y, x), (y, x), (-x, -y), (x, -y)][index % 5]);
        simulation.fill(Rect::PLANE, teem_core::board::Soup::EMPTY).unwrap();
        simulation.paint(&cells, (60, -3), true).unwrap();
        assert_always(&mut simulation, if apgcode.starts_with("xs") { 1 } else { 30 }, &format!("1 {name}"));
    }
}

#[test]
fn the_built_in_patterns_have_the_names_of_their_codes() {
    for (builtin, name) in [
        ("eater", "eater 1"),
        ("clock", "clock"),
        ("figure-eight", "figure eight"),
        ("tumbler", "tumbler"),
        ("queen-bee-shuttle", "cis-queen bee shuttle"),
        ("heavyweight-spaceship", "heavyweight spaceship"),
        ("loafer", "loafer"),
        ("copperhead", "xq10_o5995ozes88sezw33"),
    ] {
        let mut simulation = Setup::new().pattern(Pattern::builtin(builtin).unwrap()).start().unwrap();
        assert_always(&mut simulation, 10, &format!("1 {name}"));
    }
}

#[test]
fn neighbours_are_separated() {
    for (cells, expected) in [
        ("2ob2o$2ob2o", "2 block"),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o", "4 blinker"),
        (
            "2ob2ob2ob2ob2ob2ob2ob2o$2ob2ob2ob2ob2ob2ob2ob2o2$2ob2ob2ob2ob2ob2ob2ob2o$2ob2ob2ob2ob2ob2ob2ob2o",
            "16 block",
        ),
        ("2o$o2bo$2b2o2$2b2o$2b2o", "1 block, 1 aircraft carrier"),
        ("2bo4bo$2ob4ob2o$2bo4bo5$4b2o$4b2o", "1 pentadecathlon, 1 block"),
    ] {
        assert_always(&mut start("B3/S23", cells), 16, expected);
    }
}

#[test]
fn the_ash_of_known_methuselahs() {
    for (name, expected) in [
        ("r-pentomino", "8 block, 6 glider, 4 blinker, 4 beehive, 1 boat, 1 ship, 1 loaf"),
        ("acorn", "41 blinker, 34 block, 30 beehive, 13 glider, 8 boat, 5 loaf, 3 ship, 2 barge, 2 pond, 1 mango"),
    ] {
        let mut simulation = Setup::new().pattern(Pattern::builtin(name).unwrap()).start().unwrap();
        simulation.advance(5206).unwrap();
        assert_eq!(listing(&mut simulation), expected);
        simulation.advance(1 << 50).unwrap();
        assert_eq!(listing(&mut simulation), expected);
    }
}

#[test]
fn a_glider_stays_one_glider_across_every_kind_of_edge() {
    for suffix in ["T12,9", "T12+3,10", "K12*,11", "K12,12*+1", "T0,9"] {
        assert_always(&mut start(&format!("B3/S23:{suffix}"), "bo$2bo$3o"), 120, "1 glider");
    }
    // This one keeps clear of the corners.
    for suffix in ["C30,30", "S30"] {
        assert_always(
            &mut start(&format!("B3/S23:{suffix}"), "13$13bo2bo$12bo$12bo3bo$12b4o"),
            130,
            "1 lightweight spaceship",
        );
    }
    assert_always(&mut start("B3/S23:T8,8", "o6bo7$o6bo"), 1, "1 block");
}

#[test]
fn what_is_no_object_is_counted_as_such() {
    let mut simulation = start("B3/S23", "b2o40b2o$2o41b2o$bo");
    assert_eq!(
        (listing(&mut simulation), census(&mut simulation).unclassified_cells),
        ("1 block, 1 unclassified".into(), 5)
    );
    // A ring round a torus, and a blinker with no room to turn.
    assert_always(&mut start("B3/S23:T6,8", "2ob2o$2ob2o"), 1, "1 unclassified");
    assert_always(&mut start("B3/S23:P9,9", "3o"), 1, "1 unclassified");
    let mut soup = Setup::new().size(Size::square(100)).seed(1).start().unwrap();
    let expected = Census {
        entries: Vec::new(),
        unclassified_groups: 1,
        unclassified_cells: soup.population().unwrap().try_into().unwrap(),
    };
    assert_eq!(census(&mut soup), expected);
}

#[test]
fn other_families_of_rules() {
    assert_always(&mut start("B2/S", "bo$o$o$bo"), 2, "1 xq1_69");
    assert_always(&mut start("/2/3", "2A$2B"), 2, "1 xq1_03_3");
    assert_always(&mut start("B3/S2-i34q", "bo$2bo$3o"), 4, "1 glider");
    assert_always(&mut start("B0123478/S01234678", "3o"), 2, "1 blinker");
    // Each is the other turned by 60 degrees.
    let [across, slanted] = ["2o", "o$bo"].map(|cells| listing(&mut start("B2/S34H", cells)));
    assert!(across == slanted && across.starts_with("1 xp2_"), "{across} and {slanted}");
}

#[test]
fn a_settled_soup_has_one_census_in_every_phase_and_on_every_engine() {
    let setup = Setup::new().size(Size::new(300, 200).unwrap()).seed(3);
    let mut simulation = setup.start().unwrap();
    simulation.advance(20_000).unwrap();
    let first = census(&mut simulation);
    assert!(first.unclassified_cells == 0 && first.entries.len() > 6, "{first:?}");
    simulation.advance(1).unwrap();
    let resources = Setup::new().engine(teem_engines::EngineKind::Gpu).resources;
    assert_eq!(census(&mut Simulation::new(&simulation.snapshot().unwrap(), &resources, Some(0.0)).unwrap()), first);
}

#[test]
fn the_object_at_a_cell_is_named() {
    let mut simulation = start("B3/S23:T40,40", "o38bo$o38bo9$10b2o$9bo2bo$10b2o20$10b2o$9b2o$10bo");
    let mut name_at = |x, y| object_at(&mut simulation, x, y).unwrap();
    assert_eq!(name_at(-20, -20).as_deref(), Some("block (xs4_33)"));
    assert_eq!(name_at(19, -19).as_deref(), Some("block (xs4_33)"));
    assert_eq!(name_at(-10, -9).as_deref(), Some("beehive (xs6_696)"));
    assert_eq!([name_at(0, 0), name_at(-10, 13)], [None, None]);
}

#[test]
fn oscillators_that_change_each_others_sparks_are_one_object_in_every_phase() {
    assert_always(&mut start("B2o/S2m34H", "obo$2o$2o$5bo$2bo3b2o"), 8, "1 xp8_oa73");
}

#[test]
fn a_census_of_the_plane_can_be_stopped_before_it_takes_its_memory() {
    let mut gun = Setup::new().pattern(teem_formats::Pattern::builtin("gosper-glider-gun").unwrap()).start().unwrap();
    gun.advance(1 << 20).unwrap();
    let mut field = Field::whole(gun.unmarked_board()).unwrap();
    assert!(field.unpack(&|| false).is_none() && field.population() == 0);
}
