//! A job fits its memory or is refused, and takes no longer than its size calls for.

use super::checkpoints::wait_until;
use super::faults::leave_room;
use super::{Sandbox, assert_refused, board_of};
use std::process::{Command, Output, Stdio};

const TEEM: &str = env!("CARGO_BIN_EXE_teem");

/// How a job ends, and the most megabytes that it held.
fn peak_of(sandbox: &Sandbox, job: &str) -> (Output, u64) {
    let mut command = Command::new("time");
    command.args(["-q", "-f", "%M", "-o", "peak", TEEM]).args(job.split_whitespace()).current_dir(&sandbox.0);
    let output = command.output().expect("scripts/test installs GNU time");
    (output, sandbox.read("peak").trim().parse::<u64>().unwrap() / 1000)
}

#[test]
fn a_large_picture_is_drawn_in_bands() {
    let sandbox = Sandbox::new();
    // All at once, these 17 million cells would take over 500 MB.
    let (output, peak) = peak_of(&sandbox, "run --size 4k --density 0.01 -g 0 --engine cpu --image-size 4096 -o p.png");
    assert!(output.status.success() && peak < 130, "{peak} MB: {output:?}");
}

#[test]
fn a_sweeps_memory_does_not_grow_with_its_runs() {
    let sandbox = Sandbox::new();
    let [few, many] = ["2e5", "8e5"].map(|seeds| {
        let (output, peak) = peak_of(&sandbox, &format!("sweep --size 4 -g 1 --seeds 1-{seeds} --threads 1 -o a.csv"));
        assert!(output.status.success(), "{output:?}");
        peak
    });
    assert!(many < few + 10, "{few} MB, and then {many} MB");
    assert_eq!(sandbox.read("a.csv").lines().count(), 800_001);
}

#[test]
fn cells_are_written_before_pictures() {
    let sandbox = Sandbox::new();
    sandbox.text("run --size 600 -g 0 -o p.png -o keep.rle");
    let [picture, cells] = ["p.png", "keep.rle"].map(|name| sandbox.path(name).metadata().unwrap().modified().unwrap());
    assert!(cells <= picture);
}

#[test]
fn a_thin_soup_on_the_plane_keeps_to_the_limit() {
    let sandbox = Sandbox::new();
    let (output, peak) = peak_of(&sandbox, "run --size 1x100000000 --edges infinite --memory 30M -g 1");
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains("needs") && peak < 100, "{peak} MB: {message}");
}

#[test]
fn a_search_that_has_too_little_memory_for_its_proof_ends() {
    let sandbox = Sandbox::new();
    let (output, _) = peak_of(&sandbox, "run --size 200 --seed 1 --edges infinite -g 1e4 --until-stable --memory 200K");
    assert!(matches!(output.status.code(), Some(0 | 1)), "{output:?}");
}

#[test]
fn under_a_limit_on_addresses_a_job_fits_or_says_what_it_needs() {
    for (job, status, words) in [
        ("run --size 24k --seed 1 --rule B1357/S1357 --edges infinite -g 1 -o a.mc", 1, "needs"),
        ("run gosper-glider-gun -g 2^22 -o a.rle", 0, ""),
        ("run gosper-glider-gun -g 2^40 -o a.rle", 1, "too large"),
        ("run --size 12k --density 0.001 -g 0 -o a.mc", 0, ""),
        ("run --size 24k --until-stable -g 100", 1, "copies"),
        ("run --size 64 -g 1 --image-size 16384 -o a.gif", 1, "--image-size"),
        ("sweep --size 8 -g 1e7 --series a.csv", 1, "10,000,002 rows"),
    ] {
        let sandbox = Sandbox::new();
        let mut command = Command::new("prlimit");
        command.args(["--as=500000000", TEEM]).args(job.split(' ')).args(["--threads", "1"]).current_dir(&sandbox.0);
        let output = command.output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(status) && message.contains(words), "{job}: {output:?}");
        let files: Vec<_> = std::fs::read_dir(&sandbox.0).unwrap().map(|file| file.unwrap().file_name()).collect();
        assert!(
            files.len() == usize::from(status == 0) && files.iter().all(|name| name.as_encoded_bytes()[0] != b'.'),
            "{job}: {files:?}"
        );
    }
}

/// So it is when `auto` looks for a card in the middle of a run, and the drivers take much of the room.
#[test]
fn hashlife_makes_do_when_its_room_shrinks() {
    let sandbox = Sandbox::new();
    let soup = "run --size 3000 --seed 1 --edges infinite -g 1024";
    let job = format!("{soup} --engine hashlife --every 64 --series s.csv --json");
    let mut child = sandbox.command(&job).stdout(Stdio::piped()).spawn().unwrap();
    wait_until(&mut child, || sandbox.path("s.csv").exists());
    leave_room(&child, 100);
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(board_of(&serde_json::from_slice(&output.stdout).unwrap()), board_of(&sandbox.json(soup)));
}

#[test]
fn a_board_that_repeats_reaches_any_generation() {
    let sandbox = Sandbox::new();
    for (board, period) in [
        ("block --size 64", 1u128),
        ("pulsar --size 40 --edges dead", 3),
        ("glider --size 31x29", 4 * 31 * 29),
        ("blinker --rule B3/S23:T0,9", 2),
        ("--size 5 --seed 1 --rule B0/S8 --density 0", 2),
        ("glider --rule B3/S23:K20*,20", 160),
    ] {
        let far = 10u128.pow(30) + 7;
        let [found, expected] =
            [far, far % period + period].map(|goal| sandbox.json(&format!("run {board} -g {goal}")));
        assert_eq!(found["generation"].to_string(), far.to_string());
        assert_eq!(board_of(&found)[2..], board_of(&expected)[2..], "{board}");
    }
    // In a tube the cells come back further along.
    let [tube, plane] = ["--rule B3/S23:T0,20 --size 20", "--edges infinite --size 20"]
        .map(|board| sandbox.json(&format!("run lightweight-spaceship {board} -g 1e18")));
    assert_eq!(board_of(&tube)[1..], board_of(&plane)[1..]);
}

#[test]
fn what_teem_writes_of_a_huge_board_it_reads() {
    let sandbox = Sandbox::new();
    // A few lines, with a cell in each of 2^21 blocks.
    let levels = (7..=16).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect::<String>();
    let head = "[M2]\n#R B3/S23:T132000,132000\n$*$\n4 1 0 0 0\n5 2 0 0 0\n6 3 0 0 0\n";
    sandbox.write("lattice.mc", format!("{head}{levels}17 14 0 0 14\n"));
    assert_eq!(sandbox.json("info lattice.mc")["population"], 1 << 21);

    for board in ["--size 301x77 --rule 345/2/4", "--size 2000x33 --edges dead", "--size 1x700 --rule B1/S"] {
        let written = sandbox.json(&format!("run {board} --seed 1 -g 9 -o a.mc"));
        assert_eq!(board_of(&sandbox.json("info a.mc")), board_of(&written), "{board}");
    }
    // Under 300 kB of RLE stand for 200 MB of cells.
    let row = "40000o$".repeat(39_999);
    sandbox.write("full.rle", format!("x = 40000, y = 40000, rule = B3/S23:T40000,40000\n{row}40000o!"));
    assert_eq!(sandbox.json("info full.rle")["population"], 1_600_000_000);
}

#[test]
fn a_search_does_not_get_round_the_limit_on_frames() {
    let sandbox = Sandbox::new();
    let output =
        sandbox.command("run --size 64 --rule B34/S34 --until-stable -g 2e4 -o a.gif -o a.rle").output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(1) && message.contains("20,001 frames") && message.contains("--every"),
        "{message}"
    );
    assert!(sandbox.path("a.rle").exists() && !sandbox.path("a.gif").exists());
}

#[test]
fn a_series_never_overwrites_the_pattern() {
    let sandbox = Sandbox::new();
    sandbox.write("glider.csv", "bo$2bo$3o!");
    std::fs::hard_link(sandbox.path("glider.csv"), sandbox.path("link.csv")).unwrap();
    for series in ["glider.csv", "./glider.csv", "link.csv"] {
        assert_refused(
            &mut sandbox.command(&format!("run glider.csv -g 1 --series {series}")),
            2,
            &["pattern", "--series"],
        );
    }
    assert_eq!(sandbox.read("glider.csv"), "bo$2bo$3o!");
}

#[test]
fn control_characters_in_a_name_do_not_reach_the_terminal() {
    let sandbox = Sandbox::new();
    for arguments in [
        "info a\x1b[2J\x07.rle",
        "run -g 1 -o no/\x1b[2J\u{9b}.rle",
        "run -g 1 --\x1b[2J",
        "sweep -g 1 -o no/\x1b[2J.csv",
    ] {
        let message = String::from_utf8(sandbox.command(arguments).output().unwrap().stderr).unwrap();
        assert!(message.starts_with("teem: ") && !message.trim_end().contains(char::is_control), "{message:?}");
    }
}
