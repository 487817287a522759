//! Proof that the device did all that it was given.
//!
//! On Metal, wgpu reports work that the system has killed as finished. So each submission ends by counting itself on
//! the device, and each download brings that count along.

use std::sync::Mutex;
use wgpu::{BufferUsages, CommandEncoder, Queue, SubmissionIndex};

#[derive(Debug)]
pub(super) struct Receipts {
    /// The host's count of submissions.
    submitted: Mutex<u32>,
    /// The device's count.
    finished: wgpu::Buffer,
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
}

impl Receipts {
    pub const BYTES: u64 = 4;

    pub fn new(device: &wgpu::Device) -> Self {
        let module = device.create_shader_module(wgpu::include_wgsl!("../../shaders/receipt.wgsl"));
        let pipeline = super::compile(device, &module, "sign_off");
        let label = Some("receipts");
        let finished = device.create_buffer(&wgpu::BufferDescriptor {
            label,
            size: Self::BYTES,
            usage: BufferUsages::STORAGE | BufferUsages::COPY_SRC,
            mapped_at_creation: false,
        });
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: finished.as_entire_binding() }];
        let layout = &pipeline.get_bind_group_layout(0);
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout, entries });
        Self { submitted: Mutex::new(0), finished, pipeline, bindings }
    }

    pub fn submit(&self, queue: &Queue, encoder: CommandEncoder) -> SubmissionIndex {
        self.submit_with(queue, encoder, |_| ()).0
    }

    /// Also returns the count that must then lie in `buffer` at `offset`.
    pub fn submit_and_copy(
        &self,
        queue: &Queue,
        encoder: CommandEncoder,
        buffer: &wgpu::Buffer,
        offset: u64,
    ) -> (SubmissionIndex, u32) {
        self.submit_with(queue, encoder, |encoder| {
            encoder.copy_buffer_to_buffer(&self.finished, 0, buffer, offset, Self::BYTES)
        })
    }

    /// `last` adds the commands that follow the counting.
    fn submit_with(
        &self,
        queue: &Queue,
        mut encoder: CommandEncoder,
        last: impl FnOnce(&mut CommandEncoder),
    ) -> (SubmissionIndex, u32) {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.dispatch_workgroups(1, 1, 1);
        drop(pass);
        last(&mut encoder);
        let commands = encoder.finish();
        let mut submitted = self.submitted.lock().expect("no holder panics");
        *submitted = submitted.wrapping_add(1);
        (queue.submit([commands]), *submitted)
    }
}

#[test]
fn work_that_never_ran_spoils_every_later_download() {
    let gpu = super::Gpu::open(super::Adapter::find(None).unwrap()).unwrap();
    let buffer = gpu.storage("zeros", 8).unwrap();
    assert_eq!(gpu.download::<u32>(&buffer).unwrap(), [0, 0]);
    *gpu.receipts.submitted.lock().unwrap() += 1;
    assert!(gpu.download::<u32>(&buffer).unwrap_err().to_string().contains("stopped some of its work"));
    assert!(gpu.check().is_err());
}
