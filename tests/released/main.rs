//! The two promises of release 0.1.0: programs written against it keep working, and what it stored still opens.
//!
//! These tests use only the public API and the program, and must pass unchanged in every later release. So they
//! allow new flags, keys, trailing columns and variants, and never look at the wording of a message.
//!
//! `files` holds what that release stored, and `reports` what it printed. Never make them again with a later one.

mod api;
mod commands;
mod csv_files;
mod exit_statuses;
mod soups;
mod stored;
#[cfg(feature = "viewer")]
mod viewer;

use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

/// A folder to run teem in. It starts with a copy of the stored files, and also holds the settings and the cache.
struct Sandbox(tempfile::TempDir);

impl Sandbox {
    fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/files");
        for entry in std::fs::read_dir(stored).unwrap() {
            let entry = entry.unwrap();
            std::fs::copy(entry.path(), sandbox.0.path().join(entry.file_name())).unwrap();
        }
        sandbox
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    fn read(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_teem"));
        command.args(arguments.split_whitespace());
        command.current_dir(&self.0);
        command.env_remove("DISPLAY");
        command.env_remove("WAYLAND_DISPLAY");
        command.env("XDG_CONFIG_HOME", self.path("config"));
        command.env("XDG_CACHE_HOME", self.path("cache"));
        command.env("XDG_RUNTIME_DIR", self.0.path());
        #[cfg(unix)]
        heed_signals(&mut command);
        command
    }

    /// What a command prints, which must succeed.
    fn text(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "teem {arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{arguments} --json"))).unwrap()
    }

    fn assert_reports(&self, arguments: &str, expected: &Value) {
        let actual = self.json(arguments);
        assert!(includes(&actual, expected), "teem {arguments} --json\n printed {actual}\nexpected {expected}");
    }

    /// Checks a file of `reports`, with more options on each command. Comments and blank lines apart, such a file
    /// alternates between a command and the JSON that the release gave for it.
    fn replay(&self, reports: &str, options: &str) {
        let lines: Vec<_> = reports.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
        assert!(!lines.is_empty());
        for pair in lines.chunks(2) {
            let arguments = pair[0].strip_prefix("teem ").unwrap();
            let expected = serde_json::from_str(pair[1]).unwrap();
            self.assert_reports(&format!("{arguments} {options}"), &expected);
        }
    }
}

/// A shell's background job inherits an order to ignore Ctrl-C, and one under `nohup` to ignore SIGHUP. teem would obey.
#[cfg(unix)]
fn heed_signals(command: &mut Command) {
    let reset = || {
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
            // SAFETY: the default action runs no code of this program.
            unsafe { libc::signal(signal, libc::SIG_DFL) };
        }
        Ok(())
    };
    // SAFETY: `signal` may be called between a fork and an exec.
    unsafe { std::os::unix::process::CommandExt::pre_exec(command, reset) };
}

/// Equality, except that the objects in `actual` may have more keys.
fn includes(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => {
            expected.iter().all(|(key, value)| actual.get(key).is_some_and(|found| includes(found, value)))
        }
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len() && actual.iter().zip(expected).all(|(found, value)| includes(found, value))
        }
        _ => actual == expected,
    }
}

/// A child process that ends with the test.
struct Running(Child);

impl Running {
    fn wait_until(&mut self, what: &str, mut is_ready: impl FnMut() -> bool) {
        let start = Instant::now();
        while !is_ready() {
            assert_eq!(self.0.try_wait().unwrap(), None, "teem ended before {what}");
            assert!(start.elapsed() < Duration::from_secs(120), "there was no sign of {what}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
