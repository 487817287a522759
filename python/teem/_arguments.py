"""Python's values as the words that the command line would take."""

import numbers
import operator
import os
from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

Path: TypeAlias = str | os.PathLike[str]
Size: TypeAlias = int | tuple[int, int] | str
"""A side, (width, height), or text such as "64k"."""
Edges: TypeAlias = Literal["wrap", "dead", "infinite"]
Every: TypeAlias = int | Literal["log"]
Measure: TypeAlias = Literal["births", "deaths", "activity"]


def count(name: str, value: Any, bits: int = 64) -> int:
    """A whole number from 0 up. A float such as 1e6 will do."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    if number < 0 or number.bit_length() > bits:
        raise ValueError(f"{name} must be from 0 to 2**{bits} - 1")
    return number


def words(name: str, value: Any) -> str | None:
    if value is None or isinstance(value, str | os.PathLike):
        return None if value is None else os.fspath(value)
    raise TypeError(f"{name} must be a string, not {value!r}")


def size_text(name: str, size: Size | None) -> str | None:
    if size is None or isinstance(size, str):
        return size
    sides = [count(name, side) for side in (size if isinstance(size, Iterable) else [size, size])]
    if len(sides) != 2:
        raise ValueError(f"{name} must be one number or (width, height), not {size!r}")
    return f"{sides[0]}x{sides[1]}"


def several(name: str, value: object) -> list[Any]:
    """One value or some, as a list. None gives an empty one, which stands for the default."""
    if value is None:
        return []
    if isinstance(value, str | os.PathLike) or not isinstance(value, Iterable):
        return [value]
    values = list(value)
    if not values:
        raise ValueError(f"{name} is empty")
    return values


def share(name: str, value: Any) -> float | None:
    if value is None or isinstance(value, numbers.Real):
        return None if value is None else float(value)
    raise TypeError(f"{name} must be a number from 0 to 1, not {value!r}")


def shares_text(name: str, shares: float | str | Iterable[float] | None) -> str | None:
    parts = [part if isinstance(part, str) else repr(share(name, part)) for part in several(name, shares)]
    return ",".join(parts) or None


def seeds_text(seeds: int | str | Iterable[int]) -> str:
    if isinstance(seeds, range) and seeds and seeds.step == 1:
        return f"{count('seeds', seeds[0])}-{count('seeds', seeds[-1])}"
    return ",".join(seed if isinstance(seed, str) else str(count("seeds", seed)) for seed in several("seeds", seeds))


def shard_text(shard: tuple[int, int] | str | None) -> str | None:
    return (
        shard if shard is None or isinstance(shard, str) else "/".join(str(count("shard", number)) for number in shard)
    )


def resources(engine: str, threads: int | None, adapter: int | str | None, memory: int | str | None) -> dict[str, Any]:
    return {
        "engine": words("engine", engine),
        "threads": None if threads is None else count("threads", threads, 32),
        "adapter": None if adapter is None else str(adapter),
        "memory": None if memory is None else str(memory),
    }


def series(every: Every, columns: Iterable[Measure], flip: Iterable[tuple[int, int]]) -> dict[str, Any]:
    cells = list(flip)
    if not all(isinstance(cell, Iterable) and len(cell) == 2 for cell in cells):
        raise TypeError(f"flip must be a list of (x, y), not {flip!r}")
    return {
        "every": every if isinstance(every, str) else str(count("every", every)),
        "columns": [words("columns", name) for name in ([columns] if isinstance(columns, str) else columns)],
        "flip": [(operator.index(x), operator.index(y)) for x, y in cells],
    }
