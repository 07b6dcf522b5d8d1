"""Read a generator, or any other iterator, without using it up."""

from __future__ import annotations

import io
from collections.abc import Iterator
from typing import Any


class Replay:
    """Stands in for an iterator. It gives the same items, and remembers them all."""

    def __init__(self, source: Iterator[Any]) -> None:
        self._source, self._position = source, 0
        self._seen: list[Any] = []
        self._error: Exception | None = None

    def __repr__(self) -> str:
        return repr(self._source)

    def __iter__(self) -> Replay:
        return self

    def __next__(self) -> Any:
        if not self._has(self._position):
            raise StopIteration
        self._position += 1
        return self._seen[self._position - 1]

    def from_start(self) -> Iterator[Any]:
        place = 0
        while self._has(place):
            yield self._seen[place]
            place += 1

    def _has(self, place: int) -> bool:
        if place == len(self._seen):
            if self._error:
                raise self._error
            try:
                self._seen.append(replayable(next(self._source), {}))
            except StopIteration:
                return False
            except BaseException as error:
                # A generator that was stopped would seem to have come to its end.
                self._error = error if isinstance(error, Exception) else TimeoutError()
                raise
        return True


def is_iterator(value: object) -> bool:
    return isinstance(value, Iterator) and not isinstance(value, io.IOBase)


def replayable(value: Any, made: dict[int, Any]) -> Any:
    """Put a Replay in place of each iterator in `value`. `made` maps what was seen, by identity."""
    if type(value) in (int, float, str, Replay):
        return value
    if id(value) not in made:
        made[id(value)] = Replay(value) if is_iterator(value) else value
        if isinstance(value, (list, dict)):
            for key, item in list(value.items() if isinstance(value, dict) else enumerate(value)):
                if (changed := replayable(item, made)) is not item:
                    value[key] = changed
        elif isinstance(value, tuple):
            items = [replayable(item, made) for item in value]
            if any(new is not old for new, old in zip(items, value)):
                made[id(value)] = getattr(value, "_make", tuple)(items)
    return made[id(value)]
