//! A kernel's walks as NEON instructions.

#![expect(clippy::useless_conversion, reason = "the assembler's macro converts every register's number")]

use super::allocate::{Machine, Operand, Step};
use super::tape::{Address, Base, Operation, Shift};
use super::walk::{Plan, Walk};
use dynasmrt::aarch64::Aarch64Relocation;
use dynasmrt::{DynasmApi, DynasmLabelApi, VecAssembler, dynasm};

/// The caller expects registers 8 to 15 to be kept, so those are left alone.
const MACHINE: Machine = Machine { registers: 24, has_ternary: false, has_memory_operands: false, goes_in_order: true };

const WORD_BYTES: usize = 16;

/// The arguments.
const DISTANCES: u8 = 0;
const BEFORE: u8 = 1;
const PAIRS: u8 = 2;
const SCRATCH: u8 = 3;

const CARRIED: u8 = 4;
/// The row above the pair that is being stepped, moved across by the walk.
const POSITION: u8 = 5;
const PAIRS_LEFT: u8 = 6;
const REPEATS_LEFT: u8 = 7;
/// The same position in another plane.
const IN_A_PLANE: u8 = 9;
const SPARE: u8 = 10;

pub(super) fn compile(plan: Plan<'_>) -> (Vec<Walk>, Vec<u8>) {
    let walks = plan.walks(MACHINE);
    let mut assembler = Assembler { code: VecAssembler::new(0), plane_in_reach: None };
    dynasm!(assembler.code; .arch aarch64; add XSP(CARRIED), XSP(SCRATCH), bytes(1));
    walks.iter().for_each(|walk| assembler.walk(walk, plan.shape.pitch()));
    dynasm!(assembler.code; .arch aarch64; ret);
    (walks, assembler.code.finalize().expect("every label is defined"))
}

fn bytes(words: usize) -> u32 {
    (words * WORD_BYTES) as u32
}

fn vector(register: usize) -> u8 {
    (if register < 8 { register } else { register + 8 }) as u8
}

struct Assembler {
    code: VecAssembler<Aarch64Relocation>,
    /// The plane that `IN_A_PLANE` points into.
    plane_in_reach: Option<usize>,
}

impl Assembler {
    fn walk(&mut self, walk: &Walk, pitch: usize) {
        dynasm!(self.code; .arch aarch64
            ; movz X(REPEATS_LEFT), walk.repeats as u32
            ; each_repeat:
            ; mov X(POSITION), X(BEFORE)
            ; mov X(PAIRS_LEFT), X(PAIRS)
        );
        self.steps(&walk.start);
        dynasm!(self.code; .arch aarch64
            ; each_turn:
            ; mov X(SPARE), X(SCRATCH)
            ; mov X(SCRATCH), X(CARRIED)
            ; mov X(CARRIED), X(SPARE)
        );
        self.steps(&walk.turn);
        dynasm!(self.code; .arch aarch64
            ; add XSP(POSITION), XSP(POSITION), bytes(2 * pitch)
            ; subs X(PAIRS_LEFT), XSP(PAIRS_LEFT), 1
            ; b.ne <each_turn
            ; add XSP(BEFORE), XSP(BEFORE), bytes(walk.width)
            ; subs X(REPEATS_LEFT), XSP(REPEATS_LEFT), 1
            ; b.ne <each_repeat
            ; sub XSP(BEFORE), XSP(BEFORE), bytes(walk.repeats * walk.width)
        );
    }

    fn steps(&mut self, steps: &[Step]) {
        self.plane_in_reach = None;
        steps.iter().for_each(|&step| self.step(step));
    }

    fn step(&mut self, step: Step) {
        match step {
            Step::Move(result, Operand::Memory(address)) => {
                let base = self.base_of(address);
                dynasm!(self.code; .arch aarch64; ldr Q(vector(result)), [XSP(base), bytes(address.offset)]);
            }
            Step::Store(address, source) => {
                let base = self.base_of(address);
                dynasm!(self.code; .arch aarch64; str Q(vector(source)), [XSP(base), bytes(address.offset)]);
            }
            Step::Shift(shift, result, source) => {
                let [result, source] = [result, source].map(vector);
                match shift {
                    Shift::Up => dynasm!(self.code; .arch aarch64; add V(result).D2, V(source).D2, V(source).D2),
                    Shift::Down => dynasm!(self.code; .arch aarch64; ushr V(result).D2, V(source).D2, 1),
                }
            }
            Step::Binary(operation, result, left, Operand::Register(right)) => {
                let [result, left, right] = [result, left, right].map(vector);
                match operation {
                    Operation::And => dynasm!(self.code; .arch aarch64; and V(result).B16, V(left).B16, V(right).B16),
                    Operation::Or => dynasm!(self.code; .arch aarch64; orr V(result).B16, V(left).B16, V(right).B16),
                    Operation::Xor => dynasm!(self.code; .arch aarch64; eor V(result).B16, V(left).B16, V(right).B16),
                    Operation::NotAnd => {
                        dynasm!(self.code; .arch aarch64; bic V(result).B16, V(right).B16, V(left).B16)
                    }
                }
            }
            _ => unreachable!("NEON has no lookups, and no operands in memory"),
        }
    }

    /// The register that an address counts from. It may first have to be set.
    fn base_of(&mut self, address: Address) -> u8 {
        match address.base {
            Base::Before => POSITION,
            Base::Scratch => SCRATCH,
            Base::Carried => CARRIED,
            Base::Plane(plane) => {
                if self.plane_in_reach.replace(plane) != Some(plane) {
                    dynasm!(self.code; .arch aarch64
                        ; ldr X(IN_A_PLANE), [XSP(DISTANCES), (plane * size_of::<usize>()) as u32]
                        ; add X(IN_A_PLANE), X(IN_A_PLANE), X(POSITION)
                    );
                }
                IN_A_PLANE
            }
        }
    }
}
