use super::*;
use crate::Choices;

fn read_bytes(bytes: &[u8]) -> Result<Pattern> {
    Pattern::read(bytes, Path::new("a.teem"), Choices::default())
}

/// A file whose checksums are right, whatever its cells.
fn sealed(rule: &str, cells: &[u32]) -> Vec<u8> {
    let header = Header::new(&rule.parse().unwrap(), &7u8.into(), None, None, &Notes::default());
    let mut file = Vec::new();
    write(&mut file, &header, |out| cells.iter().try_for_each(|number| out.write_all(&number.to_le_bytes()))).unwrap();
    file
}

fn leaf(rows: &[u32]) -> Vec<u32> {
    [1].into_iter().chain(rows.iter().copied()).chain([0; 32]).take(33).collect()
}

#[test]
fn any_changed_bit_and_any_cut_is_refused() {
    let plane = [leaf(&[2, 4, 7]), vec![2, 0, 0, 0, 1, 0]].concat();
    for file in [sealed("B3/S23:T5,3", &[2, 0, 4, 0, 7, 0]), sealed("B3/S23", &plane)] {
        let summary = read_bytes(&file).unwrap().summary().unwrap();
        assert_eq!((summary.generation, summary.population), (7u8.into(), 5u8.into()));
        for place in 0..file.len() {
            let mut changed = file.clone();
            changed[place] ^= 1 << (place % 8);
            for bytes in [&changed[..], &file[..place], &[&file[..], &[0]].concat()] {
                let message = read_bytes(bytes).unwrap_err().to_string();
                assert!(message.contains("a.teem") && (place < 5 || message.contains("checkpoint")), "{message}");
            }
        }
    }
}

#[test]
fn blocks_cannot_change_places() {
    let mut cells = vec![0; 1 << 20];
    cells[400_000] = 1;
    let file = sealed("B3/S23:T4096,8192", &cells);
    assert!(read_bytes(&file).is_ok());
    let after = |start: usize| start + 8 + u32::from_le_bytes(file[start..][..4].try_into().unwrap()) as usize;
    let second = after(12);
    let third = after(after(12));
    let fourth = after(after(after(12)));
    let swapped = [&file[..second], &file[third..fourth], &file[second..third], &file[fourth..]].concat();
    assert!(read_bytes(&swapped).unwrap_err().to_string().contains("checksum"));
}

#[test]
fn impossible_cells_are_refused_although_their_checksums_are_right() {
    let after_a_leaf = |rest: &[u32]| [&leaf(&[1, 0, 0, 1]), rest].concat();
    for (rule, cells, cause) in [
        ("B3/S23:T1073741824,1073741824", vec![1], "ends before"),
        ("B3/S23:T1,1", vec![1, 0, 0], "more after"),
        ("/2/3:T1,1", vec![0, 0, 1, 0], "state"),
        ("/2/4:T1,1", vec![1, 0, 1, 0, 1, 0], "state"),
        ("B3/S23", vec![3, 0], "malformed"),
        ("B3/S23", vec![2, 0, 0, 0, 0, 0], "malformed"),
        ("B3/S23", after_a_leaf(&[2, 2, 0, 0, 0, 0]), "malformed"),
        ("B3/S23", after_a_leaf(&[2, 1, 0, 0, 0, 2, 1, 2, 0, 0, 0]), "malformed"),
        ("B3/S23", after_a_leaf(&[0]), "leaf"),
        ("B3/S23:T0,4", after_a_leaf(&[2, 0, 0, 0, 1, 0]), "outside"),
    ] {
        let message = read_bytes(&sealed(rule, &cells)).unwrap_err().to_string();
        assert!(message.contains("damaged") && message.contains(cause), "{rule}: {message}");
    }
}

#[test]
fn a_file_that_is_overwritten_after_its_check_is_not_loaded() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, sealed("B3/S23:T5,1", &[1, 0])).unwrap();
    let pattern = Pattern::open(&file).unwrap();
    std::fs::write(&file, sealed("B3/S23:T5,1", &[2, 0])).unwrap();
    let error = pattern.stored.unwrap().for_each_band(&mut |_| Ok(())).unwrap_err();
    assert!(error.to_string().contains("has changed"), "{error}");
}
