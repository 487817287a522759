//! The rule's circuit as WGSL. It is the only part of a shader that is generated.

use crate::gpu::Shader;
use teem_core::rule::gates::{Sum, add_three};
use teem_core::rule::symbolic::{Netlist, Wire};
use teem_core::rule::{CompiledRule, Effort, RowPair};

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
pub(super) fn supply(shader: Shader, rule: &CompiledRule, odd: bool, ternary: bool) -> Shader {
    shader.replace(FILE, text(rule, odd, ternary)).set("PLANES", rule.planes)
}

fn text(rule: &CompiledRule, odd: bool, ternary: bool) -> String {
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
fn generation(rule: &CompiledRule, odd: bool, ternary: bool) -> String {
    let gates = &Netlist::new(ternary);
    let sums = SUMS.map(|names| Sum(names.map(Wire::Input)));
    let live = ROWS.map(|row| Wire::Numbered(row, 0));
    let cells = CELLS.map(|names| names.map(Wire::Input));
    let pair = RowPair { live, sums, cells };
    let mut planes = ROWS.map(|row| (0..rule.planes).map(|plane| Wire::Numbered(row, plane)).collect::<Vec<_>>());
    let next = rule.step_pair(gates, odd, Effort::Thorough, pair, planes.each_mut().map(|planes| &mut planes[1..]));
    let [upper, lower] = [0, 1].map(|row| {
        planes[row][0] = next[row];
        format!("Texel(array({}))", listed(&planes[row]))
    });
    gates.function_body(&format!("Pair({upper}, {lower})"))
}

fn listed(wires: &[Wire]) -> String {
    wires.iter().map(Wire::to_string).collect::<Vec<_>>().join(", ")
}

#[test]
fn the_file_in_shaders_is_the_circuit_of_life() {
    let life = text(&CompiledRule::of(&teem_core::rule::Rule::LIFE), false, false);
    let file = include_str!("../../../shaders/generated/circuit.wgsl");
    assert!(file.lines().eq(life.lines()), "shaders/{FILE} should be:\n{life}");
}
