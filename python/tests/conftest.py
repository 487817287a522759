import json
import subprocess
import sys
from pathlib import Path

import pytest


class Command:
    """The `teem` command that came with the package."""

    def text(self, arguments):
        program = Path(sys.executable).with_name("teem")
        return subprocess.run([program, *arguments.split()], check=True, capture_output=True, text=True).stdout

    def json(self, arguments):
        return json.loads(self.text(f"{arguments} --json"))


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path))


@pytest.fixture
def command():
    return Command()
