"""A problem's data as stored JSON, and as the Python source that a notebook holds."""

import dataclasses
import json
import math
from typing import Any

import msgspec
import numpy as np

from biograde.autograder.problems.blame import AuthorError
from biograde.autograder.problems.files import Contents, File, no_contents
from biograde.autograder.problems.loaders import LOADERS, PANDAS, Loaded, is_table

Fields = dict[str, Any]
_WIDTH = 88


def fields_of(record: Any) -> Fields:
    if hasattr(record, "_asdict"):
        return dict(record._asdict())
    if dataclasses.is_dataclass(record):
        return {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}
    if isinstance(record, dict):
        return dict(record)
    if not hasattr(record, "__dict__"):
        raise AuthorError(
            f"data and cases need named fields, which a {type(record).__name__} lacks. Give a "
            "NamedTuple or a dataclass."
        )
    return dict(vars(record))


def pack(fields: Fields) -> Fields:
    """JSON data from which `unpack` restores the very same types."""
    packed = {}
    for name, value in fields.items():
        try:
            packed[name] = _pack_field(value)
        except TypeError as error:
            raise AuthorError(
                f"the field {name} cannot be stored: {error}. Use numbers, text, lists, tuples, "
                "sets, dicts, numpy arrays, DataFrames and Files."
            ) from None
    return packed


def as_stored(packed: Fields) -> Fields:
    """Written and read back, so that a key is made from what grading will find."""
    stored: Fields = msgspec.json.decode(msgspec.json.encode(packed))
    return stored


def unpack(packed: Fields, contents: Contents = no_contents) -> Fields:
    files = files_in(packed, contents)
    return {
        name: files[name].value() if name in files else _unpack(packed[name]) for name in packed
    }


def files_in(packed: Fields, contents: Contents = no_contents) -> dict[str, Loaded]:
    """By field. The packed data only names them."""
    return {
        name: Loaded(File.stored(value["file"], value["digest"], contents), value["loader"])
        for name, value in packed.items()
        if isinstance(value, dict) and "file" in value
    }


def _pack_field(value: Any) -> Any:
    """A file or a table is a whole field, never an item of one."""
    if isinstance(value, File):
        value = Loaded(value, "name")
    if isinstance(value, Loaded):
        return {"file": value.file.name, "digest": value.file.digest, "loader": value.loader}
    if not is_table(value):
        return _pack(value)
    if not value.columns.is_unique:
        raise TypeError("a table's columns must have different names")
    labels = value.index.tolist()
    index = None if labels == list(range(len(labels))) else _pack(labels)
    columns = {name: column.tolist() for name, column in value.items()}
    return {"table": _pack(columns), "index": index, "name": _pack(value.index.name)}


def _pack(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and not math.isfinite(value):
        return {"float": str(value)}  # JSON has no such numbers.
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list):
        return [_pack(item) for item in value]
    if isinstance(value, np.ndarray):
        is_plain = value.dtype.kind in "biuU" or (
            value.dtype.kind == "f" and np.isfinite(value).all()
        )
        return {"array": value.tolist()} if is_plain else {"packed array": _pack(value.tolist())}
    if isinstance(value, tuple):
        return {"tuple": _pack(list(value))}
    if isinstance(value, set | frozenset):
        return {"set": _pack(sorted(value))}
    if isinstance(value, dict):
        return {"dict": [[_pack(key), _pack(item)] for key, item in value.items()]}
    raise TypeError(f"it holds a {type(value).__name__}")


def _unpack(value: Any) -> Any:
    match value:
        case list():
            return [_unpack(item) for item in value]
        case {"array": rows}:
            return np.array(rows)
        case {"packed array": rows}:
            return np.array(_unpack(rows))
        case {"float": text}:
            return float(text)
        case {"tuple": items}:
            return tuple(_unpack(items))
        case {"set": items}:
            return set(_unpack(items))
        case {"dict": pairs}:
            return dict(_unpack(pairs))
        case {"table": columns, "index": index, "name": name}:
            import pandas as pd

            return pd.DataFrame(_unpack(columns), index=_unpack(index)).rename_axis(name)
    return value


def source(packed: Fields) -> str:
    """Assignments that define the data, given `np`."""
    imports = {LOADERS[each.loader].imports for each in files_in(packed).values()}
    imports |= {PANDAS for value in packed.values() if isinstance(value, dict) and "table" in value}
    assignments = (f"{name} = {literal(value)}" for name, value in packed.items())
    return "\n".join([*sorted(imports - {""}), *assignments])


def literal(value: Any) -> str:
    """One packed value as an expression."""
    match value:
        case str():
            return json.dumps(value, ensure_ascii=False)
        case list():
            return _wrapped("[", [literal(item) for item in value], "]")
        case {"array": [[int() | float(), *_], *_] as rows}:
            cells = [list(map(repr, row)) for row in rows]
            width = max(max(map(len, row)) for row in cells)
            lines = (", ".join([cell.rjust(width) for cell in row]) for row in cells)
            return "np.array([\n" + "".join(f"    [{line}],\n" for line in lines) + "])"
        case {"array": items} | {"packed array": items}:
            return f"np.array({literal(items)})"
        case {"float": text}:
            return str(text).replace("inf", "np.inf").replace("nan", "np.nan")
        case {"tuple": items}:
            return _wrapped(
                "(", [literal(item) for item in items], ",)" if len(items) == 1 else ")"
            )
        case {"set": items}:
            return f"set({literal(items)})"
        case {"dict": pairs}:
            return _wrapped("{", [f"{literal(key)}: {literal(item)}" for key, item in pairs], "}")
        case {"table": columns, "index": index, "name": name}:
            labels = f", index={literal(index)}" if index else ""
            named = f".rename_axis({literal(name)})" if name else ""
            return f"pd.DataFrame({literal(columns)}{labels}){named}"
        case {"file": name, "loader": loader}:
            return LOADERS[loader].source.format(name)
    return repr(value)


def _wrapped(opening: str, items: list[str], closing: str) -> str:
    if len(items) == 1 or len(line := ", ".join(items)) < _WIDTH:
        return opening + ", ".join(items) + closing
    lines, line = [], ""
    for item in items:
        if line and len(line) + len(item) > _WIDTH:
            lines.append(line)
            line = ""
        line += f" {item},"
    return opening + "\n" + "".join(f"   {text}\n" for text in [*lines, line]) + closing
