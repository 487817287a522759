"""Avalanches in Life's ash, after Bak, Chen and Creutz (Nature 342, 780, 1989).

A board with dead edges is run until it repeats. Then a dead cell is made alive, and it is run until it repeats again.
The avalanche's duration is the generations that this takes. Its size is the sum of their activity: the cells that
differ from two generations before, which leaves out the blinkers of the ash.
"""

import numpy as np
from numpy.typing import NDArray

import teem

LIMIT = 10**6


def avalanche(board: teem.Simulation, y: int, x: int) -> tuple[int, int]:
    """Sets one off, and returns its duration and its size."""
    board[y, x] = 1
    replay = board.copy()
    board.until_stable(LIMIT)
    duration = board.generation - replay.generation
    activity = replay.series(duration + 1, columns=["activity"])["activity"]
    return duration, int(np.nansum(activity))


def exponent(values: NDArray[np.int64], least: int, most: int) -> float:
    """That of a power law fitted to the density of some values, in logarithmic bins."""
    edges = np.geomspace(least, most, 9).round()
    density = np.histogram(values, edges)[0] / np.diff(edges)
    middles = np.sqrt(edges[:-1] * edges[1:])
    return float(-np.polyfit(np.log(middles[density > 0]), np.log(density[density > 0]), 1)[0])


def main(side: int = 100, avalanches: int = 40_000) -> None:
    random = np.random.default_rng(1)
    board = teem.Simulation(size=side, edges="dead", seed=1, threads=1)
    board.until_stable(LIMIT)
    found: list[tuple[int, int]] = []
    while len(found) < avalanches:
        y, x = random.integers(side, size=2)
        if not board[y, x]:
            found.append(avalanche(board, y, x))
    durations, sizes = np.array(found).T
    print(f"{avalanches} avalanches, of which {(durations > 1).mean():.1%} lasted over one generation")
    print(f"duration: exponent {exponent(durations, 10, 300):.2f}, longest {durations.max()}")
    print(f"size: exponent {exponent(sizes, 30, 10_000):.2f}, largest {sizes.max()}")


if __name__ == "__main__":
    main()
