//! Adapters, devices, shader sources and submissions. Nothing here knows of Life.

mod adapter;
mod device;
mod receipts;
mod submit;
pub(crate) mod wgsl;

pub(crate) use adapter::Adapter;
pub(crate) use device::{Gpu, silence_handled_panics};
pub(crate) use submit::Dispatch;
pub(crate) use wgsl::Shader;
#[cfg(test)]
pub(crate) use wgsl::testing::{Scalars, assert_mirrors, validate};

fn compile(device: &wgpu::Device, module: &wgpu::ShaderModule, entry: &str) -> wgpu::ComputePipeline {
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(entry),
        layout: None,
        module,
        entry_point: Some(entry),
        compilation_options: Default::default(),
        cache: None,
    })
}
