//! NumPy's arrays: a byte for each cell's state, in rows from the top.

use super::file_rule::FileRule;
use super::source::Allowance;
use crate::{Choices, Pattern};
use npyz::{AutoSerialize, DType, NpyFile, Order, TypeChar, WriteOptions, WriterBuilder};
use num_traits::AsPrimitive;
use std::io::{self, BufReader, Read, Write};
use teem_core::board::{Bitmap, Cells, Rect, Run, Size, append_states};
use teem_core::error::{Fault, Remedy};

/// With its first byte replaced, as that is not UTF-8.
pub(super) const SIGNATURE: &str = "\u{fffd}NUMPY";

/// Takes an array of two dimensions, of whole numbers in any type, or of booleans.
pub(super) fn read(bytes: impl Read, choices: Choices<'_>, allowance: &Allowance) -> io::Result<Pattern> {
    let file =
        NpyFile::new(BufReader::new(checked_header(bytes)?)).map_err(|_| io::Error::other("its header is damaged"))?;
    let &[height, width] = file.shape() else {
        return Err(io::Error::other(format!("the array has {} dimensions, but a board has 2", file.shape().len())));
    };
    let size = Size::new(width, height).map_err(|error| io::Error::other(error.to_string()))?;
    // Columns come first in Fortran's order.
    let is_transposed = file.order() == Order::Fortran;
    let length = if is_transposed { height } else { width } as i64;
    let rule = FileRule::new(choices);
    let mut cells = Cells::default();
    let mut index = 0;
    for_each_number(file, &mut |number| {
        if number != 0.0 {
            let is_whole = number > 0.0 && number.fract() == 0.0;
            let state = if is_whole { rule.state(number as usize) } else { Err(format!("{number} is not a state")) };
            let state = state.map_err(|cause| Fault::new(cause, Remedy::ChooseRule))?;
            cells.push_state(Run { x: index % length, y: index / length, length: 1 }, state);
        }
        index += 1;
        if index % (1 << 16) == 0 { allowance.check_bytes(cells.size_in_bytes() as u64) } else { Ok(()) }
    })?;
    if is_transposed {
        allowance.check_bytes(32 * cells.survey().population).map_err(io::Error::other)?;
        cells = cells.mapped(|x, y| (y, x));
    }
    Ok(Pattern::of_a_board(cells, size))
}

/// The same bytes, unless their header is longer or deeper than that of any array of numbers. npyz would set aside
/// memory for all that it claims, and its parser takes exponential time over nested brackets.
fn checked_header(mut bytes: impl Read) -> io::Result<impl Read> {
    const LONGEST: u64 = 4096;
    const MOST_BRACKETS: usize = 4;
    let mut start = Vec::new();
    bytes.by_ref().take(LONGEST).read_to_end(&mut start)?;
    let end = match start[..] {
        [_, _, _, _, _, _, 1, _, a, b, ..] => 10 + usize::from(u16::from_le_bytes([a, b])),
        [_, _, _, _, _, _, _, _, a, b, 0, 0, ..] => 12 + usize::from(u16::from_le_bytes([a, b])),
        _ => usize::MAX,
    };
    let is_plain = |header: &[u8]| {
        let longest_number = header.split(|byte| !byte.is_ascii_digit()).map(<[u8]>::len).max();
        let count = |wanted: &[u8]| header.iter().skip(10).filter(|byte| wanted.contains(byte)).count();
        count(b"([{") <= MOST_BRACKETS && longest_number <= Some(9) && count(b",") <= 6
    };
    if !start.get(..end).is_some_and(is_plain) {
        return Err(io::Error::other("its header is damaged, or is not that of a plain array of 2 dimensions"));
    }
    Ok(io::Cursor::new(start).chain(bytes))
}

/// NumPy takes any byte but 0 for true, and arrays from Pillow have 255. npyz's own `bool` refuses those.
struct Truth(bool);

impl npyz::Deserialize for Truth {
    type TypeReader = Self;

    fn reader(_: &DType) -> Result<Self, npyz::DTypeError> {
        Ok(Self(false))
    }
}

impl npyz::TypeRead for Truth {
    type Value = Self;

    fn read_one<R: Read>(&self, mut bytes: R) -> io::Result<Self> {
        let mut byte = [0];
        bytes.read_exact(&mut byte).map(|()| Self(byte != [0]))
    }
}

type Take<'a> = &'a mut dyn FnMut(f64) -> Result<(), Fault>;

fn for_each_number(file: NpyFile<impl Read>, take: Take<'_>) -> io::Result<()> {
    fn each<T: npyz::Deserialize>(
        file: NpyFile<impl Read>,
        take: Take<'_>,
        number: impl Fn(T) -> f64,
    ) -> io::Result<()> {
        let cut_short = |cause: io::Error| match cause.kind() {
            io::ErrorKind::UnexpectedEof => io::Error::other("the array was cut short"),
            _ => cause,
        };
        let mut items = file.data().map_err(io::Error::other)?;
        items.try_for_each(|item| take(number(item.map_err(cut_short)?)).map_err(io::Error::other))
    }
    let kind = if let DType::Plain(kind) = file.dtype() { Some((kind.type_char(), kind.size_field())) } else { None };
    match kind {
        Some((TypeChar::Bool, _)) => each(file, take, |Truth(is_alive)| u8::from(is_alive).into()),
        Some((TypeChar::Uint, 1)) => each(file, take, u8::as_),
        Some((TypeChar::Uint, 2)) => each(file, take, u16::as_),
        Some((TypeChar::Uint, 4)) => each(file, take, u32::as_),
        Some((TypeChar::Uint, 8)) => each(file, take, u64::as_),
        Some((TypeChar::Int, 1)) => each(file, take, i8::as_),
        Some((TypeChar::Int, 2)) => each(file, take, i16::as_),
        Some((TypeChar::Int, 4)) => each(file, take, i32::as_),
        Some((TypeChar::Int, 8)) => each(file, take, i64::as_),
        Some((TypeChar::Float, 4)) => each(file, take, f32::as_),
        Some((TypeChar::Float, 8)) => each(file, take, f64::as_),
        _ => Err(io::Error::other(
            "the array holds neither integers, booleans nor floats of 32 or 64 bits: save it as uint8",
        )),
    }
}

/// What comes before the bytes of an array of states.
pub fn write_header(out: &mut dyn Write, shape: &[u64]) -> io::Result<()> {
    WriteOptions::new_header_only().dtype(u8::default_dtype()).shape(shape).writer(out).write_header_only().map(drop)
}

/// `read` gives the bit planes of a part of `rect`. If they are `inverted`, dead and live cells are swapped.
pub fn write(
    out: &mut dyn Write,
    rect: Rect,
    inverted: bool,
    mut read: impl FnMut(Rect) -> io::Result<Vec<Bitmap>>,
) -> io::Result<()> {
    write_header(out, &[rect.height() as u64, rect.width() as u64])?;
    let mut states = Vec::new();
    for piece in rect.intersection(rect).into_iter().flat_map(Rect::bands).flat_map(|band| band.pieces(1 << 23)) {
        states.clear();
        append_states(&read(piece)?, inverted, &mut states);
        out.write_all(&states)?;
    }
    Ok(())
}
