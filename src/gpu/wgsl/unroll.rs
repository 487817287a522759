//! Writing out the loops that are marked `#unroll`.
//!
//! An array stays in registers only if every index into it is a constant, and no driver promises to unroll a loop.
//! lavapipe also ends a thread's loops after 65,535 turns in all. So each turn becomes a block of its own, in which
//! the counter is a constant.
//!
//! A loop begins `for (var NAME = START; NAME < END; NAME++) {`, or has `NAME += STEP`, and ends at the next brace
//! with the same indentation. Each number is a sum of integers and of constants that are such sums.

use super::{constant_in, push_line};
use std::collections::HashMap;

const UNROLL: &str = "// #unroll";

/// The expression of each constant, by name.
type Constants<'a> = HashMap<&'a str, &'a str>;

pub(super) fn unroll(source: &str) -> String {
    let constants = source.lines().filter_map(constant_in).collect();
    unroll_lines(&source.lines().collect::<Vec<_>>(), &constants)
}

fn unroll_lines(mut lines: &[&str], constants: &Constants<'_>) -> String {
    let mut source = String::new();
    while let Some((&line, rest)) = lines.split_first() {
        lines = rest;
        let Some(header) = line.strip_suffix(UNROLL) else {
            push_line(&mut source, line);
            continue;
        };
        let counter = Counter::parse(header.trim(), constants).unwrap_or_else(|| panic!("cannot unroll: {line}"));
        let indent = &line[..line.len() - line.trim_start().len()];
        let end = rest.iter().position(|line| line.strip_prefix(indent) == Some("}"));
        let end = end.unwrap_or_else(|| panic!("cannot find the end of: {line}"));
        let body = &rest[..end];
        assert!(!body.iter().any(|line| jumps(line)), "cannot unroll a `break` or `continue` in: {line}");
        let body = unroll_lines(body, constants);
        for value in (counter.start..counter.end).step_by(counter.step) {
            source += &format!("{indent}{{\n{indent}    const {}: i32 = {value};\n{body}{indent}}}\n", counter.name);
        }
        lines = &rest[end + 1..];
    }
    source
}

/// Whether the line leaves a loop's turn. Once that loop was gone, it would leave the turn of a loop outside it.
fn jumps(line: &str) -> bool {
    line.contains("break;") || line.contains("continue;")
}

struct Counter<'a> {
    name: &'a str,
    start: i32,
    end: i32,
    step: usize,
}

impl<'a> Counter<'a> {
    fn parse(header: &'a str, constants: &Constants<'_>) -> Option<Self> {
        let clauses: Vec<_> = header.strip_prefix("for (var ")?.strip_suffix(") {")?.split("; ").collect();
        let [declaration, condition, update] = clauses[..] else { return None };
        let (name, start) = declaration.split_once(" = ")?;
        let end = condition.strip_prefix(name)?.strip_prefix(" < ")?;
        let step = match update.strip_prefix(name)? {
            "++" => 1,
            addition => evaluate(addition.strip_prefix(" += ")?, constants)?.try_into().ok()?,
        };
        Some(Self { name, start: evaluate(start, constants)?, end: evaluate(end, constants)?, step })
    }
}

fn evaluate(sum: &str, constants: &Constants<'_>) -> Option<i32> {
    let mut total = 0;
    for term in sum.split(" + ") {
        total += match constants.get(term) {
            Some(expression) => evaluate(expression, constants)?,
            None => term.parse().ok()?,
        };
    }
    Some(total)
}
