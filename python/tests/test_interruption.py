import os
import signal
import threading
import time

import duckdb
import polars
import pyarrow
import pytest
from support import TSDL

import ctf2


def pipe():
    return ctf2.open("pipe", metadata=TSDL)


@pytest.mark.parametrize(
    "read",
    [
        lambda: list(pipe().events()),
        lambda: pyarrow.table(pipe().table("e")),
        lambda: polars.DataFrame(pipe().table("e")),
        lambda: duckdb.from_arrow(pipe().table("e")).fetchall(),
        lambda: ctf2.check(TSDL, captures="pipe"),
    ],
    ids=["events", "pyarrow", "polars", "duckdb", "check"],
)
def test_another_thread_runs_and_ctrl_c_ends_a_read_that_has_no_end(read):
    os.mkfifo("pipe")
    with open("pipe", "r+b", buffering=0) as writer:
        writer.write(b"\1\2\3")
        threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            try:
                read()
            finally:
                # A reader may raise its own error first, and Python sees the signal just after.
                time.sleep(0.01)


def test_a_forked_process_can_check_data():
    assert ctf2.check("store", data=True).ok
    if (child := os.fork()) == 0:
        signal.alarm(20)
        os._exit(0 if ctf2.check("store", data=True).ok else 1)
    assert os.waitpid(child, 0)[1] == 0
