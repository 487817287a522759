//! What Vulkan tells of a card, and wgpu does not pass on. Other back ends give `None`.

/// A card's own memory, in bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CardMemory {
    pub total: u64,
    /// What other programs and this one have left. It is the total where the driver does not tell.
    pub free: u64,
}

#[cfg(any(target_os = "linux", windows))]
pub(super) use queries::{memory, uuid};

#[cfg(any(target_os = "linux", windows))]
mod queries {
    use super::CardMemory;
    use ash::vk;
    use wgpu::hal::vulkan;

    /// Asks a driver of Vulkan 1.1 or later, which has the queries that take extensions.
    fn ask<T>(adapter: &wgpu::Adapter, query: impl FnOnce(&vulkan::Adapter, &ash::Instance) -> T) -> Option<T> {
        // SAFETY: the queries only read, and destroy no handle.
        let adapter = unsafe { adapter.as_hal::<vulkan::Api>() }?;
        let instance = adapter.shared_instance();
        let version =
            instance.instance_api_version().min(adapter.physical_device_capabilities().properties().api_version);
        (version >= vk::API_VERSION_1_1).then(|| query(&adapter, instance.raw_instance()))
    }

    pub fn memory(adapter: &wgpu::Adapter) -> Option<CardMemory> {
        ask(adapter, |adapter, instance| {
            let has_budget = adapter.physical_device_capabilities().supports_extension(ash::ext::memory_budget::NAME);
            let mut budget = vk::PhysicalDeviceMemoryBudgetPropertiesEXT::default();
            let mut properties = vk::PhysicalDeviceMemoryProperties2::default();
            if has_budget {
                properties = properties.push_next(&mut budget);
            }
            // SAFETY: the handle is the instance's, and the driver knows each struct in the chain.
            unsafe { instance.get_physical_device_memory_properties2(adapter.raw_physical_device(), &mut properties) };
            let memory = properties.memory_properties;
            let heaps = memory.memory_heaps_as_slice().iter().enumerate();
            let own_heaps = heaps.filter(|(_, heap)| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
            let (index, heap) = own_heaps.max_by_key(|(_, heap)| heap.size)?;
            let left_of_budget = budget.heap_budget[index].saturating_sub(budget.heap_usage[index]);
            Some(CardMemory { total: heap.size, free: if has_budget { left_of_budget } else { heap.size } })
        })?
    }

    pub fn uuid(adapter: &wgpu::Adapter) -> Option<[u8; 16]> {
        ask(adapter, |adapter, instance| {
            let mut identity = vk::PhysicalDeviceIDProperties::default();
            let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut identity);
            // SAFETY: the handle is the instance's, and Vulkan 1.1 has both structs.
            unsafe { instance.get_physical_device_properties2(adapter.raw_physical_device(), &mut properties) };
            identity.device_uuid
        })
    }
}

#[cfg(not(any(target_os = "linux", windows)))]
pub(super) fn memory(_: &wgpu::Adapter) -> Option<CardMemory> {
    None
}

#[cfg(not(any(target_os = "linux", windows)))]
pub(super) fn uuid(_: &wgpu::Adapter) -> Option<[u8; 16]> {
    None
}
