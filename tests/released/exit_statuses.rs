//! The status is 0 for done, 1 for failed, 2 for bad usage and 130 for interrupted.

use super::Sandbox;

fn assert_status(status: i32, commands: &[&str]) {
    let sandbox = Sandbox::new();
    for arguments in commands {
        let output = sandbox.command(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "teem {arguments}: {output:?}");
        assert!(output.stdout.is_empty(), "teem {arguments}: {output:?}");
        assert!(!output.stderr.is_empty(), "teem {arguments} gave no reason");
    }
}

#[test]
fn bad_usage_is_2() {
    assert_status(
        2,
        &[
            "--no-such-flag",
            "run glider",
            "run glider -g 1 --to 1",
            "run glider -g 1 --seed 1",
            "run glider -g 1 -o a.unknown",
            "run glider -g 1 --checkpoint a.rle",
            "run -g 1 --size 0",
            "run -g 1 --density 2",
            "run -g 1 --rule B39/S23",
            "run -g 1 --size 8 --rule B3/S23:T9,9",
            "run -g 1 --size 8 --engine hashlife",
            "run -g 1 --size 8 --engine cpu --adapter any",
            "run generations.teem --to 1",
            "info",
            "sweep --size 8",
            "sweep --size 8 -g 1 --shard 3/2",
            "bench --rounds 0",
            "collatz path 0",
            "collatz coral",
        ],
    );
}

#[test]
fn a_failure_is_1() {
    assert_status(
        1,
        &[
            "info missing.rle",
            "info fractal.npy",
            "run missing.rle -g 1",
            "run glider -g 1 --size 2",
            "run glider -g 1 -o missing/a.rle",
            "run -g 1 --memory 1K",
            "run -g 1 --size 8 --adapter no-such-adapter",
            "sweep --size 8 -g 1 -o missing/a.csv",
            "bench --plane missing --rounds 1 --threads 1 --json",
            "collatz coral -o missing/a.png",
        ],
    );
}

/// A flag that was not known would give 2.
#[cfg(all(feature = "viewer", target_os = "linux"))]
#[test]
fn a_viewer_with_good_flags_and_no_display_is_1() {
    let soup = "--size 8 --edges dead --rule B36/S23 --density 0.3 --seed 1 --engine cpu --threads 1 --memory 1G";
    let pattern = "glider --adapter llvmpipe";
    assert_status(1, &["", "view", "collatz", soup, pattern, &format!("view {soup}"), &format!("view {pattern}")]);
}

#[cfg(unix)]
mod signals {
    use crate::{Running, Sandbox};
    use std::fs::File;
    use std::process::{Command, Stdio};

    /// Signals a command once a file has content, which shows that the work has begun. It prints to `printed`.
    fn assert_interrupted(sandbox: &Sandbox, arguments: &str, file: &str, signal: &str) {
        let printed = File::create(sandbox.path("printed")).unwrap();
        let mut teem = Running(sandbox.command(arguments).stdout(printed).stderr(Stdio::null()).spawn().unwrap());
        teem.wait_until(file, || sandbox.path(file).metadata().is_ok_and(|file| file.len() > 0));
        let kill = format!("kill -{signal} {}", teem.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(teem.0.wait().unwrap().code(), Some(130), "SIG{signal} to teem {arguments}");
    }

    #[test]
    fn an_interrupted_run_is_130_and_still_reports_and_saves() {
        for signal in ["INT", "TERM"] {
            let sandbox = Sandbox::new();
            let run = "run --size 256 --seed 3 --rule B34/S34 --threads 1 -g 1e15";
            let arguments = format!("{run} --checkpoint a.teem --checkpoint-every 0.05 -o a.rle --json");
            assert_interrupted(&sandbox, &arguments, "a.teem", signal);
            let report: serde_json::Value = serde_json::from_str(&sandbox.read("printed")).unwrap();
            assert!(report["digest"].is_string());
            assert_eq!(sandbox.json("info a.teem")["digest"], report["digest"]);
            assert_eq!(sandbox.json("info a.rle")["digest"], report["digest"]);
        }
    }

    #[test]
    fn an_interrupted_sweep_or_search_is_130() {
        for signal in ["INT", "TERM"] {
            let sandbox = Sandbox::new();
            let sweep = "sweep --size 64 --rule B34/S34 --seeds 1-1000 --threads 1 -g 1e12 -o a.csv";
            assert_interrupted(&sandbox, sweep, "a.csv", signal);
            assert_interrupted(&sandbox, "collatz records 1e15", "printed", signal);
        }
    }
}
