//! Finding graphics adapters.

use teem_core::error::{Error, Remedy, Result, quoted};
use wgpu::{Backend, Backends, DeviceType};

/// An adapter that can run compute shaders on storage textures.
#[derive(Clone, Debug)]
pub(crate) struct Adapter {
    pub(super) raw: wgpu::Adapter,
    pub info: wgpu::AdapterInfo,
}

impl Adapter {
    /// Every usable adapter, the most promising first. `WGPU_BACKEND` narrows the search.
    pub fn all() -> Vec<Self> {
        let mut adapters = Self::on(Backends::PRIMARY);
        adapters.extend(Self::on(Backends::SECONDARY));
        adapters.sort_by_key(Self::rank);
        adapters
    }

    /// The best adapter whose description contains `name`.
    pub fn find(name: Option<&str>) -> Result<Self> {
        let wanted = name.unwrap_or("").to_lowercase();
        let matches = |adapter: &Self| adapter.to_string().to_lowercase().contains(&wanted);
        let mut candidates: Vec<_> = Self::on(Backends::PRIMARY).into_iter().filter(matches).collect();
        // Starting OpenGL is slow, and it is never better than a real card's own back end.
        if candidates.iter().all(Self::is_software) {
            candidates.extend(Self::on(Backends::SECONDARY).into_iter().filter(matches));
        }
        let Some(best) = candidates.iter().min_by_key(|adapter| adapter.rank()) else {
            return Err(match name {
                Some(name) => {
                    Error::device(format!("no graphics adapter matches {}", quoted(name))).with(Remedy::ListAdapters)
                }
                None => Error::device("no graphics adapter was found, so a Vulkan driver may be missing")
                    .with(Remedy::CpuEngine),
            });
        };
        let standing = match candidates.len() {
            1 => "the only one".into(),
            count => format!("the first of {count} (discrete, integrated, other, software; OpenGL last of its kind)"),
        };
        match name {
            Some(name) => log::info!("the best adapter that matches {} is {best}, {standing}", quoted(name)),
            None => log::info!("the best adapter is {best}, {standing}"),
        }
        Ok(best.clone())
    }

    fn on(backends: Backends) -> Vec<Self> {
        // A failed allocation can be reported, where running the device out of memory would lose it.
        const MOST_PERCENT_OF_MEMORY: u8 = 97;
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        descriptor.backends &= backends;
        descriptor.memory_budget_thresholds.for_resource_creation = Some(MOST_PERCENT_OF_MEMORY);
        let mut adapters = Vec::new();
        for raw in pollster::block_on(wgpu::Instance::new(descriptor).enumerate_adapters(backends)) {
            let adapter = Self { info: raw.get_info(), raw };
            if adapter.raw.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS) {
                log::info!("found adapter {adapter}: {}, driver {}", adapter.kind(), adapter.driver());
                adapters.push(adapter);
            } else {
                log::info!("found adapter {adapter}, but it cannot run compute shaders");
            }
        }
        adapters
    }

    /// Lower is better: by kind, and then any back end before OpenGL.
    fn rank(&self) -> (u8, bool) {
        let kind = match self.info.device_type {
            DeviceType::DiscreteGpu => 0,
            DeviceType::IntegratedGpu => 1,
            DeviceType::VirtualGpu | DeviceType::Other => 2,
            DeviceType::Cpu => 3,
        };
        (kind, self.info.backend == Backend::Gl)
    }

    pub fn is_software(&self) -> bool {
        self.info.device_type == DeviceType::Cpu
    }

    pub fn is_discrete(&self) -> bool {
        self.info.device_type == DeviceType::DiscreteGpu
    }

    pub fn kind(&self) -> &'static str {
        match self.info.device_type {
            DeviceType::DiscreteGpu => "discrete",
            DeviceType::IntegratedGpu => "integrated",
            DeviceType::VirtualGpu | DeviceType::Other => "other",
            DeviceType::Cpu => "software",
        }
    }

    pub fn driver(&self) -> String {
        format!("{} {}", self.info.driver, self.info.driver_info).trim().to_owned()
    }

    /// The memory of a discrete card, where its back end tells.
    pub fn own_memory(&self) -> Option<u64> {
        #[cfg(any(target_os = "linux", windows))]
        if self.is_discrete() {
            const DEVICE_LOCAL: u32 = 1;
            // SAFETY: the handles outlive this read-only query, and none is destroyed.
            let memory = unsafe {
                let adapter = self.raw.as_hal::<wgpu::hal::api::Vulkan>()?;
                let instance = adapter.shared_instance().raw_instance();
                instance.get_physical_device_memory_properties(adapter.raw_physical_device())
            };
            let heaps = memory.memory_heaps_as_slice().iter();
            return heaps.filter(|heap| heap.flags.as_raw() & DEVICE_LOCAL != 0).map(|heap| heap.size).max();
        }
        None
    }
}

impl std::fmt::Display for Adapter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({:?})", self.info.name, self.info.backend)
    }
}
