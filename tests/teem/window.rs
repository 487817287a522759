//! The real window, under Xvfb.

use super::{Picture, Sandbox, assert_refused, board_of};
use serde_json::Value;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// A child process that ends with the test.
pub(super) struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub(super) struct Screen {
    pub sandbox: Sandbox,
    display: String,
    _server: Running,
}

impl Screen {
    pub fn new() -> Self {
        let arguments = ["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1280x800x24"];
        let server = Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Running(server.expect("scripts/test installs Xvfb"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { sandbox: Sandbox::new(), display: format!(":{number}"), _server: server }
    }

    fn teem(&self, arguments: &str) -> Command {
        let mut command = self.sandbox.command(arguments);
        command
            .env("DISPLAY", &self.display)
            .env("XDG_RUNTIME_DIR", self.sandbox.0.path())
            .env("TMPDIR", self.sandbox.0.path())
            .env("WINIT_X11_SCALE_FACTOR", "1");
        command
    }

    pub fn open(&self, arguments: &str) -> Running {
        let viewer = Running(self.teem(arguments).spawn().unwrap());
        self.tool("timeout", "120 xdotool search --sync --onlyvisible --name ^teem windowfocus --sync");
        viewer
    }

    fn tool(&self, program: &str, arguments: &str) {
        let mut command = Command::new(program);
        let output = command
            .args(arguments.split(' '))
            .env("DISPLAY", &self.display)
            .current_dir(&self.sandbox.0)
            .output()
            .unwrap();
        assert!(output.status.success(), "{program} {arguments}: {output:?}");
    }

    fn act(&self, arguments: &str) {
        self.tool("xdotool", arguments);
    }

    /// Waits until a part of the board, clear of all panels and banners, passes `test`.
    fn board_until(&self, what: &str, mut test: impl FnMut(&Picture) -> bool) -> Picture {
        self.region_until("500x400+200+150", what, &mut test)
    }

    fn region_until(&self, region: &str, what: &str, mut test: impl FnMut(&Picture) -> bool) -> Picture {
        let start = Instant::now();
        loop {
            self.tool("import", &format!("-window root -crop {region} PNG24:shot.png"));
            let picture = Picture::open(&self.sandbox.path("shot.png"));
            if test(&picture) {
                return picture;
            }
            assert!(start.elapsed() < Duration::from_secs(60), "the window never showed {what}");
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    fn still_board(&self) -> Picture {
        const LOOKS_WITH_NO_CHANGE: u32 = 4;
        let mut last_pixels = Vec::new();
        let mut unchanged = 0;
        self.board_until("a still board", |picture| {
            unchanged = if picture.pixels == last_pixels { unchanged + 1 } else { 0 };
            last_pixels.clone_from(&picture.pixels);
            unchanged == LOOKS_WITH_NO_CHANGE
        })
    }

    /// Saves through the dialog, and describes the file.
    pub fn save(&self, name: &str) -> Value {
        let corner = "60x20+80+8";
        let undimmed = self.region_until(corner, "the toolbar", |toolbar| toolbar.colours() > 2);
        self.act("key ctrl+s");
        self.region_until(corner, "a dialog", |toolbar| toolbar.pixels != undimmed.pixels);
        self.still_board();
        self.act(&format!("type {name}"));
        self.act("key Return");
        self.board_until("the save", |_| self.sandbox.path(name).exists());
        self.still_board();
        self.sandbox.json(&format!("info {name}"))
    }
}

#[test]
fn the_viewer_runs_a_soup_and_answers_its_keys() {
    let screen = Screen::new();
    let _viewer = screen.open("--seed 7 --engine gpu");
    let first = screen.board_until("a soup with texture", |board| board.colours() > 20);
    screen.board_until("the soup running", |board| board.pixels != first.pixels);
    screen.act("key space f");
    screen.still_board();
    let generation = screen.save("paused.rle")["generation"].as_u64().unwrap();
    screen.act("key n n");
    let expected = screen.sandbox.json(&format!("run --size 2048 --seed 7 -g {}", generation + 2));
    assert_eq!(board_of(&screen.save("stepped.rle")), board_of(&expected));

    let whole = screen.still_board();
    for moves in
        ["mousemove 300 100 click --repeat 3 4", "key Left", "mousemove 300 100 mousedown 1 mousemove 350 90 mouseup 1"]
    {
        screen.act(moves);
        screen.board_until(moves, |board| board.pixels != whole.pixels);
        screen.still_board();
        screen.act("key f");
        screen.board_until("the whole board again", |board| board.pixels == whole.pixels);
    }
    screen.act("key c");
    screen.board_until("an empty board", |board| board.bright_pixels() == 0);
    screen.act("key r");
    screen.board_until("a new soup", |board| board.bright_pixels() > 50_000);
}

#[test]
fn a_drawing_travels_through_the_clipboard() {
    let screen = Screen::new();
    let mut viewer = screen.open("--size 32 --density 0");
    screen.region_until("500x20+0+8", "the toolbar", |toolbar| toolbar.colours() > 20);
    screen.act("key c mousemove 300 300 mousedown 1 mousemove 500 300 mouseup 1");
    // The grid's bolder lines are bright too, but make up fewer pixels than this.
    let has_cells = |board: &Picture| board.bright_pixels() > 4000;
    screen.board_until("a line", has_cells);
    let line = screen.save("line.rle");
    assert!(line["population"] == line["bounds"][2] && line["population"].as_u64().unwrap() >= 10, "{line}");

    screen.act("key ctrl+a ctrl+x Escape");
    screen.board_until("the cut", |board| !has_cells(board));
    screen.act("key ctrl+v");
    screen.board_until("a ghost", has_cells);
    screen.act("key t");
    screen.still_board();
    screen.act("click 1");
    let turned = screen.save("turned.rle");
    assert_eq!((&turned["bounds"][2], &turned["bounds"][3]), (&1.into(), &line["population"]));
    screen.act("key ctrl+q");
    assert!(viewer.0.wait().unwrap().success());
}

#[test]
fn a_window_that_cannot_run_says_why() {
    let screen = Screen::new();
    assert_refused(&mut screen.teem("--size 500000k"), 1, &["memory"]);
    assert_refused(screen.teem("").envs(super::bad_input::NO_DRIVERS), 1, &["driver", "teem run"]);
}

#[test]
fn the_collatz_views_show_and_the_shader_draws_what_the_command_line_does() {
    let screen = Screen::new();
    let _viewer = screen.open("collatz");
    let walk = screen.board_until("a chart", |chart| chart.colours() > 100);
    screen.act("key 2");
    screen.board_until("a coral", |coral| coral.bright_pixels() > 2 * walk.bright_pixels());
    screen.act("key 3 a");
    // The picture lies between the bars and beside the panel.
    screen.sandbox.text("collatz fractal --image-size 896x660 -o expected.png");
    let expected = Picture::open(&screen.sandbox.path("expected.png"));
    screen.region_until("896x660+0+34", "the fractal", |shown| {
        let differs = |(a, b): &(&[u8; 3], &[u8; 3])| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 12);
        shown.pixels.iter().zip(&expected.pixels).filter(differs).count() < expected.pixels.len() / 25
    });
    screen.act("key F2");
    screen.board_until("a soup", |board| board.colours() > 20 && board.bright_pixels() > 20_000);
}

#[test]
fn a_window_outlives_being_hidden_squashed_and_shaken() {
    let screen = Screen::new();
    let mut viewer = screen.open("--size 256 --seed 1");
    screen.board_until("a soup", |board| board.colours() > 5);
    let sizes = (0..60).map(|step| format!("windowsize {} {}", 1 + step * 137 % 1200, 1 + step * 71 % 720));
    let moves = format!("windowsize 1 1 sleep 0.3 {} windowunmap sleep 0.3", sizes.collect::<Vec<_>>().join(" "));
    screen.act(&format!(
        "search --onlyvisible --name ^teem {moves} windowmap --sync windowsize 1200 720 windowfocus --sync"
    ));
    screen.act("key f");
    screen.board_until("the soup again", |board| board.colours() > 5);
    screen.act("key c");
    screen.board_until("an empty board", |board| board.bright_pixels() == 0);
    assert!(viewer.0.try_wait().unwrap().is_none());
}

/// Only a debug build has the key that causes it.
#[cfg(debug_assertions)]
#[test]
fn a_window_whose_device_is_lost_opens_again_with_its_board() {
    let screen = Screen::new();
    let _viewer = screen.open("acorn --size 64");
    screen.board_until("the acorn", |board| board.bright_pixels() > 100);
    screen.act("key n n n");
    screen.still_board();
    let top = "900x60+0+40";
    let before = screen.region_until(top, "the board", |_| true);
    screen.act("key F12");
    screen.region_until(top, "a warning", |now| now.colours() > before.colours() + 20);
    screen.act("search --sync --onlyvisible --name ^teem windowfocus --sync");
    screen.still_board();
    assert_eq!(board_of(&screen.save("kept.rle")), board_of(&screen.sandbox.json("run acorn --size 64 -g 3")));
    screen.act("key b b");
    assert_eq!(board_of(&screen.save("earlier.rle")), board_of(&screen.sandbox.json("run acorn --size 64 -g 1")));
}
