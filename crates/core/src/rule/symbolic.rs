//! Gates that compute nothing, but fold constants and print what is left as WGSL.

use super::formula::Formula;
use super::gates::Gates;
use std::cell::RefCell;
use std::fmt::Write;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wire {
    Constant(bool),
    Input(&'static str),
    /// A name that ends in a number.
    Numbered(&'static str, usize),
    Gate(usize),
}

/// The gates made so far, as WGSL expressions over `vec4u`.
pub struct Netlist {
    ternary: bool,
    gates: RefCell<Vec<String>>,
}

impl Netlist {
    /// `ternary` is whether the device has a gate for any function of three inputs. WGSL cannot name
    /// that gate, but drivers fuse a formula of three inputs into it.
    pub fn new(ternary: bool) -> Self {
        Self { ternary, gates: RefCell::default() }
    }

    /// The body of a function that returns `result`, an expression over these gates.
    pub fn function_body(&self, result: &str) -> String {
        let mut body = String::new();
        for (index, expression) in self.gates.borrow().iter().enumerate() {
            let _ = writeln!(body, "    let {} = {expression};", Wire::Gate(index));
        }
        format!("{body}    return {result};")
    }

    fn gate(&self, expression: String) -> Wire {
        let mut gates = self.gates.borrow_mut();
        Wire::Gate(gates.iter().position(|known| *known == expression).unwrap_or_else(|| {
            gates.push(expression);
            gates.len() - 1
        }))
    }

    fn not(&self, a: Wire) -> Wire {
        match a {
            Wire::Constant(value) => Wire::Constant(!value),
            _ => self.gate(format!("~{a}")),
        }
    }
}

impl std::fmt::Display for Wire {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Constant(false) => write!(f, "vec4u(0u)"),
            Self::Constant(true) => write!(f, "vec4u(0xffffffffu)"),
            Self::Input(name) => write!(f, "{name}"),
            Self::Numbered(name, number) => write!(f, "{name}{number}"),
            Self::Gate(index) => write!(f, "gate{index}"),
        }
    }
}

impl Gates for &Netlist {
    type Word = Wire;

    fn has_ternary(self) -> bool {
        self.ternary
    }

    fn has_and_not(self) -> bool {
        false
    }

    fn constant(self, value: bool) -> Wire {
        Wire::Constant(value)
    }

    fn and(self, a: Wire, b: Wire) -> Wire {
        match (a, b) {
            (Wire::Constant(true), other) | (other, Wire::Constant(true)) => other,
            (Wire::Constant(false), _) | (_, Wire::Constant(false)) => Wire::Constant(false),
            _ => self.gate(format!("{a} & {b}")),
        }
    }

    fn or(self, a: Wire, b: Wire) -> Wire {
        match (a, b) {
            (Wire::Constant(false), other) | (other, Wire::Constant(false)) => other,
            (Wire::Constant(true), _) | (_, Wire::Constant(true)) => Wire::Constant(true),
            _ => self.gate(format!("{a} | {b}")),
        }
    }

    fn xor(self, a: Wire, b: Wire) -> Wire {
        match (a, b) {
            (Wire::Constant(false), other) | (other, Wire::Constant(false)) => other,
            (Wire::Constant(true), other) | (other, Wire::Constant(true)) => self.not(other),
            _ => self.gate(format!("{a} ^ {b}")),
        }
    }

    fn and_not(self, a: Wire, b: Wire) -> Wire {
        self.and(a, self.not(b))
    }

    fn lookup(self, table: u8, inputs: [Wire; 3]) -> Wire {
        let operand = |table| self.lookup(table, inputs);
        match Formula::of(table) {
            Formula::Input(index) => inputs[index],
            Formula::Not(a) => self.not(operand(a)),
            Formula::And(a, b) => self.and(operand(a), operand(b)),
            Formula::Or(a, b) => self.or(operand(a), operand(b)),
            Formula::Xor(a, b) => self.xor(operand(a), operand(b)),
        }
    }
}
