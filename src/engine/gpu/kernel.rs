//! The family of step kernels, all made from `shaders/step.wgsl`.

use super::circuit;
use super::passes::Pass;
use super::passes::Resource::{Destination, Source};
use crate::gpu::{AMD, Gpu, INTEL, NVIDIA, Shader, is_apple, subgroup_sizes};
use Neighbours::{Ballots, Lanes, Ring};
use teem_core::board::{Edges, Rect};
use teem_core::rule::CompiledRule;

const WITH_LANES: Pass<Strips> = Pass::new("step_lanes.wgsl", "advance_strips", &[Source, Destination], 8.0);
const WITH_RING: Pass<Strips> = Pass::new("step_ring.wgsl", "advance_strips", &[Source, Destination], 8.0);

/// The names of the fields are keys in the file that tuning keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub(crate) struct Kernel {
    /// The generations in a pass.
    pub depth: u32,
    /// The texels across a thread, four words each.
    pub texels: u32,
    /// The threads in a workgroup.
    pub workgroup: u32,
    pub neighbours: Neighbours,
    /// The pairs of rows in one turn of a thread's loop.
    pub pairs: u32,
    /// Whether the circuit is the one for three-input gates.
    pub ternary: bool,
    /// The threads that a dispatch aims at: best as many as the device runs at once.
    pub threads: u32,
}

/// How a thread gets the cells beside its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Neighbours {
    /// It steps a ring of them itself, which any device can.
    Ring,
    /// From the next lanes of its subgroup, by shuffles.
    Lanes,
    /// The same, by ballots.
    Ballots,
}

/// The fields of a [`Kernel`] that decide what a thread keeps in its registers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Shape {
    depth: u32,
    texels: u32,
    neighbours: Neighbours,
}

/// These two fit the 128 registers of a thread on Apple's and Intel's GPUs.
const SMALL_WITH_LANES: Shape = Shape { depth: 3, texels: 1, neighbours: Lanes };
const SMALL_WITH_A_RING: Shape = Shape { depth: 2, texels: 1, neighbours: Ring };

const SHAPES: [Shape; 11] = [
    Shape { depth: 4, texels: 1, neighbours: Lanes },
    Shape { depth: 8, texels: 1, neighbours: Lanes },
    Shape { depth: 6, texels: 1, neighbours: Lanes },
    Shape { depth: 3, texels: 2, neighbours: Lanes },
    SMALL_WITH_LANES,
    Shape { depth: 4, texels: 1, neighbours: Ballots },
    Shape { depth: 8, texels: 1, neighbours: Ballots },
    Shape { depth: 4, texels: 1, neighbours: Ring },
    Shape { depth: 6, texels: 1, neighbours: Ring },
    Shape { depth: 2, texels: 2, neighbours: Ring },
    SMALL_WITH_A_RING,
];

/// Mirrors `Strips` in `shaders/strips.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Strips {
    rows: u32,
    across: u32,
    slots: u32,
}

/// Whether an adapter's subgroups suit the kernels that use them.
fn has_lanes(adapter: &wgpu::AdapterInfo, features: wgpu::Features) -> bool {
    // A narrower subgroup would waste too much on its outer lanes, and a wider one would not fit a workgroup.
    const NARROWEST: u32 = 8;
    const WIDEST: u32 = 64;
    let sizes = subgroup_sizes(adapter);
    features.contains(wgpu::Features::SUBGROUP) && *sizes.start() >= NARROWEST && *sizes.end() <= WIDEST
}

impl Kernel {
    pub const PLAINEST: Self =
        Self { depth: 1, texels: 1, workgroup: 64, neighbours: Ring, pairs: 1, ternary: false, threads: 1 << 16 };

    /// A safe guess for an adapter that has not been tuned.
    pub fn untuned(gpu: &Gpu) -> Self {
        Self::guess(&gpu.adapter.info, gpu.device.features())
    }

    fn guess(adapter: &wgpu::AdapterInfo, features: wgpu::Features) -> Self {
        let is_software = adapter.device_type == wgpu::DeviceType::Cpu;
        let has_few_registers = is_apple(adapter) || adapter.vendor == INTEL;
        let depth = if is_software { 8 } else { 4 };
        let shape = match (has_lanes(adapter, features), has_few_registers) {
            (true, true) => SMALL_WITH_LANES,
            (false, true) => SMALL_WITH_A_RING,
            (true, false) if adapter.vendor == AMD => Shape { depth, texels: 1, neighbours: Ballots },
            (true, false) => Shape { depth, texels: 1, neighbours: Lanes },
            (false, false) => Shape { depth, texels: 1, neighbours: Ring },
        };
        let threads = if is_software { 1 << 10 } else { 1 << 16 };
        Self { ternary: adapter.vendor == NVIDIA, threads, ..Self::PLAINEST }.with_shape(shape)
    }

    /// The kernels that tuning chooses among, apart from their circuits, loops, workgroups and threads.
    pub fn shapes(gpu: &Gpu) -> Vec<Self> {
        let has_lanes = has_lanes(&gpu.adapter.info, gpu.device.features());
        let usable = SHAPES.into_iter().filter(|shape| has_lanes || shape.neighbours == Ring);
        usable.map(|shape| Self::untuned(gpu).with_shape(shape)).collect()
    }

    /// Whether its shape is there for the sake of some make of card.
    pub fn is_specialised(self) -> bool {
        self.neighbours == Ballots || [SMALL_WITH_LANES, SMALL_WITH_A_RING].contains(&self.shape())
    }

    pub(super) fn shape(self) -> Shape {
        Shape { depth: self.depth, texels: self.texels, neighbours: self.neighbours }
    }

    fn with_shape(self, Shape { depth, texels, neighbours }: Shape) -> Self {
        // Ballots are for Radeons, whose compilers would copy every stage's registers in each turn.
        let pairs = if neighbours == Ballots { 2 } else { 1 };
        Self { depth, texels, neighbours, pairs, ..self }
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
        Self { depth: 1, texels: 1, pairs: 1, threads: TIMES_THE_THREADS * self.threads, ..self }
    }

    /// This kernel, and then ever plainer ones for a driver that gets it wrong.
    pub fn and_plainer(self) -> Vec<Self> {
        let plain = Self { threads: self.threads, ..Self::PLAINEST };
        let mut kernels = vec![self];
        kernels.extend([4, 2, 1].map(|depth| Self { depth: self.depth.min(depth), ..plain }));
        kernels.dedup();
        kernels
    }

    pub(super) fn pass(&self) -> Pass<Strips> {
        if self.neighbours == Ring { WITH_RING } else { WITH_LANES }
    }

    /// The kernel's WGSL. `odd` is the parity of the generation that a pass starts from.
    pub fn source(&self, rule: &CompiledRule, odd: bool, edges: Edges) -> String {
        self.configure(self.pass().shader(), rule, odd, edges).assemble()
    }

    /// Gives a shader that imports `shaders/step.wgsl` all that that needs.
    pub(super) fn configure(&self, shader: Shader, rule: &CompiledRule, odd: bool, edges: Edges) -> Shader {
        circuit::supply(shader, rule, odd, self.ternary)
            .set("DEPTH", self.depth)
            .set("TEXELS", self.texels)
            .set("WORKGROUP", self.workgroup)
            .set("PAIRS", self.pairs)
            .set("BALLOTS", self.neighbours == Ballots)
            .set("DEAD_EDGES", edges == Edges::Dead)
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
        if self.neighbours == Ring { threads } else { threads / subgroup * (subgroup - OUTER_LANES) }
    }
}

impl std::fmt::Display for Kernel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { depth, pairs, workgroup, threads, .. } = self;
        let halo = format!("{:?}", self.neighbours).to_lowercase();
        let words = 4 * self.texels;
        let gates = if self.ternary { 3 } else { 2 };
        write!(f, "{halo}-depth{depth}-words{words}-pairs{pairs}-gates{gates}-group{workgroup}-threads{threads}")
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
        crate::gpu::assert_mirrors!(Strips { rows, across, slots }, "Strips" in "strips.wgsl");
    }

    #[test]
    fn each_make_of_card_starts_with_a_kernel_that_suits_it() {
        // The widths are those that wgpu reports.
        for (name, vendor, widths, expected) in [
            ("Apple M2", 0, [4, 64], "lanes-depth3-words4-pairs1-gates2"),
            ("AMD Radeon Pro 5500M", 0, [4, 64], "ring-depth4-words4-pairs1-gates2"),
            ("Intel Arc A770", INTEL, [8, 32], "lanes-depth3-words4-pairs1-gates2"),
            ("AMD Radeon RX 6800", AMD, [32, 64], "ballots-depth4-words4-pairs2-gates2"),
            ("NVIDIA H100", NVIDIA, [32, 32], "lanes-depth4-words4-pairs1-gates3"),
        ] {
            let [subgroup_min_size, subgroup_max_size] = widths;
            let card = wgpu::AdapterInfo::new(wgpu::DeviceType::DiscreteGpu, wgpu::Backend::Noop);
            let card = wgpu::AdapterInfo { name: name.into(), vendor, subgroup_min_size, subgroup_max_size, ..card };
            let kernel = Kernel::guess(&card, wgpu::Features::SUBGROUP);
            assert!(kernel.to_string().starts_with(expected), "{name}: {kernel}");
            assert_eq!(Kernel::guess(&card, wgpu::Features::empty()).neighbours, Ring);
        }
    }

    #[test]
    fn every_shape_translates_for_every_back_end() {
        let compiled = CompiledRule::of(&Rule::LIFE);
        for shape in SHAPES {
            let kernel = Kernel::PLAINEST.with_shape(shape);
            crate::gpu::translate(&kernel.to_string(), &kernel.source(&compiled, false, Edges::Dead));
        }
    }

    #[test]
    fn every_shape_is_valid_wgsl_for_every_family_of_rule() {
        let mut rules = Rule::one_of_each_circuit(&mut rand::rngs::StdRng::seed_from_u64(1));
        rules.push(Rule::LIFE);
        for rule in rules {
            let compiled = CompiledRule::of(&rule);
            for shape in SHAPES {
                let deep = Kernel::PLAINEST.with_shape(shape).suiting(&compiled, shape.depth);
                let ternary = Kernel { ternary: true, ..deep };
                for (kernel, edges) in [(deep, Edges::Wrap), (ternary, Edges::Dead), (deep.single(), Edges::Dead)] {
                    // A ring must work on a device that has no subgroups.
                    let capabilities =
                        if kernel.neighbours == Ring { Capabilities::empty() } else { Capabilities::SUBGROUP };
                    let source = kernel.source(&compiled, kernel.ternary, edges);
                    kernel.pass().check_source(&format!("{kernel} for {rule}"), &source, capabilities);
                }
            }
        }
    }
}
