"""Checking, converting and comparing metadata."""

from typing import Literal

from . import _arguments, _native
from ._arguments import Names, Path, Paths, Source, Sources
from ._reports import Diff, Report


class Options:
    """What a check and a conversion share."""

    def __init__(
        self,
        source: Source,
        captures: Paths | None,
        append: Sources,
        deny_warnings: bool,
        allow: Names,
        readers: Names,
    ) -> None:
        self.source = _arguments.source(source)
        self.captures = [] if captures is None else _arguments.paths(captures)
        self.append = _arguments.sources(append)
        self.deny_warnings = bool(deny_warnings)
        self.allow = _arguments.names(allow)
        self.readers = _arguments.names(readers)


def check(
    source: Source,
    *,
    append: Sources = (),
    deny_warnings: bool = False,
    allow: Names = (),
    readers: Names = (),
    schema: Path | None = None,
    data: bool = False,
    captures: Paths | None = None,
    resync: bool = False,
) -> Report:
    """Report all that is wrong with metadata, as `ctf2 check` does. A fault raises nothing.

    Args:
        source: A metadata file, a folder with traces anywhere beneath it, a `ctf2.toml`, or the
            text itself: bytes, or a string that has a line break. A file that a `ctf2.toml` lists
            stands for its whole entry.
        append: Paths or texts to read after it, as one text with it.
        deny_warnings: Count warnings as errors.
        allow: The codes of warnings to leave out.
        readers: Also report what these fail on: `babeltrace-1.5`, `babeltrace-2.0`,
            `babeltrace-2.1` or `trace-compass`.
        schema: The path of a JSON Schema of your own, to hold each fragment to.
        data: Also decode the data streams.
        captures: Data streams that are kept apart from the metadata. They imply `data`.
        resync: Go on after damage in the data, and report each gap. It implies `data`.
    """
    options = Options(source, captures, append, deny_warnings, allow, readers)
    return _native.check(options, schema, bool(data or resync or options.captures), bool(resync))


def convert(
    source: Source,
    to: Literal["ctf2", "proposal", "tsdl"],
    *,
    append: Sources = (),
    deny_warnings: bool = False,
    allow: Names = (),
    readers: Names = (),
    compact: bool = False,
    verify: bool = False,
    captures: Paths | None = None,
) -> str:
    """Give the text of metadata in the dialect `to`, as `ctf2 convert` does.

    Warnings come as one `MetadataWarning`.

    Args:
        source: A metadata file, a trace folder, or the text itself.
        append, deny_warnings, allow: As for `check`.
        readers: Fail if one of these would fail on the result.
        compact: Write JSON without white space.
        verify: First decode the data streams under the old metadata and the new, and compare.
        captures: Data streams that are kept apart from the metadata. They imply `verify`.

    Raises:
        MetadataError: It has an error, the dialect cannot say it, or the data does not verify.
    """
    options = Options(source, captures, append, deny_warnings, allow, readers)
    return _native.convert(options, to, compact, bool(verify or options.captures))


def upgrade(
    source: Source,
    *,
    append: Sources = (),
    deny_warnings: bool = False,
    allow: Names = (),
    readers: Names = (),
    compact: bool = False,
    verify: bool = False,
    captures: Paths | None = None,
) -> str:
    """Give the text of metadata in ratified CTF 2. It is `convert` with `to="ctf2"`."""
    options = Options(source, captures, append, deny_warnings, allow, readers)
    return _native.convert(options, "ctf2", compact, bool(verify or options.captures))


def diff(old: Source, new: Source, *, allow: Names = (), deny_warnings: bool = False) -> Diff:
    """Tell whether traces written for `old` mean the same under `new`, as `ctf2 diff` does.

    Args:
        old, new: Each a metadata file, a trace folder, or the text itself. A file that a
            `ctf2.toml` lists stands for its whole entry.
        allow: The codes of changes to accept.
        deny_warnings: Count a rename as a failure too.

    Raises:
        MetadataError: One of them has an error.
    """
    old, new = _arguments.source(old), _arguments.source(new)
    return _native.diff(old, new, _arguments.names(allow), deny_warnings)
