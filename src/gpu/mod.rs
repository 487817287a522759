//! Adapters, devices, shader sources and submissions. Nothing here knows of Life.

mod adapter;
mod device;
mod download;
mod memory;
mod receipts;
mod submit;
mod unusable;
mod vetting;
mod visible;
mod vulkan;
pub(crate) mod wgsl;

pub(crate) use adapter::Adapter;
pub(crate) use adapter::unusable_cards;
pub(crate) use device::{Gpu, is_apple, silence_handled_panics, subgroup_sizes};
pub(crate) use download::{Download, Staging};
pub(crate) use submit::Dispatch;
pub(crate) use vetting::forget_failed_kernels;
pub(crate) use wgsl::Shader;
#[cfg(test)]
pub(crate) use wgsl::testing::{Scalars, assert_mirrors, translate, validate};

/// The numbers that PCI gives the makers of cards.
pub(crate) const NVIDIA: u32 = 0x10de;
pub(crate) const AMD: u32 = 0x1002;
pub(crate) const INTEL: u32 = 0x8086;

fn compile(device: &wgpu::Device, module: &wgpu::ShaderModule, entry: &str) -> wgpu::ComputePipeline {
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(entry),
        layout: None,
        module,
        entry_point: Some(entry),
        // Some drivers clear workgroup memory wrongly or very slowly, so shaders write what they will read.
        compilation_options: wgpu::PipelineCompilationOptions {
            zero_initialize_workgroup_memory: false,
            ..Default::default()
        },
        cache: None,
    })
}
