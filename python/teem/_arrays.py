"""Arrays of cells on their way in, columns on their way out, and `step`."""

from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _teem
from ._arguments import Path, count, words

Columns: TypeAlias = dict[str, NDArray[Any]]
"""Arrays of one length, by name. `pandas.DataFrame` takes them as they are."""


def states_of(cells: NDArray[Any]) -> NDArray[np.uint8]:
    """The same cells as bytes in rows. They are copied only if they are not that already."""
    if cells.dtype.kind == "b":
        # A view would not do: True can be any byte but 0, and in an array from Pillow it is 255.
        return cells.astype(np.uint8, order="C")
    if cells.dtype.kind not in "iu":
        raise TypeError(f"cells must be bool or integers, not {cells.dtype}: compare them, or use astype()")
    if cells.dtype != np.uint8 and cells.size:
        for state in (cells.min(), cells.max()):
            if not 0 <= int(state) <= 255:
                raise ValueError(f"a cell has state {state}, but no rule has one outside 0 to 255")
    return np.ascontiguousarray(cells, dtype=np.uint8)


def column_of(values: list[Any]) -> NDArray[Any]:
    if any(isinstance(value, float) for value in values):
        return np.array(values, dtype=np.float64)
    # NumPy would round a seed past 2**63 to a float.
    if all(isinstance(value, int) for value in values):
        highest = max(values, default=0)
        return np.array(values, dtype=np.int64 if highest < 2**63 else np.uint64 if highest < 2**64 else object)
    return np.fromiter(values, dtype=object, count=len(values))


def columns_of(listed: list[tuple[str, list[Any]]]) -> Columns:
    return {name: column_of(values) for name, values in listed}


def step(
    boards: ArrayLike,
    generations: int = 1,
    rule: Path = "B3/S23",
    edges: Literal["wrap", "dead"] | None = None,
    *,
    threads: int | None = None,
) -> NDArray[Any]:
    """Returns boards of shape (n, height, width), or one of (height, width), some generations later.

    The result is bool if the boards are and the rule has two states, and otherwise uint8.
    The edges are those of the rule's suffix, or else wrap.
    """
    cells = np.asarray(boards)
    if cells.ndim not in (2, 3):
        raise ValueError(f"boards must have the shape (n, height, width) or (height, width), not {cells.shape}")
    if edges not in (None, "wrap", "dead"):
        raise ValueError(f"edges must be 'wrap' or 'dead', not {edges!r}: for the plane, make a Simulation")
    before = states_of(cells)
    after = np.empty(before.shape, np.uint8)
    states = _teem.step(before, after, count("generations", generations), words("rule", rule) or "", edges, threads)
    return after.view(np.bool_) if cells.dtype.kind == "b" and states == 2 else after
