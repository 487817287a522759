//! How a board goes into a picture, a film or an array.

use super::{Facts, FileKind, Simulation, Viewpoint};
use teem_core::board::{Frame, Grid, Rect, Shading};
use teem_core::error::{Error, Remedy, Result, Setting};
use teem_pictures::{Camera, Colouring, ImageSize, Labels, Palette, Shot};

/// The most cells in an array from an endless board, where a few gliders can span any area.
pub(super) const MOST_ARRAY_CELLS: u64 = 1 << 32;

/// A link does not say how large its window was.
const SCREEN_OF_A_LINK: [f64; 2] = [1280.0, 720.0];

#[derive(Clone, Copy, Default)]
pub(crate) struct Framing {
    pub size: Option<ImageSize>,
    pub palette: Palette,
    /// `None` is the whole board, or on an endless one the whole pattern.
    pub region: Option<Rect>,
    /// A picture with no region shows this, if it is given.
    pub viewpoint: Option<Viewpoint>,
    pub labels: Labels,
    /// Whether an array holds the true states under B0, and not the cells that a board keeps.
    pub true_states: bool,
}

impl Framing {
    pub fn check(self, kind: FileKind, grid: Grid) -> Result<()> {
        let board = grid.bounds();
        match self.region {
            Some(region) if !board.encloses(region) => {
                let spans = [("x", board.left, board.right), ("y", board.top, board.bottom)]
                    .into_iter()
                    .zip(grid.endless_axes());
                let spans = spans
                    .filter(|(_, is_endless)| !is_endless)
                    .map(|((axis, start, end), _)| format!("{axis} from {start} to {}", end - 1));
                Err(Error::invalid(format!(
                    "the region reaches beyond the board, which has {}",
                    spans.collect::<Vec<_>>().join(" and ")
                ))
                .with(Remedy::Change(Setting::Region)))
            }
            Some(region) if kind == FileKind::Npy && grid.is_endless() && region.area() > MOST_ARRAY_CELLS => {
                Err(Error::invalid("the region has over 2^32 cells, too many for a .npy file")
                    .with(Remedy::SmallerRegion))
            }
            _ => Ok(()),
        }
    }
}

impl Simulation {
    pub fn picture(&mut self, framing: Framing) -> Result<Shot<'_>> {
        let Facts { rule, generation, .. } = self.facts.clone();
        Ok(self.unlabelled_picture(framing)?.labelled(framing.labels, &rule, &generation))
    }

    fn unlabelled_picture(&mut self, Framing { size, palette, region, viewpoint, .. }: Framing) -> Result<Shot<'_>> {
        let colouring = Colouring::new(palette, self.rule());
        let camera_for = |shown: Rect| Camera::fitting(shown, size.unwrap_or(ImageSize::suiting(shown)).screen());
        if let Some(region) = region {
            return self.shot(camera_for(region), region, colouring);
        }
        if let Some(viewpoint) = viewpoint {
            let screen = size.map_or(SCREEN_OF_A_LINK, ImageSize::screen);
            return self.shot(Camera::fitting(viewpoint.cells_on(screen), screen), self.facts.grid.bounds(), colouring);
        }
        let with_margin = |cells: Rect| cells.grown(2 + cells.width().max(cells.height()) / 50);
        let grid = self.facts.grid;
        let cells =
            if grid.is_endless() { self.board().extent()?.unwrap_or_default().near() } else { Some(grid.bounds()) };
        if let Some(shown) =
            cells.map(|cells| grid.across(with_margin(cells))).filter(|&shown| Rect::PLANE.encloses(shown))
        {
            return self.shot(camera_for(shown), grid.bounds(), colouring);
        }
        let mut tree = self.board().to_tree()?;
        tree.check_room_for_copies(1)?;
        let camera = camera_for(with_margin(tree.bring_into_view()));
        let source = move |view| Ok(Frame::new(view, &tree.tallies(view), Shading::None));
        Shot::in_bands(source, camera, grid.bounds(), colouring)
    }

    /// What `camera` sees of the part of the board that is `shown`.
    pub fn shot(&mut self, camera: Camera, shown: Rect, colouring: Colouring) -> Result<Shot<'_>> {
        Shot::in_bands(|view| self.frame(view), camera, shown, colouring)
    }
}
