//! A size, a density and a seed fix a soup, and its cells fix the digest, on every engine.

use super::Sandbox;

const BOUNDED: &str = include_str!("reports/soups.txt");
const PLANE: &str = include_str!("reports/plane.txt");

#[test]
fn on_the_cpu() {
    Sandbox::new().replay(BOUNDED, "--engine cpu");
    Sandbox::new().replay(PLANE, "--engine cpu");
}

#[test]
fn on_the_gpu() {
    Sandbox::new().replay(BOUNDED, "--engine gpu");
}

#[test]
fn on_the_reference_engine() {
    Sandbox::new().replay(BOUNDED, "--engine reference");
}

#[test]
fn on_the_plane() {
    for engine in ["auto", "hashlife", "gpu"] {
        Sandbox::new().replay(PLANE, &format!("--engine {engine}"));
    }
}
