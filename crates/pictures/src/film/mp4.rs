//! MP4, by piping pixels to an installed ffmpeg.

use super::Film;
use crate::Shot;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use tempfile::TempPath;

pub(super) struct Mp4 {
    ffmpeg: Child,
    /// A pipe that nobody reads would fill, and stop ffmpeg.
    complaints: File,
    scratch: TempPath,
}

impl Mp4 {
    pub fn start([width, height]: [u16; 2], fps: u8, folder: &Path) -> io::Result<Self> {
        // Every player takes this colour format, but only with even sides.
        const ENCODING: &str = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709 -pix_fmt yuv420p \
            -colorspace bt709 -crf 18 -movflags +faststart -f mp4";
        let scratch = tempfile::NamedTempFile::with_prefix_in(".teem-", folder)?.into_temp_path();
        let complaints = tempfile::tempfile()?;
        let input = format!("-v error -y -f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {fps} -i -");
        let mut command = Command::new("ffmpeg");
        command.args(input.split(' ')).args(ENCODING.split(' ')).arg(&scratch);
        // Ctrl-C reaches a whole group, and ffmpeg has to stay for the last frame.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x200);
        let ffmpeg = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(complaints.try_clone()?).spawn();
        let missing = |cause| {
            io::Error::other(format!(
                "an MP4 film needs ffmpeg, which cannot be started ({cause}): install it, or make a .gif"
            ))
        };
        Ok(Self { ffmpeg: ffmpeg.map_err(missing)?, complaints, scratch })
    }

    /// Closes ffmpeg's input, and waits for it to end well.
    fn wait(&mut self) -> io::Result<()> {
        let status = self.ffmpeg.wait()?;
        if status.success() {
            return Ok(());
        }
        self.complaints.rewind()?;
        let first = BufReader::new(&self.complaints).lines().next().and_then(Result::ok);
        Err(io::Error::other(format!("ffmpeg failed: {}", first.unwrap_or(status.to_string()))))
    }
}

impl Film for Mp4 {
    fn add(&mut self, shot: Shot<'_>) -> io::Result<()> {
        let mut input = BufWriter::with_capacity(1 << 16, self.ffmpeg.stdin.as_ref().ok_or(io::ErrorKind::BrokenPipe)?);
        let written = shot.write_rgb(&mut input).and_then(|()| input.flush());
        drop(input);
        // ffmpeg's own message explains the failure better than "broken pipe" does.
        written.or_else(|cause| self.wait().and(Err(cause)))
    }

    fn finish(mut self: Box<Self>, out: &mut dyn Write) -> io::Result<()> {
        self.wait()?;
        io::copy(&mut File::open(&self.scratch)?, out).map(drop)
    }
}

impl Drop for Mp4 {
    fn drop(&mut self) {
        // It has ended already, unless the film is being abandoned.
        let _ = self.ffmpeg.kill().and_then(|()| self.ffmpeg.wait());
    }
}
