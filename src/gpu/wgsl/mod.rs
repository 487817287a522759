//! Putting a shader together from the files in `shaders/`.
//!
//! Each file is plain WGSL once its imports are added. The assembler acts on these comments:
//!
//! | Comment | Meaning |
//! |---|---|
//! | `// #import tile.wgsl` | Adds that file, once. WGSL ignores order, so two files may import each other. |
//! | `// #import a.wgsl or b.wgsl` | Adds the first, unless the shader already has one of them. |
//! | `const DEPTH = 4; // #set` | The host gives the value. The one in the file is an example. |
//! | `for (var t = 0; t < TEXELS; t++) { // #unroll` | The body is written out for each value: see `unroll`. |
//!
//! The files are part of the program, so a mistake in one is a panic. The tests assemble them all.

mod files;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod unroll;

use std::collections::HashMap;

const IMPORT: &str = "// #import ";
const SET: &str = "; // #set";

/// A file of `shaders/`, with what the host supplies to it.
#[derive(Clone)]
pub(crate) struct Shader {
    file: &'static str,
    values: HashMap<&'static str, String>,
    replacements: HashMap<&'static str, String>,
}

impl Shader {
    pub fn new(file: &'static str) -> Self {
        Self { file, values: HashMap::new(), replacements: HashMap::new() }
    }

    /// Gives the value of a constant that is marked `#set`. Every one that the shader has must be given.
    pub fn set(mut self, constant: &'static str, value: impl ToString) -> Self {
        self.values.insert(constant, value.to_string());
        self
    }

    /// Uses `text` in place of a file.
    pub fn replace(mut self, file: &'static str, text: String) -> Self {
        self.replacements.insert(file, text);
        self
    }

    /// The WGSL to compile.
    pub fn assemble(&self) -> String {
        unroll::unroll(&self.set_constants(&self.with_imports()))
    }

    /// The file and all that it imports, as they are written.
    fn with_imports(&self) -> String {
        let mut source = String::new();
        let mut files = vec![self.file];
        let mut added = 0;
        while let Some(&file) = files.get(added) {
            source += &format!("// ---- {file} ----\n");
            for line in self.text_of(file).lines() {
                if let Some(import) = line.strip_prefix(IMPORT) {
                    let choices: Vec<_> = import.split(" or ").collect();
                    if !choices.iter().any(|choice| files.contains(choice)) {
                        files.push(choices[0]);
                    }
                } else {
                    push_line(&mut source, line);
                }
            }
            source.push('\n');
            added += 1;
        }
        source
    }

    fn text_of(&self, file: &str) -> &str {
        match self.replacements.get(file) {
            Some(text) => text,
            None => files::text_of(file).unwrap_or_else(|| panic!("{file} is not listed in files.rs")),
        }
    }

    fn set_constants(&self, written: &str) -> String {
        let mut source = String::new();
        for line in written.lines() {
            match constant_in(line) {
                Some((name, _)) if line.ends_with(SET) => {
                    let value = self.values.get(name).unwrap_or_else(|| panic!("{} needs {name} set", self.file));
                    push_line(&mut source, &format!("const {name} = {value};"));
                }
                _ => {
                    assert!(!line.ends_with(SET), "only a module's own constants can be set: {line}");
                    push_line(&mut source, line);
                }
            }
        }
        source
    }
}

/// The name and the expression, if the line declares a constant outside any function.
fn constant_in(line: &str) -> Option<(&str, &str)> {
    let (declaration, _) = line.strip_prefix("const ")?.split_once(';')?;
    declaration.split_once(" = ")
}

fn push_line(source: &mut String, line: &str) {
    source.push_str(line);
    source.push('\n');
}
