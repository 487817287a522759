//! The viewer's logic, with no window and no thread.

use super::change::Change;
use super::history::Start;
use super::link::Link;
use super::messages::{Command, Event, WantedView};
use super::operation::{Operation, Turn};
use super::state::Session;
use crate::Summary;
use crate::engine::choice::Resources;
use crate::simulation::{Setup, Simulation, Snapshot};
use crate::studies::Outcome;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use std::time::Duration;
use teem_core::board::{Edges, Frame, Grid, Rect, Size, Soup, View};
use teem_core::rule::Rule;
use teem_formats::Pattern;

fn session(setup: Setup) -> (Session, Link) {
    let start = Start::from(setup.snapshot().unwrap());
    let (link, shared, _) = Link::new(&start, Box::new(|| ()));
    let mut session =
        Session::new(Simulation::new(&start.snapshot, &Resources::default(), None).unwrap(), start, shared);
    session.must(Command::Ages(true));
    (session, link)
}

fn soup(density: f64) -> Setup {
    Setup::new().size(Size::new(90, 60).unwrap()).seed(3).density(density)
}

impl Session {
    fn must(&mut self, command: Command) {
        self.obey(command).unwrap();
    }

    fn summary(&mut self) -> Summary {
        self.simulation.summary().unwrap()
    }

    fn picture(&mut self) -> Frame {
        self.simulation.frame(View { blocks: self.simulation.facts().grid.bounds(), shift: 0 }).unwrap()
    }

    fn live_cells(&mut self) -> Vec<(i64, i64)> {
        let cells = self.simulation.cells(self.simulation.facts().grid.bounds()).unwrap();
        cells.positions().collect()
    }
}

#[test]
fn a_stroke_draws_without_gaps_or_erases_and_is_one_undo() {
    let (mut session, _link) = session(soup(0.0));
    session.must(Command::StartStroke([0, 0], 1));
    session.must(Command::ExtendStroke([4, 2]));
    session.must(Command::ExtendStroke([4, 3]));
    let line = [(0, 0), (1, 1), (2, 1), (3, 2), (4, 2), (4, 3)];
    assert_eq!(session.live_cells(), line);
    session.must(Command::StartStroke([1, 1], 1));
    session.must(Command::ExtendStroke([500, 1]));
    assert_eq!(session.live_cells(), [(0, 0), (3, 2), (4, 2), (4, 3)]);
    session.must(Command::Undo);
    assert_eq!(session.live_cells(), line);
    session.must(Command::Undo);
    assert_eq!(session.live_cells(), []);
}

#[test]
fn undo_and_redo_return_to_every_board_even_in_another_process() {
    let (mut session, _link) = session(soup(0.4));
    let mut random = StdRng::seed_from_u64(5);
    let mut boards = Vec::new();
    for _ in 0..60 {
        (0..random.random_range(0..3)).for_each(|_| session.must(Command::Step));
        boards.push(session.summary());
        let x = random.random_range(-20..20);
        let y = random.random_range(-20..20);
        let grid = Grid::new(Size::new((70 + x) as u64, (70 + y) as u64).unwrap(), Edges::Dead);
        let filling = Soup::new(0.3, random.random()).unwrap();
        let selection = Rect::new(x / 2, y / 2, 9, 6);
        session.must(match random.random_range(0..12) {
            0 => Command::Begin(Start::from(Snapshot::soup(grid, Rule::LIFE, filling)).into()),
            1 => Command::Edit(Change::Fill(Rect::new(x, y, 70, 9), filling)),
            2 => Command::Edit(Change::Rule(["B36/S23", "B3/S234"][x as usize % 2].parse().unwrap())),
            3 => Command::Edit(Change::Grid(grid)),
            4 => Command::GoTo(session.simulation.generation() + 100u8),
            5 => {
                let to = Turn::Clockwise.in_place(selection).moved(2, -3);
                Command::Operate(selection, Operation::Move { to, turn: Some(Turn::Clockwise), goes_on: false })
            }
            6 => Command::Operate(selection, Operation::Advance),
            7 => Command::Operate(selection, Operation::AdvanceRest),
            8 => Command::Begin(
                Start::from(Setup::new().pattern(Pattern::builtin("acorn").unwrap()).snapshot().unwrap()).into(),
            ),
            _ => Command::StartStroke([x, y], 1),
        });
        session.until_keyframe = Duration::ZERO;
    }
    boards.push(session.summary());
    let folder = tempfile::tempdir().unwrap();
    let checkpoint = folder.path().join("rescued.teem");
    session.rescue(&checkpoint).unwrap();
    let (mut session, _link) = self::session(Setup::new().pattern(Pattern::open(&checkpoint).unwrap()));
    session.must(Command::Recall(checkpoint));
    for board in boards.iter().rev().skip(1) {
        session.must(Command::Undo);
        assert_eq!(session.summary(), *board);
    }
    for board in &boards[1..] {
        session.must(Command::Redo);
        assert_eq!(session.summary(), *board);
    }
}

#[test]
fn stepping_back_restores_cells_and_ages() {
    let (mut session, _link) = session(soup(0.4));
    session.must(Command::GoTo(700u32.into()));
    let mut pictures = Vec::new();
    for generation in 0..80 {
        if generation == 40 {
            session.must(Command::Edit(Change::Fill(Rect::new(0, 0, 9, 9), Soup::new(0.5, 1).unwrap())));
            session.until_keyframe = Duration::ZERO;
        }
        pictures.push(session.picture());
        session.must(Command::Step);
    }
    for picture in pictures.iter().rev() {
        session.must(Command::StepBack);
        assert!(session.picture() == *picture, "generation {}", session.simulation.generation());
    }
}

#[test]
fn reset_keeps_the_first_drawing_and_the_chosen_rule() {
    let (mut session, _link) = session(soup(0.0));
    session.must(Command::Edit(Change::line([0, 0], [4, 0], 1)));
    let drawing = session.live_cells();
    session.must(Command::GoTo(9u8.into()));
    session.must(Command::Edit(Change::Rule("B2/S".parse().unwrap())));
    session.must(Command::Step);
    let last = session.summary();
    session.must(Command::Reset);
    assert_eq!((session.live_cells(), session.summary().rule), (drawing, "B2/S:T90,60".into()));
    session.must(Command::Undo);
    assert_eq!(session.summary(), last);
}

#[test]
fn shrinking_says_what_it_cut_off_and_a_failed_resize_changes_nothing() {
    let (mut session, link) = session(soup(1.0));
    let resize = |size| Command::Edit(Change::Grid(Grid::new(Size::square(size), Edges::Wrap)));
    assert_eq!(session.obey(resize(1 << 29)).unwrap_err().kind(), teem_core::error::ErrorKind::Memory);
    session.must(resize(200));
    assert_eq!(session.live_cells(), Rect::new(-45, -30, 90, 60).positions().collect::<Vec<_>>());
    session.must(resize(10));
    assert!(
        link.events.try_iter().any(|event| matches!(event, Event::Warning(text) if text.starts_with("5,300 cells")))
    );
}

#[test]
fn history_stays_within_its_budget() {
    let (mut session, _link) = session(soup(0.5));
    session.history.budget = 20_000;
    for seed in 0..200 {
        session.must(Command::Edit(Change::Fill(Rect::new(-45, -30, 90, 60), Soup::new(0.5, seed).unwrap())));
        assert!(session.history.present.lineage().count() < 12 && session.history.undo.len() < 12);
    }
    let last = session.summary();
    session.must(Command::Step);
    session.must(Command::StepBack);
    assert_eq!(session.summary(), last);
}

#[test]
fn cutting_gives_rle_and_clears() {
    let (mut session, link) = session(Setup::new().pattern(Pattern::builtin("glider").unwrap()));
    session.must(Command::Copy { rect: Rect::new(-9, -9, 20, 20), cut: true });
    assert!(
        matches!(link.events.try_recv(), Ok(Event::Copied(text)) if text == "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n")
    );
    assert_eq!(session.live_cells(), []);
}

#[test]
fn the_end_of_a_run_is_announced_exactly_whatever_the_step() {
    for (name, expected) in [
        ("diehard", Outcome::Extinct { since: 130u8.into() }),
        ("glider", Outcome::Cycle { since: 0u8.into(), period: 480 }),
    ] {
        let size = if name == "glider" { Size::new(40, 24).unwrap() } else { Size::square(64) };
        let (mut session, link) = session(Setup::new().size(size).pattern(Pattern::builtin(name).unwrap()));
        while !session.watch.is_following_up() {
            session.watched(|session| session.advance(&77u8.into(), |_| true)).unwrap();
        }
        while !session.watch.has_news() {
            std::thread::yield_now();
        }
        session.publish(false).unwrap();
        assert_eq!(link.status().outcome, Some(expected));
        session.must(Command::StartStroke([9, 9], 1));
        session.publish(false).unwrap();
        assert!(link.status().outcome.is_none() && link.status().has_unsaved_drawing);
    }
}

#[test]
fn the_status_tells_which_tiles_are_awake() {
    let glider = Setup::new().size(Size::square(1000)).pattern(Pattern::builtin("glider").unwrap());
    let (mut session, link) = session(glider);
    session.must(Command::Ages(false));
    session.simulation.advance(1200).unwrap();
    for shift in [0, 5] {
        let view = View { blocks: Rect::new(-500, -500, 1000, 1000).blocks(shift, shift), shift };
        link.look_at(WantedView { view, lists_awake_tiles: true, ..WantedView::default() });
        session.publish(false).unwrap();
        let awake = link.status().awake.clone().unwrap();
        let is_shown = |&(x, y): &(i64, i64)| awake.parts.iter().any(|part| part.contains(x, y));
        assert!(session.live_cells().iter().all(is_shown) && awake.parts.len() <= 2, "{awake:?}");
        assert!(awake.share > 0.0 && awake.share < 0.01);
    }
}
