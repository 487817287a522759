//! The colours and names of a rule's states. A line that is not understood is skipped, since it changes no cell.

use super::words;

/// Each list has an item for every state.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Looks {
    pub colours: Vec<Option<[u8; 3]>>,
    pub names: Vec<Option<String>>,
}

impl Looks {
    pub(super) fn blank(states: u16) -> Self {
        Self { colours: vec![None; states.into()], names: vec![None; states.into()] }
    }

    pub fn has_colours(&self) -> bool {
        self.colours.iter().any(Option::is_some)
    }

    /// For the states from 1 on. Any further ones have no colour or name.
    pub(super) fn of(states: u16, listed: &[(&str, [u8; 3])]) -> Self {
        let mut looks = Self::blank(states);
        for (state, &(name, colour)) in (1..states.into()).zip(listed) {
            looks.names[state] = Some(name.into());
            looks.colours[state] = Some(colour);
        }
        looks
    }

    /// A state and its colour, or the two ends of a gradient over the states from 1 up.
    pub(super) fn take_colour(&mut self, line: &str) {
        let numbers: Vec<u8> = words(line).map_while(|word| word.parse::<u8>().ok()).collect();
        match numbers[..] {
            [r, g, b, last_r, last_g, last_b, ..] => {
                let steps = (self.colours.len() as i32 - 2).max(1);
                for (step, colour) in (0..).zip(&mut self.colours[1..]) {
                    let between =
                        |(first, last)| (i32::from(first) + (i32::from(last) - i32::from(first)) * step / steps) as u8;
                    *colour = Some([(r, last_r), (g, last_g), (b, last_b)].map(between));
                }
            }
            [state, r, g, b, ..] if usize::from(state) < self.colours.len() => {
                self.colours[usize::from(state)] = Some([r, g, b]);
            }
            _ => {}
        }
    }

    pub(super) fn take_name(&mut self, line: &str) {
        const LONGEST: usize = 80;
        let Some((state, name)) = line.trim().split_once(char::is_whitespace) else { return };
        if let Some(slot) = state.parse().ok().and_then(|state: usize| self.names.get_mut(state)) {
            *slot = Some(name.trim().chars().take(LONGEST).collect());
        }
    }
}
