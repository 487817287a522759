//! Counting a board on the device, so that only the results are copied back.

use super::layout::TEXEL_SHIFT;
use super::passes::Resource::Source;
use super::passes::{Pass, SURVEY_ROWS};
use super::tiles::{Job, Tiles, workgroups_over};
use crate::gpu::{Dispatch, Staging};
use bytemuck::{Pod, Zeroable};
use teem_core::board::{Rect, Survey};
use teem_core::error::Result;

const SURVEY: Pass<SurveyRequest> = Pass::new("survey.wgsl", "survey", &[Source], 12.0);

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

/// A count of the cells as they lie in one of the textures, which can be made again and again.
pub(super) struct Count {
    dispatches: Vec<Dispatch>,
    results: wgpu::Buffer,
    staging: Staging,
}

impl Count {
    /// Of the population alone, in some rows.
    pub fn quick(tiles: &Tiles, rows: Rect) -> Result<Self> {
        Self::new(tiles, tiles.jobs(rows).collect(), false)
    }

    pub fn thorough(tiles: &Tiles) -> Result<Self> {
        Self::new(tiles, tiles.jobs_in_all_planes(tiles.layout.bounds).collect(), true)
    }

    fn new(tiles: &Tiles, jobs: Vec<Job<'_>>, is_thorough: bool) -> Result<Self> {
        let results = tiles.gpu.storage("survey", (jobs.len() * size_of::<TileSurvey>()) as u64)?;
        let jobs = jobs.into_iter().zip(0..).map(|(job, result)| {
            let texels = job.region.blocks(TEXEL_SHIFT, 0);
            let threads = Rect::new(0, 0, texels.width(), texels.height() / SURVEY_ROWS + 1);
            let job = Job { extras: vec![results.as_entire_binding()], workgroups: workgroups_over(threads), ..job };
            job.with(SurveyRequest { result, is_thorough: is_thorough.into() })
        });
        Ok(Self { dispatches: tiles.prepare(&SURVEY, jobs)?, staging: tiles.gpu.staging(results.size())?, results })
    }

    /// A result for each job.
    fn run(&self, tiles: &Tiles) -> Result<Vec<TileSurvey>> {
        tiles.gpu.start(&self.dispatches)?;
        tiles.gpu.start_draining(&self.results, &self.staging).read(bytemuck::pod_collect_to_vec)
    }

    pub fn population(&self, tiles: &Tiles) -> Result<u64> {
        Ok(self.run(tiles)?.iter().map(|part| u64::from(part.population)).sum())
    }

    /// The count must be thorough.
    pub fn survey(&self, tiles: &Tiles) -> Result<Survey> {
        let parts = self.run(tiles)?;
        let planes = parts.chunks(tiles.tiles.len()).map(|plane| {
            let surveys = plane.iter().zip(&tiles.tiles).map(|(part, tile)| part.to_survey(tile.place.owned));
            surveys.fold(Survey::default(), Survey::merge)
        });
        Ok(Survey::of_planes(planes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::assert_mirrors;

    #[test]
    fn structs_mirror_the_shaders() {
        assert_mirrors!(SurveyRequest { result, is_thorough }, "Request" in "survey.wgsl");
        assert_mirrors!(TileSurvey { population, digest, reach }, "Survey" in "survey.wgsl");
    }

    #[test]
    fn passes_match_their_shaders() {
        SURVEY.check();
    }
}
