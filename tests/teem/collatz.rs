//! `teem collatz`, with no display and no graphics driver.

use super::bad_input::NO_DRIVERS;
use super::{Picture, Sandbox, assert_refused};
use serde_json::json;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use teem::BigUint;

fn draw(sandbox: &Sandbox, arguments: &str) {
    let output = sandbox.command(&format!("collatz {arguments}")).envs(NO_DRIVERS).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{arguments}: {output:?}");
}

fn sequence(start: BigUint) -> impl Iterator<Item = BigUint> {
    std::iter::successors(Some(start), |n| (n.bits() > 1).then(|| if n.bit(0) { n * 3u8 + 1u8 } else { n >> 1 }))
}

#[test]
fn a_path_as_text_and_as_json() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.text("collatz path 6"), "6\n3\n10\n5\n16\n8\n4\n2\n1\n");
    assert_eq!(sandbox.text("collatz path 27 --summary"), "start  27\nsteps  111\npeak   9,232\n");
    assert_eq!(sandbox.json("collatz path 27 --summary"), json!({"start": 27, "steps": 111, "peak": 9232}));
    assert_eq!(sandbox.json("collatz path 1"), json!({"start": 1, "steps": 0, "peak": 1, "sequence": [1]}));
    let numbers: Vec<_> = sequence(BigUint::from(3u8).pow(90) + 2u8).collect();
    let start = &numbers[0];
    let steps = numbers.len() - 1;
    let peak = numbers.iter().max().unwrap();
    let listed = numbers.iter().map(BigUint::to_string).collect::<Vec<_>>().join(",");
    assert_eq!(
        sandbox.json("collatz path 3^90+2").to_string(),
        format!(r#"{{"start":{start},"steps":{steps},"peak":{peak},"sequence":[{listed}]}}"#)
    );
}

#[test]
fn a_start_of_ten_thousand_digits_is_exact() {
    let report = Sandbox::new().json("collatz path 2^33219-1 --summary");
    let start = (BigUint::from(1u8) << 33_219u32) - 1u8;
    assert_eq!(report["start"].to_string(), start.to_string());
    let (steps, peak) =
        sequence(start).enumerate().fold((0, BigUint::ZERO), |(_, peak), (step, n)| (step, peak.max(n)));
    assert_eq!((report["steps"].to_string(), report["peak"].to_string()), (steps.to_string(), peak.to_string()));
}

#[test]
fn a_reader_that_leaves_ends_a_long_job_quietly() {
    let sandbox = Sandbox::new();
    for arguments in ["collatz path 2^400000-1", "collatz records 1e15"] {
        let mut child = sandbox.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{arguments}: {output:?}");
    }
}

#[test]
fn records_up_to_a_hundred_million() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.text("collatz records 6"),
        "start  steps\n    1      0\n    2      1\n    3      7\n    6      8\n"
    );
    let records = sandbox.json("collatz records 10^8");
    assert_eq!((&records[0], records.as_array().unwrap().len()), (&json!({"start": 1, "steps": 0}), 60));
    assert_eq!(records[59], json!({"start": 63_728_127, "steps": 949}));
}

#[cfg(unix)]
#[test]
fn interrupted_records_say_how_far_they_are_complete() {
    let sandbox = Sandbox::new();
    let mut child =
        sandbox.command("collatz records 1e15").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut listed: Vec<_> = lines.by_ref().take(2).collect();
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    listed.extend(lines);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    let message = String::from_utf8(output.stderr).unwrap();
    let whole = sandbox.text(&format!("collatz records {}", message.split_once("complete up to ").unwrap().1));
    assert!(whole.split_whitespace().eq(listed.iter().flat_map(|line| line.split_whitespace())));
}

#[test]
fn the_coral_is_antialiased_and_fitted_to_any_shape() {
    let sandbox = Sandbox::new();
    for (width, height, options) in [(300, 200, ""), (100, 500, "--odd-angle 0.1"), (600, 100, "--even-angle -0.02")] {
        draw(&sandbox, &format!("coral --count 1000 --image-size {width}x{height} {options} -o coral.png"));
        let picture = Picture::open(&sandbox.path("coral.png"));
        assert!((picture.width, picture.pixels.len()) == (width, width * height) && picture.colours() > 200);
        let inked = || (0..width * height).filter(|&index| picture.pixels[index] != picture.pixels[0]);
        let margins = |side: usize, place: &dyn Fn(usize) -> usize| {
            let first = inked().map(place).min().unwrap();
            let last = inked().map(place).max().unwrap();
            assert!(first.abs_diff(side - 1 - last) <= 3, "{options}: off centre");
            first as f64 / side as f64
        };
        let least = margins(width, &|index| index % width).min(margins(height, &|index| index / width));
        assert!((0.02..0.08).contains(&least), "{options}: {least}");
    }
}

#[test]
fn the_svg_has_one_stroke_for_each_number_with_its_turn_and_length() {
    let sandbox = Sandbox::new();
    draw(&sandbox, "coral --count 27 -o coral.SVG");
    let numbers: std::collections::HashSet<_> = (1..=27u8).flat_map(|start| sequence(start.into())).collect();
    let outlines =
        |svg: &str| svg.split(" d=\"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect::<String>();
    assert_eq!(outlines(&sandbox.read("coral.SVG")).matches('L').count(), numbers.len());

    // The strokes of 2 and of 1, each drawn outwards.
    draw(&sandbox, "coral --count 2 -o two.svg");
    let parts: Vec<f64> = outlines(&sandbox.read("two.svg")).split(['M', 'L', ' ']).flat_map(str::parse).collect();
    let [two, one] = [&parts[..4], &parts[parts.len() - 4..]].map(|ends| (ends[2] - ends[0], ends[1] - ends[3]));
    let turn = two.1.atan2(two.0) - one.1.atan2(one.0);
    let ratio = two.0.hypot(two.1) / one.0.hypot(one.1);
    assert!((turn - 0.15).abs() < 1e-3 && (ratio - 2.0 / (1.0 + 2f64.powf(1.3)) / 0.5).abs() < 1e-3, "{turn}, {ratio}");
}

#[test]
fn an_array_holds_the_escape_times_of_the_pixels_centres() {
    let sandbox = Sandbox::new();
    draw(&sandbox, "fractal --center -1.3,0.2 --width 3 --iterations 12 --radius 50 --image-size 60x41 -o a.npy");
    let file = std::fs::read(sandbox.path("a.npy")).unwrap();
    let array = npyz::NpyFile::new(&file[..]).unwrap();
    assert_eq!((array.shape(), array.order(), &*array.dtype().descr()), (&[41, 60][..], npyz::Order::C, "'<i4'"));

    let times = |[a, b]: [f64; 2], [c, d]: [f64; 2]| [a * c - b * d, a * d + b * c];
    let f = |&[x, y]: &[f64; 2]| {
        let [u, v] = [x, y].map(|part| part * std::f64::consts::FRAC_PI_2);
        let cos = [u.cos() * v.cosh(), -u.sin() * v.sinh()];
        let sin = [u.sin() * v.cosh(), u.cos() * v.sinh()];
        let even = times([x / 2.0, y / 2.0], times(cos, cos));
        let odd = times([3.0 * x + 1.0, 3.0 * y], times(sin, sin));
        Some([even[0] + odd[0], even[1] + odd[1]])
    };
    let expected = (0..60 * 41).map(|index| {
        let z = [-1.3 + (f64::from(index % 60) - 29.5) * 0.05, 0.2 - (f64::from(index / 60) - 20.0) * 0.05];
        std::iter::successors(Some(z), f).take(13).position(|[x, y]| x.hypot(y) > 50.0).map_or(-1, |n| n as i32)
    });
    let counts: Vec<i32> = array.into_vec().unwrap();
    assert_eq!(counts, expected.collect::<Vec<_>>());
    assert!(counts.contains(&-1) && counts.contains(&12));
}

#[test]
fn pictures_take_a_palette_and_any_size() {
    let sandbox = Sandbox::new();
    for view in ["path 27", "path 2^2000-1 --linear", "coral --count 300 --highlight 27", "fractal"] {
        let [dark, light] = ["viridis", "paper"].map(|palette| {
            draw(&sandbox, &format!("{view} --palette {palette} --image-size 180x120 -o a.png"));
            Picture::open(&sandbox.path("a.png"))
        });
        assert!(dark.colours() > 50 && light.colours() > 50 && dark.bright_pixels() < light.bright_pixels(), "{view}");
        for (width, height) in [(1, 1), (3000, 1), (2, 3000)] {
            draw(&sandbox, &format!("{view} --image-size {width}x{height} -o a.png"));
            assert_eq!(Picture::open(&sandbox.path("a.png")).pixels.len(), width * height);
        }
    }
}

#[test]
fn a_view_too_narrow_for_f64_is_drawn_with_a_warning() {
    let sandbox = Sandbox::new();
    draw(&sandbox, "fractal --center -1,0 --width 1e-10 --image-size 2000x2 -o a.npy");
    let output =
        sandbox.command("collatz fractal --center 1e6,0 --width 1e-10 --image-size 20 -o b.npy").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("wider --width") && sandbox.path("b.npy").exists());
}

#[test]
fn bad_input_is_refused_and_loses_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("old.png", "precious");
    for (arguments, words) in [
        ("path 0", &["'0'", "below 1"][..]),
        ("path -27", &["'-27'", "below 1"]),
        ("path -2^5", &["'-2^5'", "below 1"]),
        ("path 2.5", &["'2.5'", "whole number"]),
        ("path many", &["'many'", "whole number"]),
        ("path 9^9999999999", &["too large", "2^400000"]),
        ("path 27 -o a.svg", &["a.svg", ".png"]),
        ("records 0", &["'0'", "from 1 to 1e15"]),
        ("records -3", &["'-3'", "from 1 to 1e15"]),
        ("records 2^64", &["from 1 to 1e15"]),
        ("coral", &["--output"]),
        ("coral -o old.png -o a.npy", &["a.npy", ".png or .svg"]),
        ("coral -o old.png --count 0", &["--count", "from 1 to 1,000,000"]),
        ("coral -o old.png --count 1e9", &["--count", "from 1 to 1,000,000"]),
        ("coral -o old.png --odd-angle nan", &["--odd-angle", "radians"]),
        ("coral -o old.png --image-size 99999x2", &["16384"]),
        ("coral -o old.png --image-size 0x2", &["--image-size", "16384"]),
        ("fractal -o a.svg", &["a.svg", ".png or .npy"]),
        ("fractal -o old.png --center 1", &["--center", "2.5,-0.1"]),
        ("fractal -o old.png --center 1,inf", &["'inf'", "coordinate"]),
        ("fractal -o old.png --width 0", &["--width", "1e-14"]),
        ("fractal -o old.png --width -1", &["--width", "1e-14"]),
        ("fractal -o old.png --iterations 1e9", &["--iterations", "100,000"]),
        ("fractal -o old.png --radius -2", &["--radius", "1e100"]),
        ("fractal -o old.png --palette mud", &["mud", "viridis"]),
    ] {
        assert_refused(&mut sandbox.command(&format!("collatz {arguments}")), 2, words);
    }
    assert_refused(&mut sandbox.command("collatz fractal -o old.png -o nowhere/a.png"), 1, &["nowhere", "folder"]);
    #[cfg(feature = "viewer")]
    assert_refused(&mut sandbox.command("collatz"), 1, &["display", "teem collatz coral"]);
    assert_eq!((&*sandbox.read("old.png"), std::fs::read_dir(&sandbox.0).unwrap().count()), ("precious", 1));
}
