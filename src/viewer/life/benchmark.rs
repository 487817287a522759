//! The dialog that checks and times the engines, and gives a report to copy.

use crate::bench::brief;
use crate::viewer::common::dialog::{Answer, modal};
use crate::viewer::common::platform::describe_machine;
use eframe::egui::{self, Button, RichText};
use std::sync::mpsc::TryRecvError;
use teem_core::error::Result;
use teem_core::platform::threads::{self, Receiver, channel};

pub struct Benchmark {
    report: String,
    /// It is closed when the report is complete.
    lines: Receiver<String>,
}

impl Benchmark {
    pub fn start(context: &egui::Context) -> Result<Self> {
        let (outbox, lines) = channel();
        let context = context.clone();
        threads::spawn(move || {
            brief::run(&mut |line| {
                context.request_repaint();
                outbox.send(line).is_ok()
            });
            drop(outbox);
            context.request_repaint();
        })?;
        Ok(Self { report: format!("# teem {}\n\n{}\n", env!("CARGO_PKG_VERSION"), describe_machine()), lines })
    }

    pub fn show<T>(&mut self, context: &egui::Context) -> Answer<T> {
        const WIDTH: f32 = 600.0;
        const RESERVED_HEIGHT: f32 = 140.0;
        let is_complete = loop {
            match self.lines.try_recv() {
                Ok(line) => self.report += &(line + "\n"),
                Err(ending) => break ending == TryRecvError::Disconnected,
            }
        };
        modal(context, "benchmark", WIDTH, |ui| {
            ui.heading("Benchmark");
            let area = egui::ScrollArea::vertical().max_height(context.content_rect().height() - RESERVED_HEIGHT);
            area.stick_to_bottom(true).show(ui, |ui| ui.label(RichText::new(&self.report).monospace()));
            let row = ui.horizontal(|ui| {
                let is_clicked = ui.add_enabled(is_complete, Button::new("Copy the report")).clicked();
                if is_clicked || is_complete && ui.input(|input| input.events.contains(&egui::Event::Copy)) {
                    context.copy_text(self.report.clone());
                }
                let is_closed = ui.button("Close").clicked();
                // A spinner would keep the device drawing while it is being timed.
                if !is_complete {
                    ui.weak("Measuring. This can take a minute.");
                }
                is_closed
            });
            if row.inner { Answer::Cancelled } else { Answer::Pending }
        })
    }
}
