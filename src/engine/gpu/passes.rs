//! The compute passes over a tile.

use crate::gpu::Shader;
use teem_core::board::AGE_PLANES;

/// The rows that a thread of the survey takes.
pub(super) const SURVEY_ROWS: i64 = 64;

/// A thread that tallies a frame takes at most two to the power of this many rows.
pub(super) const PIECE_ROWS_SHIFT: u32 = 5;

/// The threads in one row of a halo pass's dispatch.
pub(super) const DISPATCH_WIDTH: u32 = 1024;

/// The texels at each end of a row that can hold halo cells, unless the halo is deeper than a texel.
pub(super) const SIDE_TEXELS: i64 = 2;

/// An entry point of a shader that imports `shaders/tile.wgsl`.
///
/// `P` mirrors its uniform struct of parameters, and is `()` if it has none. Each pass is declared beside its `P`.
pub(super) struct Pass<P> {
    pub file: &'static str,
    pub entry: &'static str,
    /// wgpu wants just the resources that the entry point uses.
    pub uses: &'static [Resource],
    /// Its time for each texel, in generations.
    pub cost: f64,
    /// The binding of its own first resource.
    pub first_extra: u32,
    parameters: std::marker::PhantomData<P>,
}

/// The tile's resources, numbered as `shaders/tile.wgsl` binds them.
#[derive(Clone, Copy)]
pub(super) enum Resource {
    Source = 1,
    Destination = 2,
    Ages = 3,
}

pub(super) const TILE_BINDING: u32 = 0;
pub(super) const PARAMETERS_BINDING: u32 = 4;
pub(super) const FIRST_EXTRA_BINDING: u32 = 5;

impl<P> Pass<P> {
    pub const fn new(file: &'static str, entry: &'static str, uses: &'static [Resource], cost: f64) -> Self {
        Self { file, entry, uses, cost, first_extra: FIRST_EXTRA_BINDING, parameters: std::marker::PhantomData }
    }

    pub const fn with_extras_from(self, first_extra: u32) -> Self {
        Self { first_extra, ..self }
    }

    /// For a pass whose time depends on the rule.
    pub const fn costing(self, cost: f64) -> Self {
        Self { cost, ..self }
    }

    /// Its shader, with the constants that are the same for every board.
    pub fn shader(&self) -> Shader {
        Shader::new(self.file)
            .set("AGE_PLANES", AGE_PLANES)
            .set("SURVEY_ROWS", SURVEY_ROWS)
            .set("PIECE_ROWS_SHIFT", PIECE_ROWS_SHIFT)
            .set("DISPATCH_WIDTH", DISPATCH_WIDTH)
            .set("SIDE_TEXELS", SIDE_TEXELS)
    }
}

#[cfg(test)]
impl<P> Pass<P> {
    /// Panics unless the assembled shader is valid, and has the entry point and parameters of the right size.
    pub fn check(&self) {
        self.check_source(self.entry, &self.shader().assemble(), wgpu::naga::valid::Capabilities::empty());
    }

    pub fn check_source(&self, label: &str, source: &str, capabilities: wgpu::naga::valid::Capabilities) {
        let module = crate::gpu::validate(label, source, capabilities);
        assert!(module.entry_points.iter().any(|entry| entry.name == self.entry), "{label} has no entry point");
        if size_of::<P>() > 0 {
            let mut globals = module.global_variables.iter().map(|(_, global)| global);
            let parameters = globals.find(|global| global.binding.is_some_and(|at| at.binding == PARAMETERS_BINDING));
            let size = module.types[parameters.expect(label).ty].inner.size(module.to_ctx());
            assert_eq!(size as usize, size_of::<P>(), "the parameters of {label}");
        }
    }
}
