use super::*;
use crate::isolation::Cell;

/// Gives some soups, and keeps each one's ending, generation and the populations of its clusters.
struct Recorder {
    soups: Vec<Vec<Word>>,
    /// Whether it takes a soup that is restless, though not at a limit.
    is_impatient: bool,
    goes_on: bool,
    endings: Vec<(Ending, u64, Vec<usize>)>,
}

impl Client for Recorder {
    fn next_soup(&mut self, words: &mut Vec<Word>) -> Option<u64> {
        words.extend(self.soups.pop()?);
        Some(0)
    }

    fn take(&mut self, ash: Ash<'_>) -> bool {
        let mut populations: Vec<_> = ash.clusters.iter().map(<[Cell]>::len).collect();
        populations.sort_unstable();
        self.endings.push((ash.ending, ash.generation, populations));
        self.is_impatient
    }

    fn go_on(&self) -> bool {
        self.goes_on
    }
}

/// Rows of `o` and `.`, with `$` between them.
fn drawn(picture: &str, (left, top): (i64, i64)) -> Vec<Word> {
    let bits = |row: &str| row.bytes().rev().fold(0, |bits, cell| bits << 1 | u64::from(cell == b'o'));
    (top..).zip(picture.split('$')).map(|(y, row)| (left, y, bits(row))).collect()
}

/// What some pictures come to together, which is the same at every SIMD level.
fn endings(rule: &str, pictures: &[(&str, (i64, i64))], is_impatient: bool) -> Vec<(Ending, u64, Vec<usize>)> {
    let words: Vec<_> = pictures.iter().flat_map(|&(picture, corner)| drawn(picture, corner)).collect();
    let at_a_level = |level| {
        let mut recorder = Recorder { soups: vec![words.clone()], is_impatient, goes_on: true, endings: Vec::new() };
        assert!(SoupRunner::new(&rule.parse().unwrap(), level).run(&mut recorder));
        recorder.endings
    };
    let all: Vec<_> = SimdLevel::available().into_iter().map(at_a_level).collect();
    assert!(all.iter().all(|endings| *endings == all[0]), "{all:?}");
    all[0].clone()
}

fn ash(pictures: &[(&str, (i64, i64))]) -> Vec<usize> {
    let [(Ending::Settled { .. }, _, populations)] = &endings("B3/S23", pictures, true)[..] else { panic!() };
    populations.clone()
}

const BLOCK: &str = "oo$oo";
const TO_THE_SOUTH_EAST: &str = ".o$..o$ooo";
const TO_THE_NORTH_WEST: &str = "ooo$o$.o";
const R_PENTOMINO: &str = ".oo$oo$.o";

#[test]
fn the_r_pentomino_leaves_its_ash_wherever_it_lies_in_a_tile() {
    // Of its 25 objects, some blinkers lie in one cluster.
    let expected = ash(&[(R_PENTOMINO, (0, 0))]);
    assert_eq!(expected.iter().sum::<usize>(), 116);
    for corner in [(24, 0), (-27, 122), (25, -126), (1000, -999), (3, 3)] {
        assert_eq!(ash(&[(R_PENTOMINO, corner)]), expected, "{corner:?}");
    }
    assert_eq!(ash(&[]), []);
}

#[test]
fn a_collision_is_not_missed_however_far_off_it_is() {
    for obstacle in [BLOCK, TO_THE_NORTH_WEST] {
        for lane in -3..=3 {
            let [near, far] =
                [12, 2012].map(|away| ash(&[(TO_THE_SOUTH_EAST, (0, 0)), (obstacle, (away + lane, away))]));
            assert!(near == far && near != [4, 5] && near != [5, 5], "{obstacle} {lane}: {near:?} {far:?}");
        }
    }
}

#[test]
fn a_ship_that_has_left_is_recalled_when_something_gets_in_its_way() {
    // The spaceship comes up from behind, and meets the glider long after that has left its tiles.
    const TO_THE_EAST: &str = "o..o$....o$o...o$.oooo";
    let mut collisions = 0;
    for gap in -4..=4 {
        let [near, far] = [20, 420].map(|lead| ash(&[(TO_THE_SOUTH_EAST, (0, 0)), (TO_THE_EAST, (gap - lead, lead))]));
        assert_eq!(near.iter().sum::<usize>(), far.iter().sum::<usize>(), "{gap}");
        collisions += usize::from(near.len() != 2 || near[0] != 5);
    }
    assert!(collisions > 0);
}

#[test]
fn an_oscillator_that_never_sleeps_is_proved_to_repeat() {
    let pentadecathlon = "..o....o$oo.oooo.oo$..o....o";
    let endings = endings("B3/S23", &[(pentadecathlon, (20, 0)), (TO_THE_NORTH_WEST, (0, -20))], true);
    assert!(matches!(&endings[..], [(Ending::Settled { period: 240 }, _, cells)] if cells == &[5, 12]), "{endings:?}");
}

#[test]
fn what_never_settles_is_reviewed_and_then_stopped() {
    let switch_engine = "......o$....o.oo$....o.o$....o$..o$o.o";
    let reviews = endings("B3/S23", &[(switch_engine, (0, 0))], false);
    let is_last = |(ending, ..): &(Ending, _, _)| *ending == Ending::Restless { is_at_a_limit: true };
    assert_eq!(reviews.iter().map(is_last).collect::<Vec<_>>(), [false, false, true]);
    // It moves a cell in twelve generations.
    assert!(reviews[0].1 > FIRST_REVIEW && reviews[2].1.abs_diff(12 * FURTHEST_CELL as u64) < 5000, "{}", reviews[2].1);
    assert!(matches!(endings("B2/S", &[("oo$$o.o", (0, 0))], true)[..], [(Ending::Exploded, ..)]));
}

#[test]
fn a_runner_that_was_stopped_starts_afresh() {
    let mut runner = SoupRunner::new(&Rule::LIFE, SimdLevel::best());
    let soups = vec![drawn(R_PENTOMINO, (0, 0)); 500];
    let mut recorder = Recorder { soups, is_impatient: true, goes_on: false, endings: Vec::new() };
    assert!(!runner.run(&mut recorder));
    let mut recorder = Recorder { soups: vec![drawn(BLOCK, (0, 0))], goes_on: true, endings: Vec::new(), ..recorder };
    assert!(runner.run(&mut recorder));
    assert!(matches!(&recorder.endings[..], [(_, _, cells)] if cells == &[4]));
}
