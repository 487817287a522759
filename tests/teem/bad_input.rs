//! Bad input gets one line that names the cause, and loses nothing.

use super::{Sandbox, assert_refused};

pub const NO_DRIVERS: [(&str, &str); 3] = [
    ("VK_ICD_FILENAMES", "/nonexistent"),
    ("VK_DRIVER_FILES", "/nonexistent"),
    ("__EGL_VENDOR_LIBRARY_FILENAMES", "/nonexistent"),
];

#[test]
fn bad_usage_exits_with_2() {
    let sandbox = Sandbox::new();
    for (options, words) in [
        ("--rule B39/S23", &["B39/S23", "9 neighbours"][..]),
        ("--rule 23/03/4", &["B0"]),
        ("--rule B3/S23:X5", &["X5", ":T100,80"]),
        ("--size 0", &["size", "from 1"]),
        ("--size -5", &["size", "WxH"]),
        ("--size 2000000k", &["size", "1073741824"]),
        ("--density 1.5", &["density", "37.5%"]),
        ("--seed -1", &["--seed"]),
        ("--threads 0", &["--threads"]),
        ("--memory lots", &["memory", "8G"]),
        ("--engine abacus", &["abacus", "cpu"]),
        ("--engine cpu --adapter x", &["--adapter", "--engine"]),
        ("--rule B3/S23:T9,9 --size 10", &["--size", "contradicts"]),
        ("--rule B3/S23:T9,9 --edges dead", &["--edges", "contradicts"]),
        ("glider --density 0.3", &["--density", "pattern"]),
        ("-o ./s.png --series s.png", &["same file"]),
        ("-o board.bmp", &["board.bmp", "rle"]),
        ("-o -", &["--format"]),
        ("-o - --format rle --json", &["standard output"]),
        ("--rule /2/3 -o a.cells", &["two states", ".rle"]),
        ("-o a.png --image-size 99999", &["16384"]),
    ] {
        assert_refused(&mut sandbox.command(&format!("run -g 1 {options}")), 2, words);
    }
    assert_refused(&mut sandbox.command("run -g 1.5"), 2, &["whole number"]);
    assert_refused(&mut sandbox.command("run"), 2, &["--generations"]);
}

#[test]
fn failures_exit_with_1_before_a_long_run() {
    let sandbox = Sandbox::new();
    sandbox.write("broken.rle", "#C one\r\nx = 3, y = 3\r\nbo$2b?o!");
    sandbox.write("old.rle", "precious");
    std::fs::create_dir(sandbox.path("folder.png")).unwrap();
    for (options, words) in [
        ("missing.rle", &["missing.rle", "teem patterns"][..]),
        ("broken.rle", &["broken.rle", "line 3", "'?'"]),
        ("folder.png", &["folder.png", "directory"]),
        ("gosper-glider-gun --size 20", &["36x9", "--size"]),
        ("--size 500000k --engine cpu", &["needs", "available"]),
        ("--size 500000k --engine gpu", &["needs", "--size"]),
        ("--size 16k --memory 10M", &["needs", "limit is 10.00 MiB", "--memory"]),
        ("--size 16k --memory 10M --engine gpu", &["needs", "limit is 10.00 MiB", "--memory"]),
        ("--adapter abacus", &["abacus", "teem devices"]),
        ("-o nowhere/a.rle", &["nowhere/a.rle", "folder"]),
        ("-o folder.png", &["folder.png", "ordinary file"]),
    ] {
        assert_refused(&mut sandbox.command(&format!("run -g 1e15 -o old.rle {options}")), 1, words);
    }
    assert_refused(sandbox.command("run -g 1 --engine gpu").envs(NO_DRIVERS), 1, &["driver", "--engine cpu"]);
    assert_eq!(sandbox.read("old.rle"), "precious");
}

#[cfg(feature = "viewer")]
#[test]
fn the_viewer_with_no_display_points_to_run() {
    assert_refused(&mut Sandbox::new().command(""), 1, &["display", "teem run"]);
}

#[cfg(unix)]
#[test]
fn a_save_that_fails_midway_leaves_the_old_file_and_the_result() {
    let sandbox = Sandbox::new();
    sandbox.write("old.rle", "precious");
    let script = "trap '' XFSZ; ulimit -f 64; exec \"$0\" run --size 2k -g 1 -o old.rle -o small.png --image-size 8";
    let output = std::process::Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_teem")])
        .current_dir(&sandbox.0)
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write old.rle"));
    assert!(String::from_utf8_lossy(&output.stdout).contains("population"));
    assert_eq!(sandbox.read("old.rle"), "precious");
    assert_eq!(std::fs::read_dir(&sandbox.0).unwrap().count(), 2, "the picture, and no temporary file");
}

#[test]
fn a_missing_command_is_pointed_out() {
    let sandbox = Sandbox::new();
    for (words, stray) in [("glider -g 100 -o a.rle", "'-g'"), ("convert a.rle", "'a.rle'")] {
        assert_refused(&mut sandbox.command(words), 2, &[stray, "teem run"]);
    }
}
