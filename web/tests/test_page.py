import gzip
import re

import pytest
from conftest import LEAST_OF_ADAPTERS, PHONE, ROOT, teem

BLANK = "size=32&density=0&generation=0"


def test_the_download_is_under_4_mb():
    files = [file for file in (ROOT / "dist/web").iterdir() if file.suffix != ".ts"]
    assert 0 < sum(len(gzip.compress(file.read_bytes())) for file in files) < 4_000_000


def assert_same_as_a_run(user, options, generation):
    query = "&".join(f"{key}={value}" for key, value in options.items())
    status = user.open(f"{query}&generation={generation}", until=f"Paused. Generation {generation:,}\\.")
    arguments = [value if key == "pattern" else f"--{key}={value}" for key, value in options.items() if key != "engine"]
    assert user.saved_digest() == teem("run", *arguments, f"--to={generation}")["digest"], query
    return status


def test_the_gpu_engine_runs_within_the_default_limits(visit):
    user = visit("WebGPU", script=LEAST_OF_ADAPTERS)
    # It is taller than the largest texture, and wide enough for two workgroups.
    assert "GPU engine" in assert_same_as_a_run(user, {"size": "200x8300", "seed": 1}, 70)


def test_the_plane_goes_far_and_a_board_falls_asleep(visit):
    user = visit("WebGL2")
    assert_same_as_a_run(user, {"pattern": "acorn"}, 10**12)
    assert_same_as_a_run(user, {"pattern": "xq4_153", "size": 700}, 5000)
    assert_same_as_a_run(user, {"size": 600, "seed": 5}, 20000)


def test_a_soup_runs_in_colour_and_can_be_paused_zoomed_and_drawn_on(user):
    user.open("size=200&seed=1", until=r"Running. Generation [1-9]\d")
    assert user.colours() > 10 and user.page.is_hidden("#loading")
    user.press("c")
    before = user.wait_for("Paused. Generation 0. Population 0")
    user.page.mouse.move(300, 300)
    user.page.mouse.wheel(0, -400)
    user.wait_for("^(?!.*" + re.search(r"Scale [^ ]*", before)[0] + ")")
    user.page.mouse.click(300, 300)
    user.wait_for(r"Population 1\.")
    user.page.evaluate("addEventListener('keydown', (key) => (window.isKept = key.defaultPrevented), true)")
    user.press("Control+r")
    assert user.page.evaluate("isKept")
    user.press("Escape", "n")
    user.wait_for(r"Generation 1\. Population 0\.")


def test_a_copied_link_gives_the_same_board_and_view(visit):
    user = visit("WebGL2")
    for query, drawn in [("size=99&seed=3&generation=40", False), ("pattern=acorn&generation=40", True)]:
        user.open(f"{query}&view=5,-7,9", until="Paused. Generation 40.*Scale 9:1")
        if drawn:
            before = user.status()
            user.page.mouse.click(100, 150)
            user.wait_for(f"^(?!{re.escape(before)})")
        status, digest = user.status(), user.saved_digest()
        user.press("Shift+L")
        user.page.wait_for_url(re.compile("pattern=H4sI" if drawn else "density=0.5"))
        user.settle()
        link = user.clipboard()
        assert link == user.page.url and link.endswith("&view=5,-7,9")
        user.page.goto("about:blank")
        user.page.goto(link)
        user.wait_for(re.escape(status.split("Scale")[0]) + "Scale 9:1")
        assert user.saved_digest() == digest


def test_files_open_by_picker_drop_and_paste_and_save_as_downloads(visit):
    user = visit("WebGL2")
    cases = ROOT / "tests/cases-2"
    user.open(BLANK)
    for files, opened in [
        ([cases / "table-beside.rle", cases / "Lichen.rule", cases / "Drift.rule"], "table-beside.rle"),
        ([ROOT / "tests/checkpoints/v2-torus.teem"], "v2-torus.teem"),
    ]:
        with user.page.expect_file_chooser() as chooser:
            user.press("Control+o")
        chooser.value.set_files(files)
        user.page.wait_for_function("title => document.title == title", arg=f"teem: {opened}")
        assert user.saved_digest("board.teem") == teem("info", files[0])["digest"]

    give = """([kind, text]) => {
      const data = new DataTransfer();
      data.items.add(new File([text], "<b>given</b>.rle"));
      const event = kind == "drop" ? new DragEvent(kind, { dataTransfer: data }) : new ClipboardEvent(kind, { clipboardData: data });
      document.getElementById("board").dispatchEvent(event);
    }"""
    for kind, cells in [("drop", 7), ("paste", 9)]:
        user.page.evaluate(give, [kind, f"{cells}o!"])
        user.wait_for(f"Population {cells}\\.")
    user.page.evaluate("navigator.clipboard.writeText('2o$2o!')")
    user.page.mouse.move(100, 150)
    user.press("Control+v")
    user.page.mouse.click(100, 150)
    user.wait_for(r"Population 13\.")
    assert teem("info", user.download("Control+e", "view.png"))["population"] == 13


def test_settings_persist_but_do_not_change_a_link(visit):
    user = visit("WebGL2")
    user.open("size=64&seed=1")
    user.press("u")
    user.page.keyboard.type("B36/S23")
    user.press("Enter")
    user.page.wait_for_function("localStorage['teem/settings.toml']?.includes('B36/S23')")
    assert "B36/S23:T2048,2048" in user.open("")
    assert "B3/S23:T64,64" in user.open("size=64")


def test_the_library_the_census_and_collatz_draw_something(user):
    user.open("size=100&seed=1&generation=900", until="Paused. Generation 900")
    seen = [user.screenshot().tobytes()]
    for keys in ["h", "p", "Escape", "F2", "2", "3"]:
        user.press(keys)
        user.page.wait_for_timeout(700)
        seen.append(user.screenshot().tobytes())
        assert user.colours() > 3 and seen[-1] not in seen[:-1], keys
    assert user.status() == "The Collatz explorer"


def test_fingers_pan_pinch_and_draw_on_a_phone(visit):
    user = visit("WebGL2", PHONE)
    touches = user.page.context.new_cdp_session(user.page)

    def gesture(*moments):
        for index, fingers in enumerate(moments):
            points = [{"x": x, "y": y} for x, y in fingers]
            touches.send(
                "Input.dispatchTouchEvent", {"type": "touchMove" if index else "touchStart", "touchPoints": points}
            )
            user.settle()
        touches.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        user.settle()

    user.open("size=200&density=0&generation=0&view=0,0,10", until="Scale 10:1")
    gesture([(100, 300)], [(150, 300)], [(200, 300)])
    gesture([(150, 300), (250, 300)], [(125, 300), (275, 300)], [(100, 300), (300, 300)])
    user.wait_for(r"Population 0\..*Scale 20:1")
    user.page.touchscreen.tap(195, 300)
    user.wait_for(r"Population 1\.")
    assert teem("info", user.download("Control+s", "tap.rle"))["bounds"][0] in (-11, -10)


def test_an_embedded_board_runs_and_takes_no_edits(visit):
    user = visit("WebGL2")
    user.open("pattern=pulsar&embed=1", until="Running. Generation [1-9]")
    user.page.mouse.click(300, 300)
    user.press("c", "r", "Space")
    assert re.search(r"Population (48|56|72)\.", user.wait_for("Paused"))
    assert "embed" not in user.page.get_attribute("#whole", "href")


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("size=1000k", "too large for a browser"),
        ("size=200k&engine=cpu", "of memory"),
        ("pattern=<img src=x onerror=alert(1)>", "<img src=x onerror=alert(1)>"),
        ("size=64&engine=gpu", "no WebGPU"),
    ],
)
def test_a_bad_link_gives_a_message_that_is_only_text(visit, query, cause):
    user = visit("WebGL2")
    assert cause in user.open(query, until="Failed")
    assert user.page.locator("#cause *").count() == 0


def test_a_lost_device_gives_a_message(visit):
    keep_devices = """
    const request = GPUAdapter.prototype.requestDevice;
    window.devices = [];
    GPUAdapter.prototype.requestDevice = async function (options) {
      return (devices[devices.length] = await request.call(this, options));
    };"""
    user = visit("WebGPU", script=keep_devices)
    user.open("size=64")
    user.page.evaluate("devices.forEach((device) => device.destroy())")
    user.wait_for("Failed: The graphics device")

    user = visit("WebGL2")
    user.open("size=64")
    user.page.evaluate("board.getContext('webgl2').getExtension('WEBGL_lose_context').loseContext()")
    user.wait_for("Failed: The graphics device was lost")
    user.faults.clear()


def test_a_panic_gives_a_message(visit):
    # The clock of the standard library's stand-in insists on this.
    user = visit("WebGPU", script="Object.defineProperty(window, 'performance', { value: undefined })")
    assert "a fault of its own" in user.open("size=64", until="Failed")
    user.faults.clear()


def test_the_benchmark_checks_both_engines_and_gives_a_report(visit):
    user = visit("WebGPU")
    user.open(f"{BLANK}&engine=cpu")
    user.page.evaluate("navigator.clipboard.writeText('')")
    user.press("Shift+B")
    for _ in range(600):
        user.page.wait_for_timeout(500)
        user.press("Control+c")
        if report := user.clipboard():
            break
    assert report.count("matches the reference") == 10 and report.count("cell updates a second") == 2, report


def test_a_large_board_on_the_gpu_sleeps_and_has_ages_where_it_is_looked_at(visit):
    user = visit("WebGPU")
    assert "GPU engine" in assert_same_as_a_run(user, {"pattern": "acorn", "size": 8192}, 300)
    assert user.colours() > 1
