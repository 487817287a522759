//! Proof that the device did all that it was given.
//!
//! On Metal the system can kill any one pass, or a batch of uploads, and wgpu reports it as finished. So the work
//! keeps a count on the device. Each dispatch adds to it as it begins, and one more closes the same pass. That one
//! also adds a ticket that travels with the uploads. Each download brings the count along, to compare with the host's.

use super::Shader;
use std::sync::{Mutex, MutexGuard};
use wgpu::{BufferUsages, CommandEncoder, ComputePass, Queue, SubmissionIndex};

/// Where the fields of `Receipts` in `shaders/receipt.wgsl` lie.
const COUNT_OFFSET: u64 = 0;
const TICKET_OFFSET: u64 = 4;
const BUFFER_BYTES: u64 = 8;

#[derive(Debug)]
pub(super) struct Receipts {
    ledger: Mutex<Ledger>,
    pub buffer: wgpu::Buffer,
    sign_off: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
}

/// What the device should have.
#[derive(Debug, Default)]
struct Ledger {
    count: u32,
    ticket: u32,
    /// Whether there are uploads that the next submission will take along.
    has_uploads: bool,
}

/// Work that is on its way, and the count that the device has once it is done.
pub(super) struct Submitted {
    pub index: SubmissionIndex,
    pub count: u32,
}

impl Receipts {
    /// Mirrored in `shaders/receipt.wgsl`.
    pub const BINDING: u32 = 15;
    pub const COUNT_BYTES: u64 = 4;

    pub fn new(device: &wgpu::Device) -> Self {
        let label = Some("receipts");
        let source = wgpu::ShaderSource::Wgsl(Shader::new("sign_off.wgsl").assemble().into());
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let sign_off = super::compile(device, &module, "sign_off");
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label,
            size: BUFFER_BYTES,
            usage: BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let entries = &[wgpu::BindGroupEntry { binding: Self::BINDING, resource: buffer.as_entire_binding() }];
        let layout = &sign_off.get_bind_group_layout(0);
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout, entries });
        Self { ledger: Mutex::default(), buffer, sign_off, bindings }
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().expect("no holder panics")
    }

    /// Runs `write`, which puts uploads on the queue. No submission comes between those and their ticket.
    pub fn upload(&self, write: impl FnOnce()) {
        let mut ledger = self.ledger();
        write();
        ledger.has_uploads = true;
    }

    /// Ends the one pass of a submission.
    pub fn close(&self, mut pass: ComputePass<'_>) {
        pass.set_pipeline(&self.sign_off);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.dispatch_workgroups(1, 1, 1);
    }

    pub fn copy_count(&self, encoder: &mut CommandEncoder, buffer: &wgpu::Buffer, offset: u64) {
        encoder.copy_buffer_to_buffer(&self.buffer, COUNT_OFFSET, buffer, offset, Self::COUNT_BYTES);
    }

    /// `encoder` holds one [closed](Self::close) pass, with so many `dispatches` before the last.
    pub fn submit(&self, queue: &Queue, encoder: CommandEncoder, dispatches: u32) -> Submitted {
        let commands = encoder.finish();
        let mut ledger = self.ledger();
        if std::mem::take(&mut ledger.has_uploads) {
            ledger.ticket = ledger.ticket.wrapping_add(1);
            queue.write_buffer(&self.buffer, TICKET_OFFSET, &ledger.ticket.to_ne_bytes());
        }
        ledger.count = ledger.count.wrapping_add(dispatches + 1).wrapping_add(ledger.ticket);
        Submitted { index: queue.submit([commands]), count: ledger.count }
    }
}
