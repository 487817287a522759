//! NEON.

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
