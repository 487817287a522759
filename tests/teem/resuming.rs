//! A run that is stopped and resumed gives what an unbroken one gives.

use super::checkpoints::{signal, wait_until};
use super::{Sandbox, assert_refused, board_of};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// A report without the keys that depend on timing.
fn result_of(mut report: Value) -> Value {
    for key in ["seconds", "engine", "device"] {
        report[key].take();
    }
    report
}

fn warnings_of(sandbox: &Sandbox, arguments: &str) -> String {
    let output = sandbox.command(arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_random_job_that_is_signalled_at_random_times_gives_what_it_gives_unbroken() {
    const BOARDS: [&str; 6] = [
        "--size 300 --to 30000",
        "--size 200 --edges dead --rule B36/S23 --to 20000",
        "--size 256 --rule B34/S34 --to 6000",
        "--size 100 --rule 345/2/4 --to 5000",
        "--size 40 --edges infinite --to 4000",
        "--size 60x24 --rule B3/S23:T0,24 --to 3000",
    ];
    let mut signals = ["INT", "TERM", "HUP", "KILL"].into_iter().cycle();
    let mut stops = 0;
    for (seed, board) in BOARDS.into_iter().enumerate() {
        let random = &mut StdRng::seed_from_u64(seed as u64);
        let mut files = vec!["s.csv", "a.rle"];
        let mut job = format!("run {board} --seed {seed} --threads 1 --series s.csv -o a.rle --image-size 96");
        job += [" --every 400", " --every 999"].choose(random).unwrap();
        for (option, file) in [("-o a.png", "a.png"), ("-o a.gif", "a.gif"), ("--series s.svg", "s.svg")] {
            if random.random() {
                job += &format!(" {option}");
                files.push(file);
            }
        }
        job += if random.random_bool(0.75) { " --until-stable" } else { "" };
        job += if random.random() { " --census" } else { "" };

        let [whole, parts] = [0; 2].map(|_| Sandbox::new());
        let started = Instant::now();
        let expected = whole.json(&job);
        let mut patience = started.elapsed() / 6;
        let job = format!("{job} --checkpoint c.teem --checkpoint-every 0.01 --resume --json");
        let found = loop {
            let mut child = parts.command(&job).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
            std::thread::sleep(patience.mul_f64(random.random_range(0.2..1.0)));
            // A film cannot be stored half made, so some attempt has to be long enough for it.
            patience = patience.mul_f64(1.25);
            if child.try_wait().unwrap().is_none() {
                signal(&child, signals.next().unwrap());
            }
            let output = child.wait_with_output().unwrap();
            assert!(matches!(output.status.code(), None | Some(0 | 130)), "{job}: {output:?}");
            if output.status.success() {
                break serde_json::from_slice(&output.stdout).unwrap();
            }
            stops += 1;
        };
        assert_eq!(result_of(found), result_of(expected), "{job}");
        for file in files {
            let [expected, found] = [&whole, &parts].map(|sandbox| std::fs::read(sandbox.path(file)).unwrap());
            assert!(found == expected, "{job}: {file} differs");
        }
    }
    assert!(stops >= BOARDS.len(), "{stops}");
}

#[test]
fn a_checkpoint_from_after_the_board_settled_finds_where_it_did() {
    let sandbox = Sandbox::new();
    let soup = "run --size 64 --seed 1";
    let outcome = sandbox.json(&format!("{soup} --until-stable --to 1e6"))["outcome"].clone();
    assert!(outcome["since"].as_u64().unwrap() < 9000);
    sandbox.text(&format!("{soup} --to 9000 --checkpoint run.teem -o bare.teem"));
    assert_eq!(sandbox.json("run run.teem --until-stable --to 1e6")["outcome"], outcome);

    // Version 1 holds the board alone.
    let unknown = json!({"kind": outcome["kind"], "since": null, "period": outcome["period"], "since_at_most": 9000});
    assert_eq!(sandbox.json("run bare.teem --until-stable --to 1e6")["outcome"], unknown);
    assert!(sandbox.text("run bare.teem --until-stable --to 1e6").contains("cannot tell"));
    sandbox.text(&format!("{soup} --to 10 -o early.teem"));
    assert_eq!(sandbox.json("run early.teem --until-stable --to 1e6")["outcome"], outcome);
}

#[test]
fn resume_starts_or_goes_on_and_refuses_another_runs_checkpoint() {
    let sandbox = Sandbox::new();
    let resume = "--checkpoint c.teem --resume";
    let first = sandbox.json(&format!("run --size 50 -g 30 {resume}"));
    let soup = format!("--size 50 --seed {}", first["seed"]);
    // With no seed it takes the checkpoint's, and -g counts from the soup.
    let second = sandbox.json(&format!("run --size 50 -g 70 {resume}"));
    assert_eq!(board_of(&second), board_of(&sandbox.json(&format!("run {soup} -g 70"))));

    let saved = std::fs::read(sandbox.path("c.teem")).unwrap();
    for (board, word) in [
        ("--size 50 --seed 1".into(), "seed"),
        (format!("{soup} --density 0.4"), "other cells"),
        (format!("{soup} --rule B36/S23"), "B36/S23"),
        ("--size 51".into(), "T51,51"),
        ("glider --size 50".into(), "other cells"),
    ] {
        assert_refused(&mut sandbox.command(&format!("run {board} -g 99 {resume}")), 1, &["c.teem", word, "--resume"]);
    }
    assert_refused(&mut sandbox.command(&format!("run {soup} -g 60 {resume}")), 2, &["generation 70"]);
    assert_eq!(std::fs::read(sandbox.path("c.teem")).unwrap(), saved);

    sandbox.text("run glider -g 8 --checkpoint g.teem -o bare.teem");
    assert_refused(&mut sandbox.command("run acorn -g 9 --checkpoint g.teem --resume"), 1, &["other cells"]);
    assert_refused(&mut sandbox.command("run glider -g 9 --checkpoint bare.teem --resume"), 1, &["which run"]);
    assert_eq!(sandbox.json("run bare.teem --to 9 --checkpoint bare.teem --resume")["generation"], 9);

    let warning = warnings_of(&sandbox, &format!("run {soup} -g 5 --checkpoint c.teem"));
    assert!(warning.contains("c.teem holds generation 70"), "{warning}");
    assert_eq!(sandbox.json("info c.teem")["generation"], 5);
    assert_eq!(warnings_of(&sandbox, "run c.teem -g 5 --checkpoint c.teem"), "");
}

#[test]
fn the_manuals_slurm_script_can_be_requeued() {
    let script =
        include_str!("../../docs/checkpoints.md").split("```sh\n").nth(1).unwrap().split("```").next().unwrap();
    let script = format!("SLURM_CPUS_PER_TASK=1\n{}", script.replace("64k", "64"));
    let sandbox = Sandbox::new();
    let [first, again] = [0; 2].map(|_| {
        super::sweeps::shell(&sandbox, &script);
        (result_of(serde_json::from_str(&sandbox.read("result.json")).unwrap()), sandbox.read("decay.csv"))
    });
    assert!(first == again && first.0["outcome"]["since"].is_u64(), "{}", first.0);
}

#[test]
fn a_signal_that_was_ignored_at_the_start_stays_ignored() {
    for (job, file) in [
        ("run --size 64 --rule B34/S34 -g 1e15 --every 1000 --series a.csv", "a.csv"),
        ("sweep --size 64 --rule B34/S34 --seeds 1-1e6 -g 1000 --engine cpu -o a.csv", "a.csv"),
    ] {
        let sandbox = Sandbox::new();
        let mut command = Command::new("nohup");
        super::heed_signals(command.arg(env!("CARGO_BIN_EXE_teem")).args(job.split(' ')).current_dir(&sandbox.0));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let length = || sandbox.path(file).metadata().map_or(0, |file| file.len());
        wait_until(&mut child, || length() > 100);
        signal(&child, "HUP");
        std::thread::sleep(Duration::from_millis(500));
        let before = length();
        wait_until(&mut child, || length() > before);
        signal(&child, "TERM");
        assert_eq!(child.wait().unwrap().code(), Some(130), "{job}");
    }
}

#[test]
fn another_runs_rows_are_set_aside_and_never_joined() {
    let sandbox = Sandbox::new();
    let series = "--every 10 --series s.csv";
    sandbox.text("run --size 64 --seed 1 -g 45 --checkpoint run.teem -o bare.teem --every 10 --series own.csv");
    for (number, checkpoint) in [(1, "run.teem"), (2, "bare.teem")] {
        sandbox.text(&format!("run --size 64 --seed 2 -g 100 {series}"));
        let foreign = sandbox.read("s.csv");
        let warning = warnings_of(&sandbox, &format!("run {checkpoint} --to 100 {series}"));
        assert!(warning.contains(&format!("s.csv.{number}")), "{warning}");
        assert_eq!(sandbox.read(&format!("s.csv.{number}")), foreign);
        assert!(sandbox.read("s.csv").starts_with("generation,population,density\n45,"));
    }
    // The row at 50 shows that these are its own, although the checkpoint has no record of them.
    sandbox.text(&format!("run --size 64 --seed 1 -g 70 {series}"));
    assert_eq!(warnings_of(&sandbox, &format!("run bare.teem --to 100 {series}")), "");
    assert!(sandbox.read("s.csv").starts_with(&sandbox.read("own.csv")));
}

#[test]
fn a_series_is_one_runs_at_a_time() {
    let sandbox = Sandbox::new();
    let job = "run --size 64 --rule B34/S34 -g 1e15 --every 1e6 --series s.csv";
    let mut child = sandbox.command(job).stdout(Stdio::null()).spawn().unwrap();
    wait_until(&mut child, || sandbox.path("s.csv").metadata().is_ok_and(|file| file.len() > 35));
    let rows = sandbox.read("s.csv");
    let second = std::panic::catch_unwind(|| {
        assert_refused(&mut sandbox.command("run glider -g 1 --series s.csv"), 1, &["s.csv", "another run"])
    });
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(second.is_ok() && sandbox.read("s.csv").starts_with(&rows));
}

#[test]
fn an_output_does_not_spoil_the_checkpoint_of_the_same_name() {
    let sandbox = Sandbox::new();
    let run = "run glider --size 32 --checkpoint a.teem --resume -o a.teem";
    sandbox.text(&format!("{run} --to 10"));
    assert_eq!(sandbox.json(&format!("{run} --to 20"))["generation"], 20);
}

#[test]
fn a_run_that_is_taken_a_little_further_has_the_ages_of_an_unbroken_one() {
    let sandbox = Sandbox::new();
    let run = "run --size 64 --seed 1 --image-size 64x64";
    sandbox.text(&format!("{run} --to 510 -o whole.png"));
    for goal in [500, 510] {
        sandbox.text(&format!("{run} --to {goal} -o resumed.png --checkpoint c.teem --resume"));
    }
    let [whole, resumed] = ["whole.png", "resumed.png"].map(|name| std::fs::read(sandbox.path(name)).unwrap());
    assert!(whole == resumed);
}
