import io
import re
import runpy
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import teem

ROOT = Path(__file__).parents[2]


def read(text):
    return pd.read_csv(io.StringIO(text), dtype={"digest": str})


def test_a_sweep_equals_the_command_lines(command):
    text = command.text("sweep --rule Life..HighLife --size 8 12x9 --density 0.2,0.4 --seeds 1-5 -g 30 --until-stable")
    rows = teem.sweep(
        rule="Life..HighLife",
        size=[8, (12, 9)],
        density=np.array([0.4, 0.2]),
        seeds=range(1, 6),
        generations=30,
        until_stable=True,
        output="rows.csv",
    )
    pd.testing.assert_frame_equal(pd.DataFrame(rows), read(text))
    assert Path("rows.csv").read_text() == text
    assert rows.census is rows.series is rows.boards is None
    assert teem.sweep(size=8, seeds=[1, 2**64 - 1], generations=1)["seed"].tolist() == [1, 2**64 - 1]


def test_an_ensembles_details_are_those_of_its_runs(command):
    rows = teem.sweep(
        size=(24, 20),
        noise=[0, 0.001],
        seeds=[1, 2, 3],
        generations=200,
        census=True,
        every=50,
        columns=["activity"],
        boards_at=[200, 0, 7],
    )
    series = pd.DataFrame(rows.series)
    census = pd.DataFrame(rows.census)
    for point, noise in enumerate([0, 0.001]):
        boards = [teem.Simulation(size=(24, 20), seed=seed, noise=noise) for seed in (1, 2, 3)]
        frames = np.stack([board.copy().frames(200) for board in boards])
        assert np.array_equal(rows.boards[3 * point : 3 * point + 3], frames[:, [0, 7, 200]])
        each = pd.concat(pd.DataFrame(board.series(200, 50, columns=["activity"])) for board in boards)
        for measure in ("population", "activity"):
            expected = each.groupby("generation")[measure].agg(["mean", "std"])
            assert np.allclose(series[series.noise == noise][[measure, f"{measure}_sd"]], expected, equal_nan=True)
        totals = Counter()
        for board in boards:
            totals.update(dict(zip(board.census()["apgcode"], board.census()["count"], strict=True)))
        assert dict(census[census.noise == noise][["apgcode", "count"]].values) == totals
    files = "--census c.csv --series s.csv --every 50 --columns activity --boards b.npy --at 0 7 200"
    command.text(f"sweep --size 24x20 --noise 0,0.001 --seeds 1-3 -g 200 {files}")
    pd.testing.assert_frame_equal(series, read(Path("s.csv").read_text()), check_dtype=False)
    assert census["count"].tolist() == pd.read_csv("c.csv")["count"].tolist()
    assert np.array_equal(rows.boards, np.load("b.npy"))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"seeds": []}, "seeds is empty"),
        ({"seeds": range(10**9)}, "shard="),
        ({"noise": 0.1, "until_stable": True}, "leave out noise="),
        ({"output": "r.json"}, "plain CSV"),
        ({"boards_at": 11}, "generation 11"),
        ({"columns": ["heat"]}, "births, deaths, activity"),
    ],
)
def test_a_bad_sweep_is_refused(options, words):
    with pytest.raises(ValueError, match=words):
        teem.sweep(size=8, generations=10, **options)


def test_a_search_equals_the_command_lines(command):
    record = command.json("search --soups 60 --root k_ --symmetry C2_1")
    found = teem.search(60, root="k_", symmetry="C2_1")
    expected = [{**find, "name": find["name"] or ""} for find in record["census"]]
    assert pd.DataFrame(found).to_dict("records") == expected
    assert (found.root, found.soups, found.objects) == ("k_", 60, record["objects"])


def test_the_manuals_code_runs():
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    assert len(blocks) > 2
    Path("manual.py").write_text("\n".join(blocks))
    runpy.run_path("manual.py")


def test_the_examples_run_on_less(capsys):
    runpy.run_path(ROOT / "examples/avalanches.py")["main"](side=40, avalanches=600)
    runpy.run_path(ROOT / "examples/asynchronous.py")["main"](side=64, generations=1000)
    printed = capsys.readouterr().out
    assert "size: " in printed and "critical" in printed and "nan" not in printed


def test_the_command_has_no_mpi_and_says_how_to_get_it(command):
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        command.text("run --mpi -g 1")
    assert refusal.value.returncode == 2 and "--features mpi" in refusal.value.stderr
