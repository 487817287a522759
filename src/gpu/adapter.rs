//! Finding graphics adapters.

use super::visible::{self, Identity};
use super::vulkan::{self, CardMemory};
use super::{NVIDIA, unusable};
use teem_core::error::{Error, Remedy, Result, quoted};
use teem_core::platform::IN_A_BROWSER;
use teem_core::platform::threads::block_on;
use wgpu::{Backend, Backends, DeviceType};

/// A failed allocation can be reported, where running the device out of memory would lose it.
const MOST_PERCENT_OF_MEMORY: u8 = 97;

/// More digits than this are part of a name, as in 4090.
const MOST_DIGITS_IN_A_NUMBER: usize = 2;

/// An adapter that can run compute shaders on storage textures.
#[derive(Clone, Debug)]
pub(crate) struct Adapter {
    pub(super) raw: wgpu::Adapter,
    pub info: wgpu::AdapterInfo,
    pub identity: Identity,
}

impl Adapter {
    /// Every usable adapter, the most promising first. An adapter's number is its place here.
    /// `WGPU_BACKEND` and `CUDA_VISIBLE_DEVICES` narrow the search.
    pub fn all() -> Vec<Self> {
        let mut adapters = Self::on(Backends::PRIMARY);
        adapters.extend(Self::on(Backends::SECONDARY));
        adapters.sort_by_key(Self::rank);
        adapters
    }

    /// The adapter with a given number, or the best whose description contains a given name, or the best of all.
    pub fn find(wanted: Option<&str>) -> Result<Self> {
        Ok(Self::choices(wanted)?.remove(0))
    }

    /// The adapters with some given numbers. Otherwise, the one that is [found](Self::find) and the others of its kind.
    pub fn choices(wanted: Option<&str>) -> Result<Vec<Self>> {
        let Some(wanted) = wanted.filter(|wanted| !is_all(wanted)) else { return Self::best().map(like_the_first) };
        let found = match numbers_in(wanted) {
            Some(numbers) => {
                let all = Self::all();
                numbers.into_iter().map(|number| all.get(number).cloned()).collect()
            }
            None => Some(like_the_first(Self::matching(wanted))).filter(|found| !found.is_empty()),
        };
        let adapters: Vec<_> = found.ok_or_else(|| {
            Error::device(format!("no graphics adapter matches {}", quoted(wanted))).with(Remedy::ListAdapters)
        })?;
        log::info!("the best adapter that matches {} is {}", quoted(wanted), adapters[0]);
        Ok(adapters)
    }

    /// Whether it asks for all of its [choices](Self::choices) at once.
    pub fn names_several(wanted: &str) -> bool {
        is_all(wanted) || numbers_in(wanted).is_some_and(|numbers| numbers.len() > 1)
    }

    /// There is at least one, and the best comes first.
    fn best() -> Result<Vec<Self>> {
        let adapters = Self::matching("");
        let obstacles = unusable_cards(&adapters);
        let Some(best) = adapters.first() else {
            let mut cause = match obstacles.first() {
                Some(obstacle) => obstacle.clone(),
                None if IN_A_BROWSER => "this browser offers no WebGPU".into(),
                None => "no graphics adapter was found, so a Vulkan driver may be missing".into(),
            };
            if let Some(setting) = visible::setting() {
                cause += &format!(" ({} is {})", visible::VARIABLE, quoted(&setting));
            }
            return Err(Error::device(cause).with(Remedy::CpuEngine));
        };
        // Beside a discrete card that works, no other is missed.
        if !best.is_discrete() {
            obstacles.iter().for_each(|obstacle| log::warn!("{obstacle}"));
        }
        let count = adapters.len();
        log::info!(
            "the best adapter of {count} is {best} (discrete, integrated, other, software; OpenGL last of its kind)"
        );
        Ok(adapters)
    }

    /// Those whose description contains `name`, the most promising first.
    fn matching(name: &str) -> Vec<Self> {
        let name = name.to_lowercase();
        let matches = |adapter: &Self| adapter.to_string().to_lowercase().contains(&name);
        let mut adapters: Vec<_> = Self::on(Backends::PRIMARY).into_iter().filter(matches).collect();
        // Starting OpenGL is slow, and it is never better than a real card's own back end.
        if adapters.iter().all(Self::is_software) {
            adapters.extend(Self::on(Backends::SECONDARY).into_iter().filter(matches));
        }
        adapters.sort_by_key(Self::rank);
        adapters
    }

    fn on(backends: Backends) -> Vec<Self> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        descriptor.backends &= backends;
        // Our own shaders keep those counts within the limits, and the check is a dispatch of its own each time.
        descriptor.flags -= wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL;
        descriptor.memory_budget_thresholds.for_resource_creation = Some(MOST_PERCENT_OF_MEMORY);
        let mut adapters = Vec::new();
        for raw in offered(&wgpu::Instance::new(descriptor), backends) {
            let adapter = Self::new(raw);
            if adapter.downlevel_flags().contains(wgpu::DownlevelFlags::COMPUTE_SHADERS) {
                log::info!("found adapter {adapter}: {}, driver {}", adapter.kind(), adapter.driver());
                adapters.push(adapter);
            } else {
                log::info!("found adapter {adapter}, but it cannot run compute shaders");
            }
        }
        // Drivers list cards in an order that the desktop can change, and a number should keep its meaning.
        adapters.sort_by_key(|adapter| (adapter.info.backend as u8, adapter.identity.clone()));
        match visible::setting() {
            Some(setting) => Self::visible_among(adapters, &setting),
            None => adapters,
        }
    }

    fn new(raw: wgpu::Adapter) -> Self {
        let info = raw.get_info();
        let uuid = vulkan::uuid(&raw).map(uuid_text).unwrap_or_default();
        let identity = Identity { bus: info.device_pci_bus_id.to_lowercase(), uuid };
        Self { raw, info, identity }
    }

    /// What it can do, of the things that WebGPU takes for granted.
    pub fn downlevel_flags(&self) -> wgpu::DownlevelFlags {
        self.raw.get_downlevel_capabilities().flags
    }

    /// Leaves out the NVIDIA cards that `setting` does not name. Each back end lists the cards anew.
    fn visible_among(adapters: Vec<Self>, setting: &str) -> Vec<Self> {
        let (cards, others): (Vec<_>, Vec<_>) = adapters.into_iter().partition(|card| card.info.vendor == NVIDIA);
        let mut kept = Vec::new();
        for cards in cards.chunk_by(|a, b| a.info.backend == b.info.backend) {
            // OpenGL offers one of the cards, and does not say which.
            if cards[0].info.backend == Backend::Gl && unusable::has_several_nvidia_cards() {
                continue;
            }
            let identities: Vec<_> = cards.iter().map(|card| card.identity.clone()).collect();
            let places = visible::chosen(setting, &identities);
            if places.is_empty() && !visible::hides_all(setting) {
                visible::note_a_miss();
                log::warn!("{} is {}, which leaves out {}", visible::VARIABLE, quoted(setting), cards[0]);
            }
            kept.extend(places.into_iter().map(|place| cards[place].clone()));
        }
        kept.extend(others);
        kept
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

    /// The memory of a discrete card as it is now, where its back end tells.
    pub fn memory(&self) -> Option<CardMemory> {
        vulkan::memory(&self.raw).filter(|_| self.is_discrete())
    }

    /// How much more of that memory boards can have.
    pub fn room(&self) -> Option<u64> {
        let free = self.memory()?.free;
        // Frames, counts and copies need some too.
        const FOR_SMALL_BUFFERS: u64 = 64 << 20;
        let held_back = free / 100 * u64::from(100 - MOST_PERCENT_OF_MEMORY) + FOR_SMALL_BUFFERS;
        Some(free.saturating_sub(held_back))
    }
}

/// A browser offers one adapter, and unless it is asked otherwise, the one that saves power.
fn offered(instance: &wgpu::Instance, backends: Backends) -> Vec<wgpu::Adapter> {
    if !IN_A_BROWSER {
        return block_on(instance.enumerate_adapters(backends));
    }
    let fastest =
        wgpu::RequestAdapterOptions { power_preference: wgpu::PowerPreference::HighPerformance, ..Default::default() };
    block_on(instance.request_adapter(&fastest)).into_iter().collect()
}

fn is_all(wanted: &str) -> bool {
    wanted.trim().eq_ignore_ascii_case("all")
}

/// `None` if it is a name, which can have commas too.
fn numbers_in(wanted: &str) -> Option<Vec<usize>> {
    let number = |text: &str| text.parse().ok().filter(|_| text.len() <= MOST_DIGITS_IN_A_NUMBER);
    wanted.split(',').map(str::trim).map(number).collect()
}

/// Another back end would list the same cards again, and a slower kind would hold the others up.
fn like_the_first(mut adapters: Vec<Adapter>) -> Vec<Adapter> {
    let kind = |adapter: &Adapter| (adapter.info.backend, adapter.info.device_type);
    let first = adapters.first().map(kind);
    adapters.retain(|adapter| Some(kind(adapter)) == first);
    adapters
}

fn uuid_text(bytes: [u8; 16]) -> String {
    let digits = format!("{:032x}", u128::from_be_bytes(bytes));
    [0..8, 8..12, 12..16, 16..20, 20..32].map(|group| &digits[group]).join("-")
}

impl std::fmt::Display for Adapter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.info.backend {
            // Browsers keep the name to themselves.
            Backend::BrowserWebGpu if self.is_software() => f.write_str("a software adapter (WebGPU)"),
            Backend::BrowserWebGpu => f.write_str("the graphics card (WebGPU)"),
            backend => write!(f, "{} ({backend:?})", self.info.name),
        }
    }
}

/// For each maker whose cards are all missing from `adapters`, why that is and what would help.
pub(crate) fn unusable_cards(adapters: &[Adapter]) -> Vec<String> {
    let mut makers: Vec<_> = adapters.iter().map(|adapter| adapter.info.vendor).collect();
    if visible::has_hidden_a_card() {
        makers.push(NVIDIA);
    }
    unusable::explain_all_but(&makers)
}
