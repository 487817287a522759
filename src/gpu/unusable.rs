//! Cards that Linux lists and no driver offers, which is common in containers and on headless nodes.

use super::{AMD, INTEL, NVIDIA};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// The makers whose cards are worth a word. Servers also have simple display chips from others.
const MAKERS: [(u32, &str); 3] = [(NVIDIA, "NVIDIA"), (AMD, "AMD"), (INTEL, "Intel")];

/// The top byte of a PCI device's class, if it is a graphics card.
const DISPLAY_CONTROLLER: u32 = 3;

/// Why each card of another maker than these cannot be used.
pub(super) fn explain_all_but(makers: &[u32]) -> Vec<String> {
    System::HERE.explain_all_but(makers)
}

/// Whether the machine may have several NVIDIA cards.
pub(super) fn has_several_nvidia_cards() -> bool {
    System::HERE.nvidia_nodes().len() > 1
}

struct System<'a> {
    root: &'a str,
}

impl System<'_> {
    const HERE: Self = Self { root: "/" };

    fn explain_all_but(&self, makers: &[u32]) -> Vec<String> {
        let mut explanations = Vec::new();
        for (maker, name) in MAKERS.into_iter().filter(|(maker, _)| !makers.contains(maker)) {
            if let Some(reason) = self.obstacle(maker) {
                explanations.push(format!("an {name} card is present but cannot be used: {reason}"));
            }
        }
        explanations
    }

    /// `None` if there is no such card.
    fn obstacle(&self, maker: u32) -> Option<String> {
        let nodes = if maker == NVIDIA { self.nvidia_nodes() } else { self.render_nodes(maker) };
        let Some(first) = nodes.first() else {
            let reason = "it has no device file, so load its kernel driver, or pass it into the container";
            return self.is_on_the_bus(maker).then(|| reason.into());
        };
        let is_forbidden = |node: &PathBuf| {
            let opened = std::fs::File::options().read(true).write(true).open(node);
            opened.is_err_and(|cause| cause.kind() == ErrorKind::PermissionDenied)
        };
        Some(if nodes.iter().all(is_forbidden) {
            format!("{} may not be opened, so join its group, or ask the scheduler for a GPU", first.display())
        } else if maker == NVIDIA {
            "its Vulkan driver is missing. In a container, set NVIDIA_DRIVER_CAPABILITIES=all before it starts, and \
             install libvulkan1, libegl1 and libxext6. Elsewhere, install libvulkan1 and the driver's graphics part \
             (libnvidia-gl on Ubuntu, nvidia-vulkan-icd on Debian)"
                .into()
        } else {
            "its Vulkan driver is missing, so install mesa-vulkan-drivers and libvulkan1".into()
        })
    }

    /// `/dev/nvidia0` and so on.
    fn nvidia_nodes(&self) -> Vec<PathBuf> {
        self.numbered_files("dev", "nvidia")
    }

    fn render_nodes(&self, maker: u32) -> Vec<PathBuf> {
        let mut nodes = self.numbered_files("dev/dri", "renderD");
        let descriptions = Path::new(self.root).join("sys/class/drm");
        nodes.retain(|node| {
            let device = descriptions.join(node.file_name().unwrap_or_default()).join("device");
            number_in(&device.join("vendor")) == Some(maker)
        });
        nodes
    }

    fn is_on_the_bus(&self, maker: u32) -> bool {
        self.files("sys/bus/pci/devices").iter().any(|device| {
            let is_a_card = number_in(&device.join("class")).is_some_and(|class| class >> 16 == DISPLAY_CONTROLLER);
            is_a_card && number_in(&device.join("vendor")) == Some(maker)
        })
    }

    fn numbered_files(&self, folder: &str, prefix: &str) -> Vec<PathBuf> {
        let number = |path: &Path| path.file_name()?.to_str()?.strip_prefix(prefix)?.parse::<u32>().ok();
        self.files(folder).into_iter().filter(|path| number(path).is_some()).collect()
    }

    fn files(&self, folder: &str) -> Vec<PathBuf> {
        let entries = std::fs::read_dir(Path::new(self.root).join(folder)).into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).collect()
    }
}

/// The hexadecimal number that a file of `/sys` holds.
fn number_in(path: &Path) -> Option<u32> {
    let text = std::fs::read_to_string(path).ok()?;
    u32::from_str_radix(text.trim().strip_prefix("0x")?, 16).ok()
}

#[cfg(unix)]
#[test]
fn each_obstacle_has_its_own_advice() {
    let root = tempfile::tempdir().unwrap();
    let system = System { root: root.path().to_str().unwrap() };
    let add = |name: &str, text: &str| {
        let path = root.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    };
    add("sys/bus/pci/devices/network/vendor", "0x8086\n");
    add("sys/bus/pci/devices/network/class", "0x020000\n");
    add("dev/nvidiactl", "");
    assert_eq!(system.explain_all_but(&[]), [""; 0]);

    add("sys/bus/pci/devices/card/vendor", "0x10de\n");
    add("sys/bus/pci/devices/card/class", "0x030200\n");
    assert!(system.explain_all_but(&[]).concat().contains("kernel driver"));

    add("dev/nvidia3", "");
    add("dev/dri/renderD128", "");
    add("sys/class/drm/renderD128/device/vendor", "0x1002\n");
    let [nvidia, amd] = system.explain_all_but(&[]).try_into().unwrap();
    assert!(nvidia.contains("NVIDIA_DRIVER_CAPABILITIES") && amd.contains("mesa-vulkan-drivers"));
    assert_eq!(system.explain_all_but(&[NVIDIA]), [amd]);
}
