"""What the tests share. `tests/python` builds the program and the images that they need."""

import json
import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def checkout() -> Path:
    return Path(__file__).resolve().parents[3]


@pytest.fixture
def program() -> Callable[..., str]:
    """Runs a command, and gives what it prints."""

    def run(command: str) -> str:
        finished = subprocess.run([os.environ["DECIBAN_PROGRAM"], *command.split()], capture_output=True, text=True, check=False)
        assert finished.returncode != 2, finished.stderr
        return finished.stdout

    return run


@pytest.fixture
def assert_same(program: Callable[..., str]) -> Callable[..., None]:
    """Holds a result's text and JSON against those of a command."""

    def check(result: Any, command: str) -> None:
        assert json.loads(result.to_json()) == json.loads(program(f"{command} --json"))
        assert f"{result}\n".replace("`", "") == program(command).replace("--", "").replace("`", "")

    return check
