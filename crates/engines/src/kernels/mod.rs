//! The CPU's kernel for any rule, made at run time for one shape of row and one instruction set.
//!
//! `walk` plans the loops, and has the rule write their gates onto a `tape`. `allocate` gives those registers. `x86` and
//! `arm` turn the result into machine code. Where there can be none, `counting` or `interpret` gives the same cells more
//! slowly.
//!
//! Many jobs are over in less time than a small circuit takes to find. So a kernel starts with a quick one, and changes
//! over once it has done enough work.

mod allocate;
#[cfg(target_arch = "aarch64")]
mod arm;
mod counting;
mod interpret;
mod machine_code;
mod tape;
#[cfg(test)]
mod tests;
mod walk;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use walk::RowShape;

use crate::simd::{SimdLevel, with_simd};
use bytemuck::{Pod, Zeroable};
use counting::Counting;
use machine_code::MachineCode;
use std::cell::RefCell;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use teem_core::platform::memo::Memo;
use teem_core::rule::{CompiledRule, Effort, MOST_PLANES};
use walk::{Plan, Walk};

/// By now a smaller circuit would have saved about the time that it takes to find.
const WORDS_TO_REPAY_A_SEARCH: usize = 1 << 24;

/// A word of any instruction set fits, and is aligned.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([u64; 8]);

thread_local! {
    /// Room for what does not fit the registers.
    static SCRATCH: RefCell<Vec<Line>> = const { RefCell::new(Vec::new()) };
}

pub struct Kernel {
    pub rule: CompiledRule,
    level: SimdLevel,
    shape: RowShape,
    /// Each has a routine for every phase of the rule.
    quick: OnceLock<Vec<Routine>>,
    thorough: OnceLock<Vec<Routine>>,
    words_stepped: AtomicUsize,
}

enum Routine {
    Compiled(MachineCode),
    Counting(Counting),
    Interpreted(Vec<Walk>),
}

/// The memory of one generation. Every slice begins with the row above the first pair, and has the one below the last.
struct Generation<'a, 'b> {
    before: &'a [u64],
    /// The live cells after it, and then the upper planes, which change in place.
    planes: &'a mut [&'b mut [u64]],
    pairs: usize,
}

impl Kernel {
    /// This is quick, and nothing is compiled until the first step.
    pub fn of(rule: &CompiledRule, level: SimdLevel, shape: RowShape) -> Arc<Self> {
        static KERNELS: Memo<(CompiledRule, SimdLevel, RowShape), Kernel> = Memo::new();
        KERNELS.get((rule.clone(), level, shape), || Self::new(rule, level, shape))
    }

    fn new(rule: &CompiledRule, level: SimdLevel, shape: RowShape) -> Self {
        Self {
            rule: rule.clone(),
            level,
            shape,
            quick: OnceLock::new(),
            thorough: OnceLock::new(),
            words_stepped: AtomicUsize::new(0),
        }
    }

    /// Steps an even number of `rows` from an even or `odd` generation. It writes the live cells that follow from those
    /// `before` to `after`, and moves on the `upper` planes.
    pub fn step<W: Pod>(&self, odd: bool, before: &[W], after: &mut [W], upper: &mut [&mut [W]], rows: Range<usize>) {
        assert!(rows.len().is_multiple_of(2) && upper.len() + 1 == self.rule.planes);
        if rows.is_empty() {
            return;
        }
        let pitch = self.shape.pitch() * self.level.lanes();
        let span = (rows.start - 1) * pitch..(rows.end + 1) * pitch;
        let mut planes: [&mut [u64]; MOST_PLANES] = Default::default();
        planes[0] = &mut bytemuck::cast_slice_mut(after)[span.clone()];
        for (plane, cells) in planes[1..].iter_mut().zip(upper) {
            *plane = &mut bytemuck::cast_slice_mut(cells)[span.clone()];
        }
        let before = &bytemuck::cast_slice(before)[span];
        self.run(odd, Generation { before, planes: &mut planes[..self.rule.planes], pairs: rows.len() / 2 });
    }

    fn run(&self, odd: bool, generation: Generation<'_, '_>) {
        let routines = self.routines_for(2 * generation.pairs * self.shape.pitch());
        SCRATCH.with_borrow_mut(|scratch| match &routines[usize::from(odd && self.rule.alternates())] {
            Routine::Compiled(code) => code.run(generation, scratch),
            Routine::Counting(counting) => counting.run(self.shape, self.level.lanes(), generation, scratch),
            Routine::Interpreted(walks) => {
                with_simd!(self.level, interpret::run(walks, self.shape, generation, scratch))
            }
        });
    }

    /// Only one thread searches. The others go on with the quick circuit meanwhile.
    fn routines_for(&self, words: usize) -> &[Routine] {
        if let Some(routines) = self.thorough.get() {
            return routines;
        }
        let earlier = self.words_stepped.fetch_add(words, Ordering::Relaxed);
        if (earlier..earlier.saturating_add(words)).contains(&WORDS_TO_REPAY_A_SEARCH) {
            self.thorough.get_or_init(|| self.compile(Effort::Thorough))
        } else {
            self.quick.get_or_init(|| self.compile(Effort::Quick))
        }
    }

    fn plan(&self, odd: bool, effort: Effort) -> Plan<'_> {
        Plan { rule: &self.rule, odd, effort, shape: self.shape }
    }

    fn compile(&self, effort: Effort) -> Vec<Routine> {
        let routine = |phase| {
            let plan = self.plan(phase == 1, effort);
            let compiled = MachineCode::of(plan, self.level).map(Routine::Compiled);
            let counting = || Counting::of(&self.rule, plan.odd).map(Routine::Counting);
            compiled.or_else(counting).unwrap_or_else(|| Routine::Interpreted(plan.walks(interpret::MACHINE)))
        };
        (0..self.rule.phases()).map(routine).collect()
    }
}
