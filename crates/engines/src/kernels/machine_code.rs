//! A kernel as instructions in memory. Its pages are writable while they are filled, and only then executable.

use super::allocate::Step;
use super::tape::Base;
use super::walk::{Plan, Walk};
use super::{Generation, Line};
use crate::simd::SimdLevel;
use bytemuck::Zeroable;
use std::sync::atomic::{AtomicBool, Ordering};
use teem_core::rule::MOST_PLANES;

/// The arguments are: each plane's distance in bytes from the cells before, those cells, the pairs of rows, which must
/// not be none, and the scratch memory.
#[cfg(target_arch = "x86_64")]
type Entry = unsafe extern "sysv64" fn(*const usize, *const u64, usize, *mut Line);
#[cfg(not(target_arch = "x86_64"))]
type Entry = unsafe extern "C" fn(*const usize, *const u64, usize, *mut Line);

pub(super) struct MachineCode {
    pages: memmap2::Mmap,
    /// What it reads and writes: so many planes, with rows of so many lanes, and so much scratch memory.
    planes: usize,
    row_lanes: usize,
    scratch_lines: usize,
}

impl MachineCode {
    /// `None` if the instruction set has no assembler, or the system forbids it.
    pub fn of(plan: Plan<'_>, level: SimdLevel) -> Option<Self> {
        let (walks, code): (Vec<Walk>, Vec<u8>) = match level {
            #[cfg(target_arch = "x86_64")]
            SimdLevel::Avx512 => super::x86::compile(plan, &super::x86::AVX_512),
            #[cfg(target_arch = "x86_64")]
            SimdLevel::Avx2 => super::x86::compile(plan, &super::x86::AVX2),
            #[cfg(target_arch = "aarch64")]
            SimdLevel::Neon => super::arm::compile(plan),
            _ => None?,
        };
        let pages = executable(&code).inspect_err(warn_once).ok()?;
        let slot = |step: &Step| match step {
            Step::Store(address, _) if address.base == Base::Scratch => address.offset,
            _ => 0,
        };
        let last_slot = walks.iter().flat_map(|walk| walk.start.iter().chain(&walk.turn)).map(slot).max().unwrap_or(0);
        Some(Self {
            pages,
            planes: plan.rule.planes,
            row_lanes: plan.shape.pitch() * level.lanes(),
            // The other half has a word beside each.
            scratch_lines: last_slot + 2,
        })
    }

    pub fn run(&self, Generation { before, planes, pairs }: Generation<'_, '_>, scratch: &mut Vec<Line>) {
        let length = (2 * pairs + 2) * self.row_lanes;
        assert!(pairs > 0 && before.len() == length && planes.len() == self.planes);
        let mut distances = [0; MOST_PLANES];
        for (distance, plane) in distances.iter_mut().zip(planes) {
            assert!(plane.len() == length);
            *distance = plane.as_mut_ptr().expose_provenance().wrapping_sub(before.as_ptr().addr());
        }
        if scratch.len() < self.scratch_lines {
            scratch.resize(self.scratch_lines, Line::zeroed());
        }
        // Another thread may have written the code, and this core must not run what it fetched before that.
        #[cfg(target_arch = "aarch64")]
        dynasmrt::cache_control::prepare_for_execution(&self.pages);
        // SAFETY: the pages hold a function of this type, in an instruction set that the processor has. It touches only
        // the distances, the rows whose lengths have just been checked, and the scratch memory.
        unsafe {
            let entry = std::mem::transmute::<*const u8, Entry>(self.pages.as_ptr());
            entry(distances.as_ptr(), before.as_ptr(), pairs, scratch.as_mut_ptr());
        }
    }
}

fn executable(code: &[u8]) -> std::io::Result<memmap2::Mmap> {
    let mut pages = memmap2::MmapMut::map_anon(code.len())?;
    pages.copy_from_slice(code);
    let pages = pages.make_exec()?;
    #[cfg(target_arch = "aarch64")]
    dynasmrt::cache_control::synchronize_icache(&pages);
    Ok(pages)
}

fn warn_once(cause: &std::io::Error) {
    static HAS_WARNED: AtomicBool = AtomicBool::new(false);
    if !HAS_WARNED.swap(true, Ordering::Relaxed) {
        log::warn!("interpreting the rule, which is slower, since the system refuses new machine code ({cause})");
    }
}
