//! `teem collatz path`

use super::pictures::PictureOptions;
use super::{PROGRESS, interrupted, with_progress_bar};
use std::io::{self, Write};
use std::path::PathBuf;
use teem_collatz::picture::Picture;
use teem_collatz::walk::{Chart, Walk};
use teem_collatz::{Decimal, Start};
use teem_core::error::Result;
use teem_core::numbers::grouped;
use teem_core::platform::files::{write_file, write_standard_output};

#[derive(clap::Args)]
pub(super) struct Options {
    /// A whole number from 1 to about 2^400000, as 27, 1e30 or 2^33219-1
    #[arg(value_name = "N", allow_hyphen_values = true)]
    start: Start,
    /// Print one JSON object: start, steps, peak and sequence
    #[arg(long)]
    json: bool,
    /// Print the start, steps and peak, and leave the sequence out
    #[arg(long)]
    summary: bool,
    /// Draw a chart in a .png file, and print only the summary; can be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Give the chart a linear scale, not a logarithmic one
    #[arg(long, requires = "output")]
    linear: bool,
    #[command(flatten)]
    picture: PictureOptions,
}

pub(super) fn run(options: &Options) -> Result<()> {
    let Options { start, json, output, picture, .. } = options;
    super::pictures::check(output, &["png"])?;
    let summary = options.summary || !output.is_empty();
    if !summary && !json {
        return write_standard_output(|out| write_sequence(out, start, b"\n").and_then(|()| writeln!(out))).map(drop);
    }
    let walk = with_progress_bar(|_| Walk::new(start, &PROGRESS)).ok_or_else(interrupted)?;
    for path in output {
        let chart = Chart::for_file(&walk, None, !options.linear, picture.palette, picture.image_size);
        with_progress_bar(|_| write_file(path, |out| chart.write_png(out, &PROGRESS)))?;
    }
    let number = walk.number_at(0);
    let steps = walk.steps();
    let peak = &walk.peak;
    let report = |out: &mut dyn Write| {
        if !json {
            return writeln!(out, "start  {}\nsteps  {}\npeak   {}", grouped(&number), grouped(steps), grouped(peak));
        }
        // The sequence can run to gigabytes, so it is never held as a JSON value.
        write!(out, r#"{{"start":{number},"steps":{steps},"peak":{peak}"#)?;
        if !summary {
            write!(out, r#","sequence":["#)?;
            write_sequence(out, start, b",")?;
            write!(out, "]")?;
        }
        writeln!(out, "}}")
    };
    write_standard_output(report).map(drop)
}

fn write_sequence(out: &mut dyn Write, start: &Start, separator: &[u8]) -> io::Result<()> {
    let mut number = Decimal::from(&*start.number);
    let mut buffer = Vec::new();
    loop {
        out.write_all(number.digits(&mut buffer))?;
        if number.is_one() {
            return Ok(());
        }
        out.write_all(separator)?;
        PROGRESS.reach(0.0)?;
        number.step();
    }
}
