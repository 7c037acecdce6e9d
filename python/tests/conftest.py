import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def samples(tmp_path, monkeypatch):
    """Each test runs in its own copy of the samples."""
    shutil.copytree(Path(__file__).parents[2] / "samples", tmp_path / "samples")
    monkeypatch.chdir(tmp_path / "samples")
