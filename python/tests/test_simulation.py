import copy
import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import teem

GLIDER = "x = 3, y = 3\nbo$2bo$3o!"


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({"size": (96, 40), "seed": 7, "rule": "B36/S23"}, "--size 96x40 --seed 7 --rule B36/S23"),
        ({"size": 50, "seed": 7, "density": 0.3, "edges": "dead"}, "--size 50 --seed 7 --density 0.3 --edges dead"),
        ({"size": 64, "seed": 1, "engine": "gpu"}, "--size 64 --seed 1"),
        ({"size": 64, "seed": 2, "noise": 0.01}, "--size 64 --seed 2 --noise 0.01"),
        ({"pattern": "acorn"}, "acorn"),
        ({"pattern": "acorn", "rule": "LifeHistory"}, "acorn --rule LifeHistory"),
        ({"pattern": "xq4_153"}, "xq4_153"),
        ({"pattern": GLIDER}, "glider.rle"),
        ({"pattern": "bo$2bo$3o!"}, "glider.rle"),
        ({"pattern": "glider.rle", "size": 9}, "glider.rle --size 9"),
        ({"pattern": Path("glider.rle")}, "glider.rle"),
        ({"soup": "k_1", "symmetry": "D2_+1"}, "--soup k_1 --symmetry D2_+1"),
    ],
)
def test_results_equal_the_command_lines(options, flags, command):
    Path("glider.rle").write_text(GLIDER)
    report = command.json(f"run {flags} -g 100 -o cells.npy")
    board = teem.Simulation(**options).advance(100)
    for key in ("rule", "generation", "population", "digest", "seed"):
        assert getattr(board, key) == report[key]
    assert list(board.bounds) == report["bounds"]
    assert np.array_equal(board.to_numpy(), np.load("cells.npy"))


def test_numbers_of_any_size_are_exact():
    gun = teem.Simulation("gosper-glider-gun").advance(30 * 2**3000)
    assert (gun.generation, gun.population) == (30 * 2**3000, 36 + 5 * 2**3000)
    assert pickle.loads(pickle.dumps(gun)).bounds == gun.bounds


def test_indices_are_numpys():
    cells = np.random.default_rng(2).integers(0, 3, (11, 70))
    board = teem.Simulation(cells, rule="/2/3")
    for key in (np.s_[3, 4], np.s_[-1, -70], np.s_[2:5, :], np.s_[::-2, 60], np.s_[4, 1:69:7], np.s_[5:2, :]):
        assert np.array_equal(board[key], cells[key])
        for states in (1, (cells[key] + 1) % 3):
            board[key] = cells[key] = states
            assert np.array_equal(board.to_numpy(), cells)
    with pytest.raises(IndexError, match="size 11"):
        board[11, 0]
    with pytest.raises(ValueError, match="state 3"):
        board[:, :] = 3
    assert np.array_equal(board, cells)


def test_the_plane_is_indexed_from_its_middle():
    board = teem.Simulation(np.zeros((1, 1), bool), edges="infinite")
    assert board.to_numpy().shape == (0, 0)
    board[-(10**9), -1:2] = 1
    assert board.advance(1).bounds == (0, -(10**9) - 1, 1, 3)
    assert board.to_numpy().tolist() == [[1], [1], [1]]
    with pytest.raises(IndexError, match="both its ends"):
        board[:, 0]


def test_an_outcome_and_a_census_equal_the_command_lines(command):
    report = command.json("run r-pentomino --until-stable -g 1e6 --census")
    board = teem.Simulation("r-pentomino")
    assert board.until_stable(10**6) == ("settled", 1103, 2, None)
    assert pd.DataFrame(board.census()).to_dict("records") == report["census"]
    assert teem.Simulation(GLIDER).until_stable(100) == ("spaceship", 0, 4, (1, 1))


def test_a_series_and_frames_equal_the_command_lines_and_numpys(command):
    measures = ["births", "deaths", "activity"]
    command.text(f"run --size 40 --seed 1 -g 99 --every log --series s.csv --columns {','.join(measures)} --flip 3,-2")
    board = teem.Simulation(size=40, seed=1)
    twin = board.copy()
    twin[18, 23] ^= 1
    frames = board.copy().frames(99).astype(int)
    series = pd.DataFrame(board.series(99, "log", columns=measures, flip=[(3, -2)]))
    pd.testing.assert_frame_equal(series, pd.read_csv("s.csv"))
    late = series[2:]
    now = late.generation.to_numpy()
    assert np.array_equal(late.births, (frames[now] > frames[now - 1]).sum((1, 2)))
    assert np.array_equal(late.deaths, (frames[now] < frames[now - 1]).sum((1, 2)))
    assert np.array_equal(late.activity, (frames[now] != frames[now - 2]).sum((1, 2)))
    assert np.array_equal(late.distance, (frames != twin.frames(99)).sum((1, 2))[now])
    command.text("run --size 40 --seed 1 -g 99 --every 10 -o frames.npy")
    assert np.array_equal(np.load("frames.npy"), frames[[*range(0, 99, 10), 99]])


def test_chance_has_the_rates_that_are_asked_for():
    cells = teem.Simulation(size=512, seed=1).to_numpy()
    exact = teem.step(cells)
    noisy = teem.Simulation(cells, noise=0.03, seed=5).advance(1).to_numpy()
    assert (noisy != exact).mean() == pytest.approx(0.03, abs=0.002)
    lazy = teem.Simulation(cells, update_probability=0.7, seed=5).advance(1).to_numpy()
    assert ((lazy == exact) | (lazy == cells)).all()
    assert (lazy != cells).sum() / (exact != cells).sum() == pytest.approx(0.7, abs=0.01)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda board: pickle.loads(pickle.dumps(board))])
def test_a_duplicate_has_the_same_future_and_its_own_cells(duplicate):
    board = teem.Simulation(size=(70, 30), rule="B03/S23", noise=0.01).advance(5)
    twin = duplicate(board)
    assert twin.advance(20).digest != board.digest
    assert (board.advance(20).digest, board.seed, board.generation) == (twin.digest, twin.seed, 25)


def test_a_stored_pickle_opens():
    board = pickle.loads((Path(__file__).parent / "stored/v1.pickle").read_bytes())
    assert board.advance(5).digest == teem.Simulation(size=24, seed=3, update_probability=0.9).advance(12).digest
    with pytest.raises(ValueError, match="newer teem"):
        board.__setstate__({"version": 2})


def test_files_and_pictures_equal_the_command_lines(command):
    command.text("run --size 64 --seed 1 -g 80 -o a.png -o a.rle")
    board = teem.Simulation(size=64, seed=1, ages=True).advance(80)
    for ending in ("png", "rle"):
        board.save(Path(f"b.{ending}"))
        assert Path(f"b.{ending}").read_bytes() == Path(f"a.{ending}").read_bytes()
    assert all(shown._repr_png_().startswith(b"\x89PNG") for shown in (board, teem.Simulation("acorn")))
    with pytest.warns(RuntimeWarning, match="the rule"):
        board.save("b.cells")
    with pytest.raises(FileNotFoundError, match="nowhere"):
        board.save("nowhere/b.rle")


@pytest.mark.parametrize(
    ("options", "kind", "words"),
    [
        ({"pattern": "no-such-thing"}, ValueError, "no file or built-in"),
        ({"pattern": Path("missing.rle")}, FileNotFoundError, "missing.rle"),
        ({"pattern": "acorn", "density": 0.5}, ValueError, "leave out density="),
        ({"pattern": "acorn", "noise": 0.5}, ValueError, "bounded"),
        ({"pattern": np.zeros((2, 3, 4), bool)}, ValueError, "height, width"),
        ({"pattern": np.ones((9, 9), bool), "size": 8}, ValueError, "size='9x9'"),
        ({"size": (1, 2, 3)}, ValueError, "width, height"),
        ({"size": 4096, "memory": "1k"}, MemoryError, "memory="),
        ({"density": 2}, ValueError, "density"),
        ({"density": "half"}, TypeError, "density"),
        ({"seed": -1}, ValueError, "seed"),
        ({"rule": 3}, TypeError, "rule"),
        ({"engine": "fast"}, ValueError, "auto, "),
        ({"threads": 0}, ValueError, "threads"),
    ],
)
def test_errors_are_pythons_and_in_its_words(options, kind, words):
    with pytest.raises(kind, match=words) as raised:
        teem.Simulation(**options)
    assert "--" not in str(raised.value)


@pytest.mark.parametrize(
    "work",
    [
        "teem.Simulation(size=256, rule='B34/S34').advance(10**15)",
        "teem.Simulation(size=256, rule='B34/S34').until_stable(10**15)",
        "teem.step(teem.Simulation(size=64).to_numpy(), 10**15)",
        "teem.sweep(size=64, seeds=range(99), rule='B34/S34', generations=10**15)",
        "teem.search(10**15)",
    ],
)
def test_ctrl_c_interrupts_work(work):
    script = f"""
import os, signal, teem, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
{work}"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120, check=False)
    assert result.returncode == -signal.SIGINT
    assert "KeyboardInterrupt" in result.stderr


def test_other_threads_run_while_a_board_steps_and_an_interrupted_one_is_whole():
    board = teem.Simulation(size=128, seed=1, rule="B34/S34")

    def interrupt_once_it_is_busy():
        try:
            while board.generation == 0:
                threading.Event().wait(0.05)
        except RuntimeError:
            signal.raise_signal(signal.SIGUSR1)

    signal.signal(signal.SIGUSR1, signal.default_int_handler)
    threading.Timer(0.3, interrupt_once_it_is_busy).start()
    with pytest.raises(KeyboardInterrupt):
        board.advance(10**15)
    assert board.digest == teem.Simulation(size=128, seed=1, rule="B34/S34").advance(board.generation).digest


def digest_later(board):
    return board.advance(10).digest


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_forked_workers_take_boards():
    boards = [teem.Simulation(size=3000, seed=seed, threads=2).advance(1) for seed in range(2)]
    pickle.dumps(boards)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(digest_later, boards).get(120) == [digest_later(board) for board in boards]
