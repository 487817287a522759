//! Every command, flag and named value, and the keys of the JSON.

use super::Sandbox;
use serde_json::{Value, json};
use std::fs::File;

const PNG: &[u8] = b"\x89PNG";
const GZIP: &[u8] = b"\x1f\x8b";

/// For values that depend on the machine.
fn assert_types(object: &Value, strings: &[&str], numbers: &[&str]) {
    for key in strings {
        assert!(object[key].is_string(), "{key} in {object}");
    }
    for key in numbers {
        assert!(object[key].is_number(), "{key} in {object}");
    }
}

fn png_size(bytes: &[u8]) -> [u32; 2] {
    assert!(bytes.starts_with(PNG));
    [16, 20].map(|start| u32::from_be_bytes(bytes[start..start + 4].try_into().unwrap()))
}

/// The header of a `.npy` file without its spaces, and the values.
fn npy_parts(bytes: &[u8]) -> (String, &[u8]) {
    assert!(bytes.starts_with(b"\x93NUMPY"));
    let end = 10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]));
    (String::from_utf8_lossy(&bytes[10..end]).replace(' ', ""), &bytes[end..])
}

#[test]
fn commands_print_the_same_json() {
    Sandbox::new().replay(include_str!("reports/commands.txt"), "");
}

#[test]
fn built_in_patterns_keep_their_names_and_cells() {
    let sandbox = Sandbox::new();
    sandbox.replay(include_str!("reports/built-in.txt"), "");
    assert!(sandbox.text("patterns").contains("gosper-glider-gun"));
}

#[test]
fn help_versions_and_completions_are_printed() {
    let sandbox = Sandbox::new();
    let commands = ["", "view", "run", "sweep", "info", "patterns", "devices", "bench", "completions", "collatz"];
    let collatz = ["collatz path", "collatz records", "collatz coral", "collatz fractal"];
    for command in commands.into_iter().chain(collatz) {
        for arguments in [format!("{command} -h"), format!("{command} --help"), format!("help {command}")] {
            assert!(!sandbox.text(&arguments).is_empty(), "{arguments}");
        }
    }
    for flag in ["-V", "--version"] {
        assert!(sandbox.text(flag).contains(env!("CARGO_PKG_VERSION")));
    }
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert!(sandbox.text(&format!("completions {shell}")).contains("teem"));
    }
    assert!(!sandbox.text("devices").is_empty());
}

#[test]
fn a_run_names_its_seed_engine_and_adapter() {
    let sandbox = Sandbox::new();
    assert_types(&sandbox.json("run --size 8 -g 1"), &["engine", "device"], &["seed", "seconds"]);
    // The tests run on Mesa's software drivers, which have this name.
    sandbox.assert_reports("run --size 8 -g 1 --adapter llvmpipe", &json!({"engine": "gpu"}));
}

#[test]
fn patterns_pass_through_standard_input_and_output() {
    let sandbox = Sandbox::new();
    let plain = ["rle", "cells", "plaintext", "lif", "life", "life106", "life1.06", "mc", "macrocell", "teem", ".RLE"];
    for format in plain.into_iter().chain(["rle.gz", "cells.gz", "lif.gz", "mc.gz"]) {
        let written = sandbox.command(&format!("run acorn -g 0 --output - --format {format}")).output().unwrap();
        assert!(written.status.success(), "{format}");
        assert_eq!(written.stdout.starts_with(GZIP), format.ends_with(".gz"), "{format}");
        std::fs::write(sandbox.path("piped"), written.stdout).unwrap();
        for reader in ["info - --json", "run - -g 0 --json"] {
            let read = sandbox.command(reader).stdin(File::open(sandbox.path("piped")).unwrap()).output().unwrap();
            let report: Value = serde_json::from_slice(&read.stdout).unwrap();
            assert_eq!(report["population"], 7, "{format}");
        }
    }
}

#[test]
fn a_run_writes_pictures_films_and_plots() {
    let sandbox = Sandbox::new();
    let outputs = "-o a.png -o a.gif -o a.mp4 --series plot.png --series plot.svg";
    sandbox.text(&format!("run --size 16 --seed 1 -g 4 --every 2 --fps 10 --image-size 48x32 {outputs}"));
    assert_eq!(png_size(&sandbox.bytes("a.png")), [48, 32]);
    assert!(sandbox.bytes("a.gif").starts_with(b"GIF89a"));
    assert_eq!(&sandbox.bytes("a.mp4")[4..8], b"ftyp");
    assert!(sandbox.bytes("plot.png").starts_with(PNG));
    assert!(sandbox.read("plot.svg").contains("<svg"));

    let mut pictures = std::collections::HashSet::new();
    for palette in ["spectrum", "plasma", "viridis", "cividis", "paper", "PAPER"] {
        sandbox.text(&format!("run glider -g 1 --image-size 16x16 --palette {palette} -o a.png"));
        pictures.insert(sandbox.bytes("a.png"));
    }
    assert_eq!(pictures.len(), 5);
}

#[test]
fn an_array_holds_a_byte_for_each_state() {
    let sandbox = Sandbox::new();
    sandbox.text("run generations.teem -g 0 --region -10,-4,20,8 -o new.npy");
    let new = sandbox.bytes("new.npy");
    let (header, states) = npy_parts(&new);
    assert!(header.contains("u1") && header.contains("(8,20"), "{header}");
    assert_eq!(states, npy_parts(&sandbox.bytes("generations.npy")).1);
}

#[test]
fn a_sweep_takes_every_flag() {
    let sandbox = Sandbox::new();
    let runs = "--rule B3/S23 --density 0.3 0.4 --seed 1 2 --size 16 --edges wrap -g 5";
    let resources = "--engine cpu --threads 1 --memory 500M";
    let outputs = "--output rows.csv --plot plot.svg --atlas atlas.png --palette paper";
    let report = sandbox.json(&format!("sweep {runs} {resources} {outputs}"));
    assert_types(&report, &["engine", "device"], &["runs", "resumed", "finished", "batched", "seconds"]);
    assert_eq!(report["runs"], 4);
    assert!(sandbox.read("plot.svg").contains("<svg"));
    assert!(sandbox.bytes("atlas.png").starts_with(PNG));

    let rows = sandbox.text(&format!("sweep {runs} --adapter llvmpipe -o - --plot plot.png"));
    assert_eq!(rows, sandbox.read("rows.csv"));
    assert!(sandbox.bytes("plot.png").starts_with(PNG));
}

#[test]
fn bench_reports_boards_and_sweeps() {
    let board = "--size 256 --rule B36/S23 --edges dead";
    let resources = "--engine cpu --threads 1 --memory 1G";
    let report = Sandbox::new().json(&format!("bench {board} {resources} --rounds 1 --sweep --no-peer --tune"));
    assert_types(&report, &["version", "system", "cpu"], &[]);
    assert_eq!(report["rule"], "B36/S23");
    assert_eq!(report["edges"], "dead");
    assert_eq!(report.get("gpu"), Some(&Value::Null));
    for row in [&report["results"][0], &report["sweeps"][0]] {
        assert_types(row, &["engine", "device"], &["width", "height", "generations", "seconds", "rate"]);
    }
    assert_eq!(report["results"][0].get("times_bgolly"), Some(&Value::Null));
    assert_types(&report["sweeps"][0], &[], &["runs", "times_board"]);
}

#[test]
fn bench_names_the_gpu() {
    let report = Sandbox::new().json("bench --size 256 --adapter llvmpipe --engine gpu --no-peer");
    assert_types(&report["gpu"], &["name", "driver", "kernel"], &[]);
}

#[test]
fn bench_saves_shaders() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("shaders")).unwrap();
    sandbox.text("bench --save-shaders shaders");
    let mut files = std::fs::read_dir(sandbox.path("shaders")).unwrap();
    assert!(files.any(|file| file.unwrap().path().extension().is_some_and(|ending| ending == "wgsl")));
}

#[test]
fn a_collatz_path_is_a_number_a_line() {
    assert_eq!(Sandbox::new().text("collatz path 6"), "6\n3\n10\n5\n16\n8\n4\n2\n1\n");
}

#[test]
fn collatz_pictures_take_every_flag() {
    let sandbox = Sandbox::new();
    let picture = "--image-size 120x90 --palette viridis";
    sandbox.text(&format!("collatz path 27 --linear {picture} -o a.png --output b.png"));
    let coral = "--count 50 --even-angle 0.2 --odd-angle -0.3 --highlight 27";
    sandbox.text(&format!("collatz coral {coral} {picture} -o c.png --output c.svg"));
    sandbox.text(&format!("collatz fractal --centre -1,0 {picture} --output d.png"));
    for name in ["a.png", "b.png", "c.png", "d.png"] {
        assert_eq!(png_size(&sandbox.bytes(name)), [120, 90], "{name}");
    }
    assert!(sandbox.read("c.svg").contains("<svg"));

    sandbox.text("collatz fractal --center 3,0 --width 2 --iterations 4 --radius 100 --image-size 16x12 -o new.npy");
    let new = sandbox.bytes("new.npy");
    let (header, escape_times) = npy_parts(&new);
    assert!(header.contains("<i4") && header.contains("(12,16"), "{header}");
    assert_eq!(escape_times, npy_parts(&sandbox.bytes("fractal.npy")).1);
}
