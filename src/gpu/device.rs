//! A device that turns wgpu's panics and silent failures into errors.

use super::receipts::Receipts;
use super::{Adapter, compile};
use std::cell::Cell;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};
use teem_core::error::{Error, Remedy, Result};
use wgpu::BufferUsages;

#[derive(Clone, Debug)]
pub(crate) struct Gpu {
    pub adapter: Adapter,
    pub device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    /// The first failure. After one, nothing that the device reports can be trusted.
    failure: Arc<OnceLock<Failure>>,
    pub(super) receipts: Arc<Receipts>,
    /// By source and entry point.
    pipelines: Arc<Mutex<HashMap<(String, &'static str), wgpu::ComputePipeline>>>,
}

#[derive(Debug)]
enum Failure {
    OutOfMemory,
    Other(String),
}

// Whether this thread is in `wait_for`, which catches panics.
thread_local!(static IS_WAITING: Cell<bool> = const { Cell::new(false) });

/// Keeps the panic that becomes a lost device's error from being printed too.
pub(crate) fn silence_handled_panics() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !IS_WAITING.get() {
            usual(panic);
        }
    }));
}

impl Gpu {
    pub fn open(adapter: Adapter) -> Result<Self> {
        let features = adapter.raw.features() & wgpu::Features::SUBGROUP;
        let limits = adapter.raw.limits();
        Self::open_with(adapter, features, limits)
    }

    pub fn open_with(
        adapter: Adapter,
        required_features: wgpu::Features,
        required_limits: wgpu::Limits,
    ) -> Result<Self> {
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("teem"),
            required_features,
            required_limits,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.raw.request_device(&descriptor))
            .map_err(|cause| Error::device(format!("cannot open {adapter} ({cause})")).with(Remedy::CpuEngine))?;
        let failure = Arc::new(OnceLock::new());
        let on_error = failure.clone();
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => Failure::OutOfMemory,
                other => Failure::Other(other.to_string()),
            });
        }));
        let on_loss = failure.clone();
        // After a loss, submitting still reports success.
        device.set_device_lost_callback(move |_, cause| {
            on_loss.get_or_init(|| Failure::Other(format!("the device was lost {cause}").trim_end().into()));
        });
        let receipts = Arc::new(Receipts::new(&device));
        let gpu = Self { adapter, device, queue, failure, receipts, pipelines: Arc::default() };
        gpu.check()?;
        Ok(gpu)
    }

    /// The widths that subgroups may have, if shaders can use them.
    pub fn subgroup_sizes(&self) -> Option<std::ops::RangeInclusive<u32>> {
        if !self.device.features().contains(wgpu::Features::SUBGROUP) {
            return None;
        }
        Some(self.adapter.info.subgroup_min_size..=self.adapter.info.subgroup_max_size)
    }

    /// Whether everything asked of the device so far has worked.
    pub fn check(&self) -> Result<()> {
        match self.failure.get() {
            None => Ok(()),
            Some(Failure::OutOfMemory) => Err(Error::memory(format!("{} ran out of memory", self.adapter))
                .with(Remedy::SmallerBoard)
                .with(Remedy::CpuEngine)),
            Some(Failure::Other(cause)) => Err(self.failed(cause)),
        }
    }

    /// Records a failure, so that every later call fails too.
    pub(super) fn failed(&self, cause: impl ToString) -> Error {
        let cause = cause.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
        self.failure.get_or_init(|| Failure::Other(cause.clone()));
        Error::device(format!("{} failed ({cause})", self.adapter)).with(Remedy::CpuEngine)
    }

    /// Compiles one of the project's own shaders, or finds it compiled.
    pub fn pipeline(&self, source: String, entry: &'static str) -> Result<wgpu::ComputePipeline> {
        const MOST_KEPT: usize = 64;
        let mut pipelines = self.pipelines.lock().expect("no holder panics");
        let key = (source, entry);
        if let Some(pipeline) = pipelines.get(&key) {
            return Ok(pipeline.clone());
        }
        let descriptor =
            wgpu::ShaderModuleDescriptor { label: Some(entry), source: wgpu::ShaderSource::Wgsl((&key.0).into()) };
        let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
        // SAFETY: every loop in the project's shaders ends. Bounding them would cost up to half the speed.
        let module = unsafe { self.device.create_shader_module_trusted(descriptor, checks) };
        // A driver that fails one kernel may still take another.
        let pipeline = self.attempt(wgpu::ErrorFilter::Internal, || Ok(compile(&self.device, &module, entry)))?;
        self.check()?;
        let pipeline = pipeline.ok_or_else(|| {
            Error::device(format!("{} cannot compile a shader", self.adapter)).with(Remedy::CpuEngine)
        })?;
        if pipelines.len() == MOST_KEPT {
            pipelines.clear();
        }
        pipelines.insert(key, pipeline.clone());
        Ok(pipeline)
    }

    /// A zeroed buffer that shaders read and write.
    pub fn storage(&self, label: &str, size_in_bytes: u64) -> Result<wgpu::Buffer> {
        self.buffer(label, size_in_bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC)
    }

    /// A buffer that holds `contents`, which should be some megabytes at most.
    pub fn upload(&self, label: &str, contents: &[u8], usage: BufferUsages) -> Result<wgpu::Buffer> {
        let buffer = self.buffer(label, contents.len() as u64, usage | BufferUsages::COPY_DST)?;
        self.queue.write_buffer(&buffer, 0, contents);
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

    fn buffer(&self, label: &str, size: u64, usage: BufferUsages) -> Result<wgpu::Buffer> {
        let descriptor = wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        let buffer = self.device.create_buffer(&descriptor);
        self.check()?;
        Ok(buffer)
    }

    /// A buffer's contents. It fails unless all the work before it ran to its end.
    pub fn download<T: bytemuck::Pod>(&self, buffer: &wgpu::Buffer) -> Result<Vec<T>> {
        let staging =
            self.buffer("download", buffer.size() + Receipts::BYTES, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, buffer.size());
        let (submission, expected) = self.receipts.submit_and_copy(&self.queue, encoder, &staging, buffer.size());
        let (sender, mapped) = std::sync::mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, .., move |outcome| drop(sender.send(outcome)));
        self.wait_for(submission)?;
        // Another thread's poll may be the one that runs the callback.
        mapped.recv().map_err(|cause| self.failed(cause))?.map_err(|cause| self.failed(cause))?;
        let bytes = staging.get_mapped_range(..).map_err(|cause| self.failed(cause))?;
        match bytes.split_last_chunk() {
            Some((contents, count)) if u32::from_ne_bytes(*count) == expected => {
                Ok(bytemuck::pod_collect_to_vec(contents))
            }
            _ => Err(self.failed("the system stopped some of its work")),
        }
    }

    pub(super) fn wait_for(&self, submission: wgpu::SubmissionIndex) -> Result<()> {
        self.check()?;
        let wait = wgpu::PollType::Wait { submission_index: Some(submission), timeout: None };
        // wgpu panics if the device is lost during the wait, after it has called back.
        IS_WAITING.set(true);
        let polled = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.device.poll(wait)));
        IS_WAITING.set(false);
        self.check()?;
        match polled {
            Ok(Ok(_)) => Ok(()),
            Ok(Err(cause)) => Err(self.failed(cause)),
            Err(_panic) => Err(self.failed("it stopped answering")),
        }
    }

    /// Runs `make`, which only creates something. A failure of the given kind gives `None`, and spares the device.
    pub fn attempt<T>(&self, kind: wgpu::ErrorFilter, make: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        let scope = self.device.push_error_scope(kind);
        let made = make();
        if let Some(error) = pollster::block_on(scope.pop()) {
            log::debug!("{} refused a request: {error}", self.adapter);
            self.check()?;
            return Ok(None);
        }
        made.map(Some)
    }
}
