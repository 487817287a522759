"""Sweeps and soup searches."""

import json
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _arguments as arguments
from . import _teem
from ._arguments import Edges, Every, Measure, Path, Size, count, several, shares_text, size_text, words
from ._arrays import Columns, columns_of


class Sweep(dict[str, NDArray[Any]]):
    """The columns of `teem sweep`, with a row for each run. The attributes are None unless they were asked for."""

    census: Columns | None = None
    """The objects on the last boards, totalled over the seeds."""
    series: Columns | None = None
    """Means and standard deviations over the seeds, through time."""
    boards: NDArray[np.uint8] | None = None
    """Of shape (runs, generations, height, width), with the generations in rising order."""


class Search(dict[str, NDArray[Any]]):
    """The columns apgcode, name, count and samples, the commonest first. A soup's name is the root and its index."""

    rule: str
    symmetry: str
    root: str
    soups: int
    objects: int
    seconds: float
    longest_lived: Columns


def sweep(
    *,
    generations: int,
    rule: Path | Iterable[Path] | None = None,
    rules_from: Path | None = None,
    size: Size | Iterable[Size] | None = None,
    edges: Edges | None = None,
    density: float | str | Iterable[float] = 0.5,
    seeds: int | str | Iterable[int] = 1,
    noise: float | str | Iterable[float] | None = None,
    update_probability: float | str | Iterable[float] | None = None,
    until_stable: bool = False,
    census: bool = False,
    every: Every | None = None,
    columns: Iterable[Measure] = (),
    flip: Iterable[tuple[int, int]] = (),
    boards_at: int | Iterable[int] | None = None,
    shard: tuple[int, int] | str | None = None,
    output: Path | None = None,
    plot: Path | None = None,
    plot_x: Literal["density", "size", "noise", "update_probability", "seed", "rule"] | None = None,
    plot_y: Literal["density", "population", "generation", "lifespan", "period"] | None = None,
    atlas: Path | None = None,
    rules: Path | Iterable[Path] | None = None,
    engine: str = "auto",
    threads: int | None = None,
    adapter: int | str | None = None,
    memory: int | str | None = None,
) -> Sweep:
    """Runs every rule with every size, density and seed. The arguments are the options of `teem sweep`.

    As a size, a tuple is one (width, height), and a list is several sizes. `every`, `columns` or `flip` asks for a series.
    With an `output` file, runs that it already has are not made again, so a sweep that was interrupted goes on.
    """
    series = arguments.series(1 if every is None else every, columns, flip)
    wants_series = every is not None or series["columns"] or series["flip"]
    options = {
        "rules": [words("rule", each) for each in several("rule", rule)],
        "rules_from": rules_from,
        "rule_folders": several("rules", rules),
        "sizes": [size_text("size", each) for each in several("size", [size] if isinstance(size, tuple) else size)],
        "edges": words("edges", edges),
        "noise": shares_text("noise", noise),
        "update_probability": shares_text("update_probability", update_probability),
        "density": shares_text("density", density),
        "seeds": arguments.seeds_text(seeds),
        "generations": count("generations", generations),
        "until_stable": bool(until_stable),
        "shard": arguments.shard_text(shard),
        "census": bool(census),
        "series": series if wants_series else None,
        "boards_at": [count("boards_at", each) for each in several("boards_at", boards_at)],
        "output": output,
        "plot": plot,
        "plot_x": words("plot_x", plot_x),
        "plot_y": words("plot_y", plot_y),
        "atlas": atlas,
        "resources": arguments.resources(engine, threads, adapter, memory),
    }
    (rows, totals, means), boards, shape = _teem.sweep(options)
    result = Sweep(columns_of(rows))
    if census:
        result.census = columns_of(totals)
    if wants_series:
        result.series = columns_of(means)
    if boards_at is not None:
        result.boards = np.frombuffer(boards, np.uint8).reshape(shape)
    return result


def search(
    soups: int,
    *,
    rule: Path = "B3/S23",
    symmetry: str = "C1",
    root: str | None = None,
    first: int = 0,
    shard: tuple[int, int] | str | None = None,
    output: Path | Iterable[Path] | None = None,
    engine: str = "auto",
    threads: int | None = None,
    adapter: int | str | None = None,
) -> Search:
    """Runs many small soups to ash, and counts what they leave. The arguments are the options of `teem search`."""
    options = {
        "soups": count("soups", soups),
        "rule": words("rule", rule),
        "symmetry": words("symmetry", symmetry),
        "root": words("root", root),
        "first": count("first", first),
        "shard": arguments.shard_text(shard),
        "outputs": several("output", output),
        "resources": arguments.resources(engine, threads, adapter, None),
    }
    record = json.loads(_teem.search(options))
    finds = [{**find, "name": find["name"] or ""} for find in record["census"]]
    result = Search(_columns_of_rows(finds, ["apgcode", "name", "count", "samples"]))
    for key in ("rule", "symmetry", "root", "soups", "objects", "seconds"):
        setattr(result, key, record[key])
    result.longest_lived = _columns_of_rows(record["longest_lived"], ["index", "lifespan"])
    return result


def _columns_of_rows(rows: list[dict[str, Any]], names: list[str]) -> Columns:
    return columns_of([(name, [row[name] for row in rows]) for name in names])
