//! The commands in the README, the manual and `--help` really run.

use super::Sandbox;
use super::sweeps::shell;
use std::path::Path;

/// Runs each indented line that begins with `teem` and a command that needs no window, in one folder and in order.
/// Returns how many there were.
fn run_examples(text: &str) -> usize {
    let sandbox = Sandbox::new();
    let examples = text.lines().filter(|line| line.starts_with("  ") && !line.contains('[')).map(str::trim);
    let commands = ["run ", "info ", "sweep ", "search ", "collatz ", "completions "];
    let examples = examples.filter(|line| {
        line.strip_prefix("teem ").is_some_and(|rest| commands.iter().any(|command| rest.starts_with(command)))
    });
    let run = |example: &&str| drop(shell(&sandbox, &format!("set -o pipefail; {}", shrunk(example))));
    examples.filter(|line| !line.contains("PATTERN")).inspect(run).count()
}

/// The same command on less: a small board, two seeds and a small picture. Any description after it is dropped.
fn shrunk(example: &str) -> String {
    let mut words: Vec<_> = example.split("  ").next().unwrap().split(' ').collect();
    for index in 1..words.len() {
        words[index] = match words[index - 1] {
            "--size" => "64",
            "--soups" => "20",
            "--seeds" => "1-2",
            "--image-size" => "320x200",
            "records" => "1e5",
            _ => words[index],
        };
    }
    words.join(" ")
}

#[test]
fn the_help_fits_a_screen_and_names_every_option_of_the_viewer() {
    let sandbox = Sandbox::new();
    let help = sandbox.text("--help");
    assert!(help.lines().count() <= 30 && help.lines().all(|line| line.len() <= 80), "{help}");
    let view = sandbox.text("view -h");
    let lines = view.lines().filter(|line| line.trim_start().starts_with('-') && line.find('-') < Some(8));
    let options = Vec::from_iter(lines.map(|line| line[line.find("--").unwrap()..].split([' ', '.']).next().unwrap()));
    assert!(options.len() > 10 && options.iter().all(|option| help.contains(option)), "{options:?}");
}

#[test]
fn the_manuals_commands_run_and_its_links_lead_somewhere() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = std::fs::read_dir(root.join("docs")).unwrap().map(|page| page.unwrap().path());
    let mut examples = 0;
    for page in
        pages.filter(|path| path.extension().is_some_and(|ending| ending == "md")).chain([root.join("README.md")])
    {
        let text = std::fs::read_to_string(&page).unwrap();
        for link in text.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap()) {
            assert!(link.contains("://") || page.parent().unwrap().join(link).exists(), "{}: {link}", page.display());
        }
        // Its figures take a release build, and `teem bench` has tests of its own.
        if !page.ends_with("performance.md") {
            examples += run_examples(&text);
        }
    }
    assert!(examples > 20, "{examples}");
}

#[test]
fn the_examples_in_the_help_run() {
    for command in ["", "run", "info", "sweep", "search", "collatz", "completions"] {
        assert!(run_examples(&Sandbox::new().text(&format!("{command} --help"))) > 0, "{command}");
    }
}

#[test]
fn the_version_and_completions_are_printed() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.text("--version"), format!("teem {}\n", env!("CARGO_PKG_VERSION")));
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(sandbox.text(&format!("completions {shell}")).contains("until-stable"), "{shell}");
    }
}

#[test]
fn the_readmes_program_is_the_one_that_runs_as_a_doctest() {
    let program = include_str!("../../README.md").split("```rust").nth(1).unwrap().split("```").next().unwrap();
    let statements: Vec<_> = program.lines().filter_map(|line| line.strip_prefix("    ")).collect();
    assert!(!statements.is_empty() && statements.iter().all(|line| include_str!("../../src/lib.rs").contains(line)));
}
