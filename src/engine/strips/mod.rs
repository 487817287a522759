//! One board over several cards or machines. Each *rank* owns a strip of whole rows, and steps it on an ordinary engine.
//!
//! Rank 0 leads. To the rest of teem it is one more [`Engine`], which turns each call into an order for the ranks that it
//! concerns, and puts their answers together. So only rank 0 looks at the clock, decides or prints. Halos go straight
//! from rank to rank.
//!
//! `layout` says where strips lie, `rank` how they are stepped, and `peers` how messages travel: between threads here,
//! and between processes in `mpi`.

mod copies;
mod frames;
mod half;
mod layout;
mod messages;
#[cfg(feature = "mpi")]
pub(crate) mod mpi;
mod peers;
mod rank;
mod team;

pub(crate) use layout::HALVES;
pub(crate) use rank::{Rank, StartEngine};
pub(crate) use team::Team;

use frames::Detail;
use itertools::Itertools;
use layout::Layout;
use messages::{Answer, Order, Planes, Started, Steps};
use teem_core::board::{Bitmap, Frame, Grid, GridRule, Rect, Shading, Soup, Survey, View};
use teem_core::error::Result;
use teem_core::numbers::counted;
use teem_core::platform::Instant;
use teem_core::rule::Rule;
use teem_engines::board::Spread;
use teem_engines::memory::Budget;
use teem_engines::past::Past;
use teem_engines::sleep::{Awake, ROUND};
use teem_engines::{Aging, Engine, EngineKind, PendingFrame};

pub(crate) struct Strips {
    team: Team,
    layout: Layout,
    rule: Rule,
    /// What each rank that has a strip said at the start.
    engines: Vec<Started>,
    odd: bool,
    keeps_ages: bool,
    keeps_past: bool,
    /// Whether cells have been changed since the ranks last stepped.
    is_edited: bool,
    /// The most generations in an order that has a deadline. An edit can wake a board that was fast.
    reach: u64,
}

impl Strips {
    /// Whether a grid can be cut into strips.
    pub fn suit(grid: Grid) -> bool {
        !grid.is_endless() && !grid.is_twisted()
    }

    /// An empty board, and the memory that is left to the rank that has least.
    pub fn start(team: Team, grid: Grid, rule: &Rule, generations: Option<f64>) -> Result<(Box<dyn Engine>, Budget)> {
        let layout = Layout::new(grid, rule, team.size());
        log::info!(
            "cutting the board into {}, with halos of {} that last {}",
            counted(team.size(), "strip"),
            counted(layout.depth, "row"),
            counted(layout.period, "generation"),
        );
        let board = GridRule { rule: rule.clone(), grid: Some(grid) };
        let answers = team.ask_all(&Order::Start { board, generations })?;
        let started = |answer| if let Answer::Started(started) = answer { Some(started) } else { None };
        let engines: Vec<_> = answers.into_iter().filter_map(started).collect();
        if !engines.iter().map(|engine| engine.kind).all_equal() {
            let slow =
                engines.iter().filter(|engine| engine.kind != EngineKind::Gpu).map(|engine| engine.rank).join(", ");
            log::warn!("these ranks are not on a card, and will hold up those that are: {slow}");
        }
        let budget = Budget::left_over(engines.iter().map(|engine| engine.spare_bytes).min().unwrap_or(0));
        let strips = Self {
            team,
            layout,
            rule: rule.clone(),
            engines,
            odd: false,
            keeps_ages: false,
            keeps_past: false,
            is_edited: true,
            reach: 0,
        };
        Ok((Box::new(strips), budget))
    }

    fn ask_all(&self, order: &Order) -> Result<Vec<Answer>> {
        self.team.check_is_whole()?;
        self.team.ask_all(order)
    }

    /// Asks the ranks that own some of `rect`, each with its part of that.
    fn ask_owners(&self, rect: Rect, order_for: impl Fn(Rect) -> Order) -> Result<Vec<Answer>> {
        self.team.check_is_whole()?;
        self.team.ask(|rank| self.layout.strip(rank).intersection(rect).map(&order_for))
    }

    /// Puts together the cells that the owners of `rect` give.
    fn gather(&self, rect: Rect, planes: usize, order_for: impl Fn(Rect) -> Order) -> Result<Vec<Bitmap>> {
        let mut whole = Bitmap::planes(rect, planes);
        for part in self.ask_owners(rect, order_for)?.into_iter().filter_map(Answer::into_cells) {
            whole.iter_mut().zip(&part).for_each(|(whole, part)| whole.copy_rows_of(part));
        }
        Ok(whole)
    }

    /// Gives every strip new cells.
    fn replace(&mut self, order: &Order) -> Result<()> {
        self.is_edited = true;
        let replaced = self.team.ask_all(order);
        self.team.set_torn(replaced.is_err());
        replaced.map(drop)
    }

    /// Returns the population after each step of `counted_every` generations, if that is given.
    fn step(&mut self, generations: u64, aging: Aging, counted_every: Option<u64>) -> Result<Vec<u64>> {
        let is_edited = std::mem::take(&mut self.is_edited);
        let steps = Steps { generations, aging, counted_every, odd: self.odd, is_edited };
        let answers = self.ask_all(&Order::Advance(steps)).inspect_err(|_| self.team.set_torn(true))?;
        self.odd ^= generations % 2 == 1;
        Ok(Answer::add_populations(answers))
    }

    fn survey_of(&self, only_odd_states: bool) -> Result<Survey> {
        Ok(Answer::merge_surveys(self.ask_all(&Order::Survey { only_odd_states })?))
    }

    fn make_frame(&self, view: View, is_live: bool) -> Result<Frame> {
        let shading = Shading::new(self.rule.states(), self.keeps_ages || self.keeps_past);
        let detail = Detail { is_live, is_shaded: shading != Shading::None };
        let answers = self.ask_owners(view.cells(), |_| Order::Frame { view, detail })?;
        let part = |answer| if let Answer::Frame(part) = answer { Some(part) } else { None };
        Ok(frames::join(view, shading, answers.into_iter().filter_map(part)))
    }
}

impl Engine for Strips {
    fn kind(&self) -> EngineKind {
        self.engines[0].kind
    }

    fn device(&self) -> String {
        let devices = self.engines.iter().map(|engine| &engine.device).sorted().dedup_with_count();
        devices.map(|(count, device)| format!("{count} x {device}")).join(", ")
    }

    /// It divides the period, and suits both the dense engines and their sleeping tiles where it can.
    fn stride(&self) -> u64 {
        let period = self.layout.period;
        let suits = |stride: &u64| {
            period.is_multiple_of(*stride) && self.engines.iter().all(|engine| stride.is_multiple_of(engine.stride))
        };
        (ROUND as u64..period).step_by(ROUND).find(suits).unwrap_or(period)
    }

    fn set_rule(&mut self, rule: &Rule) -> Result<()> {
        self.ask_all(&Order::SetRule(rule.clone().into())).inspect_err(|_| self.team.set_torn(true))?;
        self.rule = rule.clone();
        self.reach = 0;
        Ok(())
    }

    fn set_parity(&mut self, odd: bool) {
        self.odd = odd;
    }

    fn advance(&mut self, generations: u64, aging: Aging) -> Result<()> {
        self.step(generations, aging, None).map(drop)
    }

    /// Ranks cannot stop early, since their clocks would not agree.
    fn advance_until(&mut self, generations: u64, aging: Aging, deadline: Option<Instant>) -> Result<u64> {
        self.reach = if self.is_edited { 0 } else { self.reach.saturating_mul(2) }.max(self.stride());
        let generations = if deadline.is_some() { generations.min(self.reach) } else { generations };
        self.advance(generations, aging).map(|()| generations)
    }

    fn advance_counting(&mut self, every: u64, margins: &[Rect], populations: &mut [u64]) -> Result<()> {
        if margins.is_empty() {
            let counted = self.step(every * populations.len() as u64, Aging::Skip, Some(every))?;
            populations.copy_from_slice(&counted);
            return Ok(());
        }
        for population in populations {
            self.advance(every, Aging::Skip)?;
            *population = self.population_within(margins)?;
        }
        Ok(())
    }

    /// Like a budget, this is for one rank.
    fn age_bytes(&self) -> u64 {
        self.engines.iter().map(|engine| engine.age_bytes).max().unwrap_or(0)
    }

    fn keep_ages(&mut self, keep: bool) -> Result<()> {
        self.keeps_ages = keep;
        self.ask_all(&Order::KeepAges(keep)).map(drop)
    }

    fn fill(&mut self, soup: Soup) -> Result<()> {
        self.replace(&Order::Fill(soup))
    }

    fn write(&mut self, planes: &[Bitmap]) -> Result<()> {
        self.is_edited = true;
        self.ask_owners(planes[0].rect(), |part| Order::Write(Planes::rows_of(planes, part))).map(drop)
    }

    fn read(&mut self, rect: Rect) -> Result<Vec<Bitmap>> {
        self.gather(rect, self.rule.planes(), Order::Read)
    }

    fn population(&mut self) -> Result<u64> {
        Ok(Answer::add_populations(self.ask_all(&Order::Population)?)[0])
    }

    fn survey(&mut self) -> Result<Survey> {
        self.survey_of(false)
    }

    fn frame(&mut self, view: View) -> Result<Frame> {
        self.make_frame(view, false)
    }

    fn live_frame(&mut self, view: View, _spare: Frame) -> Result<PendingFrame> {
        self.make_frame(view, true).map(PendingFrame::Ready)
    }

    /// A half that is dense counts as all awake.
    fn awake(&mut self, view: Option<View>) -> Option<Awake> {
        let mut whole = Awake::default();
        let mut any_sleeps = false;
        for answer in self.ask_all(&Order::Awake(view)).ok()? {
            let Answer::Awake(own, awake) = answer else { continue };
            any_sleeps |= awake.is_some();
            let Awake { share, parts } =
                awake.unwrap_or(Awake { share: 1.0, parts: view.map(|_| own).into_iter().collect() });
            whole.share += share * own.height() as f64 / self.layout.grid.size.height() as f64;
            whole.parts.extend(parts.into_iter().filter_map(|part| part.intersection(own)));
        }
        any_sleeps.then_some(whole)
    }

    fn past(&mut self) -> Option<&mut dyn Past> {
        self.engines.iter().all(|engine| engine.past_bytes.is_some()).then_some(self)
    }

    /// Threads share their host's memory, so their copies are ordinary ones.
    fn spread(&mut self) -> Option<&mut dyn Spread> {
        (!self.team.is_one_process()).then_some(self)
    }
}

impl Past for Strips {
    fn past_bytes(&self) -> u64 {
        self.engines.iter().filter_map(|engine| engine.past_bytes).max().unwrap_or(0)
    }

    fn keep_past(&mut self, keep: bool) -> Result<()> {
        self.keeps_past = keep;
        self.ask_all(&Order::KeepPast(keep)).map(drop)
    }

    fn remember(&mut self, copy: usize) -> Result<()> {
        self.ask_all(&Order::Remember(copy)).map(drop)
    }

    fn recall(&mut self, copy: usize, rect: Rect) -> Result<Bitmap> {
        Ok(self.gather(rect, 1, |part| Order::Recall(copy, part))?.remove(0))
    }

    fn set_steady_age(&mut self, age: u8) {
        // A rank that is gone says so at the next step.
        let _ = self.ask_all(&Order::SteadyAge(age));
    }
}
