//! Rules that are known by the name of a table. Only WireWorld has a spelling: the others come from files.

use super::Family;
use crate::rule::{Block, Looks, RuleFile, RuleTable, Transition};
use rand::RngExt;
use rand::rngs::StdRng;
use std::fmt;
use std::sync::{Arc, LazyLock};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::rule) struct Tabled(pub Arc<RuleTable>);

impl Family for Tabled {
    fn parse(text: &str) -> Option<Result<Self, String>> {
        static WIREWORLD: LazyLock<Tabled> = LazyLock::new(|| Tabled(RuleTable::wireworld().into()));
        text.eq_ignore_ascii_case("WireWorld").then(|| Ok(WIREWORLD.clone()))
    }

    /// A lopsided table of many states, in which nothing settles.
    fn samples(random: &mut StdRng) -> Vec<Self> {
        const STATES: u8 = 19;
        let mut text = format!("@TABLE\nn_states:{STATES}\nneighborhood:hexagonal\nsymmetries:none\nvar a={{0}}\n");
        (1..STATES).for_each(|state| text += &format!("var a={{a,{state}}}\n"));
        "bcdefg".chars().for_each(|name| text += &format!("var {name}={{a}}\n"));
        for state in (1..STATES).cycle().take(3 * usize::from(STATES)) {
            let mut entries = ["a", "b", "c", "d", "e", "f", "g"].map(String::from);
            entries[random.random_range(0..entries.len())] = state.to_string();
            text += &format!("{},{}\n", entries.join(","), random.random_range(0..STATES));
        }
        let table = RuleFile::new(&text, 1).into_table("Sample").expect("the sample is well formed");
        vec![Self(table.into())]
    }

    fn range(&self) -> u32 {
        Block::RANGE
    }

    fn states(&self) -> u16 {
        self.0.tree.states
    }

    fn transition(&self) -> Transition<'_> {
        Transition::States(&self.0.tree)
    }

    fn looks(&self) -> Option<&Looks> {
        Some(&self.0.looks)
    }
}

impl fmt::Display for Tabled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.name)
    }
}
