"""The forms that arguments can take, and the one form of each that the native module takes."""

import operator
import os
from collections.abc import Iterable
from datetime import datetime
from typing import SupportsIndex, TypeAlias

Path: TypeAlias = str | os.PathLike[str]
Paths: TypeAlias = Path | Iterable[Path]
# Metadata: its path, or its text as bytes or as a string that has a line break.
Source: TypeAlias = Path | bytes
Sources: TypeAlias = Source | Iterable[Source]
Names: TypeAlias = str | Iterable[str]
# Nanoseconds from the origin of the clock, a date, or text as `ctf2 dump --begin` takes it.
Moment: TypeAlias = SupportsIndex | datetime | str


def source(value: Source) -> str | bytes:
    """A path as a string, or a text as bytes."""
    if isinstance(value, str) and "\n" in value:
        return value.encode(errors="surrogateescape")
    return value if isinstance(value, bytes) else os.fsdecode(value)


def sources(values: Sources) -> list[str | bytes]:
    if isinstance(values, str | bytes | os.PathLike):
        return [source(values)]
    return [source(it) for it in values]


def paths(values: Paths) -> list[str]:
    if isinstance(values, str | bytes | os.PathLike):
        return [os.fsdecode(values)]
    found = [os.fsdecode(it) for it in values]
    if not found:
        raise ValueError("the list of paths is empty")
    return found


def names(values: Names) -> list[str]:
    return [values] if isinstance(values, str) else list(values)


def moment(value: Moment | None) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, datetime):
        if value.utcoffset() is None:
            raise ValueError(f"{value} has no time zone; the dates of a trace are in UTC")
        return value.isoformat()
    return f"{operator.index(value)}ns"


class Choice:
    """A window of time, and the most events to read."""

    def __init__(self, begin: Moment | None, end: Moment | None, limit: int | None) -> None:
        if limit is not None and not 0 <= operator.index(limit) < 2**64:
            raise ValueError(f"`limit` is a count of events, and cannot be {limit}")
        self.begin, self.end, self.limit = moment(begin), moment(end), limit
