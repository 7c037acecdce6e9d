import pickle
from pathlib import Path

import pytest
from support import TSDL, json_lines, program

import ctf2

COMMA = '\x1e{"type": "preamble", "version": 2,}\n\x1e{"type": "data-stream-class"}\n'
EVENTS = "firmware/events.tsdl"


def test_a_report_says_what_the_program_does():
    report = ctf2.check("mistakes.tsdl")
    [found], [keys] = report.diagnostics, json_lines("check", "--format", "json", "mistakes.tsdl")
    assert (report.ok, report.errors, report.dialect) == (False, 1, "tsdl")
    assert [vars(it) for it in found.fix.edits] == keys.pop("fix")["edits"]
    assert {key: getattr(found, key) for key in keys} == keys
    assert f"{found}\n" == program("check", "--format", "short", "mistakes.tsdl").stdout


@pytest.mark.parametrize("source", [TSDL, TSDL.encode(), "blinky", Path("blinky/metadata")])
def test_a_source_is_a_path_or_a_text(source):
    assert ctf2.check(source).ok
    assert ctf2.check(ctf2.upgrade(source)).dialect == "ctf2"
    assert (
        ctf2.check(ctf2.convert(source, "proposal", allow="clock-restarts")).dialect == "proposal"
    )
    assert ctf2.diff(source, ctf2.convert(source, "tsdl")).ok


def test_the_options_of_check():
    def codes(*arguments, **options):
        return [it.code for it in ctf2.check(*arguments, **options).diagnostics]

    bare = '\x1e{"type": "preamble", "version": 2}\n\x1e{"type": "data-stream-class"}'
    assert ctf2.check(bare).ok and not ctf2.check(bare, deny_warnings=True).ok
    assert codes(bare, allow="missing-line-feed") == []
    assert codes(TSDL + "clock { name = tick; };", readers="babeltrace-2.0") == ["reader-crashes"]
    assert not ctf2.check(EVENTS).ok and ctf2.check("firmware/rtos.tsdl", append=EVENTS).ok
    nameless = bare + '\n\x1e{"type": "event-record-class"}\n'
    assert not ctf2.check(nameless, schema="house-rules/named-events.json").ok
    assert ctf2.check("drifted").ok and not ctf2.check("drifted", data=True).ok
    capture = {"append": EVENTS, "captures": "firmware/noisy.bin"}
    assert codes("firmware/rtos.tsdl", **capture) == ["unknown-event-id"]
    assert set(codes("firmware/rtos.tsdl", **capture, resync=True)) == {"damaged-data"}


def test_a_tree_is_checked_whole():
    report = ctf2.check("session", data=True)
    keys = json_lines("check", "--data", "--format", "json", "session")
    assert keys and [it.message for it in report.diagnostics] == [it["message"] for it in keys]
    with pytest.raises(ValueError, match="holds 2 traces"):
        ctf2.upgrade("session")


def test_a_listed_file_stands_for_its_entry():
    Path("firmware/ctf2.toml").write_text('[[metadata]]\nfiles = ["rtos.tsdl", "events.tsdl"]\n')
    assert all(ctf2.check(it).ok for it in (EVENTS, "firmware", "firmware/ctf2.toml"))
    Path("firmware/ctf2.toml").write_text("[[metadata]]\nfile = 1\n")
    assert ctf2.check(EVENTS).diagnostics[0].file == "firmware/ctf2.toml"


def test_a_failure_prints_as_the_diagnostics_do():
    with pytest.raises(ctf2.MetadataError) as raised:
        ctf2.upgrade("mistakes.tsdl")
    assert str(raised.value).startswith(str(ctf2.check("mistakes.tsdl").diagnostics[0]))
    assert pickle.loads(pickle.dumps(raised.value)).report == raised.value.report
    with pytest.raises(ctf2.MetadataError):
        ctf2.upgrade("drifted", verify=True)


def test_a_repair_is_a_warning_at_the_caller():
    with pytest.warns(ctf2.MetadataWarning, match="trailing-comma") as given:
        assert ctf2.check(ctf2.upgrade(COMMA)).ok
    assert given[0].filename == __file__
    assert ctf2.upgrade(COMMA, allow=["trailing-comma"])


def test_a_diff_says_what_the_program_does():
    diff = ctf2.diff("motor.tsdl", "motor-next.tsdl")
    keys = json_lines("diff", "--format", "json", "motor.tsdl", "motor-next.tsdl")
    assert not diff.ok and not diff and not ctf2.check("mistakes.tsdl") and ctf2.check(TSDL)
    found = [(it.impact, it.code, it.path, it.new.line) for it in diff.changes]
    assert found == [(it["impact"], it["code"], it.get("path"), it["new"]["line"]) for it in keys]
    breaking = [it.code for it in diff.changes if it.impact == "breaking"]
    assert ctf2.diff("motor.tsdl", "motor-next.tsdl", allow=breaking).ok
    renamed = TSDL.replace("u8 n", "u8 m")
    assert ctf2.diff(TSDL, renamed).ok and not ctf2.diff(TSDL, renamed, deny_warnings=True).ok


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: ctf2.check("nowhere"), FileNotFoundError, "nowhere"),
        (lambda: ctf2.check(TSDL, allow="trailing-coma"), ValueError, "mean `trailing-comma`"),
        (lambda: ctf2.check(TSDL, allow="unknown-field"), ValueError, "only warnings"),
        (lambda: ctf2.check(TSDL, readers="x"), ValueError, "`trace-compass`"),
        (lambda: ctf2.check(TSDL, data=True), ValueError, "is no trace"),
        (lambda: ctf2.convert(TSDL, "json"), ValueError, "`tsdl`"),
        (lambda: ctf2.diff(TSDL, TSDL, allow="x"), ValueError, "no change is called"),
        (lambda: ctf2.check(3), TypeError, "int"),
    ],
)
def test_a_wrong_call_names_its_fault(call, kind, words):
    with pytest.raises(kind, match=words):
        call()
