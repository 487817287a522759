"""One board."""

import operator
import os
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, Self, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as arguments
from . import _teem
from ._arguments import Edges, Every, Measure, Path, Size, count, share, size_text, words
from ._arrays import Columns, columns_of, states_of

Index: TypeAlias = SupportsIndex | slice

PICKLE_VERSION = 1
REACH = 2**60
"""How far from the middle an endless board can be indexed."""


class Outcome(NamedTuple):
    """How a run has ended, if it has."""

    kind: str
    """running, extinct, still, cycle, spaceship or settled"""
    since: int | None
    """The first generation of the final state or cycle."""
    period: int | None
    displacement: tuple[int, int] | None
    """How far a spaceship moves in a period, to the right and down."""


class Simulation:
    """A running board: a random soup, unless a pattern is given.

    The pattern is an array of shape (height, width), a path, a built-in name, an apgcode or a file's text.
    The other arguments are the options of `teem run`. With `ages`, pictures are coloured by age.
    """

    def __init__(
        self,
        pattern: Path | ArrayLike | None = None,
        *,
        size: Size | None = None,
        edges: Edges | None = None,
        rule: Path | None = None,
        density: float | None = None,
        seed: int | None = None,
        soup: str | None = None,
        symmetry: str | None = None,
        noise: float | None = None,
        update_probability: float | None = None,
        rules: Path | Iterable[Path] | None = None,
        live: Literal["dark", "light"] | None = None,
        ages: bool = False,
        engine: str = "auto",
        threads: int | None = None,
        adapter: int | str | None = None,
        memory: int | str | None = None,
    ) -> None:
        if soup is not None and pattern is not None:
            raise ValueError("a named soup is a pattern: leave out one of them")
        if symmetry is not None and soup is None:
            raise ValueError("symmetry= is that of a named soup: pass soup= too")
        options: dict[str, Any] = {
            "name": None,
            "path": None,
            "text": None,
            "soup": words("soup", soup),
            "symmetry": words("symmetry", symmetry),
            "size": size_text("size", size),
            "edges": words("edges", edges),
            "rule": words("rule", rule),
            "rule_folders": arguments.several("rules", rules),
            "live": words("live", live),
            "density": share("density", density),
            "seed": None if seed is None else count("seed", seed),
            "noise": share("noise", noise),
            "update_probability": share("update_probability", update_probability),
            "ages": bool(ages),
            "resources": arguments.resources(engine, threads, adapter, memory),
        }
        states = None
        if isinstance(pattern, os.PathLike):
            options["path"] = pattern
        elif isinstance(pattern, bytes):
            options["text"] = pattern
        elif isinstance(pattern, str):
            # No name has a line break, or ends as RLE does.
            is_text = "\n" in pattern or pattern.rstrip().endswith("!")
            options.update({"text": pattern.encode()} if is_text else {"name": pattern})
        elif pattern is not None:
            cells = np.asarray(pattern)
            if cells.ndim != 2:
                raise ValueError(f"a board must have the shape (height, width), not {cells.shape}")
            states = states_of(cells)
        self._board = _teem.Board(options, states)
        self._axes = self._board.axes()
        self._threads = options["resources"]["threads"]

    def advance(self, generations: int = 1) -> Self:
        """Advances the board, and returns it. Ctrl-C leaves it at a whole generation."""
        self._board.advance(str(count("generations", generations, 4096)))
        return self

    def until_stable(self, limit: int) -> Outcome:
        """Advances to the first generation of the final state or cycle, or by `limit` if the run has not ended."""
        return Outcome(*self._board.until_stable(count("limit", limit)))

    def series(
        self,
        generations: int,
        every: Every = 1,
        *,
        columns: Iterable[Measure] = (),
        flip: Iterable[tuple[int, int]] = (),
    ) -> Columns:
        """Advances the board, and returns its generation, population, density and any more `columns` on the way.

        With cells to `flip`, as (x, y) from the middle, the last column is the distance from a twin that has them flipped.
        """
        return columns_of(self._board.series(count("generations", generations), arguments.series(every, columns, flip)))

    def frames(self, generations: int, every: int = 1) -> NDArray[np.uint8]:
        """Advances a bounded board, and returns it now, every so many generations and at the end, as one array."""
        total = count("generations", generations)
        if count("every", every) == 0:
            raise ValueError("every must be 1 or more")
        if not all(self._axes):
            raise ValueError("frames are all of one size, so they need a bounded board: pass size=")
        starts = range(0, total, count("every", every))
        first = self[:, :]
        frames = np.empty((1 + len(starts), *first.shape), np.uint8)
        frames[0] = first
        for index, done in enumerate(starts, 1):
            frames[index] = self.advance(min(every, total - done))[:, :]
        return frames

    def census(self) -> Columns:
        """The apgcode, name and count of each kind of object, the commonest first."""
        return columns_of(self._board.census())

    @property
    def generation(self) -> int:
        return self._board.generation()

    @property
    def population(self) -> int:
        """The cells that are not dead. Under B0 it counts those that differ from the background."""
        return self._board.population()

    @property
    def digest(self) -> str | None:
        """A hash of the cells and their positions, as `teem run` prints it."""
        return self._board.digest()

    @property
    def bounds(self) -> tuple[int, ...] | None:
        """The x, y, width and height of the live cells, from the middle of the board."""
        bounds = self._board.bounds()
        return None if bounds is None else tuple(bounds)

    @property
    def rule(self) -> str:
        """In Golly's spelling, with the suffix of a bounded board."""
        return self._board.facts()[0]

    @property
    def seed(self) -> int | None:
        """That of the soup, or of the noise."""
        return self._board.facts()[1]

    @property
    def engine(self) -> str:
        return self._board.facts()[2]

    def to_numpy(self) -> NDArray[np.uint8]:
        """The states, of shape (height, width). Along an endless axis they span the `bounds`."""
        down, across = self._axes
        if down and across:
            states = self._board.read((across[0], down[0], across[1], down[1]))
            return np.frombuffer(states, np.uint8).reshape(down[1], across[1])
        x, y, width, height = self.bounds or (0, 0, 0, 0)
        spans = (slice(y, y + height), slice(x, x + width))
        rows, columns = (slice(None) if axis else span for axis, span in zip(self._axes, spans, strict=True))
        return self._read(*self._ranges((rows, columns)))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a simulation's cells are packed, so an array of them is always a copy")
        return np.asarray(self.to_numpy(), dtype=dtype)

    def __getitem__(self, key: tuple[Index, Index]) -> Any:
        """A state, or an array of them. Indices are those of `to_numpy()`, but an endless axis counts from its middle."""
        cells = self._read(*self._ranges(key))
        picked = cells[tuple(slice(None) if isinstance(index, slice) else 0 for index in key)]
        return picked if picked.ndim else int(picked)

    def __setitem__(self, key: tuple[Index, Index], states: ArrayLike) -> None:
        rows, columns = self._ranges(key)
        shape = [len(span) for span, index in zip((rows, columns), key, strict=True) if isinstance(index, slice)]
        new = np.broadcast_to(states_of(np.asarray(states)).reshape(np.shape(states)), shape)
        if rows and columns:
            cells = self._read(_covering(rows), _covering(columns))
            cells[:: rows.step, :: columns.step] = new.reshape(len(rows), len(columns))
            self._board.write(_covering(columns).start, _covering(rows).start, cells)

    def _ranges(self, key: tuple[Index, Index]) -> tuple[range, range]:
        """The coordinates of the rows and of the columns."""
        if not isinstance(key, tuple) or len(key) != 2:
            raise IndexError("a simulation takes two indices, as in [y, x] or [:10, :10]")
        return _coordinates(key[0], self._axes[0]), _coordinates(key[1], self._axes[1])

    def _read(self, rows: range, columns: range) -> NDArray[np.uint8]:
        if not rows or not columns:
            return np.zeros((len(rows), len(columns)), np.uint8)
        down, across = _covering(rows), _covering(columns)
        states = self._board.read((across.start, down.start, len(across), len(down)))
        return np.frombuffer(states, np.uint8).reshape(len(down), len(across))[:: rows.step, :: columns.step]

    def copy(self) -> Self:
        """An independent board with the same future."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, _board=self._board.copy())
        return twin

    __copy__ = copy

    # Python would otherwise iterate with one index, and take the IndexError for the end.
    __iter__ = None

    def save(
        self,
        path: Path,
        *,
        image_size: Size | None = None,
        palette: str | None = None,
        region: tuple[int, int, int, int] | None = None,
    ) -> None:
        """Writes a .rle, .cells, .lif, .mc, .teem, .npy or .png file. The other arguments are as for `teem run`."""
        self._board.save(path, _framing(image_size, palette, region))

    def __getstate__(self) -> dict[str, Any]:
        return {
            "version": PICKLE_VERSION,
            "checkpoint": self._board.encode("teem", _framing()),
            "threads": self._threads,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] > PICKLE_VERSION:
            raise ValueError(f"this pickle is of version {state['version']}, and needs a newer teem")
        Simulation.__init__(self, state["checkpoint"], threads=state["threads"])

    def _repr_png_(self) -> bytes:
        height, width = (axis[1] if axis else 1 for axis in self._axes) if all(self._axes) else (2, 3)
        scale = 512 / max(width, height)
        return self._board.encode("png", _framing((max(round(scale * width), 16), max(round(scale * height), 16))))

    def __repr__(self) -> str:
        return f"<teem.Simulation {self.rule} at generation {self.generation}>"


def _framing(
    image_size: Size | None = None, palette: str | None = None, region: tuple[int, ...] | None = None
) -> dict[str, Any]:
    return {
        "image_size": size_text("image_size", image_size),
        "palette": words("palette", palette),
        "region": None if region is None else tuple(region),
    }


def _coordinates(index: Index, axis: tuple[int, int] | None) -> range:
    """Those that an index picks, on an axis with a first coordinate and a length, or on an endless one."""
    if axis is not None:
        first, length = axis
        if not isinstance(index, slice) and not -length <= operator.index(index) < length:
            raise IndexError(f"index {index} is out of bounds for an axis of size {length}")
        picked = range(first, first + length)[index]
        return picked if isinstance(picked, range) else range(picked, picked + 1)
    if not isinstance(index, slice):
        index = slice(operator.index(index), operator.index(index) + 1)
    if index.start is None or index.stop is None:
        raise IndexError("a slice of an endless board needs both its ends")
    if max(abs(index.start), abs(index.stop)) > REACH:
        raise IndexError("an endless board can be indexed up to 2**60 cells from its middle")
    return range(index.start, index.stop, 1 if index.step is None else index.step)


def _covering(span: range) -> range:
    """Every coordinate from the least of some to the greatest."""
    return range(min(span[0], span[-1]), max(span[0], span[-1]) + 1)
