//! Timing the frames of a 4K screen.

use super::Contender;
use std::time::Duration;
use teem_core::board::{Frame, Grid, OLDEST, Rect, Soup, View};
use teem_core::error::Result;
use teem_core::platform::Instant;
use teem_core::rule::Rule;
use teem_engines::view_ages::AgesInView;
use teem_engines::{Aging, Engine, PendingFrame};

const SCREEN: [i64; 2] = [3840, 2160];

/// A block of each of these sizes fills a pixel in turn.
const SHIFTS: [u32; 3] = [0, 2, 4];

/// The first frames of a view prepare for the others.
const WARM_UP_FRAMES: usize = 2;
const TIMED_FRAMES: usize = 9;

/// The medians for one view.
pub(crate) struct FrameTime {
    pub view: View,
    pub has_ages: bool,
    /// From asking for a frame to having it.
    pub whole: Duration,
    /// The part of that in which the host was busy.
    pub host: Duration,
}

impl Contender {
    /// Each frame comes a generation after the last, on a board that keeps ages as it would in the window.
    pub fn time_frames(&self, grid: Grid, rule: &Rule, memory: Option<u64>) -> Result<Vec<FrameTime>> {
        let mut engine = self.start_soup(grid, rule, memory)?;
        if AgesInView::suits(grid, rule) {
            let start_lens = self.resources(memory).lens_beside(self.kind());
            engine = AgesInView::wrap(engine, grid, rule, start_lens);
        }
        let mut times = Vec::new();
        for has_ages in [false, true].into_iter().filter(|&has_ages| !has_ages || rule.states() == 2) {
            engine.keep_ages(has_ages)?;
            engine.fill(Soup::new(0.5, super::SEED)?)?;
            engine.advance(2 * u64::from(OLDEST) + 2, Aging::Track)?;
            for shift in SHIFTS {
                let [width, height] = SCREEN;
                let screen = Rect::new(-width / 2, -height / 2, width, height);
                let blocks = screen.intersection(grid.bounds().blocks(shift, shift)).expect("both hold the origin");
                let view = View { blocks, shift };
                let [whole, host] = time_view(&mut *engine, view)?;
                times.push(FrameTime { view, has_ages, whole, host });
            }
        }
        Ok(times)
    }
}

fn time_view(engine: &mut dyn Engine, view: View) -> Result<[Duration; 2]> {
    let mut frame = Frame::default();
    let mut wholes = Vec::new();
    let mut hosts = Vec::new();
    for _ in 0..WARM_UP_FRAMES + TIMED_FRAMES {
        engine.advance(1, Aging::Track)?;
        let start = Instant::now();
        let busy_before = busy_time();
        let pending = engine.live_frame(view, frame)?;
        // A ready frame is the work of the host's other threads.
        let is_on_the_device = matches!(pending, PendingFrame::Coming(_));
        frame = pending.wait()?;
        let whole = start.elapsed();
        let busy = busy_time().zip(busy_before).map(|(after, before)| after - before);
        wholes.push(whole);
        hosts.push(busy.filter(|_| is_on_the_device).unwrap_or(whole));
    }
    Ok([wholes, hosts].map(|mut times| {
        let timed = &mut times[WARM_UP_FRAMES..];
        timed.sort();
        timed[TIMED_FRAMES / 2]
    }))
}

/// The processor time that this thread has had, where the system tells.
#[cfg(target_os = "linux")]
fn busy_time() -> Option<Duration> {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it writes only to `time`.
    let status = unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    (status == 0).then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

#[cfg(not(target_os = "linux"))]
fn busy_time() -> Option<Duration> {
    None
}
