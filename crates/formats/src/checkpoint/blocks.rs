//! A stream of bytes as compressed blocks. Nothing in a block is believed before its checksum is.

use crc32fast::Hasher;
use flate2::Compression;
use flate2::read::{DeflateDecoder, DeflateEncoder};
use std::io::{self, BufReader, Cursor, ErrorKind, Read, Seek, Write};
use teem_core::platform::files::File;
use teem_core::platform::threads::{Pool, share};

const SIGNATURE: [u8; 8] = *b"\x89TEEM\r\n\x1a";
const NEWEST_VERSION: u32 = 3;

/// The most that a block holds, and half of the most that it takes in the file.
const BLOCK_BYTES: usize = 1 << 20;

/// So many are compressed at once, on all cores.
const BATCH_BYTES: usize = 8 * BLOCK_BYTES;

pub(super) fn damaged(how: &str) -> io::Error {
    io::Error::other(format!("the checkpoint is damaged ({how}): use another copy of it"))
}

/// The length and the checksum of a stretch of a file. With those of what lies before it, any process can write a stretch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Stretch {
    pub bytes: u64,
    /// The checksums in it are not summed themselves.
    summed_bytes: u64,
    checksum: u32,
}

impl Stretch {
    #[must_use]
    pub fn followed_by(self, next: Self) -> Self {
        let mut hasher = self.hasher();
        hasher.combine(&next.hasher());
        Self {
            bytes: self.bytes + next.bytes,
            summed_bytes: self.summed_bytes + next.summed_bytes,
            checksum: hasher.finalize(),
        }
    }

    fn add(&mut self, bytes: &[u8]) {
        let mut hasher = self.hasher();
        hasher.update(bytes);
        self.checksum = hasher.finalize();
        self.bytes += bytes.len() as u64;
        self.summed_bytes += bytes.len() as u64;
    }

    fn hasher(self) -> Hasher {
        Hasher::new_with_initial_len(self.checksum, self.summed_bytes)
    }
}

pub struct BlockWriter<'a> {
    out: &'a mut dyn Write,
    /// From the start of the file.
    written: Stretch,
    waiting: Vec<u8>,
}

impl<'a> BlockWriter<'a> {
    pub(super) fn new(out: &'a mut dyn Write, version: u32) -> io::Result<Self> {
        let mut writer = Self::after(Stretch::default(), out);
        writer.put(&SIGNATURE)?;
        writer.put(&version.to_le_bytes()).map(|()| writer)
    }

    /// It goes on with a file that begins with `written`.
    pub fn after(written: Stretch, out: &'a mut dyn Write) -> Self {
        Self { out, written, waiting: Vec::new() }
    }

    /// Ends its last block, and returns all that the file has so far.
    pub fn pause(mut self) -> io::Result<Stretch> {
        self.flush().map(|()| self.written)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        self.put_block(&[])
    }

    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.written.add(bytes);
        self.out.write_all(bytes)
    }

    fn put_block(&mut self, compressed: &[u8]) -> io::Result<()> {
        self.put(&(compressed.len() as u32).to_le_bytes())?;
        self.put(compressed)?;
        self.written.bytes += size_of::<u32>() as u64;
        self.out.write_all(&self.written.checksum.to_le_bytes())
    }
}

impl Write for BlockWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.waiting.len() == BATCH_BYTES {
            self.flush()?;
        }
        self.waiting.write(&bytes[..bytes.len().min(BATCH_BYTES - self.waiting.len())])
    }

    fn flush(&mut self) -> io::Result<()> {
        let compress = |block: &[u8]| {
            let mut compressed = Vec::new();
            DeflateEncoder::new(block, Compression::fast()).read_to_end(&mut compressed).map(|_| compressed)
        };
        let parts = self.waiting.chunks(BLOCK_BYTES);
        let blocks = Pool::for_tasks(parts.len()).install(|| share(parts, compress));
        let blocks: Vec<_> = blocks.into_iter().collect::<io::Result<_>>()?;
        self.waiting.clear();
        blocks.iter().try_for_each(|block| self.put_block(block))
    }
}

/// Reading past the last block is an error.
pub(super) struct BlockReader<'a> {
    file: BufReader<&'a File>,
    checksum: Hasher,
    block: Cursor<Vec<u8>>,
}

impl<'a> BlockReader<'a> {
    pub fn new(mut file: &'a File) -> io::Result<Self> {
        file.rewind()?;
        let mut reader = Self { file: BufReader::new(file), checksum: Hasher::new(), block: Cursor::default() };
        let mut signature = [0; 8];
        reader.get(&mut signature)?;
        if signature != SIGNATURE {
            return Err(damaged("its signature has changed, as if it was copied as text"));
        }
        match reader.get_number()? {
            1..=NEWEST_VERSION => Ok(reader),
            0 => Err(damaged("it has no version")),
            version => Err(io::Error::other(format!(
                "the checkpoint has format version {version}, but this teem reads only up to {NEWEST_VERSION}: use a newer teem"
            ))),
        }
    }

    pub fn number(&mut self) -> io::Result<u32> {
        let mut bytes = [0; 4];
        self.read_exact(&mut bytes).map(|()| u32::from_le_bytes(bytes))
    }

    pub fn skip(&mut self, bytes: u64) -> io::Result<()> {
        io::copy(&mut self.take(bytes), &mut io::sink()).map(drop)
    }

    /// Fails if there is more. Returns the checksum of the whole file.
    pub fn finish(mut self) -> io::Result<u32> {
        if self.block.read(&mut [0])? > 0 || self.next_block()? || self.file.read(&mut [0])? > 0 {
            return Err(damaged("there is more after its cells"));
        }
        Ok(self.checksum.finalize())
    }

    fn get(&mut self, bytes: &mut [u8]) -> io::Result<()> {
        let named = |cause: io::Error| {
            if cause.kind() == ErrorKind::UnexpectedEof { damaged("it is cut short") } else { cause }
        };
        self.file.read_exact(bytes).map_err(named).map(|()| self.checksum.update(bytes))
    }

    fn get_number(&mut self) -> io::Result<u32> {
        let mut bytes = [0; 4];
        self.get(&mut bytes).map(|()| u32::from_le_bytes(bytes))
    }

    /// Says whether there was one.
    fn next_block(&mut self) -> io::Result<bool> {
        let too_long = || damaged("a block is too long");
        let length = Some(self.get_number()? as usize).filter(|&length| length <= 2 * BLOCK_BYTES);
        let mut compressed = vec![0; length.ok_or_else(too_long)?];
        self.get(&mut compressed)?;
        let checksum = self.checksum.clone();
        if self.get_number()? != checksum.clone().finalize() {
            return Err(damaged("a checksum is wrong"));
        }
        self.checksum = checksum;
        if compressed.is_empty() {
            return Ok(false);
        }
        self.block.set_position(0);
        self.block.get_mut().clear();
        match DeflateDecoder::new(&compressed[..]).take(BLOCK_BYTES as u64 + 1).read_to_end(self.block.get_mut()) {
            Ok(..=BLOCK_BYTES) => Ok(true),
            Ok(_) => Err(too_long()),
            Err(_) => Err(damaged("a block cannot be expanded")),
        }
    }
}

impl Read for BlockReader<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        while self.block.position() == self.block.get_ref().len() as u64 {
            if !self.next_block()? {
                return Err(damaged("it ends before its cells do"));
            }
        }
        self.block.read(bytes)
    }
}
