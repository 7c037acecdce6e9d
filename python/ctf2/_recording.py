"""Reading traces."""

from collections.abc import Iterator
from typing import Literal, overload

from . import _arguments, _native
from ._arguments import Choice, Moment, Names, Paths, Source, Sources
from ._native import Event, Loss, Table


class Opening:
    """The arguments of `open`."""

    def __init__(
        self,
        paths: Paths,
        metadata: Source | None,
        append: Sources,
        errors: str,
        allow: Names,
        resync: bool,
    ) -> None:
        if errors not in ("raise", "warn"):
            raise ValueError(f'`errors` is "raise" or "warn", not {errors!r}')
        self.paths = _arguments.paths(paths)
        self.metadata = None if metadata is None else _arguments.source(metadata)
        self.append = _arguments.sources(append)
        self.raises = errors == "raise"
        self.allow = _arguments.names(allow)
        self.resync = bool(resync)


class Recording:
    """Traces that are read as one, in time order. `ctf2.open` gives it.

    It keeps no file open, and can be read any number of times, by several threads at once. A
    pickle of it, as for another process, opens the same paths again.
    """

    def __init__(self, opening: Opening) -> None:
        self._opening = opening
        self._native = _native.Recording(opening, follow=False)

    @property
    def traces(self) -> list[str]:
        """The names of its traces."""
        return self._native.traces()

    @property
    def event_names(self) -> list[str]:
        """The names of the events that its metadata declares, sorted.

        A class that has no name goes by `#` and its ID.
        """
        return sorted(self._native.event_names())

    @overload
    def events(
        self,
        names: Names | None = None,
        *,
        begin: Moment | None = None,
        end: Moment | None = None,
        limit: int | None = None,
        follow: bool = False,
        losses: Literal[False] = False,
    ) -> Iterator[Event]: ...

    @overload
    def events(
        self,
        names: Names | None = None,
        *,
        begin: Moment | None = None,
        end: Moment | None = None,
        limit: int | None = None,
        follow: bool = False,
        losses: bool,
    ) -> Iterator[Event | Loss]: ...

    def events(
        self,
        names: Names | None = None,
        *,
        begin: Moment | None = None,
        end: Moment | None = None,
        limit: int | None = None,
        follow: bool = False,
        losses: bool = False,
    ) -> Iterator[Event | Loss]:
        """Iterate over the events in time order, with the choices of `ctf2 dump`.

        Args:
            names: Keep only the events of these names, in which `*` is any text and `?` one
                character.
            begin, end: Leave out earlier and later events. Each is a number like `Event.ns`, a
                `datetime` with a time zone, or text such as `"+1.5s"` for a time after the first
                event.
            limit: Stop after this many events.
            follow: Wait for the files to grow, and give each event as it comes.
            losses: Give a `Loss` at each place where events are missing.
        """
        patterns = [] if names is None else _arguments.names(names)
        if names is not None and not patterns:
            raise ValueError("the list of names is empty; `None` stands for all events")
        native = self._native
        if follow and not native.is_live():
            native = _native.Recording(self._opening, follow=True)
        return native.events(patterns, Choice(begin, end, limit), losses)

    def table(
        self,
        name: str,
        *,
        begin: Moment | None = None,
        end: Moment | None = None,
        limit: int | None = None,
    ) -> Table:
        """The events called `name` as a table, for pyarrow, Polars, pandas or DuckDB.

        Its columns are `ns`, `trace` if there are several, the contexts, and the payload's fields.
        Nothing is decoded until it is read. The choices are those of `events`.
        """
        return self._native.table(name, Choice(begin, end, limit))

    def __reduce__(self) -> tuple[type["Recording"], tuple[Opening]]:
        return Recording, (self._opening,)

    def __repr__(self) -> str:
        return f"Recording(traces={self.traces!r})"


def open(
    paths: Paths,
    *,
    metadata: Source | None = None,
    append: Sources = (),
    errors: Literal["raise", "warn"] = "raise",
    allow: Names = (),
    resync: bool = False,
) -> Recording:
    """Open traces, to read them as one.

    Args:
        paths: Trace folders, or folders with traces beneath them. With `metadata`, they are data
            streams: files, pipes or devices.
        metadata: The path or the text of the metadata of captures.
        append: Paths or texts to read after the metadata, as one text with it.
        errors: What an error in the data does: it raises `DataError` after the events before it, or
            it gives a `DataWarning` and the rest is read. A warning of the data, such as for events
            that the tracer discarded, is a `DataWarning` either way.
        allow: The codes of warnings to leave out.
        resync: Go on after damage, at the next place where events decode with plausible times.
            Each gap is still an error, so use it with `errors="warn"`.

    Raises:
        MetadataError: Some metadata has an error.
    """
    return Recording(Opening(paths, metadata, append, errors, allow, resync))
