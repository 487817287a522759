//! The files that a search writes. One of them is always its record, from which it can go on.

use super::growth::md5_text;
use super::haul::Find;
use super::record::Record;
use crate::simulation::{Framing, Setup};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use teem_core::error::{Error, Result};
use teem_core::numbers::{counted, grouped};
use teem_core::platform::files::{check_writable, write_file};
use teem_pictures::Palette;
use teem_pictures::sheet::{Sheet, Tile};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Record,
    Csv,
    HaulText,
    Sheet,
}

impl Kind {
    fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "json" => Some(Self::Record),
            "csv" => Some(Self::Csv),
            "txt" => Some(Self::HaulText),
            "png" => Some(Self::Sheet),
            _ => None,
        }
    }
}

/// The record comes first.
#[derive(Default)]
pub(crate) struct Outputs(Vec<(PathBuf, Kind)>);

impl Outputs {
    /// Fails now, before a long search, if a file cannot be written.
    pub fn new(paths: &[PathBuf]) -> Result<Self> {
        let with_its_kind = |path: &PathBuf| {
            let refusal =
                || Error::invalid(format!("a search writes .json, .csv, .txt or .png, not {}", path.display()));
            Ok((path.clone(), Kind::of(path).ok_or_else(refusal)?))
        };
        let mut files = paths.iter().map(with_its_kind).collect::<Result<Vec<_>>>()?;
        files.iter().try_for_each(|(path, _)| check_writable(path))?;
        files.sort_by_key(|&(_, kind)| kind != Kind::Record);
        if let Some((first, kind)) = files.first()
            && *kind != Kind::Record
        {
            files.insert(0, (record_beside(first), Kind::Record));
            check_writable(&files[0].0)?;
        }
        Ok(Self(files))
    }

    pub fn record(&self) -> Option<&Path> {
        self.0.first().map(|(path, _)| path.as_path())
    }

    /// What each of its JSON files holds now, if anything.
    pub(super) fn old_records(&self) -> impl Iterator<Item = Result<Option<(&Path, Record)>>> {
        let paths = self.0.iter().filter(|&&(_, kind)| kind == Kind::Record).map(|(path, _)| path.as_path());
        paths.map(|path| Ok(Record::open(path)?.map(|record| (path, record))))
    }

    pub(super) fn write_record(&self, record: &Record) -> Result<()> {
        self.0.iter().take(1).try_for_each(|(path, kind)| write(record, path, *kind))
    }

    pub(super) fn write_the_others(&self, record: &Record) -> Result<()> {
        self.0.iter().skip(1).try_for_each(|(path, kind)| write(record, path, *kind))
    }
}

/// The record that goes with a file that a search has written.
pub(super) fn record_beside(path: &Path) -> PathBuf {
    match Kind::of(path) {
        Some(Kind::Csv | Kind::HaulText | Kind::Sheet) => path.with_added_extension("json"),
        _ => path.into(),
    }
}

fn write(record: &Record, path: &Path, kind: Kind) -> Result<()> {
    match kind {
        Kind::Record => write_file(path, |out| writeln!(out, "{}", record.to_json())),
        Kind::Csv => write_file(path, |out| write_csv(record, out)),
        Kind::HaulText => write_file(path, |out| write_haul_text(record, out)),
        Kind::Sheet => sheet(record)?.save(path),
    }
}

fn samples_text(find: &Find) -> String {
    find.samples.iter().map(u64::to_string).collect::<Vec<_>>().join(" ")
}

fn write_csv(record: &Record, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(["apgcode", "name", "count", "samples"])?;
    for (apgcode, find) in record.haul.commonest_first() {
        let name = Record::name_of(apgcode).unwrap_or_default();
        writer.write_record([apgcode, name, &find.count.to_string(), &samples_text(find)])?;
    }
    writer.flush()
}

/// As apgsearch logs a haul that it does not upload.
fn write_haul_text(record: &Record, out: &mut dyn Write) -> io::Result<()> {
    let soups = &record.soups;
    let rule = soups.rule.to_string();
    let rule = if rule.starts_with("MAP") { rule } else { rule.replace('/', "").to_lowercase() };
    let finds = record.haul.commonest_first();
    // Here would stand the key for an upload.
    writeln!(out, "testing")?;
    writeln!(out, "@VERSION teem-{}", env!("CARGO_PKG_VERSION"))?;
    writeln!(out, "@MD5 {}", md5_text(&soups.root))?;
    writeln!(out, "@ROOT {}", soups.root)?;
    writeln!(out, "@RULE {rule}")?;
    writeln!(out, "@SYMMETRY {}", soups.symmetry)?;
    writeln!(out, "@NUM_SOUPS {}", record.count())?;
    writeln!(out, "@NUM_OBJECTS {}", record.haul.objects())?;
    writeln!(out, "\n@CENSUS TABLE")?;
    finds.iter().try_for_each(|(apgcode, find)| writeln!(out, "{apgcode} {}", find.count))?;
    writeln!(out, "\n@SAMPLE_SOUPIDS")?;
    finds.iter().try_for_each(|(apgcode, find)| writeln!(out, "{apgcode} {}", samples_text(find)))
}

fn sheet(record: &Record) -> Result<Sheet> {
    const COLUMNS: usize = 6;
    const ROWS: usize = 6;
    let soups = &record.soups;
    let palette = Palette::default();
    let tile = |(apgcode, find): (&str, &Find)| {
        let first = find.samples[0];
        let setup = Setup { pattern: Some(soups.object_or_soup(apgcode, first)), ..Setup::default() };
        let framing = Framing { size: Some(Tile::SIZE), palette, ..Framing::default() };
        let tile = Tile::new(setup.start()?.picture(framing)?)?;
        let times = counted(find.count, "time");
        let found = Record::name_of(apgcode).map_or_else(|| times.clone(), |name| format!("{name}, {times}"));
        Ok((tile, [apgcode.into(), found, soups.name(first)]))
    };
    Ok(Sheet {
        title: format!("The rarest finds in {} soups: {}, {}", grouped(record.count()), soups.rule, soups.symmetry),
        columns: COLUMNS,
        tiles: record.haul.rarest_first().into_iter().take(COLUMNS * ROWS).map(tile).collect::<Result<_>>()?,
        palette,
    })
}
