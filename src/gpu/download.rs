//! Copying results back from the device.

use super::Gpu;
use super::receipts::{Receipts, Submitted};
use std::sync::Arc;
use teem_core::error::Result;
use teem_core::platform::IN_A_BROWSER;
use teem_core::platform::threads::{Receiver, channel, receive};
use wgpu::BufferUsages;

/// Memory that the host can read, for one download at a time.
pub(crate) struct Staging(Arc<wgpu::Buffer>);

impl Staging {
    /// Whether a download of so many bytes could begin.
    pub fn has_room_for(&self, bytes: u64) -> bool {
        let is_in_use = Arc::strong_count(&self.0) > 1;
        !is_in_use && bytes + Receipts::COUNT_BYTES <= self.0.size()
    }
}

/// A copy that is under way. The device can be given more work meanwhile.
pub(crate) struct Download {
    gpu: Gpu,
    staging: Arc<wgpu::Buffer>,
    bytes: u64,
    submitted: Submitted,
    mapped: Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl Gpu {
    pub fn staging(&self, bytes: u64) -> Result<Staging> {
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        Ok(Staging(self.buffer("download", bytes + Receipts::COUNT_BYTES, usage)?.into()))
    }

    /// A buffer's contents. It fails unless all the work before it ran to its end.
    pub fn download<T: bytemuck::Pod>(&self, buffer: &wgpu::Buffer) -> Result<Vec<T>> {
        let staging = self.staging(buffer.size())?;
        self.start_download(buffer, buffer.size(), &staging).read(bytemuck::pod_collect_to_vec)
    }

    /// Begins to copy the first `bytes` of a buffer, as they are after the work that has been submitted.
    pub fn start_download(&self, buffer: &wgpu::Buffer, bytes: u64, staging: &Staging) -> Download {
        self.start_copy(bytes, staging, |encoder, target| encoder.copy_buffer_to_buffer(buffer, 0, target, 0, bytes))
    }

    /// Begins to copy a whole buffer, and leaves zeros in it.
    pub fn start_draining(&self, buffer: &wgpu::Buffer, staging: &Staging) -> Download {
        self.start_copy(buffer.size(), staging, |encoder, target| {
            encoder.copy_buffer_to_buffer(buffer, 0, target, 0, buffer.size());
            encoder.clear_buffer(buffer, 0, None);
        })
    }

    /// `copy` adds a command that fills the first `bytes` of the buffer that it is given.
    pub(super) fn start_copy(
        &self,
        bytes: u64,
        Staging(staging): &Staging,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Download {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.receipts.close(encoder.begin_compute_pass(&Default::default()));
        copy(&mut encoder, staging);
        self.receipts.copy_count(&mut encoder, staging, bytes);
        let submitted = self.receipts.submit(&self.queue, encoder, 0);
        let (sender, mapped) = channel();
        let range = ..bytes + Receipts::COUNT_BYTES;
        staging.map_async(wgpu::MapMode::Read, range, move |outcome| drop(sender.send(outcome)));
        Download { gpu: self.clone(), staging: staging.clone(), bytes, submitted, mapped }
    }
}

impl Download {
    /// Waits for the bytes, and hands them to `take`. It fails unless all the work before them ran to its end.
    pub fn read<T>(self, take: impl FnOnce(&[u8]) -> T) -> Result<T> {
        let gpu = &self.gpu;
        // A browser calls back by itself, and a wait there would also be for any later work.
        if !IN_A_BROWSER {
            gpu.wait_for(&self.submitted.index)?;
        }
        // Another thread's poll may be the one that runs the callback.
        let mapped = receive(&self.mapped);
        gpu.check()?;
        mapped.ok_or_else(|| gpu.failed("it stopped answering"))?.map_err(|cause| gpu.failed(cause))?;
        let range = ..self.bytes + Receipts::COUNT_BYTES;
        let bytes = self.staging.get_mapped_range(range).map_err(|cause| gpu.failed(cause))?;
        match bytes.split_last_chunk() {
            Some((contents, count)) if u32::from_ne_bytes(*count) == self.submitted.count => Ok(take(contents)),
            _ => Err(gpu.failed("the system stopped some of its work")),
        }
    }
}

impl Drop for Download {
    fn drop(&mut self) {
        self.staging.unmap();
    }
}
