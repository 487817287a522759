//! Golly's rule files: sections that each begin with a line such as `@TABLE` or `@COLORS`.

use super::{CENTRE, E, Flaw, Looks, N, NE, NW, S, SE, SW, StateTree, W, diagram, table, tree};
use crate::error::quoted;

/// The sections that only bear on how cells look.
const LOOKS: [&str; 2] = ["@COLORS", "@NAMES"];

/// A rule that is known by the name of its table or tree.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RuleTable {
    pub name: String,
    /// A whole rule file that gives it again, unless it is built in.
    pub text: Option<String>,
    pub tree: StateTree,
    pub looks: Looks,
}

impl RuleTable {
    /// Heads run along wires, with tails behind them.
    pub(in crate::rule) fn wireworld() -> Self {
        const HEAD: u8 = 1;
        const TAIL: u8 = 2;
        const WIRE: u8 = 3;
        let take = |&(centre, heads): &(u8, u8), place, state| match place {
            0 => (state, 0),
            _ => (centre, heads + u8::from(state == HEAD)),
        };
        let finish = |summary: &(u8, u8)| match summary {
            (0, _) => 0,
            (HEAD, _) => TAIL,
            (WIRE, 1 | 2) => HEAD,
            _ => WIRE,
        };
        let tree = diagram::fold(4, vec![CENTRE, N, NE, E, SE, S, SW, W, NW], take, finish);
        let states = [("electron head", [214, 240, 255]), ("electron tail", [58, 132, 240]), ("wire", [184, 115, 51])];
        Self { name: "WireWorld".into(), text: None, tree, looks: Looks::of(4, &states) }
    }
}

/// A rule file that has been cut into sections, but not yet understood.
#[derive(Clone, Debug)]
pub struct RuleFile {
    sections: Vec<Section>,
}

#[derive(Clone, Debug)]
struct Section {
    /// The first word of its first line, in capitals.
    title: String,
    first_line: u64,
    /// With that line.
    text: String,
}

impl Section {
    fn lines(&self) -> Vec<(u64, &str)> {
        (self.first_line..).zip(self.text.lines()).skip(1).collect()
    }
}

impl RuleFile {
    /// `first_line` is the number that its first line has in messages.
    pub fn new(text: &str, first_line: u64) -> Self {
        let mut sections: Vec<Section> = Vec::new();
        for (first_line, line) in (first_line..).zip(text.lines().map(str::trim)) {
            if let Some(title) = line.split_whitespace().next().filter(|word| word.starts_with('@')) {
                sections.push(Section { title: title.to_ascii_uppercase(), first_line, text: String::new() });
            }
            if let Some(section) = sections.last_mut() {
                section.text.extend([line, "\n"]);
            }
        }
        Self { sections }
    }

    fn section(&self, titles: &[&str]) -> Option<&Section> {
        self.sections.iter().find(|section| titles.contains(&&*section.title))
    }

    /// The one on its `@RULE` line.
    pub fn name(&self) -> Option<&str> {
        let line = self.section(&["@RULE"])?.text.lines().next()?;
        Some(line["@RULE".len()..].trim()).filter(|name| !name.is_empty())
    }

    pub fn has_transitions(&self) -> bool {
        self.section(&["@TABLE", "@TREE"]).is_some()
    }

    /// Takes colours or names from another file: all that it has if they `override` these, else those that are missing.
    pub fn borrow_looks(&mut self, other: &Self, overrides: bool) {
        for borrowed in LOOKS.iter().filter_map(|title| other.section(&[title])) {
            if overrides || self.section(&[&borrowed.title]).is_none() {
                self.sections.retain(|section| section.title != borrowed.title);
                self.sections.push(borrowed.clone());
            }
        }
    }

    /// Golly goes by the name of a rule's file, and not by the one inside it.
    pub fn into_table(self, name: &str) -> Result<RuleTable, Flaw> {
        let first_line = self.sections.first().map_or(1, |section| section.first_line);
        let flaw = |cause: String| Flaw { line: first_line, cause };
        // The name goes into headers and CSV files, where it must stay a name.
        let is_unfit = |symbol: char| symbol.is_control() || ":!$`".contains(symbol);
        if !name.starts_with(char::is_alphanumeric)
            || name.contains(is_unfit)
            || name.trim_end_matches([' ', ',']) != name
        {
            let advice = "begin it with a letter or a digit, and use none of : ! $ `";
            return Err(flaw(format!("{} cannot be the name of a rule: {advice}", quoted(name))));
        }
        let section = self.section(&["@TABLE", "@TREE"]);
        let section = section.ok_or_else(|| flaw("the rule has no @TABLE or @TREE section".into()))?;
        let read = if section.title == "@TABLE" { table::read } else { tree::read };
        let tree = read(section.first_line, &section.lines())?;

        let mut looks = Looks::blank(tree.states);
        let [colours, names] = LOOKS.map(|title| self.section(&[title]).map(Section::lines).unwrap_or_default());
        colours.iter().for_each(|(_, line)| looks.take_colour(line));
        names.iter().for_each(|(_, line)| looks.take_name(line));

        let mut text = format!("@RULE {name}\n");
        let (headings, rest): (Vec<_>, Vec<_>) = self.sections.iter().partition(|section| section.title == "@RULE");
        text.extend(headings.iter().flat_map(|section| section.text.split_inclusive('\n').skip(1)));
        text.extend(rest.iter().map(|section| &*section.text));
        Ok(RuleTable { name: name.into(), text: Some(text), tree, looks })
    }
}
