"""Move the data that is too long for a notebook's cell into files, which the cell loads."""

import json
from typing import Any

import msgspec
import numpy as np

from biograde.autograder.problems.files import File
from biograde.autograder.problems.loaders import Loaded, is_table
from biograde.autograder.problems.records import Fields, literal, pack

MAX_LINES = 150
MAX_CHARACTERS = 100_000
_SURELY_SHORT = 1000


def stored_form(problem: str, fields: Fields) -> tuple[Fields, list[File]]:
    """The packed data, and the files that it names."""
    packed: Fields = {}
    files = []
    for name, value in fields.items():
        own = pack({name: value})
        if _is_long(own[name]) and (loaded := _as_file(f"{problem}_{name}", value)):
            own, value = pack({name: loaded}), loaded.file
        packed |= own
        files += [value] if isinstance(value, File) else []
    return packed, files


def _is_long(packed: Any) -> bool:
    size = len(msgspec.json.encode(packed))
    if size < _SURELY_SHORT or size > MAX_CHARACTERS:
        return size > MAX_CHARACTERS
    return literal(packed).count("\n") > MAX_LINES


def _as_file(stem: str, value: Any) -> Loaded | None:
    """None if no file would give the same value back."""
    stem = stem.encode("ascii", "ignore").decode().lstrip("_")
    if is_table(value):
        return _as_csv(f"{stem}.csv", value)
    if isinstance(value, np.ndarray):
        return Loaded(File(f"{stem}.json", json.dumps(value.tolist())), "array")
    if not _is_json(value):
        return None
    return Loaded(File(f"{stem}.json", json.dumps(value, default=np.generic.item)), "json")


def _is_json(value: Any) -> bool:
    if isinstance(value, dict):
        return all(isinstance(key, str) and _is_json(item) for key, item in value.items())
    if isinstance(value, list):
        return all(map(_is_json, value))
    return isinstance(value, str | int | float | np.generic | None)


def _as_csv(name: str, table: Any) -> Loaded | None:
    import pandas as pd

    labelled = not table.index.equals(pd.RangeIndex(len(table)))
    file = File(name, table.to_csv(index=labelled, lineterminator="\n"))
    loaded = Loaded(file, "labelled table" if labelled else "table")
    try:
        # A gene called NA, or columns named by numbers, would come back changed.
        pd.testing.assert_frame_equal(
            loaded.value(), table, check_dtype=False, check_index_type=False, rtol=1e-12, atol=0
        )
    except AssertionError:
        return None
    return loaded
