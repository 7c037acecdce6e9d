import signal
import subprocess
import sys

from support import PROGRAM, TSDL, program

import ctf2


def test_it_has_the_statuses_and_the_output_of_the_program():
    assert program("--version").stdout == f"ctf2 {ctf2.__version__}\n"
    runs = [program("check", it) for it in ("blinky", "mistakes.tsdl", "nowhere", "--nonsense")]
    assert [it.returncode for it in runs] == [0, 1, 2, 2]
    assert program("upgrade", "--compact", "-", input=TSDL).stdout == ctf2.upgrade(
        TSDL, compact=True
    )


def test_the_module_runs_it_too():
    help = subprocess.check_output([sys.executable, "-m", "ctf2", "--help"], text=True)
    assert "Usage: ctf2 " in help


def test_ctrl_c_ends_it():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([PROGRAM, "lsp"], **pipes) as server:
        body = (
            b'{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}}'
        )
        server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        server.stdin.flush()
        server.stdout.readline()
        server.send_signal(signal.SIGINT)
        assert server.wait(10) == -signal.SIGINT
