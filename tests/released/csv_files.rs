//! The columns and rows of sweeps and series, and going on with files that the release began.

use super::Sandbox;
use serde_json::json;

const SWEEP: &str = "sweep --rule B3/S23 345/2/4 B3/S23:K24*,20 --density 0.2:0.4:0.2 --seeds 1-2,9 --size 24x20 -g 50";
const STABLE_SWEEP: &str = "sweep --density 5%,0.3 --seeds 1-6 --size 16 --edges dead --until-stable --generations 60";

/// New columns may follow the released ones, which keep their places.
fn assert_same_table(actual: &str, expected: &str) {
    assert_eq!(actual.lines().count(), expected.lines().count(), "{actual}");
    for (row, released) in actual.lines().zip(expected.lines()) {
        let is_kept = row == released || row.starts_with(&format!("{released},"));
        assert!(is_kept, "\n     got {row}\nexpected {released}");
    }
}

#[test]
fn a_sweep_writes_the_same_rows() {
    let sandbox = Sandbox::new();
    assert_same_table(&sandbox.text(SWEEP), &sandbox.read("sweep-whole.csv"));
    assert_same_table(&sandbox.text(STABLE_SWEEP), &sandbox.read("stable-whole.csv"));
    assert_same_table(&sandbox.text(&format!("{SWEEP} --shard 2/2")), &sandbox.read("sweep-half.csv"));
    assert_same_table(&sandbox.text(&format!("{STABLE_SWEEP} --engine gpu")), &sandbox.read("stable-whole.csv"));
}

#[test]
fn a_stored_sweep_resumes() {
    let sandbox = Sandbox::new();
    sandbox.assert_reports(&format!("{SWEEP} -o sweep-half.csv"), &json!({"runs": 18, "resumed": 9, "finished": 9}));
    assert_same_table(&sandbox.read("sweep-half.csv"), &sandbox.read("sweep-whole.csv"));

    let counts = json!({"runs": 12, "resumed": 6, "finished": 6});
    sandbox.assert_reports(&format!("{STABLE_SWEEP} -o stable-half.csv"), &counts);
    assert_same_table(&sandbox.read("stable-half.csv"), &sandbox.read("stable-whole.csv"));
}

#[test]
fn a_stored_shard_joins_a_new_one() {
    let sandbox = Sandbox::new();
    let joined = sandbox.read("sweep-half.csv") + &sandbox.text(&format!("{SWEEP} --shard 1/2"));
    std::fs::write(sandbox.path("joined.csv"), joined).unwrap();
    sandbox.assert_reports(&format!("{SWEEP} -o joined.csv"), &json!({"resumed": 18, "finished": 0}));
    assert_same_table(&sandbox.read("joined.csv"), &sandbox.read("sweep-whole.csv"));
}

#[test]
fn a_series_writes_the_same_rows() {
    let sandbox = Sandbox::new();
    sandbox.text("run --size 48x40 --seed 2 -g 45 --every 10 --series new.csv");
    assert_same_table(&sandbox.read("new.csv"), &sandbox.read("series-whole.csv"));
    sandbox.text("run acorn -g 3 --series new.csv");
    assert_same_table(&sandbox.read("new.csv"), &sandbox.read("series-plane.csv"));
}

#[test]
fn a_stored_series_is_continued() {
    let sandbox = Sandbox::new();
    sandbox.text("run series-half.teem --to 45 --every 10 --series series-half.csv");
    assert_same_table(&sandbox.read("series-half.csv"), &sandbox.read("series-whole.csv"));
}
