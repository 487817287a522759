//! Arrays, regions and films.

use super::{Picture, Sandbox, assert_refused};
use std::process::Command;

fn array(sandbox: &Sandbox, arguments: &str) -> (Vec<u64>, Vec<u8>) {
    sandbox.text(&format!("run {arguments} -o a.npy"));
    let file = npyz::NpyFile::new(std::fs::File::open(sandbox.path("a.npy")).unwrap()).unwrap();
    assert_eq!((file.dtype().descr(), file.order()), ("'|u1'".into(), npyz::Order::C));
    (file.shape().to_vec(), file.into_vec().unwrap())
}

/// Each frame, and the film's length in hundredths of a second.
fn gif(sandbox: &Sandbox, name: &str) -> (Vec<Picture>, u16) {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames: Vec<_> = options
        .read_info(std::fs::File::open(sandbox.path(name)).unwrap())
        .unwrap()
        .into_iter()
        .map(Result::unwrap)
        .collect();
    let picture = |frame: &gif::Frame<'_>| Picture {
        width: frame.width.into(),
        pixels: frame.buffer.as_chunks().0.iter().map(|&[r, g, b, _]| [r, g, b]).collect(),
    };
    (frames.iter().map(picture).collect(), frames.iter().map(|frame| frame.delay).sum())
}

fn mp4_pixels(sandbox: &Sandbox, name: &str) -> Vec<u8> {
    let arguments = ["-v", "error", "-i", name, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"];
    let output =
        Command::new("ffmpeg").args(arguments).current_dir(&sandbox.0).output().expect("scripts/test installs ffmpeg");
    assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

#[test]
fn an_array_holds_the_states_of_the_board_the_pattern_or_a_region() {
    let sandbox = Sandbox::new();
    sandbox.write("states.rle", "x = 3, y = 2, rule = 3/3/256\nA.yO$BpAC!");
    let glider = vec![0, 1, 0, 0, 0, 1, 1, 1, 1];
    for (arguments, shape, states) in [
        ("glider -g 0", [3, 3], glider.clone()),
        ("glider -g 2^100", [3, 3], glider),
        ("glider -g 0 --size 5x3", [3, 5], vec![0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0]),
        ("glider -g 0 --size 99 --region -2,0,4,2", [2, 4], vec![0, 0, 0, 1, 0, 1, 1, 1]),
        ("glider -g 4000 --region [1001,1001,2,2]", [2, 2], vec![0, 1, 1, 1]),
        ("states.rle -g 0", [2, 3], vec![1, 0, 255, 2, 25, 3]),
        ("diehard -g 130", [0, 0], vec![]),
    ] {
        assert_eq!(array(&sandbox, arguments), (shape.into(), states), "{arguments}");
    }
    let soup = "--size 301x77 --seed 1 -g 100";
    let whole = array(&sandbox, soup).1;
    let part = array(&sandbox, &format!("{soup} --engine gpu --region -99,-7,200,9")).1;
    assert_eq!(whole.iter().map(|&state| u32::from(state)).sum::<u32>(), 2169);
    assert_eq!(whole.chunks(301).skip(31).take(9).flat_map(|row| &row[51..251]).copied().collect::<Vec<_>>(), part);
}

#[test]
fn a_gif_has_the_picture_of_each_recorded_generation() {
    let sandbox = Sandbox::new();
    for board in [
        "--size 99x60 --image-size 198x130",
        "--size 300 --rule 345/2/4 --region -20,0,40,30 --image-size 80x60 --palette paper",
    ] {
        sandbox.text(&format!("run {board} --seed 1 -g 250 --every 100 --fps 8 -o a.gif"));
        let (frames, length) = gif(&sandbox, "a.gif");
        assert_eq!((frames.len(), length), (4, 50));
        for (frame, generation) in frames.iter().zip([0, 100, 200, 250]) {
            sandbox.text(&format!("run {board} --seed 1 -g {generation} -o a.png"));
            let picture = Picture::open(&sandbox.path("a.png"));
            assert!(
                frame.width == picture.width && frame.pixels == picture.pixels && frame.colours() > 1,
                "{board}, {generation}"
            );
        }
    }
}

#[test]
fn a_film_of_the_plane_keeps_the_pattern_in_view_and_ends_where_it_is_stable() {
    let sandbox = Sandbox::new();
    sandbox.text("run glider -g 4000 --every 40 --image-size 64 -o a.gif");
    let frames = gif(&sandbox, "a.gif").0;
    assert!(frames.len() == 101 && frames.iter().all(|frame| frame.bright_pixels() > 0));
    sandbox.text("run diehard -g 1e9 --until-stable --image-size 64 -o a.gif");
    let frames = gif(&sandbox, "a.gif").0;
    assert_eq!((frames.len(), frames.iter().position(|frame| frame.bright_pixels() == 0)), (131, Some(130)));
}

#[test]
fn an_mp4_plays_with_the_colours_of_the_pictures_even_at_an_odd_size() {
    let sandbox = Sandbox::new();
    sandbox.text("run --size 16x10 --seed 1 -g 12 --every 3 --image-size 257x161 -o a.mp4 -o a.png");
    let film = mp4_pixels(&sandbox, "a.mp4");
    let picture = Picture::open(&sandbox.path("a.png"));
    let frames: Vec<_> = film.as_chunks::<3>().0.chunks(258 * 162).collect();
    assert!(frames.len() == 5 && picture.colours() > 2);
    for (x, y) in (8..257).step_by(16).flat_map(|x| (8..161).step_by(16).map(move |y| (x, y))) {
        let errors = frames[4][258 * y + x].into_iter().zip(picture.pixels[257 * y + x]).map(|(a, b)| a.abs_diff(b));
        assert!(errors.max() < Some(12), "{x}, {y}");
    }
    assert!(
        std::fs::read_dir(&sandbox.0).unwrap().all(|file| !file
            .unwrap()
            .file_name()
            .to_string_lossy()
            .starts_with('.'))
    );
}

#[test]
fn what_cannot_be_made_is_refused_before_the_run() {
    let sandbox = Sandbox::new();
    for (options, words) in [
        ("-o a.gif", &["1,000,000,000,000,001 frames", "--every"][..]),
        ("-o a.gif --every 0", &["--every", "1 generation"]),
        ("-o a.png --every 5", &["--every", "film"]),
        ("-o a.gif --every 5 --fps 0", &["--fps"]),
        ("-o a.rle --region 0,0,5,5", &["--region", ".npy"]),
        ("-o a.npy --region 0,0,5", &["X,Y,W,H"]),
        ("-o a.npy --region 0,0,0,5", &["X,Y,W,H"]),
        ("-o a.npy --region 9223372036854775807,0,5,5", &["2^60"]),
        ("-o a.npy --size 100x50 --region 0,0,100,5", &["x from -50 to 49 and y from -25 to 24"]),
        ("glider -o a.npy --region 0,0,99999,99999", &["2^32"]),
    ] {
        assert_refused(&mut sandbox.command(&format!("run -g 1e15 {options}")), 2, words);
    }
    assert_refused(
        sandbox.command("run -g 1e15 --every 9 -o a.mp4").env("PATH", sandbox.0.path()),
        1,
        &["a.mp4", "ffmpeg", ".gif"],
    );
    assert_eq!(std::fs::read_dir(&sandbox.0).unwrap().count(), 0);
    let output = sandbox.command("run r-pentomino -g 1e6 -o a.npy").output().unwrap();
    assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("--region"));
}

#[cfg(unix)]
#[test]
fn an_ffmpeg_that_fails_costs_only_its_film() {
    let sandbox = Sandbox::new();
    sandbox.write("old.mp4", "precious");
    // A shell makes the script, since a file that this process has open for writing cannot be run.
    let make = "printf '#!/bin/sh\\necho Unknown encoder >&2\\nexit 1\\n' > ffmpeg && chmod +x ffmpeg";
    assert!(Command::new("sh").args(["-c", make]).current_dir(&sandbox.0).status().unwrap().success());
    let output =
        sandbox.command("run --size 64 -g 3 -o old.mp4 -o a.gif").env("PATH", sandbox.0.path()).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "teem: cannot write old.mp4: ffmpeg failed: Unknown encoder\n");
    assert_eq!(
        (output.status.code(), sandbox.read("old.mp4"), gif(&sandbox, "a.gif").0.len()),
        (Some(1), "precious".into(), 4)
    );
}

#[cfg(unix)]
#[test]
fn ctrl_c_in_a_terminal_finishes_the_films() {
    use std::os::unix::process::CommandExt;
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(
        "run --size 64 --image-size 64 -g 1e15 --every 10 -o a.mp4 -o a.gif --checkpoint a.teem --checkpoint-every 0.5",
    );
    let mut child = command.process_group(0).stdout(std::process::Stdio::null()).spawn().unwrap();
    super::checkpoints::wait_until(&mut child, || sandbox.path("a.teem").exists());
    assert!(Command::new("sh").args(["-c", &format!("kill -s INT -- -{}", child.id())]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().code(), Some(130));
    let frames = 1 + sandbox.json("info a.teem")["generation"].as_u64().unwrap().div_ceil(10) as usize;
    assert_eq!((gif(&sandbox, "a.gif").0.len(), mp4_pixels(&sandbox, "a.mp4").len()), (frames, frames * 64 * 64 * 3));
}

#[test]
fn a_counter_and_a_key_lie_in_the_corners() {
    let sandbox = Sandbox::new();
    let picture = |options: &str| {
        sandbox.text(&format!("run block --size 64 --image-size 640 -g 3 -o a.png -o a.gif {options}"));
        super::Picture::open(&sandbox.path("a.png")).pixels
    };
    let plain = picture("");
    for (option, rows) in [("--counter", 0..64), ("--key", 576..640)] {
        let labelled = picture(option);
        let changed: Vec<_> = (0..plain.len()).filter(|&pixel| plain[pixel] != labelled[pixel]).collect();
        assert!(changed.iter().all(|pixel| rows.contains(&(pixel / 640))), "{option}");
        assert!(changed.iter().any(|&pixel| labelled[pixel] == [255; 3]), "{option} has no letters");
    }
}
