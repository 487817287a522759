//! WebAssembly's vectors of 128 bits, which every browser that can run teem has.

use super::{Arithmetic, Gates, Simd, SimdLevel};
use std::arch::wasm32::{u64x2_shl, u64x2_shr, u64x2_splat, v128, v128_and, v128_andnot, v128_or, v128_xor};

#[derive(Clone, Copy)]
pub struct Wasm;

impl Gates for Wasm {
    type Word = v128;

    gates! {
        and: |_, a, b| v128_and(a, b);
        or: |_, a, b| v128_or(a, b);
        xor: |_, a, b| v128_xor(a, b);
        and_not: |_, a, b| v128_andnot(a, b);
    }
}

impl Arithmetic for Wasm {
    type Vector = v128;
}

impl Simd for Wasm {
    const LEVEL: SimdLevel = SimdLevel::Wasm;

    #[inline(always)]
    fn splat(self, lane: u64) -> v128 {
        u64x2_splat(lane)
    }

    #[inline(always)]
    fn shift_up(self, word: v128, bits: usize) -> v128 {
        u64x2_shl(word, bits as u32)
    }

    #[inline(always)]
    fn shift_down(self, word: v128, bits: usize) -> v128 {
        u64x2_shr(word, bits as u32)
    }

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}
