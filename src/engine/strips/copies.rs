//! Copies of a board that stay with the processes of a job, and the checkpoints that those write together.

use super::layout::Layout;
use super::messages::{Answer, CopyId, Order};
use super::{Strips, Team};
use std::any::Any;
use std::io::{self, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use teem_core::board::{Bitmap, Content, Grid, Stored, Survey};
use teem_core::error::{Error, Result};
use teem_core::platform::files::{File, check_shared, write_shared_file};
use teem_engines::board::Spread;
use teem_formats::checkpoint::{self, BlockWriter, Header, Stretch};

/// Rank 0's handle on such a copy.
#[derive(Debug)]
struct SpreadCopy {
    team: Team,
    layout: Layout,
    id: CopyId,
    survey: Survey,
}

fn id_of(content: &Content) -> Option<CopyId> {
    let Content::Stored(stored) = content else { return None };
    (&**stored as &dyn Any).downcast_ref::<SpreadCopy>().map(|copy| copy.id)
}

impl Stored for SpreadCopy {
    fn survey(&self) -> Survey {
        self.survey
    }

    fn size_in_bytes(&self) -> usize {
        0
    }

    fn for_each_band(&self, visit: &mut dyn FnMut(&[Bitmap]) -> Result<()>) -> Result<()> {
        for owner in 0..self.team.size() {
            for band in Layout::halves_of(owner).flat_map(|half| self.layout.own(half).bands()) {
                let answers = self.team.ask(|rank| (rank == owner).then_some(Order::ReadCopy(self.id, band)))?;
                answers.into_iter().filter_map(Answer::into_cells).try_for_each(|cells| visit(&cells))?;
            }
        }
        Ok(())
    }
}

impl Drop for SpreadCopy {
    fn drop(&mut self) {
        // A panic may have come in the middle of another order. A rank that is gone says so at the next step.
        if !std::thread::panicking() {
            let _ = self.team.ask_all(&Order::Forget(self.id));
        }
    }
}

impl Spread for Strips {
    fn copy(&mut self) -> Result<Content> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        // If one rank has no room, dropping this frees the parts of the others.
        let mut copy = SpreadCopy { team: self.team.clone(), layout: self.layout, id, survey: Survey::default() };
        copy.survey = Answer::merge_surveys(self.ask_all(&Order::Copy(id))?);
        Ok(Content::Stored(Arc::new(copy)))
    }

    fn load(&mut self, content: &Content) -> Option<Result<()>> {
        id_of(content).map(|id| self.replace(&Order::Load(id)))
    }

    fn matches(&mut self, content: &Content, only_odd_states: bool) -> Option<Result<bool>> {
        let answers = self.ask_all(&Order::Matches { copy: id_of(content)?, only_odd_states });
        Some(answers.map(|answers| answers.iter().all(|answer| matches!(answer, Answer::Matches(true)))))
    }

    fn survey_odd_states(&mut self) -> Result<Survey> {
        self.survey_of(true)
    }
}

impl Team {
    /// Tells beforehand whether every rank can write its part of a checkpoint.
    pub fn check_can_save(&self, path: &Path) -> Result<()> {
        check_shared(path, |hidden| Ok(self.ask_all(&Order::CheckFile(as_text(hidden)?)).map(drop)?))
    }

    /// Writes an ordinary checkpoint, which takes its name only when every rank has its part on the disk.
    /// Among the `boards`, `None` is the present one.
    pub fn save(
        &self,
        path: &Path,
        header: &Header,
        boards: &[Option<&Content>],
        grid: Grid,
        planes: usize,
    ) -> Result<()> {
        self.check_is_whole()?;
        write_shared_file(path, |file, hidden| {
            let mut written = checkpoint::begin(file, header)?.pause()?;
            for &board in boards {
                written = match board.filter(|content| id_of(content).is_none()) {
                    Some(content) => {
                        let mut blocks = BlockWriter::after(written, file);
                        checkpoint::write_content(&mut blocks, content, grid, planes)?;
                        blocks.pause()?
                    }
                    None => self.save_strips(board.and_then(id_of), file, hidden, written)?,
                };
            }
            BlockWriter::after(written, file).finish()
        })
    }

    /// A rank must know the length and the checksum of all that comes before its rows. So each compresses them twice:
    /// once to tell those, and once into the file. That needs no room for them in between.
    fn save_strips(
        &self,
        copy: Option<CopyId>,
        file: &mut File,
        hidden: &Path,
        before: Stretch,
    ) -> io::Result<Stretch> {
        let stretches = |answers: Vec<Answer>| {
            let stretch = |answer| if let Answer::Stretch(stretch) = answer { Some(stretch) } else { None };
            Vec::from_iter(answers.into_iter().filter_map(stretch))
        };
        let mut starts = vec![before];
        for own in stretches(self.ask_all(&Order::Measure(copy))?) {
            starts.push(starts[starts.len() - 1].followed_by(own));
        }
        let hidden = as_text(hidden)?;
        let ends = stretches(self.ask(|rank| Some(Order::Save { copy, file: hidden.clone(), after: starts[rank] }))?);
        if ends != starts[1..] {
            return Err(Error::device("a strip changed while it was being saved").into());
        }
        let whole = starts[self.size()];
        file.seek(SeekFrom::Start(whole.bytes)).map(|_| whole)
    }
}

fn as_text(path: &Path) -> io::Result<String> {
    path.to_str().map(String::from).ok_or_else(|| io::Error::other("ranks can share only a path that is UTF-8"))
}
