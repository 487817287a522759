//! A device that turns wgpu's panics and silent failures into errors.

use super::receipts::Receipts;
use super::{Adapter, compile};
use std::cell::Cell;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;
use teem_core::error::{Error, Remedy, Result};
use teem_core::platform::IN_A_BROWSER;
use teem_core::platform::threads::{block_on, channel, receive};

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
    pub(super) vetting: Arc<Vetting>,
    /// The buffers and textures that it has been asked for.
    #[cfg(test)]
    pub allocations: Arc<std::sync::atomic::AtomicU64>,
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
        let (device, queue) = block_on(adapter.raw.request_device(&descriptor))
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
        let gpu = Self {
            adapter,
            device,
            queue,
            failure,
            receipts,
            pipelines: Arc::default(),
            vetting: Arc::default(),
            #[cfg(test)]
            allocations: Arc::default(),
        };
        gpu.check()?;
        if !gpu.adapter.identity.bus.is_empty() {
            log::info!("opened {} on bus {}", gpu.adapter, gpu.adapter.identity.bus);
        }
        Ok(gpu)
    }

    pub(super) fn is_opengl(&self) -> bool {
        self.adapter.info.backend == wgpu::Backend::Gl
    }

    /// Whether several threads may use it at once. On OpenGL they would share one lock, which is held through a wait
    /// or a compilation. wgpu panics if it cannot have that lock soon: within a second, on Windows.
    pub fn suits_threads(&self) -> bool {
        !self.is_opengl()
    }

    /// Whether everything asked of the device so far has worked.
    pub fn check(&self) -> Result<()> {
        match self.failure.get() {
            None => Ok(()),
            Some(Failure::OutOfMemory) => Err(self.out_of_memory()),
            Some(Failure::Other(cause)) => Err(self.failed(cause)),
        }
    }

    pub(super) fn out_of_memory(&self) -> Error {
        Error::memory(format!("{} ran out of memory", self.adapter)).with(Remedy::SmallerBoard).with(Remedy::CpuEngine)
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
        // Except on Vulkan, a device that fails one kernel can still take another.
        let pipeline = self.attempt(wgpu::ErrorFilter::Internal, || compile(&self.device, &module, entry))?;
        let pipeline = pipeline.ok_or_else(|| {
            Error::device(format!("{} cannot compile a shader", self.adapter)).with(Remedy::CpuEngine)
        })?;
        if pipelines.len() == MOST_KEPT {
            pipelines.clear();
        }
        pipelines.insert(key, pipeline.clone());
        Ok(pipeline)
    }

    pub(super) fn wait_for(&self, submission: &wgpu::SubmissionIndex) -> Result<()> {
        if IN_A_BROWSER {
            // It can only call back, and only when all that has been submitted is done.
            let (sender, done) = channel::<()>();
            self.queue.on_submitted_work_done(move || drop(sender));
            receive(&done);
            return self.check();
        }
        // OpenGL cannot wait for longer than two seconds at once, and reports a lost context as a timeout too.
        const ONE_WAIT_ON_OPENGL: Duration = Duration::from_millis(250);
        const MOST_WAITS: u32 = 1200;
        let timeout = self.is_opengl().then_some(ONE_WAIT_ON_OPENGL);
        for _ in 0..MOST_WAITS {
            self.check()?;
            let wait = wgpu::PollType::Wait { submission_index: Some(submission.clone()), timeout };
            // wgpu panics if the device is lost during the wait, after it has called back.
            IS_WAITING.set(true);
            let polled = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.device.poll(wait)));
            IS_WAITING.set(false);
            self.check()?;
            match polled {
                Ok(Ok(_)) => return Ok(()),
                Ok(Err(wgpu::PollError::Timeout)) => {}
                Ok(Err(cause)) => return Err(self.failed(cause)),
                Err(_panic) => break,
            }
        }
        Err(self.failed("it stopped answering"))
    }

    /// Runs `make`, which only creates something. A failure of the given kind gives `None`, and spares the device.
    pub(super) fn attempt<T>(&self, kind: wgpu::ErrorFilter, make: impl FnOnce() -> T) -> Result<Option<T>> {
        let scope = self.device.push_error_scope(kind);
        let made = make();
        let refusal = block_on(scope.pop());
        self.check()?;
        if let Some(error) = refusal {
            log::debug!("{} refused a request: {error}", self.adapter);
            return Ok(None);
        }
        Ok(Some(made))
    }
}

/// The widths that an adapter's subgroups may have.
pub(crate) fn subgroup_sizes(info: &wgpu::AdapterInfo) -> std::ops::RangeInclusive<u32> {
    // wgpu gives 4 to 64 for anything under Metal, but Apple's own GPUs have only this width.
    const APPLE_WIDTH: u32 = 32;
    if is_apple(info) { APPLE_WIDTH..=APPLE_WIDTH } else { info.subgroup_min_size..=info.subgroup_max_size }
}

/// Whether it is one of Apple's own GPUs. Metal gives no number for the maker.
pub(crate) fn is_apple(info: &wgpu::AdapterInfo) -> bool {
    info.name.starts_with("Apple ")
}

/// What a device knows of its driver's kernels.
#[derive(Debug, Default)]
pub(super) struct Vetting {
    /// By the name of their file. Its lock is held during a trial.
    pub verdicts: Mutex<HashMap<String, String>>,
    pub proving_ground: Mutex<Option<Gpu>>,
}
