//! The files of `shaders/` that the assembler can use, built into the program.

macro_rules! files {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!("../../../shaders/", $name))),)*]
    };
}

const FILES: &[(&str, &str)] = files![
    "age.wgsl",
    "batch.wgsl",
    "blocks.wgsl",
    "count.wgsl",
    "counted.wgsl",
    "fill.wgsl",
    "finish_frame.wgsl",
    "frame.wgsl",
    "generated/circuit.wgsl",
    "halo.wgsl",
    "list_patches.wgsl",
    "long_dispatch.wgsl",
    "lookup.wgsl",
    "outline.wgsl",
    "patches.wgsl",
    "planes.wgsl",
    "receipt.wgsl",
    "ring.wgsl",
    "row_cells.wgsl",
    "row_sums.wgsl",
    "sign_off.wgsl",
    "soup.wgsl",
    "soups/arena.wgsl",
    "soups/count.wgsl",
    "soups/inspect.wgsl",
    "soups/launch.wgsl",
    "soups/round.wgsl",
    "soups/shapes.wgsl",
    "states.wgsl",
    "step.wgsl",
    "step_lanes.wgsl",
    "step_patches.wgsl",
    "step_ring.wgsl",
    "strips.wgsl",
    "survey.wgsl",
    "texel.wgsl",
    "threefry.wgsl",
    "tile.wgsl",
    "transfer.wgsl",
];

pub(super) fn text_of(file: &str) -> Option<&'static str> {
    FILES.iter().find(|(name, _)| *name == file).map(|(_, text)| *text)
}
