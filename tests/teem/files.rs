//! Reading pattern files, as people save and paste them.

use super::{Sandbox, assert_refused};
use flate2::write::GzEncoder;
use std::io::Write;
use teem::Pattern;

#[test]
fn the_sample_files_give_their_expected_values() {
    for folder in ["tests/cases", "tests/cases-2"] {
        let sandbox = Sandbox::new();
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
        for file in std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name()) {
            std::fs::copy(folder.join(&file), sandbox.0.path().join(&file)).unwrap();
        }
        sandbox.read("expected.tsv").lines().skip(1).for_each(|line| check_sample(&sandbox, line));
    }
}

fn check_sample(sandbox: &Sandbox, line: &str) {
    let [file, rule, loaded, later, width, height, remark] = line.split('\t').collect::<Vec<_>>()[..] else {
        panic!("{line}")
    };
    // The name must not matter.
    std::fs::rename(sandbox.path(file), sandbox.path("case")).unwrap();
    if rule == "refuse" {
        return assert_refused(&mut sandbox.command("run case -g 1"), 1, &[remark]);
    }
    let info = sandbox.json("info case");
    let side = |index: usize| info["bounds"][index].as_u64().unwrap_or(0).to_string();
    let found = [info["rule"].as_str().unwrap().into(), info["population"].to_string(), side(2), side(3)];
    assert_eq!(found, [rule, loaded, width, height], "{file}");
    assert_eq!(sandbox.json("run case -g 20")["population"].to_string(), later, "{file}");
}

#[test]
fn untidy_text_gives_the_clean_cells() {
    let clean = "x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!";
    let expected = clean.parse::<Pattern>().unwrap().summary().unwrap();
    let long_comment = format!("#C {}\n{clean}", "3o$".repeat(100_000));
    for text in [
        "x = 3, y = 3, rule = B36/S23\rbo$2bo$\r3o!\r",
        "x = 3, y = 3, rule = B36/S23 bo$2bo$3o!",
        "x=3 y=3 rule = B36 / S23,\nbo$2bo$3o!",
        "Boo!\nLook at this:\n\nx = 3, y = 3, rule = HighLife\n.A$2.A$3A!",
        "#r nonsense\nx = 3, y = 3, rule = 23/36\nbo$2bo$3o",
        "```\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o\n```\nand so on",
        &long_comment,
    ] {
        assert_eq!(text.parse::<Pattern>().unwrap().summary().unwrap(), expected, "{text:.80}");
    }
    let sandbox = Sandbox::new();
    sandbox.write("wide.rle", format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(Pattern::open(sandbox.path("wide.rle")).unwrap().summary().unwrap(), expected);
}

#[test]
fn damaged_text_is_refused_with_its_cause() {
    for (text, cause) in [
        ("x = 3, y = 3\nbo$2bo$3", "cut short"),
        ("x = 3, y = 3\n2AC!", "state 3"),
        ("x = three\n3o!", "header"),
        ("#CXRLE Pos=1,two\nx = 3, y = 1\n3o!", "Pos=1,two"),
        ("#r nonsense\n3o!", "nonsense"),
        ("x = 1, y = 1\n999999999999o!", "count"),
        ("Dear reader,\nthis is a letter.", "line 1"),
        ("!Name: typo\n.O.\n..0\nOOO", "line 3: '0'"),
        ("#Life 1.05\n#P 1\n**", "line 2"),
        ("#Life 1.06\n0 0\n1 one", "line 3"),
        ("xs5_33", "4 cells, not 5"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "no cells"),
        ("x = 1, y = 1, rule = LifeHistory\nAG!", "state 7"),
        ("x = 1, y = 1, rule = R501,C0,M1,S34..58,B34..45,NM\no!", "500"),
        ("x = 1, y = 1, rule = W111\no!", "even"),
        ("x = 1, y = 1, rule = WireWord\nC!", "WireWorld"),
        ("x = 1, y = 1, rule = B4/S345L\no!", "triangular"),
        ("x = 1, y = 1, rule = JvN29\nC!", "JvN"),
        ("x = 3, y = 1\nodo!", "'d'"),
        ("[[0 1 ... 1 0]\n [1 1 ... 0 0]]", "..."),
        ("#MCell 4.20\n#GAME Weighted Life\n#RULE NW1,NN1\n#L A", "Weighted Life"),
        ("[M2]\n#R Unheard-Of\n1 1 0 0 0", "Unheard-Of"),
        ("@RULE Mine\n@TABLE", "rule table"),
        ("PK\x03\x04", "zip"),
        ("-- A gun\nlocal g = golly()\ng.putcells(g.parse('3o!'))", "script"),
        ("import golly as g\n", "script"),
    ] {
        let message = text.parse::<Pattern>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn skipped_text_that_may_have_mattered_brings_a_warning() {
    let sandbox = Sandbox::new();
    for (text, warning) in [
        ("NaN,1,1,0\n1,0,0,1\n0,1,1,1", "line 1, which was not read"),
        ("#C rule = B36/S23\nbo$2bo$3o!", "B36/S23"),
        ("x = 3, y = 1\n3o!\nx = 2, y = 2\n2o$2o!", "another pattern on line 3"),
        ("Board 1\n1,0,0,1\n0,1,1,1", ""),
    ] {
        sandbox.write("case", text);
        let output = sandbox.command("info case").output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.success() && said.contains(warning) && said.is_empty() == warning.is_empty(),
            "{text}: {said}"
        );
    }
}

#[test]
fn names_and_comments_survive_saving() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rle", "#N Größe!\n#O Somebody\n#C x = 9, y = 9\n#C   3o$!\nx = 3, y = 1\n3o!");
    sandbox.text("run a.rle --size 9 -g 1 -o b.rle");
    let expected = "#CXRLE Pos=0,-1 Gen=1\n#N Größe!\n#O Somebody\n#C x = 9, y = 9\n#C   3o$!\nx = 1, y = 3, rule = B3/S23:T9,9\no$o$o!\n";
    assert_eq!(sandbox.read("b.rle"), expected);
    assert_eq!(sandbox.json("info b.rle")["name"], "Größe!");
}

#[test]
fn every_format_survives_the_ways_that_people_save_it() {
    let cells = |text: &str| {
        text.parse::<Pattern>().map(|pattern| pattern.summary().unwrap()).map_err(|error| error.to_string())
    };
    for clean in [
        "#N Glider\nx = 3, y = 3, rule = 23/3/3\n.A$2.B$3A!",
        "!Name: Glider\n.O\n..O\nOOO",
        "#Life 1.05\n#R 23/36\n#P -1 -1\n.*\n..*\n***",
        "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1",
        "[M2] (golly 3.3)\n#R B36/S23\n.*$..*$***$\n4 0 0 0 1",
        "#MCell 4.20\n#GAME Generations\n#RULE 23/3/3\n#L .A$..B$\n#L 3A",
        "xq4_153",
        "x = 3, y = 3, rule = R2,C0,S3,B3\nbo$2bo$3o!",
        ".#.\n..#\n###",
        "0 1 0\n0 0 1\n1 1 1",
    ] {
        let expected = cells(clean).unwrap();
        assert_eq!(expected.population, 5u8.into(), "{clean}");
        for untidy in [
            format!("\u{feff}{clean}"),
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r") + "\r",
            format!("\n\n  {}\t\n\n", clean.replace('\n', " \n  ")),
            clean.replace(' ', "\u{a0}"),
            format!("Here is my ship:\n\n```\n{clean}\n```\nWhat do you think?"),
        ] {
            assert_eq!(cells(&untidy).as_ref(), Ok(&expected), "{untidy:?}");
        }
    }
}

#[test]
fn a_chosen_rule_takes_the_cells_of_a_foreign_two_state_file() {
    let sandbox = Sandbox::new();
    sandbox.write("bugs.rle", "x = 3, y = 1, rule = B4/S345L\n3o!");
    sandbox.write("wires.rle", "x = 3, y = 1, rule = WireWorld\nABC!");
    assert_refused(&mut sandbox.command("run bugs.rle -g 1"), 1, &["bugs.rle", "triangular", "--rule"]);
    assert_eq!(sandbox.json("run bugs.rle -g 1 --rule Life")["bounds"], serde_json::json!([1, -1, 1, 3]));
    assert_refused(&mut sandbox.command("run wires.rle -g 1 --rule Life"), 1, &["wires.rle", "states"]);
}

#[test]
fn apgcodes_work_as_arguments() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("run xp15_4r4z4r4 --until-stable -g 99")["outcome"]["period"], 15);
    assert_eq!(sandbox.json("info https://catagolue.hatsya.com/object/xs4_33/b36s23")["rule"], "B36/S23");
}

#[cfg(unix)]
#[test]
fn small_files_with_absurd_claims_stay_within_500_megabytes() {
    let sandbox = Sandbox::new();
    let endless = |start: &str, again: &str| {
        let gzip = |text: &str| {
            let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
            encoder.write_all(text.as_bytes()).unwrap();
            encoder.finish().unwrap()
        };
        [gzip(start), gzip(&again.repeat(1 << 20)).repeat(2000)].concat()
    };
    for (contents, cause) in [
        ("x = 1, y = 1\n900000000000o!".into(), "--memory"),
        (format!("x = 1, y = 1\n{}", "99999999o$".repeat(1000)).into(), "--memory"),
        ("[M2]\n*$\n4 1 1 1 1\n5 3 3 3 3".into(), "node 3"),
        (endless("x = 1, y = 1\n", " "), "gzip"),
        (endless("#Life 1.06\n#D ", "a"), "gzip"),
    ] {
        sandbox.write("case", contents);
        let mut command = std::process::Command::new("sh");
        command.args(["-c", "ulimit -d 500000; exec \"$0\" info case", env!("CARGO_BIN_EXE_teem")]);
        assert_refused(command.current_dir(&sandbox.0), 1, &[cause]);
    }
    sandbox.write("case", "x = 99999999999999999999999, y = 99999999999\no!");
    assert_eq!(sandbox.json("info case")["population"], 1);
}
