//! The family of step kernels, all made from `shaders/step.wgsl`.

use super::circuit;
use super::passes::Pass;
use super::passes::Resource::{Destination, Source};
use crate::gpu::Gpu;
use teem_core::board::{Edges, Rect};
use teem_core::rule::CompiledRule;

const WITH_LANES: Pass<Strips> = Pass::new("step_lanes.wgsl", "advance_strips", &[Source, Destination], 8.0);
const WITH_RING: Pass<Strips> = Pass::new("step_ring.wgsl", "advance_strips", &[Source, Destination], 8.0);

/// The names of the fields are keys in the file that tuning keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Kernel {
    /// The generations in a pass.
    pub depth: u32,
    /// The texels across a thread, four words each.
    pub texels: u32,
    /// The threads in a workgroup.
    pub workgroup: u32,
    /// Whether threads get the cells beside them by subgroup operations. If not, each steps a ring of them.
    pub lanes: bool,
    /// Whether the circuit is the one for three-input gates.
    pub ternary: bool,
    /// The threads that a dispatch aims at: best as many as the device runs at once.
    pub threads: u32,
}

/// The fields of a [`Kernel`] that decide what a thread keeps in its registers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Shape {
    depth: u32,
    texels: u32,
    lanes: bool,
}

const SHAPES: [Shape; 7] = [
    Shape { depth: 4, texels: 1, lanes: true },
    Shape { depth: 8, texels: 1, lanes: true },
    Shape { depth: 6, texels: 1, lanes: true },
    Shape { depth: 3, texels: 2, lanes: true },
    Shape { depth: 4, texels: 1, lanes: false },
    Shape { depth: 6, texels: 1, lanes: false },
    Shape { depth: 2, texels: 2, lanes: false },
];

/// Mirrors `Strips` in `shaders/step.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Strips {
    rows: u32,
    across: u32,
    slots: u32,
}

impl Kernel {
    /// A safe guess for an adapter that has not been tuned.
    pub fn untuned(gpu: &Gpu) -> Self {
        const NVIDIA: u32 = 0x10de;
        const LAVAPIPE_SUBGROUP: u32 = 8;
        const NVIDIA_SUBGROUP: u32 = 32;
        let subgroups_are = |width: u32| gpu.subgroup_sizes() == Some(width..=width);
        Self {
            depth: if gpu.adapter.is_software() { 8 } else { 4 },
            texels: 1,
            workgroup: 64,
            lanes: subgroups_are(LAVAPIPE_SUBGROUP) || subgroups_are(NVIDIA_SUBGROUP),
            ternary: gpu.adapter.info.vendor == NVIDIA,
            threads: if gpu.adapter.is_software() { 1 << 10 } else { 1 << 16 },
        }
    }

    /// The kernels that tuning chooses among, apart from their circuits, workgroups and threads.
    pub fn shapes(gpu: &Gpu) -> Vec<Self> {
        // A narrower subgroup would waste too much on its outer lanes, and a wider one would not fit a workgroup.
        const NARROWEST: u32 = 8;
        const WIDEST: u32 = 64;
        let has_lanes = gpu.subgroup_sizes().is_some_and(|sizes| *sizes.start() >= NARROWEST && *sizes.end() <= WIDEST);
        let usable = SHAPES.into_iter().filter(|shape| has_lanes || !shape.lanes);
        usable.map(|shape| Self::untuned(gpu).with_shape(shape)).collect()
    }

    pub(super) fn shape(self) -> Shape {
        Shape { depth: self.depth, texels: self.texels, lanes: self.lanes }
    }

    fn with_shape(self, Shape { depth, texels, lanes }: Shape) -> Self {
        Self { depth, texels, lanes, ..self }
    }

    /// Tuning is for Life. A rule that keeps more words for each generation gets fewer in the same registers.
    pub fn suiting(self, rule: &CompiledRule, deepest: u32) -> Self {
        // Two rows of two-bit sums, and one of cells.
        const WORDS_FOR_LIFE: u32 = 5;
        const MORE_FOR_SEPARATE_CELLS: u32 = 5;
        let mut words = WORDS_FOR_LIFE + rule.planes as u32 - 1;
        if rule.reads_cells() {
            words += MORE_FOR_SEPARATE_CELLS;
        }
        Self { depth: (self.depth * WORDS_FOR_LIFE / words).clamp(1, deepest), ..self }
    }

    /// The kernel for steps that are no multiple of this one's depth, and for those that track ages.
    pub fn single(self) -> Self {
        // It needs few registers, so the device runs more of its threads at once.
        const TIMES_THE_THREADS: u32 = 4;
        Self { depth: 1, texels: 1, threads: TIMES_THE_THREADS * self.threads, ..self }
    }

    pub(super) fn pass(&self) -> Pass<Strips> {
        if self.lanes { WITH_LANES } else { WITH_RING }
    }

    /// The kernel's WGSL. `odd` is the parity of the generation that a pass starts from.
    pub fn source(&self, rule: &CompiledRule, odd: bool, edges: Edges) -> String {
        circuit::supply(self.pass().shader(), rule, odd, self.ternary)
            .set("DEPTH", self.depth)
            .set("TEXELS", self.texels)
            .set("WORKGROUP", self.workgroup)
            .set("DEAD_EDGES", edges == Edges::Dead)
            .assemble()
    }

    /// Shares a texture among the threads, on a device whose narrowest subgroup has `subgroup` lanes.
    pub(super) fn strips(&self, texels: Rect, subgroup: u32) -> Strips {
        // Software drivers silently end a thread's loops after 65,535 turns in all.
        const MOST_ROWS: u32 = 2048;
        let across = (texels.width() as u32).div_ceil(self.texels);
        let height = texels.height() as u32;
        let strips_at_once = (self.slots_among(self.threads, subgroup) / across).max(1);
        let strips = strips_at_once * height.div_ceil(strips_at_once * MOST_ROWS);
        let rows = height.div_ceil(strips).max(self.depth).next_multiple_of(2);
        Strips { rows, across, slots: height.div_ceil(rows) * across }
    }

    pub(super) fn workgroups(&self, strips: Strips, subgroup: u32) -> u32 {
        strips.slots.div_ceil(self.slots_among(self.workgroup, subgroup))
    }

    /// How many of so many threads have a slot of their own. The outer lanes of a subgroup have none.
    fn slots_among(&self, threads: u32, subgroup: u32) -> u32 {
        const OUTER_LANES: u32 = 2;
        if self.lanes { threads / subgroup * (subgroup - OUTER_LANES) } else { threads }
    }
}

impl std::fmt::Display for Kernel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { depth, workgroup, threads, .. } = self;
        let halo = if self.lanes { "lanes" } else { "ring" };
        let words = 4 * self.texels;
        let gates = if self.ternary { 3 } else { 2 };
        write!(f, "{halo}-depth{depth}-words{words}-gates{gates}-group{workgroup}-threads{threads}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::SeedableRng;
    use teem_core::rule::Rule;
    use wgpu::naga::valid::Capabilities;

    #[test]
    fn structs_mirror_the_shaders() {
        crate::gpu::assert_mirrors!(Strips { rows, across, slots }, "Strips" in "step.wgsl");
    }

    #[test]
    fn every_shape_is_valid_wgsl_for_every_family_of_rule() {
        let mut rules = Rule::one_of_each_family(&mut rand::rngs::StdRng::seed_from_u64(1));
        rules.push(Rule::LIFE);
        let base = Kernel { depth: 1, texels: 1, workgroup: 64, lanes: false, ternary: false, threads: 1024 };
        for rule in rules {
            let compiled = CompiledRule::of(&rule);
            for shape in SHAPES {
                let deep = base.with_shape(shape).suiting(&compiled, shape.depth);
                let ternary = Kernel { ternary: true, ..deep };
                for (kernel, edges) in [(deep, Edges::Wrap), (ternary, Edges::Dead), (deep.single(), Edges::Dead)] {
                    // A ring must work on a device that has no subgroups.
                    let capabilities = if kernel.lanes { Capabilities::SUBGROUP } else { Capabilities::empty() };
                    let source = kernel.source(&compiled, kernel.ternary, edges);
                    kernel.pass().check_source(&format!("{kernel} for {rule}"), &source, capabilities);
                }
            }
        }
    }
}
