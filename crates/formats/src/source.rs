//! From a file's bytes to its text, and how much a file of its size may stand for.

use flate2::read::MultiGzDecoder;
use std::cell::{Cell, RefCell};
use std::io::{self, Read};
use std::rc::Rc;
use teem_core::board::{BoardCopy, GridRule};
use teem_core::error::{Fault, Remedy};
use teem_core::numbers::in_units;
use teem_core::platform::memory::{Growth, SMALL_BYTES, available};

/// The format must show within so many bytes.
const HEAD_BYTES: u64 = 1 << 20;

/// The limits grow with the bytes that have been read, so that only a small file with absurd claims meets them.
#[derive(Clone)]
pub(super) struct Allowance {
    stored_bytes: Rc<Cell<u64>>,
    memory: Rc<Cell<u64>>,
    growth: Rc<RefCell<Growth>>,
}

impl Allowance {
    pub fn new(memory: Option<u64>) -> Self {
        let growth = Rc::new(Growth::of("reading on").into());
        Self { stored_bytes: Rc::default(), memory: Rc::new(memory.unwrap_or(0).into()), growth }
    }

    /// The limits grow with what is read from `bytes`.
    pub fn counting<R: Read>(&self, bytes: R) -> impl Read + use<R> {
        Counted(bytes, self.stored_bytes.clone())
    }

    /// The memory that the cells may take.
    pub fn bytes(&self) -> u64 {
        self.memory.get().max((128 << 20) + 64 * self.stored_bytes.get())
    }

    /// A file that names a bounded board may fill it, however few bytes it needs for that, if the board could be run.
    pub fn extend_to_the_board_of(&self, GridRule { rule, grid }: &GridRule) {
        // Lists of cells and trees are looser than packed rows.
        const LOOSENESS: u64 = 4;
        let Some(grid) = grid.filter(|grid| !grid.is_endless()) else { return };
        let packed = BoardCopy::most_bytes(grid.bounds(), rule.planes());
        if packed > SMALL_BYTES && packed <= available() {
            self.memory.update(|memory| memory.max(packed * LOOSENESS));
        }
    }

    /// Hears how much the cells take so far.
    pub fn check_bytes(&self, bytes: u64) -> Result<(), Fault> {
        if bytes > self.bytes() {
            return Err(self.excess());
        }
        self.growth.borrow_mut().check(bytes).map_err(|error| error.to_string().into())
    }

    pub fn excess(&self) -> Fault {
        let limit = in_units(self.bytes());
        Fault::new(
            format!("its counts take the cells past {limit}, the limit for a file of this size"),
            Remedy::MoreMemory,
        )
    }

    /// On the plane, a block of 64 by 64 cells costs the same however few of them live.
    pub fn check_blocks(&self, blocks: u64) -> Result<(), Fault> {
        if blocks.saturating_sub(self.stored_bytes.get()).saturating_mul(512) <= self.bytes() {
            return Ok(());
        }
        let excess = self.excess();
        Err(Fault { cause: format!("is too large: {excess}"), ..excess })
    }

    /// The fault of a file whose data is compressed by `method`.
    pub fn expands_too_far(&self, method: &str) -> Fault {
        let limit = in_units(self.text_bytes());
        Fault::new(
            format!("its {method} data expands past {limit}, the limit for a file of this size"),
            Remedy::MoreMemory,
        )
    }

    /// Reads a file that is of use only as a whole.
    pub fn read_whole(&self, mut source: impl Read) -> io::Result<Vec<u8>> {
        const STEP: u64 = 1 << 20;
        let mut bytes = Vec::new();
        while source.by_ref().take(STEP).read_to_end(&mut bytes)? > 0 {
            self.check_bytes(bytes.len() as u64).map_err(io::Error::other)?;
        }
        Ok(bytes)
    }

    /// What compressed data may expand to.
    pub fn text_bytes(&self) -> u64 {
        self.memory.get().saturating_mul(16).max((32 << 20) + 100 * self.stored_bytes.get())
    }
}

/// The first few bytes as text, and all of them, after any gzip has been undone.
pub(super) fn unpack<'a>(bytes: impl Read + 'a, allowance: &Allowance) -> io::Result<(String, impl Read + 'a)> {
    const LONGEST_SIGNATURE: u64 = 8;
    let (start, bytes) = peek(bytes, 2)?;
    let bytes: Box<dyn Read> = match start[..] {
        [0x1f, 0x8b] => {
            Box::new(Gunzip { decoder: MultiGzDecoder::new(bytes), allowance: allowance.clone(), given: 0 })
        }
        _ => Box::new(bytes),
    };
    let (signature, bytes) = peek(bytes, LONGEST_SIGNATURE)?;
    Ok((String::from_utf8_lossy(&signature).into(), bytes))
}

/// The start of the text, and the whole of it.
pub(super) fn decode(bytes: impl Read) -> io::Result<(String, impl Read)> {
    let (head, text) = peek(encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes), HEAD_BYTES)?;
    Ok((String::from_utf8_lossy(&head).into(), text))
}

fn peek(mut source: impl Read, length: u64) -> io::Result<(Vec<u8>, impl Read)> {
    let mut start = Vec::new();
    source.by_ref().take(length).read_to_end(&mut start)?;
    Ok((start.clone(), io::Cursor::new(start).chain(source)))
}

struct Counted<R>(R, Rc<Cell<u64>>);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&length| self.1.update(|total| total + length as u64))
    }
}

struct Gunzip<R> {
    decoder: MultiGzDecoder<R>,
    allowance: Allowance,
    given: u64,
}

impl<R: Read> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.given > self.allowance.text_bytes() {
            return Err(io::Error::other(self.allowance.expands_too_far("gzip")));
        }
        // The decoder's own messages do not mention gzip.
        let named =
            |cause: io::Error| io::Error::new(cause.kind(), format!("its gzip data is damaged or cut short ({cause})"));
        self.decoder.read(buffer).map_err(named).inspect(|&length| self.given += length as u64)
    }
}
