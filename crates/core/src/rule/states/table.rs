//! The `@TABLE` section of a rule file: lines of states and variables, of which the first that matches wins.

use super::diagram::{Diagram, NO_MATCH, Node, TooLarge};
use super::{CENTRE, E, Flaw, N, NE, NW, Offset, S, SE, SW, StateTree, W, meaningful, parse_state_count, words};
use crate::error::quoted;
use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;
use std::rc::Rc;

/// Each with its ring of neighbours, and its symmetries besides `none` and `permute`.
const NEIGHBOURHOODS: [(&str, &[Offset], &[&str]); 4] = [
    ("vonNeumann", &[N, E, S, W], &["rotate4", "rotate4reflect", "reflect_horizontal"]),
    (
        "Moore",
        &[N, NE, E, SE, S, SW, W, NW],
        &["rotate4", "rotate4reflect", "reflect_horizontal", "rotate8", "rotate8reflect"],
    ),
    ("hexagonal", &[N, E, SE, S, W, NW], &["rotate2", "rotate3", "rotate6", "rotate6reflect"]),
    ("oneDimensional", &[W, E], &["reflect"]),
];

/// The ways in which the variables that are repeated on one line can take their values.
const MOST_ASSIGNMENTS: usize = 1 << 18;

/// The states that an entry of a line stands for.
type StateSet = Rc<[RangeInclusive<u8>]>;

#[derive(Clone, Copy)]
enum Symmetry {
    /// The ring is turned in so many equal steps.
    Turns {
        steps: usize,
        reflects: bool,
    },
    Permute,
}

struct Variable {
    /// In the order that they are listed in.
    values: Vec<u8>,
    set: StateSet,
}

#[derive(Default)]
struct Reader<'a> {
    states: Option<u16>,
    neighbourhood: Option<(&'static str, &'static [Offset], &'static [&'static str])>,
    symmetry: Option<Symmetry>,
    variables: HashMap<&'a str, Variable>,
    diagram: Option<Diagram>,
    /// One for each form of each line, in order.
    matches: Vec<Node>,
}

/// `title` is the number of the line that opens the section.
pub(super) fn read(title: u64, lines: &[(u64, &str)]) -> Result<StateTree, Flaw> {
    let mut reader = Reader::default();
    for (line, text) in meaningful(lines) {
        reader.take_line(text).map_err(|cause| Flaw { line, cause })?;
    }
    reader.finish().map_err(|cause| Flaw { line: title, cause })
}

impl<'a> Reader<'a> {
    fn take_line(&mut self, line: &'a str) -> Result<(), String> {
        let words: Vec<_> = words(line).collect();
        let value = words.get(1).copied();
        match &*words.first().unwrap_or(&"").to_ascii_lowercase() {
            "n_states" | "neighborhood" if self.diagram.is_some() => {
                return Err("the states and the neighborhood must come before all variables and transitions".into());
            }
            "n_states" => self.states = Some(parse_state_count(value)?),
            "neighborhood" => self.take_neighbourhood(value.unwrap_or_default())?,
            "symmetries" => self.take_symmetry(value.unwrap_or_default())?,
            "var" => self.take_variable(&words[1..])?,
            _ => self.take_transition(words)?,
        }
        Ok(())
    }

    fn take_neighbourhood(&mut self, name: &str) -> Result<(), String> {
        self.neighbourhood = NEIGHBOURHOODS.into_iter().find(|known| known.0.eq_ignore_ascii_case(name));
        self.symmetry = None;
        let known = NEIGHBOURHOODS.map(|known| known.0).join(", ");
        self.neighbourhood.map(drop).ok_or(format!("the neighborhood {} is not one of {known}", quoted(name)))
    }

    fn take_symmetry(&mut self, name: &str) -> Result<(), String> {
        let (neighbourhood, _, known) = self.neighbourhood.ok_or("neighborhood: must come before symmetries:")?;
        let name = &*name.to_ascii_lowercase();
        let steps = name.chars().find_map(|digit| digit.to_digit(10)).unwrap_or(1) as usize;
        self.symmetry = Some(match name {
            "permute" => Symmetry::Permute,
            _ if name != "none" && !known.contains(&name) => {
                let known = known.join(", ");
                return Err(format!("{neighbourhood} has the symmetries none, permute, {known}, not {}", quoted(name)));
            }
            "reflect" => Symmetry::Turns { steps: 2, reflects: false },
            _ => Symmetry::Turns { steps, reflects: name.contains("reflect") },
        });
        Ok(())
    }

    /// The states, the ring and the symmetry, which are then fixed.
    fn begin(&mut self) -> Result<(u16, &'static [Offset], Symmetry), String> {
        let missing = |keyword| format!("the table needs a line with {keyword}: before its variables and transitions");
        let states = self.states.ok_or_else(|| missing("n_states"))?;
        let (_, ring, _) = self.neighbourhood.ok_or_else(|| missing("neighborhood"))?;
        let symmetry = self.symmetry.ok_or_else(|| missing("symmetries"))?;
        self.diagram.get_or_insert_with(|| Diagram::new(states));
        Ok((states, ring, symmetry))
    }

    fn take_variable(&mut self, words: &[&'a str]) -> Result<(), String> {
        let (states, ..) = self.begin()?;
        let [name, _, ..] = words else { return Err("a variable should read like var a={0,1,2}".into()) };
        let mut values = Vec::new();
        let mut is_listed = [false; 256];
        for word in &words[1..] {
            let listed = match self.variables.get(word) {
                Some(variable) => &variable.values[..],
                None => &[parse_state(word, states)?],
            };
            values.extend(listed.iter().filter(|&&state| !std::mem::replace(&mut is_listed[usize::from(state)], true)));
        }
        let mut sorted: Vec<u8> = values.clone();
        sorted.sort_unstable();
        let set = sorted.chunk_by(|one, next| one + 1 == *next).map(|run| run[0]..=run[run.len() - 1]).collect();
        self.variables.insert(name, Variable { values, set });
        Ok(())
    }

    fn take_transition(&mut self, mut words: Vec<&str>) -> Result<(), String> {
        let (states, ring, symmetry) = self.begin()?;
        let length = ring.len() + 2;
        // With up to ten states, the entries need nothing between them.
        if let Some(digits) = words.first().filter(|word| states <= 10 && word.len() >= length)
            && digits.bytes().all(|digit| digit.is_ascii_digit())
        {
            words = (0..length).map(|place| &digits[place..=place]).collect();
        }
        let entries = words.get(..length).ok_or(format!("a transition needs {length} entries, not {}", words.len()))?;
        let uses = |name: &str| entries.iter().filter(|entry| **entry == name).count();
        // A name that is used twice has one value throughout the line.
        let repeated: BTreeMap<_, _> = entries
            .iter()
            .filter(|name| uses(name) > 1)
            .filter_map(|&name| Some((name, &self.variables.get(name)?.values)))
            .collect();
        let assignments = repeated.values().fold(1, |product, values| values.len().saturating_mul(product));
        if assignments > MOST_ASSIGNMENTS {
            return Err("the variables that this line repeats expand past the limit of 2^18 combinations".into());
        }
        let diagram = self.diagram.as_mut().expect("the table has begun");
        for mut assignment in 0..assignments {
            // The first name changes fastest, as in Golly.
            let mut bound = BTreeMap::new();
            for (name, values) in &repeated {
                bound.insert(*name, values[assignment % values.len()]);
                assignment /= values.len();
            }
            let set_of = |entry: &&str| match (bound.get(entry), self.variables.get(entry)) {
                (Some(&state), _) => Ok(StateSet::from([state..=state])),
                (_, Some(variable)) => Ok(variable.set.clone()),
                _ => parse_state(entry, states).map(|state| StateSet::from([state..=state])),
            };
            let sets: Vec<_> = entries.iter().map(set_of).collect::<Result<_, _>>()?;
            let outcome = match &sets[length - 1][..] {
                [only] if only.len() == 1 => *only.start(),
                _ => return Err(format!("the result {} is a variable that is no input", quoted(entries[length - 1]))),
            };
            let neighbours = in_any_form(diagram, &sets[1..length - 1], symmetry, outcome.into())?;
            self.matches.push(diagram.require(&sets[0], neighbours)?);
        }
        Ok(())
    }

    fn finish(mut self) -> Result<StateTree, String> {
        let (_, ring, _) = self.begin()?;
        let mut diagram = self.diagram.expect("the table has begun");
        // With no match, a cell stays as it is.
        self.matches.push(diagram.first_cell()?);
        let root = diagram.first_match_of(&self.matches)?;
        Ok(diagram.into_tree(root, [&[CENTRE], ring].concat())?)
    }
}

fn parse_state(word: &str, states: u16) -> Result<u8, String> {
    match word.parse::<u64>() {
        Ok(state) if state < states.into() => Ok(state as u8),
        Ok(state) => Err(format!("there is no state {state}: the table has {states}, counted from 0")),
        Err(_) => Err(format!("{} is neither a state nor an earlier variable", quoted(word))),
    }
}

/// The diagram that gives `outcome` if the neighbours match a `ring` in any of its symmetric forms.
fn in_any_form(diagram: &mut Diagram, ring: &[StateSet], symmetry: Symmetry, outcome: Node) -> Result<Node, TooLarge> {
    let Symmetry::Turns { steps, reflects } = symmetry else {
        let all = (1 << ring.len()) - 1;
        let mut known = vec![None; all + 1];
        known[0] = Some(outcome);
        return in_any_order(diagram, ring, all, &mut known);
    };
    let length = ring.len();
    let mut any = NO_MATCH;
    for turn in (0..length).step_by(length / steps) {
        for is_reflected in [false, true].into_iter().take(1 + usize::from(reflects)) {
            let set_at = |place: usize| &ring[(turn + if is_reflected { length - place } else { place }) % length];
            let form = (0..length).rev().try_fold(outcome, |rest, place| diagram.require(set_at(place), rest))?;
            any = diagram.first_match(any, form)?;
        }
    }
    Ok(any)
}

/// `left` has a bit for each entry of the ring that no neighbour has matched yet. There are far fewer of those sets
/// than there are orders.
fn in_any_order(
    diagram: &mut Diagram,
    ring: &[StateSet],
    left: usize,
    known: &mut [Option<Node>],
) -> Result<Node, TooLarge> {
    if let Some(node) = known[left] {
        return Ok(node);
    }
    let is_left = |&entry: &usize| left >> entry & 1 == 1;
    let is_first_of_its_kind = |&entry: &usize| !(0..entry).filter(is_left).any(|other| ring[other] == ring[entry]);
    let mut any = NO_MATCH;
    for entry in (0..ring.len()).filter(is_left).filter(is_first_of_its_kind) {
        let rest = in_any_order(diagram, ring, left ^ 1 << entry, known)?;
        let form = diagram.require(&ring[entry], rest)?;
        any = diagram.first_match(any, form)?;
    }
    known[left] = Some(any);
    Ok(any)
}
