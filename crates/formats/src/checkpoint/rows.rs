//! A bounded board's cells, row by row. Neither saving nor loading holds more than a band of them.

use super::blocks::BlockReader;
use super::{Header, check_states};
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use teem_core::board::{Bitmap, Rect, Stored, Survey};
use teem_core::error::{Error, Result};
use teem_core::rule::Rule;

/// `planes` are the next band of the board.
pub fn write(out: &mut dyn Write, planes: &[Bitmap]) -> io::Result<()> {
    let band = planes[0].rect();
    let mut words = Vec::new();
    for y in band.rows() {
        for plane in planes {
            words.clear();
            words.extend(band.columns().step_by(64).map(|x| plane.word(x, y).to_le_bytes()));
            out.write_all(words.as_flattened())?;
        }
    }
    Ok(())
}

fn read_band(input: &mut BlockReader<'_>, band: Rect, planes: usize) -> io::Result<Vec<Bitmap>> {
    let mut planes = Bitmap::planes(band, planes);
    let mut words = vec![0u64; (band.width() as usize).div_ceil(64)];
    for y in band.rows() {
        for plane in &mut planes {
            input.read_exact(bytemuck::cast_slice_mut(&mut words))?;
            band.columns().step_by(64).zip(&words).for_each(|(x, &word)| plane.add_word(x, y, u64::from_le(word)));
        }
    }
    Ok(planes)
}

/// The file stays open, so a later checkpoint can take its name.
#[derive(Debug)]
pub(super) struct StoredRows {
    file: Mutex<File>,
    origin: PathBuf,
    bounds: Rect,
    planes: usize,
    survey: Survey,
    checksum: u32,
}

impl StoredRows {
    /// `input` has read `file` as far as the cells.
    pub fn check(mut input: BlockReader<'_>, file: File, origin: &Path, bounds: Rect, rule: &Rule) -> io::Result<Self> {
        let mut survey = Survey::default();
        for band in bounds.bands() {
            let planes = read_band(&mut input, band, rule.planes())?;
            for y in band.rows() {
                if planes.len() > 1 {
                    let mut words = 0..planes[0].row(y).len();
                    words.try_for_each(|word| {
                        check_states(planes.iter().map(|plane| plane.row(y)[word]), rule.states())
                    })?;
                }
                let rows = planes.iter().map(|plane| Survey::of_row(plane.origin(), y, plane.row(y)));
                survey = survey.merge(Survey::of_planes(rows));
            }
        }
        let checksum = input.finish()?;
        Ok(Self { file: file.into(), origin: origin.into(), bounds, planes: rule.planes(), survey, checksum })
    }
}

impl Stored for StoredRows {
    fn survey(&self) -> Survey {
        self.survey
    }

    fn for_each_band(&self, visit: &mut dyn FnMut(&[Bitmap]) -> Result<()>) -> Result<()> {
        let file = self.file.lock().expect("no holder panics");
        let mut read = || {
            let mut input = BlockReader::new(&file)?;
            Header::read(&mut input)?;
            for band in self.bounds.bands() {
                visit(&read_band(&mut input, band, self.planes)?).map_err(io::Error::other)?;
            }
            let is_the_same = input.finish()? == self.checksum;
            is_the_same
                .then_some(())
                .ok_or_else(|| io::Error::other("it has changed since it was opened: open it again"))
        };
        read().map_err(|cause| Error::file("read", &self.origin, cause))
    }
}
