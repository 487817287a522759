//! The rule's circuit as WGSL. It is the only part of a shader that is generated.

use crate::gpu::Shader;
use crate::rule::circuit::{AnyRule, Circuit, Life, Sum, add_three, decay};
use crate::rule::diagram::Slots;
use crate::rule::symbolic::{Netlist, Wire};
use crate::rule::{Law, Logic};

/// What shaders import. The file on disk holds Life's circuit, so that its importers are valid WGSL as they stand.
const FILE: &str = "generated/circuit.wgsl";

const HEADING: &str = "\
// The circuit of one rule. src/engine/gpu/circuit.rs writes it anew for each, and the copy in shaders/ is Life's.

// #import planes.wgsl
";

const ADD_THREE: &str = "\
// Adds three bits, for each cell.
fn add_three(a: vec4u, b: vec4u, c: vec4u) -> Sum";

const NEXT_PAIR: &str = "\
// `a` to `d` are four rows, top first, and `cells` the middle two. Gives those two a generation later.
// `is_second` says that an odd number of generations have passed in this dispatch, which matters to some B0 rules.
fn next_pair(a: Sum, b: Sum, c: Sum, d: Sum, cells: Pair, is_second: bool) -> Pair";

/// The fields of `Sum` in `shaders/row_sums.wgsl`, for each of the four rows.
const SUMS: [[&str; 2]; 4] = [["a.ones", "a.twos"], ["b.ones", "b.twos"], ["c.ones", "c.twos"], ["d.ones", "d.twos"]];

/// The same for `shaders/row_cells.wgsl`.
const CELLS: [[&str; 3]; 4] = [
    ["a.west", "a.centre", "a.east"],
    ["b.west", "b.centre", "b.east"],
    ["c.west", "c.centre", "c.east"],
    ["d.west", "d.centre", "d.east"],
];

/// The fields of `Pair` in `shaders/planes.wgsl`. With a number, each names a plane of that texel.
const ROWS: [&str; 2] = ["upper", "lower"];

/// Gives a shader the circuit of `rule`, for three-input gates if `ternary`.
/// `odd` is the parity of the generation that a dispatch starts from.
pub(super) fn supply(shader: Shader, rule: &Law, odd: bool, ternary: bool) -> Shader {
    shader.replace(FILE, text(rule, odd, ternary)).set("PLANES", rule.planes)
}

fn text(rule: &Law, odd: bool, ternary: bool) -> String {
    let mut text = String::from(HEADING);
    if rule.reads_cells() {
        text += "// #import row_cells.wgsl\n";
    } else {
        text += &format!("// #import row_sums.wgsl\n\n{ADD_THREE} {{\n{}\n}}\n", adder(ternary));
    }
    text += &format!("\n{NEXT_PAIR} {{\n");
    for row in ROWS {
        for plane in 0..rule.planes {
            text += &format!("    let {} = cells.{row}.planes[{plane}];\n", Wire::Numbered(row, plane));
        }
    }
    if rule.alternates() {
        text += &format!("    if is_second {{\n{}\n    }}\n", generation(rule, !odd, ternary));
    }
    text + &format!("{}\n}}\n", generation(rule, odd, ternary))
}

/// The statements of `add_three`.
fn adder(ternary: bool) -> String {
    let gates = &Netlist::new(ternary);
    let [a, b, c] = ["a", "b", "c"].map(Wire::Input);
    let Sum(bits) = add_three(gates, a, b, c);
    gates.function_body(&format!("Sum({})", listed(&bits)))
}

/// The statements of `next_pair` for a generation of one parity.
fn generation(rule: &Law, odd: bool, ternary: bool) -> String {
    let gates = &Netlist::new(ternary);
    let sums = SUMS.map(|names| Sum(names.map(Wire::Input)));
    let live = ROWS.map(|row| Wire::Numbered(row, 0));
    let next = match rule.phase(odd) {
        Logic::Life => Life.next_pair(gates, sums, live),
        Logic::Counts(counts) => AnyRule::new(gates, *counts).next_pair(gates, sums, live),
        Logic::Diagram(diagram) => diagram.apply(gates, &mut Slots::new(gates), |row, column| {
            [row, row + 1].map(|row| Wire::Input(CELLS[row][column]))
        }),
    };
    let [upper, lower] = [0, 1].map(|row| {
        let mut planes: Vec<_> = (0..rule.planes).map(|plane| Wire::Numbered(ROWS[row], plane)).collect();
        planes[0] = decay(gates, rule.states, live[row], next[row], &mut planes[1..]);
        format!("Texel(array({}))", listed(&planes))
    });
    gates.function_body(&format!("Pair({upper}, {lower})"))
}

fn listed(wires: &[Wire]) -> String {
    wires.iter().map(Wire::to_string).collect::<Vec<_>>().join(", ")
}

#[test]
fn the_file_in_shaders_is_the_circuit_of_life() {
    let life = text(&Law::of(&crate::rule::Rule::LIFE), false, false);
    let file = include_str!("../../../shaders/generated/circuit.wgsl");
    assert!(file.lines().eq(life.lines()), "shaders/{FILE} should be:\n{life}");
}
