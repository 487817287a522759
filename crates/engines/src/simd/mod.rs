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
            Some(Self::Portable),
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
            Self::Portable => "portable",
        }
    }
}

/// Calls a function that is generic over [`Simd`], with the token of `$level` before its other arguments.
macro_rules! with_simd {
    ($level:expr, $($function:ident)::+($($argument:expr),*)) => {{
        use $crate::simd::{Portable, SimdLevel};
        const DETECTED: &str = "levels come from SimdLevel::available";
        match $level {
            #[cfg(target_arch = "x86_64")]
            SimdLevel::Avx512 => $($function)::+($crate::simd::x86::Avx512(pulp::x86::V4::try_new().expect(DETECTED)), $($argument),*),
            #[cfg(target_arch = "x86_64")]
            SimdLevel::Avx2 => $($function)::+($crate::simd::x86::Avx2(pulp::x86::V3::try_new().expect(DETECTED)), $($argument),*),
            #[cfg(target_arch = "aarch64")]
            SimdLevel::Neon => $($function)::+($crate::simd::arm::Neon(pulp::aarch64::Neon::try_new().expect(DETECTED)), $($argument),*),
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

#[cfg(target_arch = "x86_64")]
pub(crate) mod x86 {
    use super::{Gates, Simd, SimdLevel};
    use pulp::x86::{V3, V4};
    use std::arch::x86_64::{__m256i, __m512i};

    #[derive(Clone, Copy)]
    pub struct Avx512(pub V4);

    #[derive(Clone, Copy)]
    pub struct Avx2(pub V3);

    impl Gates for Avx512 {
        type Word = __m512i;

        gates! {
            and: |Self(v), a, b| v.avx512f._mm512_and_si512(a, b);
            or: |Self(v), a, b| v.avx512f._mm512_or_si512(a, b);
            xor: |Self(v), a, b| v.avx512f._mm512_xor_si512(a, b);
            and_not: |Self(v), a, b| v.avx512f._mm512_andnot_si512(b, a);
        }

        #[inline(always)]
        fn has_ternary(self) -> bool {
            true
        }

        #[inline(always)]
        fn ternary<const TABLE: i32>(self, a: __m512i, b: __m512i, c: __m512i) -> __m512i {
            self.0.avx512f._mm512_ternarylogic_epi64::<TABLE>(a, b, c)
        }
    }

    impl Simd for Avx512 {
        const LEVEL: SimdLevel = SimdLevel::Avx512;

        #[inline(always)]
        fn splat(self, lane: u64) -> __m512i {
            self.0.avx512f._mm512_set1_epi64(lane as i64)
        }

        #[inline(always)]
        fn shift_up(self, word: __m512i, bits: usize) -> __m512i {
            self.0.avx512f._mm512_sllv_epi64(word, self.splat(bits as u64))
        }

        #[inline(always)]
        fn shift_down(self, word: __m512i, bits: usize) -> __m512i {
            self.0.avx512f._mm512_srlv_epi64(word, self.splat(bits as u64))
        }

        #[inline(always)]
        fn or_where_any(self, marks: __m512i, bits: __m512i, word: __m512i, wanted: __m512i) -> __m512i {
            let avx512 = self.0.avx512f;
            avx512._mm512_mask_or_epi64(marks, avx512._mm512_test_epi64_mask(word, wanted), marks, bits)
        }

        #[inline(always)]
        fn transpose(self, from: &[__m512i], from_stride: usize, to: &mut [__m512i], to_stride: usize) {
            const EVEN_QUARTERS: i32 = 0b10_00_10_00;
            const ODD_QUARTERS: i32 = 0b11_01_11_01;
            let avx512 = self.0.avx512f;
            let mut words = [from[0]; 8];
            for pair in [0, 2, 4, 6] {
                let [a, b] = [from[pair * from_stride], from[(pair + 1) * from_stride]];
                words[pair] = avx512._mm512_unpacklo_epi64(a, b);
                words[pair + 1] = avx512._mm512_unpackhi_epi64(a, b);
            }
            for (first, second) in [(0, 2), (1, 3), (4, 6), (5, 7), (0, 4), (1, 5), (2, 6), (3, 7)] {
                let [a, b] = [words[first], words[second]];
                words[first] = avx512._mm512_shuffle_i64x2::<EVEN_QUARTERS>(a, b);
                words[second] = avx512._mm512_shuffle_i64x2::<ODD_QUARTERS>(a, b);
            }
            for (index, word) in words.into_iter().enumerate() {
                to[index * to_stride] = word;
            }
        }

        #[inline(always)]
        fn run<R>(self, work: impl FnOnce() -> R) -> R {
            self.0.vectorize(work)
        }
    }

    impl Gates for Avx2 {
        type Word = __m256i;

        gates! {
            and: |Self(v), a, b| v.avx2._mm256_and_si256(a, b);
            or: |Self(v), a, b| v.avx2._mm256_or_si256(a, b);
            xor: |Self(v), a, b| v.avx2._mm256_xor_si256(a, b);
            and_not: |Self(v), a, b| v.avx2._mm256_andnot_si256(b, a);
        }
    }

    impl Simd for Avx2 {
        const LEVEL: SimdLevel = SimdLevel::Avx2;

        #[inline(always)]
        fn splat(self, lane: u64) -> __m256i {
            self.0.avx._mm256_set1_epi64x(lane as i64)
        }

        #[inline(always)]
        fn shift_up(self, word: __m256i, bits: usize) -> __m256i {
            self.0.avx2._mm256_sllv_epi64(word, self.splat(bits as u64))
        }

        #[inline(always)]
        fn shift_down(self, word: __m256i, bits: usize) -> __m256i {
            self.0.avx2._mm256_srlv_epi64(word, self.splat(bits as u64))
        }

        #[inline(always)]
        fn or_where_any(self, marks: __m256i, bits: __m256i, word: __m256i, wanted: __m256i) -> __m256i {
            let has_none = self.0.avx2._mm256_cmpeq_epi64(self.and(word, wanted), self.splat(0));
            self.or(marks, self.and_not(bits, has_none))
        }

        #[inline(always)]
        fn transpose(self, from: &[__m256i], from_stride: usize, to: &mut [__m256i], to_stride: usize) {
            let avx2 = self.0.avx2;
            let [a, b, c, d] = [from[0], from[from_stride], from[2 * from_stride], from[3 * from_stride]];
            let even = [avx2._mm256_unpacklo_epi64(a, b), avx2._mm256_unpacklo_epi64(c, d)];
            let odd = [avx2._mm256_unpackhi_epi64(a, b), avx2._mm256_unpackhi_epi64(c, d)];
            to[0] = avx2._mm256_permute2x128_si256::<0x20>(even[0], even[1]);
            to[to_stride] = avx2._mm256_permute2x128_si256::<0x20>(odd[0], odd[1]);
            to[2 * to_stride] = avx2._mm256_permute2x128_si256::<0x31>(even[0], even[1]);
            to[3 * to_stride] = avx2._mm256_permute2x128_si256::<0x31>(odd[0], odd[1]);
        }

        #[inline(always)]
        fn run<R>(self, work: impl FnOnce() -> R) -> R {
            self.0.vectorize(work)
        }
    }
}

#[cfg(target_arch = "aarch64")]
pub(crate) mod arm {
    use super::{Gates, Simd, SimdLevel};
    use std::arch::aarch64::uint64x2_t;

    #[derive(Clone, Copy)]
    pub struct Neon(pub pulp::aarch64::Neon);

    impl Gates for Neon {
        type Word = uint64x2_t;

        gates! {
            and: |Self(v), a, b| v.neon.vandq_u64(a, b);
            or: |Self(v), a, b| v.neon.vorrq_u64(a, b);
            xor: |Self(v), a, b| v.neon.veorq_u64(a, b);
            and_not: |Self(v), a, b| v.neon.vbicq_u64(a, b);
        }
    }

    impl Simd for Neon {
        const LEVEL: SimdLevel = SimdLevel::Neon;

        #[inline(always)]
        fn splat(self, lane: u64) -> uint64x2_t {
            self.0.neon.vdupq_n_u64(lane)
        }

        #[inline(always)]
        fn shift_up(self, word: uint64x2_t, bits: usize) -> uint64x2_t {
            self.0.neon.vshlq_u64(word, self.0.neon.vdupq_n_s64(bits as i64))
        }

        #[inline(always)]
        fn shift_down(self, word: uint64x2_t, bits: usize) -> uint64x2_t {
            self.0.neon.vshlq_u64(word, self.0.neon.vdupq_n_s64(-(bits as i64)))
        }

        #[inline(always)]
        fn run<R>(self, work: impl FnOnce() -> R) -> R {
            self.0.vectorize(work)
        }
    }
}
