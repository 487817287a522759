//! AVX-512 and AVX2.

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
