//! Buffers and textures. One that the device has no room for is an error that harms nothing else on it.
//!
//! OpenGL does not report a failed allocation: writes to it do nothing, and it reads as zeros. So there, each one
//! has to give back a mark that was written to its far end.

use super::Gpu;
use teem_core::error::Result;
use teem_core::platform::IN_A_BROWSER;
use teem_core::platform::memory::SMALL_BYTES;
use wgpu::{BufferUsages, TextureUsages};

/// As long as a texel.
const MARK: [u8; 16] = *b"there is room...";

impl Gpu {
    /// A zeroed buffer that shaders read and write.
    pub fn storage(&self, label: &str, size_in_bytes: u64) -> Result<wgpu::Buffer> {
        self.proven_buffer(label, size_in_bytes, BufferUsages::STORAGE)
    }

    /// A buffer that holds `contents`, which should be some megabytes at most.
    pub fn upload(&self, label: &str, contents: &[u8], usage: BufferUsages) -> Result<wgpu::Buffer> {
        let buffer = self.proven_buffer(label, contents.len() as u64, usage)?;
        self.write(&buffer, 0, contents);
        Ok(buffer)
    }

    /// A buffer that holds one uniform struct.
    pub fn uniform(&self, label: &str, value: &impl bytemuck::Pod) -> Result<wgpu::Buffer> {
        // OpenGL rounds the size of a uniform block up to this, and wants a buffer that is no smaller.
        const BLOCK_ALIGNMENT: usize = 16;
        let mut bytes = bytemuck::bytes_of(value).to_vec();
        bytes.resize(bytes.len().next_multiple_of(BLOCK_ALIGNMENT), 0);
        self.upload(label, &bytes, BufferUsages::UNIFORM)
    }

    /// A zeroed texture of four words a texel, which shaders read or write.
    pub fn texture(&self, label: &str, width: u32, height: u32) -> Result<wgpu::TextureView> {
        let copies =
            if self.is_opengl() { TextureUsages::COPY_SRC | TextureUsages::COPY_DST } else { TextureUsages::empty() };
        let descriptor = wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba32Uint,
            usage: TextureUsages::TEXTURE_BINDING | TextureUsages::STORAGE_BINDING | copies,
            view_formats: &[],
        };
        let texture = self.allocate(|| self.device.create_texture(&descriptor))?;
        if self.is_opengl() {
            self.prove_texture(&texture)?;
        }
        Ok(texture.create_view(&Default::default()))
    }

    pub(super) fn buffer(&self, label: &str, size: u64, usage: BufferUsages) -> Result<wgpu::Buffer> {
        let descriptor = wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        // Asking a browser whether it worked takes a trip to another process. If one this small fails, so does the device.
        if IN_A_BROWSER && size <= SMALL_BYTES {
            return Ok(self.device.create_buffer(&descriptor));
        }
        self.allocate(|| self.device.create_buffer(&descriptor))
    }

    fn proven_buffer(&self, label: &str, size: u64, usage: BufferUsages) -> Result<wgpu::Buffer> {
        let buffer = self.buffer(label, size, usage | BufferUsages::COPY_SRC | BufferUsages::COPY_DST)?;
        if self.is_opengl() {
            let length = size.min(MARK.len() as u64);
            let offset = size - length;
            self.prove(
                &MARK[..length as usize],
                |bytes| self.write(&buffer, offset, bytes),
                |encoder, target| encoder.copy_buffer_to_buffer(&buffer, offset, target, 0, length),
            )?;
        }
        Ok(buffer)
    }

    fn allocate<T>(&self, create: impl FnOnce() -> T) -> Result<T> {
        #[cfg(test)]
        self.allocations.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        self.attempt(wgpu::ErrorFilter::OutOfMemory, create)?.ok_or_else(|| self.out_of_memory())
    }

    /// Replaces some megabytes at most of a buffer, before the next work that is submitted.
    pub fn write(&self, buffer: &wgpu::Buffer, offset: u64, bytes: &[u8]) {
        self.receipts.upload(|| self.queue.write_buffer(buffer, offset, bytes));
    }

    fn prove_texture(&self, texture: &wgpu::Texture) -> Result<()> {
        let origin = wgpu::Origin3d { x: texture.width() - 1, y: texture.height() - 1, z: 0 };
        let corner = wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() };
        let one_texel = wgpu::Extent3d::default();
        let layout = wgpu::TexelCopyBufferLayout::default();
        self.prove(
            &MARK,
            |bytes| self.receipts.upload(|| self.queue.write_texture(corner, bytes, layout, one_texel)),
            |encoder, buffer| {
                encoder.copy_texture_to_buffer(corner, wgpu::TexelCopyBufferInfo { buffer, layout }, one_texel)
            },
        )
    }

    /// Fails unless `copy` gives the `mark` that `write` was given. It leaves zeros in its place.
    fn prove(
        &self,
        mark: &[u8],
        write: impl Fn(&[u8]),
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<()> {
        write(mark);
        let length = mark.len() as u64;
        let came_back = self.start_copy(length, &self.staging(length)?, copy).read(|bytes| bytes == mark)?;
        if !came_back {
            return Err(self.out_of_memory());
        }
        write(&vec![0; mark.len()]);
        Ok(())
    }
}
