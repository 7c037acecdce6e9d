"""Times the installed package beside Babeltrace's Python binding, on the traces that are named.

    python python/benchmark.py TRACE...

BT2_PYTHON is an interpreter that has `bt2`; by default /usr/bin/python3, with Debian's python3-bt2.
Each run is a process of its own, and is timed from opening the trace, in CPU time.
"""

import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable

RUNS = 5


def bt2_events(trace: str, name: str) -> Callable[[], int]:
    import bt2

    def read() -> int:
        count = 0
        for message in bt2.TraceCollectionMessageIterator(trace):
            if type(message) is bt2._EventMessageConst and name in ("", message.event.name):
                _ = message.default_clock_snapshot.ns_from_origin
                _ = list(message.event.payload_field.values())
                count += 1
        return count

    return read


def events(trace: str, name: str) -> Callable[[], int]:
    import ctf2

    def read() -> int:
        count = 0
        for event in ctf2.open(trace).events():
            _ = event.ns, event.name, event.payload
            count += 1
        return count

    return read


def table(trace: str, name: str) -> Callable[[], int]:
    import pyarrow

    import ctf2

    # On its first table pyarrow imports pandas.
    pyarrow.table({"warm": [1]})
    return lambda: int(pyarrow.table(ctf2.open(trace).table(name)).num_rows)


JOBS = {job.__name__: job for job in (bt2_events, events, table)}


def best(python: str, job: str, trace: str, name: str = "") -> tuple[float, int]:
    """The seconds of the fastest run, and how many events it gave."""
    command = [python, __file__, "--run", job, trace, name]
    runs = [subprocess.check_output(command).split() for _ in range(RUNS)]
    return min((float(seconds), int(count)) for seconds, count in runs)


def compare(trace: str) -> None:
    import ctf2

    [(commonest, _)] = Counter(it.name or "" for it in ctf2.open(trace).events()).most_common(1)
    for job, name in [("events", ""), ("table", commonest)]:
        ours, count = best(sys.executable, job, trace, name)
        python = os.environ.get("BT2_PYTHON", "/usr/bin/python3")
        theirs, their_count = best(python, "bt2_events", trace, name)
        if count != their_count:
            sys.exit(f"{trace}: ctf2 gives {count} events, and bt2 {their_count}")
        work = f"a table of `{name}`" if name else "`events()` with payloads"
        cells = f"{count:,} | {ours:.3f} s | {theirs:.2f} s | {theirs / ours:.0f}×"
        print(f"| {os.path.basename(os.path.normpath(trace))} | {work} | {cells} |")


def main() -> None:
    match sys.argv[1:]:
        case ["--run", job, trace, name]:
            read = JOBS[job](trace, name)
            start = time.process_time()
            count = read()
            print(time.process_time() - start, count)
        case []:
            sys.exit(__doc__)
        case traces:
            print("| Trace | Work | Events | ctf2 | bt2 | Ratio |")
            print("| --- | --- | --: | --: | --: | --: |")
            for trace in traces:
                compare(trace)


if __name__ == "__main__":
    # The sources beside this file would hide the package that is installed.
    del sys.path[0]
    main()
