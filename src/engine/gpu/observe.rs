//! Counting a board on the device, so that only the results are copied back.

use super::layout::TEXEL_SHIFT;
use super::passes::Resource::{Ages, Source};
use super::passes::{PIECE_ROWS_SHIFT, Pass, SURVEY_ROWS};
use super::tiles::{Job, Tiles, workgroups_over};
use bytemuck::{Pod, Zeroable};
use teem_core::board::{Frame, Rect, Shading, Survey, Tally, View};
use teem_core::error::Result;

const SURVEY: Pass<SurveyRequest> = Pass::new("survey.wgsl", "survey", &[Source], 12.0);
const COUNT_LIVE: Pass<Blocks> = Pass::new("frame.wgsl", "count_live", &[Source], 8.0);
const SUM_AGES: Pass<Blocks> = Pass::new("frame.wgsl", "sum_ages", &[Ages], 24.0);

/// Mirrors `Request` in `shaders/survey.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct SurveyRequest {
    result: u32,
    is_thorough: u32,
}

/// Mirrors `Survey` in `shaders/survey.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct TileSurvey {
    population: u32,
    digest: [u32; 2],
    reach: [u32; 4],
}

/// Mirrors `Blocks` in `shaders/frame.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Blocks {
    first: [i32; 2],
    across: i32,
    shift: u32,
}

/// Mirrors `Tally` in `shaders/frame.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct BlockTally {
    live: u32,
    survived: u32,
}

impl TileSurvey {
    /// `owned` is the region that was surveyed.
    fn to_survey(self, owned: Rect) -> Survey {
        let [left, up, right, down] = self.reach.map(i64::from);
        let bounds = Rect::spanning(owned.right - left..owned.left + right, owned.bottom - up..owned.top + down);
        // Any cell reaches at least one column from the opposite side.
        let has_cells = left > 0;
        Survey { population: self.population.into(), bounds: has_cells.then_some(bounds), digest: self.digest }
    }
}

pub(super) fn population(tiles: &Tiles) -> Result<u64> {
    let parts = survey_tiles(tiles, tiles.jobs(tiles.layout.bounds).collect(), false)?;
    Ok(parts.iter().map(|part| u64::from(part.population)).sum())
}

pub(super) fn survey(tiles: &Tiles) -> Result<Survey> {
    let parts = survey_tiles(tiles, tiles.jobs_in_all_planes(tiles.layout.bounds).collect(), true)?;
    let planes = parts.chunks(tiles.tiles.len()).map(|plane| {
        let surveys = plane.iter().zip(&tiles.tiles).map(|(part, tile)| part.to_survey(tile.place.owned));
        surveys.fold(Survey::default(), Survey::merge)
    });
    Ok(Survey::of_planes(planes))
}

/// A result for each job. It has only the population unless `is_thorough`.
fn survey_tiles(tiles: &Tiles, jobs: Vec<Job<'_>>, is_thorough: bool) -> Result<Vec<TileSurvey>> {
    let results = tiles.gpu.storage("survey", (jobs.len() * size_of::<TileSurvey>()) as u64)?;
    let jobs = jobs.into_iter().zip(0..).map(|(job, result)| {
        let texels = job.region.blocks(TEXEL_SHIFT, 0);
        let threads = Rect::new(0, 0, texels.width(), texels.height() / SURVEY_ROWS + 1);
        let job = Job { extras: vec![results.as_entire_binding()], workgroups: workgroups_over(threads), ..job };
        job.with(SurveyRequest { result, is_thorough: is_thorough.into() })
    });
    tiles.run(&SURVEY, jobs)?;
    tiles.gpu.download(&results)
}

pub(super) fn frame(tiles: &Tiles, view: View, states: u16) -> Result<Frame> {
    // The sum of ages in a larger block could pass 32 bits, so larger blocks are put together on the host.
    const LARGEST_SHIFT: u32 = 12;
    const BLOCKS_AT_ONCE: i64 = 1 << 21;
    let mut tallies = vec![Tally::default(); view.blocks.area() as usize];
    if let Some(visible) = view.cells().intersection(tiles.layout.bounds) {
        let shift = view.shift.min(LARGEST_SHIFT);
        let shift_on_host = view.shift - shift;
        for blocks in visible.blocks(shift, shift).pieces(BLOCKS_AT_ONCE) {
            let counts = count_blocks(tiles, View { blocks, shift })?;
            for ((x, y), count) in blocks.positions().zip(counts) {
                let index = view.blocks.index_of(x >> shift_on_host, y >> shift_on_host);
                tallies[index] += Tally { occupied: count.live.into(), sum: count.survived.into() };
            }
        }
    }
    Ok(Frame::new(view, &tallies, Shading::new(states, tiles.has_ages())))
}

fn count_blocks(tiles: &Tiles, view: View) -> Result<Vec<BlockTally>> {
    let tallies = tiles.gpu.storage("tallies", view.blocks.area() * size_of::<BlockTally>() as u64)?;
    let blocks = Blocks {
        first: [view.blocks.left as i32, view.blocks.top as i32],
        across: view.blocks.width() as i32,
        shift: view.shift,
    };
    let jobs = || {
        tiles.jobs_in_all_planes(view.cells()).map(|job| {
            // Mirrors `piece` in `shaders/frame.wgsl`.
            let pieces = job.region.blocks(view.shift.min(TEXEL_SHIFT), view.shift.min(PIECE_ROWS_SHIFT));
            Job { extras: vec![tallies.as_entire_binding()], workgroups: workgroups_over(pieces), ..job }.with(blocks)
        })
    };
    tiles.run(&COUNT_LIVE, jobs())?;
    if tiles.has_ages() {
        tiles.run(&SUM_AGES, jobs())?;
    }
    tiles.gpu.download(&tallies)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::assert_mirrors;

    #[test]
    fn structs_mirror_the_shaders() {
        assert_mirrors!(SurveyRequest { result, is_thorough }, "Request" in "survey.wgsl");
        assert_mirrors!(TileSurvey { population, digest, reach }, "Survey" in "survey.wgsl");
        assert_mirrors!(Blocks { first, across, shift }, "Blocks" in "frame.wgsl");
        assert_mirrors!(BlockTally { live, survived }, "Tally" in "frame.wgsl");
    }

    #[test]
    fn passes_match_their_shaders() {
        SURVEY.check();
        COUNT_LIVE.check();
        SUM_AGES.check();
    }
}
