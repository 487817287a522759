//! Catagolue's names for objects, such as `xq4_153`, which spell out their cells in strips of five rows.

use super::file_rule::FileRule;
use super::lines::Lines;
use super::scatter::Scatter;
use crate::{Notes, Pattern};
use teem_core::error::{Fault, Result, quoted};
use teem_core::rule::Rule;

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

pub(super) fn read(lines: &mut Lines<'_>, chosen: Option<&Rule>) -> Result<Pattern> {
    let mut cells = Scatter::new(lines.allowance());
    let mut rule = FileRule::new(chosen);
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
                decode(&code, &mut cells).map_err(|cause| format!("the apgcode {} {cause}", quoted(&code)))?;
                name = Some(code);
            }
        }
        Ok(())
    })?;
    notes.name = notes.name.or(name);
    Ok(Pattern { cells: cells.into_cells().into(), rule: rule.named, notes, ..Pattern::default() })
}

fn decode(code: &str, cells: &mut Scatter) -> Result<(), Fault> {
    let (prefix, strips) =
        code.split_once('_').filter(|_| code.starts_with('x')).ok_or("names a kind of object, and holds no cells")?;
    let mut symbols = strips.chars();
    let mut x = 0;
    let mut top = 0;
    let mut population = 0u64;
    while let Some(symbol) = symbols.next() {
        match (symbol, symbol.to_digit(32)) {
            (_, Some(column)) => {
                (0..5).filter(|row| column >> row & 1 == 1).try_for_each(|row| cells.add(x, top + row))?;
                x += 1;
                population += u64::from(column.count_ones());
            }
            ('w', _) => x += 2,
            ('x', _) => x += 3,
            ('y', _) => {
                x += 4 + i64::from(symbols.next().and_then(|gap| gap.to_digit(36)).ok_or("has no count after a y")?)
            }
            ('z', _) => (x, top) = (0, top + 5),
            ('_', _) => return Err("has more than two states, and teem reads only two-state codes".into()),
            _ => return Err(format!("holds {symbol:?}, but should have only letters and digits").into()),
        }
    }
    match prefix.strip_prefix("xs") {
        Some(claimed) if claimed != population.to_string() => {
            Err(format!("has {population} cells, not {claimed}: it is damaged").into())
        }
        _ if strips.is_empty() => Err("holds no cells".into()),
        _ => Ok(()),
    }
}
