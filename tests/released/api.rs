//! A program that names every public item. Most breaks show as a failure to compile.
//!
//! The traits of clap and serde are left out, as the library's documentation leaves them out of the promise.

use super::Sandbox;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::{Bound, RangeFull};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;
use teem::{
    BigInt, BigUint, Bounds, Edges, EngineKind, Error, Pattern, Result, Rule, Setup, Simulation, Size, Summary,
};

fn small_soup() -> Setup {
    Setup::new().size(Size::new(64, 48).unwrap()).seed(7)
}

fn glider() -> Setup {
    Setup::new().pattern(Pattern::builtin("glider").unwrap())
}

#[test]
fn types_keep_their_traits() {
    fn sendable<T: Debug + Send + Unpin + 'static>() {}
    fn shareable<T: Clone + Debug + Send + Sync + Unpin + 'static>() {}
    fn value<T: Clone + Debug + Eq + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}
    fn copy<T: Copy>() {}
    fn hash<T: Hash>() {}
    fn error<T: std::error::Error + Send + Sync + Unpin + 'static>() {}
    fn printed<T: Display>() {}
    fn parsed<T: FromStr<Err = Error>>() {}

    sendable::<Simulation>();
    shareable::<Setup>();
    shareable::<Pattern>();
    value::<Bounds>();
    value::<Edges>();
    value::<EngineKind>();
    value::<Rule>();
    value::<Size>();
    value::<Summary>();
    copy::<Edges>();
    copy::<EngineKind>();
    copy::<Size>();
    hash::<Edges>();
    hash::<EngineKind>();
    hash::<Rule>();
    hash::<Size>();
    error::<Error>();
    printed::<EngineKind>();
    printed::<Rule>();
    printed::<Size>();
    parsed::<Pattern>();
    parsed::<Rule>();
    parsed::<Size>();

    assert_eq!(EngineKind::default(), EngineKind::Auto);
    assert_eq!(Rule::default(), Rule::LIFE);
    assert_eq!(Pattern::default().summary().unwrap().population, BigUint::ZERO);
}

#[test]
fn functions_keep_their_signatures() {
    let _: fn(u64, u64) -> Result<Size> = Size::new;
    let _: fn(Size) -> u64 = Size::width;
    let _: fn(Size) -> u64 = Size::height;

    let _: fn(&Rule) -> u16 = Rule::states;

    let _: fn(&str) -> Option<Pattern> = Pattern::builtin;
    let _: fn(PathBuf) -> Result<Pattern> = Pattern::open;
    let _: fn(&'static Path) -> Result<Pattern> = Pattern::open;
    let _: fn(&'static str) -> Result<Pattern> = Pattern::open;
    let _: fn(&Pattern) -> &Rule = Pattern::rule;
    let _: fn(&Pattern) -> Option<&str> = Pattern::name;
    let _: fn(&Pattern) -> Result<Summary> = Pattern::summary;

    let _: fn() -> Setup = Setup::new;
    let _: fn() -> Setup = Setup::default;
    let _: fn(Setup, Pattern) -> Setup = Setup::pattern;
    let _: fn(Setup, Size) -> Setup = Setup::size;
    let _: fn(Setup, Edges) -> Setup = Setup::edges;
    let _: fn(Setup, Rule) -> Setup = Setup::rule;
    let _: fn(Setup, f64) -> Setup = Setup::density;
    let _: fn(Setup, u64) -> Setup = Setup::seed;
    let _: fn(Setup, EngineKind) -> Setup = Setup::engine;
    let _: fn(Setup, usize) -> Setup = Setup::threads;
    let _: fn(Setup, String) -> Setup = Setup::adapter;
    let _: fn(Setup, &'static str) -> Setup = Setup::adapter;
    let _: fn(Setup, u64) -> Setup = Setup::memory;
    let _: fn(&Setup) -> Result<Simulation> = Setup::start;

    type GoOn = fn(&BigUint) -> bool;
    type Positions = Vec<(i64, i64)>;
    let _: fn(&mut Simulation, u64) -> Result<()> = Simulation::advance;
    let _: fn(&mut Simulation, &BigUint, GoOn) -> Result<()> = Simulation::advance_while;
    let _: fn(&Simulation) -> &BigUint = Simulation::generation;
    let _: fn(&Simulation) -> &Rule = Simulation::rule;
    let _: fn(&mut Simulation) -> Result<BigUint> = Simulation::population;
    let _: fn(&mut Simulation) -> Result<Summary> = Simulation::summary;
    let _: fn(&Simulation) -> Option<u64> = Simulation::seed;
    let _: fn(&Simulation) -> EngineKind = Simulation::engine;
    let _: fn(&Simulation) -> String = Simulation::device;
    let _: fn(&Simulation) -> Duration = Simulation::stepping_time;
    let _: fn(&mut Simulation, PathBuf) -> Result<()> = Simulation::save;
    let _: fn(&mut Simulation, &'static str) -> Result<()> = Simulation::save;
    let _: fn(&mut Simulation, Positions, bool) -> Result<()> = Simulation::set_cells;

    // The alias takes another error type too, and the large numbers are num-bigint's own.
    let _: fn(Result<u8>) -> std::result::Result<u8, Error> = std::convert::identity;
    let _: fn(Result<u8, String>) -> std::result::Result<u8, String> = std::convert::identity;
    assert_eq!(BigInt::from(-1), num_bigint::BigInt::from(-1));
    assert_eq!(BigUint::from(1u8), num_bigint::BigUint::from(1u8));
}

#[test]
fn sizes_and_rules_are_read_and_printed() {
    const LIFE: Rule = Rule::LIFE;
    assert_eq!(LIFE.to_string(), "B3/S23");
    for (text, printed, states) in [
        ("HighLife", "B36/S23", 2),
        ("23/36", "B36/S23", 2),
        ("b36s23", "B36/S23", 2),
        ("B2ceikn/S12", "B2-a/S12", 2),
        ("B13/S012V", "B13/S012V", 2),
        ("B245/S3H", "B245/S3H", 2),
        ("g4b2s345", "345/2/4", 4),
        ("Brian's Brain", "/2/3", 3),
        ("B2/S345/C256", "345/2/256", 256),
    ] {
        let rule: Rule = text.parse().unwrap();
        assert_eq!(rule.to_string(), printed);
        assert_eq!(rule.states(), states);
        assert_eq!(rule, printed.parse().unwrap());
    }
    let size: Size = "64kx100".parse().unwrap();
    assert_eq!(size.width(), 65_536);
    assert_eq!(size.height(), 100);
    assert_eq!(size.to_string(), "65536x100");
    assert!(Size::new(1 << 30, 1).is_ok());
}

#[test]
fn every_engine_and_kind_of_edge_runs_a_glider() {
    for (engine, name, edges) in [
        (EngineKind::Cpu, "cpu", Edges::Wrap),
        (EngineKind::Gpu, "gpu", Edges::Wrap),
        (EngineKind::Reference, "reference", Edges::Dead),
        (EngineKind::Hashlife, "hashlife", Edges::Infinite),
    ] {
        let mut board = glider().engine(engine).edges(edges).threads(1).memory(1 << 30).start().unwrap();
        board.advance(8).unwrap();
        assert_eq!(board.population().unwrap(), BigUint::from(5u8));
        assert_eq!(board.engine(), engine);
        assert_eq!(engine.to_string(), name);
        assert_eq!(board.seed(), None);
        assert!(!board.device().is_empty());
        assert!(board.stepping_time() > Duration::ZERO);
    }
    assert_eq!(EngineKind::Auto.to_string(), "auto");
    assert_ne!(glider().engine(EngineKind::Auto).start().unwrap().engine(), EngineKind::Auto);
}

#[test]
fn a_soup_is_the_same_as_on_the_command_line() {
    let rule: Rule = "B36/S23".parse().unwrap();
    let mut board = small_soup().rule(rule.clone()).density(0.375).start().unwrap();
    board.advance(30).unwrap();
    assert_eq!(board.rule(), &rule);
    assert_eq!(board.seed(), Some(7));

    let summary = board.summary().unwrap();
    let rule: String = summary.rule;
    let generation: BigUint = summary.generation;
    let population: BigUint = summary.population;
    let bounds: Option<Bounds> = summary.bounds;
    let digest: Option<String> = summary.digest;
    assert_eq!(rule, "B36/S23:T64,48");
    assert_eq!(generation, BigUint::from(30u8));
    assert!(bounds.is_some());

    // `reports/soups.txt` has the values for this command.
    let report = Sandbox::new().json("run --size 64x48 --seed 7 --density 0.375 --rule B36/S23 -g 30");
    assert_eq!(report["population"].to_string(), population.to_string());
    assert_eq!(report["digest"], digest.unwrap());
}

#[test]
fn cells_are_set_and_listed() {
    fn assert_sendable(_: &(impl Send + Sync + Unpin + 'static)) {}

    let mut board = small_soup().density(0.0).start().unwrap();
    board.set_cells((-1..=2).map(|x| (x, 0)), true).unwrap();
    board.set_cells([(2, 0)], false).unwrap();
    // The list does not borrow the board.
    let before = board.live_cells::<RangeFull, RangeFull>(.., ..).unwrap();
    assert_sendable(&before);
    board.advance(1).unwrap();
    assert_eq!(before.collect::<Vec<(i64, i64)>>(), [(-1, 0), (0, 0), (1, 0)]);
    let part = board.live_cells(0..=0, (Bound::Excluded(-1), Bound::Unbounded)).unwrap();
    assert_eq!(part.collect::<Vec<_>>(), [(0, 0), (0, 1)]);

    // Programs can build `Bounds`, so it can never gain a field.
    let bounds = Bounds { x: BigInt::from(0), y: BigInt::from(-1), width: BigInt::from(1), height: BigInt::from(3) };
    assert_eq!(board.summary().unwrap().bounds, Some(bounds));
}

#[test]
fn a_run_can_be_watched_and_stopped() {
    let mut board = glider().start().unwrap();
    let far = BigUint::from(1u8) << 80;
    board.advance_while(&far, |_| false).unwrap();
    assert!(board.generation() < &far);

    let mut board = glider().start().unwrap();
    // The callback may borrow, change what it borrows, and be bound to its thread.
    let mut heard = Vec::new();
    let watch = |done: &BigUint| {
        heard.push(std::rc::Rc::new(done.clone()));
        true
    };
    board.advance_while(&far, watch).unwrap();
    assert_eq!(board.generation(), &far);
    assert!(!heard.is_empty());
}

#[test]
fn patterns_are_parsed_saved_and_opened() {
    let pattern: Pattern = "#N Row\nx = 3, y = 1, rule = B36/S23\n3o!".parse().unwrap();
    assert_eq!(pattern.name(), Some("Row"));
    assert_eq!(pattern.rule().to_string(), "B36/S23");
    assert!(Pattern::builtin("no-such-pattern").is_none());

    let sandbox = Sandbox::new();
    let mut board = Setup::new().pattern(pattern).start().unwrap();
    for ending in ["rle", "cells", "lif", "mc", "rle.gz", "cells.gz", "lif.gz", "mc.gz", "teem"] {
        let path = sandbox.path(&format!("row.{ending}"));
        board.save(&path).unwrap();
        assert_eq!(Pattern::open(&path).unwrap().summary().unwrap().population, BigUint::from(3u8), "{ending}");
    }
    board.save(sandbox.path("row.png")).unwrap();
    assert!(sandbox.bytes("row.png").starts_with(b"\x89PNG"));
    board.save(sandbox.path("row.npy")).unwrap();
    assert!(sandbox.bytes("row.npy").starts_with(b"\x93NUMPY"));
}

#[test]
fn errors_can_be_made_from_text() {
    let variants: [fn(String) -> Error; 4] = [Error::Invalid, Error::Pattern, Error::Memory, Error::Device];
    for variant in variants {
        let error = variant("the cause".into());
        assert!(error.to_string().contains("the cause"));
        let (Error::Invalid(text) | Error::Pattern(text) | Error::Memory(text) | Error::Device(text)) = error else {
            panic!("it is another variant");
        };
        assert_eq!(text, "the cause");
    }
}

/// Programs match on these variants, so a failure may not move to a new one.
#[test]
fn each_failure_keeps_its_variant() {
    macro_rules! assert_fails {
        ($result:expr, $variant:ident) => {
            let error = $result.err();
            assert!(matches!(error, Some(Error::$variant(_))), "{}: {error:?}", stringify!($result));
        };
    }
    let sandbox = Sandbox::new();
    let mut board = small_soup().start().unwrap();
    let mut many_states = small_soup().rule("345/2/4".parse().unwrap()).start().unwrap();
    assert_fails!(Size::new(0, 1), Invalid);
    assert_fails!("wide".parse::<Size>(), Invalid);
    assert_fails!("B39/S23".parse::<Rule>(), Invalid);
    assert_fails!(small_soup().density(2.0).start(), Invalid);
    assert_fails!(glider().seed(1).start(), Invalid);
    assert_fails!(small_soup().engine(EngineKind::Hashlife).start(), Invalid);
    assert_fails!(small_soup().engine(EngineKind::Cpu).adapter("any").start(), Invalid);
    assert_fails!(board.set_cells([(5000, 0)], true), Invalid);
    assert_fails!(board.save(sandbox.path("board.unknown")), Invalid);
    assert_fails!(many_states.save(sandbox.path("board.cells")), Invalid);

    let dying_cells = Pattern::open(sandbox.path("generations.teem")).unwrap();
    assert_fails!("<html></html>".parse::<Pattern>(), Pattern);
    assert_fails!("x = 1, y = 1, rule = B39/S23\no!".parse::<Pattern>(), Pattern);
    assert_fails!(glider().size(Size::new(2, 2).unwrap()).start(), Pattern);
    assert_fails!(Setup::new().pattern(dying_cells).rule(Rule::LIFE).start(), Pattern);

    assert_fails!(Setup::new().engine(EngineKind::Cpu).memory(1000).start(), Memory);
    assert_fails!(small_soup().adapter("no such adapter").start(), Device);

    let checkpoint = sandbox.bytes("generations.teem");
    std::fs::write(sandbox.path("cut.teem"), &checkpoint[..checkpoint.len() / 2]).unwrap();
    assert!(matches!(Pattern::open(sandbox.path("cut.teem")), Err(Error::File { .. })));
}

#[test]
fn a_file_error_carries_its_facts() {
    let missing = Sandbox::new().path("missing/board.rle");
    let reading = Pattern::open(&missing).unwrap_err();
    let writing = glider().start().unwrap().save(&missing).unwrap_err();
    for (error, tried) in [(reading, "read"), (writing, "write")] {
        let Error::File { action, path, cause, .. } = error else { panic!("{error:?}") };
        let action: &'static str = action;
        let path: PathBuf = path;
        let cause: std::io::Error = cause;
        assert_eq!(action, tried);
        assert_eq!(path, missing);
        assert_eq!(cause.kind(), std::io::ErrorKind::NotFound);
    }
}
