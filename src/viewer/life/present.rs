//! The render pass that draws the board. It runs on the window's device, not the simulation's.

use eframe::egui::{self, PaintCallbackInfo};
use eframe::egui_wgpu::{CallbackResources, CallbackTrait, RenderState, ScreenDescriptor};
use std::sync::Arc;
use teem_core::board::{Frame, Rect, Shading, View};
use teem_pictures::{Camera, ColourTable, Colouring};
use wgpu::util::StagingBelt;

/// The colour table has a column for each density and room for a row for each shade.
const TABLE_SIZE: [u32; 2] = [256, 256];

/// Grid lines fade in as cells grow from the one size to the other, in pixels.
const GRID_LINES_BEGIN: f32 = 5.0;
const GRID_LINES_ARE_FULL: f32 = 12.0;

/// Every so many lines, one is bolder.
const CELLS_BETWEEN_BOLD_LINES: i64 = 10;

/// Smaller cells are blended with their neighbours, unless they are a whole number of pixels wide.
const SMALLEST_UNBLENDED_CELL: f64 = 4.0;

/// The frame's texture is this much larger than a frame needs, so that it seldom has to be replaced.
const SPARE_TEXELS: u32 = 255;

/// Mirrors `Placement` in `shaders/present.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Placement {
    board: [f32; 4],
    surround: [f32; 4],
    grid_line: [f32; 4],
    bold_line: [f32; 4],
    frame_corner: [f32; 2],
    frame_size: [f32; 2],
    decade: [f32; 2],
    block_size: f32,
    sharpness: f32,
    is_hexagonal: u32,
    padding: [f32; 3],
}

/// What lasts from one drawing to the next.
struct Presenter {
    pipeline: wgpu::RenderPipeline,
    placement: wgpu::Buffer,
    colour_table: wgpu::Texture,
    /// The colours in that table, and what its shades stand for.
    colouring: Option<(Colouring, Shading)>,
    /// It is replaced only when a frame outgrows it.
    frame: Option<FrameTexture>,
    shown: Option<Arc<Frame>>,
}

struct FrameTexture {
    texture: wgpu::Texture,
    bindings: wgpu::BindGroup,
    /// Frames reach the texture through its buffers, which are used again.
    belt: StagingBelt,
}

impl FrameTexture {
    fn new(device: &wgpu::Device, presenter: &Presenter, [width, height]: [u32; 2]) -> Self {
        let texture = texture(device, wgpu::TextureFormat::Rg8Uint, [width, height]);
        let frame_view = texture.create_view(&Default::default());
        let table_view = presenter.colour_table.create_view(&Default::default());
        let entries = [
            wgpu::BindGroupEntry { binding: 0, resource: presenter.placement.as_entire_binding() },
            wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::TextureView(&frame_view) },
            wgpu::BindGroupEntry { binding: 2, resource: wgpu::BindingResource::TextureView(&table_view) },
        ];
        let layout = &presenter.pipeline.get_bind_group_layout(0);
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });
        let belt = StagingBelt::new(device.clone(), u64::from(row_pitch(width)) * u64::from(height));
        Self { texture, bindings, belt }
    }

    fn show(&mut self, encoder: &mut wgpu::CommandEncoder, frame: &Frame, [width, height]: [u32; 2]) {
        const ALIGNMENT: wgpu::BufferSize = wgpu::BufferSize::new(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as u64).unwrap();
        let pitch = row_pitch(width);
        let Some(bytes) = wgpu::BufferSize::new(u64::from(pitch) * u64::from(height)) else { return };
        let staging = self.belt.allocate(bytes, ALIGNMENT);
        // This fails only on a lost device, which is reported in another way.
        if let Ok(mut rows) = staging.get_mapped_range_mut() {
            for (start, blocks) in (0..).step_by(pitch as usize).zip(frame.blocks.chunks(width as usize)) {
                rows.slice(start..start + size_of_val(blocks)).copy_from_slice(blocks.as_flattened());
            }
        }
        let layout =
            wgpu::TexelCopyBufferLayout { offset: staging.offset(), bytes_per_row: Some(pitch), rows_per_image: None };
        let source = wgpu::TexelCopyBufferInfo { buffer: staging.buffer(), layout };
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        encoder.copy_buffer_to_texture(source, self.texture.as_image_copy(), size);
        self.belt.finish_and_recall_on_submit(encoder);
    }
}

/// The bytes from one row of blocks to the next, in a buffer.
fn row_pitch(width: u32) -> u32 {
    (width * size_of::<[u8; 2]>() as u32).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

fn texture(device: &wgpu::Device, format: wgpu::TextureFormat, [width, height]: [u32; 2]) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some("board"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    })
}

fn upload(queue: &wgpu::Queue, texture: &wgpu::Texture, [width, height]: [u32; 2], texels: &[u8]) {
    if !texels.is_empty() {
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(texels.len() as u32 / height), ..Default::default() };
        queue.write_texture(
            texture.as_image_copy(),
            texels,
            layout,
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
    }
}

pub fn install(state: &RenderState) {
    let module = &state.device.create_shader_module(wgpu::include_wgsl!("../../../shaders/present.wgsl"));
    let pipeline = state.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("board"),
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &[("WANTS_LINEAR", state.target_format.is_srgb().into())],
                ..Default::default()
            },
            targets: &[Some(state.target_format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let placement = state.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("placement"),
        size: size_of::<Placement>() as u64,
        usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let colour_table = texture(&state.device, wgpu::TextureFormat::Rgba8Uint, TABLE_SIZE);
    let presenter = Presenter { pipeline, placement, colour_table, colouring: None, frame: None, shown: None };
    state.renderer.write().callback_resources.insert(presenter);
}

/// One drawing of the latest frame, moved and scaled to where the camera is now.
pub struct Drawing {
    pub frame: Arc<Frame>,
    pub camera: Camera,
    /// The canvas's corner in the window, in pixels.
    pub corner: [f64; 2],
    pub board: Rect,
    pub colouring: Colouring,
    pub grid_lines: bool,
}

impl Drawing {
    pub fn into_shape(self, canvas: egui::Rect) -> egui::Shape {
        eframe::egui_wgpu::Callback::new_paint_callback(canvas, self).into()
    }

    fn grid_line_opacity(&self) -> f32 {
        if !self.grid_lines || self.frame.view.shift > 0 {
            return 0.0;
        }
        egui::remap_clamp(self.camera.scale as f32, GRID_LINES_BEGIN..=GRID_LINES_ARE_FULL, 0.0..=1.0)
    }

    /// See `Placement` in the shader.
    fn sharpness(&self, block_size: f64) -> f64 {
        let is_even = block_size.fract() == 0.0 && !self.camera.is_hexagonal;
        match self.frame.view.shift {
            0 if is_even || block_size >= SMALLEST_UNBLENDED_CELL => 0.0,
            0 => block_size.max(1.0),
            _ => 1.0,
        }
    }

    fn placement(&self) -> Placement {
        let View { blocks, shift } = self.frame.view;
        let cells = self.frame.view.cells();
        let corner = self.camera.pixel_of([cells.left, cells.top]);
        let board = self.board.blocks(shift, shift).moved(-blocks.left, -blocks.top);
        let block_size = self.camera.scale * 2f64.powi(shift as i32);
        let with_alpha = |colour: [u8; 4], alpha: f32| {
            let [r, g, b, _] = colour.map(|channel| f32::from(channel) / 255.0);
            [r, g, b, alpha]
        };
        let palette = self.colouring.palette;
        Placement {
            board: [board.left, board.top, board.right, board.bottom].map(|edge| edge as f32),
            surround: with_alpha(palette.surround(), 1.0),
            grid_line: with_alpha(palette.surround(), self.grid_line_opacity()),
            bold_line: with_alpha(palette.bold_line(), self.grid_line_opacity()),
            frame_corner: [0, 1].map(|axis| (corner[axis] + self.corner[axis]) as f32),
            frame_size: [blocks.width() as f32, blocks.height() as f32],
            decade: [cells.left, cells.top].map(|cell| cell.rem_euclid(CELLS_BETWEEN_BOLD_LINES) as f32),
            block_size: block_size as f32,
            sharpness: self.sharpness(block_size) as f32,
            is_hexagonal: self.camera.is_hexagonal.into(),
            padding: [0.0; 3],
        }
    }
}

impl CallbackTrait for Drawing {
    fn prepare(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        _: &ScreenDescriptor,
        encoder: &mut wgpu::CommandEncoder,
        resources: &mut CallbackResources,
    ) -> Vec<wgpu::CommandBuffer> {
        let presenter: &mut Presenter = resources.get_mut().expect("installed at start-up");
        queue.write_buffer(&presenter.placement, 0, bytemuck::bytes_of(&self.placement()));
        let colouring = Some((self.colouring.clone(), self.frame.shading));
        if presenter.colouring != colouring {
            presenter.colouring = colouring;
            let ColourTable(rows) = ColourTable::new(&self.colouring, self.frame.shading);
            upload(
                queue,
                &presenter.colour_table,
                [TABLE_SIZE[0], rows.len() as u32],
                rows.as_flattened().as_flattened(),
            );
        }
        if presenter.shown.as_ref().is_some_and(|shown| Arc::ptr_eq(shown, &self.frame)) {
            return Vec::new();
        }
        presenter.shown = Some(self.frame.clone());
        let size = [self.frame.view.blocks.width() as u32, self.frame.view.blocks.height() as u32];
        // On a screen of 8K, a frame can be wider than any texture. The last one then stays.
        if size[0].max(size[1]) > device.limits().max_texture_dimension_2d {
            return Vec::new();
        }
        let holds_it = |frame: &FrameTexture| frame.texture.width() >= size[0] && frame.texture.height() >= size[1];
        let frame = presenter.frame.take().filter(holds_it).unwrap_or_else(|| {
            let room = [0, 1].map(|axis| (size[axis] + SPARE_TEXELS).min(device.limits().max_texture_dimension_2d));
            FrameTexture::new(device, presenter, room)
        });
        presenter.frame.insert(frame).show(encoder, &self.frame, size);
        Vec::new()
    }

    fn paint(&self, _: PaintCallbackInfo, pass: &mut wgpu::RenderPass<'static>, resources: &CallbackResources) {
        if let Some(Presenter { pipeline, frame: Some(FrameTexture { bindings, .. }), .. }) = resources.get() {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, bindings, &[]);
            pass.draw(0..3, 0..1);
        }
    }
}
