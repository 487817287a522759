//! The command line's contract.

use super::{Picture, Sandbox, board_of};
use serde_json::{Value, json};
use std::process::{Command, Stdio};

#[test]
fn every_engine_gives_the_same_report() {
    let sandbox = Sandbox::new();
    for engine in ["auto", "gpu", "cpu", "reference"] {
        let report = sandbox.json(&format!("run --size 301x77 --seed 1 --density 50% -g 1e2 --engine {engine}"));
        let expected =
            [json!("B3/S23:T301,77"), json!(100), json!(2169), json!([-150, -38, 301, 77]), json!("6e9cc0b708caf719")];
        assert_eq!(board_of(&report), expected);
        assert_eq!((&report["seed"], &report["engine"]), (&json!(1), &json!(engine.replace("auto", "cpu"))));
        assert!(report["seconds"].is_f64() && report["device"].is_string());
    }
}

#[test]
fn the_reported_seed_makes_the_soup_again() {
    let sandbox = Sandbox::new();
    let first = sandbox.json("run -g 3");
    assert!(first["seed"].as_u64().unwrap() < 1 << 53 && first["rule"] == "B3/S23:T4096,4096");
    assert_eq!(board_of(&sandbox.json(&format!("run -g 3 --seed {}", first["seed"]))), board_of(&first));
}

#[test]
fn options_override_the_file() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rle", "#CXRLE Pos=2,3 Gen=18446744073709551616\nx = 3, y = 1, rule = B36/S23:P20,10\n3o!");
    for (options, rule, bounds) in [
        ("", "B36/S23:P20,10", [2, 3, 3, 1]),
        ("--rule B3/S23 --edges wrap", "B3/S23:T20,10", [2, 3, 3, 1]),
        ("--size 5", "B36/S23:P5,5", [-1, 0, 3, 1]),
        ("--rule 23/3:T7,9", "B3/S23:T7,9", [-1, 0, 3, 1]),
    ] {
        let report = sandbox.json(&format!("run a.rle -g 2 {options}"));
        assert_eq!((&report["rule"], &report["bounds"], &report["seed"]), (&json!(rule), &json!(bounds), &Value::Null));
        assert_eq!(report["generation"].to_string(), "18446744073709551618");
    }
}

#[test]
fn a_saved_board_goes_on_as_if_unbroken() {
    let sandbox = Sandbox::new();
    let soup = "run --size 333x222 --edges dead --rule B36/S23 --seed 8";
    let saved = sandbox.json(&format!("{soup} -g 30 -o half.rle"));
    assert_eq!(board_of(&sandbox.json("info half.rle")), board_of(&saved));
    let resumed =
        sandbox.command("run - -g 30 --json").stdin(std::fs::File::open(sandbox.path("half.rle")).unwrap()).output();
    let resumed = serde_json::from_slice(&resumed.unwrap().stdout).unwrap();
    assert_eq!(board_of(&resumed), board_of(&sandbox.json(&format!("{soup} -g 60"))));
}

#[test]
fn pictures_show_texture_and_a_lone_glider_on_every_engine() {
    let sandbox = Sandbox::new();
    let [on_cpu, on_gpu] = ["cpu", "gpu"].map(|engine| {
        sandbox.text(&format!("run --size 1000 --seed 2 -g 100 --image-size 300x200 -o soup.png --engine {engine}"));
        sandbox.text(&format!("run glider --size 8k -g 4 --image-size 200 -o glider.png --engine {engine}"));
        assert!((1..=9).contains(&Picture::open(&sandbox.path("glider.png")).bright_pixels()));
        Picture::open(&sandbox.path("soup.png"))
    });
    assert_eq!((on_cpu.width, on_cpu.pixels.len()), (300, 300 * 200));
    assert!(on_cpu.colours() > 100 && on_cpu.pixels == on_gpu.pixels);
}

#[test]
fn ages_do_not_depend_on_how_a_run_is_searched_or_cut() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("run --size 60 --seed 4 --until-stable -g 1e6 -o searched.png");
    sandbox.text(&format!("run --size 60 --seed 4 -g {} --engine reference -o plain.png", report["generation"]));
    assert!(Picture::open(&sandbox.path("searched.png")).pixels == Picture::open(&sandbox.path("plain.png")).pixels);
}

#[test]
fn outcomes() {
    let sandbox = Sandbox::new();
    for (board, generation, kind, since, period) in [
        ("diehard --size 64 -g 1000", 130, "extinct", Some(130), Some(1)),
        ("diehard --size 64 -g 130", 130, "running", None, None),
        ("block --size 8 -g 1", 0, "still", Some(0), Some(1)),
        ("glider --size 40x24 -g 480", 0, "cycle", Some(0), Some(480)),
        ("glider --size 40x24 -g 479", 479, "running", None, None),
        ("glider --size 40x24 -g 2^80 --engine gpu", 0, "cycle", Some(0), Some(480)),
        ("glider --size 61x59 -g 1e6 --threads 1", 0, "cycle", Some(0), Some(4 * 61 * 59)),
    ] {
        let report = sandbox.json(&format!("run {board} --until-stable"));
        assert_eq!(report["outcome"], json!({"kind": kind, "since": since, "period": period}), "{board}");
        assert_eq!(report["generation"], generation, "{board}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_stops_on_a_whole_generation_and_saves() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("run --size 200 --rule B34/S34 --seed 5 -g 1e15 -o part.rle -o part.png --json");
    let child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let handles_interrupts = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u64::from_str_radix(caught.trim(), 16).unwrap() & 2 != 0
    };
    while !handles_interrupts() {
        std::thread::yield_now();
    }
    std::thread::sleep(std::time::Duration::from_millis(300));
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    sandbox
        .text(&format!("run --size 200 --rule B34/S34 --seed 5 -g {} -o whole.rle -o whole.png", report["generation"]));
    assert_eq!(sandbox.read("part.rle"), sandbox.read("whole.rle"));
    assert!(Picture::open(&sandbox.path("part.png")).pixels == Picture::open(&sandbox.path("whole.png")).pixels);
}

#[test]
fn the_cpu_engine_needs_no_driver() {
    let sandbox = Sandbox::new();
    for (arguments, expected) in
        [("devices", "auto  takes the cpu"), ("run --size 1k --density 0 --until-stable -g 1e9 -o a.png", "cpu")]
    {
        let output = sandbox.command(arguments).envs(super::bad_input::NO_DRIVERS).output().unwrap();
        assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).contains(expected), "{output:?}");
    }
}

#[test]
fn the_gpu_engine_runs_on_opengl() {
    let sandbox = Sandbox::new();
    let soup = "run --size 700x90 --seed 3 -g 75";
    let report = sandbox.json(&format!("{soup} --adapter (gl) -o gl.png"));
    assert_eq!(report["engine"], "gpu");
    assert_eq!(board_of(&report), board_of(&sandbox.json(&format!("{soup} --engine cpu -o cpu.png"))));
    assert!(Picture::open(&sandbox.path("gl.png")).pixels == Picture::open(&sandbox.path("cpu.png")).pixels);
}

#[test]
fn bench_times_every_engine_beside_bgolly_and_mends_a_damaged_cache() {
    let sandbox = Sandbox::new();
    std::fs::create_dir_all(sandbox.path("cache/teem")).unwrap();
    sandbox.write("cache/teem/kernels.json", "{\"cut sho");
    let report = sandbox.json("bench --size 256");
    let rows = report["results"].as_array().unwrap();
    for engine in ["gpu", "cpu", "bgolly"] {
        assert!(rows.iter().any(|row| row["engine"] == engine && row["rate"].is_f64() && row["times_bgolly"].is_f64()));
    }
    let mut cache: Value = serde_json::from_str(&sandbox.read("cache/teem/kernels.json")).unwrap();
    let mut with_cached = |key: &str, value: u32| {
        cache.as_object_mut().unwrap().values_mut().for_each(|kernel| kernel[key] = value.into());
        sandbox.write("cache/teem/kernels.json", cache.to_string());
        sandbox.json("bench --size 256 --engine gpu --no-peer")["gpu"]["kernel"].to_string()
    };
    assert!(with_cached("threads", 777).contains("threads777"), "a good cache is used");
    assert!(!with_cached("depth", 99).contains("depth99"), "an impossible kernel is tuned again");
}

#[test]
fn bench_times_whole_runs_beside_bgolly_and_the_dense_engine() {
    let report = Sandbox::new().json("bench --long --size 64 --threads 1");
    let rows = report["results"].as_array().unwrap();
    let peers: Vec<_> =
        rows.iter().map(|row| (row["times_bgolly"].is_f64(), row["dense_generations"].is_f64())).collect();
    assert_eq!(peers, [(true, false), (true, false), (false, true), (false, true), (false, false)]);
    assert_eq!(rows[4]["work"], "gun on a 1024x1024 torus to 100000");
}

#[test]
fn a_search_that_spares_a_thinning_soup_its_hashes_finds_the_same_cycle() {
    let sandbox = Sandbox::new();
    let soup = "run --size 600 --seed 2";
    let outcome = sandbox.json(&format!("{soup} --until-stable -g 1e6"))["outcome"].clone();
    let [since, period] = ["since", "period"].map(|key| outcome[key].as_u64().unwrap());
    let digest = |generation: u64| sandbox.json(&format!("{soup} -g {generation}"))["digest"].clone();
    assert_eq!(digest(since), digest(since + period));
    assert_ne!(digest(since - 1), digest(since - 1 + period));
    // The last round takes its baby steps, however the population has fallen.
    assert_eq!(sandbox.json(&format!("{soup} --until-stable -g {}", since + period))["outcome"], outcome);
}
