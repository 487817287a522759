//! Trying a kernel out before it is trusted, once for each driver.
//!
//! A driver may compile a kernel wrongly. One that cannot compile it loses the whole Vulkan device, or crashes. So
//! trials run on a second device, and each leaves its verdict in a file. The file is written before the trial too,
//! which lets the next process know of a crash.

use super::Gpu;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use teem_core::error::{ErrorKind, Result};
use teem_core::platform::IN_A_BROWSER;
use teem_core::platform::files::cache_folder;

/// A verdict is this, or else what was wrong.
const PASSED: &str = "passed";
const UNFINISHED: &str = "teem crashed or was killed while it was being tried";

/// Sweeps can try any number of rules, so the folder is thinned out at this many files.
const MOST_FILES: usize = 4096;

fn verdict_folder() -> io::Result<PathBuf> {
    Ok(cache_folder()?.join("checked-kernels"))
}

impl Gpu {
    /// A second device like this one, whose loss harms no board.
    pub fn proving_ground(&self) -> Result<Self> {
        // A browser's adapter gives only one device, and a driver that fails there takes them all.
        if IN_A_BROWSER {
            return Ok(self.clone());
        }
        let mut kept = self.vetting.proving_ground.lock().expect("no holder panics");
        if let Some(gpu) = kept.take().filter(|gpu| gpu.check().is_ok()) {
            return Ok(kept.insert(gpu).clone());
        }
        let gpu = Self::open_with(self.adapter.clone(), self.device.features(), self.device.limits())?;
        Ok(kept.insert(gpu).clone())
    }

    /// Whether a kernel can be trusted. `identity` holds all that could change that, apart from the driver.
    /// If there is no verdict yet, `trial` runs the kernel on the device that it is given, and says whether it was right.
    pub fn trusts(&self, name: &str, identity: impl Hash, trial: impl FnOnce(&Self) -> Result<bool>) -> Result<bool> {
        let mut hasher = DefaultHasher::new();
        (env!("CARGO_PKG_VERSION"), self.adapter.to_string(), self.adapter.driver(), identity).hash(&mut hasher);
        let key = format!("{:016x}", hasher.finish());
        let mut verdicts = self.vetting.verdicts.lock().expect("no holder panics");
        if let Some(verdict) = verdicts.get(&key) {
            return Ok(verdict == PASSED);
        }
        let mut record = Record::open(&key);
        let verdict = match record.read() {
            Some(verdict) => verdict,
            None => self.run_trial(trial, &mut record)?,
        };
        let has_passed = verdict == PASSED;
        if has_passed {
            log::debug!("kernel {name} matches the CPU on {}", self.adapter);
        } else {
            log::warn!("leaving out kernel {name} on {}: {verdict}{}", self.adapter, record.whereabouts());
        }
        verdicts.insert(key, verdict);
        Ok(has_passed)
    }

    fn run_trial(&self, trial: impl FnOnce(&Self) -> Result<bool>, record: &mut Record) -> Result<String> {
        let gpu = self.proving_ground()?;
        record.write(UNFINISHED);
        let verdict = match trial(&gpu) {
            Ok(true) => PASSED.to_owned(),
            Ok(false) => "it gave wrong cells".to_owned(),
            Err(error) if error.kind() == ErrorKind::Device => format!("the driver could not run it: {error}"),
            // A lack of memory says nothing of the kernel.
            Err(error) => {
                record.write("");
                return Err(error);
            }
        };
        record.write(&verdict);
        Ok(verdict)
    }
}

/// Gives every kernel that has failed another trial.
pub(crate) fn forget_failed_kernels() {
    if let Ok(folder) = verdict_folder() {
        remove_files(&folder, |verdict| verdict != PASSED);
    }
}

fn remove_files(folder: &Path, is_unwanted: impl Fn(&str) -> bool) {
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        if std::fs::read_to_string(entry.path()).is_ok_and(|verdict| is_unwanted(&verdict)) {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}

/// The file of one verdict. Where there can be none, each process makes its own trial.
struct Record(Option<(File, PathBuf)>);

impl Record {
    fn open(key: &str) -> Self {
        let open = || -> io::Result<_> {
            let folder = verdict_folder()?;
            std::fs::create_dir_all(&folder)?;
            let path = folder.join(key);
            if !path.exists() && std::fs::read_dir(&folder)?.count() >= MOST_FILES {
                remove_files(&folder, |verdict| verdict == PASSED);
            }
            let file = File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
            // Without the lock, another process's trial in progress would look like a crash.
            file.lock()?;
            Ok((file, path))
        };
        Self(open().inspect_err(|cause| log::info!("cannot keep a kernel's verdict for later runs: {cause}")).ok())
    }

    fn read(&mut self) -> Option<String> {
        let (file, _) = self.0.as_mut()?;
        let mut verdict = String::new();
        file.read_to_string(&mut verdict).ok()?;
        Some(verdict).filter(|verdict| !verdict.is_empty())
    }

    /// If this fails, the file is empty, which is no verdict.
    fn write(&mut self, verdict: &str) {
        if let Some((file, _)) = &mut self.0 {
            let _ = file.set_len(0).and_then(|()| file.rewind()).and_then(|()| file.write_all(verdict.as_bytes()));
        }
    }

    fn whereabouts(&self) -> String {
        let Some((_, path)) = &self.0 else { return String::new() };
        format!(" (delete {} to try it again)", path.display())
    }
}
