//! That tiles do sleep, and the fleet against HashLife. The conformance suite checks the cells of bounded boards.

use super::*;
use crate::conformance::grid;
use crate::conformance::plane::PLANE;
use crate::conformance::sleep::{BLINKER, BLOCK, PULSAR, SHIPS, bitmap_of};
use crate::cpu::CpuConfig;
use crate::hashlife::HashLife;
use crate::simd::SimdLevel;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use teem_core::board::{Edges, Soup, Tree, View};

const TINY: TileSize = TileSize { width: 12, height: 12 };

fn tiles_of(grid: Grid, rule: &Rule, size: TileSize, parts: &[Bitmap]) -> Tiles {
    let mut tiles = Tiles::new(grid, CompiledRule::of(rule), size, Arc::new(Crew::new(SimdLevel::best(), 2)), u64::MAX);
    parts.iter().for_each(|part| tiles.write(std::slice::from_ref(part)).unwrap());
    tiles
}

fn advance(tiles: &mut Tiles, generations: u64) {
    assert_eq!(tiles.advance(generations, usize::MAX, None).unwrap(), generations);
}

#[test]
fn ash_and_pulsars_cost_nothing_on_any_grid() {
    for suffix in ["T200,100", "P200,100", "K200*,100", "S200"] {
        let grid = Grid::from_suffix(suffix).unwrap().unwrap();
        let ash = [bitmap_of(PULSAR, -6, -6), bitmap_of(BLINKER, -100, 20), bitmap_of(BLOCK, 98, -30)];
        let mut tiles = tiles_of(grid, &Rule::LIFE, TileSize::default(), &ash);
        advance(&mut tiles, ROUND as u64);
        let visits = tiles.visits();
        advance(&mut tiles, 1_000_000_000_000_000_003);
        assert_eq!(tiles.visits(), visits, "{suffix}");
        // A pulsar has 48, 56 and 72 cells in turn.
        assert_eq!(tiles.population(), 56 + 3 + 4, "{suffix}");
    }
}

#[test]
fn work_and_memory_follow_a_glider_round_a_huge_torus() {
    let torus = grid(1 << 20, 1 << 20, Edges::Wrap);
    let corner = (1 << 19) - 1000;
    let mut tiles = tiles_of(torus, &Rule::LIFE, TileSize::default(), &[bitmap_of(SHIPS[0].0, corner, corner)]);
    advance(&mut tiles, 12_000);
    assert!(tiles.visits() < 4 * 12_000 / ROUND as u64 && tiles.bytes() < 10_000);
    let place = corner + 3000 - (1 << 20);
    assert_eq!(tiles.survey().bounds, Some(Rect::new(place, place, 3, 3)));
}

/// Runs the plane in steps of odd lengths beside HashLife, and returns how many ships had escaped after each.
fn compare_with_hashlife(rule: &Rule, size: TileSize, parts: &[Bitmap], steps: &[u64]) -> Vec<usize> {
    let mut tiles = tiles_of(PLANE, rule, size, parts);
    tiles.let_ships_escape();
    let mut hashlife = HashLife::new(Tree::default(), rule, CpuConfig::new(Some(1)), u64::MAX);
    parts.iter().for_each(|part| hashlife.tree.write(std::slice::from_ref(part)));
    let view = View { blocks: Rect::new(-64, -64, 128, 128), shift: 3 };
    let step = |&generations: &u64| {
        advance(&mut tiles, generations);
        hashlife.advance(generations).unwrap();
        let mut tree = Tree::default();
        tiles.add_to_tree(&mut tree);
        assert!(hashlife.tree.matches(&tree), "under {rule}, after a step of {generations}");
        assert_eq!(hashlife.tree.population(), tiles.population().into());
        assert!(hashlife.tree.tallies(view) == tiles.tallies(view));
        tiles.escaped_ships()
    };
    steps.iter().map(step).collect()
}

#[test]
fn ships_that_escape_leave_no_tiles_and_go_any_distance() {
    let parts = SHIPS.map(|(ship, (dx, dy))| bitmap_of(ship, 20 * dx, 20 * dy));
    let escaped = compare_with_hashlife(&Rule::LIFE, TileSize::default(), &parts, &[1001, 1, (1 << 50) + 3]);
    assert_eq!(escaped, [8; 3]);
}

#[test]
fn ships_that_fly_close_together_escape_as_one() {
    let parts = [(0, 0), (9, 2), (3, 14)].map(|(x, y)| bitmap_of(SHIPS[0].0, x, y));
    assert_eq!(compare_with_hashlife(&Rule::LIFE, TileSize::default(), &parts, &[301, 1 << 30]), [1, 1]);
}

#[test]
fn a_search_checks_only_so_many_ships_and_later_ones_find_the_rest() {
    let ships = launch::MOST_COURSES + 10;
    let parts: Vec<_> = (0..ships as i64).map(|index| bitmap_of(SHIPS[0].0, 100 * index, 0)).collect();
    let escaped = compare_with_hashlife(&Rule::LIFE, TINY, &parts, &[7, 500]);
    assert!((1..=launch::MOST_COURSES).contains(&escaped[0]), "{escaped:?}");
    assert_eq!(escaped[1], ships);
}

#[test]
fn a_ship_is_put_back_when_something_gets_in_its_way() {
    // The first glider has a clear course, until the third or the debris of the second crosses it.
    let mut recalls = 0;
    for shift in 0..12 {
        let parts = [
            bitmap_of(SHIPS[0].0, -60, 0),
            bitmap_of(SHIPS[0].0, 60, 60),
            bitmap_of(SHIPS[2].0, 0, 310 + shift),
            bitmap_of(BLOCK, 160 + shift % 4, 160),
        ];
        let escaped = compare_with_hashlife(&Rule::LIFE, TINY, &parts, &[49; 24]);
        recalls += escaped.windows(2).filter(|pair| pair[1] < pair[0]).count();
    }
    assert!(recalls > 0);
}

#[test]
fn ships_that_cross_and_collide_agree_with_hashlife() {
    let mut random = StdRng::seed_from_u64(8);
    let mut most_escaped = 0;
    for size in [TINY, TileSize::default()].repeat(12) {
        // Each comes near the origin at about the same time.
        let mut aim = |(ship, (dx, dy)): (&str, (i64, i64))| {
            let distance = random.random_range(80..130) * if dx * dy == 0 { 2 } else { 1 };
            bitmap_of(ship, random.random_range(-30..30) - distance * dx, random.random_range(-30..30) - distance * dy)
        };
        let escaped = compare_with_hashlife(&Rule::LIFE, size, &SHIPS.map(&mut aim), &[101, 199, 101, 199, 701]);
        most_escaped = most_escaped.max(escaped[0].min(escaped[4]));
    }
    assert!(most_escaped > 0);
}

#[test]
fn soups_send_out_ships_under_every_kind_of_rule() {
    for (rule, side, seeds) in [("B3/S23", 40, 12), ("B3/S2-i34q", 40, 12), ("/2/3", 5, 12), ("B0235/S0", 4, 60)] {
        let escapes = (0..seeds).map(|seed| {
            let mut soup = Bitmap::new(Rect::new(-3, -3, side, side));
            Soup::new(0.35, seed).unwrap().draw(&mut soup);
            compare_with_hashlife(&rule.parse().unwrap(), TINY, &[soup], &[151, 97, 5])[2]
        });
        assert!(escapes.sum::<usize>() > 0, "{rule}");
    }
}
