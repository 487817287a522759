//! Trees against slow and direct readings of what they are made from.

use super::*;
use crate::rule::{Rule, Table, Transition};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

fn table_of(text: &str) -> Result<RuleTable, Flaw> {
    RuleFile::new(text, 1).into_table("Test")
}

/// Every order in which a symmetry lets a line's neighbours stand.
fn forms(symmetry: &str, length: usize) -> Vec<Vec<usize>> {
    let all =
        (0..length.pow(length as u32)).map(|number| (0..length).map(move |at| number / length.pow(at as u32) % length));
    let turned = |by: usize| (0..length).map(|place| (place + by) % length).collect::<Vec<_>>();
    let mirrored = |form: Vec<usize>| (0..length).map(|place| form[(length - place) % length]).collect();
    match symmetry {
        "none" => vec![turned(0)],
        "reflect" => vec![vec![0, 1], vec![1, 0]],
        "reflect_horizontal" => vec![turned(0), mirrored(turned(0))],
        "permute" => all.map(Vec::from_iter).filter(|form| (0..length).all(|place| form.contains(&place))).collect(),
        _ => {
            let steps: usize = symmetry["rotate".len()..][..1].parse().unwrap();
            let turns = (0..steps).map(|step| turned(step * length / steps));
            turns.clone().chain(turns.map(mirrored).filter(|_| symmetry.ends_with("reflect"))).collect()
        }
    }
}

#[test]
fn a_table_gives_the_first_line_that_matches_in_any_form() {
    const VARIABLES: [(&str, &[u8]); 4] =
        [("a", &[2, 0, 1, 3]), ("b", &[0, 1, 2, 3]), ("c", &[3, 1]), ("d", &[0, 2, 3])];
    let random = &mut StdRng::seed_from_u64(1);
    for (neighbourhood, length, symmetries) in [
        ("vonNeumann", 4, &["none", "rotate4", "rotate4reflect", "reflect_horizontal", "permute"][..]),
        ("Moore", 8, &["rotate4", "rotate8reflect", "reflect_horizontal"]),
        ("hexagonal", 6, &["rotate2", "rotate3", "rotate6reflect", "permute"]),
        ("oneDimensional", 2, &["none", "reflect"]),
    ] {
        for symmetry in symmetries {
            let mut text = format!("@TABLE\nn_states:4\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\n");
            VARIABLES
                .iter()
                .for_each(|(name, values)| text += &format!("var {name}={values:?}\n").replace(['[', ']'], ""));
            let line = |_| {
                let entries = ["0", "1", "a", "b", "b", "c", "d"];
                let inputs: Vec<_> = (0..=length).map(|_| *entries.choose(random).unwrap()).collect();
                [&inputs[..], &[*inputs.choose(random).unwrap()]].concat()
            };
            let lines: Vec<Vec<&str>> = (0..6).map(line).collect();
            lines.iter().for_each(|line| text += &(line.join(",") + "\n"));
            let tree = table_of(&text).unwrap().tree;
            let forms = forms(symmetry, length);

            let outcome_of = |line: &Vec<&str>, cells: &[u8]| {
                let is_repeated = |name: &str| line.iter().filter(|entry| **entry == name).count() > 1;
                let mut assignments = vec![Vec::new()];
                for (name, values) in VARIABLES.into_iter().filter(|(name, _)| is_repeated(name)) {
                    let with = |value| assignments.iter().map(move |earlier| [&earlier[..], &[(name, value)]].concat());
                    assignments = values.iter().copied().flat_map(with).collect();
                }
                assignments.iter().find_map(|assignment| {
                    let states_of = |entry: &str| match assignment.iter().find(|(name, _)| *name == entry) {
                        Some(&(_, value)) => vec![value],
                        None => VARIABLES
                            .iter()
                            .find(|known| known.0 == entry)
                            .map_or_else(|| vec![entry.parse().unwrap()], |known| known.1.into()),
                    };
                    let sets: Vec<_> = line.iter().map(|entry| states_of(entry)).collect();
                    let fits =
                        |form: &Vec<usize>| form.iter().zip(&cells[1..]).all(|(at, cell)| sets[1 + at].contains(cell));
                    (sets[0].contains(&cells[0]) && forms.iter().any(fits)).then(|| sets[length + 1][0])
                })
            };
            let mut matched = 0;
            for _ in 0..120 {
                // Half of the neighbourhoods are a line's own, since few others match any.
                let values = VARIABLES.map(|(name, values)| (name, *values.choose(random).unwrap()));
                let value_of = |entry: &&str| {
                    values
                        .iter()
                        .find(|known| known.0 == *entry)
                        .map_or_else(|| entry.parse().unwrap(), |known| known.1)
                };
                let mut cells: Vec<u8> = lines.choose(random).unwrap().iter().map(value_of).collect();
                if random.random() {
                    cells[1..=length].rotate_left(random.random_range(0..length));
                    cells[random.random_range(0..=length)] = random.random_range(0..4);
                }
                let expected = lines.iter().find_map(|line| outcome_of(line, &cells));
                matched += usize::from(expected.is_some());
                let found = tree.next_state(|offset| cells[tree.order.iter().position(|&at| at == offset).unwrap()]);
                assert_eq!(found, expected.unwrap_or(cells[0]), "{cells:?} under\n{text}");
            }
            assert!(matched > 40, "{text}");
        }
    }
}

#[test]
fn the_trees_of_marked_rules_follow_their_definitions() {
    let random = &mut StdRng::seed_from_u64(2);
    for base in ["B3/S23", "B2-a3/S12-i", "B2/S34H"] {
        let block = *base.parse::<Rule>().unwrap().block().unwrap();
        for marks in Marks::ALL {
            let rule: Rule = format!("{base}{marks:?}").parse().unwrap();
            let Transition::States(tree) = rule.transition() else { panic!("{rule} has no tree") };
            for _ in 0..20_000 {
                // A few states at a time, or nearly every cell would be beside a boundary.
                let few = [0, 0, 1, 2, 3]
                    .map(|index| if index == 0 { 0 } else { random.random_range(0..marks.states()) as u8 });
                let cells: [u8; 9] = std::array::from_fn(|_| *few.choose(random).unwrap());
                let centre = cells[4];
                let live =
                    cells.iter().fold(0, |live, state| 2 * live + (marks.live_beside(centre) >> state & 1) as usize);
                let neighbours = (0..9).filter(|place| block.neighbourhood.mask() & 1 << (8 - place) != 0);
                let beside = neighbours.fold(0, |beside, place| beside | 1 << cells[place]);
                let expected = marks.next_state(centre, beside, block.table.get(live & Table::FULL));
                assert_eq!(
                    tree.next_state(|[x, y]| cells[(4 + 3 * y + x) as usize]),
                    expected,
                    "{cells:?} under {rule}"
                );
            }
        }
    }
}

#[test]
fn super_and_investigator_have_their_special_cases() {
    for (marks, centre, beside, lives, next) in [
        (Marks::History, 1, &[6][..], true, 2),
        (Marks::History, 2, &[1, 6], true, 1),
        (Marks::History, 5, &[], false, 4),
        (Marks::Super, 7, &[6], true, 0),
        (Marks::Super, 14, &[1, 6], true, 0),
        (Marks::Super, 11, &[], false, 12),
        (Marks::Super, 0, &[9], true, 9),
        (Marks::Super, 0, &[3, 17], true, 17),
        (Marks::Super, 10, &[7, 11], true, 11),
        (Marks::Super, 0, &[15, 17], true, 13),
        (Marks::Super, 0, &[3, 9], true, 1),
        (Marks::Super, 24, &[14], false, 18),
        (Marks::Investigator, 1, &[16], true, 0),
        (Marks::Investigator, 0, &[9], false, 1),
        (Marks::Investigator, 0, &[15, 4], true, 0),
        (Marks::Investigator, 0, &[15, 1], true, 1),
        (Marks::Investigator, 20, &[], true, 19),
    ] {
        let set = beside.iter().map(|state| 1 << state).sum();
        assert_eq!(marks.next_state(centre, set, lives), next, "{centre} beside {beside:?} under {marks:?}");
    }
}

#[test]
fn flaws_name_their_line_and_cause() {
    const TABLE: &str = "@RULE Test\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n";
    const TREE: &str = "@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=2\n";
    let all_states = Vec::from_iter(0..=255).iter().map(u8::to_string).collect::<Vec<_>>().join(",");
    let wide =
        format!("@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:permute\nvar a={all_states}\nvar b=a\nvar c=a\n");
    for (text, line, cause) in [
        ("@RULE Test\n".into(), 1, "no @TABLE"),
        ("@TABLE\nn_states:257".into(), 2, "2 to 256"),
        ("@TABLE\nn_states:2\n0,0,0,0".into(), 3, "neighborhood:"),
        ("@TABLE\nneighborhood:Margolus".into(), 2, "'Margolus'"),
        ("@TABLE\nneighborhood:hexagonal\nsymmetries:rotate4".into(), 3, "rotate6"),
        (format!("{TABLE}\n0,1,2,0,0"), 7, "6 entries, not 5"),
        (format!("{TABLE}012003"), 6, "no state 3"),
        (format!("{TABLE}0,q,0,0,0,1"), 6, "'q'"),
        (format!("{TABLE}var a={{0,1}}\n0,1,0,0,0,a"), 7, "no input"),
        (format!("{TREE}1 0 2"), 5, "no state 2"),
        (format!("{TREE}1 0 1\n3 0 0"), 6, "depth 2"),
        (format!("{TREE}1 0 1"), 5, "num_nodes is 2"),
        (format!("{wide}a,a,b,b,c,c,0,0,0,1"), 8, "2^18"),
        (format!("{wide}a,a,b,b,1,2,3,4,5,1"), 8, "2^24"),
    ] {
        let flaw = table_of(&text).unwrap_err();
        assert!(flaw.line == line && flaw.cause.contains(cause), "{text}: {flaw:?}");
    }
}

#[test]
fn colours_and_names_are_read_or_borrowed() {
    let mut file =
        RuleFile::new("@TABLE\nn_states:4\nneighborhood:Moore\nsymmetries:none\n@NAMES\n2 old wire\n9 none", 1);
    file.borrow_looks(&RuleFile::new("@COLORS\n0 0 0 200 100 50\n0 9 9 9 grey\nnonsense\n@NAMES\n1 other", 1), false);
    let table = file.into_table("Test").unwrap();
    assert_eq!(table.looks.colours, [[9; 3], [0; 3], [100, 50, 25], [200, 100, 50]].map(Some));
    assert_eq!(table.looks.names, [None, None, Some("old wire".into()), None]);
    assert_eq!(table_of(table.text.as_ref().unwrap()).unwrap(), table);
}
