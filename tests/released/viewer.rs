//! The stored settings, in the real window under Xvfb.

use super::{Running, Sandbox, includes};
use serde_json::Value;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

const SETTINGS: &str = "config/teem/settings.toml";

/// The server, and the name of its display.
fn start_screen() -> (Running, String) {
    let arguments = ["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1280x800x24"];
    let server = Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    let mut server = Running(server.expect("scripts/test installs Xvfb"));
    let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (server, format!(":{number}"))
}

fn xdotool(display: &str, arguments: &str) -> bool {
    let output = Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", display).output();
    output.expect("scripts/test installs xdotool").status.success()
}

fn settings_in(sandbox: &Sandbox, name: &str) -> Value {
    let table: toml::Table = toml::from_str(&sandbox.read(name)).unwrap();
    serde_json::to_value(table).unwrap()
}

/// Every stored value differs from its default, and the viewer saves all its settings when one changes. So a value
/// that it did not read comes back as the default, or not at all.
#[test]
fn every_stored_setting_is_read() {
    let sandbox = Sandbox::new();
    std::fs::create_dir_all(sandbox.path("config/teem")).unwrap();
    std::fs::copy(sandbox.path("settings.toml"), sandbox.path(SETTINGS)).unwrap();
    let (_server, display) = start_screen();
    let mut command = sandbox.command("");
    command.env("DISPLAY", &display);
    command.env("WINIT_X11_SCALE_FACTOR", "1");
    let mut viewer = Running(command.spawn().unwrap());
    viewer.wait_until("a window", || xdotool(&display, "search --onlyvisible --name ^teem windowfocus --sync"));

    // L turns the grid lines on, if they were read as off.
    assert!(xdotool(&display, "key l"));
    viewer.wait_until("saved settings", || settings_in(&sandbox, SETTINGS)["grid_lines"] == true);

    let mut expected = settings_in(&sandbox, "settings.toml");
    expected["grid_lines"] = true.into();
    // Only a window manager can maximise a window, and Xvfb has none.
    expected["window"].as_object_mut().unwrap().remove("maximized").unwrap();
    let saved = settings_in(&sandbox, SETTINGS);
    assert!(includes(&saved, &expected), "\n   saved {saved}\nexpected {expected}");
    assert!(saved["window"]["maximized"].is_boolean());
}
