//! The instruction sets that the CPU and HashLife engines run on.

mod arithmetic;

pub use arithmetic::{Arithmetic, Number, counts_before_each_byte};
pub use teem_core::board::{gather, spread};

use teem_core::rule::gates::{Gates, Sum, add_three};

/// Gates on vectors of independent 64-bit lanes.
pub trait Simd: Gates<Word: bytemuck::Pod + Send + Sync> + Arithmetic + Send + Sync + 'static {
    const LEVEL: SimdLevel;
    const LANES: usize = size_of::<Self::Word>() / 8;

    fn splat(self, lane: u64) -> Self::Word;
    fn shift_up(self, word: Self::Word, bits: usize) -> Self::Word;
    fn shift_down(self, word: Self::Word, bits: usize) -> Self::Word;

    /// How many live among each cell and the two beside it, where each lane is a plain row of cells.
    #[inline(always)]
    fn sum_row(self, row: Self::Word) -> Sum<Self::Word> {
        add_three(self, self.shift_up(row, 1), row, self.shift_down(row, 1))
    }

    /// Adds `bits` to `marks` in each lane where `word` has any of the bits of `wanted`.
    #[inline(always)]
    fn or_where_any(self, mut marks: Self::Word, bits: Self::Word, word: Self::Word, wanted: Self::Word) -> Self::Word {
        let found = self.and(word, wanted);
        for (lane, marks) in lanes_mut(&mut marks).iter_mut().enumerate() {
            *marks |= if lanes(&found)[lane] != 0 { lanes(&bits)[lane] } else { 0 };
        }
        marks
    }

    /// Asks for `words` to be brought into the second-level cache.
    #[inline(always)]
    fn prefetch(self, words: &[Self::Word]) {
        words.iter().step_by(8 / Self::LANES).for_each(teem_core::board::prefetch);
    }

    /// Swaps lanes with words, in a square of as many words as there are lanes. The words lie so far apart.
    #[inline(always)]
    fn transpose(self, from: &[Self::Word], from_stride: usize, to: &mut [Self::Word], to_stride: usize) {
        for word in 0..Self::LANES {
            for lane in 0..Self::LANES {
                lanes_mut(&mut to[word * to_stride])[lane] = lanes(&from[lane * from_stride])[word];
            }
        }
    }

    /// Runs `work` with this instruction set enabled. Only code that is inlined into it gains from that.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;
}

#[inline(always)]
pub fn lanes<W: bytemuck::Pod>(word: &W) -> &[u64] {
    bytemuck::cast_slice(std::slice::from_ref(word))
}

#[inline(always)]
pub fn lanes_mut<W: bytemuck::Pod>(word: &mut W) -> &mut [u64] {
    bytemuck::cast_slice_mut(std::slice::from_mut(word))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SimdLevel {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(target_arch = "wasm32")]
    Wasm,
    Portable,
}

impl SimdLevel {
    /// The levels that this processor has, the fastest first.
    pub fn available() -> Vec<Self> {
        let levels = [
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V4::is_available().then_some(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V3::is_available().then_some(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            pulp::aarch64::Neon::is_available().then_some(Self::Neon),
            #[cfg(target_arch = "wasm32")]
            Some(Self::Wasm),
            (!teem_core::platform::IN_A_BROWSER).then_some(Self::Portable),
        ];
        levels.into_iter().flatten().collect()
    }

    pub fn best() -> Self {
        Self::available()[0]
    }

    /// The 64-bit lanes in a word.
    pub fn lanes(self) -> usize {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => x86::Avx512::LANES,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => x86::Avx2::LANES,
            #[cfg(target_arch = "aarch64")]
            Self::Neon => arm::Neon::LANES,
            #[cfg(target_arch = "wasm32")]
            Self::Wasm => wasm::Wasm::LANES,
            Self::Portable => Portable::LANES,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => "AVX-512",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => "AVX2",
            #[cfg(target_arch = "aarch64")]
            Self::Neon => "NEON",
            #[cfg(target_arch = "wasm32")]
            Self::Wasm => "wasm SIMD",
            Self::Portable => "portable",
        }
    }
}

/// Calls a function that is generic over [`Simd`], with the token of `$level` before its other arguments.
macro_rules! with_simd {
    ($level:expr, $($function:ident)::+($($argument:expr),*)) => {{
        use $crate::simd::{Portable, SimdLevel};
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        const DETECTED: &str = "levels come from SimdLevel::available";
        match $level {
            #[cfg(target_arch = "x86_64")]
            SimdLevel::Avx512 => $($function)::+($crate::simd::x86::Avx512(pulp::x86::V4::try_new().expect(DETECTED)), $($argument),*),
            #[cfg(target_arch = "x86_64")]
            SimdLevel::Avx2 => $($function)::+($crate::simd::x86::Avx2(pulp::x86::V3::try_new().expect(DETECTED)), $($argument),*),
            #[cfg(target_arch = "aarch64")]
            SimdLevel::Neon => $($function)::+($crate::simd::arm::Neon(pulp::aarch64::Neon::try_new().expect(DETECTED)), $($argument),*),
            #[cfg(target_arch = "wasm32")]
            SimdLevel::Wasm => $($function)::+($crate::simd::wasm::Wasm, $($argument),*),
            // No browser needs a second copy of every engine.
            SimdLevel::Portable if teem_core::platform::IN_A_BROWSER => unreachable!("a page has wasm SIMD"),
            SimdLevel::Portable => $($function)::+(Portable, $($argument),*),
        }
    }};
}
pub(super) use with_simd;

/// Defines two-input gates, each from an expression over the instruction set's token and the inputs.
macro_rules! gates {
    ($($name:ident: |$token:pat_param, $a:ident, $b:ident| $body:expr;)*) => {
        #[inline(always)]
        fn constant(self, value: bool) -> Self::Word {
            self.splat(if value { u64::MAX } else { 0 })
        }

        $(#[inline(always)]
        fn $name(self, $a: Self::Word, $b: Self::Word) -> Self::Word {
            let $token = self;
            $body
        })*
    };
}

#[derive(Clone, Copy)]
pub struct Portable;

impl Gates for Portable {
    type Word = u64;

    gates! {
        and: |_, a, b| a & b;
        or: |_, a, b| a | b;
        xor: |_, a, b| a ^ b;
        and_not: |_, a, b| a & !b;
    }
}

impl Simd for Portable {
    const LEVEL: SimdLevel = SimdLevel::Portable;

    #[inline(always)]
    fn splat(self, lane: u64) -> u64 {
        lane
    }

    #[inline(always)]
    fn shift_up(self, word: u64, bits: usize) -> u64 {
        word << bits
    }

    #[inline(always)]
    fn shift_down(self, word: u64, bits: usize) -> u64 {
        word >> bits
    }

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

// They come after the macro that they use.
#[cfg(target_arch = "aarch64")]
pub(crate) mod arm;
#[cfg(target_arch = "wasm32")]
pub(crate) mod wasm;
#[cfg(target_arch = "x86_64")]
pub(crate) mod x86;
