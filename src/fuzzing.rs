//! What `scripts/fuzz` runs. Each target takes any bytes, and panics only if it has found a fault.

use crate::engine::choice::Resources;
use crate::simulation::{Address, FileKind, Framing, Setup};
use crate::studies::Shard;
use crate::studies::run::{Goal, Observer, Run};
use crate::studies::search::Record;
use crate::studies::sweep::{Densities, Seeds};
use std::path::Path;
use teem_collatz::{Start, Viewport};
use teem_core::board::{GridRule, Size};
use teem_core::numbers::{parse_bytes, parse_count, parse_density};
use teem_engines::EngineKind;
use teem_formats::{Choices, Pattern, checkpoint};
use teem_pictures::ImageSize;

/// Runs the target of that name.
pub fn run(target: &str, bytes: &[u8]) {
    match target {
        // They differ in their seeds, which for archives are zip files, arrays and pictures.
        "patterns" | "archives" => patterns(bytes),
        // Checksums would stop nearly every input before it reached the cells.
        "checkpoints" => patterns(&checkpoint::seal(bytes)),
        "rules" => rules(&String::from_utf8_lossy(bytes)),
        "tables" => patterns(&[b"x = 3, y = 1, rule = T:T8,8\nobo!\n@RULE T\n", bytes].concat()),
        "searches" => searches(bytes),
        "links" => links(&String::from_utf8_lossy(bytes)),
        "rows" => rows(bytes),
        "numbers" => numbers(&String::from_utf8_lossy(bytes)),
        _ => panic!("there is no target named {target}"),
    }
}

fn read(bytes: &[u8]) -> teem_core::error::Result<Pattern> {
    Pattern::read(bytes, Path::new("input"), Choices::default())
}

/// What opens is put on a board, and comes back the same from a checkpoint.
fn patterns(bytes: &[u8]) {
    let pattern = match read(bytes) {
        Ok(pattern) => pattern,
        Err(error) => return assert!(error.to_string().lines().count() == 1, "{error}"),
    };
    let resources =
        Resources { engine: EngineKind::Cpu, memory: Some(4 << 20), threads: Some(1), ..Resources::default() };
    let setup = Setup { pattern: Some(pattern), resources, ..Setup::default() };
    let Ok(mut simulation) = setup.start() else { return };
    let mut saved = Vec::new();
    if simulation.write(&mut saved, FileKind::Checkpoint, Framing::default()).is_ok() {
        assert_eq!(read(&saved).unwrap().summary().unwrap(), simulation.summary().unwrap());
    }
}

fn rules(text: &str) {
    if let Ok(rule) = text.parse::<GridRule>() {
        let spelling = rule.to_string();
        let again: GridRule = spelling.parse().unwrap();
        assert!(again.to_string() == spelling && again.rule == rule.rule, "{text}");
    }
}

fn links(query: &str) {
    let address = Address::of_link(query).unwrap_or_else(|| Address::parse(query));
    if let Err(error) = address.and_then(|address| address.setup.snapshot()) {
        assert!(error.to_string().lines().count() == 1, "{error}");
    }
}

/// A CSV file that a sweep or a series goes on from. If it is refused, it is left as it was.
fn rows(bytes: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rows.csv");
    let sweep = || crate::Sweep::new(9).sizes(["8".parse().unwrap()]).until_stable().threads(1).output(&path).run();
    let series = || {
        let pattern = "#CXRLE Gen=2\nx = 3, y = 1, rule = B3/S23:T8,8\n3o!".parse().unwrap();
        let run = Run { goal: Goal::At(4u8.into()), series: vec![path.clone()], ..Run::default() };
        run.make(Setup { pattern: Some(pattern), ..Setup::default() }, &Unobserved)
    };
    let goes_on: [&dyn Fn() -> bool; 2] = [&|| sweep().is_ok(), &|| series().is_ok()];
    for goes_on in goes_on {
        std::fs::write(&path, bytes).unwrap();
        assert!(goes_on() || std::fs::read(&path).unwrap() == bytes);
    }
}

struct Unobserved;

impl Observer for Unobserved {
    fn go_on(&self, _: &num_bigint::BigUint, _: f64) -> bool {
        true
    }

    fn fail(&self, error: teem_core::error::Error) {
        panic!("{error}");
    }
}

fn searches(bytes: &[u8]) {
    if let Ok(record) = Record::read(bytes) {
        assert_eq!(Record::read(record.to_json().to_string().as_bytes()).as_ref(), Ok(&record));
    }
}

fn numbers(text: &str) {
    if let Ok(count) = parse_count(text) {
        assert!(count.bits() <= 16_384, "{text}");
    }
    if let Ok(size) = text.parse::<Size>() {
        assert_eq!(size.to_string().parse::<Size>().unwrap(), size);
    }
    let densities = text.parse().map_or(Vec::new(), |Densities(all)| all);
    assert!(densities.into_iter().chain(parse_density(text)).all(|density| (0.0..=1.0).contains(&density)), "{text}");
    assert!(parse_bytes(text).ok() != Some(0), "{text}");
    let _ = (text.parse::<Seeds>(), text.parse::<Shard>(), text.parse::<ImageSize>());
    let _ = (text.parse::<Start>(), Viewport::parse_center(text));
}

#[test]
fn the_seeds_and_earlier_findings_pass() {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let own = ["patterns", "archives", "checkpoints", "rules", "tables", "rows", "numbers"]
        .map(|target| (target, tests.join("fuzz").join(target)));
    let samples = [("patterns", "cases"), ("patterns", "cases-2"), ("searches", "searches"), ("links", "links")];
    for (target, folder) in own.into_iter().chain(samples.map(|(target, folder)| (target, tests.join(folder)))) {
        let files = std::fs::read_dir(folder).unwrap().map(|file| std::fs::read(file.unwrap().path()).unwrap());
        assert!(files.inspect(|bytes| run(target, bytes)).count() > 0, "{target}");
    }
}
