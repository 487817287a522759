//! Gates that compute nothing, but are noted down. One that is asked for twice is noted once.

use rustc_hash::FxHashMap;
use std::cell::RefCell;
use teem_core::rule::gates::Gates;

/// The number of a node.
pub(super) type Value = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Base {
    /// The live cells before the generation.
    Before,
    /// The live cells after it for plane 0, and otherwise an upper plane.
    Plane(usize),
    /// This turn's half of the scratch memory, and the last turn's. Their words alternate.
    Scratch,
    Carried,
}

/// For cells, the offset counts words from the start of the row above a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Address {
    pub base: Base,
    pub offset: usize,
}

impl Address {
    pub fn slot(base: Base, index: usize) -> Self {
        Self { base, offset: 2 * index }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    And,
    Or,
    Xor,
    /// `!left & right`, which is the way round that x86 has it.
    NotAnd,
}

/// By one bit, within each lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shift {
    Up,
    Down,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Zero,
    Load(Address),
    Shift(Shift, [Value; 1]),
    Binary(Operation, [Value; 2]),
    Lookup(u8, [Value; 3]),
}

impl Node {
    pub fn operands(&self) -> &[Value] {
        match self {
            Self::Zero | Self::Load(_) => &[],
            Self::Shift(_, operands) => operands,
            Self::Binary(_, operands) => operands,
            Self::Lookup(_, operands) => operands,
        }
    }
}

pub(super) struct Tape {
    ternary: bool,
    nodes: RefCell<Vec<Node>>,
    values: RefCell<FxHashMap<Node, Value>>,
}

impl Tape {
    pub fn new(ternary: bool) -> Self {
        Self { ternary, nodes: RefCell::default(), values: RefCell::default() }
    }

    pub fn add(&self, node: Node) -> Value {
        *self.values.borrow_mut().entry(node).or_insert_with(|| {
            let mut nodes = self.nodes.borrow_mut();
            nodes.push(node);
            nodes.len() - 1
        })
    }

    pub fn into_nodes(self) -> Vec<Node> {
        self.nodes.into_inner()
    }

    fn commutative(&self, operation: Operation, a: Value, b: Value) -> Value {
        self.add(Node::Binary(operation, [a.min(b), a.max(b)]))
    }
}

impl Gates for &Tape {
    type Word = Value;

    fn constant(self, value: bool) -> Value {
        assert!(!value, "no signal is true in empty space");
        self.add(Node::Zero)
    }

    fn and(self, a: Value, b: Value) -> Value {
        self.commutative(Operation::And, a, b)
    }

    fn or(self, a: Value, b: Value) -> Value {
        self.commutative(Operation::Or, a, b)
    }

    fn xor(self, a: Value, b: Value) -> Value {
        self.commutative(Operation::Xor, a, b)
    }

    fn and_not(self, a: Value, b: Value) -> Value {
        self.add(Node::Binary(Operation::NotAnd, [b, a]))
    }

    fn has_ternary(self) -> bool {
        self.ternary
    }

    fn lookup(self, table: u8, inputs: [Value; 3]) -> Value {
        self.add(Node::Lookup(table, inputs))
    }
}
