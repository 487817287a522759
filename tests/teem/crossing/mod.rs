//! Every feature with every other. A case is drawn at random, stopped and resumed through one of the front ends, and
//! compared with an unbroken run on the reference engine. It either agrees, or is refused by name before the run.
//!
//! `TEEM_CROSSINGS=100..2000` tries the cases of other seeds.

mod case;
mod front_ends;

use super::Sandbox;
use case::{Case, FrontEnd};
use front_ends::Made;
use std::collections::HashSet;
use std::ops::Range;

const USUAL_SEEDS: Range<u64> = 0..40;

fn seeds() -> Range<u64> {
    let Ok(range) = std::env::var("TEEM_CROSSINGS") else { return USUAL_SEEDS };
    let (first, end) = range.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn any_combination_gives_the_references_result_or_is_refused_by_name() {
    let mut agreeing = HashSet::new();
    for seed in seeds() {
        let case = Case::draw(seed);
        // The test's output is shown only if it fails, and then ends with the case that did.
        println!("case {seed}: {case}");
        let sandbox = case.sandbox();
        let causes = case.causes_for_refusal();
        match front_ends::make(&case, &sandbox) {
            Ok(made) => {
                assert!(causes.is_empty(), "it should have been refused for {causes:?}");
                compare_with_the_reference(&case, &made, &sandbox);
                agreeing.insert(case.front_end);
            }
            Err(message) => {
                assert!(causes.iter().any(|cause| message.contains(cause)), "{message} should name one of {causes:?}");
                let mut files = case.outputs.iter().chain(&["run.teem"]);
                assert!(files.all(|name| !sandbox.path(name).exists()), "{message} came after the run had begun");
            }
        }
    }
    assert_eq!(agreeing, FrontEnd::all().into_iter().collect());
}

fn compare_with_the_reference(case: &Case, made: &Made, sandbox: &Sandbox) {
    let reference = case.sandbox();
    let expected = reference.json(&format!("run {} {} --engine reference", case.board(), case.job(case.end)));
    assert_eq!(made.digest, expected["digest"].as_str().unwrap());
    for (key, value) in &made.findings {
        assert_eq!(*value, expected[key], "{key}");
    }
    for name in &case.outputs {
        let [file, expected] = [sandbox, &reference].map(|folder| std::fs::read(folder.path(name)).unwrap());
        assert!(file == expected, "{name} differs");
    }
}
