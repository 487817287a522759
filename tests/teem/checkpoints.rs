//! A run survives being stopped, being killed and a full disk.

use super::{Sandbox, assert_refused, board_of};
use serde_json::{Value, json};
use std::io::Read;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

#[test]
fn every_kind_of_board_goes_on_as_if_unbroken_on_another_engine() {
    let sandbox = Sandbox::new();
    let boards = [
        ("--size 333x77", "gpu", "cpu"),
        ("--size 1x5 --edges dead --rule B1/S", "cpu", "reference"),
        ("--size 130x67 --edges dead --rule 345/2/4", "cpu", "gpu"),
        ("--size 65 --rule 3/34/200", "reference", "cpu"),
        ("--size 70 --rule B017/S1", "cpu", "reference"),
        ("--rule B2-a/S12:K70*+1,40", "cpu", "reference"),
        ("--rule B3/S23:T70,40+3", "reference", "cpu"),
        ("--rule B2/S34H:C50,40", "cpu", "reference"),
        ("--rule B3/S23:S66", "cpu", "reference"),
        ("--rule B3/S23:T0,40 --size 100x40", "cpu", "reference"),
        ("--size 90 --edges infinite", "hashlife", "cpu"),
        ("--size 40 --edges infinite --rule 345/2/4", "cpu", "hashlife"),
        ("--size 40 --edges infinite --rule B013/S2", "hashlife", "auto"),
        ("--size 9 --edges infinite --density 0", "auto", "auto"),
    ];
    for (board, first, second) in boards {
        let half = sandbox.json(&format!("run {board} --seed 4 -g 21 --engine {first} --checkpoint a.teem"));
        assert_eq!(board_of(&sandbox.json("info a.teem")), board_of(&half), "{board}");
        let resumed = sandbox.json(&format!("run a.teem --to 50 --engine {second}"));
        assert_eq!(board_of(&resumed), board_of(&sandbox.json(&format!("run {board} --seed 4 -g 50"))), "{board}");
        assert_eq!(resumed["seed"], 4);
    }
}

#[test]
fn far_generations_and_notes_are_kept() {
    let sandbox = Sandbox::new();
    let half = sandbox.json("run gosper-glider-gun -g 2^200 -o a.teem");
    assert_eq!(board_of(&sandbox.json("info a.teem")), board_of(&half));
    let resumed = sandbox.json("run a.teem --to 2^201");
    assert_eq!(board_of(&resumed), board_of(&sandbox.json("run gosper-glider-gun -g 2^201")));
    sandbox.write(
        "far.rle",
        "#N Zo\u{eb} \"x\"\n#O me\n#C a\\b\n#CXRLE Pos=1000000,-1 Gen=3\nx = 3, y = 1, rule = B3/S23:P0,9\n3o!",
    );
    sandbox.text("run far.rle -g 1 -o direct.rle -o far.teem");
    sandbox.text("run far.teem -g 0 -o again.rle");
    assert_eq!(sandbox.read("again.rle"), sandbox.read("direct.rle"));
}

#[test]
fn options_override_a_checkpoint_as_they_do_any_file() {
    let sandbox = Sandbox::new();
    sandbox.text("run --size 70x33 --seed 1 -g 9 -o a.teem -o a.rle");
    for options in ["--rule B36/S23", "--rule 23/3/5", "--edges dead", "--edges infinite", "--size 200"] {
        let [ours, plain] = ["teem", "rle"].map(|end| sandbox.json(&format!("run a.{end} --to 30 {options}")));
        assert_eq!(board_of(&ours), board_of(&plain), "{options}");
    }
    let piped =
        sandbox.command("run - -g 0 --json").stdin(std::fs::File::open(sandbox.path("a.teem")).unwrap()).output();
    assert_eq!(
        board_of(&serde_json::from_slice(&piped.unwrap().stdout).unwrap()),
        board_of(&sandbox.json("info a.rle"))
    );
}

#[test]
fn bad_options_and_files_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.text("run --size 99 --seed 1 -g 1000 -o a.teem");
    let good = std::fs::read(sandbox.path("a.teem")).unwrap();
    sandbox.write("newer.teem", [&good[..8], &[4], &good[9..]].concat());
    sandbox.write("changed.teem", [&good[..200], &[!good[200]], &good[201..]].concat());
    sandbox.write("cut.teem", &good[..good.len() - 8]);
    for (arguments, status, words) in [
        ("run a.teem --to 999", 2, &["generation 1,000", "999", "--to"][..]),
        ("run a.teem --to 2000 -g 5", 2, &["--to", "--generations"]),
        ("run -g 1 --resume", 2, &["--checkpoint"]),
        ("run a.teem -g 5 --checkpoint a.teem --resume", 2, &["--to"]),
        ("run -g 1 --checkpoint-every 5", 2, &["--checkpoint"]),
        ("run -g 1 --checkpoint b.teem --checkpoint-every -1", 2, &["seconds"]),
        ("run -g 1 --checkpoint b.rle", 2, &["b.rle", ".teem"]),
        ("run -g 1e15 --checkpoint nowhere/b.teem", 1, &["nowhere/b.teem", "folder"]),
        ("info newer.teem", 1, &["newer.teem", "version 4", "newer teem"]),
        ("info changed.teem", 1, &["changed.teem", "damaged", "checksum"]),
        ("run cut.teem -g 1 --checkpoint a.teem", 1, &["cut.teem", "cut short"]),
    ] {
        assert_refused(&mut sandbox.command(arguments), status, words);
    }
    assert_eq!(std::fs::read(sandbox.path("a.teem")).unwrap(), good);
}

/// The bytes within a file's blocks, read as `docs/checkpoints.md` says. Compressors may change, but these may not.
fn stream_of(file: &[u8]) -> Vec<u8> {
    let (start, mut rest) = file.split_at(12);
    assert_eq!(start, b"\x89TEEM\r\n\x1a\x01\0\0\0");
    let mut summed = start.to_vec();
    let mut stream = Vec::new();
    loop {
        let (block, after) = rest.split_at(4 + u32::from_le_bytes(*rest.first_chunk().unwrap()) as usize);
        summed.extend(block);
        rest = after.strip_prefix(&crc32fast::hash(&summed).to_le_bytes()).expect("the checksum is right");
        if block.len() == 4 {
            assert!(rest.is_empty());
            return stream;
        }
        flate2::read::DeflateDecoder::new(&block[4..]).read_to_end(&mut stream).unwrap();
    }
}

#[test]
fn version_1_is_read_and_written_as_it_always_was() {
    let sandbox = Sandbox::new();
    for (stored, board, digest) in [
        (
            &include_bytes!("../checkpoints/v1-klein.teem")[..],
            "--rule 345/2/4:K70*,9 --seed 1 -g 5",
            "43dd3fd53ae5c890",
        ),
        (include_bytes!("../checkpoints/v1-plane.teem"), "glider -g 2^70", "1345e05b6a60e804"),
        (
            include_bytes!("../checkpoints/v1-tube.teem"),
            "--rule /2/3:T0,12 --size 40x12 --seed 1 -g 3",
            "ed0e3f8b55834d27",
        ),
    ] {
        sandbox.write("stored.teem", stored);
        let [read, fresh] = ["stored.teem -g 0 -o again.teem", board].map(|what| sandbox.json(&format!("run {what}")));
        assert_eq!(
            (board_of(&read), &read["seed"], &read["digest"]),
            (board_of(&fresh), &fresh["seed"], &json!(digest))
        );
        assert_eq!(stream_of(&std::fs::read(sandbox.path("again.teem")).unwrap()), stream_of(stored), "{board}");
    }
}

#[test]
fn version_2_is_read_with_the_search_that_it_holds() {
    let sandbox = Sandbox::new();
    for (stored, board) in [
        (&include_bytes!("../checkpoints/v2-torus.teem")[..], "--size 48 --seed 1"),
        (include_bytes!("../checkpoints/v2-plane.teem"), "r-pentomino"),
    ] {
        sandbox.write("stored.teem", stored);
        let unbroken = sandbox.json(&format!("run {board} --until-stable --to 1e5"));
        for job in ["stored.teem".into(), format!("{board} --checkpoint stored.teem --resume")] {
            let resumed = sandbox.json(&format!("run {job} --until-stable --to 1e5"));
            assert_eq!((board_of(&resumed), &resumed["outcome"]), (board_of(&unbroken), &unbroken["outcome"]), "{job}");
        }
    }
}

pub fn signal(child: &Child, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap().success());
}

pub fn wait_until(child: &mut Child, is_ready: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_ready() {
        assert!(child.try_wait().unwrap().is_none(), "teem has ended");
        if start.elapsed() > Duration::from_secs(120) {
            child.kill().unwrap();
            panic!("teem has made no progress");
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn kill_9_in_the_middle_of_a_save_leaves_the_last_checkpoint() {
    let sandbox = Sandbox::new();
    let board = "--size 3000 --seed 2 --rule B34/S34";
    let mut generation = 0;
    let mut kills_while_saving = 0;
    sandbox.text(&format!("run {board} -g 0 -o a.teem"));
    let unfinished_saves = || {
        let files = std::fs::read_dir(&sandbox.0).unwrap().map(Result::unwrap);
        files
            .filter(|file| {
                file.file_name() != "a.teem" && file.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
            })
            .count()
    };
    for _ in 0..100 {
        let before = std::fs::read(sandbox.path("a.teem")).unwrap();
        let mut child = sandbox
            .command("run a.teem --to 1e15 --engine cpu --checkpoint a.teem --checkpoint-every 0")
            .spawn()
            .unwrap();
        wait_until(&mut child, || std::fs::read(sandbox.path("a.teem")).unwrap() != before);
        wait_until(&mut child, || unfinished_saves() > kills_while_saving);
        child.kill().unwrap();
        child.wait().unwrap();
        let reached = sandbox.json("info a.teem")["generation"].as_u64().unwrap();
        assert!(reached > generation);
        generation = reached;
        kills_while_saving = unfinished_saves();
        if kills_while_saving == 3 {
            break;
        }
    }
    assert_eq!(kills_while_saving, 3);
    let [resumed, unbroken] =
        ["a.teem", board].map(|what| sandbox.json(&format!("run {what} --to {}", generation + 9)));
    assert_eq!(board_of(&resumed), board_of(&unbroken));
}

#[cfg(unix)]
#[test]
fn ctrl_c_and_sigterm_save_where_the_run_stopped_also_during_a_search() {
    for (name, options) in [("INT", ""), ("TERM", ""), ("TERM", "--until-stable")] {
        let sandbox = Sandbox::new();
        let board = "--size 500 --seed 3 --rule B34/S34 --engine cpu";
        let mut command = sandbox
            .command(&format!("run {board} -g 1e15 --checkpoint a.teem --checkpoint-every 0.2 --json {options}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        wait_until(&mut child, || sandbox.path("a.teem").exists());
        signal(&child, name);
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(130));
        let (report, saved): (Value, _) =
            (serde_json::from_slice(&output.stdout).unwrap(), sandbox.json("info a.teem"));
        assert_eq!(board_of(&saved), board_of(&report));
        assert_eq!(board_of(&saved), board_of(&sandbox.json(&format!("run {board} -g {}", report["generation"]))));
    }
}

/// The disk is a small file system that only this test's processes see. It has room for one checkpoint, not two.
#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_leaves_the_last_checkpoint_and_the_run_goes_on() {
    let sandbox = Sandbox::new();
    let board = "run --size 1024 --seed 6 --rule B34/S34";
    sandbox.text(&format!("{board} -g 10 -o good.teem"));
    let script = "mkdir disk && mount -t tmpfs -o size=200k tmpfs disk && cp good.teem disk/a.teem || exit 99
        \"$0\" run disk/a.teem --to 500 --checkpoint disk/a.teem --checkpoint-every 0 -o elsewhere.teem --json
        status=$?; cp -r disk after; exit $status";
    let arguments = ["--map-root-user", "--mount", "sh", "-c", script, env!("CARGO_BIN_EXE_teem")];
    let output = Command::new("unshare").args(arguments).env("LC_ALL", "C").current_dir(&sandbox.0).output().unwrap();
    let messages = String::from_utf8_lossy(&output.stderr);
    assert!(sandbox.path("after").exists(), "this test needs user namespaces: {messages}");
    assert_eq!(
        (output.status.code(), messages.matches("disk/a.teem: No space left").count()),
        (Some(1), 2),
        "{messages}"
    );
    let [kept, good] = ["after/a.teem", "good.teem"].map(|name| std::fs::read(sandbox.path(name)).unwrap());
    assert!(kept == good && std::fs::read_dir(sandbox.path("after")).unwrap().count() == 1);
    let unbroken = board_of(&sandbox.json(&format!("{board} -g 500")));
    assert_eq!(board_of(&serde_json::from_slice(&output.stdout).unwrap()), unbroken);
    assert_eq!(board_of(&sandbox.json("info elsewhere.teem")), unbroken);
}
