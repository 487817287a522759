//! A bounded board's cells, row by row. Neither saving nor loading holds more than a band of them.

use super::blocks::BlockReader;
use super::{Header, check_states};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use teem_core::board::{Bitmap, Rect, Stored, Survey};
use teem_core::error::{Error, Result};
use teem_core::platform::files::File;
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

/// The boards of a file. It stays open, so a later checkpoint can take its name.
#[derive(Debug)]
struct Boards {
    file: Mutex<File>,
    origin: PathBuf,
    bounds: Rect,
    planes: usize,
    surveys: Vec<Survey>,
    checksum: u32,
}

#[derive(Debug)]
struct StoredRows {
    boards: Arc<Boards>,
    index: usize,
}

/// Checks the rest of a file, which is `count` boards. `input` has read `file` as far as the first.
pub(super) fn check(
    mut input: BlockReader<'_>,
    count: usize,
    file: File,
    origin: &Path,
    bounds: Rect,
    rule: &Rule,
) -> io::Result<Vec<Arc<dyn Stored>>> {
    let surveys = (0..count).map(|_| check_board(&mut input, bounds, rule)).collect::<io::Result<_>>()?;
    let checksum = input.finish()?;
    let planes = rule.planes();
    let boards = Arc::new(Boards { file: file.into(), origin: origin.into(), bounds, planes, surveys, checksum });
    Ok((0..count).map(|index| Arc::new(StoredRows { boards: boards.clone(), index }) as Arc<dyn Stored>).collect())
}

fn check_board(input: &mut BlockReader<'_>, bounds: Rect, rule: &Rule) -> io::Result<Survey> {
    let mut survey = Survey::default();
    for band in bounds.bands() {
        let planes = read_band(input, band, rule.planes())?;
        for y in band.rows().filter(|_| planes.len() > 1) {
            let mut words = 0..planes[0].row(y).len();
            words.try_for_each(|word| check_states(planes.iter().map(|plane| plane.row(y)[word]), rule.states()))?;
        }
        survey = survey.merge(Survey::of_bitmaps(&planes));
    }
    Ok(survey)
}

impl Stored for StoredRows {
    fn survey(&self) -> Survey {
        self.boards.surveys[self.index]
    }

    fn size_in_bytes(&self) -> usize {
        0
    }

    fn for_each_band(&self, visit: &mut dyn FnMut(&[Bitmap]) -> Result<()>) -> Result<()> {
        let Boards { file, origin, bounds, planes, surveys, checksum } = &*self.boards;
        let file = file.lock().expect("no holder panics");
        let board_bytes = (bounds.width() as u64).div_ceil(64) * bounds.height() as u64 * 8 * *planes as u64;
        let mut read = || {
            let mut input = BlockReader::new(&file)?;
            Header::read(&mut input)?;
            input.skip(board_bytes * self.index as u64)?;
            for band in bounds.bands() {
                visit(&read_band(&mut input, band, *planes)?).map_err(io::Error::other)?;
            }
            input.skip(board_bytes * (surveys.len() - 1 - self.index) as u64)?;
            let is_the_same = input.finish()? == *checksum;
            is_the_same
                .then_some(())
                .ok_or_else(|| io::Error::other("it has changed since it was opened: open it again"))
        };
        read().map_err(|cause| Error::file("read", origin, cause))
    }
}
