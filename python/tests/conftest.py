import shutil
import signal
from pathlib import Path

import pytest

# A shell starts a background job with SIGINT ignored, and the tests of Ctrl-C would wait for ever.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def samples(tmp_path, monkeypatch):
    """Each test runs in its own copy of the samples."""
    shutil.copytree(Path(__file__).parents[2] / "samples", tmp_path / "samples")
    monkeypatch.chdir(tmp_path / "samples")
