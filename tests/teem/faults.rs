//! A machine that fails in the middle of a job.

use super::checkpoints::{signal, wait_until};
use super::{Sandbox, assert_refused, board_of};
use std::fs::File;
use std::io::Write;
use std::process::{Child, Command, Stdio};

const TEEM: &str = env!("CARGO_BIN_EXE_teem");

const PRINTERS: [&str; 10] = [
    "run glider -g 4",
    "run --size 600 -g 0 -o - --format rle",
    "run glider -g 9 -o - --format gif",
    "info glider --json",
    "patterns",
    "completions zsh",
    "sweep --size 16 -g 4",
    "search --soups 1",
    "collatz path 27",
    "collatz records 100",
];

#[test]
fn a_full_disk_under_standard_output_is_reported() {
    for arguments in PRINTERS {
        let output = Sandbox::new().command(arguments).stdout(File::create("/dev/full").unwrap()).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && message.contains("No space left"), "{arguments}: {message}");
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    for arguments in PRINTERS.into_iter().chain(["--help"]) {
        let pipe = std::io::pipe().unwrap().1;
        let status = Sandbox::new().command(arguments).stderr(pipe.try_clone().unwrap()).stdout(pipe).status().unwrap();
        assert_eq!(status.code(), Some(0), "{arguments}");
    }
}

/// The superuser ignores permissions, so the folder is a read-only mount that only this test's processes see.
#[test]
fn a_read_only_folder_is_found_before_the_work() {
    let sandbox = Sandbox::new();
    let script = "mkdir -p locked && mount -t tmpfs -o ro tmpfs locked && exec \"$0\" \"$@\"";
    for arguments in [
        "run -g 1e15 -o locked/a.rle",
        "run -g 1e15 --every 9 -o locked/a.gif",
        "run -g 1e15 --series locked/a.csv",
        "run -g 1e15 --checkpoint locked/a.teem",
        "sweep -g 1e15 -o locked/a.csv",
        "search --soups 1e15 -o locked/a.csv",
        "collatz coral -o locked/a.png",
    ] {
        let mut command = Command::new("unshare");
        command.args(["--map-root-user", "--mount", "sh", "-c", script, TEEM]).args(arguments.split(' '));
        assert_refused(command.current_dir(&sandbox.0), 1, &["locked/a.", "Read-only"]);
    }
}

#[test]
fn ctrl_c_at_any_stage_leaves_the_old_file_or_a_whole_new_one() {
    let sandbox = Sandbox::new();
    sandbox.text("run --size 1500 --seed 1 -g 0 -o soup.rle");
    let soup = sandbox.read("soup.rle");
    let job = "run - -g 200 --engine cpu -o out.rle --census";
    // The first two come while it reads. The others spread over starting, stepping, saving and counting.
    for (share, delay) in [(0, 0), (5, 0)].into_iter().chain((0..10).map(|step| (10, 1 << step))) {
        sandbox.write("out.rle", "old");
        let mut command = sandbox.command(job);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        input.write_all(&soup.as_bytes()[..soup.len() * share / 10]).unwrap();
        let _still_open = (share < 10).then_some(input);
        std::thread::sleep(std::time::Duration::from_millis(delay));
        signal(&child, "INT");
        let output = child.wait_with_output().unwrap();
        assert!(matches!(output.status.code(), None | Some(0 | 130)), "{output:?}");
        if sandbox.read("out.rle") != "old" {
            let saved = sandbox.json("info out.rle");
            assert_eq!(board_of(&saved), board_of(&sandbox.json(&format!("run soup.rle -g {}", saved["generation"]))));
        }
        assert_eq!(std::fs::read_dir(&sandbox.0).unwrap().count(), 2, "after {delay} ms");
    }
}

#[test]
fn a_limit_on_address_space_counts_as_the_memory_there_is() {
    let mut command = Command::new("prlimit");
    command.args(["--as=2000000000", TEEM]).args("run --size 128k -g 1 --engine cpu".split(' '));
    assert_refused(&mut command, 1, &["needs", "available"]);
}

/// From now on, the system refuses a process more than so many further megabytes of addresses.
pub fn leave_room(child: &Child, megabytes: u64) {
    let sizes = std::fs::read_to_string(format!("/proc/{}/statm", child.id())).unwrap();
    let limit = sizes.split(' ').next().unwrap().parse::<u64>().unwrap() * 4096 + (megabytes << 20);
    let status = Command::new("prlimit").arg(format!("--pid={}", child.id())).arg(format!("--as={limit}")).status();
    assert!(status.unwrap().success());
}

/// The GPU's packed board grows with the pattern, and the system starts to refuse memory once the run is under way.
#[test]
fn an_allocation_that_fails_in_mid_run_stops_it_on_a_whole_generation() {
    let sandbox = Sandbox::new();
    sandbox.write("far.lif", "#Life 1.06\n0 0\n1 0\n2 0\n2 1\n1 2\n2000 2000\n2001 2000\n2000 2001\n2001 2001\n");
    // The driver may be compiling at that moment, and crashes if it cannot finish.
    let job = "run far.lif -g 1e9 --engine gpu --series rows.csv --every 64 -o last.mc --json";
    let mut child = sandbox.command(job).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let rows = || std::fs::read_to_string(sandbox.path("rows.csv")).unwrap_or_default();
    wait_until(&mut child, || rows().lines().count() > 2);
    leave_room(&child, 200);
    let output = child.wait_with_output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains("stopped at generation"), "{output:?}");
    let saved = sandbox.json("info last.mc");
    assert_eq!(board_of(&saved), board_of(&sandbox.json(&format!("run far.lif -g {}", saved["generation"]))));
}
