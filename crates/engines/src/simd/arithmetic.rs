//! Vectors of small numbers, and the ways from a word of cells to such vectors and back.

use bytemuck::{Pod, Zeroable};
use num_traits::{AsPrimitive, WrappingAdd, WrappingMul, WrappingSub};
use teem_core::board::{gather, spread};

/// One of the numbers in a vector. Its arithmetic wraps.
pub trait Number:
    Pod + Ord + Send + Sync + From<u8> + WrappingAdd + WrappingSub + WrappingMul + AsPrimitive<u32>
{
    /// Keeps the low bits.
    fn of(value: i64) -> Self;
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Number for $number {
            #[inline(always)]
            fn of(value: i64) -> Self {
                value as Self
            }
        }
    )*};
}

numbers!(u8, u16, u32);

const LOW_BIT_OF_EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// The methods are plain loops, which an instruction set overrides where compilers do not find its instructions.
pub trait Arithmetic: Copy {
    type Vector: Pod;

    #[inline(always)]
    fn repeat<T: Number>(self, number: T) -> Self::Vector {
        zip(Self::Vector::zeroed(), Self::Vector::zeroed(), |_: T, _| number)
    }

    #[inline(always)]
    fn add<T: Number>(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        zip(a, b, |a: T, b| a.wrapping_add(&b))
    }

    #[inline(always)]
    fn subtract<T: Number>(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        zip(a, b, |a: T, b| a.wrapping_sub(&b))
    }

    #[inline(always)]
    fn multiply<T: Number>(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        zip(a, b, |a: T, b| a.wrapping_mul(&b))
    }

    /// A bit for each number of `a` that is no more than the same one of `b`.
    #[inline(always)]
    fn at_most<T: Number>(self, a: Self::Vector, b: Self::Vector) -> u64 {
        let mut bytes = [0; 16];
        for ((byte, a), b) in bytes.iter_mut().zip(numbers::<T>(&a)).zip(numbers(&b)) {
            *byte = u8::from(a <= b);
        }
        let [low, high]: [u64; 2] = bytemuck::cast(bytes);
        gather(low) | gather(high) << 8
    }

    /// Each bit of a word as a byte of 0 or 1.
    #[inline(always)]
    fn bytes_of_bits(self, bits: u64) -> [u8; 64] {
        let mut bytes = [[0; 8]; 8];
        for (eight, bits) in bytes.iter_mut().zip(bits.to_le_bytes()) {
            *eight = spread(bits).to_le_bytes();
        }
        bytemuck::cast(bytes)
    }

    /// For each bit of a word, how many are set up to it and with it. `before` is the word's [`counts_before_each_byte`].
    #[inline(always)]
    fn running_counts(self, bits: u64, before: u64) -> [u8; 64] {
        let before = before.to_le_bytes();
        let mut counts = [0; 8];
        for ((counts, byte), before) in counts.iter_mut().zip(bits.to_le_bytes()).zip(before) {
            *counts = (spread(byte) + u64::from(before)).wrapping_mul(LOW_BIT_OF_EACH_BYTE);
        }
        bytemuck::cast(counts)
    }
}

#[inline(always)]
fn numbers<T: Number>(vector: &impl Pod) -> &[T] {
    bytemuck::cast_slice(std::slice::from_ref(vector))
}

#[inline(always)]
fn zip<V: Pod, T: Number>(mut a: V, b: V, operation: impl Fn(T, T) -> T) -> V {
    for (a, &b) in bytemuck::cast_slice_mut(std::slice::from_mut(&mut a)).iter_mut().zip(numbers(&b)) {
        *a = operation(*a, b);
    }
    a
}

/// In each byte, how many bits are set in the bytes below it. It has no multiplication, so that it vectorises.
#[inline(always)]
pub fn counts_before_each_byte(bits: u64) -> u64 {
    let pairs = bits - (bits >> 1 & 0x5555_5555_5555_5555);
    let nibbles = (pairs & 0x3333_3333_3333_3333) + (pairs >> 2 & 0x3333_3333_3333_3333);
    let bytes = (nibbles + (nibbles >> 4)) & 0x0f0f_0f0f_0f0f_0f0f;
    [8, 16, 32].into_iter().fold(bytes << 8, |sums, shift| sums + (sums << shift))
}

impl Arithmetic for super::Portable {
    type Vector = [u64; 2];
}

#[cfg(target_arch = "aarch64")]
impl Arithmetic for super::arm::Neon {
    type Vector = std::arch::aarch64::uint64x2_t;
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::{Arithmetic, Number};
    use crate::simd::x86::{Avx2, Avx512};
    use bytemuck::cast;
    use std::arch::x86_64::{__m256i, __m512i};

    /// For each cell of a word: its byte, the bits of that byte up to it, and the set bits of its place among 16.
    const TABLES: [[u8; 64]; 3] = {
        let mut tables = [[0; 64]; 3];
        let mut cell = 0;
        while cell < 64 {
            tables[0][cell] = cell as u8 / 8;
            tables[1][cell] = u8::MAX >> (7 - cell % 8);
            tables[2][cell] = (cell % 16).count_ones() as u8;
            cell += 1;
        }
        tables
    };

    impl Arithmetic for Avx512 {
        type Vector = __m512i;

        #[inline(always)]
        fn repeat<T: Number>(self, number: T) -> __m512i {
            match size_of::<T>() {
                1 => self.0.avx512f._mm512_set1_epi8(number.as_() as i8),
                2 => self.0.avx512f._mm512_set1_epi16(number.as_() as i16),
                _ => self.0.avx512f._mm512_set1_epi32(number.as_() as i32),
            }
        }

        #[inline(always)]
        fn add<T: Number>(self, a: __m512i, b: __m512i) -> __m512i {
            match size_of::<T>() {
                1 => self.0.avx512bw._mm512_add_epi8(a, b),
                2 => self.0.avx512bw._mm512_add_epi16(a, b),
                _ => self.0.avx512f._mm512_add_epi32(a, b),
            }
        }

        #[inline(always)]
        fn subtract<T: Number>(self, a: __m512i, b: __m512i) -> __m512i {
            match size_of::<T>() {
                1 => self.0.avx512bw._mm512_sub_epi8(a, b),
                2 => self.0.avx512bw._mm512_sub_epi16(a, b),
                _ => self.0.avx512f._mm512_sub_epi32(a, b),
            }
        }

        #[inline(always)]
        fn at_most<T: Number>(self, a: __m512i, b: __m512i) -> u64 {
            match size_of::<T>() {
                1 => self.0.avx512bw._mm512_cmple_epu8_mask(a, b),
                2 => self.0.avx512bw._mm512_cmple_epu16_mask(a, b).into(),
                _ => self.0.avx512f._mm512_cmple_epu32_mask(a, b).into(),
            }
        }

        #[inline(always)]
        fn bytes_of_bits(self, bits: u64) -> [u8; 64] {
            cast(self.0.avx512bw._mm512_maskz_set1_epi8(bits, 1))
        }

        #[inline(always)]
        fn running_counts(self, bits: u64, before: u64) -> [u8; 64] {
            let wide = self.0.avx512f;
            let bytes = self.0.avx512bw;
            let [byte_of_cell, bits_up_to_cell, set_bits]: [__m512i; 3] = cast(TABLES);
            let own = bytes._mm512_shuffle_epi8(wide._mm512_set1_epi64(bits as i64), byte_of_cell);
            let own = wide._mm512_and_si512(own, bits_up_to_cell);
            let nibble = self.repeat(0x0f_u8);
            let low = bytes._mm512_shuffle_epi8(set_bits, wide._mm512_and_si512(own, nibble));
            let high = wide._mm512_and_si512(bytes._mm512_srli_epi16::<4>(own), nibble);
            let high = bytes._mm512_shuffle_epi8(set_bits, high);
            let before = wide._mm512_set1_epi64(before as i64);
            cast(self.add::<u8>(self.add::<u8>(low, high), bytes._mm512_shuffle_epi8(before, byte_of_cell)))
        }
    }

    impl Arithmetic for Avx2 {
        type Vector = __m256i;

        #[inline(always)]
        fn repeat<T: Number>(self, number: T) -> __m256i {
            match size_of::<T>() {
                1 => self.0.avx._mm256_set1_epi8(number.as_() as i8),
                2 => self.0.avx._mm256_set1_epi16(number.as_() as i16),
                _ => self.0.avx._mm256_set1_epi32(number.as_() as i32),
            }
        }

        #[inline(always)]
        fn add<T: Number>(self, a: __m256i, b: __m256i) -> __m256i {
            match size_of::<T>() {
                1 => self.0.avx2._mm256_add_epi8(a, b),
                2 => self.0.avx2._mm256_add_epi16(a, b),
                _ => self.0.avx2._mm256_add_epi32(a, b),
            }
        }

        #[inline(always)]
        fn subtract<T: Number>(self, a: __m256i, b: __m256i) -> __m256i {
            match size_of::<T>() {
                1 => self.0.avx2._mm256_sub_epi8(a, b),
                2 => self.0.avx2._mm256_sub_epi16(a, b),
                _ => self.0.avx2._mm256_sub_epi32(a, b),
            }
        }

        #[inline(always)]
        fn bytes_of_bits(self, bits: u64) -> [u8; 64] {
            let avx2 = self.0.avx2;
            let word = self.0.avx._mm256_set1_epi64x(bits as i64);
            let bit_of_cell = self.0.avx._mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64);
            let mut halves: [__m256i; 2] = cast(TABLES[0]);
            for half in &mut halves {
                let own = avx2._mm256_and_si256(avx2._mm256_shuffle_epi8(word, *half), bit_of_cell);
                *half = avx2._mm256_min_epu8(own, self.repeat(1u8));
            }
            cast(halves)
        }

        /// AVX2 compares no unsigned numbers, but it finds their minimum.
        #[inline(always)]
        fn at_most<T: Number>(self, a: __m256i, b: __m256i) -> u64 {
            let avx2 = self.0.avx2;
            let bits = match size_of::<T>() {
                1 => avx2._mm256_movemask_epi8(avx2._mm256_cmpeq_epi8(a, avx2._mm256_min_epu8(a, b))),
                2 => {
                    let [low, high] = cast(avx2._mm256_cmpeq_epi16(a, avx2._mm256_min_epu16(a, b)));
                    self.0.sse2._mm_movemask_epi8(self.0.sse2._mm_packs_epi16(low, high))
                }
                _ => self.0.avx._mm256_movemask_ps(cast(avx2._mm256_cmpeq_epi32(a, avx2._mm256_min_epu32(a, b)))),
            };
            u64::from(bits as u32)
        }

        #[inline(always)]
        fn running_counts(self, bits: u64, before: u64) -> [u8; 64] {
            let avx2 = self.0.avx2;
            let [bytes_of_cells, [bits_up_to_cell, _], [set_bits, _]]: [[__m256i; 2]; 3] = cast(TABLES);
            let word = self.0.avx._mm256_set1_epi64x(bits as i64);
            let before = self.0.avx._mm256_set1_epi64x(before as i64);
            let nibble = self.repeat(0x0f_u8);
            let mut counts = bytes_of_cells;
            for (counts, byte_of_cell) in counts.iter_mut().zip(bytes_of_cells) {
                let own = avx2._mm256_and_si256(avx2._mm256_shuffle_epi8(word, byte_of_cell), bits_up_to_cell);
                let low = avx2._mm256_shuffle_epi8(set_bits, avx2._mm256_and_si256(own, nibble));
                let high = avx2._mm256_and_si256(avx2._mm256_srli_epi16::<4>(own), nibble);
                let high = avx2._mm256_shuffle_epi8(set_bits, high);
                *counts = self.add::<u8>(self.add::<u8>(low, high), avx2._mm256_shuffle_epi8(before, byte_of_cell));
            }
            cast(counts)
        }
    }
}
