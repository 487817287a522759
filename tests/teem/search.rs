//! `teem search`, and `--soup`.

use super::{Picture, Sandbox, assert_refused};
use serde_json::{Value, json};

const STORED: &str = include_str!("../searches/v1.json");

/// The keys of a record that do not depend on how it was made.
fn results(record: &Value) -> [Value; 8] {
    ["rule", "symmetry", "root", "soups", "objects", "indices", "census", "longest_lived"]
        .map(|key| record[key].clone())
}

#[test]
fn every_output_holds_the_same_census() {
    let sandbox = Sandbox::new();
    let record = sandbox.json("search --root teem_ --soups 100 -o a.csv -o a.txt -o a.png");
    assert_eq!(serde_json::from_str::<Value>(&sandbox.read("a.csv.json")).unwrap(), record);
    assert_eq!(results(&record), results(&serde_json::from_str(STORED).unwrap()));
    assert_eq!(
        [&record["engine"], &record["soups"], &record["census"][0]["name"]],
        [&json!("cpu"), &json!(100), &json!("blinker")]
    );

    let [csv, haul] = ["a.csv", "a.txt"].map(|name| sandbox.read(name));
    assert!(csv.starts_with("apgcode,name,count,samples\n"));
    let heading = "@MD5 9980680efa6b6a80361e6147f6a368d2\n@ROOT teem_\n@RULE b3s23\n@SYMMETRY C1\n@NUM_SOUPS 100\n";
    assert!(haul.contains(&format!("{heading}@NUM_OBJECTS {}\n\n@CENSUS TABLE\nxp2_7 ", record["objects"])), "{haul}");
    for find in record["census"].as_array().unwrap() {
        let [apgcode, name] = ["apgcode", "name"].map(|key| find[key].as_str().unwrap_or_default());
        let samples: Vec<_> = find["samples"].as_array().unwrap().iter().map(Value::to_string).collect();
        let samples = samples.join(" ");
        assert!(csv.contains(&format!("\n{apgcode},{name},{},{samples}\n", find["count"])), "{find}");
        assert!(
            haul.contains(&format!("\n{apgcode} {}\n", find["count"]))
                && haul.contains(&format!("\n{apgcode} {samples}\n"))
        );
    }
    assert!(Picture::open(&sandbox.path("a.png")).bright_pixels() > 10_000);
}

#[test]
fn a_sample_opens_as_the_soup_that_made_the_object() {
    let sandbox = Sandbox::new();
    let record = sandbox.json("search --rule tlife --symmetry d4_+2 --root a_ --soups 30");
    let rarest = record["census"].as_array().unwrap().last().unwrap();
    let soup = format!("{}{}", record["root"].as_str().unwrap(), rarest["samples"][0]);
    let run = sandbox.json(&format!("run --rule tlife --soup {soup} --symmetry D4_+2 -g 1e6 --census"));
    assert!(run["census"].as_array().unwrap().iter().any(|find| find["apgcode"] == rarest["apgcode"]), "{soup}");
    assert_ne!(sandbox.json("search --soups 0")["root"], sandbox.json("search --soups 0")["root"]);
    assert_eq!(sandbox.json("run --soup teem_0 -g 0")["bounds"], json!([0, 0, 16, 16]));
}

#[test]
fn shards_merge_and_a_stored_search_goes_on() {
    let sandbox = Sandbox::new();
    let whole = results(&sandbox.json("search --root teem_ --soups 250"));
    sandbox.text("search --root teem_ --soups 250 --shard 1/2 -o odd.txt");
    sandbox.text("search --root teem_ --soups 250 --shard 2/2 -o even.json");
    assert_eq!(results(&sandbox.json("search --merge even.json odd.txt -o even.json")), whole);
    assert_refused(&mut sandbox.command("search --merge even.json odd.txt"), 1, &["odd.txt", "soup 0", "twice"]);

    // As Windows would save it.
    sandbox.write("old.json", format!("\u{feff}{}", STORED.replace('\n', "\r\n")));
    assert_refused(&mut sandbox.command("search --merge old.json -o even.json"), 1, &["even.json holds soups"]);
    assert_eq!(results(&sandbox.json("search --soups 250 -o old.json")), whole);
}

#[test]
fn what_cannot_be_searched_is_refused_and_no_file_is_lost() {
    let sandbox = Sandbox::new();
    sandbox.write("old.json", STORED);
    sandbox.write("other.json", r#"{"rule": "B3/S23"}"#);
    sandbox.write("cut.json", &STORED[..200]);
    sandbox.write("edited.json", STORED.replacen(r#""count":"#, r#""count":1"#, 2));
    sandbox.write("later.json", STORED.replace(r#""version":1"#, r#""version":2"#));
    for (arguments, status, words) in [
        ("--soups 9 --rule 345/2/4", 2, "two-state"),
        ("--soups 9 --rule LifeHistory", 2, "two-state"),
        ("--soups 9 --rule B3/S23:T9,9", 2, "on the plane"),
        ("--soups 9 --symmetry C3", 2, "D4_+1"),
        ("--soups 9 --engine hashlife", 2, "--engine"),
        ("--soups 9 --shard 1/2", 2, "give a root"),
        ("--soups 1e30", 2, "2^53"),
        ("--soups -1", 2, "--soups"),
        ("--root a", 2, "--soups"),
        ("--soups 9 -o a.rle", 2, ".json, .csv, .txt or .png"),
        ("--soups 9 -o no/a.csv", 1, "folder does not exist"),
        ("--soups 9 -o old.json", 1, "already has 100 soups"),
        ("--soups 200 -o old.json --root b", 1, "its root is"),
        ("--soups 200 -o a.json -o old.json --rule tlife", 1, "its rule is B3/S23"),
        ("--soups 200 -o old.json --first 1", 1, "other soups"),
        ("--soups 9 -o other.json", 1, "not the record of a search"),
        ("--merge cut.json", 1, "EOF"),
        ("--merge edited.json", 1, "add up"),
        ("--merge later.json", 1, "later teem"),
        ("--merge old.json missing.csv", 1, "missing.csv.json"),
    ] {
        assert_refused(&mut sandbox.command(&format!("search {arguments}")), status, &[words]);
    }
    assert_refused(&mut sandbox.command("run glider --soup a -g 1"), 2, &["--soup"]);
    assert_eq!(sandbox.read("old.json"), STORED);
    assert!(!sandbox.path("a.json").exists());
}

#[test]
fn exploding_soups_are_named_and_kept() {
    let census = &Sandbox::new().json("search --rule B2/S --root a --soups 2")["census"];
    assert_eq!(
        *census,
        json!([{"apgcode": "zz_EXPLOSIVE", "name": "explosive growth", "count": 2, "samples": [0, 1]}])
    );
}

#[cfg(unix)]
#[test]
fn it_goes_on_after_ctrl_c_and_after_a_kill() {
    use super::checkpoints::{signal, wait_until};
    let sandbox = Sandbox::new();
    let stored = || serde_json::from_str::<Value>(&std::fs::read_to_string(sandbox.path("a.json")).ok()?).ok();
    let soups = || stored().and_then(|record| record["soups"].as_u64()).unwrap_or(0);
    for (name, status) in [("KILL", None), ("INT", Some(130))] {
        let before = soups();
        let mut command = sandbox.command("search --rule B3/S1 --soups 1e12 --threads 1 -o a.json");
        let mut child =
            command.stdout(std::process::Stdio::null()).stderr(std::process::Stdio::null()).spawn().unwrap();
        wait_until(&mut child, || soups() > before);
        signal(&child, name);
        assert_eq!(child.wait().unwrap().code(), status);
    }
    let command = format!("search --rule B3/S1 --soups {}", soups() + 10);
    let resumed = sandbox.json(&format!("{command} -o a.json"));
    assert_eq!(
        results(&resumed),
        results(&sandbox.json(&format!("{command} --root {}", resumed["root"].as_str().unwrap())))
    );
}

/// The folder is a small mount that only this test's processes see.
#[cfg(target_os = "linux")]
#[test]
fn it_goes_on_after_a_full_disk() {
    let sandbox = Sandbox::new();
    sandbox.write("old.json", STORED);
    let script = "mkdir small && mount -t tmpfs -o size=64k tmpfs small && cp old.json small/a.json \
        && ! cat /dev/zero 2>/dev/null >small/ballast && ! \"$0\" \"$@\" && rm small/ballast && \"$0\" \"$@\" --json";
    let mut command = std::process::Command::new("unshare");
    command.args(["--map-root-user", "--mount", "sh", "-c", script, env!("CARGO_BIN_EXE_teem")]);
    let output =
        command.args(["search", "--soups", "150", "-o", "small/a.json"]).current_dir(&sandbox.0).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("No space left"), "{output:?}");
    let resumed = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(results(&resumed), results(&sandbox.json("search --root teem_ --soups 150")));
}
