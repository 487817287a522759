//! Saving a board as a pattern, an array or a picture.

use super::framing::MOST_ARRAY_CELLS;
use super::{FileKind, Framing, Simulation};
use flate2::write::GzEncoder;
use num_bigint::BigUint;
use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use teem_core::board::{Cells, Content, Grid, Rect, Tree};
use teem_core::error::{Error, Fault, Remedy, Result};
use teem_core::platform::files::write_file;
use teem_engines::board::{Board, Storage};
use teem_formats::text::{Cost, Format, Header, macrocell};
use teem_formats::{checkpoint, npy};
use teem_pictures::{Camera, Colouring, Labels, write_png};

impl Simulation {
    /// The name decides the format. If saving fails, an old file of that name is left as it was.
    /// It returns a warning of what the file does not keep.
    pub fn save(&mut self, path: &Path, framing: Framing) -> Result<Option<String>> {
        let kind = FileKind::of(path)?;
        framing.check(kind, self.facts.grid)?;
        write_file(path, |out| self.write(out, kind, framing))?;
        Ok(kind.loss(&self.facts))
    }

    /// The simulation's own errors come inside those of writing.
    pub fn write(&mut self, out: &mut dyn Write, kind: FileKind, framing: Framing) -> io::Result<()> {
        kind.check(&self.facts)?;
        match kind {
            FileKind::Cells { format, is_gzipped } => gzip_if(is_gzipped, out, |out| self.write_cells(out, format)),
            FileKind::Macrocell { is_gzipped } => gzip_if(is_gzipped, out, |out| self.write_macrocell(out)),
            FileKind::Checkpoint => {
                checkpoint::write(out, &self.checkpoint_header(self.generation()), |out| self.write_board(out))
            }
            FileKind::Npy => self.write_array(out, framing),
            FileKind::Png => {
                let facts = self.facts.clone();
                write_png(out, self.picture(framing)?, &facts.grid_rule(), &facts.generation)
            }
            FileKind::Film(_) => {
                Err(io::Error::other(Error::invalid("a film is recorded while a board runs: save a .png instead")))
            }
        }
    }

    pub fn save_picture(&mut self, path: &Path, camera: Camera, colouring: Colouring, labels: Labels) -> Result<()> {
        let facts = self.facts.clone();
        let shot = self.shot(camera, facts.grid.bounds(), colouring)?.labelled(labels, &facts.rule, &facts.generation);
        write_file(path, |out| write_png(out, shot, &facts.grid_rule(), &facts.generation))
    }

    /// For a checkpoint of this board at any generation.
    pub fn checkpoint_header(&self, generation: &BigUint) -> checkpoint::Header {
        checkpoint::Header::new(
            &self.facts.grid_rule(),
            generation,
            self.facts.seed,
            self.facts.chance,
            &self.facts.notes,
        )
    }

    /// Saves a checkpoint of several `boards`, among which `None` is the present one.
    pub fn save_checkpoint(
        &mut self,
        path: &Path,
        header: &checkpoint::Header,
        boards: &[Option<&Content>],
    ) -> Result<()> {
        let grid = self.facts.grid;
        let planes = self.rule().planes();
        if let Some(team) = &self.resources.team {
            return team.save(path, header, boards, grid, planes);
        }
        write_file(path, |out| {
            checkpoint::write(out, header, |out| {
                boards.iter().try_for_each(|board| match board {
                    Some(content) => checkpoint::write_content(out, content, grid, planes),
                    None => self.write_board(out),
                })
            })
        })
    }

    /// The cells, as a checkpoint holds them.
    fn write_board(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let board = self.board();
        match board.storage {
            Storage::Tree(tree) => checkpoint::write_squares(out, tree, board.planes),
            Storage::Packed(mut engine) => {
                board.grid.bounds().bands().try_for_each(|band| checkpoint::write_rows(out, &engine.read(band)?))
            }
        }
    }

    fn write_macrocell(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let writer = macrocell::Writer::new(out, &self.facts.grid_rule(), &self.facts.generation, &self.facts.notes)?;
        match self.board().storage {
            Storage::Tree(tree) => writer.write_tree(tree),
            Storage::Packed(mut engine) => match engine.survey()?.bounds {
                Some(cells) => writer.write_board(cells, |part| Ok(engine.read(part)?)),
                None => Ok(()),
            },
        }
    }

    fn write_array(&mut self, out: &mut dyn Write, Framing { region, true_states, .. }: Framing) -> io::Result<()> {
        self.facts.warn_of_inverted_arrays(true_states);
        let inverted = true_states && self.facts.is_inverted();
        let mut board = self.unmarked_board();
        let Board { grid, keeps_parity, .. } = board;
        if let Some(rect) = region.or((!grid.is_endless()).then(|| grid.bounds())) {
            return npy::write(out, rect, inverted, |piece| Ok(board.read(piece)?));
        }
        let Storage::Tree(tree) = board.storage else { unreachable!("an endless board is a tree") };
        let too_wide = || Fault::new("the pattern spans over 2^32 cells, too many for an array", Remedy::SmallerRegion);
        let (tree, cells) = within_reach(tree, grid, keeps_parity)?.ok_or_else(|| io::Error::other(too_wide()))?;
        let rect = grid.across(cells);
        if rect.area() > MOST_ARRAY_CELLS {
            return Err(io::Error::other(too_wide()));
        }
        npy::write(out, rect, inverted, |piece| Ok(tree.read(piece, board.planes)))
    }

    fn write_cells(&mut self, out: &mut dyn Write, format: &'static Format) -> io::Result<()> {
        // About 70 MB of RLE for scattered gliders, or 4 billion cells of soup.
        const MOST_BLOCKS: u64 = 1 << 20;
        // For the formats that spend a byte or more on every cell.
        const MOST_BYTES: u64 = 1 << 30;
        let too_large =
            || io::Error::other(format!("the pattern is far too large for {}: save it as .mc", format.name));
        let holds_marks = FileKind::Cells { format, is_gzipped: false }.holds_marks();
        let facts = if holds_marks { self.facts.clone() } else { self.facts.without_marks() };
        let mut board = if holds_marks { self.board() } else { self.unmarked_board() };
        let extent = board.extent()?.unwrap_or_default();
        let [x, y, width, height] = extent.0.clone();
        let writer = format.writer.expect("only such a format is a kind of file");
        let fits = match writer.cost {
            Cost::Runs => true,
            Cost::EachCell(bytes) => width * height * bytes <= MOST_BYTES.into(),
            Cost::EachLiveCell(bytes) => board.population()? * bytes <= MOST_BYTES.into(),
        };
        if !fits {
            return Err(too_large());
        }
        let rule = &facts.grid_rule();
        let header = |bounds| Header { rule, bounds, resumption: Some((x, y, &facts.generation)), notes: &facts.notes };
        match board.storage {
            Storage::Tree(tree) if tree.occupied_blocks() > MOST_BLOCKS => Err(too_large()),
            Storage::Tree(tree) => {
                let (tree, bounds) = within_reach(tree, facts.grid, board.keeps_parity)?.ok_or_else(too_large)?;
                (writer.write)(out, header(bounds), &mut tree.rows(bounds).map(Ok))
            }
            Storage::Packed(mut engine) => {
                let bounds = extent.near().ok_or_else(too_large)?;
                let mut bands = bounds.intersection(bounds).into_iter().flat_map(Rect::bands).map(|band| {
                    let mut cells = Cells::default();
                    cells.append(&engine.read(band)?);
                    Ok(cells)
                });
                (writer.write)(out, header(bounds), &mut bands)
            }
        }
    }
}

/// The tree, or else a copy that has been moved to where positions fit 64 bits, and the bounds of its cells there.
/// `None` if they are too far apart for that.
fn within_reach(tree: &Tree, grid: Grid, keeps_parity: bool) -> Result<Option<(Cow<'_, Tree>, Rect)>> {
    const WIDEST: i64 = 1 << 60;
    let near_bounds = |tree: &Tree| tree.extent().unwrap_or_default().near();
    let mut tree = Cow::Borrowed(tree);
    if near_bounds(&tree).is_none() {
        tree.check_room_for_copies(2)?;
        let mut moved = tree.compacted();
        moved.move_near_origin(grid.endless_axes(), keeps_parity);
        tree = Cow::Owned(moved);
    }
    let bounds = near_bounds(&tree).filter(|bounds| bounds.width().max(bounds.height()) <= WIDEST);
    Ok(bounds.map(|bounds| (tree, bounds)))
}

fn gzip_if(
    is_wanted: bool,
    out: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    if !is_wanted {
        return write(out);
    }
    let mut encoder = BufWriter::new(GzEncoder::new(out, flate2::Compression::default()));
    write(&mut encoder)?;
    encoder.into_inner()?.finish().map(drop)
}
