//! A kernel's walks as AVX2 or AVX-512 instructions, for the System V calling convention on every system.

use super::allocate::{Machine, Operand, Step};
use super::tape::{Address, Base, Operation, Shift};
use super::walk::{Plan, Walk};
use iced_x86::{Code, Encoder, IcedError, Instruction, MemoryOperand, Register};

/// The arguments. The caller saves all these registers, and every vector register.
const DISTANCES: Register = Register::RDI;
const BEFORE: Register = Register::RSI;
const PAIRS: Register = Register::RDX;
const SCRATCH: Register = Register::RCX;

const CARRIED: Register = Register::R9;
/// The row above the pair that is being stepped, moved across by the walk.
const POSITION: Register = Register::R8;
/// One of the `DISTANCES`.
const DISTANCE: Register = Register::RAX;
const PAIRS_LEFT: Register = Register::R10;
const REPEATS_LEFT: Register = Register::R11;

pub(super) struct InstructionSet {
    machine: Machine,
    first_register: Register,
    word_bytes: usize,
    load: Code,
    store: Code,
    shift_down: Code,
    /// It shifts up, on more of the processor's units than a shift would.
    add: Code,
    and: Code,
    or: Code,
    xor: Code,
    not_and: Code,
}

pub(super) const AVX2: InstructionSet = InstructionSet {
    machine: Machine { registers: 16, has_ternary: false, has_memory_operands: true, goes_in_order: true },
    first_register: Register::YMM0,
    word_bytes: 32,
    load: Code::VEX_Vmovdqu_ymm_ymmm256,
    store: Code::VEX_Vmovdqu_ymmm256_ymm,
    shift_down: Code::VEX_Vpsrlq_ymm_ymm_imm8,
    add: Code::VEX_Vpaddq_ymm_ymm_ymmm256,
    and: Code::VEX_Vpand_ymm_ymm_ymmm256,
    or: Code::VEX_Vpor_ymm_ymm_ymmm256,
    xor: Code::VEX_Vpxor_ymm_ymm_ymmm256,
    not_and: Code::VEX_Vpandn_ymm_ymm_ymmm256,
};

pub(super) const AVX_512: InstructionSet = InstructionSet {
    machine: Machine { registers: 32, has_ternary: true, ..AVX2.machine },
    first_register: Register::ZMM0,
    word_bytes: 64,
    load: Code::EVEX_Vmovdqu64_zmm_k1z_zmmm512,
    store: Code::EVEX_Vmovdqu64_zmmm512_k1z_zmm,
    shift_down: Code::EVEX_Vpsrlq_zmm_k1z_zmmm512b64_imm8,
    add: Code::EVEX_Vpaddq_zmm_k1z_zmm_zmmm512b64,
    and: Code::EVEX_Vpandq_zmm_k1z_zmm_zmmm512b64,
    or: Code::EVEX_Vporq_zmm_k1z_zmm_zmmm512b64,
    xor: Code::EVEX_Vpxorq_zmm_k1z_zmm_zmmm512b64,
    not_and: Code::EVEX_Vpandnq_zmm_k1z_zmm_zmmm512b64,
};

const LOOKUP: Code = Code::EVEX_Vpternlogq_zmm_k1z_zmm_zmmm512b64_imm8;

pub(super) fn compile(plan: Plan<'_>, set: &InstructionSet) -> (Vec<Walk>, Vec<u8>) {
    let walks = plan.walks(set.machine);
    let mut assembler = Assembler { set, encoder: Encoder::new(64), length: 0, plane_in_reach: None };
    assembler.function(&walks, plan.shape.pitch()).expect("every instruction has operands of the right kinds");
    (walks, assembler.encoder.take_buffer())
}

struct Assembler<'a> {
    set: &'a InstructionSet,
    encoder: Encoder,
    length: u64,
    /// The plane whose distance is in its register.
    plane_in_reach: Option<usize>,
}

impl Assembler<'_> {
    fn function(&mut self, walks: &[Walk], pitch: usize) -> Result<(), IcedError> {
        let next_word = MemoryOperand::with_base_displ(SCRATCH, self.bytes(1).into());
        self.emit(Instruction::with2(Code::Lea_r64_m, CARRIED, next_word)?)?;
        walks.iter().try_for_each(|walk| self.walk(walk, pitch))?;
        self.emit(Instruction::with(Code::VEX_Vzeroupper))?;
        self.emit(Instruction::with(Code::Retnq))
    }

    fn walk(&mut self, walk: &Walk, pitch: usize) -> Result<(), IcedError> {
        self.emit(Instruction::with2(Code::Mov_rm64_imm32, REPEATS_LEFT, walk.repeats as i32)?)?;
        let each_repeat = self.length;
        self.emit(Instruction::with2(Code::Mov_r64_rm64, POSITION, BEFORE)?)?;
        self.emit(Instruction::with2(Code::Mov_r64_rm64, PAIRS_LEFT, PAIRS)?)?;
        self.steps(&walk.start)?;

        let each_turn = self.length;
        self.emit(Instruction::with2(Code::Xchg_rm64_r64, SCRATCH, CARRIED)?)?;
        self.steps(&walk.turn)?;
        self.emit(Instruction::with2(Code::Add_rm64_imm32, POSITION, self.bytes(2 * pitch))?)?;
        self.count_down(PAIRS_LEFT, each_turn)?;

        self.emit(Instruction::with2(Code::Add_rm64_imm32, BEFORE, self.bytes(walk.width))?)?;
        self.count_down(REPEATS_LEFT, each_repeat)?;
        self.emit(Instruction::with2(Code::Sub_rm64_imm32, BEFORE, self.bytes(walk.repeats * walk.width))?)
    }

    fn count_down(&mut self, counter: Register, label: u64) -> Result<(), IcedError> {
        self.emit(Instruction::with2(Code::Sub_rm64_imm8, counter, 1)?)?;
        self.emit(Instruction::with_branch(Code::Jne_rel32_64, label)?)
    }

    fn steps(&mut self, steps: &[Step]) -> Result<(), IcedError> {
        self.plane_in_reach = None;
        for &step in steps {
            let instruction = self.instruction(step)?;
            self.emit(instruction)?;
        }
        Ok(())
    }

    fn instruction(&mut self, step: Step) -> Result<Instruction, IcedError> {
        let set = self.set;
        let vector = |register: usize| set.first_register + register as u32;
        // The last operand is of either kind, and each kind is another type.
        macro_rules! with_operand {
            ($operand:expr, |$last:ident| $instruction:expr) => {
                match $operand {
                    Operand::Register(register) => {
                        let $last = vector(register);
                        $instruction
                    }
                    Operand::Memory(address) => {
                        let $last = self.memory(address)?;
                        $instruction
                    }
                }
            };
        }
        match step {
            Step::Move(result, source) => {
                with_operand!(source, |last| Instruction::with2(set.load, vector(result), last))
            }
            Step::Store(address, source) => Instruction::with2(set.store, self.memory(address)?, vector(source)),
            Step::Shift(Shift::Up, result, source) => {
                Instruction::with3(set.add, vector(result), vector(source), vector(source))
            }
            Step::Shift(Shift::Down, result, source) => {
                Instruction::with3(set.shift_down, vector(result), vector(source), 1)
            }
            Step::Binary(operation, result, left, right) => {
                let code = match operation {
                    Operation::And => set.and,
                    Operation::Or => set.or,
                    Operation::Xor => set.xor,
                    Operation::NotAnd => set.not_and,
                };
                with_operand!(right, |last| Instruction::with3(code, vector(result), vector(left), last))
            }
            Step::Lookup(table, result, second, third) => {
                with_operand!(third, |last| Instruction::with4(
                    LOOKUP,
                    vector(result),
                    vector(second),
                    last,
                    u32::from(table)
                ))
            }
        }
    }

    /// It may first have to load a plane's distance.
    fn memory(&mut self, Address { base, offset }: Address) -> Result<MemoryOperand, IcedError> {
        let bytes = self.bytes(offset).into();
        Ok(match base {
            Base::Before => MemoryOperand::with_base_displ(POSITION, bytes),
            Base::Scratch => MemoryOperand::with_base_displ(SCRATCH, bytes),
            Base::Carried => MemoryOperand::with_base_displ(CARRIED, bytes),
            Base::Plane(plane) => {
                if self.plane_in_reach.replace(plane) != Some(plane) {
                    let distance = MemoryOperand::with_base_displ(DISTANCES, (plane * size_of::<usize>()) as i64);
                    self.emit(Instruction::with2(Code::Mov_r64_rm64, DISTANCE, distance)?)?;
                }
                MemoryOperand::with_base_index_scale_displ_size(POSITION, DISTANCE, 1, bytes, 1)
            }
        })
    }

    fn bytes(&self, words: usize) -> i32 {
        (words * self.set.word_bytes) as i32
    }

    fn emit(&mut self, instruction: Instruction) -> Result<(), IcedError> {
        self.length += self.encoder.encode(&instruction, self.length)? as u64;
        Ok(())
    }
}
