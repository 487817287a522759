//! Giving registers to a tape. When they run out, the value that is needed latest makes way (Belady's rule).

use super::tape::{Address, Base, Node, Operation, Shift, Value};
use std::collections::VecDeque;
use teem_core::rule::gates::{INPUT_TABLES, compose};

pub(super) type Register = usize;

/// What runs a kernel.
#[derive(Clone, Copy)]
pub(super) struct Machine {
    pub registers: usize,
    pub has_ternary: bool,
    /// Whether a gate's last operand can be in memory.
    pub has_memory_operands: bool,
    /// Whether it takes one turn of a walk after another, so that one can leave values for the next.
    pub goes_in_order: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Operand {
    Register(Register),
    Memory(Address),
}

/// One instruction, with its destination first.
#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Move(Register, Operand),
    Store(Address, Register),
    Shift(Shift, Register, Register),
    Binary(Operation, Register, Register, Operand),
    /// The destination is also the first input.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code, reason = "only AVX-512 has this instruction"))]
    Lookup(u8, Register, Register, Operand),
}

#[derive(Clone, Copy)]
enum Task {
    Compute(Value),
    Store(Address, Value),
}

/// The steps that make some `stores`, in that order. Spilled values go to the scratch slots after those that are stored to.
pub(super) fn allocate(nodes: &[Node], stores: &[(Address, Value)], machine: Machine) -> Vec<Step> {
    let homes: Vec<_> = nodes.iter().map(home_of).collect();
    let tasks = schedule(nodes, &homes, stores);
    let mut uses = vec![VecDeque::new(); nodes.len()];
    for (time, task) in tasks.iter().enumerate() {
        let operands = match task {
            Task::Compute(value) => nodes[*value].operands(),
            Task::Store(_, value) => std::slice::from_ref(value),
        };
        operands.iter().for_each(|&operand| uses[operand].push_back(time));
    }
    let mut allocator = Allocator {
        machine,
        steps: Vec::new(),
        contents: vec![None; machine.registers],
        homes,
        uses,
        slots: stores.iter().filter(|(address, _)| address.base == Base::Scratch).count(),
    };
    for task in tasks {
        match task {
            Task::Compute(value) => allocator.compute(value, nodes[value]),
            Task::Store(address, value) => allocator.store(address, value),
        }
    }
    allocator.steps
}

/// Where a value can be loaded from at any time. An upper plane is no such place, since it changes.
fn home_of(node: &Node) -> Option<Address> {
    let Node::Load(address) = node else { return None };
    (!matches!(address.base, Base::Plane(_))).then_some(*address)
}

/// Each value is computed just before it is first needed, which keeps few of them waiting.
fn schedule(nodes: &[Node], homes: &[Option<Address>], stores: &[(Address, Value)]) -> Vec<Task> {
    fn visit(nodes: &[Node], is_ready: &mut [bool], tasks: &mut Vec<Task>, value: Value) {
        if !std::mem::replace(&mut is_ready[value], true) {
            nodes[value].operands().iter().for_each(|&operand| visit(nodes, is_ready, tasks, operand));
            tasks.push(Task::Compute(value));
        }
    }
    let mut is_ready: Vec<_> = homes.iter().map(Option::is_some).collect();
    let mut tasks = Vec::new();
    for &(address, value) in stores {
        visit(nodes, &mut is_ready, &mut tasks, value);
        tasks.push(Task::Store(address, value));
    }
    tasks
}

struct Allocator {
    machine: Machine,
    steps: Vec<Step>,
    /// The value in each register.
    contents: Vec<Option<Value>>,
    /// For each value: where it is in memory, and the times at which it is still to be read.
    homes: Vec<Option<Address>>,
    uses: Vec<VecDeque<usize>>,
    /// The scratch slots that are taken.
    slots: usize,
}

impl Allocator {
    fn store(&mut self, address: Address, value: Value) {
        let register = self.fetch(value, &[]);
        self.steps.push(Step::Store(address, register));
        if address.base == Base::Scratch {
            self.homes[value] = Some(address);
        }
        self.have_read(&[value]);
    }

    fn compute(&mut self, value: Value, node: Node) {
        let step = match node {
            Node::Zero => {
                let result = self.claim(value, &[]);
                Step::Binary(Operation::Xor, result, result, Operand::Register(result))
            }
            Node::Load(address) => Step::Move(self.claim(value, &[]), Operand::Memory(address)),
            Node::Shift(shift, operands) => {
                let source = self.fetch(operands[0], &[]);
                self.have_read(&operands);
                Step::Shift(shift, self.claim(value, &[]), source)
            }
            Node::Binary(operation, mut operands) => {
                if operation != Operation::NotAnd {
                    operands.sort_by_key(|&operand| self.suits_memory(operand));
                }
                let left = self.fetch(operands[0], &operands);
                let right = self.last_operand(operands[1], &operands);
                self.have_read(&operands);
                Step::Binary(operation, self.claim(value, &[]), left, right)
            }
            Node::Lookup(table, operands) => self.lookup(value, table, operands),
        };
        self.steps.push(step);
    }

    /// The instruction overwrites its first input, so that is best one that is needed no more.
    fn lookup(&mut self, value: Value, table: u8, inputs: [Value; 3]) -> Step {
        let mut order = [0, 1, 2];
        order.sort_by_key(|&at| (self.suits_memory(inputs[at]), self.uses[inputs[at]].len() > 1));
        let operands = order.map(|at| inputs[at]);
        let mut tables = [0; 3];
        order.into_iter().zip(INPUT_TABLES).for_each(|(at, table)| tables[at] = table);

        let first = self.fetch(operands[0], &operands);
        let second = self.fetch(operands[1], &operands);
        let third = self.last_operand(operands[2], &operands);
        let mut result = first;
        if self.uses[operands[0]].len() > 1 {
            result = self.claim(value, &operands);
            self.steps.push(Step::Move(result, Operand::Register(first)));
        }
        self.have_read(&operands);
        self.contents[result] = Some(value);
        Step::Lookup(compose(table, tables), result, second, third)
    }

    fn register_of(&self, value: Value) -> Option<Register> {
        self.contents.iter().position(|&held| held == Some(value))
    }

    /// Whether a value is in memory alone, and is not worth a register.
    fn suits_memory(&self, value: Value) -> bool {
        let is_wanted_again = self.uses[value].len() > 1 && self.contents.contains(&None);
        self.machine.has_memory_operands && self.register_of(value).is_none() && !is_wanted_again
    }

    fn last_operand(&mut self, value: Value, pinned: &[Value]) -> Operand {
        match self.homes[value].filter(|_| self.suits_memory(value)) {
            Some(home) => Operand::Memory(home),
            None => Operand::Register(self.fetch(value, pinned)),
        }
    }

    /// Brings a value into a register, and leaves the `pinned` ones in theirs.
    fn fetch(&mut self, value: Value, pinned: &[Value]) -> Register {
        self.register_of(value).unwrap_or_else(|| {
            let home = self.homes[value].expect("a value that is in no register has been spilled");
            let register = self.claim(value, pinned);
            self.steps.push(Step::Move(register, Operand::Memory(home)));
            register
        })
    }

    /// Finds a register for a value. What it held is saved, and stays there until the next step.
    fn claim(&mut self, value: Value, pinned: &[Value]) -> Register {
        let next_use = |held: Option<Value>| match held {
            None => usize::MAX,
            Some(held) if pinned.contains(&held) => 0,
            Some(held) => self.uses[held][0],
        };
        let registers = (0..self.contents.len()).rev();
        let register =
            registers.max_by_key(|&register| next_use(self.contents[register])).expect("there are registers");
        if let Some(evicted) = self.contents[register].replace(value).filter(|&evicted| self.homes[evicted].is_none()) {
            let slot = Address::slot(Base::Scratch, self.slots);
            self.slots += 1;
            self.homes[evicted] = Some(slot);
            self.steps.push(Step::Store(slot, register));
        }
        register
    }

    fn have_read(&mut self, operands: &[Value]) {
        for &operand in operands {
            self.uses[operand].pop_front();
            if let Some(register) = self.register_of(operand).filter(|_| self.uses[operand].is_empty()) {
                self.contents[register] = None;
            }
        }
    }
}
