"""Give an answer back to an author's code in the containers that the author's solution returns.

Answers are compared in a standard form, in which a labelled matrix is a dict of dicts. A solution
that returned a list of lists expects to be handed one.
"""

import typing
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from biograde.autograder.answers.plain import to_plain_unbounded
from biograde.autograder.problems.hooks import Solver, innermost, signature


def like(value: Any, model: Any) -> Any:
    """A value in standard form, in the containers of `model`."""
    if not isinstance(value, list | dict):
        return value
    if type(model).__module__.startswith("pandas"):
        return _as_pandas(value, model)
    if isinstance(model, Mapping):
        return _as_mapping(value, model)
    if not isinstance(model, list | tuple | np.ndarray):
        return value
    first = model[0] if len(model) else None
    entries = value.values() if isinstance(value, dict) else value
    items = [like(item, first) for item in entries]
    if isinstance(model, np.ndarray) and len({np.shape(item) for item in items}) < 2:
        return np.array(items)
    is_record = hasattr(model, "_fields") and len(model) == len(items)
    return type(model)(*items) if is_record else items


def _as_mapping(value: list[Any] | dict[str, Any], model: Mapping[Any, Any]) -> Any:
    if isinstance(value, list):
        return value
    first, original = next(iter(model.values()), None), _original_key(model)
    return {original(key): like(item, first) for key, item in value.items()}


def _original_key(model: Collection[Any]) -> Callable[[str], Any]:
    """The standard form has each key as text, and a student may have keys that the model lacks."""
    if all(type(key) is str for key in model):
        return str
    keys = dict(zip(to_plain_unbounded(dict.fromkeys(model)), model, strict=False))
    numbered = all(isinstance(key, int | np.integer) for key in model)

    def original(key: str) -> Any:
        return keys.get(key, int(key) if numbered and key.removeprefix("-").isdecimal() else key)

    return original


def _as_pandas(value: list[Any] | dict[str, Any], model: Any) -> Any:
    import pandas as pd

    if model.ndim == 1:
        return pd.Series(_as_mapping(value, model.to_dict()), name=model.name)
    if isinstance(value, list):
        is_whole = all(isinstance(row, list) and len(row) == model.shape[1] for row in value)
        index = model.index if len(value) == len(model) else None
        return pd.DataFrame(value, index, model.columns if is_whole else None)
    table = pd.DataFrame(list(value.values()), list(map(_original_key(model.index), value)))
    table = table.rename(columns=_original_key(model.columns))
    texts = model.select_dtypes(exclude=["number", "bool"]).columns
    labels = [name for name in texts if name not in table.columns]
    if labels and pd.api.types.is_integer_dtype(model.index):
        return table.rename_axis(labels[0]).reset_index()
    return table.rename_axis(model.index.name)


def declared_type(hook: Solver, place: int) -> Any:
    """The annotation of the hook's parameter in this place, or None."""
    # A judge with a swapped rule is made afresh for each answer, and must not fill the cache.
    while isinstance(hook, partial) and not hook.args:
        hook = hook.func
    names = signature(hook).positional
    return _annotations(innermost(hook)).get(names[place]) if place < len(names) else None


@lru_cache(maxsize=1024)
def _annotations(function: Solver) -> dict[str, Any]:
    try:
        return typing.get_type_hints(function)
    except (NameError, TypeError):  # A type may be imported for the type checker alone.
        return {}


def fits(value: Any, annotation: Any) -> bool:
    """Whether the annotation names the very containers that the value is in."""
    origin, within = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if origin not in (list, dict, Sequence, Mapping) or not isinstance(value, origin):
        return False
    first = next(iter(value.values() if isinstance(value, Mapping) else value), None)
    if isinstance(value, Mapping) and within and within[0] is not str:
        return False
    return not within or not isinstance(first, list | dict) or fits(first, within[-1])
