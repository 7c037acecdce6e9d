"""Small traces, and the program to compare with."""

import json
import subprocess
import sysconfig
from pathlib import Path

PROGRAM = Path(sysconfig.get_path("scripts")) / "ctf2"
TSDL = """/* CTF 1.8 */
typealias integer { size = 8; } := u8;
trace { major = 1; minor = 8; byte_order = le; };
event { name = e; fields := struct { u8 n; }; };
"""


def program(*arguments, **options):
    return subprocess.run([PROGRAM, *arguments], capture_output=True, text=True, **options)


def json_lines(*arguments):
    return [json.loads(line) for line in program(*arguments).stdout.splitlines()]


def fixed(kind, length, **more):
    return {"type": f"fixed-length-{kind}", "length": length, "byte-order": "little-endian", **more}


def unsigned(length=8, **more):
    return fixed("unsigned-integer", length, **more)


def structure(**members):
    members = [{"name": name, "field-class": it} for name, it in members.items()]
    return {"type": "structure", "member-classes": members}


def array(length, element):
    return {"type": "static-length-array", "length": length, "element-field-class": element}


def selected(kind, selector, **more):
    more = {key.replace("_", "-"): value for key, value in more.items()}
    return {"type": kind, "selector-field-location": {"path": [selector]}, **more}


def trace(folder, payload, data, *, clock=None, **scopes):
    """Writes a trace of one class, `e`. `scopes` are those of its data stream class."""
    stream = {f"{key.replace('_', '-')}-field-class": it for key, it in scopes.items()}
    fragments = [{"type": "preamble", "version": 2}]
    if clock is not None:
        fragments.append({"type": "clock-class", "id": "c", "frequency": 10**9, **clock})
        stream["default-clock-class-id"] = "c"
    fragments.append({"type": "data-stream-class", **stream})
    fragments.append({"type": "event-record-class", "name": "e", "payload-field-class": payload})
    folder = Path(folder)
    folder.mkdir(parents=True)
    (folder / "metadata").write_text("".join(f"\x1e{json.dumps(it)}\n" for it in fragments))
    (folder / "stream").write_bytes(data)
    return folder
