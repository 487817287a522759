//! Cards and drivers that misbehave. The drivers in `tests/stand-in` play them, and list their faults.

use super::{Sandbox, assert_refused, bad_input::NO_DRIVERS, board_of};
use serde_json::{Value, json};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

const SOUP: &str = "run --size 300x200 --seed 1 -g 500 --json";
const SWEEP: &str = "sweep --size 20 --seeds 1-6 -g 300 --until-stable -o -";

/// The library that a source file makes. It is compiled once, for all tests and runs.
fn library(name: &str) -> PathBuf {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/stand-in/{name}.cpp"));
    let mut hasher = DefaultHasher::new();
    std::fs::read(&source).unwrap().hash(&mut hasher);
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let library = folder.join(format!("stand-in-{name}-{:x}.so", hasher.finish()));
    let lock = std::fs::File::create(library.with_extension("lock")).unwrap();
    lock.lock().unwrap();
    if !library.exists() {
        let draft = library.with_extension("draft");
        let mut compiler = Command::new("g++");
        compiler.args(["-std=c++17", "-shared", "-fPIC", "-Wl,-z,nodelete", "-o"]).arg(&draft).arg(&source);
        assert!(compiler.arg("-ldl").status().unwrap().success());
        std::fs::rename(draft, &library).unwrap();
    }
    library
}

/// A sandbox whose only drivers are stand-ins.
struct Machine {
    sandbox: Sandbox,
    drivers: Vec<(&'static str, String)>,
}

impl Machine {
    fn with_cards(count: usize) -> Self {
        let sandbox = Sandbox::new();
        // They are listed against the order of their buses.
        let cards = (0..count).rev().map(|card| install(&sandbox, "vulkan", card));
        let manifests = cards.collect::<Vec<_>>().join(":");
        Self { sandbox, drivers: vec![("VK_ICD_FILENAMES", manifests.clone()), ("VK_DRIVER_FILES", manifests)] }
    }

    fn with_opengl() -> Self {
        let sandbox = Sandbox::new();
        Self { drivers: vec![("__EGL_VENDOR_LIBRARY_FILENAMES", install(&sandbox, "opengl", 0))], sandbox }
    }

    /// `settings` are `NAME=value`, apart by spaces.
    fn command(&self, settings: &str, arguments: &str) -> Command {
        let mut command = self.sandbox.command(arguments);
        command.env_remove("CUDA_VISIBLE_DEVICES").envs(NO_DRIVERS).envs(self.drivers.clone());
        command.envs(settings.split_whitespace().map(|setting| setting.split_once('=').unwrap()));
        command
    }

    /// What a command prints and what it complains of. It must succeed.
    fn run(&self, settings: &str, arguments: &str) -> (String, String) {
        let output = self.command(settings, arguments).output().unwrap();
        assert!(output.status.success(), "{settings} {arguments}: {output:?}");
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
    }

    fn json(&self, settings: &str, arguments: &str) -> Value {
        serde_json::from_str(&self.run(settings, arguments).0).unwrap()
    }

    /// Runs a job on the GPU, holds it to the CPU's cells, and returns its complaints.
    fn run_rightly(&self, settings: &str, job: &str) -> String {
        let (report, complaints) = self.run(settings, &format!("{job} --engine gpu"));
        let expected = self.json("", &format!("{job} --engine cpu"));
        assert_eq!(board_of(&serde_json::from_str(&report).unwrap()), board_of(&expected), "{settings}");
        complaints
    }

    /// Runs a job on the GPU, which must fail in one line.
    fn assert_fails(&self, settings: &str, job: &str, words: &[&str]) {
        assert_refused(&mut self.command(settings, &format!("{job} --engine gpu")), 1, words);
    }
}

/// Puts a copy of a driver in the sandbox, and returns the path of its manifest.
fn install(sandbox: &Sandbox, driver: &str, number: usize) -> String {
    let copy = sandbox.path(&format!("{driver}{number}.so"));
    std::fs::copy(library(driver), &copy).unwrap();
    let manifest = copy.with_extension("json");
    let contents = json!({"file_format_version": "1.0.0", "ICD": {"library_path": copy, "api_version": "1.3.0"}});
    std::fs::write(&manifest, contents.to_string()).unwrap();
    manifest.display().to_string()
}

#[test]
fn work_that_never_ran_is_an_error() {
    let machine = Machine::with_cards(1);
    assert_eq!(machine.run_rightly("", SOUP), "");
    for fault in ["STAND_IN_SKIP=40", "STAND_IN_KILL=40", "STAND_IN_DROP_UPLOAD=1"] {
        machine.assert_fails(fault, SOUP, &["stopped some of its work"]);
    }
    let output = machine.command("STAND_IN_SKIP=3", &format!("{SWEEP} --engine gpu")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("stopped some of its work"), "{output:?}");
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn a_device_that_is_lost_gives_one_line_and_no_panic() {
    let machine = Machine::with_cards(1);
    for call in ["submit:1", "submit:6", "wait:1", "wait:6", "ask:9"] {
        machine.assert_fails(&format!("STAND_IN_LOSE={call}"), SOUP, &["Stand-in", "lost", "--engine cpu"]);
    }
}

#[test]
fn a_kernel_that_the_driver_garbles_or_refuses_gives_way_to_a_plainer_one() {
    let job = format!("{SOUP} --rule B36/S23 --edges dead");
    for (fault, verdict) in [("garble", "wrong cells"), ("refuse", "could not run it")] {
        let machine = Machine::with_cards(1);
        let complaints = machine.run_rightly(&format!("STAND_IN_COMPILER={fault}"), &job);
        assert!(complaints.contains("leaving out kernel lanes") && complaints.contains(verdict), "{complaints}");
        // The verdict is kept, so the kernel is not compiled again.
        assert_eq!(machine.run_rightly("STAND_IN_COMPILER=crash", &job), complaints);
    }
}

#[test]
fn a_kernel_that_crashed_the_driver_is_left_out_at_the_next_start() {
    let machine = Machine::with_cards(1);
    let fault = "STAND_IN_COMPILER=crash";
    assert_eq!(machine.command(fault, &format!("{SOUP} --engine gpu")).status().unwrap().code(), Some(99));
    assert!(machine.run_rightly(fault, SOUP).contains("crashed"));
}

#[test]
fn a_driver_that_garbles_every_kernel_gives_no_cells() {
    let machine = Machine::with_cards(1);
    for job in [SOUP, SWEEP] {
        let output = machine.command("STAND_IN_COMPILER=garble-all", &format!("{job} --engine gpu")).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("trial of every kernel"), "{output:?}");
        assert_eq!(output.status.code(), Some(1));
    }
}

/// The software driver takes workgroup memory from `malloc`, which can be told to leave rubbish in it.
#[test]
fn sweeps_do_not_rely_on_clean_workgroup_memory() {
    let machine = Machine::with_cards(1);
    let sweep = format!("{SWEEP} --density 0,0.4");
    let (rows, complaints) = machine.run("MALLOC_PERTURB_=90", &format!("{sweep} --engine gpu"));
    assert!(!complaints.contains("leaving out"), "{complaints}");
    assert_eq!(rows, machine.run("", &format!("{sweep} --engine cpu")).0);
}

#[test]
fn a_board_must_fit_what_the_card_has_free() {
    Machine::with_cards(1).assert_fails("STAND_IN_FREE=100000000", "run --size 16k -g 1", &["needs", "free"]);
}

#[test]
fn a_second_board_that_the_card_refuses_spares_the_first() {
    let machine = Machine::with_cards(1);
    // The plane's packed board has to grow, and the run is then saved from where it has got to.
    machine.sandbox.write("far.lif", "#Life 1.06\n0 0\n1 0\n2 0\n2 1\n1 2\n900 900\n901 900\n900 901\n901 901\n");
    let job = "run far.lif -g 1e9 --engine gpu -o last.mc";
    let output = machine.command("STAND_IN_ROOM=800000", job).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(message.contains("stopped at generation") && message.contains("memory"), "{message}");
    let saved = machine.sandbox.json("info last.mc");
    assert_ne!(saved["generation"], 0);
    assert_eq!(board_of(&saved), board_of(&machine.sandbox.json(&format!("run far.lif -g {}", saved["generation"]))));
}

#[test]
fn opengl_reports_memory_that_it_did_not_get() {
    let machine = Machine::with_opengl();
    machine.assert_fails("STAND_IN_LARGEST_TEXTURE=1000000", "run --size 4096 -g 1", &["out of memory"]);
    let job = "run --size 4096 -g 1 --engine gpu -o a.npy";
    let output = machine.command("STAND_IN_LARGEST_BUFFER=1000000", job).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("out of memory"), "{output:?}");
    assert!(output.status.code() == Some(1) && !machine.sandbox.path("a.npy").exists());
}

#[test]
fn opengl_waits_for_as_long_as_the_work_takes() {
    let machine = Machine::with_opengl();
    assert_eq!(machine.run_rightly("STAND_IN_TIMEOUTS=30", SOUP), "");
}

#[test]
fn identical_cards_are_told_apart() {
    let machine = Machine::with_cards(3);
    let buses = |visible: &str| {
        let listing = machine.json(visible, "devices --json");
        listing["adapters"]
            .as_array()
            .unwrap()
            .iter()
            .map(|card| card["bus"].as_str().unwrap()[5..7].to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(buses(""), ["10", "11", "12"]);
    assert_eq!(buses("CUDA_VISIBLE_DEVICES=2,0"), ["12", "10"]);
    assert_eq!(buses("CUDA_VISIBLE_DEVICES=GPU-a1a1a1a1-a1a1"), ["11"]);
    assert_eq!(buses("CUDA_VISIBLE_DEVICES=NoDevFiles"), [""; 0]);
    let card = &machine.json("", "devices --json")["adapters"][1];
    let expected = json!([1, "Stand-in 4090", "vulkan", "discrete", 1u64 << 31]);
    assert_eq!(json!(["index", "name", "backend", "kind", "memory"].map(|key| &card[key])), expected);

    for (visible, adapter, bus) in
        [("", "0", "10"), ("", "2", "12"), ("", "4090", "10"), ("CUDA_VISIBLE_DEVICES=1", "0", "11")]
    {
        let (_, said) = machine.run(visible, &format!("run glider -g 0 -v --adapter {adapter}"));
        assert!(said.contains(&format!("on bus 0000:{bus}:")), "{visible} {adapter}: {said}");
    }
    assert_refused(&mut machine.command("", "run glider -g 0 --adapter 9"), 1, &["teem devices"]);
    machine.assert_fails("CUDA_VISIBLE_DEVICES=", "run glider -g 0", &["CUDA_VISIBLE_DEVICES"]);
}

#[test]
fn several_adapters_share_a_board() {
    let sandbox = Sandbox::new();
    let job = "run --size 300x201 --seed 1 -g 130 --census --series s.csv --image-size 64";
    let expected = sandbox.json(&format!("{job} -o one.png --engine cpu"));
    let series = sandbox.read("s.csv");
    let found = sandbox.json(&format!("{job} -o two.png --adapter 0,0"));
    assert_eq!((board_of(&found), &found["census"]), (board_of(&expected), &expected["census"]));
    assert!(found["device"].as_str().unwrap().starts_with("2 x ") && sandbox.read("s.csv") == series);
    assert!(std::fs::read(sandbox.path("one.png")).unwrap() == std::fs::read(sandbox.path("two.png")).unwrap());

    let machine = Machine::with_cards(3);
    let (report, said) = machine.run("", &format!("{SOUP} -v --adapter all"));
    assert!(["10", "11", "12"].iter().all(|bus| said.contains(&format!("on bus 0000:{bus}:"))), "{said}");
    assert_eq!(board_of(&serde_json::from_str(&report).unwrap()), board_of(&machine.json("", SOUP)));
    assert!(machine.run("", "run glider -g 4 --adapter 0,1").1.contains("first adapter alone"));
    assert_refused(&mut machine.command("", "run -g 0 --adapter 0,9"), 1, &["teem devices"]);
    assert_refused(&mut machine.command("", "search --soups 9 --adapter 0,1"), 2, &["one board"]);
    assert_refused(&mut machine.command("", &format!("{SWEEP} --adapter all")), 2, &["one board"]);
}

#[cfg(feature = "mpi")]
#[test]
fn the_ranks_of_a_host_take_different_cards_and_one_that_fails_ends_the_job() {
    let machine = Machine::with_cards(2);
    let on_two_ranks = |settings: &str, prelude: &str| {
        let script = format!("if [ $OMPI_COMM_WORLD_RANK = 1 ]; then {prelude}; fi; exec \"$@\"");
        let job = machine.command(settings, &format!("{SOUP} --engine gpu --checkpoint c.teem"));
        super::ranks::launched(2, &job, &script).output().unwrap()
    };
    let output = on_two_ranks("STAND_IN_MODELS=1", ":");
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(board_of(&report), board_of(&machine.json("", SOUP)));
    assert_eq!(report["device"], "1 x Stand-in 4090 (Vulkan), 1 x Stand-in 4091 (Vulkan)");

    let saved = std::fs::read(machine.sandbox.path("c.teem")).unwrap();
    let output = on_two_ranks("", "export STAND_IN_LOSE=submit:60");
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(said.contains("rank 1") && said.contains("lost") && output.status.code() == Some(1), "{output:?}");
    assert!(std::fs::read(machine.sandbox.path("c.teem")).unwrap() == saved);
}

/// The card's device file is on a mount that only this test's processes see.
#[test]
fn a_card_without_a_driver_is_reported_with_the_cure() {
    let sandbox = Sandbox::new();
    let script = "mount -t tmpfs tmpfs /dev && touch /dev/nvidia0 && exec \"$0\" \"$@\"";
    for (arguments, status) in
        [("devices", 0), ("run --size 1k --density 0 --until-stable -g 1e9", 0), ("run -g 1 --engine gpu", 1)]
    {
        let mut command = Command::new("unshare");
        command.args(["--map-root-user", "--mount", "sh", "-c", script, env!("CARGO_BIN_EXE_teem")]);
        command.args(arguments.split(' ')).env_remove("CUDA_VISIBLE_DEVICES").envs(NO_DRIVERS).current_dir(&sandbox.0);
        let output = command.output().unwrap();
        let said = String::from_utf8_lossy(if arguments == "devices" { &output.stdout } else { &output.stderr });
        assert!(said.contains("NVIDIA card is present") && said.contains("NVIDIA_DRIVER_CAPABILITIES"), "{output:?}");
        assert_eq!(output.status.code(), Some(status), "{output:?}");
    }

    // A card that the job was not given has nothing wrong with its driver.
    let machine = Machine::with_cards(1);
    let mut command = Command::new("unshare");
    command.args(["--map-root-user", "--mount", "sh", "-c", script, env!("CARGO_BIN_EXE_teem"), "devices"]);
    let output =
        command.envs(NO_DRIVERS).envs(machine.drivers.clone()).env("CUDA_VISIBLE_DEVICES", "5").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("leaves out Stand-in"), "{output:?}");
    assert!(!String::from_utf8_lossy(&output.stdout).contains("NVIDIA"), "{output:?}");
}

#[test]
fn a_report_has_all_that_we_would_ask_for_even_if_the_work_fails() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("bench --size 256 --engine cpu --no-peer --report cpu.md");
    assert!(command.output().unwrap().status.success());
    let report = sandbox.read("cpu.md");
    for words in
        ["## Hardware", "driver llvmpipe", "| 345/2/4 | dead | matches |", "| 256x256 | 16384 |", "| 64x64 | 4 | on |"]
    {
        assert!(report.contains(words), "{words} is not in {report}");
    }
    assert_eq!(report.contains("| a cell a pixel |"), cfg!(feature = "viewer"));

    let machine = Machine::with_cards(1);
    let output = machine.command("STAND_IN_ROOM=0", "bench --size 256 --no-peer --report card.md").output().unwrap();
    let report = machine.sandbox.read("card.md");
    assert!(report.contains("## Kernels") && report.contains("stopped here: Stand-in 4090"), "{report}");
    assert_eq!(output.status.code(), Some(1));
}
