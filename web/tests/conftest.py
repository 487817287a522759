"""A user at the page that `scripts/web build` has made, in Chromium, with WebGPU and without."""

import functools
import http.server
import io
import json
import os
import re
import shutil
import subprocess
import threading
import time
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
TEEM = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug/teem"

SOFTWARE = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
WEBGPU = ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-webgpu-adapter=swiftshader"]
WEBGPU += ["--use-vulkan=swiftshader", "--enable-gpu", "--ignore-gpu-blocklist"]

DESKTOP = {"viewport": {"width": 1000, "height": 640}}
PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}

NO_WEBGPU = "delete Navigator.prototype.gpu"

# Every adapter must offer these limits, and need offer no feature. Only a device knows them.
LEAST_OF_ADAPTERS = """
const request = GPU.prototype.requestAdapter;
GPU.prototype.requestAdapter = async function (options) {
  const { limits } = await (await request.call(this, options)).requestDevice();
  const adapter = await request.call(this, options);
  Object.defineProperties(adapter, { limits: { value: limits }, features: { value: new Set() } });
  return adapter;
};
"""


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def site():
    # The page is not at the root, as on most static hosts.
    handler = functools.partial(QuietHandler, directory=ROOT / "dist")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/web/"
        server.shutdown()


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "the tests of the page need chromium"
    # Even headless, Chromium has no graphics if it is told of a display that does not answer.
    headless = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=SOFTWARE + WEBGPU, env=headless)


class User:
    def __init__(self, context, site, graphics, folder):
        self.page = context.new_page()
        self.site = site
        self.graphics = graphics
        self.folder = folder
        self.faults = []
        self.page.set_default_timeout(180_000)
        self.page.on("pageerror", lambda error: self.faults.append(error.message))
        self.page.on("request", self.note_request)

    def note_request(self, request):
        if not request.url.startswith((self.site, "blob:")):
            self.faults.append(f"a request for {request.url}")

    def open(self, query, until="Generation"):
        """With WebGPU it asks for the GPU engine, which would not take a software adapter by itself."""
        engine = "engine=gpu&" if self.graphics == "WebGPU" and "engine=" not in query else ""
        self.page.goto(f"{self.site}?{engine}{query}")
        return self.wait_for(until)

    def status(self):
        """What a screen reader is told, or else the message that covers the page."""
        if self.page.is_visible("#failure"):
            return "Failed: " + self.page.text_content("#cause")
        return self.page.get_attribute("#board", "aria-label") or ""

    def wait_for(self, pattern):
        deadline = time.monotonic() + 180
        while not re.search(pattern, status := self.status()):
            assert time.monotonic() < deadline and not status.startswith("Failed"), f"{pattern!r} is not in {status!r}"
            self.page.wait_for_timeout(30)
        return status

    def settle(self):
        """A dialog takes a few frames to appear and take the keys."""
        for _ in range(4):
            self.page.evaluate("new Promise(requestAnimationFrame)")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def download(self, keys, name):
        self.press(keys)
        self.page.keyboard.type(name)
        self.settle()
        with self.page.expect_download() as download:
            self.press("Enter")
        assert download.value.suggested_filename == name
        download.value.save_as(self.folder / name)
        return self.folder / name

    def saved_digest(self, name="board.rle"):
        return teem("info", self.download("Control+s", name))["digest"]

    def clipboard(self):
        return self.page.evaluate("navigator.clipboard.readText()")

    def screenshot(self):
        return Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")

    def colours(self):
        """How many the middle of the board has."""
        picture = self.screenshot()
        width, height = picture.size
        return len(picture.crop((width // 10, height // 4, width // 2, height // 2)).getcolors(1 << 24))


def teem(*arguments):
    return json.loads(subprocess.run([TEEM, *arguments, "--json"], check=True, capture_output=True).stdout)


@pytest.fixture
def visit(browser, site, tmp_path):
    users = []

    def visit(graphics, device=DESKTOP, script=""):
        context = browser.new_context(permissions=["clipboard-read", "clipboard-write"], **device)
        context.add_init_script(NO_WEBGPU if graphics == "WebGL2" else script)
        users.append(User(context, site, graphics, tmp_path))
        return users[-1]

    yield visit
    for user in users:
        user.page.context.close()
    assert not any(user.faults for user in users)


@pytest.fixture(params=["WebGPU", "WebGL2"])
def user(visit, request):
    return visit(request.param)
