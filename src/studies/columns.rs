//! The rows of a result, which go to a CSV file or to a program.

use std::fmt;
use std::io::{self, Write};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Field {
    Text(String),
    Whole(u128),
    Real(f64),
    /// A number that the row does not have.
    Missing,
}

impl Field {
    pub fn whole(number: Option<u64>) -> Self {
        number.map_or(Self::Missing, |number| Self::Whole(number.into()))
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Whole(number) => number.fmt(f),
            Self::Real(number) => number.fmt(f),
            Self::Missing => Ok(()),
        }
    }
}

/// Rows with a field for each name. They are made as they are read, since they can be many.
pub(crate) struct Columns<'a> {
    pub names: Vec<String>,
    pub rows: Box<dyn Iterator<Item = io::Result<Vec<Field>>> + 'a>,
}

impl<'a> Columns<'a> {
    pub fn new<'n>(names: impl IntoIterator<Item = &'n str>, rows: impl Iterator<Item = Vec<Field>> + 'a) -> Self {
        Self { names: names.into_iter().map(String::from).collect(), rows: Box::new(rows.map(Ok)) }
    }

    pub fn write_csv(self, out: impl Write) -> io::Result<()> {
        let header = self.names.into_iter().map(Field::Text).collect();
        write_rows(out, std::iter::once(Ok(header)).chain(self.rows))
    }
}

pub(crate) fn write_rows(out: impl Write, rows: impl Iterator<Item = io::Result<Vec<Field>>>) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    for row in rows {
        // The kind of error is kept, so that a caller can tell a reader that has gone away.
        writer.write_record(row?.iter().map(Field::to_string)).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(cause) => cause,
            other => unreachable!("rows have one length: {other:?}"),
        })?;
    }
    writer.flush()
}
