//! One board over the ranks of an MPI job, all on this host.

use super::checkpoints::wait_until;
use super::{Sandbox, board_of};
use serde_json::Value;
use std::process::{Child, Command, Output, Stdio};

/// The same command under `mpirun`, with `--mpi`. Each rank runs `script`, which is given that command.
pub(super) fn launched(ranks: usize, plain: &Command, script: &str) -> Command {
    let mut command = Command::new("timeout");
    // A job that hangs fails its test.
    command.args(["--foreground", "--kill-after=5", "200", "mpirun", "--oversubscribe", "--bind-to", "none"]);
    command.args(["--mca", "odls_base_sigkill_timeout", "0", "-n", &ranks.to_string(), "sh", "-c", script, "sh"]);
    command.arg(plain.get_program()).args(plain.get_args()).arg("--mpi");
    command.envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?))));
    command.env("OMPI_ALLOW_RUN_AS_ROOT", "1").env("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
    // Jobs that start at once would race to make Open MPI's own folder.
    let folder = plain.get_current_dir().unwrap();
    command.env("TMPDIR", folder).current_dir(folder).stdin(Stdio::null());
    command
}

const AS_IT_IS: &str = "exec \"$@\"";
const NOTING_ITS_ID: &str = "echo $$ > $OMPI_COMM_WORLD_RANK.pid; exec \"$@\"";

fn output_on(ranks: usize, sandbox: &Sandbox, arguments: &str) -> Output {
    launched(ranks, &sandbox.command(arguments), AS_IT_IS).output().unwrap()
}

/// Standard output must hold that one object.
fn json_on(ranks: usize, sandbox: &Sandbox, arguments: &str) -> Value {
    let output = output_on(ranks, sandbox, &format!("{arguments} --json"));
    assert!(output.status.success(), "{ranks} ranks, {arguments}: {output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

/// The lines of standard error that are teem's.
fn complaints(output: &Output) -> Vec<String> {
    let text = String::from_utf8_lossy(&output.stderr);
    text.lines().filter(|line| line.starts_with("teem: ")).map(String::from).collect()
}

fn start(ranks: usize, sandbox: &Sandbox, arguments: &str) -> Child {
    let mut command = launched(ranks, &sandbox.command(arguments), NOTING_ITS_ID);
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn signal_rank(sandbox: &Sandbox, rank: usize, signal: &str) {
    let id = sandbox.read(&format!("{rank}.pid"));
    assert!(Command::new("kill").args(["-s", signal, id.trim()]).status().unwrap().success());
}

#[test]
fn the_digest_is_that_of_one_process_for_any_ranks_edges_and_rule() {
    let sandbox = Sandbox::new();
    sandbox.take_sample("table-inline.rle");
    for (ranks, job) in [
        (1, "--size 100x77 --seed 1 -g 130"),
        (2, "--size 1000x25000 --seed 2 -g 200"),
        (3, "--size 333x211 --seed 3 -g 300 --edges dead --rule B2-a/S12"),
        (5, "--size 200x7 --seed 4 -g 101 --rule B1357/S02468"),
        (4, "--size 90x3 --seed 5 -g 60 --edges dead --rule B0135/S246"),
        (3, "--size 150x100 --seed 6 -g 75 --rule 345/2/4"),
        (4, "--size 99x41 --seed 7 -g 20 --rule R9,C0,M1,S100..150,B115..160,NM"),
        (2, "--size 60x31 --seed 8 -g 20 --density 0.2 --rule R2,C0,S2-9,B4-7,NL"),
        (2, "--size 128 --seed 9 -g 50 --rule B2/S34H --engine gpu"),
        (3, "gosper-glider-gun --size 1200 -g 5000"),
        (2, "table-inline.rle --size 40 -g 30"),
        (2, "block --size 64 -g 1e18"),
    ] {
        let job = format!("run {job}");
        assert_eq!(board_of(&json_on(ranks, &sandbox, &job)), board_of(&sandbox.json(&job)), "{ranks} ranks, {job}");
    }
}

#[test]
fn series_pictures_and_outcomes_are_those_of_one_process() {
    for (ranks, job) in [
        (3, "--size 301x200 --seed 1 -g 250 --image-size 64"),
        (2, "--size 1100x900 --seed 2 -g 400 --every 7 --rule 345/2/4 --image-size 100 --edges dead"),
        (2, "r-pentomino --size 50 -g 1e6 --until-stable --every 99 --checkpoint c.teem"),
        (3, "--size 48 --seed 3 -g 1e6 --until-stable --every 50"),
        (2, "--size 40 --seed 4 -g 1e6 --until-stable --every log --rule LifeHistory --checkpoint c.teem"),
    ] {
        let job = format!("run {job} --series s.csv -o a.png -o a.teem");
        let [alone, shared] = [Sandbox::new(), Sandbox::new()];
        let [expected, found] = [alone.json(&job), json_on(ranks, &shared, &job)];
        assert_eq!((board_of(&found), &found["outcome"]), (board_of(&expected), &expected["outcome"]), "{job}");
        assert!(alone.read("s.csv") == shared.read("s.csv"), "{job}");
        let [own, other] = [&alone, &shared].map(|sandbox| std::fs::read(sandbox.path("a.png")).unwrap());
        assert!(own == other, "{job}");
        assert_eq!(board_of(&shared.json("info a.teem")), board_of(&alone.json("info a.teem")), "{job}");
    }
}

#[test]
fn a_checkpoint_resumes_on_any_number_of_ranks() {
    let job = |goal: u64| format!("run --size 9000x2500 --seed 1 --to {goal} --every 25 --series s.csv");
    let [whole, parts] = [Sandbox::new(), Sandbox::new()];
    let expected = whole.json(&job(200));
    let resumed = |goal| format!("{} --checkpoint c.teem --resume", job(goal));
    json_on(2, &parts, &resumed(50));
    json_on(3, &parts, &resumed(100));
    parts.json(&resumed(150));
    assert_eq!(board_of(&json_on(4, &parts, &resumed(200))), board_of(&expected));
    assert_eq!(parts.read("s.csv"), whole.read("s.csv"));
}

#[test]
fn a_search_for_a_repeat_goes_on_from_the_copies_in_a_checkpoint() {
    let job = |goal: &str| format!("run --size 200 --seed 1 --until-stable --to {goal} -o a.png");
    let [whole, parts] = [Sandbox::new(), Sandbox::new()];
    let expected = whole.json(&job("1e6"));
    assert_eq!(expected["outcome"]["kind"], "cycle");
    let stopped = json_on(3, &parts, &format!("{} --checkpoint c.teem", job("1500")));
    assert_eq!(stopped["outcome"]["kind"], "running");
    let found = json_on(2, &parts, &format!("{} --checkpoint c.teem --resume", job("1e6")));
    assert_eq!((board_of(&found), &found["outcome"]), (board_of(&expected), &expected["outcome"]));
}

const ENDLESS: &str = "run --size 500 --seed 1 --rule B34/S34 -g 1e15 --checkpoint c.teem";

#[test]
fn sigterm_to_any_rank_or_to_all_saves_a_checkpoint() {
    for signalled in [&[2][..], &[0, 1, 2]] {
        let sandbox = Sandbox::new();
        let mut job = start(3, &sandbox, &format!("{ENDLESS} --json --every 10 --series s.csv"));
        wait_until(&mut job, || std::fs::read(sandbox.path("s.csv")).is_ok_and(|rows| rows.len() > 200));
        signalled.iter().for_each(|&rank| signal_rank(&sandbox, rank, "TERM"));
        let output = job.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(130), "{output:?}");
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(board_of(&sandbox.json("info c.teem")), board_of(&report));
    }
}

#[test]
fn sigterm_while_the_pattern_is_being_read_leaves_no_rank_waiting() {
    let sandbox = Sandbox::new();
    assert!(Command::new("mkfifo").arg(sandbox.path("slow.rle")).status().unwrap().success());
    let job = start(2, &sandbox, "run slow.rle --size 64 -g 1e15 --checkpoint c.teem");
    // It opens once rank 0 is reading.
    let mut pipe = std::fs::File::create(sandbox.path("slow.rle")).unwrap();
    signal_rank(&sandbox, 0, "TERM");
    std::io::Write::write_all(&mut pipe, b"3o!").unwrap();
    drop(pipe);
    assert_eq!(job.wait_with_output().unwrap().status.code(), Some(130));
    assert_eq!(sandbox.json("info c.teem")["population"], 3);
}

#[test]
fn the_launcher_of_another_mpi_is_noticed() {
    let sandbox = Sandbox::new();
    let script = "SLURM_STEP_NUM_TASKS=4 exec \"$@\"";
    let output = launched(1, &sandbox.command("run -g 1"), script).output().unwrap();
    assert!(complaints(&output).concat().contains("4 processes were launched"), "{output:?}");
}

#[test]
fn a_rank_that_is_killed_ends_the_job_and_the_last_checkpoint_stands() {
    for rank in [0, 2] {
        let sandbox = Sandbox::new();
        let mut job = start(3, &sandbox, &format!("{ENDLESS} --checkpoint-every 0"));
        wait_until(&mut job, || sandbox.path("c.teem").exists());
        signal_rank(&sandbox, rank, "KILL");
        let output = job.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(128 + 9), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("rank {rank}")), "{output:?}");
        let saved = sandbox.json("info c.teem");
        let again = sandbox.json(&format!("run --size 500 --seed 1 --rule B34/S34 -g {}", saved["generation"]));
        assert_eq!(board_of(&saved), board_of(&again));
    }
}

#[test]
fn a_rank_that_cannot_start_or_cannot_write_is_named() {
    let sandbox = Sandbox::new();
    let on_rank_1 = |prelude: &str| format!("if [ $OMPI_COMM_WORLD_RANK = 1 ]; then {prelude}; fi; exec \"$@\"");
    let job = sandbox.command("run --size 2k --seed 1 -g 9 -o c.teem");
    sandbox.write("c.teem", "the last one");
    for (prelude, cause) in [
        ("set -- \"$@\" --memory 1k", "allow more with --memory"),
        // Shared memory would count as a file too, so the ranks talk over the loopback.
        ("trap '' XFSZ; ulimit -f 200", "File too large"),
    ] {
        let mut command = launched(2, &job, &on_rank_1(prelude));
        let output = command.env("OMPI_MCA_btl", "self,tcp").env("OMPI_MCA_btl_tcp_if_include", "lo").output().unwrap();
        let said = complaints(&output);
        assert!(said.len() == 1 && said[0].contains("rank 1") && said[0].contains(cause), "{output:?}");
        assert_eq!(output.status.code(), Some(1));
        assert_eq!(sandbox.read("c.teem"), "the last one");
    }
    let names = std::fs::read_dir(&sandbox.0).unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(names.filter(|name| name.to_string_lossy().contains("teem")).count(), 1);
}

/// Rank 1 has an empty folder of that name, on a mount that only it sees.
#[test]
fn a_folder_that_the_ranks_do_not_share_is_found_before_the_run() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("local")).unwrap();
    let hidden = "exec unshare --map-root-user --mount sh -c 'mount -t tmpfs tmpfs local && exec \"$@\"' sh \"$@\"";
    let script = format!("if [ $OMPI_COMM_WORLD_RANK = 1 ]; then {hidden}; fi; exec \"$@\"");
    let mut command = launched(2, &sandbox.command("run --rule B34/S34 -g 1e15 --checkpoint local/c.teem"), &script);
    let output = command.env("OMPI_MCA_btl", "self,tcp").env("OMPI_MCA_btl_tcp_if_include", "lo").output().unwrap();
    assert!(complaints(&output).concat().contains("all ranks share"), "{output:?}");
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn anything_else_is_refused_by_name_and_once() {
    let sandbox = Sandbox::new();
    sandbox.text("run --size 32 --noise 0.1 -g 1 -o noisy.teem");
    sandbox.text("run --size 32 -g 1 -o plain.teem");
    for (arguments, name) in [
        ("--census", "--census"),
        ("-o a.rle", "-o a.rle"),
        ("-o a.gif", "-o a.gif"),
        ("--series s.csv --columns births", "--columns"),
        ("--noise 0.1", "--noise"),
        ("noisy.teem", "noise"),
        ("plain.teem --size 40", "another size"),
        ("glider", "the infinite plane"),
        ("--rule B3/S23:K40*,30", ":K40*,30"),
        ("--engine hashlife", "HashLife"),
        ("--sise 5", "--sise"),
    ] {
        let output = output_on(2, &sandbox, &format!("run -g 1e15 {arguments}"));
        let said = complaints(&output);
        assert!(said.len() == 1 && said[0].contains(name) && output.stdout.is_empty(), "{arguments}: {output:?}");
        assert_eq!(output.status.code(), Some(2), "{arguments}");
    }
}
