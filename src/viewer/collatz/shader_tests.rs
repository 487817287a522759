//! The fractal's shader, against the same pictures in f64.

use super::fractal_pass::SOURCE;
use crate::gpu::{Adapter, Gpu};
use std::collections::HashSet;
use teem_collatz::fractal::{Bailout, DEFAULT_VIEWPORT, Plate};
use teem_collatz::picture::Picture;
use teem_collatz::{Progress, Viewport};

const SIZE: [u32; 2] = [480, 320];

const RECEIPT: &str = include_str!("../../../shaders/receipt.wgsl");

/// Reports what the fragment shader's own functions give for each pixel.
const PROBE: &str = "
        @group(0) @binding(1) var<storage, read_write> probed: array<vec4f>;
        @compute @workgroup_size(8, 8)
        fn probe(@builtin(global_invocation_id) id: vec3u) {
            sign_receipt(id);
            let pixel = vec2f(id.xy) + 0.5;
            probed[id.y * 480u + id.x] = vec4f(colour_at(pixel) * 255.0, escape(point_at(pixel)).x);
        }";

fn plate(center: [f64; 2], width: f64) -> Plate {
    let viewport = Viewport { center, width };
    Plate { viewport, bailout: Bailout::DEFAULT, palette: Default::default(), size: SIZE, samples: 1 }
}

fn probe(gpu: &Gpu, plate: &Plate) -> Vec<[f32; 4]> {
    let pipeline = gpu.pipeline(format!("{SOURCE}{RECEIPT}{PROBE}"), "probe").unwrap();
    let view = gpu.upload("view", bytemuck::bytes_of(&plate.uniforms()), wgpu::BufferUsages::UNIFORM);
    let view = view.unwrap();
    let probed = gpu.storage("probed", u64::from(SIZE[0] * SIZE[1]) * 16).unwrap();
    let resources = [(0, view.as_entire_binding()), (1, probed.as_entire_binding())];
    gpu.run([&gpu.dispatch(&pipeline, resources, SIZE.map(|side| side / 8), 1.0)]).unwrap();
    gpu.download(&probed).unwrap()
}

#[test]
fn the_shader_agrees_with_f64() {
    let gpu = Gpu::open(Adapter::find(None).unwrap()).unwrap();
    let progress = &Progress::default();
    let home = plate(DEFAULT_VIEWPORT.center, DEFAULT_VIEWPORT.width);
    for plate in [
        home,
        Plate { samples: 2, palette: teem_pictures::Palette::Paper, ..home },
        Plate { bailout: Bailout { iterations: 6, radius: 3.0 }, ..home },
        Plate { bailout: Bailout { iterations: 1000, radius: 1e6 }, ..home },
        plate([-2.0, 0.3], 2.0),
        plate([3.0, 0.0], 0.5),
        plate([2.0, 0.0], 0.3),
        plate([27.0, 0.0], 1.0),
        // cos needs its argument reduced here, and cosh overflows in the next.
        plate([1000.0, 0.0], 8.0),
        plate([0.0, 0.0], 3000.0),
    ] {
        assert!(plate.suits_the_shader(), "{plate:?}");
        let probed = probe(&gpu, &plate);
        assert!(probed.as_flattened().iter().all(|number| number.is_finite()), "{plate:?}");
        let counts = plate.counts(0..SIZE[1], progress);
        let colours = plate.paint(0..SIZE[1], progress);
        let share = |agreeing: usize| agreeing as f64 / probed.len() as f64;
        let same_count = share(probed.iter().zip(counts).filter(|(gpu, cpu)| gpu[3] == *cpu as f32).count());
        let near = |gpu: &[f32; 4], cpu: &[u8; 3]| (0..3).all(|c| (gpu[c] - f32::from(cpu[c])).abs() < 4.0);
        let same_colour = share(probed.iter().zip(colours).filter(|(gpu, cpu)| near(gpu, cpu)).count());
        println!("{:?}: {same_count:.5} of counts, {same_colour:.5} of colours", plate.viewport);
        assert!(same_count >= 0.999 && same_colour >= 0.99, "{plate:?}: {same_count}, {same_colour}");
    }
}

#[test]
fn a_deep_view_is_left_to_f64_and_is_sharp() {
    // -1 is on a cycle that repels, so there is detail to its left at every depth.
    let plate = plate([-1.0 - 6e-11, 0.0], 1e-10);
    assert!(!plate.suits_the_shader());
    let pixels = plate.paint(0..SIZE[1], &Progress::default());
    // Rounded coordinates would repeat whole rows and columns.
    let columns: HashSet<Vec<_>> = (0..480).map(|x| pixels[x..].iter().step_by(480).collect()).collect();
    let upper_rows: HashSet<_> = pixels.chunks(480).take(160).collect();
    assert_eq!((columns.len(), upper_rows.len()), (480, 160));
}
