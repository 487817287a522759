//! One rank: it obeys orders, and steps its strip in time with the others.
//!
//! A half's halos last a period. When that is over it sends its outermost rows, and the rank turns to its other half
//! while they travel. Even ranks take the upper half first and odd ranks the lower, so that two halves that face each
//! other are stepped at the same time. Each then has half a period for its rows to arrive.

use super::half::Half;
use super::layout::Layout;
use super::messages::{Answer, CopyId, Failure, Message, Order, Reply, Started, Steps};
use super::peers::Mailbox;
use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::Path;
use teem_core::board::{Grid, GridRule};
use teem_core::error::{Error, Result};
use teem_core::rule::Rule;
use teem_engines::memory::Budget;
use teem_engines::{Engine, EngineKind};
use teem_formats::checkpoint::{self, BlockWriter, Stretch};

/// Starts the engine of a half, for a job of so many generations. It also returns the memory that is left.
pub(crate) type StartEngine = Box<dyn Fn(Grid, &Rule, Option<f64>) -> Result<(Box<dyn Engine>, Budget)> + Send>;

pub(crate) struct Rank {
    pub(super) mailbox: Mailbox,
    start_engine: StartEngine,
    /// Those that have any rows, from the top.
    halves: Vec<Half>,
    period: u64,
    /// The generations until the next exchange.
    halos_last: u64,
}

impl Rank {
    pub fn new(mailbox: Mailbox, start_engine: StartEngine) -> Self {
        Self { mailbox, start_engine, halves: Vec::new(), period: 1, halos_last: 1 }
    }

    /// Works for rank 0 until it is told to quit.
    pub fn serve(&mut self, is_interrupted: fn() -> bool) -> Result<()> {
        loop {
            let order = self.mailbox.take(0, |message| matches!(message, Message::Order(_)))?;
            let Message::Order(order) = order else { unreachable!("an order was asked for") };
            if matches!(order, Order::Quit) {
                self.close();
                return Ok(());
            }
            let answers = self.obey(order).map_err(Failure::of);
            self.mailbox.send(0, Message::Reply(Reply { answers, is_interrupted: is_interrupted() }));
        }
    }

    pub(super) fn obey(&mut self, order: Order) -> Result<Vec<Answer>> {
        let stretch = |stretch| vec![Answer::Stretch(stretch)];
        match order {
            Order::Start { board, generations } => self.start(board, generations),
            Order::Advance(steps) => self.advance(steps),
            Order::CheckFile(file) => open(file.as_ref()).map(|_| Vec::new()),
            Order::Measure(copy) => {
                let measured = self.write_rows(copy, Stretch::default(), &mut io::sink());
                measured.map(stretch).map_err(|cause| Error::file("measure", "its strip", cause))
            }
            Order::Save { copy, file, after } => self.save(copy, file.as_ref(), after).map(stretch),
            order => self.halves.iter_mut().map(|half| half.obey(&order)).collect(),
        }
    }

    /// Gives up its strip. A message that no one receives would keep its sender waiting.
    pub(super) fn close(&mut self) {
        for mut half in self.halves.drain(..) {
            half.discard_halos(&mut self.mailbox);
        }
    }

    fn start(&mut self, GridRule { rule, grid }: GridRule, generations: Option<f64>) -> Result<Vec<Answer>> {
        self.close();
        let layout = Layout::new(grid.expect("only bounded boards are cut"), &rule, self.mailbox.ranks());
        self.period = layout.period;
        let mut spare_bytes = 0;
        for index in Layout::halves_of(self.mailbox.rank).filter(|&index| layout.own(index).height() > 0) {
            let [above, below] = layout.halos(index);
            let started = (self.start_engine)(layout.grid.strip(above.top..below.bottom)?, &rule, generations);
            let (engine, budget) = started.map_err(|error| error.in_context("for half of a strip"))?;
            // The halves divide a host's memory beforehand, but on a card the second has what the first has left.
            spare_bytes = budget.left() + if engine.kind() == EngineKind::Gpu { 0 } else { spare_bytes };
            self.halves.push(Half::new(engine, &layout, index, rule.planes()));
        }
        let past_bytes = self.halves.iter_mut().map(|half| half.engine.past().map(|past| past.past_bytes())).sum();
        let started = self.halves.first().map(|Half { engine, .. }| Started {
            rank: self.mailbox.rank,
            kind: engine.kind(),
            device: engine.device(),
            stride: engine.stride(),
            age_bytes: self.halves.iter().map(|half| half.engine.age_bytes()).sum(),
            past_bytes,
            spare_bytes,
        });
        Ok(started.map(Answer::Started).into_iter().collect())
    }

    /// After a failure it still sends and receives to the end of the order, so that no other rank is left waiting.
    fn advance(&mut self, steps: Steps) -> Result<Vec<Answer>> {
        let Self { mailbox, halves, period, halos_last, .. } = self;
        let mut halves: Vec<_> = halves.iter_mut().collect();
        if mailbox.rank % 2 == 1 {
            halves.reverse();
        }
        let mut health = Ok(());
        for half in &mut halves {
            half.engine.set_parity(steps.odd);
            if steps.is_edited {
                half.discard_halos(mailbox);
                half.send_rows(mailbox, &mut health);
                *halos_last = *period;
            }
        }
        let mut populations = vec![0; steps.counted_every.map_or(0, |every| steps.generations / every) as usize];
        let mut done = 0;
        while done < steps.generations {
            let end = steps.generations.min(done.saturating_add(*halos_last));
            *halos_last -= end - done;
            for half in &mut halves {
                half.receive_halos(mailbox, &mut health);
                health = health.and_then(|()| half.advance(done..end, steps, &mut populations, mailbox));
                if *halos_last == 0 {
                    half.send_rows(mailbox, &mut health);
                }
            }
            if *halos_last == 0 {
                *halos_last = *period;
            }
            done = end;
        }
        health.map(|()| vec![Answer::Populations(populations)])
    }

    /// Writes its rows of a checkpoint, which come `after` a stretch of the file. It returns all of the file so far.
    fn write_rows(&mut self, copy: Option<CopyId>, after: Stretch, out: &mut dyn Write) -> io::Result<Stretch> {
        let mut blocks = BlockWriter::after(after, out);
        for half in &mut self.halves {
            for band in half.own.bands() {
                checkpoint::write_rows(&mut blocks, &half.read_band(copy, band)?)?;
            }
        }
        blocks.pause()
    }

    fn save(&mut self, copy: Option<CopyId>, path: &Path, after: Stretch) -> Result<Stretch> {
        let mut out = BufWriter::new(open(path)?);
        let mut write = || {
            out.seek(SeekFrom::Start(after.bytes))?;
            let written = self.write_rows(copy, after, &mut out)?;
            out.flush()?;
            out.get_ref().sync_all().map(|()| written)
        };
        write().map_err(|cause| Error::file("write", path, cause))
    }
}

/// Rank 0 has made the file.
fn open(path: &Path) -> Result<File> {
    File::options().write(true).open(path).map_err(|cause| {
        let unshared = io::Error::other("a checkpoint must be in a folder that all ranks share");
        Error::file("write", path, if cause.kind() == io::ErrorKind::NotFound { unshared } else { cause })
    })
}
