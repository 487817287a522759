//! What has happened to a board since each of its copies was set aside.

use super::COPIES;
use std::sync::Arc;
use teem_core::board::{Bitmap, OLDEST};
use teem_core::rule::Rule;

/// The generations after which another copy is due.
pub(super) const ERA: u64 = OLDEST as u64 + 1;

/// No replay has more generations than this.
pub(super) const LONGEST_REPLAY: u64 = 4 * ERA;

/// Ages start afresh when the edits that they depend on take more than this.
const MOST_BYTES_OF_EDITS: u64 = 1 << 28;

#[derive(Clone)]
pub(super) enum Event {
    /// `odd` is the parity of the generation that it starts from.
    Step {
        generations: u64,
        odd: bool,
    },
    Write(Arc<Bitmap>),
    Rule(Rule),
}

impl Event {
    pub fn generations(&self) -> u64 {
        match self {
            Self::Step { generations, .. } => *generations,
            _ => 0,
        }
    }

    /// Adds it to a list, where steps that follow each other become one.
    pub fn append_to(self, events: &mut Vec<Self>) {
        if let (Some(Self::Step { generations, odd }), Self::Step { generations: more, odd: then_odd }) =
            (events.last_mut(), &self)
            && *odd ^ (*generations % 2 == 1) == *then_odd
        {
            *generations = generations.saturating_add(*more);
        } else {
            events.push(self);
        }
    }
}

/// The time from one copy to the next.
struct Era {
    copy: usize,
    rule: Rule,
    /// Whether every cell of the copy is newborn.
    is_the_first: bool,
    events: Vec<Event>,
    generations: u64,
    bytes_of_edits: u64,
}

/// The last two eras at most, the earlier first. There are none until the board takes its first step.
#[derive(Default)]
pub(super) struct Journal {
    eras: Vec<Era>,
}

/// A way from a copy to the present that gives each cell its age.
pub(super) struct Replay<'a>(&'a [Era]);

impl Journal {
    pub fn is_blank(&self) -> bool {
        self.eras.is_empty()
    }

    pub fn era_is_over(&self) -> bool {
        self.eras.last().is_some_and(|era| era.generations >= ERA)
    }

    pub fn is_overfull(&self) -> bool {
        self.eras.iter().map(|era| era.bytes_of_edits).sum::<u64>() > MOST_BYTES_OF_EDITS
    }

    /// Returns the copies that must now be made of the board.
    pub fn begin_an_era(&mut self, rule: &Rule) -> std::ops::Range<usize> {
        let is_the_first = self.is_blank();
        let before = self.eras.pop().filter(|era| era.generations <= LONGEST_REPLAY - ERA);
        let copy = before.as_ref().map_or(0, |era| (era.copy + 1) % COPIES);
        // A copy from long ago would be no guide to which cells are steady.
        let copies = if before.is_none() && !is_the_first { 0..COPIES } else { copy..copy + 1 };
        self.eras.clear();
        self.eras.extend(before);
        let rule = rule.clone();
        self.eras.push(Era { copy, rule, is_the_first, events: Vec::new(), generations: 0, bytes_of_edits: 0 });
        copies
    }

    pub fn record(&mut self, event: Event) {
        let Some(era) = self.eras.last_mut() else { return };
        era.generations = era.generations.saturating_add(event.generations());
        if let Event::Write(cells) = &event {
            era.bytes_of_edits += cells.rect().blocks(6, 0).area() * size_of::<u64>() as u64;
        }
        event.append_to(&mut era.events);
    }

    /// The shortest replay. There is none in the midst of a long step that skips ages.
    pub fn replay(&self) -> Option<Replay<'_>> {
        let replays = (0..self.eras.len()).rev().map(|first| Replay(&self.eras[first..]));
        let mut sufficient = replays.filter(|replay| replay.0[0].is_the_first || replay.generations() >= OLDEST.into());
        sufficient.next().filter(|replay| replay.generations() <= LONGEST_REPLAY)
    }
}

impl Replay<'_> {
    pub fn copy(&self) -> usize {
        self.0[0].copy
    }

    /// The rule when that copy was made.
    pub fn rule(&self) -> &Rule {
        &self.0[0].rule
    }

    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.0.iter().flat_map(|era| &era.events)
    }

    fn generations(&self) -> u64 {
        self.0.iter().fold(0, |sum, era| sum.saturating_add(era.generations))
    }
}
