//! The checks of a bounded engine. [`enrol_engines`](crate::enrol_engines) makes a test of each.

use super::twins::{Start, Twins, grid, random_part};
use crate::Aging;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use teem_core::board::{Edges, Frame, Grid, OLDEST, Rect, Soup, Survey, View};
use teem_core::rule::{Counts, Rule, RuleFile};

/// These values are a promise: seeds and digests that people have published must keep their meaning.
pub fn soups_and_digests_are_pinned(start: &Start) {
    let mut engine = start(grid(301, 77, Edges::Wrap), &Rule::LIFE);
    for (density, seed, population, digest) in [
        (0.5, 1, 11542, "9326a55589b8d801"),
        (0.37, (1 << 53) - 1, 8665, "f609dc4464cf62fd"),
        (1.0, 5, 301 * 77, "4d23004ddc855444"),
        (0.0, 5, 0, "0000000000000000"),
    ] {
        engine.fill(Soup::new(density, seed).unwrap()).unwrap();
        let survey = engine.survey().unwrap();
        assert_eq!(
            (survey.population, &*Survey::digest_text(survey.digest)),
            (population, digest),
            "density {density}"
        );
    }
}

pub fn awkward_sizes(start: &Start) {
    let tiny = [(1, 1), (1, 9), (9, 1), (2, 2), (3, 5), (31, 33), (64, 64)];
    let larger = [(127, 7), (129, 70), (256, 25), (257, 131), (1100, 51), (3001, 13), (5, 1500)];
    // Unlike Life, this rule neither dies out on a thin board nor forgets a wrong cell.
    let replicator = "B1357/S02468".parse().unwrap();
    for (width, height) in tiny.into_iter().chain(larger) {
        for edges in [Edges::Wrap, Edges::Dead] {
            for rule in [&Rule::LIFE, &replicator] {
                let mut twins = Twins::with_soup(start, grid(width, height, edges), rule, 0.6);
                [0, 1, 7, 67].into_iter().for_each(|generations| twins.advance_and_compare(generations));
            }
        }
    }
}

pub fn random_rules(start: &Start) {
    let mut random = StdRng::seed_from_u64(2);
    for edges in [Edges::Wrap, Edges::Dead] {
        let mut twins = Twins::with_soup(start, grid(600, 45, edges), &Rule::LIFE, 0.5);
        for _ in 0..5 {
            let rule = Rule::from_counts(Counts { birth: random.random::<u16>() << 1, survival: random.random() });
            let soup = Soup::new(random.random_range(0.1..0.9), random.random()).unwrap();
            twins.set_rule(&rule);
            twins.agree("fill", |engine| engine.fill(soup));
            twins.advance_and_compare(random.random_range(5..20));
        }
    }
}

pub fn every_family_of_rule(start: &Start) {
    let mut random = StdRng::seed_from_u64(5);
    for (index, rule) in Rule::one_of_each_family(&mut random).iter().enumerate() {
        for (width, height, edges) in
            [(700, 27, [Edges::Wrap, Edges::Dead][index % 2]), (5, 4, [Edges::Dead, Edges::Wrap][index % 2])]
        {
            let mut twins = Twins::with_soup(start, grid(width, height, edges), rule, 0.3);
            for generations in [1, 12, 3] {
                twins.advance_and_compare(generations);
                twins.write_random_region(&mut random);
            }
            twins.agree("the parity", |engine| {
                engine.set_parity(true);
                Ok(())
            });
            twins.advance_and_compare(9);
            twins.count_and_compare([1, 5][index % 2], 7);
            for shift in [0, 3, 6] {
                let view = View { blocks: twins.bounds.grown(5).blocks(shift, shift), shift };
                twins.agree("a frame", |engine| engine.frame(view));
            }
            twins.agree("refilling", |engine| engine.fill(Soup::new(0.5, 9)?));
            twins.advance_and_compare(0);
        }
    }
}

/// Every neighbourhood, sums of 8, 16 and 32 bits, and boards as narrow as their rules allow.
pub fn weighted_counts(start: &Start) {
    let named =
        "MNC2BD+X*#HA3LG".chars().map(|letter| (format!("R3,C0,S{SCATTERED},B1,{SCATTERED},N{letter}"), 203, 13));
    let others = [
        ("R1,C0,M1,S3..4,B3..3,NM", 2, 2),
        ("R2,C0,S0,3-24,B0,2,5,NM", 2200, 9),
        ("R9,C0,M1,S100..150,B115..160,NM", 333, 18),
        ("R9,C4,S60-75,B62-80,NN", 1100, 400),
        ("R70,C0,M1,S5000..6000,B5500..6100,NM", 141, 140),
        ("R15,C0,M1,S15000..20000,B18000..21000,NG", 70, 31),
        ("R1,C0,S0-40,B0-20,NW7F8102FF0011830A05,31", 131, 9),
    ];
    let others = others.map(|(rule, width, height)| (rule.into(), width, height));
    let mut random = StdRng::seed_from_u64(8);
    for (index, (rule, width, height)) in named.chain(others).enumerate() {
        let rule: Rule = rule.parse().unwrap();
        let grid = grid(width, height, [Edges::Wrap, Edges::Dead][index / 2 % 2]);
        let mut twins = Twins::with_soup(start, grid, &rule, 0.3);
        twins.agree("keeping ages", |engine| engine.keep_ages(rule.states() == 2));
        twins.advance_and_compare(1);
        if grid.bounds().area() * u64::from(rule.range().pow(2)) < 1 << 22 {
            twins.write_random_region(&mut random);
            twins.advance_and_compare(3);
        }
        let view = View { blocks: twins.bounds.grown(5).blocks(1, 1), shift: 1 };
        twins.agree("a frame", |engine| engine.frame(view));
    }
}

/// Counts that no neighbourhood of range 3 is too small for, and that tell most wrong sums from the right one.
const SCATTERED: &str = "2,4-5,8";

/// Tables on boards that are mostly quiet, on twisted grids, and where empty space does not stay empty.
pub fn tables(start: &Start) {
    let text = "@TABLE\nn_states:2\nneighborhood:oneDimensional\nsymmetries:none\n0001\n0011\n1110\n1100";
    let filling = Rule::from(RuleFile::new(text, 1).into_table("Filling").unwrap());
    let [wireworld, marked, investigator] =
        ["WireWorld", "LifeSuper", "B2/S3VInvestigator"].map(|rule| rule.parse().unwrap());
    let mut random = StdRng::seed_from_u64(9);
    for (suffix, rule, density) in [
        ("T600,500", &marked, 0.01),
        ("K131*+1,20", &marked, 0.3),
        ("S66", &wireworld, 0.1),
        ("C1,2", &wireworld, 0.5),
        ("T128-3,9", &investigator, 0.2),
        ("P70,9", &filling, 0.0),
        ("T1,1", &filling, 0.0),
    ] {
        let mut twins = Twins::with_soup(start, Grid::from_suffix(suffix).unwrap().unwrap(), rule, density);
        twins.agree("keeping ages", |engine| engine.keep_ages(rule.states() == 2));
        for generations in [3, 1, 8] {
            twins.advance_and_compare(generations);
            twins.write_random_region(&mut random);
        }
        let view = View { blocks: twins.bounds.blocks(1, 1), shift: 1 };
        twins.agree("a frame", |engine| engine.frame(view));
    }
}

pub fn twisted_grids(start: &Start) {
    let mut random = StdRng::seed_from_u64(7);
    let rules = ["B1357/S02468", "B0135/S246", "1357/1357/4"].map(|rule| rule.parse().unwrap());
    let large = ["T700+130,50", "T513,50-7", "K700*,50", "K640*+1,50", "K701,50*+1", "C700,51", "S130"];
    for (index, suffix) in
        large.into_iter().chain(["T3+1,1", "K1*,4", "K2,2*+1", "C1,1", "C2,3", "S1", "S2"]).enumerate()
    {
        let mut twins = Twins::with_soup(start, Grid::from_suffix(suffix).unwrap().unwrap(), &rules[index % 3], 0.6);
        for generations in [1, 6] {
            twins.advance_and_compare(generations);
            twins.write_random_region(&mut random);
        }
        twins.count_and_compare(1, 3);
    }
}

pub fn regions(start: &Start) {
    let mut random = StdRng::seed_from_u64(3);
    for edges in [Edges::Wrap, Edges::Dead] {
        let mut twins = Twins::with_soup(start, grid(1203, 61, edges), &Rule::LIFE, 0.0);
        for round in 0..12 {
            twins.write_random_region(&mut random);
            let part = random_part(twins.bounds, &mut random);
            twins.agree("a region", |engine| engine.read(part));
            twins.advance_and_compare(round % 6);
        }
    }
}

pub fn frames_and_ages(start: &Start) {
    let mut random = StdRng::seed_from_u64(4);
    let mut twins = Twins::with_soup(start, grid(700, 75, Edges::Wrap), &Rule::LIFE, 0.35);
    let compare_frames = |twins: &mut Twins, random: &mut StdRng| {
        for shift in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 14] {
            let beyond_the_board = Rect::new(-400, -50, 800, 100);
            for rect in [beyond_the_board, random_part(beyond_the_board, random)] {
                let view = View { blocks: rect.blocks(shift, shift), shift };
                twins.agree(&format!("the frame of {view:?}"), |engine| engine.frame(view));
                let used = || Frame { blocks: vec![[7, 7]; 999], ..Frame::default() };
                twins.agree(&format!("the live frame of {view:?}"), |engine| engine.live_frame(view, used())?.wait());
            }
        }
    };
    twins.advance_and_compare(3);
    compare_frames(&mut twins, &mut random);
    twins.agree("keeping ages", |engine| engine.keep_ages(true));
    for generations in [1, 6, 70] {
        twins.advance_and_compare(generations);
        twins.write_random_region(&mut random);
        compare_frames(&mut twins, &mut random);
    }
    twins.advance(21, Aging::Skip);
    twins.advance_and_compare(OLDEST.into());
    compare_frames(&mut twins, &mut random);
    twins.agree("refilling", |engine| engine.fill(Soup::new(0.5, 9)?));
    compare_frames(&mut twins, &mut random);
}
