//! Runs `shaders/fractal.wgsl` on the window's device. It draws into a texture, so a view at rest costs nothing.

use super::layer::Layer;
use crate::viewer::common::platform::trace;
use eframe::egui::{self, TextureId};
use eframe::egui_wgpu::RenderState;
use std::time::Duration;
use teem_collatz::fractal::Plate;
use teem_collatz::fractal::shader::Uniforms;
use teem_core::platform::Instant;

pub(super) const SOURCE: &str = include_str!("../../../shaders/fractal.wgsl");

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub struct FractalPass {
    state: RenderState,
    /// Compiled at the first use, which most windows never come to.
    program: Option<Program>,
    target: Option<Target>,
    /// The passes in a row, while the view was moving, that came late.
    late_passes: u32,
}

struct Program {
    pipeline: wgpu::RenderPipeline,
    uniforms: wgpu::Buffer,
    bindings: wgpu::BindGroup,
}

struct Target {
    view: wgpu::TextureView,
    id: TextureId,
    drawn: Plate,
    drawn_at: Instant,
}

impl FractalPass {
    pub fn new(state: RenderState) -> Self {
        Self { state, program: None, target: None, late_passes: 0 }
    }

    fn is_software(&self) -> bool {
        self.state.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Whether it can draw a moving view anew in every pass. Once it has failed to, it never tries again.
    pub fn keeps_up(&mut self, context: &egui::Context) -> bool {
        const LONGEST_PASS: f32 = 0.04;
        const MOST_LATE_PASSES: u32 = 4;
        if self.late_passes < MOST_LATE_PASSES {
            let is_late = context.input(|input| input.unstable_dt) > LONGEST_PASS;
            self.late_passes = if is_late { self.late_passes + 1 } else { 0 };
        }
        self.late_passes < MOST_LATE_PASSES && !self.is_software()
    }

    /// Takes one sample a pixel while the view changes, and more once it rests.
    pub fn draw(&mut self, context: &egui::Context, plate: Plate) -> Layer {
        const REST: Duration = Duration::from_millis(250);
        let fine = Plate { samples: plate.samples_for_the_shader(self.is_software()), ..plate };
        let texture = match &self.target {
            Some(target) if target.drawn == fine => target.id,
            Some(target) if target.drawn == plate && target.drawn_at.elapsed() < REST => {
                context.request_repaint_after(REST.saturating_sub(target.drawn_at.elapsed()));
                target.id
            }
            Some(target) if target.drawn == plate => self.render(fine),
            _ => {
                context.request_repaint_after(REST);
                self.render(plate)
            }
        };
        Layer { texture, viewport: plate.viewport, size: plate.size }
    }

    fn render(&mut self, plate: Plate) -> TextureId {
        let RenderState { device, queue, renderer, .. } = &self.state;
        if let Some(outgrown) = self.target.take_if(|target| target.drawn.size != plate.size) {
            renderer.write().free_texture(&outgrown.id);
        }
        let program = self.program.get_or_insert_with(|| Program::new(device));
        let target = self.target.get_or_insert_with(|| Target::new(&self.state, plate));
        queue.write_buffer(&program.uniforms, 0, bytemuck::bytes_of(&plate.uniforms()));
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("fractal"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.view,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations::default(),
            })],
            ..Default::default()
        });
        pass.set_pipeline(&program.pipeline);
        pass.set_bind_group(0, &program.bindings, &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        queue.submit([encoder.finish()]);
        target.drawn = plate;
        target.drawn_at = Instant::now();
        trace(format_args!("shaded"));
        target.id
    }
}

impl Program {
    fn new(device: &wgpu::Device) -> Self {
        let source = wgpu::ShaderSource::Wgsl(SOURCE.into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("fractal"), source });
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("fractal"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(FORMAT.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let uniforms = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("fractal"),
            size: size_of::<Uniforms>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("fractal"),
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: uniforms.as_entire_binding() }],
        });
        Self { pipeline, uniforms, bindings }
    }
}

impl Target {
    fn new(state: &RenderState, plate: Plate) -> Self {
        let texture = state.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("fractal"),
            size: wgpu::Extent3d { width: plate.size[0], height: plate.size[1], depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        let view = texture.create_view(&Default::default());
        let id = state.renderer.write().register_native_texture(&state.device, &view, wgpu::FilterMode::Linear);
        Self { view, id, drawn: plate, drawn_at: Instant::now() }
    }
}
