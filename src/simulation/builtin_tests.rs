use crate::simulation::{Setup, Simulation};
use std::collections::HashSet;
use teem_core::board::{Cells, Edges, Rect, Size};
use teem_formats::Pattern;
use teem_formats::builtin::Behaviour::*;
use teem_formats::builtin::{BUILTINS, Builtin};

fn cells(simulation: &mut Simulation) -> Cells {
    simulation.cells(simulation.facts().grid.bounds()).unwrap()
}

fn positions(simulation: &mut Simulation) -> HashSet<(i64, i64)> {
    cells(simulation).positions().collect()
}

fn population_of(simulation: &mut Simulation) -> u64 {
    simulation.population().unwrap().try_into().unwrap()
}

/// The populations of the next `count` generations, beginning with this one.
fn populations(simulation: &mut Simulation, count: u64) -> Vec<u64> {
    let mut next = |_| {
        let population = population_of(simulation);
        simulation.advance(1).unwrap();
        population
    };
    (0..count).map(&mut next).collect()
}

/// The first generation at which the pattern has its own shape again, and how far it has moved.
fn first_return(simulation: &mut Simulation) -> (u64, i64, i64) {
    let start = cells(simulation);
    let from = start.bounds().unwrap();
    let returned = (1..=30).find_map(|generation| {
        simulation.advance(1).unwrap();
        let now = cells(simulation);
        let (dx, dy) = now.bounds().map(|to| (to.left - from.left, to.top - from.top))?;
        (start.moved(dx, dy) == now).then_some((generation, dx, dy))
    });
    returned.unwrap_or_default()
}

#[test]
fn every_pattern_does_what_it_says_in_the_room_that_it_asks_for() {
    for Builtin { name, behaviour, room, .. } in BUILTINS {
        let setup = Setup::new().pattern(Pattern::builtin(name).unwrap()).size(Size::square(*room));
        // Thousands of generations of a large board would take minutes, so there the room is checked afterwards.
        let edges = if *room > 1000 { Edges::Infinite } else { Edges::Dead };
        let simulation = &mut setup.edges(edges).start().unwrap();
        match *behaviour {
            Still => assert_eq!(first_return(simulation), (1, 0, 0), "{name}"),
            Oscillator { period } => assert_eq!(first_return(simulation), (period, 0, 0), "{name}"),
            Spaceship { period, dx, dy } => assert_eq!(first_return(simulation), (period, dx, dy), "{name}"),
            Gun { period } => {
                let start = cells(simulation);
                let counts = populations(simulation, period);
                assert_eq!(population_of(simulation), counts[0] + 5, "{name}");
                simulation.paint(&start, (0, 0), false).unwrap();
                assert_eq!(population_of(simulation), 5, "{name}: all but the glider is as it was");
            }
            Vanishes { lifespan } => {
                simulation.advance(lifespan - 1).unwrap();
                assert!(matches!(populations(simulation, 2)[..], [(1..), 0]), "{name}");
            }
            Settles { lifespan, population } => {
                simulation.advance(lifespan - 1).unwrap();
                let boards: Vec<_> =
                    (0..28).map(|_| (positions(simulation), simulation.advance(1).unwrap()).0).collect();
                // Once it has settled, only the five cells of each glider are gone 24 generations later.
                let gone = [0, 1, 2, 3].map(|start| boards[start].difference(&boards[start + 24]).count());
                assert!(Size::square(*room).centred().encloses(cells(simulation).bounds().unwrap()), "{name}");
                assert_eq!(boards[1].len() as u64, population, "{name}");
                assert!(gone[0] != gone[1] && gone[1] % 5 == 0 && gone[1..] == [gone[1]; 3], "{name}: {gone:?}");
            }
            Replicator { period, copies } => {
                let start = positions(simulation);
                simulation.advance(period).unwrap();
                let later = positions(simulation);
                let holds_a_copy = |(dx, dy): &(i64, i64)| start.iter().all(|(x, y)| later.contains(&(x + dx, y + dy)));
                let found = Rect::new(-12, -12, 25, 25).positions().filter(holds_a_copy).count();
                assert_eq!((found, later.len()), (copies as usize, copies as usize * start.len()), "{name}");
            }
        }
    }
}
