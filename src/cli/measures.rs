//! What a series holds, which `run` and `sweep` share.

use crate::studies::gauge::{Column, Interval};
use teem_core::error::{Error, Result, quoted};

#[derive(Clone, clap::Args)]
#[group(skip)]
pub(super) struct MeasureOptions {
    /// The generations between the rows of a series or the frames of a film; log gives ten in each power of ten [default: 1]
    #[arg(long, value_name = "K|log", allow_negative_numbers = true, help_heading = "Series")]
    pub every: Option<Interval>,
    /// More columns for a .csv series, with commas between them
    #[arg(
        long,
        value_name = "NAMES",
        value_delimiter = ',',
        ignore_case = true,
        requires = "series",
        help_heading = "Series"
    )]
    pub columns: Vec<Column>,
    /// Run a twin that begins with this cell flipped, and add its distance to a .csv series; can be repeated
    #[arg(long, value_name = "X,Y", value_parser = parse_cell, allow_hyphen_values = true, requires = "series", help_heading = "Series")]
    pub flip: Vec<(i64, i64)>,
}

fn parse_cell(text: &str) -> Result<(i64, i64)> {
    let cell = text.split_once(',').and_then(|(x, y)| x.trim().parse().ok().zip(y.trim().parse().ok()));
    cell.ok_or_else(|| Error::invalid(format!("{} is not a cell: write X,Y, as in 0,0 for the middle", quoted(text))))
}
