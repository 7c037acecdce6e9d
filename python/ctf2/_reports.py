"""Reports, changes, and the exceptions and warnings that carry them.

The names of their attributes are the keys of the program's JSON.
"""

import inspect
import json
import warnings
from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypeVar


@dataclass(frozen=True, kw_only=True)
class Place:
    """A place in metadata, by line, column and JSON pointer, or in a data stream, by its byte."""

    file: str
    line: int | None
    column: int | None
    pointer: str | None
    byte_offset: int | None


@dataclass(frozen=True, kw_only=True)
class Edit:
    """New `text` for `byte_length` bytes of a file from `byte_offset`, which are also given by
    their lines and columns."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    byte_offset: int
    byte_length: int
    text: str


@dataclass(frozen=True, kw_only=True)
class Fix:
    """Edits that together mend a fault. They are in order, and do not overlap."""

    applicability: Literal["safe", "unsafe"]
    edits: list[Edit]


@dataclass(frozen=True, kw_only=True)
class Diagnostic(Place):
    """One fault, at its place. It prints as a line of `ctf2 check --format short`."""

    severity: Literal["error", "warning"]
    code: str
    """The stable name of the rule, which `ctf2 explain` takes."""
    message: str
    help: str | None
    cause: Literal["metadata", "capture", "tracer"] | None
    """Where a fault of the data comes from, when the evidence decides that."""
    fix: Fix | None
    related: list[tuple[Place, str]]
    """Other places that bear on it, each with a note."""
    _text: str = field(repr=False)

    def __str__(self) -> str:
        return self._text


@dataclass(frozen=True, kw_only=True)
class Report:
    """All that a check found. It prints as its diagnostics and a summary, and is true if `ok`."""

    dialect: Literal["ctf2", "proposal", "tsdl"] | None
    """The dialect that was read, if one metadata was."""
    errors: int
    warnings: int
    diagnostics: list[Diagnostic]
    omitted: int
    """How many more diagnostics there are, which are only counted."""
    summary: str

    @property
    def ok(self) -> bool:
        """Whether there is no error."""
        return self.errors == 0

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return "\n".join([*map(str, self.diagnostics), self.summary])


@dataclass(frozen=True, kw_only=True)
class Change:
    """One difference between two metadata, with the first stream, event and field that have it."""

    impact: Literal["breaking", "rename", "compatible", "cosmetic"]
    code: str
    accepted: bool
    message: str
    consequence: str | None
    """What an old trace would now read as."""
    stream: int | None
    event: str | None
    event_id: int | None
    path: str | None
    old: Place | None
    new: Place | None
    occurrences: int
    event_classes: int
    _text: str = field(repr=False)

    def __str__(self) -> str:
        return f"{'accepted' if self.accepted else self.impact}[{self.code}]: {self._text}"


@dataclass(frozen=True, kw_only=True)
class Diff:
    """The changes from one metadata to another, the gravest first. It is true if `ok`."""

    ok: bool
    """Whether old traces mean the same, but for the changes that are accepted."""
    changes: list[Change]
    omitted: int
    """How many more changes there are, which are only counted."""

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        more = [f"and {self.omitted} more"] if self.omitted else []
        return "\n".join([*map(str, self.changes), *more]) or "no change"


class Error(Exception):
    """The input is at fault. It prints as its `report` does."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report


class MetadataError(Error):
    """Metadata has an error, or cannot be converted."""


class DataError(Error):
    """A data stream has an error."""


class MetadataWarning(UserWarning):
    """A conversion went on through the warnings in its `report`."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report


class DataWarning(UserWarning):
    """Events may be missing or wrong. It has a `report`, unless it is only a note."""

    def __init__(self, about: Report | str) -> None:
        super().__init__(about)
        self.report = about if isinstance(about, Report) else None


def warn(warning: Warning) -> None:
    """Give `warning` at the first caller outside this package."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(warning, stacklevel=level)


Parsed = TypeVar("Parsed", Place, Edit, Diagnostic, Report, Change)


def _parse(kind: type[Parsed], keys: dict[str, Any], **parsed: object) -> Parsed:
    """JSON leaves out a key whose value would be null."""
    values: dict[str, Any] = {it.name: keys.get(it.name) for it in fields(kind)} | parsed
    return kind(**values)


def _parse_diagnostic(keys: dict[str, Any], text: str) -> Diagnostic:
    fix = keys.get("fix")
    if fix:
        fix = Fix(
            applicability=fix["applicability"], edits=[_parse(Edit, it) for it in fix["edits"]]
        )
    related = [(_parse(Place, it), it["message"]) for it in keys.get("related", [])]
    return _parse(Diagnostic, keys, fix=fix, related=related, _text=text)


def parse_report(text: str, printed: str) -> Report:
    """From its JSON, and from a line for each diagnostic and one for the summary."""
    keys, (*lines, summary) = json.loads(text), printed.split("\n")
    diagnostics = list(map(_parse_diagnostic, keys["diagnostics"], lines))
    return _parse(Report, keys, diagnostics=diagnostics, summary=summary)


def _parse_change(keys: dict[str, Any], text: str) -> Change:
    places = {side: _parse(Place, keys[side]) for side in ("old", "new") if side in keys}
    return _parse(Change, keys, accepted="accepted" in keys, _text=text, **places)


def parse_diff(text: str, lines: list[str], ok: bool, omitted: int) -> Diff:
    """From the JSON of its changes, and a line for each."""
    return Diff(ok=ok, changes=list(map(_parse_change, json.loads(text), lines)), omitted=omitted)
