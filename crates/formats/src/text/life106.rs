//! Life 1.06: a line of `x y` for each live cell.

use super::life105::read_with;
use super::scatter::{FURTHEST, position};
use super::writing::{Bands, Header};
use super::{Cost, Format, Keeps, Writer};
use crate::lines::Lines;
use crate::{Choices, Pattern};
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use std::io::{self, Write};
use teem_core::error::Result;
use teem_core::rule::Rule;

pub(super) const FORMAT: Format = Format {
    name: "Life 1.06",
    endings: &["lif", "life"],
    signature: Some("#Life 1.06"),
    read: |lines, choices, _| read(lines, choices),
    writer: Some(Writer {
        write,
        keeps: Keeps::CellsAndRule,
        cost: Cost::EachLiveCell(12),
        aliases: &["life106", "life1.06"],
    }),
};

fn read(lines: &mut Lines<'_>, choices: Choices<'_>) -> Result<Pattern> {
    read_with(lines, choices, |line, _, cells| position(line).and_then(|(x, y)| cells.add(x, y)))
}

fn write(out: &mut dyn Write, header: Header<'_>, bands: Bands<'_>) -> io::Result<()> {
    let Header { rule, bounds, resumption, notes } = header;
    let (x, y) = resumption.map(|(x, y, _)| (x, y)).unwrap_or_default();
    let near =
        |start: BigInt, length: i64| start.to_i64().filter(|start| (-FURTHEST..=FURTHEST - length).contains(start));
    let (left, top) = near(x, bounds.width())
        .zip(near(y, bounds.height()))
        .ok_or_else(|| io::Error::other("the pattern lies too far out for Life 1.06: save it as .rle or .mc"))?;
    writeln!(out, "#Life 1.06")?;
    notes.write_labelled(out, "#D ")?;
    // Many readers accept only lines of cells, so the rule is left out when it is Life.
    if rule.to_string() != Rule::LIFE.to_string() {
        writeln!(out, "#R {rule}")?;
    }
    for band in bands {
        band?
            .positions()
            .try_for_each(|(x, y)| writeln!(out, "{} {}", x - bounds.left + left, y - bounds.top + top))?;
    }
    Ok(())
}
