import itertools
import pickle
from datetime import datetime, timezone
from pathlib import Path

import pytest
from support import TSDL, json_lines, structure, trace, unsigned

import ctf2

CAPTURE = {"metadata": "firmware/rtos.tsdl", "append": "firmware/events.tsdl"}


def test_events_are_those_of_dump():
    keys = ["name", "ns", "cycles", "file", "packetContext", "streamContext", "payload"]
    dumped = [[it[key] for key in keys] for it in json_lines("dump", "--format", "jsonl", "store")]
    events = [
        [it.name, it.ns, it.cycles, it.file, it.packet_context, it.common_context, it.payload]
        for it in ctf2.open("store").events()
    ]
    assert len(events) == 1000 and events == dumped


def test_a_field_comes_from_the_innermost_scope():
    context = structure(n=unsigned(), k=unsigned())
    folder = trace("t", structure(n=unsigned()), b"\1\2\3", event_record_common_context=context)
    [event] = ctf2.open(folder).events()
    assert (event["n"], event["k"], "k" in event, "x" in event) == (3, 2, True, False)
    assert (event.ns, event.specific_context) == (None, {})
    assert repr(event) == "Event(name='e', ns=None, payload={'n': 3})"


def test_the_choices_of_dump():
    recording = ctf2.open("session", allow="discarded-events")

    def times(*names, **choices):
        return [it.ns % 10**10 // 10**7 for it in recording.events(*names, **choices)]

    assert recording.traces == ["chunk-0", "chunk-1"]
    assert times("*_end", limit=2) == [35, 90]
    assert times(begin="+100ms", end=1711454400_350_000_000) == [20, 35]
    assert times(end=datetime(2024, 3, 26, 12, 0, 0, 150_000, timezone.utc)) == [10]
    [loss] = [it for it in recording.events(losses=True) if isinstance(it, ctf2.Loss)]
    assert (loss.trace, loss.file, loss.events) == ("chunk-1", "ch_0", 3)


def test_following_gives_each_event_as_it_comes():
    folder = trace("t", structure(n=unsigned()), b"\1")
    events = ctf2.open(folder).events(follow=True)
    assert next(events)["n"] == 1
    with (folder / "stream").open("ab") as stream:
        stream.write(b"\2")
    assert next(events)["n"] == 2


def test_an_error_raises_after_the_events_before_it():
    events = ctf2.open(trace("t", structure(n=unsigned(16)), b"\1\0\2\0\3")).events()
    assert [next(events)["n"], next(events)["n"]] == [1, 2]
    with pytest.raises(ctf2.DataError, match="data-ends-in-field"):
        next(events)


def test_an_error_can_warn_instead():
    with pytest.warns(ctf2.DataWarning, match="damaged-data") as given:
        noisy = ctf2.open("firmware/noisy.bin", **CAPTURE, errors="warn", resync=True)
        names = [it.name for it in noisy.events()]
    assert given[0].filename == __file__ and not given[0].message.report.ok
    flags = ["--resync", "--metadata", CAPTURE["metadata"], "--append", CAPTURE["append"]]
    dumped = json_lines("dump", "--format", "jsonl", *flags, "firmware/noisy.bin")
    assert names and names == [it["name"] for it in dumped]


def test_what_is_missing_is_never_silent():
    with pytest.warns(ctf2.DataWarning, match="discarded"):
        list(ctf2.open("session").events())
    with pytest.warns(ctf2.DataWarning, match="did you mean `store:write_end`"):
        assert list(ctf2.open("store").events("write_end")) == []
    trace("store/inner", structure(n=unsigned()), b"\1")
    with pytest.warns(ctf2.DataWarning, match="passed over the traces in store/inner"):
        ctf2.open("store")


def test_the_metadata_of_a_capture_can_be_a_text():
    Path("capture").write_bytes(b"\7")
    assert [it.payload for it in ctf2.open("capture", metadata=TSDL).events()] == [{"n": 7}]


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: ctf2.open("nowhere"), FileNotFoundError, "nowhere"),
        (lambda: ctf2.open("nowhere", metadata=TSDL), FileNotFoundError, "nowhere"),
        (lambda: ctf2.open("firmware/capture.bin"), ValueError, "metadata="),
        (lambda: ctf2.open("beacon.json", metadata="mistakes.tsdl"), ctf2.MetadataError, "cuont"),
        (lambda: ctf2.open([]), ValueError, "empty"),
        (lambda: ctf2.open("store", errors="ignore"), ValueError, "warn"),
        (lambda: ctf2.open("store").events(begin=2, end=1), ValueError, "later"),
        (lambda: ctf2.open("store").events(begin="noon"), ValueError, "expected cycles"),
        (lambda: ctf2.open("store").events(begin=datetime(2024, 1, 1)), ValueError, "time zone"),
        (lambda: ctf2.open("store").table("write_end"), ValueError, "mean `store:write_end`"),
        (lambda: ctf2.open("beacon.json", metadata=TSDL).table("e", end=1), ValueError, "clock"),
    ],
)
def test_a_wrong_call_names_its_fault(call, kind, words):
    with pytest.raises(kind, match=words):
        call()


def test_a_caller_who_stops_early_has_heard_of_every_fault_so_far():
    text = structure(s={"type": "null-terminated-string"})
    folder = trace("t", text, b"\xff\0" + b"a\0" * 3000 + b"cut")
    (folder / "tail").write_bytes(b"a\0" * 9000)
    with pytest.warns(ctf2.DataWarning) as given:
        list(itertools.islice(ctf2.open(folder, errors="warn").events(), 5000))
    assert [it.message.report.ok for it in given] == [True, False]


def test_a_recording_survives_a_pickle_and_a_change_of_folder(monkeypatch):
    recording = pickle.loads(pickle.dumps(ctf2.open("store")))
    monkeypatch.chdir("blinky")
    assert [it.get("mode", 7) for it in recording.events(limit=2)] == [0, 7]
