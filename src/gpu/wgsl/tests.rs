use super::Shader;
use super::testing::{as_written, assert_mirrors, folder, translate, validate};
use wgpu::naga::valid::Capabilities;

fn shader(text: &str) -> Shader {
    Shader::new("a").replace("a", text.into())
}

/// The source without its comments and its layout.
fn code(source: &str) -> String {
    let lines = source.lines().filter(|line| !line.starts_with("//"));
    lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

/// The names of the files in a subfolder of `shaders/`, at any depth.
fn files_in(subfolder: &str) -> Vec<String> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder().join(subfolder)).unwrap() {
        let entry = entry.unwrap();
        let name = format!("{subfolder}{}", entry.file_name().display());
        if entry.path().is_dir() {
            files.extend(files_in(&format!("{name}/")));
        } else {
            files.push(name);
        }
    }
    files
}

#[test]
fn every_file_is_valid_wgsl_and_translates_once_its_imports_are_added() {
    let files = files_in("");
    assert!(files.iter().any(|file| file == "generated/circuit.wgsl"), "{files:?}");
    for file in files {
        let file: &str = file.leak();
        let capabilities = if file == "step_lanes.wgsl" { Capabilities::SUBGROUP } else { Capabilities::empty() };
        validate(file, &as_written(file), capabilities);
        translate(file, &as_written(file));
    }
}

/// The translation to GLSL drops these attributes, so OpenGL would look for a field in another place.
#[test]
fn structs_are_padded_with_fields_and_not_with_attributes() {
    for file in files_in("") {
        let text = code(&std::fs::read_to_string(folder().join(&file)).unwrap());
        assert!(!text.contains("@align") && !text.contains("@size"), "{file}");
    }
}

#[test]
fn each_import_is_added_once() {
    let shader = shader("// #import b\n// #import c\nA")
        .replace("b", "// #import a\n// #import c\nB".into())
        .replace("c", "C".into());
    assert_eq!(code(&shader.assemble()), "A B C");
}

#[test]
fn a_choice_of_imports_takes_the_first_unless_another_is_there() {
    let starting_from = |file| {
        let shader = Shader::new(file)
            .replace("common", "// #import one or other\nCOMMON".into())
            .replace("one", "// #import common\nONE".into())
            .replace("other", "// #import common\nOTHER".into());
        code(&shader.assemble())
    };
    assert_eq!(starting_from("common"), "COMMON ONE");
    assert_eq!(starting_from("other"), "OTHER COMMON");
}

#[test]
fn only_marked_constants_are_set() {
    let shader = shader("const A = 1; // #set\nconst B = 2;").set("A", -7).set("B", 8);
    assert_eq!(code(&shader.assemble()), "const A = -7; const B = 2;");
}

#[test]
#[should_panic(expected = "a needs DEPTH set")]
fn an_example_value_is_never_compiled() {
    shader("const DEPTH = 4; // #set").assemble();
}

#[test]
fn marked_loops_are_unrolled() {
    let text = "\
const N = 9; // #set
const M = N + 2;
for (var y = 0; y < M; y += 2) { // #unroll
    for (var x = 1; x < 2; x++) { // #unroll
        if x == y {
            f();
        }
    }
    for (var never = 1; never < N; never++) { // #unroll
        g();
    }
}
for (var kept = 0; kept < N; kept++) {
}";
    let expected = "const N = 1; const M = N + 2; \
        { const y: i32 = 0; { const x: i32 = 1; if x == y { f(); } } } \
        { const y: i32 = 2; { const x: i32 = 1; if x == y { f(); } } } \
        for (var kept = 0; kept < N; kept++) { }";
    assert_eq!(code(&shader(text).set("N", 1).assemble()), expected);
}

#[test]
#[should_panic(expected = "cannot unroll: for")]
fn a_bound_that_is_no_constant_is_refused() {
    shader("for (var i = 0; i < tile.pitch; i++) { // #unroll\n}").assemble();
}

#[test]
#[should_panic(expected = "cannot unroll a `break`")]
fn a_jump_out_of_an_unrolled_loop_is_refused() {
    shader("for (var i = 0; i < 2; i++) { // #unroll\n    break;\n}").assemble();
}

#[test]
#[should_panic(expected = "Window in transfer.wgsl")]
fn a_mirror_with_a_field_of_the_wrong_type_is_noticed() {
    #[repr(C)]
    struct Window {
        left: i32,
        top: u32,
        across: i32,
    }
    assert_mirrors!(Window { left, top, across }, "Window" in "transfer.wgsl");
}
