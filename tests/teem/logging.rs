//! `-v` and `-vv`.

use super::Sandbox;

fn messages(arguments: &str) -> String {
    let output = Sandbox::new().command(arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_run_is_quiet_unless_asked() {
    assert_eq!(messages("run --size 64 -g 1 --engine gpu"), "");
}

#[test]
fn v_tells_what_was_chosen_and_why_before_the_command_or_after_it() {
    for arguments in ["-v run --size 64 -g 1", "run --size 64 -g 1 --verbose"] {
        let said = messages(arguments);
        assert!(said.contains("cpu engine") && said.contains("too few cells"), "{said}");
    }
    let said = messages("run --size 64 -g 1 --engine gpu -v");
    assert!(["gpu engine", "best adapter", "kernel"].iter().all(|words| said.contains(words)), "{said}");
    assert!(said.lines().all(|line| line.starts_with("teem: ")), "{said}");
}

#[test]
fn vv_adds_the_messages_of_wgpu() {
    let said = messages("run --size 64 -g 1 --engine gpu -vv");
    assert!(said.lines().any(|line| line.starts_with("wgpu")), "{said}");
}
