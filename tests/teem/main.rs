//! Tests of the program as people use it. They are one binary because each binary takes long to link.

mod arrays;
mod bad_input;
#[cfg(target_os = "linux")]
mod cards;
mod census;
mod chance;
mod checkpoints;
mod collatz;
mod commands;
mod crossing;
mod ensembles;
mod families;
#[cfg(target_os = "linux")]
mod faults;
mod files;
mod films;
mod formats;
mod golly;
mod identity;
#[cfg(target_os = "linux")]
mod limits;
mod links;
mod logging;
mod manual;
mod marks;
mod patterns;
mod plane;
#[cfg(feature = "mpi")]
mod ranks;
#[cfg(unix)]
mod resuming;
mod search;
mod series;
mod sweeps;
mod tables;
#[cfg(feature = "viewer")]
mod window;

use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

/// A folder to run teem in, which also holds its settings and cache.
struct Sandbox(tempfile::TempDir);

impl Sandbox {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// Copies one of `tests/cases-2` in.
    fn take_sample(&self, name: &str) {
        std::fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases-2").join(name), self.path(name)).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_teem"));
        command
            .args(arguments.split_whitespace())
            .current_dir(&self.0)
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        command.env("XDG_CONFIG_HOME", self.path("config")).env("XDG_CACHE_HOME", self.path("cache"));
        command.env("XDG_DATA_HOME", self.path("data"));
        // Mesa's compiled shaders are shared among the tests, which saves most of the time of a run on the GPU.
        command.env("MESA_SHADER_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"));
        #[cfg(unix)]
        heed_signals(&mut command);
        command
    }

    /// What a command prints, which must succeed.
    fn text(&self, arguments: &str) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        assert!(status.success(), "teem {arguments}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{arguments} --json"))).unwrap()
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

/// The keys of a report that describe the cells.
fn board_of(report: &Value) -> [Value; 5] {
    ["rule", "generation", "population", "bounds", "digest"].map(|key| report[key].clone())
}

fn assert_refused(command: &mut Command, status: i32, words: &[&str]) {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{command:?}: {message}");
    assert!(output.stdout.is_empty() && message.lines().count() == 1, "{command:?}: {message}");
    assert!(words.iter().all(|word| message.contains(word)), "{command:?} should mention {words:?}: {message}");
}

struct Picture {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    fn open(path: &Path) -> Self {
        let mut reader =
            png::Decoder::new(std::io::BufReader::new(std::fs::File::open(path).unwrap())).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        assert_eq!(info.color_type, png::ColorType::Rgb);
        Self { width: info.width as usize, pixels: bytes.as_chunks().0.to_vec() }
    }

    fn colours(&self) -> usize {
        self.pixels.iter().collect::<std::collections::HashSet<_>>().len()
    }

    fn bright_pixels(&self) -> usize {
        self.pixels.iter().filter(|pixel| pixel.iter().any(|&channel| channel > 70)).count()
    }
}
