//! Catagolue's names for objects, such as `xq4_153`, which spell out their cells in strips of five rows.
//!
//! With more than two states, each further part is a layer with one bit of lifelib's number for each cell.

use super::Format;
use crate::file_rule::FileRule;
use crate::lines::Lines;
use crate::{Choices, Notes, Pattern};
use std::collections::BTreeMap;
use teem_core::board::{Cells, Run};
use teem_core::error::{Fault, Result, quoted};

pub(super) const FORMAT: Format = Format {
    name: "apgcode",
    endings: &[],
    signature: None,
    read: |lines, choices, _| read(lines, choices),
    writer: None,
};

/// A code in lower case, and any rule after it. The address of an object's page has both.
fn parts(text: &str) -> (String, Option<&str>) {
    let text = text.trim().rsplit("/object/").next().unwrap_or_default();
    let (code, rule) = text.split_once('/').unwrap_or((text, ""));
    (code.to_ascii_lowercase(), Some(rule.trim_end_matches('/')).filter(|rule| !rule.is_empty()))
}

/// Those that hold no cells count too, so that they can be refused by name.
pub fn is_apgcode(text: &str) -> bool {
    let (code, _) = parts(text);
    let Some((prefix, _)) = code.split_once('_') else { return false };
    let kind = prefix.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_known = if kind == prefix { ["ov", "zz"].contains(&kind) } else { ["xs", "xp", "xq", "yl"].contains(&kind) };
    is_known && !code.contains(|c: char| c.is_whitespace() || c == '.')
}

fn read(lines: &mut Lines<'_>, choices: Choices<'_>) -> Result<Pattern> {
    let allowance = lines.allowance();
    let mut cells = Cells::default();
    let mut rule = FileRule::new(choices);
    rule.has_lifelibs_numbers = true;
    let mut notes = Notes::default();
    let mut name = None;
    lines.for_each(|line, _| {
        match line.trim().split_at_checked(1) {
            Some(("#" | "!", comment)) => notes.take_comment(comment),
            _ if line.trim().is_empty() => {}
            _ if name.is_some() => return Err("there is more after the apgcode: give one code, on one line".into()),
            _ => {
                let (code, named_rule) = parts(line);
                named_rule.map_or(Ok(()), |text| rule.set(text))?;
                cells = decode(&code, &rule).map_err(|cause| format!("the apgcode {} {cause}", quoted(&code)))?;
                allowance.check_bytes(cells.size_in_bytes() as u64)?;
                name = Some(code);
            }
        }
        Ok(())
    })?;
    notes.name = notes.name.or(name);
    Ok(Pattern { cells: cells.into(), rule: rule.named, notes, ..Pattern::default() })
}

fn decode(code: &str, rule: &FileRule<'_>) -> Result<Cells, Fault> {
    const MOST_LAYERS: usize = 10;
    let (prefix, layers) =
        code.split_once('_').filter(|_| code.starts_with('x')).ok_or("names a kind of object, and holds no cells")?;
    let count = layers.split('_').count();
    if count > MOST_LAYERS {
        return Err(format!("has {count} layers, which is more than any rule needs").into());
    } else if count > 1 && rule.written_states() == 2 {
        return Err("has more than two states, and so needs its rule: give that, or the address of its page".into());
    }
    // By row and column.
    let mut numbers = BTreeMap::<(i64, i64), usize>::new();
    for (bit, strips) in layers.split('_').enumerate() {
        decode_layer(strips, |x, y| *numbers.entry((y, x)).or_default() |= 1 << bit)?;
    }
    let population = numbers.len();
    match prefix.strip_prefix("xs") {
        Some(claimed) if count == 1 && claimed != population.to_string() => {
            return Err(format!("has {population} cells, not {claimed}: it is damaged").into());
        }
        _ if layers.is_empty() => return Err("holds no cells".into()),
        _ => {}
    }
    let mut cells = Cells::default();
    for ((y, x), number) in numbers {
        if let state @ 1.. = rule.state(number).map_err(|cause| format!("is not for this rule: {cause}"))? {
            cells.push_state(Run { x, y, length: 1 }, state);
        }
    }
    Ok(cells)
}

fn decode_layer(strips: &str, mut add: impl FnMut(i64, i64)) -> Result<(), Fault> {
    let mut symbols = strips.chars();
    let mut x = 0;
    let mut top = 0;
    while let Some(symbol) = symbols.next() {
        match (symbol, symbol.to_digit(32)) {
            (_, Some(column)) => {
                (0..5).filter(|row| column >> row & 1 == 1).for_each(|row| add(x, top + row));
                x += 1;
            }
            ('w', _) => x += 2,
            ('x', _) => x += 3,
            ('y', _) => {
                x += 4 + i64::from(symbols.next().and_then(|gap| gap.to_digit(36)).ok_or("has no count after a y")?)
            }
            ('z', _) => (x, top) = (0, top + 5),
            _ => return Err(format!("holds {symbol:?}, but should have only letters and digits").into()),
        }
    }
    Ok(())
}
