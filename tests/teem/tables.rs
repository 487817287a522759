//! Finding, running and keeping rule tables.

use super::{Picture, Sandbox, assert_refused, board_of};
use std::io::Write;

const PATTERN: &str = "x = 1, y = 1, rule = Drip\no!";

/// A table under which a cell moves a step to the south, or to the north.
fn drip(southwards: bool) -> String {
    let birth = if southwards { "0,1,0,0,0,1" } else { "0,0,0,1,0,1" };
    format!("@RULE Drip\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n{birth}\n1,0,0,0,0,0\n")
}

#[test]
fn the_nearest_table_of_a_name_is_the_one_that_runs() {
    let sandbox = Sandbox::new();
    let row = |arguments: &str| sandbox.json(&format!("run in/a.rle -g 3 {arguments}"))["bounds"][1].clone();
    for folder in ["in", "named", "data/teem/rules"] {
        std::fs::create_dir_all(sandbox.path(folder)).unwrap();
    }
    sandbox.write("in/a.rle", PATTERN);
    assert_refused(&mut sandbox.command("run in/a.rle -g 3"), 1, &["Drip"]);
    sandbox.write("data/teem/rules/Drip.rule", drip(true));
    assert_eq!(row(""), 3);
    sandbox.write("named/Drip.rule", drip(false));
    assert_eq!(row("--rules named"), -3);
    sandbox.write("in/Drip.rule", drip(true));
    assert_eq!(row("--rules named"), 3);
    assert_eq!(row("--rule named/Drip.rule"), -3);
    sandbox.write("in/a.rle", format!("{PATTERN}\n\n{}", drip(false)));
    assert_eq!(row(""), -3);
}

#[test]
fn checkpoints_and_rle_carry_their_table() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rle", PATTERN);
    sandbox.write("Drip.rule", drip(true));
    let expected = sandbox.json("run a.rle -g 5");
    sandbox.text("run a.rle -g 2 -o b.rle -o b.teem --checkpoint c.teem");
    sandbox.write("Drip.rule", drip(false));
    for file in ["b.rle", "b.teem", "c.teem"] {
        assert_eq!(board_of(&sandbox.json(&format!("run {file} -g 3"))), board_of(&expected), "{file}");
    }
    assert_refused(&mut sandbox.command("run a.rle -g 5 --checkpoint c.teem --resume"), 1, &["table"]);
}

#[test]
fn a_zip_opens_its_pattern_with_its_rules() {
    let sandbox = Sandbox::new();
    let archive = |files: &[(&str, &str)]| {
        let mut zip = zip::ZipWriter::new(std::fs::File::create(sandbox.path("a.zip")).unwrap());
        for (name, text) in files {
            zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        zip.finish().unwrap();
    };
    archive(&[("ReadMe.txt", "Hello"), ("Drip.rule", &drip(true)), ("a.rle", PATTERN), ("__MACOSX/._a.rle", "?")]);
    assert_eq!(sandbox.json("run a.zip -g 3")["bounds"][1], 3);
    archive(&[("one.rle", "3o!"), ("two.rle", "3o!")]);
    assert_refused(&mut sandbox.command("info a.zip"), 1, &["one.rle", "two.rle"]);
}

#[test]
fn a_flaw_is_named_with_its_file_and_line() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rle", PATTERN);
    for (good, bad, line) in
        [("n_states:2", "n_states:999", 3), ("none", "rotate5", 5), ("1,0,0,0,0,0", "1,0,z,0,0,0", 7)]
    {
        sandbox.write("Drip.rule", drip(true).replace(good, bad));
        assert_refused(&mut sandbox.command("info a.rle"), 1, &[&format!("Drip.rule, line {line}")]);
    }
}

#[test]
fn a_table_that_fills_empty_space_needs_edges() {
    let sandbox = Sandbox::new();
    sandbox.write("Flash.rule", drip(true).replace("0,1,0,0,0,1", "0,0,0,0,0,1\n1,1,1,1,1,0"));
    let empty = "run --rule Flash.rule --size 5 --density 0 -g 99 --until-stable";
    let outcome = sandbox.json(empty)["outcome"].clone();
    assert_eq!((outcome["kind"].as_str(), outcome["period"].as_u64()), (Some("cycle"), Some(2)));
    assert_refused(&mut sandbox.command(&format!("{empty} --edges infinite")), 2, &["empty space"]);
}

#[test]
fn wireworld_needs_no_file() {
    let sandbox = Sandbox::new();
    sandbox.take_sample("wireworld.rle");
    sandbox.text("run wireworld.rle -g 20 -o late.npy");
    let states: Vec<u8> =
        npyz::NpyFile::new(std::fs::File::open(sandbox.path("late.npy")).unwrap()).unwrap().into_vec().unwrap();
    assert_eq!([1, 2].map(|wanted| states.iter().filter(|&&state| state == wanted).count()), [3, 4]);
}

#[test]
fn pictures_and_films_have_the_colours_of_the_table() {
    let sandbox = Sandbox::new();
    ["Lichen.rule", "table-beside.rle"].into_iter().for_each(|name| sandbox.take_sample(name));
    sandbox.text("run table-beside.rle --size 64 -g 20 -o a.png -o a.gif");
    let picture = Picture::open(&sandbox.path("a.png"));
    let mut film = gif::Decoder::new(std::fs::File::open(sandbox.path("a.gif")).unwrap()).unwrap();
    let swatches = film.read_next_frame().unwrap().unwrap().palette.clone().unwrap();
    for colour in [[120, 220, 90], [40, 140, 160], [110, 90, 70]] {
        assert!(picture.pixels.contains(&colour) && swatches.as_chunks().0.contains(&colour), "{colour:?}");
    }
    assert_eq!(picture.colours(), 4);
}

#[test]
fn a_table_can_come_above_its_pattern_or_in_a_file_of_any_name() {
    const TABLE: &str = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n";
    const CELLS: &str = "#CXRLE Pos=5,7\nx = 3, y = 1, rule = Fade\nA.B!\n";
    let sandbox = Sandbox::new();
    let run = |post: String| {
        sandbox.write("post.txt", post);
        sandbox.text("run post.txt -g 1 -o - --format mc")
    };
    let expected = run(format!("{CELLS}{TABLE}"));
    assert_eq!(run(format!("{TABLE}\n{CELLS}")), expected);
    assert_eq!(run(format!("My rule:\n[code]{TABLE}[/code]\nAnd a pattern:\n[code]\n{CELLS}[/code]")), expected);
    assert_eq!(run(format!("{TABLE}\nHere is a pattern:\n{CELLS}")), expected);
    assert_eq!(run(CELLS.replace(" rule", "\nrule") + TABLE), expected);

    sandbox.write("Fade.txt", TABLE);
    assert_eq!(sandbox.json("run --rule Fade.txt --size 8 -g 1")["rule"], "Fade:T8,8");
    sandbox.write("seeds.rle", "3o!");
    assert_refused(&mut sandbox.command("run --rule seeds.rle --size 8 -g 1"), 2, &["seeds.rle"]);
}
