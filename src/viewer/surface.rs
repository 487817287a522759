//! The device that the viewer draws on.

use eframe::egui_wgpu::{WgpuConfiguration, WgpuSetup, WgpuSetupCreateNew};
use std::sync::Arc;

pub(super) fn configuration() -> WgpuConfiguration {
    let device = WgpuSetupCreateNew {
        // eframe's own limits are too low for a frame of a large screen.
        device_descriptor: Arc::new(|adapter| wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            ..Default::default()
        }),
        ..WgpuSetupCreateNew::without_display_handle()
    };
    WgpuConfiguration { wgpu_setup: WgpuSetup::CreateNew(device), ..Default::default() }
}
