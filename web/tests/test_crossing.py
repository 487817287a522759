"""The page's part of tests/teem/crossing. TEEM_CROSSINGS=10..20 tries the cases of other seeds."""

import os
import random

import pytest
from conftest import teem

LARGER_THAN_LIFE = "R5,C0,M1,S34..58,B34..45,NM"
RULES = ["B36/S23", "B2-a/S12", "345/2/4", LARGER_THAN_LIFE, "LifeHistory", "WireWorld", "B026/S1", "B2o/S2m34H"]
EDGES = ["wrap", "dead", "infinite"]
SUFFIXES = [":K{}*+1,{}", ":C{},{}", ":T0,{1}"]


def draw_board(rule, draws):
    size = draws.randrange(20, 300), draws.randrange(20, 100)
    grid = draws.choice(EDGES if rule == LARGER_THAN_LIFE else EDGES + SUFFIXES)
    board = {"size": "{}x{}".format(*size), "seed": draws.randrange(2**64), "density": 0.375}
    return board | ({"rule": rule, "edges": grid} if grid in EDGES else {"rule": rule + grid.format(*size)})


@pytest.mark.parametrize("seed", range(*map(int, os.environ.get("TEEM_CROSSINGS", "0..6").split(".."))))
def test_a_link_stopped_in_the_page_and_taken_on_by_the_command_gives_the_references_result(user, seed):
    draws = random.Random(f"{user.graphics} {seed}")
    board = draw_board(RULES[seed % len(RULES)], draws)
    is_endless = board.get("edges") == "infinite" or ":T0" in board["rule"]
    # There each generation's ages wait for the software adapter, which is also drawing the page.
    stop = draws.randrange(1, 8 if is_endless and user.graphics == "WebGPU" else 90)
    end = stop + draws.randrange(30)
    query = "&".join(f"{key}={value}" for key, value in board.items())

    status = user.open(f"{query}&generation={stop}", until=f"Paused. Generation {stop}\\.")
    engine = "GPU engine" if user.graphics == "WebGPU" else "CPU engine"
    may_be_on_hashlife = is_endless and user.graphics == "WebGL2"
    assert may_be_on_hashlife or f"{engine}, {user.graphics}" in status

    saved = user.download("Control+s", draws.choice(["stop.teem", "stop.rle"]))
    made = teem("run", saved, f"--to={end}")
    options = [f"--{key}={value}" for key, value in board.items()]
    expected = teem("run", *options, f"--to={end}", "--engine=reference")
    for key in ["rule", "population", "bounds", "digest"]:
        assert made[key] == expected[key], query
