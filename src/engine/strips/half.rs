//! Half of a strip. Its engine holds its own rows and a halo on either side, all where they lie on the board.
//!
//! The engine's top and bottom edges are wrong, but in a period that spoils no more than the halos. So the half's own
//! rows are exact at every generation, and whatever is measured leaves the halos out.

use super::frames::FramePart;
use super::layout::{Layout, Transfer};
use super::messages::{Answer, CopyId, Message, Order, Planes, Steps};
use super::peers::Mailbox;
use std::collections::HashMap;
use std::ops::Range;
use teem_core::board::{Bitmap, BoardCopy, Rect, Soup, Survey};
use teem_core::error::Result;
use teem_engines::Engine;
use teem_engines::board::Packed;
use teem_engines::past::Past;

/// Messages are helped along about this often.
const GENERATIONS_BETWEEN_POLLS: u64 = 24;

pub(super) struct Half {
    pub engine: Box<dyn Engine>,
    pub own: Rect,
    halos: [Rect; 2],
    planes: usize,
    incoming: Vec<Transfer>,
    outgoing: Vec<Transfer>,
    /// Whether it has sent its rows, and not yet taken those of the others.
    awaits_halos: bool,
    copies: HashMap<CopyId, BoardCopy>,
}

impl Half {
    pub fn new(engine: Box<dyn Engine>, layout: &Layout, index: usize, planes: usize) -> Self {
        Self {
            engine,
            own: layout.own(index),
            halos: layout.halos(index),
            planes,
            incoming: layout.transfers_to(index),
            outgoing: layout.transfers_from(index),
            awaits_halos: false,
            copies: HashMap::new(),
        }
    }

    /// `health` keeps the first error. After one, the messages are empty.
    pub fn send_rows(&mut self, mailbox: &mut Mailbox, health: &mut Result<()>) {
        for &transfer in &self.outgoing {
            let mut cells = Vec::new();
            if health.is_ok() {
                *health = self.engine.read(transfer.cells).map(|read| cells = read);
            }
            mailbox.send(Layout::rank_of(transfer.to), Message::Halo(transfer, Planes(cells)));
        }
        self.awaits_halos = true;
    }

    pub fn receive_halos(&mut self, mailbox: &mut Mailbox, health: &mut Result<()>) {
        for transfer in self.awaited() {
            let received = receive(mailbox, transfer);
            if health.is_ok() {
                *health = received.and_then(|cells| if cells.is_empty() { Ok(()) } else { self.engine.write(&cells) });
            }
        }
    }

    pub fn discard_halos(&mut self, mailbox: &mut Mailbox) {
        // A rank that is gone is missed again at the next exchange.
        self.awaited().into_iter().for_each(|transfer| drop(receive(mailbox, transfer)));
    }

    /// The transfers that are on their way, which the caller must then receive.
    fn awaited(&mut self) -> Vec<Transfer> {
        if std::mem::take(&mut self.awaits_halos) { self.incoming.clone() } else { Vec::new() }
    }

    /// Makes some of the generations of an order, and adds to the `populations` that fall among them.
    pub fn advance(
        &mut self,
        part: Range<u64>,
        steps: Steps,
        populations: &mut [u64],
        mailbox: &mut Mailbox,
    ) -> Result<()> {
        let mut done = part.start;
        while done < part.end {
            let most = GENERATIONS_BETWEEN_POLLS.next_multiple_of(self.engine.stride()).min(part.end - done);
            done += match steps.counted_every {
                Some(every) => self.advance_counting(done, most, every, populations)?,
                None => self.engine.advance(most, steps.aging).map(|()| most)?,
            };
            mailbox.poll();
        }
        Ok(())
    }

    /// Goes on from `done` by up to `most` generations, and returns how many.
    fn advance_counting(&mut self, done: u64, most: u64, every: u64, populations: &mut [u64]) -> Result<u64> {
        let until_due = every - done % every;
        if until_due > most {
            return self.engine.advance(most, teem_engines::Aging::Skip).map(|()| most);
        }
        let mut counted = vec![0; if until_due == every { most / every } else { 1 } as usize];
        self.engine.advance_counting(until_due, &self.halos, &mut counted)?;
        populations[(done / every) as usize..].iter_mut().zip(&counted).for_each(|(sum, own)| *sum += own);
        Ok(until_due * counted.len() as u64)
    }

    /// For the orders that need no other half.
    pub fn obey(&mut self, order: &Order) -> Result<Answer> {
        let own = self.own;
        let cells = |planes| Answer::Cells(Planes(planes));
        match *order {
            Order::Read(rect) => {
                return own.intersection(rect).map_or(Ok(Answer::Done), |part| self.engine.read(part).map(cells));
            }
            Order::Recall(copy, rect) => {
                let Some(part) = own.intersection(rect) else { return Ok(Answer::Done) };
                return Ok(cells(vec![self.past().recall(copy, part)?]));
            }
            Order::ReadCopy(copy, band) if own.encloses(band) => return self.read_band(Some(copy), band).map(cells),
            Order::Population => return Ok(Answer::Populations(vec![self.engine.population_within(&self.halos)?])),
            Order::Survey { only_odd_states: true } => return self.cells(true).survey().map(Answer::Survey),
            Order::Survey { .. } => return self.survey().map(Answer::Survey),
            Order::Frame { view, detail } => {
                return FramePart::of(&mut *self.engine, own, view, detail).map(Answer::Frame);
            }
            Order::Awake(view) => return Ok(Answer::Awake(own, self.engine.awake(view))),
            Order::Copy(id) => return self.copy(id).map(Answer::Survey),
            Order::Matches { copy, only_odd_states } => {
                return self.matches(copy, only_odd_states).map(Answer::Matches);
            }
            Order::SetRule(ref new) => self.engine.set_rule(&new.rule)?,
            Order::KeepAges(keep) => self.engine.keep_ages(keep)?,
            Order::Fill(soup) => self.engine.fill(soup)?,
            Order::Write(Planes(ref planes)) => {
                if let Some(part) = own.intersection(planes[0].rect()) {
                    self.engine.write(&Planes::rows_of(planes, part).0)?;
                }
            }
            Order::KeepPast(keep) => self.past().keep_past(keep)?,
            Order::Remember(copy) => self.past().remember(copy)?,
            Order::SteadyAge(age) => self.past().set_steady_age(age),
            Order::Load(copy) => self.load(copy)?,
            Order::Forget(copy) => drop(self.copies.remove(&copy)),
            // The other half has that band.
            Order::ReadCopy(..) => {}
            Order::Start { .. }
            | Order::Advance(_)
            | Order::CheckFile(_)
            | Order::Measure(_)
            | Order::Save { .. }
            | Order::Quit => {
                unreachable!("the rank obeys it")
            }
        }
        Ok(Answer::Done)
    }

    fn past(&mut self) -> &mut dyn Past {
        self.engine.past().expect("rank 0 asks only if every engine has one")
    }

    fn cells(&mut self, only_odd_states: bool) -> Packed<'_> {
        Packed::new(&mut *self.engine, self.own, self.planes).with_only_odd_states(only_odd_states)
    }

    /// The engine surveys all that it holds, where it lies. Only the halos are read, and enough rows to find the bounds.
    fn survey(&mut self) -> Result<Survey> {
        let mut survey = self.engine.survey()?;
        let held = survey;
        for band in self.halos.into_iter().flat_map(Rect::bands) {
            let halo = Survey::of_bitmaps(&self.engine.read(band)?);
            survey.population -= halo.population;
            survey.digest = Survey::add_digests(survey.digest, halo.digest.map(u32::wrapping_neg));
        }
        if survey.population < held.population {
            let limits = held.bounds.and_then(|bounds| bounds.intersection(self.own)).filter(|_| survey.population > 0);
            survey.bounds = limits.map_or(Ok(None), |limits| self.bounds_within(limits))?;
        }
        Ok(survey)
    }

    /// On a crowded board, the first band and the last are enough.
    fn bounds_within(&mut self, limits: Rect) -> Result<Option<Rect>> {
        let mut bands: Vec<_> = limits.bands().collect();
        bands.rotate_right(1);
        let mut bounds = None;
        for band in bands {
            let in_the_band = Survey::of_bitmaps(&self.engine.read(band)?[..1]).bounds;
            bounds = [bounds, in_the_band].into_iter().flatten().reduce(Rect::union);
            if bounds == Some(limits) {
                break;
            }
        }
        Ok(bounds)
    }

    /// One of the bands of its own rows, in a copy or else on the board.
    pub fn read_band(&mut self, copy: Option<CopyId>, band: Rect) -> Result<Vec<Bitmap>> {
        match copy {
            Some(copy) => Ok(self.copies[&copy].band(band).into_owned()),
            None => self.engine.read(band),
        }
    }

    fn copy(&mut self, id: CopyId) -> Result<Survey> {
        self.copies.insert(id, BoardCopy::new(self.own, self.planes, |band| self.engine.read(band))?);
        self.survey()
    }

    fn load(&mut self, copy: CopyId) -> Result<()> {
        self.engine.fill(Soup::EMPTY)?;
        let bands = self.own.bands().map(|band| self.copies[&copy].band(band));
        bands.filter(|cells| !cells[0].is_empty()).try_for_each(|cells| self.engine.write(&cells))
    }

    fn matches(&mut self, copy: CopyId, only_odd_states: bool) -> Result<bool> {
        for band in self.own.bands() {
            let expected = self.read_band(Some(copy), band)?;
            if !self.cells(only_odd_states).holds(&expected)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The cells of a transfer, where they go. There are none if their sender has failed.
fn receive(mailbox: &mut Mailbox, transfer: Transfer) -> Result<Vec<Bitmap>> {
    let is_it = |message: &Message| matches!(message, Message::Halo(sent, _) if *sent == transfer);
    let Message::Halo(_, Planes(cells)) = mailbox.take(Layout::rank_of(transfer.from), is_it)? else {
        unreachable!("a halo was asked for")
    };
    Ok(cells.into_iter().map(|plane| plane.moved(0, transfer.descent)).collect())
}
