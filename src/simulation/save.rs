//! Saving a board as a pattern, an array or a picture.

use super::framing::MOST_ARRAY_CELLS;
use super::{FileKind, Framing, Simulation};
use flate2::write::GzEncoder;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use teem_core::board::{Cells, Rect};
use teem_core::error::{Error, Fault, Remedy, Result};
use teem_core::platform::files::write_file;
use teem_engines::board::Storage;
use teem_formats::{Format, Header, checkpoint, macrocell, npy};
use teem_pictures::{Camera, Palette, write_png};

impl Simulation {
    /// The name decides the format. If saving fails, an old file of that name is left as it was.
    pub fn save(&mut self, path: &Path) -> Result<()> {
        let kind = FileKind::of(path)?;
        write_file(path, |out| self.write(out, kind, Framing::default()))
    }

    /// The simulation's own errors come inside those of writing.
    pub fn write(&mut self, out: &mut dyn Write, kind: FileKind, framing: Framing) -> io::Result<()> {
        kind.check(&self.facts)?;
        match kind {
            FileKind::Cells { format, is_gzipped } => gzip_if(is_gzipped, out, |out| self.write_cells(out, format)),
            FileKind::Macrocell { is_gzipped } => {
                let tree = self.board().to_tree()?;
                let facts = &self.facts;
                gzip_if(is_gzipped, out, |out| {
                    macrocell::write(out, tree, &self.grid_rule(), &facts.generation, &facts.notes)
                })
            }
            FileKind::Checkpoint => self.write_checkpoint(out),
            FileKind::Npy => self.write_array(out, framing.region),
            FileKind::Png => {
                let (frame, camera) = self.picture(framing)?;
                write_png(out, &frame, &camera, framing.region.unwrap_or(self.facts.grid.bounds()), framing.palette)
            }
            FileKind::Film(_) => {
                Err(io::Error::other(Error::invalid("a film is recorded while a board runs: save a .png instead")))
            }
        }
    }

    pub fn save_picture(&mut self, path: &Path, camera: &Camera, palette: Palette) -> Result<()> {
        let board = self.facts.grid.bounds();
        let frame = self.frame(camera.view(board, 0.0))?;
        write_file(path, |out| write_png(out, &frame, camera, board, palette))
    }

    fn write_array(&mut self, out: &mut dyn Write, region: Option<Rect>) -> io::Result<()> {
        let grid = self.facts.grid;
        let planes = self.facts.rule.planes();
        if let Some(rect) = region.or((!grid.is_endless()).then(|| grid.bounds())) {
            return npy::write(out, rect, |piece| self.board().read(piece).map_err(io::Error::other));
        }
        let mut tree = self.board().to_tree()?;
        tree.move_to_origin_along(grid.endless_axes());
        let rect = tree.extent().unwrap_or_default().near().map(|cells| grid.across(cells));
        let rect = rect.filter(|rect| rect.area() <= MOST_ARRAY_CELLS).ok_or_else(|| {
            io::Error::other(Fault::new(
                "the pattern spans over 2^32 cells, too many for an array",
                Remedy::SmallerRegion,
            ))
        })?;
        npy::write(out, rect, |piece| Ok(tree.read(piece, planes)))
    }

    fn write_checkpoint(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let header =
            checkpoint::Header::new(&self.grid_rule(), &self.facts.generation, self.facts.seed, &self.facts.notes);
        let board = self.board();
        checkpoint::write(out, &header, |out| match board.storage {
            Storage::Tree(tree) => checkpoint::write_squares(out, tree, board.planes),
            Storage::Packed(engine) => {
                board.grid.bounds().bands().try_for_each(|band| checkpoint::write_rows(out, &engine.read(band)?))
            }
        })
    }

    fn write_cells(&mut self, out: &mut dyn Write, format: Format) -> io::Result<()> {
        // About 70 MB of RLE for scattered gliders, or 4 billion cells of soup.
        const MOST_BLOCKS: u64 = 1 << 20;
        // For the formats that spend a byte or more on every cell.
        const MOST_BYTES: u64 = 1 << 30;
        let too_large =
            || io::Error::other(format!("the pattern is far too large for {}: save it as .mc", format.name()));
        let extent = self.board().extent()?.unwrap_or_default();
        let mut tree = self.facts.grid.is_endless().then(|| self.board().to_tree()).transpose()?;
        let bounds = tree.as_mut().map_or(extent.near(), |tree| {
            tree.move_to_origin();
            let within_reach =
                |bounds: &Rect| bounds.right.max(bounds.bottom) <= 1 << 60 && tree.occupied_blocks() <= MOST_BLOCKS;
            tree.extent().unwrap_or_default().near().filter(within_reach)
        });
        let bounds = bounds.ok_or_else(too_large)?;
        let fits = match format {
            Format::Rle => true,
            Format::Plaintext => bounds.area() <= MOST_BYTES,
            Format::Life106 => self.population()? <= (MOST_BYTES / 12).into(),
        };
        if !fits {
            return Err(too_large());
        }
        let [x, y, ..] = extent.0;
        let rule = &self.grid_rule();
        let facts = self.facts.clone();
        let header = Header { rule, bounds, resumption: Some((x, y, &facts.generation)), notes: &facts.notes };
        if let Some(tree) = &mut tree {
            return format.write(out, header, &mut tree.cells(Rect::PLANE, usize::MAX).map(Ok).into_iter());
        }
        let mut bands = bounds.intersection(bounds).into_iter().flat_map(Rect::bands).map(|band| {
            let mut cells = Cells::default();
            cells.append(&self.board().read(band)?);
            Ok(cells)
        });
        format.write(out, header, &mut bands)
    }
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
