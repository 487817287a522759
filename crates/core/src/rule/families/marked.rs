//! A two-state rule with History, Super or Investigator after it.

use super::{AnyFamily, Family};
use crate::platform::memo::Memo;
use crate::rule::{Block, Looks, Marks, Rule, StateTree, Transition};
use rand::rngs::StdRng;
use std::fmt;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::rule) struct Marked {
    pub base: Arc<Rule>,
    pub marks: Marks,
    /// Whether the board may hold boundaries. Without them, History and Super change nothing about the live cells.
    pub has_boundaries: bool,
    tree: Arc<StateTree>,
    looks: Arc<Looks>,
}

impl Marked {
    fn new(base: Rule, marks: Marks) -> Result<Self, String> {
        static TREES: Memo<(Block, Marks), StateTree> = Memo::new();
        let block = base.block().filter(|block| block.states() == 2 && !matches!(base.0, AnyFamily::Wolfram(_)));
        let block =
            block.ok_or(format!("has {marks:?} after {base}, but that follows only two-state rules like Life"))?;
        if block.alternates() {
            return Err(format!("has B0, and so needs survival at the highest count to take {marks:?}"));
        }
        let tree = TREES.get((*block, marks), || marks.tree(block));
        Ok(Self { base: base.into(), marks, has_boundaries: false, tree, looks: marks.looks().into() })
    }

    pub fn with_boundaries(&self) -> Self {
        Self { has_boundaries: true, ..self.clone() }
    }
}

impl Family for Marked {
    fn parse(text: &str) -> Option<Result<Self, String>> {
        let (base, marks) = Marks::split(text)?;
        let base = if base.eq_ignore_ascii_case("State") { Rule::LIFE } else { base.parse().ok()? };
        Some(Self::new(base, marks))
    }

    fn samples(_: &mut StdRng) -> Vec<Self> {
        vec![Self::parse("B36/S23History").and_then(Result::ok).expect("the sample is well formed")]
    }

    fn range(&self) -> u32 {
        Block::RANGE
    }

    fn states(&self) -> u16 {
        self.marks.states()
    }

    fn transition(&self) -> Transition<'_> {
        Transition::States(&self.tree)
    }

    fn looks(&self) -> Option<&Looks> {
        Some(&self.looks)
    }
}

impl Marks {
    /// What comes before the word at the end of a rule's name, and that word.
    pub fn split(text: &str) -> Option<(&str, Self)> {
        Self::ALL.into_iter().find_map(|marks| {
            let word = format!("{marks:?}");
            let (base, end) = text.split_at_checked(text.len().checked_sub(word.len())?)?;
            end.eq_ignore_ascii_case(&word).then_some((base, marks))
        })
    }
}

impl fmt::Display for Marked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { base, marks, .. } = self;
        if **base == Rule::LIFE { write!(f, "Life{marks:?}") } else { write!(f, "{base}{marks:?}") }
    }
}
