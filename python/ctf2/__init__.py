"""Check and upgrade Common Trace Format metadata, and read traces as events or typed tables.

>>> import ctf2, polars
>>> ctf2.check("session").ok
True
>>> switches = polars.DataFrame(ctf2.open("session").table("sched_switch"))
"""

from . import _native
from ._metadata import check, convert, diff, upgrade
from ._native import Event, Loss, Table
from ._recording import Recording, open
from ._reports import (
    Change,
    DataError,
    DataWarning,
    Diagnostic,
    Diff,
    Edit,
    Error,
    Fix,
    MetadataError,
    MetadataWarning,
    Place,
    Report,
)

__version__ = _native.VERSION

__all__ = [
    "Change",
    "DataError",
    "DataWarning",
    "Diagnostic",
    "Diff",
    "Edit",
    "Error",
    "Event",
    "Fix",
    "Loss",
    "MetadataError",
    "MetadataWarning",
    "Place",
    "Recording",
    "Report",
    "Table",
    "check",
    "convert",
    "diff",
    "open",
    "upgrade",
]

# Tracebacks, `help` and pickles name things as users import them.
for _name in __all__:
    if globals()[_name].__module__ != __name__:
        globals()[_name].__module__ = __name__
