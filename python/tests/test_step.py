import numpy as np
import pytest

import teem


def by_numpy(boards, generations, birth=(3,), survival=(2, 3), edges="wrap"):
    height, width = boards.shape[-2:]
    for _ in range(generations):
        padded = np.pad(boards.astype(int), [(0, 0), (1, 1), (1, 1)], "wrap" if edges == "wrap" else "constant")
        neighbours = sum(padded[:, y : y + height, x : x + width] for y in range(3) for x in range(3)) - boards
        boards = np.where(boards, np.isin(neighbours, survival), np.isin(neighbours, birth))
    return boards


def soups(*shape):
    return np.random.default_rng(1).random(shape) < 0.4


@pytest.mark.parametrize("shape", [(1, 1, 1), (3, 2, 3), (37, 64, 64), (9, 17, 65), (20, 70, 33), (2, 5, 1100)])
@pytest.mark.parametrize("edges", ["wrap", "dead"])
def test_boards_of_any_shape_step_as_numpy_does(shape, edges):
    boards = soups(*shape)
    for generations in (0, 1, 2, 35):
        after = teem.step(boards, generations, "B36/S23", edges)
        assert after.dtype == bool
        assert np.array_equal(after, by_numpy(boards, generations, (3, 6), edges=edges))


def test_threads_share_out_many_boards():
    boards = soups(701, 64, 64)
    assert np.array_equal(teem.step(boards, 3, threads=3), by_numpy(boards, 3))


@pytest.mark.parametrize(("rule", "birth", "survival"), [("B03/S23", (0, 3), (2, 3)), ("B01/S18", (0, 1), (1, 8))])
def test_states_are_the_true_ones_under_b0(rule, birth, survival):
    boards = soups(2, 9, 12)
    for generations in range(4):
        expected = by_numpy(boards, generations, birth, survival)
        assert np.array_equal(teem.step(boards, generations, rule), expected)
        assert np.array_equal(teem.Simulation(boards[1], rule=rule).advance(generations).to_numpy(), expected[1])


@pytest.mark.parametrize("rule", ["345/2/4", "R2,C0,M1,S5..9,B6..8,NM", "WireWorld", "B2-a/S12", "B3/S23:K20*,16"])
def test_every_family_steps_as_on_the_command_line(rule, command):
    command.text(f"run --rule {rule} --size 20x16 --seed 1 -g 2 -o before.npy")
    command.text(f"run --rule {rule} --size 20x16 --seed 1 -g 9 -o after.npy")
    assert np.array_equal(teem.step(np.load("before.npy"), 7, rule), np.load("after.npy"))


def test_any_layout_and_kind_of_integer_works():
    boards = soups(4, 10, 14)
    expected = by_numpy(boards, 2)
    frozen = boards.copy()
    frozen.flags.writeable = False
    spaced = np.repeat(boards, 2, axis=2)[:, :, ::2]
    backwards = boards[::-1, ::-1].copy()[::-1, ::-1]
    kinds = [boards.astype(kind) for kind in ("i1", "u1", ">i4", "u8")]
    for same in (np.asfortranarray(boards), frozen, spaced, backwards, boards.tolist(), *kinds):
        assert np.array_equal(teem.step(same, 2), expected)
        assert np.array_equal(teem.Simulation(same[1]).advance(2), expected[1])
    assert teem.step(boards[0]).shape == (10, 14)
    assert teem.step(boards[:0]).shape == (0, 10, 14)


@pytest.mark.parametrize(
    ("arguments", "kind", "words"),
    [
        ((np.zeros(5, int),), ValueError, r"not \(5,\)"),
        ((np.zeros((2, 0, 5), int),), ValueError, "5x0"),
        ((np.zeros((5, 5)),), TypeError, "float64"),
        ((np.full((5, 5), 2),), ValueError, "state 2"),
        ((np.full((5, 5), 256),), ValueError, "state 256"),
        ((np.full((5, 5), -1),), ValueError, "state -1"),
        ((np.full((5, 5), 3), 1, "/2/3"), ValueError, "state 3"),
        ((soups(5, 5), -1), ValueError, "generations"),
        ((soups(5, 5), 1.5), TypeError, "generations"),
        ((soups(5, 5), 1, "B9/S"), ValueError, "rule: "),
        ((soups(5, 5), 1, "Life", "round"), ValueError, "'wrap' or 'dead'"),
        ((soups(5, 5), 1, "Life:T8,8"), ValueError, "boards are 5x5"),
        ((soups(5, 5), 1, "Life", "infinite"), ValueError, "Simulation"),
    ],
)
def test_what_is_wrong_is_refused(arguments, kind, words):
    with pytest.raises(kind, match=words):
        teem.step(*arguments)


def test_any_byte_but_zero_is_true():
    blinker = np.zeros((5, 5), np.uint8)
    blinker[2, 1:4] = 255
    cells = blinker.view(bool)
    assert (teem.step(cells) == (blinker.T > 0)).all()
    assert teem.Simulation(cells, rule="B3/S23/256").to_numpy().max() == 1
