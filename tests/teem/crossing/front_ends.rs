//! How each front end runs a case to its stop, stores it, and takes it on from there.

use super::case::{Case, FrontEnd};
use crate::Sandbox;
use serde_json::{Value, json};
use std::path::Path;
use std::process::{Command, Output};
use teem::{Pattern, Setup};

pub struct Made {
    pub digest: String,
    /// Keys of the JSON of `teem run`.
    pub findings: Vec<(&'static str, Value)>,
}

/// An error is the message of a refusal.
pub fn make(case: &Case, sandbox: &Sandbox) -> Result<Made, String> {
    match case.front_end {
        FrontEnd::Command => resumed(case, |leg| sandbox.command(&format!("run {} {leg}", case.board()))),
        FrontEnd::Link => resumed(case, |leg| sandbox.command(&format!("run {} {} {leg}", link(case), case.chance()))),
        FrontEnd::Sweep => swept(case, sandbox),
        FrontEnd::Library => Ok(by_the_library(case, sandbox)),
        FrontEnd::Python => by_python(case, sandbox),
        #[cfg(feature = "mpi")]
        FrontEnd::Ranks => resumed(case, |leg| {
            let ranks = 2 + leg.len() % 2;
            crate::ranks::launched(ranks, &sandbox.command(&format!("run {} {leg}", case.board())), "exec \"$@\"")
        }),
        #[cfg(feature = "viewer")]
        FrontEnd::Window => Ok(through_the_window(case, sandbox)),
    }
}

/// What a command prints. A refusal is bad usage, and any other failure is a fault.
fn answer(mut command: Command) -> Result<String, String> {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let message = String::from_utf8_lossy(&stderr).into_owned();
    match status.code() {
        Some(0) => Ok(String::from_utf8(stdout).unwrap()),
        Some(2) => Err(message),
        _ => panic!("{command:?} ended with {status}: {message}"),
    }
}

fn made_of(report: &str) -> Made {
    let report: Value = serde_json::from_str(report).unwrap();
    let keys = ["rule", "generation", "population", "bounds", "outcome", "census"];
    let findings = keys.into_iter().filter_map(|key| Some((key, report.get(key)?.clone()))).collect();
    Made { digest: report["digest"].as_str().unwrap().into(), findings }
}

/// `command` adds the board to the options of one leg of the run.
fn resumed(case: &Case, command: impl Fn(&str) -> Command) -> Result<Made, String> {
    let leg = |goal, means| format!("{} {means} --checkpoint run.teem --resume --json", case.job(goal));
    answer(command(&leg(case.stop, case.means[0])))?;
    Ok(made_of(&answer(command(&leg(case.end, case.means[1]))).unwrap()))
}

fn link(case: &Case) -> String {
    let pairs = case.settings().into_iter().map(|(name, value)| format!("{name}={value}&"));
    format!("https://example.org/teem/?{}", pairs.collect::<String>())
}

/// It stops after another seed's run, and goes on with the case's own.
fn swept(case: &Case, sandbox: &Sandbox) -> Result<Made, String> {
    let other_seed = case.seed ^ 1;
    let sweep = |seeds: String, means| {
        let board = case.board().replace(&format!("--seed {}", case.seed), &format!("--seeds {seeds}"));
        answer(sandbox.command(&format!("sweep {board} -g {} {means} -o rows.csv", case.end)))
    };
    sweep(other_seed.to_string(), case.means[0])?;
    sweep(format!("{other_seed},{}", case.seed), case.means[1]).unwrap();
    let mut table = csv::Reader::from_path(sandbox.path("rows.csv")).unwrap();
    let column = |name| table.headers().unwrap().iter().position(|header| header == name).unwrap();
    let [seed, digest] = ["seed", "digest"].map(column);
    let row = table.records().map(Result::unwrap).find(|row| row[seed] == case.seed.to_string()).unwrap();
    Ok(Made { digest: row[digest].into(), findings: Vec::new() })
}

/// Its `Setup` has no words for a twisted grid, so it starts from a file.
fn by_the_library(case: &Case, sandbox: &Sandbox) -> Made {
    sandbox.text(&format!("run {} -g 0 -o run.teem", case.board()));
    let file = sandbox.path("run.teem");
    let leg = |generations, means: &str| {
        let mut setup = Setup::new().pattern(Pattern::open(&file).unwrap());
        for pair in Vec::from_iter(means.split(' ')).chunks(2) {
            setup = match *pair {
                ["--engine", name] => setup.engine(serde_json::from_value(name.into()).unwrap()),
                ["--threads", count] => setup.threads(count.parse().unwrap()),
                _ => setup.adapter(pair[1]),
            };
        }
        let mut simulation = setup.start().unwrap();
        simulation.advance(generations).unwrap();
        simulation
    };
    leg(case.stop, case.means[0]).save(&file).unwrap();
    let mut simulation = leg(case.end - case.stop, case.means[1]);
    case.outputs.iter().for_each(|name| simulation.save(sandbox.path(name)).unwrap());
    Made { digest: simulation.summary().unwrap().digest.unwrap(), findings: Vec::new() }
}

fn by_python(case: &Case, sandbox: &Sandbox) -> Result<Made, String> {
    let python = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("python").join("bin/python");
    assert!(python.exists(), "scripts/test installs the Python package");
    let job = json!({
        "board": serde_json::Map::from_iter(case.settings().into_iter().map(|(name, value)| (name.into(), value.into()))),
        "chance": {"noise": case.noise, "update_probability": case.update_probability},
        "means": case.means,
        "legs": [case.stop, case.end - case.stop],
        "outputs": case.outputs,
    });
    let mut command = Command::new(python);
    let plain = sandbox.command("");
    command.envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?)))).current_dir(&sandbox.0);
    command.args(["-c", include_str!("python.py"), &job.to_string()]);
    answer(command).map(|report| made_of(&report))
}

/// The window follows a link to the stop and saves the board, and the command goes on from its file.
#[cfg(feature = "viewer")]
fn through_the_window(case: &Case, sandbox: &Sandbox) -> Made {
    let screen = crate::window::Screen::new();
    let _viewer = screen.open(&format!("{}generation={} {}", link(case), case.stop, case.means[0]));
    let mut saves = (0..20).map(|attempt| format!("{attempt}.teem"));
    let arrived = saves.find(|name| screen.save(name)["generation"] == case.stop).unwrap();
    std::fs::copy(screen.sandbox.path(&arrived), sandbox.path("run.teem")).unwrap();
    made_of(&sandbox.text(&format!("run run.teem {} {} --json", case.job(case.end), case.means[1])))
}
