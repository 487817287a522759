//! Boards as NumPy arrays.

use super::Sandbox;

fn array(sandbox: &Sandbox, name: &str) -> (Vec<u64>, Vec<u8>) {
    let file = npyz::NpyFile::new(std::fs::File::open(sandbox.path(name)).unwrap()).unwrap();
    (file.shape().into(), file.into_vec().unwrap())
}

#[test]
fn a_file_as_large_as_the_board_keeps_its_place() {
    let sandbox = Sandbox::new();
    let mut expected = [0; 256];
    expected[2 * 16 + 1] = 1;
    let drawn = |dead: &str, alive: &str| {
        let row = |row: &[u8]| row.iter().map(|&cell| if cell == 1 { alive } else { dead }).collect::<String>() + "\n";
        expected.chunks(16).map(row).collect::<String>()
    };
    for text in ["x = 16, y = 16\n2$bo!".into(), drawn(".", "O"), drawn("0 ", "1 ")] {
        sandbox.write("pattern", &text);
        sandbox.text("run pattern --size 16 -g 0 -o a.npy");
        assert_eq!(array(&sandbox, "a.npy").1, expected, "{text}");
    }
}

#[test]
fn a_stack_has_the_boards_of_its_generations() {
    let sandbox = Sandbox::new();
    let run = "run --size 70x9 --seed 1 --rule 345/2/4";
    let board = |generation: u8| {
        sandbox.text(&format!("{run} -g {generation} -o a.npy"));
        array(&sandbox, "a.npy").1
    };
    let expected = (vec![4, 9, 70], [0, 4, 8, 10].map(board).concat());
    sandbox.text(&format!("{run} -g 10 --every 4 -o frames.npy"));
    assert_eq!(array(&sandbox, "frames.npy"), expected);
    sandbox.text(&format!("{run} -g 10 --every 4 --series s.csv -o last.npy --stack all.npy"));
    assert_eq!((array(&sandbox, "all.npy"), array(&sandbox, "last.npy").0), (expected, vec![9, 70]));
}

#[test]
fn under_b0_an_array_comes_with_a_warning_or_holds_the_true_states() {
    let sandbox = Sandbox::new();
    for (option, state) in [("", 0), ("--true-states", 1)] {
        let run = format!("run --size 5 --density 0 --rule B03/S23 -g 1 -o a.npy {option}");
        let output = sandbox.command(&run).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr).contains("--true-states"), option.is_empty());
        assert_eq!(array(&sandbox, "a.npy").1, [state; 25]);
    }
}

#[test]
fn a_stack_may_not_overwrite_a_board() {
    let sandbox = Sandbox::new();
    sandbox.text("run glider --size 8 -g 0 -o board.npy");
    for run in ["board.npy --stack board.npy", "board.npy --every 1 -o board.npy", "--size 8 -o b.npy --stack b.npy"] {
        super::assert_refused(&mut sandbox.command(&format!("run -g 2 {run}")), 2, &["would overwrite"]);
    }
    assert_eq!(sandbox.json("info board.npy")["population"], 5);
}

#[test]
fn any_byte_but_zero_is_true() {
    let sandbox = Sandbox::new();
    let header = "{'descr': '|b1', 'fortran_order': False, 'shape': (1, 4), }\n";
    sandbox.write(
        "a.npy",
        [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes(), &[0, 1, 255, 2]].concat(),
    );
    assert_eq!(sandbox.json("info a.npy")["population"], 3);
}
